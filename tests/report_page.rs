//! The report's page in a browser. Each test makes a failure, and the situation of the same name in
//! `outside/report_page_faults.js` checks that the page shows it, on a laptop and on a phone.

use std::process::Command;

use warpkit_scene::Image;

use crate::harness::{Ran, Sandbox};

const GREY: [u8; 4] = [90, 90, 90, 255];
const FULL_HD: (u32, u32) = (1920, 1080);
const SMALL: (u32, u32) = (320, 180);

/// A grey picture whose red is higher at some pixels, each given as x, y and the amount.
fn spotted((width, height): (u32, u32), spots: &[(u32, u32, u8)]) -> Vec<u8> {
    let mut image = Image::filled(width, height, GREY);
    for &(x, y, amount) in spots {
        image.pixels_mut()[(y * width + x) as usize][0] += amount;
    }
    warpkit_export::png(&image).unwrap()
}

/// A 1080p picture with enough noise that forty pairs do not fit in a page.
fn noisy(error: u8) -> Vec<u8> {
    let mut noise = 1u32;
    let image = Image::from_fn(FULL_HD.0, FULL_HD.1, |x, y| {
        noise = noise.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        match (x, y) {
            (900..903, 500) => [GREY[0] + error, 90, 90, 255],
            (_, 0..100) => [0, (noise >> 24) as u8, (noise >> 16) as u8, 255],
            _ => GREY,
        }
    });
    warpkit_export::png(&image).unwrap()
}

fn write_frame(sandbox: &Sandbox, case: &str, number: usize, png: &[u8]) {
    sandbox.write(&format!("shots/{case}/frame_{number:05}.png"), png);
}

/// A project whose cases each have `frames` accepted copies of `golden`, and the given keys.
fn accepted(cases: &[impl AsRef<str>], keys: &str, frames: usize, golden: &[u8]) -> Sandbox {
    let sandbox = Sandbox::empty();
    let mut config = String::from("version = 1\n");
    for case in cases.iter().map(AsRef::as_ref) {
        config += &format!("[[case]]\nname = '{case}'\nactual = 'shots/{case}'\n{keys}\n");
        for number in 0..frames {
            write_frame(&sandbox, case, number, golden);
        }
    }
    sandbox.write("warpkit.toml", config);
    sandbox.ok("accept");
    sandbox
}

fn forty_cases() -> Vec<String> {
    (0..40).map(|number| format!("case{number:02}")).collect()
}

#[track_caller]
fn check_and_look(sandbox: &Sandbox, situation: &str) {
    sandbox.run("check").exits(1);
    sandbox.node("report_page_faults.js", &[situation, "warpkit-report/report.html"]).exits(0);
}

#[test]
#[ignore = "needs chromium, and playwright-core in WARPKIT_NODE_MODULES"]
fn each_of_120_large_failing_frames_can_be_seen() {
    let sandbox = accepted(&["long"], "", 120, &noisy(0));
    let wrong = noisy(9);
    for number in 0..120 {
        write_frame(&sandbox, "long", number, &wrong);
    }
    write_frame(&sandbox, "long", 77, &noisy(99));
    check_and_look(&sandbox, "long");
}

#[test]
#[ignore = "needs chromium, and playwright-core in WARPKIT_NODE_MODULES"]
fn each_of_40_large_failing_stills_can_be_seen() {
    let sandbox = accepted(&forty_cases(), "", 1, &noisy(0));
    let wrong = noisy(9);
    for case in forty_cases() {
        write_frame(&sandbox, &case, 0, &wrong);
    }
    check_and_look(&sandbox, "stills");
}

#[test]
#[ignore = "needs chromium, and playwright-core in WARPKIT_NODE_MODULES"]
fn a_thin_line_and_single_pixels_do_not_vanish() {
    let sandbox = accepted(&["thin"], "", 1, &spotted(FULL_HD, &[]));
    let mut spots = vec![(101, 901, 1), (1500, 77, 99), (1919, 1079, 5)];
    spots.extend((200..800).map(|y| (701, y, 2)));
    write_frame(&sandbox, "thin", 0, &spotted(FULL_HD, &spots));
    check_and_look(&sandbox, "thin");
}

