//! The choices of character creation.

use serde_json::{Value, json};
use warpkit_dat::records::*;

use super::values::{frame, ids, list, table};

pub(super) fn char_gen(record: &CharGen) -> Value {
    json!({
        "Id": record.id.0,
        "DataId": record.repeated_id.0,
        "StartingAreas": list(&record.start_areas, start_area),
        "HeritageGroups": table(&record.heritages, heritage),
    })
}

pub(super) fn position(position: &Position) -> Value {
    json!({
        "CellId": position.cell.0,
        "Frame": frame(&position.frame),
    })
}

fn start_area(area: &StartArea) -> Value {
    json!({
        "Name": area.name,
        "Locations": list(&area.positions, position),
    })
}

fn heritage(heritage: &Heritage) -> Value {
    json!({
        "Name": heritage.name,
        "IconId": heritage.icon.0,
        "SetupId": heritage.setup.0,
        "EnvironmentSetupId": heritage.backdrop_setup.0,
        "AttributeCredits": heritage.attribute_credits,
        "SkillCredits": heritage.skill_credits,
        "PrimaryStartAreas": heritage.primary_start_areas,
        "SecondaryStartAreas": heritage.secondary_start_areas,
        "Skills": list(&heritage.skill_costs, skill_cost),
        "Templates": list(&heritage.templates, template),
        "Genders": table(&heritage.sexes, sex),
    })
}

fn skill_cost(cost: &HeritageSkillCost) -> Value {
    json!({
        "Id": cost.skill,
        "NormalCost": cost.trained_cost,
        "PrimaryCost": cost.specialised_cost,
    })
}

fn template(template: &CharacterTemplate) -> Value {
    json!({
        "Name": template.name,
        "IconId": template.icon.0,
        "Title": template.title,
        "Strength": template.strength,
        "Endurance": template.endurance,
        "Coordination": template.coordination,
        "Quickness": template.quickness,
        "Focus": template.focus,
        "Self": template.self_attribute,
        "NormalSkills": template.trained_skills,
        "PrimarySkills": template.specialised_skills,
    })
}

fn sex(sex: &HeritageSex) -> Value {
    json!({
        "Name": sex.name,
        "Scale": sex.scale,
        "SetupId": sex.setup.0,
        "SoundTable": sex.sound_table.0,
        "IconId": sex.icon.0,
        "BasePalette": sex.base_palette.0,
        "SkinPalSet": sex.skin_pal_set.0,
        "PhysicsTable": sex.script_table.unwrap().0,
        "MotionTable": sex.motion_table.unwrap().0,
        "CombatTable": sex.combat_table.unwrap().0,
        "BaseObjDesc": obj_desc(&sex.appearance),
        "HairColors": ids(&sex.hair_colours),
        "HairStyles": list(&sex.hair_styles, hair_style),
        "EyeColors": ids(&sex.eye_colours),
        "EyeStrips": list(&sex.eyes, eyes),
        "NoseStrips": list(&sex.noses, strip),
        "MouthStrips": list(&sex.mouths, strip),
        "Headgears": list(&sex.headgear, garment),
        "Shirts": list(&sex.shirts, garment),
        "Pants": list(&sex.trousers, garment),
        "Footwear": list(&sex.footwear, garment),
        "ClothingColors": sex.clothing_colours,
    })
}

fn hair_style(style: &HairStyle) -> Value {
    json!({
        "IconId": style.icon.0,
        "Bald": style.bald,
        "AlternateSetup": style.setup.unwrap().0,
        "ObjDesc": obj_desc(&style.appearance),
    })
}

fn eyes(eyes: &EyeStrip) -> Value {
    json!({
        "IconId": eyes.icon.0,
        "BaldIconId": eyes.bald_icon.0,
        "ObjDesc": obj_desc(&eyes.appearance),
        "BaldObjDesc": obj_desc(&eyes.bald_appearance),
    })
}

fn strip(strip: &FaceStrip) -> Value {
    json!({
        "IconId": strip.icon.0,
        "ObjDesc": obj_desc(&strip.appearance),
    })
}

fn garment(garment: &StartingGarment) -> Value {
    json!({
        "Name": garment.name,
        "ClothingTable": garment.clothing_table.0,
        "WeenieDefault": garment.object_class,
    })
}

fn obj_desc(changes: &ObjDesc) -> Value {
    json!({
        "UnknownByte": 0x11,
        "PaletteId": changes.base_palette.0,
        "SubPalettes": list(&changes.palettes, palette_swap),
        "TextureChanges": list(&changes.textures, texture_swap),
        "AnimPartChanges": list(&changes.parts, part_swap),
    })
}

fn palette_swap(swap: &ObjDescPalette) -> Value {
    json!({
        "SubId": swap.palette.0,
        "Offset": swap.first_colour / 8,
        "NumColors": swap.colour_count / 8 % 256,
    })
}

fn texture_swap(swap: &ObjDescTexture) -> Value {
    json!({
        "PartIndex": swap.part,
        "OldTexture": swap.old.0,
        "NewTexture": swap.new.0,
    })
}

fn part_swap(swap: &ObjDescPart) -> Value {
    json!({
        "PartIndex": swap.part,
        "PartId": swap.gfx_obj.0,
    })
}
