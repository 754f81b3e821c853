//! Portal space's timing, against timelines worked out from the client's rules.

use warpkit_flow::portal::{Entry, Profile, View, ease, gain};
use warpkit_flow::scenario::PortalScenario;

use crate::{expect, portal, ticks};

fn scenario(entry: Entry, load: f64, tick_rate: f64) -> PortalScenario {
    let mut scenario = PortalScenario::plain(entry, 0.0, load);
    scenario.tick_rate = tick_rate;
    scenario
}

fn profiled(entry: Entry, profile: Profile) -> PortalScenario {
    let mut scenario = scenario(entry, 0.5, 40.0);
    scenario.profile = profile;
    scenario
}

fn view(scenario: &PortalScenario, tick: u64) -> View {
    scenario.run_to(tick).unwrap().1
}

struct Worked {
    /// The ticks that enter states 4, 5, 6 and 0.
    states: [u64; 4],
    frame_read: u32,
    total: &'static str,
    drone: &'static [u64],
    text: &'static [u64],
    /// The tick that enters state 5 with the narrow window, and with the gate.
    variants: [u64; 2],
    gated_drone: &'static [u64],
}

fn matches(plain: PortalScenario, logout: bool, worked: Worked) {
    let (timeline, [ready, leave, reveal, off]) = (plain.run().unwrap(), worked.states);
    let (last, never) =
        if logout { ("log_off", "login_complete") } else { ("login_complete", "log_off") };
    expect(
        &timeline.events,
        &[
            ("enter_sound", &[0]),
            ("state tunnel_fade_in", if logout { &[40] } else { &[] }),
            ("tunnel_shown", &[if logout { 41 } else { 0 }]),
            ("state tunnel", &[if logout { 80 } else { 0 }]),
            ("state tunnel_continue", &[ready]),
            ("state tunnel_fade_out", &[leave]),
            ("state world_fade_in", &[reveal]),
            ("tunnel_hidden", &[reveal]),
            ("exit_sound", &[reveal]),
            ("state off", &[off]),
            (last, &[off]),
            (never, &[]),
            ("drone", worked.drone),
            ("wait_text", worked.text),
        ],
    );
    assert_eq!(view(&plain, leave - 1).frame, Some(worked.frame_read));
    assert_eq!(format!("{:.3}", timeline.duration), worked.total);

    let (mut narrow, mut openac, mut gated) = (plain.clone(), plain.clone(), plain);
    (narrow.narrow_window, openac.profile, gated.gate) = (true, Profile::OpenAc, true);
    expect(&narrow.run().unwrap().events, &[("state tunnel_fade_out", &worked.variants[..1])]);
    // OpenAC has that window, and also cuts a logout's first fade short.
    let cut = if logout { 40 - 37 } else { 0 };
    expect(
        &openac.run().unwrap().events,
        &[("state tunnel_fade_out", &[worked.variants[0] - cut])],
    );
    expect(
        &gated.run().unwrap().events,
        &[("state tunnel_fade_out", &worked.variants[1..]), ("drone", worked.gated_drone)],
    );
}

#[test]
fn a_portal_with_a_quick_load() {
    let worked = Worked {
        states: [20, 187, 227, 267],
        frame_read: 68,
        total: "6.675",
        drone: &[2, 121],
        text: &[0, 25, 59, 112, 153, 217],
        variants: [188, 187],
        gated_drone: &[2, 122],
    };
    matches(scenario(Entry::Portal, 0.5, 40.0), false, worked);
}

#[test]
fn a_login_with_no_load() {
    let worked = Worked {
        states: [1, 280, 340, 400],
        frame_read: 68,
        total: "6.667",
        drone: &[3, 182],
        text: &[0, 37, 87, 166, 228, 324],
        variants: [282, 281],
        gated_drone: &[4, 182],
    };
    matches(scenario(Entry::Login, 0.0, 60.0), false, worked);
}

#[test]
fn a_death_with_a_slow_load() {
    let worked = Worked {
        states: [180, 459, 519, 579],
        frame_read: 68,
        total: "9.650",
        drone: &[3, 182, 360],
        text: &[0, 37, 87, 166, 228, 324, 373, 461, 519],
        variants: [460, 459],
        gated_drone: &[4, 182, 360],
    };
    matches(scenario(Entry::Death, 3.0, 60.0), false, worked);
}

#[test]
fn a_portal_that_catches_the_last_frame_of_the_window() {
    let worked = Worked {
        states: [115, 195, 235, 275],
        frame_read: 76,
        total: "6.875",
        drone: &[2, 121],
        text: &[0, 25, 59, 112, 153, 217],
        variants: [307, 195],
        gated_drone: &[2, 122],
    };
    matches(scenario(Entry::Portal, 2.875, 40.0), false, worked);
}

