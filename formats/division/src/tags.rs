//! The one table of chunk ids.

use std::fmt::Write;

use crate::error::{Error, Result, quote};

/// The bits of a tag word that make the id.
pub(crate) const ID_MASK: u16 = 0x2fff;
/// Vertices with a position, a normal and a UV. This is the only id reported from real files.
const KNOWN_VERTICES: u16 = 0x0089;

/// What a payload holds.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Holds {
    Chunks,
    Text,
    Reals,
    Integers,
    Bytes,
}

pub(crate) struct Entry {
    tag: Tag,
    pub name: &'static str,
    id: u16,
    pub holds: Holds,
    confidence: &'static str,
    meaning: &'static str,
}

macro_rules! table {
    ($($tag:ident $name:literal $id:literal $holds:ident $confidence:literal $meaning:literal;)*) => {
        #[derive(Debug, Clone, Copy, PartialEq)]
        pub(crate) enum Tag { $($tag),* }

        const TABLE: &[Entry] = &[$(Entry {
            tag: Tag::$tag,
            name: $name,
            id: $id,
            holds: Holds::$holds,
            confidence: $confidence,
            meaning: $meaning,
        }),*];
    };
}

table! {
    Header "header" 0x0003 Chunks "medium-high" "holds the facts about the file";
    Comment "comment" 0x0004 Text "low" "free text";
    Trailer "trailer" 0x0005 Bytes "medium-high" "empty; ends the file";
    Version "version" 0x2002 Bytes "low" "two bytes";
    Date "date" 0x2003 Bytes "low" "three bytes";
    Time "time" 0x2004 Bytes "low" "two bytes";
    Scale "scale" 0x2005 Reals "low" "one real";
    Precision "precision" 0x2006 Bytes "low" "one byte: 0 for 32-bit reals, 1 for 64-bit";
    FileType "file_type" 0x2007 Bytes "low" "one byte";
    Unit "unit" 0x2009 Bytes "low" "one byte";
    Name "name" 0x2008 Text "medium-high" "name of the enclosing chunk";
    Special "special" 0x2037 Text "medium" "text such as SCROLL or IMMUNE";
    Texture "texture" 0x0010 Chunks "medium-high" "holds a texture";
    Image "image" 0x0011 Text "medium-high" "a texture's image, without extension";
    Minify "minify" 0x0012 Bytes "low" "one byte";
    Magnify "magnify" 0x0013 Bytes "low" "one byte";
    Alpha "alpha" 0x0014 Bytes "low" "one byte";
    WrapU "wrap_u" 0x0015 Bytes "low" "one byte";
    WrapV "wrap_v" 0x0016 Bytes "low" "one byte";
    Detail "detail" 0x0017 Bytes "low" "one byte";
    BitSlice "bit_slice" 0x0018 Bytes "medium" "one byte";
    Material "material" 0x0020 Chunks "medium-high" "holds a material";
    MaterialTexture "material_texture" 0x0021 Text "medium" "kind byte, texture name";
    Ambient "ambient" 0x0023 Reals "medium-high" "three reals";
    Diffuse "diffuse" 0x0024 Reals "medium-high" "three reals";
    Specular "specular" 0x0025 Reals "medium" "three reals, exponent";
    Emissive "emissive" 0x0026 Reals "medium" "three reals";
    Opacity "opacity" 0x0027 Reals "medium" "three reals";
    MaterialRamp "material_ramp" 0x0028 Text "medium" "ramp name";
    Ramp "ramp" 0x0030 Chunks "medium" "holds a ramp";
    RampColors "ramp_colors" 0x0031 Reals "medium" "low RGB, high RGB";
    Object "object" 0x0040 Chunks "medium-high" "holds LODs or patches";
    Lod "lod" 0x0041 Chunks "medium-high" "holds the patches of one level of detail";
    LodDistances "lod_distances" 0x2046 Reals "medium" "two reals";
    Patch "patch" 0x0042 Chunks "medium-high" "a geogroup; holds primitives";
    Front "front_material" 0x2030 Text "medium" "kind byte, material name";
    Back "back_material" 0x2031 Text "medium" "kind byte, material name";
    Polygon "polygon" 0x0043 Chunks "low-medium" "holds vertices";
    TriangleStrip "triangle_strip" 0x0044 Chunks "low-medium" "holds vertices";
    PolyStrip "polystrip" 0x0045 Chunks "low-medium" "holds vertices";
    Pmesh "pmesh" 0x0046 Chunks "medium-high" "holds vertices and connection lists";
    Conn "conn" 0x0047 Integers "medium-high" "32-bit indices, three for each triangle";
    Pconn "pconn" 0x004d Bytes "medium" "corners per face (one byte), 32-bit indices";
    Bounds "bounds" 0x0070 Bytes "low-medium" "bounding volume";
    Vertices "vertices" 0x0080 Reals "medium" "first of 16 ids: +1 normal, +2 RGBA, +4 luminance, +8 UV (0x0089 is K)";
    ImageSize "image_size" 0x2062 Integers "low" "VTX width and height; also found by shape";
    Texels "texels" 0x0060 Bytes "low" "VTX pixels; also found by shape";
}

