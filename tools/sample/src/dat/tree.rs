//! The drawing BSP tree of a tube bent round +Z.
//!
//! Planes through the axis separate the slices. A slice is convex, so its faces can be drawn in any
//! order, and one node lists them all.

use std::ops::Range;

use glam::Vec3;
use warpkit_dat::records::{BspNode, BspTree, GfxObj, Sphere};

/// `slices` lists the polygons of each slice, outer tubes first; each spans `slice_angle` radians.
/// Ids of polygons and vertices must be their indices.
pub(super) fn of_ring(mesh: &GfxObj, slices: &[Vec<u16>], slice_angle: f32) -> BspTree {
    let mut builder = Builder { mesh, slices, slice_angle, nodes: Vec::new() };
    builder.split(0..slices.len());
    BspTree { nodes: builder.nodes }
}

struct Builder<'a> {
    mesh: &'a GfxObj,
    slices: &'a [Vec<u16>],
    slice_angle: f32,
    nodes: Vec<BspNode>,
}

impl Builder<'_> {
    /// Adds the subtree of these slices, and returns the index of its root.
    fn split(&mut self, slices: Range<usize>) -> usize {
        let root = self.nodes.len();
        if slices.len() == 1 {
            self.leaf(slices.start);
            return root;
        }
        let middle = slices.start.midpoint(slices.end);
        let (sin, cos) = libm::sincosf(middle as f32 * self.slice_angle);
        self.nodes.push(BspNode::default());
        let children = [self.split(middle..slices.end), self.split(slices.start..middle)];
        let [a, b] = children.map(|child| self.nodes[child].sphere);
        let (from, to) = (Vec3::from(a.centre), Vec3::from(b.centre));
        let radius = from.distance(to) / 2.0 + a.radius.max(b.radius);
        self.nodes[root] = BspNode {
            tag: *b"BPnN",
            plane: [-sin, cos, 0.0, 0.0],
            positive: Some(children[0] as u32),
            negative: Some(children[1] as u32),
            sphere: Sphere { centre: from.midpoint(to).into(), radius },
            ..BspNode::default()
        };
        root
    }

    fn leaf(&mut self, slice: usize) {
        let polygons = &self.slices[slice];
        let faces: Vec<_> = polygons.iter().map(|&id| self.corners(id)).collect();
        let points = faces.as_flattened();
        let centre = points.iter().sum::<Vec3>() / points.len() as f32;
        let radius = points.iter().map(|point| point.distance(centre)).fold(0.0, f32::max);
        let sphere = Sphere { centre: centre.into(), radius };
        self.nodes.push(BspNode {
            tag: *b"BPOL",
            sphere,
            polygons: polygons.clone(),
            ..BspNode::default()
        });
    }

    fn corners(&self, polygon: u16) -> [Vec3; 4] {
        let ids = &self.mesh.polygons[usize::from(polygon)].vertices;
        std::array::from_fn(|corner| {
            self.mesh.vertices.vertices[usize::from(ids[corner])].position.into()
        })
    }
}
