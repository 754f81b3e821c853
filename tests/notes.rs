//! An option that has no effect gets a note, and the exit status stays.

use warpkit_effects::{Kind, Pad, Parameter, Portal, Preview, Warp};

use crate::harness::Sandbox;

/// A value that is far from the default. `None` if the parameter has only one.
fn other_value(parameter: &Parameter) -> Option<String> {
    let default: f64 = parameter.default.parse().unwrap_or(0.0);
    Some(match (parameter.name, parameter.kind) {
        ("near", _) => "10".into(),
        ("load" | "respawn", _) => "7".into(),
        ("player", _) => "0x02000001".into(),
        ("cull", _) => "none".into(),
        (_, Kind::Number(low, high)) => (default * 0.5 + 0.7).clamp(low, high).to_string(),
        (_, Kind::Whole(..)) => (default + 1.0).to_string(),
        (_, Kind::Triple(..)) => "0.9,0.1,0.5".into(),
        (_, Kind::Switch) => if parameter.default == "on" { "off" } else { "on" }.into(),
        (_, Kind::Choice(words)) => {
            (*words.iter().rfind(|word| **word != parameter.default)?).into()
        }
        _ => "1".into(),
    })
}

#[test]
fn each_parameter_changes_an_export_or_gets_a_note() {
    let sandbox = Sandbox::with_sample();
    let jobs = [
        ("extract game portal -o out", Portal::PARAMETERS),
        ("extract game warp -o out", Warp::PARAMETERS),
        ("timeline game portal -o out/cues.json", Portal::PARAMETERS),
        ("timeline warp -o out/cues.json", Warp::PARAMETERS),
        ("timeline pad -o out/cues.json", Pad::PARAMETERS),
    ];
    for (job, parameters) in jobs {
        sandbox.ok(job);
        let usual = sandbox.files("out");
        for parameter in parameters.iter().filter(|it| {
            !["gate", "narrow_window"].contains(&it.name) || job.starts_with("timeline")
        }) {
            let Some(value) = other_value(parameter) else { continue };
            let ran = sandbox.ok(&format!("{job} --set {}={value}", parameter.name));
            let is_noted = ran.stderr.contains(&format!("`{}` has no effect", parameter.name));
            assert_eq!(
                is_noted,
                sandbox.files("out") == usual,
                "{job}: {}={value}",
                parameter.name
            );
        }
        std::fs::remove_dir_all(sandbox.path("out")).unwrap();
    }
}

#[test]
fn each_parameter_changes_a_models_picture_or_gets_a_note() {
    let sandbox = Sandbox::with_sample();
    let job = "render game 0x0200F000 --size 48x48 -o out.png";
    sandbox.ok(job);
    let usual = sandbox.read("out.png");
    for name in ["time", "yaw", "pitch", "zoom", "eye", "fov", "light", "background", "mip_levels"]
    {
        let parameter = Preview::PARAMETERS.iter().find(|it| it.name == name).unwrap();
        let ran = sandbox.ok(&format!("{job} --set {name}={}", other_value(parameter).unwrap()));
        assert_eq!(ran.stderr.contains("no effect"), sandbox.read("out.png") == usual, "{name}");
    }
}

#[test]
fn options_without_effect_are_named() {
    let sandbox = Sandbox::with_sample();
    let picture = "--size 16x12 -o out.png";
    for (line, phrase) in [
        (format!("render game warp --time-of-day night {picture}"), "time of day"),
        (format!("render game portal --time-of-day night {picture}"), "time of day"),
        (format!("render game portal --lod 1 {picture}"), "level of detail"),
        (format!("render game warp --images standard {picture}"), "choice of images"),
        (format!("render game warp --set opacity=0.1 {picture}"), "view=outside"),
        (format!("render game warp --set respawn=1 {picture}"), "lifecycle=on"),
        (format!("render game portal --set seed=3 --set roll=5 {picture}"), "`seed`"),
        (format!("render game portal --set tail=3 {picture}"), "`tail`"),
        (format!("render game portal --world 0x0200F000 {picture}"), "the tunnel hides it"),
        (format!("render game 0x0200F000 --set eye=1,2,3 --set yaw=5 {picture}"), "`yaw`"),
        ("extract game 0x06004D8C --format portable -o out".into(), "portable"),
        ("extract game portal --format mp3 -o out".into(), "not MP3"),
        ("extract game portal --raw --set cull=none -o out".into(), "stored bytes"),
        ("timeline warp --size 16x9".into(), "the size"),
        ("show game tsphere --used-by".into(), "--used-by"),
    ] {
        sandbox.ok(&line).says(&["no effect", phrase]);
    }
    for line in [
        "game portal --images standard",
        "game tsphere --time-of-day night",
        "game warp --set spin=2",
    ] {
        let ran = sandbox.ok(&format!("render {line} {picture}"));
        assert!(!ran.stderr.contains("no effect") && !ran.stderr.contains("blank"), "{ran:?}");
    }
}

#[test]
fn a_blank_picture_gets_a_note() {
    let away =
        "render game 0x0200F000 --size 16x16 --set eye=0,50,0 --set target=0,99,1 -o out.png";
    Sandbox::with_sample().ok(away).says(&["blank"]);
}
