//! Garments and their palette sets.

use serde_json::{Value, json};
use warpkit_dat::records::*;

use super::values::{ids, list, table};

pub(super) fn pal_set(set: &PalSet) -> Value {
    json!({ "Id": set.id.0, "Palettes": ids(&set.palettes) })
}

pub(super) fn clothing_table(clothing: &ClothingTable) -> Value {
    let wearer = |effects: &List<PartEffect>| json!({ "CloObjectEffects": list(effects, effect) });
    json!({
        "Id": clothing.id.0,
        "ClothingBaseEffects": table(&clothing.wearers.pairs, wearer),
        "ClothingSubPalEffects": table(&clothing.templates.pairs, template),
    })
}

fn effect(effect: &PartEffect) -> Value {
    let swap = |swap: &TextureSwap| json!({ "OldTexture": swap.old.0, "NewTexture": swap.new.0 });
    json!({
        "Index": effect.part,
        "ModelId": effect.gfx_obj.0,
        "CloTextureEffects": list(&effect.textures, swap),
    })
}

fn template(template: &PaletteTemplate) -> Value {
    json!({ "Icon": template.icon.0, "CloSubPalettes": list(&template.sub_palettes, sub_palette) })
}

fn sub_palette(sub: &SubPalette) -> Value {
    let range = |[first, count]: &[u32; 2]| json!({ "Offset": first, "NumColors": count });
    json!({ "Ranges": list(&sub.ranges, range), "PaletteSet": sub.pal_set.0 })
}
