//! `verify --retail` says what a source shows of our assumptions, in a report that can be shared.

use std::io::Cursor;

use serde_json::{Value, json};
use warpkit_dat::records::*;
use warpkit_dat::{ArchiveKind, ArchiveWriter, Id, Key, PixelFormat};

use crate::harness::Sandbox;
use crate::portal::TUNNEL_MESH;

/// A record's bytes, with the archive and the id under which they are stored.
type Stored = (ArchiveKind, u32, Vec<u8>);

const IMAGE: u32 = 0x0600_0001;
const TEXTURE: u32 = 0x0500_0001;

/// Changes a default record, and stores it in the archive where the game keeps its type.
fn record<T: RecordType + Default>(id: u32, change: impl FnOnce(&mut T)) -> Stored {
    let mut record = T::default();
    change(&mut record);
    (Key::from(Id(id)).home(), id, record.encode().unwrap())
}

fn cell(id: u32, record: &impl RecordType) -> Stored {
    (ArchiveKind::Cell, id, record.encode().unwrap())
}

fn with_records(records: &[Stored]) -> Sandbox {
    let sandbox = Sandbox::empty();
    for &(kind, ..) in records {
        let mut writer = ArchiveWriter::new(Cursor::new(Vec::new()), kind).unwrap();
        for (_, id, bytes) in records.iter().filter(|record| record.0 == kind) {
            writer.add(Id(*id), bytes).unwrap();
        }
        sandbox.write(&format!("game/{}", kind.file_name()), writer.finish().unwrap().into_inner());
    }
    sandbox
}

fn assumption(sandbox: &Sandbox, name: &str) -> Value {
    let report = sandbox.run("verify game --retail --json").json();
    let mut all = report["assumptions"].as_array().unwrap().iter();
    all.find(|assumption| assumption["name"] == name).expect(name).clone()
}

/// `records` must give records that agree with the assumption for `true`, and disagree for `false`.
#[track_caller]
fn assert_decides(name: &str, records: impl Fn(bool) -> Vec<Stored>) {
    for (agrees, verdict) in [(true, "confirmed"), (false, "contradicted")] {
        let found = assumption(&with_records(&records(agrees)), name);
        assert_eq!(found["verdict"], verdict, "{found:#}");
        assert_eq!(found["examples"] == json!([]), agrees, "{found:#}");
    }
}

fn image(id: u32, width: u32, format: PixelFormat, pixel: [u8; 3]) -> Stored {
    record(id, |image: &mut RenderSurface| {
        (image.id, image.width, image.height, image.format) = (Id(id), width, 1, format);
        image.data = Bytes(pixel.repeat(width as usize));
    })
}

fn plain_image(id: u32, width: u32) -> Stored {
    image(id, width, PixelFormat::R8G8B8, [0; 3])
}

fn texture(texture_type: u8, images: &[u32]) -> Stored {
    record(TEXTURE, |texture: &mut SurfaceTexture| {
        (texture.id, texture.texture_type) = (Id(TEXTURE), texture_type);
        texture.images = images.iter().copied().map(Id).collect();
    })
}

fn setup(part: u32, placement: u32) -> Stored {
    record(0x0200_0001, |setup: &mut Setup| {
        (setup.id, setup.parts) = (Id(0x0200_0001), vec![Id(part)].into());
        let pose = Pose { frames: vec![Frame::default()], hooks: List::default() };
        setup.placements.push(Pair { key: placement, value: pose });
    })
}

/// A MasterProperty that describes only the property 1.
fn master(value_type: u32, limits: Option<[i32; 2]>) -> Stored {
    record(MasterProperty::ID.0, |master: &mut MasterProperty| {
        let mut description = PropertyDescription::default();
        (description.property, description.value_type) = (1, value_type);
        description.minimum = limits.map(|[first, _]| PropertyValue::Integer(first));
        description.maximum = limits.map(|[_, second]| PropertyValue::Integer(second));
        master.id = MasterProperty::ID;
        master.descriptions.pairs.push(Pair { key: 1, value: description });
    })
}

