//! Shows a model that plays a script, lists what the script does, and bakes it into a clip.

use glam::{DMat4, DVec3};
use warpkit_flow::scenario::Timeline;
use warpkit_flow::tick_at;
use warpkit_raster::{Draw, Renderer};
use warpkit_scene::script::{Action, Property, ScriptedModel};
use warpkit_scene::{Image, Scene};

use super::parameters::{NAMES, PreviewParameters, place_camera};
use super::{Preview, notes_on_view};
use crate::effect::{Effect, endless_frame_count};
use crate::error::Error;
use crate::parameters::{Name, NoEffect, Settings};
use crate::particles::ScriptTrack;
use crate::particles::actor::{ActorView, Lighting, in_drawing_order};
use crate::particles::bake::bake;
use crate::particles::direction::{Direction, Leg};
use crate::particles::performer::Performer;
use crate::stage::screen::color_bytes;
use crate::stage::{Light, camera, limit_mip_levels};

/// The shape of the picture that a baked script's camera is placed for.
const BAKED_ASPECT: f64 = 4.0 / 3.0;
const ONLY_FOR_PICTURES: &[Name] = &[
    NAMES.time,
    NAMES.turntable,
    NAMES.light,
    NAMES.room_light,
    NAMES.cull,
    NAMES.background,
    NAMES.mip_levels,
];

/// The parameters that say which script has to be read.
#[derive(Debug, Clone, PartialEq)]
pub struct ScriptChoice {
    /// `default`, an effect's name or an id.
    pub script: String,
    /// The table that an effect's name is looked up in, if the user named one.
    pub table: Option<String>,
    /// The strength of the effect.
    pub intensity: f32,
}

impl ScriptChoice {
    /// Returns what a model's settings ask for, or `None` if they ask for no script.
    pub fn of(settings: &Settings) -> Option<Self> {
        let PreviewParameters { script, script_table, intensity, .. } =
            PreviewParameters::read(settings);
        let script =
            script.filter(|name| !["none", "off"].contains(&name.to_lowercase().as_str()))?;
        Some(Self { script, table: script_table, intensity: intensity as f32 })
    }
}

/// A view of a model that plays a script from time 0. It has the parameters of [`Preview`].
#[derive(Debug)]
pub struct ScriptPreview(Performer);

impl ScriptPreview {
    /// Prepares a model to play the first of its chosen scripts.
    pub fn new(model: ScriptedModel) -> Result<Self, Error> {
        if model.scripts.chosen.is_empty() {
            return Err(Error::Unfit("no script was chosen"));
        }
        Performer::new(format!("0x{}", model.scene.name), model).map(Self)
    }

    fn direction(&self, parameters: &PreviewParameters) -> Result<Direction, Error> {
        let (stage, scripts) = (&self.0.actor.stage, &self.0.actor.scripts);
        let clip = parameters.clip_index(&stage.scene().clips)?;
        let key = parameters.frame.map(|frame| frame as usize);
        if let (Some(clip), Some(key)) = (clip, key) {
            stage.pose_at(&stage.scene().clips[clip], key, NAMES.frame.as_str())?;
        }
        Ok(Direction {
            seed: parameters.seed,
            tick_rate: parameters.tick_rate,
            starts: vec![(0.0, scripts.chosen[0])],
            legs: vec![Leg { clip, key, ..Leg::default() }],
        })
    }

    fn last_tick(&self, parameters: &PreviewParameters) -> Result<u64, Error> {
        match parameters.seconds {
            Some(seconds) => Ok(tick_at(seconds, parameters.tick_rate)),
            None => self.0.start(&self.direction(parameters)?).last_tick(),
        }
    }

    /// Returns whether the camera moves behind the model, where the user has not placed it.
    fn is_seen_from_behind(&self, settings: &Settings) -> bool {
        let is_placed =
            [NAMES.yaw, NAMES.eye, NAMES.cull].iter().any(|&name| settings.is_given(name));
        let direction = self.direction(&PreviewParameters::read(settings));
        !is_placed && direction.and_then(|it| self.0.framing(&it)).is_ok_and(|it| it.faces_back)
    }

    /// Returns the matrices to view space and from there to clip space, and the place of the eye.
    fn camera(&self, settings: &Settings, aspect: f64) -> Result<(DMat4, DMat4, DVec3), Error> {
        let mut parameters = PreviewParameters::read(settings);
        let bounds = self.0.framing(&self.direction(&parameters)?)?.bounds;
        if self.is_seen_from_behind(settings) {
            parameters.yaw += 180.0;
        }
        let (view_from_world, clip_from_view) = place_camera(&parameters, bounds, aspect);
        Ok((
            view_from_world,
            clip_from_view,
            view_from_world.inverse().transform_point3(DVec3::ZERO),
        ))
    }

