//! Turns the parsed constructs of a text file into a document.

use super::VERTEX_PARTS;
use super::syntax::{self, Construct, Item, Value};
use crate::document::{
    Document, Lod, Material, MaterialRef, Object, Patch, Ramp, Special, Texture,
};
use crate::error::{Place, Result, quote};
use crate::geometry::{Layout, Primitive, Shape, Vertices};
use crate::reading::{self, Reading, add_loose_patches};

pub(crate) fn read(text: &str) -> Result<Document> {
    let items = syntax::parse(text)?;
    let mut reader = Reader(Reading::default());
    let mut document = Document::default();
    for construct in reader.constructs(&items) {
        match construct.keyword.as_str() {
            "HEADER" => reader.header(construct, &mut document)?,
            "OBJECT" => document.objects.push(reader.object(construct)?),
            "MATERIAL" => document.materials.push(reader.material(construct)?),
            "TEXTURE" => document.textures.push(reader.texture(construct)?),
            "RAMP" => document.ramps.push(reader.ramp(construct)?),
            _ => reader.skip(construct, "the file"),
        }
    }
    document.warnings = reader.0.into_warnings();
    Ok(document)
}

/// What an object, a LOD or a geogroup states or inherits.
#[derive(Default)]
struct Group {
    stated: Patch,
    layout: Option<Layout>,
    distances: Option<[f32; 2]>,
}

struct Reader(Reading);

impl Reader {
    fn skip(&mut self, construct: &Construct, outer: &str) {
        let message =
            format!("skipped {}, which is not known in {outer}", quote(&construct.keyword));
        self.0.warn(construct.place, message);
    }

    fn stray(&mut self, item: &Item) {
        self.0.warn(item.place, format!("skipped {}", item.describe()));
    }

