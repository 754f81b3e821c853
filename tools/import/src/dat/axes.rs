//! Converts the game's axes (+Z up, facing +Y) to the scene's (+Y up, facing +Z). This is a pure
//! rotation, so the winding of triangles does not change.

use glam::DQuat;
use warpkit_dat::records::{Frame, Vec3};
use warpkit_scene::Transform;

pub(super) fn vector([x, y, z]: Vec3) -> [f32; 3] {
    // Subtracting keeps 0 from becoming -0.
    [0.0 - x, z, y]
}

/// Returns `None` if a number is not finite.
pub(super) fn transform(frame: &Frame, scale: Vec3) -> Option<Transform> {
    let finite =
        frame.origin.iter().chain(&frame.rotation).chain(&scale).all(|number| number.is_finite());
    let [w, axis @ ..] = frame.rotation;
    let [x, y, z] = vector(axis);
    let rotation = DQuat::from_array([x, y, z, w].map(f64::from));
    let rotation = if rotation.length() > 0.0 { rotation.normalize() } else { DQuat::IDENTITY };
    finite.then(|| Transform {
        translation: vector(frame.origin),
        rotation: rotation.as_quat().to_array(),
        scale: [scale[0], scale[2], scale[1]],
    })
}
