//! A dungeon: three rooms in a row, with pillars, and the golem in the middle one.

use warpkit_dat::Id;
use warpkit_dat::records::{
    CellPortal, CellStruct, EnvCell, Environment, Frame, LandBlockInfo, Pair, Placed,
};

use super::blocks::{EMBER, SANDSTONE, SLATE, Solid, gfx_obj, one_node};
use super::golem::GOLEM;
use super::{Records, encoded};

pub(super) const INFO: Id = Id(0xA9B4_FFFE);
const SHAPES: Id = Id(0x0D00_F000);
const PILLAR: Id = Id(0x0100_F003);
const ROOMS: u16 = 3;
const FIRST_ROOM: u16 = 0x0100;
const ROOM_LENGTH: f32 = 6.0;
/// Indices into a room's surfaces. The doorway's is untextured, so it is not drawn.
const WALL: i16 = 0;
const FLOOR: i16 = 1;
const DOORWAY: i16 = 2;

pub(super) fn add(records: &mut Records) {
    let shapes = (0..ROOMS).map(|room| Pair { key: room.into(), value: shape(room) }).collect();
    records.portal.extend([
        encoded(SHAPES, &Environment { id: SHAPES, shapes }),
        gfx_obj(
            PILLAR,
            &[
                ([-0.3, -0.3, 0.0], [0.3, 0.3, 4.0], SLATE),
                ([-0.42, -0.42, 0.0], [0.42, 0.42, 0.5], SANDSTONE),
                ([-0.34, -0.34, 2.3], [0.34, 0.34, 2.45], EMBER),
            ],
        ),
    ]);
    records.cell.extend((0..ROOMS).map(room).map(|cell| encoded(cell.id, &cell)));
    records.cell.push(encoded(
        INFO,
        &LandBlockInfo { id: INFO, cell_count: ROOMS.into(), ..LandBlockInfo::default() },
    ));
}

/// The polygon of each doorway, and the room beyond it.
fn doorways(room: u16) -> impl Iterator<Item = (u16, u16)> {
    [(2, room.wrapping_sub(1)), (3, room + 1)].into_iter().filter(|&(_, other)| other < ROOMS)
}

fn shape(room: u16) -> CellStruct {
    let (mut solid, mut surfaces) = (Solid::default(), [WALL, WALL, WALL, WALL, FLOOR, FLOOR]);
    for (polygon, _) in doorways(room) {
        surfaces[usize::from(polygon)] = DOORWAY;
    }
    solid.add_box([-4.0, -ROOM_LENGTH / 2.0, 0.0], [4.0, ROOM_LENGTH / 2.0, 4.0], surfaces, true);
    CellStruct {
        vertices: solid.vertices,
        polygons: solid.polygons,
        portals: doorways(room).map(|(polygon, _)| polygon).collect(),
        cell_tree: one_node(b"LEAF", Vec::new()),
        physics_polygons: Vec::new(),
        physics_tree: one_node(b"LEAF", Vec::new()),
        drawing_tree: None,
    }
}

fn room(room: u16) -> EnvCell {
    let (id, north) = (INFO.in_same_landblock(FIRST_ROOM + room), ROOM_LENGTH * f32::from(room));
    let at =
        |east, further: f32| Frame { origin: [east, north + further, 0.0], ..Frame::default() };
    let pillars = [-2.4, 2.4].map(|east| Placed { model: PILLAR, frame: at(east, 2.0) });
    let facing_south = Frame { rotation: [0.0, 0.0, 0.0, 1.0], ..at(0.5, 1.0) };
    let golem = (room == 1).then_some(Placed { model: GOLEM, frame: facing_south });
    let portal = |(polygon, other)| CellPortal {
        polygon,
        other_cell: FIRST_ROOM + other,
        ..CellPortal::default()
    };
    EnvCell {
        id,
        id_again: id,
        flags: EnvCell::OBJECTS,
        surfaces: [SANDSTONE, SLATE, EMBER].map(|surface| surface.0 as u16).into(),
        environment: SHAPES.0 as u16,
        shape: room,
        frame: at(0.0, 0.0),
        portals: doorways(room).map(portal).collect(),
        objects: pillars.into_iter().chain(golem).collect(),
        ..EnvCell::default()
    }
}
