//! The BattleTech pods' translocation warp.

mod vortex;

use std::f64::consts::TAU;
use std::sync::{Arc, Mutex, PoisonError};

use glam::{DMat4, DVec3};
use warpkit_flow::scenario::WarpScenario;
use warpkit_flow::warp::{self, Input};
use warpkit_flow::{State, tick_at};
use warpkit_raster::{Filter, Renderer};
use warpkit_scene::{Blend, Image, Scene};

use crate::parameters::{Kind, TICK_RATE, TIME, parameter};
use crate::stage::{CULL_WORDS, Shot, Stage};
use crate::staging::{Camera, Staging, TickValues, Ticks};
use crate::world::{self, Outlook};
use crate::{Effect, Error, Parameter, Settings, World, camera};

/// The vortex, and the world that it swallows.
#[derive(Debug)]
pub struct Warp {
    source: Scene,
    world: Option<World>,
    /// The last vortex that was prepared, with the values that shaped it.
    prepared: Mutex<Option<(Vec<String>, Arc<Stage>)>>,
}

impl Warp {
    pub const PARAMETERS: &[Parameter] = &[
        TIME,
        TICK_RATE,
        parameter(
            "eye_up",
            Kind::Number(-100.0, 100.0),
            "8.25",
            "the eye's height; 8.25 is on the axis, and 0 gives an off-centre tornado",
        )
        .in_model(),
        parameter(
            "spin",
            Kind::Number(-1000.0, 1000.0),
            "4",
            "radians a second; positive turns the picture anticlockwise",
        )
        .in_timeline(),
        parameter("tilt", Kind::Number(-360.0, 360.0), "0", "degrees about X").in_model(),
        parameter(
            "tess",
            Kind::Whole(0.0, 7.0),
            "3",
            "how many times each triangle is split in four",
        )
        .in_model(),
        parameter("lo", Kind::Triple(0.0, 1.0), "0.15,0.12,0.35", "the ramp's dark end").in_model(),
        parameter("hi", Kind::Triple(0.0, 1.0), "0.98,0.94,1", "the ramp's bright end").in_model(),
        parameter(
            "contrast",
            Kind::Number(0.0, 100.0),
            "1",
            "scales the image's luminance about 0.5",
        )
        .in_model(),
        parameter(
            "twist",
            Kind::Number(-100.0, 100.0),
            "0",
            "adds this times V to U, which shears the texture round the axis",
        )
        .in_model(),
        parameter("tile_u", Kind::Number(-100.0, 100.0), "1", "scales U").in_model(),
        parameter("radfreq", Kind::Number(-100.0, 100.0), "1", "scales V").in_model(),
        parameter(
            "blur",
            Kind::Number(0.0, 32.0),
            "0",
            "the radius in texels of a box blur before the ramp",
        )
        .in_model(),
        parameter("mip", Kind::Switch, "on", "trilinear filtering; off is bilinear"),
        parameter(
            "aniso",
            Kind::Choice(&["off"]),
            "off",
            "anisotropic filtering, which is not implemented",
        ),
        parameter("cull", CULL_WORDS, "cw", "the winding to drop"),
        parameter("texmod", Kind::Switch, "off", "multiply by the material's diffuse colour")
            .in_model(),
        parameter(
            "scale",
            Kind::Number(1.0, 10_000.0),
            "100",
            "the collapse starts at this, and the expansion ends at 1.5 times it",
        )
        .in_timeline(),
        parameter("scroll", Kind::Switch, "on", "move the texture").in_model(),
        parameter("fov", Kind::Number(1.0, 179.0), "60", "the vertical field of view, in degrees")
            .in_timeline(),
        parameter("near", Kind::Number(0.001, 10.0), "0.1", "the near plane").in_timeline(),
        parameter("far", Kind::Number(100.0, 1e7), "10000", "the far plane").in_timeline(),
        parameter(
            "lifecycle",
            Kind::Switch,
            "off",
            "collapse, wait and expand, from a death at time 0; off is the wait without wobble",
        ),
        parameter("respawn", Kind::Number(0.0, 3600.0), "3", "when the pilot respawns, in seconds")
            .in_timeline(),
        parameter(
            "mission_end",
            Kind::Number(0.0, 3600.0),
            "",
            "when the mission ends, in seconds",
        )
        .in_timeline(),
        parameter("drop_zone", Kind::Switch, "on", "whether there is a drop zone to respawn in")
            .in_timeline(),
        parameter(
            "backdrop_distance",
            Kind::Number(0.1, 1e6),
            "400",
            "how far off the backdrop stands, or a model world's far end",
        ),
        world::WORLD_EYE,
        world::WORLD_HEADING,
        parameter(
            "view",
            Kind::Choice(&["inside", "outside"]),
            "inside",
            "outside is another pilot's warp, alpha-blended",
        ),
        parameter("opacity", Kind::Number(0.0, 1.0), "0.5", "of each wall, seen from outside"),
        parameter(
            "outside_distance",
            Kind::Number(0.0, 1e6),
            "45",
            "how far off another pilot's warp is",
        ),
        parameter(
            "outside_angle",
            Kind::Number(-360.0, 360.0),
            "65",
            "degrees between its axis and the line of sight",
        ),
    ];

