//! Chimes for entering and leaving, and the drone between them. All are in D, so they can overlap.

use std::f64::consts::TAU;

use warpkit_dat::Id;
use warpkit_dat::records::{Bytes, SoundEntry, SoundNode, SoundTable, Wave};

use super::{Records, encoded, ids};

const SAMPLE_RATE: u32 = 11_025;
/// The loudest sample, as a share of full scale. It leaves room to mix.
const PEAK: f64 = 0.6;
/// The client starts the drone again after this many seconds.
const LOOP_SECONDS: f64 = 2.975;
const DRONE_SECONDS: f64 = 3.01;

pub(super) fn add(records: &mut Records) {
    let node = |key, wave| SoundNode {
        key,
        entries: vec![SoundEntry { wave, priority: 0.9, probability: 1.0, volume: 1.0 }].into(),
        ..SoundNode::default()
    };
    let children = vec![
        node(SoundTable::ENTER_PORTAL, ids::ENTER_WAVE),
        node(SoundTable::EXIT_PORTAL, ids::EXIT_WAVE),
    ];
    let root = SoundNode { children: children.into(), ..SoundNode::default() };
    let rising = [293.66, 440.0, 587.33, 659.26, 880.0];
    let falling = [880.0, 739.99, 587.33, 440.0, 293.66];
    records.portal.extend([
        encoded(ids::UI_SOUNDS, &SoundTable { id: ids::UI_SOUNDS, root }),
        wave(ids::ENTER_WAVE, 1.11, 0.3, |time| chime(&rising, time)),
        wave(ids::EXIT_WAVE, 1.12, 0.3, |time| chime(&falling, time)),
        wave(ids::DRONE_WAVE, DRONE_SECONDS, DRONE_SECONDS - LOOP_SECONDS, drone),
    ]);
}

/// Bells of these pitches, in hertz, struck one after another.
pub(super) fn chime(pitches: &[f64], time: f64) -> f64 {
    let bell = |(order, pitch): (usize, &f64)| {
        let age = (time - 0.085 * order as f64).max(0.0);
        let (phase, decay) = (TAU * pitch * age, libm::exp(-4.0 * age));
        (age / 0.015).min(1.0) * decay * libm::sin(phase + 0.8 * decay * libm::sin(2.0 * phase))
    };
    pitches.iter().enumerate().map(bell).sum()
}

/// Each voice has a whole number of cycles in one loop, and the ends fade across the overlap, so
/// repeats join up.
fn drone(time: f64) -> f64 {
    // Each voice's cycles per loop, and its gain. Voices that are close in pitch beat slowly.
    let voices = [(218, 1.0), (437, 0.7), (438, 0.3), (655, 0.4), (657, 0.2), (981, 0.12)];
    let phase = TAU * time / LOOP_SECONDS;
    let voice = |&(cycles, gain): &(u16, f64)| gain * libm::sin(phase * f64::from(cycles));
    voices.iter().map(voice).sum::<f64>() * (time / (DRONE_SECONDS - LOOP_SECONDS)).min(1.0)
}

/// 16-bit mono PCM that fades out over its last `fade` seconds.
pub(super) fn wave(id: Id, seconds: f64, fade: f64, signal: impl Fn(f64) -> f64) -> (Id, Vec<u8>) {
    let rate = f64::from(SAMPLE_RATE);
    let samples: Vec<f64> = (0..(seconds * rate).round() as u32)
        .map(|index| f64::from(index) / rate)
        .map(|time| signal(time) * ((seconds - time) / fade).min(1.0))
        .collect();
    let loudest = samples.iter().map(|sample| sample.abs()).fold(0.0, f64::max);
    let gain = PEAK * f64::from(i16::MAX) / loudest;
    let data = samples.iter().flat_map(|sample| ((sample * gain).round() as i16).to_le_bytes());
    encoded(id, &Wave { id, header: header(), data: Bytes(data.collect()) })
}

/// A WAVEFORMATEX.
fn header() -> Bytes {
    let [pcm, channels, block_align, bits, extra_bytes] = [1, 1, 2, 16, 0].map(u16::to_le_bytes);
    let [rate, byte_rate] = [SAMPLE_RATE, 2 * SAMPLE_RATE].map(u32::to_le_bytes);
    Bytes([&pcm[..], &channels, &rate, &byte_rate, &block_align, &bits, &extra_bytes].concat())
}
