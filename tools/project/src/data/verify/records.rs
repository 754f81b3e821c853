//! Checks one record: its chain, its bytes, its meaning and its references.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use warpkit_dat::records::{Record, RenderSurface};
use warpkit_dat::{ArchiveKind, Entry, Id, Key, Kind};
use warpkit_import::Dats;

use super::container::Container;
use super::meaning::{self, Rooms};
use super::{Finding, retail};

/// What some records came to.
#[derive(Default)]
pub(super) struct Tally {
    pub findings: Vec<Finding>,
    /// Each with the lowest record that refers to it.
    pub missing: BTreeMap<Key, Key>,
    /// As `findings` and `missing`, for what concerns only retired rooms.
    pub retired: Vec<Finding>,
    pub missing_for_retired: BTreeMap<Key, Key>,
    /// High-resolution images, when their archive is not there.
    pub left_out: BTreeSet<Key>,
    pub undecoded: BTreeMap<Kind, usize>,
    pub totals: retail::Totals,
    palettes: BTreeMap<Id, usize>,
    rooms: Rooms,
}

impl Tally {
    pub fn merge(mut self, other: Self) -> Self {
        self.findings.extend(other.findings);
        self.retired.extend(other.retired);
        for (key, holder) in other.missing {
            keep_lowest(&mut self.missing, key, holder);
        }
        for (key, holder) in other.missing_for_retired {
            keep_lowest(&mut self.missing_for_retired, key, holder);
        }
        self.left_out.extend(other.left_out);
        for (kind, count) in other.undecoded {
            *self.undecoded.entry(kind).or_default() += count;
        }
        self.totals.merge(other.totals);
        self.palettes.extend(other.palettes);
        self.rooms.extend(other.rooms);
        self
    }
}

fn keep_lowest(missing: &mut BTreeMap<Key, Key>, key: Key, holder: Key) {
    let lowest = missing.entry(key).or_insert(holder);
    *lowest = holder.min(*lowest);
}

/// What a record is checked against.
pub(super) struct Checker<'a> {
    dats: &'a Dats,
    /// In order.
    present: Vec<Key>,
    has_highres: bool,
    keeps_totals: bool,
    /// The lengths of the sound palettes.
    palettes: BTreeMap<Id, usize>,
    rooms: Rooms,
}

impl<'a> Checker<'a> {
    pub fn new(dats: &'a Dats, containers: &[Container], keeps_totals: bool) -> Self {
        let keys = containers.iter().flat_map(|Container { archive, entries, .. }| {
            entries.iter().map(|entry| archive.kind().key(entry.id))
        });
        let mut present: Vec<Key> = keys.collect();
        present.sort();
        let has_highres = containers.iter().any(|it| it.archive.kind() == ArchiveKind::Highres);
        Self {
            dats,
            present,
            has_highres,
            keeps_totals,
            palettes: BTreeMap::new(),
            rooms: Rooms::new(),
        }
    }

    /// Takes what has been found of palettes and environments.
    pub fn learn(&mut self, tally: &mut Tally) {
        self.palettes.append(&mut tally.palettes);
        self.rooms.append(&mut tally.rooms);
    }

    pub fn check(&self, container: &Container, entry: &Entry, tally: &mut Tally) {
        let (archive, key) = (container.archive, container.archive.kind().key(entry.id));
        let bytes = match archive.read(entry) {
            Ok(bytes) => bytes,
            Err(error) => {
                return tally.findings.push(Finding::of_container(
                    archive.path(),
                    Some(key),
                    error,
                ));
            }
        };
        container.claim(entry);
        if !Record::has_decoder(key.kind()) {
            *tally.undecoded.entry(key.kind()).or_default() += 1;
            return;
        }
        let record = match Record::decode(key, &bytes) {
            Ok(record) => record,
            Err(fault) => return tally.findings.push(Finding::of_fault(archive, entry, fault)),
        };
        match &record {
            Record::Palette(palette) => tally.palettes.extend([(key.id(), palette.colors.len())]),
            Record::Environment(shapes) => tally.rooms.extend([meaning::rooms_of(shapes)]),
            Record::RenderSurface(image) => {
                let fault = image.check_pixels(self.palette_length(image)).err();
                tally.findings.extend(fault.map(|fault| Finding::of_fault(archive, entry, fault)));
            }
            _ => {}
        }
        if let Err(problem) = meaning::check(key, &record, &self.rooms) {
            let is_retired = self.dats.is_retired_room(key);
            let list = if is_retired { &mut tally.retired } else { &mut tally.findings };
            list.push(Finding::corrupt_record(archive, entry, problem));
        }
        self.follow(key, &record, tally);
        if self.keeps_totals {
            tally.totals.add(archive.kind(), key.kind(), &record);
        }
    }

    /// A palette that is absent or corrupt is a finding of its own, so any index passes.
    fn palette_length(&self, image: &RenderSurface) -> usize {
        self.palettes.get(&image.palette).copied().unwrap_or(usize::MAX)
    }

    fn follow(&self, holder: Key, record: &Record, tally: &mut Tally) {
        let is_optional = |key: Key| match record {
            Record::SurfaceTexture(texture) if !self.has_highres => {
                texture.images.last() != Some(&key.id())
            }
            _ => false,
        };
        let is_retired = LazyCell::new(|| self.dats.is_retired_room(holder));
        for key in record.references(holder) {
            match self.present.binary_search(&key) {
                Ok(_) => {}
                Err(_) if is_optional(key) => tally.left_out.extend([key]),
                Err(_) if *is_retired || self.dats.is_retired_room(key) => {
                    keep_lowest(&mut tally.missing_for_retired, key, holder)
                }
                Err(_) => keep_lowest(&mut tally.missing, key, holder),
            }
        }
    }
}
