//! Fog that thickens with the distance from the eye.

/// Fog that grows linearly with the distance from the eye. Its strength is worked out at each
/// vertex and interpolated between them. It changes the colour after the texture, the tint and the
/// light, and before blending. It leaves alpha alone.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Fog {
    /// The position of the eye, in the draw's model space.
    pub eye: [f32; 3],
    /// The metres in one unit of the model, along each of its axes.
    pub scale: [f32; 3],
    /// The distance in metres at which the fog begins.
    pub near: f32,
    /// The distance in metres from which only the fog's colour is seen. If it is not beyond `near`,
    /// the fog sets in all at once at this distance.
    pub far: f32,
    /// Red, green and blue, from 0 to 1.
    pub color: [f32; 3],
}

impl Default for Fog {
    /// Returns a black fog that is too far away to hide anything.
    fn default() -> Self {
        Self { eye: [0.0; 3], scale: [1.0; 3], near: 0.0, far: f32::MAX, color: [0.0; 3] }
    }
}

impl Fog {
    /// The fog's share of the colour at a position. It is from 0 to 1 whatever goes in.
    #[inline(always)]
    pub(crate) fn share_at(&self, position: [f32; 3]) -> f32 {
        let offset = |axis: usize| (position[axis] - self.eye[axis]) * self.scale[axis];
        let (x, y, z) = (offset(0), offset(1), offset(2));
        let distance = (x * x + y * y + z * z).sqrt();
        if distance >= self.far {
            return 1.0;
        }
        let share = (distance - self.near) / (self.far - self.near);
        if distance > self.near && share <= 1.0 { share } else { 0.0 }
    }
}
