//! Random scenes give the same bytes at every vector level and thread count, in every build and on
//! every processor.

use warpkit_raster::{Cull, Draw, Filter, Fog, Level, Renderer, Texture};
use warpkit_scene::{Blend, Image, Wrap};

const SCENES: u64 = 150;
/// Of all the scenes' frames. It ties debug to release, and one architecture to another. If it
/// changes, so do users' goldens.
const CHECKSUM: u64 = 0xBD60_CB1D_239D_E76A;
/// The same, with fog and anisotropic filtering.
const OUTDOOR_CHECKSUM: u64 = 0xDAFE_6C3F_A4E1_04DC;

/// SplitMix64. A crate's generator may change with its version, and the checksum with it.
struct Random(u64);

impl Random {
    fn below(&mut self, limit: u32) -> u32 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        ((mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB) >> 32) as u32 % limit
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u32) as usize]
    }

    /// Mostly within ±`reach`, and now and then a number that breaks arithmetic.
    fn number(&mut self, reach: f32) -> f32 {
        match self.below(50) {
            0 => self.pick(&[
                f32::NAN,
                f32::INFINITY,
                f32::MIN,
                f32::MAX,
                1e-42,
                -0.0,
                1e9,
                -3e4,
                1.0,
                -1.0,
            ]),
            _ => (self.below(20_001) as f32 / 10_000.0 - 1.0) * reach,
        }
    }
}

struct Mesh {
    positions: Vec<[f32; 3]>,
    uvs: Vec<[f32; 2]>,
    triangles: Vec<[u32; 3]>,
    texture: Texture,
}

fn mesh(random: &mut Random) -> Mesh {
    // The many small triangles are enough to be binned by several threads.
    let (count, size) =
        random.pick(&[(8, 2.0), (8, 50.0), (40, 0.5), (40, 1.0), (300, 0.1), (9000, 0.02)]);
    let repeats = random.pick(&[0.1, 1.0, 30.0]);
    let mut positions = Vec::new();
    for _ in 0..count {
        let centre = [0; 3].map(|_| random.number(1.2));
        positions.extend([0; 3].map(|_| centre.map(|part| part + random.number(size))));
    }
    let uvs = positions.iter().map(|_| [0; 2].map(|_| random.number(repeats))).collect();
    let triangles = (0..count)
        .map(|index| [0, 1, random.pick(&[2, 2, 2, 2, 2, 1])].map(|corner| 3 * index + corner))
        .collect();
    let (width, height) = (1 + random.below(300), 1 + random.below(40));
    let image = Image::from_fn(width, height, |_, _| random.below(u32::MAX).to_le_bytes());
    Mesh { positions, uvs, triangles, texture: Texture::new(&image).unwrap() }
}

fn draw<'a>(random: &mut Random, mesh: &'a Mesh) -> Draw<'a> {
    use Blend::{Add, Alpha, AlphaAdd, InverseAlpha, InverseAlphaAdd, Opaque, Premultiplied};
    let mut draw = Draw::new(&mesh.positions, &mesh.uvs, &mesh.triangles);
    let perspective = random.pick(&[0.0, 0.3, 1.5]);
    [3, 7, 11].into_iter().for_each(|index| draw.matrix[index] = random.number(perspective).into());
    if random.pick(&[false, true]) {
        draw.colors = mesh.uvs.iter().map(|_| [0; 4].map(|_| 0.7 + random.number(0.4))).collect();
    }
    let tint = [0; 4].map(|_| 0.7 + random.number(0.4));
    draw.tint = random.pick(&[[1.0; 4], tint]);
    draw.texture =
        random.pick(&[Some(&mesh.texture), Some(&mesh.texture), Some(&mesh.texture), None]);
    draw.filter =
        random.pick(&[Filter::Nearest, Filter::Bilinear, Filter::Trilinear, Filter::Trilinear]);
    draw.wrap = random.pick(&[Wrap::Repeat, Wrap::Clamp]);
    draw.cull = random.pick(&[Cull::None, Cull::Clockwise, Cull::Anticlockwise]);
    draw.blend =
        random.pick(&[Opaque, Alpha, InverseAlpha, Premultiplied, Add, AlphaAdd, InverseAlphaAdd]);
    draw.alpha_cutoff = random.pick(&[0, 0, 100]);
    draw.depth_write = random.pick(&[false, true]);
    draw
}

#[test]
fn random_scenes_give_the_same_bytes_everywhere() {
    let checksum = checksum_of_scenes(|_, _| {});
    assert_eq!(checksum, CHECKSUM, "{checksum:#018X}");
}

