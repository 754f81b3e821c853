//! Follows the names in a Division file to the files that it needs, without reading any image.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use warpkit_division::{Document, Material, MaterialRef, Texture};
use warpkit_scene::Scene;

use super::builder::Builder;
use super::definitions::definition;
use super::{PodFile, PodKind};
use crate::Source;

/// The names of the materials that a document's objects use, at any level of detail.
pub(crate) fn materials_of_objects(document: &Document) -> BTreeSet<&str> {
    let mut names = BTreeSet::new();
    for lod in document.objects.iter().flat_map(|object| &object.lods) {
        for side in lod.patches.iter().flat_map(|patch| [&patch.front, &patch.back]) {
            if let MaterialRef::Named(name) = side {
                names.insert(name.as_str());
            }
        }
    }
    names
}

/// The path of every file that `file` needs, with the number of steps from file to file that lead
/// there. A model needs only the images of its own materials, not all the images of their library.
/// A name that leads nowhere is passed over.
pub fn files_used_by<'a>(source: &'a Source, file: &'a PodFile) -> Option<BTreeMap<&'a str, u32>> {
    if file.kind == PodKind::Image {
        return Some(BTreeMap::new());
    }
    let mut reader = source.reader().without_hashes().with_own_notes();
    let document = Rc::new(reader.document(file).ok()?);
    let builder = Builder {
        reader: &mut reader,
        file,
        bakes_ramps: false,
        scene: Scene::named(&file.name),
        documents: BTreeMap::from([(file.relative.as_str(), document.clone())]),
        materials: BTreeMap::new(),
    };
    let mut trail = Trail { builder, used: BTreeMap::new() };
    let start = Step { file, depth: 0 };
    for name in materials_of_objects(&document) {
        let found = trail.find("material", name, start, |all| &all.materials, |it| &it.name);
        if let Some((material, step)) = found {
            trail.follow_material(&material, step);
        }
    }
    for material in &document.materials {
        trail.follow_material(material, start);
    }
    for texture in &document.textures {
        trail.follow_texture(texture, start);
    }
    let mut used = trail.used;
    used.remove(file.relative.as_str());
    // The notes are about how the file would be drawn, which nobody has asked.
    reader.take_notes();
    Some(used)
}

/// A file that has been reached, and the number of steps that it took.
#[derive(Clone, Copy)]
struct Step<'a> {
    file: &'a PodFile,
    depth: u32,
}

struct Trail<'r, 'a> {
    builder: Builder<'r, 'a>,
    used: BTreeMap<&'a str, u32>,
}

impl<'a> Trail<'_, 'a> {
    fn reach(&mut self, file: &'a PodFile, from: Step<'a>) -> Step<'a> {
        let depth = from.depth + u32::from(file != from.file);
        let least = self.used.entry(&file.relative).or_insert(depth);
        *least = depth.min(*least);
        Step { file, depth }
    }

    fn find<T: Clone>(
        &mut self,
        what: &'static str,
        name: &str,
        from: Step<'a>,
        items: fn(&Document) -> &Vec<T>,
        name_of: fn(&T) -> &String,
    ) -> Option<(T, Step<'a>)> {
        let (item, file) =
            definition(&mut self.builder, what, name, from.file, items, name_of).ok()?;
        Some((item, self.reach(file, from)))
    }

    fn follow_material(&mut self, material: &Material, from: Step<'a>) {
        if let Some(name) = &material.ramp {
            self.find("ramp", name, from, |all| &all.ramps, |it| &it.name);
        }
        if let Some(name) = &material.texture
            && let Some((texture, step)) =
                self.find("texture", name, from, |all| &all.textures, |it| &it.name)
        {
            self.follow_texture(&texture, step);
        }
    }

    fn follow_texture(&mut self, texture: &Texture, from: Step<'a>) {
        if let Some(name) = &texture.image
            && let Ok(Some(image)) =
                self.builder.reader.pod_file_for(from.file, PodKind::Image, name)
        {
            self.reach(image, from);
        }
    }
}
