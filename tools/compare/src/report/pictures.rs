//! One frame's pictures, in the forms that the page's script reads (`page/data.js` has the types).

use std::io;
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use image::codecs::jpeg::JpegEncoder;
use serde_json::{Value, json};
use warpkit_scene::Image;

use super::heat::Heat;
use super::words::visible;
use super::{Case, Frame, PICTURE_NOTE};

/// A script may not read the pixels of a file beside its page. So a square with this edge, around
/// the worst pixel, is kept in the page.
const PATCH_EDGE: u32 = 32;
const PREVIEW_QUALITY: u8 = 80;

pub(super) struct Pictures {
    /// The expected and the actual picture, each under its key, if it could be read.
    sides: Vec<(&'static str, Image)>,
    heat: Option<Heat>,
    /// The key and the PNG of each side and of the heat layer.
    pub files: Vec<(&'static str, Vec<u8>)>,
    /// What the page needs to know about the frame, whether it is shown in full or as a preview.
    facts: Value,
}

impl Pictures {
    pub(super) fn read(case: &Case, frame: &Frame) -> io::Result<Self> {
        let mut facts = json!({});
        let mut sides = Vec::new();
        let mut read = |key, path: Option<&Path>| match path.map(crate::load) {
            Some(Ok(image)) => {
                facts[key] = json!({ "width": image.width(), "height": image.height() });
                sides.push((key, image));
            }
            Some(Err(error)) => facts[key] = json!({ "error": visible(&error.to_string()) }),
            None => {}
        };
        read("expected", frame.expected.as_deref());
        let equal = frame.judgement.measures.is_some_and(|found| found.differing_pixels == 0);
        if !(case.passed() && equal && frame.expected.is_some()) {
            read("actual", frame.actual.as_deref());
        }

        let heat = match &sides[..] {
            [(_, expected), (_, actual)] => Some(Heat::of(expected, actual, &case.rules)),
            _ => None,
        };
        let mut files = Vec::new();
        for (key, image) in &sides {
            files.push((*key, png(image)?));
        }
        if let Some(Heat { layer, flip, worst, outlines }) = &heat {
            files.push(("heat", png(layer)?));
            facts["heat"] = json!({ "width": layer.width(), "height": layer.height() });
            facts["flip"] = json!(flip);
            facts["worst"] = json!(worst);
            facts["outlines"] = json!(outlines);
        }
        Ok(Self { sides, heat, files, facts })
    }

    /// The size that all of its pictures have, if they agree.
    pub(super) fn common_size(&self) -> Option<(u32, u32)> {
        let size = self.sides.first()?.1.size();
        self.sides.iter().all(|(_, image)| image.size() == size).then_some(size)
    }

    /// About how many bytes [`Pictures::in_full`] adds to the page.
    pub(super) fn cost(&self) -> usize {
        self.files.iter().map(|(_, png)| png.len().div_ceil(3) * 4).sum()
    }

    /// The frame's data for the page, with every pixel included.
    pub(super) fn in_full(&self) -> io::Result<Value> {
        let mut found = self.facts.clone();
        for (key, png) in &self.files {
            let translucent =
                self.sides.iter().find(|(side, image)| side == key && !image.is_opaque());
            found[key]["png"] = match translucent {
                Some((_, image)) => exact(image)?.into(),
                None => STANDARD.encode(png).into(),
            };
        }
        Ok(found)
    }

    /// The frame's data for the page, with previews whose longer edge is at most `edge`, and with
    /// the pixels around the worst one.
    pub(super) fn in_brief(&self, edge: u32) -> io::Result<Value> {
        let factor = |image: &Image, edge| image.width().max(image.height()).div_ceil(edge).max(1);
        let mut found = self.facts.clone();
        for (key, image) in &self.sides {
            found[key]["preview"] = jpeg(&reduce(image, factor(image, edge), average))?.into();
            found[key]["opaque"] = image.is_opaque().into();
            if let Some(worst) = self.heat.as_ref().and_then(|heat| heat.worst) {
                found[key]["patch"] = patch(image, worst)?;
            }
        }
        if let Some(heat) = &self.heat {
            let reduced = heat.reduced(factor(&heat.layer, edge / 2));
            found["heat"]["preview"] = data_url("png", &png(&reduced)?).into();
        }
        Ok(found)
    }
}

/// A picture that is opaque where a case compares nothing. `None` if it compares everything.
pub(super) fn left_out(case: &Case, (width, height): (u32, u32)) -> io::Result<Option<Value>> {
    let Some(left_out) = case.rules.region.left_out((width, height)) else { return Ok(None) };
    let layer = Image::from_fn(width, height, |x, y| {
        [if left_out[y as usize * width as usize + x as usize] { 255 } else { 0 }; 4]
    });
    Ok(Some(json!({ "width": width, "height": height, "png": STANDARD.encode(png(&layer)?) })))
}

/// Makes one pixel of each square of `factor` by `factor` pixels.
pub(super) fn reduce(image: &Image, factor: u32, merge: fn(&[[u8; 4]]) -> [u8; 4]) -> Image {
    let (width, height) = image.size();
    let mut block = Vec::new();
    Image::from_fn(width.div_ceil(factor), height.div_ceil(factor), |x, y| {
        let columns = (x * factor) as usize..((x + 1) * factor).min(width) as usize;
        block.clear();
        for row in y * factor..((y + 1) * factor).min(height) {
            let row = &image.pixels()[row as usize * width as usize..];
            block.extend_from_slice(&row[columns.clone()]);
        }
        merge(&block)
    })
}

fn average(block: &[[u8; 4]]) -> [u8; 4] {
    [0, 1, 2, 3].map(|channel| {
        let sum: usize = block.iter().map(|pixel| usize::from(pixel[channel])).sum();
        (sum / block.len()) as u8
    })
}

fn patch(image: &Image, [x, y]: [u32; 2]) -> io::Result<Value> {
    let (width, height) = (PATCH_EDGE.min(image.width()), PATCH_EDGE.min(image.height()));
    let left = x.saturating_sub(width / 2).min(image.width() - width);
    let top = y.saturating_sub(height / 2).min(image.height() - height);
    let png = exact(&Image::from_fn(width, height, |x, y| image.pixel(left + x, top + y)))?;
    Ok(json!({ "left": left, "top": top, "width": width, "height": height, "png": png }))
}

/// A canvas premultiplies and so loses colour. Therefore alpha goes in grey below the opaque
/// colours, and the script puts them together again.
fn exact(image: &Image) -> io::Result<String> {
    let (width, height) = image.size();
    let stacked = Image::from_fn(width, 2 * height, |x, y| {
        let [red, green, blue, alpha] = image.pixel(x, y % height);
        if y < height { [red, green, blue, 255] } else { [alpha, alpha, alpha, 255] }
    });
    Ok(STANDARD.encode(png(&stacked)?))
}

/// Always encodes a new PNG, so that the page shows the values that were compared.
fn png(image: &Image) -> io::Result<Vec<u8>> {
    warpkit_export::png_with_note(image, PICTURE_NOTE).map_err(io::Error::other)
}

fn jpeg(image: &Image) -> io::Result<String> {
    let colours: Vec<u8> = image.pixels().iter().flat_map(|&[r, g, b, _]| [r, g, b]).collect();
    let mut bytes = Vec::new();
    JpegEncoder::new_with_quality(&mut bytes, PREVIEW_QUALITY)
        .encode(&colours, image.width(), image.height(), image::ExtendedColorType::Rgb8)
        .map_err(io::Error::other)?;
    Ok(data_url("jpeg", &bytes))
}

fn data_url(format: &str, bytes: &[u8]) -> String {
    format!("data:image/{format};base64,{}", STANDARD.encode(bytes))
}
