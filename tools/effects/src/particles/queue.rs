//! A model's one queue of scripts. They never overlap: each begins when the one before has ended.

use std::collections::VecDeque;

use warpkit_scene::script::{Action, Script};

/// A time that is meant to be a tick's own must not fall a rounding error after it.
pub(super) const SLACK: f64 = 1e-9;

#[derive(Debug, Clone, Default)]
pub(super) struct Queue(VecDeque<Queued>);

#[derive(Debug, Clone)]
struct Queued {
    script: usize,
    start: f64,
    /// `None` until the script has begun.
    next_step: Option<usize>,
}

/// What is due next.
pub(super) enum Due<'a> {
    Beginning(&'a Script),
    Step(&'a Action),
}

impl Queue {
    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn add(&mut self, script: usize, now: f64, scripts: &[Script]) {
        let start = self.0.back().map_or(now, |last| last.start + scripts[last.script].length());
        self.0.push_back(Queued { script, start, next_step: None });
    }

    /// Takes the next thing that is due by `now`. A script leaves the queue only at the call after
    /// its last step, so a script that this step calls is timed from its end and not from the tick.
    pub(super) fn next_due<'a>(&mut self, now: f64, scripts: &'a [Script]) -> Option<Due<'a>> {
        loop {
            let queued = self.0.front_mut().filter(|queued| queued.start <= now + SLACK)?;
            let script = &scripts[queued.script];
            let Some(index) = queued.next_step else {
                queued.next_step = Some(0);
                return Some(Due::Beginning(script));
            };
            match script.steps.get(index) {
                Some(step) if queued.start + step.time > now + SLACK => return None,
                Some(step) => {
                    queued.next_step = Some(index + 1);
                    return Some(Due::Step(&step.action));
                }
                None => self.0.pop_front(),
            };
        }
    }
}
