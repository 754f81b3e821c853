//! Spells out the characters that would control a terminal, or hide or reorder its text.

use std::fmt;
use std::io::{self, Write};

fn is_hazard(letter: char) -> bool {
    letter.is_control()
        || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

fn spelt_out(text: &str, kept: &[char], spell: fn(char) -> String) -> String {
    let mut shown = String::with_capacity(text.len());
    for letter in text.chars() {
        if is_hazard(letter) && !kept.contains(&letter) {
            shown += &spell(letter);
        } else {
            shown.push(letter);
        }
    }
    shown
}

fn as_in_reports(letter: char) -> String {
    letter.escape_default().to_string()
}

/// The text on one line.
pub(crate) fn visible(text: &str) -> String {
    spelt_out(text, &[], as_in_reports)
}

/// A writer that lets no such character through, apart from the line breaks and tabs of a document.
pub(crate) struct Escaping<W> {
    out: W,
    spell: fn(char) -> String,
}

impl<W: Write> Escaping<W> {
    pub(crate) fn text(out: W) -> Self {
        Self { out, spell: as_in_reports }
    }

    /// JSON itself escapes only the first 32 control characters.
    pub(crate) fn json(out: W) -> Self {
        Self { out, spell: |letter| format!("\\u{:04x}", u32::from(letter)) }
    }
}

/// The parts of a format string, and the text of its arguments, in order.
#[derive(Default)]
struct Pieces(Vec<String>);

impl fmt::Write for Pieces {
    fn write_str(&mut self, piece: &str) -> fmt::Result {
        self.0.push(piece.into());
        Ok(())
    }
}

impl<W: Write> Write for Escaping<W> {
    /// Each call must bring whole characters.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes.iter().all(|byte| matches!(byte, b' '..=b'~' | b'\n')) {
            return self.out.write(bytes);
        }
        let shown = spelt_out(&String::from_utf8_lossy(bytes), &['\n', '\t'], self.spell);
        self.out.write_all(shown.as_bytes()).map(|()| bytes.len())
    }

    /// Formatted text may hold a name from outside, so it can break the line only at its end, or
    /// where the format string itself goes on to indent an argument.
    fn write_fmt(&mut self, arguments: fmt::Arguments) -> io::Result<()> {
        if let Some(literal) = arguments.as_str() {
            return self.write_all(literal.as_bytes());
        }
        let mut pieces = Pieces::default();
        fmt::write(&mut pieces, arguments).map_err(io::Error::other)?;
        let mut shown = String::new();
        for (index, piece) in pieces.0.iter().enumerate() {
            let unindented = piece.trim_end_matches(' ');
            let may_break = index + 1 == pieces.0.len() || unindented.len() < piece.len();
            let line = unindented.strip_suffix('\n').filter(|_| may_break).unwrap_or(piece);
            shown += &visible(line);
            shown += &piece[line.len()..];
        }
        self.out.write_all(shown.as_bytes())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_format_string_breaks_a_line() {
        let (mut shown, name) = (Vec::new(), String::from("a\n  b\n"));
        writeln!(Escaping::text(&mut shown), "next:\n  {name}").unwrap();
        assert_eq!(shown, b"next:\n  a\\n  b\\n\n");
    }
}
