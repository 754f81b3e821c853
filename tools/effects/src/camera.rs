//! Cameras. They look along their -Z, with +Y up.

use glam::{DMat4, DVec3, DVec4};
use warpkit_scene::Image;

pub(crate) fn aspect(frame: &Image) -> f64 {
    f64::from(frame.width()) / f64::from(frame.height())
}

/// The distance at which the view is two units tall, for a vertical angle in degrees.
pub(crate) fn view_distance(degrees: f64) -> f64 {
    1.0 / libm::tan(degrees.to_radians() / 2.0)
}

/// Clip from view.
pub(crate) fn projection(view_distance: f64, aspect: f64, near: f64, far: f64) -> DMat4 {
    DMat4::from_cols(
        DVec4::X * view_distance / aspect,
        DVec4::Y * view_distance,
        DVec4::new(0.0, 0.0, (far + near) / (near - far), -1.0),
        DVec4::Z * 2.0 * far * near / (near - far),
    )
}

/// View from world. Looking straight along `up`, it still gives a valid view.
pub(crate) fn look(eye: DVec3, forward: DVec3, up: DVec3) -> DMat4 {
    let back = -forward.normalize_or(DVec3::Z);
    let right = up.cross(back).normalize_or(DVec3::X);
    let turn = DMat4::from_cols(
        right.extend(0.0),
        back.cross(right).extend(0.0),
        back.extend(0.0),
        DVec4::W,
    );
    turn.transpose() * DMat4::from_translation(-eye)
}

/// The centre of the box round some points.
pub(crate) fn middle(points: impl Iterator<Item = DVec3>) -> DVec3 {
    let (low, high) = points
        .fold((DVec3::MAX, DVec3::MIN), |(low, high), point| (low.min(point), high.max(point)));
    (low + high) / 2.0
}
