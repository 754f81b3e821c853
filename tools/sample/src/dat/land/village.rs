//! The village. Places are in metres from the south-west corner of block A9B4, where the middle
//! of the square is at (84, 12).
//!
//! That block's LandBlockInfo belongs to the crypt, and must not change. So what stands in A9B4 is
//! placed by a Scene that leaves nothing to chance, and the inn is just over the edge, in A9B3.

use glam::{Vec2, Vec3, vec2};
use warpkit_dat::Id;
use warpkit_dat::records::{Building, BuildingPortal, LandBlockInfo, Placed, SceneryObject};

use super::houses::{DOOR, House, tower};
use super::kit::{Kit, filled, frame};
use super::materials::Materials;
use super::plants::Plants;
use super::props::{FENCE_LENGTH, Props};
use super::rooms::{FIRST_ROOM, Furniture, Interior, Room};
use super::terrain::{BLOCK_METRES, CELL_METRES, VILLAGE_BLOCK, VILLAGE_HEIGHT, VILLAGE_VERTEX};

pub(super) const SOUTH_INFO: Id = Id(0xA9B3_FFFE);
const INN: [f32; 2] = [84.0, -11.0];

/// Adds the records, and returns the entries of the Scene that belongs at [`VILLAGE_VERTEX`].
pub(super) fn add(
    kit: &mut Kit,
    materials: &Materials,
    props: &Props,
    plants: &Plants,
) -> Vec<SceneryObject> {
    let mut info = LandBlockInfo { id: SOUTH_INFO, ..LandBlockInfo::default() };
    add_inn(kit, materials, props, &mut info);
    let mut entries = Vec::new();
    for house in houses(kit, materials) {
        if is_in_south(house) {
            info.buildings.push(Building { shell: placed_in_south(house), ..Building::default() });
        } else {
            entries.push(fixed_entry(house));
        }
    }
    for thing in things(props, plants) {
        if is_in_south(thing) {
            info.objects.push(placed_in_south(thing));
        } else {
            entries.push(fixed_entry(thing));
        }
    }
    kit.add_to_cells(SOUTH_INFO, &info);
    entries
}

fn houses(kit: &mut Kit, materials: &Materials) -> Vec<Furniture> {
    let Materials { plasters: [white, ochre], red_tiles, slates, thatch, .. } = *materials;
    let mut house = |bays, storeys, plaster, roof, is_gabled| {
        kit.mesh(
            &House { bays, storeys, plaster, roof, is_gabled, is_open: false }.shape(materials),
        )
    };
    let cottage = house([3, 3], 1, white, thatch, false);
    let farm = house([5, 3], 1, ochre, thatch, false);
    let merchant = house([3, 4], 2, white, red_tiles, true);
    let hall = house([5, 3], 2, ochre, slates, false);
    vec![
        (hall, [70.0, 35.0], 172.0),
        (merchant, [84.0, 37.0], 180.0),
        (cottage, [108.0, 37.0], 215.0),
        (merchant, [109.0, 20.0], 270.0),
        (farm, [60.0, 17.0], 90.0),
        (cottage, [55.0, 34.0], 130.0),
        (farm, [84.0, 56.0], 90.0),
        (merchant, [108.0, 52.0], 265.0),
        (cottage, [69.0, -11.0], 10.0),
        (hall, [102.0, -12.0], 350.0),
        (kit.mesh(&tower(materials)), [108.0, 72.0], 250.0),
    ]
}

/// Nothing of A9B4 may stand on the paving, where the client would leave it out.
fn things(props: &Props, plants: &Plants) -> Vec<Furniture> {
    let mut things = vec![
        (props.well, [77.6, 31.0], 170.0),
        (props.stall, [64.8, 27.0], 110.0),
        (props.stall, [103.0, 10.0], 270.0),
    ];
    let mut scatter = |models: &[Id], places: &[[f32; 2]]| {
        for (index, &place) in places.iter().enumerate() {
            things.push((models[index % models.len()], place, 67.0 * index as f32));
        }
    };
    scatter(
        &[props.lamp_post],
        &[
            [90.0, 30.0],
            [102.0, 28.0],
            [102.0, 44.0],
            [90.0, 64.0],
            [66.0, 7.0],
            [102.0, 14.0],
            [77.0, -5.6],
            [91.0, -5.6],
        ],
    );
    scatter(
        &[props.barrel],
        &[[88.0, 33.6], [88.7, 34.3], [64.2, 24.2], [103.5, 7.2], [88.0, -6.2], [88.9, -6.3]],
    );
    scatter(
        &plants.broadleaves[..3],
        &[
            [75.0, 49.0],
            [119.0, 33.0],
            [60.0, 45.0],
            [47.0, 24.0],
            [121.0, 60.0],
            [84.0, 76.0],
            [58.0, -16.0],
            [115.0, -14.0],
            [76.0, -25.0],
        ],
    );
    scatter(
        &plants.pines[..2],
        &[[66.0, 58.0], [120.0, 82.0], [127.0, 46.0], [73.0, 68.0], [93.0, -27.0]],
    );
    scatter(
        &plants.bushes[..2],
        &[
            [77.5, 36.0],
            [89.3, 38.0],
            [63.0, 33.0],
            [103.5, 42.0],
            [104.0, 60.0],
            [89.0, 47.5],
            [64.0, 9.5],
            [75.0, -9.0],
            [93.5, -9.0],
        ],
    );
    scatter(
        &plants.flowers[..4],
        &[
            [86.8, 31.2],
            [81.6, 31.0],
            [73.5, 30.4],
            [66.5, 30.4],
            [102.8, 34.0],
            [103.0, 25.0],
            [103.0, 16.5],
            [65.2, 21.0],
            [65.2, 13.0],
            [89.2, 44.0],
            [102.8, 48.0],
            [80.0, -6.0],
        ],
    );
    for (start, heading, pieces) in [
        ([90.2, 42.0], 90.0, 3),
        ([102.0, 57.0], 90.0, 4),
        ([40.0, 6.5], 0.0, 8),
        ([108.0, 6.5], 0.0, 8),
        ([90.2, 67.0], 90.0, 7),
    ] {
        let step = if heading == 0.0 { Vec2::X } else { Vec2::Y } * FENCE_LENGTH;
        for piece in 0..pieces {
            things.push((props.fence, (Vec2::from(start) + step * piece as f32).into(), heading));
        }
    }
    things
}

