//! Turns a scene into draws for the rasterizer. Nothing here knows which game a scene came from.

pub(crate) mod camera;
mod culling;
pub(crate) mod framing;
mod light;
pub(crate) mod screen;
#[cfg(test)]
mod tests;

use glam::DMat4;
use warpkit_raster::{Cull, Draw, Texture};
use warpkit_scene::{Clip, Primitive, Scene};

use self::culling::BoundingBox;
pub(crate) use self::culling::FaceCulling;
pub(crate) use self::light::Light;
use crate::error::Error;

/// How a stage is posed, lit and seen in one frame.
pub(crate) struct StageView<'a> {
    pub clip_from_world: DMat4,
    /// The world matrix of each node.
    pub pose: &'a [DMat4],
    /// `None` shows every surface at full brightness.
    pub light: Option<Light>,
    pub culling: FaceCulling,
    /// The time, which moves scrolling textures.
    pub seconds: f64,
}

/// A scene, together with everything for drawing it that is the same in every frame.
#[derive(Debug)]
pub(crate) struct Stage {
    scene: Scene,
    textures: Vec<Texture>,
    /// For each mesh, the box around each of its primitives.
    bounds: Vec<Vec<BoundingBox>>,
    rest_pose: Vec<DMat4>,
}

impl Stage {
    pub(crate) fn new(scene: Scene) -> Result<Self, Error> {
        let textures = scene.textures.iter().map(|texture| Texture::new(&texture.image));
        let textures = textures.collect::<Result<_, _>>()?;
        let bounds = scene.meshes.iter().map(|mesh| {
            mesh.primitives.iter().map(|part| BoundingBox::around(&part.positions)).collect()
        });
        Ok(Self {
            textures,
            bounds: bounds.collect(),
            rest_pose: scene.world_matrices(None),
            scene,
        })
    }

    pub(crate) fn scene(&self) -> &Scene {
        &self.scene
    }

    /// Returns the world matrix of each node when no clip is playing.
    pub(crate) fn rest_pose(&self) -> &[DMat4] {
        &self.rest_pose
    }

    /// Returns the world matrix of each node at a key of a clip. If the clip has no such key, the
    /// error names `parameter` as the cause.
    pub(crate) fn pose_at(
        &self,
        clip: &Clip,
        key: usize,
        parameter: &'static str,
    ) -> Result<Vec<DMat4>, Error> {
        let count = clip.times.len();
        if key >= count {
            let expected = format!("a number below {count}, which is the length of the animation");
            return Err(Error::BadValue { name: parameter, found: key.to_string(), expected });
        }
        Ok(self.scene.world_matrices(Some((clip, key))))
    }

    /// Returns a draw for each primitive that may be in view. Opaque surfaces come first, then
    /// alpha-tested ones, then blended ones, and each group keeps the scene's order.
    pub(crate) fn draws(&self, view: &StageView) -> Vec<Draw<'_>> {
        let mut draws = Vec::new();
        for (index, node) in self.scene.nodes.iter().enumerate() {
            let Some(mesh) = node.mesh else { continue };
            let world = &view.pose[index];
            let clip_from_model = view.clip_from_world * *world;
            for (primitive, bounds) in
                self.scene.meshes[mesh].primitives.iter().zip(&self.bounds[mesh])
            {
                if !bounds.is_outside(&clip_from_model) {
                    draws.push(self.draw(view, world, primitive));
                }
            }
        }
        draws.sort_by_key(|draw| (!draw.depth_write, draw.alpha_cutoff > 0));
        draws
    }

    fn draw<'a>(&'a self, view: &StageView, world: &DMat4, primitive: &'a Primitive) -> Draw<'a> {
        let material = &self.scene.materials[primitive.material];
        let mut draw = Draw::new(&primitive.positions, &primitive.uvs, &primitive.triangles);
        draw.matrix = (view.clip_from_world * *world).to_cols_array();
        let mirrored = world.determinant() < 0.0;
        draw.colors = primitive.colors.as_slice().into();
        if let Some(light) = view.light.filter(|_| material.luminosity < 1.0) {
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
        draw.uv_offset = material.scroll.unwrap_or_default().offset(view.seconds);
        draw.tint = material.color;
        draw.cull = if material.double_sided { Cull::None } else { view.culling.winding(mirrored) };
        draw.blend = material.blend;
        draw.alpha_cutoff = material.alpha_cutoff.unwrap_or(0);
        draw.depth_write = material.writes_depth();
        draw
    }
}

/// Limits how many mip levels each of these draws may use. `None` allows them all.
pub(crate) fn limit_mip_levels(draws: &mut [Draw], limit: Option<u32>) {
    for draw in draws {
        draw.max_mip_levels = limit;
    }
}
