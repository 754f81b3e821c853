//! A timeline as a picture: bands for states, and a row of marks for each kind of cue.

use warpkit_flow::scenario::{Cue, Timeline};
use warpkit_flow::{Audience, Event, State};
use warpkit_scene::Image;

use crate::Paper;

const WIDTH: f32 = 1100.0;
const LEFT: f32 = 170.0;
const RIGHT: f32 = WIDTH - 30.0;
const TOP: f32 = 34.0;
const ROW: f32 = 22.0;
const TEXT: f32 = 12.0;
const GRID: [u8; 4] = [52, 55, 64, 255];
const BANDS: [[u8; 4]; 4] =
    [[112, 72, 176, 255], [48, 92, 184, 255], [24, 124, 140, 255], [168, 72, 128, 255]];
const READY: [u8; 4] = [40, 128, 76, 255];
const AUDIENCES: [(Audience, &str, [u8; 4]); 3] = [
    (Audience::Player, "player", [255, 196, 72, 255]),
    (Audience::Everyone, "everyone", [96, 220, 150, 255]),
    (Audience::Server, "server", [110, 180, 255, 255]),
];

/// What a cue adds to its row.
enum Ink {
    /// It lasts until the row's next cue.
    Band(String, [u8; 4]),
    Mark(Audience),
}

fn ink(cue: &Cue) -> (String, Ink) {
    let label = cue.event.label();
    let (name, detail) = label.split_once(' ').unwrap_or((&label, ""));
    match &cue.event {
        Event::State { state: State::Off } => (name.into(), Ink::Band(String::new(), Paper::DARK)),
        Event::State { state } => {
            (name.into(), Ink::Band(detail.into(), BANDS[*state as usize % BANDS.len()]))
        }
        Event::PadState { pad, ready: true, actor: None, .. } => {
            (format!("pad {pad}"), Ink::Band("ready".into(), READY))
        }
        Event::PadState { pad, actor: None, .. } => {
            (format!("pad {pad}"), Ink::Band("dark".into(), GRID))
        }
        Event::Placement { .. } => (label.clone(), Ink::Mark(cue.audience)),
        _ => (name.into(), Ink::Mark(cue.audience)),
    }
}

/// Bands first, and otherwise in the order in which they first occur.
fn rows(timeline: &Timeline) -> Vec<(String, Vec<(f64, Ink)>)> {
    let mut rows: Vec<(String, Vec<(f64, Ink)>)> = Vec::new();
    for cue in &timeline.events {
        let (name, ink) = ink(cue);
        match rows.iter_mut().find(|(known, _)| *known == name) {
            Some((_, inks)) => inks.push((cue.time, ink)),
            None => rows.push((name, vec![(cue.time, ink)])),
        }
    }
    rows.sort_by_key(|(_, inks)| matches!(inks[0].1, Ink::Mark(_)));
    rows
}

pub fn plot(timeline: &Timeline) -> Image {
    let (rows, seconds) = (rows(timeline), timeline.duration.max(1.0));
    let bottom = TOP + ROW * rows.len() as f32;
    let mut image = Image::filled(WIDTH as u32, bottom as u32 + 30, Paper::DARK);
    let mut paper = Paper(&mut image);
    let across = |time: f64| (LEFT + (RIGHT - LEFT) * (time / seconds) as f32).round();

    let steps = [0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 30.0, 60.0, 120.0, 300.0];
    let step = steps.into_iter().find(|step| seconds / step <= 14.0).unwrap_or(1000.0);
    for time in (0..).map(|count| f64::from(count) * step).take_while(|&time| time <= seconds) {
        let label = format!("{} s", time as f32);
        paper.rectangle([across(time), TOP, 1.0, bottom - TOP], GRID);
        paper.text(
            &label,
            [across(time) - Paper::text_width(&label, TEXT) / 2.0, bottom + 18.0],
            TEXT,
            Paper::LIGHT,
        );
    }
    for (index, (_, name, color)) in AUDIENCES.into_iter().enumerate() {
        paper.text(&format!("▮ {name}"), [LEFT + 100.0 * index as f32, 20.0], TEXT, color);
    }
    for (index, (name, inks)) in rows.iter().enumerate() {
        let top = TOP + ROW * index as f32;
        paper.text(
            name,
            [LEFT - 10.0 - Paper::text_width(name, TEXT), top + 15.0],
            TEXT,
            Paper::LIGHT,
        );
        let ends = inks.iter().skip(1).map(|(time, _)| *time).chain([seconds]);
        for ((time, ink), end) in inks.iter().zip(ends) {
            let (left, width) = (across(*time), across(end) - across(*time));
            match ink {
                Ink::Band(label, color) => {
                    paper.rectangle([left, top + 2.0, width, ROW - 4.0], *color);
                    if Paper::text_width(label, TEXT) + 8.0 < width {
                        paper.text(label, [left + 4.0, top + 15.0], TEXT, Paper::LIGHT);
                    }
                }
                Ink::Mark(audience) => {
                    let color = AUDIENCES
                        .iter()
                        .find(|entry| entry.0 == *audience)
                        .map_or(Paper::LIGHT, |entry| entry.2);
                    paper.rectangle([left - 1.0, top + 4.0, 3.0, ROW - 8.0], color);
                }
            }
        }
    }
    image
}
