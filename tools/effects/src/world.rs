//! What the player sees before and after a teleport.

use std::sync::LazyLock;

use glam::{DMat4, DVec3};
use warpkit_raster::{Draw, Renderer, Texture};
use warpkit_scene::land::Land;
use warpkit_scene::{Daylight, Image, Scene};

use crate::error::Error;
use crate::landscape::day::{HOURS_PER_DAY, day_group};
use crate::landscape::outdoors::{OutdoorFrame, OutdoorView, Outdoors, Shows};
use crate::parameters::shared::{
    WORLD_DAY_GROUP, WORLD_EYE, WORLD_HEADING, WORLD_HOUR, WORLD_ROOM_LIGHT,
};
use crate::parameters::{NoEffect, Settings};
use crate::particles::actor::Lighting;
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

/// Where the camera is in a world.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Viewpoint {
    pub eye: DVec3,
    /// In degrees clockwise from north.
    pub heading: f64,
    pub view_from_world: DMat4,
    pub clip_from_world: DMat4,
    /// The factor by which the world is scaled about the eye.
    scale: f64,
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

    pub(crate) fn viewpoint(&self, view: &WorldView) -> Viewpoint {
        let (default_eye, default_heading) = match &self.0 {
            Content::Backdrop(_) => (DVec3::Y * EYE_HEIGHT, 0.0),
            Content::Model { stage, bounds } => match stage.scene().viewpoint {
                Some(inside) => (DVec3::from(inside.map(f64::from)), 0.0),
                None => (bounds.centre + DVec3::Z * 2.2 * bounds.radius, 180.0),
            },
            Content::Land(outdoors) => {
                let (feet, heading) = outdoors.standing_place();
                (feet + DVec3::Y * EYE_HEIGHT, heading)
            }
        };
        let eye = view.choices.eye.map_or(default_eye, DVec3::from);
        let heading = view.choices.heading.unwrap_or(default_heading);
        let reach = match &self.0 {
            Content::Backdrop(_) => view.distance,
            Content::Model { bounds, .. } => eye.distance(bounds.centre) + bounds.radius,
            Content::Land(outdoors) => outdoors.reach_from(eye),
        };
        let scale = view.distance / reach;
        let view_from_world = camera::look(eye, camera::bearing(-heading, 0.0), DVec3::Y);
        let clip_from_world =
            view.clip_from_view * DMat4::from_scale(DVec3::splat(scale)) * view_from_world;
        Viewpoint { eye, heading, view_from_world, clip_from_world, scale }
    }

    /// Returns the land, if this world is land and the eye is not in one of its rooms.
    fn open_air(&self, eye: DVec3) -> Option<&Land> {
        let Content::Land(outdoors) = &self.0 else { return None };
        outdoors.stage.room_at(eye).is_none().then_some(&outdoors.land)
    }

    /// Returns the height at which something stands that is seen from `eye` at this place.
    pub(crate) fn floor_under(&self, place: DVec3, eye: DVec3) -> f64 {
        let ground = self.open_air(eye).and_then(|land| land.height_at(place.x, place.z));
        ground.unwrap_or(eye.y - EYE_HEIGHT)
    }

    /// Returns the light on something that is put into this world.
    pub(crate) fn lighting(&self, view: &WorldView) -> Result<Lighting, Error> {
        let Viewpoint { eye, view_from_world, .. } = self.viewpoint(view);
        let Some(land) = self.open_air(eye) else {
            return Ok(Light::studio(&view_from_world).into());
        };
        let light = daylight(land, &view.choices)?;
        let ambient = light.ambient_on_objects().into();
        Ok(Lighting { ambient, toward: light.sun.into(), color: light.sun_color.into() })
    }

    pub(crate) fn frame(&self, view: &WorldView) -> Result<WorldFrame<'_>, Error> {
        let Viewpoint { eye, view_from_world, clip_from_world, scale, .. } = self.viewpoint(view);
        let (choices, seconds) = (&view.choices, view.seconds);
        let mut draws = match &self.0 {
            Content::Backdrop(texture) => {
                vec![screen::backdrop(texture, &view.clip_from_view, view.half_size, view.distance)]
            }
            Content::Model { stage, .. } => stage.draws(&StageView {
                clip_from_world,
                pose: stage.rest_pose(),
                light: Some(Light::studio(&view_from_world)),
                rooms: (choices.room_light)
                    .then_some(RoomLight { eye, open_ambient: RoomLight::CLOSED_AMBIENT }),
                culling: FaceCulling::Clockwise,
                seconds,
            }),
            Content::Land(outdoors) => {
                let frame = outdoors.frame(OutdoorView {
                    clip_from_world,
                    eye,
                    focal_length: view.clip_from_view.y_axis.y * view.rows / 2.0 * scale,
                    daylight: daylight(&outdoors.land, choices)?,
                    seconds,
                    shows: Shows::ALL,
                    anisotropy: choices.anisotropy,
                    tile_size: outdoors.land.tiles.full_size,
                })?;
                return Ok(WorldFrame::Outdoors(frame.into()));
            }
        };
        for draw in &mut draws {
            draw.anisotropy = choices.anisotropy;
        }
        Ok(WorldFrame::Plain(draws))
    }
}

fn daylight(land: &Land, choices: &WorldChoices) -> Result<Daylight, Error> {
    let day_group = day_group(&land.sky, choices.day_group.as_deref(), WORLD_DAY_GROUP.name())?;
    Ok(land.sky.daylight(day_group, (choices.hour / HOURS_PER_DAY).fract()))
}
