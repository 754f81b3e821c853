//! Asheron's Call's portal space.

mod destination;
mod easing;
mod roll;
mod sequencer;
mod transit;

use serde::{Deserialize, Serialize};

pub use destination::{Outcome, Pose, World};
pub use easing::ease;
pub use sequencer::{Sequencer, View};
pub(crate) use transit::arrival_steps;
pub use transit::{Control, Input, Transit};

/// The frame rate of the tunnel's animation.
pub const FRAMES_PER_SECOND: f64 = 40.0;

/// Why the player enters portal space.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Entry {
    /// The player uses a portal, or is teleported in some other way.
    #[default]
    Portal,
    /// The player enters the game.
    Login,
    /// The player has died, and is sent back to be revived.
    Death,
    /// The player leaves the game, so there is no destination.
    Logout,
}

/// Whose behaviour to follow where clients differ.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Profile {
    /// The original game client.
    #[default]
    Retail,
    /// The OpenAC client, which leaves the tunnel on frames 69 to 75, ends a collapse early, and
    /// has its own near plane.
    OpenAc,
    /// A client that fades to black instead of zooming, holds the tunnel for 2 s, and shows the
    /// wait text only during that hold.
    Overlay,
}

/// The settings of a [`Sequencer`] or a [`Transit`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Config {
    /// The client whose behaviour is followed.
    pub profile: Profile,
    /// Advance the animation only once 1/30 s has built up, as retail does.
    pub gate: bool,
    /// Leave on frames 69 to 75, as exact arithmetic would, with no other change from retail.
    pub narrow_window: bool,
    /// The state of the roll's random generator.
    pub seed: u32,
    /// The animation loops over frames 1 to `frame_count` - 1.
    pub frame_count: u32,
    /// The frames that play a sound.
    pub sound_frames: Vec<u32>,
    /// The server, not the client, controls movement, so an arrival sends no movement event.
    pub server_moves: bool,
    /// A position further off than this starts a transit. The client's own figure is not known.
    pub jump_metres: f64,
}

impl Default for Config {
    /// The retail client with the retail animation's shape, and no gate.
    fn default() -> Self {
        Self {
            profile: Profile::Retail,
            gate: false,
            narrow_window: false,
            seed: 1,
            frame_count: 120,
            sound_frames: vec![2],
            server_moves: false,
            jump_metres: 192.0,
        }
    }
}

/// Returns the amplitude at which the client plays a sound of this stored volume, with its volume
/// slider at full. The client rounds up to whole decibels, and plays nothing below -50 dB.
pub fn gain(volume: f32) -> f64 {
    let decibels = (6.0206 * libm::log2(f64::from(volume).min(1.0))).ceil();
    if volume > 0.0 && decibels >= -50.0 { libm::pow(10.0, decibels / 20.0) } else { 0.0 }
}
