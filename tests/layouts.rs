//! Records that need the MasterProperty, and what the commands do when a table cannot be decoded.

use warpkit_dat::Id;
use warpkit_dat::records::{
    DbProperties, MasterProperty, Pair, Property, PropertyDescription, PropertyValue, Record,
    RecordType,
};

use crate::harness::Sandbox;

const NEEDS_MASTER: &str = "MasterProperty 0x39000001 of the portal archive";
const NOT_FOLLOWED: &str = "its references could not be followed";

/// The sample, with a DBProperties whose one property names the sample's golem.
fn with_properties() -> Sandbox {
    let value = PropertyValue::DataId(Id(0x0200_F000));
    let mut description = PropertyDescription::default();
    (description.property, description.value_type) = (7, value.type_number());
    let mut master = MasterProperty::default();
    master.id = MasterProperty::ID;
    master.descriptions.pairs.push(Pair { key: 7, value: description });
    let mut properties = DbProperties::default();
    properties.id = Id(0x7800_0000);
    properties.properties.pairs.push(Pair { key: 7, value: Property::new(7, value) });

    let sandbox = Sandbox::with_sample();
    sandbox.edit_archive(|records| {
        records.insert(master.id, master.encode().unwrap());
        records.insert(properties.id, Record::DbProperties(properties).encode().unwrap());
    });
    sandbox
}

#[test]
fn a_slice_of_properties_can_be_decoded_again() {
    let sandbox = with_properties();
    sandbox.ok("show game 0x0200F000 --used-by").says(&["used by DBProperties 0x78000000"]);
    sandbox.ok("slice game 0x78000000 -o small");
    sandbox.ok("verify small").says(&["0 corrupt", "0 unsupported"]);
    let shown = sandbox.ok("show small 0x78000000 --json").json();
    assert_eq!(shown["uses"], serde_json::json!(["0x0200F000", "0x39000001"]));
}

#[test]
fn an_absent_master_property_is_named_and_nothing_is_corrupt() {
    let sandbox = with_properties();
    sandbox.edit_archive(|records| drop(records.remove(&MasterProperty::ID)));
    sandbox.ok("show game 0x78000000").says(&[NEEDS_MASTER, "that record is absent"]);
    sandbox.ok("slice game 0x78000000 -o small").says(&[NOT_FOLLOWED, NEEDS_MASTER]);
    let report = sandbox.ok("verify game --json").json();
    assert_eq!([&report["corrupt"], &report["absent"], &report["unsupported"]], [0, 1, 1]);
}

#[test]
fn only_the_master_property_is_blamed_for_its_damage() {
    let sandbox = with_properties();
    sandbox.edit_archive(|records| records.get_mut(&MasterProperty::ID).unwrap().truncate(20));
    sandbox.ok("show game 0x78000000").says(&[NEEDS_MASTER, "that record is corrupt"]);
    let report = sandbox.run("verify game --json").exits(1).json();
    assert_eq!([&report["corrupt"], &report["unsupported"]], [1, 1]);
    assert_eq!(report["findings"][0]["id"], "0x39000001");
}

#[test]
fn a_table_that_does_not_decode_is_still_sliced() {
    let (sandbox, id) = (Sandbox::with_sample(), Id(0x2600_0000));
    sandbox.edit_archive(|records| drop(records.insert(id, b"not a table".to_vec())));
    sandbox.ok("slice game 0x26000000 -o small").says(&[NOT_FOLLOWED, "corrupt at byte 0"]);
    sandbox.ok("extract small 0x26000000 --raw -o out");
    assert_eq!(sandbox.read("out/ActionMap/26000000.bin"), b"not a table");
}
