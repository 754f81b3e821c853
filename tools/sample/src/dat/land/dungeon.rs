//! A torch-lit dungeon under the mountains: a passage, a pillared hall, and two chambers.

use glam::{vec2, vec3};
use warpkit_dat::Id;
use warpkit_dat::records::LandBlockInfo;

use super::kit::Kit;
use super::materials::Materials;
use super::props::Props;
use super::rooms::{Interior, Room};

pub(super) const INFO: Id = Id(0xA6B1_FFFE);

pub(super) fn add(kit: &mut Kit, materials: &Materials, props: &Props) {
    let Props { torch, brazier, pillar, barrel, table, .. } = *props;
    let mut hall = vec![(brazier, [0.0, 21.0], 0.0)];
    for (side, heading) in [(-1.0, 90.0), (1.0, 270.0)] {
        hall.extend([11.0, 15.0, 19.0].map(|y| (pillar, [3.0 * side, y], 0.0)));
        hall.push((torch, [6.0 * side, 12.0], heading));
    }
    let passage = vec![(torch, [-2.0, 3.0], 90.0), (barrel, [1.3, 6.8], 0.0)];
    let store = vec![
        (torch, [12.0, 17.0], 270.0),
        (table, [9.5, 18.5], 0.0),
        (barrel, [11.2, 14.8], 0.0),
        (barrel, [10.2, 14.7], 40.0),
    ];
    let shrine = vec![(torch, [0.0, 30.0], 180.0)];
    let interior = Interior {
        origin: vec3(96.0, 80.0, 0.0),
        rooms: vec![
            Room { corners: [[-2.0, 0.0], [2.0, 8.0]], height: 3.5, furniture: passage },
            Room { corners: [[-6.0, 8.0], [6.0, 24.0]], height: 5.0, furniture: hall },
            Room { corners: [[6.0, 14.0], [12.0, 20.0]], height: 3.5, furniture: store },
            Room { corners: [[-3.0, 24.0], [3.0, 30.0]], height: 4.0, furniture: shrine },
        ],
        doorways: vec![[0.0, 8.0], [6.0, 17.0], [0.0, 24.0]],
        doorway_size: vec2(2.0, 2.5),
        wall: materials.sandstone,
        floor: materials.flagstones,
        ceiling: materials.flagstones,
        door_frame: materials.flagstones,
    };
    let cell_count = interior.add(kit, INFO).len() as u32;
    kit.add_to_cells(INFO, &LandBlockInfo { id: INFO, cell_count, ..LandBlockInfo::default() });
}
