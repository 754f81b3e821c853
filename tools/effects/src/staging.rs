//! What a runtime needs to show an effect as we do: the camera, the light, and the values that
//! change from tick to tick. Vectors are in glTF's axes. docs/engine.md describes each key.

use glam::{DQuat, DVec3};
use serde::Serialize;
use warpkit_flow::State;
use warpkit_scene::{Node, Scene};

/// A longer list of ticks would take hundreds of megabytes, so it is left out.
const MAX_TICKS: usize = 250_000;

/// An effect's camera and light, and its values at each tick. It serialises to the keys that a cue
/// sheet has beside its events.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Staging {
    /// The size of the picture that `view_distance` and `near` were worked out for.
    pub(crate) size: [u32; 2],
    pub(crate) camera: Camera,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) light: Option<Light>,
    #[serde(skip_serializing_if = "Ticks::is_too_long")]
    pub(crate) ticks: Ticks,
}

/// The camera at rest, before any roll or zoom.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct Camera {
    pub eye: [f64; 3],
    pub forward: [f64; 3],
    pub up: [f64; 3],
    pub view_distance: f64,
    pub near: f64,
    pub far: f64,
    #[serde(flatten)]
    pub zoom: Option<ZoomRule>,
}

/// The constants that give the tunnel's `view_distance` in a window of any shape.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct ZoomRule {
    pub fov: f64,
    pub aspect_offset: f64,
    pub collapsed_view_distance: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct Light {
    pub toward: [f64; 3],
    pub intensity: f64,
    pub ambient: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(transparent)]
pub(crate) struct Ticks {
    #[serde(skip)]
    rate: f64,
    list: Vec<Tick>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct Tick {
    tick: usize,
    time: f64,
    state: State,
    #[serde(flatten)]
    values: TickValues,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged)]
pub(crate) enum TickValues {
    Portal {
        #[serde(skip_serializing_if = "Option::is_none")]
        frame: Option<u32>,
        #[serde(skip_serializing_if = "Option::is_none")]
        roll: Option<f64>,
        zoom: f64,
        view_distance: f64,
        near: f64,
        #[serde(skip_serializing_if = "Option::is_none")]
        darkness: Option<f64>,
    },
    Warp {
        scale: f64,
        spin: f64,
        wobble: [f64; 2],
        mask: bool,
    },
}

impl Ticks {
    pub(crate) fn at_rate(rate: f64) -> Self {
        Self { rate, list: Vec::new() }
    }

    /// The time of the tick that will be added next.
    pub(crate) fn next_time(&self) -> f64 {
        self.list.len() as f64 / self.rate
    }

    pub(crate) fn push(&mut self, state: State, values: TickValues) {
        if !self.is_too_long() {
            self.list.push(Tick { tick: self.list.len(), time: self.next_time(), state, values });
        }
    }

    fn is_too_long(&self) -> bool {
        self.list.len() > MAX_TICKS
    }
}

impl Staging {
    /// Returns a note if the flow has so many ticks that they were left out.
    pub fn note(&self) -> Option<String> {
        self.ticks.is_too_long().then(|| {
            format!("the flow is longer than the limit of {MAX_TICKS} ticks, so `ticks` is left out. Lower the tick rate, or shorten the flow")
        })
    }

    /// Adds the same keys that a cue sheet has to the scene's `extras`.
    pub fn add_to_extras(&self, scene: &mut Scene) {
        if let serde_json::Value::Object(keys) = serde_json::json!(self) {
            scene.extras.extend(keys);
        }
    }

    /// Adds the camera and the light as nodes, and puts the scene in the first pose of its first
    /// clip, so that an editor opens on the effect as a player sees it.
    pub fn add_as_nodes(&self, scene: &mut Scene) {
        for track in scene.clips.iter().take(1).flat_map(|clip| &clip.tracks) {
            if let Some(&first) = track.keys.first() {
                scene.nodes[track.node].transform = first;
            }
        }
        let Camera { eye, forward, view_distance, near, far, .. } = self.camera;
        let mut camera = warpkit_scene::Camera::default();
        camera.vertical_angle = (2.0 * libm::atan(1.0 / view_distance)) as f32;
        camera.aspect = self.size[0] as f32 / self.size[1] as f32;
        (camera.near, camera.far) = (near as f32, far as f32);
        let mut node = facing("camera", eye, forward.into());
        node.camera = Some(camera);
        scene.nodes.push(node);
        if let Some(Light { toward, intensity, ambient }) = self.light {
            let mut node = facing("light", eye, -DVec3::from(toward));
            node.light = Some(warpkit_scene::Light::Directional { intensity: intensity as f32 });
            scene.nodes.push(node);
            scene.ambient = ambient as f32;
        }
    }
}

/// Makes an upright node whose -Z points along `forward`.
fn facing(name: &str, place: [f64; 3], forward: DVec3) -> Node {
    let turn = crate::stage::camera::look(DVec3::ZERO, forward, DVec3::Y).transpose();
    let mut node = Node::new(name, None, None);
    node.transform.translation = place.map(|part| part as f32);
    node.transform.rotation = DQuat::from_mat4(&turn).as_quat().to_array();
    node
}
