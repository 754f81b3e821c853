//! From model space to clip space, and from there to the sub-pixel grid.

use crate::Draw;

pub(crate) const SUBPIXEL_BITS: u32 = 8;
pub(crate) const SUBPIXELS: i32 = 1 << SUBPIXEL_BITS;
/// Triangles are cut at the sides only where they reach this many half-screens from the centre.
const GUARD_BAND: f64 = 2.0;
/// The planes that cut: near, far and the four of the guard band.
pub(crate) const PLANES: usize = 6;
/// The bit of a vertex that cannot be drawn at all.
pub(crate) const UNUSABLE: u16 = 1 << PLANES;

/// A vertex in clip space: x, y, z, w, u, v, the fog's share, then red, green, blue and alpha.
#[derive(Clone, Copy, Default)]
pub(crate) struct ClipVertex(pub [f64; 11]);

impl ClipVertex {
    #[inline]
    pub(crate) fn of(draw: &Draw, index: usize) -> Self {
        let [x, y, z] = draw.positions[index].map(f64::from);
        let m = &draw.matrix;
        let row = |r: usize| m[r] * x + m[r + 4] * y + m[r + 8] * z + m[r + 12];
        let [u, v] = [0, 1].map(|axis| f64::from(draw.uvs[index][axis] + draw.uv_offset[axis]));
        let [red, green, blue, alpha] =
            draw.colors.get(index).map_or([1.0; 4], |color| color.map(f64::from));
        let fog = draw.fog.map_or(0.0, |fog| fog.share_at(draw.positions[index]).into());
        Self([row(0), row(1), row(2), row(3), u, v, fog, red, green, blue, alpha])
    }

    pub(crate) fn with_color(mut self, color: [f32; 4]) -> Self {
        self.0[7..].copy_from_slice(&color.map(f64::from));
        self
    }

    /// Whether a triangle runs clockwise in the picture. This holds before clipping too, when a
    /// corner may lie behind the eye.
    pub(crate) fn run_clockwise(corners: [Self; 3]) -> bool {
        let [a, b, c] = corners.map(|Self([x, y, _, w, ..])| [x, y, w]);
        let minor = |i: usize, j: usize| b[i] * c[j] - b[j] * c[i];
        a[0] * minor(1, 2) + a[1] * minor(2, 0) + a[2] * minor(0, 1) < 0.0
    }

    /// Negative outside each plane.
    #[inline]
    pub(crate) fn distances(&self) -> [f64; PLANES] {
        let [x, y, z, w, ..] = self.0;
        let band = GUARD_BAND * w;
        [w + z, w - z, band + x, band - x, band + y, band - y]
    }

    /// Meaningful only inside the planes. The result is kept in the guard band whatever goes in.
    #[inline]
    pub(crate) fn project(&self, size: [i32; 2]) -> Vertex {
        let [x, y, z, w, u, v, fog, color @ ..] = self.0;
        let q = 1.0 / w;
        let snap = |device: f64, side: i32| {
            // Shifted to be positive, where truncating rounds down.
            let half = side * (SUBPIXELS / 2);
            let shifted = device.clamp(-GUARD_BAND, GUARD_BAND) + GUARD_BAND;
            (shifted * f64::from(half) + 0.5) as i32 - half * (GUARD_BAND as i32 - 1)
        };
        let fixed = |share: f64| (share * 65535.0 + 0.5) as u16;
        let finite = self.0.iter().sum::<f64>().is_finite();
        let beyond = (self.distances().iter().enumerate())
            .fold(0, |bits, (plane, &distance)| bits | u16::from(distance < 0.0) << plane);
        Vertex {
            x: snap(x * q, size[0]),
            y: snap(-y * q, size[1]),
            // The eye itself lies on every plane, and is outside none.
            outside: if finite && (w > 0.0 || beyond != 0) { beyond } else { UNUSABLE },
            nearness: ((w - z) * q) as f32,
            q: q as f32,
            uv: [u as f32, v as f32],
            fog: fixed(fog),
            color: color.map(fixed),
        }
    }
}

/// A vertex on the screen.
#[derive(Clone, Copy, Default)]
pub(crate) struct Vertex {
    /// In sub-pixels from the top left corner.
    pub x: i32,
    pub y: i32,
    /// A bit for each plane that it is outside of, or [`UNUSABLE`].
    pub outside: u16,
    /// The fog's share of the colour.
    pub fog: u16,
    /// 0 on the far plane and 2 on the near one. Reversed, a float has its precision where the
    /// perspective divide takes it away.
    pub nearness: f32,
    /// 1 / w.
    pub q: f32,
    pub uv: [f32; 2],
    pub color: [u16; 4],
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
