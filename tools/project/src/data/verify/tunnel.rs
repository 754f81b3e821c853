//! Measures which way the tunnel's triangles face, as seen from the camera inside it.
//!
//! The far side of a curved tube faces the other way than the near side, so only the triangles that
//! the camera really sees can tell. They are found by casting rays.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use glam::DVec3;
use serde::Deserialize;
use warpkit_effects::{Effect, Portal};
use warpkit_import::Source;
use warpkit_import::audit::{Claim, Votes};
use warpkit_scene::{Clip, Scene};

use super::Assumption;

const CLAIM: Claim = Claim {
    name: "tunnel_faces_the_camera",
    sentence: "The tunnel's triangles face inwards, so that the camera sees their fronts",
    unit: "triangles in view",
    by_majority: true,
};
/// The number of rays across and down the picture.
const RAYS: [u32; 2] = [40, 30];
/// Triangles whose distances differ by less than this are two sides of one face.
const SAME_DISTANCE: f64 = 1e-6;

/// The camera, as `timeline` exports it.
#[derive(Deserialize)]
struct Camera {
    eye: [f64; 3],
    forward: [f64; 3],
    up: [f64; 3],
    view_distance: f64,
}

/// A triangle whose corners are relative to the eye, and run anticlockwise around its front.
struct Triangle {
    corners: [DVec3; 3],
    is_two_sided: bool,
}

impl Triangle {
    fn normal(&self) -> DVec3 {
        let [a, b, c] = self.corners;
        (b - a).cross(c - a)
    }

    fn faces_eye(&self) -> bool {
        self.normal().dot(self.corners[0]) < 0.0
    }

    /// How far along a ray from the eye the triangle lies, if the ray meets it.
    fn distance_along(&self, ray: DVec3) -> Option<f64> {
        let [a, b, c] = self.corners;
        let sides = [a.cross(b), b.cross(c), c.cross(a)].map(|side| side.dot(ray));
        let is_inside =
            sides.iter().all(|&side| side >= 0.0) || sides.iter().all(|&side| side <= 0.0);
        let distance = self.normal().dot(a) / self.normal().dot(ray);
        (is_inside && distance.is_finite() && distance > 0.0).then_some(distance)
    }
}

pub(super) fn test(source: &Source) -> Assumption {
    let (votes, remark) = measure(source).unwrap_or_else(|error| {
        (Votes::default(), format!("The tunnel could not be measured: {error}"))
    });
    Assumption { remark: Some(remark), ..Assumption::new(&CLAIM, votes) }
}

/// Returns the votes of the triangles in view, and what follows for the parameter `cull`.
fn measure(source: &Source) -> Result<(Votes, String)> {
    let mut reader = source.reader().with_own_notes();
    let tunnel = reader.tunnel();
    // The notes are about drawing the tunnel, which the user did not ask for.
    reader.take_notes();
    let tunnel = tunnel?;
    let portal = Portal::new(tunnel.scene.clone(), tunnel.frames.clone(), None)?;
    let settings = portal.settings();
    let staging = Portal::staging(&portal.own_scenario(&settings), &settings, RAYS)?;
    let camera = Camera::deserialize(&serde_json::to_value(staging)?["camera"])?;
    let triangles = triangles(&tunnel.scene, &tunnel.frames, camera.eye.into());
    let hits = Vec::from_iter(rays(&camera).filter_map(|ray| nearest(&triangles, ray)));
    let (hit_count, ray_count) = (hits.len() as u32, RAYS[0] * RAYS[1]);
    ensure!(
        2 * hit_count > ray_count,
        "only {hit_count} of {ray_count} rays meet it, so the camera does not seem to be inside it"
    );
    let mut votes = Votes::default();
    for index in BTreeSet::from_iter(hits) {
        match &triangles[index] {
            Triangle { is_two_sided: true, .. } => votes.undecided += 1,
            triangle if triangle.faces_eye() => votes.supporting += 1,
            _ => votes.contradicting += 1,
        }
    }
    let remark = match portal.culling_note(&settings) {
        None => "The default, cull=auto, leaves out the backs of triangles here, as cull=cw does",
        Some(_) => "The default, cull=auto, draws both sides here, and your client must do so too",
    };
    Ok((votes, remark.into()))
}

/// The drawn triangles on the first frame that the client shows, which skips frame 0.
fn triangles(scene: &Scene, frames: &Clip, eye: DVec3) -> Vec<Triangle> {
    let key = usize::from(frames.times.len() > 1);
    let matrices = scene.world_matrices(Some((frames, key)));
    let mut triangles = Vec::new();
    for (node, primitive) in scene.placed_primitives() {
        let is_two_sided = scene.materials[primitive.material].double_sided;
        for indices in &primitive.triangles {
            let mut corners = indices.map(|index| {
                let position = primitive.positions[index as usize].map(f64::from);
                matrices[node].transform_point3(position.into()) - eye
            });
            // A mirrored node reverses the winding, but not which side is the front.
            if matrices[node].determinant() < 0.0 {
                corners.reverse();
            }
            triangles.push(Triangle { corners, is_two_sided });
        }
    }
    triangles
}

fn rays(camera: &Camera) -> impl Iterator<Item = DVec3> {
    let (forward, up) = (DVec3::from(camera.forward), DVec3::from(camera.up));
    let [width, height] = RAYS;
    let offset = move |step, steps| {
        f64::from(2 * step + 1) / f64::from(height) - f64::from(steps) / f64::from(height)
    };
    (0..width * height).map(move |index| {
        let (x, y) = (offset(index % width, width), offset(index / width, height));
        forward * camera.view_distance + forward.cross(up) * x + up * y
    })
}

/// The index of the first triangle that a ray meets. Of two sides of one face, it is the front.
fn nearest(triangles: &[Triangle], ray: DVec3) -> Option<usize> {
    let hits = triangles.iter().enumerate().filter_map(|(index, triangle)| {
        let handicap = if triangle.faces_eye() { 0.0 } else { SAME_DISTANCE };
        Some((triangle.distance_along(ray)? + handicap, index))
    });
    hits.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, index)| index)
}
