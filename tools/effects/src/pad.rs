//! Arriving on a teleporter pad: a flash over the world.

use warpkit_flow::scenario::PadScenario;
use warpkit_flow::{Event, tick_at};
use warpkit_raster::Renderer;
use warpkit_scene::Image;

use crate::parameters::{Kind, LEAD, TAIL, TICK_RATE, TIME, parameter};
use crate::world::{Outlook, STAND_IN_NOTE, WORLD_EYE, WORLD_HEADING, veil};
use crate::{Effect, Error, Parameter, Settings, World, camera};

#[derive(Debug)]
pub struct Pad {
    world: Option<World>,
}

impl Pad {
    pub const PARAMETERS: &[Parameter] = &[
        TIME,
        TICK_RATE,
        LEAD,
        TAIL,
        parameter("flash", Kind::Number(0.0, 60.0), "0.6", "seconds for the flash to fade")
            .in_timeline(),
        parameter("color", Kind::Triple(0.0, 1.0), "0.8,1,0.85", "the colour of the flash"),
        parameter("fov", Kind::Number(1.0, 179.0), "60", "the vertical field of view, in degrees"),
        WORLD_EYE,
        WORLD_HEADING,
    ];

    pub fn new(world: Option<World>) -> Self {
        Self { world }
    }

    /// What the settings make happen.
    pub fn scenario(settings: &Settings) -> PadScenario {
        let mut scenario = PadScenario::plain(settings.number("lead"));
        scenario.tick_rate = settings.number("tick_rate");
        scenario.pads.iter_mut().for_each(|pad| pad.overlay_seconds = settings.number("flash"));
        scenario
    }
}

/// When the flash starts, and how long it lasts.
fn flash(settings: &Settings) -> Result<(f64, f64), Error> {
    let mut overlays =
        Pad::scenario(settings).run()?.events.into_iter().filter_map(|cue| match cue.event {
            Event::Overlay { seconds, .. } => Some((cue.time, seconds)),
            _ => None,
        });
    Ok(overlays.next().unwrap_or_default())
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
        let (aspect, plane) =
            (camera::aspect(frame), camera::view_distance(settings.number("fov")));
        let outlook = Outlook {
            clip_from_view: camera::projection(plane, aspect, 0.1, 4000.0),
            spread: [aspect / plane, 1.0 / plane],
            distance: 1000.0,
        };
        let mut draws = World::or_stand_in(&self.world).draws(&outlook, settings);
        let (start, seconds) = flash(settings)?;
        let (age, [red, green, blue]) =
            (settings.number("time") - start, settings.triple("color").unwrap_or_default());
        draws.extend(
            (0.0..seconds)
                .contains(&age)
                .then(|| veil([red, green, blue, 1.0 - age / seconds].map(|part| part as f32))),
        );
        Ok(renderer.render(&draws, [0; 3], frame)?)
    }

    fn frame_count(&self, settings: &Settings, fps: f64) -> u64 {
        let (start, seconds) = flash(settings).unwrap_or_default();
        tick_at(start + seconds + settings.number("tail"), fps) + 1
    }

    fn notes(&self, settings: &Settings) -> Vec<String> {
        let placement = World::placement_rule(&self.world);
        let backdrop = (placement.0, &["fov"][..], "on a backdrop, which always fills the view");
        let mut notes = settings.notes_on_overridden(&[placement, backdrop]);
        if self.world.is_none() {
            notes.push(STAND_IN_NOTE.into());
        }
        notes
    }
}
