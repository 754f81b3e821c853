//! Finds the kind of day that a user named.

use warpkit_scene::Sky;

use crate::error::Error;
use crate::parameters::Name;

pub(crate) const HOURS_PER_DAY: f64 = 24.0;

/// Returns the index of the day group with this name or number. The default is the first.
pub(crate) fn day_group(sky: &Sky, given: Option<&str>, parameter: Name) -> Result<usize, Error> {
    let Some(given) = given else { return Ok(0) };
    let by_number = given.parse().ok().filter(|&index| index < sky.days.len());
    let by_name = || sky.days.iter().position(|day| day.name.eq_ignore_ascii_case(given));
    by_number.or_else(by_name).ok_or_else(|| {
        let days =
            sky.days.iter().enumerate().map(|(index, day)| format!("{index} ({})", day.name));
        let expected = match Vec::from_iter(days).join(", ") {
            none if none.is_empty() => "a kind of day, but this world has no sky".into(),
            list => format!("one of the kinds of day: {list}"),
        };
        Error::BadValue { name: parameter.as_str(), found: given.into(), expected }
    })
}
