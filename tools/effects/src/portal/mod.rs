//! Asheron's Call's portal space, with the camera and the light of the retail client.

mod camera;
mod cast;
mod notes;
mod parameters;
mod wait_text;

use glam::{DMat4, DVec3};
use warpkit_flow::portal::View;
use warpkit_flow::scenario::{Cue, PortalPlayback, PortalScenario};
use warpkit_flow::tick_at;
use warpkit_raster::{Draw, Renderer};
use warpkit_scene::{Blend, Clip, Image, Scene};

use self::camera::{AMBIENT, EYE, FAR, LIGHT_INTENSITY, LIGHT_TRAVELS, Projection};
use self::cast::Beats;
pub use self::cast::{Cast, CastChoice};
use self::parameters::{NAMES, PortalParameters};
use crate::cache::LastValue;
use crate::effect::Effect;
use crate::error::Error;
use crate::parameters::{Parameter, Settings};
use crate::replay::Replay;
use crate::stage::camera::{aspect, look, projection};
use crate::stage::{FaceCulling, Light, Stage, StageView, limit_mip_levels, screen};
use crate::staging::Staging;
use crate::world::{World, WorldFrame, WorldView, sample_rows, world_choices};

const WORLD_DISTANCE: f64 = 1000.0;
/// This long after the destination has loaded, the flow has ended and its last text has gone.
const SETTLED_SECONDS: f64 = 30.0;

/// The tunnel of portal space, and the world before and after it.
#[derive(Debug)]
pub struct Portal {
    stage: Stage,
    frames: Clip,
    world: Option<World>,
    cast: Option<Cast>,
    beats: LastValue<PortalScenario, Beats>,
    /// Whether over half of the picture is left undrawn when back faces are culled.
    mostly_undrawn_culled: bool,
    /// Whether that is so even when both sides are drawn.
    mostly_undrawn_two_sided: bool,
    replay: LastValue<PortalScenario, Replay<PortalPlayback>>,
}

impl Portal {
    /// The parameters of this effect, in the order in which the help lists them.
    pub const PARAMETERS: &[Parameter] = PortalParameters::TABLE;

    /// Prepares the tunnel for drawing. `frames` has a key for each stored frame of its animation.
    /// Without a world, a stand-in is drawn before and after the tunnel.
    pub fn new(scene: Scene, frames: Clip, world: Option<World>) -> Result<Self, Error> {
        let mut portal = Self {
            stage: Stage::new(scene)?,
            frames,
            world,
            cast: None,
            beats: LastValue::default(),
            mostly_undrawn_culled: false,
            mostly_undrawn_two_sided: false,
            replay: LastValue::default(),
        };
        portal.mostly_undrawn_culled = portal.leaves_most_undrawn(FaceCulling::Clockwise)?;
        portal.mostly_undrawn_two_sided = portal.leaves_most_undrawn(FaceCulling::None)?;
        Ok(portal)
    }

    /// Adds the models that the parameter `player` asks for.
    #[doc(hidden)]
    #[must_use]
    pub fn with_cast(self, cast: Cast) -> Self {
        Self { cast: Some(cast), ..self }
    }

    /// Returns the cues of the player's and the world portal's scripts.
    #[doc(hidden)]
    pub fn script_cues(&self, settings: &Settings) -> Result<Vec<Cue>, Error> {
        let parameters = PortalParameters::read(settings);
        let Some((cast, beats)) = self.cast(&parameters)? else { return Ok(Vec::new()) };
        cast.cues(&parameters, beats)
    }

    /// Returns the actors and the moments that they follow, if the parameters name a player.
    fn cast(&self, parameters: &PortalParameters) -> Result<Option<(&Cast, Beats)>, Error> {
        let Some(player) = &parameters.player else { return Ok(None) };
        let cast = self.cast.as_ref().ok_or_else(|| Error::BadValue {
            name: NAMES.player.as_str(),
            found: player.clone(),
            expected: "no player, because the portal was opened without one".into(),
        })?;
        let scenario = self.scenario_for(parameters);
        let beats = self.beats.get_or_make(scenario, |it| Ok(Beats::of(&it.run()?)))?;
        Ok(Some((cast, *beats)))
    }

