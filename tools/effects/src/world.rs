//! What the player sees before and after a teleport.

use std::sync::LazyLock;

use glam::{DMat4, DVec3};
use warpkit_raster::{Draw, Texture};
use warpkit_scene::{Image, Scene};

use crate::error::Error;
use crate::parameters::NoEffect;
use crate::parameters::shared::{WORLD_EYE, WORLD_HEADING};
use crate::stage::framing::BoundingSphere;
use crate::stage::{FaceCulling, Light, Stage, StageView, camera, screen};

pub(crate) const STAND_IN_NOTE: &str = "the world is in view, but no world was given, so a stand-in is drawn; see --world and --backdrop";

/// How the world is seen in one frame.
pub(crate) struct WorldView {
    pub clip_from_view: DMat4,
    /// Half of the width and height that the view spans at a distance of 1, without any zoom.
    pub half_size: [f64; 2],
    /// How far away a backdrop stands. A model is scaled about the eye until it reaches as far,
    /// which changes only its depth values.
    pub distance: f64,
    /// Where the camera stands in a model, if the user has said so.
    pub eye: Option<[f64; 3]>,
    /// Where the camera faces in a model, in degrees clockwise from north, if the user has said so.
    pub heading: Option<f64>,
    /// The time, which moves scrolling textures.
    pub seconds: f64,
}

/// The surroundings that an effect shows before and after the teleport.
#[derive(Debug)]
pub struct World(Content);

#[derive(Debug)]
enum Content {
    Backdrop(Texture),
    Model { stage: Box<Stage>, bounds: BoundingSphere },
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

    /// Returns whether a world was given and is a model, as opposed to a flat picture.
    pub(crate) fn is_model(given: &Option<World>) -> bool {
        matches!(given, Some(World(Content::Model { .. })))
    }

    /// Returns the rule that the camera can only be placed in a world that is a model.
    pub(crate) fn placement_rule(given: &Option<World>) -> NoEffect<'static> {
        NoEffect {
            when: !Self::is_model(given),
            names: const { &[WORLD_EYE.name(), WORLD_HEADING.name()] },
            reason: "without a dungeon or a model as the world",
        }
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

    pub(crate) fn draws(&self, view: &WorldView) -> Vec<Draw<'_>> {
        match &self.0 {
            Content::Backdrop(texture) => {
                vec![screen::backdrop(texture, &view.clip_from_view, view.half_size, view.distance)]
            }
            Content::Model { stage, bounds } => model_draws(stage, *bounds, view),
        }
    }
}

fn model_draws<'a>(stage: &'a Stage, bounds: BoundingSphere, view: &WorldView) -> Vec<Draw<'a>> {
    let BoundingSphere { centre, radius } = bounds;
    let (default_eye, default_heading) = match stage.scene().viewpoint {
        Some(inside) => (DVec3::from(inside.map(f64::from)), 0.0),
        None => (centre + DVec3::Z * 2.2 * radius, 180.0),
    };
    let eye = view.eye.map_or(default_eye, DVec3::from);
    let forward = camera::bearing(-view.heading.unwrap_or(default_heading), 0.0);
    let view_from_world = camera::look(eye, forward, DVec3::Y);
    let scale = DMat4::from_scale(DVec3::splat(view.distance / (eye.distance(centre) + radius)));
    stage.draws(&StageView {
        clip_from_world: view.clip_from_view * scale * view_from_world,
        pose: stage.rest_pose(),
        light: Some(Light::studio(&view_from_world)),
        rooms: None,
        culling: FaceCulling::Clockwise,
        seconds: view.seconds,
    })
}
