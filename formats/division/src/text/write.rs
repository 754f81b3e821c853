//! Writes a document as text.

use super::VERTEX_PARTS;
use crate::document::{Document, Lod, Material, MaterialRef, Object, Patch, Special};
use crate::form::TEXT_MAGIC;
use crate::geometry::{Layout, Primitive, Shape};

pub(crate) fn write(document: &Document) -> String {
    let mut out = Writer { text: format!("{TEXT_MAGIC}\n"), depth: 0 };
    let mut header = vec!["VERSION=2:08".to_owned()];
    header.extend(document.scale.map(|scale| format!("SCALE={scale}")));
    out.block("HEADER", &header, |_| {});
    for texture in &document.textures {
        out.block("TEXTURE", &specifiers(&texture.name, &texture.special), |out| {
            out.reference("MAP", &texture.image);
        });
    }
    for ramp in &document.ramps {
        out.block("RAMP", &specifiers(&ramp.name, &Special::default()), |out| {
            out.line(&tuple(&ramp.low));
            out.line(&tuple(&ramp.high));
        });
    }
    for material in &document.materials {
        out.material(material);
    }
    for object in &document.objects {
        out.object(object);
    }
    out.text
}

struct Writer {
    text: String,
    depth: usize,
}

impl Writer {
    fn line(&mut self, line: &str) {
        self.text.extend(std::iter::repeat_n("  ", self.depth).chain([line, "\n"]));
    }

    fn block(&mut self, keyword: &str, specifiers: &[String], body: impl FnOnce(&mut Self)) {
        match specifiers {
            [] => self.line(&format!("{keyword} {{")),
            _ => self.line(&format!("{keyword} ({}) {{", specifiers.join("; "))),
        }
        self.depth += 1;
        body(self);
        self.depth -= 1;
        self.line("}");
    }

    fn reference(&mut self, keyword: &str, name: &Option<String>) {
        if let Some(name) = name {
            self.line(&format!("{keyword} {{{}}}", quoted(name)));
        }
    }

    fn material(&mut self, material: &Material) {
        self.block("MATERIAL", &specifiers(&material.name, &material.special), |out| {
            out.reference("TEXTURE", &material.texture);
            out.reference("RAMP", &material.ramp);
            let colors = [
                material.ambient.map(|color| format!("AMBIENT {}", tuple(&color))),
                material.diffuse.map(|color| format!("DIFFUSE {}", tuple(&color))),
                material.specular.map(|color| format!("SPECULAR {}", tuple(&color))),
                material.emissive.map(|color| format!("EMISSIVE {}", tuple(&color))),
                material.opacity.map(|color| format!("OPACITY {}", tuple(&color))),
            ];
            for color in colors.iter().flatten() {
                out.line(color);
            }
        });
    }

    fn object(&mut self, object: &Object) {
        let name = specifiers(&object.name, &Special::default());
        self.block("OBJECT", &name, |out| match object.lods.as_slice() {
            // The text files that are known have no LOD level, so leave it out where possible.
            [Lod { name, distances: None, patches }] if name.is_empty() && !patches.is_empty() => {
                for patch in patches {
                    out.patch(patch);
                }
            }
            lods => {
                for lod in lods {
                    out.lod(lod);
                }
            }
        });
    }

    fn lod(&mut self, lod: &Lod) {
        let mut stated = specifiers(&lod.name, &Special::default());
        if let Some([first, second]) = lod.distances {
            stated.push(format!("DISTANCE={first}, {second}"));
        }
        self.block("LOD", &stated, |out| {
            for patch in &lod.patches {
                out.patch(patch);
            }
        });
    }

    fn patch(&mut self, patch: &Patch) {
        let mut stated = specifiers(&patch.name, &patch.special);
        if patch.front != MaterialRef::Default {
            stated.push(format!("F_MATERIAL={}", side(&patch.front)));
        }
        if patch.back != MaterialRef::None {
            stated.push(format!("B_MATERIAL={}", side(&patch.back)));
        }
        let layout =
            patch.primitives.first().map(|first| first.vertices.layout()).unwrap_or_default();
        if layout != Layout::default() {
            stated.push(vertex(layout));
        }
        self.block("GEOGROUP", &stated, |out| {
            for primitive in &patch.primitives {
                out.primitive(primitive, layout);
            }
        });
    }

    fn primitive(&mut self, primitive: &Primitive, inherited: Layout) {
        let layout = primitive.vertices.layout();
        let stated = Vec::from_iter((layout != inherited).then(|| vertex(layout)));
        let pool = |out: &mut Self| {
            let reals = primitive.vertices.to_reals();
            for vertex in reals.chunks(layout.stride()) {
                out.line(&tuple(vertex));
            }
        };
        match &primitive.shape {
            Shape::Faces(faces) => self.block("PMESH", &stated, |out| {
                out.block("VERTEX_POOL", &[], pool);
                for run in faces.chunk_by(|a, b| a.len() == b.len()) {
                    out.block("CONNECTION_LIST", &[format!("PCOUNT={}", run[0].len())], |out| {
                        for face in run {
                            out.line(&tuple(face));
                        }
                    });
                }
            }),
            Shape::Polygon => self.block("POLYGON", &stated, pool),
            Shape::TriangleStrip => self.block("TRISTRIP", &stated, pool),
            Shape::PolyStrip => self.block("POLYSTRIP", &stated, pool),
            Shape::Line => self.block("LINE", &stated, pool),
        }
    }
}

fn specifiers(name: &str, special: &Special) -> Vec<String> {
    let name = (!name.is_empty()).then(|| format!("NAME={}", quoted(name)));
    name.into_iter()
        .chain(special.0.iter().map(|text| format!("SPECIAL={}", quoted(text))))
        .collect()
}

fn side(material: &MaterialRef) -> String {
    match material {
        MaterialRef::None => "NONE".into(),
        MaterialRef::Default => "DEFAULT".into(),
        MaterialRef::Named(name) => quoted(name),
        MaterialRef::AsFront => "F_MATERIAL".into(),
    }
}

fn vertex(layout: Layout) -> String {
    let parts: Vec<_> =
        VERTEX_PARTS.iter().filter(|part| layout.has(part.1)).map(|part| part.0).collect();
    format!("VERTEX={}", if parts.is_empty() { "NONE".into() } else { parts.join(", ") })
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "'"))
}

fn tuple(numbers: &[impl ToString]) -> String {
    let numbers: Vec<_> = numbers.iter().map(ToString::to_string).collect();
    format!("{{{}}}", numbers.join(", "))
}