    /// Returns the tunnel as it is drawn. If culling is off, all of its materials are two-sided.
    pub fn scene(&self, settings: &Settings) -> Scene {
        let mut scene = self.stage.scene().clone();
        if self.culling(&PortalParameters::read(settings)) == FaceCulling::None {
            for material in &mut scene.materials {
                material.double_sided = true;
            }
        }
        scene
    }

    /// Returns the scenario that the settings describe, for an animation as long as the retail one.
    pub fn scenario(settings: &Settings) -> PortalScenario {
        PortalParameters::read(settings).scenario()
    }

    /// Returns the scenario that the settings describe, for this tunnel's own animation.
    pub fn own_scenario(&self, settings: &Settings) -> PortalScenario {
        self.scenario_for(&PortalParameters::read(settings))
    }

    /// Returns the camera, the light and every tick of a scenario, as they are drawn with these
    /// settings in a picture of this width and height.
    pub fn staging(
        scenario: &PortalScenario,
        settings: &Settings,
        size: [u32; 2],
    ) -> Result<Staging, Error> {
        camera::staging(scenario, &PortalParameters::read(settings), size)
    }

    fn scenario_for(&self, parameters: &PortalParameters) -> PortalScenario {
        let mut scenario = parameters.scenario();
        scenario.frame_count = self.frames.times.len() as u32;
        scenario
    }

    /// Returns what the flow shows at the time in `parameters`.
    fn view(&self, parameters: &PortalParameters) -> Result<View, Error> {
        let mut scenario = self.scenario_for(parameters);
        scenario.duration = Some(parameters.start() + parameters.load + SETTLED_SECONDS);
        let replay =
            self.replay.get_or_make(scenario, |scenario| Ok(Replay::new(scenario.playback()?)))?;
        let playback = replay.after(tick_at(parameters.time, parameters.tick_rate))?;
        Ok(parameters.pin(playback.view()))
    }

    fn culling(&self, parameters: &PortalParameters) -> FaceCulling {
        match parameters.cull {
            FaceCulling::Auto if self.mostly_undrawn_culled => FaceCulling::None,
            chosen => chosen,
        }
    }

    /// Returns the tunnel or the world, whichever the flow shows, and the draws of any actors.
    fn frame(
        &self,
        parameters: &PortalParameters,
        view: &View,
        aspect: f64,
        rows: f64,
    ) -> Result<(WorldFrame<'_>, Vec<Draw<'_>>), Error> {
        let Projection { normal_distance, view_distance, near } =
            Projection::new(parameters, parameters.profile, view, aspect);
        let clip_from_view = projection(view_distance, aspect, near, FAR);
        let Some(frame) = view.frame else {
            let view = WorldView {
                clip_from_view,
                half_size: [aspect / normal_distance, 1.0 / normal_distance],
                distance: WORLD_DISTANCE,
                rows,
                seconds: parameters.time,
                choices: world_choices!(parameters),
            };
            return self.world_frame(parameters, view);
        };
        let mut draws = self.tunnel_draws(parameters, frame, view.roll, clip_from_view)?;
        for draw in &mut draws {
            draw.anisotropy = parameters.aniso.probes();
        }
        Ok((WorldFrame::Plain(draws), Vec::new()))
    }

    fn world_frame(
        &self,
        parameters: &PortalParameters,
        mut view: WorldView,
    ) -> Result<(WorldFrame<'_>, Vec<Draw<'_>>), Error> {
        let mut world = World::or_stand_in(&self.world);
        let Some((cast, beats)) = self.cast(parameters)? else {
            return Ok((world.frame(&view)?, Vec::new()));
        };
        if parameters.time < beats.departure {
            if let Some(origin) = &cast.origin {
                // The user's eye and heading are places in the destination.
                (world, view.choices.eye, view.choices.heading) = (origin, None, None);
            }
            view.choices.heading = parameters.origin_heading.or(view.choices.heading);
        }
        Ok((world.frame(&view)?, cast.draws(parameters, beats, world, &view)?))
    }

