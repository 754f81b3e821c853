//! Writes cameras and lights.

use gltf_json::Index;
use gltf_json::camera::{Perspective, Type};
use gltf_json::extensions::scene::{Node, khr_lights_punctual as punctual};
use gltf_json::material::EmissiveFactor;
use gltf_json::validation::Checked::Valid;
use warpkit_scene::{Camera, Light};

use super::{Document, index, linear};

impl Document<'_> {
    pub(super) fn camera(&mut self, camera: Camera) -> Index<gltf_json::Camera> {
        let perspective = Perspective {
            aspect_ratio: Some(camera.aspect),
            yfov: camera.vertical_angle,
            znear: camera.near,
            zfar: Some(camera.far),
            extensions: None,
            extras: None,
        };
        self.root.push(gltf_json::Camera {
            type_: Valid(Type::Perspective),
            perspective: Some(perspective),
            orthographic: None,
            name: None,
            extensions: None,
            extras: None,
        })
    }

    /// Adds the light, and returns the extension with which a node refers to it.
    pub(super) fn light(&mut self, light: Light) -> Option<Node> {
        let (kind, [red, green, blue], intensity, range) = match light {
            Light::Directional { intensity } => {
                (punctual::Type::Directional, [1.0; 3], intensity, None)
            }
            Light::Point { color, intensity, range, .. } => {
                (punctual::Type::Point, color, intensity, Some(range))
            }
            _ => return None,
        };
        let [color @ .., _] = linear([red, green, blue, 1.0]);
        self.uses_extension("KHR_lights_punctual");
        let extensions = self.root.extensions.get_or_insert_default();
        let lights = &mut extensions.khr_lights_punctual.get_or_insert_default().lights;
        lights.push(punctual::Light {
            type_: Valid(kind),
            color,
            // A matt surface reflects 1 / pi of the light that falls on it.
            intensity: intensity * std::f32::consts::PI,
            range,
            spot: None,
            name: None,
            extensions: None,
            extras: None,
        });
        let light = index(lights.len() - 1);
        Some(Node { khr_lights_punctual: Some(punctual::KhrLightsPunctual { light }) })
    }

    /// glTF has no ambient light, so each lit material emits the light that it would have reflected.
    pub(super) fn add_ambient_light(&mut self) {
        if self.scene.ambient <= 0.0 {
            return;
        }
        for (material, written) in self.scene.materials.iter().zip(&mut self.root.materials) {
            if material.luminosity < 1.0 {
                let glow = (material.luminosity + self.scene.ambient).min(1.0);
                let [color @ .., _] = linear(material.color.map(|channel| channel * glow));
                written.emissive_factor = EmissiveFactor(color);
                written.emissive_texture =
                    written.pbr_metallic_roughness.base_color_texture.clone();
            }
        }
    }
}
