//! The facts that the table of record types can state about a type, and what follows from them.

use std::fmt;

use super::Record;
use crate::id::{LANDBLOCK_INFO, ROOMS};
use crate::{ArchiveKind, Id, Key, Kind};

/// The size in bytes of the largest record that is read or inflated.
pub const MAX_RECORD_BYTES: u64 = 128 << 20;

/// What the table says about a type. A row names only the facts that differ from [`Facts::USUAL`].
pub(super) struct Facts {
    /// The archive in which the game keeps such records.
    pub(super) home: ArchiveKind,
    /// The name that ACE uses for the type, where it differs from ours.
    pub(super) other_name: Option<&'static str>,
    /// An earlier type whose struct this type uses. The facts below are then taken from that type.
    pub(super) same_layout_as: Option<Kind>,
    /// The size in bytes of the largest record that is decoded.
    pub(super) size_limit: u64,
    /// Whether a record's first four bytes repeat its id.
    pub(super) starts_with_id: bool,
    /// The only types that a record can refer to, or `None` for any type. This lets a search for a
    /// record's users skip the large records that cannot be among them.
    pub(super) refers_to: Option<&'static [Kind]>,
    /// Whether other records are checked against records of this type. See `Rules::add_to_context`.
    pub(super) is_context: bool,
    /// Whether the layout is known from only one source. A record that does not fit such a layout
    /// is reported as unsupported, because the mistake may be in the layout.
    pub(super) has_one_source: bool,
}

impl Facts {
    pub(super) const USUAL: Facts = Facts {
        home: ArchiveKind::Portal,
        other_name: None,
        same_layout_as: None,
        // A record that consists of fields can grow a hundredfold when it is decoded and printed.
        size_limit: 8 << 20,
        starts_with_id: true,
        refers_to: None,
        is_context: false,
        has_one_source: false,
    };
}

impl Kind {
    /// Finds a type by its name or by ACE's name for it. Letter case, `_` and `-` are ignored.
    pub fn from_name(name: &str) -> Option<Kind> {
        let plain = name.replace(['_', '-'], "");
        let is_wanted = |name: &str| name.eq_ignore_ascii_case(&plain);
        let mut all = Kind::ALL.iter().copied();
        all.find(|kind| is_wanted(kind.name()) || kind.facts().other_name.is_some_and(is_wanted))
    }

    /// Whether a record of this type can be known to refer to a record of type `other`.
    #[doc(hidden)]
    pub fn may_refer_to(self, other: Kind) -> bool {
        let targets = self.layout().facts().refers_to;
        Record::has_decoder(self) && targets.is_none_or(|kinds| kinds.contains(&other))
    }

    /// Whether other records are checked against records of this type, which must be read first.
    #[doc(hidden)]
    pub fn is_context(self) -> bool {
        self.layout().facts().is_context
    }

    /// Whether records of this type can be decoded.
    #[doc(hidden)]
    pub fn has_decoder(self) -> bool {
        Record::has_decoder(self)
    }

    /// Whether the first release gave only the bytes of this type's records. Scripts rely on getting
    /// those bytes, however large or damaged the record is. This list therefore never changes.
    #[doc(hidden)]
    pub fn was_raw(self) -> bool {
        use Kind::*;
        #[rustfmt::skip]
        const DECODED: &[Kind] = &[
            GfxObj, Setup, Animation, Palette, SurfaceTexture, RenderSurface, Surface, MotionTable,
            Wave, Environment, PalSet, ClothingTable, GfxObjDegradeInfo, RenderTexture, SoundTable,
            EnumMapper, EnumIDMap, DualEnumIDMap, LanguageString, ParticleEmitter, PhysicsScript,
            PhysicsScriptTable, LandBlock, LandBlockInfo, EnvCell, Iteration,
        ];
        !DECODED.contains(&self)
    }

    /// The type whose struct decodes this type's records.
    pub(super) const fn layout(self) -> Kind {
        match self.facts().same_layout_as {
            Some(other) => other,
            None => self,
        }
    }

    pub(super) fn starts_with_id(self) -> bool {
        self.layout().facts().starts_with_id
    }

    pub(super) fn has_one_source(self) -> bool {
        self.layout().facts().has_one_source
    }

    /// The size in bytes of the largest record that is decoded.
    pub(super) fn decoding_limit(self) -> u64 {
        self.layout().facts().size_limit
    }

    /// The size in bytes of the largest record that is read.
    pub(crate) fn size_limit(self) -> u64 {
        if self.was_raw() { MAX_RECORD_BYTES } else { self.decoding_limit() }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl Key {
    /// The record's type, which follows from its id.
    pub fn kind(self) -> Kind {
        match self {
            _ if self.id() == Id::ITERATION => Kind::Iteration,
            Key::Portal(id) => Kind::of_portal_id(id.0),
            Key::Cell(id) => match id.0 as u16 {
                0xFFFF => Kind::LandBlock,
                LANDBLOCK_INFO => Kind::LandBlockInfo,
                cell if ROOMS.contains(&cell) => Kind::EnvCell,
                _ => Kind::Unknown,
            },
        }
    }

    /// The archive in which the game keeps the record.
    #[doc(hidden)]
    pub fn home(self) -> ArchiveKind {
        match self {
            Key::Cell(_) => ArchiveKind::Cell,
            Key::Portal(_) => self.kind().facts().home,
        }
    }
}

/// How many types are decoded with the struct of `layout`.
pub(super) const fn count_with_layout(layout: Kind) -> usize {
    let (mut count, mut index) = (0, 0);
    while index < Kind::ALL.len() {
        if Kind::ALL[index].layout() as usize == layout as usize {
            count += 1;
        }
        index += 1;
    }
    count
}

/// The `N` types that are decoded with the struct of `layout`.
pub(super) const fn kinds_with_layout<const N: usize>(layout: Kind) -> [Kind; N] {
    let (mut kinds, mut count, mut index) = ([layout; N], 0, 0);
    while count < N {
        if Kind::ALL[index].layout() as usize == layout as usize {
            kinds[count] = Kind::ALL[index];
            count += 1;
        }
        index += 1;
    }
    kinds
}

#[cfg(test)]
mod tests {
    use super::super::{EnumIdMap, RecordType, Setup, SurfaceTexture};
    use super::*;

    #[test]
    fn types_that_share_a_layout_share_a_struct() {
        assert_eq!(Setup::KINDS, [Kind::Setup]);
        assert_eq!(SurfaceTexture::KINDS, [Kind::SurfaceTexture, Kind::RenderTexture]);
        assert_eq!(EnumIdMap::KINDS, [Kind::EnumIDMap, Kind::DualEnumIDMap]);
        assert!(Record::has_decoder(Kind::RenderTexture) && !Record::has_decoder(Kind::Unknown));
    }

    #[test]
    fn a_type_is_found_by_either_of_its_names() {
        assert_eq!(Kind::from_name("pal-set"), Some(Kind::PalSet));
        assert_eq!(Kind::from_name("palette_set"), Some(Kind::PalSet));
        assert_eq!(Kind::from_name("pal"), None);
    }

    #[test]
    fn one_number_has_a_type_in_each_id_space() {
        assert_eq!(Key::Portal(Id(0x0100_0100)).kind(), Kind::GfxObj);
        assert_eq!(Key::Cell(Id(0x0100_0100)).kind(), Kind::EnvCell);
        assert_eq!(Key::Cell(Id::ITERATION).kind(), Kind::Iteration);
    }
}
