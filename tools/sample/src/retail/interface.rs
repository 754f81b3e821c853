//! Properties, key bindings and materials, in the shapes that other dat readers accept too.

use warpkit_dat::Kind;
use warpkit_dat::records::*;

use super::plan::Slot;

/// One value of each type that retail gives defaults to. The properties take them in turn.
fn value_of(slot: Slot, property: u32) -> PropertyValue {
    match property % 7 {
        0 => PropertyValue::Bool(Bool8(true)),
        1 => PropertyValue::Integer(property as i32),
        2 => PropertyValue::Float(0.5),
        3 => PropertyValue::Vector([0.0, 1.0, 2.0]),
        4 => PropertyValue::Color(Color(0xFF33_6699)),
        5 => PropertyValue::Enum(1),
        _ => PropertyValue::DataId(slot.any(Kind::RenderSurface, property as usize)),
    }
}

/// The rows of a table whose keys run from 1 to `count`.
fn rows<V, C>(count: usize, value: impl Fn(u32) -> V) -> List<Pair<V>, C> {
    (1..=count as u32).map(|key| Pair { key, value: value(key) }).collect()
}

pub(super) fn master_property(slot: Slot) -> MasterProperty {
    let count = slot.thinned(383).max(7);
    let mut master = MasterProperty::default();
    master.id = slot.id;
    master.names.names.pairs = rows(count, |key| Text(format!("Property{key}")));
    master.descriptions.pairs = rows(count, |key| {
        let (mut description, value) = (PropertyDescription::default(), value_of(slot, key));
        description.property = key;
        description.value_type = value.type_number();
        description.default = Some(value);
        description
    });
    master
}

pub(super) fn properties(slot: Slot) -> Record {
    let mut record = DbProperties::default();
    record.id = slot.id;
    record.properties.pairs =
        rows(1 + 2 * slot.index, |key| Property::new(key, value_of(slot, key)));
    Record::DbProperties(record)
}

pub(super) fn input_map(slot: Slot) -> MasterInputMap {
    let mut map = MasterInputMap::default();
    map.id = slot.id;
    map.name = Text(format!("SampleMap{}", slot.index));
    for device_type in [1, 2] {
        let mut device = InputDevice::default();
        (device.device_type, device.guid) = (device_type, Guid([device_type; 16]));
        map.devices.push(device);
    }
    for bit in 0..slot.thinned(9) as u32 {
        let mut key = ModifierKey::default();
        (key.control, key.modifier) = ((0x80 + bit) << 16, 1 << bit);
        map.modifier_keys.push(key);
    }
    let binding = |action: u32| {
        let mut binding = InputBinding::default();
        (binding.control, binding.activation, binding.action) = (action << 16, 1, action);
        binding
    };
    map.maps = rows(slot.thinned(14), |_| (1..=10).map(binding).collect());
    map
}

/// It names no StringTable, because the sample has no language archive.
pub(super) fn action_map(slot: Slot) -> ActionMap {
    let mut actions = BucketMap::default();
    actions.buckets = 11;
    actions.pairs = rows(10, |key| {
        let mut action = InputAction::default();
        action.toggle_type = 1 + key % 5;
        action.name = string_hash(&format!("ID_Action{key}"));
        action
    });
    let mut map = ActionMap::default();
    map.id = slot.id;
    map.maps.buckets = 23;
    map.maps.pairs = rows(slot.thinned(27), |_| actions.clone());
    map.conflicts.pairs = rows(slot.thinned(16), |key| {
        let mut conflicts = InputConflicts::default();
        (conflicts.map, conflicts.conflicting_maps) = (key, vec![key].into());
        conflicts
    });
    map
}

pub(super) fn material(slot: Slot) -> RenderMaterial {
    let mut material = RenderMaterial::default();
    material.id = slot.id;
    material
}

pub(super) fn material_modifier(slot: Slot) -> MaterialModifier {
    let mut setting = MaterialSetting::default();
    (setting.name, setting.data) = (1, vec![0; 4].into());
    let mut modifier = MaterialModifier::default();
    modifier.id = slot.id;
    modifier.settings.push(setting);
    modifier
}

pub(super) fn material_instance(slot: Slot) -> MaterialInstance {
    let mut instance = MaterialInstance::default();
    instance.id = slot.id;
    instance.material = slot.any(Kind::RenderMaterial, 0);
    instance.material_type = 2;
    instance.modifiers.push(slot.any(Kind::MaterialModifier, 0));
    instance.stencil_shadows = Bool8(true);
    instance
}
