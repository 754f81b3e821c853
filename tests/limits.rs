//! Past each limit of docs/limits.md there is a refusal that names it, within 2 GiB.

use std::fs::File;
use std::io::Cursor;

use warpkit_dat::records::{
    Animation, Bytes, GfxObj, Pose, RecordType, RenderSurface, Setup, SoundNode, SoundTable,
    Surface, SurfaceTexture, Wave,
};
use warpkit_dat::{ArchiveKind, ArchiveWriter, Header, Id, PixelFormat};
use warpkit_division::{Body, Chunk, ChunkFile, Tags};

use crate::harness::{Ran, Sandbox};
use crate::portal::TUNNEL_MESH;

const GOLEM: u32 = 0x0200_F000;
const WALK: u32 = 0x0300_F000;
const TEXTURED: &str = r#"
TEXTURE (NAME="t") { MAP {"binta"} }
MATERIAL (NAME="m") { TEXTURE {"t"} }
OBJECT (F_MATERIAL="m" VERTEX=2D_TEXTURE)"#;
const DRAW_GOLEM: &str = "render game 0x0200F000 -o out.png";

/// Each thread reserves address space, which the cap counts.
fn capped(sandbox: &Sandbox, line: &str) -> Ran {
    sandbox.run_limited("-v 2097152", &format!("{line} --threads 2"))
}

#[track_caller]
fn refuses(sandbox: &Sandbox, line: &str, limit: &str) {
    capped(sandbox, line).exits(2).says(&[limit]);
}

/// Pads the file with zeros that take no room on most disks.
fn grow(sandbox: &Sandbox, name: &str, start: impl AsRef<[u8]>, size: u64) {
    sandbox.write(name, start);
    File::options().write(true).open(sandbox.path(name)).unwrap().set_len(size).unwrap();
}

fn give_golem_parts(sandbox: &Sandbox, part: u32, count: usize) {
    sandbox.edit_record(GOLEM, |setup: &mut Setup| {
        (setup.parts, setup.placements) = (vec![Id(part); count].into(), Default::default());
    });
}

#[test]
fn arguments() {
    let sandbox = Sandbox::with_sample();
    for (arguments, limit) in [
        ("portal --size 16385x1", "frame size limit of 1 to 16384 pixels on a side"),
        ("portal --size 8192x4097", "33554432 pixels"),
        ("portal --samples 9", "limit of 1 to 8"),
        ("portal --size 8192x4096 --samples 3", "limit of 1 to 2 at 8192x4096"),
        ("portal --frames 0..100001", "frame count limit of 1 to 100000"),
        ("portal --fps 1001", "limit of 1 to 1000"),
        ("portal --set load=3601", "0 to 3600"),
        ("portal --fps 1 --frames 0..7000 --audio out.wav", "audio limit of 67108864 samples"),
        ("warp --set tess=8", "0 to 7"),
    ] {
        refuses(&sandbox, &format!("render game {arguments} -o out.png"), limit);
    }
    refuses(&sandbox, "render game portal --fps 51 -o out.gif", "GIF's limit of 50");

    sandbox.render("game portal --size 8x8");
    let fit = "fit game portal rendered.png --vary roll=0..1";
    refuses(&sandbox, &format!("{fit} --budget 1000001"), "fit budget limit of 100 to 1000000");
    refuses(&sandbox, &format!("{fit}{}", " fov=60..90".repeat(6)), "1 to 6 varied");
}

#[test]
fn records() {
    let sandbox = Sandbox::with_sample();
    let deep = (0..32).fold(SoundNode::default(), |inner, _| SoundNode {
        children: vec![inner].into(),
        ..SoundNode::default()
    });
    sandbox.edit_record(0x2000_004B, |table: &mut SoundTable| table.root = deep);
    refuses(&sandbox, "timeline game portal", "nest past the limit of 32");
    sandbox.run("show game 0x2000004B").exits(1).says(&["nest past the limit of 32"]);

    sandbox.edit_record(0x0A00_0246, |wave: &mut Wave| {
        (wave.header.0[0], wave.data) = (0x55, Bytes(vec![0; (4 << 20) + 1]));
    });
    let decode = "extract game 0x0A000246 --format pcm -o out";
    capped(&sandbox, decode).exits(1).says(&["MP3 size limit of 4194304"]);

    sandbox.edit_record(0x0600_F000, |image: &mut RenderSurface| {
        (image.width, image.height, image.format) = (4097, 4096, PixelFormat::A8);
        image.data = Bytes(vec![0; 4097 * 4096]);
    });
    refuses(&sandbox, DRAW_GOLEM, "image size limit of 16777216 pixels");

    for (id, limit) in [(WALK, 8 << 20), (0x0600_F000, 128 << 20)] {
        let sandbox = Sandbox::with_sample();
        sandbox.edit_archive(|records| drop(records.insert(Id(id), vec![0; limit + 1])));
        refuses(&sandbox, &format!("show game {id:08X}"), &format!("record size limit of {limit}"));
    }
}

