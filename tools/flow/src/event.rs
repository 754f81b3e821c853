//! What the machines report. A client's trace has the same events: see docs/timelines.md.

use serde::{Deserialize, Serialize};

use crate::pads::Refusal;
use crate::portal::{Control, Entry, Outcome};

/// The phase that a teleport is in. Portal space uses the first seven states. The warp uses `Off`
/// and the last three.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum State {
    /// No teleport is in progress.
    #[default]
    Off,
    /// The world is fading out, at the start of a logout.
    WorldFadeOut,
    /// The tunnel is fading in, after the world has faded out.
    TunnelFadeIn,
    /// The tunnel is shown while the destination loads.
    Tunnel,
    /// The player has been placed, and the tunnel is held for another 2 to 5 seconds.
    TunnelContinue,
    /// The tunnel is fading out.
    TunnelFadeOut,
    /// The world is fading in at the destination.
    WorldFadeIn,
    /// The vortex is shrinking around the pilot.
    Collapse,
    /// The vortex hides the world until the pilot respawns.
    Wait,
    /// The vortex is growing, and reveals the world.
    Expand,
}

/// Who a cue reaches.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Audience {
    /// The teleported player, or the `actor` that the event names.
    #[default]
    Player,
    /// Everyone who is present.
    Everyone,
    /// The server only. Players do not see or hear the cue.
    Server,
}

/// Something that a state machine reports. Destinations and corrections are numbered from 1, in the
/// order in which they arrive. A trace may leave out any field that has a default.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "event", rename_all = "snake_case")]
#[non_exhaustive]
#[repr(u8)]
pub enum Event {
    /// The machine entered a new state.
    State {
        /// The state that was entered.
        state: State,
    },
    /// The sound of entering portal space starts.
    EnterSound,
    /// The tunnel takes the place of the world.
    TunnelShown,
    /// The message that asks the player to wait is posted.
    WaitText,
    /// The animation left a frame that has a sound, so the tunnel's drone plays.
    Drone {
        /// The animation frame that was left.
        #[serde(default)]
        frame: u32,
    },
    /// The world takes the place of the tunnel.
    TunnelHidden,
    /// The sound of leaving portal space starts.
    ExitSound,
    /// The client tells the server that the teleport is over, with game action 0xA1.
    LoginComplete,
    /// The client tells the server that the player logs off, with message 0xF653.
    LogOff,
    /// The connection closes at the end of a logout.
    Disconnected,

    /// A passage through portal space begins.
    Begin {
        /// Why the player enters portal space.
        #[serde(default)]
        entry: Entry,
    },
    /// The player's controls are ignored from now on.
    Locked,
    /// The player's controls work again.
    Unlocked,
    /// The player used a control, and it took effect.
    InputApplied {
        /// The control that was used.
        #[serde(default)]
        control: Control,
    },
    /// The player used a control while locked, and it was ignored.
    InputIgnored {
        /// The control that was used.
        #[serde(default)]
        control: Control,
    },
    /// A destination will never be placed, because a newer one replaced it.
    Superseded {
        /// The number of the destination.
        #[serde(default)]
        destination: u32,
    },
    /// The destination has loaded.
    Ready,
    /// Ten seconds have passed, and the destination has not loaded.
    LoadWarning,
    /// The client tried to place the player at the destination.
    Placement {
        /// The number of the destination.
        #[serde(default)]
        destination: u32,
        /// The result of the attempt.
        outcome: Outcome,
    },
    /// The player's new position and heading are made known to the rest of the client.
    PosePublished {
        /// The player's heading, in degrees.
        #[serde(default)]
        heading: f64,
    },
    /// Auto-run is switched off after the arrival.
    AutoRunCancelled,
    /// The client sends the player's movement state to the server.
    MovementSent,
    /// The leash, which limits how far the player may stray from the server's position, is set at
    /// the destination.
    LeashArmed,
    /// The player's velocity is set to zero.
    VelocityZeroed,
    /// The client acknowledges the arrival.
    Acknowledged,
    /// The passage through portal space was abandoned.
    Cancelled {
        /// Whether the reason is that the destination cannot exist.
        #[serde(default)]
        impossible: bool,
    },

    /// The server forced a position on the player, without a teleport.
    Correction {
        /// The number of the correction.
        #[serde(default)]
        correction: u32,
    },
    /// A correction that was still waiting was replaced by a newer one.
    CorrectionReplaced {
        /// The number of the correction.
        #[serde(default)]
        correction: u32,
    },
    /// A correction was given up, because a teleport or an ordinary position overrides it.
    CorrectionDropped {
        /// The number of the correction.
        #[serde(default)]
        correction: u32,
    },
    /// The client tried to place the player at the corrected position.
    CorrectionPlacement {
        /// The number of the correction.
        #[serde(default)]
        correction: u32,
        /// The result of the attempt.
        outcome: Outcome,
    },
    /// The client answers a correction by sending its position.
    PositionSent {
        /// The number of the correction.
        #[serde(default)]
        correction: u32,
    },

