//! A client's frames: against the reference, with a stray alpha, and shifted in time.

use crate::harness::Sandbox;

const CLIENT: &str = "asset = 'portal'\nsize = '48x36'\nframes = '0..12'\nactual = 'shots'\n";
const REFERENCE: &str = "against = 'reference'\ntolerance = { min_psnr_db = 50 }\n";

pub(crate) fn configure(sandbox: &Sandbox, source: &str, case: &str) {
    sandbox.write(
        "warpkit.toml",
        format!("version = 1\n[sources.game]\npath = 'game'\n{source}\n{case}"),
    );
}

fn with_case(keys: &[&str]) -> Sandbox {
    let sandbox = Sandbox::with_sample();
    set_case(&sandbox, keys);
    sandbox.ok("render game portal --size 48x36 --frames 0..16 -o ours");
    sandbox
}

fn set_case(sandbox: &Sandbox, keys: &[&str]) {
    configure(sandbox, "", &format!("[[case]]\nname = 'client'\n{}", keys.concat()));
}

/// Writes our frames into `shots` under a client's own names, with each pixel changed.
fn dump(sandbox: &Sandbox, frames: std::ops::Range<u32>, change: impl Fn(&mut [u8; 4])) {
    std::fs::create_dir_all(sandbox.path("shots")).unwrap();
    for (number, frame) in frames.enumerate() {
        let path = sandbox.path(&format!("ours/frame_{frame:05}.png"));
        let mut picture = image::open(path).unwrap().to_rgba8();
        picture.pixels_mut().for_each(|pixel| change(&mut pixel.0));
        picture.save(sandbox.path(&format!("shots/shot{number}.png"))).unwrap();
    }
}

#[test]
fn a_close_client_passes_against_the_reference_with_its_worst_db() {
    let sandbox = with_case(&[CLIENT, REFERENCE]);
    // One channel in three is off by one: 10 log10(3 * 255 * 255) dB.
    dump(&sandbox, 0..12, |pixel| (pixel[0], pixel[3]) = (pixel[0] ^ 1, 7));
    sandbox.ok("check").says(&["12 frames, worst 52.9 dB"]);
    sandbox.ok("accept").says(&["0 goldens"]);
    sandbox.remove("shots/shot11.png");
    sandbox.run("check").exits(1).says(&["found 11 frames", "expected 12"]);
}

#[test]
fn accept_cannot_make_a_red_client_pass_against_the_reference() {
    let sandbox = with_case(&[CLIENT, REFERENCE]);
    dump(&sandbox, 0..12, |pixel| *pixel = [255, 0, 0, 255]);
    let ran = sandbox.run("check").exits(1).says(&["12 of 12"]);
    assert!(!ran.stdout.contains("accept"), "{ran:?}");
    for accept in ["accept", "accept --from warpkit-report"] {
        sandbox.run(accept).exits(1).says(&["cannot make it pass"]);
    }
    assert!(!sandbox.path("goldens").exists());
    set_case(&sandbox, &[CLIENT]);
    sandbox.ok("accept");
    sandbox.ok("check").says(&["the reference is not drawn"]);
}

#[test]
fn a_stray_alpha_is_named_and_can_be_ignored() {
    let sandbox = with_case(&[CLIENT]);
    dump(&sandbox, 0..12, |_| ());
    sandbox.ok("accept");
    dump(&sandbox, 0..12, |pixel| pixel[3] = 191);
    sandbox.run("check").exits(1).says(&["only alpha differs", "alpha = \"ignore\""]);
    sandbox.run("diff goldens/client shots").exits(1).says(&["only alpha differs"]);
    sandbox.ok("diff goldens/client shots --ignore-alpha");
    set_case(&sandbox, &[CLIENT, "alpha = 'ignore'"]);
    sandbox.ok("check");
    dump(&sandbox, 0..12, |pixel| (pixel[1], pixel[3]) = (pixel[1] ^ 1, 191));
    sandbox.run("check").exits(1);
    assert!(!sandbox.run("diff goldens/client shots").exits(1).stdout.contains("only alpha"));
}

#[test]
fn an_offset_is_suggested_and_names_the_frames_that_it_leaves_out() {
    let sandbox = with_case(&[CLIENT, REFERENCE]);
    dump(&sandbox, 2..14, |_| ());
    sandbox.run("check").exits(1).says(&["2 frames ahead", "--offset 2"]);
    sandbox.run("check --offset 1").exits(1).says(&["--offset 2"]);
    sandbox.run("check --offset 12").exits(1).says(&["nothing to compare"]);
    set_case(&sandbox, &[CLIENT, REFERENCE, "offset = 2"]);
    let left_out = ["frame_00000.png, frame_00001.png", "shot10.png, shot11.png"];
    sandbox.ok("check").says(&["10 frames"]).says(&left_out);
    // The offset excuses only the frames that it pushes off an end.
    sandbox.run("diff shots ours --offset -2").exits(1).says(&["2 of 14"]);
    dump(&sandbox, 2..16, |_| ());
    sandbox.ok("diff shots ours --offset -2").says(&["14 frames", left_out[0]]);
}

#[test]
fn shifted_frames_never_become_goldens() {
    let sandbox = with_case(&[CLIENT]);
    dump(&sandbox, 0..12, |_| ());
    sandbox.ok("accept");
    let before = sandbox.files("goldens");
    sandbox.run("check --offset 1").exits(1);
    sandbox.run("accept --from warpkit-report").exits(1).says(&["offset"]);
    assert!(sandbox.files("goldens") == before);
}

#[test]
fn keys_that_cannot_apply_are_refused() {
    let sandbox = Sandbox::empty();
    for (keys, phrase) in [
        ("asset = 'portal'\nagainst = 'reference'", "`actual` folder"),
        ("asset = 'portal'\nactual = 'a'\ncaptures = 'b'\nagainst = 'reference'", "not both"),
        ("asset = 'portal'\noffset = 1", "`offset` needs"),
        ("asset = 'portal'\nviewport = [0, 0, 4, 4]", "need `captures`"),
        ("asset = 'portal'\ncaptures = 'b'\ntone = { gamma = 0 }", "gamma is 0"),
    ] {
        set_case(&sandbox, &[keys]);
        sandbox.run("check").exits(2).says(&[phrase]);
    }
    configure(&sandbox, "", "[[asset]]\nname = 'a'\nasset = 'portal'\nsize = '4x3'");
    sandbox.run("build").exits(2).says(&["`size` is for a timeline"]);
}
