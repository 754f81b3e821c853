//! The timelines that assets and cases ask for.

use anyhow::{Result, ensure};
use warpkit_import::{Asset, Provenance, Source};

use super::{Config, Set, Sources, UserPath};
use crate::frames::render::Size;
use crate::frames::timeline::{CueSheet, Scenario};

/// The keys of an `[[asset]]` or a `[[case]]` that name a timeline.
pub(crate) struct TimelineEntry<'a> {
    pub source: Option<&'a str>,
    pub asset: Option<&'a str>,
    pub scenario: Option<&'a UserPath>,
    pub set: &'a Set,
    pub fps: Option<f64>,
    pub size: Option<Size>,
}

impl TimelineEntry<'_> {
    pub(crate) fn validate(&self) -> Result<()> {
        ensure!(
            self.asset.is_some() != self.scenario.is_some(),
            "a timeline needs an `asset` or a `scenario`, and not both"
        );
        ensure!(
            self.scenario.is_none() || *self.set == Set::default(),
            "a scenario has its own settings, so leave out `set`"
        );
        Ok(())
    }

    /// A config without sources can still have timelines, without sound ids.
    pub(crate) fn open<'a>(
        &self,
        config: &Config,
        sources: &'a Sources,
    ) -> Result<Option<&'a Source>> {
        (self.source.is_some() || !config.stored.sources.is_empty())
            .then(|| sources.get(self.source))
            .transpose()
    }

    pub(crate) fn run(
        &self,
        config: &Config,
        source: Option<&Source>,
    ) -> Result<(CueSheet, Provenance)> {
        let mut scenario = match (self.scenario, self.asset.unwrap_or_default()) {
            (Some(path), _) => Scenario::load(&config.resolve(path))?,
            (None, name) => match source {
                Some(source) => {
                    Scenario::of_asset(source, &source.asset(name)?, &self.set.pairs())?
                }
                None => Scenario::of_effect(
                    &Asset::effect(name).unwrap_or(Asset::File(name.into())),
                    &self.set.pairs(),
                )?,
            },
        };
        if let Some(rate) = self.fps {
            scenario.set_tick_rate(rate);
        }
        let mut reader = source.map(Source::reader);
        let sheet = scenario.cue_sheet(reader.as_mut(), self.size)?;
        Ok((sheet, reader.map(|reader| reader.provenance().clone()).unwrap_or_default()))
    }
}
