//! GfxObj, one rigid mesh, and its levels of detail.

use binrw::{BinResult, binrw};
use serde::Serialize;

use super::check::{CheckContext, Flaw};
use super::collections::counted;
use super::geometry::floats;
use super::references::References;
use super::rules::Rules;
use super::{BspKind, BspTree, Cuint, List, Vec3};
use crate::{Id, Kind};

/// One rigid mesh.
#[binrw]
#[bw(assert(
    physics_tree.is_some() == (flags & Self::PHYSICS != 0)
        && drawing_tree.is_some() == (flags & Self::DRAWING != 0)
        && degrade_info.is_some() == (flags & Self::DEGRADE != 0)
        && (physics_tree.is_some() || physics_polygons.is_empty())
        && (drawing_tree.is_some() || polygons.is_empty()),
    "a GfxObj's flags must name exactly the parts that it has"
))]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct GfxObj {
    /// The record's own id.
    pub id: Id,
    /// Bits that say, among other things, which of the optional parts are stored.
    pub flags: u32,
    /// The Surfaces that the polygons refer to by index.
    pub surfaces: List<Id, Cuint>,
    /// The vertices that both lists of polygons use.
    pub vertices: VertexArray,
    /// The polygons that objects collide with.
    #[br(if(flags & Self::PHYSICS != 0))]
    #[bw(if(flags & Self::PHYSICS != 0))]
    pub physics_polygons: List<Polygon, Cuint>,
    /// The tree over `physics_polygons`.
    #[br(if(flags & Self::PHYSICS != 0))]
    #[brw(args(BspKind::Physics))]
    pub physics_tree: Option<BspTree>,
    /// The point by which the mesh is sorted by distance.
    pub sort_centre: Vec3,
    /// The polygons that are drawn.
    #[br(if(flags & Self::DRAWING != 0))]
    #[bw(if(flags & Self::DRAWING != 0))]
    pub polygons: List<Polygon, Cuint>,
    /// The tree over `polygons`.
    #[br(if(flags & Self::DRAWING != 0))]
    #[brw(args(BspKind::Drawing))]
    pub drawing_tree: Option<BspTree>,
    /// The GfxObjDegradeInfo that lists the mesh's levels of detail.
    #[br(if(flags & Self::DEGRADE != 0))]
    pub degrade_info: Option<Id>,
}

impl GfxObj {
    /// The flag which says that the physics polygons and their tree are stored.
    pub const PHYSICS: u32 = 1;
    /// The flag which says that the drawn polygons and their tree are stored.
    pub const DRAWING: u32 = 2;
    /// The flag which says that `degrade_info` is stored.
    pub const DEGRADE: u32 = 8;
}

impl Rules for GfxObj {
    fn list_references(&self, references: &mut References) {
        references.add_all(self.surfaces.iter().copied(), &[Kind::Surface]);
        references.add_all(self.degrade_info, &[Kind::GfxObjDegradeInfo]);
    }

    fn check(&self, _: &CheckContext) -> Result<(), Flaw> {
        check_surface_count(surfaces_needed(&self.polygons), self.surfaces.len())?;
        self.vertices.check_polygons(&self.polygons)
    }
}

/// The vertices of a mesh or a room.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[serde(transparent)]
pub struct VertexArray {
    #[br(assert(vertex_type == 1, "found vertex type {vertex_type}, expected 1"))]
    #[bw(calc = 1)]
    vertex_type: u32,
    /// The vertices. Polygons refer to them by id, and not by index.
    pub vertices: List<Vertex>,
}

impl VertexArray {
    /// Checks the corners of the polygons that are made from these vertices.
    pub(super) fn check_polygons(&self, polygons: &[Polygon]) -> Result<(), Flaw> {
        let highest = self.vertices.iter().map(|vertex| usize::from(vertex.id)).max();
        let mut by_id = vec![None; highest.map_or(0, |id| id + 1)];
        for vertex in self.vertices.iter() {
            by_id[usize::from(vertex.id)] = Some(vertex);
        }
        for polygon in polygons {
            polygon.check(|id| by_id.get(usize::from(id)).copied().flatten())?;
        }
        Ok(())
    }
}

