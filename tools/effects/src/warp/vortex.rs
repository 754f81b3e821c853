//! The warp's mesh and texture, prepared from what the pod's files hold.

use std::collections::HashMap;
use std::f64::consts::TAU;

use glam::{DQuat, DVec2, DVec3};
use warpkit_scene::{
    Clip, Image, Material, Mesh, Node, Primitive, Scene, Texture, Track, Transform,
};

use super::parameters::{NAMES, WarpParameters};
use crate::error::Error;
use crate::stage::framing::middle;

const MAX_TRIANGLES: usize = 2_000_000;

/// The parameters that decide the mesh and the texture. [`prepare`] sees no others, so its result
/// can be used again for as long as these stay the same.
#[derive(Debug, PartialEq)]
pub(super) struct Shape {
    tess: u32,
    lo: [f64; 3],
    hi: [f64; 3],
    contrast: f64,
    blur: f64,
    twist: f64,
    tile_u: f64,
    radfreq: f64,
    texmod: bool,
}

impl Shape {
    pub(super) fn of(parameters: &WarpParameters) -> Self {
        let WarpParameters { tess, lo, hi, contrast, blur, twist, tile_u, radfreq, texmod, .. } =
            *parameters;
        Self { tess, lo, hi, contrast, blur, twist, tile_u, radfreq, texmod }
    }
}

/// The ideal shape of the vortex: two cones that meet base to base, with their axis along Z.
struct Cone {
    centre: DVec3,
    radius: f64,
    half_length: f64,
}

fn to_dvec3(position: [f32; 3]) -> DVec3 {
    DVec3::from(position.map(f64::from))
}

impl Cone {
    fn fitting(positions: &[[f32; 3]]) -> Self {
        let points = || positions.iter().copied().map(to_dvec3);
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

    /// Moves a point straight away from the axis, onto the surface of the cones.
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
    let [from, to] = edge.map(|index| to_dvec3(mesh.positions[index as usize]));
    let [[from_u, from_v], [to_u, to_v]] =
        edge.map(|index| mesh.uvs[index as usize].map(f64::from));
    // U follows the angle around the axis, so the end that is further from the axis counts for
    // more. A tip has no angle at all, and using its U would tear the texture between facets.
    let (near, far) = (cone.offset(from).length(), cone.offset(to).length());
    let share = if near + far > 0.0 { far / (near + far) } else { 0.5 };
    mesh.positions.push(cone.project((from + to) / 2.0).as_vec3().into());
    mesh.uvs
        .push([from_u + (to_u - from_u) * share, (from_v + to_v) / 2.0].map(|part| part as f32));
    mesh.positions.len() as u32 - 1
}

fn mesh(source: &Scene, shape: &Shape) -> Result<Primitive, Error> {
    let mut mesh = Primitive::default();
    for (_, part) in source.placed_primitives() {
        let first = mesh.positions.len() as u32;
        mesh.triangles
            .extend(part.triangles.iter().map(|triangle| triangle.map(|corner| corner + first)));
        mesh.positions.extend(&part.positions);
        mesh.uvs.extend(&part.uvs);
    }
    let tess = shape.tess;
    if (2 * mesh.triangles.len()) << (2 * tess) > MAX_TRIANGLES {
        let expected = format!(
            "a value that stays within the tessellation limit of {MAX_TRIANGLES} triangles"
        );
        return Err(Error::BadValue {
            name: NAMES.tess.as_str(),
            found: tess.to_string(),
            expected,
        });
    }
    let cone = Cone::fitting(&mesh.positions);
    for _ in 0..tess {
        split(&mut mesh, &cone);
    }
    mesh.complete_normals();
    let reversed: Vec<[u32; 3]> = mesh.triangles.iter().map(|&[a, b, c]| [a, c, b]).collect();
    mesh.triangles.extend(reversed);
    let [tile_u, twist, radfreq] =
        [shape.tile_u, shape.twist, shape.radfreq].map(|factor| factor as f32);
    for [u, v] in &mut mesh.uvs {
        (*u, *v) = (*u * tile_u + twist * *v, *v * radfreq);
    }
    let mut numbers = mesh.positions.as_flattened().iter().chain(mesh.uvs.as_flattened());
    if !numbers.all(|number| number.is_finite()) {
        return Err(Error::Unfit(
            "the warp's mesh has positions or UVs so large that they overflow",
        ));
    }
    Ok(mesh)
}

/// Applies a box blur that wraps around the edges. If the radius is not whole, its fraction is the
/// weight of the outermost texels.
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

/// Builds the vortex in the file's own coordinates. The mesh is tessellated and gets a second,
/// reversed copy of each triangle, and the grey texture is coloured.
pub(super) fn prepare(source: &Scene, shape: &Shape) -> Result<Scene, Error> {
    let textured = source
        .materials
        .iter()
        .find_map(|material| Some((material, &source.textures[material.texture?])));
    let (stored, grey) =
        textured.ok_or(Error::Unfit("the warp's mesh has no textured material"))?;
    let image = blurred(&grey.image, shape.blur).ramped(shape.lo, shape.hi, shape.contrast);

    let mut material = Material::named(&stored.name);
    (material.texture, material.scroll, material.luminosity) = (Some(0), stored.scroll, 1.0);
    material.extras = stored.extras.clone();
    if shape.texmod {
        material.color[..3].copy_from_slice(&stored.color[..3]);
    }
    let mut scene = Scene::named("warp");
    scene.textures.push(Texture::new(format!("warp_{}", grey.name), image));
    scene.materials.push(material);
    scene.meshes.push(Mesh::new("vortex", vec![mesh(source, shape)?]));
    scene.nodes.push(Node::new("vortex", None, Some(0)));
    Ok(scene)
}

/// Hangs a prepared vortex from nodes that tilt and spin it about an eye at the origin.
pub(super) fn animate(scene: &mut Scene, parameters: &WarpParameters) {
    let turned = |rotation: DQuat| Transform {
        rotation: rotation.as_quat().to_array(),
        ..Transform::default()
    };
    scene.nodes = vec![
        Node::new("warp", None, None),
        Node::new("spin", Some(0), None),
        Node::new("vortex", Some(1), Some(0)),
    ];
    scene.nodes[0].transform = turned(DQuat::from_rotation_x(parameters.tilt.to_radians()));
    scene.nodes[2].transform.translation[1] = -parameters.eye_up as f32;
    if !parameters.scroll {
        scene.materials[0].scroll = None;
    }
    let spin = parameters.spin;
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
