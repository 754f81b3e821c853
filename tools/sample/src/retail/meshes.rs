//! Coiled ribbons, with retail's totals of vertices, polygons and tree nodes.

use warpkit_dat::Kind;
use warpkit_dat::records::{
    BspKind, BspNode, BspTree, CellStruct, DegradeLevel, Environment, GfxObj, GfxObjDegradeInfo,
    Pair, Polygon, Sphere, Vertex, VertexArray,
};

use super::Slot;

const WITH_PHYSICS: usize = 1258;

pub(super) fn gfx_obj(slot: Slot) -> GfxObj {
    let (corners, surfaces) = (slot.uneven_share(615_119).max(4), 1 + slot.index % 3);
    let faces = slot.uneven_share(869_312).max(1);
    let mut drawing = tree(BspKind::Drawing, slot.uneven_share(663_131), faces);
    // A few are buildings, with a doorway.
    if slot.index.is_multiple_of(64) && drawing.nodes.len() > 2 {
        (drawing.nodes[0].tag, drawing.nodes[0].portals) = (*b"PORT", vec![[0, 0]]);
    }
    let mut mesh = GfxObj {
        id: slot.id,
        flags: GfxObj::DRAWING,
        surfaces: (0..surfaces).map(|salt| slot.any(Kind::Surface, salt)).collect(),
        vertices: vertices(corners),
        polygons: polygons(faces, corners, surfaces).into(),
        drawing_tree: Some(drawing),
        ..GfxObj::default()
    };
    if slot.share(WITH_PHYSICS) > 0 {
        let faces = 115_159 / WITH_PHYSICS;
        mesh.flags |= GfxObj::PHYSICS;
        mesh.physics_polygons = polygons(faces, corners, surfaces).into();
        mesh.physics_tree = Some(tree(BspKind::Physics, 250_638 / WITH_PHYSICS, faces));
    }
    if slot.index < slot.count(Kind::GfxObjDegradeInfo) {
        mesh.flags |= GfxObj::DEGRADE;
        mesh.degrade_info = Some(slot.nth(Kind::GfxObjDegradeInfo, slot.index));
    }
    mesh
}

/// The nearest level is the mesh that names this record.
pub(super) fn degrade_info(slot: Slot) -> GfxObjDegradeInfo {
    let level = |level: usize| {
        let far = (50 << level) as f32;
        DegradeLevel {
            gfx_obj: slot.nth(Kind::GfxObj, slot.index + level),
            mode: 1,
            min_distance: far / 4.0,
            ideal_distance: far / 2.0,
            max_distance: far,
        }
    };
    GfxObjDegradeInfo { id: slot.id, levels: (0..4).map(level).collect() }
}

pub(super) fn environment(slot: Slot) -> Environment {
    let shape = |key: usize| {
        let (corners, faces) = (14 + key % 2, 12);
        let value = CellStruct {
            vertices: vertices(corners),
            polygons: polygons(faces, corners, 1),
            portals: (0..2 + key as u16 % 2).collect(),
            cell_tree: tree(BspKind::Cell, faces, faces),
            physics_polygons: polygons(faces, corners, 1),
            physics_tree: tree(BspKind::Physics, 2 * faces, faces),
            drawing_tree: Some(tree(BspKind::Drawing, faces, faces)),
        };
        Pair { key: key as u32, value }
    };
    Environment { id: slot.id, shapes: (0..slot.share(3168)).map(shape).collect() }
}

/// Even vertices run along the ribbon's lower edge, and odd ones along its upper.
fn vertices(count: usize) -> VertexArray {
    let vertex = |index: usize| {
        let (along, edge) = (index as f32 * 0.1, (index % 2) as f32);
        let (sin, cos) = libm::sincosf(along);
        Vertex {
            id: index as u16,
            position: [cos, sin, 0.4 * edge + 0.1 * along],
            normal: [cos, sin, 0.0],
            uvs: vec![[along, edge]; if index.is_multiple_of(4) { 1 } else { 2 }],
        }
    };
    VertexArray { vertices: (0..count).map(vertex).collect() }
}

/// There are more polygons than the ribbon has room for, so a second lap makes its inside.
fn polygons(count: usize, vertices: usize, surfaces: usize) -> Vec<Polygon> {
    let polygon = |index: usize| {
        let (lap, first) = (index / (vertices - 2), (index % (vertices - 2)) as u16);
        let steps =
            if (usize::from(first) + lap).is_multiple_of(2) { [0, 2, 1] } else { [0, 1, 2] };
        Polygon {
            id: index as u16,
            stippling: Polygon::REPEAT_POSITIVE,
            positive_surface: (index * surfaces / count) as i16,
            negative_surface: -1,
            vertices: steps.map(|step| first + step).into(),
            positive_uvs: vec![0; steps.len()],
            ..Polygon::default()
        }
    };
    (0..count).map(polygon).collect()
}

/// The tree is balanced and well formed, although its planes do not really separate the polygons.
fn tree(kind: BspKind, count: usize, polygons: usize) -> BspTree {
    let mut nodes = Vec::new();
    grow(&mut nodes, kind, count.max(1));
    let count = nodes.len();
    for (index, node) in nodes.iter_mut().enumerate() {
        if kind == BspKind::Drawing || (kind == BspKind::Physics && &node.tag == b"LEAF") {
            let ids = index * polygons / count..(index + 1) * polygons / count;
            node.polygons = ids.map(|id| id as u16).collect();
        }
    }
    BspTree { nodes }
}

fn grow(nodes: &mut Vec<BspNode>, kind: BspKind, count: usize) -> u32 {
    let own = nodes.len();
    let tag = match (count, kind) {
        (1, BspKind::Drawing) => b"BPOL",
        (1, _) => b"LEAF",
        (2, _) => b"BPIn",
        _ => b"BPnN",
    };
    let sphere = Sphere { centre: [0.0; 3], radius: 4.0 };
    nodes.push(BspNode { tag: *tag, plane: [0.0, 0.0, 1.0, 0.0], sphere, ..BspNode::default() });
    nodes[own].positive = (count > 1).then(|| grow(nodes, kind, count / 2));
    nodes[own].negative = (count > 2).then(|| grow(nodes, kind, (count - 1) / 2));
    own as u32
}
