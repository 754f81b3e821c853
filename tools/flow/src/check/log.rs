//! The trace as a rule sees it, and the breaches found so far.

use std::collections::HashSet;
use std::mem::{Discriminant, discriminant};

use super::Breach;
use crate::scenario::Cue;
use crate::{Event, SAME_TIME};

/// How many cues a rule looks back or ahead. The limit keeps the check fast even if every cue
/// has the same time.
const REACH: usize = 64;

pub(super) struct Log<'a> {
    cues: &'a [Cue],
    kinds: HashSet<Discriminant<Event>>,
    /// The cue that is being read.
    pub cue: usize,
    pub breaches: Vec<Breach>,
}

impl<'a> Log<'a> {
    pub(crate) fn new(cues: &'a [Cue]) -> Self {
        let kinds = cues.iter().map(|cue| discriminant(&cue.event)).collect();
        Self { cues, kinds, cue: 0, breaches: Vec::new() }
    }

    /// Whether the client logs this kind of event at all, whatever its fields.
    pub(crate) fn has(&self, kind: &Event) -> bool {
        self.kinds.contains(&discriminant(kind))
    }

    /// Whether that cue has the time of this one, or its tick number.
    pub(crate) fn is_this_tick(&self, other: usize) -> bool {
        let (own, other) = (&self.cues[self.cue], &self.cues[other]);
        (own.time - other.time).abs() <= SAME_TIME || (own.tick != 0 && own.tick == other.tick)
    }

    /// Whether such an event is still to come in this tick.
    pub(crate) fn soon(&self, wanted: impl Fn(&Event) -> bool) -> bool {
        self.finds(self.cue + 1..self.cues.len(), wanted)
    }

    /// Whether this tick has had such an event already.
    pub(crate) fn just(&self, wanted: impl Fn(&Event) -> bool) -> bool {
        self.finds((0..self.cue).rev(), wanted)
    }

    fn finds(&self, cues: impl Iterator<Item = usize>, wanted: impl Fn(&Event) -> bool) -> bool {
        let mut near = cues.take(REACH).take_while(|&cue| self.is_this_tick(cue));
        near.any(|cue| wanted(&self.cues[cue].event))
    }

    pub(crate) fn broken_if(&mut self, broken: bool, rule: &'static str, message: &str) {
        self.broken_at(broken.then_some(self.cue), rule, message);
    }

    pub(crate) fn broken_at(&mut self, cue: Option<usize>, rule: &'static str, message: &str) {
        if let Some(cue) = cue {
            self.breaches.push(Breach { rule, cue, message: message.into() });
        }
    }
}
