//! The camera and the light of portal space, and how the zoom changes the projection.

use glam::DVec3;
use warpkit_flow::portal::{Profile, View};
use warpkit_flow::scenario::PortalScenario;

use super::parameters::PortalParameters;
use crate::error::Error;
use crate::stage::camera;
use crate::staging::{Camera, Light, Staging, TickValues, Ticks, ZoomRule};

// These are in the scene's axes, in which the game's (x, y, z) becomes (-x, z, y).
pub(super) const EYE: DVec3 = DVec3::new(-0.24, 0.88, -2.7);
pub(super) const LIGHT_TRAVELS: DVec3 = DVec3::new(-0.3, 0.65, -1.9);
pub(super) const LIGHT_INTENSITY: f64 = 2.0;
pub(super) const AMBIENT: f64 = 0.3;
pub(super) const FAR: f64 = 4000.0;
const NEAR: f64 = 0.1;
const ASPECT_OFFSET: f64 = 0.1;
const COLLAPSED_VIEW_DISTANCE: f64 = 0.001;

/// The projection on one tick.
pub(super) struct Projection {
    /// The view-plane distance without any zoom.
    pub normal_distance: f64,
    pub view_distance: f64,
    pub near: f64,
}

impl Projection {
    pub(super) fn new(
        parameters: &PortalParameters,
        profile: Profile,
        view: &View,
        aspect: f64,
    ) -> Self {
        let angle = parameters.fov / (aspect - ASPECT_OFFSET).max(0.0);
        let normal = camera::view_distance(angle.min(179.0));
        let eased = f64::from((normal + (COLLAPSED_VIEW_DISTANCE - normal) * view.collapse) as f32);
        let view_distance = parameters.view_distance.unwrap_or(eased);
        let near = match profile {
            Profile::OpenAc if view.frame.is_some() => NEAR.max(view_distance / 4.0),
            _ => NEAR.min(view_distance / 4.0),
        };
        Self { normal_distance: normal, view_distance, near }
    }
}

/// Records the camera, the light and every tick of a scenario, for a picture of this size.
pub(super) fn staging(
    scenario: &PortalScenario,
    parameters: &PortalParameters,
    size: [u32; 2],
) -> Result<Staging, Error> {
    let aspect = f64::from(size[0]) / f64::from(size[1]);
    let projection = |view: &View| Projection::new(parameters, scenario.profile, view, aspect);
    let mut ticks = Ticks::at_rate(scenario.tick_rate);
    scenario.run_watched(|view| {
        let view = parameters.pin(view);
        let Projection { view_distance, near, .. } = projection(&view);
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
    let Projection { view_distance, near, .. } = projection(&View::default());
    let zoom = ZoomRule {
        fov: parameters.fov,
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
