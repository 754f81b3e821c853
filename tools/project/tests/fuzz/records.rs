//! Each type of record: decoded, then encoded, followed and printed.

use std::collections::BTreeSet;

use fastrand::Rng;
use warpkit_dat::records::{Color, MasterProperty, Record, RecordType};
use warpkit_dat::{Key, Kind, PixelFormat};
use warpkit_export::Pcm;
use warpkit_scene::Sound;

use crate::corpus;
use crate::interface::{self, MASTER};
use crate::mutate::{self, list, pick};
use crate::runner::{Input, Target};

const LARGEST_SEED: usize = 20_000;

pub(crate) fn targets() -> Vec<Target> {
    let all =
        [corpus::small_game(), corpus::thinned_retail(), interface::seeds(), corpus::reference()];
    let all: BTreeSet<_> = all.into_iter().flatten().collect();
    let target = |name: &str, wanted: &dyn Fn(Key, &[u8]) -> bool| {
        let seeds =
            all.iter().filter(|(key, bytes)| bytes.len() <= LARGEST_SEED && wanted(*key, bytes));
        let seeds = seeds.map(|(key, bytes)| Input::new(key, bytes.clone()));
        Target::new(name, seeds.filter(decode).collect(), mutate, |input, _| decode(input))
    };
    // A target without a seed fails, so a new decoder cannot be forgotten here.
    let kinds = Kind::ALL.iter().filter(|&&kind| Record::has_decoder(kind));
    let mut targets: Vec<_> =
        kinds.map(|&kind| target(kind.name(), &|key, _| key.kind() == kind)).collect();
    // These two have large decoders of their own.
    targets.push(target("JPEG", &|key, bytes| {
        matches!(Record::decode(key, bytes), Ok(Record::RenderSurface(it)) if it.format == PixelFormat::JPEG)
    }));
    targets.push(target("MP3", &|key, bytes| {
        matches!(Record::decode(key, bytes), Ok(Record::Wave(it)) if it.header.starts_with(&[0x55, 0]))
    }));
    targets.push(property_types());
    targets
}

/// Intact layouts and properties, decoded with a MasterProperty that has been changed.
fn property_types() -> Target {
    let mut records = interface::seeds();
    let master = Input::new(MasterProperty::ID, records[&MasterProperty::ID.into()].clone());
    records.retain(|key, _| key.kind().needs_properties());
    Target::new("property types", vec![master], mutate, move |input, _| {
        let Ok(master) = MasterProperty::decode(MasterProperty::ID, &input.bytes) else {
            return false;
        };
        let decodes = |&(&key, bytes): &(&Key, &Vec<u8>)| round_trip(key, bytes, &master).is_some();
        records.iter().filter(decodes).count() == records.len()
    })
}

#[test]
fn every_seed_that_is_spelled_out_decodes() {
    for (key, bytes) in interface::seeds() {
        if Record::has_decoder(key.kind()) {
            let record = Record::decode_with(key, &bytes, &MASTER);
            assert_eq!(record.and_then(|record| record.encode()), Ok(bytes), "{key}");
        }
    }
}

/// Decodes a record, and does with it what is done with every type.
fn round_trip(key: Key, bytes: &[u8], master: &MasterProperty) -> Option<Record> {
    let record = Record::decode_with(key, bytes, master).ok()?;
    // Padding and overlong counts are not kept, so it is the second round that must match.
    let encoded = record.encode().unwrap();
    assert_eq!(Record::decode_with(key, &encoded, master).unwrap().encode().unwrap(), encoded);
    record.references(key);
    record.flaws(key, &Default::default());
    serde_json::to_writer(std::io::sink(), &record).unwrap();
    Some(record)
}

