//! The HTML report. Users' strings reach the page only as JSON, and its script inserts them as
//! text.

use std::collections::BTreeSet;
use std::io::{self, Write};

use rayon::prelude::*;
use serde_json::{Value, json};

use super::pictures::{self, Pictures};
use super::words::{one_line, visible};
use super::{Case, Report};

/// Bytes of full-size pictures in a page that has no other files.
const BUDGET_ALONE: usize = 48_000_000;
/// The same for a page with pictures beside it, which can be smaller and so opens sooner.
const BUDGET_WITH_FILES: usize = 24_000_000;
/// This bounds the memory that is used, since each frame is held decoded.
const MAX_FRAMES_AT_ONCE: usize = 4;

/// The script's modules. The last one starts the page.
const MODULES: [&str; 9] = [
    include_str!("page/dom.js"),
    include_str!("page/data.js"),
    include_str!("page/pictures.js"),
    include_str!("page/address.js"),
    include_str!("page/cases.js"),
    include_str!("page/plot.js"),
    include_str!("page/zoom.js"),
    include_str!("page/stage.js"),
    include_str!("page/main.js"),
];

/// Takes a path from the page's folder, and the bytes to write there.
type Beside<'a> = dyn FnMut(&str, &[u8]) -> io::Result<()> + 'a;

impl Report {
    /// Writes a page that needs no other file. The worst frames are in it at full size, up to
    /// 48 MB, and every other failing frame is in it as a smaller preview.
    pub fn write_html(&self, out: &mut dyn Write) -> io::Result<()> {
        self.write_within(BUDGET_ALONE, out, None)
    }

    /// As [`Report::write_html`], but a frame that is only a preview in the page also goes to
    /// `beside` at full size. That gets a path from the page's folder, which starts with
    /// `pictures/`, and a PNG that has [`PICTURE_NOTE`](super::PICTURE_NOTE). The page still works
    /// without those files.
    pub fn write_page(&self, out: &mut dyn Write, beside: &mut Beside) -> io::Result<()> {
        self.write_within(BUDGET_WITH_FILES, out, Some(beside))
    }

    fn write_within(
        &self,
        budget: usize,
        out: &mut dyn Write,
        beside: Option<&mut Beside>,
    ) -> io::Result<()> {
        let page = include_str!("page/page.html")
            .replace("/* style */", include_str!("page/page.css"))
            .replace("/* script */", &script());
        let (head, tail) =
            page.split_once("<!-- data -->").expect("the template has a place for data");
        out.write_all(head.as_bytes())?;
        let cases = self.failures_first();
        write_pictures(&cases, budget, out, beside)?;
        let report = json!({
            "passed": self.passed,
            "counts": self.counts(),
            "problems": texts(&self.problems),
            "notes": texts(&self.notes),
            "next_command": self.next_command.as_deref().map(visible),
            "cases": cases.into_iter().map(describe).collect::<Value>(),
        });
        write_element(out, "report", &report)?;
        out.write_all(tail.as_bytes())
    }
}

/// Joins the modules into one, in which they need not import from each other.
fn script() -> String {
    let lines = MODULES.iter().flat_map(|module| module.lines());
    lines.filter(|line| !line.starts_with("import ")).collect::<Vec<_>>().join("\n")
}

fn write_pictures(
    cases: &[&Case],
    mut budget: usize,
    out: &mut dyn Write,
    mut beside: Option<&mut Beside>,
) -> io::Result<()> {
    let failures: usize = cases.iter().map(|case| case.failures().count()).sum();
    let preview_edge = match failures {
        0..=150 => 640,
        151..=600 => 320,
        _ => 160,
    };
    let failed = |(case, frame): (usize, usize)| !cases[case].frames[frame].judgement.passed();
    let mut sizes = BTreeSet::new();
    let at_once = rayon::current_num_threads().min(MAX_FRAMES_AT_ONCE);
    let mut queue = by_priority(cases).into_iter();
    let mut full = false;
    loop {
        // Once the page is full, frames that passed are not worth reading.
        let batch: Vec<_> =
            queue.by_ref().filter(|&at| !full || failed(at)).take(at_once).collect();
        if batch.is_empty() {
            break;
        }
        let read = |&(case, frame): &(usize, usize)| {
            Pictures::read(cases[case], &cases[case].frames[frame])
        };
        let read: Vec<Pictures> = batch.par_iter().map(read).collect::<io::Result<_>>()?;

        let mut shown = Vec::new();
        for (at, pictures) in batch.into_iter().zip(read) {
            // This keeps the page the same however many frames are read at once.
            if full && !failed(at) {
                continue;
            }
            let fits = pictures.cost() <= budget;
            if fits {
                budget -= pictures.cost();
            } else {
                full = true;
            }
            if fits || failed(at) {
                shown.push((at, pictures, fits));
            }
        }
        let encode = |(_, pictures, fits): &(_, Pictures, bool)| {
            if *fits { pictures.in_full() } else { pictures.in_brief(preview_edge) }
        };
        let encoded: Vec<Value> = shown.par_iter().map(encode).collect::<io::Result<_>>()?;

        for (((case, frame), pictures, fits), mut found) in shown.into_iter().zip(encoded) {
            if let Some(beside) = beside.as_mut().filter(|_| !fits) {
                for (number, (key, png)) in pictures.files.iter().enumerate() {
                    let name = format!("pictures/{case}-{frame}-{number}.png");
                    beside(&name, png)?;
                    found[key]["file"] = name.into();
                }
            }
            sizes.extend(pictures.common_size().map(|size| (case, size)));
            write_element(out, &format!("pictures-{case}-{frame}"), &found)?;
        }
    }
    for (case, (width, height)) in sizes {
        if let Some(layer) = pictures::left_out(cases[case], (width, height))? {
            write_element(out, &format!("left-out-{case}-{width}x{height}"), &layer)?;
        }
    }
    Ok(())
}

