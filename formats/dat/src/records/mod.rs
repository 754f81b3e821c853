//! Records, field for field as they are stored.
//!
//! Everything is little-endian and packed. A decoder ends on the record's last byte or fails.
//! Tables keep the file's order, so that a record encodes to the bytes that it came from.

mod bsp;
mod cell;
mod clothing;
mod collections;
mod decode;
mod enums;
mod environment;
mod geometry;
mod hook;
mod mesh;
mod model;
mod motion;
mod particles;
mod references;
mod sound;
mod texture;

use binrw::{BinRead, BinWrite};
use serde::Serialize;

pub use bsp::{BspKind, BspNode, BspTree};
pub use cell::{Building, BuildingPortal, CellPortal, EnvCell, LandBlock, LandBlockInfo, Placed};
pub use clothing::{ClothingTable, PalSet, PaletteTemplate, PartEffect, SubPalette, TextureSwap};
pub use collections::{Bytes, Count, Cuint, List, Map16, MapC, Pair, Text};
pub use enums::{EnumIdMap, EnumMapper, Iteration, LanguageString};
pub use environment::{CellStruct, Environment};
pub use geometry::{Color, Frame, Plane, Quat, Sphere, Vec3};
pub use hook::{Action, Hook, PackedGfxObj};
pub use mesh::{DegradeLevel, GfxObj, GfxObjDegradeInfo, Polygon, Vertex, VertexArray};
pub use model::{Animation, Cylinder, Light, Location, Pose, Setup};
pub use motion::{Motion, MotionClip, MotionTable};
pub use particles::{
    Fade, ParticleEmitter, PhysicsScript, PhysicsScriptTable, ScaledVector, ScriptChoice,
    ScriptStep,
};
pub use sound::{SoundEntry, SoundNode, SoundTable, Wave, WaveFormat};
pub use texture::{Palette, RenderSurface, Surface, SurfaceTexture};

use crate::{Fault, Id, Key, Kind};

/// A decoded record of one type.
pub trait RecordType: for<'a> BinRead<Args<'a> = ()> + for<'a> BinWrite<Args<'a> = ()> {
    /// The types of id whose records have this layout.
    const KINDS: &[Kind];

    /// Decodes the record that is stored under `id`.
    fn decode(id: Id, bytes: &[u8]) -> Result<Self, Fault> {
        if !matches!(Self::KINDS, [Kind::Surface | Kind::Iteration]) {
            decode::check_own_id(id, bytes)?;
        }
        decode::whole(bytes)
    }

    /// Fails if the fields contradict each other, as when a flag promises an absent part.
    fn encode(&self) -> Result<Vec<u8>, Fault> {
        decode::encode(self)
    }
}

macro_rules! records {
    ($($name:ident: $($kind:ident)|+,)*) => {
        /// A decoded record of any type.
        #[derive(Debug, Clone, PartialEq, Serialize)]
        #[serde(untagged)]
        #[non_exhaustive]
        pub enum Record { $($name($name),)* }

        $(impl RecordType for $name { const KINDS: &[Kind] = &[$(Kind::$kind),+]; })*

        impl Record {
            pub fn has_decoder(kind: Kind) -> bool {
                matches!(kind, $($(Kind::$kind)|+)|*)
            }

            pub fn decode(key: Key, bytes: &[u8]) -> Result<Record, Fault> {
                match key.kind() {
                    $($(Kind::$kind)|+ => $name::decode(key.id(), bytes).map(Record::$name),)*
                    kind => Err(Fault::unsupported(0, format!("{kind} records have no decoder"))),
                }
            }

            pub fn encode(&self) -> Result<Vec<u8>, Fault> {
                match self { $(Record::$name(record) => record.encode(),)* }
            }
        }
    };
}

records! {
    GfxObj: GfxObj,
    Setup: Setup,
    Animation: Animation,
    Palette: Palette,
    SurfaceTexture: SurfaceTexture | RenderTexture,
    RenderSurface: RenderSurface,
    Surface: Surface,
    Wave: Wave,
    GfxObjDegradeInfo: GfxObjDegradeInfo,
    SoundTable: SoundTable,
    EnumIdMap: EnumIDMap | DualEnumIDMap,
    Iteration: Iteration,
    MotionTable: MotionTable,
    Environment: Environment,
    PalSet: PalSet,
    ClothingTable: ClothingTable,
    EnumMapper: EnumMapper,
    LanguageString: LanguageString,
    ParticleEmitter: ParticleEmitter,
    PhysicsScript: PhysicsScript,
    PhysicsScriptTable: PhysicsScriptTable,
    LandBlock: LandBlock,
    LandBlockInfo: LandBlockInfo,
    EnvCell: EnvCell,
}
