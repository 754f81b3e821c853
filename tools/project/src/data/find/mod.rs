//! Searches a source by name, id, type, image size and use, for the command `find`.
//!
//! ```
//! use warpkit_project::find::{Index, Query};
//! use warpkit_project::{Options, Source};
//!
//! let folder = tempfile::tempdir()?;
//! warpkit_project::write_sample(folder.path())?;
//! let source = Source::open(folder.path(), Options::default())?;
//!
//! let mut query = Query::default();
//! query.words = vec!["portalspace".into(), "background".into()];
//! let found = Index::new(&source).find(&query)?;
//! assert_eq!(found.entries[0].kind, "Setup");
//! # Ok::<(), warpkit_project::Error>(())
//! ```

mod catalogue;
mod lazy;
mod names;
mod names_file;
mod ranges;
mod table;
mod users;
mod words;

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;
use serde::Serialize;
use warpkit_dat::Kind;
use warpkit_import::{Asset, Media, MediaReader, Referrer, Source, search};

use self::catalogue::{Catalogue, Position};
use self::lazy::Lazy;
use self::names::{Name, Names};
use self::ranges::{IdRange, SizeRange};
use self::users::{FileUsers, RecordUsers};
use self::words::Words;
use super::inspect::{as_text, type_named};

/// What to search for. An asset must meet every condition that is set.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Query {
    /// Each word must be a part of the id or of one of the names, in any letter case. A word that
    /// is a range of ids acts like [`Query::ids`].
    pub words: Vec<String>,
    /// The asset must have one of these types, unless the list is empty.
    pub types: Vec<String>,
    /// A range of ids: `A..B` leaves out `B`, and `A..=B` includes it. Either end can be left open.
    pub ids: Option<String>,
    /// An image's size, such as `32x32`. Each side can be a range, as in `256..x..=64`.
    pub size: Option<String>,
    /// The name of a record or a file that the asset must use, directly or through others.
    pub uses: Option<String>,
    /// How many references [`Query::uses`] may follow in a row. `None` sets no limit.
    pub depth: Option<u32>,
    /// The number of matches to pass over before the first one that is returned.
    pub skip: usize,
    /// The most matches to return.
    pub limit: Option<usize>,
}

/// The result of a search.
#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Found {
    /// The number of matches, including those outside the page that was asked for.
    pub total: usize,
    /// The records in the order of their ids, and then the Division files. With [`Query::uses`],
    /// the most direct users come first.
    pub entries: Vec<Match>,
    /// Messages about the files and directories that could not be read, and so were not searched.
    pub damage: Vec<String>,
}

/// A record or a file that was found.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Match {
    /// The asset, as other commands accept it.
    #[serde(rename = "id", serialize_with = "as_text")]
    pub asset: Asset,
    /// The name of its type.
    #[serde(rename = "type")]
    pub kind: &'static str,
    /// All of its names that matched a word, with the best first, and then some of the others.
    pub names: Vec<String>,
    /// How many names were left out. A table can have thousands.
    pub more_names: usize,
    /// The least number of references that lead from it to the asset of [`Query::uses`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth: Option<u32>,
    /// An image's size and format, or a sound's length and format. It is not part of the stable
    /// interface, though its keys in JSON are.
    #[doc(hidden)]
    #[serde(flatten)]
    pub media: Option<Media>,
}

/// An asset that has met the conditions so far, and its depth if the query has one.
type Candidate = (Position, Option<u32>);

/// Answers queries about one source. It reads each part of the source when a query first needs it,
/// and keeps what it learnt for later queries. Threads can share an index.
///
/// Damaged records and files are skipped, and counted in the source's notes.
pub struct Index<'a> {
    source: &'a Source,
    catalogue: Lazy<Catalogue<'a>>,
    stored_names: Lazy<Names>,
    added_names: Names,
    record_users: Lazy<RecordUsers>,
    /// These are kept apart, because finding an image's palette means reading past its pixels.
    palette_users: Lazy<RecordUsers>,
    file_users: Lazy<FileUsers>,
}

impl<'a> Index<'a> {
    /// Makes an index without reading anything.
    pub fn new(source: &'a Source) -> Self {
        Self {
            source,
            catalogue: Lazy::new(),
            stored_names: Lazy::new(),
            added_names: Names::default(),
            record_users: Lazy::new(),
            palette_users: Lazy::new(),
            file_users: Lazy::new(),
        }
    }

    /// Adds the names in a CSV, TSV or JSON file of ids and names. Rows that cannot be understood
    /// become notes of the source. Fails if no row can be understood.
    pub fn add_names(&mut self, path: &Path) -> Result<()> {
        let named = names_file::read(path, self.catalogue())
            .with_context(|| format!("cannot read the names in {}", path.display()))?;
        self.added_names.extend(named);
        Ok(())
    }

