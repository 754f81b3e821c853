//! From model space to clip space, and from there to the sub-pixel grid.

use crate::Draw;

pub(crate) const SUBPIXEL_BITS: u32 = 8;
pub(crate) const SUBPIXELS: i32 = 1 << SUBPIXEL_BITS;
/// Triangles are cut at the sides only where they reach this many half-screens from the centre.
const GUARD_BAND: f64 = 2.0;
/// The planes that cut: near, far and the four of the guard band.
pub(crate) const PLANES: usize = 6;
/// The bit of a vertex that cannot be drawn at all.
pub(crate) const UNUSABLE: u32 = 1 << PLANES;

/// The x, y, z and w of a position in clip space.
#[inline(always)]
pub(crate) fn transform(matrix: &[f64; 16], [x, y, z]: [f32; 3]) -> [f64; 4] {
    let (x, y, z) = (f64::from(x), f64::from(y), f64::from(z));
    let row = |r: usize| matrix[r] * x + matrix[r + 4] * y + matrix[r + 8] * z + matrix[r + 12];
    [row(0), row(1), row(2), row(3)]
}

/// Negative outside each plane.
#[inline(always)]
pub(crate) fn distances([x, y, z, w]: [f64; 4]) -> [f64; PLANES] {
    let band = GUARD_BAND * w;
    [w + z, w - z, band + x, band - x, band + y, band - y]
}

/// Whether a triangle in clip space runs clockwise in the picture. This holds before clipping too,
/// when a corner may lie behind the eye.
#[inline(always)]
pub(crate) fn run_clockwise([a, b, c]: [[f64; 4]; 3]) -> bool {
    let minor = |i: usize, j: usize| b[i] * c[j] - b[j] * c[i];
    a[0] * minor(1, 3) + a[1] * minor(3, 0) + a[3] * minor(0, 1) < 0.0
}

/// A place on the screen, in sub-pixels from the top left corner.
#[derive(Clone, Copy, Default)]
pub(crate) struct Point {
    pub x: i32,
    pub y: i32,
}

impl Point {
    /// Meaningful only inside the planes. The result is kept in the guard band whatever goes in.
    /// There is no branch or cast here, so that a loop over positions compiles to vectors.
    #[inline(always)]
    fn of([x, y, _, w]: [f64; 4], size: [i32; 2]) -> Self {
        let q = 1.0 / w;
        let snap = |device: f64, side: i32| {
            let half = side * (SUBPIXELS / 2);
            let device = if device > -GUARD_BAND { device } else { -GUARD_BAND };
            let device = if device < GUARD_BAND { device } else { GUARD_BAND };
            let whole = floor_bits((device + GUARD_BAND) * f64::from(half) + 0.5);
            whole - half * (GUARD_BAND as i32 - 1)
        };
        Self { x: snap(x * q, size[0]), y: snap(-y * q, size[1]) }
    }
}

/// Rounds down a number from 0 to 2³¹. Unlike a cast, this compiles to vectors.
#[inline(always)]
fn floor_bits(number: f64) -> i32 {
    // Adding 2⁵² moves a whole number to the low bits of the float.
    (number.floor() + (1u64 << 52) as f64).to_bits() as i32
}

/// A bit for each plane that a position in clip space is outside of, or [`UNUSABLE`].
#[inline(always)]
pub(crate) fn outside(position @ [x, y, z, w]: [f64; 4]) -> u32 {
    let mut beyond = 0;
    for (plane, distance) in distances(position).into_iter().enumerate() {
        beyond |= u32::from(distance < 0.0) << plane;
    }
    // The eye itself lies on every plane, and is outside none.
    if (x + y + z + w).is_finite() & ((w > 0.0) | (beyond != 0)) { beyond } else { UNUSABLE }
}

/// A vertex in clip space: x, y, z, w, u, v, the fog's share, then red, green, blue and alpha.
#[derive(Clone, Copy, Default)]
pub(crate) struct ClipVertex(pub [f64; 11]);

