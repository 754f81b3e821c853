//! Reads and decodes images.

use std::sync::Arc;

use warpkit_dat::records::{Color, Palette, RenderSurface, Surface, SurfaceTexture};
use warpkit_dat::{ArchiveKind, Fault, Id, Key, Kind};
use warpkit_scene::{DeferredImage, Image};

use crate::cache::CacheKey;
use crate::{Detail, Error, Reader, Referrer};

/// A clip map's palette indices below this are transparent.
const CLIPPED_INDICES: usize = 8;

pub(super) fn has_clipped_indices(image: &RenderSurface, surface: &Surface) -> bool {
    image.format.is_indexed() && surface.flags & Surface::CLIP_MAP != 0
}

/// The Palette of an indexed image, and the record that names it. A Surface can name its own.
pub(super) fn palette_of(
    image: &RenderSurface,
    shown_by: Option<(Id, &Surface)>,
) -> Option<(Id, Id)> {
    match shown_by {
        _ if !image.format.is_indexed() => None,
        Some((id, surface)) if surface.palette.some().is_some() => Some((surface.palette, id)),
        _ => Some((image.palette, image.id)),
    }
}

impl Reader<'_> {
    /// Decodes a RenderSurface, or the image that the options choose for a SurfaceTexture. Also
    /// returns the id of the RenderSurface that was decoded.
    pub fn image(&mut self, id: Id, referrer: Referrer) -> Result<(Image, Id), Error> {
        let is_image = Key::from(id).kind() == Kind::RenderSurface;
        let image = if is_image {
            self.get_shared(id, referrer)?
        } else {
            self.chosen_image(id, referrer)?
        };
        Ok((self.pixels(&image, referrer, None)?, image.id))
    }

    /// Reads a Palette's colours as red, green, blue and alpha.
    #[doc(hidden)]
    pub fn palette(&mut self, id: Id, referrer: Referrer) -> Result<Vec<[u8; 4]>, Error> {
        let palette: Palette = self.get(id, referrer)?;
        Ok(palette.colors.iter().map(|color| color.rgba()).collect())
    }

    /// Reads the image that the options choose for a SurfaceTexture.
    pub(super) fn chosen_image(
        &mut self,
        id: Id,
        referrer: Referrer,
    ) -> Result<Arc<RenderSurface>, Error> {
        let texture: Arc<SurfaceTexture> = self.get_shared(id, referrer)?;
        let (dats, detail) = (self.source.dats(), self.source.options.images);
        let Some(image) = dats.choose_image(&texture, detail) else {
            return Err(self.inconsistent(id, "found no image, expected one or more".into()));
        };
        if texture.is_cube() {
            self.note(format!(
                "{id} is a cube, and only its face {image} was taken. `show` lists the other faces"
            ));
        }
        let is_stored = dats.contains(image.into(), id.into())?;
        if is_stored && detail == Detail::Highres && image != texture.images[0] {
            self.note_plainer_image(id, texture.images[0], image);
        }
        self.get_shared(image, id)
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

    /// Decodes an image. A Surface that shows it can replace its palette or make it a clip map.
    pub(super) fn pixels(
        &mut self,
        image: &RenderSurface,
        referrer: Referrer,
        shown_by: Option<(Id, &Surface)>,
    ) -> Result<Image, Error> {
        let palette = self.palette_for(image, shown_by)?;
        let is_clipped = shown_by.is_some_and(|(_, surface)| has_clipped_indices(image, surface));
        let palette_id = palette.as_ref().map(|palette| palette.id);
        let key = CacheKey::Pixels { image: image.id, palette: palette_id, is_clipped };
        let decoded = self.source.cache.get_or_make(key, || {
            let colors = palette.map(|palette| palette.colors.to_vec()).unwrap_or_default();
            let decoded = self.decode(image, referrer, colors, is_clipped)?;
            let size = size_of_val(decoded.pixels());
            Ok::<_, Error>((decoded, size))
        })?;
        Ok(Arc::unwrap_or_clone(decoded))
    }

    /// Like [`Reader::pixels`], but only makes sure that the image can be decoded later.
    pub(super) fn deferred_pixels(
        &mut self,
        image: &Arc<RenderSurface>,
        referrer: Referrer,
        shown_by: (Id, &Surface),
    ) -> Result<DeferredImage, Error> {
        let palette = self.palette_for(image, Some(shown_by))?.unwrap_or_default();
        (image.check_pixels(palette.colors.len()))
            .map_err(|fault| self.faulty(image.id.into(), referrer, fault))?;
        let (image, is_clipped) = (image.clone(), has_clipped_indices(image, shown_by.1));
        Ok(DeferredImage(Arc::new(move || {
            decoded(&image, palette.colors.to_vec(), is_clipped).expect("the pixels were checked")
        })))
    }

    fn palette_for(
        &mut self,
        image: &RenderSurface,
        shown_by: Option<(Id, &Surface)>,
    ) -> Result<Option<Arc<Palette>>, Error> {
        palette_of(image, shown_by).map(|(id, named_by)| self.get_shared(id, named_by)).transpose()
    }

    /// Decodes an image with these colours as its palette. It does not use the cache.
    pub(super) fn decode(
        &self,
        image: &RenderSurface,
        referrer: Referrer,
        colors: Vec<Color>,
        is_clipped: bool,
    ) -> Result<Image, Error> {
        decoded(image, colors, is_clipped)
            .map_err(|fault| self.faulty(image.id.into(), referrer, fault))
    }
}

fn decoded(
    image: &RenderSurface,
    mut colors: Vec<Color>,
    is_clipped: bool,
) -> Result<Image, Fault> {
    if is_clipped {
        for color in colors.iter_mut().take(CLIPPED_INDICES) {
            color.0 = 0;
        }
    }
    let pixels = image.pixels(&colors)?;
    let decoded = Image::from_rgba(pixels.width, pixels.height, &pixels.rgba);
    Ok(decoded.expect("each pixel has four bytes"))
}
