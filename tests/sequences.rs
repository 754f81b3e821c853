//! Whole teleports, as pictures and as sound.

use std::io::Cursor;
use std::process::Command;

use image::AnimationDecoder;
use warpkit_scene::Image;

use crate::harness::{Ran, Sandbox, distance};

const WORLD: &str = "--size 48x36 --world cell:0xA9B4FFFE";

fn samples(wav: &[u8]) -> Vec<f64> {
    let data = wav.windows(4).position(|name| name == b"data").unwrap() + 8;
    wav[data..].as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair).into()).collect()
}

#[test]
fn a_frame_of_a_sequence_equals_that_frame_drawn_alone() {
    let sandbox = Sandbox::with_sample();
    let effects = [
        "portal --set entry=logout --set text=on",
        "portal --set gate=on --set lead=1 --set profile=overlay",
        "warp --set lifecycle=on",
        "pad --set lead=1",
    ];
    for (index, effect) in effects.into_iter().enumerate() {
        sandbox.ok(&format!("render game {effect} {WORLD} --fps 7 -o {index}"));
        let count = sandbox.files(&index.to_string()).len() as u32;
        for frame in (0..count).step_by(8).chain([count - 1]) {
            let alone = sandbox.render(&format!(
                "game {effect} {WORLD} --set tick_rate=7 --time {}",
                f64::from(frame) / 7.0
            ));
            assert!(
                alone == sandbox.image(&format!("{index}/frame_{frame:05}.png")),
                "{effect}: {frame}"
            );
        }
    }
}

#[test]
fn every_entry_goes_from_the_world_through_the_tunnel_and_back() {
    let sandbox = Sandbox::with_sample();
    let world = sandbox.render(&format!("game portal {WORLD} --set lead=1"));
    for (entry, cuts_in) in [("portal", true), ("login", true), ("death", true), ("logout", false)]
    {
        sandbox.ok(&format!(
            "render game portal {WORLD} --fps 4 --set lead=1 --set entry={entry} -o {entry}"
        ));
        let frames: Vec<Image> = sandbox
            .files(entry)
            .keys()
            .map(|file| sandbox.image(&format!("{entry}/{file}")))
            .collect();
        let is_world =
            [3, 4, 5, 14, frames.len() - 2, frames.len() - 1].map(|frame| frames[frame] == world);
        assert_eq!(is_world, [true, !cuts_in, false, false, false, true], "{entry}");
    }
}

#[test]
fn the_wait_text_is_off_unless_asked_for_and_goes_by_itself() {
    let sandbox = Sandbox::with_sample();
    let shows = |time: u32| {
        ["", "--set text=on"]
            .map(|text| sandbox.render(&format!("game portal --size 160x120 --time {time} {text}")))
    };
    assert_eq!([1, 20].map(shows).map(|[plain, with_text]| plain != with_text), [true, false]);
}

#[test]
fn a_pads_flash_fades_in_six_tenths_of_a_second() {
    let sandbox = Sandbox::with_sample();
    let [world, flash, half, gone] = [0.0, 1.0, 1.3, 1.6].map(|time| {
        sandbox.render(&format!("game pad {WORLD} --set lead=1 --set color=1,1,1 --time {time}"))
    });
    assert!(flash == Image::filled(48, 36, [255; 4]) && gone == world);
    assert!(half.pixel(9, 9)[2].abs_diff(world.pixel(9, 9)[2].midpoint(255)) <= 1);
}

#[test]
fn each_sound_starts_on_the_sample_of_its_cue_at_its_gain() {
    let sandbox = Sandbox::with_sample();
    sandbox.ok("render game portal --size 8x6 --fps 40 -o frames --audio mix.wav");
    sandbox.ok("extract game portal -o out");
    let mix = samples(&sandbox.read("mix.wav"));
    let mut expected = vec![0.0; mix.len()];
    for (tick, wave, gain) in
        [(0, "246", 1.0), (2, "316", 0.316_227_766), (121, "316", 0.316_227_766), (227, "245", 1.0)]
    {
        let start = (f64::from(tick) * 11_025.0 / 40.0).round() as usize;
        for (index, sample) in
            samples(&sandbox.read(&format!("out/Wave/0A000{wave}.wav"))).into_iter().enumerate()
        {
            expected[start + index] += gain * sample;
        }
    }
    assert!(
        mix.iter()
            .zip(&expected)
            .all(|(found, due)| (found - due.clamp(-32_768.0, 32_767.0)).abs() < 0.51)
    );
    sandbox.ok("render game portal --size 8x6 --fps 40 --frames 40..80 -o frames --audio part.wav");
    assert!(samples(&sandbox.read("part.wav")) == mix[11_025..22_050]);
}

#[test]
fn an_animated_png_holds_the_very_frames() {
    let sandbox = Sandbox::with_sample();
    ["frames", "movie.png"].iter().for_each(|out| {
        drop(sandbox.ok(&format!("render game warp --size 48x36 --fps 4 -o {out}")))
    });
    let decoder =
        image::codecs::png::PngDecoder::new(Cursor::new(sandbox.read("movie.png"))).unwrap();
    let frames = decoder.apng().unwrap().into_frames().collect_frames().unwrap();
    assert_eq!(frames.len(), 12);
    for (number, frame) in frames.iter().enumerate() {
        assert!(
            **frame.buffer()
                == *sandbox.image(&format!("frames/frame_{number:05}.png")).pixels().as_flattened()
        );
        assert_eq!(frame.delay().numer_denom_ms(), (250, 1));
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn ffmpeg_plays_the_gif_at_its_length() {
    let sandbox = Sandbox::with_sample();
    ["frames", "movie.gif"].iter().for_each(|out| {
        drop(sandbox.ok(&format!("render game warp --size 48x36 --fps 30 -o {out}")))
    });
    let outside = |program, line: &str| {
        Ran::of(Command::new(program).args(line.split(' ')).current_dir(sandbox.path(""))).exits(0)
    };
    let stream = &outside("ffprobe", "-show_streams -of json movie.gif").json()["streams"][0];
    assert_eq!([&stream["nb_frames"], &stream["duration"]], ["90", "3.000000"]);
    outside("ffmpeg", "-i movie.gif -vsync 0 -start_number 0 %d.png");
    assert!(distance(&sandbox.image("50.png"), &sandbox.image("frames/frame_00050.png")).0 > 35.0);
}
