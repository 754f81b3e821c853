//! Regions that lack their optional parts, or have a land surface that we do not read.

use warpkit_dat::records::*;
use warpkit_dat::{Id, Key};

const ID: Id = Id(0x1300_0000);

/// A Region with an empty name, calendar and list of terrain types. `optional` holds the words of
/// the parts that come before the terrain types.
fn region(parts: u32, optional: &[u32], land_surface_kind: u32) -> Vec<u8> {
    let start = [ID.0, 1, 3, 0];
    let (grid, heights, calendar) = ([0; 8], [0; 256], [0; 9]);
    let terrain = [0, land_surface_kind, 64, 1, 8, 0x0500_0001, 0, 0, 0];
    let words = [&start[..], &grid, &heights, &calendar, &[parts], optional, &terrain].concat();
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}

#[test]
fn a_region_has_only_the_parts_that_it_names() {
    // The bits 4 and 8 have no part.
    let bytes = region(0xC, &[], 0);
    let bare = Region::decode(ID, &bytes).unwrap();
    assert!(bare.sky.is_none() && bare.sound_sets.is_none() && bare.scene_types.is_none());
    assert_eq!((bare.extras, bare.encode().unwrap()), (None, bytes));

    let bytes = region(Region::SCENE_TYPES, &[1, u32::MAX, 1, 0x1200_0007], 0);
    assert_eq!(Region::decode(ID, &bytes).unwrap().scene_types.unwrap()[0].sound_set, -1);
    let references = Record::decode(ID.into(), &bytes).unwrap().references(ID.into());
    assert_eq!(references, [Id(0x0500_0001), Id(0x1200_0007)].map(Key::from));
}

#[test]
fn shifted_palettes_are_unsupported_and_an_unknown_land_surface_is_corrupt() {
    let [shifted, unknown] = [1, 2].map(|kind| Region::decode(ID, &region(0, &[], kind)));
    let (shifted, unknown) = (shifted.unwrap_err(), unknown.unwrap_err());
    assert_eq!((shifted.unsupported, shifted.offset), (true, 279 * 4));
    assert_eq!((unknown.unsupported, unknown.offset), (false, 279 * 4));
}

#[test]
fn a_region_that_contradicts_itself_is_not_written() {
    let valid = Region::decode(ID, &region(0, &[], 0)).unwrap();
    for part in [Region::SKY, Region::SOUND_SETS, Region::SCENE_TYPES, Region::EXTRAS] {
        let mut promising = valid.clone();
        promising.parts = part;
        assert!(promising.encode().unwrap_err().problem.contains("exactly the parts"));
    }
    let mut short = valid;
    short.heights.pop();
    assert!(short.encode().unwrap_err().problem.contains("256 heights"));
}
