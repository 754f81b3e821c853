//! Asheron's Call.

mod archives;
mod axes;
mod clips;
mod enums;
mod materials;
mod meshes;
mod models;
mod portal;

pub use archives::Dats;
pub use portal::{PortalIds, PortalSounds, Tunnel};
