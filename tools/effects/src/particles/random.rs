//! The game's random numbers for particles: L'Ecuyer's combined generator, with a shuffle.

const FIRST_MODULUS: i64 = 2_147_483_563;
const SECOND_MODULUS: i64 = 2_147_483_399;
const TABLE_LENGTH: usize = 32;
const WARM_UP_STEPS: usize = 8;
/// A draw stays below 1 even as a 32-bit float.
const LARGEST_DRAW: f64 = 0.999_999_88;

/// A generator. The game seeds its own from the clock, so no real run can be replayed.
#[derive(Debug, Clone)]
pub struct Random {
    first: i64,
    second: i64,
    last: i64,
    table: [i64; TABLE_LENGTH],
}

fn step_first(state: i64) -> i64 {
    state * 40_014 % FIRST_MODULUS
}

impl Random {
    /// Starts a generator. The seed 0 counts as 1.
    pub fn new(seed: u32) -> Self {
        let seed = i64::from(seed.max(1));
        let mut first = (0..WARM_UP_STEPS).fold(seed, |state, _| step_first(state));
        let mut table = [0; TABLE_LENGTH];
        for entry in table.iter_mut().rev() {
            first = step_first(first);
            *entry = first;
        }
        Self { first, second: seed, last: table[0], table }
    }

    /// Returns the next whole number, from 1 to 2,147,483,562.
    pub fn whole(&mut self) -> i64 {
        self.first = step_first(self.first);
        self.second = self.second * 40_692 % SECOND_MODULUS;
        let place = self.last / (1 + (FIRST_MODULUS - 1) / TABLE_LENGTH as i64);
        self.last = std::mem::replace(&mut self.table[place as usize], self.first) - self.second;
        if self.last < 1 {
            self.last += FIRST_MODULUS - 1;
        }
        self.last
    }

    /// Returns a number from `low` to `high`.
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (self.whole() as f64 / FIRST_MODULUS as f64).min(LARGEST_DRAW) * (high - low)
    }

    /// Returns a number that differs from `value` by at most `spread`.
    pub(super) fn around(&mut self, value: f64, spread: f64) -> f64 {
        value + self.between(-1.0, 1.0) * spread
    }
}
