//! Division's binary files, images and text, and the table of chunk ids.

use fastrand::Rng;
use warpkit_division::{
    Body, Chunk, ChunkFile, Document, Form, Framing, Picture, Tags, outline_of,
};

use crate::mutate::{self, list, pick};
use crate::runner::{Input, Target};

/// What the sample's files lack.
const VARIED: &str = r#"DIV-VIZ2
/* a comment */
HEADER (VERSION=2:08; SCALE=2.5) { }
TEXTURE (NAME="cloud"; SPECIAL="SCROLL 0.5 0 0.1 0.5") { MAP {"binta"} WRAP_U {CLAMP} }
RAMP (NAME="dusk") { {0, 0, 0.2} {1, 0.5, 0.5} }
MATERIAL (NAME="glass") { TEXTURE {"cloud"} OPACITY {0.5} EMISSIVE {0.1, 0, 0} }
MATERIAL (NAME="plain") { RAMP {"dusk"} DIFFUSE {1, 1, 0} SPECULAR {1, 1, 1, 8} }
OBJECT (NAME="varied"; F_MATERIAL="glass") {
LOD (DISTANCE=0, 100) {
GEOGROUP (B_MATERIAL=F_MATERIAL; VERTEX=2D_TEXTURE) {
PMESH {
VERTEX_POOL { {0,0,0,0,0} {1,0,0,1,0} {1,1,1,1,1} {0,1,-1,0,1} }
CONNECTION_LIST (PCOUNT=4) { {0, 1, 2, 3} }
}
TRISTRIP (VERTEX=RGBA) { {0,0,0,1,1,1,1} {1,0,0,1,0,0,0.5} {0,1,0,0,1,0,1} }
}
PATCH (F_MATERIAL="plain"; B_MATERIAL=DEFAULT) {
POLYGON { {0,0,0} {1,0,0} {1,1,0} } // a comment
POLYSTRIP (VERTEX=LUMINANCE) { {0,0,0,1,1} {1,0,0,0.5,1} {0,1,0,0,1} }
LINE { {0,0,0} {1,1,1} }
}
}
LOD (DISTANCE=100, 200) { }
}
"#;

/// The sample's pod files with a smaller image, each also in its other forms.
pub(crate) fn seeds() -> Vec<Input> {
    let (tags, mut seeds) = (Tags::default(), Vec::new());
    let mut files: Vec<_> =
        warpkit_sample::files().into_iter().map(|file| (file.path, file.bytes)).collect();
    files.push(("VIDEO/GEO/TSPHERE.BGF", VARIED.into()));
    for (path, bytes) in files {
        let framings = [Framing::default(), Framing::big_endian()];
        if let Ok(document) = Document::read(&bytes, &tags) {
            let is_text = Form::of(&bytes) == Some(Form::Text);
            seeds.push(Input::new(path, if is_text { bytes } else { document.to_text().into() }));
            seeds
                .extend(framings.map(|it| Input::new(path, document.to_chunks(it, &tags).write())));
        } else if let Ok(mut picture) = Picture::read(&bytes, &tags) {
            for (framing, depth) in framings.into_iter().zip([3, 4]) {
                (picture.width, picture.height, picture.has_alpha) = (5, 4, depth == 4);
                picture.texels.resize(20 * depth, 128);
                seeds.push(Input::new(path, picture.to_chunks(framing, &tags).write()));
            }
        }
    }
    seeds
}

pub(crate) fn targets() -> Vec<Target> {
    let all = seeds();
    let of =
        |form| all.iter().filter(|seed| Form::of(&seed.bytes) == Some(form)).cloned().collect();
    let overrides = "pmesh = 0x0146\n[tags]\nvertices = 0x0180\nversion = 7\n";
    let tables =
        [Tags::default().to_toml(), overrides.into()].map(|it| Input::new("tags.toml", it));
    let binary: Vec<Input> = of(Form::Binary);
    let library = binary.iter().map(|seed| seed.bytes.clone()).min_by_key(Vec::len).unwrap();
    vec![
        Target::new("Division binary", binary, mutate, |input, _| document(&input.bytes)),
        Target::new("VTX", of(Form::Image), mutate, |input, _| picture(&input.bytes)),
        Target::new("Division text", of(Form::Text), mutate, |input, _| document(&input.bytes)),
        Target::new("tags file", tables.into(), mutate::text, move |input, _| {
            let Ok(text) = warpkit_text::decode(&input.bytes) else { return false };
            let Ok(tags) = Tags::from_toml(&text) else { return false };
            let _ = Document::read(&library, &tags);
            true
        }),
    ]
}

pub(crate) fn document(bytes: &[u8]) -> bool {
    let tags = Tags::default();
    outline_of(bytes, &tags);
    let Ok(document) = Document::read(bytes, &tags) else { return false };
    serde_json::to_writer(std::io::sink(), &document).unwrap();
    document.to_text();
    document.to_chunks(Framing::default(), &tags).write();
    true
}

pub(crate) fn picture(bytes: &[u8]) -> bool {
    outline_of(bytes, &Tags::default());
    let Ok(picture) = Picture::read(bytes, &Tags::default()) else { return false };
    let depth = 3 + u32::from(picture.has_alpha);
    assert_eq!(picture.texels.len() as u32, picture.width * picture.height * depth);
    true
}

pub(crate) fn mutate(rng: &mut Rng, input: &mut Input, seeds: &[Input]) {
    if Form::of(&input.bytes) == Some(Form::Text) {
        return mutate::text(rng, input, seeds);
    }
    let other = &pick(rng, seeds).bytes;
    match rng.bool().then(|| ChunkFile::read(&input.bytes, &Tags::default())) {
        Some(Ok(mut file)) => {
            reshape(rng, &mut file.chunks, other);
            input.bytes = file.write();
        }
        _ => mutate::bytes(rng, &mut input.bytes, other),
    }
}

/// Changes the tree, so that the lengths still tile the file.
fn reshape(rng: &mut Rng, chunks: &mut Vec<Chunk>, other: &[u8]) {
    let Some(index) = rng.choice(0..chunks.len()) else { return };
    let chunk = &mut chunks[index];
    match (rng.u8(..12), &mut chunk.body) {
        (0, _) => list(rng, chunks),
        (1, _) => chunk.id ^= 1 << rng.u8(..8),
        (2, _) => {
            for _ in 0..1 << rng.u8(..7) {
                *chunk = Chunk::container(chunk.id, vec![std::mem::take(chunk)]);
            }
        }
        (_, Body::Children(children)) => reshape(rng, children, other),
        (_, Body::Payload(payload)) => mutate::bytes(rng, payload, other),
    }
}
