//! Fonts, translated texts, and the conventions of a language.

use binrw::binrw;
use serde::Serialize;

use super::check::{CheckContext, Flaw};
use super::references::References;
use super::rules::Rules;
use super::{Bool8, List, MapC, WideText};
use crate::{Id, Kind};

/// A bitmap font. All of its measurements are in pixels.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Font {
    /// The record's own id.
    pub id: Id,
    /// The height of the tallest glyph, which is also the height of a line.
    pub greatest_height: u32,
    /// The width of the widest glyph.
    pub greatest_width: u32,
    /// The characters that the font has.
    pub glyphs: List<Glyph>,
    /// How far a glyph's outline reaches beyond the glyph, to the left and to the right.
    pub horizontal_border: u32,
    /// How far a glyph's outline reaches above and below the glyph.
    pub vertical_border: u32,
    /// The distance from the top of a line to its baseline.
    pub baseline: u32,
    /// The RenderSurface that holds the glyphs.
    pub image: Id,
    /// A RenderSurface with the glyphs' outlines in the same places, or 0.
    pub outline_image: Id,
}

/// Where one character lies in a font's image, and how it is spaced.
#[binrw]
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Glyph {
    /// The character, as a UTF-16 code unit.
    pub code: u16,
    /// The left edge of its rectangle in the image.
    pub x: u16,
    /// The top edge of its rectangle in the image.
    pub y: u16,
    /// The width of the rectangle.
    pub width: u8,
    /// The height of the rectangle.
    pub height: u8,
    /// The gap to the left of the rectangle.
    pub space_before: i8,
    /// The gap to the right of the rectangle.
    pub space_after: i8,
    /// The distance from the top of the line to the top of the rectangle.
    pub offset_down: i8,
}

impl Rules for Font {
    fn list_references(&self, references: &mut References) {
        references.add_all([self.image, self.outline_image], &[Kind::RenderSurface]);
    }

    fn check(&self, _: &CheckContext) -> Result<(), Flaw> {
        Ok(())
    }
}

/// Translated texts. Each key is the [`string_hash`](super::string_hash) of a name that is not stored.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct StringTable {
    /// The record's own id.
    pub id: Id,
    /// The version of the layout, which is 1 in the retail files.
    pub version: u32,
    /// The texts, by key.
    pub entries: MapC<StringEntry>,
}

/// One text of a [`StringTable`]. The game puts the value of a variable after each piece.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct StringEntry {
    /// Another StringTable in which this key must be looked up, or 0.
    pub table: Id,
    /// The pieces as they are stored, with their escapes.
    pub pieces: List<WideText>,
    /// The hash of each variable's name.
    pub variables: List<u32>,
    #[bw(calc = Bool8(variable_names.is_some()))]
    has_names: Bool8,
    /// The names of the variables, if they are stored.
    #[br(if(has_names.0))]
    pub variable_names: Option<List<WideText>>,
}

impl StringEntry {
    /// The pieces with their escapes resolved, as a player would read them.
    pub fn plain_pieces(&self) -> Vec<String> {
        self.pieces.iter().map(|piece| unescape(&piece.to_string())).collect()
    }
}

fn unescape(text: &str) -> String {
    let meaning = |escaped: char| match escaped {
        'n' => Some('\n'),
        'r' => Some('\r'),
        't' => Some('\t'),
        'q' => Some('"'),
        _ => r"[]!{}#\|^$".contains(escaped).then_some(escaped),
    };
    let (mut plain, mut rest) = (String::new(), text.chars().peekable());
    while let Some(character) = rest.next() {
        match rest.peek().copied().and_then(meaning) {
            Some(meant) if character == '\\' => {
                plain.push(meant);
                rest.next();
            }
            _ => plain.push(character),
        }
    }
    plain
}

impl Rules for StringTable {
    fn list_references(&self, references: &mut References) {
        let tables = self.entries.pairs.iter().map(|pair| pair.value.table);
        references.add_all(tables, &[Kind::StringTable]);
    }

