//! What covers the ground: a Region's terrain types and textures, and the scenery of a Scene record.

use std::io::{Read, Seek};

use binrw::{BinRead, BinResult, Endian, binrw};
use serde::Serialize;

use super::check::{CheckContext, Flaw, finite_frames};
use super::decode::{fail, refuse};
use super::references::References;
use super::rules::Rules;
use super::{Color, Frame, List, PaddedText};
use crate::{Id, Kind};

/// A type of ground, such as grass or snow.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TerrainType {
    /// The type's name.
    pub name: PaddedText,
    /// The colour that stands for it on a map.
    pub map_color: Color,
    /// For each value of a vertex's scenery bits, the index of a scene type, or -1 for none.
    pub scene_types: List<i32>,
}

/// A choice of scenery, together with the sounds that are heard among it.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SceneType {
    /// The index of one of the Region's sound sets, or -1 for none.
    pub sound_set: i32,
    /// The Scene records. A vertex's position decides which one it gets.
    pub scenes: List<Id>,
}

/// The textures and masks from which each cell's tile is merged.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LandSurface {
    #[br(temp, parse_with = merged_textures_only)]
    #[bw(calc = MERGED_TEXTURES)]
    _kind: u32,
    /// The width and height of a merged tile, in pixels.
    pub tile_size: u32,
    /// The masks that lay a texture over one corner of a cell.
    pub corner_masks: List<TerrainMask>,
    /// The masks that lay a texture over one side of a cell.
    pub side_masks: List<TerrainMask>,
    /// The masks that lay a road over a cell.
    pub road_masks: List<TerrainMask>,
    /// The texture of each terrain type, and that of the roads.
    pub textures: List<TerrainTexture>,
}

const MERGED_TEXTURES: u32 = 0;
const SHIFTED_PALETTES: u32 = 1;

fn merged_textures_only<R: Read + Seek>(reader: &mut R, _: Endian, (): ()) -> BinResult<u32> {
    let offset = reader.stream_position()?;
    match u32::read_le(reader)? {
        MERGED_TEXTURES => Ok(MERGED_TEXTURES),
        SHIFTED_PALETTES => refuse(
            offset,
            "found land that is coloured by shifting palettes, but only merged textures are read",
        ),
        other => fail(offset, format!("found the land surface kind {other}, expected 0 or 1")),
    }
}

impl LandSurface {
    pub(super) fn list_references(&self, references: &mut References) {
        for masks in [&self.corner_masks, &self.side_masks, &self.road_masks] {
            references.add_all(masks.iter().map(|mask| mask.texture), &[Kind::SurfaceTexture]);
        }
        for ground in self.textures.iter() {
            references.add_all([ground.texture, ground.detail_texture], &[Kind::SurfaceTexture]);
        }
    }
}

/// An image that says where in a cell one texture is laid over another.
#[binrw]
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TerrainMask {
    /// One bit for each corner of the cell that the mask covers before it is turned.
    pub code: u32,
    /// The SurfaceTexture that holds the mask.
    pub texture: Id,
}

/// The texture of one terrain type.
#[binrw]
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TerrainTexture {
    /// The index of the terrain type, or 32 for roads.
    pub terrain_type: u32,
    /// The SurfaceTexture that covers such ground.
    pub texture: Id,
    /// How many times the texture repeats across a cell.
    pub tiling: u32,
    /// The most and then the least brightness of a vertex. The client does not use them.
    pub brightness: [u32; 2],
    /// The most and then the least saturation. The client does not use them.
    pub saturation: [u32; 2],
    /// The most and then the least hue. The client does not use them.
    pub hue: [u32; 2],
    /// How many times the detail texture repeats.
    pub detail_tiling: u32,
    /// The SurfaceTexture that adds fine detail near the viewer.
    pub detail_texture: Id,
}

/// A Scene record: the trees, rocks and plants that may stand around a vertex of the ground.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Scenery {
    /// The record's own id.
    pub id: Id,
    /// The objects. Each one is placed or left out independently of the others.
    pub objects: List<SceneryObject>,
}

impl Rules for Scenery {
    fn list_references(&self, references: &mut References) {
        let models = self.objects.iter().map(|object| object.model);
        references.add_all(models, &[Kind::GfxObj, Kind::Setup]);
    }

    fn check(&self, _: &CheckContext) -> Result<(), Flaw> {
        finite_frames(self.objects.iter().map(|object| &object.frame))
    }
}

/// One object of a Scene, and the rules for placing it.
#[binrw]
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SceneryObject {
    /// The GfxObj or Setup, or 0.
    pub model: Id,
    /// The object's place relative to the vertex, before it is moved and turned at random.
    pub frame: Frame,
    /// The probability that the object is placed.
    pub frequency: f32,
    /// The farthest that it is moved along x and y, in metres.
    pub displacement: [f32; 2],
    /// The least and the most that it is scaled by.
    pub scale: [f32; 2],
    /// The most that it is turned, in degrees.
    pub most_rotation: f32,
    /// The least and the most z of the ground's normal where it may stand. Level ground has 1.
    pub normal_z: [f32; 2],
    /// Any value but 0 turns the object to follow the slope.
    pub align: i32,
    /// A setting that the client does not use.
    pub orient: i32,
    /// Any value but 0 means that the server places the object, and the client does not.
    pub server_object: u32,
}
