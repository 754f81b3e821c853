//! Decodes sounds to plain 16-bit samples.

use warpkit_scene::Sound;

use crate::Error;

const PCM_TAG: u16 = 1;
const MP3_TAG: u16 = 0x55;
/// Decoded, an MP3 can be a hundred times as large.
const MAX_MP3_BYTES: usize = 4 << 20;

/// Decoded audio, as signed 16-bit samples.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pcm {
    /// Samples per second in each channel.
    pub sample_rate: u32,
    /// The number of channels: 1 for mono, and 2 for stereo.
    pub channels: u16,
    /// The samples, with the channels interleaved.
    pub samples: Vec<i16>,
}

fn header_word(sound: &Sound, index: usize) -> u16 {
    sound.format.as_chunks().0.get(index).copied().map_or(0, u16::from_le_bytes)
}

/// Whether the sound's data is MPEG layer 3, and so can be saved unchanged as an `.mp3` file.
pub fn is_mp3(sound: &Sound) -> bool {
    header_word(sound, 0) == MP3_TAG
}

impl Pcm {
    /// Decodes 8-bit PCM, 16-bit PCM or MP3.
    pub fn of(sound: &Sound) -> Result<Self, Error> {
        let fail = |problem: String| Err(Error::new("PCM", format!("{} {problem}", sound.name)));
        let [tag, channels, rate_low, rate_high, .., bits] =
            [0, 1, 2, 3, 7].map(|index| header_word(sound, index));
        let mut pcm = Pcm {
            sample_rate: u32::from(rate_high) << 16 | u32::from(rate_low),
            channels,
            samples: Vec::new(),
        };
        match (tag, bits) {
            (PCM_TAG, 8) => {
                pcm.samples.extend(sound.data.iter().map(|&byte| (i16::from(byte) - 128) << 8))
            }
            (PCM_TAG, 16) => {
                pcm.samples.extend(sound.data.as_chunks().0.iter().copied().map(i16::from_le_bytes))
            }
            (MP3_TAG, _) if sound.data.len() > MAX_MP3_BYTES => {
                return fail(format!("is past the MP3 size limit of {MAX_MP3_BYTES} bytes"));
            }
            (MP3_TAG, _) => {
                let decoded = nanomp3::decode_all(&sound.data);
                let channels = decoded
                    .channels
                    .filter(|_| !decoded.format_changed)
                    .map_or(0, |channels| channels.num().into());
                pcm = Pcm { sample_rate: decoded.sample_rate, channels, samples: decoded.samples };
            }
            _ => {
                return fail(format!(
                    "has format {tag:#X} with {bits} bits, expected 8-bit or 16-bit PCM, or MP3"
                ));
            }
        }
        if pcm.channels == 0 || pcm.sample_rate == 0 {
            return fail("has no audio, or changes its format partway through".into());
        }
        Ok(pcm)
    }

    /// Encodes the samples as a 16-bit PCM sound, which [`wav`](crate::wav()) can write.
    pub fn to_sound(&self, name: &str) -> Sound {
        let block = self.channels.saturating_mul(2);
        let format = [
            &PCM_TAG.to_le_bytes()[..],
            &self.channels.to_le_bytes(),
            &self.sample_rate.to_le_bytes(),
            &self.sample_rate.saturating_mul(block.into()).to_le_bytes(),
            &block.to_le_bytes(),
            &16u16.to_le_bytes(),
        ];
        Sound::new(
            name,
            format.concat(),
            self.samples.iter().flat_map(|sample| sample.to_le_bytes()).collect(),
        )
    }
}
