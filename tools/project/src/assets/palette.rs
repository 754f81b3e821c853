//! A palette, which is shown as a swatch.

use anyhow::Result;
use warpkit_dat::Key;
use warpkit_import::Source;
use warpkit_scene::Image;

use super::content::Content;
use super::conversion::Conversion;
use super::kind::{AssetKind, Presentation};
use super::request::Request;
use super::stored::Stored;

pub(super) struct Palette(pub Key);

impl AssetKind for Palette {
    fn presentation(&self, _: &Source) -> Presentation {
        Presentation::Image
    }

    fn stored<'a>(&self, _: &'a Source) -> Result<Stored<'a>> {
        Ok(Stored::Record(self.0))
    }

    fn export(&self, request: &mut Request, _: &Conversion) -> Result<Content> {
        Stored::Record(self.0).fields(request)
    }

    fn second_form(&self, request: &mut Request) -> Result<Option<Content>> {
        Ok(self.picture(request)?.map(|swatch| Content::Picture(swatch, None)))
    }

    fn picture(&self, request: &mut Request) -> Result<Option<Image>> {
        Ok(Some(swatch(&request.reader.palette(self.0.id(), request.referrer)?)))
    }
}

/// Gives each colour a square, row by row. The squares that are left over are transparent.
fn swatch(colors: &[[u8; 4]]) -> Image {
    let (columns, side) = match colors.len() {
        ..=256 => (16, 8),
        257..=16_384 => (64, 8),
        _ => (1024, 1),
    };
    let rows = (colors.len() as u32).div_ceil(columns).max(1);
    Image::from_fn(columns * side, rows * side, |x, y| {
        colors.get((y / side * columns + x / side) as usize).copied().unwrap_or_default()
    })
}
