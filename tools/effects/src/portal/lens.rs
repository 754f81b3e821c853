//! The camera and the light of portal space, and how the zoom changes the projection.

use glam::DVec3;
use warpkit_flow::portal::{Profile, View};
use warpkit_flow::scenario::PortalScenario;

use super::{Portal, pinned};
use crate::staging::{Camera, Light, Staging, TickValues, Ticks, ZoomRule};
use crate::{Error, Settings, camera};

// In the scene's axes. The game's (x, y, z) is (-x, z, y) here.
pub(super) const EYE: DVec3 = DVec3::new(-0.24, 0.88, -2.7);
pub(super) const LIGHT_TRAVELS: DVec3 = DVec3::new(-0.3, 0.65, -1.9);
pub(super) const LIGHT_INTENSITY: f64 = 2.0;
pub(super) const AMBIENT: f64 = 0.3;
pub(super) const FAR: f64 = 4000.0;
const NEAR: f64 = 0.1;
const ASPECT_OFFSET: f64 = 0.1;
const COLLAPSED_VIEW_DISTANCE: f64 = 0.001;

/// The projection on one tick.
pub(super) struct Lens {
    /// The view-plane distance without any zoom.
    pub normal_distance: f64,
    pub view_distance: f64,
    pub near: f64,
}

impl Lens {
    pub fn new(settings: &Settings, profile: Profile, view: &View, aspect: f64) -> Self {
        let angle = settings.number("fov") / (aspect - ASPECT_OFFSET).max(0.0);
        let normal = camera::view_distance(angle.min(179.0));
        let eased = f64::from((normal + (COLLAPSED_VIEW_DISTANCE - normal) * view.collapse) as f32);
        let view_distance = settings.optional_number("view_distance").unwrap_or(eased);
        let near = match profile {
            Profile::OpenAc if view.frame.is_some() => NEAR.max(view_distance / 4.0),
            _ => NEAR.min(view_distance / 4.0),
        };
        Self { normal_distance: normal, view_distance, near }
    }
}

impl Portal {
    /// The camera, the light and each tick of a scenario, as they are drawn with these settings in
    /// a picture of this width and height.
    pub fn staging(
        scenario: &PortalScenario,
        settings: &Settings,
        size: [u32; 2],
    ) -> Result<Staging, Error> {
        let aspect = f64::from(size[0]) / f64::from(size[1]);
        let lens = |view: &View| Lens::new(settings, scenario.profile, view, aspect);
        let mut ticks = Ticks::at_rate(scenario.tick_rate);
        scenario.run_watched(|view| {
            let view = pinned(view, settings);
            let Lens { view_distance, near, .. } = lens(&view);
            let values = TickValues::Portal {
                frame: view.frame,
                roll: view.frame.map(|_| view.roll),
                zoom: view.collapse,
                view_distance,
                near,
                darkness: (scenario.profile == Profile::Overlay).then_some(view.darkness),
            };
            ticks.push(view.state, values);
        })?;
        let Lens { view_distance, near, .. } = lens(&View::default());
        let zoom = ZoomRule {
            fov: settings.number("fov"),
            aspect_offset: ASPECT_OFFSET,
            collapsed_view_distance: COLLAPSED_VIEW_DISTANCE,
        };
        let (eye, forward, up) = (EYE.into(), DVec3::Z.into(), DVec3::Y.into());
        let toward = (-LIGHT_TRAVELS.normalize()).into();
        Ok(Staging {
            size,
            camera: Camera { eye, forward, up, view_distance, near, far: FAR, zoom: Some(zoom) },
            light: Some(Light { toward, intensity: LIGHT_INTENSITY, ambient: AMBIENT }),
            ticks,
        })
    }
}
