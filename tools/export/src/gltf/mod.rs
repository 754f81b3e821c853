//! Writes glTF 2.0. The conventions are described in docs/gltf.md.

mod animations;
mod bleed;
mod buffer;
mod materials;
mod meshes;
#[cfg(test)]
mod tests;
mod textures;
mod viewing;

use std::collections::BTreeMap;

use gltf_json::{Index, Root};
use serde_json::{Map, Value, json};
use warpkit_scene::{Scene, Transform};

use crate::{Error, PngStore};

/// A `.gltf` and the files that it names.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct SeparateGltf {
    /// The contents of the `.gltf` file.
    pub json: Vec<u8>,
    /// The contents of the binary buffer file. It is empty if the scene needs no buffer.
    pub buffer: Vec<u8>,
    /// PNGs by file name. A name stands for the same pixels in every scene of a source.
    pub images: BTreeMap<String, Vec<u8>>,
}

/// How glTF is written.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct GltfOptions {
    /// Leaves out the animation of scrolling textures. Its channels target materials and not
    /// nodes, and some loaders refuse that. Each material's `extras` still has the rate.
    pub portable: bool,
}

impl GltfOptions {
    /// Whether the file would have an animation channel without a node.
    pub fn has_channel_without_node(self, scene: &Scene) -> bool {
        !self.portable && scene.materials.iter().any(|it| it.texture.and(it.scroll).is_some())
    }

    /// Like [`glb`], but with these options.
    pub fn glb(self, scene: &Scene) -> Result<Vec<u8>, Error> {
        self.glb_with(scene, None)
    }

    /// Like [`Self::glb`], but the scene's deferred textures are encoded through `store`.
    #[doc(hidden)]
    pub fn glb_with(self, scene: &Scene, store: Option<&PngStore>) -> Result<Vec<u8>, Error> {
        let SeparateGltf { mut json, mut buffer, .. } = Document::write(scene, None, self, store)?;
        json.resize(json.len().next_multiple_of(4), b' ');
        buffer.resize(buffer.len().next_multiple_of(4), 0);
        let mut file = b"glTF\x02\0\0\0\0\0\0\0".to_vec();
        file.reserve(json.len() + buffer.len() + 16);
        for (name, chunk) in [(b"JSON", json), (b"BIN\0", buffer)] {
            if !chunk.is_empty() {
                file.extend((chunk.len() as u32).to_le_bytes());
                file.extend(name);
                file.extend(chunk);
            }
        }
        let length =
            u32::try_from(file.len()).map_err(|_| Error::new("GLB", "it is over 4 GiB"))?;
        file[8..12].copy_from_slice(&length.to_le_bytes());
        Ok(file)
    }

    /// Like [`separate_gltf`], but with these options.
    pub fn separate_gltf(
        self,
        scene: &Scene,
        buffer_file: &str,
        image_folder: &str,
    ) -> Result<SeparateGltf, Error> {
        self.separate_gltf_with(scene, buffer_file, image_folder, None)
    }

    /// Like [`Self::separate_gltf`], but the scene's deferred textures are encoded through `store`.
    #[doc(hidden)]
    pub fn separate_gltf_with(
        self,
        scene: &Scene,
        buffer_file: &str,
        image_folder: &str,
        store: Option<&PngStore>,
    ) -> Result<SeparateGltf, Error> {
        Document::write(scene, Some(Paths { buffer_file, image_folder }), self, store)
    }
}

/// Encodes a scene as one self-contained `.glb` file.
pub fn glb(scene: &Scene) -> Result<Vec<u8>, Error> {
    GltfOptions::default().glb(scene)
}

/// Encodes a scene as a `.gltf` file with a separate buffer and separate images.
///
/// `buffer_file` and `image_folder` are relative to the `.gltf`, with `/` between folders.
pub fn separate_gltf(
    scene: &Scene,
    buffer_file: &str,
    image_folder: &str,
) -> Result<SeparateGltf, Error> {
    GltfOptions::default().separate_gltf(scene, buffer_file, image_folder)
}

#[derive(Clone, Copy)]
struct Paths<'a> {
    buffer_file: &'a str,
    image_folder: &'a str,
}

