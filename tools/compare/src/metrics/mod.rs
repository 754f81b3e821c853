//! Perceptual measures of how two pictures differ.
//!
//! The work is cut into tiles of one size and summed in one order, with plain IEEE arithmetic, so
//! the results depend on neither the machine nor the number of threads.

mod colour;
mod features;
mod filter;
mod flip;
mod heat;
mod maths;
mod ssim;
mod tile;

pub use flip::FlipMap;
pub use ssim::Ssim;

/// FLIP's default viewer: 0.7 m from a screen 0.7 m and 3840 pixels wide.
const PIXELS_PER_DEGREE: f64 = 67.020645;
