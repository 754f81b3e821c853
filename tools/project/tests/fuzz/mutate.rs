//! Changes to bytes, lists and text that know what such data tends to hold.

use std::ops::Range;

use fastrand::Rng;

use crate::runner::Input;

const INTEGERS: &[u32] = &[
    0,
    1,
    2,
    3,
    4,
    8,
    61,
    62,
    0x7F,
    0x80,
    0xFF,
    0x100,
    0x7FFF,
    0x8000,
    0xFFFF,
    0x1_0000,
    0x7FFF_FFFF,
    0x8000_0000,
    0xFFFF_FFFE,
    0xFFFF_FFFF,
];
const REALS: &[f32] = &[
    0.0,
    -0.0,
    -1.0,
    1e-45,
    1e-38,
    1e-9,
    1e9,
    -1e19,
    1e30,
    f32::MAX,
    f32::MIN,
    f32::INFINITY,
    f32::NEG_INFINITY,
    f32::NAN,
];
const NUMBERS: &str = "0 1 -1 2 3 7 -0.0 0.001 0.5 39 256 1000 65536 1e9 -1e9 1e-45 1e-320 3e38 \
    -3e38 1e39 1e308 -1e308 1e999 nan inf -inf 2147483648 4294967295 4294967296 \
    9223372036854775807 18446744073709551615 0xFFFFFFFF";
const SCRAPS: &[&str] = &[
    "\"", "'", "\\", "{", "}", "[", "]", "(", ")", "=", ",", ";", "/*", "//", "#", "\r", "\0", "é",
    "\u{FEFF}", "\u{2003}", "null", "[]", "{}", "\"\"",
];

pub(crate) fn pick<'a, T>(rng: &mut Rng, items: &'a [T]) -> &'a T {
    &items[rng.usize(..items.len())]
}

/// Mostly short, and empty only in an empty whole.
fn span(rng: &mut Rng, length: usize) -> Range<usize> {
    let (start, most) = (rng.usize(..length.max(1)), 1 << rng.u8(..9));
    start..length.min(start + rng.usize(1..=most))
}

/// Empties, cuts, reorders or repeats.
pub(crate) fn list<T: Clone>(rng: &mut Rng, items: &mut Vec<T>) {
    let span = span(rng, items.len());
    match rng.u8(..6) {
        0 => items.truncate(rng.usize(..3)),
        1 => items.truncate(span.start),
        2 => drop(items.drain(span)),
        3 => items[span].reverse(),
        _ => drop(items.splice(span.end..span.end, items[span].to_vec())),
    }
}

/// Records are packed, so a field is known by its value and not by its alignment.
fn find_word(rng: &mut Rng, bytes: &[u8], fits: impl Fn(u32) -> bool) -> Option<(usize, u32)> {
    // Headers and counts come first.
    let end = if rng.u8(..3) == 0 { bytes.len().min(64) } else { bytes.len() };
    (0..200).find_map(|_| {
        let at = rng.usize(..end.max(1));
        let word = u32::from_le_bytes(*bytes[at..].first_chunk()?);
        fits(word).then_some((at, word))
    })
}

