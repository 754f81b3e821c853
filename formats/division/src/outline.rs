//! The annotated chunk tree, for a user who wants to see how a file was understood.

use serde::Serialize;

use crate::binary::real_width;
use crate::error::{Error, quote};
use crate::framing::Head;
use crate::scan::{MAX_DEPTH, Scan, guess_children};
use crate::tags::{Holds, Tag, Tags};

/// One chunk in the outline of a file.
#[derive(Debug, Clone, PartialEq, Default, Serialize)]
#[non_exhaustive]
pub struct Row {
    /// How many containers the chunk lies in.
    pub depth: usize,
    /// The offset of the chunk's tag word from the start of the file.
    pub offset: usize,
    /// The chunk's id, without the bits that give the width of its length.
    pub id: u16,
    /// The name that [`Tags::to_toml`] gives the id, or `unknown`.
    pub name: String,
    /// How sure the id's meaning is: `K`, `U` with a confidence, or `overridden`. It is empty for
    /// an unknown chunk.
    pub grade: String,
    /// The length of the payload in bytes, as the file states it.
    pub length: usize,
    /// The start of the payload, shown as text, numbers or bytes.
    pub preview: String,
}

/// Outlines as much of a binary file as can be followed, and returns the error that stopped it, if
/// any.
pub fn outline_of(bytes: &[u8], tags: &Tags) -> (Vec<Row>, Option<Error>) {
    match Scan::best(bytes, tags) {
        Ok(scan) => (rows(bytes, &scan, tags), scan.error),
        Err(error) => (Vec::new(), Some(error)),
    }
}

pub(crate) fn rows(file: &[u8], scan: &Scan, tags: &Tags) -> Vec<Row> {
    let precision = scan.spans.iter().find(|span| span.head.id() == tags.id(Tag::Precision));
    let width = precision.and_then(|span| real_width(file.get(span.head.payload.clone())?));
    let mut outline =
        Outline { file, scan, tags, real_width: width.unwrap_or(4), rows: Vec::new() };
    for span in &scan.spans {
        outline.add(&span.head, span.depth, span.is_container);
    }
    outline.rows
}

struct Outline<'a> {
    file: &'a [u8],
    scan: &'a Scan,
    tags: &'a Tags,
    real_width: usize,
    rows: Vec<Row>,
}

impl Outline<'_> {
    /// Adds a chunk's row. `walked` is true if the scan already lists the chunk's children.
    fn add(&mut self, head: &Head, depth: usize, walked: bool) {
        let id = head.id();
        let tag = self.tags.tag(id);
        let holds = tag.map(|tag| tag.entry().holds);
        let present = head.payload.start..head.payload.end.min(self.file.len());
        let may_nest = !walked
            && depth < MAX_DEPTH
            && present == head.payload
            && (matches!(holds, None | Some(Holds::Chunks)) || tag == Some(Tag::Texels))
            && self.scan.texels.as_ref() != Some(&present);
        let guess =
            || guess_children(self.file, self.scan.framing, present.clone(), &mut [false; 4]);
        let children = may_nest.then(guess).flatten().unwrap_or_default();
        self.rows.push(Row {
            depth,
            offset: head.offset,
            id,
            name: self.tags.name(id).into(),
            grade: self.tags.grade(id),
            length: head.payload.len(),
            preview: if walked { String::new() } else { self.preview(holds, &self.file[present]) },
        });
        for child in &children {
            self.add(child, depth + 1, false);
        }
    }

    fn preview(&self, holds: Option<Holds>, payload: &[u8]) -> String {
        let framing = self.scan.framing;
        let list = |width: usize, most: usize, show: &dyn Fn(&[u8]) -> String| {
            let mut items: Vec<_> = payload.chunks(width).take(most).map(show).collect();
            if payload.len() > width * most {
                items.push("...".into());
            }
            items.join(" ")
        };
        let text = match holds {
            Some(Holds::Text) => as_text(payload, 1),
            None => as_text(payload, 3),
            _ => None,
        };
        text.unwrap_or_else(|| match holds {
            Some(Holds::Reals) if payload.len().is_multiple_of(self.real_width) => {
                list(self.real_width, 6, &|bytes| format!("{:?}", framing.real(bytes)))
            }
            Some(Holds::Integers) if payload.len().is_multiple_of(4) => {
                list(4, 9, &|bytes| framing.integer(bytes).to_string())
            }
            _ => list(1, 16, &|bytes| format!("{:02x}", bytes[0])),
        })
    }
}

/// The payload as text, if it is printable apart from a leading kind byte and a closing NUL.
fn as_text(payload: &[u8], shortest: usize) -> Option<String> {
    let (kind, text) = match payload {
        [kind @ 0..32, text @ ..] => (format!("{kind:02x} "), text),
        text => (String::new(), text),
    };
    let text = str::from_utf8(text.strip_suffix(&[0]).unwrap_or(text)).ok()?;
    (text.len() >= shortest && !text.contains(char::is_control)).then(|| kind + &quote(text))
}
