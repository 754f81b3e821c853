//! The sky, the sunlight and the fog, as they change through a day.
//!
//! Times of day are fractions of a day, and angles are in degrees. A heading is measured clockwise
//! from north, which is +Z, so that a heading of 90 is east, which is -X.

mod daylight;
#[cfg(test)]
mod tests;

use serde::Serialize;

pub use daylight::{Daylight, SkyObjectView};

/// Every kind of day, and the calendar that picks one.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Sky {
    /// How the game's clock is divided into days and years.
    pub calendar: Calendar,
    /// The names that the game gives to the times of day.
    pub time_names: Vec<TimeName>,
    /// The kinds of day. There may be none.
    pub days: Vec<Day>,
}

/// The lengths of a day and a year.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Calendar {
    /// How many seconds of the first year had passed when the clock read 0.
    pub clock_offset: f64,
    /// The number of the first year.
    pub first_year: u32,
    /// The length of a day in seconds.
    pub seconds_per_day: f32,
    /// The length of a year in days.
    pub days_per_year: u32,
}

/// A part of the day that has a name.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct TimeName {
    /// The name, such as "Dawnsong".
    pub name: String,
    /// The time of day at which it begins.
    pub begin: f32,
    /// Whether it counts as night.
    pub is_night: bool,
}

/// One kind of day, such as a sunny or a rainy one.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Day {
    /// The name of the weather.
    pub name: String,
    /// What can be in the sky, in the order of drawing.
    pub objects: Vec<SkyObject>,
    /// The light at certain times of the day, in order. Between them it is blended.
    pub keys: Vec<SkyKey>,
}

/// A model in the sky. It is serialized as its name.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[serde(transparent)]
pub struct SkyModel {
    /// The index of the model in the land's models.
    #[serde(skip)]
    pub index: usize,
    /// The name of the model.
    pub name: String,
}

/// Something in the sky, such as its dome, the sun, a layer of clouds or the rain.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct SkyObject {
    /// What is drawn, unless a key names another model.
    pub model: Option<SkyModel>,
    /// The times between which it is shown. If they are equal, it is always shown.
    pub times: [f32; 2],
    /// How far it has risen from the east at those two times.
    pub angles: [f32; 2],
    /// The amount that is added to its UVs each second.
    pub scroll: [f32; 2],
    /// Where and when it is drawn.
    #[serde(flatten)]
    pub placement: SkyPlacement,
}

/// Where and when an object of the sky is drawn.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct SkyPlacement {
    /// Whether it is drawn over the land, and not behind it.
    pub is_in_front: bool,
    /// Whether it is weather, which a player can switch off.
    pub is_weather: bool,
    /// Whether it is hidden while a server replaces the fog.
    pub is_hidden_by_server_fog: bool,
    /// The height at which its origin stays. Without one, its origin is at the eye.
    pub height: Option<f32>,
}

/// The light and the fog at one time of a day.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct SkyKey {
    /// The time of day.
    pub time: f32,
    /// The strength of the sunlight.
    pub sun_brightness: f32,
    /// The heading from which the sunlight comes.
    pub sun_heading: f32,
    /// The angle above the horizon from which the sunlight comes.
    pub sun_pitch: f32,
    /// The colour of the sunlight.
    pub sun_color: [u8; 3],
    /// The strength of the ambient light.
    pub ambient: f32,
    /// The colour of the ambient light.
    pub ambient_color: [u8; 3],
    /// Whether there is fog.
    pub has_fog: bool,
    /// The distance in metres at which the fog begins.
    pub fog_near: f32,
    /// The distance in metres beyond which only fog is seen.
    pub fog_far: f32,
    /// The colour of the fog.
    pub fog_color: [u8; 3],
    /// How the objects of the sky look from this time on.
    pub changes: Vec<SkyChange>,
}

/// What a key changes about one object of the sky. `None` leaves a value as it is.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct SkyChange {
    /// The object's index among those of its day.
    pub object: usize,
    /// The model that is drawn in place of the object's own.
    pub model: Option<SkyModel>,
    /// The heading to which the model is turned.
    pub heading: f32,
    /// How much of what lies behind it shows through, from 0 to 1.
    pub translucency: Option<f32>,
    /// The light that it gives off, from 0 to 1.
    pub luminosity: Option<f32>,
    /// The share of the sunlight that it reflects.
    pub diffuse: Option<f32>,
}

/// A moment in the game's calendar.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Date {
    /// The number of the year.
    pub year: i64,
    /// The day of the year, from 0.
    pub day: u32,
    /// The time of day, as a fraction of the day.
    pub time_of_day: f64,
    /// The index of the kind of day.
    pub day_group: usize,
}

/// Fog that thickens evenly with the distance from the eye.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Fog {
    /// The distance in metres at which the fog begins.
    pub near: f64,
    /// The distance in metres beyond which only fog is seen.
    pub far: f64,
    /// The colour of the fog.
    pub color: [f64; 3],
}

impl Sky {
    /// Returns the date when the game's clock reads this many seconds. If the calendar's days have
    /// no length, it is always the start of the first day.
    pub fn date(&self, clock: f64) -> Date {
        let Calendar { clock_offset, first_year, seconds_per_day, days_per_year } = self.calendar;
        let days = finite_or_zero((clock + clock_offset) / f64::from(seconds_per_day));
        let (whole_days, year_length) = (days.floor() as i64, i64::from(days_per_year.max(1)));
        let year = whole_days.div_euclid(year_length).saturating_add(first_year.into());
        let day = whole_days.rem_euclid(year_length) as u32;
        Date { year, day, time_of_day: fraction(days), day_group: self.day_group(year, day) }
    }

    /// Returns the index of the kind of day that the game picks for a date.
    pub fn day_group(&self, year: i64, day: u32) -> usize {
        let number = (year as u32).wrapping_mul(self.calendar.days_per_year).wrapping_add(day);
        let hash = number.wrapping_mul(0x6A42_FDB2).wrapping_sub(0x7541_E9AE);
        ((u64::from(hash) * self.days.len() as u64) >> 32) as usize
    }

    /// Returns the light and the sky on a kind of day, at a fraction of that day. A kind of day
    /// that does not exist has a plain white light and an empty sky.
    pub fn daylight(&self, day_group: usize, time_of_day: f64) -> Daylight {
        Daylight::of(self.days.get(day_group).unwrap_or(&Day::default()), fraction(time_of_day))
    }
}

fn finite_or_zero(number: f64) -> f64 {
    if number.is_finite() { number } else { 0.0 }
}

/// Returns a number from 0 up to, but not including, 1.
fn fraction(days: f64) -> f64 {
    // For a tiny negative number, the first remainder is rounded up to 1.
    finite_or_zero(days).rem_euclid(1.0) % 1.0
}
