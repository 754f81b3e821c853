//! What a geometry or material file says, whether it was binary or text.

use serde::Serialize;

use crate::chunk::ChunkFile;
use crate::error::Result;
use crate::form::{Form, wrong_magic};
use crate::framing::Framing;
use crate::geometry::Primitive;
use crate::tags::Tags;
use crate::{binary, text};

/// Times any clock, it still fits in 32 bits.
pub(crate) const LARGEST_SCROLL: f64 = 1e9;

#[derive(Debug, Clone, PartialEq, Default, Serialize)]
#[non_exhaustive]
pub struct Document {
    /// From the header; not applied to the positions.
    pub scale: Option<f32>,
    pub objects: Vec<Object>,
    pub materials: Vec<Material>,
    pub textures: Vec<Texture>,
    pub ramps: Vec<Ramp>,
    /// What was skipped or is in doubt.
    pub warnings: Vec<String>,
}

impl Document {
    /// Reads BGF, BMF, VGF or VMF.
    pub fn read(bytes: &[u8], tags: &Tags) -> Result<Document> {
        match Form::of(bytes) {
            Some(Form::Binary) => binary::read(&ChunkFile::read(bytes, tags)?, tags),
            Some(Form::Text) => text::read(&warpkit_text::decode_old(bytes)),
            _ => Err(wrong_magic(bytes, "DIV-BIZ2 or DIV-VIZ2")),
        }
    }

    /// Lines are left out: their chunk id is not known.
    pub fn to_chunks(&self, framing: Framing, tags: &Tags) -> ChunkFile {
        binary::write(self, framing, tags)
    }

    /// No escapes are known, so a double quote in a name becomes a single one.
    pub fn to_text(&self) -> String {
        text::write(self)
    }
}

#[derive(Debug, Clone, PartialEq, Default, Serialize)]
#[non_exhaustive]
pub struct Object {
    pub name: String,
    /// Patches outside any LOD form a last one without name or distances.
    pub lods: Vec<Lod>,
}

#[derive(Debug, Clone, PartialEq, Default, Serialize)]
#[non_exhaustive]
pub struct Lod {
    pub name: String,
    /// As stored. Which is the near one is not known.
    pub distances: Option<[f32; 2]>,
    pub patches: Vec<Patch>,
}

/// A geogroup, with what it inherits from its object and LOD filled in.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Patch {
    pub name: String,
    pub front: MaterialRef,
    pub back: MaterialRef,
    pub special: Special,
    pub primitives: Vec<Primitive>,
}

/// One-sided, as when a file states no materials.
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

#[derive(Debug, Clone, PartialEq, Eq, Default, Serialize)]
#[non_exhaustive]
pub enum MaterialRef {
    /// That side is not drawn.
    None,
    #[default]
    Default,
    /// `library:name`, or a name alone.
    Named(String),
    /// For a back only.
    AsFront,
}

#[derive(Debug, Clone, PartialEq, Default, Serialize)]
#[non_exhaustive]
pub struct Material {
    pub name: String,
    pub texture: Option<String>,
    pub ramp: Option<String>,
    pub ambient: Option<[f32; 3]>,
    pub diffuse: Option<[f32; 3]>,
    pub emissive: Option<[f32; 3]>,
    pub opacity: Option<[f32; 3]>,
    /// RGB and exponent.
    pub specular: Option<[f32; 4]>,
    pub special: Special,
}

#[derive(Debug, Clone, PartialEq, Default, Serialize)]
#[non_exhaustive]
pub struct Texture {
    pub name: String,
    /// The name of a VTX file, without extension.
    pub image: Option<String>,
    pub special: Special,
}

/// Recolours a grey image: a texel's luminance picks a colour between the two ends.
#[derive(Debug, Clone, PartialEq, Default, Serialize)]
pub struct Ramp {
    pub name: String,
    pub low: [f32; 3],
    pub high: [f32; 3],
}

/// Free texts that an application gives meaning to. Where a keyword repeats, the last counts.
#[derive(Debug, Clone, PartialEq, Eq, Default, Serialize)]
pub struct Special(pub Vec<String>);

impl Special {
    /// The four numbers of `SCROLL 0.0 0.0 0.1 0.5`.
    pub fn scroll(&self) -> Option<[f64; 4]> {
        let numbers: [f64; 4] = self.numbers_after("SCROLL")?.try_into().ok()?;
        numbers.iter().all(|number| number.abs() <= LARGEST_SCROLL).then_some(numbers)
    }

    /// `IMMUNE 1`: fog does not apply.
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
