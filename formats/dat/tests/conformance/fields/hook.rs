//! The hooks of animations and scripts.

use serde_json::{Value, json};
use warpkit_dat::records::*;

use super::values::frame;

pub(super) fn hook(hook: &Hook) -> Value {
    use Action::*;
    let mut fields = match &hook.action {
        NoOp {} | AnimationDone {} | DefaultScript {} => json!({}),
        Sound { wave } => json!({ "Id": wave.0 }),
        SoundTable { sound_type } => json!({ "SoundType": sound_type }),
        Attack { part, left, right, radius, height } => json!({ "AttackCone": {
            "PartIndex": part, "Radius": radius, "Height": height,
            "LeftX": left[0], "LeftY": left[1], "RightX": right[0], "RightY": right[1],
        }}),
        ReplaceObject { part, gfx_obj } => json!({ "PartIndex": part, "PartId": gfx_obj.0.0 }),
        Ethereal { ethereal } => json!({ "Ethereal": *ethereal != 0 }),
        TransparentPart { part, start, end, seconds }
        | LuminousPart { part, start, end, seconds }
        | DiffusePart { part, start, end, seconds } => {
            json!({ "PartIndex": part, "Start": start, "End": end, "Time": seconds })
        }
        Transparent { start, end, seconds }
        | Luminous { start, end, seconds }
        | Diffuse { start, end, seconds } => json!({ "Start": start, "End": end, "Time": seconds }),
        Scale { end, seconds } => json!({ "End": end, "Time": seconds }),
        CreateParticle { emitter, part, offset, handle }
        | CreateBlockingParticle { emitter, part, offset, handle } => json!({
            "EmitterInfoId": emitter.0, "PartIndex": part,
            "Offset": frame(offset), "EmitterId": handle,
        }),
        DestroyParticle { handle } | StopParticle { handle } => json!({ "EmitterId": handle }),
        NoDraw { hidden } => json!({ "NoDraw": *hidden != 0 }),
        DefaultScriptPart { part } => json!({ "PartIndex": part }),
        CallScript { script, pause } => json!({ "PES": script.0, "Pause": pause }),
        SoundTweaked { wave, probability, priority, volume } => json!({
            "SoundId": wave.0, "Probability": probability, "Priority": priority, "Volume": volume,
        }),
        SetOmega { omega } => json!({ "Axis": omega }),
        TextureVelocity { speed: [u, v] } => json!({ "USpeed": u, "VSpeed": v }),
        TextureVelocityPart { part, speed: [u, v] } => {
            json!({ "PartIndex": part, "USpeed": u, "VSpeed": v })
        }
        SetLight { on } => json!({ "LightsOn": *on != 0 }),
        other => panic!("no arm here gives the fields of {other:?}"),
    };
    fields["HookType"] = hook.action.number().into();
    fields["Direction"] = hook.direction.into();
    fields
}
