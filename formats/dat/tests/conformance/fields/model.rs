//! Models, and how they move.

use serde_json::{Value, json};
use warpkit_dat::records::*;

use super::hook::hook;
use super::values::{frame, ids, list, sphere, table};

pub(super) fn setup(setup: &Setup) -> Value {
    let location = |place: &Location| json!({ "PartId": place.part, "Frame": frame(&place.frame) });
    let cylinder = |shape: &Cylinder| json!({ "Origin": shape.base, "Radius": shape.radius, "Height": shape.height });
    let light = |light: &Light| {
        json!({
            "ViewSpaceLocation": frame(&light.frame),
            "Color": light.color.0,
            "Intensity": light.intensity,
            "Falloff": light.falloff,
            "ConeAngle": light.cone_angle,
        })
    };
    json!({
        "Id": setup.id.0,
        "Flags": setup.flags,
        "Parts": ids(&setup.parts),
        "ParentIndex": setup.parents,
        "DefaultScale": setup.scales,
        "HoldingLocations": table(&setup.holding_locations, location),
        "ConnectionPoints": table(&setup.connection_points, location),
        "PlacementFrames": table(&setup.placements, pose),
        "CylSpheres": list(&setup.cylinders, cylinder),
        "Spheres": list(&setup.spheres, sphere),
        "Height": setup.height,
        "Radius": setup.radius,
        "StepUpHeight": setup.step_up_height,
        "StepDownHeight": setup.step_down_height,
        "SortingSphere": sphere(&setup.sorting_sphere),
        "SelectionSphere": sphere(&setup.selection_sphere),
        "Lights": table(&setup.lights, light),
        "DefaultAnimation": setup.default_animation.0,
        "DefaultScript": setup.default_script.0,
        "DefaultMotionTable": setup.default_motion_table.0,
        "DefaultSoundTable": setup.default_sound_table.0,
        "DefaultScriptTable": setup.default_script_table.0,
    })
}

pub(super) fn animation(animation: &Animation) -> Value {
    json!({
        "Id": animation.id.0,
        "Flags": animation.flags,
        "NumParts": animation.part_count,
        "PosFrames": list(&animation.root_motion, frame),
        "PartFrames": list(&animation.poses, pose),
    })
}

fn pose(pose: &Pose) -> Value {
    json!({ "Frames": list(&pose.frames, frame), "Hooks": list(&pose.hooks, hook) })
}

pub(super) fn motion_table(motions: &MotionTable) -> Value {
    json!({
        "Id": motions.id.0,
        "DefaultStyle": motions.default_style,
        "StyleDefaults": table(&motions.style_defaults, |motion| json!(motion)),
        "Cycles": table(&motions.cycles, motion),
        "Modifiers": table(&motions.modifiers, motion),
        "Links": table(&motions.links, |group| json!({ "MotionData": table(group, motion) })),
    })
}

fn motion(motion: &Motion) -> Value {
    let clip = |clip: &MotionClip| {
        json!({
            "AnimId": clip.animation.0,
            "LowFrame": clip.low_frame,
            "HighFrame": clip.high_frame,
            "Framerate": clip.frames_per_second,
        })
    };
    json!({
        "Bitfield": motion.behaviour,
        "Flags": motion.flags,
        "Anims": list(&motion.clips, clip),
        "Velocity": motion.velocity.unwrap_or_default(),
        "Omega": motion.omega.unwrap_or_default(),
    })
}
