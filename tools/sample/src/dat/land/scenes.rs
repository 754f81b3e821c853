//! The Scenes, which scatter plants and rocks around each vertex of the ground.

use warpkit_dat::Id;
use warpkit_dat::records::{List, SceneType, Scenery, SceneryObject};

use super::Scale;
use super::canvas::Dice;
use super::kit::{Kit, Series, filled};
use super::plants::Plants;
use super::terrain::CELL_METRES;

/// What stands around a vertex. Its number is the vertex's scenery bits, and the scene type.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Growth {
    Meadow,
    Broadleaves,
    Pines,
    Heath,
    Rocks,
    Village,
    Bare,
}

/// The scene types, in the order of [`Growth`]. Bare ground has none.
pub(super) fn add(
    kit: &mut Kit,
    scale: &Scale,
    plants: &Plants,
    village: Vec<SceneryObject>,
) -> List<SceneType> {
    let Plants { pines, broadleaves, bushes, flowers, rocks } = plants;
    // Each sort of model comes with its number of entries, and the frequency of each entry.
    let mixtures: [&[(&Vec<Id>, u32, f32)]; 5] = [
        &[(broadleaves, 1, 0.42), (bushes, 2, 0.5), (flowers, 4, 0.8), (rocks, 1, 0.12)],
        &[(broadleaves, 4, 0.8), (pines, 1, 0.4), (bushes, 2, 0.5)],
        &[(pines, 7, 0.85), (broadleaves, 1, 0.15), (rocks, 1, 0.15)],
        &[(pines, 3, 0.5), (rocks, 2, 0.4)],
        &[(rocks, 2, 0.4)],
    ];
    let (mut dice, mut types) = (Dice::new(300), List::default());
    for mixture in mixtures {
        let mut scenes = Vec::new();
        for _ in 0..scale.scenes_of_each_growth {
            let mut entries = Vec::new();
            for &(models, count, frequency) in mixture {
                for _ in 0..count {
                    let model = models[(dice.unit() * models.len() as f32) as usize];
                    let least_normal_z = if models == flowers { 0.97 } else { 0.55 };
                    entries.push(scattered(model, frequency * scale.density, least_normal_z));
                }
            }
            scenes.push(scene(kit, entries));
        }
        types.push(scene_type(scenes));
    }
    types.push(scene_type(vec![scene(kit, village)]));
    types
}

fn scattered(model: Id, frequency: f32, least_normal_z: f32) -> SceneryObject {
    filled(|entry: &mut SceneryObject| {
        (entry.model, entry.frequency) = (model, frequency);
        entry.frame.origin = [-CELL_METRES / 2.0, -CELL_METRES / 2.0, 0.0];
        (entry.displacement, entry.scale) = ([CELL_METRES; 2], [0.7, 1.3]);
        (entry.most_rotation, entry.normal_z) = (360.0, [least_normal_z, 1.0]);
    })
}

fn scene(kit: &mut Kit, entries: Vec<SceneryObject>) -> Id {
    let id = kit.next_id(Series::Scene);
    kit.add(id, &filled(|scene: &mut Scenery| (scene.id, scene.objects) = (id, entries.into())))
}

fn scene_type(scenes: Vec<Id>) -> SceneType {
    filled(|choice: &mut SceneType| (choice.sound_set, choice.scenes) = (0, scenes.into()))
}
