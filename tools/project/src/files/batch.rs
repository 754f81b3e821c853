//! Many jobs, in parallel, with their results in order.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use anyhow::Result;

/// A callback that is told how many of how many steps are done. Any thread may call it.
pub type Progress<'a> = &'a (dyn Fn(u64, u64) + Sync);

/// Each thread takes one item at a time, so memory does not grow with their number. After an error
/// no more are begun.
pub(crate) fn try_map<T: Sync, R: Send>(
    items: &[T],
    progress: Progress,
    job: impl Fn(&T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let (next, failed) = (AtomicUsize::new(0), AtomicBool::new(false));
    let results = Mutex::new(Vec::with_capacity(items.len()));
    let work = || {
        while !failed.load(Relaxed) {
            let index = next.fetch_add(1, Relaxed);
            let Some(result) = items.get(index).map(&job) else { break };
            failed.fetch_or(result.is_err(), Relaxed);
            let mut results = results.lock().unwrap_or_else(PoisonError::into_inner);
            results.push((index, result));
            progress(results.len() as u64, items.len() as u64);
        }
    };
    rayon::scope(|scope| {
        (0..rayon::current_num_threads().min(items.len())).for_each(|_| scope.spawn(|_| work()))
    });
    let mut results = results.into_inner().unwrap_or_else(PoisonError::into_inner);
    results.sort_unstable_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}
