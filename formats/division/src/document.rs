//! The contents of a geometry or material file, in one form for both binary and text files.

use serde::Serialize;

use crate::chunk::ChunkFile;
use crate::error::Result;
use crate::form::{Form, wrong_magic};
use crate::framing::Framing;
use crate::geometry::Primitive;
use crate::tags::Tags;
use crate::{binary, text};

/// The largest scroll rate that is accepted. Multiplied by any time, it still fits in an `f32`.
pub(crate) const LARGEST_SCROLL: f64 = 1e9;

/// The geometry and the materials that one Division file defines.
#[derive(Debug, Clone, PartialEq, Default, Serialize)]
#[non_exhaustive]
pub struct Document {
    /// The scale that the header gives. It has not been applied to the positions.
    pub scale: Option<f32>,
    /// The models, in file order. A material library usually has none.
    pub objects: Vec<Object>,
    /// The materials that this file defines.
    pub materials: Vec<Material>,
    /// The textures that materials can refer to by name.
    pub textures: Vec<Texture>,
    /// The colour ramps that materials can refer to by name.
    pub ramps: Vec<Ramp>,
    /// A message for each thing that the reader skipped or may have misread.
    pub warnings: Vec<String>,
}

impl Document {
    /// Reads a BGF, BMF, VGF or VMF file. The form is recognised from the content.
    pub fn read(bytes: &[u8], tags: &Tags) -> Result<Document> {
        match Form::of(bytes) {
            Some(Form::Binary) => binary::read(&ChunkFile::read(bytes, tags)?, tags),
            Some(Form::Text) => text::read(&warpkit_text::decode_old(bytes)),
            _ => Err(wrong_magic(bytes, "DIV-BIZ2 or DIV-VIZ2")),
        }
    }

    /// Lays the document out as a binary file. Lines are left out, because their chunk id is not
    /// known.
    pub fn to_chunks(&self, framing: Framing, tags: &Tags) -> ChunkFile {
        binary::write(self, framing, tags)
    }

    /// Writes the document as a text file. The format has no known escapes, so a double quote in a
    /// name becomes a single quote.
    pub fn to_text(&self) -> String {
        text::write(self)
    }
}

/// One model, at one or more levels of detail.
#[derive(Debug, Clone, PartialEq, Default, Serialize)]
#[non_exhaustive]
pub struct Object {
    /// The object's name, which is empty if the file gives none.
    pub name: String,
    /// The levels of detail. Patches outside any level are gathered into a last one, which has no
    /// name and no distances.
    pub lods: Vec<Lod>,
}

/// One level of detail of an object.
#[derive(Debug, Clone, PartialEq, Default, Serialize)]
#[non_exhaustive]
pub struct Lod {
    /// The level's name, which is empty if the file gives none.
    pub name: String,
    /// The two switching distances, in stored order. It is not known which of them is the near one.
    pub distances: Option<[f32; 2]>,
    /// The geometry that is drawn at this level.
    pub patches: Vec<Patch>,
}

/// Primitives that share their materials; text files call this a geogroup. Whatever the patch
/// inherits from its object and its level of detail has been filled in.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Patch {
    /// The patch's name, which is empty if the file gives none.
    pub name: String,
    /// The material of the front faces.
    pub front: MaterialRef,
    /// The material of the back faces.
    pub back: MaterialRef,
    /// The SPECIAL texts that the patch states or inherits.
    pub special: Special,
    /// The meshes, polygons, strips and lines of the patch.
    pub primitives: Vec<Primitive>,
}

/// The default patch is one-sided, like a patch for which the file states no materials.
impl Default for Patch {
    fn default() -> Self {
        Self {
            name: String::new(),
            front: MaterialRef::Default,
            back: MaterialRef::None,
            special: Special::default(),
            primitives: Vec::new(),
        }
    }
}

/// The material that one side of a patch is drawn with.
#[derive(Debug, Clone, PartialEq, Eq, Default, Serialize)]
#[non_exhaustive]
pub enum MaterialRef {
    /// This side is not drawn.
    None,
    /// This side is drawn with the default material.
    #[default]
    Default,
    /// A material's name, written as `library:name` or as the name alone.
    Named(String),
    /// The back uses the same material as the front. A front cannot have this value.
    AsFront,
}

/// How a surface looks. A property is `None` if the file does not state it.
#[derive(Debug, Clone, PartialEq, Default, Serialize)]
#[non_exhaustive]
pub struct Material {
    /// The name by which patches refer to the material.
    pub name: String,
    /// The name of its [`Texture`].
    pub texture: Option<String>,
    /// The name of the [`Ramp`] that recolours its texture.
    pub ramp: Option<String>,
    /// The red, green and blue that it reflects of ambient light.
    pub ambient: Option<[f32; 3]>,
    /// The red, green and blue that it reflects of direct light.
    pub diffuse: Option<[f32; 3]>,
    /// The red, green and blue that it gives off by itself.
    pub emissive: Option<[f32; 3]>,
    /// Its opacity for red, green and blue.
    pub opacity: Option<[f32; 3]>,
    /// The red, green and blue of its highlight, followed by the exponent.
    pub specular: Option<[f32; 4]>,
    /// The material's SPECIAL texts.
    pub special: Special,
}

/// A named reference to an image file.
#[derive(Debug, Clone, PartialEq, Default, Serialize)]
#[non_exhaustive]
pub struct Texture {
    /// The name by which materials refer to the texture.
    pub name: String,
    /// The name of a VTX file, without extension.
    pub image: Option<String>,
    /// The texture's SPECIAL texts, which may make it scroll.
    pub special: Special,
}

/// A gradient between two colours, which tints a grey image according to each texel's brightness.
#[derive(Debug, Clone, PartialEq, Default, Serialize)]
pub struct Ramp {
    /// The name by which materials refer to the ramp.
    pub name: String,
    /// The colour that a black texel becomes.
    pub low: [f32; 3],
    /// The colour that a white texel becomes.
    pub high: [f32; 3],
}

/// Free-form texts whose meaning is up to the application. If a keyword repeats, its last use
/// counts.
#[derive(Debug, Clone, PartialEq, Eq, Default, Serialize)]
pub struct Special(pub Vec<String>);

impl Special {
    /// The four numbers of a text such as `SCROLL 0.0 0.0 0.1 0.5`, if there is one.
    pub fn scroll(&self) -> Option<[f64; 4]> {
        let numbers: [f64; 4] = self.numbers_after("SCROLL")?.try_into().ok()?;
        numbers.iter().all(|number| number.abs() <= LARGEST_SCROLL).then_some(numbers)
    }

    /// Whether a text says `IMMUNE 1`, which means that fog does not apply.
    pub fn immune(&self) -> bool {
        self.numbers_after("IMMUNE").is_some_and(|numbers| numbers.first() != Some(&0.0))
    }

    pub(crate) fn numbers_after(&self, keyword: &str) -> Option<Vec<f64>> {
        self.0.iter().rev().find_map(|text| {
            let words = text.split(|letter: char| letter.is_whitespace() || ",;=".contains(letter));
            let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
            let at = words.iter().rposition(|word| word.eq_ignore_ascii_case(keyword))?;
            let number = |word: &&str| word.parse().ok().filter(|value: &f64| value.is_finite());
            Some(words[at + 1..].iter().map_while(number).collect())
        })
    }
}
