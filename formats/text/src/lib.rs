//! Decodes text files as people and Windows editors save them. Every text format that warpkit reads
//! comes through here first.
//!
//! ```
//! let notepad = b"\xFF\xFEa\0\r\0\n\0b\0";
//! assert_eq!(warpkit_text::decode(notepad)?, "a\nb");
//! # Ok::<(), warpkit_text::Error>(())
//! ```

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// DOS editors end a file with this.
const END_OF_FILE: char = '\x1A';

/// A file is not valid in the encoding that it appears to use. The message names the first bad
/// line.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("line {line} is not {encoding} text. Save the file as UTF-8")]
pub struct Error {
    line: usize,
    encoding: &'static str,
}

/// Reads UTF-8 or UTF-16, with or without a byte order mark. Every line then ends in `\n`.
pub fn decode(bytes: &[u8]) -> Result<String, Error> {
    let (encoding, body) = detect(bytes);
    let (text, malformed) = encoding.decode_without_bom_handling(body);
    let text = tidy(&text);
    match text.find(|letter| letter == '\0' || (malformed && letter == char::REPLACEMENT_CHARACTER))
    {
        Some(place) => {
            Err(Error { line: text[..place].matches('\n').count() + 1, encoding: encoding.name() })
        }
        None => Ok(text),
    }
}

/// Like [`decode`], but reads anything else as Windows-1252. Use it for formats that are older than
/// UTF-8.
pub fn decode_old(bytes: &[u8]) -> String {
    let (encoding, body) = detect(bytes);
    let encoding =
        if encoding == UTF_8 && str::from_utf8(body).is_err() { WINDOWS_1252 } else { encoding };
    tidy(&encoding.decode_without_bom_handling(body).0)
}

/// Finds the known word that was probably meant, for an error message. Returns `None` if none is
/// close.
pub fn nearest<'a>(word: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let lower = word.to_lowercase();
    let scored = known.map(|known| (strsim::jaro_winkler(&lower, &known.to_lowercase()), known));
    scored
        .filter(|(score, _)| *score > 0.75)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, known)| known)
}

/// Fails if the bytes are the short text that Git LFS leaves in place of a file it has not fetched.
pub fn refuse_lfs_pointer(bytes: &[u8]) -> std::io::Result<()> {
    if bytes.starts_with(b"version https://git-lfs") {
        let problem = "it is a Git LFS pointer. Run `git lfs pull`";
        return Err(std::io::Error::new(std::io::ErrorKind::InvalidData, problem));
    }
    Ok(())
}

fn detect(bytes: &[u8]) -> (&'static Encoding, &[u8]) {
    // Without a byte order mark, the first letter shows the encoding, since all our formats start
    // in ASCII.
    match (Encoding::for_bom(bytes), bytes) {
        (Some((encoding, length)), _) => (encoding, &bytes[length..]),
        (None, [1..=127, 0, ..]) => (UTF_16LE, bytes),
        (None, [0, 1..=127, ..]) => (UTF_16BE, bytes),
        (None, _) => (UTF_8, bytes),
    }
}

fn tidy(text: &str) -> String {
    text.trim_end_matches(END_OF_FILE).replace("\r\n", "\n").replace('\r', "\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_ordinary_form_gives_the_same_text() {
        let utf16 =
            |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
        let forms: [Vec<u8>; 5] = [
            "\u{FEFF}a\r\né".into(),
            "a\ré\x1A".into(),
            utf16("\u{FEFF}a\r\né", u16::to_le_bytes),
            utf16("a\né", u16::to_le_bytes),
            utf16("a\né", u16::to_be_bytes),
        ];
        forms.iter().for_each(|form| assert_eq!(decode(form).unwrap(), "a\né"));
    }

    #[test]
    fn a_code_page_is_refused_by_line_unless_the_format_is_old() {
        assert_eq!(
            decode(b"a\n\xE9").unwrap_err().to_string(),
            "line 2 is not UTF-8 text. Save the file as UTF-8"
        );
        assert_eq!(decode_old(b"a\n\xE9"), "a\né");
    }
}
