//! VGF and VMF, the text forms of BGF and BMF.

mod read;
mod syntax;
mod write;

pub(crate) use read::read;
pub(crate) use syntax::has_magic;
pub(crate) use write::write;

use crate::geometry::Layout;

/// The words of the VERTEX specifier. Only the first and the last have been seen in a file.
const VERTEX_PARTS: [(&str, u16); 4] = [
    ("NORMALS", Layout::NORMAL),
    ("RGBA", Layout::RGBA),
    ("LUMINANCE", Layout::LUMINANCE),
    ("2D_TEXTURE", Layout::UV),
];
