//! Notes for the user: choices that were made for them, and doubts about the data.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// A job over a whole game can make thousands of notes on one topic. Only this many are shown.
const SHOWN: usize = 10;

/// Collects notes, without repeats, until someone takes them. Clones share one collection.
#[derive(Debug, Clone, Default)]
pub(crate) struct Notes(Arc<Shared>);

#[derive(Debug, Default)]
struct Shared {
    pending: Mutex<Pending>,
    /// Receives the notes that nobody took.
    parent: Option<Notes>,
}

#[derive(Debug, Default)]
struct Pending {
    single: BTreeSet<String>,
    by_topic: BTreeMap<&'static str, BTreeSet<String>>,
}

impl Notes {
    /// A separate collection, which passes whatever is left in it to this one when it is dropped.
    pub(crate) fn child(&self) -> Self {
        Self(Arc::new(Shared { pending: Mutex::default(), parent: Some(self.clone()) }))
    }

    pub(crate) fn add(&self, note: String) {
        self.0.pending().single.insert(note);
    }

    /// Adds a note that may be one of many. Only the first few on each topic are shown.
    pub(crate) fn add_about(&self, topic: &'static str, note: String) {
        self.0.pending().by_topic.entry(topic).or_default().insert(note);
    }

    /// Takes every note on one topic, however many there are.
    pub(crate) fn take_topic(&self, topic: &str) -> Vec<String> {
        Vec::from_iter(self.0.pending().by_topic.remove(topic).unwrap_or_default())
    }

    pub(crate) fn take(&self) -> Vec<String> {
        let pending = std::mem::take(&mut *self.0.pending());
        let mut list = Vec::from_iter(pending.single);
        for (topic, notes) in pending.by_topic {
            let more = notes.len().saturating_sub(SHOWN);
            list.extend(notes.into_iter().take(SHOWN));
            if more > 0 {
                list.push(format!("and {more} more about {topic}"));
            }
        }
        list
    }

    /// Notes how many of the stored normals `Primitive::complete_normals` has to replace.
    pub(crate) fn add_repaired_normals(&self, owner: &str, count: usize) {
        if count > 0 {
            let note = format!(
                "{owner} has a normal that is zero or not finite at {count} of its vertices. \
                 Each such normal was replaced with that of the faces around it"
            );
            self.add_about("repaired normals", note);
        }
    }
}

/// Counts the normals that are zero or not finite.
pub(crate) fn count_bad_normals(stored: impl Iterator<Item = [f32; 3]>) -> usize {
    stored.filter(|&normal| glam::Vec3::from(normal).as_dvec3().try_normalize().is_none()).count()
}

impl Shared {
    fn pending(&self) -> MutexGuard<'_, Pending> {
        self.pending.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

// This is here and not on `Reader`, where it would extend the reader's borrow of its source to the
// end of the caller's scope.
impl Drop for Shared {
    fn drop(&mut self) {
        let Some(parent) = &self.parent else { return };
        let left = std::mem::take(&mut *self.pending());
        let mut inherited = parent.0.pending();
        inherited.single.extend(left.single);
        for (topic, notes) in left.by_topic {
            inherited.by_topic.entry(topic).or_default().extend(notes);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_topic_is_cut_short_and_counted() {
        let notes = Notes::default();
        for number in 0..25 {
            notes.add_about("rooms", format!("{number:02}"));
        }
        assert_eq!(notes.take()[9..], ["09", "and 15 more about rooms"]);
    }

    #[test]
    fn a_child_passes_on_only_the_notes_that_nobody_took() {
        let parent = Notes::default();
        let child = parent.child();
        child.add("taken".into());
        assert_eq!(child.take(), ["taken"]);
        child.add("left".into());
        child.add_about("rooms", "also left".into());
        assert!(parent.take().is_empty());
        drop(child);
        assert_eq!(parent.take(), ["left", "also left"]);
    }
}
