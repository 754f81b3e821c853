//! From a Surface to a material and its texture.

use serde_json::json;
use warpkit_dat::records::{Palette, RenderSurface, Surface, SurfaceTexture};
use warpkit_dat::{ArchiveKind, Id, Key, Kind};
use warpkit_scene::{Blend, Image, Material, Texture, Wrap};

use super::models::Builder;
use crate::{Detail, Error, Reader, Referrer};

/// A clip map's palette indices below this are transparent.
const CLIPPED_INDICES: usize = 8;
/// A clip map's pixels with less alpha are not drawn, whatever the image's format.
const CLIP_MAP_CUTOFF: u8 = 200;
/// The client takes any translucency above this as the Translucent flag.
const LEAST_TRANSLUCENCY: f32 = 0.0002;

/// What a polygon adds to its Surface.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Usage {
    pub surface: Id,
    pub repeats: bool,
    pub double_sided: bool,
}

impl Builder<'_, '_> {
    pub(super) fn material(&mut self, usage: Usage, holder: Key) -> Result<usize, Error> {
        if let Some(&index) = self.materials.get(&usage) {
            return Ok(index);
        }
        let surface: Surface = self.reader.get(usage.surface, holder)?;
        let numbers = [surface.translucency, surface.luminosity, surface.diffuse];
        if !numbers.iter().all(|number| number.is_finite()) {
            let problem = format!(
                "found translucency, luminosity and diffuse {numbers:?}, expected finite numbers"
            );
            return Err(self.reader.inconsistent(usage.surface, problem));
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
            let image = self.reader.chosen_image(surface.texture, usage.surface.into())?;
            let (archive, _) =
                self.reader.source.dats().locate(image.id.into(), surface.texture.into())?;
            material.extras.insert("image".into(), json!(image.id));
            material.extras.insert("image_archive".into(), json!(archive.kind()));
            material.texture = Some(self.texture(&image, &surface, usage.surface)?);
        }
        set_blending(&mut material, &surface);
        self.scene.materials.push(material);
        self.materials.insert(usage, self.scene.materials.len() - 1);
        Ok(self.scene.materials.len() - 1)
    }

    fn texture(
        &mut self,
        image: &RenderSurface,
        surface: &Surface,
        id: Id,
    ) -> Result<usize, Error> {
        let name = texture_name(image, surface);
        if let Some(index) = self.scene.textures.iter().position(|texture| texture.name == name) {
            return Ok(index);
        }
        let pixels = self.reader.pixels(image, surface.texture.into(), Some((id, surface)))?;
        self.count_pixels(pixels.pixels().len())?;
        let mut texture = Texture::new(name, pixels);
        texture.is_cut_out = has_clipped_indices(image, surface);
        self.scene.textures.push(texture);
        Ok(self.scene.textures.len() - 1)
    }
}

fn has_clipped_indices(image: &RenderSurface, surface: &Surface) -> bool {
    image.format.is_indexed() && surface.flags & Surface::CLIP_MAP != 0
}

/// One image looks different with another palette, or as a clip map.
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
            // A solid colour becomes a texel with this opacity, and then gets it again.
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

impl Reader<'_> {
    /// A RenderSurface, or the one that a SurfaceTexture gives, with its id.
    pub fn image(&mut self, id: Id, referrer: Referrer) -> Result<(Image, Id), Error> {
        let is_image = Key::from(id).kind() == Kind::RenderSurface;
        let image =
            if is_image { self.get(id, referrer)? } else { self.chosen_image(id, referrer)? };
        Ok((self.pixels(&image, referrer, None)?, image.id))
    }

    /// The image of a SurfaceTexture that the options choose among those that are there.
    pub(super) fn chosen_image(
        &mut self,
        texture: Id,
        referrer: Referrer,
    ) -> Result<RenderSurface, Error> {
        let mut images = self.get::<SurfaceTexture>(texture, referrer)?.images;
        let Some(&plainest) = images.last() else {
            return Err(self.inconsistent(texture, "found no image, expected one or more".into()));
        };
        if self.source.options.images == Detail::Standard {
            images.reverse();
        }
        for &image in images.iter() {
            if self.source.dats().contains(image.into(), texture.into())? {
                if image != images[0] && self.source.options.images == Detail::Highres {
                    self.note_plainer_image(texture, images[0], image);
                }
                return self.get(image, texture);
            }
        }
        self.get(plainest, texture)
    }

    fn note_plainer_image(&mut self, texture: Id, wanted: Id, taken: Id) {
        self.images_taken = Detail::Standard;
        if self.source.dats().archive(ArchiveKind::Highres).is_some() {
            let note = format!(
                "the detailed image {wanted} of the texture {texture} is absent, so the plainer \
                 image {taken} was taken"
            );
            self.notes.add_about("plainer images", note);
        } else {
            self.note(
                "the source has no client_highres.dat, so the plainer images were taken. If that \
                 is what you want, choose the `standard` images",
            );
        }
    }

    /// Decodes an image: as it is, or as a Surface shows it.
    pub(super) fn pixels(
        &mut self,
        image: &RenderSurface,
        referrer: Referrer,
        shown_by: Option<(Id, &Surface)>,
    ) -> Result<Image, Error> {
        let mut palette = Palette::default();
        if image.format.is_indexed() {
            palette = match shown_by {
                Some((id, surface)) if surface.palette.some().is_some() => {
                    self.get(surface.palette, id)?
                }
                _ => self.get(image.palette, image.id)?,
            };
            if shown_by.is_some_and(|(_, surface)| surface.flags & Surface::CLIP_MAP != 0) {
                palette.colors.iter_mut().take(CLIPPED_INDICES).for_each(|color| color.0 = 0);
            }
        }
        let pixels = image
            .pixels(&palette.colors)
            .map_err(|fault| self.faulty(image.id.into(), referrer, fault))?;
        Ok(Image::from_rgba(pixels.width, pixels.height, &pixels.rgba).expect("four bytes a pixel"))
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
