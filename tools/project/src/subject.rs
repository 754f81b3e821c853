//! From an asset of a source to something that can be drawn.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use warpkit_effects::{Effect, Portal, Preview, Warp, World};
use warpkit_import::{Asset, Provenance, Source};

use crate::content::{Content, Item};

/// What stands around an effect.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Surroundings {
    /// A picture of the world.
    pub backdrop: Option<PathBuf>,
}

/// An effect or a model, loaded.
pub struct Subject {
    effect: Box<dyn Effect>,
    provenance: Provenance,
}

impl Subject {
    pub fn open(source: &Source, asset: &Asset, surroundings: &Surroundings) -> Result<Self> {
        let mut reader = source.reader();
        let backdrop = surroundings.backdrop.as_deref().map(warpkit_compare::load).transpose()?;
        let world = backdrop.as_ref().map(World::backdrop).transpose()?;
        let effect: Box<dyn Effect> = match asset {
            Asset::Portal => {
                let tunnel = reader.tunnel()?;
                Box::new(Portal::new(tunnel.scene, tunnel.frames, world)?)
            }
            Asset::Warp => Box::new(Warp::new(reader.vortex()?, world)),
            _ => match Content::import(source, &mut reader, &Item::of(source, asset)?)? {
                Content::Model(scene) => {
                    Box::new(Preview::new(*scene).with_context(|| asset.to_string())?)
                }
                _ => bail!(
                    "{asset} is no model or effect, so it cannot be drawn. `extract` converts it"
                ),
            },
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
