//! Matches the words of a query against ids and names.

use std::cell::LazyCell;
use std::cmp::Reverse;

use anyhow::Result;
use warpkit_dat::Key;
use warpkit_import::Asset;

use super::names::Name;
use super::ranges::IdRange;

/// Names that did not match are listed only until a match has this many.
const NAMES_LISTED: usize = 20;

struct Word {
    lower_case: String,
    /// The id that the whole word spells, perhaps without its leading zero.
    key: Option<Key>,
    /// Most words cannot be part of a record's id, which saves spelling out a million ids.
    fits_an_id: bool,
}

pub(super) struct Words(Vec<Word>);

impl Words {
    /// Separates the words to look for from those that are ranges of ids.
    pub(super) fn parse(texts: &[String]) -> Result<(Self, Vec<IdRange>)> {
        let (mut words, mut ranges) = (Vec::new(), Vec::new());
        for text in texts {
            let lower_case = Vec::from_iter(text.split_whitespace()).join(" ").to_lowercase();
            if IdRange::is_meant_by(&lower_case) {
                ranges.push(IdRange::parse(text)?);
            } else if !lower_case.is_empty() {
                let fits_an_id =
                    lower_case.chars().all(|it| it.is_ascii_hexdigit() || "lx:".contains(it));
                words.push(Word { key: text.parse().ok(), fits_an_id, lower_case });
            }
        }
        Ok((Self(words), ranges))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether each word is in the asset's id or in one of its names.
    pub(super) fn all_match<'n, Names: Iterator<Item = &'n Name>>(
        &self,
        asset: &Asset,
        names: impl Fn() -> Names,
    ) -> bool {
        let id = LazyCell::new(|| asset.to_string().to_lowercase());
        self.0.iter().all(|word| {
            let is_in_id = match asset {
                Asset::Record(key) => {
                    word.key == Some(*key) || (word.fits_an_id && id.contains(&word.lower_case))
                }
                _ => id.contains(&word.lower_case.replace('\\', "/")),
            };
            is_in_id || names().any(|name| name.lower_case.contains(&word.lower_case))
        })
    }

    /// Puts the names that hold the most words first. Also returns how many names it left out.
    pub(super) fn best_first<'n>(
        &self,
        names: impl Iterator<Item = &'n Name>,
    ) -> (Vec<String>, usize) {
        let words_in = |name: &Name| {
            self.0.iter().filter(|word| name.lower_case.contains(&word.lower_case)).count()
        };
        let mut scored = Vec::from_iter(names.map(|name| (words_in(name), name)));
        scored.sort_by_key(|&(score, _)| Reverse(score));
        let matched = scored.partition_point(|&(score, _)| score > 0);
        let (listed, rest) = scored.split_at(matched.max(NAMES_LISTED).min(scored.len()));
        (listed.iter().map(|(_, name)| name.text.clone()).collect(), rest.len())
    }
}
