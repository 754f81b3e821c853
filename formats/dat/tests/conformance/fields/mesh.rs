//! Meshes, room shapes and their BSP trees.

use serde_json::{Value, json};
use warpkit_dat::records::*;

use super::values::{ids, keyed, list, sphere, table};

pub(super) fn gfx_obj(mesh: &GfxObj) -> Value {
    json!({
        "Id": mesh.id.0,
        "Flags": mesh.flags,
        "Surfaces": ids(&mesh.surfaces),
        "VertexArray": vertex_array(&mesh.vertices),
        "PhysicsPolygons": keyed(&mesh.physics_polygons, polygon),
        "PhysicsBSP": mesh.physics_tree.as_ref().map(|tree| bsp_tree(tree, BspKind::Physics)),
        "SortCenter": mesh.sort_centre,
        "Polygons": keyed(&mesh.polygons, polygon),
        "DrawingBSP": mesh.drawing_tree.as_ref().map(|tree| bsp_tree(tree, BspKind::Drawing)),
        "DIDDegrade": mesh.degrade_info.unwrap_or_default().0,
    })
}

pub(super) fn degrade_info(info: &GfxObjDegradeInfo) -> Value {
    let level = |level: &DegradeLevel| {
        json!({
            "Id": level.gfx_obj.0,
            "DegradeMode": level.mode,
            "MinDist": level.min_distance,
            "IdealDist": level.ideal_distance,
            "MaxDist": level.max_distance,
        })
    };
    json!({ "Id": info.id.0, "Degrades": list(&info.levels, level) })
}

pub(super) fn environment(environment: &Environment) -> Value {
    json!({ "Id": environment.id.0, "Cells": table(&environment.shapes, cell_struct) })
}

fn cell_struct(shape: &CellStruct) -> Value {
    json!({
        "VertexArray": vertex_array(&shape.vertices),
        "Polygons": keyed(&shape.polygons, polygon),
        "Portals": shape.portals,
        "CellBSP": bsp_tree(&shape.cell_tree, BspKind::Cell),
        "PhysicsPolygons": keyed(&shape.physics_polygons, polygon),
        "PhysicsBSP": bsp_tree(&shape.physics_tree, BspKind::Physics),
        "DrawingBSP": shape.drawing_tree.as_ref().map(|tree| bsp_tree(tree, BspKind::Drawing)),
    })
}

fn vertex_array(array: &VertexArray) -> Value {
    json!({ "VertexType": 1, "Vertices": keyed(&array.vertices, vertex) })
}

fn vertex(vertex: &Vertex) -> (u16, Value) {
    (vertex.id, json!({ "Origin": vertex.position, "Normal": vertex.normal, "UVs": vertex.uvs }))
}

fn polygon(polygon: &Polygon) -> (u16, Value) {
    let fields = json!({
        "Stippling": polygon.stippling,
        "SidesType": polygon.sides,
        "PosSurface": polygon.positive_surface,
        "NegSurface": polygon.negative_surface,
        "VertexIds": polygon.vertices,
        "PosUVIndices": polygon.positive_uvs,
        "NegUVIndices": polygon.negative_uvs,
    });
    (polygon.id, fields)
}

fn bsp_tree(tree: &BspTree, kind: BspKind) -> Value {
    json!({ "Root": bsp_node(tree, 0, kind) })
}

fn bsp_node(tree: &BspTree, index: u32, kind: BspKind) -> Value {
    let node = &tree.nodes[index as usize];
    let is_leaf = &node.tag == b"LEAF";
    let child = |child: Option<u32>| child.map(|index| bsp_node(tree, index, kind));
    let mut fields = if is_leaf {
        json!({ "LeafIndex": node.leaf_index })
    } else {
        json!({
            "SplittingPlane": node.plane,
            "PosNode": child(node.positive),
            "NegNode": child(node.negative),
        })
    };
    fields["Type"] = node.tag.escape_ascii().to_string().into();
    if !is_leaf && kind != BspKind::Cell {
        fields["BoundingSphere"] = sphere(&node.sphere);
    }
    match (kind, is_leaf) {
        (BspKind::Physics, true) => {
            fields["Solid"] = node.solid.into();
            fields["BoundingSphere"] = sphere(&node.sphere);
            fields["Polygons"] = json!(node.polygons);
        }
        (BspKind::Drawing, false) => fields["Polygons"] = json!(node.polygons),
        _ => {}
    }
    if &node.tag == b"PORT" {
        fields["Portals"] = list(
            &node.portals,
            |[polygon, portal]| json!({ "PolyId": polygon, "PortalIndex": portal }),
        );
    }
    fields
}
