//! The shape of one block's ground.

use glam::DVec3;

/// The number of cells along a block's side.
pub const CELLS: usize = 8;
/// The number of vertices along a block's side.
pub const VERTICES: usize = CELLS + 1;
/// The length of a cell's side, in metres.
pub const CELL_SIZE: f32 = 24.0;
/// The length of a block's side, in metres.
pub const BLOCK_SIZE: f32 = CELL_SIZE * CELLS as f32;

/// The corners of a cell as steps east and north: south-west, south-east, north-east, north-west.
const CORNERS: [[usize; 2]; 4] = [[0, 0], [1, 0], [1, 1], [0, 1]];

/// A grid of heights, in which each cell is two triangles. Vertex 9i + j and cell 8i + j lie i steps
/// east and j steps north of the block's south-west corner.
#[derive(Debug, Clone, PartialEq)]
pub struct Ground {
    /// The height of each vertex, in metres.
    pub heights: [f32; VERTICES * VERTICES],
    /// A bit for each cell, which is set if its diagonal runs from south-west to north-east.
    pub splits: u64,
    /// For each cell, the index of its texture's recipe.
    pub tiles: [u32; CELLS * CELLS],
}

impl Ground {
    /// The texture coordinates of the corners that [`Ground::corners`] gives. North is at the top.
    pub const CORNER_UVS: [[f32; 2]; 4] = [[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]];

    /// Returns the vertices at a cell's corners, anticlockwise from the south-west.
    pub fn corners(cell: usize) -> [usize; 4] {
        CORNERS.map(|[east, north]| (cell / CELLS + east) * VERTICES + cell % CELLS + north)
    }

    /// Returns whether the cell's diagonal runs from south-west to north-east.
    pub fn splits_north_east(&self, cell: usize) -> bool {
        self.splits >> cell & 1 == 1
    }

    /// Returns a cell's triangles as indices into its [`Ground::corners`].
    pub fn triangles(&self, cell: usize) -> &'static [[u32; 3]; 2] {
        if self.splits_north_east(cell) { &[[0, 1, 2], [0, 2, 3]] } else { &[[0, 1, 3], [2, 3, 1]] }
    }

    /// Returns a vertex's position relative to the block's south-west corner, in a scene's axes.
    pub fn position(&self, vertex: usize) -> [f32; 3] {
        let [east, north] = [vertex / VERTICES, vertex % VERTICES].map(|it| it as f32 * CELL_SIZE);
        [0.0 - east, self.heights[vertex], north]
    }

    /// Returns the normal of each vertex, in a scene's axes. Only this block's triangles count, so
    /// the light has faint seams between blocks, as it has in the game.
    pub fn normals(&self) -> [[f32; 3]; VERTICES * VERTICES] {
        let mut sums = [DVec3::ZERO; VERTICES * VERTICES];
        for cell in 0..CELLS * CELLS {
            for half in 0..2 {
                let vertices = self.triangle(cell, half);
                let normal = self.plane_normal(vertices);
                for vertex in vertices {
                    sums[vertex] += normal;
                }
            }
        }
        sums.map(|sum| sum.normalize_or(DVec3::Y).as_vec3().into())
    }

    /// Returns the height of the ground at this many metres east and north of the block's corner.
    pub fn height_at(&self, east: f64, north: f64) -> f64 {
        let weights = self.weights_at(east, north);
        weights.iter().map(|&(vertex, weight)| f64::from(self.heights[vertex]) * weight).sum()
    }

    /// Returns the normal of the triangle under such a point, in a scene's axes.
    pub fn normal_at(&self, east: f64, north: f64) -> [f64; 3] {
        self.plane_normal(self.weights_at(east, north).map(|(vertex, _)| vertex)).into()
    }

    /// Returns the vertices of the triangle under such a point, each with its share of the point.
    pub fn weights_at(&self, east: f64, north: f64) -> [(usize, f64); 3] {
        let [(column, x), (row, y)] = [east, north].map(|metres| {
            let cells = metres / f64::from(CELL_SIZE);
            let whole = (cells as usize).min(CELLS - 1);
            (whole, cells - whole as f64)
        });
        let cell = column * CELLS + row;
        let (half, weights) = match self.splits_north_east(cell) {
            true if x >= y => (0, [1.0 - x, x - y, y]),
            true => (1, [1.0 - y, x, y - x]),
            false if x + y <= 1.0 => (0, [1.0 - x - y, x, y]),
            false => (1, [x + y - 1.0, 1.0 - x, 1.0 - y]),
        };
        let vertices = self.triangle(cell, half);
        [0, 1, 2].map(|index| (vertices[index], weights[index]))
    }

    fn triangle(&self, cell: usize, half: usize) -> [usize; 3] {
        let corners = Self::corners(cell);
        self.triangles(cell)[half].map(|corner| corners[corner as usize])
    }

    fn plane_normal(&self, vertices: [usize; 3]) -> DVec3 {
        let [a, b, c] = vertices.map(|vertex| DVec3::from(self.position(vertex).map(f64::from)));
        (b - a).cross(c - a).normalize_or(DVec3::Y)
    }
}
