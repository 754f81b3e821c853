//! One job on one asset, with the options that every job shares.

use anyhow::{Context, Result, bail};
use warpkit_dat::{Id, Kind};
use warpkit_export::PngStore;
use warpkit_import::{Asset, Garment, Outfit, Reader, Referrer, Source};

/// How a model is put together, whether it is then drawn or exported.
#[derive(Debug, Clone, Default)]
pub(crate) struct ModelOptions {
    /// Animations and MotionTables to play, in place of those that the model names.
    pub clips: Option<Vec<String>>,
    /// Garments in order, each as `TABLE[:TEMPLATE[:SHADE]]`.
    pub wear: Vec<String>,
    /// The Palette that the garments' dyes are painted over.
    pub palette: Option<String>,
    /// Values for the parameters. Some of them, such as `script`, choose what is read.
    pub set: Vec<(String, String)>,
}

impl ModelOptions {
    pub(crate) const CLIPS_NEED_A_MODEL: &str =
        "--clips is only for a Setup or a GfxObj, or for a character";
    pub(crate) const CLOTHES_NEED_A_WEARER: &str =
        "--wear and --palette are only for a Setup, a character, or the `player` of `portal`";

    /// The same model, standing still.
    pub(crate) fn without_clips(&self) -> Self {
        Self { clips: Some(Vec::new()), ..self.clone() }
    }

    /// Whether the parameters put a player into portal space.
    pub(crate) fn has_player(&self) -> bool {
        self.set.iter().any(|(name, value)| name == "player" && !value.trim().is_empty())
    }

    pub(crate) fn has_clothes(&self) -> bool {
        !self.wear.is_empty() || self.palette.is_some()
    }

    pub(crate) fn outfit(&self, source: &Source) -> Result<Outfit> {
        let id = |name: &str, kind: Kind| match source.asset(name.trim())? {
            Asset::Record(key) if key.kind() == kind => Ok(key.id()),
            other => bail!("{other} is not a {kind}. `ls --type {kind}` lists those of the source"),
        };
        let garment = |text: &str| {
            let (table, colour) = match text.split_once(':') {
                Some((table, colour)) => (table, Some(colour)),
                None => (text, None),
            };
            Garment::parse(id(table, Kind::ClothingTable)?, colour).map_err(anyhow::Error::msg)
        };
        let mut outfit = Outfit::default();
        for text in &self.wear {
            let context = || format!("cannot wear {text:?} as TABLE[:TEMPLATE[:SHADE]]");
            outfit.garments.push(garment(text).with_context(context)?);
        }
        outfit.palette = self.palette.as_ref().map(|name| id(name, Kind::Palette)).transpose()?;
        Ok(outfit)
    }

    pub(crate) fn clip_ids(&self, source: &Source) -> Result<Option<Vec<Id>>> {
        let id = |name: &String| match source.asset(name)? {
            Asset::Record(key) if matches!(key.kind(), Kind::Animation | Kind::MotionTable) => {
                Ok(key.id())
            }
            other => bail!("{other} gives no clips: expected an Animation, a MotionTable or none"),
        };
        let ids =
            |names: &Vec<String>| names.iter().filter(|name| *name != "none").map(id).collect();
        self.clips.as_ref().map(ids).transpose()
    }
}

pub(crate) struct Request<'a> {
    pub source: &'a Source,
    /// Remembers what was read for this request, and keeps its notes. The notes that nobody has
    /// taken go to the source when the request ends.
    pub reader: Reader<'a>,
    /// Who asked for the asset, for messages.
    pub referrer: Referrer,
    pub model: ModelOptions,
    /// The textures that were encoded for other models of the same job.
    pub pngs: Option<&'a PngStore>,
}

impl<'a> Request<'a> {
    pub(crate) fn new(source: &'a Source, model: ModelOptions) -> Self {
        let reader = source.reader().with_own_notes();
        Self { source, reader, referrer: Referrer::User, model, pngs: None }
    }

    /// Starts a request whose provenance nobody will ask for, which saves hashing what it reads.
    pub(crate) fn unhashed(source: &'a Source, model: ModelOptions) -> Self {
        let request = Self::new(source, model);
        Self { reader: request.reader.without_hashes(), ..request }
    }

    /// Does a job with another's reader, which then knows what the job read.
    pub(crate) fn through<T>(
        reader: &mut Reader<'a>,
        model: ModelOptions,
        job: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let mut request = Self::new(reader.source(), model);
        std::mem::swap(reader, &mut request.reader);
        let result = job(&mut request);
        std::mem::swap(reader, &mut request.reader);
        result
    }

    pub(crate) fn plain(source: &'a Source) -> Self {
        Self::new(source, ModelOptions::default())
    }

    /// Leaves a remark for the user.
    pub(crate) fn note(&mut self, note: impl Into<String>) {
        self.reader.note(note);
    }
}