/// Appends bytes that the record's layout has no place for, unless it is to fit.
fn fitting(mut stored: Stored, fits: bool) -> Vec<Stored> {
    if !fits {
        stored.2.extend([0; 3]);
    }
    vec![stored]
}

#[test]
fn nothing_is_confirmed_without_a_comparison() {
    let sandbox = with_records(&[(ArchiveKind::Portal, 0x0000_0001, b"no decoder".into())]);
    let report = sandbox.run("verify game --retail --json").json();
    let all = report["assumptions"].as_array().unwrap();
    assert_eq!(all.len(), 19);
    assert!(all.iter().all(|assumption| assumption["verdict"] == "not_tested"), "{all:#?}");
    sandbox.run("verify game --retail").says(&["0 confirmed, 0 contradicted, 19 not tested"]);
    assert!(sandbox.run("verify game --json").json().get("assumptions").is_none());
}

#[test]
fn the_tunnel_is_measured_from_the_camera() {
    let sandbox = Sandbox::with_sample();
    let measure = |verdict: &str, remark: &str| {
        let found = assumption(&sandbox, "tunnel_faces_the_camera");
        assert_eq!(found["verdict"], verdict, "{found:#}");
        assert!(found["remark"].as_str().unwrap().contains(remark), "{found:#}");
        ["supporting", "contradicting", "undecided"].map(|name| found[name].as_u64().unwrap() > 0)
    };
    assert_eq!(measure("confirmed", "leaves out the backs"), [true, false, false]);
    sandbox.edit_record(TUNNEL_MESH, |mesh: &mut GfxObj| {
        for polygon in mesh.polygons.iter_mut() {
            polygon.vertices[1..].reverse();
            polygon.positive_uvs[1..].reverse();
        }
    });
    assert_eq!(measure("contradicted", "draws both sides"), [false, true, false]);
    sandbox.edit_record(TUNNEL_MESH, |mesh: &mut GfxObj| {
        for vertex in mesh.vertices.vertices.iter_mut() {
            vertex.position[2] += 500.0;
        }
    });
    assert_eq!(measure("not_tested", "does not seem to be inside"), [false; 3]);
}

#[test]
fn images_and_textures_decide_their_assumptions() {
    assert_decides("first_image_is_larger", |agrees| {
        let first = plain_image(IMAGE, if agrees { 4 } else { 1 });
        vec![texture(2, &[IMAGE, IMAGE + 1]), first, plain_image(IMAGE + 1, 2)]
    });
    let twice = with_records(&[texture(2, &[IMAGE, IMAGE]), plain_image(IMAGE, 2)]);
    let found = assumption(&twice, "first_image_is_larger");
    assert_eq!((&found["verdict"], &found["undecided"]), (&json!("not_tested"), &json!(1)));

    assert_decides("textures_are_flat", |agrees| vec![texture(if agrees { 2 } else { 4 }, &[])]);
    assert_decides("highres_only_adds_images", |agrees| {
        let (_, id, bytes) = plain_image(IMAGE + u32::from(agrees), 2);
        vec![plain_image(IMAGE, 1), (ArchiveKind::Highres, id, bytes)]
    });
    assert_decides("format_243_starts_with_red", |agrees| {
        let pixel = if agrees { [120, 90, 40] } else { [40, 90, 120] };
        vec![image(IMAGE, 1, PixelFormat::LANDSCAPE_RGB, pixel)]
    });
    assert_decides("surfaces_name_no_palette", |agrees| {
        let palette = Id(if agrees { 0 } else { 0x0400_0001 });
        vec![record(0x0800_0001, |it: &mut Surface| {
            (it.flags, it.palette) = (Surface::IMAGE, palette)
        })]
    });
}

