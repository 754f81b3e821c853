//! What the player sees before and after a teleport.

use std::sync::LazyLock;

use glam::{DMat4, DVec3};
use warpkit_raster::{Draw, Texture};
use warpkit_scene::{Blend, Image, Scene, Wrap};

use crate::parameters::{Kind, parameter};
use crate::preview::{bearing, bounds, studio_light};
use crate::stage::{Culling, Shot, Stage};
use crate::{Error, Parameter, Settings, camera};

pub(crate) const WORLD_EYE: Parameter = parameter(
    "world_eye",
    Kind::Triple(-1e6, 1e6),
    "",
    "the eye in a --world, in glTF's axes; by default in its first room, or before the model",
);
pub(crate) const WORLD_HEADING: Parameter = parameter(
    "world_heading",
    Kind::Number(-1e6, 1e6),
    "",
    "degrees clockwise from north that the eye looks in a --world",
);

const CORNERS: [[f32; 3]; 4] =
    [[-1.0, 1.0, 0.0], [1.0, 1.0, 0.0], [1.0, -1.0, 0.0], [-1.0, -1.0, 0.0]];
const UVS: [[f32; 2]; 4] = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];
const TRIANGLES: [[u32; 3]; 2] = [[0, 2, 1], [0, 3, 2]];

pub(crate) const STAND_IN_NOTE: &str =
    "the world is in view and none was given, so a stand-in is drawn; see --world and --backdrop";

/// A coloured sheet over the whole picture.
pub(crate) fn veil(color: [f32; 4]) -> Draw<'static> {
    let mut draw = Draw::new(&CORNERS, &UVS, &TRIANGLES);
    draw.matrix = DMat4::from_translation(DVec3::NEG_Z).to_cols_array();
    (draw.tint, draw.blend, draw.depth_write) = (color, Blend::Alpha, false);
    draw
}

/// How the world is seen in one frame.
pub(crate) struct Outlook {
    pub clip_from_view: DMat4,
    /// Half the width and height that the normal view spans at a distance of 1.
    pub spread: [f64; 2],
    /// How far off a backdrop stands. A model is scaled about the eye to reach as far, which changes
    /// only its depth.
    pub distance: f64,
}

/// The world around an effect.
#[derive(Debug)]
pub struct World(Content);

#[derive(Debug)]
enum Content {
    Backdrop(Texture),
    Model { stage: Box<Stage>, centre: DVec3, radius: f64 },
}

impl World {
    /// A picture that fills the normal view.
    pub fn backdrop(image: &Image) -> Result<Self, Error> {
        Ok(Self(Content::Backdrop(Texture::new(image)?)))
    }

    /// A dungeon, seen from inside, or a model, seen from its front.
    pub fn model(scene: Scene) -> Result<Self, Error> {
        if scene.triangle_count() == 0 {
            return Err(Error::Unfit("the world has no polygon that is drawn"));
        }
        let (centre, radius) = bounds(&scene, None);
        Ok(Self(Content::Model { stage: Stage::new(scene)?.into(), centre, radius }))
    }

    /// The rule for [`Settings::notes_on_overridden`] that only a model has places to stand in.
    pub(crate) fn placement_rule(
        given: &Option<World>,
    ) -> (bool, &'static [&'static str], &'static str) {
        let is_model = matches!(given, Some(World(Content::Model { .. })));
        (!is_model, &["world_eye", "world_heading"], "without a dungeon or a model as the world")
    }

    pub(crate) fn or_stand_in(given: &Option<World>) -> &World {
        static STAND_IN: LazyLock<World> = LazyLock::new(World::stand_in);
        given.as_ref().unwrap_or_else(|| &STAND_IN)
    }

    /// A chequered plain under a sky, so that a frame of the world is never just black.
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

    pub(crate) fn draws(&self, outlook: &Outlook, settings: &Settings) -> Vec<Draw<'_>> {
        let Outlook { clip_from_view, spread: [wide, tall], distance } = *outlook;
        let texture = match self.0 {
            Content::Backdrop(ref texture) => texture,
            Content::Model { ref stage, centre, radius } => {
                let inside =
                    stage.scene.viewpoint.map(|eye| (DVec3::from(eye.map(f64::from)), 0.0));
                let (eye, heading) = inside.unwrap_or((centre + DVec3::Z * 2.2 * radius, 180.0));
                let eye = settings.triple("world_eye").map_or(eye, DVec3::from);
                let view = camera::look(
                    eye,
                    bearing(-settings.optional_number("world_heading").unwrap_or(heading), 0.0),
                    DVec3::Y,
                );
                let scale =
                    DMat4::from_scale(DVec3::splat(distance / (eye.distance(centre) + radius)));
                return stage.draws(&Shot {
                    clip_from_world: clip_from_view * scale * view,
                    pose: stage.scene.world_matrices(None),
                    light: Some(studio_light(&view)),
                    culling: Culling::Cw,
                    seconds: settings.number("time"),
                });
            }
        };
        let place = DMat4::from_scale(DVec3::new(wide, tall, 1.0) * distance)
            * DMat4::from_translation(DVec3::NEG_Z);
        let mut draw = Draw::new(&CORNERS, &UVS, &TRIANGLES);
        draw.matrix = (clip_from_view * place).to_cols_array();
        (draw.texture, draw.wrap) = (Some(texture), Wrap::Clamp);
        vec![draw]
    }
}
