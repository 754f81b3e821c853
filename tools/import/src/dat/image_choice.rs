//! Chooses among the images that a texture lists.
//!
//! A SurfaceTexture lists its images from the most detailed to the plainest. The detailed ones are
//! usually in the high-resolution archive, which many installations do not have.

use warpkit_dat::records::SurfaceTexture;
use warpkit_dat::{ArchiveKind, Id};

use crate::{Dats, Detail};

impl Dats {
    /// The image to draw. If none is stored, this is the plainest one, so that reading it reports
    /// the absence. Returns `None` only if the texture lists no images.
    pub(crate) fn choose_image(&self, texture: &SurfaceTexture, detail: Detail) -> Option<Id> {
        let mut stored = self.stored_images(texture);
        let chosen = match detail {
            Detail::Highres => stored.next(),
            Detail::Standard => stored.next_back(),
        };
        chosen.or(texture.images.last().copied())
    }

    /// The images that a slice must hold. A high-resolution slice keeps the plainer images too, so
    /// that it can be read with either [`Detail`].
    pub(crate) fn images_to_keep(&self, texture: &SurfaceTexture, detail: Detail) -> Vec<Id> {
        let stored = Vec::from_iter(self.stored_images(texture));
        if detail == Detail::Highres && !stored.is_empty() {
            return stored;
        }
        Vec::from_iter(self.choose_image(texture, detail))
    }

    /// Whether an undamaged installation may lack this image of the texture. That is true of all
    /// but the plainest image when there is no high-resolution archive.
    #[doc(hidden)]
    pub fn is_optional_image(&self, texture: &SurfaceTexture, image: Id) -> bool {
        self.archive(ArchiveKind::Highres).is_none() && texture.images.last() != Some(&image)
    }

    /// An image that cannot be looked up counts as stored, so that the damage is reported and a
    /// plainer image is not taken silently.
    fn stored_images(&self, texture: &SurfaceTexture) -> impl DoubleEndedIterator<Item = Id> {
        let images = texture.images.iter().copied();
        images.filter(|&image| self.contains(image.into(), texture.id.into()).unwrap_or(true))
    }
}
