//! Draws the scenery, the static objects and the buildings that stand on the land.

use glam::{DMat4, DVec3, Vec3};
use rayon::prelude::*;
use warpkit_raster::Draw;
use warpkit_scene::land::{Block, Model, Part};
use warpkit_scene::{Blend, Primitive, Scene};

use super::outdoors::{Frustum, OutdoorView, Outdoors};
use crate::stage::facing::seen_from;

/// For each model, how far it can reach from its origin at any level of detail.
#[derive(Debug)]
pub(super) struct ModelRadii(Vec<f64>);

impl ModelRadii {
    pub(super) fn of(models: &[Model], scene: &Scene) -> Self {
        let of_meshes = Vec::from_iter(scene.meshes.iter().map(|mesh| {
            let positions = mesh.primitives.iter().flat_map(|primitive| &primitive.positions);
            positions.map(|&position| Vec3::from(position).as_dvec3().length()).fold(0.0, f64::max)
        }));
        let of_part = |Part { transform, levels }: &Part| {
            let meshes = levels.iter().filter_map(|level| level.mesh);
            let radius = meshes.map(|mesh| of_meshes[mesh]).fold(0.0, f64::max);
            let scale = Vec3::from(transform.scale).abs().max_element();
            Vec3::from(transform.translation).as_dvec3().length() + radius * f64::from(scale)
        };
        Self(
            models
                .iter()
                .map(|model| model.parts.iter().map(of_part).fold(0.0, f64::max))
                .collect(),
        )
    }

    pub(super) fn largest(&self) -> f64 {
        self.0.iter().copied().fold(0.0, f64::max)
    }
}

/// Returns, for each block, the draws of all that may be in view, with their distances from the eye.
pub(super) fn draws<'a>(outdoors: &'a Outdoors, view: &OutdoorView) -> Vec<Vec<(f64, Draw<'a>)>> {
    let frustum = Frustum::of(&view.clip_from_world);
    let blocks = outdoors.land.blocks.par_iter();
    blocks.map(|block| block_draws(outdoors, block, view, &frustum)).collect()
}

fn block_draws<'a>(
    outdoors: &'a Outdoors,
    block: &Block,
    view: &OutdoorView,
    frustum: &Frustum,
) -> Vec<(f64, Draw<'a>)> {
    let Outdoors { land, stage, radii, .. } = outdoors;
    let corner = Vec3::from(land.corner(block.place)).as_dvec3();
    let mut draws = Vec::new();
    for placement in &block.placements {
        let origin = corner + Vec3::from(placement.transform.translation).as_dvec3();
        let scale = Vec3::from(placement.transform.scale).abs().max_element();
        if frustum.excludes(origin, radii.0[placement.model] * f64::from(scale)) {
            continue;
        }
        let placed = DMat4::from_translation(corner) * placement.transform.matrix();
        for part in &land.models[placement.model].parts {
            let world = placed * part.transform.matrix();
            let Some((level, world)) =
                seen_from(&part.levels, &world, view.eye, view.shows.detail_levels)
            else {
                continue;
            };
            let Some(mesh) = level.mesh else { continue };
            let matrix = (view.clip_from_world * world).to_cols_array();
            for primitive in &stage.scene().meshes[mesh].primitives {
                let mut draw = stage.plain_draw(primitive, view.seconds);
                let luminosity = stage.scene().materials[primitive.material].luminosity;
                if view.shows.light && luminosity < 1.0 {
                    draw.colors = sunlit_colors(primitive, luminosity, &world, view).into();
                }
                (draw.matrix, draw.anisotropy) = (matrix, view.anisotropy);
                draw.fog = view.fog_on(&draw, &world);
                make_cut_out_solid(&mut draw);
                draws.push((origin.distance(view.eye), draw));
            }
        }
    }
    draws
}

/// Draws what is left of a cut-out as solid, as glTF's MASK does. Its faint blending with what lies
/// behind would need a forest to be drawn from far to near, and every hidden leaf to be shaded.
pub(super) fn make_cut_out_solid(draw: &mut Draw) {
    if draw.alpha_cutoff > 0 && draw.blend == Blend::Premultiplied {
        draw.blend = Blend::Opaque;
    }
}

/// Returns the light at each vertex of an outdoor object. As in the game, both sides of a surface
/// get the light of its front.
pub(crate) fn sunlit_colors(
    primitive: &Primitive,
    luminosity: f32,
    world: &DMat4,
    view: &OutdoorView,
) -> Vec<[f32; 4]> {
    // The sun is brought into the model's space, so that no normal has to be turned.
    let axes = [world.x_axis, world.y_axis, world.z_axis].map(|axis| axis.truncate());
    let shrink = axes.map(|axis| 1.0 / axis.length_squared().max(1e-20));
    let sun = DVec3::from(view.daylight.sun);
    let toward = Vec3::from([0, 1, 2].map(|index| (axes[index].dot(sun) * shrink[index]) as f32));
    let shrink = DVec3::from(shrink).as_vec3();
    let ambient = DVec3::from(view.daylight.ambient_on_objects()).as_vec3() + luminosity;
    let sun_color = DVec3::from(view.daylight.sun_color).as_vec3();
    let lit = |&normal: &[f32; 3]| {
        let normal = Vec3::from(normal);
        let facing = normal.dot(toward) / (normal * normal).dot(shrink).sqrt();
        (ambient + sun_color * facing.max(0.0)).clamp(Vec3::ZERO, Vec3::ONE).extend(1.0).to_array()
    };
    primitive.normals.iter().map(lit).collect()
}
