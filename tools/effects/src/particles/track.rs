//! A run as data: its cues, and the particles of every tick, for a client to test its own against.

use serde::Serialize;
use warpkit_flow::scenario::Timeline;
use warpkit_flow::tick_at;

use super::looks::PartLook;
use super::particle::ParticleView;
use super::run::Run;
use crate::effect::ENDLESS_SECONDS;
use crate::error::Error;

/// Scripts that are still at work after this long count as endless.
const LONGEST_SECONDS: f64 = 60.0;
/// The most ticks, particles and parts that a track lists, taken together.
const MAX_ROWS: usize = 1_000_000;

/// What a model's scripts do on each tick. It serialises to a cue sheet's `ticks`.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ScriptTrack {
    ticks: Vec<Tick>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "schema", schemars(rename = "ScriptTick"))]
struct Tick {
    tick: u64,
    time: f64,
    particles: Vec<ListedParticle>,
    scale: f64,
    rotation: [f64; 4],
    hidden: bool,
    lights: bool,
    ethereal: bool,
    parts: Vec<ListedPart>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct ListedParticle {
    emitter: String,
    slot: usize,
    #[serde(flatten)]
    view: ParticleView,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct ListedPart {
    #[serde(flatten)]
    look: PartLook,
    #[serde(skip_serializing_if = "Option::is_none")]
    uv_offset: Option<[f32; 2]>,
}

impl Run {
    /// Returns the tick on which this new run ends, or a few seconds' worth if it is endless.
    pub(crate) fn last_tick(mut self) -> Result<u64, Error> {
        loop {
            let stepped = self.step();
            let now = self.now();
            let endless = tick_at(ENDLESS_SECONDS, now.rate);
            match stepped {
                // Scripts that keep growing can still be shown for as long as endless ones are.
                Err(_) if now.tick > endless => return Ok(endless),
                Err(error) => return Err(error),
                Ok(()) if self.is_idle() => return Ok(now.tick),
                Ok(()) if now.seconds() > LONGEST_SECONDS => return Ok(endless),
                Ok(()) => {}
            }
        }
    }

    /// Plays a new run to `last_tick`, shows it to `watch` after each tick, and returns its cues.
    pub(crate) fn play_watched(
        mut self,
        last_tick: u64,
        mut watch: impl FnMut(&Run) -> Result<(), Error>,
    ) -> Result<Timeline, Error> {
        let mut timeline = Timeline::default();
        for _ in 0..=last_tick {
            self.step()?;
            timeline.events.append(&mut self.cues);
            self.check_rows(timeline.events.len())?;
            watch(&self)?;
        }
        (timeline.version, timeline.tick_rate) = (Timeline::VERSION, self.now().rate);
        (timeline.duration, timeline.settled) = (self.now().seconds(), self.is_idle());
        Ok(timeline)
    }

    fn check_rows(&self, count: usize) -> Result<(), Error> {
        if count > MAX_ROWS {
            return Err(Error::Limit(format!(
                "at {} s, the timeline is past the limit of {MAX_ROWS} cues, or of as many particles and parts over all its ticks. Lower `seconds` or the tick rate",
                self.now().seconds()
            )));
        }
        Ok(())
    }

    /// Plays a new run to `last_tick`, and returns its cues and its track.
    pub(crate) fn track(self, last_tick: u64) -> Result<(Timeline, ScriptTrack), Error> {
        let (mut ticks, mut rows) = (Vec::new(), 0);
        let timeline = self.play_watched(last_tick, |run| {
            let tick = run.listed();
            rows += 1 + tick.particles.len() + tick.parts.len();
            ticks.push(tick);
            run.check_rows(rows)
        })?;
        Ok((timeline, ScriptTrack { ticks }))
    }

    fn listed(&self) -> Tick {
        let (now, looks, actor) = (self.now(), &self.looks, self.actor());
        let particles = self.particles().map(|(emitter, slot, view)| ListedParticle {
            emitter: emitter.name.clone(),
            slot,
            view,
        });
        let parts = looks.parts.iter().zip(&actor.scripts.parts).map(|(&look, &node)| {
            let scroll = actor.stage.scene().nodes[node].mesh.and_then(|it| looks.scrolls.get(&it));
            ListedPart { look, uv_offset: scroll.map(|scroll| scroll.offset(now.seconds())) }
        });
        Tick {
            tick: now.tick,
            time: now.seconds(),
            particles: particles.collect(),
            scale: looks.scale,
            rotation: looks.rotation.to_array(),
            hidden: looks.is_hidden,
            lights: looks.has_lights_on,
            ethereal: looks.is_ethereal,
            parts: parts.collect(),
        }
    }
}
