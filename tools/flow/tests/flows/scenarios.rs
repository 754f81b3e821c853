//! What a scenario refuses.

use warpkit_flow::scenario::{PadScenario, PortalScenario, WarpScenario};

use crate::{level, parse};

#[test]
fn an_unknown_key_in_an_input_is_refused() {
    assert!(parse::<PortalScenario>("", "0 cancel tiem=1").is_err());
    assert!(parse::<PadScenario>("", "0 shoot pad='a', tiem=1").is_err());
    assert!(parse::<WarpScenario>("", "0 death tiem=1").is_err());
    assert!(parse::<WarpScenario>("", "0 death").is_ok());
}

#[test]
fn numbers_out_of_range_are_refused() {
    for settings in ["tick_rate = 0", "tick_rate = nan", "duration = -1", "jump_metres = nan"] {
        assert!(
            parse::<PortalScenario>(settings, "0 teleport").unwrap().run().is_err(),
            "{settings}"
        );
    }
    for actor in ["health = 0", "position = [inf, 0, 0]"] {
        assert!(level("", "", actor, "0 p>a").run().is_err(), "{actor}");
    }
}

#[test]
fn unknown_names_are_refused() {
    assert!(level("", "", "", "0 p>z").run().is_err());
    assert!(level("", "", "", "0 z>a").run().is_err());
}
