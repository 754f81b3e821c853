use glam::DVec3;

use super::*;

fn sky_of(keys: Vec<SkyKey>, objects: Vec<SkyObject>) -> Sky {
    Sky { days: vec![Day { name: "test".into(), objects, keys }], ..Sky::default() }
}

fn model(index: usize) -> Option<SkyModel> {
    Some(SkyModel { index, name: format!("model {index}") })
}

fn is_near(found: impl Into<DVec3>, expected: [f64; 3]) -> bool {
    found.into().abs_diff_eq(expected.into(), 1e-6)
}

#[test]
fn the_clock_gives_the_date_and_the_date_gives_the_kind_of_day() {
    let calendar =
        Calendar { clock_offset: 50.0, first_year: 10, seconds_per_day: 200.0, days_per_year: 360 };
    let sky = Sky { calendar, days: vec![Day::default(); 20], ..Sky::default() };
    assert_eq!(sky.date(0.0), Date { year: 10, day: 0, time_of_day: 0.25, day_group: 16 });
    let later = sky.date((106.0 * 360.0 + 83.0) * 200.0 + 100.0);
    assert_eq!(later, Date { year: 116, day: 83, time_of_day: 0.75, day_group: 18 });
    assert_eq!([sky.day_group(312, 312), sky.day_group(127, 359)], [7, 4]);
    let earlier = sky.date(-100.0);
    assert_eq!((earlier.year, earlier.day, earlier.time_of_day), (9, 359, 0.75));
}

#[test]
fn keys_are_blended_and_the_last_leads_back_to_the_first() {
    let night = SkyKey { sun_heading: 90.0, has_fog: true, fog_far: 100.0, ..SkyKey::default() };
    let noon = SkyKey {
        time: 0.5,
        sun_brightness: 2.0,
        sun_pitch: 60.0,
        sun_color: [255, 101, 0],
        ambient: 1.0,
        ambient_color: [200; 3],
        fog_far: 300.0,
        ..night.clone()
    };
    let mut sky = sky_of(vec![night, noon], Vec::new());
    for time in [0.25, 0.75] {
        let light = sky.daylight(0, time);
        assert!(is_near(light.sun, [-(0.75f64.sqrt()), 0.5, 0.0]), "{light:?}");
        assert_eq!(light.sun_color, [127.0 / 255.0, 50.0 / 255.0, 0.0]);
        assert!((light.object_ambient - 0.7).abs() < 1e-9);
        assert_eq!(light.fog.map(|fog| fog.far), Some(200.0));
        assert_eq!(light.on_ground([0.0, 1.0, 0.0])[0], 113, "100 / 2 + 127 / 2");
    }
    assert_eq!(sky.daylight(0, 0.0).ambient, 0.2, "the ambient light has a floor");
    sky.days[0].keys[0].has_fog = false;
    assert_eq!(sky.daylight(0, 0.75).fog, None);
}

#[test]
fn an_object_rises_in_the_east_during_its_own_time() {
    let sun = SkyObject {
        model: model(3),
        times: [0.25, 0.75],
        angles: [0.0, 180.0],
        ..Default::default()
    };
    let backwards = SkyObject { times: [0.75, 0.25], ..sun.clone() };
    let sky = sky_of(Vec::new(), vec![backwards, sun]);
    let counts = [0.0, 0.25, 0.3, 0.75, 0.9].map(|time| sky.daylight(0, time).objects.len());
    assert_eq!(counts, [0, 0, 1, 0, 0]);
    let mut noon = sky.daylight(0, 0.5).objects.remove(0);
    assert_eq!((noon.index, noon.model, noon.angle), (1, 3, 90.0));
    assert!(is_near(noon.turn().transform_vector3(DVec3::NEG_X), [0.0, 1.0, 0.0]));
    noon.heading = 90.0;
    assert!(is_near(noon.turn().transform_vector3(DVec3::Z), [0.0, 1.0, 0.0]));
}

#[test]
fn a_change_is_blended_only_if_both_keys_make_it() {
    let first = SkyChange {
        model: model(7),
        heading: 30.0,
        translucency: Some(1.0),
        luminosity: Some(0.5),
        ..SkyChange::default()
    };
    let second = SkyChange { translucency: Some(0.0), diffuse: Some(0.5), ..SkyChange::default() };
    let key = |time, change| SkyKey { time, changes: vec![change], ..SkyKey::default() };
    let dome = SkyObject { model: model(1), ..SkyObject::default() };
    let sky = sky_of(vec![key(0.0, first), key(0.5, second)], vec![dome]);
    let view = |time| sky.daylight(0, time).objects.remove(0);
    let expected =
        SkyObjectView { model: 7, heading: 30.0, translucency: Some(0.75), ..Default::default() };
    assert_eq!(view(0.125), expected);
    assert_eq!((view(0.5).model, view(0.5).heading), (1, 0.0));
    assert_eq!(serde_json::json!(sky)["days"][0]["objects"][0]["model"], "model 1");
}

#[test]
fn a_missing_day_or_a_broken_number_still_gives_a_finite_light() {
    let plain = Sky::default().daylight(5, 0.5);
    assert_eq!((plain.sun, plain.ambient, plain.sun_color), ([-0.5, 0.8, 0.0], 0.3, [1.0; 3]));
    for bad in [f32::NAN, f32::INFINITY, f32::MIN, 0.0] {
        let key = SkyKey {
            time: bad,
            sun_brightness: bad,
            sun_pitch: bad,
            ambient: bad,
            has_fog: true,
            fog_far: bad,
            changes: vec![SkyChange { heading: bad, diffuse: Some(bad), ..SkyChange::default() }],
            ..SkyKey::default()
        };
        let object =
            SkyObject { model: model(0), angles: [bad; 2], scroll: [bad; 2], ..Default::default() };
        let mut sky = sky_of(vec![key; 2], vec![object]);
        sky.calendar.seconds_per_day = bad;
        for number in [0.3, -1e-30, f64::MAX, bad.into()] {
            let date = sky.date(number);
            assert!((0.0..1.0).contains(&date.time_of_day) && date.day_group == 0);
            let light = format!("{:?}", sky.daylight(0, number));
            assert!(!light.contains("NaN") && !light.contains("inf"), "{light}");
        }
    }
}
