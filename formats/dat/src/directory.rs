//! The directory: a B-tree of entries, keyed by id.

use std::collections::HashSet;
use std::io::Cursor;

use binrw::BinRead;

use crate::archive::Damage;
use crate::layout::{NODE_BYTES, Node};
use crate::{Archive, Entry, Error, Id};

/// A valid tree that held every possible id would be only 7 deep.
const MAX_DEPTH: usize = 64;

/// Everything that could be read from a directory.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Listing {
    /// The entries, in ascending order of id.
    pub entries: Vec<Entry>,
    /// The damaged nodes. Each hides only the entries below it.
    pub damage: Vec<Error>,
}

impl Archive {
    /// Looks one id up, reading only the nodes on its way.
    pub fn find(&self, id: Id) -> Result<Option<Entry>, Error> {
        let damaged = |fault| self.damaged(format!("the directory on the way to {id}"), fault);
        let mut offset = self.header().root_node;
        for _ in 0..MAX_DEPTH {
            let node = self.node(offset).map_err(damaged)?;
            match node.entries.binary_search_by_key(&id, |entry| entry.id) {
                Ok(index) => return Ok(Some(node.entries[index])),
                Err(index) => match node.child(index) {
                    Some(child) => offset = child,
                    None => return Ok(None),
                },
            }
        }
        Err(damaged(looping(offset)))
    }

    /// Walks the whole directory, and goes on past damage.
    pub fn list(&self) -> Listing {
        self.list_between(Id(0), Id(u32::MAX))
    }

    /// Like [`Archive::list`], but only for the ids from `first` to `last`. It reads only the nodes
    /// that can hold them.
    pub fn list_between(&self, first: Id, last: Id) -> Listing {
        let mut walk = Walk {
            archive: self,
            wanted: first..=last,
            seen: HashSet::new(),
            listing: Listing::default(),
        };
        walk.visit(self.header().root_node, 0, 0..1 << 32);
        walk.listing
    }

    fn node(&self, offset: u32) -> Result<Node, Damage> {
        let bytes = self.chain(offset, NODE_BYTES)?;
        let node =
            Node::read(&mut Cursor::new(bytes)).map_err(|error| match error.root_cause() {
                binrw::Error::AssertFail { message, .. } => Damage(offset.into(), message.clone()),
                other => Damage(offset.into(), other.to_string()),
            })?;
        if let Some(pair) = node.entries.windows(2).find(|pair| pair[0].id >= pair[1].id) {
            let problem = format!("found {} after {}, expected rising ids", pair[1].id, pair[0].id);
            return Err(Damage(offset.into(), problem));
        }
        Ok(node)
    }
}

fn looping(offset: u32) -> Damage {
    Damage(offset.into(), format!("its nodes loop, or nest past the limit of {MAX_DEPTH}"))
}

struct Walk<'a> {
    archive: &'a Archive,
    wanted: std::ops::RangeInclusive<Id>,
    seen: HashSet<u32>,
    listing: Listing,
}

impl Walk<'_> {
    /// `ids` are those that a search would look for below this node.
    fn visit(&mut self, offset: u32, depth: usize, ids: std::ops::Range<u64>) {
        if depth == MAX_DEPTH || !self.seen.insert(offset) {
            return self.report(looping(offset));
        }
        let node = match self.archive.node(offset) {
            Ok(node) => node,
            Err(fault) => return self.report(fault),
        };
        if let Some(stray) = node.entries.iter().find(|entry| !ids.contains(&entry.id.0.into())) {
            let problem = format!("found {} in a node where no search would reach it", stray.id);
            return self.report(Damage(offset.into(), problem));
        }
        let mut lowest = ids.start;
        for index in 0..=node.entries.len() {
            let entry = node.entries.get(index);
            let end = entry.map_or(ids.end, |entry| entry.id.0.into());
            // A child with no room for any id is damage, which visiting it reports.
            let is_wanted = lowest == end
                || (lowest <= self.wanted.end().0.into() && end > self.wanted.start().0.into());
            if let Some(child) = node.child(index).filter(|_| is_wanted) {
                self.visit(child, depth + 1, lowest..end);
            }
            if let Some(entry) = entry
                && self.wanted.contains(&entry.id)
            {
                self.listing.entries.push(*entry);
            }
            lowest = end + 1;
        }
    }

    fn report(&mut self, fault: Damage) {
        self.listing.damage.push(self.archive.damaged("the directory".into(), fault));
    }
}
