//! Key bindings, and the actions that keys can be bound to.

use std::fmt;

use binrw::{BinRead, BinWrite, binrw};
use serde::Serialize;

use super::check::{CheckContext, Flaw};
use super::references::References;
use super::rules::Rules;
use super::{Bool8, Cuint, List, MapC, Pair, Text};
use crate::{Id, Kind};

/// The default key bindings.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct MasterInputMap {
    /// The record's own id.
    pub id: Id,
    /// The name of this set of bindings.
    pub name: Text,
    /// The identifier of this set of bindings.
    pub guid: Guid,
    /// The devices, which a control refers to by their position here.
    pub devices: List<InputDevice>,
    /// The controls that act as modifiers, as Shift does.
    pub modifier_keys: List<ModifierKey>,
    /// The bindings of each input map. The client switches input maps on and off as a whole.
    pub maps: List<Pair<List<InputBinding>>>,
}

impl Rules for MasterInputMap {
    fn list_references(&self, _: &mut References) {}

    fn check(&self, _: &CheckContext) -> Result<(), Flaw> {
        Ok(())
    }
}

/// A Windows GUID, as it is stored. It prints in the usual form, with hyphens.
#[binrw]
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Guid(pub [u8; 16]);

impl fmt::Display for Guid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The first three groups are little-endian numbers.
        const GROUPS: [&[usize]; 5] =
            [&[3, 2, 1, 0], &[5, 4], &[7, 6], &[8, 9], &[10, 11, 12, 13, 14, 15]];
        let digits = |group: &[usize]| -> String {
            group.iter().map(|&index| format!("{:02x}", self.0[index])).collect()
        };
        f.pad(&GROUPS.map(digits).join("-"))
    }
}

impl Serialize for Guid {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// A device that gives input.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct InputDevice {
    /// 1 is a keyboard, 2 a mouse, 3 a joystick and 4 a virtual device.
    pub device_type: u8,
    /// The identifier that DirectInput has for the device.
    pub guid: Guid,
}

/// A control that changes the meaning of others while it is held.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ModifierKey {
    /// The control, packed as in [`InputBinding::control`].
    pub control: u32,
    /// The bit that stands for this key in [`InputBinding::modifiers`].
    pub modifier: u32,
}

/// Ties a key, a button or an axis to an action.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct InputBinding {
    /// The lowest byte is the device's index, the next byte chooses a part of the control, and the
    /// upper half is its DirectInput code.
    pub control: u32,
    /// The bits of the modifier keys that must be held.
    pub modifiers: u32,
    /// Flags that say how the control must be operated.
    pub activation: u32,
    /// The action, which an [`ActionMap`] describes.
    pub action: u32,
}

/// The actions that keys can be bound to.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ActionMap {
    /// The record's own id.
    pub id: Id,
    /// The actions of each input map.
    pub maps: BucketMap<BucketMap<InputAction>>,
    /// The StringTable that has the actions' names and descriptions.
    pub string_table: Id,
    /// The conflicts of each input map.
    pub conflicts: MapC<InputConflicts>,
}

impl Rules for ActionMap {
    fn list_references(&self, references: &mut References) {
        references.add(self.string_table, &[Kind::StringTable]);
    }

    fn check(&self, _: &CheckContext) -> Result<(), Flaw> {
        Ok(())
    }
}

/// A hash table that stores its number of buckets, which plays no part in reading.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct BucketMap<V>
where
    V: for<'a> BinRead<Args<'a> = ()> + for<'a> BinWrite<Args<'a> = ()> + 'static,
{
    /// The number of hash buckets that the client allocates.
    #[br(map = |buckets: Cuint| buckets.into())]
    #[bw(try_map = |&buckets| Cuint::try_from(buckets as usize).or(Err("too many buckets")))]
    pub buckets: u32,
    /// The rows, in the file's order.
    pub pairs: List<Pair<V>, Cuint>,
}

/// Something that the player can do with a key.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct InputAction {
    /// A word that is always 0.
    pub unused_word: u32,
    /// A flag that the client ignores.
    pub unused_flag: Bool8,
    /// How the action follows its key: 1 is momentary, 2 toggles, 3 fires once, 4 repeats and 5 is
    /// continuous.
    pub toggle_type: u32,
    /// Numbers that the client ignores.
    pub unused_list: List<u32>,
    /// The group that the action belongs to.
    pub class: u32,
    /// The key of the action's name in the map's StringTable.
    pub name: u32,
    /// The key of the action's description in the map's StringTable.
    pub description: u32,
}

/// The input maps whose bindings conflict with those of one map.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct InputConflicts {
    /// The input map concerned, which repeats the row's key.
    pub map: u32,
    /// The maps that conflict with it.
    pub conflicting_maps: List<u32>,
}
