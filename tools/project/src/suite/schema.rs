//! JSON Schemas of warpkit's own formats, made from the types that read and write them.

use schemars::generate::{Contract, SchemaSettings};
use schemars::transform::{RecursiveTransform, Transform};
use schemars::{JsonSchema, Schema};
use serde_json::{Value, json};
use warpkit_compare::report::Report;
use warpkit_effects::Staging;
use warpkit_effects::particles::ScriptTrack;
use warpkit_flow::scenario::{Cue, PadScenario, PortalScenario, Timeline, WarpScenario};

use crate::frames::timeline::{SCENARIO_VERSION, TraceHeader};
use crate::suite::build::Manifest;
use crate::suite::config;

/// The formats that have a schema.
pub const NAMES: [&str; 6] = ["config", "manifest", "cues", "trace", "scenario", "report"];

/// Returns the schema of one of the [`NAMES`]. A format that users write is described as warpkit
/// reads it, and any other as warpkit writes it.
pub fn of(name: &str) -> Option<Value> {
    let (title, mut schema) = match name {
        "config" => ("Config", generate::<config::Stored>(Contract::Deserialize)),
        "manifest" => ("Manifest", generate::<Manifest>(Contract::Serialize)),
        "cues" => ("CueSheet", cues()),
        "trace" => ("TraceLine", trace()),
        "scenario" => ("Scenario", scenario()),
        "report" => ("Report", generate::<Report>(Contract::Serialize)),
        _ => return None,
    };
    schema["title"] = title.into();
    Some(schema)
}

/// Draft 7 is the one that editors and type generators all know.
fn generate<T: JsonSchema>(contract: Contract) -> Value {
    let settings = SchemaSettings::draft07().with(|settings| settings.contract = contract);
    let settings = settings.with_transform(RecursiveTransform(plain_description));
    settings.into_generator().into_root_schema_for::<T>().into()
}

/// Takes the line breaks and the links out of a doc comment.
fn plain_description(schema: &mut Schema) {
    if let Some(Value::String(text)) = schema.get_mut("description") {
        let paragraphs = Vec::from_iter(text.split("\n\n").map(|it| it.replace('\n', " ")));
        *text = paragraphs.join("\n\n").replace("[`", "`").replace("`]", "`");
    }
}

/// When each event of a teleport or a script happens, and what a client needs to draw it.
#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "only its schema is used")]
enum CueSheet {
    Staged(StagedCueSheet),
    Script(ScriptCueSheet),
    Plain(PlainCueSheet),
}

/// The cue sheet of the portal or the warp, with its camera and its ticks.
#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
struct StagedCueSheet {
    #[serde(flatten)]
    timeline: Timeline,
    #[serde(flatten)]
    staging: Staging,
}

/// The cue sheet of a model's script, with the particles of each tick.
#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
struct ScriptCueSheet {
    #[serde(flatten)]
    timeline: Timeline,
    #[serde(flatten)]
    script: ScriptTrack,
}

/// A cue sheet that has only events, as those of pads and of version 0.1.0 do.
#[derive(JsonSchema)]
#[schemars(extend("not" = { "anyOf": [{ "required": ["camera"] }, { "required": ["ticks"] }] }))]
#[expect(dead_code, reason = "only its schema is used")]
struct PlainCueSheet {
    #[serde(flatten)]
    timeline: Timeline,
}

/// A cue sheet leaves a key out when it has no value, so a client need not expect null.
fn cues() -> Value {
    transformed(generate::<CueSheet>(Contract::Serialize), |schema| {
        if let Some(Value::Array(types)) = schema.get_mut("type") {
            types.retain(|name| name != "null");
        }
        if let Some(Value::Array(forms)) = schema.get_mut("anyOf") {
            forms.retain(|form| form["type"] != "null");
        }
    })
}

/// Changes a schema and each schema within it.
fn transformed(schema: Value, change: fn(&mut Schema)) -> Value {
    let mut schema = Schema::try_from(schema).expect("it was generated as a schema");
    RecursiveTransform(change).transform(&mut schema);
    schema.into()
}

/// One line of a trace, which is a client's log of events.
#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "only its schema is used")]
enum TraceLine {
    Header(TraceHeader),
    Cue(Cue),
}

/// Adds what the reader of traces forgives: null for a key that is not set, and unknown events.
fn trace() -> Value {
    let mut schema =
        transformed(generate::<TraceLine>(Contract::Deserialize), allow_null_where_optional);
    let events = schema["definitions"]["Cue"]["oneOf"].as_array().into_iter().flatten();
    let known = Value::from_iter(events.map(|event| event["properties"]["event"]["const"].clone()));
    schema["definitions"]["Header"]["not"] = json!({ "required": ["event"] });
    if let Some(forms) = schema["anyOf"].as_array_mut() {
        forms.push(json!({
            "title": "OwnEvent",
            "description": "An event of the client's own, which the check passes over.",
            "type": "object",
            "properties": {
                "time": { "type": "number" },
                "event": { "type": "string", "not": { "enum": known } },
            },
            "required": ["time", "event"],
        }));
    }
    schema
}

fn allow_null_where_optional(schema: &mut Schema) {
    let required = schema.get("required").and_then(Value::as_array).cloned().unwrap_or_default();
    let Some(Value::Object(properties)) = schema.get_mut("properties") else { return };
    for (key, property) in properties {
        let takes_null = property["type"].is_array() || property.get("anyOf").is_some();
        if !takes_null && !required.contains(&key.as_str().into()) {
            *property = json!({ "anyOf": [property.take(), { "type": "null" }] });
        }
    }
}

/// Timed inputs for one of the teleport's state machines.
#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "only its schema is used")]
enum Scenario {
    Portal(PortalScenario),
    Warp(WarpScenario),
    Pads(PadScenario),
}

fn scenario() -> Value {
    let mut schema = generate::<Scenario>(Contract::Deserialize);
    // These two keys are read before a scenario's flow is known.
    let flows = [("PortalScenario", "portal"), ("WarpScenario", "warp"), ("PadScenario", "pads")];
    for (name, flow) in flows {
        let form = &mut schema["definitions"][name];
        form["properties"]["version"] = json!({
            "description": "The version of this format.",
            "type": "integer",
            "minimum": 1,
            "maximum": SCENARIO_VERSION,
        });
        form["properties"]["flow"] =
            json!({ "description": "The state machine that gets the inputs.", "const": flow });
        form["required"] = json!(["version", "flow"]);
    }
    // The derive forgets that an action refuses unknown keys when it is joined with its time.
    for name in ["TimedPortalAction", "TimedWarpAction", "TimedPadAction"] {
        let input = &mut schema["definitions"][name];
        let time = input["properties"]["time"].clone();
        for action in input["oneOf"].as_array_mut().into_iter().flatten() {
            action["properties"]["time"] = time.clone();
            action["additionalProperties"] = false.into();
        }
    }
    schema
}
