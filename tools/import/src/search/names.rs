//! The words in a game's data that can stand for a record or a file.

use warpkit_dat::records::{CharGen, EnumIdMap, Record, Region};
use warpkit_dat::{Archive, ArchiveKind, Entry, Id, Kind};
use warpkit_division::Document;

use crate::names::{EFFECT_TYPE, Vocabulary};
use crate::{PodFile, PodKind, Referrer, Source};

/// Names, each with the id of a record that it stands for.
type Named = Vec<(Id, String)>;

/// Finds the names that the records of one source give to themselves and to each other.
pub struct RecordNamer<'a> {
    source: &'a Source,
    effect_types: Vocabulary,
}

impl<'a> RecordNamer<'a> {
    /// Looks up the names of the effect types, once for all records.
    pub fn new(source: &'a Source) -> Self {
        Self { source, effect_types: source.reader().vocabulary(&EFFECT_TYPE) }
    }

    /// Whether records of this type hold names.
    pub fn reads(kind: Kind) -> bool {
        const WITH_NAMES: &[Kind] = &[
            Kind::CharGen,
            Kind::ContractTable,
            Kind::LanguageString,
            Kind::PhysicsScriptTable,
            Kind::Region,
            Kind::SkillTable,
            Kind::SpellComponentTable,
            Kind::SpellTable,
            Kind::StringTable,
        ];
        WITH_NAMES.contains(&kind)
    }

    /// The names of the form `GROUP/NAME`, and the number of enum maps that could not be read.
    pub fn enum_names(&self) -> (Named, usize) {
        let Some(portal) = self.source.dats().archive(ArchiveKind::Portal) else {
            return (Named::new(), 0);
        };
        let Some(master) = portal.header().master_map.some() else { return (Named::new(), 0) };
        let mut reader = self.source.reader().without_hashes();
        let is_stored =
            |id: Id| !matches!(self.source.dats().contains(id.into(), Referrer::Header), Ok(false));
        let Ok(master) = reader.get::<EnumIdMap>(master, Referrer::Header) else {
            return (Named::new(), is_stored(master).into());
        };
        let (mut named, mut damaged) = (Named::new(), 0);
        for (value, group) in master.named_values() {
            // A slice holds only some of the groups, which is not damage.
            let Some(map) = master.id_of(value).filter(|&map| is_stored(map)) else { continue };
            named.push((map, group.into()));
            match reader.group_members(group) {
                Ok(members) => {
                    for (name, id) in members.unwrap_or_default() {
                        named.push((id, format!("{group}/{name}")));
                    }
                }
                Err(_) => damaged += 1,
            }
        }
        (named, damaged)
    }

    /// The names that one record holds. Some of the ids may be 0, or may not be stored.
    pub fn names_in(&self, archive: &Archive, entry: &Entry) -> Option<Named> {
        let mut names = Collector { holder: entry.id, named: Named::new() };
        match super::decode(self.source.dats(), archive, entry)? {
            Record::LanguageString(string) => names.add(&string.text.0, []),
            Record::StringTable(table) => {
                for pair in table.entries.pairs.iter() {
                    names.add(&pair.value.plain_pieces().join("…"), []);
                }
            }
            Record::SpellTable(table) => {
                for spell in table.spells.pairs.iter() {
                    names.add(&spell.value.name.0, [spell.value.icon]);
                }
            }
            Record::SpellComponentTable(table) => {
                for component in table.components.pairs.iter() {
                    names.add(&component.value.name.0, [component.value.icon]);
                }
            }
            Record::SkillTable(table) => {
                for skill in table.skills.pairs.iter() {
                    names.add(skill.value.name.as_str(), [skill.value.icon]);
                }
            }
            Record::ContractTable(table) => {
                for contract in table.contracts.pairs.iter() {
                    names.add(contract.value.name.as_str(), []);
                }
            }
            Record::PhysicsScriptTable(table) => {
                for effect in table.effects.iter() {
                    if let Some(name) = self.effect_types.name(effect.key) {
                        names.add(&name, effect.value.iter().map(|choice| choice.script));
                    }
                }
            }
            Record::CharGen(choices) => names.add_character_choices(&choices),
            Record::Region(region) => names.add_terrain(&region),
            _ => {}
        }
        Some(names.named)
    }
}

struct Collector {
    holder: Id,
    named: Named,
}

impl Collector {
    /// Gives a name to the record that holds it, and to the records that belong to the named thing.
    fn add(&mut self, name: &str, belongings: impl IntoIterator<Item = Id>) {
        for id in [self.holder].into_iter().chain(belongings) {
            self.named.push((id, name.into()));
        }
    }

    fn add_character_choices(&mut self, choices: &CharGen) {
        for area in choices.start_areas.iter() {
            self.add(&area.name.0, []);
        }
        for heritage in choices.heritages.iter().map(|pair| &pair.value) {
            self.add(&heritage.name.0, [heritage.icon, heritage.setup, heritage.backdrop_setup]);
            for template in heritage.templates.iter() {
                self.add(&template.name.0, [template.icon]);
            }
            for sex in heritage.sexes.iter().map(|pair| &pair.value) {
                let tables = [sex.script_table, sex.motion_table, sex.combat_table];
                let own =
                    [sex.setup, sex.icon, sex.sound_table, sex.base_palette, sex.skin_pal_set];
                let name = format!("{} {}", heritage.name.0, sex.name.0);
                self.add(&name, own.into_iter().chain(tables.into_iter().flatten()));
                for garments in [&sex.headgear, &sex.shirts, &sex.trousers, &sex.footwear] {
                    for garment in garments.iter() {
                        self.add(&garment.name.0, [garment.clothing_table]);
                    }
                }
            }
        }
    }

    fn add_terrain(&mut self, region: &Region) {
        self.add(region.name.as_str(), []);
        for terrain in region.terrain_types.iter() {
            self.add(terrain.name.as_str(), []);
        }
        for ground in region.land_surface.textures.iter() {
            if let Some(terrain) = region.terrain_types.get(ground.terrain_type as usize) {
                self.add(terrain.name.as_str(), [ground.texture]);
            }
        }
    }
}

/// The names of what a Division file defines, and of the materials that its objects use.
pub fn names_in_file(source: &Source, file: &PodFile) -> Option<Vec<String>> {
    if file.kind == PodKind::Image {
        return Some(Vec::new());
    }
    let bytes = source.reader().without_hashes().pod_bytes(file).ok()?;
    let document = Document::read(&bytes, &source.options.tags).ok()?;
    let mut names = Vec::from_iter(document.objects.iter().map(|object| object.name.clone()));
    names.extend(document.materials.iter().map(|material| material.name.clone()));
    names.extend(document.textures.iter().map(|texture| texture.name.clone()));
    names.extend(document.ramps.iter().map(|ramp| ramp.name.clone()));
    names.extend(crate::pod::uses::materials_of_objects(&document).into_iter().map(String::from));
    Some(names)
}
