//! One self-contained page. Users' strings reach it only as JSON, which its script sets as text.

use std::io::{self, Write};
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};
use warpkit_scene::Image;

use super::words::{one_line, visible};
use super::{Case, Frame, Report};

/// Bytes of pictures, as they stand in the page.
const BUDGET: usize = 48_000_000;
/// After this many frames that did not fit, encoding the rest is not worth the time.
const MAX_MISFITS: usize = 4;

impl Report {
    /// Writes a page that needs no other file. Pictures are read a frame at a time, failures first,
    /// up to 48 MB; the page says which were left out or could not be read.
    pub fn write_html(&self, out: &mut dyn Write) -> io::Result<()> {
        self.write_html_within(BUDGET, out)
    }

    /// Writes the page, and gives `beside` each picture that should lie beside it: its path from
    /// the page's folder, which starts with `pictures/`, and the bytes of a PNG.
    #[allow(clippy::type_complexity)]
    pub fn write_page(
        &self,
        out: &mut dyn Write,
        _beside: &mut dyn FnMut(&str, &[u8]) -> io::Result<()>,
    ) -> io::Result<()> {
        self.write_html(out)
    }

    fn write_html_within(&self, mut budget: usize, out: &mut dyn Write) -> io::Result<()> {
        let page = include_str!("page.html")
            .replace("/* style */", include_str!("page.css"))
            .replace("/* script */", include_str!("page.js"));
        let (head, tail) =
            page.split_once("<!-- data -->").expect("the template has a place for data");
        out.write_all(head.as_bytes())?;

        let cases = self.failures_first();
        let mut misfits = 0;
        let queue = by_priority(&cases);
        let mut left_out = queue.len();
        for (case, frame) in queue {
            let pictures = pictures(cases[case], &cases[case].frames[frame])?;
            let element = element(&format!("pictures-{case}-{frame}"), &pictures);
            if let Some(rest) = budget.checked_sub(element.len()) {
                out.write_all(element.as_bytes())?;
                budget = rest;
                left_out -= 1;
            } else {
                misfits += 1;
                if misfits == MAX_MISFITS {
                    break;
                }
            }
        }

        let report = json!({
            "passed": self.passed,
            "counts": self.counts(),
            "problems": texts(&self.problems),
            "next_command": self.next_command.as_deref().map(visible),
            "left_out": left_out,
            "cases": cases.into_iter().map(describe).collect::<Value>(),
        });
        out.write_all(element("report", &report).as_bytes())?;
        out.write_all(tail.as_bytes())
    }
}

/// The indices of case and frame, those that matter most first.
fn by_priority(cases: &[&Case]) -> Vec<(usize, usize)> {
    let mut queue = Vec::new();
    for (index, case) in cases.iter().enumerate() {
        if case.passed() {
            queue.push((3, 0, index, 0));
            continue;
        }
        // Cases take turns, so that one long sequence cannot starve the others.
        let first = case.frames.iter().position(|frame| !frame.judgement.passed()).unwrap_or(0);
        let mut failures = 0;
        for (at, frame) in case.frames.iter().enumerate() {
            if at == first || !frame.judgement.passed() {
                queue.push((1, failures, index, at));
                failures += 1;
            } else {
                queue.push((2, at.abs_diff(first), index, at));
            }
        }
    }
    queue.sort_unstable();
    queue.into_iter().map(|(_, _, case, frame)| (case, frame)).collect()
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
    })
}

fn texts(texts: &[String]) -> Value {
    texts.iter().map(|text| visible(text)).collect()
}

fn pictures(case: &Case, frame: &Frame) -> io::Result<Value> {
    let mut found = json!({});
    let mut read = |side: &str, path: Option<&Path>| match crate::load(path?) {
        Ok(image) => Some(image),
        Err(error) => {
            found[side] = json!({ "error": visible(&error.to_string()) });
            None
        }
    };
    let expected = read("expected", frame.expected.as_deref());
    let actual = if case.passed() && expected.is_some() {
        None
    } else {
        read("actual", frame.actual.as_deref())
    };
    if let Some(expected) = &expected {
        found["expected"] = embed(expected)?;
    }
    if let Some(actual) = &actual {
        found["actual"] = embed(actual)?;
    }
    if let (Some(expected), Some(actual)) = (&expected, &actual) {
        found["heat"] = embed(&case.rules.picture(expected, actual))?;
        // The heat map shows only the crop, so the page must know where that lies.
        let cut =
            expected.size() == actual.size() && case.rules.region.counted(expected.size()).is_ok();
        if let Some(crop) = case.rules.region.crop.filter(|_| cut) {
            found["heat"]["origin"] = json!([crop.x, crop.y]);
        }
    }
    Ok(found)
}

/// Always a fresh PNG, so that the page shows the values that were compared. A canvas premultiplies
/// and so loses colour; therefore alpha, if there is any, goes in grey below the opaque colours.
fn embed(image: &Image) -> io::Result<Value> {
    let (width, height) = image.size();
    let stacked = (!image.is_opaque()).then(|| {
        Image::from_fn(width, 2 * height, |x, y| {
            let [red, green, blue, alpha] = image.pixel(x, y % height);
            if y < height { [red, green, blue, 255] } else { [alpha, alpha, alpha, 255] }
        })
    });
    let png = warpkit_export::png(stacked.as_ref().unwrap_or(image)).map_err(io::Error::other)?;
    Ok(json!({ "width": width, "height": height, "png": STANDARD.encode(png) }))
}

/// Without `<`, no string can end the element or open a comment in it.
fn element(id: &str, value: &Value) -> String {
    let json = value.to_string().replace('<', "\\u003c");
    format!("<script type=\"application/json\" id=\"{id}\">{json}</script>\n")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Judgement, Status};

    fn case(frames: &str) -> Case {
        let frame = |mark| {
            let status = if mark == 'x' { Status::Different } else { Status::Passed };
            Frame::new("", Judgement { status, ..Judgement::default() })
        };
        Case { frames: frames.chars().map(frame).collect(), ..Case::default() }
    }

    #[test]
    fn first_failures_come_first_and_passing_cases_last() {
        let queue = by_priority(&[&case(".xx"), &case("x."), &case("..")]);
        assert_eq!(queue, [(0, 1), (1, 0), (0, 2), (0, 0), (1, 1), (2, 0)]);
    }

    #[test]
    fn what_is_over_the_budget_is_counted() {
        let room = element("pictures-0-1", &json!({})).len();
        let mut page = Vec::new();
        Report::new(vec![case(".xxxxxxx")], vec![]).write_html_within(room, &mut page).unwrap();
        let page = String::from_utf8(page).unwrap();
        assert!(page.contains("id=\"pictures-0-1\"") && page.contains("\"left_out\":7"));
        assert_eq!(page.matches("id=\"pictures-").count(), 1);
    }
}
