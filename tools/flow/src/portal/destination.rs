//! Where a player can be put, and the client's side of putting them there.

use serde::{Deserialize, Serialize};

const LANDBLOCK_METRES: f64 = 192.0;

/// A place and a heading.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Pose {
    /// The cell's id, `0xXXYYNNNN`, in which `XXYY` is the landblock and `NNNN` is a cell in it.
    pub cell: u32,
    /// Metres from the landblock's south-west corner.
    pub position: [f64; 3],
    /// The direction that the player faces, in degrees.
    pub heading: f64,
}

impl Pose {
    pub(crate) fn landblock(&self) -> u16 {
        (self.cell >> 16) as u16
    }

    pub(crate) fn is_indoors(&self) -> bool {
        self.cell & 0xFFFF >= 0x0100
    }

    pub(crate) fn is_well_formed(&self) -> bool {
        matches!(self.cell as u16, 0x0001..=0x0040 | 0x0100..=0xFFFD)
            && !self.landblock().to_be_bytes().contains(&0xFF)
    }

    pub(crate) fn distance(&self, other: &Pose) -> f64 {
        let in_world = |pose: &Pose| {
            let ([east, north], [x, y, z]) =
                (pose.landblock().to_be_bytes().map(f64::from), pose.position);
            [east * LANDBLOCK_METRES + x, north * LANDBLOCK_METRES + y, z]
        };
        crate::distance(in_world(self), in_world(other))
    }
}

/// The result of an attempt to place the player.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Outcome {
    /// The player now stands at the new position.
    Committed,
    /// Something else was in the way this time. A destination is tried again on the next tick.
    Contention,
    /// The position was refused. A destination is tried again on the next tick.
    Rejected,
    /// The attempt did not apply to the player's present state. A destination is tried again on the
    /// next tick.
    NotApplicable,
    /// The placement will be committed once its cell has loaded.
    Deferred,
}

/// What a [`Transit`](super::Transit) asks of the client.
pub trait World {
    /// Whether a landblock's collision data is resident.
    fn has_collision(&self, landblock: u16) -> bool;

    /// Whether an indoor cell is resident.
    fn has_cell(&self, cell: u32) -> bool;

    /// Returns `false` for a cell whose id is well formed, but which will never load.
    fn can_exist(&self, _cell: u32) -> bool {
        true
    }

    /// Tries to put the player there. After [`Outcome::Deferred`] it is asked again each tick.
    fn place(&mut self, pose: &Pose) -> Outcome;
}
