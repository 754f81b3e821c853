//! Keeps decoded records, meshes and images for all the readers of a source, up to a fixed size.
//!
//! Only results that depend on nothing but the archives are kept, and errors never are. Each reader
//! still follows every reference itself, so its provenance and its notes are the same whether or
//! not a value was in the cache.

use std::any::{Any, TypeId};
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use lru::LruCache;
use warpkit_dat::{Id, Key};

const CAPACITY_BYTES: usize = 64 << 20;
/// What an entry costs apart from its value: its key, its links and its allocations.
const ENTRY_BYTES: usize = 256;

/// Everything that a cached value depends on.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum CacheKey {
    Record(Key),
    /// The pixels of an image. An indexed image also depends on its palette.
    Pixels {
        image: Id,
        palette: Option<Id>,
        is_clipped: bool,
    },
    /// The triangles of a GfxObj or of a room's shape, which the mesh's name identifies.
    Mesh {
        name: String,
        surfaces: Vec<Id>,
        textured_only: bool,
    },
}

/// When the cache is full, it forgets the values that were used least recently.
pub(crate) struct Cache {
    capacity: usize,
    contents: Mutex<Contents>,
}

struct Contents {
    entries: LruCache<(CacheKey, TypeId), Entry>,
    bytes: usize,
}

struct Entry {
    value: Arc<dyn Any + Send + Sync>,
    bytes: usize,
}

impl Default for Cache {
    fn default() -> Self {
        Self::with_capacity(CAPACITY_BYTES)
    }
}

impl Cache {
    pub(crate) fn with_capacity(capacity: usize) -> Self {
        let contents = Contents { entries: LruCache::unbounded(), bytes: 0 };
        Self { capacity, contents: Mutex::new(contents) }
    }

    /// Returns the cached value, or calls `make` for the value and its size in bytes.
    ///
    /// No lock is held during `make`, so two threads that miss at the same moment both do the work.
    pub(crate) fn get_or_make<T: Any + Send + Sync, E>(
        &self,
        key: CacheKey,
        make: impl FnOnce() -> Result<(T, usize), E>,
    ) -> Result<Arc<T>, E> {
        let key = (key, TypeId::of::<T>());
        let known = self.contents().entries.get(&key).map(|entry| entry.value.clone());
        if let Some(value) = known.and_then(|value| value.downcast().ok()) {
            return Ok(value);
        }
        let (value, bytes) = make()?;
        let value = Arc::new(value);
        self.insert(key, Entry { value: value.clone(), bytes: bytes + ENTRY_BYTES });
        Ok(value)
    }

    fn insert(&self, key: (CacheKey, TypeId), entry: Entry) {
        // One huge value must not push out everything else.
        if entry.bytes > self.capacity / 2 {
            return;
        }
        let mut contents = self.contents();
        contents.bytes += entry.bytes;
        if let Some(replaced) = contents.entries.put(key, entry) {
            contents.bytes -= replaced.bytes;
        }
        while contents.bytes > self.capacity
            && let Some((_, oldest)) = contents.entries.pop_lru()
        {
            contents.bytes -= oldest.bytes;
        }
    }

    fn contents(&self) -> MutexGuard<'_, Contents> {
        self.contents.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Cache {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cache").field("capacity", &self.capacity).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Asks for a value of this size, and says whether it had to be made.
    fn misses(cache: &Cache, id: u32, bytes: usize) -> bool {
        let mut is_made = false;
        let value = cache.get_or_make(CacheKey::Record(Id(id).into()), || {
            is_made = true;
            Ok::<_, ()>((id, bytes - ENTRY_BYTES))
        });
        assert_eq!(*value.unwrap(), id);
        is_made
    }

    #[test]
    fn the_least_recently_used_value_makes_room() {
        let cache = Cache::with_capacity(3000);
        let found = [1, 2, 3, 1, 4, 1, 3, 2].map(|id| misses(&cache, id, 1000));
        assert_eq!(found, [true, true, true, false, true, false, false, true]);
    }

    #[test]
    fn a_huge_value_is_not_kept_and_displaces_nothing() {
        let cache = Cache::with_capacity(3000);
        let found = [(1, 1000), (2, 2500), (2, 2500), (1, 1000)];
        assert_eq!(found.map(|(id, bytes)| misses(&cache, id, bytes)), [true, true, true, false]);
    }

    #[test]
    fn the_bound_holds_across_threads() {
        let cache = Cache::with_capacity(10_000);
        std::thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| {
                    for id in 0..2000 {
                        misses(&cache, id % 13, 1000);
                    }
                });
            }
        });
        let contents = cache.contents();
        assert_eq!((contents.entries.len(), contents.bytes), (10, 10_000));
    }
}
