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
mod green;
mod handover;
mod harness;
mod inputs;
mod interruptions;
mod limits;
mod live_files;
mod manual;
mod mistakes;
mod notes;
#[cfg(unix)]
mod odd_names;
mod ownership;
mod people;
mod picture_files;
mod portal;
mod random_work;
mod reference;
mod release;
mod report_page;
mod sequences;
mod setups;
mod surfaces;
mod timeline;
mod verify;
mod warp;
