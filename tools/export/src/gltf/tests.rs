//! Tests of the structure of whole glTF files.

use gltf_json::validation::Validate;
use warpkit_scene::{Image, Material, Mesh, Node, Primitive, Scroll, Texture};

use super::*;

/// A textured triangle on a child node.
fn scene() -> Scene {
    let mut scene = Scene::named("test");
    scene.textures.push(Texture::new("brick wall", Image::filled(2, 2, [9, 9, 9, 255])));
    let mut material = Material::named("wall");
    material.texture = Some(0);
    scene.materials.push(material);
    let mut triangle = Primitive::default();
    triangle.positions = vec![[0.0; 3], [2.0, 0.0, 0.0], [0.0, -3.0, 0.0]];
    triangle.normals = vec![[0.0, 0.0, 1.0]; 3];
    triangle.uvs = vec![[0.0; 2]; 3];
    triangle.triangles = vec![[0, 1, 2]];
    scene.meshes.push(Mesh::new("triangle", vec![triangle]));
    scene.nodes = vec![Node::new("root", None, None), Node::new("child", Some(0), Some(0))];
    scene
}

fn json_of(scene: &Scene, options: GltfOptions) -> Value {
    serde_json::from_slice(&options.separate_gltf(scene, "a.bin", "images").unwrap().json).unwrap()
}

#[test]
fn a_glb_is_two_aligned_chunks_that_describe_the_scene() {
    let file = glb(&scene()).unwrap();
    let word = |at: usize| u32::from_le_bytes(file[at..][..4].try_into().unwrap()) as usize;
    let binary = 20 + word(12);
    assert_eq!((&file[..4], word(4), word(8)), (&b"glTF"[..], 2, file.len()));
    assert_eq!((&file[16..20], &file[binary + 4..][..4]), (&b"JSON"[..], &b"BIN\0"[..]));
    assert_eq!((binary % 4, file.len() % 4, binary + 8 + word(binary)), (0, 0, file.len()));

    let root = Root::from_slice(&file[20..binary]).unwrap();
    root.validate(&root, gltf_json::Path::new, &mut |path, error| panic!("{}: {error}", path()));
    let json: Value = serde_json::from_slice(&file[20..binary]).unwrap();
    assert_eq!(json["scenes"][0]["nodes"], json!([0]));
    assert_eq!(json["nodes"][0]["children"], json!([1]));
    assert_eq!(json["accessors"][0]["min"], json!([0.0, -3.0, 0.0]));
    assert_eq!(json["accessors"][0]["max"], json!([2.0, 0.0, 0.0]));
}

#[test]
fn separate_files_are_named_by_escaped_uris() {
    let files = separate_gltf(&scene(), "my model.bin", "my images").unwrap();
    let json: Value = serde_json::from_slice(&files.json).unwrap();
    assert_eq!(json["buffers"][0]["uri"], "my%20model.bin");
    assert_eq!(json["buffers"][0]["byteLength"], files.buffer.len());
    assert_eq!(json["images"][0]["uri"], "my%20images/brick_wall.png");
    assert_eq!(Vec::from_iter(files.images.keys()), ["brick_wall.png"]);
}

#[test]
fn the_portable_form_keeps_the_scroll_rate_but_not_its_animation() {
    let mut scene = scene();
    scene.materials[0].scroll = Some(Scroll { start: [0.0; 2], rate: [0.25, 0.0] });
    let (usual, portable) = (GltfOptions::default(), GltfOptions { portable: true });
    assert!(usual.has_channel_without_node(&scene) && !portable.has_channel_without_node(&scene));

    let json = json_of(&scene, usual);
    assert_eq!(json["animations"][0]["channels"][0]["target"]["path"], "pointer");
    let json = json_of(&scene, portable);
    assert_eq!(json.get("animations"), None);
    assert_eq!(json["extensionsUsed"], json!(["KHR_texture_transform"]));
    assert_eq!(json["materials"][0]["extras"]["scroll"]["rate"], json!([0.25, 0.0]));
}