    fn check(&self, _: &CheckContext) -> Result<(), Flaw> {
        Ok(())
    }
}

/// How a language writes numbers and takes text input. The record does not start with its id.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LanguageInfo {
    /// The version of the layout.
    pub version: i32,
    /// The base in which numbers are written.
    pub number_base: i16,
    /// The number of digits after the decimal separator.
    pub decimal_digits: i16,
    /// Whether a number below 1 starts with a zero.
    pub leading_zero: Bool8,
    /// The number of digits between two group separators.
    pub digits_in_group: i16,
    /// The characters that stand for the digits.
    pub numerals: WideText,
    /// What comes between the whole part of a number and its fraction.
    pub decimal_separator: WideText,
    /// What comes between groups of digits.
    pub group_separator: WideText,
    /// The pattern for a negative number.
    pub negative_format: WideText,
    /// Whether a noun is singular after 0, 1, -1, larger numbers and smaller numbers, in that order.
    pub is_singular: [Bool8; 5],
    /// The grammar letters for the start, the middle and the end of a treasure's name.
    pub treasure_letters: [WideText; 3],
    /// The grammar letters for a male and for a female player.
    pub player_letters: [WideText; 2],
    /// The look of the input method, with which players type characters that have no key.
    pub input_method: InputMethod,
    /// Whether lines break only at spaces.
    pub wraps_on_spaces: i32,
    /// Settings whose meaning is not known.
    pub further_settings: WideText,
    /// Flags whose meaning is not known.
    pub further_flags: u32,
}

/// The settings of a language's input method editor.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct InputMethod {
    /// Whether the editor is used.
    pub enabled: u32,
    /// The colours of the editor's symbol and of the text on it.
    pub symbol_colors: [u32; 2],
    /// The height of the symbol.
    pub symbol_height: u32,
    /// How translucent the symbol is.
    pub symbol_translucence: u32,
    /// Where the symbol is shown.
    pub symbol_placement: u32,
    /// The colours of the candidate list's background, border and text.
    pub candidate_colors: [u32; 3],
    /// The colours of text that is being composed: typed, chosen and converted, converted, chosen but
    /// not converted, and wrong.
    pub composition_colors: [u32; 5],
    /// How translucent the text that is being composed is.
    pub composition_translucence: u32,
    /// The colour of its letters.
    pub composition_text_color: u32,
    /// A word that holds filler in the retail files.
    pub other: u32,
}

impl Rules for LanguageInfo {
    fn list_references(&self, _: &mut References) {}

    fn check(&self, _: &CheckContext) -> Result<(), Flaw> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::super::decode::{encode, whole};
    use super::*;

    #[test]
    fn only_known_escapes_are_resolved() {
        assert_eq!(unescape(r"a\n\r\t\q\[\]\!\{\}\#\|\^\$"), "a\n\r\t\"[]!{}#|^$");
        assert_eq!(unescape(r"\\n C:\dir \"), r"\n C:\dir \");
    }

    #[test]
    fn the_names_of_variables_follow_their_flag() {
        let parts: [&[u8]; 4] = [
            &[0; 4],
            &[1, 0, 0, 0, 1, b'a', 0],
            &[1, 0, 0, 0, 7, 0, 0, 0],
            &[1, 1, 0, 0, 0, 1, b'N', 0],
        ];
        let entry: StringEntry = whole(&parts.concat()).unwrap();
        assert_eq!(entry.variable_names, Some(vec![WideText::from("N")].into()));
        assert_eq!(encode(&entry).unwrap(), parts.concat());
        let fault = whole::<StringEntry>(&[&parts[..3].concat()[..], &[2]].concat()).unwrap_err();
        assert_eq!(
            (fault.offset, fault.problem.starts_with("found 2, expected 0 or 1")),
            (19, true)
        );
    }
}
