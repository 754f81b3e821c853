//! What happens when a pad receives an actor.

use super::{Occupancy, Pads, Standing};
use crate::{Event, SAME_TIME, reached};

/// An exit is occupied by anyone within this many centimetres of it.
const OCCUPIED_RADIUS: f64 = 60.0;

impl Pads {
    fn occupants(&self, pad: usize, traveller: usize) -> impl Iterator<Item = usize> {
        let exit = self.stations[pad].pad.exit();
        (0..self.actors.len()).filter(move |&actor| {
            actor != traveller && self.actors[actor].is_within(OCCUPIED_RADIUS, exit)
        })
    }

    pub(super) fn receives(&self, pad: usize, traveller: usize) -> bool {
        let station = &self.stations[pad];
        self.is_enabled(pad)
            && reached(self.now, station.arrival)
            && (station.pad.occupancy != Occupancy::Block
                || self.occupants(pad, traveller).next().is_none())
    }

    pub(super) fn send(&mut self, index: usize, from: usize, to: usize) {
        // However short the cooldown, it outlasts this tick.
        self.stations[to].arrival =
            self.now + self.stations[to].pad.arrival_cooldown.max(1000.0 * SAME_TIME);
        self.show_looks();
        for occupant in self.occupants(to, index).collect::<Vec<_>>() {
            self.shove(occupant, to, index);
        }

        let (sender, pad, actor) =
            (self.name(from), &self.stations[to].pad, &mut self.actors[index]);
        let name = actor.name.clone();
        (actor.position, actor.velocity) = (Some(pad.exit()), pad.exit_velocity(actor.velocity));
        self.events.push(Event::Moved {
            actor: name.clone(),
            from: sender.clone(),
            to: pad.name.clone(),
            position: pad.exit(),
        });
        if pad.face_exit {
            actor.yaw = pad.yaw;
            self.events.push(Event::Faced { actor: name.clone(), yaw: pad.yaw });
        }
        self.events.push(Event::Momentum { actor: name.clone(), velocity: actor.velocity });
        if actor.player {
            self.events.extend([
                Event::Overlay { actor: name.clone(), seconds: pad.overlay_seconds },
                Event::Whoosh { actor: name },
            ]);
        }
        self.contacts.retain(|contact| contact.actor != index);
        self.touch(index, Standing::Arrived);

        let [arrivals, departures] = [to, from].map(|pad| {
            self.stations[pad].events = self.stations[pad].events.wrapping_add(1);
            self.stations[pad].events
        });
        self.events.extend([
            Event::Arrival { pad: self.name(to), count: arrivals },
            Event::Departure { pad: sender, count: departures },
        ]);
        self.stations[from].departure = self.now + self.stations[from].pad.departure_cooldown;
        self.show_looks();
    }

    fn shove(&mut self, index: usize, pad: usize, by: usize) {
        let (by, pad, actor) =
            (self.actors[by].name.clone(), &self.stations[pad].pad, &mut self.actors[index]);
        let ([centre_x, centre_y, _], [x, y, z], [ahead_x, ahead_y]) =
            (pad.exit(), actor.position.unwrap_or_default(), pad.forward());
        let away = libm::hypot(x - centre_x, y - centre_y);
        let [out_x, out_y] = if away > 1e-6 {
            [(x - centre_x) / away, (y - centre_y) / away]
        } else {
            [0.0 - ahead_y, ahead_x]
        };
        let position = [centre_x + out_x * OCCUPIED_RADIUS, centre_y + out_y * OCCUPIED_RADIUS, z];
        let (velocity, damage, shielded) = (
            [out_x * pad.shove_speed, out_y * pad.shove_speed, 0.0],
            pad.shove_damage,
            actor.overshield > 0.0,
        );
        let store = if shielded { &mut actor.overshield } else { &mut actor.health };
        *store = (*store - damage).max(0.0);
        (actor.position, actor.velocity) = (Some(position), velocity);
        self.events.push(Event::Shoved {
            actor: actor.name.clone(),
            by,
            damage,
            shielded,
            position,
            velocity,
        });
        if actor.health <= 0.0 { self.kill(index) } else { self.touch(index, Standing::Fresh) }
    }
}