pub(crate) fn bytes(rng: &mut Rng, bytes: &mut Vec<u8>, other: &[u8]) {
    let is_real = |word| (1e-3..1e4).contains(&f32::from_bits(word).abs());
    let is_count = |word| (1..1 << 16).contains(&word);
    let is_id = |word: u32| (1..0x35).contains(&(word >> 24)) && word >> 16 & 0xFF == 0;
    let span = span(rng, bytes.len());
    let change = match rng.u8(..13) {
        0..3 => find_word(rng, bytes, is_real).map(|(at, _)| (at, pick(rng, REALS).to_bits())),
        3 => find_word(rng, bytes, is_count).map(|(at, _)| (at, *pick(rng, INTEGERS))),
        4 => find_word(rng, bytes, is_count).map(|(at, word)| (at, word - 1 + rng.u32(..3))),
        5 => find_word(rng, bytes, is_id)
            .zip(find_word(rng, other, is_id))
            .map(|((at, _), (_, id))| (at, id)),
        6 => find_word(rng, bytes, |_| true).map(|(at, _)| (at, *pick(rng, INTEGERS))),
        7 => return list(rng, bytes),
        8 => return drop(bytes.splice(span, other[self::span(rng, other.len())].to_vec())),
        // Some faults need a whole vector, or a whole mesh, to be huge or flat.
        9 => {
            let (size, first) = (*pick(rng, REALS), find_word(rng, bytes, is_real));
            let words = bytes[first.map_or(0, |first| first.0)..].as_chunks_mut().0.iter_mut();
            for word in words.take(2 << rng.u8(..9)).filter(|it| is_real(u32::from_le_bytes(**it)))
            {
                *word = (size * f32::from_le_bytes(*word).signum()).to_le_bytes();
            }
            return;
        }
        _ => None,
    };
    if let Some((at, word)) = change {
        bytes[at..at + 4].copy_from_slice(&word.to_le_bytes());
    } else if let Some(byte) = bytes.get_mut(span.start) {
        *byte = if rng.bool() { *byte ^ 1 << rng.u8(..8) } else { *pick(rng, INTEGERS) as u8 };
    }
}

/// Words, and the runs between them.
fn tokens(text: &str) -> Vec<&[u8]> {
    let is_word = |byte: u8| byte.is_ascii_alphanumeric() || b"._-".contains(&byte);
    text.as_bytes().chunk_by(|&a, &b| is_word(a) == is_word(b)).collect()
}

pub(crate) fn text(rng: &mut Rng, input: &mut Input, seeds: &[Input]) {
    let other = &pick(rng, seeds).bytes;
    let (own, foreign) = (String::from_utf8_lossy(&input.bytes), String::from_utf8_lossy(other));
    let (mut parts, words) = (tokens(&own), tokens(&foreign));
    let is_number = |part: &[u8]| matches!(part, [b'0'..=b'9' | b'-', ..]);
    let is_name = |part: &[u8]| part[0].is_ascii_alphabetic();
    let find = |rng: &mut Rng, parts: &[&[u8]], fits: fn(&[u8]) -> bool| {
        (0..50).map_while(|_| rng.choice(0..parts.len())).find(|&at| fits(parts[at]))
    };
    let nest = pick(rng, &["[", "{", "(", "a{", "{a=", "{\"a\":", "a."]).repeat(1 << rng.u8(..15));
    match rng.u8(..20) {
        0..8 => {
            let first = find(rng, &parts, is_number).unwrap_or(0);
            let number = pick(rng, &Vec::from_iter(NUMBERS.split(' '))).as_bytes();
            let numbers = parts[first..].iter_mut().filter(|part| is_number(part));
            numbers.take(*pick(rng, &[1, 1, 1, 1, 3, 12])).for_each(|part| *part = number);
        }
        8..11 => {
            if let Some((at, from)) = find(rng, &parts, is_name).zip(find(rng, &words, is_name)) {
                parts[at] = words[from];
            }
        }
        11..16 => {
            parts = own.split_inclusive('\n').map(str::as_bytes).collect();
            match rng.choice(Vec::from_iter(foreign.split_inclusive('\n'))) {
                Some(line) if rng.bool() => {
                    parts.insert(rng.usize(..=parts.len()), line.as_bytes())
                }
                _ => list(rng, &mut parts),
            }
        }
        16 => parts.insert(rng.usize(..=parts.len()), pick(rng, SCRAPS).as_bytes()),
        17 => parts.insert(rng.usize(..=parts.len()), nest.as_bytes()),
        18 => {
            let orders: [fn(u16) -> [u8; 2]; 2] = [u16::to_le_bytes, u16::to_be_bytes];
            let order = *pick(rng, &orders);
            input.bytes = own.encode_utf16().flat_map(order).collect();
            return;
        }
        _ => return bytes(rng, &mut input.bytes, other),
    }
    input.bytes = parts.concat();
}
