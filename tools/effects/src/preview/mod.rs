//! Shows any model or dungeon, either framed automatically or from a chosen camera.

mod parameters;
mod scripted;

use std::sync::OnceLock;

use glam::{DMat4, DVec3};
use warpkit_raster::Renderer;
use warpkit_scene::{Image, Scene};

use self::parameters::{NAMES, PreviewParameters, place_camera};
pub use self::scripted::{ScriptChoice, ScriptPreview};
use crate::effect::{Effect, endless_frame_count};
use crate::error::Error;
use crate::parameters::{NoEffect, Parameter, Settings};
use crate::stage::framing::BoundingSphere;
use crate::stage::screen::color_bytes;
use crate::stage::{Light, RoomLight, Stage, StageView, camera, limit_mip_levels};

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

/// Returns the notes that apply whether or not a script is played.
fn notes_on_view(settings: &Settings, scene: &Scene) -> Vec<String> {
    let parameters = PreviewParameters::read(settings);
    settings.notes_on_overridden(&[
        NoEffect {
            when: parameters.eye.is_some(),
            names: &[NAMES.yaw, NAMES.pitch, NAMES.zoom],
            reason: "while `eye` places the camera",
        },
        NoEffect {
            when: parameters.room_light && scene.rooms.is_empty(),
            names: &[NAMES.room_light],
            reason: "on a model that has no rooms",
        },
        NoEffect {
            when: parameters.room_light && !parameters.light,
            names: &[NAMES.room_light],
            reason: "while `light` is off",
        },
    ])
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
        if let Some(ScriptChoice { script, .. }) = ScriptChoice::of(settings) {
            let expected =
                "none, because only a Setup, a GfxObj or a character plays scripts".into();
            return Err(Error::BadValue { name: NAMES.script.as_str(), found: script, expected });
        }
        let clip_index = parameters.clip_index(&self.stage.scene().clips)?;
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
        Ok(renderer.render(&draws, color_bytes(parameters.background), frame)?)
    }

    fn notes(&self, settings: &Settings) -> Vec<String> {
        let parameters = PreviewParameters::read(settings);
        let mut notes = notes_on_view(settings, self.stage.scene());
        notes.extend(settings.notes_on_overridden(&[NoEffect {
            when: true,
            names: &[NAMES.script_table, NAMES.intensity, NAMES.seed, NAMES.seconds],
            reason: "without `script`",
        }]));
        if parameters.time > 0.0 && self.is_still(settings) {
            notes.push(
                "the time has no effect, because nothing moves. Set `clip` or `turntable`".into(),
            );
        }
        notes
    }

    fn is_still(&self, settings: &Settings) -> bool {
        let parameters = PreviewParameters::read(settings);
        let plays_clip = settings.is_given(NAMES.clip) && parameters.frame.is_none();
        let scrolls = self.stage.scene().materials.iter().any(|material| material.scroll.is_some());
        !plays_clip && !scrolls && parameters.turntable == 0.0
    }

    fn frame_count(&self, settings: &Settings, fps: f64) -> u64 {
        let parameters = PreviewParameters::read(settings);
        let seconds = if parameters.turntable > 0.0 {
            parameters.turntable
        } else if let Ok(Some(index)) = parameters.clip_index(&self.stage.scene().clips) {
            self.stage.scene().clips[index].duration
        } else {
            return endless_frame_count(fps);
        };
        ((seconds * fps).round() as u64).max(1)
    }
}

#[cfg(test)]
mod tests {
    use warpkit_scene::{Clip, Track, Transform};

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
