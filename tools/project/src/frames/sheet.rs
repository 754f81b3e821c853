//! Labelled contact sheets of many assets, for browsing.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use warpkit_effects::{Effect, Preview};
use warpkit_import::{Asset, Source};
use warpkit_scene::Image;

use crate::assets::{Conversion, Failure, Item, ModelOptions, Request, kind_of, script};
use crate::data::choice::Choice;
use crate::files::batch;
use crate::files::batch::Progress;
use crate::files::output::Output;
use crate::frames::render::{self, Canvas};

/// A page is about this many pixels wide and tall, or one cell if that is larger.
const PAGE_SIDE: u32 = 2400;
const MOST_CELLS_A_SIDE: u32 = 16;

/// The contact sheets that were written.
#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Sheets {
    /// One file for each page.
    #[serde(serialize_with = "crate::files::text::paths")]
    pub files: Vec<PathBuf>,
    /// The assets that could not be drawn.
    pub failures: Vec<Failure>,
}

/// Writes `path`, and then `<stem>_2.png` and so on if one page is not enough.
pub fn contact_sheets(
    source: &Source,
    choice: &Choice,
    how: &Conversion,
    cell: Canvas,
    path: &Path,
    progress: Progress,
) -> Result<Sheets> {
    let (assets, damage) = choice.assets(source)?;
    ensure!(damage.is_empty(), "{}", damage.join("\n"));
    Item::check_clothes(source, &assets, how)?;
    let (width, height) = (cell.size().width(), cell.size().height());
    let [columns, rows] =
        [width, height].map(|side| (PAGE_SIDE / side).clamp(1, MOST_CELLS_A_SIDE) as usize);
    // Reading every model's clips would take most of the time.
    let is_posed = how.set.iter().any(|(name, _)| name == "clip" || name == "frame");
    let mut options = how.model_options();
    if !is_posed && options.clips.is_none() {
        options = options.without_clips();
    }
    let (output, mut sheets) = (Output::sparing(source), Sheets::default());
    for (page, shown) in assets.chunks(columns * rows).enumerate() {
        let progress =
            |done, _| progress((page * columns * rows) as u64 + done, assets.len() as u64);
        let pictures = batch::try_map(shown, &progress, |asset| {
            Failure::catch(asset, picture(source, asset, &options, &how.set, cell))
        })?;
        let cells = shown.iter().zip(pictures).map(|(asset, picture)| {
            let blank = || Image::filled(width, height, [0; 4]);
            match picture {
                Ok(Some(image)) => (image, asset.to_string()),
                Ok(None) => (blank(), format!("{asset} (empty)")),
                Err(failure) => {
                    sheets.failures.push(failure);
                    (blank(), format!("{asset} (failed)"))
                }
            }
        });
        let sheet = warpkit_effects::contact_sheet(
            &cells.collect::<Vec<_>>(),
            columns.min(shown.len().isqrt() + 1),
        );
        let mut numbered = path.file_stem().unwrap_or_default().to_owned();
        numbered.push(format!("_{}.png", page + 1));
        let path = if page == 0 { path.into() } else { path.with_file_name(numbered) };
        output.write_png(&path, &sheet)?;
        sheets.files.push(path);
    }
    Ok(sheets)
}

/// `None` for a model of which nothing is drawn.
pub(crate) fn picture(
    source: &Source,
    asset: &Asset,
    options: &ModelOptions,
    set: &[(String, String)],
    cell: Canvas,
) -> Result<Option<Image>> {
    let draw =
        |effect: &dyn Effect| render::still(effect, &effect.settings().with(set)?, cell).map(Some);
    let (kind, mut request) = (kind_of(asset), Request::unhashed(source, options.clone()));
    if let Some(effect) = kind.effect(&mut request, None)? {
        return draw(&*effect);
    }
    if let Some(scripted) = script::preview(asset, &mut request)? {
        return draw(&scripted);
    }
    if let Some(scene) = kind.model(&mut request)? {
        return if scene.triangle_count() == 0 { Ok(None) } else { draw(&Preview::new(scene)?) };
    }
    let image = kind
        .picture(&mut request)?
        .context("it is not a model, an effect, an image, a palette or a font")?;
    let [wide, tall] =
        [(cell.size().width(), image.width()), (cell.size().height(), image.height())]
            .map(|(room, side)| f64::from(room) / f64::from(side));
    let scaled = |side: u32| ((f64::from(side) * wide.min(tall)) as u32).max(1);
    Ok(Some(image.resized(scaled(image.width()), scaled(image.height()))))
}
