//! Jobs on pictures and timelines: drawing, comparing and fitting them.

#[doc(hidden)]
pub mod browse;
pub(crate) mod capture;
mod case_text;
pub mod diff;
pub mod fit;
pub(crate) mod pairs;
pub mod render;
pub(crate) mod report_folder;
pub(crate) mod scene_file;
pub mod sheet;
pub mod timeline;
