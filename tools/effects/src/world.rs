//! What the player sees before and after a teleport.

use std::sync::LazyLock;

use glam::{DMat4, DVec3};
use warpkit_raster::{Draw, Renderer, Texture};
use warpkit_scene::land::Land;
use warpkit_scene::{Image, Scene};

use crate::error::Error;
use crate::landscape::day::{HOURS_PER_DAY, day_group};
use crate::landscape::outdoors::{OutdoorFrame, OutdoorView, Outdoors, Shows};
use crate::parameters::shared::{
    WORLD_DAY_GROUP, WORLD_EYE, WORLD_HEADING, WORLD_HOUR, WORLD_ROOM_LIGHT,
};
use crate::parameters::{NoEffect, Settings};
use crate::stage::framing::BoundingSphere;
use crate::stage::{FaceCulling, Light, RoomLight, Stage, StageView, camera, screen};

pub(crate) const STAND_IN_NOTE: &str = "the world is in view, but no world was given, so a stand-in is drawn; see --world and --backdrop";

const EYE_HEIGHT: f64 = 1.7;

/// What the user has chosen about the world. Every effect has these parameters.
#[derive(Debug, Clone)]
pub(crate) struct WorldChoices {
    /// Where the camera stands.
    pub eye: Option<[f64; 3]>,
    /// Where the camera faces, in degrees clockwise from north.
    pub heading: Option<f64>,
    pub hour: f64,
    pub day_group: Option<String>,
    pub room_light: bool,
    pub anisotropy: u32,
}

/// Gathers the [`WorldChoices`] from an effect's parameters.
macro_rules! world_choices {
    ($parameters:expr) => {
        $crate::world::WorldChoices {
            eye: $parameters.world_eye,
            heading: $parameters.world_heading,
            hour: $parameters.world_hour,
            day_group: $parameters.world_day_group.clone(),
            room_light: $parameters.room_light,
            anisotropy: $parameters.aniso.probes(),
        }
    };
}

pub(crate) use world_choices;

/// How the world is seen in one frame.
pub(crate) struct WorldView {
    pub clip_from_view: DMat4,
    /// Half of the width and height that the view spans at a distance of 1, without any zoom.
    pub half_size: [f64; 2],
    /// How far away a backdrop stands. A model is scaled about the eye until it reaches as far,
    /// which changes only its depth values.
    pub distance: f64,
    /// The height of the picture in samples, from [`sample_rows`].
    pub rows: f64,
    /// The time, which moves scrolling textures.
    pub seconds: f64,
    pub choices: WorldChoices,
}

/// Returns the height of a frame in samples.
pub(crate) fn sample_rows(renderer: &Renderer, frame: &Image) -> f64 {
    f64::from(frame.height()) * f64::from(renderer.samples())
}

impl WorldView {
    /// Returns the matrices from world space to view space and to clip space, for a world that
    /// lies within `reach` of the eye.
    fn camera(&self, eye: DVec3, default_heading: f64, reach: f64) -> (DMat4, DMat4) {
        let forward = camera::bearing(-self.choices.heading.unwrap_or(default_heading), 0.0);
        let view_from_world = camera::look(eye, forward, DVec3::Y);
        let scale = DMat4::from_scale(DVec3::splat(self.distance / reach));
        (view_from_world, self.clip_from_view * scale * view_from_world)
    }
}

/// One frame of the world.
pub(crate) enum WorldFrame<'a> {
    Plain(Vec<Draw<'a>>),
    Outdoors(Box<OutdoorFrame<'a>>),
}

impl WorldFrame<'_> {
    pub(crate) fn draws(&self) -> Vec<Draw<'_>> {
        match self {
            Self::Plain(draws) => draws.clone(),
            Self::Outdoors(frame) => frame.draws(),
        }
    }

    /// Returns the colour to clear the picture to.
    pub(crate) fn background(&self) -> [u8; 3] {
        match self {
            Self::Plain(_) => [0; 3],
            Self::Outdoors(frame) => screen::color_bytes(frame.horizon_color().unwrap_or_default()),
        }
    }
}

/// The surroundings that an effect shows before and after the teleport.
#[derive(Debug)]
pub struct World(Content);

#[derive(Debug)]
enum Content {
    Backdrop(Texture),
    Model { stage: Box<Stage>, bounds: BoundingSphere },
    Land(Box<Outdoors>),
}

impl World {
    /// Creates a world from a picture, which fills the normal view.
    pub fn backdrop(image: &Image) -> Result<Self, Error> {
        Ok(Self(Content::Backdrop(Texture::new(image)?)))
    }

    /// Creates a world from a scene. A dungeon is seen from inside, and a model from its front.
    pub fn model(scene: Scene) -> Result<Self, Error> {
        if scene.triangle_count() == 0 {
            return Err(Error::Unfit("the world has no visible polygons"));
        }
        let bounds = BoundingSphere::of(&scene, None);
        Ok(Self(Content::Model { stage: Stage::new(scene)?.into(), bounds }))
    }

    /// Creates a world from an outdoor area, which is seen from the ground.
    #[doc(hidden)]
    pub fn land(land: Land) -> Result<Self, Error> {
        if land.is_whole_world {
            return Err(Error::Unfit(
                "the whole world is too large to stand in. Name a block such as land:A9B4+5",
            ));
        }
        Ok(Self(Content::Land(Outdoors::new(land)?.into())))
    }

