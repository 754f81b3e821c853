//! A block of land for the small game, and what must hold of any land that is imported.

use warpkit_dat::records::{
    LandBlock, RecordType, Region, SceneType, Scenery, SceneryObject, TerrainMask, TerrainTexture,
    TerrainType,
};
use warpkit_dat::{Id, Key, Kind};
use warpkit_project::{Asset, Source};

use crate::corpus::{GOLEM, Records};

pub(crate) const NAME: &str = "land:A9B4+1";
pub(crate) const ROOTS: [Key; 2] = [Key::Portal(REGION), Key::Cell(BLOCK)];

const REGION: Id = Id(0x1300_0000);
const SCENE: Id = Id(0x1200_E000);
const BLOCK: Id = Id(0xA9B4_FFFF);

/// Adds a Region with one Scene, and a hilly block with roads and several types of ground.
pub(crate) fn add_to(game: &mut Records) {
    let image = game.keys().find(|key| key.kind() == Kind::SurfaceTexture).unwrap().id();
    let mut region = Region::default();
    (region.id, region.parts) = (REGION, Region::SCENE_TYPES);
    region.heights = (0..=u8::MAX).map(f32::from).collect();
    let (mut scene_type, mut terrain_type) = (SceneType::default(), TerrainType::default());
    scene_type.scenes.push(SCENE);
    terrain_type.scene_types.push(0);
    region.scene_types = Some(vec![scene_type].into());
    region.terrain_types.push(terrain_type);
    let (mut texture, mut mask) = (TerrainTexture::default(), TerrainMask::default());
    (texture.texture, texture.tiling, mask.texture, mask.code) = (image, 2, image, 8);
    let surface = &mut region.land_surface;
    surface.tile_size = 8;
    surface.textures.push(texture);
    surface.corner_masks.push(mask);
    surface.road_masks.push(mask);

    let (mut scene, mut object) = (Scenery::default(), SceneryObject::default());
    (object.model, object.frequency, object.most_rotation) = (GOLEM, 0.2, 360.0);
    (object.displacement, object.scale, object.normal_z) = ([9.0; 2], [0.5, 2.0], [0.0, 1.0]);
    (scene.id, scene.objects) = (SCENE, vec![object].into());

    let terrain = [0, 0, 4, 0, 1].into_iter().cycle().take(81).collect();
    let heights = (0..81).map(|vertex| vertex % 7).collect();
    let block = LandBlock { id: BLOCK, has_info: 1, terrain, heights };
    game.insert(REGION.into(), region.encode().unwrap());
    game.insert(SCENE.into(), scene.encode().unwrap());
    game.insert(Key::Cell(BLOCK), block.encode().unwrap());
}

/// Returns whether the land could be imported.
pub(crate) fn import(source: &Source) -> bool {
    let Ok(Asset::Land(area)) = source.asset(NAME) else { unreachable!() };
    let _ = source.reader().survey_land(&area);
    let Ok(land) = source.reader().land(&area) else { return false };
    for block in &land.blocks {
        assert!(block.ground.normals().as_flattened().iter().all(|part| part.is_finite()));
        assert!(block.placements.iter().all(|placement| placement.transform.matrix().is_finite()));
    }
    for recipe in 0..land.tiles.recipes.len() {
        assert!(land.tiles.merge(recipe, 4).is_opaque());
    }
    true
}
