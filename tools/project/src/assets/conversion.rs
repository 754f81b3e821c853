//! The choices that an export leaves open.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use warpkit_export::GltfOptions;

use super::request::ModelOptions;

/// What to write in place of the usual GLB, PNG or WAV. An asset that it does not suit keeps its
/// usual form.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(transform = add_aliases)]
#[non_exhaustive]
pub enum Format {
    /// The usual form, by name.
    #[serde(alias = "glb", alias = "png", alias = "wav")]
    Usual,
    /// Models as `.gltf` and `.bin`, with shared images.
    Gltf,
    /// MP3 records as `.mp3`.
    Mp3,
    /// MP3 records decoded, as WAV.
    Pcm,
    /// A record's fields.
    Json,
    /// The stored bytes, inflated, as `.bin`.
    Raw,
    /// Models in a form that every loader takes. An effect's also has its camera and light.
    Portable,
}

/// The schema's derive does not see serde's aliases.
fn add_aliases(schema: &mut schemars::Schema) {
    if let Some(Value::Array(choices)) = schema.get_mut("oneOf") {
        let description = "Other names for the usual form.";
        choices.push(json!({ "description": description, "enum": ["glb", "png", "wav"] }));
    }
}

/// How assets are converted.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Conversion {
    /// The forms to write in place of the usual ones.
    pub formats: Vec<Format>,
    /// Animations and MotionTables for a model to play, in place of those that it names.
    pub clips: Option<Vec<String>>,
    /// Garments for a Setup or a character to wear, in order, each as `TABLE[:TEMPLATE[:SHADE]]`.
    pub wear: Vec<String>,
    /// The Palette that the garments' dyes are painted over, by id or name.
    pub palette: Option<String>,
    /// Values for the parameters of an effect, a dungeon, an area of land or a model's script.
    pub set: Vec<(String, String)>,
}

impl Conversion {
    pub(crate) fn wants(&self, format: Format) -> bool {
        self.formats.contains(&format)
    }

    pub(crate) fn is_as_stored(&self) -> bool {
        self.wants(Format::Raw) || self.wants(Format::Json)
    }

    pub(crate) fn model_options(&self) -> ModelOptions {
        ModelOptions {
            clips: self.clips.clone(),
            wear: self.wear.clone(),
            palette: self.palette.clone(),
            set: self.set.clone(),
        }
    }

    pub(super) fn gltf_options(&self) -> GltfOptions {
        let mut options = GltfOptions::default();
        options.portable = self.wants(Format::Portable);
        options
    }
}
