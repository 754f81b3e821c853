//! Pod trees, and the translocation warp.

use warpkit_division::{Chunk, ChunkFile, Document, Framing, Lod, MaterialRef, Picture, Tags};
use warpkit_effects::{Effect, Warp};
use warpkit_import::{Options, Source};
use warpkit_raster::{Draw, Renderer, Texture};
use warpkit_scene::{Image, Scene};

use crate::harness::{Sandbox, distance};

const WARP: &str = "warp --size 160x120 --time 0.7";
const MESH: &str = "game/VIDEO/GEO/TSPHERE.BGF";
const YEAR: f64 = 365.0 * 86_400.0;

fn vortex(sandbox: &Sandbox) -> Scene {
    let source = Source::open(sandbox.path("game"), Options::default()).unwrap();
    let warp = Warp::new(source.reader().vortex().unwrap(), None);
    warp.scene(&warp.settings()).unwrap()
}

/// Copies the pod tree to `copy`, each file through `change`.
fn rewrite(sandbox: &Sandbox, change: impl Fn(&str, &[u8]) -> (String, Vec<u8>)) {
    for (path, bytes) in sandbox.files("game/VIDEO") {
        let (path, bytes) = change(&format!("VIDEO/{path}"), &bytes);
        sandbox.write(&format!("copy/{path}"), bytes);
    }
}

fn encoded(path: &str, bytes: &[u8], framing: Framing, tags: &Tags) -> (String, Vec<u8>) {
    let chunks = match path.ends_with(".VTX") {
        true => Picture::read(bytes, &Tags::default()).unwrap().to_chunks(framing, tags),
        false => Document::read(bytes, &Tags::default()).unwrap().to_chunks(framing, tags),
    };
    (path.into(), chunks.write())
}

#[track_caller]
fn assert_same_picture(change: impl Fn(&str, &[u8]) -> (String, Vec<u8>)) -> Sandbox {
    let sandbox = Sandbox::with_sample();
    rewrite(&sandbox, change);
    assert!(sandbox.files("game/VIDEO") != sandbox.files("copy/VIDEO"));
    assert!(sandbox.render(&format!("copy {WARP}")) == sandbox.render(&format!("game {WARP}")));
    sandbox
}

fn edit_mesh(sandbox: &Sandbox, change: impl FnOnce(&mut Vec<Lod>)) {
    let mut document = Document::read(&sandbox.read(MESH), &Tags::default()).unwrap();
    change(&mut document.objects[0].lods);
    sandbox.write(MESH, document.to_chunks(Framing::default(), &Tags::default()).write());
}

#[test]
fn the_sample_has_the_known_figures() {
    let sandbox = Sandbox::with_sample();
    let document = Document::read(&sandbox.read(MESH), &Tags::default()).unwrap();
    let mesh = &document.objects[0].lods[0].patches[0].primitives[0];
    assert_eq!((mesh.vertices.positions.len(), mesh.triangles().len()), (45, 40));
    let cloud = sandbox.read("game/VIDEO/TEX/BINTA.VTX");
    assert_eq!(cloud[57..][..64 * 64 * 3], Picture::read(&cloud, &Tags::default()).unwrap().texels);
}

#[test]
fn tessellation_lies_on_the_cone_without_cracks_or_tears() {
    let scene = vortex(&Sandbox::with_sample());
    let mesh = &scene.meshes[0].primitives[0];
    assert_eq!(mesh.triangles.len(), 5120);
    for &[x, y, z] in &mesh.positions {
        assert!(
            (libm::hypotf(x, y - 8.25) - 10.5 * (1.0 - z.abs() / 21.0)).abs() < 1e-5,
            "{x} {y} {z}"
        );
    }
    let place = |corner: u32| mesh.positions[corner as usize].map(|part| (part + 0.0).to_bits());
    let edges = mesh.triangles[..2560]
        .iter()
        .flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]])
        .map(|edge| edge.map(place));
    let edges: std::collections::BTreeSet<_> = edges.collect();
    assert!(
        edges.iter().all(|&[from, to]| edges.contains(&[to, from])),
        "an edge has no neighbour"
    );
    for triangle in &mesh.triangles {
        let [a, b, c] = triangle.map(|corner| mesh.uvs[corner as usize][0]);
        // The widest, at a tip, covers a quarter turn.
        assert!(a.max(b).max(c) - a.min(b).min(c) < 0.525 / 3.0, "a triangle spans the seam");
    }
}

