//! The names of one enum's values. An archive's own names take the place of the built-in ones.

use std::collections::BTreeMap;
use std::sync::Arc;

use warpkit_dat::records::EnumMapper;

use super::enums::{BuiltIn, Enum, Form};
use crate::Reader;

/// The group of the master EnumIDMap that lists the EnumMappers.
const MAPPER_GROUP: &str = "EnumMapper";
/// How many EnumMappers are read along a chain of bases. It also ends a chain that loops.
const LONGEST_CHAIN: usize = 32;
/// The bits of a motion's value that identify it. The others say what class of motion it is.
const MOTION_INDEX: u32 = 0xFF_FFFF;

/// Turns the numbers of one enum into names.
pub(crate) struct Vocabulary {
    form: Form,
    names: BTreeMap<u32, String>,
    /// A motion's whole value, by the index that a packed key keeps of it.
    values_by_index: BTreeMap<u32, u32>,
}

impl Reader<'_> {
    /// Gathers an enum's names. This adds nothing to the provenance, and it cannot fail: an enum
    /// map that cannot be read gives no names.
    pub(crate) fn vocabulary(&self, meaning: &Enum) -> Vocabulary {
        let mapped = self.side_reader().mapped_names(meaning);
        let mut names = built_in_names(meaning);
        let values = names.keys().chain(mapped.keys()).filter(|&value| value & MOTION_INDEX != 0);
        let values_by_index = values.map(|&value| (value & MOTION_INDEX, value)).collect();
        names.extend(mapped);
        Vocabulary { form: meaning.form, names, values_by_index }
    }

    fn mapped_names(&mut self, meaning: &Enum) -> BTreeMap<u32, String> {
        let mut names = BTreeMap::new();
        for mapper in self.mappers(meaning) {
            for pair in mapper.names.pairs.iter().filter(|pair| !pair.value.0.is_empty()) {
                names.entry(pair.key).or_insert_with(|| pair.value.0.clone());
            }
        }
        names
    }

    /// The archive's EnumMapper for an enum, and then its bases, as far as they can be read.
    pub(crate) fn mappers(&mut self, meaning: &Enum) -> Vec<Arc<EnumMapper>> {
        let mut chain = Vec::new();
        if meaning.mappers.is_empty() {
            return chain;
        }
        let Ok(group) = self.group_named(MAPPER_GROUP) else { return chain };
        let mut next = meaning.mappers.iter().find_map(|wanted| {
            let mut listed = group.named_values();
            group.id_of(listed.find(|(_, name)| name.eq_ignore_ascii_case(wanted))?.0)
        });
        for _ in 0..LONGEST_CHAIN {
            let Some(id) = next else { break };
            let Ok(mapper) = self.get_shared::<EnumMapper>(id, group.id) else { break };
            next = mapper.base.some();
            chain.push(mapper);
        }
        chain
    }
}

fn built_in_names(meaning: &Enum) -> BTreeMap<u32, String> {
    let list = match meaning.built_in {
        BuiltIn::Listed(list) => list,
        BuiltIn::SoundTypes => return (0..).zip(crate::dat::sound_types()).collect(),
    };
    let (mut names, mut value) = (BTreeMap::new(), 0);
    for word in list.split_whitespace() {
        if let Some(digits) = word.strip_prefix("0x") {
            value = u32::from_str_radix(digits, 16).expect("the built-in lists are valid");
        } else {
            names.insert(value, word.to_owned());
            value = if meaning.form == Form::Flags { value << 1 } else { value.wrapping_add(1) };
        }
    }
    names
}

impl Vocabulary {
    /// The name of a number, or `None` if no part of the number has one.
    pub(crate) fn name(&self, number: u32) -> Option<String> {
        match self.form {
            Form::Value => self.value(number).map(String::from),
            Form::Flags => self.flags(number),
            Form::MotionKey => self.motion_key(number),
        }
    }

    fn value(&self, value: u32) -> Option<&str> {
        self.names.get(&value).map(String::as_str)
    }

    fn flags(&self, number: u32) -> Option<String> {
        let (mut names, mut unknown) = (Vec::new(), 0);
        for flag in (0..u32::BITS).map(|bit| 1 << bit).filter(|flag| number & flag != 0) {
            match self.value(flag) {
                Some(name) => names.push(name),
                None => unknown |= flag,
            }
        }
        match (names.join(" | "), unknown) {
            (known, _) if known.is_empty() => None,
            (known, 0) => Some(known),
            (known, _) => Some(format!("{known} | {unknown:#X}")),
        }
    }

    /// Names the key of a MotionTable's cycle, modifier or link, such as `NonCombat_Ready`. A half
    /// of 0 applies to any style or any motion.
    pub(crate) fn motion_key(&self, key: u32) -> Option<String> {
        let halves = [key >> 16, key & 0xFFFF];
        if halves.iter().all(|&index| self.motion_at(index).is_none()) {
            return None;
        }
        Some(halves.map(|index| self.half_of_key(index)).join("_"))
    }

    /// Names the style or the motion of a key, or else gives its number.
    pub(crate) fn half_of_key(&self, index: u32) -> String {
        match self.motion_at(index) {
            Some(name) => name.into(),
            None if index == 0 => "Any".into(),
            None => format!("{index:#X}"),
        }
    }

    /// The motion with this index, of whichever class.
    fn motion_at(&self, index: u32) -> Option<&str> {
        self.values_by_index.get(&index).and_then(|&value| self.value(value))
    }
}
