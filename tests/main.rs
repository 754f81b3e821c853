//! The real binary, run in throwaway folders.

mod bad_archives;
mod diff;
mod golden;
mod harness;
mod portal;
mod reference;
mod verify;
mod warp;
