//! What a golden was made from. It is stored inside the golden's own PNG, so the two are replaced
//! together and cannot drift apart.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::{Deserialize, Serialize};
use warpkit_import::Detail;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Origin {
    pub version: u32,
    pub parameters: BTreeMap<String, String>,
    /// The config that made it, as a path from the goldens' folder.
    #[serde(default)]
    pub config: Option<String>,
    /// The hash of the source records, if the case names an asset.
    pub data: Option<String>,
    #[serde(default = "first_revision")]
    pub drawing_revision: u32,
    /// The choice of artwork, if warpkit drew the frame from dat records.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub images: Option<Detail>,
}

/// Goldens of the first revision do not state it.
fn first_revision() -> u32 {
    1
}

impl Origin {
    pub(super) const VERSION: u32 = 1;
    /// Raised whenever a corrected rule changes what is drawn. Each correction so far concerns dat
    /// records, and docs/formats.md lists them.
    pub(super) const DRAWING_REVISION: u32 = 2;

    pub(super) fn of_golden(path: &Path) -> Option<Self> {
        serde_json::from_str(&warpkit_export::png_note(&std::fs::read(path).ok()?)?).ok()
    }

    /// What has changed since a golden was accepted.
    pub(super) fn explain(&self, accepted: Option<Origin>) -> Vec<String> {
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
        let drawing = self.explain_drawing(&accepted);
        data.into_iter().chain(changed).chain(drawing).collect()
    }

    fn explain_drawing(&self, accepted: &Origin) -> Vec<String> {
        let mut notes = Vec::new();
        let (then, now) = (accepted.drawing_revision, self.drawing_revision);
        let Some(images) = self.images else { return notes };
        if then < now {
            notes.push(format!(
                "warpkit's drawing was corrected since the golden was accepted (revision {then}, now {now}). docs/formats.md#corrected-drawing-rules says what changed"
            ));
        } else if then > now {
            notes.push(format!(
                "a newer warpkit drew the golden, with revision {then} of the drawing rules; this one has revision {now}"
            ));
        }
        if let Some(before) = accepted.images.filter(|&before| before != images) {
            let [before, images] = [before, images].map(|choice| serde_json::json!(choice));
            notes.push(format!("the source's `images` changed from {before} to {images}"));
        }
        notes
    }
}
