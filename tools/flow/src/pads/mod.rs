//! Teleporter pads, as a server runs them. Only the server moves anyone.
//!
//! The caller's physics says where actors are. Only a teleport or a shove moves an actor here.

mod arrival;
mod layout;

use serde::{Deserialize, Serialize};

pub use layout::{Actor, Momentum, Occupancy, Pad};

use crate::{Error, Event, reached};

/// The most pads, and the most actors.
const MAX_COUNT: usize = 256;

/// Why an actor was not sent.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Refusal {
    /// This pad is disabled, shot down or cooling down.
    #[default]
    PadDown,
    /// The pad at the other end cannot receive anyone now.
    TargetRefuses,
}

/// Something that happens between two ticks. An input is ignored if its index of a pad or an actor
/// is out of range.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Input {
    /// An actor moves. This also brings a dead actor back to life.
    Move {
        /// The index of the actor.
        actor: usize,
        /// The new position, or `None` if the actor is not near any pad.
        position: Option<[f64; 3]>,
        /// The new velocity, in centimetres per second.
        velocity: [f64; 3],
    },
    /// An actor dies.
    Die {
        /// The index of the actor.
        actor: usize,
    },
    /// An actor's player has just connected, and needs to be told the state of each pad.
    Join {
        /// The index of the actor.
        actor: usize,
    },
    /// A pad is shot.
    Shoot {
        /// The index of the pad.
        pad: usize,
    },
    /// A pad is switched on or off.
    Switch {
        /// The index of the pad.
        pad: usize,
        /// Whether the pad is now on.
        enabled: bool,
    },
}

/// A pad and its running state. Each timer is stored as the time at which it ends.
#[derive(Debug, Clone)]
struct Station {
    pad: Pad,
    target: Option<usize>,
    down: f64,
    arrival: f64,
    departure: f64,
    shown_ready: Option<bool>,
    events: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Standing {
    Fresh,
    Refused,
    /// The pad ignores this actor until they have left it once.
    Arrived,
}

/// An actor inside a trigger.
#[derive(Debug, Clone, Copy)]
struct Contact {
    pad: usize,
    actor: usize,
    standing: Standing,
}

/// A level's pads. Call [`Pads::tick`] once a frame.
#[derive(Debug, Clone)]
pub struct Pads {
    stations: Vec<Station>,
    actors: Vec<Actor>,
    full_health: Vec<f64>,
    /// Oldest first, which is the order of sending.
    contacts: Vec<Contact>,
    now: f64,
    /// Without an input, nothing changes before then.
    next_change: f64,
    events: Vec<Event>,
}

pub(crate) fn index_of<'a>(
    what: &str,
    name: &str,
    names: impl Iterator<Item = &'a String> + Clone,
) -> Result<usize, Error> {
    let found = names.clone().position(|known| known == name);
    found.ok_or_else(|| {
        Error(format!(
            "there is no {what} {name:?}; expected one of {:?}",
            names.collect::<Vec<_>>()
        ))
    })
}

fn check_names<'a>(
    what: &str,
    names: impl ExactSizeIterator<Item = &'a String>,
) -> Result<(), Error> {
    if names.len() > MAX_COUNT {
        return Err(Error(format!("{} {what}s are past the limit of {MAX_COUNT}", names.len())));
    }
    let (mut seen, mut names) = (std::collections::BTreeSet::new(), names);
    let bad = names.find(|name| name.is_empty() || !seen.insert(*name));
    bad.map_or(Ok(()), |name| {
        Err(Error(format!(
            "each {what} needs a `name` of its own, but {name:?} is empty or already taken"
        )))
    })
}

impl Pads {
    /// Sets up a level. It fails if a name is missing or repeated, a target is unknown, or a number
    /// is out of range.
    pub fn new(pads: &[Pad], actors: &[Actor]) -> Result<Self, Error> {
        let names = pads.iter().map(|pad| &pad.name);
        check_names("pad", names.clone())?;
        check_names("actor", actors.iter().map(|actor| &actor.name))?;
        actors.iter().try_for_each(Actor::validate)?;
        let station = |pad: &Pad| {
            pad.validate()?;
            let (target, never) = (
                pad.target.as_ref().map(|name| index_of("pad", name, names.clone())).transpose()?,
                f64::NEG_INFINITY,
            );
            Ok(Station {
                pad: pad.clone(),
                target,
                down: never,
                arrival: never,
                departure: never,
                shown_ready: None,
                events: 0,
            })
        };
        let mut level = Self {
            stations: pads.iter().map(station).collect::<Result<_, Error>>()?,
            actors: actors.into(),
            full_health: actors.iter().map(|actor| actor.health).collect(),
            contacts: Vec::new(),
            now: 0.0,
            next_change: f64::NEG_INFINITY,
            events: Vec::new(),
        };
        for actor in 0..actors.len() {
            level.touch(actor, Standing::Fresh);
        }
        Ok(level)
    }

