//! Places the camera in a landscape.

use glam::{DMat4, DVec3};
use warpkit_scene::land::{BLOCK_SIZE, Land};

use super::outdoors::Outdoors;
use super::parameters::{LandParameters, Vantage};
use crate::stage::camera;
use crate::stage::framing::BoundingSphere;

const NEAR: f64 = 0.1;
const OVERVIEW_PITCH: f64 = 30.0;

/// Returns a sphere around the ground.
fn bounds(land: &Land) -> BoundingSphere {
    let heights = land.blocks.iter().flat_map(|block| block.ground.heights).map(f64::from);
    let (low, high) =
        heights.fold((f64::MAX, f64::MIN), |(low, high), it| (low.min(it), high.max(it)));
    let [wide, tall] = land.extent.map(|blocks| f64::from(blocks as f32 * BLOCK_SIZE));
    let half = DVec3::new(-wide, high - low, tall) / 2.0;
    let corner = DVec3::from(land.corner(land.first_block).map(f64::from));
    BoundingSphere { centre: corner + DVec3::Y * low + half, radius: half.length() }
}

impl Outdoors {
    /// Returns where a person stands and faces: at the place that was named, or else in the middle
    /// of the named block and facing north.
    pub(crate) fn standing_place(&self) -> (DVec3, f64) {
        if let Some(spot) = self.land.spot {
            return (spot.position.into(), spot.heading.unwrap_or(0.0));
        }
        let middle = f64::from(BLOCK_SIZE) / 2.0;
        (DVec3::new(-middle, self.land.height_at(-middle, middle).unwrap_or(0.0), middle), 0.0)
    }

    /// Returns a distance from the eye within which the whole landscape lies.
    pub(crate) fn reach_from(&self, eye: DVec3) -> f64 {
        let BoundingSphere { centre, radius } = bounds(&self.land);
        1.5 * (eye.distance(centre) + radius) + self.radii.largest().min(radius)
    }
}

/// Returns the matrix from world space to clip space, and the place of the eye.
pub(super) fn place(
    outdoors: &Outdoors,
    parameters: &LandParameters,
    vantage: Vantage,
    aspect: f64,
) -> (DMat4, DVec3) {
    let view_distance = camera::view_distance(parameters.fov);
    let (feet, own_heading) = outdoors.standing_place();
    let is_overview = vantage == Vantage::Overview && parameters.eye.is_none();
    let pitch = parameters.pitch.unwrap_or(if is_overview { OVERVIEW_PITCH } else { 0.0 });
    let facing = camera::bearing(-parameters.heading.unwrap_or(own_heading), -pitch);
    let period = parameters.turntable;
    let turns = if period > 0.0 { (parameters.time / period).fract() } else { 0.0 };
    let turn = DMat4::from_rotation_y(-turns * std::f64::consts::TAU);

    let BoundingSphere { centre, radius } = bounds(&outdoors.land);
    let target = parameters.target.map(DVec3::from);
    let (eye, forward) = if is_overview {
        let tightest = view_distance / aspect.min(1.0);
        let distance = radius * (1.0 + tightest * tightest).sqrt() / parameters.zoom;
        let forward = turn.transform_vector3(facing);
        (target.unwrap_or(centre) - forward * distance, forward)
    } else {
        let eye = parameters.eye.map_or(feet + DVec3::Y * parameters.height, DVec3::from);
        let is_aimed = parameters.heading.is_some() || parameters.pitch.is_some();
        let looks_at_centre = vantage == Vantage::Overview && !is_aimed;
        let target = target.or(looks_at_centre.then_some(centre));
        (eye, turn.transform_vector3(target.map_or(facing, |target| target - eye)))
    };
    let projection = camera::projection(view_distance, aspect, NEAR, outdoors.reach_from(eye));
    (projection * camera::look(eye, forward, DVec3::Y), eye)
}
