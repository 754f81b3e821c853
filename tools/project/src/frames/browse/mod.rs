//! What a viewer asks about one asset. It is not part of the stable interface.

mod recipe;

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use warpkit_dat::Kind;
use warpkit_import::{Asset, Source};
use warpkit_scene::Image;

pub use self::recipe::View;
pub use crate::assets::Presentation;
use crate::assets::{Conversion, Format, Item, ModelOptions, Request, kind_of, script};
use crate::frames::render::Canvas;
use crate::frames::sheet;
use crate::frames::timeline::{Scenario, Timeline};

impl Presentation {
    /// Decides by the asset's type, without reading it.
    pub fn of(source: &Source, asset: &Asset) -> Self {
        kind_of(asset).presentation(source)
    }

    /// Returns whether such an asset can be drawn.
    pub fn has_picture(self) -> bool {
        !matches!(self, Self::Sound | Self::Fields)
    }
}

/// A clip that a model can play.
#[derive(Debug, Serialize)]
pub struct ClipOffer {
    name: String,
    label: String,
    seconds: f64,
}

/// Draws an asset small. A model that shows only through its script is drawn while that plays.
pub fn thumbnail(source: &Source, asset: &Asset, cell: Canvas) -> Result<Image> {
    let draw = |set: &[(&str, &str)]| {
        let set = Vec::from_iter(set.iter().map(|&(name, value)| (name.into(), value.into())));
        let options = ModelOptions { set: set.clone(), ..ModelOptions::default().without_clips() };
        sheet::picture(source, asset, &options, &set, cell)
    };
    let has_default = script_names(source, asset).first().is_some_and(|name| name == "default");
    let is_script = matches!(asset, Asset::Record(key) if key.kind() == Kind::PhysicsScript);
    if (has_default || is_script)
        && let Ok(Some(image)) =
            draw(&[("script", "default"), ("time", if is_script { "0.5" } else { "2" })])
    {
        return Ok(image);
    }
    draw(&[])?.context("it has no visible polygons")
}

/// Lists the clips of the view's model. A model that cannot be read has none.
pub fn clips(source: &Source, asset: &Asset, view: &View) -> Vec<ClipOffer> {
    let kind = kind_of(asset);
    if !kind.takes(source).clips {
        return Vec::new();
    }
    let options =
        ModelOptions { clips: view.surroundings.clips.clone(), ..ModelOptions::default() };
    let scene =
        kind.model(&mut Request::unhashed(source, options)).ok().flatten().unwrap_or_default();
    let offers = scene.clips.into_iter().map(|clip| ClipOffer {
        label: clip.readable_name.unwrap_or(clip.name.clone()),
        name: clip.name,
        seconds: clip.duration,
    });
    offers.collect()
}

/// Lists the values that the parameter `script` can have by name.
pub fn script_names(source: &Source, asset: &Asset) -> Vec<String> {
    let mut request = Request::unhashed(source, ModelOptions::default());
    let Ok(Some(owner)) = kind_of(asset).script_owner(&mut request) else { return Vec::new() };
    request.reader.script_names(owner.setup, owner.table)
}

/// Lists the ClothingTables that fit an asset, each with its templates.
pub fn wardrobe(source: &Source, asset: &Asset) -> Result<Vec<(String, Vec<u32>)>> {
    let mut request = Request::unhashed(source, ModelOptions::default());
    let Some(owner) = kind_of(asset).script_owner(&mut request)? else { return Ok(Vec::new()) };
    let fitting = request.reader.wardrobe(owner.setup.id()).into_iter();
    Ok(fitting.map(|(table, templates)| (table.to_string(), templates)).collect())
}

/// Returns the timeline of an effect or of a script, or `None` if the view has neither.
pub fn timeline(source: &Source, asset: &Asset, view: &View) -> Result<Option<Timeline>> {
    if !asset.is_effect() && !script::is_played(asset, &view.set) {
        return Ok(None);
    }
    let mut reader = source.reader().without_hashes();
    Scenario::of_asset(source, asset, &view.set)?.run(Some(&mut reader)).map(Some)
}

fn main_file(source: &Source, asset: &Asset, how: &Conversion) -> Result<(String, Vec<u8>)> {
    Item::check_choices(source, std::slice::from_ref(asset), how)?;
    let item = Item::all_of(source, asset, how)
        .into_iter()
        .next()
        .context("it has nothing to export")??;
    let stem = kind_of(asset).stem(source)?;
    let name = stem.rsplit('/').next().unwrap_or_default();
    let mut files = item.export(&mut Request::unhashed(source, how.model_options()), name, how)?;
    // A table comes with its stored bytes first, but its decoded form is of more use.
    let main = files.iter().position(|file| !file.path.ends_with(".bin")).unwrap_or(0);
    ensure!(!files.is_empty(), "it has nothing to export");
    let file = files.swap_remove(main);
    Ok((file.path, file.bytes))
}

/// Returns the name and the bytes of the main file that `extract` writes for the view's asset.
pub fn download(source: &Source, asset: &Asset, view: &View) -> Result<(String, Vec<u8>)> {
    let mut how = view.conversion();
    let takes = kind_of(asset).takes(source);
    let plays_script = how.set.iter().any(|(name, _)| name == "script") && takes.scripts;
    if !(asset.is_effect() || takes.parameters || plays_script) {
        // These only say how the picture is drawn.
        how.set.clear();
    }
    main_file(source, asset, &how)
}

/// Returns a sound as a WAV file. An MP3 is decoded, since browsers do not play one inside a WAV.
pub fn sound(source: &Source, asset: &Asset) -> Result<Vec<u8>> {
    ensure!(Presentation::of(source, asset) == Presentation::Sound, "{asset} is not a Wave");
    let how = Conversion { formats: vec![Format::Pcm], ..Conversion::default() };
    Ok(main_file(source, asset, &how)?.1)
}