#[test]
fn models_decide_their_assumptions() {
    assert_decides("setups_have_a_default_pose", |agrees| vec![setup(0, u32::from(!agrees))]);
    assert_decides("no_other_record_is_absent", |agrees| {
        vec![setup(if agrees { 0x0100_4E29 } else { 0x0100_0007 }, 0)]
    });
    let lacking = assumption(&with_records(&[setup(0x0100_0007, 0)]), "no_other_record_is_absent");
    assert_eq!(lacking["examples"], json!(["0x01000007"]));

    assert_decides("probability_precedes_priority", |agrees| {
        let (probability, priority) = if agrees { (0.5, 3.0) } else { (3.0, 0.5) };
        let action = Action::SoundTweaked { wave: Id(0), probability, priority, volume: 1.0 };
        let step = ScriptStep { seconds: 0.0, hook: Hook { direction: 0, action } };
        let script = PhysicsScript { id: Id(0x3300_0001), steps: vec![step].into() };
        vec![(ArchiveKind::Portal, script.id.0, script.encode().unwrap())]
    });

    let (sandbox, name) = (Sandbox::with_sample(), "stippling_has_three_values");
    assert_eq!(assumption(&sandbox, name)["verdict"], "confirmed");
    sandbox.edit_record(TUNNEL_MESH, |mesh: &mut GfxObj| mesh.polygons[0].stippling = 3);
    assert_eq!(assumption(&sandbox, name)["verdict"], "contradicted");
}

#[test]
fn uncertain_layouts_are_tried_on_the_stored_bytes() {
    assert_decides("records_encode_back", |agrees| {
        // The length 1 can also be stored in two bytes, which is not how it is written back.
        let text: &[u8] = if agrees { b"\x01A" } else { b"\x80\x01A" };
        vec![(ArchiveKind::Portal, 0x3100_0001, [&[1, 0, 0, 0x31], text].concat())]
    });
    assert_decides("material_layouts_fit", |agrees| {
        fitting(record(0x1600_0000, |it: &mut RenderMaterial| it.id = Id(0x1600_0000)), agrees)
    });
    assert_decides("material_layouts_fit", |agrees| {
        fitting(record(0x1700_0000, |it: &mut MaterialModifier| it.id = Id(0x1700_0000)), agrees)
    });
    assert_decides("language_info_has_no_padding", |agrees| {
        fitting(record(0x4100_0000, |_: &mut LanguageInfo| {}), agrees)
    });
    assert_decides("glyph_offsets_are_signed", |agrees| {
        let mut glyph = Glyph::default();
        glyph.space_before = if agrees { -1 } else { -120 };
        vec![record(0x4000_0000, |font: &mut Font| {
            (font.id, font.greatest_height) = (Id(0x4000_0000), 16);
            font.glyphs.push(glyph);
        })]
    });
}

#[test]
fn properties_decide_their_assumptions() {
    assert_decides("minimum_precedes_maximum", |agrees| {
        vec![master(2, Some(if agrees { [1, 9] } else { [9, 1] }))]
    });
    assert_decides("no_rare_property_type", |agrees| {
        let value = if agrees { PropertyValue::Integer(5) } else { PropertyValue::LongInteger(5) };
        let master = master(value.type_number(), None);
        let mut child = LayoutElement::default();
        child.state.properties.pairs.push(Pair { key: 1, value: Property::new(1, value) });
        let mut parent = LayoutElement::default();
        parent.children.pairs.push(Pair { key: 2, value: child });
        let mut layout = LayoutDesc::default();
        layout.id = Id(0x2100_0001);
        layout.elements.pairs.push(Pair { key: 1, value: parent });
        vec![
            master,
            (ArchiveKind::Local, layout.id.0, Record::LayoutDesc(layout).encode().unwrap()),
        ]
    });
}

fn terrain(word: u16) -> Stored {
    let (id, terrain, heights) = (Id(0x1234_FFFF), vec![word; 81], vec![0; 81]);
    cell(id.0, &LandBlock { id, has_info: 0, terrain, heights })
}