    /// Advances to `now`, in seconds, with what has happened since the last tick.
    pub fn tick(&mut self, now: f64, inputs: &[Input]) -> Vec<Event> {
        if inputs.is_empty() && !reached(now, self.next_change) {
            return Vec::new();
        }
        self.now = now;
        self.show_looks();
        for input in inputs {
            self.take(*input);
        }
        // One teleport can free an exit for another. Each one closes a receiver, so the loop ends.
        while self.send_next() {}
        let timers = self
            .stations
            .iter()
            .flat_map(|station| [station.down, station.arrival, station.departure]);
        self.next_change = timers.filter(|&end| !reached(now, end)).fold(f64::INFINITY, f64::min);
        std::mem::take(&mut self.events)
    }

    /// Returns the actors as they are after the last tick, in their original order.
    pub fn actors(&self) -> &[Actor] {
        &self.actors
    }

    /// Whether nothing more will happen without an input.
    pub fn is_idle(&self) -> bool {
        self.next_change == f64::INFINITY
    }

    fn take(&mut self, input: Input) {
        match input {
            Input::Move { actor, .. } | Input::Die { actor } | Input::Join { actor }
                if actor >= self.actors.len() => {}
            Input::Shoot { pad } | Input::Switch { pad, .. } if pad >= self.stations.len() => {}
            Input::Move { actor: index, position, velocity } => {
                let actor = &mut self.actors[index];
                (actor.position, actor.velocity) = (position, velocity);
                if actor.health <= 0.0 {
                    actor.health = self.full_health[index];
                }
                self.touch(index, Standing::Fresh);
            }
            Input::Die { actor } if self.actors[actor].health <= 0.0 => {}
            Input::Die { actor } => self.kill(actor),
            Input::Join { actor } => {
                for pad in 0..self.stations.len() {
                    let actor = Some(self.actors[actor].name.clone());
                    self.events.push(Event::PadState {
                        pad: self.name(pad),
                        ready: self.is_ready(pad),
                        immediate: true,
                        actor,
                    });
                }
            }
            Input::Shoot { pad } if self.is_ready(pad) => {
                self.stations[pad].down = self.now + self.stations[pad].pad.down_seconds;
                self.events.push(Event::Shot { pad: self.name(pad) });
            }
            Input::Shoot { .. } => {}
            Input::Switch { pad, enabled } => self.stations[pad].pad.disabled = !enabled,
        }
        self.show_looks();
    }

    fn name(&self, pad: usize) -> String {
        self.stations[pad].pad.name.clone()
    }

    fn is_enabled(&self, pad: usize) -> bool {
        !self.stations[pad].pad.disabled && reached(self.now, self.stations[pad].down)
    }

    /// Whether the pad itself is able to send, whatever the state of its target.
    fn is_up(&self, pad: usize) -> bool {
        self.is_enabled(pad)
            && reached(self.now, self.stations[pad].arrival.max(self.stations[pad].departure))
    }

    fn is_ready(&self, pad: usize) -> bool {
        self.is_up(pad) && self.stations[pad].target.is_none_or(|target| self.is_enabled(target))
    }

    fn show_looks(&mut self) {
        for pad in 0..self.stations.len() {
            let ready = self.is_ready(pad);
            let shown = self.stations[pad].shown_ready.replace(ready);
            if shown != Some(ready) {
                self.events.push(Event::PadState {
                    pad: self.name(pad),
                    ready,
                    immediate: shown.is_none(),
                    actor: None,
                });
            }
        }
    }

    fn kill(&mut self, actor: usize) {
        (self.actors[actor].health, self.actors[actor].position) = (0.0, None);
        self.events.push(Event::Died { actor: self.actors[actor].name.clone() });
        self.touch(actor, Standing::Fresh);
    }

    /// Brings an actor's contacts up to date with its position.
    fn touch(&mut self, index: usize, standing: Standing) {
        let touching: Vec<usize> = self
            .contacts
            .iter()
            .filter(|contact| contact.actor == index)
            .map(|contact| contact.pad)
            .collect();
        for (pad, station) in self.stations.iter().enumerate() {
            let inside = self.actors[index].is_within(station.pad.radius, station.pad.position);
            if inside == touching.contains(&pad) {
                continue;
            }
            let (name, actor) = (station.pad.name.clone(), self.actors[index].name.clone());
            if inside {
                self.contacts.push(Contact { pad, actor: index, standing });
                if standing == Standing::Fresh {
                    self.events.push(Event::SteppedOn { pad: name, actor });
                }
            } else {
                self.contacts.retain(|contact| (contact.pad, contact.actor) != (pad, index));
                if standing == Standing::Fresh {
                    self.events.push(Event::SteppedOff { pad: name, actor });
                }
            }
        }
    }

    /// Sends the actor who has waited longest of those who can go.
    fn send_next(&mut self) -> bool {
        for index in 0..self.contacts.len() {
            let Contact { pad, actor, standing } = self.contacts[index];
            let station = &self.stations[pad];
            let Some(target) = station.target.filter(|_| {
                standing != Standing::Arrived && station.pad.admits(&self.actors[actor])
            }) else {
                continue;
            };
            if self.is_up(pad) && self.receives(target, actor) {
                self.send(actor, pad, target);
                return true;
            }
            if standing == Standing::Fresh {
                self.contacts[index].standing = Standing::Refused;
                let reason =
                    if self.is_up(pad) { Refusal::TargetRefuses } else { Refusal::PadDown };
                self.events.push(Event::Blocked {
                    pad: self.name(pad),
                    actor: self.actors[actor].name.clone(),
                    reason,
                });
            }
        }
        false
    }
}
