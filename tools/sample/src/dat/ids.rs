//! The ids of the sample's records. They are retail's, except for the palettes, which are unknown.

use warpkit_dat::Id;

pub(super) const MASTER_MAP: Id = Id(0x2500_0000);
pub(super) const UI_ASSET_MAP: Id = Id(0x2500_0010);

pub(super) const HALF_RING: Id = Id(0x0100_080B);
pub(super) const TUNNEL: Id = Id(0x0200_0306);
pub(super) const TUNNEL_ANIMATION: Id = Id(0x0300_05AC);

pub(super) const WALL_SURFACE: Id = Id(0x0800_0C32);
pub(super) const WALL_TEXTURE: Id = Id(0x0500_01B2);
pub(super) const WALL_IMAGE: Id = Id(0x0600_4D8C);
pub(super) const WALL_PALETTE: Id = Id(0x0400_0001);

pub(super) const WISP_SURFACE: Id = Id(0x0800_0C31);
pub(super) const WISP_TEXTURE: Id = Id(0x0500_0E0F);
pub(super) const WISP_HIGHRES_IMAGE: Id = Id(0x0600_3F29);
pub(super) const WISP_IMAGE: Id = Id(0x0600_3F2A);
pub(super) const WISP_PALETTE: Id = Id(0x0400_0002);

pub(super) const UI_SOUNDS: Id = Id(0x2000_004B);
pub(super) const ENTER_WAVE: Id = Id(0x0A00_0246);
pub(super) const EXIT_WAVE: Id = Id(0x0A00_0245);
pub(super) const DRONE_WAVE: Id = Id(0x0A00_0316);
