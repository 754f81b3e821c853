//! Writes clips and scrolling textures as animations.

use gltf_json::animation::{Channel, Interpolation, Property, Sampler, Target};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Accessor, Animation, Index};
use serde_json::{Value, json};
use warpkit_scene::{Clip, Scroll, Transform};

use super::{Document, extras, index};

/// In seconds. A texture that has not scrolled back to its start by then jumps when the animation
/// loops.
const LONGEST_SCROLL_LOOP: u32 = 1000;

impl Document<'_> {
    pub(super) fn add_clips(&mut self) {
        for clip in
            self.scene.clips.iter().filter(|clip| !clip.tracks.is_empty() && !clip.times.is_empty())
        {
            let animation = self.clip(clip);
            self.root.push(animation);
        }
    }

    fn clip(&mut self, clip: &Clip) -> Animation {
        // A glTF animation ends on its last key, so each track gets one more at the clip's end.
        let repeats_last = clip.times.last().is_some_and(|&last| last < clip.duration);
        let input =
            self.times(clip.times.iter().copied().chain(repeats_last.then_some(clip.duration)));
        let interpolation =
            Valid(if clip.smooth { Interpolation::Linear } else { Interpolation::Step });
        let mut facts = clip.extras.clone();
        if let Some(name) = &clip.readable_name {
            facts.insert("readable_name".into(), json!(name));
        }
        let hooks = clip.markers.iter().map(|marker| {
            let mut hook = marker.detail.clone();
            if let Some(fields) = hook.as_object_mut() {
                fields.insert("time".into(), json!(clip.times[marker.key]));
            }
            hook
        });
        if !clip.markers.is_empty() {
            facts.insert("hooks".into(), hooks.collect());
        }
        let mut animation = Animation {
            name: Some(clip.name.clone()),
            channels: Vec::new(),
            samplers: Vec::new(),
            extensions: None,
            extras: extras(&facts),
        };
        for track in &clip.tracks {
            let end = clip.arrivals.get(&track.node).or(track.keys.last());
            let keys: Vec<&Transform> =
                track.keys.iter().chain(end.filter(|_| repeats_last)).collect();
            let translations =
                self.keys(&keys.iter().map(|key| key.translation).collect::<Vec<_>>());
            let rotations = self.keys(&keys.iter().map(|key| key.rotation).collect::<Vec<_>>());
            let scales: Vec<[f32; 3]> = keys.iter().map(|key| key.scale).collect();
            let rescales =
                scales.iter().any(|&scale| scale != self.scene.nodes[track.node].transform.scale);
            let mut outputs =
                vec![(Property::Translation, translations), (Property::Rotation, rotations)];
            if rescales {
                outputs.push((Property::Scale, self.keys(&scales)));
            }
            for (path, output) in outputs {
                let sampler = index(animation.samplers.len());
                let target = Target {
                    node: index(track.node),
                    path: Valid(path),
                    extensions: None,
                    extras: None,
                };
                animation.samplers.push(Sampler {
                    input,
                    output,
                    interpolation,
                    extensions: None,
                    extras: None,
                });
                animation.channels.push(Channel {
                    sampler,
                    target,
                    extensions: None,
                    extras: None,
                });
            }
        }
        animation
    }

    /// A MotionTable plays the same frames in many motions, which then share an accessor.
    fn keys<const N: usize>(&mut self, values: &[[f32; N]]) -> Index<Accessor> {
        let bits = (N, values.as_flattened().iter().map(|value| value.to_bits()).collect());
        let accessor =
            self.shared_keys.get(&bits).copied().unwrap_or_else(|| self.floats(values, None));
        self.shared_keys.insert(bits, accessor);
        accessor
    }

    /// Times must rise strictly, even where 32 bits cannot tell two apart.
    fn times(&mut self, times: impl Iterator<Item = f64>) -> Index<Accessor> {
        let mut earliest = 0.0f32;
        let rising = times.map(|time| {
            let time = (time as f32).clamp(earliest, earliest.max(f32::MAX / 2.0));
            earliest = time.next_up();
            [time]
        });
        self.bounded_floats(&rising.collect::<Vec<_>>(), None)
    }

    /// One animation that moves every scrolling texture, through KHR_animation_pointer.
    pub(super) fn scroll_animation(&mut self) -> Option<Value> {
        let materials = self.scene.materials.iter().enumerate();
        let scrolling: Vec<(usize, Scroll)> = materials
            .filter_map(|(number, material)| Some((number, material.texture.and(material.scroll)?)))
            .collect();
        if scrolling.is_empty() {
            return None;
        }
        let is_whole = |turns: f64| (turns - turns.round()).abs() < 1e-4;
        let closes = |seconds: &f64| {
            scrolling
                .iter()
                .flat_map(|(_, scroll)| scroll.rate)
                .all(|rate| is_whole(rate * seconds))
        };
        let seconds = (1..LONGEST_SCROLL_LOOP)
            .map(f64::from)
            .find(closes)
            .unwrap_or(LONGEST_SCROLL_LOOP.into());
        let input = self.times([0.0, seconds].into_iter());
        let (mut samplers, mut channels) = (Vec::new(), Vec::new());
        for (number, scroll) in scrolling {
            let start = scroll.offset(0.0);
            let output = self.floats(
                &[start, [0, 1].map(|axis| start[axis] + (scroll.rate[axis] * seconds) as f32)],
                None,
            );
            let emissive =
                self.root.materials[number].emissive_texture.as_ref().map(|_| "emissiveTexture");
            for slot in ["pbrMetallicRoughness/baseColorTexture"].into_iter().chain(emissive) {
                let pointer =
                    format!("/materials/{number}/{slot}/extensions/KHR_texture_transform/offset");
                let target = json!({ "path": "pointer", "extensions": { "KHR_animation_pointer": { "pointer": pointer } } });
                channels.push(json!({ "sampler": samplers.len(), "target": target }));
            }
            samplers.push(json!({ "input": input, "output": output, "interpolation": "LINEAR" }));
        }
        Some(json!({ "name": "scroll", "channels": channels, "samplers": samplers }))
    }
}
