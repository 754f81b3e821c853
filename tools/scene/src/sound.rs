//! Sounds, as they are stored.

/// A piece of audio, in the encoding that the game stores it in.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sound {
    /// The name by which a [`SoundCue`] refers to the sound.
    pub name: String,
    /// The bytes of the WAVEFORMATEX structure that describes the encoding.
    pub format: Vec<u8>,
    /// The encoded audio.
    pub data: Vec<u8>,
}

impl Sound {
    /// Creates a sound from its format and its audio, without checking either.
    pub fn new(name: impl Into<String>, format: Vec<u8>, data: Vec<u8>) -> Self {
        Self { name: name.into(), format, data }
    }
}

/// A sound that an effect plays.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct SoundCue {
    /// The name of the [`Sound`].
    pub sound: String,
    /// The factor on the amplitude. At 1 the sound plays as it is stored.
    pub volume: f32,
}

impl SoundCue {
    /// Creates a cue that plays the named sound at this volume.
    pub fn new(sound: impl Into<String>, volume: f32) -> Self {
        Self { sound: sound.into(), volume }
    }
}
