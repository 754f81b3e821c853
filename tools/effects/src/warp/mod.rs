//! The BattleTech pods' translocation warp.

mod parameters;
mod vortex;

use glam::{DMat4, DVec3};
use warpkit_flow::scenario::{WarpPlayback, WarpScenario};
use warpkit_flow::{State, tick_at, warp};
use warpkit_raster::{Filter, Renderer};
use warpkit_scene::{Blend, Image, Scene};

use self::parameters::{NAMES, WarpParameters};
use self::vortex::Shape;
use crate::cache::LastValue;
use crate::effect::{Effect, endless_frame_count};
use crate::error::Error;
use crate::parameters::{NoEffect, Parameter, Settings};
use crate::replay::Replay;
use crate::stage::{Stage, StageView, camera};
use crate::staging::{Camera, Staging, TickValues, Ticks};
use crate::world::{STAND_IN_NOTE, World, WorldFrame, WorldView, sample_rows, world_choices};

/// The spinning vortex of a translocation, and the world that it closes over.
#[derive(Debug)]
pub struct Warp {
    source: Scene,
    world: Option<World>,
    vortex: LastValue<Shape, Stage>,
    replay: LastValue<WarpScenario, Replay<WarpPlayback>>,
}

impl Warp {
    /// The parameters of this effect, in the order in which the help lists them.
    pub const PARAMETERS: &[Parameter] = WarpParameters::TABLE;

    /// Creates the effect. `source` holds the mesh, and a material with the grey texture. Without
    /// a world, a stand-in is drawn whenever the world is in view.
    pub fn new(source: Scene, world: Option<World>) -> Self {
        Self { source, world, vortex: LastValue::default(), replay: LastValue::default() }
    }

    /// Returns the tessellated, coloured and spinning vortex. It is placed for an eye at the origin
    /// that looks along -Z.
    pub fn scene(&self, settings: &Settings) -> Result<Scene, Error> {
        let parameters = WarpParameters::read(settings);
        let mut scene = vortex::prepare(&self.source, &Shape::of(&parameters))?;
        vortex::animate(&mut scene, &parameters);
        Ok(scene)
    }

    /// Returns the scenario that the settings describe: what happens to the pilot, and when.
    pub fn scenario(settings: &Settings) -> WarpScenario {
        WarpParameters::read(settings).scenario()
    }

    /// Returns the camera and every tick of a scenario, as they are drawn with these settings in a
    /// picture of this width and height.
    pub fn staging(
        scenario: &WarpScenario,
        settings: &Settings,
        size: [u32; 2],
    ) -> Result<Staging, Error> {
        let parameters = WarpParameters::read(settings);
        let mut ticks = Ticks::at_rate(scenario.tick_rate);
        scenario.run_watched(|machine| {
            let warp::View { state, scale, wobble, masked, .. } = machine.view(parameters.scale);
            let spin = parameters.spin_angle(ticks.next_time());
            ticks.push(state, TickValues::Warp { scale, spin, wobble, mask: masked });
        })?;
        let camera = Camera {
            eye: [0.0; 3],
            forward: DVec3::NEG_Z.into(),
            up: DVec3::Y.into(),
            view_distance: camera::view_distance(parameters.fov),
            near: parameters.near,
            far: parameters.far,
            zoom: None,
        };
        Ok(Staging { size, camera, light: None, ticks })
    }

    /// Returns what the flow shows at the time in `parameters`, or `None` if `lifecycle` is off.
    fn view(&self, parameters: &WarpParameters) -> Result<Option<warp::View>, Error> {
        if !parameters.lifecycle {
            return Ok(None);
        }
        let replay = self
            .replay
            .get_or_make(parameters.scenario(), |scenario| Ok(Replay::new(scenario.playback()?)))?;
        let playback = replay.after(tick_at(parameters.time, parameters.tick_rate))?;
        Ok(Some(playback.machine().view(parameters.scale)))
    }
}

fn shows_world(parameters: &WarpParameters, view: Option<warp::View>) -> bool {
    parameters.is_outside() || view.is_some_and(|view| !view.masked)
}

fn view_from_model(parameters: &WarpParameters, view: Option<warp::View>) -> DMat4 {
    let (scale, [right, up]) = view.map_or((1.0, [0.0; 2]), |view| (view.scale, view.wobble));
    let spin = parameters.spin_angle(parameters.time);
    let own = DMat4::from_rotation_x(parameters.tilt.to_radians())
        * DMat4::from_translation(DVec3::new(right, up, 0.0))
        * DMat4::from_scale(DVec3::splat(scale))
        * DMat4::from_rotation_z(spin)
        * DMat4::from_translation(DVec3::NEG_Y * parameters.eye_up);
    if !parameters.is_outside() {
        return own;
    }
    DMat4::from_translation(DVec3::NEG_Z * parameters.outside_distance)
        * DMat4::from_rotation_y(parameters.outside_angle.to_radians())
        * own
}

