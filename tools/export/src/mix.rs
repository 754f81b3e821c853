//! Several sounds to one.

use crate::{Error, Pcm};

/// Over all channels: 25 minutes of mono at 44,100 Hz.
const MAX_SAMPLES: f64 = (1 << 26) as f64;

/// A sound that starts on the sample nearest to `start`, in seconds.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Voice<'a> {
    pub pcm: &'a Pcm,
    pub start: f64,
    pub gain: f64,
}

impl<'a> Voice<'a> {
    pub fn new(pcm: &'a Pcm, start: f64, gain: f64) -> Self {
        Self { pcm, start, gain }
    }

    pub fn end(&self) -> f64 {
        self.start + self.length() as f64 / f64::from(self.pcm.sample_rate)
    }

    fn length(&self) -> usize {
        self.pcm.samples.len() / usize::from(self.pcm.channels.max(1))
    }

    /// Between two stored samples it draws a straight line.
    fn sample(&self, place: f64, channel: usize) -> f64 {
        let channels = usize::from(self.pcm.channels.max(1));
        let stored = |index: usize| {
            self.pcm
                .samples
                .get(index * channels + channel % channels)
                .map_or(0.0, |&sample| f64::from(sample))
        };
        let (before, after) = (stored(place as usize), stored(place as usize + 1));
        self.gain * (before + (after - before) * place.fract())
    }
}

/// What is heard from `seconds.start` to `seconds.end`, at the highest rate and channel count among
/// the voices. A sum that is too loud is clipped.
pub fn mix(voices: &[Voice], seconds: std::ops::Range<f64>) -> Result<Pcm, Error> {
    let sample_rate = voices.iter().map(|voice| voice.pcm.sample_rate).max().unwrap_or(11_025);
    let channels = voices.iter().map(|voice| voice.pcm.channels).fold(1, u16::max);
    let (rate, width) = (f64::from(sample_rate), usize::from(channels));
    let first = (seconds.start * rate).round();
    let length = (seconds.end * rate).round() - first;
    if length * f64::from(channels) > MAX_SAMPLES {
        return Err(Error::new(
            "the mix",
            format!("it is past the audio limit of {MAX_SAMPLES} samples"),
        ));
    }
    let mut sums = vec![0f32; length as usize * width];
    for voice in voices {
        let (start, step) =
            ((voice.start * rate).round() - first, f64::from(voice.pcm.sample_rate) / rate);
        let heard = sums
            .chunks_mut(width)
            .enumerate()
            .skip(start as usize)
            .map(|(index, sums)| ((index as f64 - start) * step, sums));
        for (place, sums) in heard.take_while(|(place, _)| *place < voice.length() as f64) {
            sums.iter_mut()
                .enumerate()
                .for_each(|(channel, sum)| *sum += voice.sample(place, channel) as f32);
        }
    }
    Ok(Pcm {
        sample_rate,
        channels,
        samples: sums.into_iter().map(|sum| sum.round() as i16).collect(),
    })
}
