//! Asheron's Call's portal space, with retail's camera and light.

mod lens;

use glam::{DMat4, DVec3};
use warpkit_flow::portal::{Entry, Profile, View};
use warpkit_flow::scenario::PortalScenario;
use warpkit_flow::tick_at;
use warpkit_raster::{Draw, Renderer};
use warpkit_scene::{Blend, Clip, Image, Scene};

use self::lens::{AMBIENT, EYE, FAR, LIGHT_INTENSITY, LIGHT_TRAVELS, Lens};
use crate::parameters::{Kind, LEAD, MIP_LEVELS, TAIL, TICK_RATE, TIME, parameter};
use crate::stage::{CULL_WORDS, Culling, Light, Shot, Stage};
use crate::world::{Outlook, STAND_IN_NOTE, WORLD_EYE, WORLD_HEADING, veil};
use crate::{Effect, Error, Paper, Parameter, Settings, World, camera};

const WORLD_DISTANCE: f64 = 1000.0;
/// This long after the load, the flow has ended and its last text has gone.
const SETTLED_SECONDS: f64 = 30.0;
const WAIT_TEXT: &str = "In Portal Space - Please Wait...";

/// The tunnel, and the world on either side of it.
#[derive(Debug)]
pub struct Portal {
    stage: Stage,
    frames: Clip,
    world: Option<World>,
    /// Whether over half the picture is left undrawn: with culling, and without.
    mostly_undrawn: [bool; 2],
}

impl Portal {
    pub const PARAMETERS: &[Parameter] = &[
        TIME,
        TICK_RATE,
        parameter(
            "entry",
            Kind::Choice(&["portal", "login", "death", "logout"]),
            "portal",
            "why the player teleports",
        )
        .in_timeline(),
        parameter(
            "load",
            Kind::Number(0.0, 3600.0),
            "0.5",
            "seconds until the destination is ready",
        )
        .in_timeline(),
        parameter(
            "seed",
            Kind::Whole(0.0, u32::MAX as f64),
            "1",
            "the state of the roll's random generator",
        )
        .in_timeline(),
        parameter("frame", Kind::Whole(0.0, 1e6), "", "pins the animation frame").pin(),
        parameter("roll", Kind::Number(-1e6, 1e6), "", "pins the roll, in degrees").pin(),
        parameter(
            "view_distance",
            Kind::Number(0.0001, 2000.0),
            "",
            "pins the view-plane distance, 1 / tan(vertical angle / 2)",
        )
        .pin(),
        parameter(
            "fov",
            Kind::Number(1.0, 179.0),
            "90",
            "the game's field of view setting; the vertical angle is this / (aspect - 0.1)",
        )
        .in_timeline(),
        parameter(
            "cull",
            CULL_WORDS,
            "auto",
            "the winding to drop; auto is cw, or none if that leaves over half the picture undrawn",
        )
        .in_model(),
        parameter(
            "diffuse",
            Kind::Switch,
            "off",
            "scale the light by each surface's stored diffuse",
        ),
        parameter(
            "profile",
            Kind::Choice(&["retail", "openac", "overlay"]),
            "retail",
            "whose behaviour to follow",
        )
        .in_timeline(),
        parameter(
            "gate",
            Kind::Switch,
            "off",
            "advance the animation only once 1/30 s has built up",
        )
        .in_timeline(),
        parameter(
            "narrow_window",
            Kind::Switch,
            "off",
            "exit on frames 69 to 75, with no other change from retail",
        )
        .in_timeline(),
        parameter("text", Kind::Switch, "off", "draw the wait text"),
        MIP_LEVELS,
        LEAD,
        TAIL,
        WORLD_EYE,
        WORLD_HEADING,
    ];