#[test]
fn a_year_later_the_same_scroll_phase_gives_the_same_frame() {
    let sandbox = Sandbox::with_sample();
    let at =
        |time: f64| sandbox.render(&format!("game warp --size 320x240 --set spin=0 --time {time}"));
    assert!(distance(&at(1.3), &at(YEAR + 1.3)).0 >= 50.0);
    assert!(distance(&at(1.3), &at(1.8)).0 < 30.0, "the texture does move");
}

#[test]
fn unwrapped_offsets_would_not_survive_a_year() {
    let scene = vortex(&Sandbox::with_sample());
    let (mesh, texture) =
        (&scene.meshes[0].primitives[0], Texture::new(&scene.textures[0].image).unwrap());
    let with_offset = |offset: [f32; 2]| {
        let mut draw = Draw::new(&mesh.positions, &mesh.uvs, &mesh.triangles);
        draw.matrix =
            [1.3, 0., 0., 0., 0., 1.73, 0., 0., 0., 0., -1., -1., 0., -1.73 * 8.25, -0.2, 0.];
        (draw.texture, draw.uv_offset) = (Some(&texture), offset);
        let mut frame = Image::filled(320, 240, [0; 4]);
        Renderer::new().unwrap().render(&[draw], [0; 3], &mut frame).unwrap();
        frame
    };
    let scroll = scene.materials[0].scroll.unwrap();
    let early = with_offset(scroll.offset(1.3));
    assert!(distance(&early, &with_offset(scroll.offset(YEAR + 1.3))).0 >= 50.0);
    assert!(
        distance(&early, &with_offset(scroll.rate.map(|rate| (rate * (YEAR + 1.3)) as f32))).0
            < 25.0
    );
}

#[test]
fn a_big_endian_tree_draws_the_same() {
    assert_same_picture(|path, bytes| {
        encoded(path, bytes, Framing::big_endian(), &Tags::default())
    });
}

#[test]
fn a_lower_case_tree_draws_the_same() {
    let sandbox = Sandbox::with_sample();
    rewrite(&sandbox, |path, bytes| (path.to_lowercase(), bytes.into()));
    let expected = sandbox.render(&format!("game {WARP}"));
    assert!(sandbox.render(&format!("copy {WARP}")) == expected);
    assert!(sandbox.render(&format!("copy/video/geo/tsphere.bgf {WARP}")) == expected);
}

#[test]
fn a_tree_in_text_draws_the_same() {
    assert_same_picture(|path, bytes| match Document::read(bytes, &Tags::default()) {
        Ok(document) if !path.ends_with(".VTX") => {
            (path.replace(".B", ".V"), document.to_text().into())
        }
        _ => (path.into(), bytes.into()),
    });
}

#[test]
fn unknown_chunks_are_reported_and_change_nothing() {
    fn scatter(chunks: &mut Vec<Chunk>) {
        chunks.iter_mut().filter_map(Chunk::children_mut).for_each(scatter);
        chunks.insert(chunks.len() / 2, Chunk::leaf(0x0777, vec![1, 2, 3, 4, 5]));
    }
    let sandbox = assert_same_picture(|path, bytes| {
        let mut file = ChunkFile::read(bytes, &Tags::default()).unwrap();
        scatter(&mut file.chunks);
        (path.into(), file.write())
    });
    sandbox.ok("render copy warp --size 8x8 -o out.png").says(&["0x0777"]);
    sandbox.ok("show copy tsphere").says(&["0x0777", "unknown"]);
}

#[test]
fn a_wrong_id_is_an_error_that_a_tags_file_mends() {
    let (sandbox, mend) = (Sandbox::with_sample(), "pmesh = 0x0146\n");
    rewrite(&sandbox, |path, bytes| {
        encoded(path, bytes, Framing::default(), &Tags::from_toml(mend).unwrap())
    });
    sandbox.run("render copy warp -o out.png").exits(2).says(&[
        "TSPHERE.BGF",
        "no geometry",
        "show",
        "--tags",
    ]);
    sandbox.write("tags.toml", mend);
    assert!(
        sandbox.render(&format!("copy {WARP} --tags tags.toml"))
            == sandbox.render(&format!("game {WARP}"))
    );
}

