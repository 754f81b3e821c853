//! Properties, layouts, key bindings and materials.

use serde_json::{Value, json};
use warpkit_dat::records::*;

use super::values::{ids, list, table};

pub(crate) fn of(record: &Record) -> Value {
    match record {
        Record::MasterProperty(master) => json!({
            "Id": master.id.0,
            "EnumMapper": {
                "BaseEnumMap": master.names.id.0,
                "Unknown": master.names.base.0,
                "IdToStringMap": table(&master.names.names.pairs, |name| json!(name)),
            },
            "Properties": table(&master.descriptions.pairs, description),
        }),
        Record::DbProperties(it) => json!({ "Id": it.id.0, "Properties": bag(&it.properties) }),
        Record::LayoutDesc(layout) => json!({
            "Id": layout.id.0,
            "Width": layout.width,
            "Height": layout.height,
            "Elements": table(&layout.elements.pairs, element),
        }),
        Record::MasterInputMap(map) => input_map(map),
        Record::ActionMap(map) => action_map(map),
        Record::SurfaceTexture(texture) => json!({
            "Id": texture.id.0,
            "DataCategory": texture.category,
            "TextureType": texture.texture_type,
            "SourceLevels": ids(&texture.images),
        }),
        Record::RenderMaterial(material) => json!({
            "Id": material.id.0,
            "ModifierId": material.modifier.id.0,
            "Settings": list(&material.modifier.settings, setting),
            "Layers": material.layers,
        }),
        // The reference uses DatReaderWriter's name only for the record that it could write.
        Record::MaterialModifier(it) if it.settings.is_empty() => {
            json!({ "Id": it.id.0, "MaterialProperties": [] })
        }
        Record::MaterialModifier(it) => {
            json!({ "Id": it.id.0, "Settings": list(&it.settings, setting) })
        }
        Record::MaterialInstance(instance) => json!({
            "Id": instance.id.0,
            "MaterialId": instance.material.0,
            "MaterialType": instance.material_type,
            "ModifierRefs": ids(&instance.modifiers),
            "AllowStencilShadows": instance.stencil_shadows,
            "WantDiscardGeometry": instance.discard_geometry,
        }),
        other => panic!("{other:?} belongs to another subject"),
    }
}

fn description(it: &PropertyDescription) -> Value {
    let bare = |value: &Option<PropertyValue>| value.as_ref().map(|value| typed_value(0, value));
    json!({
        "Name": it.property,
        "Type": it.value_type,
        "Group": it.group,
        "Provider": it.provider,
        "Data": it.data,
        "PatchFlags": it.patch_flags,
        "DefaultValue": bare(&it.default),
        // DatReaderWriter has these two names the wrong way round.
        "MaxValue": bare(&it.minimum),
        "MinValue": bare(&it.maximum),
        "PredictionTimeout": it.prediction_timeout,
        "InheritanceType": it.inheritance,
        "DatFileType": it.dat_file,
        "PropagationType": it.propagation,
        "CachingType": it.caching,
        "Required": it.required,
        "ReadOnly": it.read_only,
        "NoCheckpoint": it.no_checkpoint,
        "Recorded": it.recorded,
        "DoNotReplay": it.do_not_replay,
        "AbsoluteTimeStamp": it.absolute_time_stamp,
        "Groupable": it.groupable,
        "PropagateToChildren": it.propagate_to_children,
        "AvailableProperties": table(&it.allowed_properties.pairs, |id| json!(id)),
    })
}

fn bag(bag: &PropertyBag) -> Value {
    table(&bag.pairs, |property| typed_value(property.id, &property.value))
}

fn typed_value(property: u32, value: &PropertyValue) -> Value {
    let plain = match value {
        PropertyValue::Color(color) => json!(color.0),
        PropertyValue::DataId(id) => json!(id.0),
        PropertyValue::Array(items) => list(items, |item| typed_value(item.id, &item.value)),
        PropertyValue::Struct(fields) => bag(fields),
        PropertyValue::StringInfo(text) => json!({
            "Token": text.form,
            "StringId": text.key,
            "TableId": text.table.0,
            "Override": u8::from(text.notes.is_some()),
            "English": text.variables_bucket_size_index,
            // This is the number of variables, and a text that has any does not decode.
            "Comment": 0,
        }),
        other => json!(other)["value"].take(),
    };
    json!({ "PropertyType": value.type_number(), "MasterPropertyId": property, "Value": plain })
}

