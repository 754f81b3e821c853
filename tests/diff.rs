//! `diff` and `fit`.

use image::{DynamicImage, ImageFormat, Rgba, RgbaImage};

use crate::harness::{Sandbox, folder_from};

fn gradient(width: u32, height: u32) -> RgbaImage {
    RgbaImage::from_fn(width, height, |x, y| Rgba([x as u8 * 7, y as u8 * 9, 90, 255]))
}

fn pair(change: impl FnOnce(&mut RgbaImage)) -> Sandbox {
    let (sandbox, mut picture) = (Sandbox::empty(), gradient(30, 20));
    picture.save(sandbox.path("a.png")).unwrap();
    change(&mut picture);
    picture.save(sandbox.path("b.png")).unwrap();
    sandbox
}

#[test]
fn pictures_of_different_size_fail_under_any_limit() {
    let sandbox = pair(|picture| *picture = RgbaImage::from_raw(20, 30, picture.to_vec()).unwrap());
    sandbox
        .run("diff a.png b.png --max-abs-error 255 --crop 0,0,1,1")
        .exits(1)
        .says(&["20x30, expected 30x20"]);
}

#[test]
fn a_change_in_alpha_alone_is_seen_by_every_kind_of_limit() {
    let sandbox = pair(|picture| picture[(3, 4)].0[3] = 0);
    let result = sandbox.run("diff a.png b.png --json -o d.png").exits(1).json();
    assert_eq!(
        (&result["passed"], &result["differing_pixels"], &result["max_abs_error"]),
        (&false.into(), &1.into(), &255.into())
    );
    assert_eq!(sandbox.image("d.png").pixel(3, 4), [255, 0, 0, 255]);
    for limit in
        ["--min-ssim 0.5", "--max-flip-mean 0.5", "--min-psnr-db 40", "--max-differing-percent 0.1"]
    {
        sandbox.run(&format!("diff a.png b.png {limit}")).exits(1);
    }
}

#[test]
fn a_broken_limit_is_printed_beside_the_measured_value() {
    let sandbox = pair(|picture| (0..6).for_each(|x| picture[(x, 0)].0[2] += 5));
    sandbox.ok("diff a.png b.png --max-abs-error 5 --max-differing-percent 1");
    let ran =
        sandbox.run("diff a.png b.png --max-abs-error 4 --max-differing-percent 0.5").exits(1);
    ran.says(&["max_abs_error is 5, limit at most 4", "differing_percent is 1, limit at most 0.5"]);
    sandbox.run("diff a.png b.png --min-ssim NaN").exits(2);
}

#[test]
fn masks_and_a_crop_leave_a_hud_out_but_cannot_leave_nothing() {
    let sandbox = pair(|picture| picture[(3, 4)].0[0] = 200);
    RgbaImage::from_fn(30, 20, |x, _| Rgba([if x == 3 { 255 } else { 0 }, 0, 0, 255]))
        .save(sandbox.path("mask.png"))
        .unwrap();
    for (region, status) in [
        ("--mask 3,4,1,1", 0),
        ("--mask 0,0,3,20", 1),
        ("--crop 4,0,26,20", 0),
        ("--crop 3,4,1,1", 1),
        ("--mask-image mask.png", 0),
        ("--mask 0,0,30,20", 1),
        ("--crop 4,0,27,20", 1),
    ] {
        sandbox.run(&format!("diff a.png b.png {region}")).exits(status);
    }
}

#[test]
fn every_screenshot_format_reads_as_the_same_picture() {
    let (sandbox, picture) = (pair(|_| ()), DynamicImage::from(gradient(30, 20)));
    let forms: [(DynamicImage, _); 4] = [
        (picture.to_rgb8().into(), ImageFormat::Bmp),
        (picture.to_rgb8().into(), ImageFormat::Tga),
        (picture.to_rgb16().into(), ImageFormat::Png),
        (picture.to_rgb8().into(), ImageFormat::Png),
    ];
    for (form, format) in forms {
        form.save_with_format(sandbox.path("shot"), format).unwrap();
        sandbox.ok("diff a.png shot");
    }
}