/// A point that polygons use as a corner.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Vertex {
    /// The number by which polygons refer to the vertex.
    pub id: u16,
    #[bw(try_calc = u16::try_from(uvs.len()))]
    uv_count: u16,
    /// The position in metres.
    #[br(parse_with = point)]
    pub position: Vec3,
    /// The normal, which is exactly zero on some retail vertices.
    #[br(parse_with = point)]
    pub normal: Vec3,
    /// The texture coordinates that a polygon can choose from.
    #[br(parse_with = counted, args(uv_count.into()))]
    pub uvs: Vec<[f32; 2]>,
}

#[binrw::parser(reader)]
fn point() -> BinResult<Vec3> {
    floats(reader)
}

/// A convex face. Its corners run anticlockwise as seen from the positive side.
#[binrw]
#[bw(assert(
    [positive_uvs.len(), negative_uvs.len()] == Self::uv_counts(vertices.len(), *stippling, *sides),
    "a polygon needs one UV index for each corner, on exactly the sides that its stippling names"
))]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Polygon {
    /// The number by which trees and portals refer to the polygon.
    pub id: u16,
    #[bw(try_calc = u8::try_from(vertices.len()))]
    corners: u8,
    /// Bits that say which sides repeat their texture, and which sides have no UVs.
    pub stippling: u8,
    /// 0 if only the positive side is drawn, or one of the two `BOTH_SIDES` values.
    pub sides: u32,
    /// The positive side's index into the surface list, or -1.
    pub positive_surface: i16,
    /// The negative side's index into the surface list, or -1.
    pub negative_surface: i16,
    /// The vertex id of each corner.
    #[br(parse_with = counted, args(corners.into()))]
    pub vertices: Vec<u16>,
    /// For each corner, which of its vertex's UV pairs it takes.
    #[br(parse_with = counted, args(Self::uv_counts(corners.into(), stippling, sides)[0]))]
    pub positive_uvs: Vec<u8>,
    /// The same as `positive_uvs`, for the negative side.
    #[br(parse_with = counted, args(Self::uv_counts(corners.into(), stippling, sides)[1]))]
    pub negative_uvs: Vec<u8>,
}

impl Polygon {
    /// The bit of `stippling` that makes the positive side's texture repeat.
    pub const REPEAT_POSITIVE: u8 = 1;
    /// The bit of `stippling` that makes the negative side's texture repeat.
    pub const REPEAT_NEGATIVE: u8 = 2;
    /// The bit of `stippling` which says that `positive_uvs` is not stored.
    pub const NO_POSITIVE_UVS: u8 = 4;
    /// The bit of `stippling` which says that `negative_uvs` is not stored.
    pub const NO_NEGATIVE_UVS: u8 = 8;
    /// The value of `sides` with which both sides show the positive surface.
    pub const BOTH_SIDES_ALIKE: u32 = 1;
    /// The value of `sides` with which the negative side has its own surface and UVs.
    pub const BOTH_SIDES_DISTINCT: u32 = 2;

    /// Whether the polygon has enough corners to cover an area. Other polygons are skipped.
    #[doc(hidden)]
    pub fn is_drawn(&self) -> bool {
        self.vertices.len() >= 3
    }

