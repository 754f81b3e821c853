//! A scene made ready to draw.

use glam::{DMat3, DMat4, DVec3};
use serde::Deserialize;
use warpkit_raster::{Cull, Draw, Texture};
use warpkit_scene::{Clip, Material, Primitive, Scene};

use crate::Error;
use crate::parameters::Kind;

/// The values of a `cull` parameter.
pub(crate) const CULL_WORDS: Kind = Kind::Choice(&["auto", "cw", "ccw", "none", "on", "off"]);

/// Which faces of one-sided surfaces are dropped.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Culling {
    #[default]
    Auto,
    #[serde(alias = "on")]
    Cw,
    Ccw,
    #[serde(alias = "off")]
    None,
}

impl Culling {
    pub fn winding(self, mirrored: bool) -> Cull {
        match (self, mirrored) {
            (Culling::None, _) => Cull::None,
            (Culling::Auto | Culling::Cw, false) | (Culling::Ccw, true) => Cull::Clockwise,
            (Culling::Auto | Culling::Cw, true) | (Culling::Ccw, false) => Cull::Anticlockwise,
        }
    }
}

/// Ambient light and one white directional light, worked out at each vertex.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Light {
    pub ambient: f64,
    /// Points at the light. Its length is the light's intensity.
    pub toward: DVec3,
    /// Whether each material's own `diffuse` scales the directional part.
    pub use_diffuse: bool,
}

impl Light {
    /// What the back of a surface gets. Turning the light round is the same as negating the normals.
    fn on_back(self) -> Self {
        Self { toward: -self.toward, ..self }
    }

    fn colors(&self, primitive: &Primitive, material: &Material, world: &DMat4) -> Vec<[f32; 4]> {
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

/// How a stage is seen in one frame.
pub(crate) struct Shot {
    pub clip_from_world: DMat4,
    /// Each node's matrix.
    pub pose: Vec<DMat4>,
    /// `None` shows every surface at full brightness.
    pub light: Option<Light>,
    pub culling: Culling,
    /// Moves scrolling textures.
    pub seconds: f64,
}

#[derive(Debug)]
pub(crate) struct Stage {
    pub scene: Scene,
    textures: Vec<Texture>,
}

impl Stage {
    pub fn new(scene: Scene) -> Result<Self, Error> {
        let textures = scene
            .textures
            .iter()
            .map(|texture| Texture::new(&texture.image))
            .collect::<Result<_, _>>()?;
        Ok(Self { scene, textures })
    }

    /// Each node's matrix at the key that a `frame` parameter names.
    pub fn pose_at(&self, clip: &Clip, frame: usize) -> Result<Vec<DMat4>, Error> {
        let count = clip.times.len();
        if frame >= count {
            let expected = format!("one below {count}, the length of the animation");
            return Err(Error::BadValue { name: "frame", found: frame.to_string(), expected });
        }
        Ok(self.scene.world_matrices(Some((clip, frame))))
    }

    /// Opaque surfaces, then alpha-tested ones, then blended ones, each in the scene's order.
    pub fn draws(&self, shot: &Shot) -> Vec<Draw<'_>> {
        let placed = self.scene.placed_primitives();
        let mut draws: Vec<Draw> =
            placed.map(|(node, primitive)| self.draw(shot, &shot.pose[node], primitive)).collect();
        draws.sort_by_key(|draw| (!draw.depth_write, draw.alpha_cutoff > 0));
        draws
    }

    fn draw<'a>(&'a self, shot: &Shot, world: &DMat4, primitive: &'a Primitive) -> Draw<'a> {
        let material = &self.scene.materials[primitive.material];
        let mut draw = Draw::new(&primitive.positions, &primitive.uvs, &primitive.triangles);
        draw.matrix = (shot.clip_from_world * *world).to_cols_array();
        let mirrored = world.determinant() < 0.0;
        draw.colors = primitive.colors.as_slice().into();
        if let Some(light) = shot.light.filter(|_| material.luminosity < 1.0) {
            draw.colors = light.colors(primitive, material, world).into();
            if material.double_sided {
                draw.clockwise_colors = light.on_back().colors(primitive, material, world).into();
                if mirrored {
                    std::mem::swap(&mut draw.colors, &mut draw.clockwise_colors);
                }
            }
        }
        draw.texture = material.texture.map(|texture| &self.textures[texture]);
        draw.wrap = material.wrap;
        draw.uv_offset = material.scroll.unwrap_or_default().offset(shot.seconds);
        draw.tint = material.color;
        draw.cull = if material.double_sided { Cull::None } else { shot.culling.winding(mirrored) };
        draw.blend = material.blend;
        draw.alpha_cutoff = material.alpha_cutoff.unwrap_or(0);
        draw.depth_write = material.writes_depth();
        draw
    }
}
