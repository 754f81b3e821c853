//! The three kinds of Division file.

use std::path::Path;

use serde::Serialize;

/// What a Division file holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[non_exhaustive]
pub enum PodKind {
    /// A model: a BGF file, or its text form VGF.
    Geometry,
    /// A library of materials: a BMF file, or its text form VMF.
    Materials,
    /// A texture's image: a VTX file.
    Image,
}

impl PodKind {
    /// Every kind.
    pub const ALL: &[PodKind] = &[PodKind::Geometry, PodKind::Materials, PodKind::Image];

    /// The kind's name, as listings print it.
    pub fn name(self) -> &'static str {
        match self {
            PodKind::Geometry => "Geometry",
            PodKind::Materials => "Materials",
            PodKind::Image => "Image",
        }
    }

    /// Parses a kind's name or a file extension, in any letter case.
    pub fn from_name(name: &str) -> Option<PodKind> {
        match name.to_ascii_lowercase().as_str() {
            "geometry" | "bgf" | "vgf" => Some(PodKind::Geometry),
            "materials" | "bmf" | "vmf" => Some(PodKind::Materials),
            "image" | "vtx" => Some(PodKind::Image),
            _ => None,
        }
    }

    /// The kind that a file's extension names.
    pub(super) fn of_file(path: &Path) -> Option<PodKind> {
        Self::from_name(path.extension()?.to_str()?)
    }
}
