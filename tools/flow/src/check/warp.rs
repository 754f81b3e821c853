//! The rules of the warp's mask.

use super::{Allowance, Log, Monitor};
use crate::scenario::Cue;
use crate::warp::LONGEST_WAIT;
use crate::{Event, State};

pub(super) struct Mask {
    allowance: Allowance,
    masked_at: Option<f64>,
    /// The cue that ended the wait while the mask was still on.
    outlived: Option<usize>,
}

impl Mask {
    pub fn new(allowance: Allowance) -> Self {
        Self { allowance, masked_at: None, outlived: None }
    }
}

impl Monitor for Mask {
    fn see(&mut self, cue: &Cue, log: &mut Log) {
        if self
            .masked_at
            .take_if(|time| cue.time > *time + LONGEST_WAIT + self.allowance.seconds)
            .is_some()
        {
            self.outlived = None;
            log.broken_if(true, "mask_stuck", "the world has been masked for over 12 s");
        }
        match cue.event {
            Event::WorldMasked => self.masked_at = Some(cue.time),
            Event::WorldUnmasked => (self.masked_at, self.outlived) = (None, None),
            Event::State { state } if state != State::Wait && self.masked_at.is_some() => {
                self.finish(log);
                self.outlived = Some(log.cue);
            }
            _ => {}
        }
    }

    fn finish(&mut self, log: &mut Log) {
        if self.outlived.is_some() {
            self.masked_at = None;
        }
        log.broken_at(
            self.outlived.take(),
            "mask_stuck",
            "the wait has ended, and the world stays masked",
        );
    }
}
