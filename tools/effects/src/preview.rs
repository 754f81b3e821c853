//! Any model or dungeon: framed by itself, or from a chosen camera.

use glam::{DMat4, DVec3};
use warpkit_raster::Renderer;
use warpkit_scene::{Clip, Image, Scene};

use crate::parameters::{Kind, MIP_LEVELS, TICK_RATE, TIME, parameter};
use crate::stage::{CULL_WORDS, Light, Shot, Stage};
use crate::{Effect, Error, Parameter, Settings, camera};

/// A clip is framed by this many of its poses, so that the camera holds still while it plays.
const FRAMING_POSES: usize = 8;

/// A model, lit from beside the camera.
#[derive(Debug)]
pub struct Preview {
    stage: Stage,
}

impl Preview {
    pub const PARAMETERS: &[Parameter] = &[
        TIME,
        TICK_RATE,
        parameter(
            "yaw",
            Kind::Number(-1e6, 1e6),
            "30",
            "degrees round the model; 0 faces its front",
        ),
        parameter("pitch", Kind::Number(-90.0, 90.0), "20", "degrees above it"),
        parameter("zoom", Kind::Number(0.01, 1000.0), "1", "1 frames the whole model"),
        parameter(
            "eye",
            Kind::Triple(-1e6, 1e6),
            "",
            "the camera's place in glTF's axes, in place of yaw, pitch and zoom",
        ),
        parameter(
            "target",
            Kind::Triple(-1e6, 1e6),
            "",
            "what it looks at; by default the model's middle",
        ),
        parameter("fov", Kind::Number(1.0, 179.0), "40", "the vertical field of view, in degrees"),
        parameter(
            "turntable",
            Kind::Number(0.0, 3600.0),
            "0",
            "seconds for one turn; 0 stands still",
        ),
        parameter("clip", Kind::Text, "", "the clip to play, by name or by its number from 0"),
        parameter(
            "frame",
            Kind::Whole(0.0, 1e7),
            "",
            "pins a pose of the clip, by default of the first",
        ),
        parameter("light", Kind::Switch, "on", "off shows the plain textures"),
        parameter("cull", CULL_WORDS, "cw", "the winding to drop"),
        parameter(
            "background",
            Kind::Triple(0.0, 1.0),
            "0.16,0.17,0.2",
            "the colour behind the model",
        ),
        MIP_LEVELS,
    ];

    pub fn new(scene: Scene) -> Result<Self, Error> {
        if scene.triangle_count() == 0 {
            return Err(Error::Unfit("it has no polygon that is drawn"));
        }
        Ok(Self { stage: Stage::new(scene)? })
    }

    fn clip(&self, settings: &Settings) -> Result<Option<&Clip>, Error> {
        let clips = &self.stage.scene.clips;
        let Some(name) = settings.text("clip").or(settings.text("frame").and(Some("0"))) else {
            return Ok(None);
        };
        let named =
            clips.iter().find(|clip| clip.name.eq_ignore_ascii_case(name.trim_start_matches("0x")));
        let found = named.or_else(|| clips.get(name.parse::<usize>().ok()?));
        found.map(Some).ok_or_else(|| {
            let names: Vec<&str> = clips.iter().take(20).map(|clip| clip.name.as_str()).collect();
            let expected =
                format!("one of the model's {} clips {names:?}; --clips adds more", clips.len());
            Error::BadValue { name: "clip", found: name.into(), expected }
        })
    }

    fn pose(&self, settings: &Settings, clip: Option<&Clip>) -> Result<Vec<DMat4>, Error> {
        let Some(clip) = clip else { return Ok(self.stage.scene.world_matrices(None)) };
        let key = settings
            .optional_number("frame")
            .map_or_else(|| clip.key_at(settings.number("time")), |frame| frame as usize);
        self.stage.pose_at(clip, key)
    }
}

/// The centre and radius of a sphere round all that is drawn.
pub(crate) fn bounds(scene: &Scene, clip: Option<&Clip>) -> (DVec3, f64) {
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
    let centre = camera::middle(points());
    (centre, points().map(|point| point.distance(centre)).fold(1e-6, f64::max))
}

/// The direction from a model to a camera at these angles, in degrees.
pub(crate) fn bearing(yaw: f64, pitch: f64) -> DVec3 {
    let ((yaw_sine, yaw_cosine), (sine, cosine)) =
        (libm::sincos(yaw.to_radians()), libm::sincos(pitch.to_radians()));
    DVec3::new(yaw_sine * cosine, sine, yaw_cosine * cosine)
}

/// From above and left of the camera.
pub(crate) fn studio_light(view_from_world: &DMat4) -> Light {
    let toward = view_from_world.transpose().transform_vector3(DVec3::new(-0.3, 0.4, 0.5));
    Light { ambient: 0.45, toward, use_diffuse: false }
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
        let (clip, seconds, aspect) =
            (self.clip(settings)?, settings.number("time"), camera::aspect(frame));
        let (centre, radius) = bounds(&self.stage.scene, clip);
        let plane = camera::view_distance(settings.number("fov"));
        let tightest = plane / aspect.min(1.0);
        let distance = radius * (1.0 + tightest * tightest).sqrt() / settings.number("zoom");
        let target = settings.triple("target").map_or(centre, DVec3::from);
        let framed = bearing(settings.number("yaw"), settings.number("pitch")) * distance;
        let offset = settings.triple("eye").map_or(framed, |eye| DVec3::from(eye) - target);
        let period = settings.number("turntable");
        let turns = if period > 0.0 { (seconds / period).fract() } else { 0.0 };
        let offset =
            DMat4::from_rotation_y(-turns * std::f64::consts::TAU).transform_vector3(offset);

        let view = camera::look(target + offset, -offset, DVec3::Y);
        let far = 2.0 * ((target + offset).distance(centre) + radius);
        let shot = Shot {
            clip_from_world: camera::projection(plane, aspect, far * 1e-5, far) * view,
            pose: self.pose(settings, clip)?,
            light: settings.switch("light").then(|| studio_light(&view)),
            culling: settings.choice("cull"),
            seconds,
        };
        let background = settings
            .triple("background")
            .unwrap_or_default()
            .map(|channel| (channel * 255.0 + 0.5) as u8);
        Ok(renderer.render(&settings.limit_mips(self.stage.draws(&shot)), background, frame)?)
    }

    fn notes(&self, settings: &Settings) -> Vec<String> {
        let is_given = |name| settings.given().contains_key(name);
        let mut notes = settings.notes_on_overridden(&[(
            is_given("eye"),
            &["yaw", "pitch", "zoom"],
            "while `eye` places the camera",
        )]);
        let moves = (is_given("clip") && !is_given("frame"))
            || settings.number("turntable") > 0.0
            || self.stage.scene.materials.iter().any(|material| material.scroll.is_some());
        if settings.number("time") > 0.0 && !moves {
            notes.push(
                "the time has no effect, because nothing moves. Set `clip` or `turntable`".into(),
            );
        }
        notes
    }

    fn frame_count(&self, settings: &Settings, fps: f64) -> u64 {
        let turn = Some(settings.number("turntable")).filter(|&seconds| seconds > 0.0);
        let seconds = turn.or(self.clip(settings).ok().flatten().map(|clip| clip.duration));
        seconds.map_or(crate::endless_frame_count(fps), |seconds| {
            ((seconds * fps).round() as u64).max(1)
        })
    }
}
