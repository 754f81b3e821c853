//! From an asset of a source to something that can be drawn.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use warpkit_dat::Kind;
use warpkit_effects::{Effect, Pad, Portal, Preview, Warp, World};
use warpkit_import::{Asset, Provenance, Reader, Referrer, Source};
use warpkit_scene::Scene;

use crate::content::{CLIPS_NEED_A_MODEL, Content, Conversion, takes_clips};
use crate::item::Item;

/// What goes with an effect or a model.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Surroundings {
    /// A picture of the world.
    pub backdrop: Option<PathBuf>,
    /// A dungeon or a model of the source as the world, by id or name.
    pub world: Option<String>,
    /// Animations and MotionTables for a model to play, in place of those that it names.
    pub clips: Option<Vec<String>>,
}

/// An effect or a model, loaded.
pub struct Subject {
    effect: Box<dyn Effect>,
    provenance: Provenance,
}

fn model<'a>(
    source: &'a Source,
    reader: &mut Reader<'a>,
    asset: &Asset,
    clips: Option<Vec<String>>,
) -> Result<Scene> {
    // Terrain is not drawn, so a LandBlock stands for what is built on it.
    if let Asset::Record(key) = *asset
        && key.kind() == Kind::LandBlock
    {
        return Ok(reader.model(key, None, Referrer::User)?);
    }
    match Content::import(
        source,
        reader,
        &Item::of(asset),
        &Conversion { clips, ..Conversion::default() },
    )? {
        Content::Model(scene) => Ok(*scene),
        _ => bail!(
            "{asset} is no model or effect, so it cannot be drawn. `extract` converts it, and --clips plays an animation on a model"
        ),
    }
}

impl Subject {
    pub fn open(source: &Source, asset: &Asset, surroundings: &Surroundings) -> Result<Self> {
        let mut reader = source.reader();
        let backdrop = surroundings.backdrop.as_deref().map(warpkit_compare::load).transpose()?;
        ensure!(
            asset.is_effect() || (backdrop.is_none() && surroundings.world.is_none()),
            "only portal, warp and pad have a world around them"
        );
        ensure!(surroundings.clips.is_none() || takes_clips(asset), "{CLIPS_NEED_A_MODEL}");
        let world = match (&backdrop, &surroundings.world) {
            (Some(_), Some(_)) => bail!("give a backdrop or a world, but not both"),
            (Some(image), None) => Some(World::backdrop(image)?),
            (None, Some(name)) => Some(World::model(model(
                source,
                &mut reader,
                &source.asset(name)?,
                Some(Vec::new()),
            )?)?),
            (None, None) => None,
        };
        let effect: Box<dyn Effect> = match asset {
            Asset::Portal => {
                let tunnel = reader.tunnel()?;
                Box::new(Portal::new(tunnel.scene, tunnel.frames, world)?)
            }
            Asset::Pad => Box::new(Pad::new(world)),
            Asset::Warp => Box::new(Warp::new(reader.vortex()?, world)),
            _ => {
                let scene = match model(source, &mut reader, asset, surroundings.clips.clone()) {
                    // Most copies have holes, and a model can be seen without the clips that it names.
                    Err(error)
                        if surroundings.clips.is_none()
                            && matches!(
                                error.downcast_ref(),
                                Some(warpkit_import::Error::Absent { .. })
                            ) =>
                    {
                        let still = model(source, &mut reader, asset, Some(Vec::new()))?;
                        source.note(format!("{error:#}. It is drawn without clips"));
                        still
                    }
                    other => other?,
                };
                Box::new(Preview::new(scene).with_context(|| asset.to_string())?)
            }
        };
        let mut provenance = reader.provenance().clone();
        if let Some(backdrop) = backdrop {
            provenance.add("backdrop", backdrop.pixels().as_flattened());
        }
        Ok(Self { effect, provenance })
    }

    pub fn effect(&self) -> &dyn Effect {
        &*self.effect
    }

    /// The data that it was made from.
    pub fn provenance(&self) -> &Provenance {
        &self.provenance
    }
}
