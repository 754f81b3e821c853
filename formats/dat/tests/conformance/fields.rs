//! Our records in the shape of `expected.json`, which has DatReaderWriter's names.
//!
//! A further record type takes a function here, its arm in [`of`] and its count in `records.rs`.

use serde_json::{Value, json};
use warpkit_dat::Id;
use warpkit_dat::records::*;

use crate::reference::sha256;

pub fn of(id: Id, record: &Record) -> Value {
    match record {
        Record::GfxObj(record) => gfx_obj(record),
        Record::Setup(record) => setup(record),
        Record::Animation(record) => animation(record),
        Record::Palette(record) => palette(record),
        Record::SurfaceTexture(record) => surface_texture(record),
        Record::RenderSurface(record) => render_surface(record),
        Record::Surface(record) => surface(id, record),
        Record::Wave(record) => wave(record),
        Record::GfxObjDegradeInfo(record) => degrade_info(record),
        Record::SoundTable(record) => sound_table(record),
        Record::EnumIdMap(record) => enum_id_map(record),
        Record::Iteration(record) => iteration(id, record),
        _ => panic!("{id} has a decoder, but no function here gives its fields"),
    }
}

fn list<T>(items: &[T], item: impl Fn(&T) -> Value) -> Value {
    items.iter().map(item).collect()
}

fn keyed<T, K: ToString>(items: &[T], row: impl Fn(&T) -> (K, Value)) -> Value {
    items.iter().map(row).map(|(key, value)| (key.to_string(), value)).collect()
}

fn table<V>(pairs: &[Pair<V>], value: impl Fn(&V) -> Value) -> Value {
    keyed(pairs, |pair| (pair.key, value(&pair.value)))
}

fn ids(ids: &[Id]) -> Value {
    list(ids, |id| id.0.into())
}

fn blob(bytes: &[u8]) -> Value {
    json!({ "len": bytes.len(), "sha256": sha256(bytes) })
}

fn frame(frame: &Frame) -> Value {
    json!({ "Origin": frame.origin, "Orientation": frame.rotation })
}

fn sphere(sphere: &Sphere) -> Value {
    json!({ "Origin": sphere.centre, "Radius": sphere.radius })
}

fn gfx_obj(mesh: &GfxObj) -> Value {
    let tree = |tree: &Option<BspTree>, kind| {
        tree.as_ref().map(|tree| json!({ "Root": bsp_node(tree, 0, kind) }))
    };
    json!({
        "Id": mesh.id.0,
        "Flags": mesh.flags,
        "Surfaces": ids(&mesh.surfaces),
        "VertexArray": { "VertexType": 1, "Vertices": keyed(&mesh.vertices.vertices, vertex) },
        "PhysicsPolygons": keyed(&mesh.physics_polygons, polygon),
        "PhysicsBSP": tree(&mesh.physics_tree, BspKind::Physics),
        "SortCenter": mesh.sort_centre,
        "Polygons": keyed(&mesh.polygons, polygon),
        "DrawingBSP": tree(&mesh.drawing_tree, BspKind::Drawing),
        "DIDDegrade": mesh.degrade_info.unwrap_or_default().0,
    })
}

fn vertex(vertex: &Vertex) -> (u16, Value) {
    (vertex.id, json!({ "Origin": vertex.position, "Normal": vertex.normal, "UVs": vertex.uvs }))
}

fn polygon(polygon: &Polygon) -> (u16, Value) {
    let fields = json!({
        "Stippling": polygon.stippling,
        "SidesType": polygon.sides,
        "PosSurface": polygon.positive_surface,
        "NegSurface": polygon.negative_surface,
        "VertexIds": polygon.vertices,
        "PosUVIndices": polygon.positive_uvs,
        "NegUVIndices": polygon.negative_uvs,
    });
    (polygon.id, fields)
}

fn bsp_node(tree: &BspTree, index: u32, kind: BspKind) -> Value {
    let node = &tree.nodes[index as usize];
    let is_leaf = &node.tag == b"LEAF";
    let child = |child: Option<u32>| child.map(|index| bsp_node(tree, index, kind));
    let mut fields = if is_leaf {
        json!({ "LeafIndex": node.leaf_index })
    } else {
        json!({
            "SplittingPlane": node.plane,
            "PosNode": child(node.positive),
            "NegNode": child(node.negative),
            "BoundingSphere": sphere(&node.sphere),
        })
    };
    fields["Type"] = node.tag.escape_ascii().to_string().into();
    match (kind, is_leaf) {
        (BspKind::Physics, true) => {
            fields["Solid"] = node.solid.into();
            fields["BoundingSphere"] = sphere(&node.sphere);
            fields["Polygons"] = json!(node.polygons);
        }
        (BspKind::Drawing, false) => fields["Polygons"] = json!(node.polygons),
        _ => {}
    }
    if &node.tag == b"PORT" {
        fields["Portals"] = list(
            &node.portals,
            |[polygon, portal]| json!({ "PolyId": polygon, "PortalIndex": portal }),
        );
    }
    fields
}

