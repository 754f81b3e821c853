//! The records that a record refers to.

use super::{Action, Hook, Record, SoundNode};
use crate::{Id, Key, Kind};

impl Record {
    /// In order, each once. `key` is the record's own.
    pub fn references(&self, key: Key) -> Vec<Key> {
        let mut ids: Vec<Id> = Vec::new();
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
            Record::EnumIdMap(_) | Record::Palette(_) | Record::Wave(_) | Record::Iteration(_) => {}
        }
        let mut keys: Vec<Key> = ids.into_iter().filter_map(Id::some).map(Key::from).collect();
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

fn add_waves(node: &SoundNode, ids: &mut Vec<Id>) {
    ids.extend(node.entries.iter().map(|entry| entry.wave));
    node.children.iter().for_each(|child| add_waves(child, ids));
}
