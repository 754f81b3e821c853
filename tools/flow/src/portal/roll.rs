//! The camera's roll: eased segments of random length, towards random angles.

use crate::reached;

#[derive(Debug, Clone)]
struct Segment {
    began: f64,
    duration: f64,
    from: f64,
    to: f64,
}

#[derive(Debug, Clone)]
pub(super) struct Roll {
    random_state: u32,
    segment: Option<Segment>,
    pub degrees: f64,
}

impl Roll {
    pub(crate) fn new(seed: u32) -> Self {
        Self { random_state: seed, segment: None, degrees: 0.0 }
    }

    pub(crate) fn clear(&mut self) {
        (self.segment, self.degrees) = (None, 0.0);
    }

    /// Returns whether a segment began.
    pub(crate) fn update(&mut self, now: f64, ease: fn(f64) -> f64) -> bool {
        if let Some(Segment { began, duration, from, to }) = self.segment {
            if !reached(now, began + duration) {
                self.degrees = from + (to - from) * ease((now - began) / duration);
                return false;
            }
            self.degrees = to;
        }
        let (duration, to) = (self.draw(0.6, 1.8), self.draw(0.0, 360.0));
        self.segment = Some(Segment { began: now, duration, from: self.degrees, to });
        true
    }

    /// The generator is the Microsoft C runtime's.
    fn draw(&mut self, low: f64, high: f64) -> f64 {
        self.random_state = self.random_state.wrapping_mul(214_013).wrapping_add(2_531_011);
        low + (high - low) * f64::from(self.random_state >> 16 & 0x7FFF) / 32_767.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seed_one_reaches_the_known_angles() {
        let mut roll = Roll::new(1);
        let targets = [0.0, 2.0, 4.0, 6.0].map(|now| {
            assert!(roll.update(now, crate::portal::ease));
            format!("{:.2}", roll.degrees)
        });
        assert_eq!(targets, ["0.00", "202.89", "291.15", "172.75"]);
    }
}
