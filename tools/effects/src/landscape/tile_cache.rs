//! Keeps merged ground textures from one frame to the next.

use std::sync::{Arc, Mutex, PoisonError};

use lru::LruCache;
use rayon::prelude::*;
use warpkit_raster::Texture;
use warpkit_scene::land::Tiles;

use crate::error::Error;

/// With its mips a texel takes about 11 bytes, so this is about 180 MB.
const CAPACITY_TEXELS: u64 = 1 << 24;

/// A recipe's index, and the side of the tile in texels.
pub(super) type TileKey = (u32, u32);

/// When the cache is full, it forgets the tiles that were used least recently.
#[derive(Debug)]
pub(super) struct TileCache(Mutex<Contents>);

#[derive(Debug)]
struct Contents {
    textures: LruCache<TileKey, Arc<Texture>>,
    texels: u64,
}

fn texels((_, side): TileKey) -> u64 {
    u64::from(side).pow(2)
}

impl Default for TileCache {
    fn default() -> Self {
        Self(Mutex::new(Contents { textures: LruCache::unbounded(), texels: 0 }))
    }
}

impl TileCache {
    /// Returns a texture for each key. A larger tile never stands in for a smaller one, because a
    /// frame must not depend on the frames before it.
    pub(super) fn get(&self, tiles: &Tiles, keys: &[TileKey]) -> Result<Vec<Arc<Texture>>, Error> {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known: Vec<Option<Arc<Texture>>> = {
            let mut contents = lock();
            keys.iter().map(|key| contents.textures.get(key).cloned()).collect()
        };
        if known.iter().all(Option::is_some) {
            return Ok(known.into_iter().flatten().collect());
        }
        let merge = |(known, &(recipe, side)): (Option<Arc<Texture>>, &TileKey)| match known {
            Some(texture) => Ok(texture),
            None => Texture::new(&tiles.merge(recipe as usize, side)).map(Arc::new),
        };
        let textures = known.into_par_iter().zip(keys).with_max_len(4).map(merge);
        let textures: Vec<Arc<Texture>> = textures.collect::<Result<_, _>>()?;
        let mut contents = lock();
        for (&key, texture) in keys.iter().zip(&textures) {
            if contents.textures.put(key, texture.clone()).is_none() {
                contents.texels += texels(key);
            }
        }
        // What this frame needs is kept however much it is, since the next will need the same.
        while contents.texels > CAPACITY_TEXELS
            && contents.textures.len() > keys.len()
            && let Some((oldest, _)) = contents.textures.pop_lru()
        {
            contents.texels -= texels(oldest);
        }
        Ok(textures)
    }
}
