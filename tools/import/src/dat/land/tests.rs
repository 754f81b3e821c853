//! Imports of a small world that is built here, sound and damaged.

use std::collections::BTreeMap;
use std::fs::File;

use tempfile::TempDir;
use warpkit_dat::records::{
    Building, Bytes, DegradeLevel, Frame, GfxObjDegradeInfo, LandBlock, LandBlockInfo, Placed,
    Record, Region, RenderSurface, SceneType, Scenery, SceneryObject, Setup, Sphere, Surface,
    SurfaceTexture, TerrainMask, TerrainTexture, TerrainType,
};
use warpkit_dat::{ArchiveKind, ArchiveWriter, Id, Key, PixelFormat};
use warpkit_scene::land::{Facing, Land, Role};

use super::{Area, REGION};
use crate::audit::{Tally, compare_with_retail};
use crate::{Closure, Error, Options, Source};

const TREE: Id = Id(0x0100_0001);
const FAR_TREE: Id = Id(0x0100_0002);
const HOUSE: Id = Id(0x0100_0003);
const SURFACE: Id = Id(0x0800_0001);
const LEVELS: Id = Id(0x1100_0001);
const SCENE: Id = Id(0x1200_0001);
const UNUSED_SCENE: Id = Id(0x1200_0002);
const GRASS: Id = Id(0x0500_0001);
const SAND: Id = Id(0x0500_0002);
const MASK: Id = Id(0x0500_0003);
const UNUSED_TEXTURE: Id = Id(0x0500_0004);
const BLOCK: Id = Id(0xA9B4_FFFF);

/// Two level blocks of grass, with sand at their first vertex. A tree stands in each cell, except in
/// the one that has a house.
struct World(BTreeMap<Key, Record>);

/// Gives a record of a world, to be changed.
macro_rules! record {
    ($world:expr, $kind:ident, $id:expr) => {
        match $world.0.get_mut(&$id.into()) {
            Some(Record::$kind(record)) => record,
            _ => unreachable!(),
        }
    };
}

fn region() -> Region {
    let (mut region, mut grass) = (Region::default(), TerrainType::default());
    (region.id, region.parts) = (REGION, Region::SCENE_TYPES);
    region.heights = (0..256_u16).map(|step| f32::from(2 * step)).collect();
    grass.scene_types = vec![0, 1].into();
    region.terrain_types = vec![grass; 2].into();
    let scene_types = [SCENE, UNUSED_SCENE].map(|scene| {
        let mut scene_type = SceneType::default();
        scene_type.scenes.push(scene);
        scene_type
    });
    region.scene_types = Some(scene_types.into_iter().collect());
    region.land_surface.tile_size = 8;
    for (terrain_type, id) in (0..).zip([GRASS, SAND, UNUSED_TEXTURE]) {
        let mut texture = TerrainTexture::default();
        (texture.terrain_type, texture.texture, texture.tiling) = (terrain_type, id, 1);
        region.land_surface.textures.push(texture);
    }
    let mut mask = TerrainMask::default();
    (mask.code, mask.texture) = (8, MASK);
    region.land_surface.corner_masks.push(mask);
    region
}

fn scenery_object(model: Id, [x, y]: [f32; 2]) -> SceneryObject {
    let mut object = SceneryObject::default();
    (object.model, object.frame.origin, object.frequency) = (model, [x, y, 0.0], 1.0);
    (object.scale, object.normal_z) = ([2.0; 2], [1.0; 2]);
    object
}

