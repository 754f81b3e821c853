//! The two tables through which the client finds the tunnel.

use warpkit_dat::Id;
use warpkit_dat::records::{EnumIdMap, Pair, Text};

use super::{Records, encoded, ids};

pub(super) fn add(records: &mut Records) {
    let assets = [
        (0x1000_0001, "portalspace_background", ids::TUNNEL),
        (0x1000_0002, "portalspace_animation", ids::TUNNEL_ANIMATION),
        (0x1000_0003, "UISoundTable", ids::UI_SOUNDS),
    ];
    records.portal.push(map(ids::MASTER_MAP, &[(7, "UIASSET", ids::UI_ASSET_MAP)]));
    records.portal.push(map(ids::UI_ASSET_MAP, &assets));
}

fn map(id: Id, rows: &[(u32, &str, Id)]) -> (Id, Vec<u8>) {
    let mut map = EnumIdMap { id, ..EnumIdMap::default() };
    for &(key, name, value) in rows {
        map.ids.pairs.push(Pair { key, value });
        map.names.pairs.push(Pair { key, value: Text(name.into()) });
    }
    encoded(id, &map)
}
