//! Against what other implementations made.

use crate::harness::{Sandbox, distance, folder_from};

#[test]
#[ignore = "needs the reference data that WARPKIT_CONFORMANCE names"]
fn resolve_gives_the_reference_ids() {
    let sandbox = Sandbox::with_reference("dat");
    let (found, expected) =
        (sandbox.ok("resolve dat --json").json(), sandbox.json("dat/expected.json"));
    for role in ["setup", "animation", "sound_table", "enter_wave", "exit_wave"] {
        assert_eq!(found["portal"][role].as_str().unwrap(), expected["portal_space"][role]);
    }
    assert_eq!(found["portal"]["drone_wave"], expected["portal_space"]["hook_wave"]);
}

#[test]
#[ignore = "needs the reference data that WARPKIT_CONFORMANCE names"]
fn the_tunnel_looks_as_llvmpipe_draws_it() {
    let sandbox = Sandbox::with_reference("dat");
    sandbox.copy_in(&folder_from("WARPKIT_CONFORMANCE").join("portal"), "portal");
    let poses = sandbox.json("portal/poses.json");
    assert_eq!(poses.as_object().unwrap().len(), 4);
    for (name, pose) in poses.as_object().unwrap() {
        let set: String = pose["set"]
            .as_object()
            .unwrap()
            .iter()
            .map(|(key, value)| format!(" --set {key}={value}"))
            .collect();
        let ours =
            sandbox.render(&format!("dat portal --size {}{set}", pose["size"].as_str().unwrap()));
        let (psnr, far) = distance(&ours, &sandbox.image(&format!("portal/{name}.png")));
        println!("{name}: {psnr:.1} dB, {far:.3}% off by more than 8");
        assert!(psnr >= 45.0 && far <= 0.5, "{name}");
    }
}

#[test]
#[ignore = "needs the reference data that WARPKIT_CONFORMANCE names"]
fn every_reference_scene_is_within_its_tolerance() {
    let sandbox = Sandbox::with_reference("raster");
    let files = sandbox.files("raster");
    let names: Vec<&str> = files.keys().filter_map(|file| file.strip_suffix(".json")).collect();
    assert!(names.len() >= 9);
    let failed = names.into_iter().filter(|&name| {
        let (ours, theirs) = (
            sandbox.render(&format!("raster/{name}.json")),
            sandbox.image(&format!("raster/{name}.png")),
        );
        let (psnr, far) = distance(&ours, &theirs);
        let largest = warpkit_compare::Difference::of(&ours, &theirs).max_abs_error;
        println!("{name}: {psnr:.1} dB, at most {largest}, {far:.3}% off by more than 8");
        match name {
            "shared_edge_fan" => largest > 0,
            "subpixel_triangles" => largest > 2,
            _ => psnr < 45.0 || far > 0.5,
        }
    });
    assert_eq!(failed.collect::<Vec<_>>(), [""; 0]);
}
