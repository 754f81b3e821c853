//! Jobs on pictures and timelines: drawing, comparing and fitting them.

pub(crate) mod capture;
pub mod diff;
pub mod fit;
pub(crate) mod pairs;
pub mod render;
pub(crate) mod report_folder;
pub(crate) mod scene_file;
pub mod sheet;
pub mod timeline;