impl Tag {
    pub(crate) fn entry(self) -> &'static Entry {
        &TABLE[self as usize]
    }

    /// How many consecutive ids the tag occupies.
    fn span(self) -> u16 {
        if self == Self::Vertices { 16 } else { 1 }
    }
}

/// The table that gives each chunk id its meaning. Ids of grade K are known from real files, and
/// ids of grade U are unconfirmed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Tags {
    ids: Vec<u16>,
}

impl Default for Tags {
    fn default() -> Self {
        Self { ids: TABLE.iter().map(|entry| entry.id).collect() }
    }
}

impl Tags {
    /// Reads overrides such as `pmesh = 0x0146`, at the top level or under `[tags]`, and applies
    /// them to the default table.
    pub fn from_toml(text: &str) -> Result<Tags> {
        let mut top: toml::Table = text.parse().map_err(|error| Error::Tags(format!("{error}")))?;
        // At the top level, `version` is the TOML file's version. The chunk of that name goes under
        // `[tags]`.
        if let Some(version) = top.remove("version").filter(|value| value.as_integer() != Some(1)) {
            return Err(Error::Tags(format!(
                "found version = {version}, expected 1. The version chunk's id goes under [tags]"
            )));
        }
        let nested = match top.remove("tags") {
            Some(toml::Value::Table(table)) => table,
            Some(other) => {
                return Err(Error::Tags(format!("found tags = {other}, expected a [tags] table")));
            }
            None => toml::Table::new(),
        };
        if let Some(name) = top.keys().find(|name| nested.contains_key(*name)) {
            return Err(Error::Tags(format!("{} is given twice", quote(name))));
        }
        let mut tags = Self::default();
        for (name, value) in top.iter().chain(&nested) {
            let tag = named(name)?;
            tags.ids[tag as usize] = checked_id(tag, value)?;
        }
        tags.check_distinct()?;
        Ok(tags)
    }

    /// The whole table, as a file to edit and give to [`Tags::from_toml`].
    pub fn to_toml(&self) -> String {
        let mut text = String::from(
            "# Chunk ids of Division files. An id is the tag word & 0x2fff.\n\
             # Grades: K is known from real files; U is unconfirmed, with our confidence.\n\
             version = 1\n\n[tags]\n",
        );
        for (entry, &id) in TABLE.iter().zip(&self.ids) {
            let setting = format!("{} = {id:#06x}", entry.name);
            let _ = writeln!(text, "{setting:<26}# {}: {}", self.grade(id), entry.meaning);
        }
        text
    }

    pub(crate) fn id(&self, tag: Tag) -> u16 {
        self.ids[tag as usize]
    }

    pub(crate) fn tag(&self, id: u16) -> Option<Tag> {
        let mut rows = TABLE.iter().zip(&self.ids);
        rows.find(|&(entry, &first)| id.wrapping_sub(first) < entry.tag.span()).map(|row| row.0.tag)
    }

    pub(crate) fn name(&self, id: u16) -> &'static str {
        self.tag(id).map_or("unknown", |tag| tag.entry().name)
    }

    pub(crate) fn grade(&self, id: u16) -> String {
        match self.tag(id) {
            None => String::new(),
            Some(tag) if self.id(tag) != tag.entry().id => "overridden".into(),
            Some(_) if id == KNOWN_VERTICES => "K".into(),
            Some(tag) => format!("U {}", tag.entry().confidence),
        }
    }

    fn check_distinct(&self) -> Result<()> {
        for (entry, &first) in TABLE.iter().zip(&self.ids) {
            for id in first..first + entry.tag.span() {
                if let Some(other) = self.tag(id).filter(|&other| other != entry.tag) {
                    return Err(Error::Tags(format!(
                        "{} and {} both have the id {id:#06x}. Give one of them another id",
                        other.entry().name,
                        entry.name
                    )));
                }
            }
        }
        Ok(())
    }
}

fn named(name: &str) -> Result<Tag> {
    let lower = name.to_ascii_lowercase();
    if let Some(entry) = TABLE.iter().find(|entry| entry.name == lower) {
        return Ok(entry.tag);
    }
    let advice = match warpkit_text::nearest(name, TABLE.iter().map(|entry| entry.name)) {
        Some(nearest) => format!("Did you mean \"{nearest}\"?"),
        None => {
            let names: Vec<_> = TABLE.iter().map(|entry| entry.name).collect();
            format!("The names are {}", names.join(", "))
        }
    };
    Err(Error::Tags(format!("no chunk is called {}. {advice}", quote(name))))
}

fn checked_id(tag: Tag, value: &toml::Value) -> Result<u16> {
    let id = value.as_integer().and_then(|id| u16::try_from(id).ok());
    id.filter(|&id| id & !ID_MASK == 0 && (id + tag.span() - 1) & !ID_MASK == 0).ok_or_else(|| {
        let found = id.map_or_else(|| value.to_string(), |id| format!("{id:#06x}"));
        Error::Tags(format!(
            "found {} = {found}, expected an id such as 0x0146: the tag word & 0x2fff",
            tag.entry().name
        ))
    })
}
