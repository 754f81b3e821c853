//! Arriving on a teleporter pad: a flash over the world.

use warpkit_flow::scenario::PadScenario;
use warpkit_flow::{Event, tick_at};
use warpkit_raster::Renderer;
use warpkit_scene::Image;

use crate::cache::LastValue;
use crate::effect::Effect;
use crate::error::Error;
use crate::parameters::{NoEffect, Parameter, Settings, number, parameters, shared, triple};
use crate::stage::{camera, screen};
use crate::world::{STAND_IN_NOTE, World, WorldView, sample_rows, world_choices};

parameters! {
    struct PadParameters {
        time: f64 = shared::TIME,
        tick_rate: f64 = shared::TICK_RATE,
        lead: f64 = shared::LEAD,
        tail: f64 = shared::TAIL,
        flash: f64 = number(0.0, 60.0, "how many seconds the flash takes to fade")
            .default("0.6")
            .in_timeline(),
        color: [f64; 3] = triple(0.0, 1.0, "the colour of the flash").default("0.8,1,0.85"),
        fov: f64 = shared::FOV.default("60"),
        world_eye: Option<[f64; 3]> = shared::WORLD_EYE,
        world_heading: Option<f64> = shared::WORLD_HEADING,
        world_hour: f64 = shared::WORLD_HOUR,
        world_day_group: Option<String> = shared::WORLD_DAY_GROUP,
        room_light: bool = shared::WORLD_ROOM_LIGHT,
        aniso: shared::Anisotropy = shared::ANISO,
    }
}

impl PadParameters {
    fn scenario(&self) -> PadScenario {
        let mut scenario = PadScenario::plain(self.lead);
        scenario.tick_rate = self.tick_rate;
        for pad in &mut scenario.pads {
            pad.overlay_seconds = self.flash;
        }
        scenario
    }
}

/// When the flash starts and how long it lasts, in seconds.
#[derive(Debug, Clone, Copy, Default)]
struct Flash {
    start: f64,
    length: f64,
}

/// The flash of colour that a player sees on arriving at a teleporter pad.
#[derive(Debug)]
pub struct Pad {
    world: Option<World>,
    flash: LastValue<PadScenario, Flash>,
}

impl Pad {
    /// The parameters of this effect, in the order in which the help lists them.
    pub const PARAMETERS: &[Parameter] = PadParameters::TABLE;

    /// Creates the effect. Without a world, the flash is drawn over a stand-in.
    pub fn new(world: Option<World>) -> Self {
        Self { world, flash: LastValue::default() }
    }

    /// Returns the scenario that the settings describe, in which one player steps on a pad.
    pub fn scenario(settings: &Settings) -> PadScenario {
        PadParameters::read(settings).scenario()
    }

    fn flash(&self, parameters: &PadParameters) -> Result<Flash, Error> {
        let flash = self.flash.get_or_make(parameters.scenario(), |scenario| {
            for cue in scenario.run()?.events {
                if let Event::Overlay { seconds, .. } = cue.event {
                    return Ok(Flash { start: cue.time, length: seconds });
                }
            }
            Ok(Flash::default())
        })?;
        Ok(*flash)
    }
}

impl Effect for Pad {
    fn settings(&self) -> Settings {
        Settings::new(Self::PARAMETERS)
    }

    fn draw(
        &self,
        settings: &Settings,
        renderer: &mut Renderer,
        frame: &mut Image,
    ) -> Result<(), Error> {
        let parameters = PadParameters::read(settings);
        let (aspect, view_distance) =
            (camera::aspect(frame), camera::view_distance(parameters.fov));
        let world = World::or_stand_in(&self.world).frame(&WorldView {
            clip_from_view: camera::projection(view_distance, aspect, 0.1, 4000.0),
            half_size: [aspect / view_distance, 1.0 / view_distance],
            distance: 1000.0,
            rows: sample_rows(renderer, frame),
            seconds: parameters.time,
            choices: world_choices!(parameters),
        })?;
        let mut draws = world.draws();
        let flash = self.flash(&parameters)?;
        let age = parameters.time - flash.start;
        if (0.0..flash.length).contains(&age) {
            let [red, green, blue] = parameters.color;
            let color = [red, green, blue, 1.0 - age / flash.length];
            draws.push(screen::overlay(color.map(|part| part as f32)));
        }
        Ok(renderer.render(&draws, world.background(), frame)?)
    }

    fn frame_count(&self, settings: &Settings, fps: f64) -> u64 {
        let parameters = PadParameters::read(settings);
        let flash = self.flash(&parameters).unwrap_or_default();
        tick_at(flash.start + flash.length + parameters.tail, fps) + 1
    }

    fn notes(&self, settings: &Settings) -> Vec<String> {
        let mut notes = settings.notes_on_overridden(&[NoEffect {
            when: !World::is_model(&self.world),
            names: &[NAMES.fov],
            reason: "on a backdrop, which always fills the view",
        }]);
        notes.extend(World::notes(&self.world, settings));
        if self.world.is_none() {
            notes.push(STAND_IN_NOTE.into());
        }
        notes
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_scenes::frame;

    #[test]
    fn the_flash_fades_over_the_time_that_each_frame_is_given() {
        let black = World::backdrop(&Image::filled(1, 1, [0, 0, 0, 255])).unwrap();
        let pad = Pad::new(Some(black));
        let red = |time, flash| {
            let values = [("lead", "1"), ("color", "1,0,0"), ("time", time), ("flash", flash)];
            frame(&pad, &values).pixel(5, 5)[0]
        };
        assert_eq!(
            [red("0.9", "1"), red("1", "1"), red("1.8", "1"), red("2", "1")],
            [0, 255, 51, 0]
        );
        assert_eq!(red("1.8", "2"), 153);
    }
}
