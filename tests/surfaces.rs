//! The retail client's rules for drawing a surface, and what an exported cut-out looks like.

use warpkit_dat::records::{
    BspNode, BspTree, Bytes, Color, GfxObj, Palette, Polygon, RecordType, RenderSurface, Surface,
    SurfaceTexture, Vertex,
};
use warpkit_dat::{Id, PixelFormat};
use warpkit_scene::Image;

use crate::harness::{Sandbox, folder_from};

const WHITE: [u8; 4] = [255; 4];
const BLACK: [u8; 4] = [0, 0, 0, 255];
const UNLIT: &str = "--set yaw=0 --set light=off";
const FROM_BEHIND: &str = "--set yaw=180";

fn put(sandbox: &Sandbox, id: Id, record: &impl RecordType) {
    sandbox.edit_archive(|records| drop(records.insert(id, record.encode().unwrap())));
}

fn solid(sandbox: &Sandbox, number: u32, color: [u8; 4], translucency: f32) -> Id {
    let (id, color) = (Id(0x0800_E000 + number), Color::from_rgba(color));
    put(sandbox, id, &Surface { flags: Surface::SOLID, color, translucency, ..Surface::default() });
    id
}

/// A Surface whose image is one row of texels.
fn textured(
    sandbox: &Sandbox,
    number: u32,
    flags: u32,
    format: PixelFormat,
    row: &[[u8; 4]],
) -> Id {
    let [palette, texture, id, surface] = [4, 5, 6, 8].map(|kind| Id(kind << 24 | 0xE000 | number));
    let colors = row.iter().map(|&texel| Color::from_rgba(texel));
    let data: Vec<u8> = if format.is_indexed() {
        // A clip map cuts the first eight indices, whatever their colours are.
        let colors = [Color(0xFF12_3456); 8].into_iter().chain(colors).collect();
        put(sandbox, palette, &Palette { id: palette, colors });
        (8..).zip(row).map(|(index, texel)| if texel[3] == 0 { 0 } else { index }).collect()
    } else {
        colors.flat_map(|color| color.0.to_le_bytes()).collect()
    };
    let (width, data) = (row.len() as u32, Bytes(data));
    put(sandbox, id, &RenderSurface { id, category: 0, width, height: 1, format, data, palette });
    let images = vec![id].into();
    put(sandbox, texture, &SurfaceTexture { id: texture, images, ..SurfaceTexture::default() });
    put(sandbox, surface, &Surface { flags, texture, ..Surface::default() });
    surface
}

/// A square that faces the camera at yaw 0. Its texture's U runs from 0 to 2.
fn square(surface: i16) -> Polygon {
    Polygon {
        positive_surface: surface,
        negative_surface: -1,
        vertices: vec![0, 1, 2, 3],
        positive_uvs: vec![0; 4],
        ..Polygon::default()
    }
}

fn put_mesh(sandbox: &Sandbox, number: u32, surfaces: &[Id], polygons: &[Polygon]) {
    let mut mesh = GfxObj {
        id: Id(0x0100_0000 + number),
        flags: GfxObj::DRAWING,
        surfaces: surfaces.to_vec().into(),
        polygons: polygons.to_vec().into(),
        drawing_tree: Some(BspTree {
            nodes: vec![BspNode { tag: *b"LEAF", ..BspNode::default() }],
        }),
        ..GfxObj::default()
    };
    for (id, [x, z]) in (0..).zip([[1.0, -1.0], [-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]]) {
        let (position, uvs) = ([x, 0.0, z], vec![[1.0 - x, 0.5]]);
        mesh.vertices.vertices.push(Vertex { id, position, normal: [0.0, 1.0, 0.0], uvs });
    }
    put(sandbox, mesh.id, &mesh);
}

fn picture(sandbox: &Sandbox, number: u32, view: &str) -> Image {
    let fixed = "--size 64x64 --set pitch=0 --set background=0,0,0";
    sandbox.render(&format!("game 0x{:08X} {fixed} {view}", 0x0100_0000 + number))
}

fn centre(sandbox: &Sandbox, number: u32, view: &str) -> [u8; 4] {
    picture(sandbox, number, view).pixel(32, 32)
}

#[test]
fn a_solid_colour_takes_its_translucency_twice() {
    let sandbox = Sandbox::with_sample();
    put_mesh(&sandbox, 1, &[solid(&sandbox, 1, WHITE, 0.5)], &[square(0)]);
    assert_eq!(centre(&sandbox, 1, UNLIT), [64, 64, 64, 255]);
}

#[test]
fn the_back_of_a_two_sided_polygon_is_lit_as_a_face_of_its_own() {
    let sandbox = Sandbox::with_sample();
    let white = [solid(&sandbox, 1, WHITE, 0.0)];
    put_mesh(&sandbox, 2, &white, &[Polygon { sides: Polygon::BOTH_SIDES_ALIKE, ..square(0) }]);
    let (sides, negative_uvs) = (Polygon::BOTH_SIDES_DISTINCT, vec![0; 4]);
    put_mesh(
        &sandbox,
        3,
        &white,
        &[Polygon { sides, negative_surface: 0, negative_uvs, ..square(0) }],
    );
    for view in [FROM_BEHIND, "--set yaw=140", "--set yaw=20"] {
        assert!(picture(&sandbox, 2, view) == picture(&sandbox, 3, view), "{view}");
    }
    // The ambient light is 0.45, and the light gives 0.5 to what faces the camera.
    assert_eq!(centre(&sandbox, 2, FROM_BEHIND), [242, 242, 242, 255]);
    sandbox.ok("extract game 0x01000002 -o out");
    assert_eq!(sandbox.glb("out/GfxObj/01000002.glb")["materials"][0]["doubleSided"], true);
}

