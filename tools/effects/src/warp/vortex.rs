//! The warp's mesh and texture, prepared from what the pod's files hold.

use std::collections::HashMap;
use std::f64::consts::TAU;

use glam::{DQuat, DVec2, DVec3};
use warpkit_scene::{
    Clip, Image, Material, Mesh, Node, Primitive, Scene, Texture, Track, Transform,
};

use crate::camera::middle;
use crate::{Error, Settings};

const MAX_TRIANGLES: usize = 2_000_000;
/// The parameters that [`prepare`] reads.
pub(super) const SHAPING: [&str; 9] =
    ["tess", "lo", "hi", "contrast", "blur", "twist", "tile_u", "radfreq", "texmod"];

/// Two cones, base to base along Z.
struct Cone {
    centre: DVec3,
    radius: f64,
    half_length: f64,
}

fn wide(position: [f32; 3]) -> DVec3 {
    DVec3::from(position.map(f64::from))
}

impl Cone {
    fn fitting(positions: &[[f32; 3]]) -> Self {
        let points = || positions.iter().copied().map(wide);
        let waist = middle(points()).z;
        let half_length = points().map(|point| (point.z - waist).abs()).fold(0.0, f64::max);
        let centre =
            middle(points().filter(|point| (point.z - waist).abs() >= half_length * 0.999))
                .with_z(waist);
        let radius = points().map(|point| (point - centre).truncate().length()).fold(0.0, f64::max);
        Self { centre, radius, half_length }
    }

    fn offset(&self, point: DVec3) -> DVec2 {
        (point - self.centre).truncate()
    }

    /// Moves a point straight out from the axis.
    fn project(&self, point: DVec3) -> DVec3 {
        let radius = self.radius
            * (1.0 - (point.z - self.centre.z).abs() / self.half_length.max(f64::MIN_POSITIVE));
        (self.centre.truncate() + self.offset(point).normalize_or_zero() * radius).extend(point.z)
    }
}

/// Splits each triangle in four. A midpoint depends on its edge's two ends alone, so the triangles
/// on either side agree on it and no crack opens, even across the UV seam, where they share no
/// vertex.
fn split(mesh: &mut Primitive, cone: &Cone) {
    let mut midpoints = HashMap::new();
    for [a, b, c] in std::mem::take(&mut mesh.triangles) {
        let [ab, bc, ca] = [(a, b), (b, c), (c, a)].map(|(from, to)| {
            let edge = [from.min(to), from.max(to)];
            *midpoints.entry(edge).or_insert_with(|| add_midpoint(mesh, cone, edge))
        });
        mesh.triangles.extend([[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]]);
    }
}

fn add_midpoint(mesh: &mut Primitive, cone: &Cone, edge: [u32; 2]) -> u32 {
    let [from, to] = edge.map(|index| wide(mesh.positions[index as usize]));
    let [[from_u, from_v], [to_u, to_v]] =
        edge.map(|index| mesh.uvs[index as usize].map(f64::from));
    // U follows the angle, which the end that is further from the axis decides more. A tip has no
    // angle at all: its U would tear each facet from the next.
    let (near, far) = (cone.offset(from).length(), cone.offset(to).length());
    let share = if near + far > 0.0 { far / (near + far) } else { 0.5 };
    mesh.positions.push(cone.project((from + to) / 2.0).as_vec3().into());
    mesh.uvs
        .push([from_u + (to_u - from_u) * share, (from_v + to_v) / 2.0].map(|part| part as f32));
    mesh.positions.len() as u32 - 1
}

fn mesh(source: &Scene, settings: &Settings) -> Result<Primitive, Error> {
    let mut mesh = Primitive::default();
    for (_, part) in source.placed_primitives() {
        let first = mesh.positions.len() as u32;
        mesh.triangles
            .extend(part.triangles.iter().map(|triangle| triangle.map(|corner| corner + first)));
        mesh.positions.extend(&part.positions);
        mesh.uvs.extend(&part.uvs);
    }
    let tess = settings.number("tess") as u32;
    if (2 * mesh.triangles.len()) << (2 * tess) > MAX_TRIANGLES {
        let expected =
            format!("one that stays within the tessellation limit of {MAX_TRIANGLES} triangles");
        return Err(Error::BadValue { name: "tess", found: tess.to_string(), expected });
    }
    let cone = Cone::fitting(&mesh.positions);
    (0..tess).for_each(|_| split(&mut mesh, &cone));
    mesh.complete_normals();
    let reversed: Vec<[u32; 3]> = mesh.triangles.iter().map(|&[a, b, c]| [a, c, b]).collect();
    mesh.triangles.extend(reversed);
    let [tile_u, twist, radfreq] =
        ["tile_u", "twist", "radfreq"].map(|name| settings.number(name) as f32);
    mesh.uvs.iter_mut().for_each(|[u, v]| (*u, *v) = (*u * tile_u + twist * *v, *v * radfreq));
    let mut numbers = mesh.positions.as_flattened().iter().chain(mesh.uvs.as_flattened());
    if !numbers.all(|number| number.is_finite()) {
        return Err(Error::Unfit(
            "the warp's mesh has positions or UVs so large that they overflow",
        ));
    }
    Ok(mesh)
}

