//! FLIP's colour pipeline: blur as the eye does, then measure in a uniform space.

use std::array::from_fn;
use std::f64::consts::PI;

use warpkit_scene::Image;

use super::PIXELS_PER_DEGREE;
use super::filter::{Kernel, Scratch, bell, total};
use super::maths::{cbrt, larger, pow, smaller};
use super::tile::{MARGIN, Row, Tile, WIDTH, WideRow};
use crate::simd::vectorised;

type Matrix = [[f32; 3]; 3];

/// The D65 white point.
const WHITE: [f32; 3] = [0.950_428_55, 1.0, 1.088_900_4];
const RGB_TO_XYZ: Matrix = [
    [0.412_386_56, 0.357_591_5, 0.180_450_5],
    [0.212_636_82, 0.715_183, 0.072_180_2],
    [0.019_330_62, 0.119_197_16, 0.950_372_6],
];
const XYZ_TO_RGB: Matrix = [
    [3.241_003_3, -1.537_399, -0.498_615_86],
    [-0.969_224_33, 1.875_93, 0.041_554_224],
    [0.055_639_423, -0.204_011_2, 1.057_149],
];

/// The paper's q_c.
const EXPONENT: f32 = 0.7;
/// The paper's p_c and p_t: this share of the largest distance maps to this error.
const KNEE: (f32, f32) = (0.4, 0.95);

/// The planes Y, X - Y and Y - Z, relative to white. This is YCxCz without its scales and offset,
/// which do not affect a blur and would be undone afterwards.
pub(super) type Opponents = [Vec<WideRow>; 3];

pub(super) struct Colour {
    linear: [f32; 256],
    // These two kernels stop at a radius of 5. The paper's further taps weigh less than 3e-7
    // together.
    achromatic: Kernel<6>,
    red_green: Kernel<6>,
    /// A sum of two Gaussians, which is separable only term by term.
    blue_yellow: [Kernel<11>; 2],
    /// The distance from green to blue, which is the largest that there is.
    largest_distance: f32,
}

impl Colour {
    pub(super) fn new() -> Self {
        let sigma = |b: f64| (b / (2.0 * PI * PI)).sqrt() * PIXELS_PER_DEGREE;
        // Each of the two passes applies the square root of a term's height.
        let terms = [(34.1, 0.04), (13.5, 0.025)]
            .map(|(a, b)| bell(sigma(b)).map(|weight| weight * (a * (PI / b).sqrt()).sqrt()));
        let volume: f64 = terms.iter().map(|&term| total(term) * total(term)).sum();
        let mut scratch = Scratch::new();
        let [green, blue] = [1, 2].map(|primary| {
            let mut colours = from_fn(|c| [RGB_TO_XYZ[c][primary] / WHITE[c]; WIDTH]);
            to_hunt_lab(&mut colours, &mut scratch);
            colours
        });
        let mut largest = [0.0; WIDTH];
        distances(&green, &blue, &mut scratch, &mut largest);
        Self {
            linear: from_fn(|code| decode_srgb(code as f64 / 255.0) as f32),
            achromatic: Kernel::gaussian(sigma(0.0047)),
            red_green: Kernel::gaussian(sigma(0.0053)),
            blue_yellow: terms.map(|term| Kernel::new(term.map(|weight| weight / volume.sqrt()))),
            largest_distance: largest[0],
        }
    }

    pub(super) fn load(&self, image: &Image, tile: &Tile, planes: &mut Opponents) {
        let [luminance, red_green, blue_yellow] = planes;
        for (row, pixels) in tile.pixels(image, MARGIN).enumerate() {
            let (r, g, b) = (&mut luminance[row], &mut red_green[row], &mut blue_yellow[row]);
            // Look-ups do not vectorise, so they get a loop of their own.
            for (i, pixel) in pixels.iter().enumerate() {
                let linear = |channel: usize| self.linear[usize::from(pixel[channel])];
                (r[i], g[i], b[i]) = (linear(0), linear(1), linear(2));
            }
            vectorised(
                #[inline(always)]
                || {
                    for i in 0..pixels.len() {
                        let [x, y, z] = to_relative_xyz([r[i], g[i], b[i]]);
                        (r[i], g[i], b[i]) = (y, x - y, y - z);
                    }
                },
            );
        }
    }