#[test]
fn models() {
    let sandbox = Sandbox::with_sample();
    give_golem_parts(&sandbox, TUNNEL_MESH, 700);
    refuses(&sandbox, DRAW_GOLEM, "limit of 4000000 triangles");
    give_golem_parts(&sandbox, 0, 200_000);
    refuses(&sandbox, DRAW_GOLEM, "limit of 200000 nodes");
    give_golem_parts(&sandbox, 0, 130_000);
    let twice = format!("{DRAW_GOLEM} --clips {WALK:08X},{WALK:08X}");
    refuses(&sandbox, &twice, "limit of 150000 animation tracks");
    give_golem_parts(&sandbox, 0, 2000);
    let poses = vec![Pose::default(); 4000];
    let long = Animation { id: Id(WALK), poses, ..Animation::default() };
    sandbox.edit_archive(|records| drop(records.insert(long.id, long.encode().unwrap())));
    refuses(&sandbox, &format!("{DRAW_GOLEM} --clips {WALK:08X}"), "8000000 animation keys");
}

#[test]
#[ignore = "decodes 84 million pixels, which is slow unless optimised"]
fn a_models_textures() {
    let sandbox = Sandbox::with_sample();
    sandbox.edit_record(0x0600_F000, |image: &mut RenderSurface| {
        (image.width, image.height, image.format) = (4096, 4096, PixelFormat::A8);
        image.data = Bytes(vec![0; 4096 * 4096]);
    });
    // Five parts, each with a texture of its own.
    sandbox.edit_archive(|records| {
        let mut mesh = GfxObj::decode(Id(0x0100_F001), &records[&Id(0x0100_F001)]).unwrap();
        let mut texture =
            SurfaceTexture::decode(Id(0x0500_F000), &records[&Id(0x0500_F000)]).unwrap();
        let mut setup = Setup::decode(Id(GOLEM), &records[&Id(GOLEM)]).unwrap();
        for (number, part) in (0xE000..).zip(setup.parts.iter_mut()) {
            let [surface_id, image_id] = [0x0800_0000, 0x0600_0000].map(|base| Id(base + number));
            let mut image = records[&Id(0x0600_F000)].clone();
            image[..4].copy_from_slice(&image_id.0.to_le_bytes());
            (texture.id, texture.images) = (Id(0x0500_0000 + number), vec![image_id].into());
            (mesh.id, *part) = (Id(0x0100_0000 + number), Id(0x0100_0000 + number));
            mesh.surfaces.fill(surface_id);
            let surface =
                Surface { flags: Surface::IMAGE, texture: texture.id, ..Surface::default() };
            records.extend([
                (image_id, image),
                (texture.id, texture.encode().unwrap()),
                (surface_id, surface.encode().unwrap()),
                (mesh.id, mesh.encode().unwrap()),
            ]);
        }
        records.insert(setup.id, setup.encode().unwrap());
    });
    refuses(&sandbox, DRAW_GOLEM, "limit of 67108864 texture pixels");
}

#[test]
fn division_files() {
    let sandbox = Sandbox::with_sample();
    sandbox.write("deep.vgf", format!("DIV-VIZ2\n{}", "OBJECT {".repeat(40)));
    refuses(&sandbox, "render deep.vgf -o out.png", "at most 32 levels");
    grow(&sandbox, "large.vgf", "DIV-VIZ2\n", (8 << 20) + 1);
    refuses(&sandbox, "render large.vgf -o out.png", "file size limit of 8388608");
    grow(&sandbox, "large.vtx", "DIV-VTX2", (128 << 20) + 1);
    refuses(&sandbox, "show large.vtx", "file size limit of 134217728");

    let strip = "{0,1,0,0,0}{1,0,0,0,1}{0,0,1,1,0}".repeat(50);
    let mesh = format!("DIV-VIZ2\n{TEXTURED} {{ GEOGROUP {{ TRISTRIP {{ {strip} }} }} }}");
    sandbox.write("game/VIDEO/GEO/TSPHERE.BGF", mesh);
    refuses(&sandbox, "render game warp --set tess=7 -o out.png", "tessellation limit of 2000000");
}

#[test]
fn pictures() {
    let sandbox = Sandbox::empty();
    // A TGA's header: true colour, 8192 x 4097, 24 bits.
    sandbox.write("large.tga", [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 32, 1, 16, 24, 0]);
    refuses(&sandbox, "diff large.tga large.tga", "picture size limit of 1 to 33554432");
}

#[test]
fn text_files() {
    let sandbox = Sandbox::with_sample();
    grow(&sandbox, "large.toml", "", (1 << 20) + 1);
    for line in ["check -c large.toml", "timeline large.toml", "ls game --tags large.toml"] {
        refuses(&sandbox, line, "TOML size limit of 1048576");
    }
    grow(&sandbox, "large.json", "{ ", (256 << 20) + 1);
    for line in ["bench large.json", "timeline --check large.json"] {
        refuses(&sandbox, line, "text size limit of 268435456");
    }
    sandbox.write("trace.jsonl", "x".repeat(65_537));
    refuses(&sandbox, "timeline --check trace.jsonl", "trace line limit of 65536");
}

