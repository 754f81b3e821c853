//! The smaller types: clothing, enum maps, emitters and scripts.

use warpkit_dat::records::{
    ClothingTable, EnumIdMap, EnumMapper, Hook, LanguageString, Map16, MapC, Pair, PalSet,
    PaletteTemplate, PartEffect, ParticleEmitter, PhysicsScript, PhysicsScriptTable, ScriptChoice,
    ScriptStep, SubPalette, Text, TextureSwap,
};
use warpkit_dat::{Id, Kind};

use super::{Slot, models};

pub(super) fn pal_set(slot: Slot) -> PalSet {
    PalSet { id: slot.id, palettes: (0..4).map(|shade| slot.any(Kind::Palette, shade)).collect() }
}

pub(super) fn clothing(slot: Slot) -> ClothingTable {
    let texture = |salt| slot.any(Kind::SurfaceTexture, salt);
    let effect = |part: usize| PartEffect {
        part: part as u32,
        gfx_obj: slot.any(Kind::GfxObj, part),
        textures: vec![TextureSwap { old: texture(part), new: texture(part + 1) }].into(),
    };
    let wearer =
        |number| Pair { key: slot.nth(Kind::Setup, number).0, value: (0..4).map(effect).collect() };
    let template = |number: usize| {
        let pal_set = slot.any(Kind::PalSet, number);
        let sub_palettes = vec![SubPalette { ranges: vec![[0, 256]].into(), pal_set }].into();
        let icon = slot.any(Kind::RenderSurface, number);
        Pair { key: number as u32, value: PaletteTemplate { icon, sub_palettes } }
    };
    ClothingTable {
        id: slot.id,
        wearers: Map16 { buckets: 8, pairs: (0..12).map(wearer).collect() },
        templates: Map16 { buckets: 32, pairs: (0..12).map(template).collect() },
    }
}

fn names(count: u32) -> MapC<Text> {
    let pairs = (0..count).map(|key| Pair { key, value: Text(format!("value_{key}")) });
    MapC { bucket_size_index: 0, pairs: pairs.collect() }
}

pub(super) fn mapper(slot: Slot) -> EnumMapper {
    EnumMapper { id: slot.id, base: Id(0), names: names(200) }
}

pub(super) fn id_map(slot: Slot) -> EnumIdMap {
    let mut map = EnumIdMap { id: slot.id, names: names(32), ..EnumIdMap::default() };
    map.ids.pairs.extend((0..32).map(|key| match slot.kind {
        Kind::EnumIDMap => Pair { key, value: slot.any(Kind::RenderSurface, key as usize) },
        _ => Pair { key, value: Id(key + 1) },
    }));
    if slot.index == 0 {
        (map.internal_ids, map.internal_names) = (map.ids.clone(), map.names.clone());
    }
    map
}

pub(super) fn string(slot: Slot) -> LanguageString {
    LanguageString { id: slot.id, text: Text(format!("Sample text {}", slot.index)) }
}

pub(super) fn emitter(slot: Slot) -> ParticleEmitter {
    ParticleEmitter {
        id: slot.id,
        emitter_type: 1,
        particle_type: 1,
        gfx_obj: slot.any(Kind::GfxObj, 0),
        hardware_gfx_obj: slot.any(Kind::GfxObj, 1),
        birth_rate: 0.1,
        most_alive: 20,
        life: 2.0,
        ..ParticleEmitter::default()
    }
}

pub(super) fn script(slot: Slot) -> PhysicsScript {
    let step = |number: usize| ScriptStep {
        seconds: 0.25 * number as f64,
        hook: Hook { direction: 0, action: models::particles(slot, number) },
    };
    PhysicsScript { id: slot.id, steps: (0..slot.share(12_268)).map(step).collect() }
}

pub(super) fn script_table(slot: Slot) -> PhysicsScriptTable {
    let effect = |key: usize| {
        let choice = ScriptChoice { threshold: 1.0, script: slot.any(Kind::PhysicsScript, key) };
        Pair { key: key as u32, value: vec![choice].into() }
    };
    PhysicsScriptTable { id: slot.id, effects: (0..40).map(effect).collect() }
}
