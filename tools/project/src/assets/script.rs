//! Models that play a script, and PhysicsScripts by themselves.

use anyhow::{Result, bail};
use warpkit_dat::{Id, Key, Kind};
use warpkit_effects::{Preview, ScriptChoice, ScriptPreview, Settings};
use warpkit_import::{Asset, Referrer, ScriptWish, Source};
use warpkit_scene::script::ScriptedModel;

use super::content::Content;
use super::conversion::{Conversion, Format};
use super::kind::{AssetKind, MODEL_FORMATS, Presentation, ScriptOwner, Takes};
use super::kind_of;
use super::request::Request;
use super::stored::{Piece, Stored};
use super::subject::model_despite_absent_clips;

pub(crate) const SCRIPT: &str = "script";
/// The parameters that say which script is read.
pub(super) const CHOOSING_PARAMETERS: [&str; 3] = [SCRIPT, "script_table", "intensity"];

/// A PhysicsScript. It is drawn as if an invisible model played it.
pub(super) struct Script(pub Key);

impl AssetKind for Script {
    fn presentation(&self, _: &Source) -> Presentation {
        Presentation::Model
    }

    fn stored<'a>(&self, _: &'a Source) -> Result<Stored<'a>> {
        Ok(Stored::Record(self.0))
    }

    fn export(&self, request: &mut Request, _: &Conversion) -> Result<Content> {
        Stored::Record(self.0).fields(request)
    }

    fn takes(&self, _: &Source) -> Takes {
        Takes { scripts: true, ..Takes::default() }
    }

    fn script_owner(&self, _: &mut Request) -> Result<Option<ScriptOwner>> {
        Ok(Some(ScriptOwner { setup: self.0, table: None }))
    }
}

fn is_script(asset: &Asset) -> bool {
    matches!(asset, Asset::Record(key) if key.kind() == Kind::PhysicsScript)
}

/// Returns the script that these parameters choose. Those of other assets are passed over.
fn choice_in(set: &[(String, String)]) -> Result<Option<ScriptChoice>> {
    let mut settings = Settings::new(Preview::PARAMETERS);
    for (name, value) in set {
        if CHOOSING_PARAMETERS.contains(&name.as_str()) {
            settings.set(name, value)?;
        }
    }
    Ok(ScriptChoice::of(&settings))
}

/// Returns whether an asset is shown playing a script, with these values of its parameters.
pub(crate) fn is_played(asset: &Asset, set: &[(String, String)]) -> bool {
    is_script(asset) || matches!(choice_in(set), Ok(Some(_)))
}

/// Returns the formats that suit an asset's export with these parameters, if it plays a script.
pub(super) fn formats(
    asset: &Asset,
    source: &Source,
    how: &Conversion,
) -> Option<&'static [Format]> {
    let is_chosen = matches!(choice_in(&how.set), Ok(Some(_)));
    (is_chosen && kind_of(asset).takes(source).scripts).then_some(MODEL_FORMATS)
}

fn table_id(source: &Source, name: &str) -> Result<Id> {
    match source.asset(name)? {
        Asset::Record(key) if key.kind() == Kind::PhysicsScriptTable => Ok(key.id()),
        other => bail!(
            "the `script_table` {other} is not a PhysicsScriptTable. `ls --type PhysicsScriptTable` lists them"
        ),
    }
}

/// Reads a model together with the scripts that have these names.
pub(super) fn with_scripts(
    asset: &Asset,
    request: &mut Request,
    names: &[&str],
    table: Option<&str>,
    intensity: f32,
) -> Result<ScriptedModel> {
    let Some(owner) = kind_of(asset).script_owner(request)? else {
        bail!("{asset} cannot play a script. Only a Setup, a GfxObj or a character plays scripts");
    };
    let table = table.map(|name| table_id(request.source, name)).transpose()?.or(owner.table);
    let model =
        (!is_script(asset)).then(|| model_despite_absent_clips(asset, request)).transpose()?;
    Ok(request
        .reader
        .scripted(model, &ScriptWish { owner: owner.setup, names, table, intensity })?)
}

/// Reads the asset with the script that the request's parameters choose, if they choose one.
fn chosen(asset: &Asset, request: &mut Request) -> Result<Option<ScriptedModel>> {
    let Some(ScriptChoice { script, table, intensity }) = choice_in(&request.model.set)? else {
        return Ok(None);
    };
    with_scripts(asset, request, &[&script], table.as_deref(), intensity).map(Some)
}

/// Returns the effect that shows the asset playing its script, if it is to play one.
pub(crate) fn preview(asset: &Asset, request: &mut Request) -> Result<Option<ScriptPreview>> {
    if is_script(asset) && choice_in(&request.model.set)?.is_none() {
        return Ok(Some(ScriptPreview::new(with_scripts(
            asset,
            request,
            &["default"],
            None,
            1.0,
        )?)?));
    }
    Ok(chosen(asset, request)?.map(ScriptPreview::new).transpose()?)
}

/// Leaves a note if the asset has a default script, unless the user has said that none is wanted.
pub(super) fn note_unplayed(asset: &Asset, request: &mut Request) {
    if let Asset::Record(key) = asset
        && request.model.set.iter().all(|(name, _)| name != SCRIPT)
    {
        request.reader.note_unplayed_script(*key);
    }
}

/// Returns the baked model and the script's description, if the asset is to play a script.
pub(super) fn export(
    asset: &Asset,
    request: &mut Request,
    how: &Conversion,
) -> Result<Option<Vec<Content>>> {
    if formats(asset, request.source, how).is_none() {
        return Ok(None);
    }
    let Some(model) = chosen(asset, request)? else { return Ok(None) };
    let description = Content::json(&model.description())?;
    let settings = Settings::new(Preview::PARAMETERS).with(&how.set)?;
    let (scene, notes) = ScriptPreview::new(model)?.baked(&settings)?;
    for note in notes {
        request.note(note);
    }
    Ok(Some(vec![Content::Model(scene.into()), description]))
}

/// Returns the particles' meshes and the waves of the script that an export plays.
pub(super) fn companions(asset: &Asset, source: &Source, how: &Conversion) -> Result<Vec<Piece>> {
    if formats(asset, source, how).is_none() {
        return Ok(Vec::new());
    }
    // If the script is bad, its own export says so.
    let mut request = Request::new(source, how.model_options().without_clips());
    let Ok(Some(model)) = chosen(asset, &mut request) else { return Ok(Vec::new()) };
    let piece =
        |name: &str| Ok(Piece::record(name.parse().map_err(anyhow::Error::msg)?, Referrer::User));
    model.meshes_and_waves().into_iter().map(piece).collect()
}