#[test]
fn folders_fail_on_nothing_on_a_lost_frame_and_on_a_shift() {
    let sandbox = Sandbox::with_sample();
    ["a", "b"].into_iter().for_each(|folder| std::fs::create_dir(sandbox.path(folder)).unwrap());
    sandbox.run("diff a b").exits(1).says(&["nothing was compared"]);
    sandbox.ok("render game portal --size 32x24 --frames 0..12 -o a");
    sandbox.copy_in(&sandbox.path("a"), "b");
    sandbox.ok("diff a b");
    sandbox.remove("b/frame_00005.png");
    sandbox.run("diff a b").exits(1).says(&["1 of 12", "frame_00005.png: there is no actual"]);
    sandbox.run("diff b a").exits(1).says(&["frame_00005.png: there is no expected"]);
    for frame in 0..12 {
        sandbox.write(
            &format!("other/shot{frame}.png"),
            sandbox.read(&format!("a/frame_{frame:05}.png")),
        );
        sandbox.write(
            &format!("late/frame_{frame:05}.png"),
            sandbox.read(&format!("a/frame_{:05}.png", (frame + 1) % 12)),
        );
    }
    sandbox.ok("diff a other");
    sandbox
        .run("diff a late")
        .exits(1)
        .says(&["frame_00000.png matches the next expected frame, frame_00001.png"]);
}

/// Ten per cent brighter, as a JPEG of quality 60.
fn degrade(sandbox: &Sandbox, from: &str, to: &str) {
    let mut picture = image::open(sandbox.path(from)).unwrap().to_rgb8();
    picture.iter_mut().for_each(|channel| *channel = (f32::from(*channel) * 1.1 + 0.5) as u8);
    let mut bytes = Vec::new();
    picture
        .write_with_encoder(image::codecs::jpeg::JpegEncoder::new_with_quality(&mut bytes, 60))
        .unwrap();
    sandbox.write(to, bytes);
}

#[test]
fn fit_recovers_the_warps_eye_and_time_as_a_case_that_passes() {
    let sandbox = Sandbox::with_sample();
    sandbox.ok("render game warp --size 160x120 --time 1.37 --set eye_up=5.5 -o shot.png");
    degrade(&sandbox, "shot.png", "shot.jpg");
    let fit = sandbox
        .ok("fit game warp shot.jpg --vary eye_up=0..10 time=0..2 --budget 1500 --json")
        .json();
    let off = |name: &str, truth: f64| (fit["set"][name].as_f64().unwrap() - truth).abs();
    assert!(
        off("eye_up", 5.5) < 0.05 && off("time", 1.37) < 0.005 && fit["ambiguous"] == false,
        "{fit}"
    );
    sandbox.write(
        "warpkit.toml",
        format!("version = 1\n[sources.game]\npath = 'game'\n{}", fit["case"].as_str().unwrap()),
    );
    sandbox.ok("check");
}

#[test]
fn fit_says_when_the_match_is_poor_or_ambiguous() {
    let sandbox = Sandbox::with_sample();
    sandbox.ok("render game portal --size 64x48 -o tunnel.png");
    sandbox.run("fit game warp tunnel.png --vary time=0..1").exits(1).says(&["poor"]);
    sandbox.ok("fit game portal tunnel.png --vary load=1..9").says(&["ambiguous"]);
}

#[test]
#[ignore = "needs the reference data that WARPKIT_CONFORMANCE names"]
fn fit_recovers_frame_and_roll_from_llvmpipes_pictures() {
    let sandbox = Sandbox::with_reference("dat");
    sandbox.copy_in(&folder_from("WARPKIT_CONFORMANCE").join("portal"), "portal");
    for name in ["first", "rolled", "wide", "zooming"] {
        let truth = &sandbox.json("portal/poses.json")[name]["set"];
        let zoom = truth
            .get("view_distance")
            .map_or(String::new(), |distance| format!("--set view_distance={distance}"));
        degrade(&sandbox, &format!("portal/{name}.png"), "shot.jpg");
        for capture in [&format!("portal/{name}.png"), "shot.jpg"] {
            let fit = sandbox
                .ok(&format!(
                    "fit dat portal {capture} --vary frame=1..119 roll=0..360 {zoom} --json"
                ))
                .json();
            let turn =
                (fit["set"]["roll"].as_f64().unwrap() - truth["roll"].as_f64().unwrap()).abs();
            println!(
                "{name} from {capture}: {} at {:.1} dB",
                fit["set"],
                fit["psnr_db"].as_f64().unwrap()
            );
            assert!(
                fit["set"]["frame"] == truth["frame"]
                    && turn.min(360.0 - turn) < 1.0
                    && fit["ambiguous"] == false,
                "{fit}"
            );
        }
    }
}
