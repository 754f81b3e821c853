//! Turns a Surface into a material and its texture.

use std::sync::Arc;

use serde_json::json;
use warpkit_dat::records::{Color, Palette, RenderSurface, Surface};
use warpkit_dat::{Id, Key, PixelFormat};
use warpkit_scene::{Blend, Image, Material, Texture, Wrap};

use super::appearance::{Dye, Look};
use super::builder::{Builder, Usage};
use super::images::{has_clipped_indices, palette_of};
use crate::{Error, sha256};

/// A clip map's pixels with less alpha are not drawn, whatever the image's format.
const CLIP_MAP_CUTOFF: u8 = 200;
/// The client takes any translucency above this as the Translucent flag.
const LEAST_TRANSLUCENCY: f32 = 0.0002;
const HASH_DIGITS_IN_NAME: usize = 12;
/// The key in a dyed material's `extras`.
const DYED_PALETTE: &str = "dyed_palette_sha256";

pub(super) fn is_dyed(material: &Material) -> bool {
    material.extras.contains_key(DYED_PALETTE)
}

pub(super) fn add_material(
    builder: &mut Builder,
    usage: Usage,
    holder: Key,
    look: &Look,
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
        let own = (surface.texture, usage.surface);
        let (texture, named_by) = look.textures.get(&usage.surface).copied().unwrap_or(own);
        let image = builder.reader.chosen_image(texture, named_by.into())?;
        let (archive, _) = builder.reader.source.dats().locate(image.id.into(), texture.into())?;
        material.extras.insert("image".into(), json!(image.id));
        material.extras.insert("image_archive".into(), json!(archive.kind()));
        if usage.texture.is_some() {
            material.name += &format!("_{:08X}", texture.0);
            material.extras.insert("swapped_texture".into(), json!(texture));
        }
        let shown = Shown { image: &image, texture, surface: &surface, surface_id: usage.surface };
        let dyed = dyed_palette(builder, &shown, look.dye)?;
        if let Some(dyed) = &dyed {
            material.name += "_dyed";
            material.extras.insert(DYED_PALETTE.into(), json!(dyed.hash));
        }
        material.texture = Some(add_texture(builder, &shown, dyed)?);
    }
    set_blending(&mut material, &surface);
    builder.scene.materials.push(material);
    builder.materials.insert(usage, builder.scene.materials.len() - 1);
    Ok(builder.scene.materials.len() - 1)
}

/// An image, and the way by which a Surface comes to show it.
struct Shown<'a> {
    image: &'a Arc<RenderSurface>,
    texture: Id,
    surface: &'a Surface,
    surface_id: Id,
}

struct DyedPalette {
    colors: Vec<Color>,
    /// The SHA-256 of the colours, as bytes of red, green, blue and alpha.
    hash: String,
}

/// Returns `None` if there is no dye, or if the image is not indexed.
fn dyed_palette(
    builder: &mut Builder,
    shown: &Shown,
    dye: Option<&Dye>,
) -> Result<Option<DyedPalette>, Error> {
    let own = palette_of(shown.image, Some((shown.surface_id, shown.surface)));
    let Some((dye, (own, named_by))) = dye.zip(own) else { return Ok(None) };
    let own: Arc<Palette> = builder.reader.get_shared(own, named_by)?;
    let colors = dye.colours_for(&own);
    let hash = sha256(&Vec::from_iter(colors.iter().flat_map(|color| color.rgba())));
    Ok(Some(DyedPalette { colors, hash }))
}

fn add_texture(
    builder: &mut Builder,
    shown: &Shown,
    dyed: Option<DyedPalette>,
) -> Result<usize, Error> {
    let &Shown { image, texture, surface, surface_id } = shown;
    let name = texture_name(image, surface, dyed.as_ref());
    if let Some(index) = builder.scene.textures.iter().position(|texture| texture.name == name) {
        return Ok(index);
    }
    let (shown_by, is_clipped) = ((surface_id, surface), has_clipped_indices(image, surface));
    // A JPEG's size and its faults are only known once it has been decoded.
    let can_wait = builder.reader.defers_pixels && image.format != PixelFormat::JPEG;
    let (referrer, mut texture) = (texture.into(), Texture::new(name, Image::default()));
    texture.is_cut_out = is_clipped;
    match dyed {
        Some(dyed) => {
            texture.image = builder.reader.decode(image, referrer, dyed.colors, is_clipped)?;
        }
        None if can_wait => {
            texture.deferred = Some(builder.reader.deferred_pixels(image, referrer, shown_by)?);
        }
        None => texture.image = builder.reader.pixels(image, referrer, Some(shown_by))?,
    }
    builder.count_pixels(match texture.deferred {
        Some(_) => image.width as usize * image.height as usize,
        None => texture.image.pixels().len(),
    })?;
    builder.scene.textures.push(texture);
    Ok(builder.scene.textures.len() - 1)
}

/// The name includes the palette and the clipping, because each changes how the image looks.
fn texture_name(image: &RenderSurface, surface: &Surface, dyed: Option<&DyedPalette>) -> String {
    let mut name = format!("{:08X}", image.id.0);
    if let Some(dyed) = dyed {
        name += &format!("_dyed_{}", &dyed.hash[..HASH_DIGITS_IN_NAME]);
    } else if image.format.is_indexed()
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
