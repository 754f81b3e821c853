//! Turns a BGF into a scene. Division's axes are the same as the scene's.

use std::collections::BTreeMap;
use std::rc::Rc;

use warpkit_division::{self as division, Lod, MaterialRef, Object, Patch, Ramp};
use warpkit_scene::{Blend, Mesh, Node, Primitive, Scene};

use super::builder::{Builder, Usage};
use super::materials::make_material;
use super::{PodFile, PodKind};
use crate::notes::count_bad_normals;
use crate::{Error, Reader};

const WARP_MESH: &str = "tsphere";

impl<'a> Reader<'a> {
    /// Imports a BGF or a VGF, with the materials and images that it names.
    pub fn pod_model(&mut self, file: &'a PodFile) -> Result<Scene, Error> {
        self.build(file, true)
    }

    /// Imports the warp's mesh. Its image stays grey, because the effect applies its own colour ramp.
    pub fn vortex(&mut self) -> Result<Scene, Error> {
        let pods = self.source.pods();
        let named = pods.named_file().filter(|file| file.kind == PodKind::Geometry);
        let file = match named.map_or_else(|| self.pod_file(WARP_MESH), Ok) {
            Ok(file) if file.kind == PodKind::Geometry => file,
            Err(unreadable @ Error::Io { .. }) => return Err(unreadable),
            _ => return Err(self.not_found("the warp needs VIDEO/GEO/TSPHERE.BGF, which is absent. Name a pod's folder, or that file".into())),
        };
        if self.source.options.time_of_day.is_some() {
            self.note("the time of day has no effect on the warp's colours, which come from its parameters `lo` and `hi`");
        }
        self.build(file, false)
    }

    fn build(&mut self, file: &'a PodFile, bakes_ramps: bool) -> Result<Scene, Error> {
        let document = Rc::new(self.document(file)?);
        let mut builder = Builder {
            reader: self,
            file,
            bakes_ramps,
            scene: Scene::named(&file.name),
            documents: BTreeMap::from([(file.relative.as_str(), document.clone())]),
            materials: BTreeMap::new(),
        };
        let mut root = Node::new(&file.name, None, None);
        root.transform.scale = [document.scale.filter(|&scale| scale > 0.0).unwrap_or(1.0); 3];
        builder.scene.nodes.push(root);
        for (index, object) in document.objects.iter().enumerate() {
            add_object(&mut builder, index, object)?;
        }
        if builder.scene.meshes.is_empty() {
            return Err(Error::NoGeometry { path: file.path.clone() });
        }
        Ok(builder.scene)
    }
}

fn add_object(builder: &mut Builder, index: usize, object: &Object) -> Result<(), Error> {
    let Some(lod) = chosen_lod(builder, object) else { return Ok(()) };
    let mut primitives = Vec::new();
    for patch in &lod.patches {
        add_patch(builder, patch, &mut primitives)?;
    }
    if !primitives.is_empty() {
        let name =
            if object.name.is_empty() { format!("object_{index}") } else { object.name.clone() };
        builder.scene.nodes.push(Node::new(&name, Some(0), Some(builder.scene.meshes.len())));
        builder.scene.meshes.push(Mesh::new(name, primitives));
    }
    Ok(())
}

/// Levels count from the nearest. Which of a level's two distances comes first is not known.
fn chosen_lod<'o>(builder: &mut Builder, object: &'o Object) -> Option<&'o Lod> {
    let nearest = |lod: &Lod| lod.distances.map_or(0.0, |[a, b]| a.min(b));
    let mut lods: Vec<&Lod> = object.lods.iter().collect();
    lods.sort_by(|a, b| nearest(a).total_cmp(&nearest(b)));
    let (wanted, last) = (builder.reader.source.options.lod, lods.len().checked_sub(1)?);
    if wanted > last {
        builder.reader.note(format!(
            "{}: an object has no level of detail {wanted}, so its last level is used",
            builder.file.relative
        ));
    }
    Some(lods[wanted.min(last)])
}

fn add_patch(
    builder: &mut Builder,
    patch: &Patch,
    primitives: &mut Vec<Primitive>,
) -> Result<(), Error> {
    let double_sided = patch.back == MaterialRef::AsFront || patch.back == patch.front;
    let colors = patch.primitives.iter().flat_map(|primitive| &primitive.vertices.colors);
    let normals = patch.primitives.iter().flat_map(|primitive| &primitive.vertices.normals);
    let owner = format!("a patch of {}", builder.file.relative);
    builder.reader.notes.add_repaired_normals(&owner, count_bad_normals(normals.copied()));
    let has_vertex_alpha = colors.into_iter().any(|color| color[3] < 1.0);
    for (reference, is_back) in [(&patch.front, false), (&patch.back, true)] {
        let name = match reference {
            _ if is_back && double_sided => continue,
            MaterialRef::None => continue,
            MaterialRef::Named(name) => Some(name.clone()),
            _ => None,
        };
        let mut side = Primitive::default();
        for primitive in &patch.primitives {
            append(&mut side, primitive, is_back);
        }
        if side.triangles.is_empty() {
            continue;
        }
        let (material, ramp) =
            material_index(builder, Usage { name, double_sided, has_vertex_alpha })?;
        side.material = material;
        if let Some(ramp) = ramp {
            color_by_ramp(&mut side, &ramp);
        }
        side.complete_normals();
        primitives.push(side);
    }
    Ok(())
}

fn material_index(builder: &mut Builder, usage: Usage) -> Result<(usize, Option<Ramp>), Error> {
    if !builder.materials.contains_key(&usage) {
        let (mut material, ramp) = make_material(builder, usage.name.as_deref())?;
        material.double_sided = usage.double_sided;
        if usage.has_vertex_alpha {
            material.blend = Blend::Alpha;
        }
        builder.materials.insert(usage.clone(), (builder.scene.materials.len(), ramp));
        builder.scene.materials.push(material);
    }
    Ok(builder.materials[&usage].clone())
}

fn append(side: &mut Primitive, stored: &division::Primitive, is_back: bool) {
    let (first, vertices) = (side.positions.len(), &stored.vertices);
    let turned = |[a, b, c]: [u32; 3]| if is_back { [a, c, b] } else { [a, b, c] };
    side.triangles.extend(
        stored
            .triangles()
            .into_iter()
            .map(|corners| turned(corners).map(|corner| corner + first as u32)),
    );
    side.positions.extend(&vertices.positions);
    side.normals.extend(
        vertices.normals.iter().map(|normal| normal.map(|part| if is_back { -part } else { part })),
    );
    side.normals.resize(side.positions.len(), [0.0; 3]);
    side.uvs.extend(&vertices.uvs);
    side.uvs.resize(side.positions.len(), [0.0; 2]);
    if !vertices.colors.is_empty() || !side.colors.is_empty() {
        side.colors.resize(first, [1.0; 4]);
        side.colors.extend(
            vertices.colors.iter().map(|color| color.map(|channel| channel.clamp(0.0, 1.0))),
        );
        side.colors.resize(side.positions.len(), [1.0; 4]);
    }
}

/// Without an image, a ramp recolours the vertices.
fn color_by_ramp(side: &mut Primitive, ramp: &Ramp) {
    side.colors.resize(side.positions.len(), [1.0; 4]);
    for [color @ .., _] in &mut side.colors {
        let share = warpkit_scene::luminance(color.map(f64::from)) as f32;
        *color = [0, 1, 2].map(|channel| {
            (ramp.low[channel] * (1.0 - share) + ramp.high[channel] * share).clamp(0.0, 1.0)
        });
    }
}
