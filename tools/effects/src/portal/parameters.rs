//! The parameters of portal space, and what they mean for its flow.

use warpkit_flow::portal::{Entry, Profile, View};
use warpkit_flow::scenario::PortalScenario;

use super::cast::{ARRIVAL_SECONDS, DEPARTURE_SECONDS};
use crate::parameters::{choice, choices, number, parameters, shared, switch, text, whole};
use crate::stage::FaceCulling;

choices!(Entry { "portal" => Portal, "login" => Login, "death" => Death, "logout" => Logout });
choices!(Profile { "retail" => Retail, "openac" => OpenAc, "overlay" => Overlay });

parameters! {
    pub(super) struct PortalParameters {
        time: f64 = shared::TIME,
        tick_rate: f64 = shared::TICK_RATE,
        entry: Entry = choice("the reason why the player teleports")
            .default("portal")
            .in_timeline(),
        load: f64 = number(0.0, 3600.0, "how many seconds the destination takes to load")
            .default("0.5")
            .in_timeline(),
        seed: u32 = whole(0, u32::MAX, "the seed for the random numbers that roll the camera and place particles")
            .default("1")
            .in_timeline(),
        frame: Option<u32> = whole(0, 1_000_000, "holds the tunnel's animation at this frame")
            .overrides_flow(),
        roll: Option<f64> = number(-1e6, 1e6, "holds the camera's roll at this angle, in degrees")
            .overrides_flow(),
        view_distance: Option<f64> = number(0.0001, 2000.0,
            "holds the zoom at this view-plane distance, which is 1 / tan(vertical angle / 2)")
            .overrides_flow(),
        fov: f64 = number(1.0, 179.0,
            "the game's field of view setting; the vertical angle is fov / (aspect - 0.1)")
            .default("90")
            .in_timeline(),
        cull: FaceCulling = choice(
            "which triangles are left out: clockwise ones (cw), anticlockwise ones (ccw) or none; \
             auto means cw, or none if cw would leave over half of the picture undrawn")
            .default("auto")
            .in_model(),
        diffuse: bool = switch("whether each surface's stored diffuse value scales the light")
            .default("off"),
        profile: Profile = choice("the client whose behaviour is followed")
            .default("retail")
            .in_timeline(),
        gate: bool = switch("whether the animation waits for 1/30 s to pass before each advance")
            .default("off")
            .in_timeline(),
        narrow_window: bool = switch(
            "whether the retail profile leaves the tunnel on frames 69 to 75 instead of 68 to 76")
            .default("off")
            .in_timeline(),
        text: bool = switch("whether the \"Please Wait\" message is drawn").default("off"),
        mip_levels: Option<u32> = shared::MIP_LEVELS,
        lead: f64 = shared::LEAD,
        tail: f64 = shared::TAIL,
        player: Option<String> = text(
            "a Setup or a character to show walking into a world portal, vanishing in bubbles and \
             arriving; this adds 4.5 s before the teleport and 2.5 s after it")
            .in_timeline(),
        world_portal: String = text("the Setup of the portal that the player walks into, or none")
            .default("0x020001B3")
            .overrides_flow(),
        script_table: Option<String> = text(
            "the PhysicsScriptTable with the player's bubbles; by default the player's own, or else that of humans")
            .overrides_flow(),
        origin: Option<String> = text(
            "the land or the dungeon that the player leaves; by default it is the --world, as the destination is"),
        origin_heading: Option<f64> = number(-1e6, 1e6,
            "the direction that the camera faces before the player leaves, in degrees clockwise from north"),
        world_eye: Option<[f64; 3]> = shared::WORLD_EYE,
        world_heading: Option<f64> = shared::WORLD_HEADING,
        world_hour: f64 = shared::WORLD_HOUR,
        world_day_group: Option<String> = shared::WORLD_DAY_GROUP,
        room_light: bool = shared::WORLD_ROOM_LIGHT,
        aniso: shared::Anisotropy = shared::ANISO,
    }
}

impl PortalParameters {
    /// Returns the time at which the teleport begins. A player who logs in is not seen before it.
    pub(super) fn start(&self) -> f64 {
        let is_seen_leaving = self.player.is_some() && self.entry != Entry::Login;
        self.lead + if is_seen_leaving { DEPARTURE_SECONDS } else { 0.0 }
    }

    /// Returns how long a sequence goes on after the flow has ended.
    pub(super) fn aftermath(&self) -> f64 {
        let is_seen_arriving = self.player.is_some() && self.entry != Entry::Logout;
        self.tail + if is_seen_arriving { ARRIVAL_SECONDS } else { 0.0 }
    }

    pub(super) fn scenario(&self) -> PortalScenario {
        let mut scenario = PortalScenario::plain(self.entry, self.start(), self.load);
        scenario.profile = self.profile;
        scenario.gate = self.gate;
        scenario.seed = self.seed;
        scenario.tick_rate = self.tick_rate;
        scenario.narrow_window = self.narrow_window;
        scenario
    }

    /// Replaces the flow's frame and roll with those that the user has pinned.
    pub(super) fn pin(&self, mut view: View) -> View {
        view.frame = self.frame.or(view.frame);
        view.roll = self.roll.unwrap_or(view.roll);
        view
    }
}
