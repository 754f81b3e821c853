//! Lights rooms as the game does: by the lamps that stand in them, and by one that the viewer
//! carries. The sun does not shine indoors.

use std::sync::OnceLock;

use glam::{DMat4, DVec3};
use warpkit_scene::{Material, ShiningLamp};

use super::framing::BoundingSphere;
use super::light::{Vertex, vertices};
use super::{BoundingBox, Stage};

/// The most lamps that light one object, counting the viewer's.
const MAX_LAMPS_ON_OBJECT: usize = 8;
const VIEWERS_LAMP: ShiningLamp =
    ShiningLamp { position: DVec3::ZERO, color: DVec3::ONE, intensity: 2.25, falloff: 10.0 };

/// What the light in rooms depends on in one frame.
#[derive(Debug, Clone, Copy)]
pub(crate) struct RoomLight {
    /// Where the viewer's lamp is, in the scene's coordinates.
    pub eye: DVec3,
    /// The ambient light, unless the eye is in a room from which the outdoors cannot be seen.
    pub open_ambient: [f64; 3],
}

impl RoomLight {
    /// The ambient light while the outdoors cannot be seen.
    pub(crate) const CLOSED_AMBIENT: [f64; 3] = [0.2; 3];
}

/// Which nodes of a stage are indoors, and the light on them that never changes.
#[derive(Debug)]
pub(super) struct Interior {
    /// What each node belongs to, if it is indoors.
    owners: Vec<Option<Owner>>,
    rooms: Vec<RoomShape>,
    objects: Vec<Object>,
}

#[derive(Debug, Clone, Copy)]
enum Owner {
    Room(usize),
    Object(usize),
}

#[derive(Debug)]
struct RoomShape {
    room_from_world: DMat4,
    /// The box around the walls, in the room's own coordinates.
    bounds: BoundingBox,
    /// The light of the lamps on each vertex of each primitive of the walls.
    baked: OnceLock<Vec<Vec<[f32; 3]>>>,
}

#[derive(Debug)]
struct Object {
    room: usize,
    /// The box around all of its parts, in the scene's coordinates.
    bounds: BoundingBox,
    /// The lamps that are near enough to light it.
    lamps: OnceLock<Vec<ShiningLamp>>,
}

impl Interior {
    pub(super) fn of(stage: &Stage) -> Self {
        let (scene, pose) = (stage.scene(), stage.rest_pose());
        let boxes =
            |node: usize| scene.nodes[node].mesh.map_or(&[][..], |it| stage.mesh_bounds(it));
        let mut owners = vec![None; scene.nodes.len()];
        let (mut rooms, mut objects) = (Vec::new(), Vec::new());
        for (index, room) in scene.rooms.iter().enumerate() {
            owners[room.node] = Some(Owner::Room(index));
            let mut bounds = BoundingBox::around(&[]);
            include(&mut bounds, boxes(room.node), &DMat4::IDENTITY);
            let room_from_world = pose[room.node].inverse();
            rooms.push(RoomShape { room_from_world, bounds, baked: OnceLock::new() });
            for &root in &room.objects {
                owners[root] = Some(Owner::Object(objects.len()));
                let bounds = BoundingBox::around(&[]);
                objects.push(Object { room: index, bounds, lamps: OnceLock::new() });
            }
        }
        for (index, node) in scene.nodes.iter().enumerate() {
            let owner = owners[index].or_else(|| owners[node.parent?]);
            if let Some(Owner::Object(object)) = owner {
                owners[index] = owner;
                include(&mut objects[object].bounds, boxes(index), &pose[index]);
            }
        }
        Self { owners, rooms, objects }
    }

    /// Returns the index of the smallest room whose box holds this point.
    pub(super) fn room_at(&self, point: DVec3) -> Option<usize> {
        let around = self.rooms.iter().enumerate().filter_map(|(index, room)| {
            let BoundingBox { low, high } = room.bounds;
            let local = room.room_from_world.transform_point3(point);
            let is_inside = local.cmpge(low).all() && local.cmple(high).all();
            is_inside.then(|| (index, (high - low).element_product()))
        });
        around.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
    }

    pub(super) fn lamplight<'a>(&'a self, stage: &'a Stage, light: RoomLight) -> Lamplight<'a> {
        let is_open = stage.room_at(light.eye).is_none_or(|room| room.is_open_to_outside);
        let ambient = if is_open { light.open_ambient } else { RoomLight::CLOSED_AMBIENT };
        Lamplight { stage, interior: self, eye: light.eye, ambient: ambient.into() }
    }
}