    /// Checks that every corner is a stored vertex with a finite position and finite UVs.
    /// `vertex_of` finds a vertex by its id. A polygon that is not drawn always passes.
    #[doc(hidden)]
    pub fn check<'a>(&self, vertex_of: impl Fn(u16) -> Option<&'a Vertex>) -> Result<(), String> {
        if !self.is_drawn() {
            return Ok(());
        }
        for (corner, &id) in self.vertices.iter().enumerate() {
            let fault = match vertex_of(id) {
                Some(vertex) if self.is_corner_finite(corner, vertex) => continue,
                Some(_) => "whose position or UV is not a finite number",
                None => "which is not stored",
            };
            return Err(format!("polygon {} uses vertex {id}, {fault}", self.id));
        }
        Ok(())
    }

    fn is_corner_finite(&self, corner: usize, vertex: &Vertex) -> bool {
        let has_back = self.sides == Self::BOTH_SIDES_DISTINCT && self.negative_surface >= 0;
        let is_uv_finite = |indices: &[u8], is_visible: bool| {
            // A visible side that stores no UV indices is drawn with each vertex's first pair.
            let index = indices.get(corner).copied().or(is_visible.then_some(0));
            let uv = index.and_then(|index| vertex.uvs.get(usize::from(index)));
            uv.is_none_or(|[u, v]| u.is_finite() && v.is_finite())
        };
        vertex.position.iter().all(|number| number.is_finite())
            && is_uv_finite(&self.positive_uvs, self.positive_surface >= 0)
            && is_uv_finite(&self.negative_uvs, has_back)
    }

    /// How long the surface list must be for the polygon's surface indices to lie inside it.
    fn surfaces_needed(&self) -> usize {
        let highest = match self.sides {
            Self::BOTH_SIDES_DISTINCT => self.positive_surface.max(self.negative_surface),
            _ => self.positive_surface,
        };
        match usize::try_from(highest) {
            Ok(index) if self.is_drawn() => index + 1,
            _ => 0,
        }
    }

    /// The Surface that one of the polygon's surface indices picks from its owner's list.
    #[doc(hidden)]
    pub fn surface_in<'a>(&self, surfaces: &'a [Id], index: i16) -> Result<&'a Id, String> {
        surfaces.get(index as usize).ok_or_else(|| {
            let (id, count) = (self.id, surfaces.len());
            format!("polygon {id} has surface index {index}, expected one below {count}")
        })
    }

    fn uv_counts(corners: usize, stippling: u8, sides: u32) -> [usize; 2] {
        let positive = stippling & Self::NO_POSITIVE_UVS == 0;
        let negative = sides == Self::BOTH_SIDES_DISTINCT && stippling & Self::NO_NEGATIVE_UVS == 0;
        [positive, negative].map(|stored| if stored { corners } else { 0 })
    }
}

/// How long a surface list must be to serve all of these polygons.
pub(super) fn surfaces_needed(polygons: &[Polygon]) -> usize {
    polygons.iter().map(Polygon::surfaces_needed).max().unwrap_or(0)
}

/// Fails if a list of `count` surfaces is shorter than its polygons need.
pub(super) fn check_surface_count(needed: usize, count: usize) -> Result<(), String> {
    if needed > count {
        return Err(format!(
            "a polygon has surface index {}, expected one below {count}",
            needed - 1
        ));
    }
    Ok(())
}

/// A mesh's levels of detail, nearest first.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct GfxObjDegradeInfo {
    /// The record's own id.
    pub id: Id,
    /// The levels, nearest first.
    pub levels: List<DegradeLevel>,
}

impl Rules for GfxObjDegradeInfo {
    fn list_references(&self, references: &mut References) {
        references.add_all(self.levels.iter().map(|level| level.gfx_obj), &[Kind::GfxObj]);
    }

    fn check(&self, _: &CheckContext) -> Result<(), Flaw> {
        Ok(())
    }
}

/// One level of detail, and the distances at which it is used.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct DegradeLevel {
    /// The mesh to draw, or 0 to draw nothing.
    pub gfx_obj: Id,
    /// How the mesh is turned. 1 leaves it as authored, 2 turns it to face the viewer, and 3 to 5
    /// turn it only about x, y or z.
    pub mode: u32,
    /// The lowest setting of the distance at which the level ends.
    pub min_distance: f32,
    /// The usual distance at which the level ends.
    pub ideal_distance: f32,
    /// The highest setting of the distance at which the level ends.
    pub max_distance: f32,
}
