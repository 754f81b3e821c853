//! An outdoor area: its ground, what stands on it, and its sky.
//!
//! A [`Scene`] has a node for every object and an image for every texture, and a landscape has too
//! many of both. So a [`Land`] keeps each model once with a list of its places, and keeps each
//! ground texture as a recipe that is merged at the size that is needed.

mod assemble;
mod ground;
mod tiles;

pub use ground::{BLOCK_SIZE, CELL_SIZE, CELLS, Ground, VERTICES};
pub use tiles::{Layer, Overlay, TileRecipe, Tiles};

use serde::Serialize;
use serde_json::{Value, json};

use crate::{Mesh, Scene, Sky, Transform};

/// A square area of the outdoor world.
///
/// Its coordinates are a scene's: +Y is up, +Z is north and -X is east. The origin is the
/// south-west corner of the block at `anchor`, at height 0.
#[derive(Debug, Clone, Default)]
pub struct Land {
    /// The meshes, materials and textures of the models, the rooms and the sky. Node i is the node
    /// of block i. The other nodes are the rooms of the buildings and what stands in them.
    pub scene: Scene,
    /// The column and the row, counted east and north, of the block that the origin belongs to.
    pub anchor: [i32; 2],
    /// The column and the row of the south-west block of the area.
    pub first_block: [i32; 2],
    /// The number of columns and rows of the area. Some of its blocks may be missing.
    pub extent: [u32; 2],
    /// The blocks that are stored, by column and then by row.
    pub blocks: Vec<Block>,
    /// The models that the placements and the sky refer to.
    pub models: Vec<Model>,
    /// The recipes of the ground's textures.
    pub tiles: Tiles,
    /// The sky, the sunlight and the fog.
    pub sky: Sky,
    /// Where the user asked to stand, if they named a place and not only a block.
    pub spot: Option<Spot>,
    /// Whether this is the whole world, which has only its ground.
    pub is_whole_world: bool,
}

/// One square of the world's grid.
#[derive(Debug, Clone)]
pub struct Block {
    /// The column and the row in the world, counted east and north.
    pub place: [i32; 2],
    /// The shape of the ground, and the texture of each cell.
    pub ground: Ground,
    /// The scenery, the static objects and the outsides of the buildings.
    pub placements: Vec<Placement>,
}

/// A model that stands outdoors.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Placement {
    /// The index of the model in [`Land::models`].
    pub model: usize,
    /// The model's place relative to its block's south-west corner.
    pub transform: Transform,
    /// Why it stands there.
    pub role: Role,
}

/// Why a model stands on the land.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// A tree or a rock that the game's rules put there.
    Scenery,
    /// An object that is stored with the block.
    Object,
    /// The outside of a building.
    Building,
}

/// Meshes that are always placed together.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Model {
    /// The name that an editor shows for the model.
    pub name: String,
    /// The parts that have something to draw.
    pub parts: Vec<Part>,
}

/// One mesh of a model.
#[derive(Debug, Clone, PartialEq)]
pub struct Part {
    /// The part's place within the model.
    pub transform: Transform,
    /// The levels of detail, nearest first. There is at least one, and the last one also applies
    /// beyond its `reach`.
    pub levels: Vec<DetailLevel>,
}

/// What is drawn for a part up to some distance from the eye.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct DetailLevel {
    /// The index of the mesh in the scene, or `None` if nothing is drawn.
    pub mesh: Option<usize>,
    /// The distance in metres at which the next level takes over, for a part that is not scaled.
    pub reach: f32,
    /// How the mesh turns towards the eye.
    pub facing: Facing,
    /// The point of the mesh from which its distance and its direction from the eye are measured.
    pub centre: [f32; 3],
}

impl DetailLevel {
    /// Describes the level for a runtime. Its mesh is named, so that it can be exported too.
    pub(crate) fn description(&self, meshes: &[Mesh]) -> Value {
        let mesh = self.mesh.map(|mesh| &meshes[mesh].name);
        json!({ "mesh": mesh, "reach": self.reach, "facing": self.facing })
    }
}

/// How a mesh turns towards the eye.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Facing {
    /// It does not turn.
    #[default]
    Fixed,
    /// Its +Z points away from the eye, and its X stays level.
    Eye,
    /// It keeps its own X axis, and its +Y points away from the eye as far as it can.
    AboutX,
    /// It keeps its own Y axis, and its +Z points away from the eye as far as it can.
    AboutY,
    /// It keeps its own Z axis, and its -X points away from the eye as far as it can.
    AboutZ,
}

/// A place where a person stands.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Spot {
    /// The position of the feet, in the land's coordinates.
    pub position: [f64; 3],
    /// The direction in which the person faces, in degrees clockwise from north, if it is known.
    pub heading: Option<f64>,
}

impl Land {
    /// Returns the south-west corner of the block at this column and row, at height 0.
    pub fn corner(&self, [column, row]: [i32; 2]) -> [f32; 3] {
        let (east, north) = (column - self.anchor[0], row - self.anchor[1]);
        [-east as f32 * BLOCK_SIZE, 0.0, north as f32 * BLOCK_SIZE]
    }

    /// Returns the block at this column and row, if it is stored.
    pub fn block(&self, place: [i32; 2]) -> Option<&Block> {
        let index = self.blocks.binary_search_by_key(&place, |block| block.place).ok()?;
        Some(&self.blocks[index])
    }

    /// Returns the height of the ground at this X and Z, or `None` where there is no block.
    pub fn height_at(&self, x: f64, z: f64) -> Option<f64> {
        let size = f64::from(BLOCK_SIZE);
        let (east, north) = (-x / size, z / size);
        let column = self.anchor[0].saturating_add(east.floor() as i32);
        let row = self.anchor[1].saturating_add(north.floor() as i32);
        let ground = &self.block([column, row])?.ground;
        Some(ground.height_at((east - east.floor()) * size, (north - north.floor()) * size))
    }
}