impl World {
    fn new() -> Self {
        let mut world = Self(BTreeMap::new());
        world.add(REGION, Record::Region(region()));
        for (id, grey) in [(GRASS, 200), (SAND, 40), (MASK, 64), (UNUSED_TEXTURE, 0)] {
            let (format, data) = (PixelFormat::R8G8B8, Bytes(vec![grey; 3]));
            let (image, width, height) = (Id(id.0 + 0x0100_0000), 1, 1);
            let pixels =
                RenderSurface { id: image, width, height, format, data, ..Default::default() };
            world.add(image, Record::RenderSurface(pixels));
            let texture = SurfaceTexture { id, images: vec![image].into(), ..Default::default() };
            world.add(id, Record::SurfaceTexture(texture));
        }
        world
            .add(SURFACE, Record::Surface(Surface { flags: Surface::SOLID, ..Default::default() }));
        for id in [TREE, FAR_TREE, HOUSE] {
            world.add_mesh(id);
        }
        let tree = record!(world, GfxObj, TREE);
        (tree.flags, tree.degrade_info, tree.sort_centre) = (0xA, Some(LEVELS), [1.0, 2.0, 3.0]);
        let levels = [(TREE, 1, 50.0), (FAR_TREE, 5, 200.0), (Id(0), 1, f32::NAN)].map(
            |(gfx_obj, mode, ideal_distance)| DegradeLevel {
                gfx_obj,
                mode,
                min_distance: 1.0,
                ideal_distance,
                max_distance: 999.0,
            },
        );
        let levels = GfxObjDegradeInfo { id: LEVELS, levels: levels.to_vec().into() };
        world.add(LEVELS, Record::GfxObjDegradeInfo(levels));
        for id in [SCENE, UNUSED_SCENE] {
            let mut scene = Scenery::default();
            (scene.id, scene.objects) = (id, vec![scenery_object(TREE, [0.0; 2])].into());
            world.add(id, Record::Scenery(scene));
        }
        world.add_block(BLOCK);
        world.add_block(Id(0xAAB4_FFFF));
        record!(world, LandBlock, Key::Cell(BLOCK)).has_info = 1;
        let shell =
            Placed { model: HOUSE, frame: Frame { origin: [30.0, 50.0, 7.0], ..Frame::default() } };
        let info = LandBlockInfo {
            id: BLOCK.landblock_info(),
            objects: vec![shell].into(),
            buildings: vec![Building { shell, ..Default::default() }],
            ..Default::default()
        };
        world.add(Key::Cell(info.id), Record::LandBlockInfo(info));
        world
    }

    fn add(&mut self, key: impl Into<Key>, record: Record) {
        self.0.insert(key.into(), record);
    }

    fn add_mesh(&mut self, id: Id) {
        self.add(id, crate::tests::model(id, &[SURFACE], [0, 1, 2]).1);
        for vertex in record!(self, GfxObj, id).vertices.vertices.iter_mut() {
            vertex.normal = [0.0, 0.0, 1.0];
        }
    }

    fn add_block(&mut self, id: Id) {
        let mut block = LandBlock { id, has_info: 0, terrain: vec![0; 81], heights: vec![5; 81] };
        block.terrain[0] = 1 << 2;
        self.add(Key::Cell(id), Record::LandBlock(block));
    }

    fn without(mut self, key: impl Into<Key>) -> Self {
        self.0.remove(&key.into()).unwrap();
        self
    }

    fn open(&self) -> (Source, TempDir) {
        let folder = tempfile::tempdir().unwrap();
        for kind in [ArchiveKind::Portal, ArchiveKind::Cell] {
            let file = File::create(folder.path().join(kind.file_name())).unwrap();
            let mut writer = ArchiveWriter::new(file, kind).unwrap();
            for (key, record) in self.0.iter().filter(|(key, _)| key.home() == kind) {
                writer.add(key.id(), &record.encode().unwrap()).unwrap();
            }
            writer.finish().unwrap();
        }
        (Source::open(folder.path(), Options::default()).unwrap(), folder)
    }

    /// Returns the land, and the notes about what was left out of it.
    fn import(&self, name: &str) -> Result<(Land, String), Error> {
        let (source, _folder) = self.open();
        let land = source.reader().land(&area(name))?;
        Ok((land, source.take_notes().join("\n")))
    }
}

fn area(name: &str) -> Area {
    Area::parse(name).unwrap().unwrap()
}

fn count(land: &Land, role: Role) -> usize {
    let placements = land.blocks.iter().flat_map(|block| &block.placements);
    placements.filter(|placement| placement.role == role).count()
}

#[track_caller]
fn assert_says(text: &str, phrases: &[&str]) {
    assert!(phrases.iter().all(|phrase| text.contains(phrase)), "{text}");
}

#[test]
fn an_area_has_the_blocks_that_are_stored_and_shares_its_models() {
    let (land, notes) = World::new().import("land:42.1N,33.6E+1").unwrap();
    assert_eq!(notes, "");
    assert_eq!((land.anchor, land.first_block, land.extent), ([0xA9, 0xB4], [0xA8, 0xB3], [3, 3]));
    assert_eq!(land.spot.unwrap().position, [-84.0, 10.0, 12.0]);
    let node = &land.scene.nodes[1];
    assert_eq!((&*node.name, node.transform.translation), ("AAB4FFFF", [-192.0, 0.0, 0.0]));
    assert_eq!(node.extras["origin"], serde_json::json!([32640.0, 34560.0, 0.0]));
    assert_eq!(node.extras["coordinates"], "42.5N,34.5E");
    let counts = [Role::Building, Role::Object, Role::Scenery].map(|role| count(&land, role));
    assert_eq!(counts, [1, 1, 127]);

    let [shell, object, tree] = [0, 1, 2].map(|index| land.blocks[0].placements[index]);
    assert_eq!((shell.transform.translation, tree.transform.scale), ([-30.0, 7.0, 50.0], [2.0; 3]));
    // The house has no texture, so as a building it is all doorway.
    assert_eq!([shell, object].map(|it| land.models[it.model].parts.len()), [0, 1]);
    assert_eq!((land.models.len(), land.scene.meshes.len()), (3, 3));
    let levels = &land.models[tree.model].parts[0].levels;
    let found = Vec::from_iter(levels.iter().map(|it| (it.mesh, it.reach, it.facing)));
    let (fixed, upright) = (Facing::Fixed, Facing::AboutY);
    assert_eq!(found, [(Some(1), 50.0, fixed), (Some(2), 200.0, upright), (None, f32::MAX, fixed)]);
    assert_eq!(levels[0].centre, [-1.0, 3.0, 2.0]);
}

