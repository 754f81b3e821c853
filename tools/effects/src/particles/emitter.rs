//! An emitter that is running: when it gives birth, and when it stops.

use glam::DVec3;
use warpkit_scene::script::{Births, Emitter};

use super::particle::{Anchor, Particle, ParticleView};
use super::random::Random;

/// A tick, and the number of ticks in a second.
#[derive(Debug, Clone, Copy)]
pub struct Now {
    /// The number of the tick.
    pub tick: u64,
    /// The number of ticks in a second.
    pub rate: f64,
}

impl Now {
    /// Whole ticks are subtracted first, so the same interval is the same number at any time.
    pub(super) fn since(self, tick: u64) -> f64 {
        (self.tick - tick) as f64 / self.rate
    }

    pub(super) fn seconds(self) -> f64 {
        self.since(0)
    }
}

/// An emitter and its particles.
#[derive(Debug, Clone)]
pub struct RunningEmitter {
    /// The number of particles that have been born.
    pub born: u32,
    /// Whether there will be no further births.
    pub is_stopped: bool,
    offset: [f32; 3],
    created: u64,
    last_birth: u64,
    last_birthplace: DVec3,
    /// Each particle with the tick of its birth. A birth takes the first free slot.
    slots: Vec<Option<(u64, Particle)>>,
    alive: usize,
}

impl RunningEmitter {
    /// Starts an emitter, with its first particles. `offset` is in the game's axes.
    pub fn start(
        emitter: &Emitter,
        offset: [f32; 3],
        anchor: Anchor,
        now: Now,
        random: &mut Random,
    ) -> Self {
        let born = emitter.initial_count.min(emitter.most_alive);
        let particles =
            (0..born).map(|_| Some((now.tick, Particle::born(emitter, anchor, offset, random))));
        Self {
            born,
            is_stopped: false,
            offset,
            created: now.tick,
            last_birth: now.tick,
            last_birthplace: anchor.origin,
            slots: particles.collect(),
            alive: born as usize,
        }
    }

    /// Plays one tick: the old particles die, at most one is born, and the emitter may stop.
    pub fn update(&mut self, emitter: &Emitter, anchor: Anchor, now: Now, random: &mut Random) {
        for slot in &mut self.slots {
            if slot.take_if(|(birth, particle)| now.since(*birth) >= particle.life).is_some() {
                self.alive -= 1;
            }
        }
        let is_spent = |born| emitter.total_count > 0 && born >= emitter.total_count;
        let has_room = self.alive < emitter.most_alive as usize && !is_spent(self.born);
        let progress = emitter.births.map(|births| match births {
            Births::ByTime => now.since(self.last_birth),
            Births::ByDistance => anchor.origin.distance(self.last_birthplace),
        });
        if !self.is_stopped && has_room && progress.is_some_and(|it| it > emitter.birth_rate) {
            let particle = Some((now.tick, Particle::born(emitter, anchor, self.offset, random)));
            match self.slots.iter_mut().find(|slot| slot.is_none()) {
                Some(free) => *free = particle,
                None => self.slots.push(particle),
            }
            (self.last_birth, self.last_birthplace) = (now.tick, anchor.origin);
            self.born += 1;
            self.alive += 1;
        }
        let is_over = emitter.seconds > 0.0 && now.since(self.created) > emitter.seconds;
        self.is_stopped |= is_over || is_spent(self.born);
    }

    /// Returns the number of particles that are alive.
    pub fn alive(&self) -> usize {
        self.alive
    }

    pub(super) fn slot_count(&self) -> usize {
        self.slots.len()
    }

    /// Returns whether it has stopped and its last particle has died.
    pub fn has_ended(&self) -> bool {
        self.is_stopped && self.alive == 0
    }

    /// Returns each particle with its slot.
    pub fn particles(
        &self,
        anchor: Anchor,
        now: Now,
    ) -> impl Iterator<Item = (usize, ParticleView)> {
        self.slots.iter().enumerate().filter_map(move |(slot, content)| {
            let (birth, particle) = content.as_ref()?;
            Some((slot, particle.at(now.since(*birth), anchor)?))
        })
    }
}
