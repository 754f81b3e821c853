//! Writes materials and their textures, and approximates the blend modes that glTF lacks.

use gltf_json::extensions::{material as material_extensions, texture as texture_extensions};
use gltf_json::material::{
    AlphaCutoff, AlphaMode, EmissiveFactor, PbrBaseColorFactor, PbrMetallicRoughness,
    StrengthFactor,
};
use gltf_json::texture::{Info, MagFilter, MinFilter, Sampler, WrappingMode};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Index, Texture};
use serde_json::json;
use warpkit_scene::{Blend, Image, Material, Wrap};

use super::bleed::bled;
use super::{Document, extras, index, linear, uri};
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

/// Makes a file name that is valid on every system. A name that is too long, or that Windows
/// reserves for a device, gets a checksum of the whole name so that it stays distinct.
fn image_file_name(name: &str) -> String {
    /// This leaves room for the extension, and for the suffix of a partly written file.
    const LONGEST_STEM: usize = 234;
    let mut stem = name.replace(|letter: char| !letter.is_alphanumeric() && letter != '-', "_");
    if crate::is_device_stem(&stem) || stem.len() > LONGEST_STEM {
        stem.truncate(stem.floor_char_boundary(LONGEST_STEM - 9));
        stem += &format!("_{:08x}", crc32fast::hash(name.as_bytes()));
    }
    stem + ".png"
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
                texture = Some(self.texture(
                    &name,
                    &stand_in_image(&source.image, material),
                    material.wrap,
                )?);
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
        let bled = if is_masked || source.is_cut_out { bled(&source.image) } else { None };
        match bled {
            None => self.texture(&source.name, &source.image, material.wrap),
            Some(image) if source.is_cut_out => self.texture(&source.name, &image, material.wrap),
            // Another material may show the stored colours, and one name must mean one image.
            Some(image) => self.texture(&format!("{}_bled", source.name), &image, material.wrap),
        }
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

    fn texture(&mut self, name: &str, image: &Image, wrap: Wrap) -> Result<Index<Texture>, Error> {
        let (source, sampler) = (self.image(name, image)?, Some(self.sampler(wrap)));
        let known = self
            .root
            .textures
            .iter()
            .position(|known| (known.source, known.sampler) == (source, sampler));
        let texture = Texture { source, sampler, name: None, extensions: None, extras: None };
        Ok(known.map_or_else(|| self.root.push(texture), index))
    }

    fn sampler(&mut self, wrap: Wrap) -> Index<Sampler> {
        let mode = Valid(if wrap == Wrap::Repeat {
            WrappingMode::Repeat
        } else {
            WrappingMode::ClampToEdge
        });
        let known = self.root.samplers.iter().position(|known| known.wrap_s == mode);
        let sampler = Sampler {
            mag_filter: Some(Valid(MagFilter::Linear)),
            min_filter: Some(Valid(MinFilter::LinearMipmapLinear)),
            wrap_s: mode,
            wrap_t: mode,
            ..Default::default()
        };
        known.map_or_else(|| self.root.push(sampler), index)
    }

    fn image(&mut self, name: &str, image: &Image) -> Result<Index<gltf_json::Image>, Error> {
        if let Some(known) =
            self.root.images.iter().position(|known| known.name.as_deref() == Some(name))
        {
            return Ok(index(known));
        }
        let png = crate::png(image)?;
        let (buffer_view, uri) = match self.paths {
            None => (Some(self.view(png, None)), None),
            Some(paths) => {
                let file = image_file_name(name);
                let uri = uri(&format!("{}/{file}", paths.image_folder));
                self.images.insert(file, png);
                (None, Some(uri))
            }
        };
        let mime_type = Some(gltf_json::image::MimeType("image/png".into()));
        let name = Some(name.into());
        Ok(self.root.push(gltf_json::Image {
            buffer_view,
            uri,
            mime_type,
            name,
            extensions: None,
            extras: None,
        }))
    }
}
