//! Remarks for the user that a job over a whole game could make thousands of times.

use std::collections::{BTreeMap, BTreeSet};

use crate::Source;

/// The most notes of one topic that are passed on.
const SHOWN: usize = 10;

/// Notes that are gathered until someone takes them, each once.
#[derive(Debug, Default)]
pub(crate) struct Notes {
    pub single: BTreeSet<String>,
    pub by_topic: BTreeMap<&'static str, BTreeSet<String>>,
}

impl Notes {
    pub fn into_list(self) -> Vec<String> {
        let mut list = Vec::from_iter(self.single);
        for (topic, notes) in self.by_topic {
            let more = notes.len().saturating_sub(SHOWN);
            list.extend(notes.into_iter().take(SHOWN));
            if more > 0 {
                list.push(format!("and {more} more about {topic}"));
            }
        }
        list
    }
}

impl Source {
    /// Says how many of the stored normals `Primitive::complete_normals` has to replace.
    pub(crate) fn note_repaired_normals(
        &self,
        owner: &str,
        stored: impl Iterator<Item = [f32; 3]>,
    ) {
        let unit = |normal: [f32; 3]| glam::Vec3::from(normal).as_dvec3().try_normalize();
        let count = stored.filter(|&normal| unit(normal).is_none()).count();
        if count > 0 {
            let note = format!(
                "{owner} has a normal that is zero or not finite at {count} of its vertices. \
                 Each such normal was replaced with that of the faces around it"
            );
            self.note_about("repaired normals", note);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_topic_is_cut_short_and_counted() {
        let many = (0..25).map(|number| format!("{number:02}")).collect();
        let list = Notes { by_topic: [("rooms", many)].into(), ..Notes::default() }.into_list();
        assert_eq!(list[9..], ["09", "and 15 more about rooms"]);
    }
}
