//! What the machines report. A client's trace has the same events: see docs/timelines.md.

use serde::{Deserialize, Serialize};

use crate::pads::Refusal;
use crate::portal::{Control, Entry, Outcome};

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

/// Who a cue reaches.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Audience {
    /// The teleported player, or the `actor` that the event names.
    #[default]
    Player,
    /// Everyone who is present.
    Everyone,
    Server,
}

/// Destinations and corrections are numbered from 1, as they arrive. A trace may leave out any
/// field that has a default.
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
        #[serde(default)]
        frame: u32,
    },
    TunnelHidden,
    ExitSound,
    /// Game action 0xA1.
    LoginComplete,
    /// Message 0xF653.
    LogOff,
    Disconnected,

    Begin {
        #[serde(default)]
        entry: Entry,
    },
    Locked,
    Unlocked,
    InputApplied {
        #[serde(default)]
        control: Control,
    },
    InputIgnored {
        #[serde(default)]
        control: Control,
    },
    /// The destination of this number will never be placed: a newer one took over.
    Superseded {
        #[serde(default)]
        destination: u32,
    },
    Ready,
    /// Ten seconds have passed without readiness.
    LoadWarning,
    Placement {
        #[serde(default)]
        destination: u32,
        outcome: Outcome,
    },
    PosePublished {
        #[serde(default)]
        heading: f64,
    },
    AutoRunCancelled,
    MovementSent,
    LeashArmed,
    VelocityZeroed,
    Acknowledged,
    Cancelled {
        #[serde(default)]
        impossible: bool,
    },

    Correction {
        #[serde(default)]
        correction: u32,
    },
    CorrectionReplaced {
        #[serde(default)]
        correction: u32,
    },
    CorrectionDropped {
        #[serde(default)]
        correction: u32,
    },
    CorrectionPlacement {
        #[serde(default)]
        correction: u32,
        outcome: Outcome,
    },
    /// The answer to a correction.
    PositionSent {
        #[serde(default)]
        correction: u32,
    },

    WorldMasked,
    WorldUnmasked,
    /// The warp gave up waiting for a respawn.
    WaitTimedOut,

    /// The ring's glow and its hum. `immediate` is a current value, to be shown without a
    /// transition: to everyone at the start, or to the `actor` who joined.
    PadState {
        pad: String,
        ready: bool,
        #[serde(default)]
        immediate: bool,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        actor: Option<String>,
    },
    SteppedOn {
        pad: String,
        actor: String,
    },
    SteppedOff {
        pad: String,
        actor: String,
    },
    Blocked {
        pad: String,
        actor: String,
        #[serde(default)]
        reason: Refusal,
    },
    Shot {
        pad: String,
    },
    Shoved {
        actor: String,
        /// The arriving actor, who is credited with the damage.
        by: String,
        #[serde(default)]
        damage: f64,
        #[serde(default)]
        shielded: bool,
        #[serde(default)]
        position: [f64; 3],
        #[serde(default)]
        velocity: [f64; 3],
    },
    Died {
        actor: String,
    },
    Moved {
        actor: String,
        from: String,
        to: String,
        #[serde(default)]
        position: [f64; 3],
    },
    Faced {
        actor: String,
        #[serde(default)]
        yaw: f64,
    },
    Momentum {
        actor: String,
        #[serde(default)]
        velocity: [f64; 3],
    },
    /// The full-screen flash.
    Overlay {
        actor: String,
        #[serde(default)]
        seconds: f64,
    },
    Whoosh {
        actor: String,
    },
    /// A burst and a sound. `count` is the pad's event counter.
    Arrival {
        pad: String,
        #[serde(default)]
        count: u32,
    },
    Departure {
        pad: String,
        #[serde(default)]
        count: u32,
    },

    /// In a trace, an event that this version does not know.
    #[serde(other)]
    Other,
}

impl Event {
    pub fn audience(&self) -> Audience {
        use Event::*;
        match self {
            LoginComplete
            | LogOff
            | Disconnected
            | MovementSent
            | Acknowledged
            | PositionSent { .. }
            | SteppedOn { .. }
            | SteppedOff { .. }
            | Blocked { .. }
            | Shot { .. }
            | Shoved { .. }
            | Died { .. }
            | Moved { .. }
            | Faced { .. }
            | Momentum { .. } => Audience::Server,
            PadState { actor: None, .. } | Arrival { .. } | Departure { .. } => Audience::Everyone,
            _ => Audience::Player,
        }
    }

    /// Its name, and what tells it from others of that name: `state tunnel`, `arrival red`.
    pub fn label(&self) -> String {
        let fields = serde_json::json!(self);
        let words = ["event", "state", "entry", "outcome", "control", "pad", "actor", "to"]
            .map(|key| fields[key].as_str());
        let look = fields["ready"].as_bool().map(|ready| if ready { "ready" } else { "dark" });
        words.into_iter().chain([look]).flatten().collect::<Vec<_>>().join(" ")
    }
}
