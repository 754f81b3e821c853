//! Particle emitters and scripts.

use serde_json::{Value, json};
use warpkit_dat::records::*;

use super::hook::hook;
use super::values::{list, table};

pub(super) fn emitter(emitter: &ParticleEmitter) -> Value {
    let ParticleEmitter { offset, a, b, c, scale, translucency, .. } = emitter;
    json!({
        "Id": emitter.id.0,
        "Unknown": emitter.unused,
        "EmitterType": emitter.emitter_type,
        "ParticleType": emitter.particle_type,
        "GfxObjId": emitter.gfx_obj.0,
        "HwGfxObjId": emitter.hardware_gfx_obj.0,
        "Birthrate": emitter.birth_rate,
        "MaxParticles": emitter.most_alive,
        "InitialParticles": emitter.initial_count,
        "TotalParticles": emitter.total_count,
        "TotalSeconds": emitter.seconds,
        "Lifespan": emitter.life,
        "LifespanRand": emitter.life_spread,
        "OffsetDir": offset.vector, "MinOffset": offset.min, "MaxOffset": offset.max,
        "A": a.vector, "MinA": a.min, "MaxA": a.max,
        "B": b.vector, "MinB": b.min, "MaxB": b.max,
        "C": c.vector, "MinC": c.min, "MaxC": c.max,
        "StartScale": scale.start, "FinalScale": scale.end, "ScaleRand": scale.spread,
        "StartTrans": translucency.start,
        "FinalTrans": translucency.end,
        "TransRand": translucency.spread,
        "IsParentLocal": emitter.follows_parent != 0,
    })
}

pub(super) fn script(script: &PhysicsScript) -> Value {
    let step = |step: &ScriptStep| json!({ "StartTime": step.seconds, "Hook": hook(&step.hook) });
    json!({ "Id": script.id.0, "ScriptData": list(&script.steps, step) })
}

pub(super) fn script_table(scripts: &PhysicsScriptTable) -> Value {
    let choice =
        |choice: &ScriptChoice| json!({ "Mod": choice.threshold, "ScriptId": choice.script.0 });
    let effect = |choices: &List<ScriptChoice>| json!({ "Scripts": list(choices, choice) });
    json!({ "Id": scripts.id.0, "ScriptTable": table(&scripts.effects, effect) })
}
