//! Turns the Region's calendar and kinds of day into a sky.

use warpkit_dat::Id;
use warpkit_dat::records::{self, Color, Region};
use warpkit_scene::{
    Calendar, Day, Sky, SkyChange, SkyKey, SkyModel, SkyObject, SkyPlacement, TimeName,
};

use crate::Error;

/// The bits of a sky object's properties.
const IN_FRONT: u32 = 1;
const HIDDEN_BY_SERVER_FOG: u32 = 2;
const WEATHER: u32 = 4;
const FOLLOWS_EYE_HEIGHT: u32 = 8;
/// The height of weather that does not rise and fall with the eye.
const WEATHER_HEIGHT: f32 = -120.0;

/// `add_model` returns the index of a GfxObj's or a Setup's model, or `None` to go without it.
pub(super) fn sky_of(
    region: &Region,
    mut add_model: impl FnMut(Id) -> Result<Option<usize>, Error>,
) -> Result<Sky, Error> {
    let mut model = |id: Id| -> Result<Option<SkyModel>, Error> {
        let Some(id) = id.some() else { return Ok(None) };
        Ok(add_model(id)?.map(|index| SkyModel { index, name: format!("{:08X}", id.0) }))
    };
    let mut days = Vec::new();
    for stored in region.sky.iter().flat_map(|sky| sky.days.iter()) {
        let mut day = Day { name: stored.name.as_str().into(), ..Day::default() };
        for stored in stored.objects.iter() {
            day.objects.push(object(stored, model(stored.model)?));
        }
        for stored in stored.keys.iter() {
            let changes = stored.overrides.iter().map(|it| Ok(change(it, model(it.model)?)));
            day.keys.push(key(stored, changes.collect::<Result<_, Error>>()?));
        }
        days.push(day);
    }
    let records::Calendar { clock_offset, first_year, seconds_per_day, days_per_year, .. } =
        region.calendar;
    let time_names = region.calendar.times_of_day.iter().map(|time| TimeName {
        name: time.name.as_str().into(),
        begin: time.start,
        is_night: time.night != 0,
    });
    Ok(Sky {
        calendar: Calendar { clock_offset, first_year, seconds_per_day, days_per_year },
        time_names: time_names.collect(),
        days,
    })
}

fn object(stored: &records::SkyObject, model: Option<SkyModel>) -> SkyObject {
    let has = |bit: u32| stored.properties & bit != 0;
    SkyObject {
        model,
        times: [stored.begin_time, stored.end_time],
        angles: [stored.begin_angle, stored.end_angle],
        scroll: stored.uv_speed,
        placement: SkyPlacement {
            is_in_front: has(IN_FRONT),
            is_weather: has(WEATHER),
            is_hidden_by_server_fog: has(HIDDEN_BY_SERVER_FOG),
            height: (has(WEATHER) && !has(FOLLOWS_EYE_HEIGHT)).then_some(WEATHER_HEIGHT),
        },
    }
}

fn key(stored: &records::SkyKey, changes: Vec<SkyChange>) -> SkyKey {
    SkyKey {
        time: stored.begin,
        sun_brightness: stored.sun_brightness,
        sun_heading: stored.sun_heading,
        sun_pitch: stored.sun_pitch,
        sun_color: rgb(stored.sun_color),
        ambient: stored.ambient_level,
        ambient_color: rgb(stored.ambient_color),
        has_fog: stored.fog != 0,
        fog_near: stored.fog_near,
        fog_far: stored.fog_far,
        fog_color: rgb(stored.fog_color),
        changes,
    }
}

/// The game stores percentages. Only for the transparency does 0 count as a value.
fn change(stored: &records::SkyOverride, model: Option<SkyModel>) -> SkyChange {
    let share = |percent: f32| (percent > 0.0).then_some(percent / 100.0);
    SkyChange {
        object: stored.object as usize,
        model,
        heading: stored.heading,
        translucency: (stored.transparency >= 0.0).then_some(stored.transparency / 100.0),
        luminosity: share(stored.luminosity),
        diffuse: share(stored.brightness),
    }
}

fn rgb(color: Color) -> [u8; 3] {
    let [rgb @ .., _] = color.rgba();
    rgb
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn properties_say_where_an_object_is_drawn() {
        let placed = |properties| {
            let mut stored = records::SkyObject::default();
            stored.properties = properties;
            let placement = object(&stored, None).placement;
            (placement.is_in_front, placement.is_weather, placement.height)
        };
        assert_eq!([0, 2].map(placed), [(false, false, None); 2]);
        assert_eq!(placed(4), (false, true, Some(-120.0)));
        assert_eq!([5, 13].map(placed), [(true, true, Some(-120.0)), (true, true, None)]);
    }

    #[test]
    fn zero_percent_overrides_only_the_transparency() {
        let shares = |percent| {
            let mut stored = records::SkyOverride::default();
            (stored.transparency, stored.luminosity, stored.brightness) =
                (percent, percent, percent);
            let change = change(&stored, None);
            [change.translucency, change.luminosity, change.diffuse]
        };
        assert_eq!([-1.0, 25.0].map(shares), [[None; 3], [Some(0.25); 3]]);
        assert_eq!(shares(0.0), [Some(0.0), None, None]);
    }
}