fn element(it: &LayoutElement) -> Value {
    json!({
        "StateDesc": state(&it.state),
        "ReadOrder": it.read_order,
        "ElementId": it.id,
        "Type": it.element_type,
        "BaseElement": it.base_element,
        "BaseLayoutId": it.base_layout.0,
        "DefaultState": it.default_state,
        "X": it.x.unwrap_or(0),
        "Y": it.y.unwrap_or(0),
        "Width": it.width.unwrap_or(0),
        "Height": it.height.unwrap_or(0),
        "ZLevel": it.z_level.unwrap_or(0),
        "LeftEdge": it.edge_modes[0],
        "TopEdge": it.edge_modes[1],
        "RightEdge": it.edge_modes[2],
        "BottomEdge": it.edge_modes[3],
        "States": table(&it.states.pairs, state),
        "Children": table(&it.children.pairs, element),
    })
}

fn state(it: &LayoutState) -> Value {
    json!({
        "StateId": it.id,
        "PassToChildren": it.pass_to_children,
        "IncorporationFlags": it.flags,
        "Properties": bag(&it.properties),
        "Media": list(&it.media, media),
    })
}

fn media(media: &LayoutMedia) -> Value {
    use LayoutMedia::*;
    let (number, mut fields) = match media {
        Movie { file, stretch } => (1, json!({ "FileName": file, "StretchToFullScreen": stretch })),
        Alpha { image } => (2, json!({ "File": image.0 })),
        Animation { seconds, draw_mode, images } => {
            (3, json!({ "Duration": seconds, "DrawMode": draw_mode, "Frames": ids(images) }))
        }
        Cursor { image, hotspot: [x, y] } => {
            (4, json!({ "File": image.0, "XHotspot": x, "YHotspot": y }))
        }
        Image { image, draw_mode } => (5, json!({ "File": image.0, "DrawMode": draw_mode })),
        Jump { index, probability } => {
            (6, json!({ "JumpItemIndex": index, "Probability": probability }))
        }
        Message { message, probability } => {
            (7, json!({ "Id": message, "Probability": probability }))
        }
        Pause { least_seconds, most_seconds } => {
            (8, json!({ "MinDuration": least_seconds, "MaxDuration": most_seconds }))
        }
        Sound { sound, sound_type } => (9, json!({ "File": sound.0, "Sound": sound_type })),
        State { state, probability } => {
            (10, json!({ "StateId": state, "Probability": probability }))
        }
        Fade { start_alpha, end_alpha, seconds } => {
            (11, json!({ "StartAlpha": start_alpha, "EndAlpha": end_alpha, "Duration": seconds }))
        }
        other => panic!("{other:?} has no names here"),
    };
    fields["MediaType"] = number.into();
    fields["Type"] = number.into();
    fields
}

fn input_map(map: &MasterInputMap) -> Value {
    let binding = |it: &InputBinding| {
        json!({
            "Key": { "Key": it.control, "Modifier": it.modifiers },
            "Activation": it.activation,
            "Unknown": it.action,
        })
    };
    json!({
        "Id": map.id.0,
        "Name": map.name,
        "GuidMap": map.guid,
        "Devices": list(&map.devices, |it| json!({ "Type": it.device_type, "Guid": it.guid })),
        "MetaKeys":
            list(&map.modifier_keys, |it| json!({ "Key": it.control, "Modifier": it.modifier })),
        "InputMaps": table(&map.maps, |bindings| json!({ "Mappings": list(bindings, binding) })),
    })
}

fn action_map(map: &ActionMap) -> Value {
    let action = |it: &InputAction| {
        json!({
            "Magic": it.unused_word,
            "Unknown": u8::from(it.unused_flag.0),
            "ToggleType": it.toggle_type,
            "DummyListLength": it.unused_list.len(),
            "UserBinding": {
                "ActionClass": it.class,
                "ActionName": it.name,
                "ActionDescription": it.description,
            },
        })
    };
    let conflicts = |it: &InputConflicts| json!({ "InputMap": it.map, "ConflictingInputMaps": it.conflicting_maps });
    json!({
        "Id": map.id.0,
        "StringTableId": map.string_table.0,
        "InputMaps": table(&map.maps.pairs, |actions| table(&actions.pairs, action)),
        "ConflictingMaps": table(&map.conflicts.pairs, conflicts),
    })
}

fn setting(it: &MaterialSetting) -> Value {
    json!({
        "Name": it.name,
        "DataType": it.data_type,
        "Data": it.data,
        "IsShaderConstant": it.is_shader_constant,
        "Fields": it.fields,
    })
}
