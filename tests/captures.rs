//! `fit` on captures as people take them, and the cases that it writes.

use image::imageops::{self, FilterType};
use image::{Rgb, RgbImage};
use serde_json::{Value, json};

use crate::client_frames::configure;
use crate::harness::Sandbox;

const TUNNEL: &str = "portal --size 96x72 --set frame=40 --set roll=90";
const FIT_TUNNEL: &str = "portal shot.png --set frame=40 --vary roll=0..360 --budget 200";

fn with_capture(render: &str, change: impl FnOnce(RgbImage) -> RgbImage) -> Sandbox {
    let sandbox = Sandbox::with_sample();
    sandbox.ok(&format!("render game {render} -o shot.png"));
    let path = sandbox.path("shot.png");
    change(image::open(&path).unwrap().to_rgb8()).save(&path).unwrap();
    sandbox
}

fn toned(mut picture: RgbImage, gain: f64, gamma: f64) -> RgbImage {
    for value in picture.iter_mut() {
        *value = (255.0 * gain * libm::pow(f64::from(*value) / 255.0, gamma) + 0.5) as u8;
    }
    picture
}

/// Puts the picture at 20,`top` on a screen that is 40 pixels wider.
fn framed(picture: &RgbImage, top: u32, colour: [u8; 3]) -> RgbImage {
    let mut screen =
        RgbImage::from_pixel(picture.width() + 40, picture.height() + top, Rgb(colour));
    imageops::replace(&mut screen, picture, 20, top.into());
    screen
}

/// Fits, and holds the case to the same dB. With the parameter `wrong` changed, the case must fail.
#[track_caller]
fn fit_and_check(sandbox: &Sandbox, arguments: &str, wrong: (&str, f64)) -> Value {
    let fit = sandbox.ok(&format!("fit game {arguments} --json")).json();
    let case = fit["case"].as_str().unwrap();
    configure(sandbox, "", case);
    let report = sandbox.ok("check --json").json();
    let checked = report["cases"][0]["frames"][0]["psnr_db"].as_f64().unwrap_or(100.0);
    assert!((checked - fit["psnr_db"].as_f64().unwrap()).abs() < 1e-6, "{checked}: {fit}");

    let (name, step) = wrong;
    let (before, after) = case.split_once(&format!("{name} = ")).unwrap();
    let (value, rest) = after.split_at(after.find([',', ' ']).unwrap());
    let value = value.parse::<f64>().unwrap() + step;
    configure(sandbox, "", &format!("{before}{name} = {value}{rest}"));
    sandbox.run("check").exits(1).says(&["psnr_db is"]);
    fit
}

#[track_caller]
fn assert_near(found: &Value, truth: f64, margin: f64) {
    assert!((found.as_f64().unwrap() - truth).abs() <= margin, "{found}, expected {truth}");
}

#[test]
fn a_dark_capture_gives_a_case_that_wrong_frames_fail() {
    let sandbox = with_capture(TUNNEL, |picture| toned(picture, 0.6, 1.0));
    let fit = fit_and_check(&sandbox, FIT_TUNNEL, ("roll", 2.0));
    assert_near(&fit["gain"], 0.6, 0.01);
    assert_eq!((&fit["gamma"], &fit["viewport"]), (&json!(1.0), &Value::Null));
}

#[test]
fn black_bars_and_a_gamma_change_are_found() {
    let sandbox = with_capture(TUNNEL, |picture| framed(&toned(picture, 1.0, 0.6), 0, [0; 3]));
    let fit = fit_and_check(&sandbox, FIT_TUNNEL, ("roll", 2.0));
    assert_eq!(fit["viewport"], json!([20, 0, 96, 72]));
    assert_near(&fit["gamma"], 0.6, 0.02);
    assert_near(&fit["set"]["roll"], 90.0, 0.1);
}

#[test]
fn a_stretched_capture_keeps_its_size_and_a_window_its_viewport_and_masks() {
    let stretch = |picture| imageops::resize(&picture, 192, 108, FilterType::Triangle);
    let sandbox = with_capture(TUNNEL, stretch);
    fit_and_check(&sandbox, &format!("{FIT_TUNNEL} --size 96x72"), ("roll", 5.0));

    let sandbox = with_capture(TUNNEL, |picture| {
        let mut screen = framed(&stretch(picture), 12, [0, 90, 160]);
        imageops::replace(&mut screen, &RgbImage::from_pixel(31, 21, Rgb([255; 3])), 25, 15);
        screen
    });
    let window = format!("{FIT_TUNNEL} --size 96x72 --viewport 20,12,192,108 --mask 25,15,31,21");
    assert_near(&fit_and_check(&sandbox, &window, ("roll", 5.0))["set"]["roll"], 90.0, 0.5);
    let outside = format!("fit game {FIT_TUNNEL} --viewport 50,12,192,108");
    sandbox.run(&outside).exits(2).says(&["does not lie inside", "232x120"]);
}

#[test]
fn a_models_black_background_is_not_taken_for_bars() {
    let sandbox = with_capture("tsphere --size 96x72 --set yaw=40", |picture| picture);
    let fit = sandbox.ok("fit game tsphere shot.png --vary yaw=0..80 --budget 100 --json").json();
    assert_eq!(fit["viewport"], Value::Null);
}

#[test]
fn the_warps_colours_are_found() {
    let (lo, hi) = ([0.4, 0.05, 0.6], [1.0, 0.8, 0.1]);
    let render = "warp --size 96x72 --time 0.6 --set lo=0.4,0.05,0.6 --set hi=1,0.8,0.1";
    let sandbox = with_capture(render, |picture| picture);
    for vary in ["--vary time=0..1", "--set time=0.6 --vary lo=0..1 hi=0..1"] {
        let fit =
            fit_and_check(&sandbox, &format!("warp shot.png {vary} --budget 200"), ("time", 0.05));
        for channel in 0..3 {
            assert_near(&fit["set"]["lo"][channel], lo[channel], 0.01);
            assert_near(&fit["set"]["hi"][channel], hi[channel], 0.01);
        }
    }
}

#[test]
fn fit_names_the_retail_artwork_and_its_case_names_the_sources_options() {
    let sandbox = with_capture(&format!("{TUNNEL} --images standard"), |picture| picture);
    sandbox.run(&format!("fit game {FIT_TUNNEL}")).says(&["--images standard"]);
    sandbox
        .ok(&format!("fit game {FIT_TUNNEL} --images standard"))
        .says(&["images = \"standard\""]);
}
