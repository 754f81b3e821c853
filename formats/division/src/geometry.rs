//! Vertices and the ways they join into faces.

use serde::Serialize;

/// A pool of vertices, and the way that they are joined.
#[derive(Debug, Clone, PartialEq, Default, Serialize)]
pub struct Primitive {
    /// The pool of vertices.
    pub vertices: Vertices,
    /// How the vertices form faces or a line.
    pub shape: Shape,
}

/// The attributes of a pool of vertices. Each list is either empty or as long as `positions`.
#[derive(Debug, Clone, PartialEq, Default, Serialize)]
#[non_exhaustive]
pub struct Vertices {
    /// Positions in the file's own axes and units.
    pub positions: Vec<[f32; 3]>,
    /// Normals as stored, which may not have unit length.
    pub normals: Vec<[f32; 3]>,
    /// RGBA colours. A stored luminance and alpha become a grey colour.
    pub colors: Vec<[f32; 4]>,
    /// Texture coordinates.
    pub uvs: Vec<[f32; 2]>,
}

/// How the vertices of a primitive are joined.
#[derive(Debug, Clone, PartialEq, Default, Serialize)]
#[non_exhaustive]
pub enum Shape {
    /// A polygon mesh (pmesh), with the vertex indices of each face.
    Faces(Vec<Vec<u32>>),
    /// All the vertices form one face, in order.
    #[default]
    Polygon,
    /// Each vertex after the second forms a triangle with the two before it.
    TriangleStrip,
    /// This is read as a triangle strip, because a third-party writer stores strips in it. It may
    /// really be a fan.
    PolyStrip,
    /// A line through the vertices, which gives no triangles.
    Line,
}

impl Primitive {
    /// The vertex indices of each triangle. Faces are assumed to be convex, and every triangle of a
    /// strip has the same winding as the first.
    pub fn triangles(&self) -> Vec<[u32; 3]> {
        let count = self.vertices.positions.len() as u32;
        match &self.shape {
            Shape::Faces(faces) => faces.iter().flat_map(|face| fan(face)).collect(),
            Shape::Polygon => (2..count).map(|last| [0, last - 1, last]).collect(),
            Shape::TriangleStrip | Shape::PolyStrip => {
                (2..count).map(|last| [last - 2 + last % 2, last - 1 - last % 2, last]).collect()
            }
            Shape::Line => Vec::new(),
        }
    }
}

pub(crate) fn fan(face: &[u32]) -> impl Iterator<Item = [u32; 3]> {
    (2..face.len()).map(|last| [face[0], face[last - 1], face[last]])
}

/// What follows each position, as the flags of a vertex chunk's id.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub(crate) struct Layout(pub u16);

impl Layout {
    pub(crate) const NORMAL: u16 = 1;
    pub(crate) const RGBA: u16 = 2;
    pub(crate) const LUMINANCE: u16 = 4;
    pub(crate) const UV: u16 = 8;

    pub(crate) fn has(self, flag: u16) -> bool {
        self.0 & flag != 0
    }

    /// The number of reals in one vertex.
    pub(crate) fn stride(self) -> usize {
        let parts = [(Self::NORMAL, 3), (Self::RGBA, 4), (Self::LUMINANCE, 2), (Self::UV, 2)];
        3 + parts.iter().filter(|part| self.has(part.0)).map(|part| part.1).sum::<usize>()
    }
}

impl Vertices {
    pub(crate) fn from_reals(layout: Layout, reals: &[f32]) -> Self {
        fn take<const N: usize>(reals: &mut impl Iterator<Item = f32>) -> [f32; N] {
            std::array::from_fn(|_| reals.next().unwrap_or_default())
        }
        let mut vertices = Self::default();
        for vertex in reals.chunks_exact(layout.stride()) {
            let reals = &mut vertex.iter().copied();
            vertices.positions.push(take(reals));
            if layout.has(Layout::NORMAL) {
                vertices.normals.push(take(reals));
            }
            let rgba = layout.has(Layout::RGBA).then(|| take::<4>(reals));
            let grey = layout.has(Layout::LUMINANCE).then(|| take::<2>(reals));
            vertices.colors.extend(rgba.or(grey.map(|[grey, alpha]| [grey, grey, grey, alpha])));
            if layout.has(Layout::UV) {
                vertices.uvs.push(take(reals));
            }
        }
        vertices
    }

    /// The layout that includes each attribute that every vertex has.
    pub(crate) fn layout(&self) -> Layout {
        let lists = [
            (Layout::NORMAL, self.normals.len()),
            (Layout::RGBA, self.colors.len()),
            (Layout::UV, self.uvs.len()),
        ];
        let full = lists.iter().filter(|list| list.1 > 0 && list.1 == self.positions.len());
        Layout(full.map(|list| list.0).sum())
    }

    /// The attributes, interleaved in the order of [`Self::layout`].
    pub(crate) fn to_reals(&self) -> Vec<f32> {
        let layout = self.layout();
        let mut reals = Vec::new();
        for (index, position) in self.positions.iter().enumerate() {
            reals.extend(position);
            if layout.has(Layout::NORMAL) {
                reals.extend(self.normals[index]);
            }
            if layout.has(Layout::RGBA) {
                reals.extend(self.colors[index]);
            }
            if layout.has(Layout::UV) {
                reals.extend(self.uvs[index]);
            }
        }
        reals
    }
}
