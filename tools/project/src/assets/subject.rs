//! From an asset of a source to something that can be drawn.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use warpkit_effects::{Effect, Picture, Preview, World};
use warpkit_import::{Asset, Error, Provenance, Source};
use warpkit_scene::Scene;

use super::request::{ModelOptions, Request};
use super::{kind_of, script};

/// What is drawn along with an effect or a model.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Surroundings {
    /// A picture of the world.
    pub backdrop: Option<PathBuf>,
    /// Land, a dungeon or a model of the source as the world, by id or name.
    pub world: Option<String>,
    /// Animations and MotionTables for a model to play, in place of those that it names.
    pub clips: Option<Vec<String>>,
    /// Garments for a Setup or a character to wear, in order, each as `TABLE[:TEMPLATE[:SHADE]]`.
    pub wear: Vec<String>,
    /// The Palette that the garments' dyes are painted over, by id or name.
    pub palette: Option<String>,
}

impl Surroundings {
    fn model_options(&self, set: &[(String, String)]) -> ModelOptions {
        ModelOptions {
            set: set.to_vec(),
            clips: self.clips.clone(),
            wear: self.wear.clone(),
            palette: self.palette.clone(),
        }
    }
}

/// An effect, land, a model, an image or a font that is ready to be drawn.
pub struct Subject {
    effect: Box<dyn Effect>,
    provenance: Provenance,
    notes: Vec<String>,
}

fn model(asset: &Asset, request: &mut Request) -> Result<Scene> {
    kind_of(asset).model(request)?.with_context(|| {
        format!("{asset} is not a model, so it cannot be drawn as one. `extract` converts it, and --clips plays an animation on a model")
    })
}

pub(super) fn world(asset: &Asset, request: &mut Request) -> Result<World> {
    Ok(match kind_of(asset).land(request)? {
        Some(land) => World::land(land)?,
        None => World::model(model(asset, request)?)?,
    })
}

/// Most copies have holes, and a model can be seen without the clips that it names.
pub(super) fn model_despite_absent_clips(asset: &Asset, request: &mut Request) -> Result<Scene> {
    match model(asset, request) {
        Err(error)
            if request.model.clips.is_none()
                && matches!(error.downcast_ref(), Some(Error::Absent { .. })) =>
        {
            request.model = request.model.without_clips();
            let still = model(asset, request)?;
            request.note(format!("{error:#}. It is drawn without clips"));
            Ok(still)
        }
        other => other,
    }
}

impl Subject {
    /// Reads all that is needed to draw the asset.
    pub fn open(source: &Source, asset: &Asset, surroundings: &Surroundings) -> Result<Self> {
        Self::open_for(source, asset, surroundings, &[])
    }

    /// Like [`Subject::open`], but also reads what these values of the parameters name, such as a
    /// model's `script` or the portal's `player`. The same values must then be set for drawing.
    pub fn open_for(
        source: &Source,
        asset: &Asset,
        surroundings: &Surroundings,
        set: &[(String, String)],
    ) -> Result<Self> {
        let (kind, options) = (kind_of(asset), surroundings.model_options(set));
        let has_player = *asset == Asset::Portal && options.has_player();
        let backdrop = surroundings.backdrop.as_deref().map(warpkit_compare::load).transpose()?;
        ensure!(
            asset.is_effect() || (backdrop.is_none() && surroundings.world.is_none()),
            "only the effects ({}) have a world around them",
            Asset::effect_names()
        );
        ensure!(
            options.clips.is_none() || kind.takes(source).clips || has_player,
            ModelOptions::CLIPS_NEED_A_MODEL
        );
        ensure!(
            !options.has_clothes() || kind.takes(source).clothes || has_player,
            ModelOptions::CLOTHES_NEED_A_WEARER
        );
        // The world stands still, and does not wear the subject's clothes.
        let mut request = Request::new(source, ModelOptions::default().without_clips());
        let world = match (&backdrop, &surroundings.world) {
            (Some(_), Some(_)) => bail!("give a backdrop or a world, but not both"),
            (Some(image), None) => Some(World::backdrop(image)?),
            (None, Some(name)) => Some(world(&source.asset(name)?, &mut request)?),
            (None, None) => None,
        };
        request.model = options;
        let effect: Box<dyn Effect> = if let Some(effect) = kind.effect(&mut request, world)? {
            effect
        } else if let Some(image) = kind.picture(&mut request)? {
            Box::new(Picture(image))
        } else if let Some(scripted) = script::preview(asset, &mut request)? {
            Box::new(scripted)
        } else {
            script::note_unplayed(asset, &mut request);
            let scene = model_despite_absent_clips(asset, &mut request)?;
            Box::new(Preview::new(scene).with_context(|| asset.to_string())?)
        };
        let mut provenance = request.reader.provenance().clone();
        if let Some(backdrop) = backdrop {
            provenance.add("backdrop", backdrop.pixels().as_flattened());
        }
        let notes = request.reader.take_notes();
        for note in &notes {
            source.note(note);
        }
        Ok(Self { effect, provenance, notes })
    }

    /// Returns whether a parameter is one of those that [`Subject::open_for`] reads data for.
    #[doc(hidden)]
    pub fn reads_data_for(parameter: &str) -> bool {
        script::CHOOSING_PARAMETERS.contains(&parameter)
            || ["player", "world_portal", "origin", "entry"].contains(&parameter)
    }

    /// The notes that opening it left. The source has them too.
    #[doc(hidden)]
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// What draws it.
    pub fn effect(&self) -> &dyn Effect {
        &*self.effect
    }

    /// The data that it was made from.
    pub fn provenance(&self) -> &Provenance {
        &self.provenance
    }
}
