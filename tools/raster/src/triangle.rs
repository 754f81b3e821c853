//! A triangle's edges and gradients, relative to a corner of the area being drawn.

use crate::vertex::{Point, SUBPIXEL_BITS, SUBPIXELS, Vertex};

pub(crate) type Corners<'a> = [&'a Vertex; 3];
pub(crate) type Outline = [Point; 3];

#[inline(always)]
pub(crate) fn outline_of([a, b, c]: Corners) -> Outline {
    [a.point, b.point, c.point]
}

/// Twice the area in square sub-pixels. Positive if the corners run clockwise in the picture.
#[inline(always)]
pub(crate) fn doubled_area([a, b, c]: Outline) -> i64 {
    i64::from(b.x - a.x) * i64::from(c.y - a.y) - i64::from(c.x - a.x) * i64::from(b.y - a.y)
}

/// Whether a clockwise triangle's height over its longest side is more than about `pixels`.
pub(crate) fn is_thicker_than(outline @ [a, b, c]: Outline, pixels: i32) -> bool {
    let length = |from: Point, to: Point| (to.x - from.x).abs().max((to.y - from.y).abs());
    let longest = length(a, b).max(length(b, c)).max(length(c, a));
    doubled_area(outline) > i64::from(longest) * i64::from(pixels * SUBPIXELS)
}

/// Pixels, both ends included.
#[derive(Clone, Copy, Default)]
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

    /// The pixels of `self` whose centres are within the triangle's bounding box.
    #[inline(always)]
    pub(crate) fn under(self, [a, b, c]: Outline) -> Rect {
        let first = |low: i32| (low + SUBPIXELS / 2 - 1) >> SUBPIXEL_BITS;
        let last = |high: i32| (high - SUBPIXELS / 2) >> SUBPIXEL_BITS;
        Rect {
            left: first(a.x.min(b.x).min(c.x)).max(self.left),
            top: first(a.y.min(b.y).min(c.y)).max(self.top),
            right: last(a.x.max(b.x).max(c.x)).min(self.right),
            bottom: last(a.y.max(b.y).max(c.y)).min(self.bottom),
        }
    }

    #[inline(always)]
    pub(crate) fn is_empty(self) -> bool {
        (self.right - self.left) | (self.bottom - self.top) < 0
    }
}

#[inline(always)]
fn centre(pixel: i32) -> i32 {
    pixel * SUBPIXELS + SUBPIXELS / 2
}

/// The pixel (x, y) from the origin is inside when start + dx·x + dy·y ≥ 0.
#[derive(Clone, Copy, Default)]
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
    pub(crate) fn all([a, b, c]: Outline, left: i32, top: i32) -> [Edge; 3] {
        let relative =
            |corner: Point| [i64::from(corner.x - centre(left)), i64::from(corner.y - centre(top))];
        let (a, b, c) = (relative(a), relative(b), relative(c));
        [Edge::between(a, b), Edge::between(b, c), Edge::between(c, a)]
    }

    #[inline(always)]
    fn between([from_x, from_y]: [i64; 2], [to_x, to_y]: [i64; 2]) -> Edge {
        let (dx, dy) = (from_y - to_y, to_x - from_x);
        // The sign of dx decides, and that of dy only if dx is 0.
        let is_top_or_left = (dx << 32) + dy > 0;
        let exact = from_x * to_y - from_y * to_x - i64::from(!is_top_or_left);
        Edge {
            start: (exact >> SUBPIXEL_BITS).clamp(-1 << 30, 1 << 30) as i32,
            dx: dx as i32,
            dy: dy as i32,
        }
    }

    #[inline(always)]
    pub(crate) fn at(&self, x: i32, y: i32) -> i32 {
        self.start + self.dx * x + self.dy * y
    }

    /// The highest value within a square of pixels at the origin.
    #[inline(always)]
    pub(crate) fn best(&self, side: i32) -> i32 {
        self.start + (self.dx.max(0) + self.dy.max(0)) * (side - 1)
    }

    /// The lowest value within such a square.
    #[inline(always)]
    pub(crate) fn worst(&self, side: i32) -> i32 {
        self.start + (self.dx.min(0) + self.dy.min(0)) * (side - 1)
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
    pub(crate) const ZERO: Self = Self { start: [0.0; N], dx: [0.0; N], dy: [0.0; N] };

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
#[derive(Clone, Copy, Default)]
pub(crate) struct Weights([[f64; 3]; 2]);

impl Weights {
    #[inline(always)]
    pub(crate) fn new(outline: Outline, left: i32, top: i32) -> Self {
        Self::with_area(outline, doubled_area(outline) as f64, left, top)
    }

    #[inline(always)]
    pub(crate) fn with_area([a, b, c]: Outline, doubled_area: f64, left: i32, top: i32) -> Self {
        let scale = 1.0 / doubled_area;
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
        self.gradients_between([values(a), values(b), values(c)])
    }

    #[inline(always)]
    pub(crate) fn gradients_between<const N: usize>(
        &self,
        [a, b, c]: [[f64; N]; 3],
    ) -> Gradients<N> {
        let [second, third] = self.0;
        let mut gradients = Gradients::ZERO;
        for i in 0..N {
            let term = |index: usize| second[index] * (b[i] - a[i]) + third[index] * (c[i] - a[i]);
            (gradients.start[i], gradients.dx[i], gradients.dy[i]) =
                ((a[i] + term(0)) as f32, term(1) as f32, term(2) as f32);
        }
        gradients
    }
}
