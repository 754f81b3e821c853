//! Asheron's Call.

mod archives;
mod attachments;
mod axes;
mod clips;
mod dungeons;
mod enums;
mod materials;
mod meshes;
mod models;
mod motions;
mod opening;
mod portal;
mod retail;
mod sounds;

pub use archives::Dats;
pub use portal::{PortalIds, PortalSounds, Tunnel};
