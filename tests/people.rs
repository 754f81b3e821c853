//! Files as people have them.

use crate::harness::{Ran, Sandbox, repository};

/// The text as Windows editors and PowerShell save it.
fn forms(text: &str) -> Vec<Vec<u8>> {
    let windows = text.replace('\n', "\r\n");
    let marked = format!("\u{FEFF}{windows}");
    let wide =
        |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
    vec![
        wide(&marked, u16::to_le_bytes),
        wide(&marked, u16::to_be_bytes),
        wide(&windows, u16::to_le_bytes),
        text.trim_end().into(),
        marked.into(),
        windows.into(),
    ]
}

#[test]
fn every_text_format_reads_the_same_in_every_form() {
    let sandbox = Sandbox::with_sample();
    ["examples", "docs"]
        .into_iter()
        .for_each(|folder| sandbox.copy_in(&repository().join(folder), folder));
    sandbox.ok("timeline examples/pads.toml -o trace.jsonl");
    sandbox.write("tags.toml", sandbox.ok("tags").stdout);
    sandbox.write("warpkit.toml", "version = 1\n[[asset]]\nname = 'café'\nasset = 'pad'\ntimeline = true\n[[case]]\nname = 'c'\nasset = 'pad'\ntimeline = true\n");
    ["build", "accept"].into_iter().for_each(|command| drop(sandbox.ok(command)));
    let uses = [
        ("examples/pads.toml", "timeline examples/pads.toml --json"),
        ("trace.jsonl", "timeline --check trace.jsonl examples/pads.toml --json"),
        ("examples/scene.json", "render examples/scene.json --size 32x24 -o out/frame.png"),
        ("tags.toml", "show game tsphere --tags tags.toml"),
        ("warpkit.toml", "build --json"),
        ("goldens/c/timeline.json", "check"),
        ("assets/manifest.json", "build --json"),
    ];
    for (file, command) in uses {
        let (text, result) = (String::from_utf8(sandbox.read(file)).unwrap(), || {
            (sandbox.ok(command).stdout, sandbox.files("out"))
        });
        let clean = result();
        for (number, form) in forms(&text).into_iter().enumerate() {
            sandbox.write(file, form);
            assert!(result() == clean, "{file} in form {number}");
        }
    }
}

#[test]
fn a_trace_may_have_nulls_and_whole_numbers_with_a_point() {
    let sandbox = Sandbox::empty();
    sandbox.write(
        "trace.jsonl",
        "{\"version\": 1.0}\n{\"time\": 0, \"tick\": 3.0, \"event\": \"drone\", \"frame\": null}",
    );
    sandbox.ok("timeline --check trace.jsonl").says(&["1 event,"]);
}

#[test]
fn a_folder_with_spaces_accents_and_another_letter_case_is_found_from_a_windows_path() {
    let (sandbox, folder) = (Sandbox::with_sample(), "Mes Jeux/Asheron's Café");
    sandbox.files("game").iter().for_each(|(name, bytes)| {
        sandbox.write(&format!("{folder}/{}", name.to_uppercase()), bytes)
    });
    Ran::of(sandbox.command("verify --strict").arg(folder)).exits(0);
    let config = |path: &str| {
        format!(
            "version = 1\nsources.game.path = {path}\n[[asset]]\nname = 'tunnel'\nasset = 'portal'\n"
        )
    };
    sandbox.write("warpkit.toml", config(r"'''.\mes jeux\ASHERON'S CAFÉ\'''"));
    sandbox.ok("build --depfile rule.d");
    assert!(
        String::from_utf8(sandbox.read("rule.d"))
            .unwrap()
            .to_lowercase()
            .contains(r"mes\ jeux/asheron's\ café/client_portal.dat")
    );
    for escaped in [r#""C:\Games""#, r#""C:\Users""#, r#""game\new""#] {
        sandbox.write("warpkit.toml", config(escaped));
        sandbox.run("build").exits(2).says(&["single quotes"]);
    }
}
