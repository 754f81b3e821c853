//! What a model is told to do: when it starts which script, and how it moves meanwhile.

use glam::{DMat4, DQuat, DVec3};
use warpkit_scene::{Scene, Transform};

/// All that a run depends on, apart from the model.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Direction {
    pub seed: u32,
    pub tick_rate: f64,
    /// The times at which scripts are queued, in order, each with the script's index.
    pub starts: Vec<(f64, usize)>,
    /// The model's movement, in order of time. The first leg starts at time 0.
    pub legs: Vec<Leg>,
}

/// A stretch of time in which the model plays one clip and moves in a straight line.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Leg {
    pub start: f64,
    pub clip: Option<usize>,
    /// The key of the clip that is held, if the clip does not play.
    pub key: Option<usize>,
    /// Without this, the clip's own root motion moves the model.
    pub route: Option<Route>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Route {
    pub from: DVec3,
    pub velocity: DVec3,
    pub rotation: DQuat,
}

impl Direction {
    /// Returns each node's placement relative to its parent at this time.
    pub(super) fn pose(&self, scene: &Scene, seconds: f64) -> Vec<Transform> {
        let leg = self.legs.iter().rfind(|leg| leg.start <= seconds).copied().unwrap_or_default();
        let mut pose = Vec::from_iter(scene.nodes.iter().map(|node| node.transform));
        if let Some(clip) = leg.clip.map(|clip| &scene.clips[clip]) {
            let key = leg.key.unwrap_or_else(|| clip.key_at(seconds - leg.start));
            for track in &clip.tracks {
                pose[track.node] = track.keys[key];
            }
        }
        if let Some(Route { from, velocity, rotation }) = leg.route {
            pose[0].translation = (from + velocity * (seconds - leg.start)).as_vec3().into();
            pose[0].rotation = rotation.as_quat().to_array();
        }
        pose
    }
}

/// Splits a matrix that has no shear. One that flattens everything gives `None`.
pub(super) fn transform_of(matrix: &DMat4) -> Option<Transform> {
    let (scale, rotation, translation) =
        (matrix.determinant() != 0.0).then(|| matrix.to_scale_rotation_translation())?;
    let (scale, rotation, translation) =
        (scale.as_vec3(), rotation.normalize().as_quat(), translation.as_vec3());
    (scale.is_finite() && rotation.is_finite() && translation.is_finite()).then(|| Transform {
        translation: translation.into(),
        rotation: rotation.to_array(),
        scale: scale.into(),
    })
}
