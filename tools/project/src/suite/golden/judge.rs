//! Compares one pair of a case's frames, and keeps the pictures of a failure for the report.

use std::sync::OnceLock;

use anyhow::{Result, anyhow, bail};
use warpkit_compare::report::{Against, Frame};
use warpkit_compare::{Judgement, Region, Rules, Status};
use warpkit_import::sha256;
use warpkit_scene::Image;

use super::frames::{Frames, Picture};
use super::store::fingerprint;
use crate::files::listing::stem;
use crate::files::names;
use crate::files::ownership::{Folder, Proof};
use crate::frames::capture;
use crate::frames::pairs::{self, Pair};
use crate::frames::report_folder::{ACTUAL_FRAMES, keep_picture};
use crate::suite::config::CaseEntry;

/// The folder, among a case's kept frames, for expected frames that exist in no other file.
const EXPECTED_FRAMES: &str = "expected";

pub(super) struct Judge<'a> {
    entry: &'a CaseEntry,
    frames: &'a Frames<'a>,
    rules: &'a Rules,
    kept: &'a Folder,
    /// The config, as goldens record it.
    maker: &'a str,
    /// The rules with their region moved into the viewport, which is the same for every frame.
    aligned_rules: OnceLock<Rules>,
}

impl<'a> Judge<'a> {
    pub(super) fn new(
        entry: &'a CaseEntry,
        frames: &'a Frames,
        rules: &'a Rules,
        kept: &'a Folder,
        maker: &'a str,
    ) -> Self {
        Self { entry, frames, rules, kept, maker, aligned_rules: OnceLock::new() }
    }

    pub(super) fn into_rules_of_kept_frames(self) -> Rules {
        self.aligned_rules.into_inner().unwrap_or_else(|| self.rules.clone())
    }

    /// A file that cannot be used fails its frame. A frame that cannot be drawn stops the run.
    pub(super) fn frame(&self, pair: &Pair<Picture>) -> Result<Frame> {
        let mut frame = self.compare(pair)?;
        if !frame.judgement.passed() && self.entry.against().is_none() {
            frame.golden_sha256 = frame.expected.as_deref().and_then(fingerprint);
        }
        Ok(frame)
    }

    /// Where a picture of this case is kept, within the report's folder.
    fn kept_name(&self, name: &str) -> String {
        let parts = name.split('/').map(|part| match names::fault(part) {
            Some(_) => {
                format!("{}_{}.png", names::portable(stem(part)), &sha256(part.as_bytes())[..8])
            }
            None => part.into(),
        });
        format!("{ACTUAL_FRAMES}/{}/{}", self.entry.name.0, parts.collect::<Vec<_>>().join("/"))
    }

    fn compare(&self, pair: &Pair<Picture>) -> Result<Frame> {
        let mut frame = Frame::new(&pair.name, pairs::unpaired(pair.actual.is_some()));
        if let Some(Picture::File(path)) = pair.expected() {
            frame.expected = Some(path.clone());
        }
        let Some(actual) = &pair.actual else { return Ok(frame) };
        let unusable = |error| Judgement::failed(Status::Error, error);
        let image = match (self.actual_image(actual), actual) {
            (Ok(image), _) => image,
            (Err(error), Picture::Drawn(_)) => return Err(error),
            (Err(error), Picture::File(_)) => {
                frame.judgement = unusable(error);
                return Ok(frame);
            }
        };
        if pair.expected.is_none()
            && self.entry.against().is_none()
            && let Some(fault) = pair.name.split('/').find_map(names::fault)
        {
            frame.judgement = unusable(anyhow!(
                "not every system can hold a golden of this name: {fault}. Rename the frame"
            ));
        }
        if self.is_sealed_golden(pair.expected(), &image) {
            frame.judgement = self.rules.judge(&image, &image);
        } else if let Some((name, expected)) = &pair.expected {
            let is_drawn = matches!(expected, Picture::Drawn(_));
            match self.prepared(expected, self.entry.against() == Some(Against::Captures)) {
                Ok(expected) => {
                    let rules = self.aligned_rules.get().unwrap_or(self.rules);
                    frame.judgement = rules.judge(&expected, &image);
                    if !frame.judgement.passed() && (is_drawn || self.entry.viewport.is_some()) {
                        let name = self.kept_name(&format!("{EXPECTED_FRAMES}/{}.png", stem(name)));
                        frame.expected = Some(keep_picture(self.kept, &name, &expected)?);
                    }
                }
                Err(error) if is_drawn => return Err(error),
                Err(error) => frame.judgement = unusable(error),
            }
        }
        if !frame.judgement.passed() {
            let origin = serde_json::to_string(&self.frames.origin(actual, self.maker))?;
            let bytes =
                warpkit_export::sealed(&warpkit_export::png_with_note(&image, &origin)?, &image);
            frame.actual =
                Some(self.kept.write(self.kept_name(&pair.name), Proof::KeptFrame, &bytes)?);
            frame.sha256 = Some(sha256(&bytes));
        } else if let Picture::File(path) = actual {
            frame.actual = Some(path.clone());
        }
        Ok(frame)
    }

    /// Most goldens are unchanged, and their seal shows that sooner than decoding them does.
    fn is_sealed_golden(&self, expected: Option<&Picture>, actual: &Image) -> bool {
        let Some(Picture::File(path)) = expected.filter(|_| self.entry.against().is_none()) else {
            return false;
        };
        // No PNG of these pixels is this large.
        let most_bytes = 2 * size_of_val(actual.pixels()) as u64 + (1 << 20);
        path.metadata().is_ok_and(|file| file.is_file() && file.len() < most_bytes)
            && std::fs::read(path)
                .is_ok_and(|file| warpkit_export::is_sealed_copy_of(&file, actual))
    }

    fn actual_image(&self, actual: &Picture) -> Result<Image> {
        let image = self.prepared(actual, self.entry.against() == Some(Against::Reference))?;
        let (width, height) = image.size();
        match self.entry.size {
            Some(size) if (size.width(), size.height()) != (width, height) => {
                bail!("the size is {width}x{height}, expected the case's {size}")
            }
            _ => Ok(image),
        }
    }

    /// A captured picture is cut to the viewport, and the other side is given the capture's tone.
    fn prepared(&self, picture: &Picture, is_captured: bool) -> Result<Image> {
        let image = self.frames.image(picture)?;
        match (is_captured, self.entry.viewport, &self.entry.tone) {
            (true, Some(viewport), _) => {
                let size = self.frames.canvas.size();
                let (image, region) = capture::align(&image, viewport, &self.rules.region, size)?;
                self.aligned_rules.get_or_init(|| self.rules_within(region));
                Ok(image)
            }
            (false, _, Some(tone)) => Ok(tone.apply(image)),
            _ => Ok(image),
        }
    }

    fn rules_within(&self, region: Region) -> Rules {
        let mut rules = self.rules.clone();
        rules.region = region;
        rules
    }
}
