//! What a teleport shows outside the tunnel: the world portal, the bubbles, and a dressed person.

mod body;
mod bubbles;
mod character;
mod colours;
mod face;
mod gait;
mod garments;
mod head;
mod icons;
mod particles;
mod patterns;
mod portal;
mod rounded;
mod spells;
mod store;

use warpkit_dat::Id;

use store::Store;

/// The records, all of which belong in the portal archive.
pub(super) fn records() -> Vec<(Id, Vec<u8>)> {
    let mut store = Store::default();
    portal::add(&mut store);
    bubbles::add(&mut store);
    gait::add(&mut store);
    character::add(&mut store);
    store.records
}

#[cfg(test)]
mod tests {
    use warpkit_dat::records::Record;

    #[test]
    fn every_record_decodes_and_encodes_to_the_same_bytes() {
        for (id, bytes) in super::records() {
            let record = Record::decode(id.into(), &bytes).unwrap();
            assert!(record.encode().unwrap() == bytes, "{id}");
        }
    }
}
