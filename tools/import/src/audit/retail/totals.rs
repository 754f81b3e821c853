//! Sums over all the records of a type. A single misread count changes them.

use std::collections::BTreeMap;

use warpkit_dat::records::{BspTree, Record};
use warpkit_dat::{ArchiveKind, Kind};

/// The flag of an EnvCell that can be seen from outdoors.
const SEEN_FROM_OUTSIDE: u32 = 1;

/// The sums by archive, type and name. Some names, such as `flags`, have a sum for each value.
#[derive(Default)]
pub(in crate::audit) struct Totals(BTreeMap<(ArchiveKind, Kind, &'static str, Option<u32>), u64>);

impl Totals {
    pub(in crate::audit) fn merge(&mut self, other: Self) {
        for (name, sum) in other.0 {
            *self.0.entry(name).or_default() += sum;
        }
    }

    /// The sums for one archive, under names like `GfxObj.vertices` and `GfxObj.flags.3`.
    pub(super) fn of(&self, archive: ArchiveKind) -> BTreeMap<String, u64> {
        let own = self.0.iter().filter(|(key, _)| key.0 == archive);
        let named = own.map(|(&(_, kind, name, value), &sum)| match value {
            Some(value) => (format!("{kind}.{name}.{value}"), sum),
            None => (format!("{kind}.{name}"), sum),
        });
        named.collect()
    }

    pub(in crate::audit) fn add(&mut self, archive: ArchiveKind, kind: Kind, record: &Record) {
        let mut add = |name, value, count: usize| {
            *self.0.entry((archive, kind, name, value)).or_default() += count as u64;
        };
        for (name, count) in sums(record) {
            add(name, None, count);
        }
        match record {
            Record::GfxObj(mesh) => add("flags", Some(mesh.flags), 1),
            Record::RenderSurface(image) => add("format", Some(image.format.0), 1),
            Record::Animation(animation) => {
                add("flags", Some(animation.flags), 1);
                let hooks = animation.poses.iter().flat_map(|pose| pose.hooks.iter());
                for hook in hooks {
                    add("hook", Some(hook.action.number()), 1);
                }
            }
            Record::PhysicsScript(script) => {
                for step in script.steps.iter() {
                    add("hook", Some(step.hook.action.number()), 1);
                }
            }
            _ => {}
        }
    }
}

fn sums(record: &Record) -> Vec<(&'static str, usize)> {
    let nodes = |tree: &Option<BspTree>| tree.as_ref().map_or(0, |tree| tree.nodes.len());
    match record {
        Record::GfxObj(mesh) => vec![
            ("vertices", mesh.vertices.vertices.len()),
            ("uvs", mesh.vertices.vertices.iter().map(|vertex| vertex.uvs.len()).sum()),
            ("polygons", mesh.polygons.len()),
            ("physics_polygons", mesh.physics_polygons.len()),
            ("nodes", nodes(&mesh.drawing_tree)),
            ("physics_nodes", nodes(&mesh.physics_tree)),
        ],
        Record::Setup(setup) => vec![
            ("parts", setup.parts.len()),
            ("placements", setup.placements.len()),
            ("lights", setup.lights.len()),
        ],
        Record::Animation(animation) => vec![
            ("frames", animation.poses.len()),
            ("hooks", animation.poses.iter().map(|pose| pose.hooks.len()).sum()),
        ],
        Record::SurfaceTexture(texture) => vec![("images", texture.images.len())],
        Record::MotionTable(table) => vec![
            ("cycles", table.cycles.len()),
            ("modifiers", table.modifiers.len()),
            ("link_groups", table.links.len()),
            ("clips", table.motions().map(|motion| motion.clips.len()).sum()),
        ],
        Record::Wave(wave) => vec![("header", wave.header.len()), ("data", wave.data.len())],
        Record::Environment(environment) => {
            let shapes = || environment.shapes.iter().map(|pair| &pair.value);
            vec![
                ("shapes", shapes().count()),
                ("vertices", shapes().map(|shape| shape.vertices.vertices.len()).sum()),
                ("polygons", shapes().map(|shape| shape.polygons.len()).sum()),
                ("portals", shapes().map(|shape| shape.portals.len()).sum()),
            ]
        }
        Record::PhysicsScript(script) => vec![("steps", script.steps.len())],
        Record::LandBlockInfo(info) => vec![
            ("cells", info.cell_count as usize),
            ("objects", info.objects.len()),
            ("buildings", info.buildings.len()),
        ],
        Record::EnvCell(room) => vec![
            ("portals", room.portals.len()),
            ("objects", room.objects.len()),
            ("seen_from_outside", usize::from(room.flags & SEEN_FROM_OUTSIDE != 0)),
        ],
        Record::Scenery(scenery) => vec![("objects", scenery.objects.len())],
        _ => Vec::new(),
    }
}
