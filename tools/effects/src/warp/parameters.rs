//! The parameters of the warp, and what they mean for its flow.

use std::f64::consts::TAU;

use warpkit_flow::scenario::WarpScenario;
use warpkit_flow::warp::Input;

use crate::parameters::{choice, choices, number, parameters, shared, switch, triple, whole};
use crate::stage::FaceCulling;

/// Where the warp is seen from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Viewpoint {
    /// From the cockpit of the pilot who warps.
    Inside,
    /// From the cockpit of another pilot.
    Outside,
}

choices!(Viewpoint { "inside" => Inside, "outside" => Outside });

parameters! {
    pub(super) struct WarpParameters {
        time: f64 = shared::TIME,
        tick_rate: f64 = shared::TICK_RATE,
        eye_up: f64 = number(-100.0, 100.0,
            "the height of the eye; 8.25 is on the vortex's axis, and 0 gives an off-centre tornado")
            .default("8.25")
            .in_model(),
        spin: f64 = number(-1000.0, 1000.0,
            "how fast the vortex spins, in radians per second; positive is anticlockwise")
            .default("4")
            .in_timeline(),
        tilt: f64 = number(-360.0, 360.0, "the tilt of the vortex about the X axis, in degrees")
            .default("0")
            .in_model(),
        tess: u32 = whole(0, 7, "how many times each triangle is split into four")
            .default("3")
            .in_model(),
        lo: [f64; 3] = triple(0.0, 1.0, "the colour that black in the grey texture becomes")
            .default("0.15,0.12,0.35")
            .in_model(),
        hi: [f64; 3] = triple(0.0, 1.0, "the colour that white in the grey texture becomes")
            .default("0.98,0.94,1")
            .in_model(),
        contrast: f64 = number(0.0, 100.0,
            "the contrast of the grey texture, as a factor on each texel's distance from mid-grey")
            .default("1")
            .in_model(),
        twist: f64 = number(-100.0, 100.0,
            "how far the texture is sheared around the axis; twist times V is added to U")
            .default("0")
            .in_model(),
        tile_u: f64 = number(-100.0, 100.0,
            "the factor on the texture's U coordinate, which runs around the axis")
            .default("1")
            .in_model(),
        radfreq: f64 = number(-100.0, 100.0,
            "the factor on the texture's V coordinate, which runs along the axis")
            .default("1")
            .in_model(),
        blur: f64 = number(0.0, 32.0,
            "the radius, in texels, of a box blur on the grey texture before it is coloured")
            .default("0")
            .in_model(),
        mip: bool = switch("whether the texture is filtered with mip levels; off is bilinear")
            .default("on"),
        aniso: shared::Anisotropy = shared::ANISO,
        cull: FaceCulling = shared::CULL,
        texmod: bool = switch("whether the texture is multiplied by the material's diffuse colour")
            .default("off")
            .in_model(),
        scale: f64 = number(1.0, 10_000.0,
            "the vortex's scale when the collapse starts; the vortex is half as large again when it has finished expanding")
            .default("100")
            .in_timeline(),
        scroll: bool = switch("whether the texture moves across the vortex")
            .default("on")
            .in_model(),
        fov: f64 = shared::FOV.default("60").in_timeline(),
        near: f64 = number(0.001, 10.0, "the distance of the camera's near plane")
            .default("0.1")
            .in_timeline(),
        far: f64 = number(100.0, 1e7, "the distance of the camera's far plane")
            .default("10000")
            .in_timeline(),
        lifecycle: bool = switch(
            "whether the vortex collapses, waits and expands after a death at time 0; \
             off shows only the wait, without its wobble")
            .default("off"),
        respawn: f64 = number(0.0, 3600.0, "the time at which the pilot respawns, in seconds")
            .default("3")
            .in_timeline(),
        mission_end: Option<f64> = number(0.0, 3600.0,
            "the time at which the mission ends, in seconds")
            .in_timeline(),
        drop_zone: bool = switch("whether there is a drop zone to respawn in")
            .default("on")
            .in_timeline(),
        backdrop_distance: f64 = number(0.1, 1e6,
            "the distance to the backdrop, or to the far end of a --world")
            .default("400"),
        world_eye: Option<[f64; 3]> = shared::WORLD_EYE,
        world_heading: Option<f64> = shared::WORLD_HEADING,
        world_hour: f64 = shared::WORLD_HOUR,
        world_day_group: Option<String> = shared::WORLD_DAY_GROUP,
        room_light: bool = shared::WORLD_ROOM_LIGHT,
        view: Viewpoint = choice(
            "where the warp is seen from; outside shows another pilot's warp, which is translucent")
            .default("inside"),
        opacity: f64 = number(0.0, 1.0, "the opacity of each wall of a warp seen from outside")
            .default("0.5"),
        outside_distance: f64 = number(0.0, 1e6, "the distance to a warp seen from outside")
            .default("45"),
        outside_angle: f64 = number(-360.0, 360.0,
            "the angle from the line of sight to the axis of a warp seen from outside, in degrees")
            .default("65"),
    }
}

impl WarpParameters {
    pub(super) fn scenario(&self) -> WarpScenario {
        let arrival = if self.drop_zone { Input::Respawn } else { Input::NoDropZone };
        let mut inputs = vec![(0.0, Input::Death), (self.respawn, arrival)];
        if let Some(time) = self.mission_end {
            inputs.push((time, Input::MissionEnd));
        }
        let mut scenario = WarpScenario::of(inputs);
        scenario.tick_rate = self.tick_rate;
        scenario
    }

    pub(super) fn is_outside(&self) -> bool {
        self.view == Viewpoint::Outside
    }

    /// Returns how far the vortex has spun, in radians. The angle is wrapped, so that it keeps its
    /// precision when the clock has run for a long time.
    pub(super) fn spin_angle(&self, seconds: f64) -> f64 {
        (self.spin * seconds).rem_euclid(TAU)
    }
}