    /// The warp stops the world from being drawn.
    WorldMasked,
    /// The world is drawn again.
    WorldUnmasked,
    /// The warp gave up waiting for a respawn.
    WaitTimedOut,

    /// The state that a pad shows, with the glow of its ring and its hum.
    PadState {
        /// The name of the pad.
        pad: String,
        /// Whether the pad is lit and can be used.
        ready: bool,
        /// Whether to show the state without a transition. This is so at the start, and for a
        /// player who has just joined.
        #[serde(default)]
        immediate: bool,
        /// The actor who has just joined, if the event is for that actor alone.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        actor: Option<String>,
    },
    /// An actor entered a pad's trigger.
    SteppedOn {
        /// The name of the pad.
        pad: String,
        /// The name of the actor.
        actor: String,
    },
    /// An actor left a pad's trigger.
    SteppedOff {
        /// The name of the pad.
        pad: String,
        /// The name of the actor.
        actor: String,
    },
    /// A pad did not send an actor who stands on it.
    Blocked {
        /// The name of the pad.
        pad: String,
        /// The name of the actor.
        actor: String,
        /// Why the actor was not sent.
        #[serde(default)]
        reason: Refusal,
    },
    /// A pad was shot, and is down for a while.
    Shot {
        /// The name of the pad.
        pad: String,
    },
    /// An actor was pushed away from an exit to make room for an arrival.
    Shoved {
        /// The name of the actor.
        actor: String,
        /// The arriving actor, who is credited with the damage.
        by: String,
        /// The damage that the shove did.
        #[serde(default)]
        damage: f64,
        /// Whether the actor had an overshield.
        #[serde(default)]
        shielded: bool,
        /// The actor's new position, in centimetres.
        #[serde(default)]
        position: [f64; 3],
        /// The actor's new velocity, in centimetres per second.
        #[serde(default)]
        velocity: [f64; 3],
    },
    /// An actor died.
    Died {
        /// The name of the actor.
        actor: String,
    },
    /// An actor was teleported from one pad to another.
    Moved {
        /// The name of the actor.
        actor: String,
        /// The name of the pad that sent the actor.
        from: String,
        /// The name of the pad that received the actor.
        to: String,
        /// The actor's new position, in centimetres.
        #[serde(default)]
        position: [f64; 3],
    },
    /// An arriving actor was turned to face the way that the exit does.
    Faced {
        /// The name of the actor.
        actor: String,
        /// The actor's new yaw, in degrees.
        #[serde(default)]
        yaw: f64,
    },
    /// An arriving actor's velocity was set.
    Momentum {
        /// The name of the actor.
        actor: String,
        /// The actor's new velocity, in centimetres per second.
        #[serde(default)]
        velocity: [f64; 3],
    },
    /// An arriving player sees a flash that fills the screen.
    Overlay {
        /// The name of the actor.
        actor: String,
        /// How long the flash takes to fade.
        #[serde(default)]
        seconds: f64,
    },
    /// An arriving player hears the sound of the teleport.
    Whoosh {
        /// The name of the actor.
        actor: String,
    },
    /// The receiving pad shows a burst and plays a sound.
    Arrival {
        /// The name of the pad.
        pad: String,
        /// The pad's running count of its arrivals and departures.
        #[serde(default)]
        count: u32,
    },
    /// The sending pad shows a burst and plays a sound.
    Departure {
        /// The name of the pad.
        pad: String,
        /// The pad's running count of its arrivals and departures.
        #[serde(default)]
        count: u32,
    },

    /// A model begins to play a script.
    ScriptStarted {
        /// The model: `player`, `world_portal`, or the id of a model that is shown alone.
        #[serde(default)]
        actor: String,
        /// The id of the script.
        #[serde(default)]
        script: String,
    } = 49,
    /// A model's script plays a sound.
    ScriptSound {
        /// The model.
        #[serde(default)]
        actor: String,
    },

    /// An event in a trace that this version does not know.
    // Serde needs this variant to be the last, and it keeps the number that it was released with.
    #[serde(other)]
    #[cfg_attr(feature = "schema", schemars(skip))]
    Other = 48,
}

impl Event {
    /// Returns who sees, hears or receives this event.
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

    /// Returns the event's name, followed by the words that distinguish it from others of that
    /// name, such as `state tunnel` or `arrival red`.
    pub fn label(&self) -> String {
        let fields = serde_json::json!(self);
        let words =
            ["event", "state", "entry", "outcome", "control", "pad", "actor", "to", "script"]
                .map(|key| fields[key].as_str());
        let look = fields["ready"].as_bool().map(|ready| if ready { "ready" } else { "dark" });
        words.into_iter().chain([look]).flatten().collect::<Vec<_>>().join(" ")
    }
}
