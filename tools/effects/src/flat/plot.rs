//! Plots of timelines.

use warpkit_flow::scenario::{Cue, Timeline};
use warpkit_flow::{Audience, Event, State};
use warpkit_scene::Image;

use super::canvas::Canvas;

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
enum Shape {
    /// A labelled bar that lasts until the next cue of its row.
    Band(String, [u8; 4]),
    /// A thin line in the colour of the cue's audience.
    Mark(Audience),
}

/// Returns the name of the row that a cue belongs in, and its shape there.
fn row_and_shape(cue: &Cue) -> (String, Shape) {
    let label = cue.event.label();
    let (name, detail) = label.split_once(' ').unwrap_or((&label, ""));
    match &cue.event {
        Event::State { state: State::Off } => {
            (name.into(), Shape::Band(String::new(), Canvas::DARK))
        }
        Event::State { state } => {
            (name.into(), Shape::Band(detail.into(), BANDS[*state as usize % BANDS.len()]))
        }
        Event::PadState { pad, ready: true, actor: None, .. } => {
            (format!("pad {pad}"), Shape::Band("ready".into(), READY))
        }
        Event::PadState { pad, actor: None, .. } => {
            (format!("pad {pad}"), Shape::Band("dark".into(), GRID))
        }
        Event::Placement { .. } => (label.clone(), Shape::Mark(cue.audience)),
        _ => (name.into(), Shape::Mark(cue.audience)),
    }
}

/// Sorts the cues into rows. Rows of bands come first; apart from that, the rows are in the order
/// of their first cues.
fn rows(timeline: &Timeline) -> Vec<(String, Vec<(f64, Shape)>)> {
    let mut rows: Vec<(String, Vec<(f64, Shape)>)> = Vec::new();
    for cue in &timeline.events {
        let (name, shape) = row_and_shape(cue);
        match rows.iter_mut().find(|(known, _)| *known == name) {
            Some((_, shapes)) => shapes.push((cue.time, shape)),
            None => rows.push((name, vec![(cue.time, shape)])),
        }
    }
    rows.sort_by_key(|(_, shapes)| matches!(shapes[0].1, Shape::Mark(_)));
    rows
}

/// Draws a timeline, with bands for its states and a row of marks for each kind of cue.
pub fn plot(timeline: &Timeline) -> Image {
    let (rows, seconds) = (rows(timeline), timeline.duration.max(1.0));
    let bottom = TOP + ROW * rows.len() as f32;
    let mut image = Image::filled(WIDTH as u32, bottom as u32 + 30, Canvas::DARK);
    let mut canvas = Canvas(&mut image);
    let x_of = |time: f64| (LEFT + (RIGHT - LEFT) * (time / seconds) as f32).round();

    let steps = [0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 30.0, 60.0, 120.0, 300.0];
    let step = steps.into_iter().find(|step| seconds / step <= 14.0).unwrap_or(1000.0);
    for time in (0..).map(|count| f64::from(count) * step).take_while(|&time| time <= seconds) {
        let label = format!("{} s", time as f32);
        canvas.rectangle([x_of(time), TOP, 1.0, bottom - TOP], GRID);
        canvas.text(
            &label,
            [x_of(time) - Canvas::text_width(&label, TEXT) / 2.0, bottom + 18.0],
            TEXT,
            Canvas::LIGHT,
        );
    }
    for (index, (_, name, color)) in AUDIENCES.into_iter().enumerate() {
        canvas.text(&format!("▮ {name}"), [LEFT + 100.0 * index as f32, 20.0], TEXT, color);
    }
    for (index, (name, shapes)) in rows.iter().enumerate() {
        let top = TOP + ROW * index as f32;
        canvas.text(
            name,
            [LEFT - 10.0 - Canvas::text_width(name, TEXT), top + 15.0],
            TEXT,
            Canvas::LIGHT,
        );
        let ends = shapes.iter().skip(1).map(|(time, _)| *time).chain([seconds]);
        for ((time, shape), end) in shapes.iter().zip(ends) {
            let (left, width) = (x_of(*time), x_of(end) - x_of(*time));
            match shape {
                Shape::Band(label, color) => {
                    canvas.rectangle([left, top + 2.0, width, ROW - 4.0], *color);
                    if Canvas::text_width(label, TEXT) + 8.0 < width {
                        canvas.text(label, [left + 4.0, top + 15.0], TEXT, Canvas::LIGHT);
                    }
                }
                Shape::Mark(audience) => {
                    let color = AUDIENCES
                        .iter()
                        .find(|entry| entry.0 == *audience)
                        .map_or(Canvas::LIGHT, |entry| entry.2);
                    canvas.rectangle([left - 1.0, top + 4.0, 3.0, ROW - 8.0], color);
                }
            }
        }
    }
    image
}
