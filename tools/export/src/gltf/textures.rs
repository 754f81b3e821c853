//! Writes images, samplers and textures, each of them once.

use std::borrow::Cow;

use gltf_json::texture::{MagFilter, MinFilter, Sampler, WrappingMode};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Index, Texture};
use warpkit_scene::{Image, Wrap};

use super::{Document, index, uri};
use crate::Error;

type ImageIndex = Index<gltf_json::Image>;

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
    pub(super) fn texture(&mut self, source: ImageIndex, wrap: Wrap) -> Index<Texture> {
        let sampler = Some(self.sampler(wrap));
        let is_same = |known: &Texture| (known.source, known.sampler) == (source, sampler);
        let known = self.root.textures.iter().position(is_same);
        let texture = Texture { source, sampler, name: None, extensions: None, extras: None };
        known.map_or_else(|| self.root.push(texture), index)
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

    /// Adds what `change` makes of a texture's image, or the image itself if that gives `None`.
    pub(super) fn image(
        &mut self,
        name: &str,
        source: &warpkit_scene::Texture,
        change: impl FnOnce(&Image) -> Option<Image>,
    ) -> Result<ImageIndex, Error> {
        if let Some(known) = self.image_named(name) {
            return Ok(known);
        }
        let png = self
            .encoded(name, source, |image| crate::png(change(image).as_ref().unwrap_or(image)))?;
        Ok(self.add_png(name, png))
    }

    /// Like [`Document::image`], but adds nothing if `change` gives `None`.
    pub(super) fn changed_image(
        &mut self,
        name: &str,
        source: &warpkit_scene::Texture,
        change: impl FnOnce(&Image) -> Option<Image>,
    ) -> Result<Option<ImageIndex>, Error> {
        if let Some(known) = self.image_named(name) {
            return Ok(Some(known));
        }
        // An empty file stands for "unchanged", so that the store remembers that too.
        let encode = |image: &Image| change(image).map_or(Ok(Vec::new()), |it| crate::png(&it));
        let png = self.encoded(name, source, encode)?;
        Ok((!png.is_empty()).then(|| self.add_png(name, png)))
    }

    fn image_named(&self, name: &str) -> Option<ImageIndex> {
        self.root.images.iter().position(|known| known.name.as_deref() == Some(name)).map(index)
    }

    /// Takes the bytes from the store, or has `encode` make them from the texture's image.
    fn encoded(
        &self,
        name: &str,
        source: &warpkit_scene::Texture,
        encode: impl FnOnce(&Image) -> Result<Vec<u8>, Error>,
    ) -> Result<Vec<u8>, Error> {
        let store = self.store.filter(|_| source.deferred.is_some());
        if let Some(png) = store.and_then(|store| store.get(name)) {
            return Ok(png);
        }
        let image = match &source.deferred {
            Some(deferred) => Cow::Owned(deferred.0()),
            None => Cow::Borrowed(&source.image),
        };
        let png = encode(&image)?;
        if let Some(store) = store {
            // A failure only costs the time to encode the image again.
            let _ = store.put(name, &png);
        }
        Ok(png)
    }

    fn add_png(&mut self, name: &str, png: Vec<u8>) -> ImageIndex {
        let (buffer_view, uri) = match self.paths {
            None => (Some(self.view(png, None)), None),
            Some(paths) => {
                let file = image_file_name(name);
                let uri = uri(&format!("{}/{file}", paths.image_folder));
                self.images.insert(file, png);
                (None, Some(uri))
            }
        };
        self.root.push(gltf_json::Image {
            buffer_view,
            uri,
            mime_type: Some(gltf_json::image::MimeType("image/png".into())),
            name: Some(name.into()),
            extensions: None,
            extras: None,
        })
    }
}
