//! Bakes a run into a plain scene with one clip.
//!
//! Plain glTF can animate only nodes, and not materials. So each mesh gets a copy for each step of
//! translucency that it is seen at. A particle is handed from one copy's node to the next as it
//! fades, and a node that has nothing to show is scaled to 0.

use std::collections::BTreeMap;

use glam::DVec3;
use serde_json::json;
use warpkit_scene::land::Facing;
use warpkit_scene::{Clip, Marker, Node, Scene, Track, Transform};

use super::actor::{Origin, Piece, make_translucent};
use super::direction::transform_of;
use super::run::Run;
use crate::error::Error;

/// The number of steps from 0 to 1 that translucency and luminosity are rounded to.
const STEPS: f64 = 32.0;
/// The most nodes times ticks.
const MAX_KEYS: usize = 4_000_000;
const UNSEEN: Transform =
    Transform { translation: [0.0; 3], rotation: [0.0, 0.0, 0.0, 1.0], scale: [0.0; 3] };

/// A mesh with its translucency and its luminosity, in steps.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Variant {
    mesh: usize,
    translucency: u8,
    luminosity: Option<u8>,
}

struct Oven {
    scene: Scene,
    clip: Clip,
    meshes: BTreeMap<Variant, usize>,
    /// The indices of the tracks that can show a variant, by their nodes' name.
    pools: BTreeMap<(String, Variant), Vec<usize>>,
}

/// Plays a new run to `last_tick`. Meshes that turn towards the eye are turned towards `eye`.
pub(crate) fn bake(run: Run, last_tick: u64, eye: DVec3) -> Result<Scene, Error> {
    let (mut scene, scripts) = (run.actor().stage.scene().clone(), &run.actor().scripts);
    scene.nodes = vec![Node::new(scene.nodes[0].name.clone(), None, None)];
    scene.clips.clear();
    let mut clip = Clip::default();
    clip.name =
        format!("script_{}", scripts.scripts[scripts.chosen[0]].name.trim_start_matches("0x"));
    let mut oven = Oven { scene, clip, meshes: BTreeMap::new(), pools: BTreeMap::new() };
    let timeline = run.play_watched(last_tick, |run| oven.add_key(run, eye))?;

    let Oven { mut scene, mut clip, .. } = oven;
    clip.duration = (last_tick + 1) as f64 / timeline.tick_rate;
    let sounds = timeline.events.iter().filter(|cue| cue.sound.is_some());
    clip.markers.extend(sounds.map(|cue| Marker {
        key: cue.tick as usize,
        detail: json!({ "type": "Sound", "wave": cue.sound, "gain": cue.gain }),
    }));
    for track in &clip.tracks {
        scene.nodes[track.node].transform = track.keys[0];
    }
    scene.clips.push(clip);
    scene.remove_unused();
    Ok(scene)
}

impl Oven {
    fn add_key(&mut self, run: &Run, eye: DVec3) -> Result<(), Error> {
        let key = self.clip.times.len();
        self.clip.times.push(run.now().seconds());
        for track in &mut self.clip.tracks {
            track.keys.push(UNSEEN);
        }
        let mut taken: BTreeMap<(String, Variant), usize> = BTreeMap::new();
        for piece in run.pieces(eye) {
            let in_steps = |value: f64| (value * STEPS).round() as u8;
            let variant = Variant {
                mesh: piece.mesh,
                translucency: in_steps(piece.look.translucency),
                luminosity: piece.look.luminosity.map(in_steps),
            };
            let is_seen = f64::from(variant.translucency) < STEPS;
            let Some(transform) = transform_of(&piece.world).filter(|_| is_seen) else { continue };
            let pool = match piece.origin {
                Origin::Part(part) => (format!("part_{part}"), variant),
                Origin::Particle { emitter } => (emitter.trim_start_matches("0x").into(), variant),
            };
            let count = taken.entry(pool.clone()).or_default();
            let track = match self.pools.get(&pool).and_then(|tracks| tracks.get(*count)) {
                Some(&track) => track,
                None => self.add_track(pool, &piece)?,
            };
            *count += 1;
            self.clip.tracks[track].keys[key] = transform;
        }
        self.check_size()
    }

    fn check_size(&self) -> Result<(), Error> {
        if (self.clip.tracks.len() + 1) * self.clip.times.len() > MAX_KEYS {
            return Err(Error::Limit(format!(
                "the baked clip is past the limit of {MAX_KEYS} keys. Lower `seconds` or `tick_rate`"
            )));
        }
        Ok(())
    }

    fn add_track(&mut self, pool: (String, Variant), piece: &Piece) -> Result<usize, Error> {
        self.check_size()?;
        let (node, track) = (self.scene.nodes.len(), self.clip.tracks.len());
        // Loaders find a channel's node by its name, so each needs its own.
        let mut added = Node::new(format!("{}_{node}", pool.0), Some(0), Some(self.mesh(pool.1)));
        if piece.facing != Facing::Fixed {
            added.extras.insert("facing".into(), json!(piece.facing));
        }
        self.scene.nodes.push(added);
        self.clip.tracks.push(Track { node, keys: vec![UNSEEN; self.clip.times.len()] });
        self.pools.entry(pool).or_default().push(track);
        Ok(track)
    }

    fn mesh(&mut self, variant: Variant) -> usize {
        let Scene { meshes, materials, .. } = &mut self.scene;
        *self.meshes.entry(variant).or_insert_with(|| {
            let mut mesh = meshes[variant.mesh].clone();
            for primitive in &mut mesh.primitives {
                let mut material = materials[primitive.material].clone();
                if variant.translucency > 0 {
                    let translucency = f64::from(variant.translucency) / STEPS;
                    make_translucent(&mut material.blend, &mut material.color[3], translucency);
                    material.alpha_cutoff = None;
                }
                if let Some(steps) = variant.luminosity {
                    material.luminosity = (f64::from(steps) / STEPS) as f32;
                }
                primitive.material = materials.len();
                materials.push(material);
            }
            meshes.push(mesh);
            meshes.len() - 1
        })
    }
}
