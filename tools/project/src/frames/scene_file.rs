//! Scene files are plain lists of draws. They serve to compare our rasterizer with others.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use warpkit_effects::{Effect, Settings};
use warpkit_raster::{Cull, Draw, Filter, Renderer, Texture};
use warpkit_scene::{Blend, Image, Wrap};

use crate::frames::render::{Canvas, FrameDrawer, Size};

const FORMAT_VERSION: u32 = 1;
const MAX_TRIANGLES: usize = 4_000_000;
const MAX_TEXTURE_PIXELS: usize = 1 << 26;
const WARM_UP_FRAMES: u32 = 3;

#[derive(Deserialize)]
struct Stored {
    version: Option<u32>,
    width: u32,
    height: u32,
    clear: [u8; 3],
    draws: Vec<StoredDraw>,
}

#[derive(Deserialize)]
struct StoredDraw {
    positions: Vec<f32>,
    uvs: Vec<f32>,
    indices: Vec<u32>,
    matrix: [f32; 16],
    texture: String,
    filter: StoredFilter,
    wrap: Wrap,
    cull: StoredCull,
    blend: StoredBlend,
    depth_write: bool,
    uv_offset: [f32; 2],
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredFilter {
    Nearest,
    Bilinear,
    Trilinear,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredCull {
    None,
    Cw,
    Ccw,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredBlend {
    Opaque,
    Alpha,
    Additive,
}

impl StoredDraw {
    fn check(&self) -> Result<()> {
        let (numbers, count) = (self.positions.len(), self.positions.len() / 3);
        ensure!(
            numbers % 3 == 0,
            "found {numbers} numbers in positions, expected three for each vertex"
        );
        ensure!(
            self.uvs.len() == 2 * count,
            "found {} numbers in uvs, expected {}",
            self.uvs.len(),
            2 * count
        );
        ensure!(
            self.indices.len().is_multiple_of(3),
            "found {} indices, expected three for each triangle",
            self.indices.len()
        );
        let stray = self.indices.iter().find(|&&index| index as usize >= count);
        stray.map_or(Ok(()), |index| {
            anyhow::bail!("found the index {index}, expected one below {count}")
        })
    }
}

/// A scene file that has been read. docs/commands.md describes the format.
pub struct SceneFile {
    size: Size,
    stored: Stored,
    textures: BTreeMap<String, Texture>,
    files: Vec<PathBuf>,
}

impl SceneFile {
    /// Whether the file starts as a JSON object does, or is at least called `.json`.
    pub fn is_at(path: &Path) -> bool {
        let mut start = Vec::new();
        let read = path.is_file()
            && std::fs::File::open(path)
                .and_then(|file| file.take(256).read_to_end(&mut start))
                .is_ok();
        let is_named =
            path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
        read && (is_named || warpkit_text::decode_old(&start).trim_start().starts_with('{'))
    }

    /// Reads a scene file and its textures.
    pub fn load(path: &Path) -> Result<Self> {
        let text = crate::files::text::read(path)?;
        Self::parse(&text, path)
            .with_context(|| format!("{} is not a valid scene file", path.display()))
    }

    fn parse(text: &str, path: &Path) -> Result<Self> {
        let stored: Stored = serde_json::from_str(text)?;
        crate::files::text::check_version(stored.version.unwrap_or(1), FORMAT_VERSION)?;
        let triangles: usize = stored.draws.iter().map(|draw| draw.indices.len() / 3).sum();
        ensure!(triangles <= MAX_TRIANGLES, "it is past the limit of {MAX_TRIANGLES} triangles");
        let mut pixels = 0;
        let (mut textures, mut files) = (BTreeMap::new(), vec![path.to_owned()]);
        for (number, draw) in stored.draws.iter().enumerate() {
            draw.check().with_context(|| format!("draw {number}"))?;
            if !textures.contains_key(&draw.texture) {
                let file = crate::files::text::beside(path, &draw.texture);
                let image = warpkit_compare::load(&file)?;
                pixels += image.pixels().len();
                ensure!(
                    pixels <= MAX_TEXTURE_PIXELS,
                    "it is past the limit of {MAX_TEXTURE_PIXELS} texture pixels"
                );
                textures.insert(draw.texture.clone(), Texture::new(&image)?);
                files.push(file);
            }
        }
        Ok(Self { size: Size::new(stored.width, stored.height)?, stored, textures, files })
    }

    /// The size that the file asks for.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The scene file and its textures.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// Times whole frames: clear, transform, binning, shading and the finished pixels in memory.
    pub fn bench(&self, canvas: Canvas, frames: u32) -> Result<Timing> {
        ensure!(
            (1..=100_000).contains(&frames),
            "{frames} frames are outside the frame count limit of 1 to 100000"
        );
        let (mut drawer, settings) = (FrameDrawer::new(canvas)?, self.settings());
        let (mut wall, mut cpu) = (Vec::new(), Vec::new());
        for frame in 0..WARM_UP_FRAMES + frames {
            let started = (Instant::now(), cpu_time::ProcessTime::try_now()?);
            std::hint::black_box(drawer.draw(self, &settings)?);
            if frame >= WARM_UP_FRAMES {
                wall.push(started.0.elapsed());
                cpu.push(started.1.try_elapsed()?);
            }
        }
        wall.sort();
        cpu.sort();
        let milliseconds = |time: std::time::Duration| time.as_micros() as f64 / 1000.0;
        Ok(Timing {
            renderer: format!(
                "warpkit {} ({})",
                env!("CARGO_PKG_VERSION"),
                Renderer::new()?.level().name()
            ),
            threads: rayon::current_num_threads(),
            size: [canvas.size().width(), canvas.size().height()],
            triangles: self.stored.draws.iter().map(|draw| draw.indices.len() / 3).sum(),
            frames,
            wall_ms_median: milliseconds(wall[wall.len() / 2]),
            wall_ms_min: milliseconds(wall[0]),
            cpu_ms_median: milliseconds(cpu[cpu.len() / 2]),
        })
    }
}

/// What a frame costs.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Timing {
    /// warpkit's version, and the vector instructions that it used.
    pub renderer: String,
    /// How many threads drew.
    pub threads: usize,
    /// The frame's width and height.
    pub size: [u32; 2],
    /// How many triangles the scene has.
    pub triangles: usize,
    /// How many frames were timed.
    pub frames: u32,
    /// The median time of a frame, in milliseconds.
    pub wall_ms_median: f64,
    /// The shortest time of a frame, in milliseconds.
    pub wall_ms_min: f64,
    /// The median processor time of a frame over all threads, in milliseconds.
    pub cpu_ms_median: f64,
}

impl Effect for SceneFile {
    fn settings(&self) -> Settings {
        Settings::timeless()
    }

    fn notes(&self, settings: &Settings) -> Vec<String> {
        let is_later = settings.optional_number("time").is_some_and(|time| time > 0.0);
        Vec::from_iter(is_later.then(|| "the time has no effect on a scene file".into()))
    }

    /// At another size the vertical field of view is kept.
    fn draw(
        &self,
        _: &Settings,
        renderer: &mut Renderer,
        frame: &mut Image,
    ) -> Result<(), warpkit_effects::Error> {
        let Stored { width, height, clear, draws, .. } = &self.stored;
        let squeeze =
            (f64::from(width * frame.height()) / f64::from(height * frame.width())) as f32;
        let draws = draws.iter().map(|stored| {
            let mut draw = Draw::new(
                stored.positions.as_chunks().0,
                stored.uvs.as_chunks().0,
                stored.indices.as_chunks().0,
            );
            draw.matrix = std::array::from_fn(|index| {
                f64::from(stored.matrix[index] * if index % 4 == 0 { squeeze } else { 1.0 })
            });
            draw.texture = self.textures.get(&stored.texture);
            (draw.wrap, draw.depth_write, draw.uv_offset) =
                (stored.wrap, stored.depth_write, stored.uv_offset);
            draw.filter = match stored.filter {
                StoredFilter::Nearest => Filter::Nearest,
                StoredFilter::Bilinear => Filter::Bilinear,
                StoredFilter::Trilinear => Filter::Trilinear,
            };
            draw.cull = match stored.cull {
                StoredCull::None => Cull::None,
                StoredCull::Cw => Cull::Clockwise,
                StoredCull::Ccw => Cull::Anticlockwise,
            };
            draw.blend = match stored.blend {
                StoredBlend::Opaque => Blend::Opaque,
                StoredBlend::Alpha => Blend::Alpha,
                StoredBlend::Additive => Blend::AlphaAdd,
            };
            draw
        });
        Ok(renderer.render(&draws.collect::<Vec<_>>(), *clear, frame)?)
    }
}
