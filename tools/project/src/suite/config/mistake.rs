//! Sets a mistake in the config apart from a fault in the game's data. The first stops a run, with
//! exit status 2. The second fails one case or one asset, and the run goes on.

use anyhow::Result;
use warpkit_import::{Error, Source};

/// Whether the game's data is to blame.
pub(crate) fn is_fault_of_data(error: &anyhow::Error) -> bool {
    error.is::<Error>() || matches!(error.downcast_ref(), Some(warpkit_effects::Error::Unfit(_)))
}

/// Fails if one of the names means nothing to the source. A record that is absent or damaged is
/// left for the job to find.
pub(crate) fn ensure_known<'a>(
    source: &Source,
    names: impl IntoIterator<Item = &'a String>,
) -> Result<()> {
    for name in names.into_iter().filter(|name| *name != "none") {
        if let Err(unknown @ Error::NotFound { .. }) = source.asset(name) {
            return Err(unknown.into());
        }
    }
    Ok(())
}
