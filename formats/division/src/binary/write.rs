//! Lays a document out as chunks.

use crate::chunk::{Chunk, ChunkFile};
use crate::document::{Document, Lod, Material, MaterialRef, Patch, Special};
use crate::framing::Framing;
use crate::geometry::{Primitive, Shape, fan};
use crate::tags::{Tag, Tags};

pub(crate) fn write(document: &Document, framing: Framing, tags: &Tags) -> ChunkFile {
    let writer = Writer { framing, tags };
    let mut header =
        vec![writer.leaf(Tag::Version, vec![2, 8]), writer.leaf(Tag::Precision, vec![0])];
    header.extend(document.scale.map(|scale| writer.reals(Tag::Scale, &[scale])));
    let mut chunks = vec![writer.named(Tag::Header, "", header)];
    chunks.extend(document.textures.iter().map(|texture| {
        let image = texture.image.iter().map(|image| writer.text(Tag::Image, &[], image));
        writer.named(Tag::Texture, &texture.name, image.chain(writer.special(&texture.special)))
    }));
    chunks.extend(document.ramps.iter().map(|ramp| {
        let colors = writer.reals(Tag::RampColors, [ramp.low, ramp.high].as_flattened());
        writer.named(Tag::Ramp, &ramp.name, [colors])
    }));
    chunks.extend(document.materials.iter().map(|material| writer.material(material)));
    chunks.extend(document.objects.iter().map(|object| {
        writer.named(Tag::Object, &object.name, object.lods.iter().map(|lod| writer.lod(lod)))
    }));
    chunks.push(writer.leaf(Tag::Trailer, Vec::new()));
    ChunkFile { framing, chunks, is_image: false }
}

struct Writer<'a> {
    framing: Framing,
    tags: &'a Tags,
}

impl Writer<'_> {
    fn leaf(&self, tag: Tag, payload: Vec<u8>) -> Chunk {
        Chunk::leaf(self.tags.id(tag), payload)
    }

    fn reals(&self, tag: Tag, reals: &[f32]) -> Chunk {
        self.leaf(tag, self.framing.words(reals.iter().map(|real| real.to_bits())))
    }

    fn text(&self, tag: Tag, kind: &[u8], text: &str) -> Chunk {
        self.leaf(tag, [kind, text.as_bytes(), &[0]].concat())
    }

    fn named(&self, tag: Tag, name: &str, children: impl IntoIterator<Item = Chunk>) -> Chunk {
        let name = (!name.is_empty()).then(|| self.text(Tag::Name, &[], name));
        Chunk::container(self.tags.id(tag), name.into_iter().chain(children).collect())
    }

    fn special(&self, special: &Special) -> impl Iterator<Item = Chunk> {
        special.0.iter().map(|text| self.text(Tag::Special, &[], text))
    }

    fn material(&self, material: &Material) -> Chunk {
        let parts = [
            material.texture.as_ref().map(|name| self.text(Tag::MaterialTexture, &[2], name)),
            material.ambient.map(|color| self.reals(Tag::Ambient, &color)),
            material.diffuse.map(|color| self.reals(Tag::Diffuse, &color)),
            material.specular.map(|color| self.reals(Tag::Specular, &color)),
            material.emissive.map(|color| self.reals(Tag::Emissive, &color)),
            material.opacity.map(|color| self.reals(Tag::Opacity, &color)),
            material.ramp.as_ref().map(|name| self.text(Tag::MaterialRamp, &[], name)),
        ];
        let children = parts.into_iter().flatten().chain(self.special(&material.special));
        self.named(Tag::Material, &material.name, children)
    }

    fn lod(&self, lod: &Lod) -> Chunk {
        let distances = lod.distances.map(|distances| self.reals(Tag::LodDistances, &distances));
        let patches = lod.patches.iter().map(|patch| self.patch(patch));
        self.named(Tag::Lod, &lod.name, distances.into_iter().chain(patches))
    }

    fn patch(&self, patch: &Patch) -> Chunk {
        let sides =
            [(Tag::Front, &patch.front), (Tag::Back, &patch.back)].map(|(tag, side)| match side {
                MaterialRef::None => self.leaf(tag, vec![0]),
                MaterialRef::Named(name) => self.text(tag, &[1], name),
                MaterialRef::Default => self.leaf(tag, vec![2]),
                MaterialRef::AsFront => self.leaf(tag, vec![3]),
            });
        let primitives = patch.primitives.iter().filter_map(|primitive| self.primitive(primitive));
        let children = sides.into_iter().chain(self.special(&patch.special)).chain(primitives);
        self.named(Tag::Patch, &patch.name, children)
    }

    fn primitive(&self, primitive: &Primitive) -> Option<Chunk> {
        let mut pool = self.reals(Tag::Vertices, &primitive.vertices.to_reals());
        pool.id += primitive.vertices.layout().0;
        let mut children = vec![pool];
        let tag = match &primitive.shape {
            Shape::Faces(faces) => {
                children
                    .extend(faces.chunk_by(|a, b| a.len() == b.len()).map(|run| self.faces(run)));
                Tag::Pmesh
            }
            Shape::Polygon => Tag::Polygon,
            Shape::TriangleStrip => Tag::TriangleStrip,
            Shape::PolyStrip => Tag::PolyStrip,
            Shape::Line => return None,
        };
        Some(self.named(tag, "", children))
    }

    /// Writes a run of faces of one size. Faces with too many corners for PCONN become triangles.
    fn faces(&self, run: &[Vec<u32>]) -> Chunk {
        match u8::try_from(run[0].len()) {
            Ok(corners @ 4..) => {
                self.leaf(Tag::Pconn, [vec![corners], self.framing.words(run.concat())].concat())
            }
            _ => self.leaf(
                Tag::Conn,
                self.framing.words(run.iter().flat_map(|face| fan(face)).flatten()),
            ),
        }
    }
}
