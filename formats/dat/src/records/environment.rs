//! Environment: the shapes of rooms.

use binrw::binrw;
use serde::Serialize;

use super::check::{CheckContext, Flaw};
use super::collections::counted;
use super::mesh::surfaces_needed;
use super::references::References;
use super::rules::Rules;
use super::{BspKind, BspTree, List, Pair, Polygon, VertexArray};
use crate::Id;

/// A set of room shapes, which EnvCells place in the world.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Environment {
    /// The record's own id.
    pub id: Id,
    /// The shapes, by the keys that EnvCells name them with.
    pub shapes: List<Pair<CellStruct>>,
}

impl Rules for Environment {
    fn list_references(&self, _: &mut References) {}

    fn check(&self, _: &CheckContext) -> Result<(), Flaw> {
        for shape in self.shapes.iter() {
            shape.value.vertices.check_polygons(&shape.value.polygons)?;
        }
        Ok(())
    }

    fn add_to_context(&self, context: &mut CheckContext) {
        let shapes =
            self.shapes.iter().map(|shape| (shape.key, surfaces_needed(&shape.value.polygons)));
        context.room_shapes.insert(self.id, shapes.collect());
    }
}

/// One room. Its polygons index the surface list of the EnvCell that uses it.
#[binrw]
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct CellStruct {
    #[bw(try_calc = u32::try_from(polygons.len()))]
    polygon_count: u32,
    #[bw(try_calc = u32::try_from(physics_polygons.len()))]
    physics_count: u32,
    #[bw(try_calc = u32::try_from(portals.len()))]
    portal_count: u32,
    /// The vertices that both lists of polygons use.
    pub vertices: VertexArray,
    /// The polygons that are drawn.
    #[br(parse_with = counted, args(polygon_count as usize))]
    pub polygons: Vec<Polygon>,
    /// The ids of the polygons that are doorways.
    #[br(parse_with = counted, args(portal_count as usize))]
    #[brw(align_after = 4)]
    pub portals: Vec<u16>,
    /// The tree that says whether a point lies inside the room.
    #[brw(args(BspKind::Cell))]
    pub cell_tree: BspTree,
    /// The polygons that objects collide with.
    #[br(parse_with = counted, args(physics_count as usize))]
    pub physics_polygons: Vec<Polygon>,
    /// The tree over `physics_polygons`.
    #[brw(args(BspKind::Physics))]
    pub physics_tree: BspTree,
    #[bw(calc = drawing_tree.is_some().into())]
    has_drawing_tree: u32,
    /// The tree over `polygons`.
    #[br(if(has_drawing_tree != 0))]
    #[brw(args(BspKind::Drawing))]
    pub drawing_tree: Option<BspTree>,
    // A field of its own, since binrw skips the alignment of a field that is absent.
    #[bw(calc = [])]
    #[brw(align_after = 4)]
    _padding: [u8; 0],
}
