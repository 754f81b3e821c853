//! What a golden was made from. It is stored inside the golden's own PNG, so the two are replaced
//! together and cannot drift apart.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Origin {
    pub version: u32,
    pub parameters: BTreeMap<String, String>,
    /// The hash of the source records, if the case names an asset.
    pub data: Option<String>,
}

impl Origin {
    pub const VERSION: u32 = 1;

    pub fn of_golden(path: &Path) -> Option<Self> {
        serde_json::from_str(&warpkit_export::png_note(&std::fs::read(path).ok()?)?).ok()
    }

    /// What has changed since a golden was accepted.
    pub fn explain(&self, accepted: Option<Origin>) -> Vec<String> {
        let Some(accepted) = accepted else {
            return vec!["the golden has no record of what it was made from".into()];
        };
        let names: BTreeSet<&String> =
            self.parameters.keys().chain(accepted.parameters.keys()).collect();
        let changed = names.into_iter().filter_map(|name| {
            let [then, now] = [&accepted, self]
                .map(|origin| origin.parameters.get(name).map_or("unset", String::as_str));
            (then != now).then(|| format!("the parameter {name} changed from {then} to {now}"))
        });
        let data =
            self.data.as_ref().zip(accepted.data.as_ref()).map(|(now, then)| match now == then {
                true => "the data did not change since the golden was accepted".into(),
                false => "the data changed since the golden was accepted".into(),
            });
        data.into_iter().chain(changed).collect()
    }
}
