//! Sound records to start from: the sample's, made small, and what the sample lacks.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::num::NonZeroUsize;
use std::path::Path;

use image::ExtendedColorType;
use image::codecs::jpeg::JpegEncoder;
use warpkit_dat::records::*;
use warpkit_dat::{Archive, ArchiveKind, ArchiveWriter, Entry, Header, Id, Key, PixelFormat};

pub(crate) type Records = BTreeMap<Key, Vec<u8>>;

pub(crate) const GOLEM: Id = Id(0x0200_F000);
pub(crate) const LANDBLOCK_INFO: Key = Key::Cell(Id(0xA9B4_FFFE));
pub(crate) const SCRIPT: Id = Id(0x3300_E000);
const TUNNEL_MESH: Id = Id(0x0100_080B);
const SMALL_MESH: Id = Id(0x0100_F001);
const DRONE: Id = Id(0x0A00_0316);
const PALETTE: Id = Id(0x0400_0001);
const SIDE: u32 = 6;

/// Every record of the archives in a folder.
pub(crate) fn read(folder: &Path) -> Records {
    let mut records = Records::new();
    for kind in [ArchiveKind::Portal, ArchiveKind::Highres, ArchiveKind::Local, ArchiveKind::Cell] {
        let Ok(archive) = Archive::open(folder.join(kind.file_name())) else { continue };
        let entries = archive.list().entries.into_iter();
        records.extend(entries.map(|entry| (kind.key(entry.id), archive.read(&entry).unwrap())));
    }
    records
}

