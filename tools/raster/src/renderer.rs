//! Runs the two stages of a frame.

use std::cmp::Reverse;
use std::sync::Mutex;

use rayon::prelude::*;
use warpkit_scene::Image;

use crate::bins::{Bins, Run};
use crate::shade::Look;
use crate::sieve::Sieve;
use crate::simd::Level;
use crate::strip::{Strip, Worker};
use crate::tile::Grid;
use crate::{Draw, Error, MAX_SAMPLES, check_size};

/// Less work than this many triangles is not worth handing to another thread.
const SMALLEST_RUN: usize = 2048;
/// Runs of one length can differ much in cost, so each thread has several to share out.
const RUNS_PER_THREAD: usize = 4;

/// Draws frames on the current rayon pool. It reuses its memory from frame to frame, but one frame
/// never affects the next.
pub struct Renderer {
    level: Level,
    samples: u32,
    takes_shortcuts: bool,
    runs: Vec<(Sieve, Bins)>,
}

impl Renderer {
    /// Uses the widest vectors that the processor has and `WARPKIT_SIMD` allows.
    pub fn new() -> Result<Self, Error> {
        Level::from_environment().map(Self::with_level)
    }

    /// Uses the widest vectors that the processor has, up to `cap`.
    pub fn with_level(cap: Level) -> Self {
        Self { level: cap.or_lower(), samples: 1, takes_shortcuts: true, runs: Vec::new() }
    }

    /// Sends every triangle down the general path, so that tests can compare the shortcuts with it.
    #[doc(hidden)]
    pub fn without_shortcuts(self) -> Self {
        Self { takes_shortcuts: false, ..self }
    }

    /// Returns the vector instructions that this renderer uses.
    pub fn level(&self) -> Level {
        self.level
    }

    /// Returns the number of samples along each axis of a pixel.
    pub fn samples(&self) -> u32 {
        self.samples
    }

    /// Makes each pixel the mean of `samples` x `samples` points.
    pub fn set_samples(&mut self, samples: u32) -> Result<(), Error> {
        if !(1..=MAX_SAMPLES).contains(&samples) {
            return Err(Error::Samples(samples));
        }
        self.samples = samples;
        Ok(())
    }

    /// Clears `frame` and draws into it, in order. Every pixel comes out opaque.
    pub fn render(
        &mut self,
        draws: &[Draw],
        clear: [u8; 3],
        frame: &mut Image,
    ) -> Result<(), Error> {
        check_size("frame", frame.size(), self.samples)?;
        let grid = Grid::new(frame.size(), self.samples);
        let Some(looks) = self.bin(&grid, draws) else {
            // This is slow, but it names the first fault whatever the number of threads.
            return draws.iter().enumerate().try_for_each(|(number, draw)| draw.check(number));
        };
        let runs: Vec<(&Bins, &[Look])> =
            self.runs.iter().zip(&looks).map(|((_, bins), looks)| (bins, &looks[..])).collect();
        let mut strips = Strip::all(&grid, frame);
        // The busiest go first, so that no thread is left alone with one at the end.
        strips.sort_by_cached_key(|strip| Reverse(strip.triangle_count(&grid, &runs)));
        let workers = strips.len().min(rayon::current_num_threads());
        let queue = Mutex::new(strips.into_iter());
        (0..workers).into_par_iter().for_each(|_| {
            self.level.run(Worker { grid: &grid, runs: &runs, clear, queue: &queue });
        });
        Ok(())
    }

    /// Sorts the triangles into tiles, in several runs at once. The runs are consecutive and are
    /// drawn in order, so their number does not change any pixel. Returns each run's looks, or
    /// `None` if a draw is faulty.
    fn bin<'a>(&mut self, grid: &Grid, draws: &[Draw<'a>]) -> Option<Vec<Vec<Look<'a>>>> {
        let (mut starts, mut total) = (Vec::with_capacity(draws.len()), 0);
        for (number, draw) in draws.iter().enumerate() {
            draw.check_attributes(number).ok()?;
            starts.push(total);
            total += draw.triangles.len();
        }
        let count = (total / SMALLEST_RUN).clamp(1, RUNS_PER_THREAD * rayon::current_num_threads());
        self.runs.resize_with(count, Default::default);
        let (level, takes_shortcuts, starts) = (self.level, self.takes_shortcuts, &starts);
        let runs = self.runs.par_iter_mut().with_max_len(1).enumerate();
        runs.map(|(run, (sieve, bins))| {
            bins.takes_shortcuts = takes_shortcuts;
            let (triangles, mut looks) = (run * total / count..(run + 1) * total / count, None);
            level.run(Run { grid, draws, starts, triangles, sieve, bins, looks: &mut looks });
            looks
        })
        .collect()
    }
}