/// Grows a box until it holds other boxes, which a matrix places.
fn include(bounds: &mut BoundingBox, others: &[BoundingBox], matrix: &DMat4) {
    for other in others {
        for corner in 0..8 {
            let is_high = [1, 2, 4].map(|bit| corner & bit != 0).into();
            let point = matrix.transform_point3(DVec3::select(is_high, other.high, other.low));
            (bounds.low, bounds.high) = (bounds.low.min(point), bounds.high.max(point));
        }
    }
}

fn sphere_around(BoundingBox { low, high }: BoundingBox) -> BoundingSphere {
    BoundingSphere { centre: low.midpoint(high), radius: low.distance(high) / 2.0 }
}

/// The light in all rooms in one frame.
pub(super) struct Lamplight<'a> {
    stage: &'a Stage,
    interior: &'a Interior,
    eye: DVec3,
    ambient: DVec3,
}

impl Lamplight<'_> {
    /// Returns the light on one primitive of a node, or `None` if the node is not indoors.
    pub(super) fn on(&self, node: usize, primitive: usize) -> Option<IndoorLight<'_>> {
        let mut lamps = vec![ShiningLamp { position: self.eye, ..VIEWERS_LAMP }];
        let baked = match self.interior.owners[node]? {
            Owner::Room(room) => {
                let baked = self.interior.rooms[room].baked.get_or_init(|| self.bake(room));
                Some(baked[primitive].as_slice())
            }
            Owner::Object(object) => {
                lamps.extend(self.lamps_near(&self.interior.objects[object]));
                let distance = |lamp: &ShiningLamp| lamp.position.distance_squared(self.eye);
                lamps.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
                lamps.truncate(MAX_LAMPS_ON_OBJECT);
                None
            }
        };
        Some(IndoorLight { ambient: self.ambient, baked, lamps })
    }

    fn lamps_near<'a>(&self, object: &'a Object) -> &'a [ShiningLamp] {
        object.lamps.get_or_init(|| {
            let BoundingSphere { centre, radius } = sphere_around(object.bounds);
            let mut lamps = self.stage.scene().lamps_around(object.room, self.stage.rest_pose());
            lamps.retain(|lamp| lamp.position.distance(centre) < lamp.falloff + radius);
            lamps.shrink_to_fit();
            lamps
        })
    }

    fn bake(&self, room: usize) -> Vec<Vec<[f32; 3]>> {
        let (scene, pose) = (self.stage.scene(), self.stage.rest_pose());
        let node = scene.rooms[room].node;
        let Some(mesh) = scene.nodes[node].mesh else { return Vec::new() };
        // A room can see hundreds of lamps, but only a few of them reach it.
        let mut bounds = BoundingBox::around(&[]);
        include(&mut bounds, self.stage.mesh_bounds(mesh), &pose[node]);
        let BoundingSphere { centre, radius } = sphere_around(bounds);
        let mut lamps = scene.lamps_around(room, pose);
        lamps.retain(|lamp| lamp.position.distance(centre) < lamp.reach_on_walls() + radius);
        let light_at = |Vertex { position, normal, .. }| {
            let sum: DVec3 = lamps.iter().map(|lamp| lamp.on_wall(position, normal)).sum();
            sum.min(DVec3::ONE).as_vec3().to_array()
        };
        let primitives = scene.meshes[mesh].primitives.iter();
        primitives.map(|it| vertices(it, pose[node]).map(light_at).collect()).collect()
    }
}

/// The light on one primitive in a room.
pub(super) struct IndoorLight<'a> {
    ambient: DVec3,
    /// The light that is baked into each vertex, if the primitive is a wall.
    baked: Option<&'a [[f32; 3]]>,
    lamps: Vec<ShiningLamp>,
}

impl IndoorLight<'_> {
    pub(super) fn at(&self, vertex: Vertex, material: &Material) -> DVec3 {
        // On a wall, the baked light takes the place of the surface's luminosity.
        let own = self.baked.map_or([material.luminosity; 3], |baked| baked[vertex.index]);
        let lamps = self.lamps.iter().map(|lamp| lamp.on_object(vertex.position, vertex.normal));
        self.ambient + DVec3::from(own.map(f64::from)) + lamps.sum::<DVec3>()
    }
}