    /// `frames` has a key for each of the animation's stored frames.
    pub fn new(scene: Scene, frames: Clip, world: Option<World>) -> Result<Self, Error> {
        let mut portal =
            Self { stage: Stage::new(scene)?, frames, world, mostly_undrawn: [false; 2] };
        portal.mostly_undrawn =
            [portal.leaves_most_undrawn(Culling::Cw)?, portal.leaves_most_undrawn(Culling::None)?];
        Ok(portal)
    }

    /// The scene as it is drawn: two-sided throughout if culling is off.
    pub fn scene(&self, settings: &Settings) -> Scene {
        let mut scene = self.stage.scene.clone();
        if self.culling(settings) == Culling::None {
            scene.materials.iter_mut().for_each(|material| material.double_sided = true);
        }
        scene
    }

    /// What the settings make happen, with an animation of retail's shape.
    pub fn scenario(settings: &Settings) -> PortalScenario {
        let mut scenario = PortalScenario::plain(
            settings.choice("entry"),
            settings.number("lead"),
            settings.number("load"),
        );
        (scenario.profile, scenario.gate) = (settings.choice("profile"), settings.switch("gate"));
        (scenario.seed, scenario.tick_rate) =
            (settings.number("seed") as u32, settings.number("tick_rate"));
        scenario.narrow_window = settings.switch("narrow_window");
        scenario
    }

    /// What the settings make happen, with this tunnel's animation.
    pub fn own_scenario(&self, settings: &Settings) -> PortalScenario {
        let mut scenario = Self::scenario(settings);
        scenario.frame_count = self.frames.times.len() as u32;
        scenario
    }

    fn view(&self, settings: &Settings) -> Result<View, Error> {
        let mut scenario = self.own_scenario(settings);
        scenario.duration =
            Some(settings.number("lead") + settings.number("load") + SETTLED_SECONDS);
        Ok(pinned(scenario.run_to(settings.tick())?.1, settings))
    }

