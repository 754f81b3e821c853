//! Shows any model or dungeon, either framed automatically or from a chosen camera.

use std::sync::OnceLock;

use glam::{DMat4, DVec3};
use warpkit_raster::Renderer;
use warpkit_scene::{Clip, Image, Scene};

use crate::effect::{Effect, endless_frame_count};
use crate::error::Error;
use crate::parameters::{
    NoEffect, Parameter, Settings, number, parameters, shared, switch, text, triple, whole,
};
use crate::stage::framing::BoundingSphere;
use crate::stage::{FaceCulling, Light, RoomLight, Stage, StageView, camera, limit_mip_levels};

/// How many clips the error about an unknown clip lists.
const LISTED_CLIPS: usize = 20;

parameters! {
    struct PreviewParameters {
        time: f64 = shared::TIME,
        #[expect(dead_code, reason = "a sequence sets it on every effect")]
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

/// A view of one model, which is lit from beside the camera.
#[derive(Debug)]
pub struct Preview {
    stage: Stage,
    /// The model's bounds at rest. They are measured when a frame first needs them.
    rest_bounds: OnceLock<BoundingSphere>,
    /// The same for each of the model's clips.
    clip_bounds: Vec<OnceLock<BoundingSphere>>,
}

impl Preview {
    /// The parameters of this effect, in the order in which the help lists them.
    pub const PARAMETERS: &[Parameter] = PreviewParameters::TABLE;

    /// Prepares a scene for drawing. It fails if the scene has no triangles.
    pub fn new(scene: Scene) -> Result<Self, Error> {
        if scene.triangle_count() == 0 {
            return Err(Error::Unfit("the model has no visible polygons"));
        }
        let clip_bounds = vec![OnceLock::new(); scene.clips.len()];
        Ok(Self { stage: Stage::new(scene)?, rest_bounds: OnceLock::new(), clip_bounds })
    }

    /// Returns the index of the clip to show, or `None` if the model is at rest.
    fn clip_index(&self, parameters: &PreviewParameters) -> Result<Option<usize>, Error> {
        let name = match (&parameters.clip, parameters.frame) {
            (Some(name), _) => name.as_str(),
            (None, Some(_)) => "0",
            (None, None) => return Ok(None),
        };
        let clips = &self.stage.scene().clips;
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

    fn bounds(&self, clip_index: Option<usize>) -> BoundingSphere {
        let scene = self.stage.scene();
        let known = clip_index.map_or(&self.rest_bounds, |index| &self.clip_bounds[index]);
        *known
            .get_or_init(|| BoundingSphere::of(scene, clip_index.map(|index| &scene.clips[index])))
    }

    fn pose(
        &self,
        parameters: &PreviewParameters,
        clip_index: Option<usize>,
    ) -> Result<Vec<DMat4>, Error> {
        let Some(index) = clip_index else { return Ok(self.stage.rest_pose().to_vec()) };
        let clip = &self.stage.scene().clips[index];
        let key =
            parameters.frame.map_or_else(|| clip.key_at(parameters.time), |frame| frame as usize);
        self.stage.pose_at(clip, key, NAMES.frame.as_str())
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
fn place_camera(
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

impl Effect for Preview {
    fn settings(&self) -> Settings {
        Settings::new(Self::PARAMETERS)
    }

    fn draw(
        &self,
        settings: &Settings,
        renderer: &mut Renderer,
        frame: &mut Image,
    ) -> Result<(), Error> {
        let parameters = PreviewParameters::read(settings);
        let clip_index = self.clip_index(&parameters)?;
        let (view_from_world, clip_from_view) =
            place_camera(&parameters, self.bounds(clip_index), camera::aspect(frame));
        let mut draws = self.stage.draws(&StageView {
            clip_from_world: clip_from_view * view_from_world,
            pose: &self.pose(&parameters, clip_index)?,
            light: parameters.light.then(|| Light::studio(&view_from_world)),
            rooms: (parameters.light && parameters.room_light).then(|| RoomLight {
                eye: view_from_world.inverse().transform_point3(DVec3::ZERO),
                open_ambient: RoomLight::CLOSED_AMBIENT,
            }),
            culling: parameters.cull,
            seconds: parameters.time,
        });
        limit_mip_levels(&mut draws, parameters.mip_levels);
        let background = parameters.background.map(|channel| (channel * 255.0 + 0.5) as u8);
        Ok(renderer.render(&draws, background, frame)?)
    }

    fn notes(&self, settings: &Settings) -> Vec<String> {
        let parameters = PreviewParameters::read(settings);
        let mut notes = settings.notes_on_overridden(&[
            NoEffect {
                when: parameters.eye.is_some(),
                names: &[NAMES.yaw, NAMES.pitch, NAMES.zoom],
                reason: "while `eye` places the camera",
            },
            NoEffect {
                when: parameters.room_light && self.stage.scene().rooms.is_empty(),
                names: &[NAMES.room_light],
                reason: "on a model that has no rooms",
            },
            NoEffect {
                when: parameters.room_light && !parameters.light,
                names: &[NAMES.room_light],
                reason: "while `light` is off",
            },
        ]);
        let moves = (settings.is_given(NAMES.clip) && parameters.frame.is_none())
            || parameters.turntable > 0.0
            || self.stage.scene().materials.iter().any(|material| material.scroll.is_some());
        if parameters.time > 0.0 && !moves {
            notes.push(
                "the time has no effect, because nothing moves. Set `clip` or `turntable`".into(),
            );
        }
        notes
    }

    fn frame_count(&self, settings: &Settings, fps: f64) -> u64 {
        let parameters = PreviewParameters::read(settings);
        let seconds = if parameters.turntable > 0.0 {
            parameters.turntable
        } else if let Ok(Some(index)) = self.clip_index(&parameters) {
            self.stage.scene().clips[index].duration
        } else {
            return endless_frame_count(fps);
        };
        ((seconds * fps).round() as u64).max(1)
    }
}

#[cfg(test)]
mod tests {
    use warpkit_scene::{Track, Transform};

    use super::*;
    use crate::test_scenes::{frame, triangle};

    #[test]
    fn each_clip_is_framed_by_its_own_bounds() {
        let mut scene = triangle();
        for x in [100.0, -100.0] {
            let mut clip = Clip::default();
            (clip.times, clip.duration) = (vec![0.0], 1.0);
            let keys = vec![Transform { translation: [x, 0.0, 0.0], ..Transform::default() }];
            clip.tracks.push(Track { node: 0, keys });
            scene.clips.push(clip);
        }
        let preview = Preview::new(scene).unwrap();
        for clip in ["", "0", "1", "0", ""] {
            let picture = frame(&preview, &[("clip", clip), ("light", "off")]);
            assert_eq!(picture.pixel(16, 12), [255; 4], "clip {clip:?}");
        }
    }
}