    /// Finds the differences of two rows of perceived colours, from 0 to 1.
    pub(super) fn differences(
        &self,
        a: &[Row; 3],
        b: &[Row; 3],
        scratch: &mut Scratch,
        out: &mut Row,
    ) {
        distances(a, b, scratch, out);
        let knee = KNEE.0 * self.largest_distance;
        let (steep, gentle) = (KNEE.1 / knee, (1.0 - KNEE.1) / (self.largest_distance - knee));
        for distance in out {
            *distance = smaller(*distance * steep, KNEE.1 + (*distance - knee) * gentle);
        }
    }

    /// Finds the colours that the eye sees along row `y` of the planes.
    pub(super) fn perceive(
        &self,
        planes: &Opponents,
        y: usize,
        scratch: &mut Scratch,
        out: &mut [Row; 3],
    ) {
        let Scratch { wide, rows: [narrow, _] } = scratch;
        self.achromatic.blur(&planes[0], y, wide, &mut out[0]);
        self.red_green.blur(&planes[1], y, wide, &mut out[1]);
        self.blue_yellow[0].blur(&planes[2], y, wide, &mut out[2]);
        self.blue_yellow[1].blur(&planes[2], y, wide, narrow);
        vectorised(
            #[inline(always)]
            || opponents_to_xyz(out, narrow),
        );
        vectorised(
            #[inline(always)]
            || to_hunt_lab(out, scratch),
        );
    }
}

/// Turns blurred opponents into XYZ relative to white. `narrow` is the second term of the third one.
#[inline(always)]
fn opponents_to_xyz([first, second, third]: &mut [Row; 3], narrow: &Row) {
    for i in 0..WIDTH {
        let y = first[i];
        let (x, z) = (y + second[i], y - (third[i] + narrow[i]));
        let [r, g, b] = transform(&XYZ_TO_RGB, [x * WHITE[0], y, z * WHITE[2]]);
        // Blurring the channels unequally can leave the gamut.
        let clamp = |value| smaller(larger(value, 0.0), 1.0);
        [first[i], second[i], third[i]] = to_relative_xyz([clamp(r), clamp(g), clamp(b)]);
    }
}

fn decode_srgb(value: f64) -> f64 {
    if value <= 0.04045 { value / 12.92 } else { libm::pow((value + 0.055) / 1.055, 2.4) }
}

#[inline(always)]
fn transform(matrix: &Matrix, [a, b, c]: [f32; 3]) -> [f32; 3] {
    let dot = |row: [f32; 3]| row[0] * a + row[1] * b + row[2] * c;
    [dot(matrix[0]), dot(matrix[1]), dot(matrix[2])]
}

#[inline(always)]
fn to_relative_xyz(rgb: [f32; 3]) -> [f32; 3] {
    let [x, y, z] = transform(&RGB_TO_XYZ, rgb);
    [x * (1.0 / WHITE[0]), y, z * (1.0 / WHITE[2])]
}

/// Turns XYZ relative to white into L*a*b*, with chroma scaled by lightness for the Hunt effect.
#[inline(always)]
fn to_hunt_lab(colours: &mut [Row; 3], scratch: &mut Scratch) {
    for row in colours.iter_mut() {
        apply_lab_curve(row, scratch);
    }
    let [first, second, third] = colours;
    for i in 0..WIDTH {
        let (x, y, z) = (first[i], second[i], third[i]);
        let lightness = 116.0 * y - 16.0;
        first[i] = lightness;
        second[i] = 5.0 * lightness * (x - y);
        third[i] = 2.0 * lightness * (y - z);
    }
}

#[inline(always)]
fn apply_lab_curve(row: &mut Row, scratch: &mut Scratch) {
    const DELTA: f32 = 6.0 / 29.0;
    const TOE: f32 = DELTA * DELTA * DELTA;
    let [above, roots] = &mut scratch.rows;
    for i in 0..WIDTH {
        above[i] = larger(row[i], TOE);
    }
    cbrt(above, roots);
    // Below the toe the curve is its tangent there.
    for i in 0..WIDTH {
        row[i] = roots[i] + (row[i] - above[i]) * (1.0 / (3.0 * DELTA * DELTA));
    }
}

/// Finds the HyAB distance, compressed.
fn distances(one: &[Row; 3], other: &[Row; 3], scratch: &mut Scratch, out: &mut Row) {
    let row = &mut scratch.rows[0];
    vectorised(
        #[inline(always)]
        || {
            for (i, distance) in row.iter_mut().enumerate() {
                let apart = |channel: usize| one[channel][i] - other[channel][i];
                *distance = apart(0).abs() + (apart(1) * apart(1) + apart(2) * apart(2)).sqrt();
            }
        },
    );
    pow(row, &[EXPONENT; WIDTH], out);
}