/// A glTF file that is being assembled.
struct Document<'a> {
    scene: &'a Scene,
    paths: Option<Paths<'a>>,
    store: Option<&'a PngStore>,
    root: Root,
    buffer: Vec<u8>,
    images: BTreeMap<String, Vec<u8>>,
    /// The accessors of animation keys, by the number of components and the bits of all the values.
    shared_keys: BTreeMap<(usize, Vec<u32>), Index<gltf_json::Accessor>>,
}

impl<'a> Document<'a> {
    fn write(
        scene: &'a Scene,
        paths: Option<Paths<'a>>,
        options: GltfOptions,
        store: Option<&'a PngStore>,
    ) -> Result<SeparateGltf, Error> {
        let mut document = Document {
            scene,
            paths,
            store,
            root: Root::default(),
            buffer: Vec::new(),
            images: BTreeMap::new(),
            shared_keys: BTreeMap::new(),
        };
        document.root.asset.generator = Some("warpkit".into());
        document.add_materials()?;
        document.add_ambient_light();
        document.add_meshes();
        document.add_nodes();
        document.add_clips();
        let scrolling = if options.portable { None } else { document.scroll_animation() };
        document.add_buffer();
        let json = match scrolling {
            // A tree of values would take several times the memory of a large model.
            None => serde_json::to_vec(&document.root),
            // gltf-json cannot express a channel that targets a material.
            Some(animation) => serde_json::to_value(&document.root).map(|mut json| {
                append(&mut json, "animations", animation);
                append(&mut json, "extensionsUsed", json!("KHR_animation_pointer"));
                json.to_string().into_bytes()
            }),
        };
        let json = json.map_err(|problem| Error::new("glTF", problem))?;
        Ok(SeparateGltf { json, buffer: document.buffer, images: document.images })
    }

    fn add_nodes(&mut self) {
        let mut roots = Vec::new();
        for node in &self.scene.nodes {
            let (Transform { translation, rotation, scale }, rest) =
                (node.transform, Transform::default());
            let camera = node.camera.map(|camera| self.camera(camera));
            let extensions = node.light.and_then(|light| self.light(light));
            let index = self.root.push(gltf_json::Node {
                camera,
                extensions,
                name: Some(node.name.clone()),
                mesh: node.mesh.map(index),
                translation: (translation != rest.translation).then_some(translation),
                rotation: (rotation != rest.rotation)
                    .then_some(gltf_json::scene::UnitQuaternion(rotation)),
                scale: (scale != rest.scale).then_some(scale),
                extras: extras(&node.extras),
                ..Default::default()
            });
            match node.parent {
                Some(parent) => {
                    self.root.nodes[parent].children.get_or_insert_default().push(index)
                }
                None => roots.push(index),
            }
        }
        let name = Some(self.scene.name.clone());
        self.root.scene = Some(self.root.push(gltf_json::Scene {
            name,
            nodes: roots,
            extensions: None,
            extras: extras(&self.scene.extras),
        }));
    }

    fn uses_extension(&mut self, name: &str) {
        if !self.root.extensions_used.iter().any(|used| used == name) {
            self.root.extensions_used.push(name.into());
        }
    }
}

fn index<T>(position: usize) -> Index<T> {
    Index::new(position as u32)
}

fn extras(facts: &Map<String, Value>) -> gltf_json::Extras {
    serde_json::value::to_raw_value(facts).ok().filter(|_| !facts.is_empty())
}

fn append(json: &mut Value, list: &str, item: Value) {
    match json[list].as_array_mut() {
        Some(items) => items.push(item),
        None => json[list] = json!([item]),
    }
}

/// Escapes a relative path for a `uri`.
fn uri(path: &str) -> String {
    let escaped = path.bytes().map(|byte| match byte {
        b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'-' | b'_' | b'.' | b'/' => {
            char::from(byte).into()
        }
        _ => format!("%{byte:02X}"),
    });
    escaped.collect()
}

/// glTF's factors and vertex colours are linear, and ours are not. Alpha stays as it is.
fn linear([red, green, blue, alpha]: [f32; 4]) -> [f32; 4] {
    let decode = |encoded: f32| match f64::from(encoded) {
        dark @ ..=0.04045 => (dark / 12.92) as f32,
        light => libm::pow((light + 0.055) / 1.055, 2.4) as f32,
    };
    [decode(red), decode(green), decode(blue), alpha].map(|channel| channel.clamp(0.0, 1.0))
}