#[test]
fn a_mask_without_alpha_is_read_from_its_grey() {
    let (land, _) = World::new().import("land:A9B4").unwrap();
    let [corner, plain] = [0, 1].map(|cell| land.blocks[0].ground.tiles[cell] as usize);
    assert_eq!(land.tiles.merge(plain, 8).pixel(0, 0), [200, 200, 200, 255]);
    assert_eq!(land.tiles.merge(corner, 8).pixel(0, 0), [80, 80, 80, 255]);
}

#[test]
fn the_whole_world_reads_only_its_ground() {
    let world = World::new().without(SCENE).without(Key::Cell(BLOCK.landblock_info()));
    let (land, notes) = world.import("land:all").unwrap();
    assert_eq!((land.first_block, land.extent, land.blocks.len()), ([0xA9, 0xB4], [2, 1], 2));
    assert_eq!((land.models.len(), land.tiles.recipes.len(), &*notes), (0, 2, ""));
}

#[test]
fn what_the_ground_needs_is_named_when_it_is_missing() {
    for (key, phrases) in [
        (REGION.into(), ["Region 0x13000000", "All land"]),
        (Key::Cell(BLOCK), ["LandBlock cell:0xA9B4FFFF", "asked for directly"]),
        (SAND.into(), ["SurfaceTexture 0x05000002", "referred to by Region 0x13000000"]),
        (MASK.into(), ["SurfaceTexture 0x05000003", "referred to by Region 0x13000000"]),
    ] {
        let error = World::new().without(key).import("land:A9B4+1").unwrap_err();
        assert_says(&error.to_string(), &phrases);
    }
}

#[test]
fn what_stands_on_the_ground_is_left_out_with_a_note_when_it_is_missing() {
    for (key, counts, phrases) in [
        (SCENE.into(), [1, 0], ["Scene 0x12000001", "referred to by Region"]),
        (TREE.into(), [1, 0], ["object 0x01000001", "Scene 0x12000001"]),
        (FAR_TREE.into(), [1, 63], ["GfxObj 0x01000002", "distant level of detail of 0x01000001"]),
        (HOUSE.into(), [0, 63], ["object 0x01000003", "LandBlockInfo cell:0xA9B4FFFE"]),
        (Key::Cell(BLOCK.landblock_info()), [0, 64], ["cell:0xA9B4FFFE", "cell:0xA9B4FFFF"]),
    ] {
        let (land, notes) = World::new().without(key).import("land:A9B4").unwrap();
        assert_eq!([Role::Object, Role::Scenery].map(|role| count(&land, role)), counts);
        assert_says(&notes, &phrases);
    }
}

#[test]
fn impossible_numbers_are_refused_or_left_out() {
    type Damage = fn(&mut Region);
    let damages: [(Damage, &str); 4] = [
        (|region| region.land_surface.tile_size = 0, "tiles of 0 texels"),
        (|region| region.land_surface.tile_size = u32::MAX, "expected 1 to 4096"),
        (|region| region.land_surface.textures.clear(), "no texture"),
        (|region| region.heights[5] = f32::NAN, "the height NaN"),
    ];
    for (damage, phrase) in damages {
        let mut world = World::new();
        damage(record!(world, Region, REGION));
        assert_says(&world.import("land:A9B4").unwrap_err().to_string(), &["0x13000000", phrase]);
    }
    for scale in [[f32::NAN, 1.0], [0.0, 1.0], [-1.0, 1.0], [1.0, f32::INFINITY]] {
        let mut world = World::new();
        record!(world, Scenery, SCENE).objects[0].scale = scale;
        let (land, notes) = world.import("land:A9B4").unwrap();
        assert_eq!(count(&land, Role::Scenery), 0);
        assert_says(&notes, &["Scene 0x12000001", "scale"]);
    }
    let mut world = World::new();
    record!(world, Scenery, SCENE).objects = vec![scenery_object(TREE, [0.0; 2]); 1025].into();
    assert_says(&world.import("land:A9B4").unwrap().1, &["found 1025 objects"]);
}