    /// Returns whether a world was given and has depth, as opposed to a flat picture.
    pub(crate) fn is_model(given: &Option<World>) -> bool {
        matches!(given, Some(World(Content::Model { .. } | Content::Land(_))))
    }

    /// Returns a note for each choice that has no effect on such a world.
    pub(crate) fn notes(given: &Option<World>, settings: &Settings) -> Vec<String> {
        let has_rooms = matches!(given, Some(World(Content::Model { stage, .. })) if !stage.scene().rooms.is_empty());
        settings.notes_on_overridden(&[
            NoEffect {
                when: !Self::is_model(given),
                names: &[WORLD_EYE.name(), WORLD_HEADING.name()],
                reason: "without land, a dungeon or a model as the world",
            },
            NoEffect {
                when: !matches!(given, Some(World(Content::Land(_)))),
                names: &[WORLD_HOUR.name(), WORLD_DAY_GROUP.name()],
                reason: "without land as the world",
            },
            NoEffect {
                when: !has_rooms,
                names: &[WORLD_ROOM_LIGHT.name()],
                reason: "without a dungeon as the world",
            },
        ])
    }

    pub(crate) fn or_stand_in(given: &Option<World>) -> &World {
        static STAND_IN: LazyLock<World> = LazyLock::new(World::stand_in);
        given.as_ref().unwrap_or_else(|| &STAND_IN)
    }

    /// Makes a chequered plain under a sky, so that a frame of the world is never just black.
    fn stand_in() -> Self {
        let image = Image::from_fn(640, 480, |x, y| {
            let (across, down) = (f64::from(x) - 319.5, f64::from(y) - 239.5);
            let far = 1.0 - down.abs() / 240.0;
            let dark = ((across / down).floor() + (480.0 / down).floor()).rem_euclid(2.0) == 0.0;
            let near = match (down < 0.0, dark) {
                (true, _) => [52.0, 98.0, 178.0],
                (false, true) => [58.0, 92.0, 52.0],
                (false, false) => [86.0, 122.0, 68.0],
            };
            let haze = |channel: usize| {
                near[channel] + ([200.0, 212.0, 222.0][channel] - near[channel]) * far * far * far
            };
            [haze(0) as u8, haze(1) as u8, haze(2) as u8, 255]
        });
        Self::backdrop(&image).expect("its size is within the limit")
    }

    pub(crate) fn frame(&self, view: &WorldView) -> Result<WorldFrame<'_>, Error> {
        let mut draws = match &self.0 {
            Content::Backdrop(texture) => {
                vec![screen::backdrop(texture, &view.clip_from_view, view.half_size, view.distance)]
            }
            Content::Model { stage, bounds } => model_draws(stage, *bounds, view),
            Content::Land(outdoors) => return land_frame(outdoors, view),
        };
        for draw in &mut draws {
            draw.anisotropy = view.choices.anisotropy;
        }
        Ok(WorldFrame::Plain(draws))
    }
}

fn model_draws<'a>(stage: &'a Stage, bounds: BoundingSphere, view: &WorldView) -> Vec<Draw<'a>> {
    let BoundingSphere { centre, radius } = bounds;
    let (default_eye, default_heading) = match stage.scene().viewpoint {
        Some(inside) => (DVec3::from(inside.map(f64::from)), 0.0),
        None => (centre + DVec3::Z * 2.2 * radius, 180.0),
    };
    let eye = view.choices.eye.map_or(default_eye, DVec3::from);
    let (view_from_world, clip_from_world) =
        view.camera(eye, default_heading, eye.distance(centre) + radius);
    stage.draws(&StageView {
        clip_from_world,
        pose: stage.rest_pose(),
        light: Some(Light::studio(&view_from_world)),
        rooms: view
            .choices
            .room_light
            .then_some(RoomLight { eye, open_ambient: RoomLight::CLOSED_AMBIENT }),
        culling: FaceCulling::Clockwise,
        seconds: view.seconds,
    })
}

fn land_frame<'a>(outdoors: &'a Outdoors, view: &WorldView) -> Result<WorldFrame<'a>, Error> {
    let (land, choices) = (&outdoors.land, &view.choices);
    let (feet, heading) = outdoors.standing_place();
    let eye = choices.eye.map_or(feet + DVec3::Y * EYE_HEIGHT, DVec3::from);
    let reach = outdoors.reach_from(eye);
    let day_group = day_group(&land.sky, choices.day_group.as_deref(), WORLD_DAY_GROUP.name())?;
    let frame = outdoors.frame(OutdoorView {
        clip_from_world: view.camera(eye, heading, reach).1,
        eye,
        focal_length: view.clip_from_view.y_axis.y * view.rows / 2.0 * view.distance / reach,
        daylight: land.sky.daylight(day_group, (choices.hour / HOURS_PER_DAY).fract()),
        seconds: view.seconds,
        shows: Shows::ALL,
        anisotropy: choices.anisotropy,
        tile_size: land.tiles.full_size,
    })?;
    Ok(WorldFrame::Outdoors(frame.into()))
}