#[test]
#[ignore = "parses millions of values, which is slow unless optimised"]
fn long_traces_and_scene_files() {
    let sandbox = Sandbox::empty();
    sandbox.write("trace.jsonl", "{\"time\":0,\"event\":\"enter_sound\"}\n".repeat(1_000_001));
    refuses(&sandbox, "timeline --check trace.jsonl", "trace limit of 1000000 events");

    let draw = serde_json::json!({
        "positions": [0, 0, 0], "uvs": [0, 0], "indices": [], "matrix": vec![0; 16],
        "texture": "none.png", "filter": "nearest", "wrap": "repeat", "cull": "none",
        "blend": "opaque", "depth_write": true, "uv_offset": [0, 0],
    });
    let draw = draw.to_string().replace("[]", &format!("[{}0,0,0]", "0,0,0,".repeat(4_000_000)));
    let scene = format!(r#"{{"width": 8, "height": 8, "clear": [0, 0, 0], "draws": [{draw}]}}"#);
    sandbox.write("scene.json", scene);
    refuses(&sandbox, "bench scene.json", "limit of 4000000 triangles");
}

#[test]
fn scenarios() {
    let sandbox = Sandbox::empty();
    let actors = |count| {
        let actors = (0..count).map(|number| format!("{{ name = 'a{number}' }},"));
        format!("flow = 'pads'\nactor = [{}]", actors.collect::<String>())
    };
    for (body, limit) in [
        ("flow = 'warp'\ninput = [{ time = 10001, do = 'death' }]".into(), "0 to 10000 seconds"),
        ("flow = 'warp'\ntick_rate = 1001".into(), "limit of 1 to 1000"),
        (actors(257), "actors are past the limit of 256"),
    ] {
        sandbox.write("scenario.toml", format!("version = 1\n{body}"));
        refuses(&sandbox, "timeline scenario.toml", limit);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn more_threads_than_fit() {
    let ran = Sandbox::empty().run_limited("-v 2097152", "tags --threads 255");
    ran.exits(2).says(&["--threads"]);
}

#[test]
fn cues() {
    let sandbox = Sandbox::empty();
    // A placement that meets contention is tried again on every tick, and each try is a cue.
    let inputs = "{ time = 0, do = 'placement', outcome = 'contention', times = 2000000 }, \
                  { time = 0, do = 'teleport' }, { time = 0, do = 'loaded' }";
    let head = "version = 1\nflow = 'portal'\ntick_rate = 1000\nduration = 2000";
    sandbox.write("endless.toml", format!("{head}\ninput = [{inputs}]"));
    refuses(&sandbox, "timeline endless.toml", "limit of 1000000 cues");
}

#[test]
fn directory_depth() {
    const ROOT_FIELD: usize = 0x160;
    /// A link and a whole node.
    const BLOCK: usize = 1720;
    let sandbox = Sandbox::empty();
    let mut header = Header::new(ArchiveKind::Portal);
    header.block_size = BLOCK as u32;
    let mut writer = ArchiveWriter::with_header(Cursor::new(Vec::new()), header).unwrap();
    writer.add(Id(0x0400_0001), &[1, 0, 0, 4, 0, 0, 0, 0]).unwrap();
    let mut bytes = writer.finish().unwrap().into_inner();
    let mut add_levels = |count| {
        // Each is a node without entries, whose only child is the old root.
        for _ in 0..count {
            let start = bytes.len();
            bytes.resize(start + BLOCK, 0);
            bytes.copy_within(ROOT_FIELD..ROOT_FIELD + 4, start + 4);
            bytes[ROOT_FIELD..][..4].copy_from_slice(&(start as u32).to_le_bytes());
        }
        sandbox.write("deep.dat", &bytes);
    };
    add_levels(63);
    capped(&sandbox, "show deep.dat 0x04000001").exits(0);
    capped(&sandbox, "ls deep.dat").exits(0).says(&["0x04000001"]);
    add_levels(1);
    refuses(&sandbox, "show deep.dat 0x04000001", "limit of 64");
    capped(&sandbox, "ls deep.dat").exits(1).says(&["limit of 64"]);
}

#[test]
fn chunk_depth() {
    let (sandbox, tags) = (Sandbox::with_sample(), Tags::default());
    let mut file = ChunkFile::read(&sandbox.read("game/VIDEO/GEO/TSPHERE.BGF"), &tags).unwrap();
    let container = file.chunks.iter().find(|it| matches!(it.body, Body::Children(_))).unwrap().id;
    for levels in [32, 33] {
        let innermost = Chunk::container(container, Vec::new());
        let nested =
            (1..levels).fold(innermost, |inner, _| Chunk::container(container, vec![inner]));
        file.chunks.insert(1, nested);
        sandbox.write(&format!("{levels}.bgf"), file.write());
        file.chunks.remove(1);
    }
    assert!(ChunkFile::read(&sandbox.read("32.bgf"), &tags).is_ok());
    refuses(&sandbox, "render 33.bgf 33 -o out.png", "at most 32 levels");
}
