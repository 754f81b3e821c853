//! The sky, the sunlight and the fog, as they change through a day.

/// Every kind of day, and the calendar that picks one.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Sky {
    /// The kinds of day. There may be none.
    pub days: Vec<Day>,
}

/// One kind of day, such as a sunny or a rainy one.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Day {
    /// The name of the weather.
    pub name: String,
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

/// The light, the fog and the sky's objects at one moment. Colours run from 0 to 1.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Daylight {
    /// The direction towards the sun, in a scene's axes. Its length is the sun's brightness.
    pub sun: [f64; 3],
    /// The colour of the sunlight.
    pub sun_color: [f64; 3],
    /// The strength of the ambient light on the ground.
    pub ambient: f64,
    /// The strength of the ambient light on objects, and in rooms that are open to the outside.
    pub object_ambient: f64,
    /// The colour of the ambient light.
    pub ambient_color: [f64; 3],
    /// The fog, if there is any.
    pub fog: Option<Fog>,
    /// What is in the sky, in the order of drawing.
    pub objects: Vec<SkyObjectView>,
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
    /// Returns the date when the game's clock reads this many seconds.
    pub fn date(&self, _clock: f64) -> Date {
        unimplemented!()
    }

    /// Returns the light and the sky on a kind of day, at a fraction of that day.
    pub fn daylight(&self, _day_group: usize, _time_of_day: f64) -> Daylight {
        unimplemented!()
    }
}

/// How one object of the sky is drawn at one moment.
#[derive(Debug, Clone, PartialEq)]
pub struct SkyObjectView {
    /// The object's index among those of its day.
    pub index: usize,
    /// The index of the model in the land's models.
    pub model: usize,
}