fn add_inn(kit: &mut Kit, materials: &Materials, props: &Props, info: &mut LandBlockInfo) {
    let (plaster, roof) = (materials.plasters[0], materials.red_tiles);
    let inn = House { bays: [7, 4], storeys: 2, plaster, roof, is_gabled: false, is_open: true };
    let shell = placed_in_south((kit.mesh(&inn.shape(materials)), INN, 0.0));
    let Props { torch, hearth, table, barrel, bed, .. } = *props;
    let taproom = vec![
        (hearth, [-6.5, 0.5], 90.0),
        (table, [-3.2, 2.2], 0.0),
        (table, [-3.0, -1.4], 8.0),
        (table, [0.2, -1.6], 90.0),
        (barrel, [1.9, 3.3], 0.0),
        (barrel, [1.9, 2.4], 50.0),
        (torch, [-1.0, -3.0], 0.0),
    ];
    let bedroom =
        vec![(bed, [3.7, -1.8], 0.0), (bed, [5.5, -1.8], 0.0), (torch, [6.5, 2.0], 270.0)];
    let interior = Interior {
        // The front wall lies just behind the shell's timbers, and the floor just above the ground.
        origin: Vec3::from(shell.frame.origin) + Vec3::new(0.0, -0.16, 0.06),
        rooms: vec![
            Room { corners: [[-6.5, -3.0], [2.5, 4.0]], height: 2.5, furniture: taproom },
            Room { corners: [[2.5, -3.0], [6.5, 4.0]], height: 2.5, furniture: bedroom },
        ],
        doorways: vec![[0.0, 4.0], [2.5, 0.5]],
        doorway_size: DOOR,
        wall: materials.plasters[1],
        floor: materials.planks,
        ceiling: materials.planks,
        door_frame: materials.timber,
    };
    let rooms = interior.add(kit, SOUTH_INFO);
    info.cell_count = rooms.len() as u32;
    let door = BuildingPortal {
        flags: 1,
        other_cell: FIRST_ROOM,
        other_portal: 0,
        visible_cells: rooms.into(),
    };
    info.buildings.push(Building { shell, leaf_count: 1, portals: vec![door].into() });
}

fn is_in_south((_, [_, y], _): Furniture) -> bool {
    y < 0.0
}

fn placed_in_south((model, [x, y], heading): Furniture) -> Placed {
    Placed { model, frame: frame(Vec3::new(x, y + BLOCK_METRES, VILLAGE_HEIGHT), heading) }
}

/// The client turns a Scene's offsets by some quarters, which a hash of the vertex chooses. This
/// turns them the other way first.
fn fixed_entry((model, place, heading): Furniture) -> SceneryObject {
    let [x, y] = VILLAGE_VERTEX.map(|axis| axis as u32);
    let along = 0x6F7B_D965_u32.wrapping_mul(y).wrapping_add(0x421B_E3BD).wrapping_mul(x);
    let hash = 0x6C1A_C587_u32.wrapping_mul(y).wrapping_sub(along).wrapping_sub(0x17FC_EDFD);
    let [east, north] = [0, 1].map(|axis| (VILLAGE_VERTEX[axis] - 8 * VILLAGE_BLOCK[axis]) as f32);
    let mut offset = Vec2::from(place) - vec2(east, north) * CELL_METRES;
    for _ in 0..hash >> 30 {
        offset = vec2(offset.y, -offset.x);
    }
    filled(|entry: &mut SceneryObject| {
        (entry.model, entry.frame) = (model, frame(offset.extend(0.0), heading));
        (entry.frequency, entry.scale, entry.normal_z) = (1.0, [1.0; 2], [0.0, 1.0]);
    })
}
