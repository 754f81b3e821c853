//! Places the camera in a landscape.

use glam::{DMat4, DVec3};
use warpkit_scene::land::{BLOCK_SIZE, Land};

use super::outdoors::Outdoors;
use super::parameters::{LandParameters, Vantage};
use crate::stage::camera;

const NEAR: f64 = 0.1;
const OVERVIEW_PITCH: f64 = 30.0;

/// Returns the centre of the box around the ground, and the step from there to a corner.
fn bounds(land: &Land) -> (DVec3, DVec3) {
    let heights = land.blocks.iter().flat_map(|block| block.ground.heights).map(f64::from);
    let (low, high) =
        heights.fold((f64::MAX, f64::MIN), |(low, high), it| (low.min(it), high.max(it)));
    let [wide, tall] = land.extent.map(|blocks| f64::from(blocks as f32 * BLOCK_SIZE));
    let half = DVec3::new(-wide, high - low, tall) / 2.0;
    let corner = DVec3::from(land.corner(land.first_block).map(f64::from));
    (corner + DVec3::Y * low + half, half)
}

/// Returns how far from its centre a camera must be to see the whole of a box.
fn fitting_distance(half: DVec3, forward: DVec3, view_distance: f64, aspect: f64) -> f64 {
    let view_from_world = camera::look(DVec3::ZERO, forward, DVec3::Y);
    let needed = (0..8).map(|corner: u32| {
        let signs = [1, 2, 4].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 });
        let seen = view_from_world.transform_vector3(half * DVec3::from(signs));
        seen.z + view_distance * (seen.x.abs() / aspect).max(seen.y.abs())
    });
    needed.fold(0.0, f64::max)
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
        let (centre, half) = bounds(&self.land);
        let radius = half.length();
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

    let (centre, half) = bounds(&outdoors.land);
    let target = parameters.target.map(DVec3::from);
    let (eye, forward) = if is_overview {
        // A turning camera keeps the distance that it needs when it faces a corner.
        let fitted = if period > 0.0 { camera::bearing(45.0, -pitch) } else { facing };
        let distance = fitting_distance(half, fitted, view_distance, aspect) / parameters.zoom;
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