    /// Calls `take` with the draws of one frame.
    fn with_draws<T>(
        &self,
        settings: &Settings,
        aspect: f64,
        take: impl FnOnce(&[Draw]) -> T,
    ) -> Result<T, Error> {
        let parameters = PreviewParameters::read(settings);
        let (view_from_world, clip_from_view, eye) = self.camera(settings, aspect)?;
        let run = self.0.at(&self.direction(&parameters)?, parameters.time)?;
        let view = ActorView {
            clip_from_world: clip_from_view * view_from_world,
            eye,
            light: parameters.light.then(|| Lighting::from(Light::studio(&view_from_world))),
            culling: parameters.cull,
        };
        let mut draws = in_drawing_order(self.0.actor.draws(&run, &view));
        limit_mip_levels(&mut draws, parameters.mip_levels);
        Ok(take(&draws))
    }

    /// Returns the script's cues and its ticks, with notes on the parameters that had no effect.
    pub fn timeline(
        &self,
        settings: &Settings,
    ) -> Result<(Timeline, ScriptTrack, Vec<String>), Error> {
        let parameters = PreviewParameters::read(settings);
        let run = self.0.start(&self.direction(&parameters)?);
        let (timeline, track) = run.track(self.last_tick(&parameters)?)?;
        let camera = [NAMES.yaw, NAMES.pitch, NAMES.zoom, NAMES.eye, NAMES.target, NAMES.fov];
        let names = &[ONLY_FOR_PICTURES, &camera].concat();
        let notes = settings.notes_on_overridden(&[NoEffect {
            when: true,
            names,
            reason: "on a timeline",
        }]);
        Ok((timeline, track, notes))
    }

    /// Returns the script as a scene with one clip, with notes on what that leaves out.
    pub fn baked(&self, settings: &Settings) -> Result<(Scene, Vec<String>), Error> {
        let parameters = PreviewParameters::read(settings);
        let (.., eye) = self.camera(settings, BAKED_ASPECT)?;
        let run = self.0.start(&self.direction(&parameters)?);
        let mut scene = bake(run, self.last_tick(&parameters)?, eye)?;
        scene.extras.insert("eye".into(), eye.to_array().into());
        let rule =
            NoEffect { when: true, names: ONLY_FOR_PICTURES, reason: "on an exported model" };
        let mut notes = settings.notes_on_overridden(&[rule]);
        let mut steps = self.0.actor.scripts.scripts.iter().flat_map(|script| &script.steps);
        if steps.any(|step| {
            matches!(
                step.action,
                Action::Scroll { .. } | Action::Ramp { property: Property::Diffuse, .. }
            )
        }) {
            notes.push("the baked clip lacks the script's scrolling textures and its changes of diffuse light. The script's JSON has them".into());
        }
        Ok((scene, notes))
    }
}

impl Effect for ScriptPreview {
    fn settings(&self) -> Settings {
        Settings::new(Preview::PARAMETERS)
    }

    fn draw(
        &self,
        settings: &Settings,
        renderer: &mut Renderer,
        frame: &mut Image,
    ) -> Result<(), Error> {
        let parameters = PreviewParameters::read(settings);
        self.with_draws(settings, camera::aspect(frame), |draws| {
            renderer.render(draws, color_bytes(parameters.background), frame)
        })??;
        Ok(())
    }

    fn frame_count(&self, settings: &Settings, fps: f64) -> u64 {
        let parameters = PreviewParameters::read(settings);
        if parameters.turntable > 0.0 && parameters.seconds.is_none() {
            return ((parameters.turntable * fps).round() as u64).max(1);
        }
        // If the script fails, drawing a frame says why.
        let Ok(last_tick) = self.last_tick(&parameters) else { return endless_frame_count(fps) };
        tick_at(last_tick as f64 / parameters.tick_rate, fps) + 1
    }

    fn notes(&self, settings: &Settings) -> Vec<String> {
        let (parameters, actor) = (PreviewParameters::read(settings), &self.0.actor);
        let mut notes = notes_on_view(settings, actor.stage.scene());
        if self.is_seen_from_behind(settings) {
            notes.push("the particles cannot be seen from the front, so the camera is behind the model. `yaw` places it".into());
        }
        let gives_off_later = actor.scripts.emitters.iter().any(|it| it.initial_count == 0);
        if parameters.time == 0.0 && gives_off_later {
            notes.push("the script has only just begun at time 0. Give --time, or draw a sequence with --fps".into());
        }
        notes
    }
}
