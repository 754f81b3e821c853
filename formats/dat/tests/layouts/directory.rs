//! Listing a range of ids, in a tree of one root and three leaves.

use warpkit_dat::{Archive, Id};

/// One node fits one block.
const BLOCK: usize = 0x800;
const SOUND: [&[u32]; 4] = [&[30, 60], &[10, 20], &[40, 50], &[70, 80]];

/// The ids that are found, and how many nodes are reported. `nodes` has the root first.
fn list(nodes: [&[u32]; 4], first: u32, last: u32) -> (Vec<u32>, usize) {
    let mut bytes = vec![0; 5 * BLOCK];
    let mut put = |offset: usize, words: &[usize]| {
        for (slot, &word) in bytes[offset..].chunks_mut(4).zip(words) {
            slot.copy_from_slice(&(word as u32).to_le_bytes());
        }
    };
    // Magic, block size, file size, data set, subset, no free blocks, root.
    put(0x140, &[0x5442, BLOCK, 5 * BLOCK, 1, 0, 0, 0, 0, BLOCK]);
    put(BLOCK + 4, &[2 * BLOCK, 3 * BLOCK, 4 * BLOCK]);
    for (index, ids) in nodes.iter().enumerate() {
        let node = (index + 1) * BLOCK + 4;
        put(node + 0xF8, &[ids.len()]);
        for (slot, &id) in ids.iter().enumerate() {
            put(node + 0xFC + 24 * slot, &[0, id as usize]);
        }
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let listing = Archive::open(&file).unwrap().list_between(Id(first), Id(last));
    (listing.entries.iter().map(|entry| entry.id.0).collect(), listing.damage.len())
}

#[test]
fn a_range_includes_both_ends_and_is_empty_if_reversed() {
    let ends = [0, 10, 29, 30, 31, 50, 59, 60, 61, 80, u32::MAX];
    for first in ends {
        for last in ends {
            let ids = (10..=80).step_by(10).filter(|id| (first..=last).contains(id));
            assert_eq!(list(SOUND, first, last), (ids.collect(), 0), "{first} to {last}");
        }
    }
}

#[test]
fn damage_is_reported_only_inside_the_range() {
    let outer_leaves_unsorted: [&[u32]; 4] = [&[30, 60], &[20, 10], &[40, 50], &[80, 70]];
    assert_eq!(list(outer_leaves_unsorted, 30, 60), (vec![30, 40, 50, 60], 0));
    assert_eq!(list(outer_leaves_unsorted, 29, 61), (vec![30, 40, 50, 60], 2));
}

#[test]
fn an_id_that_leaves_no_room_for_a_child_does_not_hide_it_silently() {
    for root in [&[0, 60], &[30, u32::MAX]] {
        let (_, damage) = list([root, SOUND[1], SOUND[2], SOUND[3]], 0, u32::MAX);
        assert_eq!(damage, 1, "{root:?}");
    }
}
