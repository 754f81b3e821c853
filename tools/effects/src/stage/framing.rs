//! Finds the space that a scene takes up, so that a camera can be placed to show all of it.

use glam::{DMat4, DVec3};
use warpkit_scene::{Clip, Scene};

/// A clip is framed by this many of its poses, so that the camera holds still while it plays.
const FRAMING_POSES: usize = 8;

/// A sphere around everything that a scene draws.
#[derive(Debug, Clone, Copy)]
pub(crate) struct BoundingSphere {
    pub centre: DVec3,
    pub radius: f64,
}

impl BoundingSphere {
    /// Measures the scene at rest, or while it plays a clip. This visits every vertex, so keep the
    /// result.
    pub(crate) fn of(scene: &Scene, clip: Option<&Clip>) -> Self {
        let poses: Vec<Vec<DMat4>> = match clip {
            None => vec![scene.world_matrices(None)],
            Some(clip) => (0..FRAMING_POSES)
                .map(|step| {
                    scene.world_matrices(Some((
                        clip,
                        step * (clip.times.len() - 1) / (FRAMING_POSES - 1),
                    )))
                })
                .collect(),
        };
        let points = || {
            poses.iter().flat_map(|pose| {
                scene.placed_primitives().flat_map(|(node, primitive)| {
                    let matrix = pose[node];
                    primitive.positions.iter().map(move |position| {
                        matrix.transform_point3(DVec3::from(position.map(f64::from)))
                    })
                })
            })
        };
        Self::around(|| points().map(|point| (point, 0.0)))
    }

    /// Returns a sphere around other spheres, each given by its centre and its radius.
    pub(crate) fn around<I: Iterator<Item = (DVec3, f64)>>(spheres: impl Fn() -> I) -> Self {
        let centre = middle(spheres().flat_map(|(point, radius)| [point - radius, point + radius]));
        let reaches = spheres().map(|(point, radius)| point.distance(centre) + radius);
        Self { centre, radius: reaches.fold(1e-6, f64::max) }
    }
}

/// Returns the centre of the box around some points.
pub(crate) fn middle(points: impl Iterator<Item = DVec3>) -> DVec3 {
    let (low, high) = points
        .fold((DVec3::MAX, DVec3::MIN), |(low, high), point| (low.min(point), high.max(point)));
    (low + high) / 2.0
}
