//! Finds the state of a flow at any tick, without playing it from the start for each frame.

use std::sync::{Mutex, PoisonError};

use warpkit_flow::scenario::Playback;

use crate::error::Error;

/// The distance between two checkpoints, which is the most ticks that a frame plays again.
const TICKS_PER_CHECKPOINT: u64 = 128;

/// Something that is played tick by tick, and whose clone continues independently.
pub(crate) trait Replayable: Clone {
    /// Plays up to and including `tick`.
    fn play_to(&mut self, tick: u64) -> Result<(), Error>;

    /// Returns whether any later tick can be reached without playing those between.
    fn has_ended(&self) -> bool;
}

impl<P: Playback> Replayable for P {
    fn play_to(&mut self, tick: u64) -> Result<(), Error> {
        Ok(Playback::play_to(self, tick)?)
    }

    fn has_ended(&self) -> bool {
        Playback::has_ended(self)
    }
}

/// One scenario, with copies of its state at regular ticks. Frames may ask for their ticks in any
/// order and from any thread, and the answer is the same as playing from the start.
#[derive(Debug)]
pub(crate) struct Replay<P> {
    /// Entry `n` has played the ticks before `n * TICKS_PER_CHECKPOINT`. Entries are added when a
    /// frame first needs them, so an early frame of a long flow stays cheap.
    checkpoints: Mutex<Vec<P>>,
}

impl<P: Replayable> Replay<P> {
    pub(crate) fn new(start: P) -> Self {
        Self { checkpoints: Mutex::new(vec![start]) }
    }

    /// Returns the flow as it stands after `tick`, or at its end if it ends sooner.
    pub(crate) fn after(&self, tick: u64) -> Result<P, Error> {
        let mut playback = self.checkpoint_before(tick)?;
        playback.play_to(tick)?;
        Ok(playback)
    }

    fn checkpoint_before(&self, tick: u64) -> Result<P, Error> {
        let wanted = usize::try_from(tick / TICKS_PER_CHECKPOINT).unwrap_or(usize::MAX);
        let mut checkpoints = self.checkpoints.lock().unwrap_or_else(PoisonError::into_inner);
        loop {
            let count = checkpoints.len();
            let mut playback = checkpoints[wanted.min(count - 1)].clone();
            if wanted < count || playback.has_ended() {
                return Ok(playback);
            }
            playback.play_to(count as u64 * TICKS_PER_CHECKPOINT - 1)?;
            checkpoints.push(playback);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use warpkit_flow::portal::Entry;
    use warpkit_flow::scenario::PortalScenario;

    use super::*;

    #[test]
    fn ticks_in_any_order_agree_with_playing_from_the_start() {
        let scenario = PortalScenario::plain(Entry::Portal, 1.0, 9.0);
        let replay = Replay::new(scenario.playback().unwrap());
        for tick in (0..800).map(|step| step * 331 % 800).chain([u64::MAX, 0]) {
            let expected = scenario.run_to(tick).unwrap().1;
            assert_eq!(replay.after(tick).unwrap().view(), expected, "tick {tick}");
        }
    }

    /// An endless flow that counts the ticks that it and its copies play.
    #[derive(Clone)]
    struct Counter<'a> {
        next_tick: u64,
        played: &'a Cell<u64>,
    }

    impl Playback for Counter<'_> {
        fn play_to(&mut self, tick: u64) -> Result<(), warpkit_flow::Error> {
            self.played.set(self.played.get() + tick + 1 - self.next_tick);
            self.next_tick = tick + 1;
            Ok(())
        }

        fn has_ended(&self) -> bool {
            false
        }
    }

    #[test]
    fn the_cost_of_a_sequence_grows_with_its_length_and_no_faster() {
        let played = Cell::new(0);
        let replay = Replay::new(Counter { next_tick: 0, played: &played });
        replay.after(0).unwrap();
        assert_eq!(played.get(), 1);
        for tick in 0..20_000 {
            replay.after(tick).unwrap();
        }
        assert!(played.get() <= 20_000 * TICKS_PER_CHECKPOINT, "{}", played.get());
    }
}
