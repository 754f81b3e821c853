//! What buildings and furniture are made of.

use glam::{Vec2, Vec3, vec2};
use warpkit_dat::Id;
use warpkit_dat::records::Surface;

use super::canvas::{Canvas, Grain, mix, rgb};
use super::kit::Kit;
use crate::noise::{random, smoothstep};

const SIDE: usize = 128;

/// The Surfaces. One that repeats covers 2 metres.
#[derive(Clone, Copy)]
pub(super) struct Materials {
    pub stone: Id,
    pub sandstone: Id,
    pub flagstones: Id,
    pub timber: Id,
    pub planks: Id,
    pub iron: Id,
    /// White and ochre.
    pub plasters: [Id; 2],
    pub red_tiles: Id,
    pub slates: Id,
    pub thatch: Id,
    pub canvas: Id,
    pub window: Id,
    pub flame: Id,
}

impl Materials {
    pub(super) fn new(kit: &mut Kit, grain: &Grain) -> Self {
        let mut paint =
            |side, color: &dyn Fn(Vec2) -> Vec3| kit.opaque(Canvas::opaque(side, color));
        let streaks = |place: Vec2, stretch: Vec2| grain.at(9, place * stretch);
        let masonry = |place: Vec2, counts, dark, light| {
            let unit = Unit::at(place, counts);
            let joint = smoothstep(0.0, 0.016, unit.inset + 0.012 * grain.at(2, place));
            let level =
                0.2 + 0.5 * unit.shade + 0.3 * grain.at(1, place) + 0.15 * (0.5 - unit.within.y);
            mix(dark, light, level) * (0.6 + 0.4 * joint)
        };
        let shingles = |place: Vec2, dark, light| {
            let Unit { within, shade, .. } = Unit::at(place, vec2(8.0, 6.0));
            let curve = 1.0 - 0.9 * (within.x - 0.5) * (within.x - 0.5);
            let level = 0.2 + 0.55 * shade + 0.3 * grain.at(4, place);
            mix(dark, light, level) * curve * (0.6 + 0.4 * smoothstep(0.0, 0.45, within.y))
        };
        Self {
            stone: paint(SIDE, &|place| masonry(place, vec2(3.0, 6.0), 0x84_7E74, 0xCC_C2AE)),
            sandstone: paint(SIDE, &|place| masonry(place, vec2(2.0, 4.0), 0x98_7044, 0xE4_BC84)),
            flagstones: paint(SIDE, &|place| masonry(place, vec2(2.0, 2.0), 0x6E_645A, 0xB0_A28C)),
            timber: paint(64, &|place| {
                mix(0x3A_2818, 0x68_482C, 0.5 + 0.6 * streaks(place, vec2(1.0, 4.0)))
            }),
            planks: paint(SIDE, &|place| {
                let unit = Unit::at(vec2(place.y, place.x), vec2(1.0, 8.0));
                let level = 0.25 + 0.4 * unit.shade + 0.35 * streaks(place, vec2(6.0, 1.0));
                mix(0x72_4E2C, 0xB8_8C56, level)
                    * (0.55 + 0.45 * smoothstep(0.0, 0.012, unit.inset))
            }),
            iron: paint(8, &|_| rgb(0x30_3036)),
            plasters: [(0xDC_D2BA, 0xFA_F4E4), (0xD4_B47A, 0xF2_DAA4)].map(|(dark, light)| {
                paint(64, &|place| mix(dark, light, 0.6 + 0.4 * grain.at(6, place)))
            }),
            red_tiles: paint(SIDE, &|place| shingles(place, 0x9C_4028, 0xDC_7C4C)),
            slates: paint(SIDE, &|place| shingles(place, 0x4A_5870, 0x84_94AC)),
            thatch: paint(SIDE, &|place| {
                let straw = streaks(place, vec2(9.0, 1.0));
                let course = (place.y * 3.0 + 0.15 * straw + 1.0).fract();
                mix(0x86_6834, 0xDC_BC70, 0.35 + 0.35 * course + 0.45 * straw)
            }),
            canvas: paint(64, &|place| {
                rgb(if (place.x * 4.0).fract() < 0.5 { 0xB8_3430 } else { 0xF4_ECD8 })
            }),
            // Outdoors a lamp lights nothing, so windows and flames glow by themselves.
            window: kit.surface(Canvas::opaque(32, window), Surface::IMAGE, 0.85),
            flame: kit.surface(Canvas::new(32, 32, flame), Surface::CLIP_MAP, 1.0),
        }
    }
}

/// Where a place lies in a pattern of staggered rows, such as bricks.
struct Unit {
    within: Vec2,
    /// The distance to the nearest joint.
    inset: f32,
    /// A random number that the whole unit shares.
    shade: f32,
}

impl Unit {
    fn at(place: Vec2, counts: Vec2) -> Self {
        let row = place.y * counts.y;
        let stagger = 0.5 * row.floor() + 0.25 * random(30, row as u32, 0);
        let column = (place.x * counts.x + stagger) % counts.x;
        let within = vec2(column, row).fract();
        let inset = (within.min(1.0 - within) / counts).min_element();
        Self { within, inset, shade: random(31, row as u32, column as u32) }
    }
}

fn window(place: Vec2) -> Vec3 {
    let pane = ((place - 0.05) / 0.9 * vec2(2.0, 3.0) + 1.0).fract();
    if pane.min(1.0 - pane).min_element() < 0.11 {
        return rgb(0x34_2416);
    }
    mix(0xE8_9C3C, 0xFF_E49C, place.y)
}

fn flame(place: Vec2) -> glam::Vec4 {
    let width = 1.15 * place.y * (1.0 - place.y).sqrt();
    let outward = (place.x - 0.5).abs() / width;
    let color = mix(0xFF_F4B8, 0xFF_7018, outward * 0.8 + 0.9 * (0.7 - place.y));
    color.extend(if outward < 1.0 { 1.0 } else { 0.0 })
}