pub(crate) fn archive<'a>(
    header: Header,
    flags: u16,
    records: impl IntoIterator<Item = (&'a Key, &'a Vec<u8>)>,
) -> Vec<u8> {
    let mut writer = ArchiveWriter::with_header(Cursor::new(Vec::new()), header).unwrap();
    for (key, bytes) in records {
        writer.add_as(Entry { id: key.id(), flags, ..Entry::default() }, bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// A record or two of each type that retail's portal archive has.
pub(crate) fn thinned_retail() -> Records {
    let (folder, thinning) = (tempfile::tempdir().unwrap(), NonZeroUsize::new(20_000).unwrap());
    let file = std::fs::File::create(folder.path().join(ArchiveKind::Portal.file_name())).unwrap();
    warpkit_sample::write_retail_portal(file, thinning, |_, _| ()).unwrap();
    read(folder.path())
}

/// A whole game in a few tens of kilobytes. Every reference in it resolves.
pub(crate) fn small_game() -> Records {
    let folder = tempfile::tempdir().unwrap();
    warpkit_project::write_sample(folder.path()).unwrap();
    let mut records = read(folder.path());
    records.retain(|&key, _| !is_of_landscape(key) && !is_of_teleport(key));
    let mesh = GfxObj::decode(SMALL_MESH, &records[&SMALL_MESH.into()]).unwrap();
    for (&key, bytes) in &mut records {
        let mut record = Record::decode(key, bytes).unwrap();
        adapt(&mut record, &mesh);
        *bytes = record.encode().unwrap();
    }
    records.extend(images().map(|image| (image.id.into(), image.encode().unwrap())));
    records.extend(waves().map(|wave| (wave.id.into(), wave.encode().unwrap())));
    let steps = hooks().into_iter().map(|hook| ScriptStep { seconds: 0.5, hook }).collect();
    records.insert(SCRIPT.into(), PhysicsScript { id: SCRIPT, steps }.encode().unwrap());
    let (id, terrain, heights) = (Id(0xA9B4_FFFF), vec![4; 81], vec![9; 81]);
    records
        .insert(Key::Cell(id), LandBlock { id, has_info: 1, terrain, heights }.encode().unwrap());
    records
}

/// The sample's people and particles are too large for the same reason as its landscape.
fn is_of_teleport(key: Key) -> bool {
    #[rustfmt::skip]
    const RETAIL_IDS: [u32; 11] = [
        0x0100_162D, 0x0100_168B, 0x0100_16C8, 0x0200_0001, 0x0200_004E, 0x0200_01B3, 0x0400_007E,
        0x0500_16E7, 0x0800_0498, 0x0900_0001, 0x0A00_038E,
    ];
    let Id(id) = key.id();
    let is_table_or_effect = matches!(id >> 24, 0x0E | 0x10 | 0x32..=0x34);
    !matches!(key, Key::Cell(_))
        && (is_table_or_effect || id & 0xFF00 == 0xF100 || RETAIL_IDS.contains(&id))
}

/// The sample's landscape takes megabytes, which is too much to rewrite for every input.
fn is_of_landscape(key: Key) -> bool {
    let Id(id) = key.id();
    match key {
        _ if key.id() == Id::ITERATION => false,
        Key::Cell(_) => id >> 16 != LANDBLOCK_INFO.id().0 >> 16,
        _ => id == 0x1300_0000 || id & 0xF000 == 0xE000,
    }
}

/// Shrinks what is large, and fills in the optional sections.
fn adapt(record: &mut Record, mesh: &GfxObj) {
    let placed = |model| Placed { model, frame: Frame::default() };
    match record {
        Record::GfxObj(tunnel) if tunnel.id == TUNNEL_MESH => {
            let node =
                |tag: &[u8; 4]| BspNode { tag: *tag, polygons: vec![0], ..BspNode::default() };
            let tree = |tag| {
                let root = BspNode {
                    positive: Some(1),
                    negative: Some(2),
                    portals: vec![[0, 0]],
                    ..node(tag)
                };
                Some(BspTree { nodes: vec![root, node(b"LEAF"), node(b"LEAF")] })
            };
            *tunnel = GfxObj {
                id: TUNNEL_MESH,
                flags: GfxObj::PHYSICS | GfxObj::DRAWING,
                surfaces: tunnel.surfaces.clone(),
                physics_polygons: mesh.polygons.clone(),
                physics_tree: tree(b"BPnN"),
                drawing_tree: tree(b"PORT"),
                degrade_info: None,
                ..mesh.clone()
            };
            for (index, polygon) in tunnel.polygons.iter_mut().enumerate() {
                polygon.positive_surface = index as i16 % 2;
            }
        }
        Record::Animation(animation) => {
            animation.poses.truncate(8);
            animation.poses[1].hooks.extend(hooks());
            animation.flags |= Animation::ROOT_MOTION;
            let step = Frame { origin: [0.0, 0.1, 0.0], ..Frame::default() };
            animation.root_motion = vec![step; animation.poses.len()];
        }
        Record::Setup(setup) if setup.id == GOLEM => setup.default_script = SCRIPT,
        Record::Palette(palette) => palette.colors.truncate(256),
        Record::RenderSurface(image) => {
            let size = image.data.len() / (image.width * image.height) as usize;
            image.data.0.truncate(size * (SIDE * SIDE) as usize);
            (image.width, image.height) = (SIDE, SIDE);
            if image.format == PixelFormat::INDEX16 {
                image.data.0.iter_mut().skip(1).step_by(2).for_each(|high| *high = 0);
            }
        }
        Record::Wave(wave) => wave.data.0.truncate(64),
        Record::LandBlockInfo(info) => {
            let portal = BuildingPortal { visible_cells: vec![0x100].into(), ..Default::default() };
            let shell = placed(SMALL_MESH);
            info.buildings.push(Building { shell, leaf_count: 1, portals: vec![portal].into() });
            info.objects.push(placed(GOLEM));
            info.flags |= LandBlockInfo::RESTRICTIONS;
            info.restrictions = Some(Map16 { buckets: 8, pairs: vec![Pair { key: 1, value: 2 }] });
        }
        _ => {}
    }
}

/// One of each type. A payload's length is found by trying, so a new type needs no line here.
fn hooks() -> Vec<Hook> {
    let of_type = |number: u32| {
        (0..16).find_map(|payload| {
            let words = [vec![SCRIPT.0, 1, 0, 0, number, 0], vec![0; payload]].concat();
            let bytes: Vec<u8> = words.into_iter().flat_map(u32::to_le_bytes).collect();
            Some(PhysicsScript::decode(SCRIPT, &bytes).ok()?.steps.pop()?.hook)
        })
    };
    let mut hooks: Vec<Hook> = (0..).map_while(of_type).collect();
    assert!(hooks.len() >= 27);
    for hook in &mut hooks {
        match &mut hook.action {
            Action::Sound { wave } => *wave = DRONE,
            Action::SoundTweaked { wave, volume, .. } => (*wave, *volume) = (DRONE, 0.5),
            Action::ReplaceObject { gfx_obj, .. } => gfx_obj.0 = SMALL_MESH,
            Action::CallScript { script, .. } => *script = SCRIPT,
            _ => {}
        }
    }
    hooks
}

/// Bytes that are also indices into a palette of 256.
fn noise(length: usize) -> Vec<u8> {
    (0..length).map(|place| if place % 2 == 0 { (place * 37) as u8 } else { 0 }).collect()
}

/// One in each pixel format, again found by trying.
fn images() -> impl Iterator<Item = RenderSurface> {
    let image = |format, data| RenderSurface {
        width: SIDE,
        height: SIDE,
        format,
        data: Bytes(data),
        palette: PALETTE,
        ..RenderSurface::default()
    };
    let formats = (0..256).map(PixelFormat);
    let plain = formats
        .chain([PixelFormat::DXT1, PixelFormat::DXT3, PixelFormat::DXT5])
        .filter_map(move |format| {
            let mut sized =
                [32, 36, 64, 72, 108, 144].into_iter().map(|size| image(format, noise(size)));
            sized.find(|image| image.check_pixels(256).is_ok())
        });
    let jpegs = [(ExtendedColorType::L8, 1), (ExtendedColorType::Rgb8, 3)].map(|(color, depth)| {
        let mut bytes = Vec::new();
        JpegEncoder::new(&mut bytes).encode(&noise(17 * 9 * depth), 17, 9, color).unwrap();
        image(PixelFormat::JPEG, bytes)
    });
    plain.chain(jpegs).zip(0x0600_E000..).map(|(image, id)| RenderSurface { id: Id(id), ..image })
}

/// An MP3 in the drone's place, so that it gets mixed; a stereo MPEG-2 one; and 8-bit PCM.
fn waves() -> impl Iterator<Item = Wave> {
    // 300 bits of data, 20 big values, a gain, and three Huffman tables: 59 bits for each granule.
    let granule = 300u128 << 47 | 20 << 38 | 180 << 30 | 7 << 20 | 13 << 15 | 24 << 10 | 3 << 6;
    let side = (granule << 59 | granule).to_be_bytes();
    let mono = [&[0xFF, 0xFB, 0x10, 0xC0, 0], &side[..], &noise(83)].concat();
    let stereo = [&[0xFF, 0xF3, 0x40, 0x40], &[0; 17][..], &noise(83)].concat();
    let wave = |id, [tag, channels, rate, bits]: [u16; 4], data| {
        let header = [tag, channels, rate, 0, rate, 0, 1, bits, 0].map(u16::to_le_bytes).concat();
        Wave { id, header: Bytes(header), data: Bytes(data) }
    };
    [
        wave(DRONE, [0x55, 1, 44_100, 0], mono.repeat(4)),
        wave(Id(0x0A00_E000), [0x55, 2, 22_050, 0], stereo.repeat(4)),
        wave(Id(0x0A00_E001), [1, 2, 8000, 8], noise(40)),
    ]
    .into_iter()
}

/// The reference archives' records that decode, in a long run.
pub(crate) fn reference() -> Records {
    let Some(folder) = crate::runner::reference_folder() else { return Records::new() };
    let parts = ["tables", "world", "dat"].into_iter();
    let mut records: Records = parts.flat_map(|part| read(&folder.join(part))).collect();
    records.retain(|&key, bytes| Record::decode(key, bytes).is_ok());
    records
}
