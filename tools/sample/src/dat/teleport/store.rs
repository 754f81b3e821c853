//! Collects the records, and numbers those whose retail ids are not known.

use std::collections::BTreeMap;

use glam::{Vec2, vec2};
use warpkit_dat::records::{Bytes, RecordType, RenderSurface, Surface};
use warpkit_dat::{Id, PixelFormat};

use super::colours::{BASE_PALETTE, Ink};
use crate::dat::encoded;
use crate::dat::land::canvas::Canvas;
use crate::dat::land::kit::gfx_obj;
use crate::dat::land::shape::Shape;
use crate::dat::surfaces::texture;

/// Ids count up from here, clear of the rest of the sample's.
const FIRST_NUMBER: u32 = 0xF100;

/// The top byte of each type's ids.
#[derive(Clone, Copy)]
pub(super) enum Series {
    GfxObj = 0x01,
    Animation = 0x03,
    Palette = 0x04,
    SurfaceTexture = 0x05,
    RenderSurface = 0x06,
    Surface = 0x08,
    Wave = 0x0A,
    PalSet = 0x0F,
    DegradeInfo = 0x11,
    Emitter = 0x32,
    Script = 0x33,
}

/// A Surface, and the records behind it.
#[derive(Clone, Copy)]
pub(super) struct Material {
    pub surface: Id,
    pub texture: Id,
    pub image: Id,
}

#[derive(Default)]
pub(super) struct Store {
    pub records: Vec<(Id, Vec<u8>)>,
    counts: BTreeMap<u32, u32>,
}

impl Store {
    pub(super) fn next_id(&mut self, series: Series) -> Id {
        let count = self.counts.entry(series as u32).or_default();
        *count += 1;
        Id((series as u32) << 24 | (FIRST_NUMBER + *count - 1))
    }

    pub(super) fn add(&mut self, id: Id, record: &impl RecordType) -> Id {
        self.records.push(encoded(id, record));
        id
    }

    pub(super) fn mesh(&mut self, shape: &Shape) -> Id {
        let id = self.next_id(Series::GfxObj);
        self.add(id, &gfx_obj(id, shape, None))
    }

    pub(super) fn image(&mut self, canvas: &Canvas) -> Id {
        let mut data = Vec::new();
        for texel in &canvas.texels {
            data.extend([texel.z, texel.y, texel.x, texel.w * 255.0].map(|value| value as u8));
        }
        self.pixels([canvas.width, canvas.height], PixelFormat::A8R8G8B8, data, Id(0))
    }

    /// Adds a Surface that shows a picture at full brightness in any light.
    pub(super) fn luminous(&mut self, [surface, map]: [Id; 2], flags: u32, canvas: &Canvas) -> Id {
        let image = self.image(canvas);
        self.records.push(texture(map, &[image]));
        self.add(surface, &Surface { flags, texture: map, luminosity: 1.0, ..Surface::default() })
    }

    /// The ids for a new Surface and its SurfaceTexture.
    pub(super) fn surface_ids(&mut self) -> [Id; 2] {
        [self.next_id(Series::Surface), self.next_id(Series::SurfaceTexture)]
    }

    /// Paints an indexed picture on the base Palette. Places run from (0, 0) at the bottom left to
    /// (1, 1) at the top right.
    pub(super) fn material(&mut self, size: [usize; 2], paint: impl Fn(Vec2) -> Ink) -> Material {
        let ([width, height], mut data) = (size, Vec::new());
        for row in (0..height).rev() {
            for column in 0..width {
                let place = vec2(column as f32, row as f32) + 0.5;
                data.extend(paint(place / vec2(width as f32, height as f32)).0.to_le_bytes());
            }
        }
        let image = self.pixels(size, PixelFormat::INDEX16, data, BASE_PALETTE);
        let [surface, map] = self.surface_ids();
        self.records.push(texture(map, &[image]));
        // A little light of its own keeps a face readable when it is turned from the sun.
        let lit = Surface { luminosity: 0.15, diffuse: 1.0, ..Surface::default() };
        self.add(surface, &Surface { flags: Surface::IMAGE, texture: map, ..lit });
        Material { surface, texture: map, image }
    }

    fn pixels(&mut self, size: [usize; 2], format: PixelFormat, data: Vec<u8>, palette: Id) -> Id {
        let (id, data) = (self.next_id(Series::RenderSurface), Bytes(data));
        let [width, height] = size.map(|side| side as u32);
        self.add(id, &RenderSurface { id, category: 0, width, height, format, data, palette })
    }
}
