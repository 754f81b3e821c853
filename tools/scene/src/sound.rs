//! Sounds, as they are stored.

#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sound {
    pub name: String,
    /// A whole WAVEFORMATEX.
    pub format: Vec<u8>,
    pub data: Vec<u8>,
}

impl Sound {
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
    /// A linear gain.
    pub volume: f32,
}

impl SoundCue {
    pub fn new(sound: impl Into<String>, volume: f32) -> Self {
        Self { sound: sound.into(), volume }
    }
}