/// Returns the vortex's triangles sorted from far to near, which is the order that blending needs.
fn by_depth(stage: &Stage, view_from_model: &DMat4) -> Vec<[u32; 3]> {
    let mesh = &stage.scene().meshes[0].primitives[0];
    let depth = |corner: u32| {
        view_from_model
            .transform_point3(DVec3::from(mesh.positions[corner as usize].map(f64::from)))
            .z
    };
    let mut keyed: Vec<(f64, [u32; 3])> =
        mesh.triangles.iter().map(|&corners| (corners.map(depth).iter().sum(), corners)).collect();
    keyed.sort_by(|a, b| a.0.total_cmp(&b.0));
    keyed.into_iter().map(|(_, corners)| corners).collect()
}

impl Effect for Warp {
    fn settings(&self) -> Settings {
        Settings::new(Self::PARAMETERS)
    }

    fn draw(
        &self,
        settings: &Settings,
        renderer: &mut Renderer,
        frame: &mut Image,
    ) -> Result<(), Error> {
        let parameters = WarpParameters::read(settings);
        let stage = self.vortex.get_or_make(Shape::of(&parameters), |shape| {
            Stage::new(vortex::prepare(&self.source, shape)?)
        })?;
        let view = self.view(&parameters)?;
        let (aspect, view_distance) =
            (camera::aspect(frame), camera::view_distance(parameters.fov));
        let clip_from_view =
            camera::projection(view_distance, aspect, parameters.near, parameters.far);
        let placed = view_from_model(&parameters, view);
        let sorted = parameters.is_outside().then(|| by_depth(&stage, &placed));
        let world = shows_world(&parameters, view).then(|| {
            World::or_stand_in(&self.world).frame(&WorldView {
                clip_from_view,
                half_size: [aspect / view_distance, 1.0 / view_distance],
                distance: parameters.backdrop_distance,
                rows: sample_rows(renderer, frame),
                seconds: parameters.time,
                choices: world_choices!(parameters),
            })
        });
        let world = world.transpose()?.unwrap_or(WorldFrame::Plain(Vec::new()));
        let mut draws = world.draws();
        if view.is_none_or(|view| view.state != State::Off) {
            let seconds = if parameters.scroll { parameters.time } else { 0.0 };
            let stage_view = StageView {
                clip_from_world: clip_from_view,
                pose: &[placed],
                light: None,
                rooms: None,
                culling: parameters.cull,
                seconds,
            };
            for mut draw in stage.draws(&stage_view) {
                draw.filter = if parameters.mip { Filter::Trilinear } else { Filter::Bilinear };
                draw.anisotropy = parameters.aniso.probes();
                if let Some(sorted) = &sorted {
                    (draw.triangles, draw.blend, draw.depth_write) = (sorted, Blend::Alpha, false);
                    draw.tint[3] = parameters.opacity as f32;
                }
                draws.push(draw);
            }
        }
        Ok(renderer.render(&draws, world.background(), frame)?)
    }

    fn frame_count(&self, settings: &Settings, fps: f64) -> u64 {
        let parameters = WarpParameters::read(settings);
        if !parameters.lifecycle {
            return endless_frame_count(fps);
        }
        let timeline = parameters.scenario().run().unwrap_or_default();
        tick_at(timeline.events.last().map_or(0.0, |cue| cue.time), fps) + 1
    }

    fn notes(&self, settings: &Settings) -> Vec<String> {
        let parameters = WarpParameters::read(settings);
        let is_always_masked = !parameters.lifecycle && !parameters.is_outside();
        let mut notes = settings.notes_on_overridden(&[
            NoEffect {
                when: !parameters.lifecycle,
                names: &[NAMES.scale, NAMES.respawn, NAMES.mission_end, NAMES.drop_zone],
                reason: "without `lifecycle=on`",
            },
            NoEffect {
                when: !parameters.is_outside(),
                names: &[NAMES.opacity, NAMES.outside_distance, NAMES.outside_angle],
                reason: "without `view=outside`",
            },
            NoEffect {
                when: is_always_masked,
                names: &[NAMES.backdrop_distance],
                reason: "while the world is masked",
            },
            NoEffect {
                when: !parameters.mip && is_always_masked,
                names: &[NAMES.aniso],
                reason: "with `mip=off`",
            },
        ]);
        notes.extend(World::notes(&self.world, settings));
        if self.world.is_some() && is_always_masked {
            notes.push("the world is masked during the wait; `--set lifecycle=on` shows the vortex closing over it".into());
        }
        if self.world.is_none()
            && shows_world(&parameters, self.view(&parameters).unwrap_or_default())
        {
            notes.push(STAND_IN_NOTE.into());
        }
        notes
    }
}
