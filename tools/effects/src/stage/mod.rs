//! Turns a scene into draws for the rasterizer. Nothing here knows which game a scene came from.

pub(crate) mod camera;
mod culling;
pub(crate) mod facing;
pub(crate) mod framing;
mod light;
mod room_light;
pub(crate) mod screen;
#[cfg(test)]
mod tests;

use std::sync::OnceLock;

use glam::{DMat4, DVec3};
use warpkit_raster::{Cull, Draw, Texture};
use warpkit_scene::{Clip, Primitive, Room, Scene};

pub(crate) use self::culling::{BoundingBox, FaceCulling};
pub(crate) use self::light::{Light, light_vertices};
use self::room_light::Interior;
pub(crate) use self::room_light::RoomLight;
use crate::error::Error;

/// How a stage is posed, lit and seen in one frame.
pub(crate) struct StageView<'a> {
    pub clip_from_world: DMat4,
    /// The world matrix of each node.
    pub pose: &'a [DMat4],
    /// `None` shows every surface at full brightness.
    pub light: Option<Light>,
    /// If this is set, rooms and what stands in them are lit by their own lamps, not by `light`.
    pub rooms: Option<RoomLight>,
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
    /// It is worked out when a frame first needs it.
    interior: OnceLock<Interior>,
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
            interior: OnceLock::new(),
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

    /// Returns the box around each primitive of a mesh.
    pub(crate) fn mesh_bounds(&self, mesh: usize) -> &[BoundingBox] {
        &self.bounds[mesh]
    }

    /// Returns the smallest room whose box holds this point.
    pub(crate) fn room_at(&self, eye: DVec3) -> Option<&Room> {
        self.interior().room_at(eye).map(|room| &self.scene.rooms[room])
    }

    fn interior(&self) -> &Interior {
        self.interior.get_or_init(|| Interior::of(self))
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
        let lamplight = view.rooms.map(|light| self.interior().lamplight(self, light));
        let mut draws = Vec::new();
        for (index, node) in self.scene.nodes.iter().enumerate() {
            let Some(mesh) = node.mesh else { continue };
            let world = &view.pose[index];
            let clip_from_model = view.clip_from_world * *world;
            for (part, primitive) in self.scene.meshes[mesh].primitives.iter().enumerate() {
                if self.bounds[mesh][part].is_outside(&clip_from_model) {
                    continue;
                }
                let mut draw = self.draw(view, world, primitive);
                let material = &self.scene.materials[primitive.material];
                if let Some(indoors) = lamplight.as_ref().and_then(|light| light.on(index, part)) {
                    light_vertices(&mut draw, primitive, material, world, |vertex| {
                        indoors.at(vertex, material)
                    });
                } else if let Some(light) = view.light {
                    light.shine_on(&mut draw, primitive, material, world);
                }
                draws.push(draw);
            }
        }
        draws.sort_by_key(|draw| (!draw.depth_write, draw.alpha_cutoff > 0));
        draws
    }

    /// Returns an unlit draw of a primitive at its place in the view.
    fn draw<'a>(&'a self, view: &StageView, world: &DMat4, primitive: &'a Primitive) -> Draw<'a> {
        let mut draw = self.plain_draw(primitive, view.seconds);
        draw.matrix = (view.clip_from_world * *world).to_cols_array();
        if draw.cull != Cull::None {
            draw.cull = view.culling.winding(world.determinant() < 0.0);
        }
        draw
    }

    /// Returns a draw of a primitive with its material, which is neither placed nor lit.
    pub(crate) fn plain_draw<'a>(&'a self, primitive: &'a Primitive, seconds: f64) -> Draw<'a> {
        let material = &self.scene.materials[primitive.material];
        let mut draw = Draw::new(&primitive.positions, &primitive.uvs, &primitive.triangles);
        draw.colors = primitive.colors.as_slice().into();
        draw.texture = material.texture.map(|texture| &self.textures[texture]);
        draw.wrap = material.wrap;
        draw.uv_offset = material.scroll.unwrap_or_default().offset(seconds);
        draw.tint = material.color;
        draw.cull = if material.double_sided { Cull::None } else { Cull::Clockwise };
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
