//! Our records in the shape of `expected.json`, which has DatReaderWriter's names.
//!
//! A further record type takes a function in its subject's file, its arm in [`of`] and its count in
//! `records.rs`.

mod cell;
mod char_gen;
mod clothing;
mod enums;
mod game_tables;
mod hook;
pub(crate) mod interface;
mod mesh;
mod model;
mod particles;
mod sound;
pub(crate) mod text;
mod texture;
mod values;
mod world;

use serde_json::Value;
use warpkit_dat::Id;
use warpkit_dat::records::Record;

pub(crate) fn of(id: Id, record: &Record) -> Value {
    match record {
        Record::GfxObj(record) => mesh::gfx_obj(record),
        Record::GfxObjDegradeInfo(record) => mesh::degrade_info(record),
        Record::Environment(record) => mesh::environment(record),
        Record::Setup(record) => model::setup(record),
        Record::Animation(record) => model::animation(record),
        Record::MotionTable(record) => model::motion_table(record),
        Record::Palette(record) => texture::palette(record),
        Record::SurfaceTexture(record) => texture::surface_texture(record),
        Record::RenderSurface(record) => texture::render_surface(record),
        Record::Surface(record) => texture::surface(id, record),
        Record::PalSet(record) => clothing::pal_set(record),
        Record::ClothingTable(record) => clothing::clothing_table(record),
        Record::CharGen(record) => char_gen::char_gen(record),
        Record::VitalTable(record) => game_tables::vitals(record),
        Record::SkillTable(record) => game_tables::skills(record),
        Record::ExperienceTable(record) => game_tables::experience(record),
        Record::ChatPoseTable(record) => game_tables::chat_poses(record),
        Record::ObjectHierarchy(record) => game_tables::hierarchy(record),
        Record::SpellTable(record) => game_tables::spells(record),
        Record::SpellComponentTable(record) => game_tables::components(record),
        Record::BadData(record) => game_tables::bad_data(record),
        Record::ContractTable(record) => game_tables::contracts(record),
        Record::TabooTable(record) => game_tables::taboos(record),
        Record::NameFilterTable(record) => game_tables::name_filters(record),
        Record::QualityFilter(record) => game_tables::quality_filter(record),
        Record::CombatTable(record) => game_tables::combat(record),
        Record::Wave(record) => sound::wave(record),
        Record::SoundTable(record) => sound::sound_table(record),
        Record::ParticleEmitter(record) => particles::emitter(record),
        Record::PhysicsScript(record) => particles::script(record),
        Record::PhysicsScriptTable(record) => particles::script_table(record),
        Record::EnumIdMap(record) => enums::enum_id_map(record),
        Record::EnumMapper(record) => enums::enum_mapper(record),
        Record::Iteration(record) => enums::iteration(id, record),
        Record::Region(record) => world::region(record),
        Record::Scenery(record) => world::scenery(record),
        Record::LandBlock(record) => cell::land_block(record),
        Record::LandBlockInfo(record) => cell::land_block_info(record),
        Record::EnvCell(record) => cell::env_cell(record),
        _ => panic!("{id} has a decoder, but no function here gives its fields"),
    }
}
