//! Parses the ranges of ids and of image sizes in a query.

use std::ops::RangeInclusive;

use anyhow::{Context, Result, ensure};
use warpkit_dat::Key;

/// Reads `A`, `A..B` or `A..=B`, where either end can be left out.
fn range(text: &str, number: impl Fn(&str) -> Result<u32>) -> Result<RangeInclusive<u32>> {
    let Some((first, last)) = text.split_once("..") else {
        let only = number(text.trim())?;
        return Ok(only..=only);
    };
    let first = if first.trim().is_empty() { 0 } else { number(first.trim())? };
    let last = match last.strip_prefix('=') {
        Some(included) => Some(number(included.trim())?),
        None if last.trim().is_empty() => Some(u32::MAX),
        None => number(last.trim())?.checked_sub(1),
    };
    let last = last.filter(|&last| last >= first).with_context(|| {
        format!("the range {text:?} is empty. `A..B` stops before B, and `A..=B` includes it")
    })?;
    Ok(first..=last)
}

pub(super) struct IdRange {
    pub ids: RangeInclusive<u32>,
    /// Whether it was written with `cell:`.
    pub is_of_cells: bool,
}

impl IdRange {
    /// Whether a word has an id at one end of `..`, unlike a text such as `wait...`.
    pub(super) fn is_meant_by(word: &str) -> bool {
        word.split_once("..").is_some_and(|(first, last)| {
            [first, last.trim_start_matches('=')].iter().any(|end| end.parse::<Key>().is_ok())
        })
    }

    pub(super) fn parse(text: &str) -> Result<Self> {
        let id = |end: &str| Ok(end.parse::<Key>().map_err(anyhow::Error::msg)?.id().0);
        let ids = range(text, id).with_context(|| {
            format!("{text:?} is not a range of ids like 0x06000000..0x06001000")
        })?;
        Ok(Self { ids, is_of_cells: text.to_lowercase().contains("cell:") })
    }
}

pub(super) struct SizeRange {
    widths: RangeInclusive<u32>,
    heights: RangeInclusive<u32>,
}

impl SizeRange {
    pub(super) fn parse(text: &str) -> Result<Self> {
        let pixels = |side: &str| {
            side.parse().ok().with_context(|| format!("{side:?} is not a number of pixels"))
        };
        let parse = || {
            let sides = Vec::from_iter(text.split(['x', 'X', '×']));
            ensure!(sides.len() == 2, "it needs one `x`, between the width and the height");
            Ok(Self { widths: range(sides[0], pixels)?, heights: range(sides[1], pixels)? })
        };
        parse().with_context(|| format!("{text:?} is not a size like 32x32 or 256..x..=64"))
    }

    pub(super) fn contains(&self, width: u32, height: u32) -> bool {
        self.widths.contains(&width) && self.heights.contains(&height)
    }
}
