//! Text files written out here, and round trips of what they give.

use warpkit_division::*;

const SAMPLE: &str = r#"
div-viz2 // any case
Header (VERSION=2:08
        DATE=1/2/99, SCALE=0.5) {};
TEXTURE (NAME="t"; SPECIAL="SCROLL 0.0 0.0 0.1 0.5") { MAP {"bintA"} WRAP_U {REPEAT} }
RAMP (NAME="sky") { {0.1,0.2,0.3}, {0.7,0.8,0.9} }
material (name="m", special="IMMUNE 1") { texture {"t"}; ramp {"sky"}; diffuse {.5,.25,1} }
OBJECT (NAME="é" F_MATERIAL="lib:m" VERTEX=NORMALS, 2D_TEXTURE) {
  LOD (DISTANCE=0, 50) { PATCH (B_MATERIAL=F_MATERIAL
    NAME="") { PMESH { /* a
    square */ VERTEX_POOL { {0,0,0, 0,0,1, 0,0} {1,0,0, 0,0,1, 1,0} {1,1,0, 0,0,1, 1,1} {0,1,0, 0,0,1, 0,.5} }
      CONNECTION_LIST { {0,1,2} } CONNECTION_LIST (PCOUNT=4) { {0,1,2,3}; } } } }
  GEOGROUP (VERTEX=LUMINANCE) { TRISTRIP { {0,0,0,.5,1} {1,0,0,.5,1} {0,1,0,.5,1} {1,1,0,.25,.75} } }
}"#;

fn read(text: &str) -> Result<Document, Error> {
    Document::read(text.as_bytes(), &Tags::default())
}

fn in_patch(body: &str) -> Result<Document, Error> {
    read(&format!("DIV-VIZ2\nOBJECT {{ GEOGROUP {{ {body} }} }}"))
}

#[test]
fn loose_spelling_reads_without_warnings() {
    let document = read(SAMPLE).unwrap();
    assert_eq!((document.scale, document.warnings.len()), (Some(0.5), 0));
    assert_eq!(document.textures[0].special.scroll(), Some([0.0, 0.0, 0.1, 0.5]));
    assert_eq!(document.ramps[0].high, [0.7, 0.8, 0.9]);
    assert_eq!(document.materials[0].diffuse, Some([0.5, 0.25, 1.0]));
    let [near, loose] = &document.objects[0].lods[..] else { panic!("expected two LODs") };
    assert_eq!((near.distances, loose.distances), (Some([0.0, 50.0]), None));
    assert_eq!(near.patches[0].back, MaterialRef::AsFront);
    assert_eq!(near.patches[0].primitives[0].vertices.uvs[3], [0.0, 0.5]);
    assert_eq!(loose.patches[0].front, MaterialRef::Named("lib:m".into()));
    let strip = &loose.patches[0].primitives[0];
    assert_eq!(strip.triangles(), [[0, 1, 2], [2, 1, 3]]);
    assert_eq!(strip.vertices.colors[3], [0.25, 0.25, 0.25, 0.75]);
}

#[test]
fn both_writers_and_utf16_give_the_document_back() {
    let (document, tags) = (read(SAMPLE).unwrap(), Tags::default());
    for bytes in [
        document.to_text().into_bytes(),
        document.to_chunks(Framing::default(), &tags).write(),
        document.to_chunks(Framing::big_endian(), &tags).write(),
        SAMPLE.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ] {
        assert!(Form::of(&bytes[..324]).is_some());
        assert_eq!(Document::read(&bytes, &tags).unwrap(), document);
    }
}

#[test]
fn what_is_skipped_or_doubtful_is_a_warning() {
    let document =
        in_patch("SPHERE (R=1) { X {1} } LINE {{0,0,0}} POLYSTRIP {{0,0,0}{1,0,0}{0,1,0}}");
    assert_eq!(
        document.unwrap().warnings,
        [
            "line 2: a line is not drawn, because it has no triangles",
            "line 2: read a polystrip as a strip; it may be a fan",
            "line 2: skipped \"SPHERE\", which is not known in GEOGROUP",
        ]
    );
}

#[test]
fn errors_give_line_found_and_expected() {
    for (body, message) in [
        ("POLYGON {\n{0,0,1e99}}", "line 3: found \"1e99\", expected a finite number"),
        ("POLYGON {{0,0}}", "line 2: found a vertex of 2 numbers, expected 3"),
        ("PMESH { CONNECTION_LIST {{0,1,2}} }", "line 2: found the vertex index 0"),
        ("POLYGON {", "line 2: found the end of the file, expected '}'"),
        (&"{".repeat(9999), "line 2: found brackets nested too deeply"),
    ] {
        let error = in_patch(body).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
fn damage_never_panics() {
    for (at, _) in SAMPLE.char_indices() {
        for inserted in ["\"", "}", "(", "=", "/*", "é"] {
            let _ = read(&[&SAMPLE[..at], inserted, &SAMPLE[at..]].concat());
        }
    }
}

#[test]
fn a_scroll_rate_that_would_overflow_is_ignored_with_a_warning() {
    let document = read(r#"DIV-VIZ2 TEXTURE (SPECIAL="SCROLL 0 0 0.1 -1e308") {}"#).unwrap();
    assert_eq!(document.textures[0].special.scroll(), None);
    assert!(document.warnings[0].ends_with("expected four numbers within 1e9 of 0"));
}
