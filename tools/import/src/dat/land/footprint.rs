//! How much ground a model takes up. Scenery must not reach over the edge of its block.

use std::sync::Arc;

use glam::{DQuat, DVec3};
use warpkit_dat::records::{GfxObj, Setup, Sphere};
use warpkit_dat::{Id, Key, Kind};
use warpkit_scene::land::BLOCK_SIZE;

use crate::dat::setups::is_used_part;
use crate::{Error, Reader, Referrer};

/// The circles that a model covers. A model that nothing collides with has none.
#[derive(Default)]
pub(super) struct Footprint {
    circles: Vec<Sphere>,
    /// The kind of shape that the circles come from, as the reason for dropping an object.
    pub reason: &'static str,
}

impl Footprint {
    const MESH: &str = "edge_of_mesh";

    pub(super) fn read(reader: &mut Reader, id: Id, referrer: Referrer) -> Result<Self, Error> {
        if Key::from(id).kind() != Kind::Setup {
            let object: Arc<GfxObj> = reader.get_shared(id, referrer)?;
            let tree = object.physics_tree.iter().filter(|_| !object.physics_polygons.is_empty());
            let roots = tree.filter_map(|tree| tree.nodes.first());
            return Ok(Self {
                circles: roots.map(|root| root.sphere).collect(),
                reason: Self::MESH,
            });
        }
        let setup: Arc<Setup> = reader.get_shared(id, referrer)?;
        for &part in setup.parts.iter().filter(|&&part| is_used_part(part)) {
            if !reader.get_shared::<GfxObj>(part, id)?.physics_polygons.is_empty() {
                return Ok(Self { circles: vec![setup.sorting_sphere], reason: Self::MESH });
            }
        }
        Ok(if !setup.cylinders.is_empty() {
            let circles =
                setup.cylinders.iter().map(|it| Sphere { centre: it.base, radius: it.radius });
            Self { circles: circles.collect(), reason: "edge_of_cylinder" }
        } else if !setup.spheres.is_empty() {
            Self { circles: vec![setup.sorting_sphere], reason: "edge_of_sphere" }
        } else {
            Self::default()
        })
    }

    /// The game tests this before it scales the object, so the scale plays no part.
    pub(super) fn stays_in_block(&self, origin: DVec3, rotation: DQuat) -> bool {
        self.circles.iter().all(|circle| {
            let centre = origin + rotation * DVec3::from(circle.centre.map(f64::from));
            let radius = f64::from(circle.radius);
            let allowed = radius..f64::from(BLOCK_SIZE) - radius;
            allowed.contains(&centre.x) && allowed.contains(&centre.y)
        })
    }
}
