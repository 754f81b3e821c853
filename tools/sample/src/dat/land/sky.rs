//! The kinds of day, and how their light, their fog and their sky change with the hour.
//!
//! A mesh cannot blend into another, so the sky is a stack of domes that fade in and out.

use glam::{Quat, Vec3};
use warpkit_dat::Id;
use warpkit_dat::records::{Color, Sky, SkyDay, SkyKey, SkyObject, SkyOverride};

use super::canvas::{mix, rgb};
use super::heavens::{DAY, Heavens, NIGHT, OVERCAST, SUNRISE, TWILIGHT};
use super::kit::filled;

/// The hours between which the sun is shown, and its angle at each.
const SUN_HOURS: [f32; 2] = [4.5, 19.5];
const SUN_ANGLES: [f32; 2] = [0.0, 180.0];
/// The properties of weather that is drawn after the land, around the eye.
const WEATHER: u32 = 1 | 4 | 8;

/// The light of a clear day at one hour.
struct Moment {
    hour: f32,
    /// The strength and the colour of the sunlight, or of the moonlight.
    sun: (f32, u32),
    ambient: (f32, u32),
    /// How opaque the twilight's dome and the day's dome are.
    twilight: f32,
    day: f32,
}

const MIDNIGHT: Moment = Moment {
    hour: 0.0,
    sun: (0.26, 0xA8_C0FF),
    ambient: (0.3, 0x84_98F0),
    twilight: 0.0,
    day: 0.0,
};
const DAWN: Moment = Moment {
    hour: 6.25,
    sun: (0.85, 0xFF_C484),
    ambient: (0.56, 0xD0_CCF0),
    twilight: 1.0,
    day: 0.0,
};
const MORNING: Moment = Moment {
    hour: 8.5,
    sun: (0.7, 0xFF_ECC8),
    ambient: (0.54, 0xDC_E6FF),
    twilight: 1.0,
    day: 1.0,
};
const MOMENTS: [Moment; 9] = [
    MIDNIGHT,
    Moment { hour: 4.5, ..MIDNIGHT },
    DAWN,
    MORNING,
    Moment { hour: 12.0, sun: (0.66, 0xFF_F6E0), ..MORNING },
    Moment { hour: 16.0, sun: (0.72, 0xFF_E4B4), ..MORNING },
    Moment { hour: 18.0, sun: (0.9, 0xFF_B468), ambient: (0.54, 0xD4_C8E8), ..DAWN },
    Moment {
        hour: 19.5,
        sun: (0.2, 0xC0_98C8),
        ambient: (0.36, 0x9C_94E8),
        twilight: 0.3,
        day: 0.0,
    },
    Moment { hour: 21.0, ..MIDNIGHT },
];

struct Weather {
    name: &'static str,
    /// From 0 for a clear sky to 1 for one that hides the sun.
    gloom: f32,
    /// The distances at which the fog begins and becomes complete.
    fog: [f32; 2],
    has_rain: bool,
}

const WEATHERS: [Weather; 3] = [
    Weather { name: "Sunny", gloom: 0.0, fog: [90.0, 2400.0], has_rain: false },
    Weather { name: "Cloudy", gloom: 0.55, fog: [60.0, 1400.0], has_rain: false },
    Weather { name: "Rainy", gloom: 1.0, fog: [10.0, 700.0], has_rain: true },
];

/// The objects of every day, in the order of drawing. Rain comes after them.
#[derive(Clone, Copy)]
enum Layer {
    Night,
    Stars,
    Twilight,
    Day,
    Overcast,
    Sun,
    EveningMoon,
    MorningMoon,
    Clouds,
}

pub(super) fn sky(heavens: &Heavens) -> Sky {
    filled(|sky: &mut Sky| {
        (sky.update_seconds, sky.light_update_seconds) = (1.0, 15.0);
        sky.days = WEATHERS.iter().map(|weather| day(heavens, weather)).collect();
    })
}

