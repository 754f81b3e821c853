//! What scripts have changed about a model itself, and the ramps that go on changing it.

use std::collections::BTreeMap;

use glam::{DQuat, DVec3};
use serde::Serialize;
use warpkit_scene::Scroll;
use warpkit_scene::script::{Property, Switch};

use super::emitter::Now;
use super::particle::NEGLIGIBLE;

/// The surfaces of one part. `None` leaves a value as it is stored.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(super) struct PartLook {
    pub translucency: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub luminosity: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diffuse: Option<f64>,
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Target {
    Surfaces(Property, Option<usize>),
    Scale,
}

#[derive(Debug, Clone)]
struct Ramp {
    target: Target,
    values: [f64; 2],
    seconds: f64,
    first_tick: u64,
}

#[derive(Debug, Clone)]
pub(super) struct Looks {
    pub parts: Vec<PartLook>,
    pub scale: f64,
    pub rotation: DQuat,
    pub omega: DVec3,
    pub is_hidden: bool,
    pub has_lights_on: bool,
    pub is_ethereal: bool,
    /// By mesh, because in the game every user of a mesh scrolls with it.
    pub scrolls: BTreeMap<usize, Scroll>,
    ramps: Vec<Ramp>,
}

impl Looks {
    pub(super) fn new(part_count: usize) -> Self {
        Self {
            parts: vec![PartLook::default(); part_count],
            scale: 1.0,
            rotation: DQuat::IDENTITY,
            omega: DVec3::ZERO,
            is_hidden: false,
            has_lights_on: true,
            is_ethereal: false,
            scrolls: BTreeMap::new(),
            ramps: Vec::new(),
        }
    }

    pub(super) fn ramp_count(&self) -> usize {
        self.ramps.len()
    }

    pub(super) fn is_steady(&self) -> bool {
        let scrolls = self.scrolls.values().any(|scroll| scroll.rate != [0.0; 2]);
        self.ramps.is_empty() && self.omega == DVec3::ZERO && !scrolls
    }

    /// A new ramp does not cancel an older one. While both run, the newer one has the last word.
    pub(super) fn start_ramp(&mut self, target: Target, values: [f64; 2], seconds: f64, now: Now) {
        if seconds < NEGLIGIBLE {
            return self.set(target, values[1]);
        }
        self.set(target, values[0]);
        self.ramps.push(Ramp { target, values, seconds, first_tick: now.tick });
    }

    /// Changes the speed of a mesh's textures, and leaves them where they are.
    pub(super) fn set_scroll(&mut self, mesh: usize, rate: [f64; 2], now: Now) {
        let (scroll, seconds) = (self.scrolls.entry(mesh).or_default(), now.seconds());
        let start =
            [0, 1].map(|axis| scroll.start[axis] + (scroll.rate[axis] - rate[axis]) * seconds);
        *scroll = Scroll { start, rate };
    }

    pub(super) fn set_switch(&mut self, switch: Switch, on: bool) {
        match switch {
            Switch::Hidden => self.is_hidden = on,
            Switch::Lights => self.has_lights_on = on,
            Switch::Ethereal => self.is_ethereal = on,
        }
    }

    pub(super) fn update(&mut self, now: Now) {
        let mut ramps = std::mem::take(&mut self.ramps);
        ramps.retain(|&Ramp { target, values: [start, end], seconds, first_tick }| {
            let progress = now.since(first_tick) / seconds;
            self.set(target, if progress < 1.0 { start + (end - start) * progress } else { end });
            progress < 1.0
        });
        self.ramps = ramps;
        if self.omega != DVec3::ZERO {
            self.rotation =
                (DQuat::from_scaled_axis(self.omega / now.rate) * self.rotation).normalize();
        }
    }

    fn set(&mut self, target: Target, value: f64) {
        let Target::Surfaces(property, part) = target else {
            self.scale = value;
            return;
        };
        let parts = match part {
            Some(part) => self.parts.get_mut(part..=part).unwrap_or_default(),
            None => &mut self.parts,
        };
        for look in parts {
            match property {
                Property::Translucency => look.translucency = value.clamp(0.0, 1.0),
                Property::Luminosity => look.luminosity = Some(value.clamp(0.0, 1.0)),
                Property::Diffuse => look.diffuse = Some(value.max(0.0)),
            }
        }
    }
}
