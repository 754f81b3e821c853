//! The questions that the page can ask. Each is a path under `/api/`.

mod catalogue;
mod pictures;
mod thumbnails;

use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use lru::LruCache;
use warpkit_project::find::Index;
use warpkit_project::{Asset, Source, Subject};

use self::thumbnails::Thumbnails;
use crate::query::Query;
use crate::reply::{Refusal, Reply};

/// How many assets stay ready to be drawn.
const OPEN_SUBJECTS: NonZeroUsize = NonZeroUsize::new(2).expect("it is not zero");

pub(crate) struct Api<'a> {
    source: &'a Source,
    index: Index<'a>,
    /// Tells this run from others on the same port, so that a browser may keep its thumbnails.
    run: String,
    /// By all that was needed to read them.
    subjects: Mutex<LruCache<String, Arc<Subject>>>,
    thumbnails: Thumbnails,
}

impl<'a> Api<'a> {
    pub(crate) fn new(source: &'a Source, index: Index<'a>) -> Self {
        let started = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let run = format!("{:x}", started.as_nanos());
        let subjects = Mutex::new(LruCache::new(OPEN_SUBJECTS));
        Self { source, index, run, subjects, thumbnails: Thumbnails::default() }
    }

    pub(crate) fn answer(&self, question: &str, query: &str) -> Result<Reply, Refusal> {
        let query = &Query::parse(query);
        let reply = match question {
            "source" => self.source(),
            "list" => self.list(query),
            "asset" => self.asset(query),
            "used-by" => self.used_by(query),
            "wardrobe" => self.wardrobe(query),
            "place" => self.place(query),
            "sound" => self.sound(query),
            "thumbnail" => self.thumbnail(query),
            "controls" => self.controls(query),
            "picture" => self.picture(query),
            "recipe" => self.recipe(query),
            "cues" => self.cues(query),
            "download" => self.download(query),
            _ => Err(Refusal::not_found("the viewer has no such page")),
        };
        // The page gets the notes that concern its picture. The rest would only pile up.
        self.source.take_notes();
        reply
    }

    fn asset_named(&self, name: &str) -> Result<Asset, Refusal> {
        self.source.asset(name).map_err(|error| Refusal::not_found(error.to_string()))
    }

    fn asset_in(&self, query: &Query) -> Result<Asset, Refusal> {
        self.asset_named(&query.required::<String>("asset")?)
    }
}
