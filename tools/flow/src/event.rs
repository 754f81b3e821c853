//! What the machines report.

use serde::{Deserialize, Serialize};

/// Portal space has the first seven, and the warp `Off` and the last three.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum State {
    #[default]
    Off,
    WorldFadeOut,
    TunnelFadeIn,
    Tunnel,
    TunnelContinue,
    TunnelFadeOut,
    WorldFadeIn,
    Collapse,
    Wait,
    Expand,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Event {
    State {
        state: State,
    },
    EnterSound,
    TunnelShown,
    WaitText,
    /// The playhead left an animation frame that has a sound.
    Drone {
        frame: u32,
    },
    TunnelHidden,
    ExitSound,
    LoginComplete,
    LogOff,
    WorldMasked,
    WorldUnmasked,
    /// The warp gave up waiting for a respawn.
    WaitTimedOut,
}
