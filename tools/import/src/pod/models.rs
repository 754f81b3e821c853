//! From a BGF to a scene. Division's axes are already the scene's.

use std::collections::BTreeMap;
use std::rc::Rc;

use warpkit_division::{
    self as division, Document, Lod, MaterialRef, Object, Patch, Picture, Ramp,
};
use warpkit_scene::{Blend, Image, Mesh, Node, Primitive, Scene};

use super::{PodFile, PodKind};
use crate::{Error, Reader};

const WARP_MESH: &str = "tsphere";

impl<'a> Reader<'a> {
    /// A BGF, a BMF or one of their text twins. Its warnings become the source's notes.
    pub fn document(&mut self, file: &PodFile) -> Result<Document, Error> {
        let document = Document::read(&self.pod_bytes(file)?, &self.source.options.tags);
        let document =
            document.map_err(|cause| Error::Division { path: file.path.clone(), cause })?;
        document
            .warnings
            .iter()
            .for_each(|warning| self.note(format!("{}: {warning}", file.relative)));
        Ok(document)
    }

    /// A VTX. The first stored row is taken as the top one.
    pub fn pod_image(&mut self, file: &PodFile) -> Result<Image, Error> {
        let picture = Picture::read(&self.pod_bytes(file)?, &self.source.options.tags);
        let picture =
            picture.map_err(|cause| Error::Division { path: file.path.clone(), cause })?;
        let texels = picture.texels.chunks_exact(if picture.has_alpha { 4 } else { 3 });
        let pixels = texels
            .map(|texel| [texel[0], texel[1], texel[2], texel.get(3).copied().unwrap_or(255)]);
        Ok(Image::from_pixels(picture.width, picture.height, pixels.collect())
            .expect("a texel for each pixel"))
    }

    pub fn pod_bytes(&mut self, file: &PodFile) -> Result<Vec<u8>, Error> {
        let bytes = file.bytes()?;
        self.source.consulted.read_file(file);
        self.remember(file.relative.to_lowercase(), &bytes);
        Ok(bytes)
    }

    pub fn pod_model(&mut self, file: &'a PodFile) -> Result<Scene, Error> {
        self.build(file, true)
    }

    /// The warp's mesh, with its image still grey, since the effect brings its own ramp.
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
        document
            .objects
            .iter()
            .enumerate()
            .try_for_each(|(index, object)| builder.add_object(index, object))?;
        if builder.scene.meshes.is_empty() {
            return Err(Error::NoGeometry { path: file.path.clone() });
        }
        Ok(builder.scene)
    }
}

/// A scene in the making.
pub(super) struct Builder<'r, 'a> {
    pub reader: &'r mut Reader<'a>,
    pub file: &'a PodFile,
    pub bakes_ramps: bool,
    pub scene: Scene,
    pub documents: BTreeMap<&'a str, Rc<Document>>,
    materials: BTreeMap<Usage, (usize, Option<Ramp>)>,
}

/// What a patch adds to a material.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Usage {
    name: Option<String>,
    double_sided: bool,
    has_vertex_alpha: bool,
}

impl Builder<'_, '_> {
    fn add_object(&mut self, index: usize, object: &Object) -> Result<(), Error> {
        let Some(lod) = self.chosen_lod(object) else { return Ok(()) };
        let mut primitives = Vec::new();
        for patch in &lod.patches {
            self.add_patch(patch, &mut primitives)?;
        }
        if !primitives.is_empty() {
            let name = if object.name.is_empty() {
                format!("object_{index}")
            } else {
                object.name.clone()
            };
            self.scene.nodes.push(Node::new(&name, Some(0), Some(self.scene.meshes.len())));
            self.scene.meshes.push(Mesh::new(name, primitives));
        }
        Ok(())
    }

    /// Levels count from the nearest. Which of a level's two distances comes first is not known.
    fn chosen_lod<'o>(&mut self, object: &'o Object) -> Option<&'o Lod> {
        let nearest = |lod: &Lod| lod.distances.map_or(0.0, |[a, b]| a.min(b));
        let mut lods: Vec<&Lod> = object.lods.iter().collect();
        lods.sort_by(|a, b| nearest(a).total_cmp(&nearest(b)));
        let (wanted, last) = (self.reader.source.options.lod, lods.len().checked_sub(1)?);
        if wanted > last {
            self.reader.note(format!(
                "{}: an object has no level of detail {wanted}, so its last is taken",
                self.file.relative
            ));
        }
        Some(lods[wanted.min(last)])
    }

    fn add_patch(&mut self, patch: &Patch, primitives: &mut Vec<Primitive>) -> Result<(), Error> {
        let double_sided = patch.back == MaterialRef::AsFront || patch.back == patch.front;
        let colors = patch.primitives.iter().flat_map(|primitive| &primitive.vertices.colors);
        let normals = patch.primitives.iter().flat_map(|primitive| &primitive.vertices.normals);
        let owner = format!("a patch of {}", self.file.relative);
        self.reader.notes.add_repaired_normals(&owner, normals.copied());
        let has_vertex_alpha = colors.into_iter().any(|color| color[3] < 1.0);
        for (reference, is_back) in [(&patch.front, false), (&patch.back, true)] {
            let name = match reference {
                _ if is_back && double_sided => continue,
                MaterialRef::None => continue,
                MaterialRef::Named(name) => Some(name.clone()),
                _ => None,
            };
            let mut side = Primitive::default();
            patch.primitives.iter().for_each(|primitive| append(&mut side, primitive, is_back));
            if side.triangles.is_empty() {
                continue;
            }
            let (material, ramp) =
                self.material_index(Usage { name, double_sided, has_vertex_alpha })?;
            side.material = material;
            if let Some(ramp) = ramp {
                color_by_ramp(&mut side, &ramp);
            }
            side.complete_normals();
            primitives.push(side);
        }
        Ok(())
    }

    fn material_index(&mut self, usage: Usage) -> Result<(usize, Option<Ramp>), Error> {
        if !self.materials.contains_key(&usage) {
            let (mut material, ramp) = self.material(usage.name.as_deref())?;
            material.double_sided = usage.double_sided;
            if usage.has_vertex_alpha {
                material.blend = Blend::Alpha;
            }
            self.materials.insert(usage.clone(), (self.scene.materials.len(), ramp));
            self.scene.materials.push(material);
        }
        Ok(self.materials[&usage].clone())
    }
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