fn degrade_info(info: &GfxObjDegradeInfo) -> Value {
    let level = |level: &DegradeLevel| {
        json!({
            "Id": level.gfx_obj.0,
            "DegradeMode": level.mode,
            "MinDist": level.min_distance,
            "IdealDist": level.ideal_distance,
            "MaxDist": level.max_distance,
        })
    };
    json!({ "Id": info.id.0, "Degrades": list(&info.levels, level) })
}

fn setup(setup: &Setup) -> Value {
    let location = |place: &Location| json!({ "PartId": place.part, "Frame": frame(&place.frame) });
    let cylinder = |shape: &Cylinder| json!({ "Origin": shape.base, "Radius": shape.radius, "Height": shape.height });
    let light = |light: &Light| {
        json!({
            "ViewSpaceLocation": frame(&light.frame),
            "Color": light.color.0,
            "Intensity": light.intensity,
            "Falloff": light.falloff,
            "ConeAngle": light.cone_angle,
        })
    };
    json!({
        "Id": setup.id.0,
        "Flags": setup.flags,
        "Parts": ids(&setup.parts),
        "ParentIndex": setup.parents,
        "DefaultScale": setup.scales,
        "HoldingLocations": table(&setup.holding_locations, location),
        "ConnectionPoints": table(&setup.connection_points, location),
        "PlacementFrames": table(&setup.placements, pose),
        "CylSpheres": list(&setup.cylinders, cylinder),
        "Spheres": list(&setup.spheres, sphere),
        "Height": setup.height,
        "Radius": setup.radius,
        "StepUpHeight": setup.step_up_height,
        "StepDownHeight": setup.step_down_height,
        "SortingSphere": sphere(&setup.sorting_sphere),
        "SelectionSphere": sphere(&setup.selection_sphere),
        "Lights": table(&setup.lights, light),
        "DefaultAnimation": setup.default_animation.0,
        "DefaultScript": setup.default_script.0,
        "DefaultMotionTable": setup.default_motion_table.0,
        "DefaultSoundTable": setup.default_sound_table.0,
        "DefaultScriptTable": setup.default_script_table.0,
    })
}

fn animation(animation: &Animation) -> Value {
    json!({
        "Id": animation.id.0,
        "Flags": animation.flags,
        "NumParts": animation.part_count,
        "PosFrames": list(&animation.root_motion, frame),
        "PartFrames": list(&animation.poses, pose),
    })
}

fn pose(pose: &Pose) -> Value {
    json!({ "Frames": list(&pose.frames, frame), "Hooks": list(&pose.hooks, hook) })
}

