//! Drawing in two dimensions: images, text, plots of timelines, and contact sheets.

mod canvas;
mod lettering;
mod picture;
mod plot;
mod sheet;

pub(crate) use canvas::Canvas;
pub use lettering::Lettering;
pub use picture::Picture;
pub use plot::plot;
pub use sheet::contact_sheet;
