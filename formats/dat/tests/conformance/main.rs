//! Checks the crate against archives that another implementation wrote, since our own writer could
//! share our reader's mistakes.
//!
//! Set `WARPKIT_CONFORMANCE` to the `conformance` folder, and pass `--include-ignored`.

mod archives;
mod compare;
mod every_entry;
mod fields;
mod game_tables;
mod interface;
mod pixels;
mod records;
mod reference;
mod samples;
mod text;
mod world;
