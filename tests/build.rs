//! `build`, as a runtime's build system uses it.

use std::time::{Duration, SystemTime};

use serde_json::json;
use warpkit_dat::records::Wave;

use crate::harness::Sandbox;

const HEAD: &str = "version = 1\n[sources.game]\npath = 'game'\n";
const TUNNEL: &str = "[[asset]]\nname = 'fx/tunnel'\nasset = 'portal'\n";
const GOLEM: &str = "[[asset]]\nname = 'golem'\nasset = '0x0200F000'\nformat = 'gltf'\n";

fn built() -> Sandbox {
    let sandbox = Sandbox::with_sample();
    sandbox.write("warpkit.toml", [HEAD, TUNNEL, GOLEM].concat());
    sandbox.ok("build --depfile assets/rule.d");
    sandbox
}

#[test]
fn the_manifest_names_each_file_with_its_sources_and_hash() {
    let sandbox = built();
    let manifest = sandbox.json("assets/manifest.json");
    let products = manifest["assets"].as_array().unwrap();
    assert_eq!(products.len() + 2, sandbox.files("assets").len());
    for product in products {
        let bytes = sandbox.read(&format!("assets/{}", product["file"].as_str().unwrap()));
        assert_eq!(product["sha256"], warpkit_import::sha256(&bytes));
    }
    assert_eq!(
        json!([products[1]["name"], products[1]["file"], products[1]["sources"]]),
        json!(["fx/tunnel", "fx/tunnel_enter.wav", ["0x0A000246"]])
    );
    let rule = String::from_utf8(sandbox.read("assets/rule.d")).unwrap();
    assert!(
        rule.starts_with("assets/manifest.json: \\\n  warpkit.toml \\\n  game/client_portal.dat"),
        "{rule}"
    );
    assert!(built().files("assets") == sandbox.files("assets"));
}

#[test]
fn only_what_changed_is_written() {
    let (sandbox, long_ago) = (built(), SystemTime::UNIX_EPOCH + Duration::from_secs(1 << 30));
    let open = |file: &String| {
        std::fs::File::options().append(true).open(sandbox.path("assets").join(file)).unwrap()
    };
    sandbox.files("assets").keys().for_each(|file| open(file).set_modified(long_ago).unwrap());
    let touched = || {
        sandbox.ok("build");
        let files = sandbox.files("assets").into_keys();
        files
            .filter(|file| open(file).metadata().unwrap().modified().unwrap() != long_ago)
            .collect::<Vec<_>>()
    };
    assert_eq!(touched(), [""; 0]);
    sandbox.edit_record(0x0A00_0245, |wave: &mut Wave| wave.data.0[100] ^= 1);
    assert_eq!(touched(), ["fx/tunnel_exit.wav", "manifest.json"]);
}

#[test]
fn only_its_own_stale_files_are_removed() {
    let sandbox = built();
    sandbox.write("assets/fx/mine.txt", "mine");
    sandbox.write("assets/fx/tunnel_exit.wav", "edited");
    sandbox.write("warpkit.toml", [HEAD, GOLEM].concat());
    sandbox.ok("build").says(&["removed  fx/tunnel.glb", "was changed since it was built"]);
    assert_eq!(
        sandbox.files("assets/fx").into_keys().collect::<Vec<_>>(),
        ["mine.txt", "tunnel_exit.wav"]
    );
    sandbox.write("warpkit.toml", [HEAD, TUNNEL].concat());
    sandbox.run("build").exits(2).says(&["tunnel_exit.wav", "no build wrote it"]);
}

#[test]
fn a_bad_asset_changes_nothing() {
    let sandbox = built();
    let before = sandbox.files("assets");
    sandbox.edit_record(0x0A00_0245, |wave: &mut Wave| wave.data.0[100] ^= 1);
    sandbox.write("warpkit.toml", [HEAD, TUNNEL, &GOLEM.replace("F000", "1234")].concat());
    sandbox.run("build").exits(1).says(&["golem", "0x02001234", "absent"]);
    assert!(sandbox.files("assets") == before);
}

#[test]
fn neither_a_name_nor_a_manifest_leads_outside_the_folder() {
    let sandbox = built();
    sandbox.write(
        "assets/manifest.json",
        String::from_utf8(sandbox.read("assets/manifest.json"))
            .unwrap()
            .replace("golem.bin", "../warpkit.toml"),
    );
    sandbox.run("build").exits(2).says(&["no file inside its folder"]);
    sandbox.write("warpkit.toml", [HEAD, &TUNNEL.replace("fx", "..")].concat());
    sandbox.run("build -o other").exits(2).says(&["cannot be a file's name"]);
}
