//! Rooms, and the lights in them.

use std::collections::BTreeSet;

use glam::{DMat4, DVec3};

use crate::{Light, Node, Scene};

/// How far a lamp lights walls, as a multiple of its falloff.
const REACH_ON_WALLS: f64 = 1.3;
/// How far a lamp lights objects, as a multiple of its falloff.
const REACH_ON_OBJECTS: f64 = 1.5;

/// A falloff beyond this many metres is cut short on export, so that no number overflows.
const GREATEST_FALLOFF: f32 = 1e6;
const DISPLAY_GAMMA: f64 = 2.2;
/// What glTF's fading towards a light's range leaves of the light at half of that range.
const LEFT_AT_HALF_RANGE: f64 = 15.0 / 16.0;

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

impl Lamp {
    /// Places the lamp in its scene, given the world matrix of each node.
    pub fn shining(&self, pose: &[DMat4]) -> ShiningLamp {
        ShiningLamp {
            position: pose[self.node].transform_point3(self.position.map(f64::from).into()),
            color: self.color.map(f64::from).into(),
            intensity: self.intensity.into(),
            falloff: self.falloff.into(),
        }
    }

    /// Returns a physical light that is like the lamp, or `None` if the lamp lights nothing.
    ///
    /// The game's intensities cannot be copied. Most are so high that they would turn a room white,
    /// if the game did not limit each lamp to its own colour. So the light gets the lamp's reach on
    /// walls, and the intensity at which the two agree on a wall that faces them from half as far.
    fn as_light(&self) -> Option<Light> {
        let white = ShiningLamp {
            position: DVec3::ZERO,
            color: DVec3::ONE,
            intensity: self.intensity.into(),
            falloff: self.falloff.min(GREATEST_FALLOFF).into(),
        };
        let distance = white.reach_on_walls() / 2.0;
        let shade = white.on_wall(DVec3::NEG_Y * distance, DVec3::Y).x;
        // The game's light multiplies gamma-encoded colours, and a physical light linear ones.
        let intensity = libm::pow(shade, DISPLAY_GAMMA) * distance * distance / LEFT_AT_HALF_RANGE;
        let (intensity, range) = (intensity as f32, white.reach_on_walls() as f32);
        (intensity > 0.0).then_some(Light::Point { color: self.color, intensity, range })
    }
}

/// A lamp at its place in a scene. Nothing casts a shadow in its light.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ShiningLamp {
    /// Its position in the scene's coordinates.
    pub position: DVec3,
    /// Red, green and blue, from 0 to 1.
    pub color: DVec3,
    /// Its strength, in the game's units.
    pub intensity: f64,
    /// Roughly how far it reaches, in metres.
    pub falloff: f64,
}

impl ShiningLamp {
    /// Returns the distance beyond which the lamp lights no wall.
    pub fn reach_on_walls(&self) -> f64 {
        REACH_ON_WALLS * self.falloff
    }

    /// Returns the light that the game bakes into a vertex of a room. It wraps a little way around
    /// to surfaces that face away, and it is never brighter than the lamp's colour.
    pub fn on_wall(&self, point: DVec3, normal: DVec3) -> DVec3 {
        let (distance, facing) = self.seen_from(point, normal);
        let (reach, wrapped) = (self.reach_on_walls(), (facing + 0.5) / 1.5);
        if distance < reach && wrapped > 0.0 {
            let fading = (1.0 - distance / reach) / (distance * distance).max(1.0);
            self.color * (self.intensity * wrapped * fading).min(1.0)
        } else {
            DVec3::ZERO
        }
    }

    /// Returns the light on a vertex of an object.
    pub fn on_object(&self, point: DVec3, normal: DVec3) -> DVec3 {
        let (distance, facing) = self.seen_from(point, normal);
        if distance < REACH_ON_OBJECTS * self.falloff && facing > 0.0 {
            self.color * self.intensity * facing / distance
        } else {
            DVec3::ZERO
        }
    }

