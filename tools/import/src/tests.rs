//! Tests of whole imports, on tiny sources that are built here.

use std::fs::File;
use std::panic::{RefUnwindSafe, UnwindSafe};

use tempfile::TempDir;
use warpkit_dat::records::{
    BspNode, BspTree, Bytes, Color, GfxObj, Palette, Polygon, Record, RenderSurface, Setup,
    Surface, SurfaceTexture, Vertex, VertexArray,
};
use warpkit_dat::{ArchiveKind, ArchiveWriter, Id, PixelFormat};
use warpkit_scene::Scene;

use crate::cache::Cache;
use crate::{Detail, Error, Options, Provenance, Reader, Referrer, Source};

const MODEL: Id = Id(0x0100_0001);
const BROKEN_MODEL: Id = Id(0x0100_0002);
const PAIR: Id = Id(0x0200_0001);
const PALETTES: [Id; 2] = [Id(0x0400_0001), Id(0x0400_0002)];
const TEXTURE: Id = Id(0x0500_0001);
const ABSENT_IMAGE: Id = Id(0x0600_0001);
const IMAGES: [Id; 2] = [Id(0x0600_0002), Id(0x0600_0003)];
const SURFACES: [Id; 3] = [Id(0x0800_0001), Id(0x0800_0002), Id(0x0800_0003)];
const OTHER_MODEL: Id = Id(0x0100_0003);

const STRAY: &str = r#"DIV-VIZ2
    OBJECT { GEOGROUP (F_MATERIAL = "paint:red") { POLYGON { {0,0,0} {1,0,0} {1,1,0} } } }"#;

/// A model with one triangle for each surface. Its normals are zero, which causes a note.
pub(crate) fn model(id: Id, surfaces: &[Id], corners: [u16; 3]) -> (Id, Record) {
    let vertex = |id: u16| Vertex {
        id,
        position: [f32::from(id % 2), f32::from(id / 2), 0.0],
        ..Vertex::default()
    };
    let polygon = |index: usize| Polygon {
        id: index as u16,
        positive_surface: index as i16,
        vertices: corners.into(),
        positive_uvs: vec![0; 3],
        ..Polygon::default()
    };
    let object = GfxObj {
        id,
        flags: GfxObj::DRAWING,
        surfaces: surfaces.to_vec().into(),
        vertices: VertexArray { vertices: (0..3).map(vertex).collect() },
        polygons: (0..surfaces.len()).map(polygon).collect(),
        drawing_tree: Some(BspTree {
            nodes: vec![BspNode { tag: *b"LEAF", ..BspNode::default() }],
        }),
        ..GfxObj::default()
    };
    (id, Record::GfxObj(object))
}

fn texture() -> SurfaceTexture {
    let images = vec![ABSENT_IMAGE, IMAGES[0], IMAGES[1]].into();
    SurfaceTexture { id: TEXTURE, images, ..SurfaceTexture::default() }
}

/// The three surfaces show one image: as it is, with another palette, and as a clip map.
fn game() -> TempDir {
    let mut records = vec![
        model(MODEL, &SURFACES, [0, 1, 2]),
        model(BROKEN_MODEL, &SURFACES, [0, 1, 9]),
        model(OTHER_MODEL, &SURFACES[2..], [0, 1, 2]),
        (
            PAIR,
            Record::Setup(Setup {
                id: PAIR,
                parts: vec![OTHER_MODEL, MODEL].into(),
                ..Setup::default()
            }),
        ),
    ];
    for (id, color) in PALETTES.into_iter().zip([0xFFFF_0000, 0xFF00_FF00]) {
        records.push((id, Record::Palette(Palette { id, colors: vec![Color(color); 256].into() })));
    }
    records.push((TEXTURE, Record::SurfaceTexture(texture())));
    for id in IMAGES {
        let (format, data, palette) = (PixelFormat::P8, Bytes(vec![0]), PALETTES[0]);
        let image =
            RenderSurface { id, width: 1, height: 1, format, data, palette, ..Default::default() };
        records.push((id, Record::RenderSurface(image)));
    }
    let uses = [(Surface::IMAGE, Id(0)), (Surface::IMAGE, PALETTES[1]), (Surface::CLIP_MAP, Id(0))];
    for (id, (flags, palette)) in SURFACES.into_iter().zip(uses) {
        let surface = Surface { flags, texture: TEXTURE, palette, ..Surface::default() };
        records.push((id, Record::Surface(surface)));
    }
    let folder = tempfile::tempdir().unwrap();
    let file = File::create(folder.path().join("client_portal.dat")).unwrap();
    let mut writer = ArchiveWriter::new(file, ArchiveKind::Portal).unwrap();
    for (id, record) in records {
        writer.add(id, &record.encode().unwrap()).unwrap();
    }
    writer.finish().unwrap();
    folder
}

fn open(folder: &TempDir) -> Source {
    Source::open(folder.path(), Options::default()).unwrap()
}

/// Everything that a caller can observe of an import.
#[derive(Debug, PartialEq)]
struct Outcome {
    scene: Result<Scene, String>,
    provenance: Provenance,
    notes: Vec<String>,
    images: Detail,
}

