use super::*;
use crate::stage::FaceCulling;
use crate::{Pad, Portal, Preview, Warp};

parameters! {
    struct Example {
        time: f64 = shared::TIME,
        count: u32 = whole(0, u32::MAX, "how many there are").default("3").in_model(),
        lit: bool = switch("whether they are lit").default("on"),
        place: Option<[f64; 3]> = triple(-9.0, 9.0, "where they are"),
        label: Option<String> = text("what they are called"),
        cull: FaceCulling = shared::CULL,
    }
}

#[test]
fn fields_hold_the_defaults_until_values_are_set() {
    let mut settings = Settings::new(Example::TABLE);
    let Example { time, count, lit, place, label, cull } = Example::read(&settings);
    assert_eq!((time, count, lit, cull), (0.0, 3, true, FaceCulling::Clockwise));
    assert_eq!((place, label), (None, None));

    let values = ["1.5", "4294967295", "No", "1, -2, 3e0", " door ", "false"];
    for (parameter, value) in Example::TABLE.iter().zip(values) {
        settings.set(parameter.name, value).unwrap();
    }
    let Example { time, count, lit, place, label, cull } = Example::read(&settings);
    assert_eq!((time, count, lit, cull), (1.5, u32::MAX, false, FaceCulling::None));
    assert_eq!((place, label), (Some([1.0, -2.0, 3.0]), Some("door".into())));
}

#[test]
fn only_a_parameter_that_was_set_gets_a_note() {
    let mut settings = Settings::new(Example::TABLE);
    settings.set("lit", "on").unwrap();
    let rule = |when| NoEffect { when, names: &[NAMES.count, NAMES.lit], reason: "at noon" };
    assert!(settings.notes_on_overridden(&[rule(false)]).is_empty());
    let notes = settings.notes_on_overridden(&[rule(true)]);
    assert_eq!(notes, ["the parameter `lit` has no effect at noon"]);
}

#[test]
fn every_default_is_a_valid_value_in_its_standard_spelling() {
    let tables = [Pad::PARAMETERS, Portal::PARAMETERS, Preview::PARAMETERS, Warp::PARAMETERS];
    for Parameter { name, kind, default, .. } in tables.concat() {
        if !default.is_empty() {
            assert_eq!(kind.canonical(default).as_deref(), Some(default), "{name}");
        }
    }
}
