//! Rooms, and the lights in them.

/// A part of a scene that is indoors, where the sun does not shine.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Room {
    /// The index of the node that shows the room's walls.
    pub node: usize,
    /// The root node of each object that stands in the room.
    pub objects: Vec<usize>,
    /// The lights that these objects carry.
    pub lamps: Vec<Lamp>,
    /// The indices of the rooms that can be seen from this one. Their lamps light it too.
    pub visible: Vec<usize>,
    /// Whether the outdoors can be seen from the room.
    pub is_open_to_outside: bool,
}

/// A light that shines from a point in all directions.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Lamp {
    /// The index of the root node of the object that carries it.
    pub node: usize,
    /// Its position relative to that node.
    pub position: [f32; 3],
    /// Red, green and blue, from 0 to 1.
    pub color: [f32; 3],
    /// Its strength, in the game's units.
    pub intensity: f32,
    /// Roughly how far it reaches, in metres.
    pub falloff: f32,
}
