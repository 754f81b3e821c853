//! Draws a model as its scripts have left it, together with its particles.

use glam::{DMat4, DQuat, DVec3};
use warpkit_raster::{Cull, Draw};
use warpkit_scene::land::Facing;
use warpkit_scene::script::{ScriptedModel, Scripts};
use warpkit_scene::{Blend, Wrap};

use super::looks::PartLook;
use super::run::Run;
use crate::error::Error;
use crate::stage::facing::seen_from;
use crate::stage::{FaceCulling, Light, Stage, light_vertices};

/// A model with its scripts, prepared for drawing.
#[derive(Debug)]
pub(crate) struct Actor {
    /// What cues call it.
    pub name: String,
    pub stage: Stage,
    pub scripts: Scripts,
}

/// Ambient light, and light from one direction.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Lighting {
    pub ambient: DVec3,
    /// The direction towards the light. Its length is the light's intensity.
    pub toward: DVec3,
    pub color: DVec3,
}

impl From<Light> for Lighting {
    fn from(light: Light) -> Self {
        Self { ambient: DVec3::splat(light.ambient), toward: light.toward, color: DVec3::ONE }
    }
}

/// How an actor is seen in one frame. Everything is in the coordinates that the actor moves in.
pub(crate) struct ActorView {
    pub clip_from_world: DMat4,
    pub eye: DVec3,
    /// `None` shows every surface at full brightness.
    pub light: Option<Lighting>,
    pub culling: FaceCulling,
}

/// What a piece of an actor is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Origin<'a> {
    Part(usize),
    Particle { emitter: &'a str },
}

/// A mesh that is drawn on one tick.
pub(super) struct Piece<'a> {
    pub origin: Origin<'a>,
    pub mesh: usize,
    pub world: DMat4,
    pub facing: Facing,
    pub look: PartLook,
}

impl Run {
    /// Returns the parts and the particles that can be seen, turned towards the eye.
    pub(super) fn pieces(&self, eye: DVec3) -> Vec<Piece<'_>> {
        let Actor { stage, scripts, .. } = self.actor();
        let mut pieces = Vec::new();
        for (part, (&node, &look)) in scripts.parts.iter().zip(&self.looks.parts).enumerate() {
            if let Some(mesh) = stage.scene().nodes[node].mesh.filter(|_| !self.looks.is_hidden) {
                let (origin, world) = (Origin::Part(part), self.part_matrix(part));
                pieces.push(Piece { origin, mesh, world, facing: Facing::Fixed, look });
            }
        }
        for (emitter, _, particle) in self.particles() {
            let world = DMat4::from_scale_rotation_translation(
                DVec3::splat(particle.scale),
                DQuat::from_array(particle.orientation),
                particle.position.into(),
            );
            if let Some((level, world)) = seen_from(&emitter.levels, &world, eye, false)
                && let Some(mesh) = level.mesh
            {
                pieces.push(Piece {
                    origin: Origin::Particle { emitter: &emitter.name },
                    mesh,
                    world,

                    facing: level.facing,
                    look: PartLook { translucency: particle.translucency, ..PartLook::default() },
                });
            }
        }
        pieces.retain(|piece| piece.look.translucency < 1.0);
        pieces
    }
}

/// Changes how a surface is blended, so that a script's translucency shows on it.
pub(super) fn make_translucent(blend: &mut Blend, alpha: &mut f32, translucency: f64) {
    *alpha *= (1.0 - translucency) as f32;
    *blend = match *blend {
        Blend::Opaque | Blend::Premultiplied => Blend::Alpha,
        Blend::Add => Blend::AlphaAdd,
        other => other,
    };
}

impl Actor {
    pub(crate) fn new(name: impl Into<String>, model: ScriptedModel) -> Result<Self, Error> {
        Ok(Self { name: name.into(), stage: Stage::new(model.scene)?, scripts: model.scripts })
    }

    /// Returns the draws of a run of this actor, each with its depth, for [`in_drawing_order`].
    pub(crate) fn draws(&self, run: &Run, view: &ActorView) -> Vec<(f64, Draw<'_>)> {
        let (scene, seconds) = (self.stage.scene(), run.now().seconds());
        let mut draws = Vec::new();
        for Piece { mesh, world, look, .. } in run.pieces(view.eye) {
            let clip_from_model = view.clip_from_world * world;
            for (primitive, bounds) in
                scene.meshes[mesh].primitives.iter().zip(self.stage.mesh_bounds(mesh))
            {
                let depth = clip_from_model.row(3).dot(bounds.centre().extend(1.0));
                let material = &scene.materials[primitive.material];
                let mut draw = self.stage.plain_draw(primitive, seconds);
                draw.matrix = clip_from_model.to_cols_array();
                if draw.cull != Cull::None {
                    draw.cull = view.culling.winding(world.determinant() < 0.0);
                }
                if let Some(scroll) = run.looks.scrolls.get(&mesh) {
                    (draw.uv_offset, draw.wrap) = (scroll.offset(seconds), Wrap::Repeat);
                }
                if look.translucency > 0.0 {
                    make_translucent(&mut draw.blend, &mut draw.tint[3], look.translucency);
                    (draw.alpha_cutoff, draw.depth_write) = (0, false);
                }
                let luminosity = look.luminosity.unwrap_or(material.luminosity.into());
                if let Some(light) = view.light.filter(|_| luminosity < 1.0) {
                    let direct = light.color * look.diffuse.unwrap_or(1.0);
                    light_vertices(&mut draw, primitive, material, &world, |vertex| {
                        light.ambient
                            + luminosity
                            + direct * vertex.normal.dot(light.toward).max(0.0)
                    });
                }
                draws.push((depth, draw));
            }
        }
        draws
    }
}

/// Puts solid surfaces first, then cut-outs, and then translucent ones from far to near.
pub(crate) fn in_drawing_order(mut draws: Vec<(f64, Draw)>) -> Vec<Draw> {
    let group = |draw: &Draw| (!draw.depth_write, draw.depth_write && draw.alpha_cutoff > 0);
    draws.sort_by(|(a_depth, a), (b_depth, b)| {
        group(a).cmp(&group(b)).then(b_depth.total_cmp(a_depth))
    });
    draws.into_iter().map(|(_, draw)| draw).collect()
}
