//! The part of a Region that describes the sky, the sunlight and the fog.
//!
//! Times are fractions of a day, and angles are in degrees.

use binrw::binrw;
use serde::Serialize;

use super::references::References;
use super::{Color, List, PaddedText};
use crate::{Id, Kind};

/// The sky in every kind of weather.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Sky {
    /// How often the client updates the sky's objects.
    pub update_seconds: f64,
    /// How often the client updates the light.
    pub light_update_seconds: f64,
    /// The kinds of day. The date decides which one is shown.
    pub days: List<SkyDay>,
}

impl Sky {
    pub(super) fn list_references(&self, references: &mut References) {
        const MODEL: &[Kind] = &[Kind::GfxObj, Kind::Setup];
        for day in self.days.iter() {
            for object in day.objects.iter() {
                references.add(object.model, MODEL);
                references.add(object.script, &[Kind::PhysicsScript]);
            }
            for key in day.keys.iter() {
                references.add_all(key.overrides.iter().map(|change| change.model), MODEL);
            }
        }
    }
}

/// One kind of day, such as a sunny or a rainy one.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SkyDay {
    /// How likely such a day was meant to be. The client does not use it.
    pub chance: f32,
    /// The name of the weather.
    pub name: PaddedText,
    /// What is in the sky, in the order of drawing.
    pub objects: List<SkyObject>,
    /// The light and the fog at certain times. The client blends between them.
    pub keys: List<SkyKey>,
}

/// Something in the sky, such as the sun, a layer of clouds or rain.
#[binrw]
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SkyObject {
    /// When the object appears. If this equals `end_time`, the object is always shown.
    pub begin_time: f32,
    /// When the object disappears.
    pub end_time: f32,
    /// The object's angle about the north axis when it appears.
    pub begin_angle: f32,
    /// The object's angle when it disappears.
    pub end_angle: f32,
    /// How far its texture scrolls in a second, along u and v.
    pub uv_speed: [f32; 2],
    /// The GfxObj or Setup that is drawn.
    pub model: Id,
    /// The PhysicsScript that the object plays, or 0.
    pub script: Id,
    /// Flags. With 1 the object is drawn after the land, and with 4 it counts as weather.
    pub properties: u32,
}

/// The light and the fog at one time of day.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SkyKey {
    /// The time at which these values apply exactly.
    pub begin: f32,
    /// The strength of the sunlight.
    pub sun_brightness: f32,
    /// The direction of the sun, clockwise from north.
    pub sun_heading: f32,
    /// The sun's angle above the horizon.
    pub sun_pitch: f32,
    /// The colour of the sunlight.
    pub sun_color: Color,
    /// The strength of the ambient light.
    pub ambient_level: f32,
    /// The colour of the ambient light.
    pub ambient_color: Color,
    /// The distance in metres at which the fog begins.
    pub fog_near: f32,
    /// The distance in metres beyond which only fog is seen.
    pub fog_far: f32,
    /// The colour of the fog.
    pub fog_color: Color,
    /// Any value but 0 turns the fog on.
    pub fog: u32,
    /// How the sky's objects differ at this time.
    pub overrides: List<SkyOverride>,
}

/// How one object of the sky differs at the time of a key.
#[binrw]
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SkyOverride {
    /// The object's index in its day's list.
    pub object: u32,
    /// The model that is drawn in place of the object's own, or 0.
    pub model: Id,
    /// The direction in which the object is turned.
    pub heading: f32,
    /// A percentage, where 100 hides the object. A negative value changes nothing.
    pub transparency: f32,
    /// How much the object glows, as a percentage. Only a positive value has an effect.
    pub luminosity: f32,
    /// How much light it reflects, as a percentage. Only a positive value has an effect.
    pub brightness: f32,
}