fn hook(hook: &Hook) -> Value {
    use Action::*;
    let mut fields = match &hook.action {
        NoOp {} | AnimationDone {} | DefaultScript {} => json!({}),
        Sound { wave } => json!({ "Id": wave.0 }),
        SoundTable { sound_type } => json!({ "SoundType": sound_type }),
        Attack { part, left, right, radius, height } => json!({ "AttackCone": {
            "PartIndex": part, "Radius": radius, "Height": height,
            "LeftX": left[0], "LeftY": left[1], "RightX": right[0], "RightY": right[1],
        }}),
        ReplaceObject { part, gfx_obj } => json!({ "PartIndex": part, "PartId": gfx_obj.0.0 }),
        Ethereal { ethereal } => json!({ "Ethereal": *ethereal != 0 }),
        TransparentPart { part, start, end, seconds }
        | LuminousPart { part, start, end, seconds }
        | DiffusePart { part, start, end, seconds } => {
            json!({ "PartIndex": part, "Start": start, "End": end, "Time": seconds })
        }
        Transparent { start, end, seconds }
        | Luminous { start, end, seconds }
        | Diffuse { start, end, seconds } => json!({ "Start": start, "End": end, "Time": seconds }),
        Scale { end, seconds } => json!({ "End": end, "Time": seconds }),
        CreateParticle { emitter, part, offset, handle }
        | CreateBlockingParticle { emitter, part, offset, handle } => json!({
            "EmitterInfoId": emitter.0, "PartIndex": part,
            "Offset": frame(offset), "EmitterId": handle,
        }),
        DestroyParticle { handle } | StopParticle { handle } => json!({ "EmitterId": handle }),
        NoDraw { hidden } => json!({ "NoDraw": *hidden != 0 }),
        DefaultScriptPart { part } => json!({ "PartIndex": part }),
        CallScript { script, pause } => json!({ "PES": script.0, "Pause": pause }),
        SoundTweaked { wave, probability, priority, volume } => json!({
            "SoundId": wave.0, "Probability": probability, "Priority": priority, "Volume": volume,
        }),
        SetOmega { omega } => json!({ "Axis": omega }),
        TextureVelocity { speed: [u, v] } => json!({ "USpeed": u, "VSpeed": v }),
        TextureVelocityPart { part, speed: [u, v] } => {
            json!({ "PartIndex": part, "USpeed": u, "VSpeed": v })
        }
        SetLight { on } => json!({ "LightsOn": *on != 0 }),
        other => panic!("no arm here gives the fields of {other:?}"),
    };
    fields["HookType"] = hook.action.number().into();
    fields["Direction"] = hook.direction.into();
    fields
}

fn palette(palette: &Palette) -> Value {
    json!({ "Id": palette.id.0, "Colors": list(&palette.colors, |color| color.0.into()) })
}

fn surface_texture(texture: &SurfaceTexture) -> Value {
    json!({
        "Id": texture.id.0,
        "DataCategory": texture.category,
        "Type": texture.texture_type,
        "Textures": ids(&texture.images),
    })
}

fn render_surface(image: &RenderSurface) -> Value {
    let mut fields = json!({
        "Id": image.id.0,
        "DataCategory": image.category,
        "Width": image.width,
        "Height": image.height,
        "Format": image.format.0,
        "SourceData": blob(&image.data),
    });
    if let Some(palette) = image.palette.some() {
        fields["DefaultPaletteId"] = palette.0.into();
    }
    fields
}

fn surface(id: Id, surface: &Surface) -> Value {
    json!({
        "Id": id.0,
        "Type": surface.flags,
        "OrigTextureId": surface.texture.0,
        "OrigPaletteId": surface.palette.0,
        "ColorValue": (surface.flags & Surface::TEXTURED == 0).then_some(surface.color.0),
        "Translucency": surface.translucency,
        "Luminosity": surface.luminosity,
        "Diffuse": surface.diffuse,
    })
}

fn wave(wave: &Wave) -> Value {
    json!({ "Id": wave.id.0, "Header": wave.header.0, "Data": blob(&wave.data) })
}

/// The reference reads the tree as flat: the root's entries are its "hashes", and a child's count
/// of children is "unknown".
fn sound_table(sounds: &SoundTable) -> Value {
    let levels = |entry: &SoundEntry| json!({ "Priority": entry.priority, "Probability": entry.probability, "Volume": entry.volume });
    let entry = |entry: &SoundEntry| {
        let mut fields = levels(entry);
        fields["Id"] = entry.wave.0.into();
        fields
    };
    let child = |node: &SoundNode| {
        (node.key, json!({ "Entries": list(&node.entries, entry), "Unknown": node.children.len() }))
    };
    json!({
        "Id": sounds.id.0,
        "HashKey": sounds.root.key,
        "Hashes": keyed(&sounds.root.entries, |entry| (entry.wave.0, levels(entry))),
        "Sounds": keyed(&sounds.root.children, child),
    })
}

fn enum_id_map(map: &EnumIdMap) -> Value {
    json!({
        "Id": map.id.0,
        "ClientEnumToID": table(&map.ids.pairs, |id| id.0.into()),
        "ClientEnumToName": table(&map.names.pairs, |name| json!(name)),
        "ServerEnumToID": table(&map.internal_ids.pairs, |id| id.0.into()),
        "ServerEnumToName": table(&map.internal_names.pairs, |name| json!(name)),
    })
}

fn iteration(id: Id, iteration: &Iteration) -> Value {
    let (runs, []) = iteration.items.as_chunks() else { panic!("the reference holds only runs") };
    json!({
        "Id": id.0,
        "CurrentIteration": iteration.count,
        "Iterations": keyed(runs, |&[length, start]| (start, length.into())),
    })
}
