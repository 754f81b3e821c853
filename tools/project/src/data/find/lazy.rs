//! A value that is worked out in parallel when it is first needed.

use std::sync::OnceLock;

/// A plain [`OnceLock`] can deadlock if its initialiser uses rayon. The pool's threads may all be
/// waiting for the lock, or the thread that holds it may take on a job that asks for it again. So
/// the work is done in a pool of its own, while the caller waits without taking on any job.
pub(super) struct Lazy<T>(OnceLock<T>);

impl<T: Send> Lazy<T> {
    pub(super) fn new() -> Self {
        Self(OnceLock::new())
    }

    pub(super) fn get(&self) -> Option<&T> {
        self.0.get()
    }

    pub(super) fn get_or_make(&self, make: impl FnOnce() -> T + Send) -> &T {
        self.0.get_or_init(|| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads());
            let Ok(pool) = pool.build() else { return make() };
            let made = std::thread::scope(|scope| scope.spawn(|| pool.install(make)).join());
            made.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }
}
