//! What the binary and the text reader share: warnings, inheritance and checks of meaning.

use std::collections::BTreeMap;

use crate::document::{LARGEST_SCROLL, Lod, MaterialRef, Patch, Special};
use crate::error::{Place, Result, quote};
use crate::geometry::{Primitive, Shape};

const MAX_WARNINGS: usize = 100;
/// Every patch copies what it inherits, so a small file could otherwise fill the memory.
const MAX_INHERITED_BYTES: usize = 64 << 20;

#[derive(Default)]
pub(crate) struct Reading {
    /// For each message, where it first occurred and how many times.
    warnings: BTreeMap<String, (Place, usize)>,
    unlisted: usize,
    inherited_bytes: usize,
}

impl Reading {
    pub(crate) fn warn(&mut self, place: Place, message: impl Into<String>) {
        let message = message.into();
        if self.warnings.len() < MAX_WARNINGS || self.warnings.contains_key(&message) {
            self.warnings.entry(message).or_insert((place, 0)).1 += 1;
        } else {
            self.unlisted += 1;
        }
    }

    /// The warnings as lines of text, in file order.
    pub(crate) fn into_warnings(self) -> Vec<String> {
        let mut warnings: Vec<_> = self.warnings.into_iter().collect();
        warnings.sort_by_key(|warning| warning.1.0);
        let mut lines = Vec::new();
        for (message, (place, count)) in warnings {
            lines.push(match count {
                1 => format!("{place}: {message}"),
                _ => format!("{place}: {message} ({count} times in all)"),
            });
        }
        if self.unlisted > 0 {
            lines.push(format!("{} more warnings", self.unlisted));
        }
        lines
    }

    /// Starts a patch that has the materials and SPECIAL texts of `outer`.
    pub(crate) fn inherit(&mut self, place: Place, outer: &Patch) -> Result<Patch> {
        let names = [&outer.front, &outer.back].into_iter().filter_map(|side| match side {
            MaterialRef::Named(name) => Some(name),
            _ => None,
        });
        let texts = names.chain(&outer.special.0);
        self.inherited_bytes += texts.map(|text| text.len() + size_of::<String>()).sum::<usize>();
        if self.inherited_bytes > MAX_INHERITED_BYTES {
            return Err(place.error("patches that inherit too much text", "at most 64 MiB in all"));
        }
        let (front, back, special) =
            (outer.front.clone(), outer.back.clone(), outer.special.clone());
        Ok(Patch { front, back, special, ..Patch::default() })
    }

    pub(crate) fn front(&mut self, place: Place, material: MaterialRef) -> MaterialRef {
        if material != MaterialRef::AsFront {
            return material;
        }
        self.warn(place, "a front material refers to itself, so the default was used");
        MaterialRef::Default
    }

    pub(crate) fn scale(&mut self, place: Place, scale: f32) -> Option<f32> {
        if scale <= 0.0 {
            self.warn(place, format!("ignored the scale {scale}, expected more than 0"));
        }
        (scale > 0.0).then_some(scale)
    }

    pub(crate) fn special(&mut self, place: Place, text: String, into: &mut Special) {
        let one = Special(vec![text]);
        if one.numbers_after("SCROLL").is_some() && one.scroll().is_none() {
            self.warn(
                place,
                format!(
                    "ignored {}, expected four numbers within {LARGEST_SCROLL:e} of 0",
                    quote(&one.0[0])
                ),
            );
        }
        into.0.extend(one.0);
    }

    /// Warns about a primitive that may be drawn wrongly, or whose vertices look as if they were
    /// misread.
    pub(crate) fn check(&mut self, place: Place, primitive: &Primitive) {
        let vertices = &primitive.vertices;
        match &primitive.shape {
            Shape::Line => self.warn(place, "a line is not drawn, because it has no triangles"),
            Shape::Faces(faces) if faces.is_empty() => self.warn(place, "a pmesh has no faces"),
            Shape::Faces(_) => {}
            _ if vertices.positions.len() < 3 => {
                self.warn(place, "a polygon or strip has fewer than three vertices");
            }
            Shape::PolyStrip => self.warn(place, "read a polystrip as a strip; it may be a fan"),
            _ => {}
        }
        let is_odd = |normal: &&[f32; 3]| {
            let squared: f32 = normal.iter().map(|part| part * part).sum();
            !(0.8..1.25).contains(&squared)
        };
        if vertices.normals.iter().filter(is_odd).count() * 2 > vertices.normals.len() {
            self.warn(place, "most normals are not of unit length; the vertices may be misread");
        }
        if vertices.positions.as_flattened().iter().any(|x| x.is_subnormal() || x.abs() > 1e12) {
            self.warn(place, "a position is absurdly large or small; the vertices may be misread");
        }
    }
}

pub(crate) fn add_loose_patches(lods: &mut Vec<Lod>, patches: Vec<Patch>) {
    if !patches.is_empty() {
        lods.push(Lod { patches, ..Lod::default() });
    }
}

pub(crate) fn index(place: Place, index: u64, pool: usize) -> Result<u32> {
    u32::try_from(index).ok().filter(|_| index < pool as u64).ok_or_else(|| {
        place.error(
            format!("the vertex index {index}"),
            format!("one below {pool}, the pool's size"),
        )
    })
}
