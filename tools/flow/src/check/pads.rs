//! The rules of pads that need none of their settings.

use std::collections::{BTreeMap, BTreeSet};

use super::{Log, Monitor};
use crate::Event;
use crate::scenario::Cue;

#[derive(Default)]
pub(super) struct PadWatch {
    ready: BTreeMap<String, bool>,
    /// The pad that each actor arrived on and has not stepped on since.
    arrived: BTreeMap<String, String>,
    /// The actors who were teleported and have not had their flash yet.
    moved: BTreeSet<String>,
}

impl Monitor for PadWatch {
    fn see(&mut self, cue: &Cue, log: &mut Log) {
        let looks = |pad: &String, ready: bool| self.ready.get(pad) == Some(&ready);
        // A client may log that a pad goes dark ahead of the cause.
        let was_dark = |pad: &String, log: &Log| {
            looks(pad, false) && !log.just(|event| matches!(event, Event::PadState { pad: own, ready: false, immediate: false, .. } if own == pad))
        };
        match &cue.event {
            Event::PadState { pad, ready, immediate, actor: Some(_) } => {
                log.broken_if(
                    !immediate || looks(pad, !ready),
                    "late_joiner",
                    "a late joiner is not given the pad's current state, marked immediate",
                );
            }
            Event::PadState { pad, ready, .. } => drop(self.ready.insert(pad.clone(), *ready)),
            Event::SteppedOn { pad, actor } if self.arrived.get(actor) == Some(pad) => {
                drop(self.arrived.remove(actor))
            }
            Event::Shot { pad } => log.broken_if(
                was_dark(pad, log),
                "shot_while_dark",
                "a pad that is not ready is shot down",
            ),
            Event::Moved { actor, from, to, .. } => {
                log.broken_if(
                    was_dark(from, log),
                    "sent_while_dark",
                    "a pad that is not ready sends an actor",
                );
                log.broken_if(
                    looks(to, true),
                    "receiver_still_ready",
                    "the receiving pad is still ready when the actor is moved",
                );
                // Where steps are not logged, only a return within the tick is sure to be a bounce.
                let is_sure = log
                    .has(&Event::SteppedOn { pad: String::new(), actor: String::new() })
                    || log.just(
                        |event| matches!(event, Event::Moved { actor: own, .. } if own == actor),
                    );
                log.broken_if(
                    self.arrived.insert(actor.clone(), to.clone()).as_ref() == Some(from)
                        && is_sure,
                    "bounce_back",
                    "an actor is sent on without stepping off and on again",
                );
                self.moved.insert(actor.clone());
            }
            Event::Overlay { actor, .. } => log.broken_if(
                !self.moved.remove(actor),
                "stray_overlay",
                "the flash goes to someone who was not just teleported",
            ),
            _ => {}
        }
    }
}
