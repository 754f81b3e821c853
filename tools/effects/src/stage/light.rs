//! Lighting, which is worked out at each vertex.

use glam::{DMat3, DMat4, DVec3};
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

    /// Returns the light for the back of a surface. Reversing the light has the same result as
    /// negating the normals.
    pub(super) fn on_back(self) -> Self {
        Self { toward: -self.toward, ..self }
    }

    /// Returns the lit colour of each vertex.
    pub(super) fn colors(
        &self,
        primitive: &Primitive,
        material: &Material,
        world: &DMat4,
    ) -> Vec<[f32; 4]> {
        let turn_normal = DMat3::from_mat4(*world).inverse().transpose();
        let diffuse = if self.use_diffuse { material.diffuse.into() } else { 1.0 };
        let lit = |(index, normal): (usize, &[f32; 3])| {
            let facing = (turn_normal * DVec3::from(normal.map(f64::from)))
                .normalize_or_zero()
                .dot(self.toward);
            let shade = f64::from(material.luminosity) + self.ambient + diffuse * facing.max(0.0);
            let shade = shade.clamp(0.0, 1.0) as f32;
            let [red, green, blue, alpha] =
                primitive.colors.get(index).copied().unwrap_or([1.0; 4]);
            [red * shade, green * shade, blue * shade, alpha]
        };
        primitive.normals.iter().enumerate().map(lit).collect()
    }
}