#[test]
fn a_logout_run_to_the_end() {
    let worked = Worked {
        states: [81, 228, 268, 308],
        frame_read: 68,
        total: "7.700",
        drone: &[43, 162],
        text: &[41, 66, 100, 153, 194, 258],
        variants: [229, 228],
        gated_drone: &[43, 163],
    };
    matches(scenario(Entry::Logout, 0.0, 40.0), true, worked);
}

#[test]
fn a_load_that_ends_in_time_for_the_second_pass_changes_nothing() {
    let end = |load| ticks(&scenario(Entry::Portal, load, 40.0).run().unwrap().events, "state off");
    assert_eq!([0.0, 1.3, 2.675, 2.7].map(end), [[267], [267], [267], [268]]);
}

#[test]
fn an_animation_that_never_reaches_the_window_is_left_after_five_seconds() {
    let mut short = scenario(Entry::Portal, 0.5, 40.0);
    short.frame_count = 30;
    expect(&short.run().unwrap().events, &[("state tunnel_fade_out", &[220])]);
}

#[test]
fn the_easing_table_has_its_sums_and_pinned_values() {
    let table: Vec<f64> =
        (0..100).map(|step| 1024.0 * ease((f64::from(step) + 0.5) / 99.0)).collect();
    assert_eq!(table.iter().sum::<f64>(), 51_664.0);
    #[expect(clippy::approx_constant, reason = "the client's own short value of pi")]
    let sines =
        (0..100).map(|step| (1024.0 * libm::sin(f64::from(step) * 3.141_592 / 99.0)).trunc());
    let mut sum = 0.0;
    for (sine, level) in sines.zip(table) {
        sum += sine;
        assert_eq!(level, (1024.0 * sum / 64_478.0).floor());
    }
    assert_eq!(sum, 64_478.0);
    assert_eq!(
        [-1.0, 0.01, 0.25, 0.5, 0.75, 0.99, 2.0].map(|t| 1024.0 * ease(t)),
        [0.0, 0.0, 146.0, 512.0, 877.0, 1024.0, 1024.0]
    );
}

#[test]
fn the_retail_fade_is_a_zoom() {
    let retail = profiled(Entry::Portal, Profile::Retail);
    let fades = [187, 197, 227, 237, 267].map(|tick| view(&retail, tick));
    assert_eq!(fades.map(|view| view.collapse * 1024.0), [0.0, 146.0, 1024.0, 878.0, 0.0]);
    assert_eq!(fades.map(|view| view.darkness), [0.0; 5]);
    let collapsed = view(&profiled(Entry::Logout, Profile::Retail), 40);
    assert_eq!((collapsed.frame, collapsed.collapse), (None, 1.0));
}

#[test]
fn openac_cuts_each_collapse_short_and_no_expansion() {
    expect(
        &profiled(Entry::Portal, Profile::OpenAc).run().unwrap().events,
        &[("state world_fade_in", &[188 + 37]), ("state off", &[188 + 37 + 40])],
    );
    expect(
        &profiled(Entry::Logout, Profile::OpenAc).run().unwrap().events,
        &[("state tunnel_fade_in", &[37]), ("state tunnel", &[77])],
    );
}

#[test]
fn overlay_holds_for_two_seconds_with_its_text_and_fades_to_black() {
    let overlay = profiled(Entry::Portal, Profile::Overlay);
    expect(
        &overlay.run().unwrap().events,
        &[("state tunnel_fade_out", &[100]), ("state off", &[180]), ("wait_text", &[20])],
    );
    assert_eq!(
        [19, 20, 99, 100].map(|tick| view(&overlay, tick).wait_text),
        [false, true, true, false]
    );
    let quarter = view(&overlay, 110);
    assert_eq!((quarter.collapse, quarter.darkness), (0.0, 0.15625));
}

#[test]
fn a_logout_begins_three_or_twenty_three_seconds_after_the_request() {
    expect(&portal("1 logout"), &[("state world_fade_out", &[160])]);
    expect(&portal("1 logout slow=true"), &[("state world_fade_out", &[960])]);
}

#[test]
fn gains_round_up_to_whole_decibels() {
    assert_eq!(format!("{:.4}", gain(0.3)), "0.3162");
    assert_eq!([1.0, 7.0, 0.002, 0.0, -1.0, f32::NAN].map(gain), [1.0, 1.0, 0.0, 0.0, 0.0, 0.0]);
}
