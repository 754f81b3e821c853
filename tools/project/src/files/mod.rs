//! Reading and writing files safely. Nothing here knows a game.

pub(crate) mod batch;
pub(crate) mod listing;
pub(crate) mod names;
pub(crate) mod output;
pub(crate) mod ownership;
pub(crate) mod shell;
pub(crate) mod text;