fn import(reader: Reader, id: Id) -> Outcome {
    let mut reader = reader.with_own_notes();
    Outcome {
        scene: reader.model(id.into(), None, Referrer::User).map_err(|error| error.to_string()),
        provenance: reader.provenance().clone(),
        notes: reader.take_notes(),
        images: reader.images_taken(),
    }
}

#[test]
fn the_cache_changes_nothing_that_a_reader_reports() {
    let folder = game();
    let mut uncached = open(&folder);
    uncached.cache = Cache::with_capacity(0);
    let cached = open(&folder);
    // This fills the cache with records that have no hash yet.
    import(cached.reader().without_hashes(), MODEL);
    for id in [MODEL, PAIR, BROKEN_MODEL, MODEL, PAIR, BROKEN_MODEL] {
        let expected = import(uncached.reader(), id);
        assert_eq!(expected.scene.is_err(), id == BROKEN_MODEL, "{expected:?}");
        assert_eq!(expected.images, Detail::Standard);
        assert!(!expected.notes.is_empty());
        assert_eq!(import(cached.reader(), id), expected);
    }
}

#[test]
fn readers_share_one_decoded_record() {
    let folder = game();
    let source = open(&folder);
    let read = || source.reader().get_shared::<GfxObj>(MODEL, Referrer::User).unwrap();
    assert!(std::sync::Arc::ptr_eq(&read(), &read()));
}

#[test]
fn a_palette_and_a_clip_map_each_change_an_images_pixels() {
    let folder = game();
    let scene = import(open(&folder).reader(), MODEL).scene.unwrap();
    let pixels = Vec::from_iter(scene.textures.iter().map(|texture| texture.image.pixel(0, 0)));
    assert_eq!(pixels, [[255, 0, 0, 255], [0, 255, 0, 255], [0; 4]]);
}

#[test]
fn a_reader_without_hashes_remembers_the_same_names() {
    let folder = game();
    let source = open(&folder);
    let hashed = import(source.reader(), MODEL).provenance;
    let unhashed = import(source.reader().without_hashes(), MODEL).provenance;
    assert_eq!(hashed.names(), unhashed.names());
    assert!(hashed.hash_of("0x01000001").is_some());
    assert_eq!(unhashed.hash_of("0x01000001"), None);
}

#[test]
fn notes_go_to_the_source_at_once_unless_the_reader_keeps_its_own() {
    let folder = game();
    let source = open(&folder);
    let mut plain = source.reader();
    plain.model(MODEL.into(), None, Referrer::User).unwrap();
    let notes = source.take_notes();
    assert_eq!(notes.len(), 2, "{notes:?}");

    let mut separate = source.reader().with_own_notes();
    separate.model(MODEL.into(), None, Referrer::User).unwrap();
    assert!(source.take_notes().is_empty());
    drop(separate);
    assert_eq!(source.take_notes(), notes);
}

#[test]
fn an_image_is_chosen_from_those_that_are_stored() {
    let folder = game();
    let source = open(&folder);
    let (dats, texture) = (source.dats(), texture());
    assert_eq!(dats.choose_image(&texture, Detail::Highres), Some(IMAGES[0]));
    assert_eq!(dats.choose_image(&texture, Detail::Standard), Some(IMAGES[1]));
    assert_eq!(dats.images_to_keep(&texture, Detail::Highres), IMAGES);
    assert_eq!(dats.images_to_keep(&texture, Detail::Standard), [IMAGES[1]]);
    assert!(dats.is_optional_image(&texture, ABSENT_IMAGE));
    assert!(!dats.is_optional_image(&texture, IMAGES[1]));
}

#[test]
fn a_refused_archive_keeps_the_error_that_it_was_refused_with() {
    let folder = game();
    let file = folder.path().join("client_cell_1.dat");
    std::fs::write(&file, [0; 2048]).unwrap();
    let expected = warpkit_dat::Archive::open(&file).unwrap_err().to_string();
    let source = open(&folder);
    std::fs::remove_file(file).unwrap();
    assert_eq!(source.dats().broken()[0].to_string(), expected);
    let room = warpkit_dat::Key::Cell(Id(0x0001_0100));
    let error = source.reader().bytes(room, Referrer::User).unwrap_err();
    assert!(matches!(error, Error::Unreadable { .. }) && error.to_string().contains(&expected));
}

#[test]
fn a_stray_files_missing_material_is_a_note_unless_materials_are_strict() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("stray.vgf");
    std::fs::write(&path, STRAY).unwrap();
    let source = Source::open(path, Options::default()).unwrap();
    let file = &source.pods().files()[0];
    assert_eq!(source.reader().pod_model(file).unwrap().triangle_count(), 1);
    assert!(source.take_notes().iter().any(|note| note.contains("PAINT.BMF")));
    let mut reader = source.reader();
    reader.pod_model(file).unwrap();
    assert!(matches!(reader.forgiven_materials(), [missing] if missing.contains("PAINT.BMF")));
}

/// Programs rely on these traits, and a private field can take them away unnoticed.
const _: () = {
    const fn is_shareable<T: Send + Sync + UnwindSafe + RefUnwindSafe>() {}
    is_shareable::<Source>();
    is_shareable::<Reader>();
};
