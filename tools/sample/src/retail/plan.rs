//! Plans which records there will be, so that a record can refer to one that has not been made yet.

use std::collections::{BTreeMap, BTreeSet};

use warpkit_dat::{Id, Key, Kind};

use crate::dat::Records;

/// Each type's first id, and retail's count.
#[rustfmt::skip]
const TYPES: &[(u32, usize)] = &[
    (0x0100_0001, 15_318), (0x0200_0001, 5935), (0x0300_0001, 2066), (0x0400_0001, 4521),
    (0x0500_0001, 7221), (0x0600_0001, 20_684), (0x0800_0001, 6152), (0x0900_0001, 436),
    (0x0A00_0001, 786), (0x0D00_0001, 772), (0x0E00_0002, 1), (0x0E00_0003, 1), (0x0E00_0004, 1),
    (0x0E00_0007, 1), (0x0E00_000D, 1), (0x0E00_000E, 1), (0x0E00_000F, 1), (0x0E00_0018, 1),
    (0x0E00_001A, 1), (0x0E00_001D, 1), (0x0E00_001E, 1), (0x0E00_0020, 1), (0x0E01_0001, 2),
    (0x0F00_0001, 2681), (0x1000_0001, 1917), (0x1100_0000, 4131), (0x1200_0001, 179),
    (0x1300_0000, 1), (0x1400_0000, 2), (0x1500_0000, 2), (0x1600_0000, 1), (0x1700_0000, 1),
    (0x1800_0000, 1), (0x2000_0001, 190), (0x2200_0001, 40), (0x2500_0000, 22), (0x2600_0000, 1),
    (0x2700_0000, 5), (0x3000_0000, 71), (0x3100_0001, 28), (0x3200_0001, 2051),
    (0x3300_0001, 4248), (0x3400_0001, 164), (0x3900_0001, 1), (0x4000_0000, 49), (0x7800_0000, 2),
];

pub(super) struct Plan {
    ids: BTreeMap<Kind, Vec<Id>>,
    thinning: usize,
}

impl Plan {
    /// The small sample's records count towards their types, and keep their ids.
    pub(super) fn around(small: &Records, thinning: usize) -> Self {
        let kind = |id: Id| Key::from(id).kind();
        let taken: BTreeSet<Id> = small.portal.iter().chain(&small.highres).map(|r| r.0).collect();
        let ids = TYPES.iter().map(|&(first, count)| {
            let own = kind(Id(first));
            let have = small.portal.iter().filter(|(id, _)| kind(*id) == own).count();
            let free = (first..).map(Id).filter(|id| !taken.contains(id));
            (own, free.take(count.saturating_sub(have).div_ceil(thinning)).collect())
        });
        Self { ids: ids.collect(), thinning }
    }

    pub(super) fn slots(&self) -> impl Iterator<Item = Slot<'_>> {
        self.ids.iter().flat_map(move |(&kind, ids)| {
            ids.iter().enumerate().map(move |(index, &id)| Slot { plan: self, kind, id, index })
        })
    }
}

/// One record to make.
#[derive(Clone, Copy)]
pub(super) struct Slot<'a> {
    plan: &'a Plan,
    pub kind: Kind,
    pub id: Id,
    /// The record's position among the records of its type.
    pub index: usize,
}

impl Slot<'_> {
    /// How many records of a type there are.
    pub(super) fn count(self, kind: Kind) -> usize {
        self.plan.ids[&kind].len()
    }

    /// The number of records that stand for `count` of retail's.
    pub(super) fn thinned(self, count: usize) -> usize {
        count.div_ceil(self.plan.thinning)
    }

    /// The id of the record at `index` among its type. An index past the end wraps around.
    pub(super) fn nth(self, kind: Kind, index: usize) -> Id {
        self.plan.ids[&kind][index % self.count(kind)]
    }

    /// The id of an arbitrary record of a type. A different `salt` gives a different choice.
    pub(super) fn any(self, kind: Kind, salt: usize) -> Id {
        self.nth(kind, self.index * 7919 + salt * 7)
    }

    /// This record's part of a total that its type shares evenly.
    pub(super) fn share(self, total: usize) -> usize {
        let before = |index| self.part(total, index, self.count(self.kind));
        before(self.index + 1) - before(self.index)
    }

    /// As [`Slot::share`], but from a quarter of the mean to over three times it.
    pub(super) fn uneven_share(self, total: usize) -> usize {
        const QUARTERS_BEFORE: [usize; 8] = [0, 4, 5, 7, 20, 21, 24, 26];
        let start = |index: usize| index / 8 * 32 + QUARTERS_BEFORE[index % 8];
        let before = |index| self.part(total, start(index), start(self.count(self.kind)));
        before(self.index + 1) - before(self.index)
    }

    fn part(self, total: usize, some: usize, of: usize) -> usize {
        (self.thinned(total) as u64 * some as u64 / of as u64) as usize
    }

    /// Bytes that do not compress. They stand in for pixels and samples, which hardly compress
    /// either.
    pub(super) fn noise(self, length: usize) -> Vec<u8> {
        let mut state = u64::from(self.id.0).wrapping_mul(0x9E37_79B9_7F4A_7C15) | 1;
        let mut bytes = vec![0; length.next_multiple_of(8)];
        for word in bytes.as_chunks_mut().0 {
            state ^= state << 13;
            state ^= state >> 7;
            state ^= state << 17;
            *word = state.to_le_bytes();
        }
        bytes.truncate(length);
        bytes
    }
}
