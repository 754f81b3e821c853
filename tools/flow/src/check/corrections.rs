//! The rules of a forced position.

use super::{Log, Monitor};
use crate::Event;
use crate::portal::Outcome;
use crate::scenario::Cue;

#[derive(Default)]
pub(super) struct Corrections {
    /// The cue of the correction that awaits its answer.
    open: Option<usize>,
    /// Whether its placement has ended, or was given up.
    placed: bool,
    /// Whether it took over from one whose replacement is not logged yet.
    took_over: bool,
    /// Whether the last thing to be placed was a correction.
    moved_last: bool,
}

impl Monitor for Corrections {
    fn see(&mut self, cue: &Cue, log: &mut Log) {
        match cue.event {
            Event::Correction { .. } => {
                self.finish(log);
                self.took_over = self.open.is_some() && !self.placed;
                (self.open, self.placed) = (Some(log.cue), false);
            }
            Event::CorrectionReplaced { .. } if self.took_over => self.took_over = false,
            Event::CorrectionReplaced { .. } | Event::CorrectionDropped { .. } => {
                (self.open, self.placed) = (None, true)
            }
            Event::CorrectionPlacement { outcome, .. } => {
                log.broken_if(
                    self.placed && log.has(&Event::Correction { correction: 0 }),
                    "correction_retried",
                    "a correction is placed after it has ended",
                );
                (self.placed, self.moved_last) = (outcome != Outcome::Deferred, true);
            }
            Event::Placement { .. } => self.moved_last = false,
            Event::LeashArmed => log.broken_if(
                self.moved_last,
                "leash_after_correction",
                "a correction arms the leash again",
            ),
            Event::PositionSent { .. } => match self.open.take() {
                Some(_) => log.broken_if(
                    !self.placed
                        && log.has(&Event::CorrectionPlacement {
                            correction: 0,
                            outcome: Outcome::Committed,
                        }),
                    "early_answer",
                    "a correction is answered before its placement has ended",
                ),
                None => log.broken_if(
                    true,
                    "stray_position",
                    "a position event is sent, but no correction is waiting for an answer",
                ),
            },
            _ => {}
        }
    }

    fn finish(&mut self, log: &mut Log) {
        log.broken_at(
            self.open.filter(|_| self.placed),
            "unanswered_correction",
            "a correction's placement ends, and no position event answers it",
        );
    }
}
