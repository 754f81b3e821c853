//! Which of a source's options have mattered to what was read.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use warpkit_dat::{Key, Kind};

use crate::{Detail, Options, PodFile, PodKind};

#[derive(Debug, Default)]
pub(crate) struct Consulted {
    images: AtomicBool,
    time_of_day: AtomicBool,
    lod: AtomicBool,
    tags: AtomicBool,
}

impl Consulted {
    pub(crate) fn read_record(&self, key: Key) {
        self.images
            .fetch_or(matches!(key.kind(), Kind::SurfaceTexture | Kind::RenderTexture), Relaxed);
    }

    pub(crate) fn read_file(&self, file: &PodFile) {
        self.tags.store(true, Relaxed);
        self.time_of_day.fetch_or(file.time_of_day.is_some(), Relaxed);
        self.lod.fetch_or(file.kind == PodKind::Geometry, Relaxed);
    }

    /// The options that differ from their defaults and have not mattered, each by its field's name
    /// and with a note that says why.
    pub(crate) fn unused(&self, options: &Options) -> Vec<(&'static str, &'static str)> {
        let rows = [
            (
                "images",
                options.images != Detail::default(),
                &self.images,
                "the choice of images has no effect: no texture of an archive was read",
            ),
            (
                "time_of_day",
                options.time_of_day.is_some(),
                &self.time_of_day,
                "the time of day has no effect: no material library of a pod was read",
            ),
            (
                "lod",
                options.lod != 0,
                &self.lod,
                "the level of detail has no effect: no model of a pod was read",
            ),
            (
                "tags",
                options.tags_file.is_some(),
                &self.tags,
                "the table of chunk ids has no effect: no file of a pod was read",
            ),
        ];
        let unused =
            rows.into_iter().filter(|(_, is_set, mattered, _)| *is_set && !mattered.load(Relaxed));
        unused.map(|(name, _, _, note)| (name, note)).collect()
    }
}
