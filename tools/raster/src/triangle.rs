//! A triangle's edges and gradients, relative to a corner of the area being drawn.

use crate::vertex::{SUBPIXEL_BITS, SUBPIXELS, Vertex};

pub(crate) type Corners<'a> = [&'a Vertex; 3];

/// Twice the area in square sub-pixels. Positive if the corners run clockwise in the picture.
#[inline(always)]
pub(crate) fn doubled_area([a, b, c]: Corners) -> i64 {
    i64::from(b.x - a.x) * i64::from(c.y - a.y) - i64::from(c.x - a.x) * i64::from(b.y - a.y)
}

/// Pixels, both ends included.
#[derive(Clone, Copy)]
pub(crate) struct Rect {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl Rect {
    pub(crate) fn at(left: i32, top: i32, [width, height]: [i32; 2]) -> Self {
        Self { left, top, right: left + width - 1, bottom: top + height - 1 }
    }

    /// The pixels of `self` whose centres are within the triangle's bounding box, if any.
    #[inline(always)]
    pub(crate) fn under(self, [a, b, c]: Corners) -> Option<Rect> {
        let first = |low: i32| (low + SUBPIXELS / 2 - 1) >> SUBPIXEL_BITS;
        let last = |high: i32| (high - SUBPIXELS / 2) >> SUBPIXEL_BITS;
        let rect = Rect {
            left: first(a.x.min(b.x).min(c.x)).max(self.left),
            top: first(a.y.min(b.y).min(c.y)).max(self.top),
            right: last(a.x.max(b.x).max(c.x)).min(self.right),
            bottom: last(a.y.max(b.y).max(c.y)).min(self.bottom),
        };
        (rect.left <= rect.right && rect.top <= rect.bottom).then_some(rect)
    }
}

#[inline(always)]
fn centre(pixel: i32) -> i32 {
    pixel * SUBPIXELS + SUBPIXELS / 2
}

/// The pixel (x, y) from the origin is inside when start + dx·x + dy·y ≥ 0.
#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub start: i32,
    pub dx: i32,
    pub dy: i32,
}

impl Edge {
    /// The edges of a clockwise triangle, for a tile or less around the origin.
    ///
    /// Steps are at most 2²³, so a tile spans less than 2³⁰. A start beyond ±2³⁰ therefore has one
    /// sign over the whole tile, and can be capped there to fit 32 bits.
    #[inline(always)]
    pub(crate) fn all([a, b, c]: Corners, left: i32, top: i32) -> [Edge; 3] {
        let edge = |from: &Vertex, to: &Vertex| {
            let (dx, dy) = (from.y - to.y, to.x - from.x);
            let is_top_or_left = dx > 0 || (dx == 0 && dy > 0);
            let exact = i64::from(dx) * i64::from(centre(left) - from.x)
                + i64::from(dy) * i64::from(centre(top) - from.y)
                - i64::from(!is_top_or_left);
            Edge { start: (exact >> SUBPIXEL_BITS).clamp(-1 << 30, 1 << 30) as i32, dx, dy }
        };
        [edge(a, b), edge(b, c), edge(c, a)]
    }

    /// The highest value within a square of pixels at the origin.
    #[inline(always)]
    pub(crate) fn best(&self, side: i32) -> i32 {
        self.start + (self.dx.max(0) + self.dy.max(0)) * (side - 1)
    }
}

/// Quantities that are start + dx·x + dy·y at the pixel (x, y) from the origin.
#[derive(Clone, Copy)]
pub(crate) struct Gradients<const N: usize = 4> {
    pub start: [f32; N],
    pub dx: [f32; N],
    pub dy: [f32; N],
}

impl<const N: usize> Gradients<N> {
    #[inline(always)]
    pub(crate) fn at(&self, [x, y]: [i32; 2]) -> [f32; N] {
        let mut values = self.start;
        for (index, value) in values.iter_mut().enumerate() {
            *value = (*value + self.dy[index] * y as f32) + self.dx[index] * x as f32;
        }
        values
    }
}

/// The weights of the second and third corner, each as start, dx and dy.
pub(crate) struct Weights([[f64; 3]; 2]);

impl Weights {
    #[inline(always)]
    pub(crate) fn new(corners @ [a, b, c]: Corners, left: i32, top: i32) -> Self {
        let scale = 1.0 / doubled_area(corners) as f64;
        let (x, y) = (f64::from(centre(left) - a.x), f64::from(centre(top) - a.y));
        let weight = |dx: i32, dy: i32| {
            let (dx, dy) = (f64::from(dx) * scale, f64::from(dy) * scale);
            [dx * x + dy * y, dx * f64::from(SUBPIXELS), dy * f64::from(SUBPIXELS)]
        };
        Self([weight(c.y - a.y, a.x - c.x), weight(a.y - b.y, b.x - a.x)])
    }

    #[inline(always)]
    pub(crate) fn gradients<const N: usize>(
        &self,
        [a, b, c]: Corners,
        values: impl Fn(&Vertex) -> [f64; N],
    ) -> Gradients<N> {
        let ([second, third], a, b, c) = (self.0, values(a), values(b), values(c));
        let mut gradients = Gradients { start: [0.0; N], dx: [0.0; N], dy: [0.0; N] };
        for i in 0..N {
            let term = |index: usize| second[index] * (b[i] - a[i]) + third[index] * (c[i] - a[i]);
            (gradients.start[i], gradients.dx[i], gradients.dy[i]) =
                ((a[i] + term(0)) as f32, term(1) as f32, term(2) as f32);
        }
        gradients
    }
}
