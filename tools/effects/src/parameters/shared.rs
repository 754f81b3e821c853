//! The parameters that several effects have.

use super::declare::{Declaration, choice, number, switch, text, triple, whole};
use super::table::Job;
use super::value::choices;
use crate::stage::FaceCulling;

pub(crate) const TIME: Declaration<f64> =
    number(0.0, 1e10, "the moment to draw, in seconds from the start").default("0").named("time");

pub(crate) const TICK_RATE: Declaration<f64> = number(
    1.0,
    1000.0,
    "how many steps the state machine takes each second; a sequence uses its --fps by default",
)
.default("40")
.in_timeline()
.named("tick_rate");

pub(crate) const LEAD: Declaration<f64> =
    number(0.0, 3600.0, "how many seconds the world is shown before the teleport")
        .default("0")
        .in_timeline()
        .named("lead");

pub(crate) const TAIL: Declaration<f64> =
    number(0.0, 3600.0, "how many seconds a sequence shows the world after the effect has ended")
        .default("0")
        .only_in(&[Job::Sequence])
        .named("tail");

pub(crate) const MIP_LEVELS: Declaration<Option<u32>> = whole(
    1,
    16,
    "the most mip levels that a texture may use, counting the full-size image; the retail client uses 4, and by default there is no limit",
)
.named("mip_levels");

pub(crate) const WORLD_EYE: Declaration<Option<[f64; 3]>> = triple(
    -1e6,
    1e6,
    "where the camera stands in a --world, in glTF's axes; by default it is at the named place on land, in a dungeon's first room, or in front of a model",
)
.named("world_eye");

pub(crate) const WORLD_HEADING: Declaration<Option<f64>> = number(
    -1e6,
    1e6,
    "the direction that the camera faces in a --world, in degrees clockwise from north",
)
.named("world_heading");

pub(crate) const WORLD_HOUR: Declaration<f64> =
    number(0.0, 24.0, "the time of day in a --world that is land; 0 is midnight and 12 is noon")
        .default("12")
        .named("world_hour");

pub(crate) const WORLD_DAY_GROUP: Declaration<Option<String>> = text(
    "the kind of day in a --world that is land, by a name such as Sunny or by its number from 0",
)
.named("world_day_group");

pub(crate) const WORLD_ROOM_LIGHT: Declaration<bool> =
    switch("whether a --world that is a dungeon is lit by its own lamps, as in the game")
        .default("off")
        .named("room_light");

/// The most texture probes that are taken along a pixel's footprint.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Anisotropy {
    Off = 1,
    Two = 2,
    Four = 4,
    Eight = 8,
    Sixteen = 16,
}

impl Anisotropy {
    pub(crate) fn probes(self) -> u32 {
        self as u32
    }
}

choices!(Anisotropy {
    "off" => Off,
    "2" => Two,
    "4" => Four,
    "8" => Eight,
    "16" => Sixteen,
    "on" => Sixteen,
});

pub(crate) const ANISO: Declaration<Anisotropy> =
    choice("anisotropic filtering, which keeps a texture sharp at a grazing angle; on means 16")
        .default("off")
        .named("aniso");

/// Each effect gives this its own default.
pub(crate) const FOV: Declaration<Option<f64>> =
    number(1.0, 179.0, "the vertical field of view, in degrees").named("fov");

pub(crate) const CULL: Declaration<FaceCulling> =
    choice("which triangles are left out: clockwise ones (cw), anticlockwise ones (ccw) or none")
        .default("cw")
        .named("cull");

choices!(FaceCulling {
    "auto" => Auto,
    "cw" => Clockwise,
    "ccw" => Anticlockwise,
    "none" => None,
    "on" => Clockwise,
    "off" => None,
});
