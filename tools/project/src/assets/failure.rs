//! An asset that could not be read or converted.

use anyhow::Result;
use serde::Serialize;
use warpkit_import::{Referrer, Verdict};

/// Whether all that went wrong is a record that the retail archives lack too.
pub(crate) fn is_absent_in_retail(error: &anyhow::Error) -> bool {
    error.downcast_ref().is_some_and(warpkit_import::Error::is_absent_in_retail)
}

/// An asset that could not be read or converted. The rest of its batch went on.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Failure {
    /// The asset, as a command would name it.
    pub asset: String,
    /// Whether it is corrupt, absent or unsupported.
    pub verdict: Verdict,
    /// The whole message.
    pub error: String,
}

impl Failure {
    pub(crate) fn of(asset: impl ToString, error: &anyhow::Error) -> Self {
        let verdict =
            error.downcast_ref().map_or(Verdict::Unsupported, warpkit_import::Error::verdict);
        Self { asset: asset.to_string(), verdict, error: format!("{error:#}") }
    }

    /// Sets apart a fault in the data, after which a batch goes on, from one in the request, which
    /// stops it.
    pub(crate) fn catch<T>(asset: impl ToString, result: Result<T>) -> Result<Result<T, Failure>> {
        use warpkit_effects::Error::{BadValue, UnknownParameter};
        use warpkit_import::Error::MissingArchive;
        let Err(error) = result else { return result.map(Ok) };
        match (error.downcast_ref(), error.downcast_ref()) {
            // Which clips there are depends on the model.
            (Some(BadValue { name: "clip" | "frame", .. }), _) => Ok(Err(Self::of(asset, &error))),
            (Some(BadValue { .. } | UnknownParameter { .. }), _)
            | (_, Some(MissingArchive { referrer: Referrer::User | Referrer::Header, .. })) => {
                Err(error)
            }
            _ => Ok(Err(Self::of(asset, &error))),
        }
    }
}

impl std::fmt::Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}: {}", self.asset, self.error)
    }
}
