//! The parameters of a model's preview, and the clip and the camera that they choose.

use glam::{DMat4, DVec3};
use warpkit_scene::Clip;

use crate::error::Error;
use crate::parameters::{Job, number, parameters, shared, switch, text, triple, whole};
use crate::stage::framing::BoundingSphere;
use crate::stage::{FaceCulling, camera};

/// How many clips the error about an unknown clip lists.
const LISTED_CLIPS: usize = 20;

parameters! {
    pub(super) struct PreviewParameters {
        time: f64 = shared::TIME,
        tick_rate: f64 = shared::TICK_RATE,
        yaw: f64 = number(-1e6, 1e6,
            "the camera's angle around the model, in degrees; 0 looks at the model's front")
            .default("30"),
        pitch: f64 = number(-90.0, 90.0, "the camera's angle above the model, in degrees")
            .default("20"),
        zoom: f64 = number(0.01, 1000.0, "how close the camera is; at 1 the whole model fits")
            .default("1"),
        eye: Option<[f64; 3]> = triple(-1e6, 1e6,
            "where the camera stands, in glTF's axes; this replaces yaw, pitch and zoom"),
        target: Option<[f64; 3]> = triple(-1e6, 1e6,
            "the point that the camera looks at; by default it is the middle of the model"),
        fov: f64 = shared::FOV.default("40"),
        turntable: f64 = number(0.0, 3600.0,
            "how many seconds the model takes to turn once; at 0 it stands still")
            .default("0"),
        clip: Option<String> = text(
            "the clip to play, by its name, by a motion such as WalkForward or by its number from 0"),
        frame: Option<u32> = whole(0, 10_000_000,
            "the frame of the clip to hold; if no clip is set, the first clip is used"),
        script: Option<String> = text(
            "the script to play: default for the model's own, an effect's name such as unhide, \
             a PhysicsScript's id, or none"),
        script_table: Option<String> = text(
            "the PhysicsScriptTable that an effect's name is looked up in; by default the model's own"),
        intensity: f64 = number(0.0, 1e6,
            "the strength of the effect, which chooses among the table's scripts for it")
            .default("1"),
        seed: u32 = whole(0, u32::MAX, "the seed for the random numbers of a script").default("1"),
        seconds: Option<f64> = number(0.0, 3600.0,
            "how long a script runs; by default to its end, or for 3 s if it is endless")
            .only_in(&[Job::Sequence, Job::Timeline]),
        light: bool = switch("whether the model is lit; off shows the plain textures")
            .default("on"),
        room_light: bool = switch(
            "whether a dungeon's rooms are lit by their own lamps, as they are in the game")
            .default("off").in_model(),
        cull: FaceCulling = shared::CULL,
        background: [f64; 3] = triple(0.0, 1.0, "the colour behind the model")
            .default("0.16,0.17,0.2"),
        mip_levels: Option<u32> = shared::MIP_LEVELS,
    }
}

impl PreviewParameters {
    /// Returns the index of the clip to show, or `None` if the model is at rest.
    pub(super) fn clip_index(&self, clips: &[Clip]) -> Result<Option<usize>, Error> {
        let name = match (&self.clip, self.frame) {
            (Some(name), _) => name.as_str(),
            (None, Some(_)) => "0",
            (None, None) => return Ok(None),
        };
        let is = |known: Option<&str>, name| known.is_some_and(|it| it.eq_ignore_ascii_case(name));
        let found = (clips.iter())
            .position(|clip| is(Some(&clip.name), name.trim_start_matches("0x")))
            .or_else(|| name.parse().ok().filter(|&index| index < clips.len()))
            .or_else(|| clips.iter().position(|clip| is(clip.readable_name.as_deref(), name)))
            .or_else(|| clips.iter().position(|clip| is(clip.short_name.as_deref(), name)));
        found.map(Some).ok_or_else(|| Error::BadValue {
            name: NAMES.clip.as_str(),
            found: name.into(),
            expected: expected_clips(clips, name),
        })
    }
}

/// Lists clips for the error about an unknown one. A model can have thousands, so the clips whose
/// names contain the unknown name come first.
fn expected_clips(clips: &[Clip], unknown: &str) -> String {
    if clips.is_empty() {
        return "a clip, but the model has none; --clips adds some".into();
    }
    let mut names = Vec::from_iter(clips.iter().map(|clip| match &clip.readable_name {
        Some(readable) => format!("{} ({readable})", clip.name),
        None => clip.name.clone(),
    }));
    let unknown = unknown.to_lowercase();
    names.sort_by_cached_key(|name| !name.to_lowercase().contains(&unknown));
    if names.len() > LISTED_CLIPS {
        names.truncate(LISTED_CLIPS);
        names.push(format!("and {} others", clips.len() - LISTED_CLIPS));
    }
    format!("one of the model's {} clips: {}; --clips adds more", clips.len(), names.join(", "))
}

/// Places the camera. Returns the matrices from world space to view space, and from view space to
/// clip space.
pub(super) fn place_camera(
    parameters: &PreviewParameters,
    bounds: BoundingSphere,
    aspect: f64,
) -> (DMat4, DMat4) {
    let BoundingSphere { centre, radius } = bounds;
    let view_distance = camera::view_distance(parameters.fov);
    let tightest = view_distance / aspect.min(1.0);
    let distance = radius * (1.0 + tightest * tightest).sqrt() / parameters.zoom;
    let target = parameters.target.map_or(centre, DVec3::from);
    let offset = match parameters.eye {
        Some(eye) => DVec3::from(eye) - target,
        None => camera::bearing(parameters.yaw, parameters.pitch) * distance,
    };
    let period = parameters.turntable;
    let turns = if period > 0.0 { (parameters.time / period).fract() } else { 0.0 };
    let offset = DMat4::from_rotation_y(-turns * std::f64::consts::TAU).transform_vector3(offset);
    let far = 2.0 * ((target + offset).distance(centre) + radius);
    (
        camera::look(target + offset, -offset, DVec3::Y),
        camera::projection(view_distance, aspect, far * 1e-5, far),
    )
}
