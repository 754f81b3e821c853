//! The records that even a perfect copy of the game lacks.

use warpkit_dat::{Id, Key};

use crate::Error;

/// Retail's records refer to these, but the game never shipped them: the mesh of Setups 0x02001C4F
/// and 0x02001C50, and a MotionTable.
const NEVER_SHIPPED: [Id; 2] = [Id(0x0100_4E29), Id(0x0900_0085)];

pub(super) fn was_never_shipped(key: Key) -> bool {
    matches!(key, Key::Portal(id) if NEVER_SHIPPED.contains(&id))
}

impl Error {
    /// Whether the error is about a record that the game never shipped. If so, the user's copy is
    /// not at fault, and no other copy would help.
    pub fn is_absent_in_retail(&self) -> bool {
        matches!(self, Error::Absent { key, .. } if was_never_shipped(*key))
    }
}