#[test]
fn a_slice_holds_what_was_read_and_nothing_else() {
    let world = World::new();
    let (source, _folder) = world.open();
    let mut closure = Closure::new(&source);
    closure.add_land(&area("land:A9B4")).unwrap();
    let is_kept = |key: &Key| closure.records[&key.home()].contains_key(&key.id());
    let left_out = Vec::from_iter(world.0.keys().filter(|key| !is_kept(key)).map(|key| key.id()));
    assert_eq!(left_out, [UNUSED_TEXTURE, Id(0x0600_0004), UNUSED_SCENE, Id(0xAAB4_FFFF)]);
}

/// No retail file is at hand, so this world is made to have the known objects in the known places.
#[test]
fn the_known_scenery_is_compared_where_its_records_are_present() {
    let rows = [
        (0xA9B3, 0x0200_02D3, [3.179, 6.491]),
        (0x31F0, 0x0100_369F, [150.3, 184.03]),
        (0x31F2, 0x0100_36E6, [182.25, 178.8]),
        (0x1381, 0x0200_05C9, [38.22, 0.857]),
        (0x805E, 0x0200_05C9, [137.52, 140.28]),
        (0x805E, 0x0200_05C9, [41.52, 164.28]),
    ];
    let mut world = World::new();
    record!(world, Scenery, SCENE).objects.clear();
    for (block, model, [x, y]) in rows {
        let (block, id) = (Id(block << 16 | 0xFFFF), Id(model));
        // Only the first vertex has scenery, and one of four objects lands right however it turns.
        world.add_block(block);
        record!(world, LandBlock, Key::Cell(block)).terrain[1..].fill(5 << 11);
        let turned = [[x, y], [-y, x], [-x, -y], [y, -x]].map(|at| scenery_object(id, at));
        record!(world, Scenery, SCENE).objects.extend(turned);
        if model >> 24 == 1 {
            world.add_mesh(id);
        } else {
            let sorting_sphere = Sphere { centre: [0.0; 3], radius: 2.0 };
            let spheres = vec![sorting_sphere].into();
            world.add(
                id,
                Record::Setup(Setup { id, spheres, sorting_sphere, ..Default::default() }),
            );
        }
    }
    let wide = record!(world, GfxObj, Id(0x0100_36E6));
    let mut tree = wide.drawing_tree.clone().unwrap();
    tree.nodes[0].sphere.radius = 12.0;
    (wide.flags, wide.physics_tree, wide.physics_polygons) = (3, Some(tree), wide.polygons.clone());

    let verdicts = |world: &World| {
        let (source, _folder) = world.open();
        let rows = compare_with_retail(&source, &[], &Tally::default()).into_iter();
        let rows = rows.filter(|(known, _)| known.subject.starts_with("land:"));
        Vec::from_iter(rows.map(|(_, observed)| observed.map(|it| it.matches)))
    };
    assert_eq!(verdicts(&world), [Some(true); 7]);
    record!(world, Setup, Id(0x0200_05C9)).sorting_sphere.radius = 0.5;
    assert_eq!(verdicts(&world)[3], Some(false));
    assert_eq!(verdicts(&world.without(SCENE)), [None; 7]);
}

#[test]
fn a_setup_with_a_solid_part_is_tested_by_its_sorting_sphere() {
    let (mut world, id) = (World::new(), Id(0x0200_0001));
    let sorting_sphere = Sphere { centre: [0.0; 3], radius: 30.0 };
    let setup = Setup { id, parts: vec![FAR_TREE].into(), sorting_sphere, ..Default::default() };
    world.add(id, Record::Setup(setup));
    record!(world, Scenery, SCENE).objects[0].model = id;
    assert_eq!(count(&world.import("land:AAB4").unwrap().0, Role::Scenery), 64);
    let part = record!(world, GfxObj, FAR_TREE);
    (part.flags, part.physics_polygons) = (3, part.polygons.clone());
    part.physics_tree = part.drawing_tree.clone();
    assert_eq!(count(&world.import("land:AAB4").unwrap().0, Role::Scenery), 25);
}

#[test]
fn a_place_without_its_prefix_gets_a_suggestion() {
    let (source, _folder) = World::new().open();
    let error = source.asset("42.1n 33.6e+1").unwrap_err().to_string();
    assert_says(&error, &["Did you mean `land:42.1N,33.6E+1`?"]);
}
