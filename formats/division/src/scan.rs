//! Finds a file's framing by trying each one. Under the right framing the chunks tile the file,
//! which means that they fill it exactly.

use std::cmp::Reverse;
use std::ops::Range;

use crate::error::{Error, Place, Result};
use crate::form::{Form, wrong_magic};
use crate::framing::{Framing, Head};
use crate::picture;
use crate::tags::{Holds, Tag, Tags};

pub(crate) const MAX_DEPTH: usize = 32;
/// The first chunk follows the file's signature.
pub(crate) const START: usize = 8;
/// Plain data can tile by chance, but it then falls into a great many pieces.
const MAX_GUESSED_CHILDREN: usize = 1024;

/// A chunk met on a depth-first walk.
pub(crate) struct Span {
    pub head: Head,
    pub depth: usize,
    pub is_container: bool,
}

/// One walk over a file under one framing, as far as it got.
pub(crate) struct Scan {
    pub form: Form,
    pub framing: Framing,
    pub spans: Vec<Span>,
    pub error: Option<Error>,
    /// Where an image's pixels were found.
    pub texels: Option<Range<usize>>,
    recognised: usize,
    used: [bool; 4],
}

impl Scan {
    /// Returns the walk that tiles the file and recognises the most chunks. If none tiles it, this
    /// is the walk that understood the most before it failed.
    pub(crate) fn best(file: &[u8], tags: &Tags) -> Result<Scan> {
        let Some(form @ (Form::Binary | Form::Image)) = Form::of(file) else {
            return Err(wrong_magic(file, "DIV-BIZ2 or DIV-VTX2"));
        };
        let mut best = Self::new(file, form, Framing::default(), tags);
        let mut tried = vec![(best.framing, best.used)];
        // Likely framings that fail are kept, in case the only one that tiles is implausible.
        let mut damaged: Option<Scan> = None;
        for framing in Framing::candidates() {
            if tried.iter().any(|&(other, used)| framing.agrees(other, used)) {
                continue;
            }
            let mut scan = Self::new(file, form, framing, tags);
            tried.push((framing, scan.used));
            if scan.merit() > best.merit() {
                std::mem::swap(&mut scan, &mut best);
            }
            let to_beat = damaged.as_ref().map_or(0, |other| other.recognised);
            if scan.error.is_some() && scan.framing.is_likely() && scan.recognised > to_beat {
                damaged = Some(scan);
            }
        }
        let outweighs = |damaged: &Scan| match best.error {
            Some(_) => damaged.recognised + 2 > best.recognised && !best.framing.is_likely(),
            None => best.texels.is_none() && damaged.recognised > 2 * best.recognised + 1,
        };
        Ok(damaged.filter(outweighs).unwrap_or(best))
    }

    pub(crate) fn new(file: &[u8], form: Form, framing: Framing, tags: &Tags) -> Scan {
        let mut scan = Self {
            form,
            framing,
            spans: Vec::new(),
            error: None,
            texels: None,
            recognised: 0,
            used: [false; 4],
        };
        scan.error = scan.walk(file, START..file.len(), 0, tags).err();
        if form == Form::Image && scan.error.is_none() {
            let found = picture::find(file, framing, tags, &mut scan.used);
            scan.texels = found.ok().map(|found| found.texels);
        }
        scan
    }

    pub(crate) fn tiled(mut self) -> Result<Scan> {
        self.error.take().map_or(Ok(self), Err)
    }

    fn merit(&self) -> impl Ord + use<> {
        let tiles = self.error.is_none();
        let unknown = if tiles { self.spans.len() - self.recognised } else { 0 };
        (tiles, self.texels.is_some(), self.recognised, self.framing.is_likely(), Reverse(unknown))
    }

    fn walk(
        &mut self,
        file: &[u8],
        mut rest: Range<usize>,
        depth: usize,
        tags: &Tags,
    ) -> Result<()> {
        while !rest.is_empty() {
            let place = Place::Offset(rest.start);
            if depth >= MAX_DEPTH {
                let expected = format!("at most {MAX_DEPTH} levels");
                return Err(place.error("chunks nested too deeply", expected));
            }
            let head = self.framing.head(file, rest.clone(), &mut self.used)?;
            let (id, payload) = (head.id(), head.payload.clone());
            let present = payload.start..payload.end.min(rest.end);
            let tag = tags.tag(id);
            let is_container = match self.form {
                // An image's ids are too uncertain to be a reason for refusing the file.
                Form::Image => {
                    tag == Some(Tag::Header)
                        && guess_children(file, self.framing, present.clone(), &mut self.used)
                            .is_some()
                }
                _ => tag.is_some_and(|tag| tag.entry().holds == Holds::Chunks),
            };
            self.recognised += usize::from(tag.is_some());
            self.spans.push(Span { head, depth, is_container });
            // Even a container that is cut short is walked, to show what is left of it.
            let inside = if is_container {
                self.walk(file, present.clone(), depth + 1, tags)
            } else {
                Ok(())
            };
            if payload.end > rest.end {
                let outer = if depth == 0 { "the file" } else { "its container" };
                return Err(place.error(
                    format!("chunk {id:#06x} ({}) of {} bytes", tags.name(id), payload.len()),
                    format!("at most the {} left in {outer}", present.len()),
                ));
            }
            inside?;
            rest.start = payload.end;
        }
        Ok(())
    }
}

/// Returns the chunks in a payload that looks like a container, although the table does not list it
/// as one.
pub(crate) fn guess_children(
    file: &[u8],
    framing: Framing,
    mut rest: Range<usize>,
    used: &mut [bool; 4],
) -> Option<Vec<Head>> {
    let mut heads = Vec::new();
    while !rest.is_empty() {
        let head = framing.head(file, rest.clone(), used).ok()?;
        // Runs of zeros tile too.
        if head.payload.end > rest.end || head.word == 0 || heads.len() == MAX_GUESSED_CHILDREN {
            return None;
        }
        rest.start = head.payload.end;
        heads.push(head);
    }
    Some(heads)
}
