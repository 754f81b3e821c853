//! Places the trees and the rocks. They are not stored: hashes of each vertex's position pick them
//! from the Region's Scenes.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::num::Wrapping;
use std::sync::Arc;

use glam::{DQuat, DVec3};
use serde::Serialize;
use warpkit_dat::Id;
use warpkit_dat::records::{Region, Scenery, SceneryObject};
use warpkit_scene::land::{CELL_SIZE, VERTICES};

use super::footprint::Footprint;
use super::headings::{rotation_of, turned_to};
use super::terrain::{Cover, Terrain, cell_at};
use super::{REGION, chance, or_leave_out};
use crate::{Error, Reader};

/// The game's Scenes have about seven objects each.
const MOST_OBJECTS_IN_SCENE: usize = 1024;
const LARGEST_SCALE: f32 = 1e4;

/// One tree or rock, in the game's axes and relative to its block.
#[derive(Debug, Clone, Copy, Serialize)]
#[non_exhaustive]
pub struct SceneryItem {
    /// The GfxObj or Setup.
    pub object: Id,
    /// Where it stands.
    pub origin: [f32; 3],
    /// A quaternion: w, x, y, z.
    pub orientation: [f32; 4],
    /// The factor by which it is enlarged.
    pub scale: f32,
    /// The vertex of the ground that it belongs to.
    pub vertex: usize,
    /// The Scene that lists it.
    pub scene: Id,
    /// Its index among that Scene's objects.
    pub index: usize,
}

/// The scenery of one block.
#[derive(Debug, Default)]
pub(super) struct Scattered {
    pub placed: Vec<SceneryItem>,
    /// The objects that were dropped only because they reach over the block's edge.
    pub over_edge: Vec<SceneryItem>,
    /// How many objects were dropped for each reason.
    pub dropped: BTreeMap<&'static str, u32>,
}

/// Places the scenery of block after block, and reads each Scene and each model's shape only once.
pub(super) struct Scatterer<'r> {
    region: &'r Region,
    scenes: BTreeMap<Id, Option<Arc<Scenery>>>,
    footprints: BTreeMap<Id, Option<Footprint>>,
}

impl<'r> Scatterer<'r> {
    pub(super) fn new(region: &'r Region) -> Self {
        Self { region, scenes: BTreeMap::new(), footprints: BTreeMap::new() }
    }

    pub(super) fn scatter(
        &mut self,
        reader: &mut Reader,
        terrain: &Terrain,
        building_cells: &[usize],
    ) -> Result<Scattered, Error> {
        let mut all = Scattered::default();
        for (vertex, &cover) in terrain.covers.iter().enumerate() {
            let point = terrain.point_in_world([vertex / VERTICES, vertex % VERTICES]);
            let Some(id) = scene_at(self.region, cover, point) else { continue };
            let Some(scene) = self.scene(reader, id)? else { continue };
            for (index, object) in scene.objects.iter().enumerate() {
                let candidate = Candidate { object, scene: id, index, vertex, point };
                let reason = match candidate.stand(terrain, building_cells) {
                    Err(reason) => reason,
                    Ok((origin, rotation)) => {
                        let item = candidate.item(origin, rotation);
                        match self.footprint(reader, object.model, id)? {
                            None => "absent",
                            Some(shape) if !shape.stays_in_block(origin, rotation) => {
                                all.over_edge.push(item);
                                shape.reason
                            }
                            Some(_) => {
                                all.placed.push(item);
                                continue;
                            }
                        }
                    }
                };
                *all.dropped.entry(reason).or_default() += 1;
            }
        }
        Ok(all)
    }

    fn scene(&mut self, reader: &mut Reader, id: Id) -> Result<Option<Arc<Scenery>>, Error> {
        if let Entry::Vacant(place) = self.scenes.entry(id) {
            let scene = read_scene(reader, id);
            place.insert(or_leave_out(reader, format_args!("the Scene {id}"), scene)?);
        }
        Ok(self.scenes[&id].clone())
    }

    fn footprint(
        &mut self,
        reader: &mut Reader,
        model: Id,
        scene: Id,
    ) -> Result<Option<&Footprint>, Error> {
        if let Entry::Vacant(place) = self.footprints.entry(model) {
            let shape = Footprint::read(reader, model, scene.into());
            let what = format_args!("the object {model} of Scene {scene}");
            place.insert(or_leave_out(reader, what, shape)?);
        }
        Ok(self.footprints[&model].as_ref())
    }
}

fn read_scene(reader: &mut Reader, id: Id) -> Result<Arc<Scenery>, Error> {
    let scene: Arc<Scenery> = reader.get_shared(id, REGION)?;
    let count = scene.objects.len();
    if count > MOST_OBJECTS_IN_SCENE {
        let problem = format!("found {count} objects, expected {MOST_OBJECTS_IN_SCENE} at most");
        return Err(reader.inconsistent(id, problem));
    }
    for (index, object) in scene.objects.iter().enumerate() {
        if is_clients(object) && !has_usable_numbers(object) {
            let what = format_args!("the object {} of Scene {id}", object.model);
            let problem = format!(
                "found a number that is not finite in its object {index}, or a scale that is not \
                 between 0 and {LARGEST_SCALE}"
            );
            or_leave_out::<()>(reader, what, Err(reader.inconsistent(id, problem)))?;
        }
    }
    Ok(scene)
}

/// Whether it is up to the client to place the object.
fn is_clients(object: &SceneryObject) -> bool {
    object.server_object == 0 && object.model.some().is_some()
}

fn has_usable_numbers(object: &SceneryObject) -> bool {
    let SceneryObject { frame, displacement, scale, most_rotation, .. } = object;
    let numbers = frame.origin.iter().chain(&frame.rotation).chain(displacement);
    numbers.chain([most_rotation]).all(|number| number.is_finite())
        && scale.iter().all(|&scale| scale > 0.0 && scale <= LARGEST_SCALE)
}

