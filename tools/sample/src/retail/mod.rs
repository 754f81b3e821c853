//! A portal archive with as many records of each type as retail's and about as large, and a cell
//! archive with as much land. They are for measuring: every record is valid and every reference
//! resolves, but only the landscape is worth looking at.

mod continents;
mod fonts;
mod game_tables;
mod images;
mod interface;
mod meshes;
mod models;
mod plan;
mod sounds;
mod tables;
mod world;

use std::io::{self, Seek, Write};
use std::num::NonZeroUsize;

use warpkit_dat::records::RecordType;
use warpkit_dat::{ArchiveKind, ArchiveWriter, Kind};

use crate::dat::land::{Scale, land_block};
use continents::{BLOCKS, Continents};
use plan::{Plan, Slot};

/// Streams a portal archive of retail's size, which includes the small sample's tunnel. `thinning`
/// divides each type's count, so 1 gives retail's scale; with any other value the landscape is the
/// small sample's. `progress` receives the number of records written so far, and the total.
pub fn write_retail_portal(
    out: impl Write + Seek,
    thinning: NonZeroUsize,
    progress: impl Fn(u64, u64),
) -> io::Result<()> {
    let scale = if thinning == NonZeroUsize::MIN { Scale::RETAIL } else { Scale::SMALL };
    let small = crate::dat::records(&scale);
    let plan = Plan::around(&small, thinning.get());
    let mut writer = ArchiveWriter::new(out, ArchiveKind::Portal)?;
    small.portal.iter().try_for_each(|(id, bytes)| writer.add(*id, bytes))?;
    let total = plan.slots().count() as u64;
    for (done, slot) in (1..).zip(plan.slots()) {
        writer.add(slot.id, &record(slot)?)?;
        progress(done, total);
    }
    writer.finish().map(drop)
}

/// Streams a cell archive with all 65,025 landblocks, and with the small sample's village and
/// dungeons. It belongs with the portal archive that [`write_retail_portal`] writes unthinned.
pub fn write_retail_cells(out: impl Write + Seek) -> io::Result<()> {
    let mut writer = ArchiveWriter::new(out, ArchiveKind::Cell)?;
    for (id, bytes) in crate::dat::records(&Scale::SMALL).cell {
        if ArchiveKind::Cell.key(id).kind() != Kind::LandBlock {
            writer.add(id, &bytes)?;
        }
    }
    let continents = Continents::new();
    for east in 0..BLOCKS {
        for north in 0..BLOCKS {
            let block = land_block([east, north], |vertex| continents.site(vertex));
            writer.add(block.id, &block.encode().map_err(io::Error::other)?)?;
        }
    }
    writer.finish().map(drop)
}

fn record(slot: Slot) -> io::Result<Vec<u8>> {
    let bytes = match slot.kind {
        Kind::GfxObj => meshes::gfx_obj(slot).encode(),
        Kind::GfxObjDegradeInfo => meshes::degrade_info(slot).encode(),
        Kind::Environment => meshes::environment(slot).encode(),
        Kind::Setup => models::setup(slot).encode(),
        Kind::Animation => models::animation(slot).encode(),
        Kind::MotionTable => models::motion_table(slot).encode(),
        Kind::Palette => images::palette(slot).encode(),
        Kind::SurfaceTexture | Kind::RenderTexture => images::texture(slot).encode(),
        Kind::RenderSurface => images::image(slot)?.encode(),
        Kind::Surface => images::surface(slot).encode(),
        Kind::Font => fonts::font(slot).encode(),
        Kind::Wave => sounds::wave(slot).encode(),
        Kind::SoundTable => sounds::table(slot).encode(),
        Kind::CharGen => game_tables::char_gen(slot).encode(),
        Kind::VitalTable => game_tables::vitals(slot).encode(),
        Kind::SkillTable => game_tables::skills(slot).encode(),
        Kind::ExperienceTable => game_tables::experience(slot).encode(),
        Kind::ChatPoseTable => game_tables::chat_poses(slot).encode(),
        Kind::ObjectHierarchy => game_tables::hierarchy(slot).encode(),
        Kind::SpellTable => game_tables::spells(slot).encode(),
        Kind::SpellComponentTable => game_tables::components(slot).encode(),
        Kind::BadData => game_tables::bad_data(slot).encode(),
        Kind::ContractTable => game_tables::contracts(slot).encode(),
        Kind::TabooTable => game_tables::taboos(slot).encode(),
        Kind::NameFilterTable => game_tables::name_filters(slot).encode(),
        Kind::QualityFilter => game_tables::quality_filter(slot).encode(),
        Kind::CombatTable => game_tables::combat(slot).encode(),
        Kind::MasterProperty => interface::master_property(slot).encode(),
        Kind::DBProperties => interface::properties(slot).encode(),
        Kind::MasterInputMap => interface::input_map(slot).encode(),
        Kind::ActionMap => interface::action_map(slot).encode(),
        Kind::RenderMaterial => interface::material(slot).encode(),
        Kind::MaterialModifier => interface::material_modifier(slot).encode(),
        Kind::MaterialInstance => interface::material_instance(slot).encode(),
        Kind::PalSet => tables::pal_set(slot).encode(),
        Kind::ClothingTable => tables::clothing(slot).encode(),
        Kind::EnumMapper => tables::mapper(slot).encode(),
        Kind::EnumIDMap | Kind::DualEnumIDMap => tables::id_map(slot).encode(),
        Kind::LanguageString => tables::string(slot).encode(),
        Kind::ParticleEmitter => tables::emitter(slot).encode(),
        Kind::PhysicsScript => tables::script(slot).encode(),
        Kind::PhysicsScriptTable => tables::script_table(slot).encode(),
        Kind::Scene => world::scenery(slot).encode(),
        other => return Err(io::Error::other(format!("the sample cannot make a {other}"))),
    };
    bytes.map_err(|fault| io::Error::other(format!("sample record {}: {fault}", slot.id)))
}
