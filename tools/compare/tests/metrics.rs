//! SSIM, FLIP and PSNR.

use std::path::PathBuf;

use warpkit_compare::{FlipMap, Rules, Ssim};
use warpkit_scene::Image;

fn noise(width: u32, height: u32, mut state: u32) -> Image {
    Image::from_fn(width, height, |_, _| {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (state ^ state >> 16).to_le_bytes()
    })
}

#[test]
#[ignore = "needs the reference data that WARPKIT_CONFORMANCE names"]
fn the_reference_values_are_met() {
    let root = std::env::var_os("WARPKIT_CONFORMANCE").expect("WARPKIT_CONFORMANCE is not set");
    let folder = PathBuf::from(root).join("metrics");
    let text = std::fs::read(folder.join("expected.json")).unwrap();
    let expected: serde_json::Value = serde_json::from_slice(&text).unwrap();
    let pairs = expected["pairs"].as_array().unwrap();
    assert!(!pairs.is_empty());
    let mut rules = Rules::default();
    (rules.ssim, rules.flip) = (true, true);
    for pair in pairs {
        let [reference, test] = ["reference", "test"]
            .map(|key| warpkit_compare::load(&folder.join(pair[key].as_str().unwrap())).unwrap());
        let found = rules.judge(&reference, &test).measures.unwrap();
        for (key, value, tolerance) in [
            ("flip_mean", found.flip_mean.unwrap(), 1e-4),
            ("flip_max", found.flip_max.unwrap(), 1e-4),
            ("ssim_rgb", found.ssim_rgb.unwrap(), 1e-5),
            ("ssim_luma", found.ssim_luma.unwrap(), 1e-5),
            ("psnr_db", found.psnr_db.unwrap(), 1e-4),
            ("max_abs_error", found.max_abs_error.into(), 0.0),
            ("differing_pixels", found.differing_pixels as f64, 0.0),
        ] {
            let (name, wanted) = (&pair["name"], pair[key].as_f64().unwrap());
            assert!((value - wanted).abs() <= tolerance, "{name}: {key} is {value}, not {wanted}");
        }
    }
}

#[test]
fn equal_colours_score_exactly_whatever_the_alpha() {
    let a = noise(260, 70, 1);
    let mut opaque = a.clone();
    opaque.pixels_mut().iter_mut().for_each(|pixel| pixel[3] = 255);
    for b in [&a, &opaque] {
        let (ssim, flip) = (Ssim::of(&a, b, None).unwrap(), FlipMap::of(&a, b));
        assert_eq!([ssim.rgb, ssim.luma, flip.mean(None), flip.max(None)], [1.0, 1.0, 0.0, 0.0]);
        assert_eq!(flip.heat_map(), Image::filled(260, 70, [0, 0, 0, 255]));
    }
}

#[test]
fn flat_pictures_score_alike_at_every_size() {
    for (width, height) in [(1, 1), (1, 70), (250, 1), (10, 11), (11, 10), (11, 11), (251, 71)] {
        let [black, white] = [0, 255].map(|level| Image::filled(width, height, [level; 4]));
        let flip = FlipMap::of(&black, &white);
        assert!((flip.mean(None) - 0.96738).abs() < 1e-4, "{flip:?}: {}", flip.mean(None));
        assert_eq!(flip.heat_map().size(), (width, height));
        let ssim = Ssim::of(&black, &white, None);
        assert_eq!(ssim.is_some(), width > 10 && height > 10);
        assert!(ssim.is_none_or(|ssim| (ssim.rgb - 1e-4).abs() < 1e-6));
    }
}

#[test]
fn a_mask_restricts_the_means_and_the_maximum() {
    let a = noise(80, 30, 1);
    let b = Image::from_fn(80, 30, |x, y| if x < 20 { [0; 4] } else { a.pixel(x, y) });
    let columns =
        |from, to| (0..80 * 30).map(|i| (from..to).contains(&(i % 80))).collect::<Vec<_>>();
    let (left, right) = (columns(0, 40), columns(40, 80));
    let flip = FlipMap::of(&a, &b);
    assert_eq!((flip.mean(Some(&right)), flip.max(Some(&right))), (0.0, 0.0));
    assert_eq!(flip.mean(Some(&left)), 2.0 * flip.mean(None));
    assert_eq!(flip.max(Some(&left)), flip.max(None));
    assert_eq!(flip.mean(Some(&columns(0, 0))), 0.0);
    let loss = |counted| Ssim::of(&a, &b, counted).map(|ssim| 1.0 - ssim.rgb);
    assert_eq!(loss(Some(&right)), Some(0.0));
    assert!((loss(Some(&left)).unwrap() - 2.0 * loss(None).unwrap()).abs() < 1e-9);
    assert_eq!(Ssim::of(&a, &b, Some(&columns(0, 5))), None);
}

#[test]
fn a_spot_scores_alike_on_and_off_the_seams_of_tiles() {
    let grey = Image::filled(300, 100, [99; 4]);
    let score = |spot| {
        let b = Image::from_fn(300, 100, |x, y| [if (x, y) == spot { 255 } else { 99 }; 4]);
        (FlipMap::of(&grey, &b).mean(None), Ssim::of(&grey, &b, None).unwrap().rgb)
    };
    let inside = score((100, 30));
    for seam in [(233, 53), (240, 60), (245, 65), (248, 68)].map(score) {
        assert!((seam.0 - inside.0).abs() < 1e-9 && (seam.1 - inside.1).abs() < 1e-7);
    }
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let (a, b) = (noise(300, 400, 1), noise(300, 400, 2));
    let [one, three] = [1, 3].map(|threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let flip = FlipMap::of(&a, &b);
            (Ssim::of(&a, &b, None), flip.mean(None), flip.max(None), flip.heat_map())
        })
    });
    assert_eq!(one, three);
}