    /// `source` has the mesh, and a material with the grey image.
    pub fn new(source: Scene, world: Option<World>) -> Self {
        Self { source, world, prepared: Mutex::default() }
    }

    /// The tessellated, ramped and spinning vortex, around an eye at the origin that looks along -Z.
    pub fn scene(&self, settings: &Settings) -> Result<Scene, Error> {
        let mut scene = vortex::prepare(&self.source, settings)?;
        vortex::animate(&mut scene, settings);
        Ok(scene)
    }

    /// What the settings make happen to the pilot, and when.
    pub fn scenario(settings: &Settings) -> WarpScenario {
        let arrival = if settings.switch("drop_zone") { Input::Respawn } else { Input::NoDropZone };
        let end = settings.optional_number("mission_end").map(|time| (time, Input::MissionEnd));
        let mut scenario = WarpScenario::of(
            [(0.0, Input::Death), (settings.number("respawn"), arrival)].into_iter().chain(end),
        );
        scenario.tick_rate = settings.number("tick_rate");
        scenario
    }

    /// The camera and each tick of a scenario, as they are drawn with these settings in a picture
    /// of this width and height.
    pub fn staging(
        scenario: &WarpScenario,
        settings: &Settings,
        size: [u32; 2],
    ) -> Result<Staging, Error> {
        let mut ticks = Ticks::at_rate(scenario.tick_rate);
        scenario.run_watched(|machine| {
            let warp::View { state, scale, wobble, masked, .. } =
                machine.view(settings.number("scale"));
            let spin = spin_angle(settings, ticks.next_time());
            ticks.push(state, TickValues::Warp { scale, spin, wobble, mask: masked });
        })?;
        let camera = Camera {
            eye: [0.0; 3],
            forward: DVec3::NEG_Z.into(),
            up: DVec3::Y.into(),
            view_distance: camera::view_distance(settings.number("fov")),
            near: settings.number("near"),
            far: settings.number("far"),
            zoom: None,
        };
        Ok(Staging { size, camera, light: None, ticks })
    }

    fn stage(&self, settings: &Settings) -> Result<Arc<Stage>, Error> {
        let shape =
            vortex::SHAPING.map(|name| settings.text(name).unwrap_or_default().to_owned()).to_vec();
        let mut prepared = self.prepared.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, stage)) = prepared.as_ref().filter(|(known, _)| *known == shape) {
            return Ok(stage.clone());
        }
        let stage = Arc::new(Stage::new(vortex::prepare(&self.source, settings)?)?);
        *prepared = Some((shape, stage.clone()));
        Ok(stage)
    }

    /// `None` without a lifecycle.
    fn view(settings: &Settings) -> Result<Option<warp::View>, Error> {
        let run =
            settings.switch("lifecycle").then(|| Self::scenario(settings).run_to(settings.tick()));
        Ok(run.transpose()?.map(|(_, machine)| machine.view(settings.number("scale"))))
    }
}

fn shows_world(settings: &Settings, view: Option<warp::View>) -> bool {
    is_outside(settings) || view.is_some_and(|view| !view.masked)
}

fn is_outside(settings: &Settings) -> bool {
    settings.text("view") == Some("outside")
}

