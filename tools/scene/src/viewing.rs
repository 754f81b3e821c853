//! Cameras and lights that travel with a scene, so that an editor opens on the intended view.

/// A perspective camera.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// The angle from the bottom of the picture to its top, in radians.
    pub vertical_angle: f32,
    /// The picture's width divided by its height.
    pub aspect: f32,
    /// The distance of the near plane.
    pub near: f32,
    /// The distance of the far plane.
    pub far: f32,
}

/// A source of light.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Light {
    /// White light that travels along its node's -Z.
    Directional {
        /// At 1, a surface that faces the light shows its own colour at full brightness.
        intensity: f32,
    },
    /// Light that spreads from its node in all directions, and weakens with the square of the
    /// distance.
    #[non_exhaustive]
    Point {
        /// Red, green and blue, from 0 to 1.
        color: [f32; 3],
        /// At 1, a surface that faces the light from a metre away is lit at full brightness.
        intensity: f32,
        /// The distance in metres at which the light has faded away.
        range: f32,
    },
}
