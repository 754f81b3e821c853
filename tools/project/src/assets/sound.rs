//! Waves, and the tables that name them.

use anyhow::Result;
use warpkit_dat::Key;
use warpkit_import::{Referrer, Source};

use super::content::Content;
use super::conversion::Conversion;
use super::kind::{AssetKind, Presentation, SOUND_FORMATS, Takes};
use super::request::Request;
use super::stored::{Piece, Stored};

pub(super) struct Wave(pub Key);

impl AssetKind for Wave {
    fn presentation(&self, _: &Source) -> Presentation {
        Presentation::Sound
    }

    fn stored<'a>(&self, _: &'a Source) -> Result<Stored<'a>> {
        Ok(Stored::Record(self.0))
    }

    fn export(&self, request: &mut Request, _: &Conversion) -> Result<Content> {
        Ok(Content::Sound(request.reader.sound(self.0.id(), request.referrer)?))
    }

    fn takes(&self, _: &Source) -> Takes {
        Takes { formats: SOUND_FORMATS, ..Takes::default() }
    }
}

pub(super) struct SoundTable(pub Key);

impl AssetKind for SoundTable {
    fn stored<'a>(&self, _: &'a Source) -> Result<Stored<'a>> {
        Ok(Stored::Record(self.0))
    }

    fn export(&self, request: &mut Request, _: &Conversion) -> Result<Content> {
        Content::json(&request.reader.sound_table(self.0.id(), request.referrer)?)
    }

    fn takes(&self, _: &Source) -> Takes {
        Takes { formats: SOUND_FORMATS, ..Takes::default() }
    }

    fn companions(&self, source: &Source) -> Result<Vec<Piece>> {
        // If the table is bad, its own export says so.
        let waves =
            source.reader().record(self.0, Referrer::User).map(|table| table.references(self.0));
        Ok(waves
            .unwrap_or_default()
            .into_iter()
            .map(|wave| Piece::record(wave, self.0.into()))
            .collect())
    }
}
