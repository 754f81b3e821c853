//! Chooses a part's level of detail, and turns a mesh towards the eye.

use glam::{DMat4, DVec3};
use warpkit_scene::land::{DetailLevel, Facing};

/// Returns the level to draw for a part with this world matrix, and the matrix to draw it with.
/// Unless `by_distance` is set, the nearest level is taken.
pub(crate) fn seen_from<'a>(
    levels: &'a [DetailLevel],
    world: &DMat4,
    eye: DVec3,
    by_distance: bool,
) -> Option<(&'a DetailLevel, DMat4)> {
    let nearest = levels.first()?;
    let away = world.transform_point3(DVec3::from(nearest.centre.map(f64::from))) - eye;
    let distance = if by_distance { away.length() / world.y_axis.length() } else { 0.0 };
    let level = levels.iter().find(|level| distance < level.reach.into()).or(levels.last())?;
    let level = if by_distance { level } else { nearest };
    Some((level, turned(world, level.facing, away)))
}

/// Turns a matrix without changing its place or its scale. `away` points from the eye to the mesh.
fn turned(world: &DMat4, facing: Facing, away: DVec3) -> DMat4 {
    if facing == Facing::Fixed {
        return *world;
    }
    let axes = [world.x_axis, world.y_axis, world.z_axis].map(|axis| axis.truncate());
    let [x, y, z] = axes.map(DVec3::normalize_or_zero);
    // Seen exactly along the axis that it keeps, a mesh stays as it is.
    let across = |kept: DVec3, old: DVec3| away.reject_from_normalized(kept).normalize_or(old);
    let new_axes = match facing {
        Facing::Fixed => [x, y, z],
        Facing::Eye => {
            let z = away.normalize_or(z);
            let x = DVec3::Y.cross(z).normalize_or(DVec3::X);
            [x, z.cross(x), z]
        }
        Facing::AboutX => {
            let y = across(x, y);
            [x, y, x.cross(y)]
        }
        Facing::AboutY => {
            let z = across(y, z);
            [y.cross(z), y, z]
        }
        Facing::AboutZ => {
            let x = -across(z, -x);
            [x, z.cross(x), z]
        }
    };
    let [x, y, z] = [0, 1, 2].map(|index| (new_axes[index] * axes[index].length()).extend(0.0));
    DMat4::from_cols(x, y, z, world.w_axis)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_mode_keeps_its_axis_and_its_scale() {
        let world = DMat4::from_scale(DVec3::splat(2.0));
        let away = DVec3::new(3.0, 4.0, 0.0);
        let cases = [
            (Facing::Fixed, [[2.0, 0.0, 0.0], [0.0, 2.0, 0.0], [0.0, 0.0, 2.0]]),
            (Facing::Eye, [[0.0, 0.0, -2.0], [-1.6, 1.2, 0.0], [1.2, 1.6, 0.0]]),
            (Facing::AboutX, [[2.0, 0.0, 0.0], [0.0, 2.0, 0.0], [0.0, 0.0, 2.0]]),
            (Facing::AboutY, [[0.0, 0.0, -2.0], [0.0, 2.0, 0.0], [2.0, 0.0, 0.0]]),
            (Facing::AboutZ, [[-1.2, -1.6, 0.0], [1.6, -1.2, 0.0], [0.0, 0.0, 2.0]]),
        ];
        for (facing, axes) in cases {
            let expected = DMat4::from_mat3(glam::DMat3::from_cols_array_2d(&axes));
            assert!(turned(&world, facing, away).abs_diff_eq(expected, 1e-12), "{facing:?}");
        }
        let tipped = turned(&world, Facing::AboutX, DVec3::new(9.0, 0.0, 1.0));
        assert_eq!([tipped.y_axis.z, tipped.z_axis.y], [2.0, -2.0]);
    }

    #[test]
    fn a_level_lasts_to_its_reach_times_the_scale() {
        let level =
            |mesh, reach| DetailLevel { mesh, reach, facing: Facing::Fixed, centre: [0.0; 3] };
        let levels = [level(Some(0), 10.0), level(Some(1), 20.0), level(None, 30.0)];
        let world = DMat4::from_scale(DVec3::splat(2.0));
        let mesh = |distance: f64, by_distance| {
            seen_from(&levels, &world, DVec3::X * distance, by_distance).unwrap().0.mesh
        };
        let found = [19.0, 21.0, 41.0, 900.0].map(|distance| mesh(distance, true));
        assert_eq!(found, [Some(0), Some(1), None, None]);
        assert_eq!(mesh(900.0, false), Some(0));
    }
}
