//! Writes materials, and approximates the blend modes that glTF lacks.

use gltf_json::extensions::{material as material_extensions, texture as texture_extensions};
use gltf_json::material::{
    AlphaCutoff, AlphaMode, EmissiveFactor, PbrBaseColorFactor, PbrMetallicRoughness,
    StrengthFactor,
};
use gltf_json::texture::Info;
use gltf_json::validation::Checked::Valid;
use gltf_json::{Index, Texture};
use serde_json::json;
use warpkit_scene::{Blend, Image, Material};

use super::bleed::bled;
use super::{Document, extras, linear};
use crate::Error;

/// Whether plain alpha blending or masking can show the mode.
fn is_native(blend: Blend) -> bool {
    matches!(blend, Blend::Opaque | Blend::Alpha | Blend::Premultiplied)
}

/// The colour that, with alpha blending, looks most like `color` does in the mode `blend`. An
/// additive colour is scaled to full brightness and given a lower alpha, which is exact over black.
fn stand_in([red, green, blue, alpha]: [f32; 4], blend: Blend) -> [f32; 4] {
    let strength = match blend {
        Blend::InverseAlpha => return [red, green, blue, 1.0 - alpha],
        Blend::AlphaAdd => alpha,
        Blend::InverseAlphaAdd => 1.0 - alpha,
        _ => 1.0,
    };
    let peak = red.max(green).max(blue);
    let full = |channel: f32| if peak > 0.0 { channel / peak } else { 0.0 };
    [full(red), full(green), full(blue), peak * strength]
}

fn stand_in_image(image: &Image, material: &Material) -> Image {
    let image = Image::from_fn(image.width(), image.height(), |x, y| {
        let mut color = image.pixel(x, y).map(|channel| f32::from(channel) / 255.0);
        color[3] *= material.color[3];
        let is_cut =
            material.alpha_cutoff.is_some_and(|cutoff| color[3] * 255.0 + 0.5 < cutoff.into());
        if is_cut {
            [0; 4]
        } else {
            stand_in(color, material.blend).map(|channel| (channel * 255.0 + 0.5) as u8)
        }
    });
    material.alpha_cutoff.and_then(|_| bled(&image)).unwrap_or(image)
}

impl Document<'_> {
    pub(super) fn add_materials(&mut self) -> Result<(), Error> {
        for material in &self.scene.materials {
            let converted = self.material(material)?;
            self.root.push(converted);
        }
        Ok(())
    }

    fn material(&mut self, material: &Material) -> Result<gltf_json::Material, Error> {
        let mut facts = material.extras.clone();
        facts.insert("blend".into(), json!(material.blend));
        facts.insert("luminosity".into(), json!(material.luminosity));
        facts.insert("diffuse".into(), json!(material.diffuse));
        if let Some(scroll) = material.scroll {
            facts.insert("scroll".into(), json!({ "start": scroll.start, "rate": scroll.rate }));
        }

        let source = material.texture.map(|texture| &self.scene.textures[texture]);
        let mut texture = source.map(|source| self.own_texture(source, material)).transpose()?;
        let mut color = material.color;
        if !is_native(material.blend) {
            facts.insert("original".into(), json!({ "texture": texture, "color": linear(color), "alpha_cutoff": material.alpha_cutoff }));
            if let Some(source) = source {
                let mode = json!(material.blend);
                let name = format!(
                    "{}_{}_{}{}",
                    source.name,
                    mode.as_str().unwrap_or_default(),
                    (color[3] * 255.0).round(),
                    material.alpha_cutoff.map_or(String::new(), |cutoff| format!("_cut{cutoff}"))
                );
                let image = self.image(&name, source, |it| Some(stand_in_image(it, material)))?;
                texture = Some(self.texture(image, material.wrap));
                color[3] = 1.0;
            } else {
                color = stand_in(color, material.blend);
            }
        }

        let info = texture.map(|texture| self.texture_info(texture, material));
        let unlit = material.luminosity >= 1.0;
        if unlit {
            self.uses_extension("KHR_materials_unlit");
        }
        let glow = if unlit { 0.0 } else { material.luminosity };
        let [emissive @ .., _] = linear(color.map(|channel| channel * glow));
        let cutoff = material.alpha_cutoff.filter(|_| is_native(material.blend));
        Ok(gltf_json::Material {
            name: Some(material.name.clone()),
            alpha_mode: Valid(match (material.blend, cutoff) {
                (_, Some(_)) => AlphaMode::Mask,
                (Blend::Opaque, None) => AlphaMode::Opaque,
                _ => AlphaMode::Blend,
            }),
            alpha_cutoff: cutoff.map(|cutoff| AlphaCutoff(f32::from(cutoff) / 255.0)),
            double_sided: material.double_sided,
            emissive_texture: info.clone().filter(|_| glow > 0.0),
            emissive_factor: EmissiveFactor(emissive),
            pbr_metallic_roughness: PbrMetallicRoughness {
                base_color_factor: PbrBaseColorFactor(linear(color)),
                base_color_texture: info,
                metallic_factor: StrengthFactor(0.0),
                ..Default::default()
            },
            extensions: unlit.then_some(material_extensions::Material {
                unlit: Some(material_extensions::Unlit {}),
            }),
            extras: extras(&facts),
            ..Default::default()
        })
    }

    /// A masked material gets colour under its cut-out texels, because an engine's filtering mixes
    /// them into the edge.
    fn own_texture(
        &mut self,
        source: &warpkit_scene::Texture,
        material: &Material,
    ) -> Result<Index<Texture>, Error> {
        let is_masked = material.alpha_cutoff.is_some() && is_native(material.blend);
        // Another material may show the stored colours, and one name must mean one image.
        let bled_name = format!("{}_bled", source.name);
        let image = if source.is_cut_out {
            self.image(&source.name, source, bled)?
        } else if is_masked && let Some(image) = self.changed_image(&bled_name, source, bled)? {
            image
        } else {
            self.image(&source.name, source, |_| None)?
        };
        Ok(self.texture(image, material.wrap))
    }

    fn texture_info(&mut self, texture: Index<Texture>, material: &Material) -> Info {
        let extensions = material.scroll.map(|scroll| {
            self.uses_extension("KHR_texture_transform");
            let offset = texture_extensions::TextureTransformOffset(scroll.offset(0.0));
            // gltf-json would write an absent `tex_coord` as null, which is invalid.
            let transform = texture_extensions::TextureTransform {
                offset,
                tex_coord: Some(0),
                ..Default::default()
            };
            texture_extensions::Info { texture_transform: Some(transform) }
        });
        Info { index: texture, tex_coord: 0, extensions, extras: None }
    }
}
