//! The real binary, run in throwaway folders.

mod bad_archives;
mod harness;
mod portal;
mod reference;
mod warp;
