//! Terrain, buildings and rooms.

use serde_json::{Value, json};
use warpkit_dat::records::*;

use super::values::{frame, list, table};

pub(super) fn land_block(block: &LandBlock) -> Value {
    json!({
        "Id": block.id.0,
        "HasObjects": block.has_info != 0,
        "Terrain": block.terrain,
        "Height": block.heights,
    })
}

pub(super) fn land_block_info(info: &LandBlockInfo) -> Value {
    let restrictions = info.restrictions.as_ref().map_or(&[][..], |map| &map.pairs);
    json!({
        "Id": info.id.0,
        "NumCells": info.cell_count,
        "Objects": list(&info.objects, placed),
        "Buildings": list(&info.buildings, building),
        "RestrictionTable": table(restrictions, |guid| json!(guid)),
    })
}

fn building(building: &Building) -> Value {
    let portal = |portal: &BuildingPortal| {
        json!({
            "Flags": portal.flags,
            "OtherCellId": portal.other_cell,
            "OtherPortalId": portal.other_portal,
            "StabList": portal.visible_cells,
        })
    };
    json!({
        "ModelId": building.shell.model.0,
        "Frame": frame(&building.shell.frame),
        "NumLeaves": building.leaf_count,
        "Portals": list(&building.portals, portal),
    })
}

pub(super) fn env_cell(cell: &EnvCell) -> Value {
    // The reference keeps only one of the two.
    assert_eq!(cell.id_again, cell.id);
    let portal = |portal: &CellPortal| {
        json!({
            "Flags": portal.flags,
            "PolygonId": portal.polygon,
            "OtherCellId": portal.other_cell,
            "OtherPortalId": portal.other_portal,
        })
    };
    json!({
        "Id": cell.id.0,
        "Flags": cell.flags,
        "Surfaces": cell.surfaces,
        "EnvironmentId": cell.environment,
        "CellStructure": cell.shape,
        "Position": frame(&cell.frame),
        "CellPortals": list(&cell.portals, portal),
        "VisibleCells": cell.visible_cells,
        "StaticObjects": list(&cell.objects, placed),
        "RestrictionObj": cell.restriction.unwrap_or_default(),
    })
}

fn placed(placed: &Placed) -> Value {
    json!({ "Id": placed.model.0, "Frame": frame(&placed.frame) })
}