pub(crate) fn decode(input: &Input) -> bool {
    let key = input.name.parse().unwrap();
    let Some(record) = round_trip(key, &input.bytes, &MASTER) else { return false };
    match record {
        Record::RenderSurface(image) => {
            let palette = [Color(0); 2048];
            let decodes = image.pixels(&palette).is_ok();
            assert_eq!(image.check_pixels(palette.len()).is_ok(), decodes);
            decodes
        }
        Record::Wave(wave) => Pcm::of(&Sound::new("", wave.header.0, wave.data.0)).is_ok(),
        _ => true,
    }
}

pub(crate) fn mutate(rng: &mut Rng, input: &mut Input, seeds: &[Input]) {
    let other = &pick(rng, seeds).bytes;
    if rng.u8(..3) == 0
        && let Ok(mut record) =
            Record::decode_with(input.name.parse().unwrap(), &input.bytes, &MASTER)
    {
        reshape(rng, &mut record, other);
        if let Some(bytes) = record.encode().ok().filter(|bytes| *bytes != input.bytes) {
            input.bytes = bytes;
            return;
        }
    }
    mutate::bytes(rng, &mut input.bytes, other);
}

/// Changes a list along with its count, which changing bytes hardly ever does.
fn reshape(rng: &mut Rng, record: &mut Record, other: &[u8]) {
    let heads = rng.bool();
    match record {
        Record::GfxObj(it) if heads => list(rng, &mut it.polygons),
        Record::GfxObj(it) if rng.bool() => list(rng, &mut it.vertices.vertices),
        Record::GfxObj(it) => list(rng, &mut it.surfaces),
        Record::Setup(it) if heads => list(rng, &mut it.placements),
        Record::Setup(it) => {
            // The same draws make the same change to each list that has an item a part.
            it.placements.iter_mut().for_each(|it| list(&mut rng.clone(), &mut it.value.frames));
            list(&mut rng.clone(), &mut it.parents);
            list(&mut rng.clone(), &mut it.scales);
            list(rng, &mut it.parts);
        }
        Record::Animation(it) if heads => {
            list(&mut rng.clone(), &mut it.root_motion);
            list(rng, &mut it.poses);
        }
        Record::Animation(it) => {
            it.poses.iter_mut().for_each(|pose| list(&mut rng.clone(), &mut pose.frames));
            it.part_count = it.poses.first().map_or(0, |pose| pose.frames.len() as u32);
        }
        Record::MotionTable(it) if heads => list(rng, &mut it.cycles),
        Record::MotionTable(it) => {
            it.cycles.iter_mut().for_each(|it| list(rng, &mut it.value.clips))
        }
        Record::Palette(it) => list(rng, &mut it.colors),
        Record::SurfaceTexture(it) => list(rng, &mut it.images),
        Record::RenderSurface(it) if heads => {
            (it.width, it.height) = (it.width.wrapping_mul(it.height), 1)
        }
        Record::RenderSurface(it) => mutate::bytes(rng, &mut it.data.0, other),
        Record::Wave(it) if heads => mutate::bytes(rng, &mut it.header.0, other),
        Record::Wave(it) => mutate::bytes(rng, &mut it.data.0, other),
        Record::SoundTable(it) => list(rng, &mut it.root.children),
        Record::EnumIdMap(it) => list(rng, &mut it.ids.pairs),
        Record::GfxObjDegradeInfo(it) => list(rng, &mut it.levels),
        Record::PhysicsScript(it) => list(rng, &mut it.steps),
        Record::Environment(it) if heads => list(rng, &mut it.shapes),
        Record::Environment(it) => {
            it.shapes.iter_mut().for_each(|it| list(rng, &mut it.value.polygons))
        }
        Record::MasterProperty(it) => list(rng, &mut it.descriptions.pairs),
        Record::DbProperties(it) => list(rng, &mut it.properties.pairs),
        Record::LayoutDesc(it) => list(rng, &mut it.elements.pairs),
        Record::LandBlockInfo(it) => list(rng, &mut it.buildings),
        Record::EnvCell(it) if heads => list(rng, &mut it.surfaces),
        Record::EnvCell(it) => list(rng, &mut it.objects),
        _ => {}
    }
}