    /// A remark on which sides of the tunnel are drawn, if that is in doubt.
    pub fn culling_note(&self, settings: &Settings) -> Option<&'static str> {
        match (settings.choice("cull"), self.mostly_undrawn) {
            (_, [_, true]) => Some(
                "the tunnel leaves over half of the picture undrawn, even with both sides drawn: the camera seems not to be inside it",
            ),
            (Culling::Auto, [true, _]) => Some(
                "culling would leave over half of the picture undrawn, so both sides of the tunnel are drawn; `--set cull=cw` culls all the same",
            ),
            (Culling::Cw, [true, _]) => Some(
                "culling leaves over half of the picture undrawn; `--set cull=none` draws both sides",
            ),
            (Culling::Ccw, [false, _]) => {
                Some("this tunnel faces the camera, so cull=ccw drops its walls")
            }
            _ => None,
        }
    }

    fn culling(&self, settings: &Settings) -> Culling {
        match settings.choice("cull") {
            Culling::Auto if self.mostly_undrawn[0] => Culling::None,
            chosen => chosen,
        }
    }

    fn draws(&self, settings: &Settings, view: &View, aspect: f64) -> Result<Vec<Draw<'_>>, Error> {
        let Lens { normal_distance: normal, view_distance, near } =
            Lens::new(settings, settings.choice("profile"), view, aspect);
        let clip_from_view = camera::projection(view_distance, aspect, near, FAR);
        let mut draws = match view.frame {
            Some(frame) => {
                self.stage.draws(&self.shot(settings, frame as usize, view.roll, clip_from_view)?)
            }
            None => {
                let outlook = Outlook {
                    clip_from_view,
                    spread: [aspect / normal, 1.0 / normal],
                    distance: WORLD_DISTANCE,
                };
                World::or_stand_in(&self.world).draws(&outlook, settings)
            }
        };
        draws.extend((view.darkness > 0.0).then(|| veil([0.0, 0.0, 0.0, view.darkness as f32])));
        Ok(settings.limit_mips(draws))
    }

    fn shot(
        &self,
        settings: &Settings,
        frame: usize,
        roll: f64,
        clip_from_view: DMat4,
    ) -> Result<Shot, Error> {
        let (sine, cosine) = libm::sincos(roll.to_radians());
        let toward = -LIGHT_TRAVELS.normalize() * LIGHT_INTENSITY;
        Ok(Shot {
            clip_from_world: clip_from_view
                * camera::look(EYE, DVec3::Z, DVec3::new(-sine, cosine, 0.0)),
            pose: self.stage.pose_at(&self.frames, frame)?,
            light: Some(Light {
                ambient: AMBIENT,
                toward,
                use_diffuse: settings.switch("diffuse"),
            }),
            culling: self.culling(settings),
            seconds: 0.0,
        })
    }

    /// Draws the first frame at 4:3 in plain white, and counts what stays black.
    fn leaves_most_undrawn(&self, culling: Culling) -> Result<bool, Error> {
        let mut settings = self.settings();
        settings.set("cull", if culling == Culling::None { "none" } else { "cw" })?;
        let mut coverage = Image::filled(160, 120, [0; 4]);
        let mut draws = self.draws(&settings, &self.view(&settings)?, camera::aspect(&coverage))?;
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

/// The view with the frame and the roll that the settings pin.
fn pinned(mut view: View, settings: &Settings) -> View {
    view.frame = settings.optional_number("frame").map(|frame| frame as u32).or(view.frame);
    view.roll = settings.optional_number("roll").unwrap_or(view.roll);
    view
}

/// The client's own font and place for it are not reproduced.
fn post_wait_text(frame: &mut Image) {
    let (width, height) = (frame.width() as f32, frame.height() as f32);
    let size = (height / 22.0).min(0.9 * width / Paper::text_width(WAIT_TEXT, 1.0));
    let (left, baseline, shadow) =
        ((width - Paper::text_width(WAIT_TEXT, size)) / 2.0, height / 8.0, (size / 14.0).max(1.0));
    Paper(frame).text(WAIT_TEXT, [left + shadow, baseline + shadow], size, [0, 0, 0, 255]);
    Paper(frame).text(WAIT_TEXT, [left, baseline], size, [255, 232, 96, 255]);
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
        let view = self.view(settings)?;
        renderer.render(&self.draws(settings, &view, camera::aspect(frame))?, [0; 3], frame)?;
        if view.wait_text && settings.switch("text") {
            post_wait_text(frame);
        }
        Ok(())
    }

    fn frame_count(&self, settings: &Settings, fps: f64) -> u64 {
        let seconds = self.own_scenario(settings).run().map_or(0.0, |timeline| timeline.duration);
        tick_at(seconds + settings.number("tail"), fps) + 1
    }

    fn notes(&self, settings: &Settings) -> Vec<String> {
        let mut notes: Vec<String> =
            self.culling_note(settings).into_iter().map(String::from).collect();
        let is_given = |name| settings.given().contains_key(name);
        let is_logout = settings.choice::<Entry>("entry") == Entry::Logout;
        let shows_world = self.view(settings).is_ok_and(|view| view.frame.is_none());
        let began_in_world = (is_logout || settings.number("lead") > 0.0) && !is_given("frame");
        match &self.world {
            None if shows_world => notes.push(STAND_IN_NOTE.into()),
            Some(_) if !shows_world && !began_in_world => notes.push(
                "the world has no effect: the tunnel hides it at this time. `--set lead=1` shows it first".into(),
            ),
            _ => {}
        }
        let is_retail = settings.choice::<Profile>("profile") == Profile::Retail;
        notes.extend(settings.notes_on_overridden(&[
            (is_given("roll") && !settings.switch("text"), &["seed"], "while `roll` is pinned"),
            (
                is_given("view_distance") && !shows_world,
                &["fov"],
                "while `view_distance` is pinned",
            ),
            (is_logout, &["load"], "on a logout, which has no destination to wait for"),
            (!is_retail, &["narrow_window"], "outside the retail profile"),
            World::placement_rule(&self.world),
        ]));
        notes
    }
}
