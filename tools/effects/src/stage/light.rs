//! Lighting, which is worked out at each vertex.

use glam::{DMat3, DMat4, DVec3};
use warpkit_raster::Draw;
use warpkit_scene::{Material, Primitive};

/// Ambient light and one white directional light.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Light {
    pub ambient: f64,
    /// The direction towards the light. Its length is the light's intensity.
    pub toward: DVec3,
    /// Whether each material's own `diffuse` scales the directional part.
    pub use_diffuse: bool,
}

impl Light {
    /// Returns a neutral light that comes from above and to the left of the camera.
    pub(crate) fn studio(view_from_world: &DMat4) -> Self {
        let toward = view_from_world.transpose().transform_vector3(DVec3::new(-0.3, 0.4, 0.5));
        Self { ambient: 0.45, toward, use_diffuse: false }
    }

    /// Lights a draw of a primitive, unless its material is fully luminous.
    pub(super) fn shine_on(
        &self,
        draw: &mut Draw,
        primitive: &Primitive,
        material: &Material,
        world: &DMat4,
    ) {
        if material.luminosity >= 1.0 {
            return;
        }
        let diffuse = if self.use_diffuse { material.diffuse.into() } else { 1.0 };
        let even = f64::from(material.luminosity) + self.ambient;
        light_vertices(draw, primitive, material, world, |vertex| {
            DVec3::splat(even + diffuse * vertex.normal.dot(self.toward).max(0.0))
        });
    }
}

/// A vertex of a primitive, in the world's coordinates.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Vertex {
    pub index: usize,
    pub position: DVec3,
    /// The unit normal on the side that is being lit.
    pub normal: DVec3,
}

/// Returns the vertices of the front of a primitive that `world` places.
pub(super) fn vertices(primitive: &Primitive, world: DMat4) -> impl Iterator<Item = Vertex> {
    let turn_normal = DMat3::from_mat4(world).inverse().transpose();
    let stored = primitive.positions.iter().zip(&primitive.normals).enumerate();
    stored.map(move |(index, (position, normal))| Vertex {
        index,
        position: world.transform_point3(position.map(f64::from).into()),
        normal: (turn_normal * DVec3::from(normal.map(f64::from))).normalize_or_zero(),
    })
}

/// Sets a draw's colours to the primitive's own, multiplied by the red, green and blue light that
/// `light_at` returns. The two sides of a double-sided surface are lit separately.
pub(crate) fn light_vertices(
    draw: &mut Draw,
    primitive: &Primitive,
    material: &Material,
    world: &DMat4,
    light_at: impl Fn(Vertex) -> DVec3,
) {
    let side = |sign: f64| {
        let lit = vertices(primitive, *world).map(|vertex| {
            let light = light_at(Vertex { normal: vertex.normal * sign, ..vertex });
            let shade = light.to_array().map(|channel| channel.clamp(0.0, 1.0) as f32);
            let [red, green, blue, alpha] =
                primitive.colors.get(vertex.index).copied().unwrap_or([1.0; 4]);
            [red * shade[0], green * shade[1], blue * shade[2], alpha]
        });
        lit.collect()
    };
    draw.colors = side(1.0);
    if material.double_sided {
        draw.clockwise_colors = side(-1.0);
        if world.determinant() < 0.0 {
            std::mem::swap(&mut draw.colors, &mut draw.clockwise_colors);
        }
    }
}