#[test]
fn fog_and_anisotropy_give_the_same_bytes_everywhere() {
    let checksum = checksum_of_scenes(|random, draw| {
        let mut fog = Fog::default();
        fog.eye = [0; 3].map(|_| random.number(1.0));
        fog.scale = [0; 3].map(|_| 1.0 + random.number(0.5));
        (fog.near, fog.far) = (0.7 + random.number(0.7), 2.0 + random.number(1.5));
        fog.color = [0; 3].map(|_| 0.5 + random.number(0.6));
        draw.fog = random.pick(&[Some(fog), Some(fog), None]);
        draw.anisotropy = random.pick(&[1, 2, 5, 16]);
        draw.max_mip_levels = random.pick(&[None, None, Some(1), Some(3)]);
        if random.below(4) == 0 {
            draw.clockwise_colors =
                draw.uvs.iter().map(|_| [0; 4].map(|_| 0.7 + random.number(0.4))).collect();
        }
        if random.below(2) == 0 {
            draw.blend = Blend::Opaque;
        }
    });
    assert_eq!(checksum, OUTDOOR_CHECKSUM, "{checksum:#018X}");
}

#[test]
fn the_order_of_vertices_and_the_split_into_draws_change_nothing() {
    const SIDE: u32 = 90;
    let random = &mut Random(1);
    let place = |index: u32| [index % SIDE, index / SIDE].map(|part| part as f32 / 40.0 - 1.1);
    let positions: Vec<[f32; 3]> = (0..SIDE * SIDE)
        .map(place)
        .map(|[x, y]| [x + random.number(0.03), y, random.number(0.9)])
        .collect();
    let uvs: Vec<[f32; 2]> = positions.iter().map(|_| [0; 2].map(|_| random.number(1.0))).collect();
    let cells = (0..SIDE * (SIDE - 1)).filter(|index| index % SIDE < SIDE - 1);
    let triangles: Vec<[u32; 3]> = cells
        .flat_map(|at| [[at, at + 1, at + SIDE], [at + 1, at + SIDE + 1, at + SIDE]])
        .collect();
    let texture = mesh(random).texture;
    let render = |draws: &[Draw]| {
        let mut draws = draws.to_vec();
        for draw in &mut draws {
            (draw.texture, draw.blend, draw.alpha_cutoff) = (Some(&texture), Blend::Alpha, 100);
        }
        let mut frame = Image::filled(700, 70, [0; 4]);
        Renderer::new().unwrap().render(&draws, [0; 3], &mut frame).unwrap();
        frame
    };
    let expected = render(&[Draw::new(&positions, &uvs, &triangles)]);
    assert!(expected.pixels().iter().filter(|pixel| pixel[0] > 0).count() > 20_000);

    // Each of these draws uses a few vertices that lie far apart, and has an empty one after it.
    let parts = triangles.chunks(7).flat_map(|part| [part, &[]]);
    let parts: Vec<Draw> = parts.map(|part| Draw::new(&positions, &uvs, part)).collect();
    assert!(render(&parts) == expected);

    let corners = || triangles.as_flattened().iter().map(|&index| index as usize);
    let own_positions: Vec<_> = corners().map(|index| positions[index]).collect();
    let own_uvs: Vec<_> = corners().map(|index| uvs[index]).collect();
    let unshared: Vec<_> =
        (0..triangles.len() as u32).map(|at| [3 * at, 3 * at + 1, 3 * at + 2]).collect();
    assert!(render(&[Draw::new(&own_positions, &own_uvs, &unshared)]) == expected);
}

#[test]
fn shortcuts_change_nothing() {
    for seed in 0..SCENES {
        let random = &mut Random(seed);
        let mut meshes = [0; 3].map(|_| mesh(random));
        for mesh in &mut meshes {
            // Clear and solid patches let whole vectors fail or pass an alpha test.
            let alphas = [0; 16].map(|_| random.pick(&[0, 0, 99, 100, 200, 255]));
            let image = Image::from_fn(1 + random.below(200), 64, |x, y| {
                let [red, green, blue, _] = random.below(u32::MAX).to_le_bytes();
                [red, green, blue, alphas[(x / 50 + y / 16 * 4) as usize]]
            });
            mesh.texture = Texture::new(&image).unwrap();
            mesh.triangles.truncate(40);
        }
        let mut draws: Vec<Draw> = meshes.iter().map(|mesh| draw(random, mesh)).collect();
        for draw in &mut draws {
            let mut fog = Fog::default();
            (fog.near, fog.far) = random.pick(&[(0.5, 2.0), (100.0, 200.0)]);
            draw.fog = Some(fog);
            draw.alpha_cutoff = random.pick(&[0, 0, 1, 100, 200, 255]);
        }
        let render = |mut renderer: Renderer| {
            let mut frame = Image::filled(300, 200, [0; 4]);
            renderer.render(&draws, [20, 40, 60], &mut frame).unwrap();
            frame
        };
        let general = Renderer::new().unwrap().without_shortcuts();
        assert!(render(Renderer::new().unwrap()) == render(general), "seed {seed}");
    }
}

