//! Values that are checked as they are read, so that an error has their line.

use std::borrow::Cow;
use std::collections::BTreeMap;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use warpkit_effects::{Pad, Portal, Preview, Settings, Warp};

/// A name that is safe as a file's name on every system.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub(crate) struct Name(pub String);

impl TryFrom<String> for Name {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        match crate::files::names::fault(&name) {
            Some(fault) => Err(format!("{name:?} cannot be a file's name: {fault}")),
            None => Ok(Self(name)),
        }
    }
}

/// A path relative to the file that names it.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub(crate) struct UserPath(pub String);

impl TryFrom<String> for UserPath {
    type Error = String;

    fn try_from(path: String) -> Result<Self, String> {
        if path.contains(char::is_control) {
            return Err(format!(
                "a backslash in the path {path:?} was read as an escape. {}",
                crate::files::text::WINDOWS_PATHS
            ));
        }
        Ok(Self(path))
    }
}

/// The value of a case's `against`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Standard {
    Reference,
}

/// The value of a case's `alpha`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Alpha {
    Compare,
    Ignore,
}

/// Values for an effect's parameters.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
pub(crate) struct Set(BTreeMap<String, toml::Value>);

impl Set {
    /// The names and values as text, as `--set` would give them.
    pub(crate) fn pairs(&self) -> Vec<(String, String)> {
        self.0.iter().map(|(name, value)| (name.clone(), as_text(value))).collect()
    }

    pub(crate) fn apply(&self, settings: Settings) -> Result<Settings, warpkit_effects::Error> {
        settings.with(&self.pairs())
    }
}

/// Which parameters there are depends on the asset, so the effects' are only offered.
impl JsonSchema for Set {
    fn schema_name() -> Cow<'static, str> {
        "Parameters".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let mut offered = serde_json::Map::new();
        let tables = [Portal::PARAMETERS, Warp::PARAMETERS, Pad::PARAMETERS, Preview::PARAMETERS];
        for parameter in tables.into_iter().flatten() {
            offered
                .entry(parameter.name)
                .or_insert(serde_json::json!({ "description": parameter.help }));
        }
        json_schema!({ "type": "object", "properties": offered })
    }
}

fn as_text(value: &toml::Value) -> String {
    match value {
        toml::Value::String(text) => text.clone(),
        toml::Value::Array(items) => items.iter().map(as_text).collect::<Vec<_>>().join(","),
        other => other.to_string(),
    }
}

/// A [`Name`], or several with `/` between them.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub(crate) struct RelativeName(pub String);

impl TryFrom<String> for RelativeName {
    type Error = String;

    fn try_from(path: String) -> Result<Self, String> {
        path.split('/').try_for_each(|part| Name::try_from(part.to_owned()).map(drop))?;
        Ok(Self(path))
    }
}
