//! Arguments that several commands share.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use clap_lex::OsStrExt;
use warpkit_compare::{Rect, Region};
use warpkit_effects::{Effect, Parameter, Settings};
use warpkit_import::{Asset, Detail, Options, Source};
use warpkit_project::golden::Selection;
use warpkit_project::{Config, Conversion, Surroundings};

use crate::console;
use crate::slashes::native;

#[derive(Clone, Copy, ValueEnum)]
enum Images {
    Highres,
    Standard,
}

#[derive(Args)]
pub(crate) struct SourceArgs {
    /// A game's folder, or one of its files
    #[arg(value_name = "SOURCE")]
    pub path: PathBuf,
    /// Which image to take where a texture has two
    #[arg(long, value_enum, default_value = "highres", help_heading = "Source")]
    images: Images,
    /// The folder under a pod's MAT to take materials from [default: the first by name]
    #[arg(long, value_name = "NAME", help_heading = "Source")]
    time_of_day: Option<String>,
    /// A Division object's level of detail; 0 is the nearest
    #[arg(long, value_name = "N", default_value_t = 0, help_heading = "Source")]
    lod: usize,
    /// Override Division chunk ids; `warpkit tags` prints a file to start from
    #[arg(long, value_name = "FILE.toml", help_heading = "Source")]
    tags: Option<PathBuf>,
}

impl SourceArgs {
    /// Runs `job` on the source, then passes on its notes, whether or not the job worked.
    pub(crate) fn with<T>(&self, job: impl FnOnce(&Source) -> Result<T>) -> Result<T> {
        self.run(&[], job)
    }

    /// As [`SourceArgs::with`], for a job that goes through the whole pod tree by itself.
    pub(crate) fn with_whole_tree<T>(&self, job: impl FnOnce(&Source) -> Result<T>) -> Result<T> {
        self.run(&["time_of_day", "tags"], job)
    }

    /// Notes the options that only a game's files take, for a command that was given another file.
    pub(crate) fn note_if_chosen(&self, file: &str) {
        if matches!(self.images, Images::Standard)
            || self.time_of_day.is_some()
            || self.lod != 0
            || self.tags.is_some()
        {
            console::tell(
                "note",
                format_args!("--images, --time-of-day, --lod and --tags have no effect on {file}"),
            );
        }
    }

    fn run<T>(&self, used_on_pods: &[&str], job: impl FnOnce(&Source) -> Result<T>) -> Result<T> {
        let mut options = Options::default();
        options.images = match self.images {
            Images::Highres => Detail::Highres,
            Images::Standard => Detail::Standard,
        };
        (options.time_of_day, options.lod) = (self.time_of_day.clone(), self.lod);
        options.tags =
            self.tags.as_deref().map(warpkit_project::load_tags).transpose()?.unwrap_or_default();
        options.tags_file = self.tags.clone();
        let source = Source::open(&self.path, options)?;
        let result = job(&source);
        console::tell_all("note", source.take_notes());
        for (option, note) in source.unused_options() {
            let is_used = used_on_pods.contains(&option) && !source.pods().files().is_empty();
            if result.is_ok() && !is_used {
                console::tell("note", note);
            }
        }
        result
    }
}

#[derive(Args)]
pub(crate) struct SetArgs {
    /// Set a parameter. `render --help` lists them
    #[arg(long, value_name = "K=V", value_parser = key_and_value)]
    pub set: Vec<(String, String)>,
}

impl SetArgs {
    pub(crate) fn for_effect(&self, effect: &dyn Effect) -> Result<Settings> {
        Ok(effect.settings().with(&self.set)?)
    }
}

#[derive(Args)]
pub(crate) struct ModelArgs {
    /// Animations or MotionTables for a model to play, or none [default: those that it names]
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    clips: Option<Vec<String>>,
    /// Put a garment on a Setup or a character; repeat it for more. `show` lists a ClothingTable's
    /// templates, and SHADE is from 0 to 1
    #[arg(long, value_name = "TABLE[:TEMPLATE[:SHADE]]")]
    wear: Vec<String>,
    /// The Palette that garments dye [default: a character's, or else each image's own]
    #[arg(long, value_name = "ID")]
    palette: Option<String>,
}

