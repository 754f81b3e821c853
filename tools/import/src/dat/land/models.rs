//! Turns the GfxObjs and Setups that stand on the land into models with levels of detail.

use std::collections::BTreeMap;
use std::sync::Arc;

use warpkit_dat::records::{DegradeLevel, GfxObj, Setup};
use warpkit_dat::{Id, Key, Kind};
use warpkit_scene::Transform;
use warpkit_scene::land::{DetailLevel, Facing, Model, Part};

use super::or_leave_out;
use crate::dat::axes;
use crate::dat::builder::Builder;
use crate::dat::setups::{
    add_gfx_obj, add_object_mesh, closest_level, degrade_levels, is_used_part, part_transform,
};
use crate::{Error, Referrer};

const MOST_LEVELS: usize = 1_000_000;

/// The models of an area. Each one is imported once, however often it is placed.
#[derive(Default)]
pub(super) struct Models {
    pub list: Vec<Model>,
    /// The index of each model, by its id and by whether only its textured polygons are drawn.
    indices: BTreeMap<(Id, bool), Option<usize>>,
    level_count: usize,
}

impl Models {
    /// Returns the index of a GfxObj's or a Setup's model. A model that is missing or broken is left
    /// out with a note, and gives `None`.
    pub(super) fn add_model(
        &mut self,
        builder: &mut Builder,
        id: Id,
        referrer: Referrer,
    ) -> Result<Option<usize>, Error> {
        self.add(builder, id, referrer, false)
    }

    /// Like [`Models::add_model`], for the outside of a building, whose doorways are left open.
    pub(super) fn add_shell(
        &mut self,
        builder: &mut Builder,
        id: Id,
        referrer: Referrer,
    ) -> Result<Option<usize>, Error> {
        self.add(builder, id, referrer, Key::from(id).kind() != Kind::Setup)
    }

    fn add(
        &mut self,
        builder: &mut Builder,
        id: Id,
        referrer: Referrer,
        textured_only: bool,
    ) -> Result<Option<usize>, Error> {
        if let Some(&index) = self.indices.get(&(id, textured_only)) {
            return Ok(index);
        }
        let parts = builder.all_or_nothing(|it| self.parts(it, id, referrer, textured_only));
        let what = format_args!("the object {id} ({referrer})");
        let index = or_leave_out(builder.reader, what, parts)?.map(|parts| {
            self.list.push(Model { name: format!("{:08X}", id.0), parts });
            self.list.len() - 1
        });
        self.indices.insert((id, textured_only), index);
        Ok(index)
    }

    fn parts(
        &mut self,
        builder: &mut Builder,
        id: Id,
        referrer: Referrer,
        textured_only: bool,
    ) -> Result<Vec<Part>, Error> {
        let mut parts = Vec::new();
        if Key::from(id).kind() == Kind::Setup {
            let setup: Arc<Setup> = builder.reader.get_shared(id, referrer)?;
            for (index, &part) in setup.parts.iter().enumerate() {
                if is_used_part(part) {
                    let levels = self.levels(builder, part, id.into(), false)?;
                    parts.push(Part { transform: part_transform(builder, &setup, index)?, levels });
                }
            }
        } else {
            let levels = self.levels(builder, id, referrer, textured_only)?;
            parts.push(Part { transform: Transform::default(), levels });
        }
        parts.retain(|part| part.levels.iter().any(|level| level.mesh.is_some()));
        Ok(parts)
    }

    /// Returns no levels for a mesh that is hidden at every distance.
    fn levels(
        &mut self,
        builder: &mut Builder,
        id: Id,
        referrer: Referrer,
        textured_only: bool,
    ) -> Result<Vec<DetailLevel>, Error> {
        let Some(closest) = closest_level(builder, id, referrer)? else { return Ok(Vec::new()) };
        let mut mesh = add_gfx_obj(builder, id, referrer, textured_only)?;
        let centre = axes::vector(closest.sort_centre);
        let centre = if centre.iter().all(|it| it.is_finite()) { centre } else { [0.0; 3] };
        let object: Arc<GfxObj> = builder.reader.get_shared(id, referrer)?;
        let Some(info) = degrade_levels(builder, &object)? else {
            return Ok(vec![DetailLevel { mesh, reach: f32::MAX, facing: Facing::Fixed, centre }]);
        };
        self.level_count += info.levels.len();
        builder.check_limit("levels of detail", self.level_count, MOST_LEVELS)?;
        let (mut levels, mut shown) = (Vec::new(), closest.id);
        for level in info.levels.iter() {
            if !levels.is_empty() && level.gfx_obj != shown {
                shown = level.gfx_obj;
                let far = builder.all_or_nothing(|it| far_mesh(it, shown, info.id, textured_only));
                let what = format_args!("a distant level of detail of {id}");
                // The nearer mesh stands in for one that cannot be read.
                mesh = or_leave_out(builder.reader, what, far)?.unwrap_or(mesh);
            }
            let distance = level.ideal_distance;
            let reach = if distance.is_finite() { distance.max(0.0) } else { f32::MAX };
            levels.push(DetailLevel { mesh, reach, facing: facing(level), centre });
        }
        Ok(levels)
    }
}

fn far_mesh(
    builder: &mut Builder,
    id: Id,
    info: Id,
    textured_only: bool,
) -> Result<Option<usize>, Error> {
    if id.some().is_none() {
        return Ok(None);
    }
    if let Some(&mesh) = builder.far_meshes.get(&(id, textured_only)) {
        return Ok(mesh);
    }
    let object: Arc<GfxObj> = builder.reader.get_shared(id, info)?;
    let mesh = add_object_mesh(builder, &object, textured_only)?;
    builder.far_meshes.insert((id, textured_only), mesh);
    Ok(mesh)
}

/// The game's y is a scene's Z, and its z is a scene's Y.
fn facing(level: &DegradeLevel) -> Facing {
    match level.mode {
        2 => Facing::Eye,
        3 => Facing::AboutX,
        4 => Facing::AboutZ,
        5 => Facing::AboutY,
        _ => Facing::Fixed,
    }
}
