//! The rules of the warp's mask.

use super::{Allowance, Log, Monitor};
use crate::scenario::Cue;
use crate::warp::LONGEST_WAIT;
use crate::{Event, State};

pub(super) struct Mask {
    allowance: Allowance,
    masked_at: Option<f64>,
    /// The cue that ended the wait while the mask was still on, and its time.
    outlived: Option<(usize, f64)>,
}

impl Mask {
    pub(crate) fn new(allowance: Allowance) -> Self {
        Self { allowance, masked_at: None, outlived: None }
    }
}

impl Monitor for Mask {
    fn see(&mut self, cue: &Cue, log: &mut Log) {
        if self.outlived.is_some_and(|(_, time)| cue.time > time + self.allowance.seconds) {
            self.finish(log);
        }
        if self
            .masked_at
            .take_if(|time| cue.time > *time + LONGEST_WAIT + self.allowance.seconds)
            .is_some()
        {
            self.outlived = None;
            log.broken_if(true, "mask_stuck", "the world has been masked for over 12 s");
        }
        match cue.event {
            // Where the mask is not logged, the wait stands for it.
            Event::State { state } if !log.has(&Event::WorldMasked) => {
                self.masked_at = (state == State::Wait).then_some(cue.time);
            }
            Event::WorldMasked => self.masked_at = Some(cue.time),
            Event::WorldUnmasked => (self.masked_at, self.outlived) = (None, None),
            Event::State { state } if state != State::Wait && self.masked_at.is_some() => {
                self.outlived.get_or_insert((log.cue, cue.time));
            }
            _ => {}
        }
    }

    fn finish(&mut self, log: &mut Log) {
        if self.outlived.is_some() {
            self.masked_at = None;
        }
        log.broken_at(
            self.outlived.take().map(|(cue, _)| cue),
            "mask_stuck",
            "the wait has ended, and the world stays masked",
        );
    }
}