    fn tunnel_draws(
        &self,
        parameters: &PortalParameters,
        frame: u32,
        roll: f64,
        clip_from_view: DMat4,
    ) -> Result<Vec<Draw<'_>>, Error> {
        let (sine, cosine) = libm::sincos(roll.to_radians());
        let toward = -LIGHT_TRAVELS.normalize() * LIGHT_INTENSITY;
        Ok(self.stage.draws(&StageView {
            clip_from_world: clip_from_view * look(EYE, DVec3::Z, DVec3::new(-sine, cosine, 0.0)),
            pose: &self.stage.pose_at(&self.frames, frame as usize, NAMES.frame.as_str())?,
            light: Some(Light { ambient: AMBIENT, toward, use_diffuse: parameters.diffuse }),
            rooms: None,
            culling: self.culling(parameters),
            seconds: 0.0,
        }))
    }

    /// Draws the first frame at 4:3 in plain white, and says whether most of it stays black.
    fn leaves_most_undrawn(&self, cull: FaceCulling) -> Result<bool, Error> {
        let parameters = PortalParameters { cull, ..PortalParameters::read(&self.settings()) };
        let mut coverage = Image::filled(160, 120, [0; 4]);
        let (view, rows) = (self.view(&parameters)?, coverage.height().into());
        let (tunnel, _) = self.frame(&parameters, &view, aspect(&coverage), rows)?;
        let mut draws = tunnel.draws();
        for draw in &mut draws {
            (draw.texture, draw.tint, draw.blend, draw.alpha_cutoff) =
                (None, [1.0; 4], Blend::Opaque, 0);
            draw.colors = Vec::new().into();
        }
        Renderer::new()?.render(&draws, [0; 3], &mut coverage)?;
        Ok(2 * coverage.pixels().iter().filter(|pixel| pixel[0] == 0).count()
            > coverage.pixels().len())
    }
}

impl Effect for Portal {
    fn settings(&self) -> Settings {
        Settings::new(Self::PARAMETERS)
    }

    fn draw(
        &self,
        settings: &Settings,
        renderer: &mut Renderer,
        frame: &mut Image,
    ) -> Result<(), Error> {
        let parameters = PortalParameters::read(settings);
        let view = self.view(&parameters)?;
        let (shown, actors) =
            self.frame(&parameters, &view, aspect(frame), sample_rows(renderer, frame))?;
        let mut draws = shown.draws();
        draws.extend(actors);
        if view.darkness > 0.0 {
            draws.push(screen::overlay([0.0, 0.0, 0.0, view.darkness as f32]));
        }
        limit_mip_levels(&mut draws, parameters.mip_levels);
        renderer.render(&draws, shown.background(), frame)?;
        if view.wait_text && parameters.text {
            wait_text::draw(frame);
        }
        Ok(())
    }

    fn frame_count(&self, settings: &Settings, fps: f64) -> u64 {
        let parameters = PortalParameters::read(settings);
        let seconds =
            self.scenario_for(&parameters).run().map_or(0.0, |timeline| timeline.duration);
        tick_at(seconds + parameters.aftermath(), fps) + 1
    }

    fn notes(&self, settings: &Settings) -> Vec<String> {
        self.notes_on(settings)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_scenes::{frame, triangle};

    #[test]
    fn a_frame_does_not_depend_on_the_frames_before_it() {
        let new_portal = || {
            let mut frames = Clip::default();
            frames.times = (0..120).map(f64::from).collect();
            Portal::new(triangle(), frames, None).unwrap()
        };
        let used = new_portal();
        let mut pictures = Vec::new();
        for (time, seed) in [("15", "1"), ("4", "1"), ("4", "900"), ("99", "900")] {
            let values = [("load", "20"), ("cull", "none"), ("time", time), ("seed", seed)];
            let picture = frame(&used, &values);
            assert_eq!(picture, frame(&new_portal(), &values), "{values:?}");
            assert!(!pictures.contains(&picture), "{values:?}");
            pictures.push(picture);
        }
    }
}