    /// The names that an asset is known to have, without reading anything. The names in the game's
    /// own data are known once a query has had words, or [`Index::gather_names`] has been called.
    pub fn names_if_known(&self, asset: &Asset) -> Vec<String> {
        let position = self.catalogue.get().and_then(|catalogue| catalogue.position_of(asset));
        let names = position.into_iter().flat_map(|position| self.known_names(position));
        names.map(|name| name.text.clone()).collect()
    }

    /// Reads the names in the game's own data now, so that every later match has them.
    pub fn gather_names(&self) {
        let catalogue = self.catalogue();
        self.stored_names.get_or_make(|| Names::gather(catalogue));
    }

    /// The types that the source holds, each with its number of records or files.
    pub fn type_counts(&self) -> Vec<(&'static str, usize)> {
        self.catalogue().type_counts.clone()
    }

    /// Finds the assets that meet all of a query's conditions.
    pub fn find(&self, query: &Query) -> Result<Found> {
        let types = query.types.iter().map(|name| type_named(name)).collect::<Result<Vec<_>>>()?;
        let size = query.size.as_deref().map(SizeRange::parse).transpose()?;
        let (words, mut id_ranges) = Words::parse(&query.words)?;
        id_ranges.extend(query.ids.as_deref().map(IdRange::parse).transpose()?);

        let catalogue = self.catalogue();
        let mut candidates = match &query.uses {
            Some(name) => self.users_of(name, query.depth.unwrap_or(u32::MAX))?,
            None => catalogue.positions().map(|position| (position, None)).collect(),
        };
        if !types.is_empty() {
            candidates.retain(|&(position, _)| types.contains(&catalogue.kind(position)));
        }
        for range in id_ranges {
            let positions = catalogue.positions_in(&range);
            candidates.retain(|(position, _)| positions.contains(position));
        }
        if !words.is_empty() {
            self.gather_names();
            candidates.retain(|&(position, _)| {
                words.all_match(&catalogue.asset(position), || self.known_names(position))
            });
        }
        let media = MediaReader::new(self.source);
        if let Some(size) = size {
            let has_size = |&(position, _): &Candidate| match catalogue.media(position, &media) {
                Some(Media::Image { width, height, .. }) => size.contains(width, height),
                _ => false,
            };
            candidates = candidates.into_par_iter().filter(has_size).collect();
        }

        let page = candidates.iter().skip(query.skip).take(query.limit.unwrap_or(usize::MAX));
        let describe = |&(position, depth): &Candidate| {
            let (names, more_names) = words.best_first(self.known_names(position));
            let (asset, kind) = (catalogue.asset(position), catalogue.kind(position));
            Match {
                asset,
                kind,
                names,
                more_names,
                depth,
                media: catalogue.media(position, &media),
            }
        };
        let entries = page.map(describe).collect();
        Ok(Found { total: candidates.len(), entries, damage: catalogue.damage.clone() })
    }

    fn catalogue(&self) -> &Catalogue<'a> {
        self.catalogue.get_or_make(|| Catalogue::read(self.source))
    }

    /// The user's own names come first.
    fn known_names(&self, position: Position) -> impl Iterator<Item = &Name> {
        let added = self.added_names.of(position);
        let stored = self.stored_names.get().map_or(&[][..], |names| names.of(position));
        let is_new = |name: &&Name| added.iter().all(|other| other.text != name.text);
        added.iter().chain(stored.iter().filter(is_new))
    }

    fn users_of(&self, name: &str, most_steps: u32) -> Result<Vec<Candidate>> {
        ensure!(most_steps > 0, "the depth must be 1 or more. A depth of 1 finds the direct users");
        let (catalogue, asset) = (self.catalogue(), self.source.asset(name)?);
        let Some(used) = catalogue.position_of(&asset) else {
            if let Asset::Record(key) = asset {
                self.source.dats().locate(key, Referrer::User)?;
            }
            bail!("cannot find the users of {asset}, because it is not a listed record or file");
        };
        let mut users = match asset {
            Asset::Record(key) => {
                let gather = |read: users::ReadUses| RecordUsers::gather(catalogue, read);
                let mut graphs =
                    vec![self.record_users.get_or_make(|| gather(search::records_used_by))];
                if key.kind() == Kind::Palette {
                    graphs.push(self.palette_users.get_or_make(|| gather(search::palette_of)));
                }
                users::trace(&graphs, used, most_steps)
            }
            _ => self.file_users.get_or_make(|| FileUsers::gather(catalogue)).of(used, most_steps),
        };
        users.sort_unstable_by_key(|&(position, depth)| (depth, position));
        Ok(users.into_iter().map(|(position, depth)| (position, Some(depth))).collect())
    }
}