/// A box blur that wraps round. The outermost texels count by the radius's fraction.
fn blurred(image: &Image, radius: f64) -> Image {
    let reach = radius.ceil() as i64;
    let along = |image: &Image, [across, down]: [i64; 2]| {
        Image::from_fn(image.width(), image.height(), |x, y| {
            let mut sum = [0.0; 4];
            for step in -reach..=reach {
                let wrapped = |place: u32, by: i64, side: u32| {
                    (i64::from(place) + step * by).rem_euclid(side.into()) as u32
                };
                let texel = image
                    .pixel(wrapped(x, across, image.width()), wrapped(y, down, image.height()));
                let weight = (radius + 1.0 - step.abs() as f64).min(1.0);
                sum = [0, 1, 2, 3].map(|channel| sum[channel] + weight * f64::from(texel[channel]));
            }
            sum.map(|sum| (sum / (2.0 * radius + 1.0) + 0.5) as u8)
        })
    };
    along(&along(image, [1, 0]), [0, 1])
}

/// The doubled, tessellated and ramped vortex, in the file's own coordinates.
pub(super) fn prepare(source: &Scene, settings: &Settings) -> Result<Scene, Error> {
    let textured = source
        .materials
        .iter()
        .find_map(|material| Some((material, &source.textures[material.texture?])));
    let (stored, grey) =
        textured.ok_or(Error::Unfit("the warp's mesh has no textured material"))?;
    let [low, high] = ["lo", "hi"].map(|name| settings.triple(name).unwrap_or_default());
    let image = blurred(&grey.image, settings.number("blur")).ramped(
        low,
        high,
        settings.number("contrast"),
    );

    let mut material = Material::named(&stored.name);
    (material.texture, material.scroll, material.luminosity) = (Some(0), stored.scroll, 1.0);
    material.extras = stored.extras.clone();
    if settings.switch("texmod") {
        material.color[..3].copy_from_slice(&stored.color[..3]);
    }
    let mut scene = Scene::named("warp");
    scene.textures.push(Texture::new(format!("warp_{}", grey.name), image));
    scene.materials.push(material);
    scene.meshes.push(Mesh::new("vortex", vec![mesh(source, settings)?]));
    scene.nodes.push(Node::new("vortex", None, Some(0)));
    Ok(scene)
}

/// Hangs a prepared vortex from nodes that tilt and spin it about an eye at the origin.
pub(super) fn animate(scene: &mut Scene, settings: &Settings) {
    let turned = |rotation: DQuat| Transform {
        rotation: rotation.as_quat().to_array(),
        ..Transform::default()
    };
    scene.nodes = vec![
        Node::new("warp", None, None),
        Node::new("spin", Some(0), None),
        Node::new("vortex", Some(1), Some(0)),
    ];
    scene.nodes[0].transform = turned(DQuat::from_rotation_x(settings.number("tilt").to_radians()));
    scene.nodes[2].transform.translation[1] = -settings.number("eye_up") as f32;
    if !settings.switch("scroll") {
        scene.materials[0].scroll = None;
    }
    let spin = settings.number("spin");
    if spin != 0.0 {
        let mut clip = Clip::default();
        (clip.name, clip.smooth, clip.duration) = ("spin".into(), true, TAU / spin.abs());
        clip.times = (0..=4).map(|quarter| clip.duration * f64::from(quarter) / 4.0).collect();
        let keys =
            clip.times.iter().map(|time| turned(DQuat::from_rotation_z(spin * time))).collect();
        clip.tracks.push(Track { node: 1, keys });
        clip.extras.insert("radians_per_second".into(), spin.into());
        scene.clips.push(clip);
    }
}
