//! The real binary, run in throwaway folders.

mod bad_archives;
mod bad_records;
mod build;
mod captures;
mod client_frames;
mod diff;
mod dungeons;
mod engines;
mod extract;
mod golden;
mod harness;
mod inputs;
mod interruptions;
mod limits;
mod manual;
mod mistakes;
mod people;
mod portal;
mod reference;
mod release;
mod sequences;
mod setups;
mod surfaces;
mod timeline;
mod verify;
mod warp;
