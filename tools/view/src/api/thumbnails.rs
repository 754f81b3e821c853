//! Draws the gallery's thumbnails, and has the first ones ready before a browser asks.

use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use lru::LruCache;
use warpkit_project::render::{Canvas, Size};
use warpkit_project::{Asset, browse, find};

use super::Api;
use crate::query::Query;
use crate::reply::{Refusal, Reply};

const SIDE: u32 = 160;
const SAMPLES: u32 = 2;
/// The gallery opens with this type, and a laptop's window shows about this many cards.
const FIRST_TYPE: &str = "Setup";
const FIRST_COUNT: usize = 30;
const KEPT: NonZeroUsize = NonZeroUsize::new(4 * FIRST_COUNT).expect("it is not zero");

type Drawn = Result<Vec<u8>, Refusal>;

/// The latest thumbnails by asset. Whoever asks for one that is being drawn waits for it.
pub(super) struct Thumbnails(Mutex<LruCache<String, Arc<OnceLock<Drawn>>>>);

impl Default for Thumbnails {
    fn default() -> Self {
        Self(Mutex::new(LruCache::new(KEPT)))
    }
}

impl Api<'_> {
    pub(super) fn thumbnail(&self, query: &Query) -> Result<Reply, Refusal> {
        let reply = Reply::of("image/png", self.thumbnail_of(&self.asset_in(query)?)?);
        if query.all("run").contains(&self.run) {
            return Ok(
                reply.with_header("cache-control", "private, max-age=86400, immutable".into())
            );
        }
        Ok(reply)
    }

    /// Uses the time that a browser takes to open the page. Its failures show when it asks.
    pub(crate) fn prepare_first_gallery(&self) {
        let mut first = find::Query::default();
        (first.types, first.limit) = (vec![FIRST_TYPE.into()], Some(FIRST_COUNT));
        for entry in self.index.find(&first).unwrap_or_default().entries {
            let _ = self.thumbnail_of(&entry.asset);
        }
    }

    fn thumbnail_of(&self, asset: &Asset) -> Drawn {
        let place = (self.thumbnails.0.lock().unwrap_or_else(PoisonError::into_inner))
            .get_or_insert(asset.to_string(), Arc::default)
            .clone();
        let draw = || {
            let cell = Canvas::new(Size::new(SIDE, SIDE)?, SAMPLES)?;
            Ok(warpkit_export::png(&browse::thumbnail(self.source, asset, cell)?)?)
        };
        place.get_or_init(draw).clone()
    }
}