#[test]
fn a_clip_map_is_cut_at_200_whether_or_not_it_is_indexed() {
    let sandbox = Sandbox::with_sample();
    for format in [PixelFormat::P8, PixelFormat::A8R8G8B8] {
        for (alpha, expected) in [(199, BLACK), (200, WHITE)] {
            let surface =
                textured(&sandbox, 1, Surface::CLIP_MAP, format, &[[255, 255, 255, alpha]]);
            put_mesh(&sandbox, 4, &[surface], &[square(0)]);
            assert_eq!(centre(&sandbox, 4, UNLIT), expected, "{format:?} at {alpha}");
        }
    }
}

#[test]
fn one_stippled_polygon_makes_its_whole_entry_of_the_surface_list_repeat() {
    let sandbox = Sandbox::with_sample();
    let surface =
        textured(&sandbox, 1, Surface::IMAGE, PixelFormat::P8, &[WHITE, WHITE, BLACK, BLACK]);
    // The stippled polygon faces away, so only the plain one is seen.
    let with_stippled = |entry, stippling| {
        let hidden = Polygon { stippling, vertices: vec![3, 2, 1, 0], ..square(entry) };
        put_mesh(&sandbox, 6, &[surface, surface], &[square(0), hidden]);
        picture(&sandbox, 6, UNLIT).pixel(37, 32)
    };
    assert_eq!(with_stippled(0, Polygon::REPEAT_POSITIVE), WHITE);
    assert_eq!(with_stippled(0, Polygon::REPEAT_NEGATIVE), WHITE);
    assert_eq!(with_stippled(0, 0), BLACK);
    assert_eq!(with_stippled(1, Polygon::REPEAT_POSITIVE), BLACK);
}

#[test]
fn blended_polygons_are_drawn_in_the_order_of_the_surface_list() {
    let sandbox = Sandbox::with_sample();
    let layers = [(1, [255, 0, 0, 191]), (2, [0, 0, 255, 191])].map(|(number, texel)| {
        textured(&sandbox, number, Surface::IMAGE | Surface::ALPHA, PixelFormat::A8R8G8B8, &[texel])
    });
    put_mesh(&sandbox, 8, &layers, &[square(1), square(0)]);
    assert_eq!(centre(&sandbox, 8, UNLIT), [48, 0, 191, 255]);
}

#[test]
fn a_models_cut_out_texels_get_colour_but_a_plain_image_stays_as_stored() {
    let (sandbox, row) = (Sandbox::with_sample(), [WHITE, [0; 4]]);
    let surfaces = [
        textured(&sandbox, 1, Surface::CLIP_MAP, PixelFormat::P8, &row),
        textured(&sandbox, 2, Surface::CLIP_MAP, PixelFormat::A8R8G8B8, &row),
        Id(0x0800_E003),
    ];
    let texture = Id(0x0500_E002);
    put(&sandbox, surfaces[2], &Surface { flags: Surface::IMAGE, texture, ..Surface::default() });
    put_mesh(&sandbox, 1, &surfaces, &[square(0), square(1), square(2)]);
    sandbox.ok("extract game 0x01000001 0x0600E002 --format gltf -o out");
    for name in ["images/0600E001_clip", "images/0600E002_bled"] {
        assert_eq!(sandbox.image(&format!("out/{name}.png")).pixels(), [WHITE, [255, 255, 255, 0]]);
    }
    // The opaque surface shows the colour that is stored under the transparent texel.
    for name in ["images/0600E002", "RenderSurface/0600E002"] {
        assert_eq!(sandbox.image(&format!("out/{name}.png")).pixels(), row);
    }
}

#[test]
fn repaired_normals_are_counted() {
    let sandbox = Sandbox::with_sample();
    put_mesh(&sandbox, 1, &[solid(&sandbox, 1, WHITE, 0.0)], &[square(0), square(0)]);
    assert!(!sandbox.ok("extract game 0x01000001 -o out").stderr.contains("normal"));
    sandbox.edit_record(0x0100_0001, |mesh: &mut GfxObj| {
        mesh.vertices.vertices[0].normal = [0.0; 3];
        mesh.vertices.vertices[2].normal[1] = f32::NAN;
    });
    sandbox.ok("extract game 0x01000001 -o out").says(&["01000001 has a normal", "at 2 of"]);
}

#[test]
#[ignore = "needs the cases beside the reference data that WARPKIT_CONFORMANCE names"]
fn the_rules_hold_on_an_archive_that_was_written_elsewhere() {
    let sandbox = Sandbox::empty();
    sandbox.copy_in(&folder_from("WARPKIT_CONFORMANCE").join("../cases/rules/surfaces"), "game");
    assert_eq!(centre(&sandbox, 1, UNLIT), [64, 64, 64, 255]);
    for (first, second, view) in [(2, 3, FROM_BEHIND), (4, 5, UNLIT), (6, 7, UNLIT)] {
        let [first, second] = [first, second].map(|number| picture(&sandbox, number, view));
        assert!(first == second, "{view}");
        assert!(first.pixels().iter().any(|&pixel| pixel != BLACK));
    }
    assert_eq!(centre(&sandbox, 8, UNLIT), [48, 0, 191, 255]);
}
