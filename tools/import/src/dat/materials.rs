//! Turns a Surface into a material and its texture.

use std::sync::Arc;

use serde_json::json;
use warpkit_dat::records::{RenderSurface, Surface};
use warpkit_dat::{Id, Key};
use warpkit_scene::{Blend, Material, Texture, Wrap};

use super::builder::{Builder, Usage};
use super::images::has_clipped_indices;
use crate::Error;

/// A clip map's pixels with less alpha are not drawn, whatever the image's format.
const CLIP_MAP_CUTOFF: u8 = 200;
/// The client takes any translucency above this as the Translucent flag.
const LEAST_TRANSLUCENCY: f32 = 0.0002;

pub(super) fn add_material(
    builder: &mut Builder,
    usage: Usage,
    holder: Key,
) -> Result<usize, Error> {
    if let Some(&index) = builder.materials.get(&usage) {
        return Ok(index);
    }
    let surface: Arc<Surface> = builder.reader.get_shared(usage.surface, holder)?;
    let numbers = [surface.translucency, surface.luminosity, surface.diffuse];
    if !numbers.iter().all(|number| number.is_finite()) {
        let problem = format!(
            "found translucency, luminosity and diffuse {numbers:?}, expected finite numbers"
        );
        return Err(builder.reader.inconsistent(usage.surface, problem));
    }
    let mut material = Material::named(format!("{:08X}", usage.surface.0));
    material.wrap = if usage.repeats { Wrap::Repeat } else { Wrap::Clamp };
    material.double_sided = usage.double_sided;
    material.luminosity = surface.luminosity.clamp(0.0, 1.0);
    material.diffuse = surface.diffuse;
    material.extras.insert("surface".into(), json!(usage.surface));
    if surface.flags & Surface::TEXTURED == 0 {
        let [red, green, blue, _] = surface.color.rgba();
        material.color = [red, green, blue, 255].map(|channel| f32::from(channel) / 255.0);
    } else {
        let image = builder.reader.chosen_image(surface.texture, usage.surface.into())?;
        let (archive, _) =
            builder.reader.source.dats().locate(image.id.into(), surface.texture.into())?;
        material.extras.insert("image".into(), json!(image.id));
        material.extras.insert("image_archive".into(), json!(archive.kind()));
        material.texture = Some(add_texture(builder, &image, &surface, usage.surface)?);
    }
    set_blending(&mut material, &surface);
    builder.scene.materials.push(material);
    builder.materials.insert(usage, builder.scene.materials.len() - 1);
    Ok(builder.scene.materials.len() - 1)
}

fn add_texture(
    builder: &mut Builder,
    image: &RenderSurface,
    surface: &Surface,
    id: Id,
) -> Result<usize, Error> {
    let name = texture_name(image, surface);
    if let Some(index) = builder.scene.textures.iter().position(|texture| texture.name == name) {
        return Ok(index);
    }
    let pixels = builder.reader.pixels(image, surface.texture.into(), Some((id, surface)))?;
    builder.count_pixels(pixels.pixels().len())?;
    let mut texture = Texture::new(name, pixels);
    texture.is_cut_out = has_clipped_indices(image, surface);
    builder.scene.textures.push(texture);
    Ok(builder.scene.textures.len() - 1)
}

/// The name includes the palette and the clipping, because each changes how the image looks.
fn texture_name(image: &RenderSurface, surface: &Surface) -> String {
    let mut name = format!("{:08X}", image.id.0);
    if image.format.is_indexed()
        && surface.palette.some().is_some_and(|palette| palette != image.palette)
    {
        name += &format!("_{:08X}", surface.palette.0);
    }
    if has_clipped_indices(image, surface) {
        name += "_clip";
    }
    name
}

fn set_blending(material: &mut Material, surface: &Surface) {
    let has = |flag: u32| surface.flags & flag != 0;
    material.blend =
        match (has(Surface::ALPHA), has(Surface::INVERSE_ALPHA), has(Surface::ADDITIVE)) {
            (true, _, false) => Blend::Alpha,
            (true, _, true) => Blend::AlphaAdd,
            (false, true, false) => Blend::InverseAlpha,
            (false, true, true) => Blend::InverseAlphaAdd,
            (false, false, false) => Blend::Opaque,
            (false, false, true) => Blend::Add,
        };
    let opaque = material.blend == Blend::Opaque;
    if has(Surface::TRANSLUCENT) || surface.translucency > LEAST_TRANSLUCENCY {
        let opacity = (1.0 - surface.translucency).clamp(0.0, 1.0);
        material.color[3] = if has(Surface::TEXTURED) {
            // The client holds this alpha in a byte.
            f32::from((255.0 * opacity) as u8) / 255.0
        } else {
            // The client applies the opacity twice: to the one texel of the colour, and when drawing.
            opacity * opacity
        };
        if opaque || has(Surface::CLIP_MAP) {
            material.blend = Blend::Alpha;
        }
    } else if has(Surface::CLIP_MAP) {
        material.alpha_cutoff = Some(CLIP_MAP_CUTOFF);
        if opaque {
            material.blend = Blend::Premultiplied;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flags_give_the_clients_blending() {
        let (clip, alpha, inverse, add) =
            (Surface::CLIP_MAP, Surface::ALPHA, Surface::INVERSE_ALPHA, Surface::ADDITIVE);
        let cases = [
            (Surface::IMAGE, 0.0, Blend::Opaque, None, 255),
            (Surface::IMAGE, 0.25, Blend::Alpha, None, 191),
            (alpha | inverse, 0.0, Blend::Alpha, None, 255),
            (inverse, 0.0, Blend::InverseAlpha, None, 255),
            (Surface::SOLID, 0.5, Blend::Alpha, None, 64),
            (Surface::IMAGE | add, 0.5, Blend::Add, None, 127),
            (alpha | add, 0.0, Blend::AlphaAdd, None, 255),
            (inverse | add, 0.0, Blend::InverseAlphaAdd, None, 255),
            (clip, 0.0, Blend::Premultiplied, Some(200), 255),
            (clip | alpha, 0.0, Blend::Alpha, Some(200), 255),
            (clip | add, 0.25, Blend::Alpha, None, 191),
        ];
        for (flags, translucency, blend, cutoff, opacity) in cases {
            let mut material = Material::named("");
            set_blending(&mut material, &Surface { flags, translucency, ..Surface::default() });
            let found =
                (material.blend, material.alpha_cutoff, (material.color[3] * 255.0).round() as u8);
            assert_eq!(found, (blend, cutoff, opacity), "flags {flags:#X}");
        }
    }
}
