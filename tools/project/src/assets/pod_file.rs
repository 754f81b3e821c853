//! A Division file: geometry, materials or an image.

use anyhow::Result;
use warpkit_import::{PodKind, Source};
use warpkit_scene::{Image, Scene};

use super::content::Content;
use super::conversion::Conversion;
use super::kind::{AssetKind, MODEL_FORMATS, Presentation, Takes};
use super::request::Request;
use super::stored::Stored;

/// By its path in the tree.
pub(super) struct DivisionFile<'a>(pub &'a str);

impl AssetKind for DivisionFile<'_> {
    fn presentation(&self, source: &Source) -> Presentation {
        match source.pod_file(self.0).map(|file| file.kind) {
            Ok(PodKind::Geometry) => Presentation::Model,
            Ok(PodKind::Image) => Presentation::Image,
            _ => Presentation::Fields,
        }
    }

    fn stored<'a>(&self, source: &'a Source) -> Result<Stored<'a>> {
        Ok(Stored::File(source.pod_file(self.0)?))
    }

    fn export(&self, request: &mut Request, _: &Conversion) -> Result<Content> {
        match self.model(request)? {
            Some(scene) => Ok(Content::Model(scene.into())),
            None => self.stored(request.source)?.fields(request),
        }
    }

    fn takes(&self, source: &Source) -> Takes {
        let is_model = source.pod_file(self.0).is_ok_and(|file| file.kind == PodKind::Geometry);
        Takes { formats: if is_model { MODEL_FORMATS } else { &[] }, ..Takes::default() }
    }

    fn model(&self, request: &mut Request) -> Result<Option<Scene>> {
        let file = request.source.pod_file(self.0)?;
        Ok((file.kind == PodKind::Geometry).then(|| request.reader.pod_model(file)).transpose()?)
    }

    fn picture(&self, request: &mut Request) -> Result<Option<Image>> {
        let file = request.source.pod_file(self.0)?;
        Ok((file.kind == PodKind::Image).then(|| request.reader.pod_image(file)).transpose()?)
    }
}
