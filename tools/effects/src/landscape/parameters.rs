//! The parameters of a landscape.

use crate::parameters::Job;
use crate::parameters::shared::Anisotropy;
use crate::parameters::{choice, choices, number, parameters, shared, switch, text, triple, whole};

/// Where a landscape is seen from. The variants are in the order of their words.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Vantage {
    Overview,
    Ground,
    Map,
}

choices!(Vantage { "overview" => Overview, "ground" => Ground, "map" => Map });

parameters! {
    pub(super) struct LandParameters {
        time: f64 = shared::TIME,
        #[expect(dead_code, reason = "a sequence sets it on every effect")]
        tick_rate: f64 = shared::TICK_RATE,
        view: Option<Vantage> = choice(
            "how the land is seen: all of it from the air, as a person on the ground sees it, or as \
             a map; by default a place is seen from the ground, and land:all as a map"),
        heading: Option<f64> = number(-1e6, 1e6,
            "the direction that the camera faces, in degrees clockwise from north"),
        pitch: Option<f64> = number(-90.0, 90.0,
            "how far the camera looks down, in degrees; by default 30 in the air and 0 on the ground"),
        zoom: f64 = number(0.01, 1000.0, "how close an overview is; at 1 the whole area fits")
            .default("1"),
        height: f64 = number(0.0, 10_000.0,
            "how many metres the eye is above the feet, with view=ground")
            .default("1.7"),
        eye: Option<[f64; 3]> = triple(-1e6, 1e6,
            "where the camera stands, in glTF's axes from the south-west corner of the named block"),
        target: Option<[f64; 3]> = triple(-1e6, 1e6, "the point that the camera looks at"),
        fov: f64 = shared::FOV.default("60"),
        turntable: f64 = number(0.0, 3600.0,
            "how many seconds the camera takes to turn once; at 0 it stands still")
            .default("0"),
        hour: f64 = number(0.0, 24.0, "the time of day; 0 is midnight and 12 is noon")
            .default("12")
            .in_model(),
        day_group: Option<String> = text(
            "the kind of day, by a name such as Sunny or by its number from 0; by default the first")
            .in_model(),
        clock: Option<f64> = number(0.0, 1e12,
            "the game's clock in seconds, which gives both the hour and the kind of day")
            .in_model(),
        day_length: f64 = number(0.0, 1e6,
            "how many seconds a whole day takes to pass; at 0 the hour stands still")
            .default("0"),
        light: bool = switch("whether the land is lit; off shows the plain textures").default("on"),
        objects: bool = switch("whether scenery, objects and buildings are there; off leaves bare ground")
            .default("on")
            .in_model(),
        sky: Option<bool> = switch("whether the sky is drawn; by default it is if the land is lit"),
        weather: bool = switch("whether the sky's rain and snow are drawn").default("on"),
        fog: Option<bool> = switch(
            "whether there is fog; by default there is if the land is lit and not seen in overview"),
        detail_levels: Option<bool> = switch(
            "whether distant objects become simpler and vanish; the default is the same as for fog"),
        aniso: Anisotropy = shared::ANISO,
        mip_levels: Option<u32> = shared::MIP_LEVELS,
        tile_size: Option<u32> = whole(1, 4096,
            "the side of a cell's texture in texels; by default 128 in glTF, and the game's own in pictures")
            .in_model(),
        room_light: bool = switch("whether the lamps of the rooms are exported as lights")
            .default("off")
            .only_in(&[Job::Model]),
        background: Option<[f64; 3]> = triple(0.0, 1.0,
            "the colour where nothing is drawn; by default that of the fog, or else a dark grey"),
    }
}
