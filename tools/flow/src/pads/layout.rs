//! Pads and actors, as a level places them. Lengths are centimetres, Z is up, and a yaw of 0
//! degrees faces +X with +Y to the right.

use serde::Deserialize;

use crate::Error;

/// What becomes of an arriving actor's velocity.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Momentum {
    /// Horizontal speed turns onto the exit's forward axis, and vertical speed is kept.
    #[default]
    Redirect,
    /// The velocity does not change.
    Preserve,
    /// The actor arrives at rest.
    Zero,
}

/// What a pad does when someone stands at its exit.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Occupancy {
    /// Whoever stands there is pushed aside and damaged.
    #[default]
    Shove,
    /// The pad refuses arrivals until its exit is clear.
    Block,
}

/// A teleporter pad. `class`, `tags` and `departure_cooldown` apply when the pad sends an actor,
/// and the settings for arrivals apply when it receives one.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Pad {
    /// The pad's name, which no other pad may have.
    pub name: String,
    /// The name of the pad that this one sends to. A pad without a target only receives.
    pub target: Option<String>,
    /// The centre of the trigger, which is a sphere.
    pub position: [f64; 3],
    /// The radius of the trigger.
    pub radius: f64,
    /// Where arriving actors are put. By default it is the pad's own position.
    pub exit: Option<[f64; 3]>,
    /// The direction that the exit faces, in degrees.
    pub yaw: f64,
    /// How many seconds the pad cannot be used after it has received an actor.
    pub arrival_cooldown: f64,
    /// How many seconds the pad waits after it has sent an actor.
    pub departure_cooldown: f64,
    /// What happens to an arriving actor's velocity.
    pub momentum: Momentum,
    /// The highest speed at which an actor leaves the exit. At 0 there is no limit.
    pub max_exit_speed: f64,
    /// Whether an arriving actor is turned to the pad's `yaw`.
    pub face_exit: bool,
    /// What happens when someone stands at the exit.
    pub occupancy: Occupancy,
    /// The speed at which an actor is shoved away from the exit.
    pub shove_speed: f64,
    /// The damage that a shove does.
    pub shove_damage: f64,
    /// How many seconds the pad is out of use after it has been shot.
    pub down_seconds: f64,
    /// The pad sends only actors of this class.
    pub class: String,
    /// The pad sends only actors that have all of these tags.
    pub tags: Vec<String>,
    /// Whether the pad is switched off.
    pub disabled: bool,
    /// How many seconds an arriving player's flash lasts.
    pub overlay_seconds: f64,
}

impl Default for Pad {
    fn default() -> Self {
        Self {
            name: String::new(),
            target: None,
            position: [0.0; 3],
            radius: 50.0,
            exit: None,
            yaw: 0.0,
            arrival_cooldown: 1.0,
            departure_cooldown: 0.25,
            momentum: Momentum::Redirect,
            max_exit_speed: 0.0,
            face_exit: true,
            occupancy: Occupancy::Shove,
            shove_speed: 600.0,
            shove_damage: 25.0,
            down_seconds: 8.0,
            class: "pawn".into(),
            tags: Vec::new(),
            disabled: false,
            overlay_seconds: 0.6,
        }
    }
}

impl Pad {
    /// Creates a pad whose other settings have their defaults.
    pub fn new(name: &str, position: [f64; 3], target: Option<&str>) -> Self {
        Self { name: name.into(), position, target: target.map(String::from), ..Self::default() }
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        let fail = |problem: String| Err(Error(format!("the pad {:?} {problem}", self.name)));
        let amounts = [
            ("radius", self.radius),
            ("arrival_cooldown", self.arrival_cooldown),
            ("departure_cooldown", self.departure_cooldown),
            ("max_exit_speed", self.max_exit_speed),
            ("shove_speed", self.shove_speed),
            ("shove_damage", self.shove_damage),
            ("down_seconds", self.down_seconds),
            ("overlay_seconds", self.overlay_seconds),
        ];
        if let Some((name, found)) =
            amounts.into_iter().find(|(_, amount)| !(0.0..=crate::LARGEST).contains(amount))
        {
            return fail(format!("has {name} = {found}, expected 0 to {}", crate::LARGEST));
        }
        if self.arrival_cooldown == 0.0 {
            return fail(
                "has arrival_cooldown = 0, expected more, or arrivals would bounce back".into(),
            );
        }
        if self.target.as_ref() == Some(&self.name) {
            return fail("is its own target".into());
        }
        crate::check_numbers(
            &self.name,
            self.position.iter().chain(&self.exit()).chain([&self.yaw]),
        )
    }

    pub(super) fn exit(&self) -> [f64; 3] {
        self.exit.unwrap_or(self.position)
    }

    pub(super) fn forward(&self) -> [f64; 2] {
        let (sine, cosine) = libm::sincos(self.yaw.to_radians());
        [cosine, sine]
    }

    pub(super) fn admits(&self, actor: &Actor) -> bool {
        self.class == actor.class && self.tags.iter().all(|tag| actor.tags.contains(tag))
    }

    pub(super) fn exit_velocity(&self, [x, y, z]: [f64; 3]) -> [f64; 3] {
        let [ahead_x, ahead_y] = self.forward().map(|part| part * libm::hypot(x, y));
        let velocity = match self.momentum {
            Momentum::Redirect => [ahead_x, ahead_y, z],
            Momentum::Preserve => [x, y, z],
            Momentum::Zero => [0.0; 3],
        };
        let (speed, most) = (crate::distance(velocity, [0.0; 3]), self.max_exit_speed);
        if most > 0.0 && speed > most { velocity.map(|part| part * most / speed) } else { velocity }
    }
}

/// A player or another creature that pads can teleport.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Actor {
    /// The actor's name, which no other actor may have.
    pub name: String,
    /// The kind of actor. A pad sends only actors of its own `class`.
    pub class: String,
    /// Labels that a pad can require.
    pub tags: Vec<String>,
    /// Whether the actor is a player. Only players get the flash and the whoosh.
    pub player: bool,
    /// How much damage the actor can take before dying.
    pub health: f64,
    /// The strength of the shield that protects the actor from a shove's damage.
    pub overshield: f64,
    /// Where the actor is, or `None` if the actor is not near any pad.
    pub position: Option<[f64; 3]>,
    /// The actor's velocity, in centimetres per second.
    pub velocity: [f64; 3],
    /// The direction that the actor faces, in degrees.
    pub yaw: f64,
}

impl Default for Actor {
    fn default() -> Self {
        Self {
            name: String::new(),
            class: "pawn".into(),
            tags: Vec::new(),
            player: true,
            health: 100.0,
            overshield: 0.0,
            position: None,
            velocity: [0.0; 3],
            yaw: 0.0,
        }
    }
}

impl Actor {
    /// Creates a player with the default health, who is not near any pad.
    pub fn named(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        let numbers = self.position.iter().flatten().chain(&self.velocity).chain([
            &self.health,
            &self.overshield,
            &self.yaw,
        ]);
        if self.health <= 0.0 {
            return Err(Error(format!(
                "the actor {:?} has health = {}, expected more than 0",
                self.name, self.health
            )));
        }
        crate::check_numbers(&self.name, numbers)
    }

    pub(super) fn is_within(&self, radius: f64, of: [f64; 3]) -> bool {
        // An actor who was shoved to exactly this distance must count as outside, despite rounding.
        self.position.is_some_and(|position| crate::distance(position, of) < radius - 1e-6)
    }
}
