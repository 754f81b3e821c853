//! Turns the chunk tree of a binary file into a document.

use super::payload::{Reader, place, real_width};
use crate::chunk::{Chunk, ChunkFile};
use crate::document::{Document, Lod, Material, Object, Patch, Ramp, Texture};
use crate::error::Result;
use crate::geometry::{Primitive, Shape};
use crate::reading::{Reading, add_loose_patches};
use crate::tags::{Tag, Tags};

pub(crate) fn read(file: &ChunkFile, tags: &Tags) -> Result<Document> {
    refuse_zeroed_end(&file.chunks, tags)?;
    let mut reader =
        Reader { tags, framing: file.framing, real_width: 4, reading: Reading::default() };
    let mut document = Document::default();
    // The precision applies to the whole file, wherever the header is.
    for header in file.chunks.iter().filter(|chunk| chunk.id == tags.id(Tag::Header)) {
        reader.header(header, &mut document)?;
    }
    for (tag, chunk) in reader.known(&file.chunks) {
        match tag {
            Tag::Header | Tag::Trailer => {}
            Tag::Object => document.objects.push(reader.object(chunk)?),
            Tag::Material => document.materials.push(reader.material(chunk)?),
            Tag::Texture => document.textures.push(reader.texture(chunk)?),
            Tag::Ramp => document.ramps.extend(reader.ramp(chunk)?),
            _ => reader.misplaced(chunk, "the top level"),
        }
    }
    let unknown: Vec<_> =
        file.unknown(tags).iter().map(|(id, count)| format!("{id:#06x} x {count}")).collect();
    if !unknown.is_empty() {
        document.warnings.push(format!("skipped unknown chunks: {}", unknown.join(", ")));
    }
    document.warnings.extend(reader.reading.into_warnings());
    Ok(document)
}

/// Zeros read as a row of empty chunks, so a half-finished copy can look well formed. Zeros after
/// the trailer are only padding.
fn refuse_zeroed_end(chunks: &[Chunk], tags: &Tags) -> Result<()> {
    if tags.tag(0).is_some() || chunks.iter().any(|chunk| chunk.id == tags.id(Tag::Trailer)) {
        return Ok(());
    }
    let is_zeros = |chunk: &&Chunk| chunk.id == 0 && chunk.payload().is_empty();
    match (chunks.iter().rev().take_while(is_zeros).last(), chunks.last()) {
        (Some(first), _) => Err(place(first).error(
            "only zeros from here to the end, as a half-finished copy leaves",
            "more chunks. Copy the file again",
        )),
        (None, Some(last)) => refuse_zeroed_end(last.children(), tags),
        (None, None) => Ok(()),
    }
}

