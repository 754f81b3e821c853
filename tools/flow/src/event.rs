//! What the machines report.

use serde::{Deserialize, Serialize};

use crate::portal::State;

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
}
