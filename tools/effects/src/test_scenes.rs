//! Small scenes and helpers that this crate's tests share.

use warpkit_raster::Renderer;
use warpkit_scene::{Image, Material, Mesh, Node, Primitive, Scene};

use crate::effect::Effect;

/// Returns a white triangle about the origin that faces +Z and is two units wide.
pub(crate) fn triangle() -> Scene {
    let mut face = Primitive::default();
    face.positions = vec![[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [0.0, 1.0, 0.0]];
    face.uvs = vec![[0.0; 2]; 3];
    face.triangles = vec![[0, 1, 2]];
    face.complete_normals();
    let mut scene = Scene::named("triangle");
    scene.materials.push(Material::named("white"));
    scene.meshes.push(Mesh::new("face", vec![face]));
    scene.nodes.push(Node::new("root", None, Some(0)));
    scene
}

/// Draws a small frame with these parameters set.
pub(crate) fn frame(effect: &dyn Effect, values: &[(&str, &str)]) -> Image {
    let mut settings = effect.settings();
    for (name, value) in values {
        settings.set(name, value).unwrap();
    }
    let mut frame = Image::filled(32, 24, [0; 4]);
    effect.draw(&settings, &mut Renderer::new().unwrap(), &mut frame).unwrap();
    frame
}
