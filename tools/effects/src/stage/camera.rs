//! Cameras. A camera looks along its -Z axis, with +Y up.

use glam::{DMat4, DVec3, DVec4};
use warpkit_scene::Image;

/// Returns the frame's width divided by its height.
pub(crate) fn aspect(frame: &Image) -> f64 {
    f64::from(frame.width()) / f64::from(frame.height())
}

/// Returns the distance at which the view is two units tall, for a vertical angle in degrees.
pub(crate) fn view_distance(degrees: f64) -> f64 {
    1.0 / libm::tan(degrees.to_radians() / 2.0)
}

/// Returns the matrix from view space to clip space.
pub(crate) fn projection(view_distance: f64, aspect: f64, near: f64, far: f64) -> DMat4 {
    DMat4::from_cols(
        DVec4::X * view_distance / aspect,
        DVec4::Y * view_distance,
        DVec4::new(0.0, 0.0, (far + near) / (near - far), -1.0),
        DVec4::Z * 2.0 * far * near / (near - far),
    )
}

/// Returns the matrix from world space to view space. It is valid even when `forward` is parallel
/// to `up`.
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

/// Returns the direction from a model to a camera at these angles, in degrees.
pub(crate) fn bearing(yaw: f64, pitch: f64) -> DVec3 {
    let ((yaw_sine, yaw_cosine), (sine, cosine)) =
        (libm::sincos(yaw.to_radians()), libm::sincos(pitch.to_radians()));
    DVec3::new(yaw_sine * cosine, sine, yaw_cosine * cosine)
}
