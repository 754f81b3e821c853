//! What the source holds, and what is known about one asset.

use serde::Serialize;
use serde_json::{Value, json};
use warpkit_project::Asset;
use warpkit_project::browse::{self, Presentation, View};
use warpkit_project::find::{self, Found};
use warpkit_project::inspect::{self, Inspected};

use super::Api;
use crate::query::Query;
use crate::reply::{Refusal, Reply};

const LONGEST_PAGE: usize = 500;
/// A place is opened with as many rings of blocks as the game shows.
const RINGS: u32 = 5;

/// It is serialised as it is, since a tree of values would lose the short spelling of floats.
#[derive(Serialize)]
struct Described<'a> {
    id: String,
    #[serde(rename = "type")]
    kind: &'static str,
    view: Presentation,
    names: Vec<String>,
    shown: Option<&'a Inspected>,
    uses: Vec<String>,
    /// The command that writes what the download gives.
    command: String,
    error: Option<String>,
}

impl Api<'_> {
    pub(super) fn source(&self) -> Result<Reply, Refusal> {
        let counts = self.index.type_counts();
        let has = |kind: &str| counts.iter().any(|&(name, _)| name == kind);
        let types = counts.iter().map(|(name, count)| json!({ "name": name, "count": count }));
        let dats = self.source.dats();
        let is_possible = |effect: &&Asset| match effect {
            Asset::Portal => has("Setup"),
            Asset::Warp => has("Geometry"),
            _ => true,
        };
        Reply::json(&json!({
            "path": self.source.path().to_string_lossy(),
            "run": self.run,
            "types": Value::from_iter(types),
            "effects": Value::from_iter(Asset::EFFECTS.iter().filter(is_possible).map(Asset::to_string)),
            "places": { "map": (has("Region") && has("LandBlock")).then_some("land:all") },
            "characters": self.source.reader().without_hashes().character_names(),
            "damage": Value::from_iter(dats.broken().iter().map(ToString::to_string)),
        }))
    }

    pub(super) fn list(&self, query: &Query) -> Result<Reply, Refusal> {
        let mut wanted = find::Query::default();
        wanted.words = query.all("words").join(" ").split_whitespace().map(Into::into).collect();
        (wanted.types, wanted.uses) = (query.all("type"), query.optional("uses")?);
        wanted.skip = query.optional("offset")?.unwrap_or(0);
        wanted.limit = Some(query.optional("limit")?.unwrap_or(LONGEST_PAGE).min(LONGEST_PAGE));
        self.entries(self.index.find(&wanted)?)
    }

    pub(super) fn used_by(&self, query: &Query) -> Result<Reply, Refusal> {
        let (asset, mut wanted) = (self.asset_in(query)?, find::Query::default());
        if !matches!(asset, Asset::Record(_) | Asset::File(_)) {
            return Reply::json(&json!({ "total": 0, "entries": [] }));
        }
        (wanted.uses, wanted.depth, wanted.limit) =
            (Some(asset.to_string()), Some(1), Some(LONGEST_PAGE));
        self.entries(self.index.find(&wanted)?)
    }

    fn entries(&self, found: Found) -> Result<Reply, Refusal> {
        let entries = found.entries.iter().map(|entry| {
            let mut row = json!(entry);
            row["has_picture"] = Presentation::of(self.source, &entry.asset).has_picture().into();
            row
        });
        Reply::json(&json!({ "total": found.total, "entries": Value::from_iter(entries) }))
    }

    pub(super) fn asset(&self, query: &Query) -> Result<Reply, Refusal> {
        let asset = self.asset_in(query)?;
        let kind = match &asset {
            Asset::Record(key) => key.kind().name(),
            Asset::File(path) => self.source.pod_file(path)?.kind.name(),
            Asset::Land(_) => "Land",
            Asset::Character(_) => "Character",
            _ => "Effect",
        };
        // An effect is not one record, and the listing of many blocks would take megabytes.
        let is_large = matches!(&asset, Asset::Land(area) if !area.is_one_block());
        let shown =
            (!asset.is_effect() && !is_large).then(|| inspect::show_asset(self.source, &asset));
        let (uses, error) = match &shown {
            Some(Ok(Inspected::Record(record))) => {
                (record.uses.iter().map(ToString::to_string).collect(), None)
            }
            Some(Ok(Inspected::File(file))) => (file.uses.clone(), file.error.clone()),
            Some(Err(error)) => (Vec::new(), Some(format!("{error:#}"))),
            _ => (Vec::new(), None),
        };
        Reply::json(&Described {
            id: asset.to_string(),
            kind,
            view: Presentation::of(self.source, &asset),
            names: self.index.names_if_known(&asset),
            shown: shown.as_ref().and_then(|shown| shown.as_ref().ok()),
            uses,
            command: View { asset: asset.to_string(), ..View::default() }
                .extract_command(self.source),
            error,
        })
    }

    pub(super) fn wardrobe(&self, query: &Query) -> Result<Reply, Refusal> {
        let garments = browse::wardrobe(self.source, &self.asset_in(query)?)?.into_iter();
        let garments =
            garments.map(|(table, templates)| json!({ "table": table, "templates": templates }));
        Reply::json(&json!({ "garments": Value::from_iter(garments) }))
    }

    pub(super) fn place(&self, query: &Query) -> Result<Reply, Refusal> {
        let point: [f64; 2] = [query.required("x")?, query.required("y")?];
        let (Asset::Land(area), true) =
            (self.asset_in(query)?, point.iter().all(|it| it.is_finite()))
        else {
            return Err(Refusal::bad_request(
                "expected an area of land, and a point from 0 to 1 on its map",
            ));
        };
        let place = self.source.dats().place_on_map(&area, point);
        let place = place.ok_or_else(|| Refusal::not_found("there is no land at this point"))?;
        Reply::json(&json!({ "asset": format!("land:{place}+{RINGS}"), "coordinates": place }))
    }

    pub(super) fn sound(&self, query: &Query) -> Result<Reply, Refusal> {
        Ok(Reply::of("audio/wav", browse::sound(self.source, &self.asset_in(query)?)?))
    }
}
