//! Rotations in the game's axes, where +Y is north and +Z is up.

use glam::{DQuat, DVec3};

/// Converts a stored quaternion, which starts with its w. One without a length does not rotate.
pub(super) fn rotation_of([w, x, y, z]: [f64; 4]) -> DQuat {
    let rotation = DQuat::from_xyzw(x, y, z, w);
    if rotation.length() > 0.0 { rotation.normalize() } else { DQuat::IDENTITY }
}

/// Points an object at a heading, in radians clockwise from north. Of its `base` rotation, only the
/// pitch remains.
pub(super) fn turned_to(base: DQuat, heading: f64) -> DQuat {
    let pitch = libm::atan((base * DVec3::Y).z);
    DQuat::from_rotation_z(-heading) * DQuat::from_rotation_x(pitch)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_heading_keeps_the_pitch_and_drops_the_old_heading_and_the_roll() {
        let pitch = DQuat::from_rotation_x(libm::asin(0.75));
        let base = DQuat::from_rotation_z(1.0) * pitch * DQuat::from_rotation_y(0.3);
        let turned = turned_to(base, 90_f64.to_radians());
        // The game takes the height of 0.75 as a slope, which is that of a 3, 4, 5 triangle.
        assert!((turned * DVec3::Y).abs_diff_eq(DVec3::new(0.8, 0.0, 0.6), 1e-12));
        assert!((turned * DVec3::X).abs_diff_eq(DVec3::NEG_Y, 1e-12));
    }
}