#[test]
fn the_world_decides_its_assumptions() {
    assert_decides("terrain_has_unused_bits", |agrees| {
        vec![terrain(if agrees { 0xF87F } else { 0x80 })]
    });
    assert_decides("sky_times_do_not_wrap", |agrees| {
        let mut object = SkyObject::default();
        (object.begin_time, object.end_time) = if agrees { (0.1, 0.9) } else { (0.9, 0.1) };
        let mut day = SkyDay::default();
        day.objects.push(object);
        vec![record(0x1300_0000, |region: &mut Region| {
            (region.id, region.parts, region.heights) =
                (Id(0x1300_0000), Region::SKY, vec![0.0; 256]);
            region.sky.get_or_insert_default().days.push(day);
        })]
    });
    assert_decides("retired_rooms_are_cut_off", |agrees| {
        let room = |id: u32, other_cell| {
            let portals = vec![CellPortal { other_cell, ..CellPortal::default() }];
            cell(id, &EnvCell { id: Id(id), id_again: Id(id), portals, ..EnvCell::default() })
        };
        let info = LandBlockInfo { id: Id(0x1234_FFFE), cell_count: 1, ..LandBlockInfo::default() };
        let counted = room(0x1234_0100, if agrees { 0xFFFF } else { 0x0101 });
        vec![counted, room(0x1234_0101, 0x0100), cell(info.id.0, &info)]
    });
}

#[test]
fn a_contradiction_does_not_fail_the_run() {
    let sandbox = with_records(&[terrain(0x80), cell(Id::ITERATION.0, &Iteration::through(982))]);
    sandbox.ok("verify game --retail").says(&[
        "contradicted: Bits 7 to 10",
        "(LandBlocks: 0 for, 1 against; see cell:0x1234FFFF)",
    ]);
}

#[test]
fn the_report_names_no_folder() {
    const FOLDER: &str = "Maria_Jansen/Spiele";
    let sandbox = Sandbox::with_sample();
    // Each of these faults gives a message that names a file.
    sandbox.edit_archive(|records| {
        records.get_mut(&Id(TUNNEL_MESH)).unwrap().pop();
        records.remove(&Id(0x0A00_0245));
    });
    let mut files = sandbox.files("game");
    files.get_mut("client_portal.dat").unwrap().extend([0; 1024]);
    files.get_mut("client_highres.dat").unwrap().truncate(0x150);
    files.retain(|name, _| !name.ends_with(".VTX"));
    for (name, bytes) in files {
        if name.starts_with("VIDEO") {
            sandbox.write(&format!("{FOLDER}/Jansen_copy/{name}"), &bytes);
        }
        sandbox.write(&format!("{FOLDER}/{name}"), bytes);
    }
    assert!(sandbox.run(&format!("verify {FOLDER} --json")).stdout.contains("Maria_Jansen"));

    let absolute = sandbox.path(FOLDER);
    let temporary = sandbox.path("").file_name().unwrap().to_str().unwrap().to_owned();
    for source in [
        FOLDER.into(),
        format!("./game/../{FOLDER}/"),
        format!("{FOLDER}/client_portal.dat"),
        format!("{FOLDER}/VIDEO/GEO/TSPHERE.BGF"),
        absolute.to_str().unwrap().to_owned(),
    ] {
        let mut command = sandbox.command("verify --retail --json");
        let ran = crate::harness::Ran::of(command.arg(&source)).exits(1);
        assert_ne!(ran.json()["findings"], json!([]), "{source}");
        for private in ["Jansen", "Spiele", &temporary] {
            let leak = ran.stdout.lines().find(|line| line.contains(private));
            assert_eq!(leak, None, "{source}");
        }
    }
    let report = sandbox.run(&format!("verify {FOLDER} --retail --json")).json();
    assert_eq!(report["archives"][0]["file"], "client_portal.dat");
    assert!(report["warnings"][0].as_str().unwrap().starts_with("client_portal.dat: "));
}
