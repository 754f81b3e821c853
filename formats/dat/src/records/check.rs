//! What the records' checks share: their result, their context and the common tests.

use std::collections::BTreeMap;

use super::Frame;
use crate::{Fault, Id};

/// Something wrong with a record that decodes. It is not part of the stable interface.
#[derive(Debug, PartialEq)]
pub enum Flaw {
    /// Bytes at a known offset, such as an image's pixels, cannot be used.
    Bytes(Fault),
    /// The fields say something that cannot be true.
    Meaning(String),
}

impl From<String> for Flaw {
    fn from(problem: String) -> Self {
        Flaw::Meaning(problem)
    }
}

/// What a record's check needs to know of other records. It is not part of the stable interface.
///
/// A record that is missing here is absent or corrupt, which is reported by itself. The checks that
/// would need it therefore pass.
#[derive(Debug, Default)]
pub struct CheckContext {
    /// The number of colours in each Palette.
    pub(crate) palette_lengths: BTreeMap<Id, usize>,
    /// For each Environment, the key of each shape and the number of surfaces that the shape needs.
    pub(super) room_shapes: BTreeMap<Id, Vec<(u32, usize)>>,
}

impl CheckContext {
    /// Takes over what another context has gathered.
    pub fn merge(&mut self, other: Self) {
        self.palette_lengths.extend(other.palette_lengths);
        self.room_shapes.extend(other.room_shapes);
    }
}

/// Fails on the first number that is infinite or NaN.
pub(super) fn finite<'a>(numbers: impl IntoIterator<Item = &'a f32>) -> Result<(), Flaw> {
    match numbers.into_iter().find(|number| !number.is_finite()) {
        Some(found) => Err(format!("found {found}, expected finite numbers").into()),
        None => Ok(()),
    }
}

/// Fails on the first frame whose origin or rotation is not finite.
pub(super) fn finite_frames<'a>(frames: impl IntoIterator<Item = &'a Frame>) -> Result<(), Flaw> {
    for Frame { origin, rotation } in frames {
        finite(origin)?;
        finite(rotation)?;
    }
    Ok(())
}
