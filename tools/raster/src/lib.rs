//! A software rasterizer whose frames are the same bytes on every machine.
//!
//! A frame goes through two parallel stages: triangles are projected, clipped and sorted into
//! tiles, and then each tile is shaded in the cache and copied out. A pixel depends only on the
//! draws and on its own place, through exactly rounded operations in a fixed order. So neither the
//! vector width nor the number of threads can change it.
//!
//! The rules are OpenGL's: -w ≤ x, y, z ≤ w is visible, y is up, nearer pixels win, edges snap to
//! 1/256 pixel and ties follow the top-left rule. The target is rounded to 8 bits after each
//! triangle.
//!
//! ```
//! use warpkit_raster::{Draw, Renderer};
//! use warpkit_scene::Image;
//!
//! let positions = [[-1.0, -1.0, 0.0], [3.0, -1.0, 0.0], [-1.0, 3.0, 0.0]];
//! let mut draw = Draw::new(&positions, &[[0.0; 2]; 3], &[[0, 1, 2]]);
//! draw.tint = [1.0, 0.5, 0.0, 1.0];
//!
//! let mut frame = Image::filled(64, 48, [0; 4]);
//! Renderer::new()?.render(&[draw], [0, 0, 0], &mut frame)?;
//! assert_eq!(frame.pixel(10, 10), [255, 128, 0, 255]);
//! # Ok::<(), warpkit_raster::Error>(())
//! ```

mod bins;
mod clip;
mod color;
mod cover;
mod direct;
mod draw;
mod fog;
mod footprint;
mod group;
mod interpolate;
mod painter;
mod piece;
mod renderer;
mod sampler;
mod shade;
mod sieve;
mod simd;
mod source;
mod strip;
mod texture;
mod tile;
mod tiny;
mod triangle;
mod vertex;

pub use draw::{Cull, Draw, Filter};
pub use fog::Fog;
pub use renderer::Renderer;
pub use simd::Level;
pub use texture::Texture;

/// The longest side of a texture, or of a frame multiplied by its samples. The arithmetic on edges
/// would overflow beyond it.
pub const MAX_SIDE: u32 = 16_384;
/// The most samples along each axis of a pixel.
pub const MAX_SAMPLES: u32 = 8;
/// The most probes that anisotropic filtering takes for one sample.
pub const MAX_ANISOTROPY: u32 = 16;

/// Why nothing was drawn.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A frame or a texture is empty, or is larger than [`MAX_SIDE`].
    #[error(
        "a {what} of {width}x{height} is outside the size limit of 1 to {MAX_SIDE} on each side"
    )]
    Size {
        /// Whether it is a frame or a texture.
        what: &'static str,
        /// The width in texels or samples.
        width: u64,
        /// The height in texels or samples.
        height: u64,
    },
    /// The number of samples is 0, or is more than [`MAX_SAMPLES`].
    #[error("{0} samples are outside the limit of 1 to {MAX_SAMPLES} along each axis")]
    Samples(u32),
    /// A draw does not have one UV, or one colour, for each position.
    #[error("draw {draw} has {found} {what} for {expected} positions")]
    Attributes {
        /// The index of the draw.
        draw: usize,
        /// Whether the UVs or the colours are at fault.
        what: &'static str,
        /// How many of them the draw has.
        found: usize,
        /// How many positions the draw has.
        expected: usize,
    },
    /// A triangle refers to a vertex that does not exist.
    #[error("draw {draw} uses vertex {index}, but has only {count}")]
    Index {
        /// The index of the draw.
        draw: usize,
        /// The index of the missing vertex.
        index: u32,
        /// How many vertices the draw has.
        count: usize,
    },
    /// The environment variable `WARPKIT_SIMD` does not name a [`Level`].
    #[error("WARPKIT_SIMD is {0:?}; expected scalar, avx2, avx512 or neon")]
    UnknownLevel(String),
}

fn check_size(what: &'static str, (width, height): (u32, u32), samples: u32) -> Result<(), Error> {
    let [width, height] = [width, height].map(|side| u64::from(side) * u64::from(samples));
    if width.min(height) == 0 || width.max(height) > MAX_SIDE.into() {
        return Err(Error::Size { what, width, height });
    }
    Ok(())
}
