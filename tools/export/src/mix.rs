//! Mixes several sounds into one.

use crate::{Error, Pcm};

/// The limit over all channels, which allows 25 minutes of mono at 44,100 Hz.
const MAX_SAMPLES: f64 = (1 << 26) as f64;

/// One sound in a mix. It begins on the sample that is nearest to its start time.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Voice<'a> {
    /// The samples to play.
    pub pcm: &'a Pcm,
    /// When the sound starts, in seconds.
    pub start: f64,
    /// The factor that each sample is multiplied by.
    pub gain: f64,
}

impl<'a> Voice<'a> {
    /// Plays `pcm` from `start` seconds on, with each sample multiplied by `gain`.
    pub fn new(pcm: &'a Pcm, start: f64, gain: f64) -> Self {
        Self { pcm, start, gain }
    }

    /// When the sound ends, in seconds.
    pub fn end(&self) -> f64 {
        self.start + self.length() as f64 / f64::from(self.pcm.sample_rate)
    }

    fn length(&self) -> usize {
        self.pcm.samples.len() / usize::from(self.pcm.channels.max(1))
    }

    /// Interpolates linearly between the stored samples.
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

/// Mixes what is heard during a range of time. The result has the highest sample rate and the most
/// channels of any voice. Samples that are too loud are clipped.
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
            for (channel, sum) in sums.iter_mut().enumerate() {
                *sum += voice.sample(place, channel) as f32;
            }
        }
    }
    Ok(Pcm {
        sample_rate,
        channels,
        samples: sums.into_iter().map(|sum| sum.round() as i16).collect(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pcm(sample_rate: u32, channels: u16, samples: &[i16]) -> Pcm {
        Pcm { sample_rate, channels, samples: samples.into() }
    }

    #[test]
    fn voices_add_up_from_their_starts_and_are_clipped() {
        let sound = pcm(10, 1, &[100, 30_000, 30_000]);
        let voices = [Voice::new(&sound, 0.0, 1.0), Voice::new(&sound, 0.1, 0.5)];
        assert_eq!(mix(&voices, 0.0..0.5).unwrap().samples, [100, 30_050, i16::MAX, 15_000, 0]);
        assert_eq!(mix(&voices, 0.3..0.5).unwrap().samples, [15_000, 0]);
    }

    #[test]
    fn a_slow_mono_voice_is_interpolated_onto_both_channels() {
        let (slow, stereo) = (pcm(1, 1, &[0, 100]), pcm(2, 2, &[1, 2]));
        let voices = [Voice::new(&slow, 0.0, 1.0), Voice::new(&stereo, 0.0, 1.0)];
        assert_eq!(mix(&voices, 0.0..1.5).unwrap(), pcm(2, 2, &[1, 2, 50, 50, 100, 100]));
    }

    #[test]
    fn a_mix_of_many_hours_is_refused() {
        assert!(mix(&[], 0.0..1e6).unwrap_err().to_string().contains("audio limit"));
    }
}
