//! Noise that tiles. It comes from an integer hash, so it is the same on every machine.

/// A number from 0 up to 1 for each point of a lattice.
pub(crate) fn random(seed: u32, x: u32, y: u32) -> f32 {
    let mut hash =
        seed.wrapping_mul(0x9E37_79B9) ^ x.wrapping_mul(0x85EB_CA6B) ^ y.wrapping_mul(0xC2B2_AE35);
    hash = (hash ^ hash >> 16).wrapping_mul(0x7FEB_352D);
    hash = (hash ^ hash >> 15).wrapping_mul(0x846C_A68B);
    (hash >> 8) as f32 / (1 << 24) as f32
}

/// Eases from 0 at `low` to 1 at `high`.
pub(crate) fn smoothstep(low: f32, high: f32, value: f32) -> f32 {
    let t = ((value - low) / (high - low)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// Gradient noise, from about -1 to 1, that repeats with a period of 1 on both axes.
pub(crate) struct Noise {
    columns: usize,
    rows: usize,
    gradients: Vec<[f32; 2]>,
}

impl Noise {
    /// Unequal counts of cells stretch the pattern into streaks.
    pub(crate) fn new(seed: u32, columns: usize, rows: usize) -> Self {
        let gradient = |cell| {
            let angle = std::f32::consts::TAU * random(seed, cell as u32, 0);
            [libm::cosf(angle), libm::sinf(angle)].map(|part| part * 1.5)
        };
        Self { columns, rows, gradients: (0..columns * rows).map(gradient).collect() }
    }

    pub(crate) fn at(&self, u: f32, v: f32) -> f32 {
        let (left, right, x) = cell(u, self.columns);
        let (top, bottom, y) = cell(v, self.rows);
        let along = |row: usize, y: f32| {
            let start = row * self.columns;
            let (a, b) = (self.gradients[start + left], self.gradients[start + right]);
            blend(a[0] * x + a[1] * y, b[0] * (x - 1.0) + b[1] * y, x)
        };
        blend(along(top, y), along(bottom, y - 1.0), y)
    }
}

/// Layers of [`Noise`], each twice as fine as the last.
pub(crate) struct Fractal {
    layers: Vec<Noise>,
    /// The strength of each layer, as a share of that of the one before.
    falloff: f32,
}

impl Fractal {
    /// The first layer has `cells` cells along each side.
    pub(crate) fn new(seed: u32, cells: usize, layers: u32, falloff: f32) -> Self {
        let layer = |index| Noise::new(seed + index, cells << index, cells << index);
        Self { layers: (0..layers).map(layer).collect(), falloff }
    }

    pub(crate) fn at(&self, u: f32, v: f32) -> f32 {
        let (mut sum, mut strength) = (0.0, 1.0);
        for layer in &self.layers {
            sum += strength * layer.at(u, v);
            strength *= self.falloff;
        }
        sum
    }
}

/// The lattice lines on either side of `place`, and how far it is past the first.
fn cell(place: f32, count: usize) -> (usize, usize, f32) {
    let scaled = (place - place.floor()) * count as f32;
    let first = scaled as usize;
    (first % count, (first + 1) % count, scaled - first as f32)
}

/// The blend is quintic, because a cubic's jump in curvature would make the lattice visible.
fn blend(from: f32, to: f32, t: f32) -> f32 {
    from + (to - from) * t * t * t * (t * (t * 6.0 - 15.0) + 10.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn noise_is_continuous_across_the_edges_of_its_tile() {
        let noise = Noise::new(1, 3, 7);
        for place in [0.1, 0.45, 0.8] {
            assert!((noise.at(-1e-4, place) - noise.at(1e-4, place)).abs() < 0.01);
            assert!((noise.at(place, 0.9999) - noise.at(place, 1.0001)).abs() < 0.01);
        }
    }
}
