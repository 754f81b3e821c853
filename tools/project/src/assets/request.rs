//! One job on one asset, with the options that every job shares.

use anyhow::{Result, bail};
use warpkit_dat::{Id, Kind};
use warpkit_import::{Asset, Reader, Referrer, Source};

/// How a model is put together, whether it is then drawn or exported.
#[derive(Debug, Clone, Default)]
pub(crate) struct ModelOptions {
    /// Animations and MotionTables to play, in place of those that the model names.
    pub clips: Option<Vec<String>>,
}

impl ModelOptions {
    pub(crate) const CLIPS_NEED_A_MODEL: &str = "--clips is only for a Setup or a GfxObj";

    /// The same model, standing still.
    pub(crate) fn without_clips(&self) -> Self {
        Self { clips: Some(Vec::new()) }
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
}

impl<'a> Request<'a> {
    pub(crate) fn new(source: &'a Source, model: ModelOptions) -> Self {
        Self { source, reader: source.reader().with_own_notes(), referrer: Referrer::User, model }
    }

    pub(crate) fn plain(source: &'a Source) -> Self {
        Self::new(source, ModelOptions::default())
    }

    /// Leaves a remark for the user.
    pub(crate) fn note(&mut self, note: impl Into<String>) {
        self.reader.note(note);
    }
}