#[test]
fn the_time_of_day_is_a_stated_choice() {
    let sandbox = Sandbox::with_sample();
    sandbox.ok(&format!("render {MESH} -o day.png")).says(&["time of day \"day\""]);
    assert!(sandbox.render("game TSphere --time-of-day Night") != sandbox.image("day.png"));
    sandbox
        .run("render game tsphere --time-of-day noon -o out.png")
        .exits(2)
        .says(&["noon", "night"]);
}

#[test]
fn a_name_inside_a_file_cannot_lead_outside_the_tree() {
    let sandbox = Sandbox::with_sample();
    sandbox.write("OUTSIDE.BMF", sandbox.read("game/VIDEO/MAT/DAY/BTFX.BMF"));
    edit_mesh(&sandbox, |lods| {
        lods[0].patches[0].front = MaterialRef::Named("../../../../OUTSIDE:tsphere_mtl".into())
    });
    sandbox.run("render game tsphere -o out.png").exits(2).says(&["absent"]);
}

#[test]
fn levels_count_from_the_nearest_and_back_materials_add_a_side() {
    let sandbox = Sandbox::with_sample();
    edit_mesh(&sandbox, |lods| {
        let mut far = lods[0].clone();
        far.distances = Some([900.0, 500.0]);
        far.patches[0].back = MaterialRef::Default;
        lods.insert(0, far);
    });
    for (lod, sides) in [(0, 1), (1, 2)] {
        sandbox.ok(&format!("extract game tsphere --lod {lod} -o out"));
        assert_eq!(
            sandbox.glb("out/Geometry/tsphere.glb")["meshes"][0]["primitives"]
                .as_array()
                .unwrap()
                .len(),
            sides
        );
    }
}

#[test]
fn the_collapse_swallows_the_backdrop_and_the_expansion_gives_it_back() {
    let sandbox = Sandbox::with_sample();
    warpkit_project::Output::default()
        .write_png(&sandbox.path("red.png"), &Image::filled(4, 3, [255, 0, 0, 255]))
        .unwrap();
    let red_at = |time: f64, more: &str| {
        let frame = sandbox.render(&format!(
            "game warp --size 40x30 --backdrop red.png --set lifecycle=on --time {time} {more}"
        ));
        frame.pixels().iter().filter(|pixel| **pixel == [255, 0, 0, 255]).count()
    };
    assert_eq!([0.0, 1.25, 2.0, 3.9, 9.0].map(|time| red_at(time, "")), [1200, 0, 0, 1200, 1200]);
    assert!((1..1200).contains(&red_at(0.85, "")));
    assert_eq!(red_at(2.0, "--set mission_end=1.9"), 1200);
    assert_eq!(red_at(3.0, "--set drop_zone=off"), 1200);
    assert!((1..1200).contains(&red_at(2.0, "--set view=outside")));
}

#[test]
fn scrolling_reaches_gltf_as_a_pointer_animation_and_as_plain_rates() {
    let sandbox = Sandbox::with_sample();
    sandbox.ok("extract game warp -o out");
    let gltf = sandbox.glb("out/Effect/warp.glb");
    assert_eq!(gltf["materials"][0]["extras"]["scroll"]["rate"], serde_json::json!([-0.1, 0.5]));
    assert_eq!(gltf["animations"][0]["name"], "spin");
    let target =
        &gltf["animations"][1]["channels"][0]["target"]["extensions"]["KHR_animation_pointer"];
    assert!(
        gltf.pointer(target["pointer"].as_str().unwrap()).is_some_and(|offset| offset.is_array())
    );
}

#[test]
#[ignore = "needs the Khronos validator in WARPKIT_NODE_MODULES"]
fn the_pod_models_pass_the_khronos_validator() {
    let sandbox = Sandbox::with_sample();
    sandbox.ok("extract game warp tsphere -o out");
    sandbox
        .node("validate_gltf.js", &["out/Effect/warp.glb", "out/Geometry/tsphere.glb"])
        .exits(0)
        .says(&["validated 2"]);
}

#[test]
fn a_mesh_that_overflows_when_it_is_split_is_refused() {
    let sandbox = Sandbox::with_sample();
    let mesh = r#"DIV-VIZ2 OBJECT { GEOGROUP (F_MATERIAL="btfx:tsphere_mtl") {
        POLYGON { {3e38,3e38,0} {3e38,-3e38,0} {0,0,9} } POLYGON { {-3e38,0,0} {0,1,0} {0,0,-9} } } }"#;
    sandbox.write(MESH, mesh);
    sandbox.run("extract game warp -o out").exits(1).says(&["warp", "overflow"]);
}
