//! The records that a record refers to.

use super::{Action, ClothingTable, Hook, Record, SoundNode};
use crate::id::{LANDBLOCK_INFO, ROOMS};
use crate::{Id, Key, Kind};

impl Record {
    /// In order, each once. `key` is the record's own.
    pub fn references(&self, key: Key) -> Vec<Key> {
        let (mut ids, mut cells): (Vec<Id>, Vec<u16>) = Default::default();
        match self {
            Record::GfxObj(object) => {
                ids.extend(object.surfaces.iter().chain(&object.degrade_info))
            }
            Record::Setup(setup) => {
                ids.extend(setup.parts.iter());
                ids.extend(
                    setup
                        .placements
                        .iter()
                        .flat_map(|pose| pose.value.hooks.iter())
                        .filter_map(hook_target),
                );
                ids.extend([
                    setup.default_animation,
                    setup.default_script,
                    setup.default_motion_table,
                ]);
                ids.extend([setup.default_sound_table, setup.default_script_table]);
            }
            Record::Animation(animation) => {
                ids.extend(
                    animation
                        .poses
                        .iter()
                        .flat_map(|pose| pose.hooks.iter())
                        .filter_map(hook_target),
                );
            }
            Record::SurfaceTexture(texture) => ids.extend(texture.images.iter()),
            Record::RenderSurface(image) => ids.push(image.palette),
            Record::Surface(surface) => ids.extend([surface.texture, surface.palette]),
            Record::GfxObjDegradeInfo(info) => {
                ids.extend(info.levels.iter().map(|level| level.gfx_obj))
            }
            Record::SoundTable(table) => add_waves(&table.root, &mut ids),
            // Some maps hold weenie classes or other numbers, which are no records.
            Record::EnumIdMap(map) if key.kind() == Kind::EnumIDMap => {
                let values = map
                    .ids
                    .pairs
                    .iter()
                    .chain(map.internal_ids.pairs.iter())
                    .map(|pair| pair.value);
                ids.extend(values.filter(|&id| {
                    !matches!(Key::from(id).kind(), Kind::Unknown | Kind::WeenieDefaults)
                }));
            }
            Record::MotionTable(table) => ids.extend(
                table.motions().flat_map(|motion| &motion.clips).map(|clip| clip.animation),
            ),
            Record::PalSet(set) => ids.extend(set.palettes.iter()),
            Record::ClothingTable(table) => add_clothing(table, &mut ids),
            Record::EnumMapper(mapper) => ids.push(mapper.base),
            Record::ParticleEmitter(emitter) => {
                ids.extend([emitter.gfx_obj, emitter.hardware_gfx_obj])
            }
            Record::PhysicsScript(script) => {
                ids.extend(script.steps.iter().filter_map(|step| hook_target(&step.hook)))
            }
            Record::PhysicsScriptTable(table) => ids.extend(
                table
                    .effects
                    .iter()
                    .flat_map(|effect| effect.value.iter())
                    .map(|choice| choice.script),
            ),
            Record::LandBlock(block) => {
                cells.extend((block.has_info != 0).then_some(LANDBLOCK_INFO))
            }
            Record::LandBlockInfo(info) => {
                let shells = info.buildings.iter().map(|building| &building.shell);
                ids.extend(info.objects.iter().chain(shells).map(|placed| placed.model));
                cells.extend(ROOMS.take(info.cell_count as usize));
                let portals = info.buildings.iter().flat_map(|building| building.portals.iter());
                let rooms = portals
                    .flat_map(|portal| portal.visible_cells.iter().chain([&portal.other_cell]));
                cells.extend(rooms.filter(|cell| ROOMS.contains(cell)));
            }
            Record::EnvCell(cell) => {
                ids.extend(cell.surface_ids().chain([cell.environment_id()]));
                ids.extend(cell.objects.iter().map(|placed| placed.model));
                let rooms =
                    cell.portals.iter().map(|portal| &portal.other_cell).chain(&cell.visible_cells);
                cells.extend(rooms.filter(|cell| ROOMS.contains(cell)));
            }
            Record::EnumIdMap(_)
            | Record::Palette(_)
            | Record::Wave(_)
            | Record::Iteration(_)
            | Record::Environment(_)
            | Record::LanguageString(_) => {}
        }
        let cells = cells.into_iter().map(|cell| Key::Cell(key.id().in_same_landblock(cell)));
        let mut keys: Vec<Key> =
            ids.into_iter().filter_map(Id::some).map(Key::from).chain(cells).collect();
        keys.sort_unstable();
        keys.dedup();
        keys
    }
}

fn hook_target(hook: &Hook) -> Option<Id> {
    match hook.action {
        Action::Sound { wave } | Action::SoundTweaked { wave, .. } => Some(wave),
        Action::ReplaceObject { gfx_obj, .. } => Some(gfx_obj.0),
        Action::CreateParticle { emitter, .. } | Action::CreateBlockingParticle { emitter, .. } => {
            Some(emitter)
        }
        Action::CallScript { script, .. } => Some(script),
        _ => None,
    }
}

fn add_clothing(table: &ClothingTable, ids: &mut Vec<Id>) {
    for wearer in &table.wearers.pairs {
        ids.push(Id(wearer.key));
        for effect in wearer.value.iter() {
            ids.push(effect.gfx_obj);
            ids.extend(effect.textures.iter().flat_map(|swap| [swap.old, swap.new]));
        }
    }
    for template in &table.templates.pairs {
        ids.push(template.value.icon);
        ids.extend(template.value.sub_palettes.iter().map(|sub| sub.pal_set));
    }
}

fn add_waves(node: &SoundNode, ids: &mut Vec<Id>) {
    ids.extend(node.entries.iter().map(|entry| entry.wave));
    node.children.iter().for_each(|child| add_waves(child, ids));
}