    /// Returns the lamp's distance, and the cosine of its angle from the normal.
    fn seen_from(&self, point: DVec3, normal: DVec3) -> (f64, f64) {
        let (direction, distance) = (self.position - point).normalize_and_length();
        (distance, if distance > 0.0 { normal.dot(direction) } else { 0.0 })
    }
}

impl Scene {
    /// Returns the lamps that light a room: its own, and those of the rooms that it can see.
    #[doc(hidden)]
    pub fn lamps_around(&self, room: usize, pose: &[DMat4]) -> Vec<ShiningLamp> {
        let mut rooms = BTreeSet::from([room]);
        rooms.extend(&self.rooms[room].visible);
        let lamps = rooms.into_iter().flat_map(|room| &self.rooms[room].lamps);
        lamps.map(|lamp| lamp.shining(pose)).collect()
    }

    /// Adds a node with a point light for each lamp of the rooms, as a child of the object that
    /// carries the lamp. Returns how many were added.
    #[doc(hidden)]
    pub fn add_lamp_nodes(&mut self) -> usize {
        let before = self.nodes.len();
        for lamp in self.rooms.iter().flat_map(|room| &room.lamps) {
            let mut node = Node::new("lamp", Some(lamp.node), None);
            (node.transform.translation, node.light) = (lamp.position, lamp.as_light());
            if node.light.is_some() {
                self.nodes.push(node);
            }
        }
        self.nodes.len() - before
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LAMP: ShiningLamp = ShiningLamp {
        position: DVec3::ZERO,
        color: DVec3::new(1.0, 0.5, 0.0),
        intensity: 1.2,
        falloff: 5.0,
    };

    #[test]
    fn light_on_a_wall_fades_with_distance_and_wraps_around() {
        let red = |distance: f64, normal| LAMP.on_wall(DVec3::NEG_Y * distance, normal).x;
        let facing = 1.2 * (3.5 / 6.5) / 9.0;
        assert!((red(3.0, DVec3::Y) - facing).abs() < 1e-12);
        assert!((red(3.0, DVec3::X) - facing / 3.0).abs() < 1e-12);
        assert_eq!([red(3.0, DVec3::NEG_Y), red(6.5, DVec3::Y)], [0.0; 2]);
        assert_eq!(LAMP.on_wall(DVec3::NEG_Y * 0.5, DVec3::Y), LAMP.color);
    }

    #[test]
    fn an_exported_light_agrees_with_its_lamp_at_half_of_its_range() {
        let light = |intensity, falloff| {
            let lamp = Lamp { node: 0, position: [0.0; 3], color: [1.0; 3], intensity, falloff };
            match lamp.as_light()? {
                Light::Point { intensity, range, .. } => Some([intensity, range]),
                Light::Directional { .. } => None,
            }
        };
        // At 6.5 m the first is at its limit, and the second gives a shade of 0.5.
        for (stored, expected) in [(100.0, 45.0667), (42.25, 9.8082)] {
            let [intensity, range] = light(stored, 10.0).unwrap();
            assert!((intensity - expected).abs() < 1e-3 && range == 13.0, "{intensity} {range}");
        }
        assert_eq!(
            [light(0.0, 5.0), light(-1.0, 5.0), light(9.0, 0.0), light(9.0, -5.0)],
            [None; 4]
        );
        assert!(light(f32::MAX, f32::MAX).unwrap().iter().all(|&number| number < 1e12));
    }

    #[test]
    fn light_on_an_object_ends_abruptly() {
        let red = |distance: f64, normal| LAMP.on_object(DVec3::NEG_Y * distance, normal).x;
        assert!((red(6.0, DVec3::Y) - 0.2).abs() < 1e-12);
        assert_eq!([red(7.5, DVec3::Y), red(3.0, DVec3::X), red(0.0, DVec3::Y)], [0.0; 3]);
    }
}
