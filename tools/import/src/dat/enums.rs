//! The two-level lookup from an enum's group and value to an id.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use warpkit_dat::records::EnumIdMap;
use warpkit_dat::{ArchiveKind, Id};

use crate::error::suggestion;
use crate::{Asset, Error, Reader, Referrer};

/// Where the game keeps the master map. This id is used only in the error for a missing archive.
const USUAL_MASTER_MAP: Id = Id(0x2500_0000);

impl Reader<'_> {
    /// Looks up `GROUP/NAME`. Each half is a name in any letter case, or a number.
    pub fn resolve(&mut self, name: &str) -> Result<Id, Error> {
        let master = self.master_map()?;
        let Some((group, value)) = name.split_once('/') else {
            let groups: Vec<&str> = master.named_values().map(|(_, name)| name).collect();
            let hint = self.hint_for(name, &master);
            return Err(self.not_found(format!(
                "{name:?} is not the name of an asset. Expected {}, an id like 0x02000306, or GROUP/NAME \
                 with a group among {}{hint}", Asset::effect_names(), groups.join(", ")
            )));
        };
        let map = self.look_up(&master, self.value_named(&master, group)?)?;
        let map: EnumIdMap = self.get(map, master.id)?;
        self.look_up(&map, self.value_named(&map, value)?)
    }

    /// Lists the ids of a group in the order of their values, each with a name that
    /// [`Reader::resolve`] accepts after `GROUP/`. A value without a name of its own is given as a
    /// number. The result is `None` if there is no such group.
    pub fn group_members(&mut self, group: &str) -> Result<Option<Vec<(String, Id)>>, Error> {
        let master = self.master_map()?;
        let Ok(number) = self.value_named(&master, group) else { return Ok(None) };
        let map = self.enum_group(number)?;
        let (mut names, mut taken) = (BTreeMap::new(), BTreeSet::new());
        for (value, name) in map.named_values() {
            // Where two values share a name, the name stands for the first.
            if !name.is_empty() && taken.insert(name.to_ascii_lowercase()) {
                names.entry(value).or_insert(name);
            }
        }
        let mut ids = BTreeMap::new();
        for pair in map.ids.pairs.iter().chain(map.internal_ids.pairs.iter()) {
            if let Some(id) = pair.value.some() {
                ids.entry(pair.key).or_insert(id);
            }
        }
        let members = ids.into_iter().map(|(value, id)| {
            (names.get(&value).map_or_else(|| format!("{value:#X}"), |&name| name.into()), id)
        });
        Ok(Some(members.collect()))
    }

    /// The map of the group that has this name.
    pub(crate) fn group_named(&mut self, group: &str) -> Result<Arc<EnumIdMap>, Error> {
        let master = self.master_map()?;
        self.get_shared(self.look_up(&master, self.value_named(&master, group)?)?, master.id)
    }

    /// Suggests what a name without a group may have meant: the same name within a group, or else
    /// an effect, a file or a group with a similar name.
    fn hint_for(&mut self, name: &str, master: &EnumIdMap) -> String {
        if master.named_values().any(|(_, group)| group.eq_ignore_ascii_case(name)) {
            return format!(". `warpkit resolve SOURCE {name}` lists the names in that group");
        }
        let whole = master.named_values().find_map(|(value, group)| {
            let map: EnumIdMap = self.get(master.id_of(value)?, master.id).ok()?;
            let (_, known) =
                map.named_values().find(|(_, known)| known.eq_ignore_ascii_case(name))?;
            Some(format!(". Did you mean `{group}/{known}`?"))
        });
        let files = self.source.pods().files().iter().map(|file| file.name.as_str());
        let effects = Vec::from_iter(Asset::EFFECTS.iter().map(Asset::to_string));
        let groups = master.named_values().map(|(_, group)| group);
        let known = effects.iter().map(String::as_str).chain(files).chain(groups);
        whole.unwrap_or_else(|| suggestion(name, known))
    }

    /// The map of one group.
    pub(super) fn enum_group(&mut self, group: u32) -> Result<EnumIdMap, Error> {
        let master = self.master_map()?;
        self.get(self.look_up(&master, group)?, master.id)
    }

    pub(super) fn look_up(&self, map: &EnumIdMap, value: u32) -> Result<Id, Error> {
        map.id_of(value).ok_or_else(|| {
            self.not_found(format!(
                "EnumIDMap {} of the portal archive has no id for the value {value:#X}. `show` prints its tables", map.id
            ))
        })
    }

    fn master_map(&mut self) -> Result<EnumIdMap, Error> {
        let dats = self.source.dats();
        let portal = dats.archive(ArchiveKind::Portal);
        let portal = portal.ok_or_else(|| {
            dats.missing(ArchiveKind::Portal, USUAL_MASTER_MAP.into(), Referrer::Header)
        })?;
        self.get(portal.header().master_map, Referrer::Header)
    }

    fn value_named(&self, map: &EnumIdMap, name: &str) -> Result<u32, Error> {
        let number = || match name.to_ascii_lowercase().strip_prefix("0x") {
            Some(digits) => u32::from_str_radix(digits, 16).ok(),
            None => name.parse().ok(),
        };
        let named = map.named_values().find(|(_, known)| known.eq_ignore_ascii_case(name));
        named.map(|(value, _)| value).or_else(number).ok_or_else(|| {
            let hint = suggestion(name, map.named_values().map(|(_, known)| known));
            self.not_found(format!("EnumIDMap {} has no name {name:?}{hint}", map.id))
        })
    }
}
