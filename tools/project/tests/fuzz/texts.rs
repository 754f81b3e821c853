//! The text files that users write: scene files, scenarios, traces, names and `warpkit.toml`.

use std::fs;
use std::path::{Path, PathBuf};

use warpkit_effects::Effect;
use warpkit_project::find::Index;
use warpkit_project::render::{self, Canvas};
use warpkit_project::timeline::{Scenario, TraceOptions, check_trace};
use warpkit_project::{Config, Options, Output, SceneFile, Source};
use warpkit_scene::Image;

use crate::mutate;
use crate::runner::{Input, Target, overwrite, reference_folder};

const TEXTURE: &str = "texture.png";

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn files(folder: &Path, extension: &str) -> Vec<Input> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|own| own == extension));
    paths.sort();
    let input =
        |path: &PathBuf| Input::new(path.file_name().unwrap().display(), fs::read(path).unwrap());
    paths.iter().map(input).collect()
}

fn put(input: &Input, folder: &Path) -> PathBuf {
    let path = folder.join("input");
    overwrite(&path, &input.bytes);
    path
}

pub(crate) fn targets() -> Vec<Target> {
    let scenarios = scenarios();
    let configs = ["golden", "tools/project/src"].map(|it| files(&repository().join(it), "toml"));
    vec![
        Target::new("scene file", scenes(), mutate::text, draw),
        traces(&scenarios),
        names(),
        Target::new("scenario", scenarios, mutate::text, |input, folder| {
            let timeline = Scenario::load(&put(input, folder)).and_then(|it| it.run(None));
            timeline.map(|it| serde_json::to_writer(std::io::sink(), &it).unwrap()).is_ok()
        }),
        // It is only loaded: acting on a mutated path could write anywhere.
        Target::new("warpkit.toml", configs.concat(), mutate::text, |input, folder| {
            Config::load(put(input, folder)).is_ok()
        }),
    ]
}

fn names() -> Target {
    let seeds = vec![
        Input::new("csv", "id,name\n0x02000306,\"Tunnel, café\"\n\n33615872,Golem\n"),
        Input::new("tsv", "\u{FEFF}Hall\tA9B40100\r\nVortex\ttsphere.bgf\r\n"),
        Input::new("object", r#"{"names": {"0x02000306": ["a", "é"], "0200F000": {"name": "b"}}}"#),
        Input::new("list", r#"[{"id": 33615872, "name": "Golem"}, ["0x02000306", "Tunnel"]]"#),
    ];
    let sample = tempfile::tempdir().unwrap();
    warpkit_project::write_sample(sample.path()).unwrap();
    Target::new("names file", seeds, mutate::text, move |input, folder| {
        let source = Source::open(sample.path(), Options::default()).unwrap();
        Index::new(&source).add_names(&put(input, folder)).is_ok()
    })
}

/// The examples, and one with the keys that they lack.
fn scenarios() -> Vec<Input> {
    let rest = r#"version = 1
        flow = "portal"
        profile = "openac"
        duration = 12
        seed = 5
        gate = true
        jump_metres = 50
        input = [
            { time = 0, do = "position", cell = 1, position = [1, 2, 3] },
            { time = 1, do = "position", position = [100, 2, 3] },
            { time = 2, do = "impossible" },
            { time = 3, do = "cancel" },
            { time = 4, do = "logout", slow = true },
        ]"#;
    [files(&repository().join("examples"), "toml"), vec![Input::new("the rest", rest)]].concat()
}

/// Each scenario's own trace, held to the rules and to its times.
fn traces(scenarios: &[Input]) -> Target {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut seeds, mut expected) =
        (folder.path().join("trace.jsonl"), Vec::new(), Vec::new());
    for Input { name, bytes } in scenarios {
        let scenario = Scenario::parse(name, str::from_utf8(bytes).unwrap()).unwrap();
        let timeline = scenario.run(None).unwrap();
        scenario.write(&timeline, &Output::default(), &path).unwrap();
        seeds.push(Input::new(name, fs::read(&path).unwrap()));
        expected.push((name.clone(), scenario, timeline));
    }
    Target::new("trace", seeds, mutate::text, move |input, folder| {
        let own = expected.iter().find(|it| it.0 == input.name).map(|it| (&it.1, &it.2));
        check_trace(&put(input, folder), own, &TraceOptions::default()).is_ok()
    })
}

fn scenes() -> Vec<Input> {
    let looks = [
        ["nearest", "clamp", "none", "opaque"],
        ["bilinear", "repeat", "cw", "alpha"],
        ["trilinear", "repeat", "ccw", "additive"],
    ];
    let built = looks.map(|[filter, wrap, cull, blend]| {
        let draw = serde_json::json!({
            "positions": [-1, -1, -2, 1, -1, -2, 1, 1, -3, -1, 1, 1],
            "uvs": [0, 0, 4, 0, 4, 4, 0, 4],
            "indices": [0, 1, 2, 0, 3, 2],
            "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1.1, -1, 0, 0, -0.2, 0],
            "texture": TEXTURE, "filter": filter, "wrap": wrap, "cull": cull, "blend": blend,
            "depth_write": true, "uv_offset": [0.25, 0],
        });
        let scene = serde_json::json!({
            "version": 1, "width": 32, "height": 24, "clear": [0, 0, 0], "draws": [draw],
        });
        Input::new(filter, format!("{scene:#}"))
    });
    let reference = reference_folder().into_iter().flat_map(|it| files(&it.join("raster"), "json"));
    let reference = reference.filter(|input| input.bytes.len() < 5000).filter_map(|input| {
        let mut scene: serde_json::Value = serde_json::from_slice(&input.bytes).ok()?;
        let draws = scene["draws"].as_array_mut()?;
        draws.iter_mut().for_each(|draw| draw["texture"] = TEXTURE.into());
        Some(Input::new(input.name, scene.to_string()))
    });
    built.into_iter().chain(reference).collect()
}

fn draw(input: &Input, folder: &Path) -> bool {
    let texture = folder.join(TEXTURE);
    if !texture.exists() {
        let image = Image::from_fn(5, 4, |x, y| [x as u8 * 50, y as u8 * 60, 0, 200]);
        Output::default().write_png(&texture, &image).unwrap();
    }
    let Ok(scene) = SceneFile::load(&put(input, folder)) else { return false };
    let canvas = Canvas::new("24x18".parse().unwrap(), 1).unwrap();
    render::still(&scene, &scene.settings(), canvas).is_ok()
}