/// Returns the Scene of a vertex. An index that is negative or too large means that it has none.
fn scene_at(region: &Region, cover: Cover, point: [u32; 2]) -> Option<Id> {
    let terrain_type = region.terrain_types.get(cover.terrain_type() as usize)?;
    let scene_type = usize::try_from(*terrain_type.scene_types.get(cover.scenery())?).ok()?;
    let scenes = &region.scene_types.as_ref()?.get(scene_type)?.scenes;
    let hash = chance::of_point(point, Wrapping(0x2A7F_2B89)) + Wrapping(0x7F8C_DA01);
    scenes.get(chance::choose(hash, scenes.len()))?.some()
}

/// Each random number of an object has its own salt.
#[derive(Clone, Copy)]
enum Salt {
    Frequency = 0x5B67,
    East = 0xB2CD,
    North = 0x1_1C0F,
    Heading = 0xF697,
    Scale = 0x7F51,
}

/// An object of a Scene, which may come to stand near one vertex.
struct Candidate<'s> {
    object: &'s SceneryObject,
    scene: Id,
    index: usize,
    vertex: usize,
    /// The vertex, counted from the world's corner.
    point: [u32; 2],
}

impl Candidate<'_> {
    fn random(&self, salt: Salt) -> f64 {
        let salt = Wrapping(self.index as u32 + salt as u32);
        let hash = chance::of_point(self.point, -salt * Wrapping(0x5111_BFEF));
        chance::fraction(hash - salt * Wrapping(0x7089_2FB7))
    }

    /// Returns where and how the object stands, or the reason why it does not.
    fn stand(
        &self,
        terrain: &Terrain,
        building_cells: &[usize],
    ) -> Result<(DVec3, DQuat), &'static str> {
        let require = |holds: bool, reason| if holds { Ok(()) } else { Err(reason) };
        let object = self.object;
        require(self.random(Salt::Frequency) < object.frequency.into(), "frequency")?;
        require(object.server_object == 0, "server")?;
        require(is_clients(object) && has_usable_numbers(object), "absent")?;
        let position @ [x, y] = self.position();
        let cell = cell_at(position).ok_or("outside")?;
        require(!terrain.is_on_road(position), "road")?;
        require(!building_cells.contains(&cell), "building")?;
        let [west, up, north] = terrain.ground.normal_at(x, y);
        // Level ground has to meet a limit of 1 exactly, which it does in the stored precision.
        require((object.normal_z[0]..=object.normal_z[1]).contains(&(up as f32)), "slope")?;
        let origin = DVec3::new(x, y, terrain.ground.height_at(x, y));
        Ok((origin, self.rotation([west, -north])))
    }

    fn position(&self) -> [f64; 2] {
        let SceneryObject { frame, displacement, .. } = self.object;
        let [mut x, mut y] = [(0, Salt::East), (1, Salt::North)].map(|(axis, salt)| {
            f64::from(frame.origin[axis])
                + self.random(salt) * f64::from(displacement[axis].max(0.0))
        });
        let hash = chance::of_point(self.point, -Wrapping(0x6F7B_D965)) - Wrapping(0x17FC_EDFD);
        for _ in 0..chance::choose(hash, 4) {
            (x, y) = (-y, x);
        }
        let metres = |steps: usize| steps as f64 * f64::from(CELL_SIZE);
        [x + metres(self.vertex / VERTICES), y + metres(self.vertex % VERTICES)]
    }

    /// `uphill` points east and north, and is zero on level ground.
    fn rotation(&self, uphill: [f64; 2]) -> DQuat {
        let base = rotation_of(self.object.frame.rotation.map(f64::from));
        let most = f64::from(self.object.most_rotation);
        if self.object.align != 0 {
            let is_level = uphill == [0.0; 2];
            turned_to(base, if is_level { 0.0 } else { libm::atan2(uphill[0], uphill[1]) })
        } else if most > 0.0 {
            turned_to(base, (self.random(Salt::Heading) * most).to_radians())
        } else {
            base
        }
    }

    fn item(&self, origin: DVec3, rotation: DQuat) -> SceneryItem {
        let [least, most] = self.object.scale.map(f64::from);
        // Adding zero turns -0 into 0.
        let [x, y, z, w] = rotation.as_quat().to_array().map(|part| part + 0.0);
        SceneryItem {
            object: self.object.model,
            origin: origin.as_vec3().into(),
            orientation: [w, x, y, z],
            scale: (least * libm::pow(most / least, self.random(Salt::Scale))) as f32,
            vertex: self.vertex,
            scene: self.scene,
            index: self.index,
        }
    }
}

#[cfg(test)]
mod tests {
    use warpkit_dat::records::{SceneType, TerrainType};

    use super::*;

    #[test]
    fn a_vertex_without_a_scene_type_has_no_scenery() {
        let (mut region, mut grass) = (Region::default(), TerrainType::default());
        grass.scene_types = vec![0, -1, 1, 2].into();
        region.terrain_types = vec![grass].into();
        assert_eq!(scene_at(&region, Cover(0), [3, 4]), None);

        let mut wood = SceneType::default();
        wood.scenes = vec![Id(0x1200_0001)].into();
        region.scene_types = Some(vec![wood, SceneType::default()].into());
        assert_eq!(scene_at(&region, Cover(0), [3, 4]), Some(Id(0x1200_0001)));
        for word in [1 << 11, 2 << 11, 3 << 11, 4 << 11, 1 << 2] {
            assert_eq!(scene_at(&region, Cover(word), [3, 4]), None);
        }
    }
}
