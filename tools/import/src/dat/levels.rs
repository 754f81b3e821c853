//! Imports every level of detail of a GfxObj, for what is drawn at any distance.

use std::sync::Arc;

use warpkit_dat::Id;
use warpkit_dat::records::{DegradeLevel, GfxObj};
use warpkit_scene::land::{DetailLevel, Facing};

use super::axes;
use super::builder::Builder;
use super::setups::{add_gfx_obj, add_object_mesh, closest_level, degrade_levels};
use crate::{Error, Referrer};

const MOST_LEVELS: usize = 1_000_000;

/// Returns no levels for a mesh that is hidden at every distance.
pub(super) fn detail_levels(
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
    builder.level_count += info.levels.len();
    builder.check_limit("levels of detail", builder.level_count, MOST_LEVELS)?;
    let (mut levels, mut shown) = (Vec::new(), closest.id);
    for level in info.levels.iter() {
        if !levels.is_empty() && level.gfx_obj != shown {
            shown = level.gfx_obj;
            let far = builder.all_or_nothing(|it| far_mesh(it, shown, info.id, textured_only));
            match far {
                Ok(far) => mesh = far,
                Err(error @ (Error::MissingArchive { .. } | Error::Unsupported { .. })) => {
                    return Err(error);
                }
                Err(error) => {
                    let note = format!(
                        "a distant level of detail of {id} is left out, and a nearer one stands in for it: {error}"
                    );
                    builder.reader.notes.add_about("levels of detail", note);
                }
            }
        }
        let distance = level.ideal_distance;
        let reach = if distance.is_finite() { distance.max(0.0) } else { f32::MAX };
        levels.push(DetailLevel { mesh, reach, facing: facing(level), centre });
    }
    Ok(levels)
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