impl ClipVertex {
    #[inline(always)]
    pub(crate) fn of(draw: &Draw, index: u32) -> Self {
        let (position, [u, v]) = (draw.positions[index as usize], draw.uvs[index as usize]);
        let [x, y, z, w] = transform(&draw.matrix, position);
        let (u, v) = (f64::from(u + draw.uv_offset[0]), f64::from(v + draw.uv_offset[1]));
        let fog = match &draw.fog {
            Some(fog) => fog.share_at(position).into(),
            None => 0.0,
        };
        let color = draw.colors.get(index as usize).copied().unwrap_or([1.0; 4]);
        Self([x, y, z, w, u, v, fog, 0.0, 0.0, 0.0, 0.0]).with_color(color)
    }

    #[inline(always)]
    pub(crate) fn with_color(mut self, color: [f32; 4]) -> Self {
        self.0[7..].copy_from_slice(&color.map(f64::from));
        self
    }

    #[inline(always)]
    pub(crate) fn position(&self) -> [f64; 4] {
        let [x, y, z, w, ..] = self.0;
        [x, y, z, w]
    }

    /// Whether the UV and the colour are finite. [`outside`] tells this of the position.
    #[inline(always)]
    pub(crate) fn has_finite_attributes(&self) -> bool {
        let [.., u, v, _, red, green, blue, alpha] = self.0;
        ((u + v) + (red + green) + (blue + alpha)).is_finite()
    }

    /// Completes the vertex, whose position has been projected already.
    #[inline(always)]
    pub(crate) fn at(&self, Projection { point, nearness, q }: Projection) -> Vertex {
        let [.., u, v, fog, red, green, blue, alpha] = self.0;
        let fixed = |share: f64| {
            let scaled = share * 65535.0 + 0.5;
            let scaled = if scaled > 0.0 { scaled } else { 0.0 };
            floor_bits(if scaled < 65535.0 { scaled } else { 65535.0 }) as u16
        };
        Vertex {
            point,
            nearness,
            q,
            uv: [u as f32, v as f32],
            color: [fixed(red), fixed(green), fixed(blue), fixed(alpha)],
            fog: fixed(fog),
        }
    }
}

/// The part of a [`Vertex`] that depends on its position alone.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(crate) struct Projection {
    pub point: Point,
    nearness: f32,
    q: f32,
}

impl Projection {
    #[inline(always)]
    pub(crate) fn of(position @ [_, _, z, w]: [f64; 4], size: [i32; 2]) -> Self {
        let q = 1.0 / w;
        Self { point: Point::of(position, size), nearness: ((w - z) * q) as f32, q: q as f32 }
    }
}

/// A vertex on the screen.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(crate) struct Vertex {
    pub point: Point,
    /// 0 on the far plane and 2 on the near one. Reversed, a float has its precision where the
    /// perspective divide takes it away.
    pub nearness: f32,
    /// 1 / w.
    pub q: f32,
    pub uv: [f32; 2],
    pub color: [u16; 4],
    /// The fog's share of the colour.
    pub fog: u16,
}

impl Vertex {
    /// Nearness, q, and the UV times q. These run straight across the screen.
    #[inline(always)]
    pub(crate) fn quantities(&self) -> [f64; 4] {
        let q = f64::from(self.q);
        [self.nearness.into(), q, f64::from(self.uv[0]) * q, f64::from(self.uv[1]) * q]
    }

    /// The fog's share times q.
    #[inline(always)]
    pub(crate) fn fog(&self) -> [f64; 1] {
        [f64::from(self.fog) * f64::from(self.q)]
    }

    /// The colour times q.
    #[inline(always)]
    pub(crate) fn colors(&self) -> [f64; 4] {
        let ([red, green, blue, alpha], q) = (self.color, f64::from(self.q));
        [f64::from(red) * q, f64::from(green) * q, f64::from(blue) * q, f64::from(alpha) * q]
    }
}
