//! Turns pictures and shapes into records, and gives each record its id.

use std::collections::BTreeMap;

use glam::{Quat, Vec3};
use warpkit_dat::records::{
    Bytes, DegradeLevel, Frame, GfxObj, GfxObjDegradeInfo, Pair, Pose, RecordType, RenderSurface,
    Setup, Sphere, Surface,
};
use warpkit_dat::{Id, PixelFormat};

use super::canvas::Canvas;
use super::shape::Shape;
use crate::dat::blocks::one_node;
use crate::dat::surfaces::texture;
use crate::dat::{Records, encoded};

/// The landscape's ids count up from here, clear of the rest of the sample's.
const FIRST_NUMBER: u32 = 0xE000;

/// The top byte of each type's ids.
#[derive(Clone, Copy)]
pub(super) enum Series {
    GfxObj = 0x01,
    Setup = 0x02,
    SurfaceTexture = 0x05,
    RenderSurface = 0x06,
    Surface = 0x08,
    Environment = 0x0D,
    DegradeInfo = 0x11,
    Scene = 0x12,
}

/// A level of detail, and the distance in metres at which it ends.
pub(super) enum Level<'a> {
    Mesh(&'a Shape, f32),
    /// A mesh that turns about its upright axis to face the viewer.
    Billboard(&'a Shape, f32),
}

#[derive(Default)]
pub(super) struct Kit {
    pub records: Records,
    counts: BTreeMap<u32, u32>,
    /// The picture of each Surface, from which billboards are painted.
    pub pictures: BTreeMap<Id, Canvas>,
}

impl Kit {
    pub(super) fn next_id(&mut self, series: Series) -> Id {
        let count = self.counts.entry(series as u32).or_default();
        *count += 1;
        Id((series as u32) << 24 | (FIRST_NUMBER + *count - 1))
    }

    pub(super) fn add(&mut self, id: Id, record: &impl RecordType) -> Id {
        self.records.portal.push(encoded(id, record));
        id
    }

    pub(super) fn add_to_cells(&mut self, id: Id, record: &impl RecordType) {
        self.records.cell.push(encoded(id, record));
    }

    pub(super) fn image(&mut self, canvas: &Canvas, format: PixelFormat) -> Id {
        let mut data = Vec::with_capacity(4 * canvas.texels.len());
        let channels = match format {
            PixelFormat::LANDSCAPE_ALPHA => 3..4,
            PixelFormat::R8G8B8 => 0..3,
            _ => 0..4,
        };
        for texel in &canvas.texels {
            let bytes = [texel.z as u8, texel.y as u8, texel.x as u8, (texel.w * 255.0) as u8];
            data.extend_from_slice(&bytes[channels.clone()]);
        }
        let id = self.next_id(Series::RenderSurface);
        let (width, height) = (canvas.width as u32, canvas.height as u32);
        let (data, palette) = (Bytes(data), Id(0));
        self.add(id, &RenderSurface { id, category: 0, width, height, format, data, palette })
    }

    pub(super) fn texture(&mut self, canvas: &Canvas, format: PixelFormat) -> Id {
        let (image, id) = (self.image(canvas, format), self.next_id(Series::SurfaceTexture));
        self.records.portal.push(texture(id, &[image]));
        id
    }

    pub(super) fn surface(&mut self, canvas: Canvas, flags: u32, luminosity: f32) -> Id {
        let format =
            if flags == Surface::IMAGE { PixelFormat::R8G8B8 } else { PixelFormat::A8R8G8B8 };
        let (texture, id) = (self.texture(&canvas, format), self.next_id(Series::Surface));
        self.pictures.insert(id, canvas);
        self.add(id, &Surface { flags, texture, luminosity, diffuse: 1.0, ..Surface::default() })
    }

    pub(super) fn opaque(&mut self, canvas: Canvas) -> Id {
        self.surface(canvas, Surface::IMAGE, 0.0)
    }

    pub(super) fn clip_map(&mut self, canvas: Canvas) -> Id {
        self.surface(canvas, Surface::CLIP_MAP, 0.0)
    }

    pub(super) fn mesh(&mut self, shape: &Shape) -> Id {
        let id = self.next_id(Series::GfxObj);
        self.add(id, &gfx_obj(id, shape, None))
    }

    /// Returns the mesh of the first level. Beyond the last level nothing is drawn.
    pub(super) fn degrading_mesh(&mut self, levels: &[Level]) -> Id {
        let (info, mut stored) = (self.next_id(Series::DegradeInfo), Vec::new());
        for level in levels {
            let (shape, mode, distance) = match *level {
                Level::Mesh(shape, distance) => (shape, 1, distance),
                Level::Billboard(shape, distance) => (shape, 5, distance),
            };
            let id = self.next_id(Series::GfxObj);
            self.add(id, &gfx_obj(id, shape, stored.is_empty().then_some(info)));
            stored.push(degrade_level(id, mode, distance));
        }
        let nearest = stored[0].gfx_obj;
        stored.push(degrade_level(Id(0), 1, 100_000.0));
        self.add(info, &GfxObjDegradeInfo { id: info, levels: stored.into() });
        nearest
    }

    /// A model whose parts all have its own origin. `finish` may add lights or cylinders.
    pub(super) fn setup(&mut self, parts: &[Id], whole: &Shape, finish: impl Fn(&mut Setup)) -> Id {
        let (id, bounds) = (self.next_id(Series::Setup), whole.sphere());
        let pose = Pose { frames: vec![Frame::default(); parts.len()], ..Pose::default() };
        let mut setup = Setup {
            id,
            parts: parts.to_vec().into(),
            placements: vec![Pair { key: 0, value: pose }].into(),
            height: whole.bounds().1.z,
            radius: bounds.radius,
            sorting_sphere: bounds,
            selection_sphere: bounds,
            ..Setup::default()
        };
        finish(&mut setup);
        self.add(id, &setup)
    }
}

pub(crate) fn degrade_level(gfx_obj: Id, mode: u32, ideal_distance: f32) -> DegradeLevel {
    let (min_distance, max_distance) = (ideal_distance / 2.0, ideal_distance * 2.0);
    DegradeLevel { gfx_obj, mode, min_distance, ideal_distance, max_distance }
}

pub(crate) fn gfx_obj(id: Id, shape: &Shape, degrade_info: Option<Id>) -> GfxObj {
    let (surfaces, solid) = shape.indexed();
    let sphere: Sphere = shape.sphere();
    let mut tree = one_node(b"BPOL", (0..solid.polygons.len() as u16).collect());
    tree.nodes[0].sphere = sphere;
    GfxObj {
        id,
        flags: GfxObj::DRAWING | if degrade_info.is_some() { GfxObj::DEGRADE } else { 0 },
        surfaces: surfaces.into(),
        vertices: solid.vertices,
        sort_centre: sphere.centre,
        polygons: solid.polygons.into(),
        drawing_tree: Some(tree),
        degrade_info,
        ..GfxObj::default()
    }
}

/// The rotation that turns +Y to a heading, which is in degrees clockwise from north.
pub(super) fn turned(heading: f32) -> Quat {
    Quat::from_rotation_z(-heading.to_radians())
}

pub(super) fn frame(origin: Vec3, heading: f32) -> Frame {
    let turn = turned(heading);
    Frame { origin: origin.into(), rotation: [turn.w, turn.x, turn.y, turn.z] }
}

/// Builds a record of a type that other crates cannot write as a struct expression.
pub(crate) fn filled<T: Default>(fill: impl FnOnce(&mut T)) -> T {
    let mut value = T::default();
    fill(&mut value);
    value
}
