//! Whole archives: opened, listed, searched, read and verified.

use std::path::Path;

use fastrand::Rng;
use warpkit_dat::{Archive, ArchiveKind, Entry, Header, Id, Key};
use warpkit_project::verify::{Demands, verify};
use warpkit_project::{Options, Source};

use crate::corpus::{self, Records};
use crate::mutate::{self, pick};
use crate::runner::{Input, Target, overwrite, reference_folder};

const HEADER: std::ops::Range<usize> = 0x140..0x190;
const ROOT_FIELD: usize = 0x160;
const FIRST_BLOCK: usize = 0x400;
/// A link and a whole node.
const NODE_BLOCK: u32 = 1720;

pub(crate) fn targets() -> Vec<Target> {
    let mut game = corpus::small_game();
    game.retain(|_, bytes| bytes.len() < 200);
    let (cells, portal): (Records, Records) =
        game.into_iter().partition(|(key, _)| matches!(key, Key::Cell(_)));
    let sized = |block_size| Header { block_size, ..Header::new(ArchiveKind::Portal) };
    let numbered = |count| (1..=count).map(|id| (Id(id).into(), vec![7; 5])).collect::<Records>();
    let few = || portal.iter().step_by(6);
    let seeds = vec![
        Input::new("cells", corpus::archive(Header::new(ArchiveKind::Cell), 0, &cells)),
        Input::new("retail's blocks", corpus::archive(sized(1024), 0, few())),
        Input::new("long chains", corpus::archive(sized(16), 0, few())),
        Input::new("zlib", corpus::archive(sized(64), Entry::COMPRESSED, few())),
        Input::new("two levels", corpus::archive(sized(16), 0, &numbered(130))),
        Input::new("twelve levels", deepen(corpus::archive(sized(NODE_BLOCK), 0, &numbered(2)))),
    ];
    let mut large =
        vec![Input::new("three levels", corpus::archive(sized(16), 0, &numbered(4000)))];
    large.extend(reference_folder().map(|folder| {
        let name = ArchiveKind::Highres.file_name();
        Input::new(name, std::fs::read(folder.join("dat").join(name)).unwrap())
    }));
    vec![
        Target::new("container", seeds, mutate, read),
        Target::new("large container", large, mutate, read).slow(),
    ]
}

/// Puts empty nodes above the root, which no writer would.
fn deepen(mut bytes: Vec<u8>) -> Vec<u8> {
    for _ in 1..12 {
        let start = bytes.len();
        bytes.resize(start + NODE_BLOCK as usize, 0);
        bytes.copy_within(ROOT_FIELD..ROOT_FIELD + 4, start + 4);
        bytes[ROOT_FIELD..][..4].copy_from_slice(&(start as u32).to_le_bytes());
    }
    bytes
}

fn mutate(rng: &mut Rng, input: &mut Input, seeds: &[Input]) {
    let (bytes, other) = (&mut input.bytes, &pick(rng, seeds).bytes);
    if bytes.len() < FIRST_BLOCK + 4 || rng.u8(..10) == 0 {
        return mutate::bytes(rng, bytes, other);
    }
    let word = |at: usize| u32::from_le_bytes(*bytes[at..].first_chunk().unwrap()) as usize;
    let mut find = |fits: &dyn Fn(usize) -> bool| {
        let places = (0..2000).map(|_| rng.usize(HEADER.start..bytes.len() - 3) & !3);
        places.into_iter().find(|&at| fits(word(at))).unwrap_or(ROOT_FIELD)
    };
    // Most of an archive is padding, which is not worth changing.
    let is_link = |word| (FIRST_BLOCK..bytes.len()).contains(&word);
    let (link, other_link, used) = (find(&is_link), find(&is_link), find(&|word| word != 0));
    let at = match rng.u8(..6) {
        // Loops, and blocks that are shared.
        0 | 1 => return bytes.copy_within(other_link..other_link + 4, link),
        2 => rng.usize(HEADER) & !3,
        3 => link,
        _ => used,
    };
    let mut field = bytes[at..at + 4].to_vec();
    mutate::bytes(rng, &mut field, other);
    field.resize(4, 0);
    bytes[at..at + 4].copy_from_slice(&field);
}

/// Accepted means that at least one record was read.
pub(crate) fn read(input: &Input, folder: &Path) -> bool {
    let path = folder.join("archive.dat");
    overwrite(&path, &input.bytes);
    let Ok(archive) = Archive::open(&path) else { return false };
    let entries = archive.list().entries;
    assert!(entries.is_sorted_by(|a, b| a.id < b.id));
    for entry in entries.iter().step_by(entries.len() / 4 + 1) {
        assert_eq!(archive.find(entry.id).unwrap(), Some(*entry));
    }
    let _ = archive.find(Id(0x0200_0307));
    archive.list_between(Id(40), Id(0x0500_0000));
    let source = Source::open(&path, Options::default()).unwrap();
    verify(&source, Demands::default(), &|_, _| ()).unwrap();
    entries.iter().any(|entry| archive.read(entry).is_ok())
}
