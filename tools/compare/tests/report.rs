//! The forms of a report, with names that try to be markup.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};
use warpkit_compare::report::{Case, Frame, Report};
use warpkit_compare::{Judgement, Rules, Status};
use warpkit_scene::Image;

const HOSTILE: &str =
    "</script><!--<img src=x onerror=alert(1)> a|b ``` ]]> &\"\n# c\0\x1b[1m\u{ffff}";
const SHOWN: &str =
    r#"</script><!--<img src=x onerror=alert(1)> a|b ``` ]]> &"\n# c\u{0}\u{1b}[1m\u{ffff}"#;

fn picture(width: u32, corner: [u8; 4]) -> Image {
    Image::from_fn(width, 48, |x, y| {
        if x < 8 && y < 8 { corner } else { [x as u8 * 3, y as u8 * 5, 140, 255] }
    })
}

fn frame(folder: &Path, name: &str, expected: &Image, actual: &Image) -> Frame {
    let mut frame = Frame::new(name, Rules::default().judge(expected, actual));
    [frame.expected, frame.actual] =
        [("expected", expected), ("actual", actual)].map(|(side, image)| {
            let path = folder.join(format!("{name}-{side}.png"));
            std::fs::write(&path, warpkit_export::png(image).unwrap()).unwrap();
            Some(path)
        });
    frame
}

fn sample(folder: &Path) -> Report {
    let good = picture(64, [10, 20, 30, 255]);
    let mut still = Case::named("still");
    still.frames = vec![frame(folder, "still", &good, &good), frame(folder, "again", &good, &good)];

    let mut unreadable = Frame::new(HOSTILE, Judgement::failed(Status::Error, HOSTILE));
    unreadable.expected = Some(folder.join("absent.png"));
    let mut new = Frame::new("new", Judgement::failed(Status::New, "there is no golden image"));
    let bitmap = folder.join("new.bmp");
    image::RgbImage::new(4, 4).save(&bitmap).unwrap();
    new.actual = Some(bitmap);
    let mut sequence = Case::named(HOSTILE);
    sequence.description = Some(HOSTILE.into());
    sequence.problems = vec![HOSTILE.into()];
    sequence.notes = vec![HOSTILE.into()];
    sequence.frames = vec![
        frame(folder, "equal", &good, &good),
        frame(folder, "faint", &good, &picture(64, [201, 99, 7, 3])),
        frame(folder, "wide", &good, &picture(80, [0; 4])),
        unreadable,
        new,
    ];
    let mut report = Report::new(vec![still, sequence, Case::named("empty")], vec![HOSTILE.into()]);
    report.next_command = Some("warpkit accept '```'".into());
    report
}

fn html(report: &Report) -> String {
    let mut page = Vec::new();
    report.write_html(&mut page).unwrap();
    String::from_utf8(page).unwrap()
}

fn data(page: &str, id: &str) -> Option<Value> {
    let (_, rest) = page.split_once(&format!("id=\"{id}\">"))?;
    Some(serde_json::from_str(rest.split_once("</script>")?.0).unwrap())
}

#[test]
fn junit_fails_for_frames_cases_and_the_run() {
    let folder = tempfile::tempdir().unwrap();
    let xml = sample(folder.path()).junit();
    let count = |tag| xml.matches(tag).count();
    assert_eq!(["<testsuite ", "<testcase ", "<failure", "<error"].map(count), [4, 10, 6, 1]);
    for absent in ["<img", "<!--", "]]>", "\0", "\x1b", "\u{ffff}", "timestamp", "uuid"] {
        assert!(!xml.contains(absent), "{absent:?} in {xml}");
    }
    assert!(xml.contains("no frames were compared"));
}

#[test]
fn markdown_keeps_names_in_code_spans() {
    let folder = tempfile::tempdir().unwrap();
    let text = sample(folder.path()).markdown();
    assert!(text.contains("Cases: 2 failed, 1 passed. Frames: 4 failed, 3 passed."));
    assert!(!text.replace(&format!("```` {SHOWN} ````"), "").contains('<'), "{text}");
    assert!(text.contains("````sh\nwarpkit accept '```'\n````\n"));
    assert!(text.find("`empty`").unwrap() < text.find("`still`").unwrap());
}

#[test]
fn markdown_is_bounded_and_keeps_the_command() {
    let long = vec!["`".repeat(600), "€".repeat(600)];
    let long: Vec<String> = long.into_iter().cycle().take(20).collect();
    let mut case = Case::named(&long[1]);
    case.problems = long.clone();
    let mut report = Report::new(vec![case; 200], long);
    report.next_command = Some("warpkit accept".into());
    let text = report.markdown();
    assert!(text.len() < 64_000);
    assert!(text.contains("Failing cases left out") && text.contains("warpkit accept"));
}

#[test]
fn the_page_holds_names_as_data_and_survives_bad_pictures() {
    let folder = tempfile::tempdir().unwrap();
    let page = html(&sample(folder.path()));
    assert!(!page.contains("<img") && !page.contains("<!--") && !page.contains("://"));
    assert_eq!(data(&page, "report").unwrap()["cases"][0]["name"], SHOWN);
    assert!(data(&page, "pictures-0-1").unwrap()["heat"]["png"].is_string());
    assert!(data(&page, "pictures-0-3").unwrap()["expected"]["error"].is_string());
    assert_eq!(data(&page, "pictures-0-4").unwrap()["actual"]["width"], 4);
    assert!(data(&page, "pictures-2-0").unwrap()["actual"].is_null());
    assert_eq!(data(&page, "pictures-2-1"), None);
}

#[test]
fn every_form_shows_the_notes_of_the_run_and_of_passing_cases() {
    let folder = tempfile::tempdir().unwrap();
    let mut cases = vec![sample(folder.path()).cases.swap_remove(0); 20];
    cases[19].notes = vec!["first remark".into(), "second remark".into()];
    let mut report = Report::new(cases, Vec::new());
    report.notes = vec!["remark on the run".into()];
    for form in [html(&report), report.markdown(), report.junit()] {
        for note in ["first remark", "second remark", "remark on the run"] {
            assert!(form.contains(note), "no {note:?} in {form}");
        }
    }
    assert!(!report.junit().contains("<failure"));
}

#[test]
fn a_full_disk_is_an_error() {
    assert!(Report::default().write_html(&mut [0; 100].as_mut_slice()).is_err());
}

#[test]
#[ignore = "needs Chromium, and playwright-core in WARPKIT_NODE_MODULES"]
fn the_page_works_in_a_browser() {
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("report.html");
    std::fs::write(&page, html(&sample(folder.path()))).unwrap();
    let output = Command::new("node")
        .arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/outside/report_page.js"))
        .arg(page)
        .env(
            "NODE_PATH",
            std::env::var_os("WARPKIT_NODE_MODULES").expect("WARPKIT_NODE_MODULES is set"),
        )
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let seen: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(seen["views"], json!(["slider", "blink", "heat", "side"]));
    // A canvas alone would round the colours of so faint a pixel.
    assert_eq!(seen["corners"][0], json!(["10, 20, 30, 255", "201, 99, 7, 3"]));
}
