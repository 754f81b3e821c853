//! Writes scenes as glTF, sounds as WAV, and frames as PNG or GIF. The same input always gives the
//! same bytes.
//!
//! ```
//! use warpkit_scene::{Image, Node, Scene};
//!
//! let mut scene = Scene::named("empty");
//! scene.nodes.push(Node::new("root", None, None));
//! assert!(warpkit_export::glb(&scene)?.starts_with(b"glTF"));
//! assert!(warpkit_export::png(&Image::filled(4, 4, [255; 4]))?.starts_with(b"\x89PNG"));
//! # Ok::<(), warpkit_export::Error>(())
//! ```

mod bmfont;
mod gltf;
mod mix;
mod movie;
mod names;
mod pcm;
mod picture;
mod png_store;
mod seal;
mod wav;

#[doc(hidden)]
pub use bmfont::bmfont;
pub use gltf::{GltfOptions, SeparateGltf, glb, separate_gltf};
pub use mix::{Voice, mix};
pub use movie::{Movie, MovieFormat, MovieFrame};
#[doc(hidden)]
pub use names::is_device_stem;
pub use pcm::{Pcm, is_mp3};
pub use picture::{png, png_note, png_with_note};
#[doc(hidden)]
pub use png_store::PngStore;
#[doc(hidden)]
pub use seal::{is_sealed_copy_of, sealed};
pub use wav::wav;

/// Why something cannot be encoded. The message names the format and the problem.
#[derive(Debug, thiserror::Error)]
#[error("cannot encode {format}: {problem}")]
pub struct Error {
    format: &'static str,
    problem: String,
}

impl Error {
    fn new(format: &'static str, problem: impl ToString) -> Self {
        Self { format, problem: problem.to_string() }
    }
}
