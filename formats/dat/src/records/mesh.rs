//! GfxObj, one rigid mesh, and its levels of detail.

use binrw::binrw;
use serde::Serialize;

use super::check::{CheckContext, Flaw};
use super::collections::counted;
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
    pub id: Id,
    pub flags: u32,
    pub surfaces: List<Id, Cuint>,
    pub vertices: VertexArray,
    #[br(if(flags & Self::PHYSICS != 0))]
    #[bw(if(flags & Self::PHYSICS != 0))]
    pub physics_polygons: List<Polygon, Cuint>,
    #[br(if(flags & Self::PHYSICS != 0))]
    #[brw(args(BspKind::Physics))]
    pub physics_tree: Option<BspTree>,
    pub sort_centre: Vec3,
    #[br(if(flags & Self::DRAWING != 0))]
    #[bw(if(flags & Self::DRAWING != 0))]
    pub polygons: List<Polygon, Cuint>,
    #[br(if(flags & Self::DRAWING != 0))]
    #[brw(args(BspKind::Drawing))]
    pub drawing_tree: Option<BspTree>,
    #[br(if(flags & Self::DEGRADE != 0))]
    pub degrade_info: Option<Id>,
}

impl GfxObj {
    pub const PHYSICS: u32 = 1;
    pub const DRAWING: u32 = 2;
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

#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[serde(transparent)]
pub struct VertexArray {
    #[br(assert(vertex_type == 1, "found vertex type {vertex_type}, expected 1"))]
    #[bw(calc = 1)]
    vertex_type: u32,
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

#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Vertex {
    pub id: u16,
    #[bw(try_calc = u16::try_from(uvs.len()))]
    uv_count: u16,
    pub position: Vec3,
    /// Exactly zero on some retail vertices.
    pub normal: Vec3,
    #[br(parse_with = counted, args(uv_count.into()))]
    pub uvs: Vec<[f32; 2]>,
}

/// A convex face. Its corners run anticlockwise as seen from the positive side.
#[binrw]
#[bw(assert(
    [positive_uvs.len(), negative_uvs.len()] == Self::uv_counts(vertices.len(), *stippling, *sides),
    "a polygon needs a UV index a corner on just the sides that its stippling names"
))]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Polygon {
    pub id: u16,
    #[bw(try_calc = u8::try_from(vertices.len()))]
    corners: u8,
    pub stippling: u8,
    pub sides: u32,
    /// An index into the surface list, or -1.
    pub positive_surface: i16,
    pub negative_surface: i16,
    #[br(parse_with = counted, args(corners.into()))]
    pub vertices: Vec<u16>,
    /// For each corner, which of its vertex's UV pairs it takes.
    #[br(parse_with = counted, args(Self::uv_counts(corners.into(), stippling, sides)[0]))]
    pub positive_uvs: Vec<u8>,
    #[br(parse_with = counted, args(Self::uv_counts(corners.into(), stippling, sides)[1]))]
    pub negative_uvs: Vec<u8>,
}

impl Polygon {
    /// Bits of `stippling`.
    pub const REPEAT_POSITIVE: u8 = 1;
    pub const REPEAT_NEGATIVE: u8 = 2;
    pub const NO_POSITIVE_UVS: u8 = 4;
    pub const NO_NEGATIVE_UVS: u8 = 8;
    /// `sides`: both sides show the positive surface.
    pub const BOTH_SIDES_ALIKE: u32 = 1;
    /// `sides`: the negative side has its own surface and UVs.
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
        let sides =
            [(&self.positive_uvs, self.positive_surface >= 0), (&self.negative_uvs, has_back)];
        let uvs = sides.into_iter().filter_map(|(indices, is_visible)| {
            // A visible side that stores no UV indices is drawn with each vertex's first pair.
            let index = indices.get(corner).copied().or(is_visible.then_some(0))?;
            vertex.uvs.get(usize::from(index))
        });
        vertex.position.iter().chain(uvs.flatten()).all(|number| number.is_finite())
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

    /// Checks that the polygon's surface indices lie inside a list of `count` surfaces.
    #[doc(hidden)]
    pub fn check_surfaces(&self, count: usize) -> Result<(), String> {
        let needed = self.surfaces_needed();
        if needed > count {
            let (id, found) = (self.id, needed - 1);
            return Err(format!(
                "polygon {id} has surface index {found}, expected one below {count}"
            ));
        }
        Ok(())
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
    pub id: Id,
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

#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct DegradeLevel {
    /// 0 draws nothing.
    pub gfx_obj: Id,
    /// 1 as authored, 2 faces the viewer, 3 to 5 turn about x, y or z alone.
    pub mode: u32,
    pub min_distance: f32,
    pub ideal_distance: f32,
    pub max_distance: f32,
}