/// In radians. It is wrapped, so that a long-running clock keeps its precision.
fn spin_angle(settings: &Settings, seconds: f64) -> f64 {
    (settings.number("spin") * seconds).rem_euclid(TAU)
}

fn view_from_model(settings: &Settings, view: Option<warp::View>) -> DMat4 {
    let (scale, [right, up]) = view.map_or((1.0, [0.0; 2]), |view| (view.scale, view.wobble));
    let spin = spin_angle(settings, settings.number("time"));
    let own = DMat4::from_rotation_x(settings.number("tilt").to_radians())
        * DMat4::from_translation(DVec3::new(right, up, 0.0))
        * DMat4::from_scale(DVec3::splat(scale))
        * DMat4::from_rotation_z(spin)
        * DMat4::from_translation(DVec3::NEG_Y * settings.number("eye_up"));
    if !is_outside(settings) {
        return own;
    }
    DMat4::from_translation(DVec3::NEG_Z * settings.number("outside_distance"))
        * DMat4::from_rotation_y(settings.number("outside_angle").to_radians())
        * own
}

/// Far to near, as blending needs.
fn by_depth(stage: &Stage, view_from_model: &DMat4) -> Vec<[u32; 3]> {
    let mesh = &stage.scene.meshes[0].primitives[0];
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
        let (stage, view) = (self.stage(settings)?, Self::view(settings)?);
        let (aspect, plane) =
            (camera::aspect(frame), camera::view_distance(settings.number("fov")));
        let clip_from_view =
            camera::projection(plane, aspect, settings.number("near"), settings.number("far"));
        let placed = view_from_model(settings, view);
        let sorted = is_outside(settings).then(|| by_depth(&stage, &placed));
        let mut draws = Vec::new();
        if shows_world(settings, view) {
            let distance = settings.number("backdrop_distance");
            let outlook =
                Outlook { clip_from_view, spread: [aspect / plane, 1.0 / plane], distance };
            draws = World::or_stand_in(&self.world).draws(&outlook, settings);
        }
        if view.is_none_or(|view| view.state != State::Off) {
            let seconds = if settings.switch("scroll") { settings.number("time") } else { 0.0 };
            let shot = Shot {
                clip_from_world: clip_from_view,
                pose: vec![placed],
                light: None,
                culling: settings.choice("cull"),
                seconds,
            };
            for mut draw in stage.draws(&shot) {
                draw.filter =
                    if settings.switch("mip") { Filter::Trilinear } else { Filter::Bilinear };
                if let Some(sorted) = &sorted {
                    (draw.triangles, draw.blend, draw.depth_write) = (sorted, Blend::Alpha, false);
                    draw.tint[3] = settings.number("opacity") as f32;
                }
                draws.push(draw);
            }
        }
        Ok(renderer.render(&draws, [0; 3], frame)?)
    }

    fn frame_count(&self, settings: &Settings, fps: f64) -> u64 {
        if !settings.switch("lifecycle") {
            return crate::endless_frame_count(fps);
        }
        let timeline = Self::scenario(settings).run().unwrap_or_default();
        tick_at(timeline.events.last().map_or(0.0, |cue| cue.time), fps) + 1
    }

    fn notes(&self, settings: &Settings) -> Vec<String> {
        let note = match (&self.world, settings.switch("lifecycle") || is_outside(settings)) {
            (None, true) if shows_world(settings, Self::view(settings).unwrap_or_default()) => {
                Some(world::STAND_IN_NOTE)
            }
            (Some(_), false) => Some(
                "the world is masked during the wait; `--set lifecycle=on` shows the collapse swallow it",
            ),
            _ => None,
        };
        let (is_alive, is_outside) = (settings.switch("lifecycle"), is_outside(settings));
        let mut notes = settings.notes_on_overridden(&[
            (
                !is_alive,
                &["scale", "respawn", "mission_end", "drop_zone"],
                "without `lifecycle=on`",
            ),
            (
                !is_outside,
                &["opacity", "outside_distance", "outside_angle"],
                "without `view=outside`",
            ),
            (!is_alive && !is_outside, &["backdrop_distance"], "while the world is masked"),
            World::placement_rule(&self.world),
        ]);
        notes.extend(note.map(String::from));
        notes
    }
}
