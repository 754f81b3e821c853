//! The registry of assets. Each kind has a file, which says how it is drawn, exported, sliced and
//! shown. [`kind_of`] is the only place that tells the kinds apart.

mod content;
mod conversion;
mod failure;
mod item;
mod kind;
mod request;
mod stored;
mod subject;

mod character;
mod fields;
mod font;
mod image;
mod land;
mod model;
mod pad;
mod palette;
mod pod_file;
mod portal;
pub(crate) mod script;
mod sound;
mod strings;
mod warp;

use warpkit_dat::Kind;
use warpkit_effects::Parameter;
use warpkit_import::{Asset, EveryAsset};

pub(crate) use content::File;
pub use conversion::{Conversion, Format};
pub use failure::Failure;
pub(crate) use failure::is_absent_in_retail;
pub(crate) use item::Item;
pub use kind::Presentation;
pub(crate) use kind::{AssetKind, Flow};
pub(crate) use portal::script_cues;
pub(crate) use request::{ModelOptions, Request};
pub(crate) use stored::{Stored, needs_another_name};
pub use subject::{Subject, Surroundings};

pub(crate) fn kind_of(asset: &Asset) -> Box<dyn AssetKind + '_> {
    match asset.exhaustive() {
        EveryAsset::Portal => Box::new(portal::PortalSpace),
        EveryAsset::Warp => Box::new(warp::TranslocationWarp),
        EveryAsset::Pad => Box::new(pad::PadArrival),
        EveryAsset::Land(area) => Box::new(land::Outdoors(area)),
        EveryAsset::Character(character) => Box::new(character::Person(character)),
        EveryAsset::File(path) => Box::new(pod_file::DivisionFile(path)),
        EveryAsset::Record(key) => match key.kind() {
            Kind::GfxObj | Kind::Setup | Kind::EnvCell | Kind::LandBlockInfo => {
                Box::new(model::Model(key))
            }
            Kind::LandBlock => Box::new(model::LandBlock(key)),
            Kind::RenderSurface | Kind::SurfaceTexture | Kind::RenderTexture => {
                Box::new(image::Picture(key))
            }
            Kind::PhysicsScript => Box::new(script::Script(key)),
            Kind::Palette => Box::new(palette::Palette(key)),
            Kind::Font => Box::new(font::Font(key)),
            Kind::StringTable => Box::new(strings::Strings(key)),
            Kind::Wave => Box::new(sound::Wave(key)),
            Kind::SoundTable => Box::new(sound::SoundTable(key)),
            _ => Box::new(fields::Fields(key)),
        },
    }
}

/// Each effect with its parameters, for the command line's help.
pub fn effects() -> impl Iterator<Item = (&'static Asset, &'static [Parameter])> {
    Asset::EFFECTS.iter().map(|effect| (effect, kind_of(effect).parameters()))
}
