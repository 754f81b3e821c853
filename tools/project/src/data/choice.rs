//! Choosing assets by name, by type, or all at once.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use warpkit_import::{Asset, Source};

use crate::data::inspect;

/// Which assets a job is to work on.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choice {
    /// Ids, enum names, Division names and the names of effects.
    pub names: Vec<String>,
    /// Every asset of these types, as `info` names them.
    pub types: Vec<String>,
    /// Every asset of the source.
    pub all: bool,
}

impl Choice {
    /// Chooses these assets by name.
    pub fn of(names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { names: names.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    /// Gives each asset once, with the named ones first. Also gives the parts of a directory that
    /// could not be read.
    pub(crate) fn assets(&self, source: &Source) -> Result<(Vec<Asset>, Vec<String>)> {
        let mut assets =
            self.names.iter().map(|name| source.asset(name)).collect::<Result<Vec<_>, _>>()?;
        let mut damage = Vec::new();
        if self.all || !self.types.is_empty() {
            let listing = inspect::list(source, &self.types)?;
            assets.extend(listing.entries.into_iter().map(|entry| entry.asset));
            damage = listing.damage;
        } else if assets.is_empty() {
            assets.push(source.asset_or_own(None)?);
        }
        let mut seen = BTreeSet::new();
        assets.retain(|asset| seen.insert(asset.clone()));
        ensure!(
            !assets.is_empty() || !damage.is_empty(),
            "{} holds nothing of the types {:?}. `info` lists its types",
            source.path().display(),
            self.types
        );
        Ok((assets, damage))
    }
}
