//! Times a view of land, and writes its triangles and textures as a scene file for another renderer.
//!
//! Usage: land_bench SOURCE LAND [SCENE_FOLDER]. It prints the times as JSON. `bench/run.py` calls it.

use std::collections::HashMap;
use std::path::Path;
use std::time::Instant;

use anyhow::{Result, bail};
use serde_json::{Value, json};
use warpkit_effects::{Effect, Landscape};
use warpkit_import::{Asset, Options, Source};
use warpkit_raster::{Cull, Draw, Renderer};
use warpkit_scene::{Blend, Image, Wrap};

const SIZE: [u32; 2] = [1920, 1080];
const FRAMES: usize = 15;

fn main() -> Result<()> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let [source, name, folder @ ..] = &arguments[..] else {
        bail!("usage: land_bench SOURCE LAND [SCENE_FOLDER]");
    };
    let source = Source::open(source, Options::default())?;
    let Asset::Land(area) = source.asset(name)? else { bail!("{name} is not land") };
    let landscape = Landscape::new(source.reader().land(&area)?)?;
    let mut settings = landscape.settings();
    settings.set("view", "ground")?;
    if let [folder] = folder {
        let write = |draws: &[Draw], clear| write_scene(Path::new(folder), draws, clear);
        landscape.with_draws(&settings, SIZE, write)??;
    }

    let (mut renderer, mut frame) = (Renderer::new()?, Image::filled(SIZE[0], SIZE[1], [0; 4]));
    let mut times = Vec::new();
    for _ in 0..FRAMES {
        let started = Instant::now();
        landscape.draw(&settings, &mut renderer, &mut frame)?;
        times.push(started.elapsed().as_secs_f64() * 1000.0);
    }
    times.sort_by(f64::total_cmp);
    let (draws, triangles) = landscape.with_draws(&settings, SIZE, |draws, _| {
        (draws.len(), draws.iter().map(|draw| draw.triangles.len()).sum::<usize>())
    })?;
    println!(
        "{}",
        json!({ "wall_ms_median": times[FRAMES / 2], "draws": draws, "triangles": triangles })
    );
    Ok(())
}

/// All the triangles that share a texture and a state. The other renderer gets them as one draw,
/// which is the best case for it.
#[derive(Default)]
struct Batch {
    state: Value,
    positions: Vec<f32>,
    uvs: Vec<f32>,
    indices: Vec<u32>,
}

impl Batch {
    /// Stores each vertex as its x, y and w in clip space, so that draws can share a matrix.
    fn add(&mut self, draw: &Draw) {
        let first = (self.positions.len() / 3) as u32;
        for (position, uv) in draw.positions.iter().zip(draw.uvs) {
            let ([x, y, z], m) = (position.map(f64::from), &draw.matrix);
            let row =
                |row: usize| (m[row] * x + m[row + 4] * y + m[row + 8] * z + m[row + 12]) as f32;
            self.positions.extend([0, 1, 3].map(row));
            self.uvs.extend([0, 1].map(|axis| uv[axis] + draw.uv_offset[axis]));
        }
        self.indices.extend(draw.triangles.as_flattened().iter().map(|index| first + index));
    }
}

fn state_of(draw: &Draw, texture: usize) -> Value {
    // The sky's z is all but equal to its w. Everything else gets a near plane at 0.1.
    let is_sky = [2, 6, 10].iter().all(|&at| (draw.matrix[at] - draw.matrix[at + 1]).abs() < 1e-9);
    let (z_per_w, z_offset) = if is_sky { (0.999_999, 0.0) } else { (0.999_99, -0.2) };
    json!({
        "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, z_per_w, 1, 0, 0, z_offset, 0],
        "texture": format!("{texture}.png"),
        "filter": "trilinear",
        "wrap": if draw.wrap == Wrap::Repeat { "repeat" } else { "clamp" },
        "cull": match draw.cull {
            Cull::None => "none",
            Cull::Clockwise => "cw",
            Cull::Anticlockwise => "ccw",
        },
        "alpha_cutoff": draw.alpha_cutoff,
        "blend": match draw.blend {
            Blend::Opaque => "opaque",
            Blend::Add | Blend::AlphaAdd => "additive",
            _ => "alpha",
        },
        "depth_write": draw.depth_write,
        "uv_offset": [0, 0],
    })
}

fn write_scene(folder: &Path, draws: &[Draw], clear: [u8; 3]) -> Result<()> {
    std::fs::create_dir_all(folder)?;
    let (mut textures, mut places) = (HashMap::new(), HashMap::new());
    let mut batches: Vec<Batch> = Vec::new();
    for draw in draws {
        let count = textures.len();
        let texture = *textures.entry(draw.texture.map(std::ptr::from_ref)).or_insert(count);
        if texture == count {
            let image = draw.texture.map_or(Image::filled(1, 1, [255; 4]), |it| it.to_image());
            std::fs::write(folder.join(format!("{texture}.png")), warpkit_export::png(&image)?)?;
        }
        let state = state_of(draw, texture);
        let place = *places.entry(state.to_string()).or_insert(batches.len());
        if place == batches.len() {
            batches.push(Batch { state, ..Batch::default() });
        }
        batches[place].add(draw);
    }
    let draws = batches.into_iter().map(|Batch { mut state, positions, uvs, indices }| {
        (state["positions"], state["uvs"], state["indices"]) =
            (json!(positions), json!(uvs), json!(indices));
        state
    });
    let draws = Value::from_iter(draws);
    let scene = json!({ "width": SIZE[0], "height": SIZE[1], "clear": clear, "draws": draws });
    Ok(std::fs::write(folder.join("scene.json"), scene.to_string())?)
}
