//! Drawing in two dimensions: text, plots of timelines, and contact sheets.

mod canvas;
mod plot;
mod sheet;

pub(crate) use canvas::Canvas;
pub use plot::plot;
pub use sheet::contact_sheet;