impl ModelArgs {
    pub(crate) fn conversion(&self, set: &SetArgs) -> Conversion {
        let mut how = Conversion::default();
        (how.clips, how.set) = (self.clips.clone(), set.set.clone());
        (how.wear, how.palette) = (self.wear.clone(), self.palette.clone());
        how
    }
}

/// Help for an argument that takes an effect, or what `rest` describes.
pub(crate) fn effect_or(rest: &str) -> String {
    format!("An effect ({}), or {rest}", Asset::effect_names())
}

pub(crate) fn key_and_value(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    Ok((name.trim().into(), value.into()))
}

#[derive(Args)]
pub(crate) struct WorldArgs {
    /// A picture of the world around the effect
    #[arg(long, value_name = "IMAGE")]
    pub backdrop: Option<PathBuf>,
    /// Land, a dungeon or a model as the world around the effect
    #[arg(long, value_name = "ASSET", conflicts_with = "backdrop")]
    world: Option<String>,
    #[command(flatten)]
    pub model: ModelArgs,
}

impl WorldArgs {
    pub(crate) fn surroundings(&self) -> Surroundings {
        let mut surroundings = Surroundings::default();
        (surroundings.backdrop, surroundings.clips) =
            (self.backdrop.clone(), self.model.clips.clone());
        (surroundings.wear, surroundings.palette) =
            (self.model.wear.clone(), self.model.palette.clone());
        surroundings.world = self.world.clone();
        surroundings
    }
}

/// A help section, from an effect's own declaration.
pub(crate) fn parameter_help(title: &str, parameters: &[Parameter]) -> String {
    let lines = parameters.iter().map(|Parameter { name, kind, default, help, .. }| {
        let default =
            if default.is_empty() { String::new() } else { format!("; default {default}") };
        format!("  {name:<18} {help}\n  {:<18} [{kind}{default}]\n", "")
    });
    format!("\nParameters of {title}:\n{}", lines.collect::<String>())
}

#[derive(Args)]
pub(crate) struct RegionArgs {
    /// Compare only this rectangle
    #[arg(long, value_name = "X,Y,W,H", help_heading = "Region")]
    crop: Option<Rect>,
    /// Leave this rectangle out
    #[arg(long, value_name = "X,Y,W,H", help_heading = "Region")]
    mask: Vec<Rect>,
    /// Leave out each pixel where this picture is neither black nor transparent
    #[arg(long, value_name = "IMAGE", help_heading = "Region")]
    pub mask_image: Option<PathBuf>,
}

impl RegionArgs {
    pub(crate) fn load(&self) -> Result<Region> {
        let mut region = Region::default();
        (region.crop, region.masks) = (self.crop, self.mask.clone());
        region.mask_image = self.mask_image.as_deref().map(warpkit_compare::load).transpose()?;
        Ok(region)
    }
}

#[derive(Args)]
pub(crate) struct ConfigArgs {
    /// The project's file, or its folder
    #[arg(short, long, value_name = "FILE", default_value = "warpkit.toml")]
    pub config: PathBuf,
    /// Take a source from another place. NAME= can be left out if there is one source
    #[arg(long, value_name = "NAME=PATH")]
    source: Vec<OsString>,
}

impl ConfigArgs {
    pub(crate) fn load(&self) -> Result<Config> {
        let mut config = Config::load(&self.config)?;
        for source in &self.source {
            // A path may have an equals sign of its own.
            let is_name = |name: &str| config.has_source(name) || !Path::new(source).exists();
            match source.split_once("=").and_then(|(name, path)| Some((name.to_str()?, path))) {
                Some((name, path)) if is_name(name) => {
                    config.override_source(Some(name), native(path.into()))?
                }
                _ => config.override_source(None, native(source.into()))?,
            }
        }
        Ok(config)
    }
}

#[derive(Args)]
pub(crate) struct SelectionArgs {
    /// Run only these cases or frames, each written CASE or CASE/FRAME, where * stands for any text
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// Split the cases into n shares, and run only share i
    #[arg(long, value_name = "i/n")]
    shard: Option<String>,
}

impl SelectionArgs {
    /// The shard is read here and not by clap, so that a bad one withdraws an earlier report.
    pub(crate) fn parse(&self) -> Result<Selection> {
        let mut selection = Selection::default();
        selection.names = self.names.clone();
        selection.shard = self
            .shard
            .as_ref()
            .map(|text| text.parse().with_context(|| format!("found --shard {text}")))
            .transpose()?;
        Ok(selection)
    }
}
