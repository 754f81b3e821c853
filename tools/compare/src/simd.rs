//! Runs plain loops with the widest vector instructions that the processor has.

use fearless_simd::{Level, dispatch};

/// Compiles `work` once for each instruction set, and runs the best version. Only inlined code is
/// compiled again, so the closure and what it calls need `#[inline(always)]`.
///
/// The result is the same for every instruction set, because Rust never reorders or fuses
/// floating-point operations.
#[inline(always)]
pub(crate) fn vectorised<R>(work: impl FnOnce() -> R) -> R {
    dispatch!(Level::new(), _ => work())
}