fn day(heavens: &Heavens, weather: &Weather) -> SkyDay {
    let still = |model: Id| filled(|object: &mut SkyObject| object.model = model);
    let passing = |model, hours: [f32; 2], angles: [f32; 2]| {
        let mut object = still(model);
        [object.begin_time, object.end_time] = hours.map(|hour| hour / 24.0);
        [object.begin_angle, object.end_angle] = angles;
        object
    };
    let mut clouds =
        still(if weather.gloom > 0.0 { heavens.heavy_clouds } else { heavens.light_clouds });
    clouds.uv_speed = [0.002, 0.0008];
    let mut objects =
        [heavens.night, heavens.stars, heavens.twilight, heavens.day, heavens.overcast]
            .map(still)
            .to_vec();
    objects.extend([
        passing(heavens.sun, SUN_HOURS, SUN_ANGLES),
        // A span cannot wrap round midnight, and it does not include its own beginning.
        passing(heavens.moon, [18.5, 24.0], [0.0, 90.0]),
        passing(heavens.moon, [-0.01, 5.5], [90.0, 180.0]),
        clouds,
    ]);
    if weather.has_rain {
        let mut rain = still(heavens.rain);
        (rain.uv_speed, rain.properties) = ([0.0, 3.5], WEATHER);
        objects.push(rain);
    }
    filled(|day: &mut SkyDay| {
        (day.chance, day.name, day.objects) = (5.0, weather.name.into(), objects.into());
        day.keys = MOMENTS.iter().map(|moment| key(moment, weather)).collect();
    })
}

fn key(moment: &Moment, weather: &Weather) -> SkyKey {
    let gloom = weather.gloom;
    let overcast = gloom * (0.08 + 0.5 * moment.twilight + 0.42 * moment.day);
    let horizon = mix(NIGHT[0], TWILIGHT[0], moment.twilight).lerp(rgb(DAY[0]), moment.day);
    let dulled = |packed| color(mix(packed, 0xD8_DCE4, 0.6 * overcast));
    filled(|key: &mut SkyKey| {
        key.begin = moment.hour / 24.0;
        (key.sun_heading, key.sun_pitch) = sunlight(moment.hour);
        (key.sun_brightness, key.sun_color) =
            (moment.sun.0 * (1.0 - 0.75 * gloom), dulled(moment.sun.1));
        (key.ambient_level, key.ambient_color) =
            (moment.ambient.0 + 0.08 * overcast, dulled(moment.ambient.1));
        [key.fog_near, key.fog_far] = weather.fog;
        (key.fog, key.fog_color) = (1, color(horizon.lerp(rgb(OVERCAST[0]), overcast)));
        let opacities = [
            (Layer::Night, 1.0),
            (Layer::Stars, (1.0 - moment.twilight) * (1.0 - gloom)),
            (Layer::Twilight, moment.twilight),
            (Layer::Day, moment.day),
            (Layer::Overcast, overcast),
            (Layer::Sun, moment.twilight * (1.0 - gloom)),
            (Layer::EveningMoon, 1.0 - gloom),
            (Layer::MorningMoon, 1.0 - gloom),
            (Layer::Clouds, 0.55 + 0.45 * moment.twilight),
        ];
        key.overrides =
            opacities.into_iter().map(|(layer, opacity)| change(moment, layer, opacity)).collect();
    })
}

fn change(moment: &Moment, layer: Layer, opacity: f32) -> SkyOverride {
    filled(|change: &mut SkyOverride| {
        (change.object, change.transparency) = (layer as u32, 100.0 * (1.0 - opacity));
        match layer {
            Layer::Twilight if moment.hour >= 12.0 => change.heading = 180.0,
            Layer::Clouds => change.luminosity = 1.0 + 14.0 * moment.twilight,
            _ => {}
        }
    })
}

/// The heading and the pitch of the light. It follows the sun's mesh, or stays south at night.
fn sunlight(hour: f32) -> (f32, f32) {
    let share = (hour - SUN_HOURS[0]) / (SUN_HOURS[1] - SUN_HOURS[0]);
    if !(0.0..=1.0).contains(&share) {
        return (180.0, 35.0);
    }
    let angle = SUN_ANGLES[0] + share * (SUN_ANGLES[1] - SUN_ANGLES[0]);
    let towards = Quat::from_rotation_y(-angle.to_radians()) * SUNRISE;
    let heading = 180.0 + libm::atan2f(-towards.x, -towards.y).to_degrees();
    (heading, libm::asinf(towards.z).to_degrees().max(20.0))
}

pub(super) fn color(rgb: Vec3) -> Color {
    Color::from_rgba([rgb.x as u8, rgb.y as u8, rgb.z as u8, 255])
}
