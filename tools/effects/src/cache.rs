//! Keeps the result of slow work from one frame to the next.

use std::sync::{Arc, Mutex, PoisonError};

use crate::error::Error;

/// A cache of one entry: the value that was made last, and the key that it was made from.
#[derive(Debug)]
pub(crate) struct LastValue<K, V>(Mutex<Option<(K, Arc<V>)>>);

impl<K, V> Default for LastValue<K, V> {
    fn default() -> Self {
        Self(Mutex::new(None))
    }
}

impl<K: PartialEq, V> LastValue<K, V> {
    /// Returns the value for `key`. `make` must depend on nothing else that can change. Other
    /// threads wait while it runs, because they usually want the same value.
    pub(crate) fn get_or_make(
        &self,
        key: K,
        make: impl FnOnce(&K) -> Result<V, Error>,
    ) -> Result<Arc<V>, Error> {
        let mut entry = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((known, value)) = &*entry
            && *known == key
        {
            return Ok(value.clone());
        }
        let value = Arc::new(make(&key)?);
        *entry = Some((key, value.clone()));
        Ok(value)
    }
}
