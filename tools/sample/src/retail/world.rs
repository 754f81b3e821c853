//! Scenes that nothing places. They bring the landscape's own up to retail's count.

use warpkit_dat::Kind;
use warpkit_dat::records::{Scenery, SceneryObject};

use super::Slot;
use crate::dat::land::filled;

pub(super) fn scenery(slot: Slot) -> Scenery {
    let entry = |index: usize| {
        filled(|object: &mut SceneryObject| {
            object.model = slot.any([Kind::Setup, Kind::GfxObj][index % 2], index);
            object.frequency = 0.25;
            object.displacement = [10.0; 2];
            object.scale = [0.5, 1.5];
            object.most_rotation = 360.0;
            object.normal_z = [0.75, 1.0];
        })
    };
    filled(|scene: &mut Scenery| (scene.id, scene.objects) = (slot.id, (0..4).map(entry).collect()))
}
