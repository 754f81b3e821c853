//! What each kind of asset has to say about itself.

use anyhow::Result;
use serde::Serialize;
use warpkit_dat::{Id, Key};
use warpkit_effects::{Effect, Parameter, Settings, World};
use warpkit_flow::scenario::{PadScenario, PortalScenario, WarpScenario};
use warpkit_import::{Asset, Closure, LandSurvey, PortalSounds, Source};
use warpkit_scene::land::Land;
use warpkit_scene::{Image, Scene};

use super::content::Content;
use super::conversion::{Conversion, Format};
use super::request::Request;
use super::stored::{Piece, Stored};

/// The options that make a difference to a kind of asset.
#[derive(Default)]
pub(crate) struct Takes {
    pub clips: bool,
    /// Whether it can play a script.
    pub scripts: bool,
    /// Whether it can wear garments.
    pub clothes: bool,
    /// Whether its export takes parameters, although it is not an effect.
    pub parameters: bool,
    /// Apart from the usual form, its stored bytes and its fields.
    pub formats: &'static [Format],
}

pub(super) const MODEL_FORMATS: &[Format] = &[Format::Gltf, Format::Portable];
pub(super) const SOUND_FORMATS: &[Format] = &[Format::Mp3, Format::Pcm];

/// The inputs for one of the state machines, or a script.
#[derive(Debug, Clone)]
pub(crate) enum Flow {
    Portal(PortalScenario),
    Warp(WarpScenario),
    Pads(PadScenario),
    /// A model's script, which is read from the game's data.
    Script {
        model: Asset,
        tick_rate: Option<f64>,
    },
}

/// How an asset is best shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "the names say all")]
pub enum Presentation {
    Model,
    Image,
    Font,
    Sound,
    Land,
    Map,
    Effect,
    Fields,
}

/// The records that say which scripts a model can play.
pub(crate) struct ScriptOwner {
    /// Its Setup or its GfxObj.
    pub setup: Key,
    /// A PhysicsScriptTable that takes the place of the Setup's own.
    pub table: Option<Id>,
}

pub(crate) trait AssetKind {
    /// The record or the file that stands for it, which `show` prints.
    fn stored<'a>(&self, source: &'a Source) -> Result<Stored<'a>>;

    /// What `show` prints in place of the stored record, if it is an area of land.
    fn survey(&self, _source: &Source) -> Result<Option<LandSurvey>> {
        Ok(None)
    }

    /// How a viewer shows it.
    fn presentation(&self, _source: &Source) -> Presentation {
        Presentation::Fields
    }

    /// Its usual form, ready to be written.
    fn export(&self, request: &mut Request, how: &Conversion) -> Result<Content>;

    /// Another form that is written beside the usual one, under the same name.
    fn second_form(&self, _request: &mut Request) -> Result<Option<Content>> {
        Ok(None)
    }

    /// Empty unless it is an effect.
    fn parameters(&self) -> &'static [Parameter] {
        &[]
    }

    fn takes(&self, _source: &Source) -> Takes {
        Takes::default()
    }

    /// Where `extract` puts it: `<type>/<name>`, without an extension.
    fn stem(&self, source: &Source) -> Result<String> {
        Ok(self.stored(source)?.stem())
    }

    /// Other assets that are exported along with it.
    fn companions(&self, _source: &Source) -> Result<Vec<Piece>> {
        Ok(Vec::new())
    }

    /// The records or files that it is made of, if it is not stored as one.
    fn stored_pieces(&self, _source: &Source) -> Result<Option<Vec<Piece>>> {
        Ok(None)
    }

    /// Adds all that it needs to a slice.
    fn add_to_slice<'a>(&self, source: &'a Source, closure: &mut Closure<'a>) -> Result<()> {
        match self.stored(source)? {
            Stored::Record(key) => Ok(closure.add_record(key)?),
            Stored::File(_) => {
                let mut request = Request::plain(source);
                self.export(&mut request, &Conversion::default())?;
                Ok(closure.add_files_read_by(&request.reader)?)
            }
        }
    }

    /// The effect that it is, with a world around it.
    fn effect(
        &self,
        _request: &mut Request,
        _world: Option<World>,
    ) -> Result<Option<Box<dyn Effect>>> {
        Ok(None)
    }

    /// Its model, for a preview or as the world around an effect.
    fn model(&self, _request: &mut Request) -> Result<Option<Scene>> {
        Ok(None)
    }

    /// Where its scripts come from, if it is a model that can play any.
    fn script_owner(&self, _request: &mut Request) -> Result<Option<ScriptOwner>> {
        Ok(None)
    }

    /// The outdoor area that it is, as the world around an effect.
    fn land(&self, _request: &mut Request) -> Result<Option<Land>> {
        Ok(None)
    }

    /// The flat picture that it is.
    fn picture(&self, _request: &mut Request) -> Result<Option<Image>> {
        Ok(None)
    }

    /// What an effect makes happen with these settings.
    fn flow(&self, _settings: &Settings) -> Option<Flow> {
        None
    }

    /// The sounds that its flow plays.
    fn sounds(&self, _request: &mut Request) -> Result<Option<PortalSounds>> {
        Ok(None)
    }
}