/// The indices of each case and frame, with the most important frames first.
fn by_priority(cases: &[&Case]) -> Vec<(usize, usize)> {
    let mut queue = Vec::new();
    for (index, case) in cases.iter().enumerate() {
        let passed = case.passed();
        let wanted = if passed { 1 } else { case.frames.len() };
        // Cases take turns, so that one long sequence cannot starve the others.
        for (turn, at) in case.worst_first().into_iter().take(wanted).enumerate() {
            let frame = &case.frames[at];
            queue.push(((passed, frame.judgement.passed(), turn), frame.psnr_db(), (index, at)));
        }
    }
    queue.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    queue.into_iter().map(|(_, _, at)| at).collect()
}

fn describe(case: &Case) -> Value {
    let frames = case.frames.iter().map(|frame| {
        json!({
            "name": one_line(&frame.name),
            "status": frame.judgement.status,
            "measures": frame.judgement.measures,
            "problems": texts(&frame.judgement.problems),
        })
    });
    json!({
        "name": one_line(&case.name),
        "passed": case.passed(),
        "description": case.description.as_deref().map(visible),
        "problems": texts(&case.reasons()),
        "notes": texts(&case.notes),
        "frames": frames.collect::<Value>(),
        "trends": case.trends(),
        "worst": case.worst_first().first().unwrap_or(&0),
    })
}

fn texts(texts: &[String]) -> Value {
    texts.iter().map(|text| visible(text)).collect()
}

/// Writes JSON into the page with `<` escaped, so that no string can end the element or open a
/// comment.
fn write_element(out: &mut dyn Write, id: &str, value: &Value) -> io::Result<()> {
    let json = value.to_string().replace('<', "\\u003c");
    writeln!(out, "<script type=\"application/json\" id=\"{id}\">{json}</script>")
}

#[cfg(test)]
mod tests {
    use warpkit_scene::Image;

    use super::*;
    use crate::report::{Frame, PICTURE_NOTE};
    use crate::{Judgement, Measures, Status};

    /// Each digit is a frame with that many differing pixels.
    fn case(frames: &str) -> Case {
        let frame = |digit: char| {
            let differing_pixels = digit.to_digit(10).unwrap().into();
            let status = if differing_pixels > 0 { Status::Different } else { Status::Passed };
            let measures = Measures { compared_pixels: 9, differing_pixels, ..Measures::default() };
            Frame::new("", Judgement { status, measures: Some(measures), problems: Vec::new() })
        };
        Case { frames: frames.chars().map(frame).collect(), ..Case::default() }
    }

    #[test]
    fn worst_failures_come_first_and_passing_cases_last() {
        let queue = by_priority(&[&case("015"), &case("10"), &case("00")]);
        assert_eq!(queue, [(0, 2), (1, 0), (0, 1), (1, 1), (0, 0), (2, 0)]);
    }

    #[test]
    fn a_failure_that_does_not_fit_has_a_preview_and_a_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("frame.png");
        std::fs::write(&path, warpkit_export::png(&Image::filled(9, 1, [255; 4])).unwrap())
            .unwrap();
        let mut case = case("0132");
        for frame in &mut case.frames {
            frame.actual = Some(path.clone());
        }
        let room = Pictures::read(&case, &case.frames[0]).unwrap().cost();
        let (mut page, mut names) = (Vec::new(), Vec::new());
        let mut beside = |name: &str, png: &[u8]| {
            assert_eq!(warpkit_export::png_note(png).as_deref(), Some(PICTURE_NOTE));
            names.push(name.to_owned());
            Ok(())
        };
        Report::new(vec![case], vec![]).write_within(room, &mut page, Some(&mut beside)).unwrap();
        assert_eq!(names, ["pictures/0-3-0.png", "pictures/0-1-0.png"]);
        let page = String::from_utf8(page).unwrap();
        assert_eq!(["id=\"pictures-", "\"preview\":"].map(|key| page.matches(key).count()), [3, 2]);
    }
}
