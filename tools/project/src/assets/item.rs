//! The files that an asset is exported as.

use anyhow::{Result, ensure};
use warpkit_dat::Key;
use warpkit_import::{Asset, Referrer, Source};

use super::content::{Content, File};
use super::conversion::{Conversion, Format};
use super::model::check_room_parameters;
use super::request::{ModelOptions, Request};
use super::stored::{Piece, Stored};
use super::{kind_of, script};

/// An asset, or a piece of one, that is exported by itself.
#[derive(Debug, Clone)]
pub(crate) struct Item {
    pub asset: Asset,
    referrer: Referrer,
    /// For a piece that comes along with another asset: its name among that asset's pieces.
    pub role: Option<String>,
    /// It is written as JSON, whatever else it could be.
    pub fields_only: bool,
    /// Whether a type that the first release left raw is decoded only when JSON is asked for.
    pub decodes_on_request: bool,
}

impl From<Piece> for Item {
    fn from(Piece { asset, referrer, role }: Piece) -> Self {
        Self { asset, referrer, role: Some(role), fields_only: false, decodes_on_request: false }
    }
}

impl Item {
    /// The asset itself and then its companions, or the stored pieces that it is made of.
    pub(crate) fn all_of(source: &Source, asset: &Asset, how: &Conversion) -> Vec<Result<Item>> {
        let kind = kind_of(asset);
        let itself = Self {
            asset: asset.clone(),
            referrer: Referrer::User,
            role: None,
            fields_only: false,
            decodes_on_request: false,
        };
        let (mut items, pieces) = if how.is_as_stored() {
            match kind.stored_pieces(source).transpose() {
                Some(pieces) => (Vec::new(), pieces),
                None => return vec![Ok(itself)],
            }
        } else {
            let of_script = script::companions(asset, source, how);
            (
                vec![Ok(itself)],
                kind.companions(source)
                    .and_then(|own| Ok(own.into_iter().chain(of_script?).collect())),
            )
        };
        match pieces {
            Ok(pieces) => items.extend(pieces.into_iter().map(|piece| Ok(piece.into()))),
            Err(error) => items.push(Err(error)),
        }
        items
    }

    /// Its files, under `stem`, which is a path without an extension.
    pub(crate) fn export(
        &self,
        request: &mut Request,
        stem: &str,
        how: &Conversion,
    ) -> Result<Vec<File>> {
        let kind = kind_of(&self.asset);
        request.referrer = self.referrer;
        // The clips, the clothes and the script are meant for the asset that a piece comes with.
        if self.role.is_some() {
            request.model = ModelOptions::default();
        }
        let contents = if how.wants(Format::Raw) {
            vec![kind.stored(request.source)?.bytes(request)?]
        } else if let Asset::Record(key) = self.asset
            && key.kind().was_raw()
        {
            self.bytes_and_decoded_forms(key, request, how)?
        } else if how.wants(Format::Json) || self.fields_only {
            vec![kind.stored(request.source)?.fields(request)?]
        } else if let Some(contents) = script::export(&self.asset, request, how)? {
            contents
        } else {
            script::note_unplayed(&self.asset, request);
            let mut contents = vec![kind.export(request, how)?];
            contents.extend(kind.second_form(request)?);
            contents
        };
        let mut files = Vec::new();
        for content in contents {
            files.extend(content.encode(request, stem, how)?);
        }
        Ok(files)
    }

    /// Scripts rely on getting the bytes of such a record, so a failure to decode it is only a note.
    fn bytes_and_decoded_forms(
        &self,
        key: Key,
        request: &mut Request,
        how: &Conversion,
    ) -> Result<Vec<Content>> {
        let (kind, mut contents) =
            (kind_of(&self.asset), vec![Stored::Record(key).bytes(request)?]);
        if !key.kind().has_decoder() || (self.decodes_on_request && !how.wants(Format::Json)) {
            return Ok(contents);
        }
        let decoded = kind.export(request, how).and_then(|fields| {
            contents.push(fields);
            kind.second_form(request)
        });
        match decoded {
            Ok(second) => contents.extend(second),
            Err(error) => {
                let written = if contents.len() == 1 { "bytes" } else { "bytes and the fields" };
                request.note(format!("only the {written} of {key} were written: {error:#}"));
            }
        }
        Ok(contents)
    }

    /// Refuses parameters, clips or clothes that none of the assets takes, and leaves a note for any other
    /// choice that has no effect.
    pub(crate) fn check_choices(source: &Source, assets: &[Asset], how: &Conversion) -> Result<()> {
        for effect in assets.iter().filter(|asset| asset.is_effect()) {
            ensure!(
                !kind_of(effect).takes(source).formats.is_empty(),
                "{effect} uses no game data. `render` draws it, and `timeline` gives its cues"
            );
        }
        if !how.set.is_empty() {
            let names_script = how.set.iter().any(|(name, _)| name == script::SCRIPT);
            let takes = |asset: &&Asset| {
                let takes = kind_of(asset).takes(source);
                asset.is_effect() || takes.parameters || (takes.scripts && names_script)
            };
            let mut takers = assets.iter().filter(takes).peekable();
            ensure!(
                takers.peek().is_some(),
                "only the effects ({}), rooms, dungeons, land and a model with a `script` take parameters",
                Asset::effect_names()
            );
            // An effect, an area or a script checks the parameters when it is exported, but a room does not.
            let is_unchecked = |asset| {
                matches!(asset, &Asset::Record(_) | &Asset::Character(_))
                    && script::formats(asset, source, how).is_none()
            };
            if takers.all(is_unchecked) {
                check_room_parameters(source, how)?;
            }
        }
        let has_clips = how.model_options().clip_ids(source)?.is_some();
        ensure!(
            !has_clips || assets.iter().any(|asset| kind_of(asset).takes(source).clips),
            ModelOptions::CLIPS_NEED_A_MODEL
        );
        Self::check_clothes(source, assets, how)?;
        for format in &how.formats {
            let suits = |asset| {
                let of_script = script::formats(asset, source, how);
                of_script.unwrap_or_else(|| kind_of(asset).takes(source).formats).contains(format)
            };
            let has_effect = match format {
                Format::Raw | Format::Json => true,
                _ if how.is_as_stored() => false,
                Format::Usual => true,
                _ => assets.iter().any(suits),
            };
            if !has_effect {
                let name = serde_json::json!(format);
                source.note(format!(
                    "the format {name} has no effect: nothing that is written has that form"
                ));
            }
        }
        if how.is_as_stored() && (has_clips || !how.set.is_empty()) {
            source.note("parameters and clips have no effect on stored bytes or fields");
        }
        Ok(())
    }

    /// Refuses garments that are malformed, or that none of the assets can wear.
    pub(crate) fn check_clothes(source: &Source, assets: &[Asset], how: &Conversion) -> Result<()> {
        let options = how.model_options();
        if !options.has_clothes() {
            return Ok(());
        }
        let can_wear = |asset: &Asset| {
            kind_of(asset).takes(source).clothes
                || (*asset == Asset::Portal && options.has_player())
        };
        ensure!(assets.iter().any(can_wear), ModelOptions::CLOTHES_NEED_A_WEARER);
        options.outfit(source)?;
        if how.is_as_stored() {
            source.note("garments and a palette have no effect on stored bytes or fields");
        }
        Ok(())
    }
}