impl Reader<'_> {
    /// Leaves out unknown chunks, which are counted separately, and chunks that do not affect
    /// drawing.
    fn known<'c>(&self, chunks: &'c [Chunk]) -> Vec<(Tag, &'c Chunk)> {
        let tagged = chunks.iter().filter_map(|chunk| Some((self.tags.tag(chunk.id)?, chunk)));
        tagged.filter(|(tag, _)| !matches!(tag, Tag::Comment | Tag::Bounds)).collect()
    }

    fn misplaced(&mut self, chunk: &Chunk, outer: &str) {
        let message = format!("skipped {}, which is not expected in {outer}", self.label(chunk));
        self.reading.warn(place(chunk), message);
    }

    fn header(&mut self, header: &Chunk, document: &mut Document) -> Result<()> {
        for (tag, chunk) in self.known(header.children()) {
            match tag {
                Tag::Scale => {
                    let [scale] = self.reals(chunk)?;
                    document.scale = self.reading.scale(place(chunk), scale);
                }
                Tag::Precision => {
                    self.real_width = real_width(chunk.payload()).ok_or_else(|| {
                        let start = &chunk.payload()[..chunk.payload().len().min(8)];
                        let expected = "one byte: 0 for 32-bit reals or 1 for 64-bit";
                        place(chunk).error(format!("the precision {start:?}"), expected)
                    })?;
                }
                Tag::Version | Tag::Date | Tag::Time | Tag::FileType | Tag::Unit | Tag::Name => {}
                _ => self.misplaced(chunk, "a header"),
            }
        }
        Ok(())
    }

    /// Reads the properties that objects, LODs and patches have in common, and returns the other
    /// children.
    fn group<'c>(
        &mut self,
        group: &'c Chunk,
        outer: &Patch,
    ) -> Result<(Patch, Vec<(Tag, &'c Chunk)>)> {
        let mut stated = self.reading.inherit(place(group), outer)?;
        let mut others = Vec::new();
        for (tag, chunk) in self.known(group.children()) {
            match tag {
                Tag::Name => stated.name = self.text(chunk)?,
                Tag::Front => {
                    let material = self.side(chunk)?;
                    stated.front = self.reading.front(place(chunk), material);
                }
                Tag::Back => stated.back = self.side(chunk)?,
                Tag::Special => self.special(chunk, &mut stated.special)?,
                _ => others.push((tag, chunk)),
            }
        }
        Ok((stated, others))
    }

    fn special(&mut self, chunk: &Chunk, into: &mut crate::Special) -> Result<()> {
        let text = self.text(chunk)?;
        self.reading.special(place(chunk), text, into);
        Ok(())
    }

    fn object(&mut self, object: &Chunk) -> Result<Object> {
        let (stated, children) = self.group(object, &Patch::default())?;
        let (mut lods, mut loose) = (Vec::new(), Vec::new());
        for (tag, chunk) in children {
            match tag {
                Tag::Lod => lods.push(self.lod(chunk, &stated)?),
                Tag::Patch => loose.push(self.patch(chunk, &stated)?),
                _ => self.misplaced(chunk, "an object"),
            }
        }
        add_loose_patches(&mut lods, loose);
        Ok(Object { name: stated.name, lods })
    }

    fn lod(&mut self, group: &Chunk, outer: &Patch) -> Result<Lod> {
        let (stated, children) = self.group(group, outer)?;
        let mut lod = Lod::default();
        for (tag, chunk) in children {
            match tag {
                Tag::LodDistances => lod.distances = Some(self.reals(chunk)?),
                Tag::Patch => lod.patches.push(self.patch(chunk, &stated)?),
                _ => self.misplaced(chunk, "a LOD"),
            }
        }
        Ok(Lod { name: stated.name, ..lod })
    }

    fn patch(&mut self, group: &Chunk, outer: &Patch) -> Result<Patch> {
        let (mut patch, children) = self.group(group, outer)?;
        for (tag, chunk) in children {
            let shape = match tag {
                Tag::Pmesh => Shape::Faces(Vec::new()),
                Tag::Polygon => Shape::Polygon,
                Tag::TriangleStrip => Shape::TriangleStrip,
                Tag::PolyStrip => Shape::PolyStrip,
                _ => {
                    self.misplaced(chunk, "a patch");
                    continue;
                }
            };
            patch.primitives.extend(self.primitive(chunk, shape)?);
        }
        Ok(patch)
    }

    fn primitive(&mut self, outer: &Chunk, mut shape: Shape) -> Result<Option<Primitive>> {
        let children = self.known(outer.children());
        let mut pools = children.iter().filter(|child| child.0 == Tag::Vertices);
        let Some(&(_, pool)) = pools.next() else {
            let message = format!("skipped {}, which has no vertex chunk", self.label(outer));
            self.reading.warn(place(outer), message);
            return Ok(None);
        };
        if let Some((_, second)) = pools.next() {
            return Err(place(second).error("a second vertex chunk", "only one in each primitive"));
        }
        let vertices = self.vertices(pool)?;
        let count = vertices.positions.len();
        for (tag, chunk) in children {
            match (tag, &mut shape) {
                (Tag::Vertices | Tag::Name, _) => {}
                (Tag::Conn | Tag::Pconn, Shape::Faces(faces)) => {
                    faces.extend(self.faces(chunk, count)?)
                }
                _ => self.misplaced(chunk, "this primitive"),
            }
        }
        // If 64-bit numbers are read as 32-bit ones, the length still divides by the stride, but
        // the pool comes out twice as large.
        if let Shape::Faces(faces) = &shape
            && self.real_width == 4
            && faces.iter().flatten().max().is_some_and(|&last| (last as usize + 1) * 2 == count)
        {
            let message = "faces use exactly half of the vertices, which may be 64-bit and misread";
            self.reading.warn(place(pool), message);
        }
        let primitive = Primitive { vertices, shape };
        self.reading.check(place(outer), &primitive);
        Ok(Some(primitive))
    }

    fn material(&mut self, outer: &Chunk) -> Result<Material> {
        let mut material = Material::default();
        for (tag, chunk) in self.known(outer.children()) {
            match tag {
                Tag::Name => material.name = self.text(chunk)?,
                Tag::MaterialTexture => material.texture = self.reference(chunk)?,
                Tag::MaterialRamp => material.ramp = self.reference(chunk)?,
                Tag::Ambient => material.ambient = Some(self.reals(chunk)?),
                Tag::Diffuse => material.diffuse = Some(self.reals(chunk)?),
                Tag::Specular => material.specular = Some(self.reals(chunk)?),
                Tag::Emissive => material.emissive = Some(self.reals(chunk)?),
                Tag::Opacity => material.opacity = Some(self.reals(chunk)?),
                Tag::Special => self.special(chunk, &mut material.special)?,
                _ => self.misplaced(chunk, "a material"),
            }
        }
        Ok(material)
    }

    fn texture(&mut self, outer: &Chunk) -> Result<Texture> {
        let mut texture = Texture::default();
        for (tag, chunk) in self.known(outer.children()) {
            match tag {
                Tag::Name => texture.name = self.text(chunk)?,
                Tag::Image => texture.image = self.reference(chunk)?,
                Tag::Special => self.special(chunk, &mut texture.special)?,
                Tag::Minify | Tag::Magnify => {}
                // Zero is taken to be the default.
                Tag::Alpha | Tag::WrapU | Tag::WrapV | Tag::Detail if chunk.payload() == [0] => {}
                Tag::Alpha | Tag::WrapU | Tag::WrapV | Tag::Detail | Tag::BitSlice => {
                    let message =
                        format!("ignored {}: its values are not known", self.label(chunk));
                    self.reading.warn(place(chunk), message);
                }
                _ => self.misplaced(chunk, "a texture"),
            }
        }
        Ok(texture)
    }

    fn ramp(&mut self, outer: &Chunk) -> Result<Option<Ramp>> {
        let (mut name, mut colors) = (String::new(), None);
        for (tag, chunk) in self.known(outer.children()) {
            match tag {
                Tag::Name => name = self.text(chunk)?,
                Tag::RampColors => colors = Some(self.reals::<6>(chunk)?),
                _ => self.misplaced(chunk, "a ramp"),
            }
        }
        if colors.is_none() {
            self.reading.warn(place(outer), "skipped a ramp without colours");
        }
        Ok(colors.map(|[r, g, b, high @ ..]| Ramp { name, low: [r, g, b], high }))
    }
}