#[test]
fn tiny_triangles_look_the_same_in_groups_and_one_by_one() {
    const SIDE: u32 = 60;
    for seed in 0..SCENES {
        let random = &mut Random(seed);
        // A crumpled sheet overlaps itself, and its corners often lie exactly on samples.
        let (step, crumple) = (random.pick(&[1.0, 2.5, 4.0, 7.5]), random.pick(&[0.0, 1.0, 4.0]));
        let mut sheet = mesh(random);
        sheet.positions = Vec::from_iter((0..SIDE * SIDE).map(|index| {
            let [x, y] = [index % SIDE, index / SIDE].map(|part| part as f32 * step + 0.5);
            let [x, y] = [x, y].map(|part| (part + random.number(crumple)) / 64.0 - 1.0);
            [x, y, random.pick(&[0.0, 0.0, 0.5, -0.5])]
        }));
        sheet.uvs = (0..SIDE * SIDE).map(|_| [0; 2].map(|_| random.number(0.2))).collect();
        if seed % 4 != 0 {
            // Vertices are completed all at once only if all of them are finite.
            sheet.uvs.iter_mut().flatten().filter(|uv| !uv.is_finite()).for_each(|uv| *uv = 0.0);
        }
        let cells = (0..SIDE * (SIDE - 1)).filter(|index| index % SIDE < SIDE - 1);
        sheet.triangles = cells
            .flat_map(|at| [[at, at + 1, at + SIDE], [at + 1, at + SIDE + 1, at + SIDE]])
            .collect();
        let mut draws = [0; 2].map(|_| draw(random, &sheet));
        for draw in &mut draws {
            let mut fog = Fog::default();
            fog.far = 2.0;
            draw.fog = random.pick(&[Some(fog), None]);
            draw.colors.to_mut().iter_mut().flatten().for_each(|part| *part = part.abs().min(1.0));
            (draw.blend, draw.alpha_cutoff) = (Blend::Opaque, 0);
        }
        let samples = random.pick(&[1, 1, 3]);
        let render = |mut renderer: Renderer| {
            let mut frame = Image::filled(128 / samples, 128 / samples, [0; 4]);
            renderer.set_samples(samples).unwrap();
            renderer.render(&draws, [20, 40, 60], &mut frame).unwrap();
            frame
        };
        let expected = render(Renderer::new().unwrap().without_shortcuts());
        for level in Level::available() {
            assert!(render(Renderer::with_level(level)) == expected, "seed {seed} at {level:?}");
        }
    }
}

/// Draws every scene in every way, after `adjust` has changed each of its draws.
fn checksum_of_scenes(adjust: impl Fn(&mut Random, &mut Draw)) -> u64 {
    let pools = [1, 2, 5]
        .map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    // Kept from scene to scene, so that anything carried over would show.
    let mut renderers: Vec<Renderer> =
        Level::available().into_iter().map(Renderer::with_level).collect();
    println!("levels: {:?}", Level::available());
    let (mut checksum, mut drawn) = (0u64, 0);
    for seed in 0..SCENES {
        let random = &mut Random(seed);
        let meshes: Vec<Mesh> = (0..=random.below(4)).map(|_| mesh(random)).collect();
        let mut draws: Vec<Draw> = meshes.iter().map(|mesh| draw(random, mesh)).collect();
        for draw in &mut draws {
            adjust(random, draw);
        }
        let (width, height, samples) =
            (1 + random.below(200), 1 + random.below(150), random.pick(&[1, 1, 1, 2, 3]));
        let render = |renderer: &mut Renderer| {
            let mut frame = Image::filled(width, height, [0; 4]);
            renderer.set_samples(samples).unwrap();
            renderer.render(&draws, [20, 40, 60], &mut frame).unwrap();
            frame
        };
        let expected = render(&mut Renderer::with_level(Level::Scalar).without_shortcuts());
        for (renderer, pool) in
            (0..renderers.len()).flat_map(|renderer| pools.iter().map(move |pool| (renderer, pool)))
        {
            let renderer = &mut renderers[renderer];
            assert!(
                pool.install(|| render(renderer)) == expected,
                "seed {seed} at {:?}",
                renderer.level()
            );
        }
        drawn += u64::from(expected.pixels().iter().any(|&pixel| pixel != [20, 40, 60, 255]));
        let bytes = expected.pixels().as_flattened().iter();
        checksum = bytes
            .fold(checksum, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3));
    }
    assert!(drawn > SCENES * 9 / 10, "only {drawn} scenes show anything");
    checksum
}