#[test]
#[ignore = "needs chromium, and playwright-core in WARPKIT_NODE_MODULES"]
fn the_demo_opens_on_its_worst_frame_and_its_command_works() {
    let sandbox = Sandbox::empty();
    sandbox.ok("demo");
    let files = sandbox.files("warpkit-demo");
    let page = files.keys().find(|name| name.ends_with("report.html")).unwrap();
    let seen = sandbox.node("report_page_faults.js", &["demo", &format!("warpkit-demo/{page}")]);
    let command = seen.exits(0).stdout;
    assert!(command.starts_with("warpkit "), "{command:?}");
    let script = format!("warpkit() {{ \"$0\" \"$@\"; }}; {command}");
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_warpkit")]).current_dir(sandbox.path(""));
    Ran::of(&mut shell).exits(0);
}

#[test]
#[ignore = "needs chromium, and playwright-core in WARPKIT_NODE_MODULES"]
fn the_plot_shows_the_limit_that_was_broken() {
    let limits = "tolerance = { min_psnr_db = 3, max_abs_error = 20 }";
    let sandbox = accepted(&["limits"], limits, 5, &spotted(SMALL, &[]));
    for (number, amount) in [(1, 10), (2, 30), (3, 90), (4, 40)] {
        write_frame(&sandbox, "limits", number, &spotted(SMALL, &[(9, 9, amount)]));
    }
    check_and_look(&sandbox, "limits");
}

#[test]
#[ignore = "needs chromium, and playwright-core in WARPKIT_NODE_MODULES"]
fn masks_and_the_crop_are_shown_and_the_zoom_avoids_them() {
    let region = "crop = [20, 20, 280, 140]\nmasks = [[50, 50, 40, 40]]";
    let sandbox = accepted(&["masked"], region, 1, &spotted(SMALL, &[]));
    let spots = [(5, 5, 150), (60, 60, 150), (200, 100, 9)];
    write_frame(&sandbox, "masked", 0, &spotted(SMALL, &spots));
    check_and_look(&sandbox, "masked");
}

#[test]
#[ignore = "needs chromium, and playwright-core in WARPKIT_NODE_MODULES"]
fn mixed_failures_are_named_counted_and_filtered() {
    let sandbox = accepted(&forty_cases(), "", 3, &spotted(SMALL, &[]));
    let faults = [spotted(SMALL, &[(9, 9, 9)]), spotted((300, 200), &[]), b"not a PNG".to_vec()];
    for (index, case) in forty_cases().iter().enumerate() {
        match faults.get(index % 4) {
            Some(png) => (0..3).for_each(|number| write_frame(&sandbox, case, number, png)),
            None => sandbox.remove(&format!("shots/{case}/frame_00002.png")),
        }
    }
    check_and_look(&sandbox, "mixed");
}

#[test]
#[ignore = "needs chromium, and playwright-core in WARPKIT_NODE_MODULES"]
fn the_goldens_of_a_renamed_case_take_one_line() {
    let sandbox = accepted(&["before"], "", 120, &spotted((32, 18), &[]));
    sandbox.write("warpkit.toml", "version = 1\n[[case]]\nname = 'after'\nactual = 'shots/before'");
    check_and_look(&sandbox, "renamed");
    let summary = String::from_utf8(sandbox.read("warpkit-report/summary.md")).unwrap();
    assert!(summary.lines().filter(|line| line.contains("before")).count() <= 2, "{summary}");
}

#[test]
#[ignore = "needs chromium, and playwright-core in WARPKIT_NODE_MODULES"]
fn a_truncated_frame_has_its_golden_beside_the_error() {
    let whole = spotted(SMALL, &[]);
    let sandbox = accepted(&["cut"], "", 3, &whole);
    write_frame(&sandbox, "cut", 1, &whole[..whole.len() / 2]);
    check_and_look(&sandbox, "truncated");
}

#[test]
#[ignore = "needs chromium, and playwright-core in WARPKIT_NODE_MODULES"]
fn stepping_keeps_the_layout_and_the_pin_and_reloading_keeps_the_place() {
    let sandbox = accepted(&["steps"], "", 5, &spotted(SMALL, &[]));
    write_frame(&sandbox, "steps", 0, &spotted(SMALL, &[(10, 20, 9)]));
    write_frame(&sandbox, "steps", 1, &spotted(SMALL, &[(11, 20, 99)]));
    write_frame(&sandbox, "steps", 3, &spotted((200, 300), &[]));
    write_frame(&sandbox, "steps", 4, b"not a PNG");
    check_and_look(&sandbox, "stepping");
}
