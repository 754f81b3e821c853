//! Works out the light, the fog and the sky's objects between two keys of a day.

use glam::{DMat4, DVec3};

use super::{Day, Fog, SkyChange, SkyKey, SkyObject, SkyPlacement, finite_or_zero};

/// The game never lets the ambient light fall below this.
const LEAST_AMBIENT: f64 = 0.2;
/// The share of the sun's brightness that objects get as ambient light.
const SCATTERED_SUNLIGHT: f64 = 0.2;
/// The light of a day that has no keys.
const PLAIN_AMBIENT: f64 = 0.3;
const PLAIN_SUN: [f64; 3] = [-0.5, 0.8, 0.0];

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

/// How one object of the sky is drawn at one moment.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct SkyObjectView {
    /// The object's index among those of its day.
    pub index: usize,
    /// The index of the model in the land's models.
    pub model: usize,
    /// The heading to which the model is turned.
    pub heading: f64,
    /// How far the turned model has then risen from the east.
    pub angle: f64,
    /// What takes the place of its surfaces' translucency. At 1 the object is hidden.
    pub translucency: Option<f64>,
    /// The luminosity of those of its surfaces that have none of their own.
    pub luminosity: Option<f64>,
    /// The share of the sunlight that it reflects.
    pub diffuse: Option<f64>,
    /// The amount that is added to its UVs each second.
    pub scroll: [f64; 2],
    /// Where and when it is drawn.
    pub placement: SkyPlacement,
}

impl SkyObjectView {
    /// Returns the matrix that turns the model to its heading and raises it by its angle.
    pub fn turn(&self) -> DMat4 {
        DMat4::from_rotation_z(-self.angle.to_radians())
            * DMat4::from_rotation_y(-self.heading.to_radians())
    }
}

impl Daylight {
    pub(super) fn of(day: &Day, time: f64) -> Self {
        let span = Span::around(&day.keys, time);
        let mut light = span.map_or_else(Self::plain, Span::light);
        light.object_ambient = light.ambient + SCATTERED_SUNLIGHT * DVec3::from(light.sun).length();
        for (index, object) in day.objects.iter().enumerate() {
            light.objects.extend(view_object(index, object, span, time));
        }
        light
    }

    fn plain() -> Self {
        let (sun_color, ambient_color) = ([1.0; 3], [1.0; 3]);
        Self { sun: PLAIN_SUN, sun_color, ambient: PLAIN_AMBIENT, ambient_color, ..Self::default() }
    }

    /// Returns the light at a vertex of the ground, whose normal is given in a scene's axes.
    pub fn on_ground(&self, normal: [f32; 3]) -> [u8; 3] {
        let light = DVec3::from(self.ambient_color) * self.ambient
            + self.sunlight(DVec3::from(normal.map(f64::from)));
        light.to_array().map(|channel| (channel * 255.0) as u8)
    }

    /// Returns the ambient light on objects, and in rooms while the outdoors can be seen.
    pub fn ambient_on_objects(&self) -> [f64; 3] {
        self.ambient_color.map(|channel| channel * self.object_ambient)
    }

    /// Returns the direct sunlight on a surface with this unit normal.
    pub fn sunlight(&self, normal: DVec3) -> DVec3 {
        DVec3::from(self.sun_color) * normal.dot(self.sun.into()).max(0.0)
    }
}

/// The two keys around a time, and how far the time is on its way from one to the other.
#[derive(Clone, Copy)]
struct Span<'a> {
    from: &'a SkyKey,
    to: &'a SkyKey,
    progress: f64,
}

impl<'a> Span<'a> {
    fn around(keys: &'a [SkyKey], time: f64) -> Option<Self> {
        let index = keys.iter().rposition(|key| f64::from(key.time) <= time).unwrap_or(0);
        let from = keys.get(index)?;
        let (to, end) = keys.get(index + 1).map_or((&keys[0], 1.0), |next| (next, next.time));
        let (begin, end) = (f64::from(from.time), f64::from(end));
        let progress = finite_or_zero((time - begin) / (end - begin)).clamp(0.0, 1.0);
        Some(Self { from, to, progress })
    }

    fn number(self, field: fn(&SkyKey) -> f32) -> f64 {
        blend(field(self.from), field(self.to), self.progress)
    }

    /// The game blends colours as bytes, and drops the fraction.
    fn color(self, field: fn(&SkyKey) -> [u8; 3]) -> [f64; 3] {
        let (from, to) = (field(self.from), field(self.to));
        [0, 1, 2].map(|at| blend(from[at].into(), to[at].into(), self.progress).floor() / 255.0)
    }

    fn light(self) -> Daylight {
        let (east, north) = libm::sincos(self.number(|key| key.sun_heading).to_radians());
        let (up, level) = libm::sincos(self.number(|key| key.sun_pitch).to_radians());
        let toward = DVec3::new(-east * level, up, north * level);
        Daylight {
            sun: (toward * self.number(|key| key.sun_brightness)).into(),
            sun_color: self.color(|key| key.sun_color),
            ambient: self.number(|key| key.ambient).max(LEAST_AMBIENT),
            ambient_color: self.color(|key| key.ambient_color),
            fog: (self.from.has_fog && self.to.has_fog).then(|| Fog {
                near: self.number(|key| key.fog_near),
                far: self.number(|key| key.fog_far),
                color: self.color(|key| key.fog_color),
            }),
            ..Daylight::default()
        }
    }
}

fn blend(from: f32, to: f32, progress: f64) -> f64 {
    let (from, to) = (f64::from(from), f64::from(to));
    finite_or_zero(from + (to - from) * progress)
}

/// Returns `None` if it is not the object's time, or if it has no model.
fn view_object(
    index: usize,
    object: &SkyObject,
    span: Option<Span>,
    time: f64,
) -> Option<SkyObjectView> {
    let [begin, end] = object.times.map(f64::from);
    let progress = if begin == end {
        0.0
    } else if begin < time && time < end {
        (time - begin) / (end - begin)
    } else {
        return None;
    };
    let change = span.and_then(|span| change_of(span.from, index));
    let blended = |field: fn(&SkyChange) -> Option<f32>| {
        let span = span?;
        Some(blend(field(change?)?, field(change_of(span.to, index)?)?, span.progress))
    };
    let model = change.and_then(|change| change.model.as_ref()).or(object.model.as_ref())?;
    Some(SkyObjectView {
        index,
        model: model.index,
        heading: change.map_or(0.0, |change| finite_or_zero(change.heading.into())),
        angle: blend(object.angles[0], object.angles[1], progress),
        translucency: blended(|change| change.translucency),
        luminosity: blended(|change| change.luminosity),
        diffuse: blended(|change| change.diffuse),
        scroll: object.scroll.map(|speed| finite_or_zero(speed.into())),
        placement: object.placement,
    })
}

fn change_of(key: &SkyKey, object: usize) -> Option<&SkyChange> {
    key.changes.iter().find(|change| change.object == object)
}
