//! Turns Setups into nodes, and GfxObjs into meshes.

use std::sync::Arc;

use serde_json::json;
use warpkit_dat::Id;
use warpkit_dat::records::{Frame, GfxObj, GfxObjDegradeInfo, Setup};
use warpkit_scene::{Node, Transform};

use super::appearance::{Appearance, Look};
use super::attachments::add_lights;
use super::builder::{Builder, Rig};
use super::meshes::{Shape, add_mesh};
use crate::{Error, Referrer};

/// The GfxObj that a Setup lists for a part that it does not use.
const PLACEHOLDER: Id = Id(0x0100_01EC);

/// Adds a root node with one child for each part. Parts are never nested, because their frames
/// are in model space.
pub(super) fn add_setup(
    builder: &mut Builder,
    setup: &Setup,
    parent: Option<usize>,
) -> Result<Rig, Error> {
    add_dressed_setup(builder, setup, parent, &Appearance::default())
}

/// Like [`add_setup`], with changes to the parts. A scene can hold only one Setup that is dyed.
pub(super) fn add_dressed_setup(
    builder: &mut Builder,
    setup: &Setup,
    parent: Option<usize>,
    appearance: &Appearance,
) -> Result<Rig, Error> {
    let root = builder.add_node(Node::new(format!("{:08X}", setup.id.0), parent, None))?;
    add_lights(builder, setup, root);
    let mut parts = Vec::new();
    for (index, &own) in setup.parts.iter().enumerate() {
        let (id, named_by) = appearance.mesh_of(index).unwrap_or((own, setup.id));
        let mesh = if !is_used_part(id) {
            None
        } else if appearance.may_recolour(index) {
            add_recoloured_part(builder, id, named_by.into(), index, appearance)?
        } else {
            add_gfx_obj(builder, id, named_by.into(), false)?
        };
        let mut node = Node::new(format!("part_{index}"), Some(root), mesh);
        node.transform = part_transform(builder, setup, index)?;
        node.extras.insert("gfx_obj".into(), json!(id));
        if let Some(&parent) = setup.parents.get(index).filter(|&&parent| parent != u32::MAX) {
            node.extras.insert("parent_part".into(), json!(parent));
        }
        parts.push(builder.add_node(node)?);
    }
    Ok(Rig { root, parts })
}

/// Such a mesh belongs to its part alone, so it is not listed among the builder's shared meshes.
fn add_recoloured_part(
    builder: &mut Builder,
    id: Id,
    referrer: Referrer,
    part: usize,
    appearance: &Appearance,
) -> Result<Option<usize>, Error> {
    let Some(object) = closest_level(builder, id, referrer)? else { return Ok(None) };
    let look = appearance.look_of(builder.reader, part, &object)?;
    add_mesh_with_look(builder, &object, false, &look)
}

pub(super) fn is_placeholder(id: Id) -> bool {
    id == PLACEHOLDER
}

pub(super) fn is_used_part(id: Id) -> bool {
    !is_placeholder(id) && id.some().is_some()
}

/// Returns a part's place in the Setup's resting pose.
pub(super) fn part_transform(
    builder: &Builder,
    setup: &Setup,
    index: usize,
) -> Result<Transform, Error> {
    let frame = setup.resting_pose().map_or(Frame::default(), |pose| pose.frames[index]);
    builder.transform(&frame, setup.scales.get(index).copied().unwrap_or([1.0; 3]), setup.id)
}

/// Adds the mesh that the client shows at close range. Returns `None` if nothing is drawn.
pub(super) fn add_gfx_obj(
    builder: &mut Builder,
    id: Id,
    referrer: Referrer,
    textured_only: bool,
) -> Result<Option<usize>, Error> {
    if let Some(&mesh) = builder.meshes.get(&(id, textured_only)) {
        return builder.use_again(mesh);
    }
    let mesh = match closest_level(builder, id, referrer)? {
        Some(object) => add_object_mesh(builder, &object, textured_only)?,
        None => None,
    };
    builder.meshes.insert((id, textured_only), mesh);
    Ok(mesh)
}

/// Adds a GfxObj's own polygons, whatever its levels of detail are.
pub(super) fn add_object_mesh(
    builder: &mut Builder,
    object: &GfxObj,
    textured_only: bool,
) -> Result<Option<usize>, Error> {
    add_mesh_with_look(builder, object, textured_only, &Look::default())
}

fn add_mesh_with_look(
    builder: &mut Builder,
    object: &GfxObj,
    textured_only: bool,
    look: &Look,
) -> Result<Option<usize>, Error> {
    let GfxObj { id, surfaces, vertices, polygons, .. } = object;
    let shape = Shape { holder: (*id).into(), surfaces, vertices, polygons, textured_only, look };
    add_mesh(builder, format!("{:08X}", id.0), &shape)
}

/// Reads a GfxObj's levels of detail, if it has one or more.
pub(super) fn degrade_levels(
    builder: &mut Builder,
    object: &GfxObj,
) -> Result<Option<Arc<GfxObjDegradeInfo>>, Error> {
    let Some(id) = object.degrade_info.and_then(Id::some) else { return Ok(None) };
    let info: Arc<GfxObjDegradeInfo> = builder.reader.get_shared(id, object.id)?;
    Ok(Some(info).filter(|info| !info.levels.is_empty()))
}

/// Reads the GfxObj that is shown at close range. Returns `None` if it is hidden.
pub(super) fn closest_level(
    builder: &mut Builder,
    id: Id,
    referrer: Referrer,
) -> Result<Option<Arc<GfxObj>>, Error> {
    let object: Arc<GfxObj> = builder.reader.get_shared(id, referrer)?;
    let Some(info) = degrade_levels(builder, &object)? else { return Ok(Some(object)) };
    let (levels, closest) = (&info.levels, &info.levels[0]);
    // Markers for the game's own tools are hidden at every distance. We show one only if the
    // user asked for it directly.
    let vanishes =
        closest.max_distance == 0.0 && levels.iter().any(|level| level.gfx_obj.some().is_none());
    match closest.gfx_obj.some() {
        _ if vanishes && referrer != Referrer::User => Ok(None),
        Some(other) if other != id => builder.reader.get_shared(other, info.id).map(Some),
        _ => Ok(Some(object)),
    }
}
