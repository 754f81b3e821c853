//! Rectangular rooms, joined by doorways wherever they touch.

use glam::{Vec2, Vec3, vec2, vec3};
use warpkit_dat::Id;
use warpkit_dat::records::{CellPortal, CellStruct, EnvCell, Environment, Pair, Placed};

use super::houses::door_frame;
use super::kit::{Kit, Series, frame};
use super::shape::Shape;
use crate::dat::blocks::{EMBER, one_node};

pub(super) const FIRST_ROOM: u16 = 0x0100;
const OUTDOORS: u16 = 0xFFFF;
const SEEN_FROM_OUTSIDE: u32 = 1;
/// Light is worked out for each vertex, so walls are cut into squares of this size. All the sizes
/// and places of rooms and doorways are multiples of it.
const STEP: f32 = 0.5;

/// A model, its place on the floor, and its heading.
pub(super) type Furniture = (Id, [f32; 2], f32);

pub(super) struct Room {
    /// The south-west and the north-east corner.
    pub corners: [[f32; 2]; 2],
    pub height: f32,
    pub furniture: Vec<Furniture>,
}

/// A building's rooms or a dungeon. Places are measured from `origin`, which is in the block.
pub(super) struct Interior {
    pub origin: Vec3,
    pub rooms: Vec<Room>,
    /// The middle of each doorway. One that only a single room touches leads outdoors.
    pub doorways: Vec<[f32; 2]>,
    pub doorway_size: Vec2,
    pub wall: Id,
    pub floor: Id,
    pub ceiling: Id,
    pub door_frame: Id,
}

impl Room {
    fn touches(&self, place: [f32; 2]) -> bool {
        let [low, high] = self.corners.map(Vec2::from);
        Vec2::from(place).clamp(low, high) == Vec2::from(place)
    }
}

impl Interior {
    /// Adds the rooms to the block of `info`, and returns the low halves of their ids.
    pub(super) fn add(&self, kit: &mut Kit, info: Id) -> Vec<u16> {
        let environment = kit.next_id(Series::Environment);
        let numbers: Vec<u16> = (FIRST_ROOM..).take(self.rooms.len()).collect();
        let door_frame = kit.mesh(&door_frame(self.door_frame, self.doorway_size));
        let has_exit = self.doorways.iter().any(|&doorway| self.rooms_at(doorway).count() == 1);
        let mut shapes = Vec::new();
        for (index, room) in self.rooms.iter().enumerate() {
            let (mut shape, mut portals) = (self.shell(room), Vec::new());
            let mut furniture = room.furniture.clone();
            for doorway in self.doorways_of(room) {
                let other = self.rooms_at(doorway).find(|&other| other != index);
                let back = other.and_then(|other| {
                    self.doorways_of(&self.rooms[other]).position(|it| it == doorway)
                });
                portals.push(CellPortal {
                    flags: 1,
                    polygon: shape.faces.len() as u16,
                    other_cell: other.map_or(OUTDOORS, |other| numbers[other]),
                    other_portal: back.unwrap_or(0) as u16,
                });
                let heading = self.add_opening(&mut shape, room, doorway);
                if other > Some(index) {
                    furniture.push((door_frame, doorway, heading));
                }
            }
            let (surfaces, solid) = shape.indexed();
            let value = CellStruct {
                vertices: solid.vertices,
                polygons: solid.polygons,
                portals: portals.iter().map(|portal| portal.polygon).collect(),
                cell_tree: one_node(b"LEAF", Vec::new()),
                physics_polygons: Vec::new(),
                physics_tree: one_node(b"LEAF", Vec::new()),
                drawing_tree: None,
            };
            shapes.push(Pair { key: index as u32, value });
            let placed = |(model, [x, y], heading): Furniture| Placed {
                model,
                frame: frame(self.origin + vec3(x, y, 0.0), heading),
            };
            let id = info.in_same_landblock(numbers[index]);
            let cell = EnvCell {
                id,
                id_again: id,
                flags: EnvCell::OBJECTS | if has_exit { SEEN_FROM_OUTSIDE } else { 0 },
                surfaces: surfaces.iter().map(|surface| surface.0 as u16).collect(),
                environment: environment.0 as u16,
                shape: index as u16,
                frame: frame(self.origin, 0.0),
                portals,
                visible_cells: numbers.iter().copied().filter(|&it| it != numbers[index]).collect(),
                objects: furniture.into_iter().map(placed).collect(),
                restriction: None,
            };
            kit.add_to_cells(id, &cell);
        }
        kit.add(environment, &Environment { id: environment, shapes: shapes.into() });
        numbers
    }

    fn rooms_at(&self, doorway: [f32; 2]) -> impl Iterator<Item = usize> {
        (0..self.rooms.len()).filter(move |&index| self.rooms[index].touches(doorway))
    }

    fn doorways_of(&self, room: &Room) -> impl Iterator<Item = [f32; 2]> {
        self.doorways.iter().copied().filter(|&doorway| room.touches(doorway))
    }

    /// The floor, the ceiling and the walls, with holes for the doorways.
    fn shell(&self, room: &Room) -> Shape {
        let [low, high] = room.corners.map(|corner| Vec2::from(corner).extend(0.0));
        let (x, y, z) =
            (Vec3::X * (high.x - low.x), Vec3::Y * (high.y - low.y), Vec3::Z * room.height);
        let sides = [
            (self.floor, low, x, y),
            (self.ceiling, low + y + z, x, -y),
            (self.wall, low + y, x, z),
            (self.wall, high, -y, z),
            (self.wall, low + x, -x, z),
            (self.wall, low, y, z),
        ];
        let mut shape = Shape::default();
        for (surface, origin, right, up) in sides {
            let (across, upward) =
                (right.normalize().round() * STEP, up.normalize().round() * STEP);
            for row in 0..(up.length() / STEP) as u32 {
                for column in 0..(right.length() / STEP) as u32 {
                    let corner = origin + across * column as f32 + upward * row as f32;
                    if up != z || !self.is_in_doorway(corner + (across + upward) / 2.0) {
                        shape.panel(surface, corner, across, upward);
                    }
                }
            }
        }
        shape
    }

    fn is_in_doorway(&self, place: Vec3) -> bool {
        let is_near = |&doorway: &[f32; 2]| {
            place.truncate().distance(doorway.into()) < self.doorway_size.x / 2.0
        };
        place.z < self.doorway_size.y && self.doorways.iter().any(is_near)
    }

    /// Fills a doorway with an untextured polygon, which is not drawn. Returns its heading.
    fn add_opening(&self, shape: &mut Shape, room: &Room, [x, y]: [f32; 2]) -> f32 {
        let [low, high] = room.corners;
        let (heading, right) = match (x == low[0], x == high[0], y == low[1]) {
            (true, _, _) => (90.0, Vec2::Y),
            (_, true, _) => (270.0, -Vec2::Y),
            (_, _, true) => (0.0, -Vec2::X),
            _ => (180.0, Vec2::X),
        };
        let right = right * self.doorway_size.x;
        let origin = (vec2(x, y) - right / 2.0).extend(0.0);
        shape.panel(EMBER, origin, right.extend(0.0), Vec3::Z * self.doorway_size.y);
        heading
    }
}
