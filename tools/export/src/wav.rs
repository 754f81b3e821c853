//! Writes WAV files.

use warpkit_scene::Sound;

use crate::Error;

/// Encodes a WAV file. The sound's samples and its format header are copied unchanged.
pub fn wav(sound: &Sound) -> Result<Vec<u8>, Error> {
    let mut body = b"WAVE".to_vec();
    append_chunk(&mut body, b"fmt ", &sound.format)?;
    append_chunk(&mut body, b"data", &sound.data)?;
    let mut file = Vec::new();
    append_chunk(&mut file, b"RIFF", &body)?;
    Ok(file)
}

fn append_chunk(out: &mut Vec<u8>, name: &[u8; 4], payload: &[u8]) -> Result<(), Error> {
    let length = u32::try_from(payload.len()).map_err(|_| Error::new("WAV", "it is over 4 GiB"))?;
    out.extend_from_slice(name);
    out.extend_from_slice(&length.to_le_bytes());
    out.extend_from_slice(payload);
    out.resize(out.len().next_multiple_of(2), 0);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn odd_data_is_padded_outside_its_own_length() {
        let file = wav(&Sound::new("", vec![7; 2], vec![1, 2, 3])).unwrap();
        assert_eq!(file, b"RIFF\x1A\0\0\0WAVEfmt \x02\0\0\0\x07\x07data\x03\0\0\0\x01\x02\x03\0");
    }
}
