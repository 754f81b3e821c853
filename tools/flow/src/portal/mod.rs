//! Asheron's Call's portal space.

mod easing;
mod roll;
mod sequencer;

use serde::{Deserialize, Serialize};

pub use easing::ease;
pub use sequencer::{Sequencer, View};

/// The rate of the tunnel's animation.
pub const FRAMES_PER_SECOND: f64 = 40.0;

/// Why the player enters portal space.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Entry {
    #[default]
    Portal,
    Login,
    Death,
    Logout,
}

/// Whose behaviour to follow where clients differ.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Profile {
    #[default]
    Retail,
    /// Leaves on frames 69 to 75, cuts a collapse short, and has its own near plane.
    OpenAc,
    /// Fades to black in place of the zoom, holds for 2 s, and shows the wait text only then.
    Overlay,
}

#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Config {
    pub profile: Profile,
    /// Advance the animation only once 1/30 s has built up, as retail does.
    pub gate: bool,
    /// The state of the roll's random generator.
    pub seed: u32,
    /// The animation loops over frames 1 to `frame_count` - 1.
    pub frame_count: u32,
    /// The frames that play a sound.
    pub sound_frames: Vec<u32>,
}

impl Default for Config {
    /// The retail client with the retail animation's shape, and no gate.
    fn default() -> Self {
        Self {
            profile: Profile::Retail,
            gate: false,
            seed: 1,
            frame_count: 120,
            sound_frames: vec![2],
        }
    }
}