    fn constructs<'i, 'a>(&mut self, items: &'i [Item<'a>]) -> Vec<&'i Construct<'a>> {
        let mut constructs = Vec::new();
        for item in items {
            match &item.value {
                Value::Construct(construct) => constructs.push(&**construct),
                _ => self.stray(item),
            }
        }
        constructs
    }

    /// Returns the single name in a body or specifier, and whether it was written without quotes.
    fn word<'a>(&mut self, construct: &Construct<'a>) -> Result<(&'a str, bool)> {
        let values = construct.values();
        for item in values.iter().skip(1) {
            self.stray(item);
        }
        match values.first().map(|item| &item.value) {
            Some(Value::Quoted(text)) => Ok((text, false)),
            Some(Value::Word(text)) => Ok((text, true)),
            None => Ok(("", false)),
            _ => Err(construct.place.error(values[0].describe(), "a name")),
        }
    }

    fn reference(&mut self, construct: &Construct) -> Result<Option<String>> {
        let (name, bare) = self.word(construct)?;
        let is_none = name.is_empty() || (bare && name.eq_ignore_ascii_case("NONE"));
        Ok((!is_none).then(|| name.into()))
    }

    fn side(&mut self, specifier: &Construct) -> Result<MaterialRef> {
        let (name, bare) = self.word(specifier)?;
        Ok(match (name.to_ascii_uppercase().as_str(), bare) {
            ("NONE", true) => MaterialRef::None,
            ("DEFAULT", true) | ("", _) => MaterialRef::Default,
            ("F_MATERIAL", true) => MaterialRef::AsFront,
            _ => MaterialRef::Named(name.into()),
        })
    }

    fn special(&mut self, construct: &Construct, into: &mut Special) {
        let mut bare = Vec::new();
        for item in construct.values() {
            match item.value {
                Value::Quoted(text) => self.0.special(item.place, text.into(), into),
                Value::Word(word) => bare.push(word),
                _ => self.stray(item),
            }
        }
        if !bare.is_empty() {
            self.0.special(construct.place, bare.join(" "), into);
        }
    }

    fn layout(&mut self, specifier: &Construct) -> u16 {
        let mut flags = 0;
        for item in specifier.values() {
            let word = match item.value {
                Value::Word(word) | Value::Quoted(word) => word,
                _ => "",
            };
            match VERTEX_PARTS.iter().find(|part| part.0.eq_ignore_ascii_case(word)) {
                Some(part) => flags |= part.1,
                None if word.eq_ignore_ascii_case("NONE") => {}
                None => self.stray(item),
            }
        }
        flags
    }

    fn header(&mut self, header: &Construct, document: &mut Document) -> Result<()> {
        for part in header.specifiers.iter().chain(self.constructs(&header.body)) {
            match part.keyword.as_str() {
                "SCALE" => document.scale = self.0.scale(part.place, part.reals::<1>()?[0]),
                "VERSION" | "DATE" | "TIME" | "UNIT" | "PRECISION" | "FILETYPE" => {}
                _ => self.skip(part, "HEADER"),
            }
        }
        Ok(())
    }

    fn group(&mut self, construct: &Construct, outer: &Group) -> Result<Group> {
        let stated = self.0.inherit(construct.place, &outer.stated)?;
        let mut group = Group { stated, ..Group::default() };
        for specifier in &construct.specifiers {
            match (specifier.keyword.as_str(), construct.keyword.as_str()) {
                ("NAME", _) => group.stated.name = self.word(specifier)?.0.into(),
                ("F_MATERIAL", _) => {
                    let material = self.side(specifier)?;
                    group.stated.front = self.0.front(specifier.place, material);
                }
                ("B_MATERIAL", _) => group.stated.back = self.side(specifier)?,
                ("SPECIAL", _) => self.special(specifier, &mut group.stated.special),
                ("VERTEX", _) => group.layout.get_or_insert_default().0 |= self.layout(specifier),
                ("DISTANCE", "LOD") => group.distances = Some(specifier.reals()?),
                ("REFERENCE", "LOD") => {}
                _ => self.skip(specifier, &construct.keyword),
            }
        }
        group.layout = group.layout.or(outer.layout);
        Ok(group)
    }

    fn object(&mut self, object: &Construct) -> Result<Object> {
        let group = self.group(object, &Group::default())?;
        let (mut lods, mut loose) = (Vec::new(), Vec::new());
        for child in self.constructs(&object.body) {
            match child.keyword.as_str() {
                "LOD" => lods.push(self.lod(child, &group)?),
                "GEOGROUP" | "PATCH" => loose.push(self.patch(child, &group)?),
                _ => self.skip(child, "OBJECT"),
            }
        }
        add_loose_patches(&mut lods, loose);
        Ok(Object { name: group.stated.name, lods })
    }

    fn lod(&mut self, lod: &Construct, outer: &Group) -> Result<Lod> {
        let group = self.group(lod, outer)?;
        let mut patches = Vec::new();
        for child in self.constructs(&lod.body) {
            match child.keyword.as_str() {
                "GEOGROUP" | "PATCH" => patches.push(self.patch(child, &group)?),
                _ => self.skip(child, "LOD"),
            }
        }
        Ok(Lod { name: group.stated.name, distances: group.distances, patches })
    }

    fn patch(&mut self, construct: &Construct, outer: &Group) -> Result<Patch> {
        let Group { stated: mut patch, layout, .. } = self.group(construct, outer)?;
        for child in self.constructs(&construct.body) {
            let shape = match child.keyword.as_str() {
                "PMESH" => Shape::Faces(Vec::new()),
                "POLYGON" => Shape::Polygon,
                "TRISTRIP" => Shape::TriangleStrip,
                "POLYSTRIP" => Shape::PolyStrip,
                "LINE" => Shape::Line,
                _ => {
                    self.skip(child, &construct.keyword);
                    continue;
                }
            };
            patch.primitives.push(self.primitive(child, shape, layout)?);
        }
        Ok(patch)
    }

    fn primitive(
        &mut self,
        outer: &Construct,
        mut shape: Shape,
        mut layout: Option<Layout>,
    ) -> Result<Primitive> {
        for specifier in &outer.specifiers {
            match specifier.keyword.as_str() {
                "VERTEX" => layout = Some(Layout(self.layout(specifier))),
                "NAME" | "THICKNESS" => {}
                _ => self.skip(specifier, &outer.keyword),
            }
        }
        let (mut tuples, mut lists) = (Vec::new(), Vec::new());
        for item in &outer.body {
            match &item.value {
                Value::Construct(pool) if pool.keyword == "VERTEX_POOL" => {
                    if !tuples.is_empty() {
                        return Err(pool
                            .place
                            .error("a second pool of vertices", "only one in each primitive"));
                    }
                    for specifier in &pool.specifiers {
                        self.skip(specifier, "VERTEX_POOL");
                    }
                    tuples = self.tuples(&pool.body)?;
                }
                Value::Construct(list) if list.keyword == "CONNECTION_LIST" => lists.push(list),
                _ => tuples.extend(self.tuples(std::slice::from_ref(item))?),
            }
        }
        let vertices = self.vertices(&tuples, layout)?;
        for list in lists {
            match &mut shape {
                Shape::Faces(faces) => faces.extend(self.faces(list, vertices.positions.len())?),
                _ => self.skip(list, &outer.keyword),
            }
        }
        let primitive = Primitive { vertices, shape };
        self.0.check(outer.place, &primitive);
        Ok(primitive)
    }

    /// A number outside braces is an error here, because skipping it would shift or drop geometry.
    fn tuples<'i, 'a>(&mut self, items: &'i [Item<'a>]) -> Result<Vec<(Place, &'i [Item<'a>])>> {
        let mut tuples = Vec::new();
        for item in items {
            match &item.value {
                Value::Tuple(inner) => tuples.push((item.place, inner.as_slice())),
                Value::Word(word) if word.parse::<f32>().is_ok() => {
                    return Err(item.place.error(item.describe(), "a tuple in braces"));
                }
                _ => self.stray(item),
            }
        }
        Ok(tuples)
    }

    fn vertices(
        &mut self,
        tuples: &[(Place, &[Item])],
        mut layout: Option<Layout>,
    ) -> Result<Vertices> {
        let mut all = Vec::new();
        for &(place, tuple) in tuples {
            let reals = syntax::reals(tuple)?;
            let stride =
                layout.get_or_insert_with(|| self.guess_layout(place, reals.len())).stride();
            if reals.len() != stride {
                let found = format!("a vertex of {} numbers", reals.len());
                return Err(place.error(found, format!("{stride}, as VERTEX specifies")));
            }
            all.extend(reals);
        }
        Ok(Vertices::from_reals(layout.unwrap_or_default(), &all))
    }

    fn guess_layout(&mut self, place: Place, stride: usize) -> Layout {
        let (flags, parts) = match stride {
            5 => (Layout::UV, "UV"),
            6 => (Layout::NORMAL, "normal"),
            8 => (Layout::NORMAL | Layout::UV, "normal and UV"),
            _ => return Layout::default(),
        };
        self.0
            .warn(place, format!("there is no VERTEX specifier, so the numbers after each position were read as {parts}"));
        Layout(flags)
    }

    fn faces(&mut self, list: &Construct, pool: usize) -> Result<Vec<Vec<u32>>> {
        let mut corners = 3;
        for specifier in &list.specifiers {
            match (specifier.keyword.as_str(), specifier.values().as_slice()) {
                ("PCOUNT", [count]) => corners = syntax::integer(count)?,
                _ => self.skip(specifier, "CONNECTION_LIST"),
            }
        }
        if corners < 3 {
            return Err(list.place.error(format!("PCOUNT={corners}"), "at least 3"));
        }
        let face = |(place, tuple): (Place, &[Item])| {
            if tuple.len() as u64 != corners {
                let found = format!("a face of {} indices", tuple.len());
                return Err(place.error(found, format!("{corners}, as PCOUNT specifies")));
            }
            tuple
                .iter()
                .map(|item| reading::index(item.place, syntax::integer(item)?, pool))
                .collect()
        };
        self.tuples(&list.body)?.into_iter().map(face).collect()
    }

    /// Reads the specifiers of a material, a texture or a ramp.
    fn definition(&mut self, construct: &Construct) -> Result<(String, Special)> {
        let (mut name, mut special) = (String::new(), Special::default());
        for specifier in &construct.specifiers {
            match specifier.keyword.as_str() {
                "NAME" => name = self.word(specifier)?.0.into(),
                "SPECIAL" => self.special(specifier, &mut special),
                "SCOPE" => {}
                _ => self.skip(specifier, &construct.keyword),
            }
        }
        Ok((name, special))
    }

    fn material(&mut self, construct: &Construct) -> Result<Material> {
        let (name, special) = self.definition(construct)?;
        let mut material = Material { name, special, ..Material::default() };
        for part in self.constructs(&construct.body) {
            match part.keyword.as_str() {
                "TEXTURE" => material.texture = self.reference(part)?,
                "RAMP" => material.ramp = self.reference(part)?,
                "AMBIENT" => material.ambient = Some(part.reals()?),
                "DIFFUSE" => material.diffuse = Some(part.reals()?),
                "SPECULAR" => material.specular = Some(part.reals()?),
                "EMISSIVE" => material.emissive = Some(part.reals()?),
                "OPACITY" => {
                    let one = part.reals().map(|[opacity]| [opacity; 3]);
                    material.opacity = Some(one.or_else(|_| part.reals())?);
                }
                "SPECIAL" => self.special(part, &mut material.special),
                _ => self.skip(part, "MATERIAL"),
            }
        }
        Ok(material)
    }

    fn texture(&mut self, construct: &Construct) -> Result<Texture> {
        let (name, special) = self.definition(construct)?;
        let mut texture = Texture { name, special, image: None };
        for part in self.constructs(&construct.body) {
            match part.keyword.as_str() {
                "MAP" => texture.image = self.reference(part)?,
                "SPECIAL" => self.special(part, &mut texture.special),
                "MINIFY" | "MAGNIFY" => {}
                "ALPHA" | "WRAP_U" | "WRAP_V" => {
                    let value = self.word(part)?.0;
                    if !value.eq_ignore_ascii_case("REPEAT") {
                        self.0
                            .warn(part.place, format!("ignored {} {}", part.keyword, quote(value)));
                    }
                }
                _ => self.skip(part, "TEXTURE"),
            }
        }
        Ok(texture)
    }

    fn ramp(&mut self, construct: &Construct) -> Result<Ramp> {
        let (name, _) = self.definition(construct)?;
        let mut colors = Vec::new();
        for item in &construct.body {
            match &item.value {
                Value::Construct(part) => self.skip(part, "RAMP"),
                _ => colors.extend(syntax::reals(std::slice::from_ref(item))?),
            }
        }
        let [r, g, b, high @ ..] = <[f32; 6]>::try_from(colors).map_err(|colors| {
            construct.place.error(format!("{} number(s) in RAMP", colors.len()), "two RGB colours")
        })?;
        Ok(Ramp { name, low: [r, g, b], high })
    }
}
