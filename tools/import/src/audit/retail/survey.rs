//! Looks through records for evidence for and against each claim.

use std::collections::BTreeSet;

use warpkit_dat::records::{
    Action, EnvCell, Font, Hook, Record, RenderSurface, Surface, SurfaceTexture,
};
use warpkit_dat::{Archive, ArchiveKind, Entry, Id, Key, Kind, PixelFormat};

use super::claims::*;
use super::properties;
use crate::audit::ListedArchive;
use crate::{Error, Referrer, Source};

const FLAT_TEXTURE: u8 = 2;
const UNUSED_TERRAIN_BITS: u16 = 0b1111 << 7;

/// Gathers evidence from the records of a source, one record at a time and in any order.
pub struct Survey<'a> {
    source: &'a Source,
    /// Every listed key, sorted.
    present: Vec<Key>,
    retired_rooms: BTreeSet<Key>,
}

impl<'a> Survey<'a> {
    /// Prepares a survey of the source whose archives these are.
    pub fn new(source: &'a Source, archives: &[ListedArchive]) -> Self {
        let mut present = Vec::new();
        for (archive, entries) in archives {
            present.extend(entries.iter().map(|entry| archive.kind().key(entry.id)));
        }
        present.sort();
        let rooms = Vec::from_iter(present.iter().filter(|key| key.kind() == Kind::EnvCell));
        let mut retired_rooms = BTreeSet::new();
        for landblock in rooms.chunk_by(|a, b| a.id().landblock_info() == b.id().landblock_info()) {
            // The retired rooms are the last ones, so most landblocks need only one look-up.
            let last_first = landblock.iter().rev().map(|&&room| room);
            retired_rooms
                .extend(last_first.take_while(|&room| source.dats().is_retired_room(room)));
        }
        Self { source, present, retired_rooms }
    }

    /// Adds what one record has to say. A record that cannot be read says nothing.
    pub fn examine(&self, archive: &Archive, entry: &Entry, evidence: &mut Evidence) {
        let key = archive.kind().key(entry.id);
        if archive.kind() == ArchiveKind::Highres && key.kind() == Kind::RenderSurface {
            let portal = self.source.dats().archive(ArchiveKind::Portal);
            let twin = portal.and_then(|portal| portal.find(entry.id).ok());
            evidence.vote(&HIGHRES_ONLY_ADDS_IMAGES, key, twin.map(|twin| twin.is_none()));
        }
        if !Record::has_decoder(key.kind()) {
            return;
        }
        let Ok(bytes) = archive.read(entry) else { return };
        let record = match key.kind() {
            // The reader supplies the MasterProperty that these types need.
            Kind::LayoutDesc | Kind::DBProperties => self.record(key),
            _ => Record::decode(key, &bytes).ok(),
        };
        match key.kind() {
            Kind::RenderMaterial | Kind::MaterialModifier => {
                evidence.vote(&MATERIAL_LAYOUTS_FIT, key, record.is_some());
            }
            Kind::LanguageInfo => {
                evidence.vote(&LANGUAGE_INFO_HAS_NO_PADDING, key, record.is_some())
            }
            _ => {}
        }
        let Some(record) = record else { return };
        evidence.vote(&RECORDS_ENCODE_BACK, key, record.encode().is_ok_and(|again| again == bytes));
        if !self.retired_rooms.contains(&key) {
            self.follow_references(key, &record, evidence);
            self.examine_fields(key, &record, evidence);
        }
    }

    fn record(&self, key: Key) -> Option<Record> {
        self.source.reader().without_hashes().record(key, Referrer::User).ok()
    }

    fn follow_references(&self, holder: Key, record: &Record, evidence: &mut Evidence) {
        let dats = self.source.dats();
        for key in record.references(holder) {
            let agrees = if self.present.binary_search(&key).is_ok() {
                Some(true)
            } else if dats.is_retired_room(key) {
                continue;
            } else if key.kind() == Kind::RenderSurface
                && dats.archive(ArchiveKind::Highres).is_none()
            {
                None
            } else {
                match dats.locate(key, holder.into()) {
                    Err(error @ Error::Absent { .. }) => Some(error.is_absent_in_retail()),
                    // The record's archive is missing or damaged.
                    _ => None,
                }
            };
            evidence.vote(&NO_OTHER_RECORD_IS_ABSENT, key, agrees);
        }
    }

    fn examine_fields(&self, key: Key, record: &Record, evidence: &mut Evidence) {
        let mut vote = |claim: &Claim, agrees: Option<bool>| evidence.vote(claim, key, agrees);
        match record {
            Record::GfxObj(mesh) if !mesh.polygons.is_empty() => {
                let is_usual = mesh.polygons.iter().all(|face| matches!(face.stippling, 0 | 1 | 4));
                vote(&STIPPLING_HAS_THREE_VALUES, Some(is_usual));
            }
            Record::Setup(setup) => {
                vote(&SETUPS_HAVE_A_DEFAULT_POSE, Some(setup.placements.lookup(0).is_some()));
            }
            Record::Animation(animation) => {
                let hooks = animation.poses.iter().flat_map(|pose| pose.hooks.iter());
                examine_hooks(hooks, vote);
            }
            Record::PhysicsScript(script) => {
                examine_hooks(script.steps.iter().map(|step| &step.hook), vote);
            }
            Record::Surface(surface) if surface.flags & Surface::TEXTURED != 0 => {
                vote(&SURFACES_NAME_NO_PALETTE, Some(surface.palette == Id(0)));
            }
            Record::SurfaceTexture(texture) => {
                vote(&TEXTURES_ARE_FLAT, Some(texture.texture_type == FLAT_TEXTURE));
                if texture.images.len() > 1 {
                    vote(&FIRST_IMAGE_IS_LARGER, self.is_first_image_larger(texture));
                }
            }
            Record::RenderSurface(image) if image.format == PixelFormat::LANDSCAPE_RGB => {
                vote(&FORMAT_243_STARTS_WITH_RED, is_more_red_than_blue(image));
            }
            Record::Region(region) => {
                for day in region.sky.iter().flat_map(|sky| sky.days.iter()) {
                    for object in day.objects.iter() {
                        vote(&SKY_TIMES_DO_NOT_WRAP, Some(object.begin_time <= object.end_time));
                    }
                }
            }
            Record::Font(font) => examine_glyphs(font, vote),
            Record::MasterProperty(master) => properties::examine_master(master, &mut vote),
            Record::DbProperties(record) => properties::examine_bag(&record.properties, &mut vote),
            Record::LayoutDesc(layout) => properties::examine_elements(&layout.elements, &mut vote),
            Record::LandBlock(block) => {
                let are_clear = block.terrain.iter().all(|word| word & UNUSED_TERRAIN_BITS == 0);
                vote(&TERRAIN_HAS_UNUSED_BITS, Some(are_clear));
            }
            Record::EnvCell(room) if self.has_retired_neighbours(key) => {
                vote(&RETIRED_ROOMS_ARE_CUT_OFF, Some(!self.leads_to_retired_room(key, room)));
            }
            _ => {}
        }
    }

    fn is_first_image_larger(&self, texture: &SurfaceTexture) -> Option<bool> {
        let area = |id: &Id| match self.record((*id).into())? {
            // A JPEG's record does not state its size.
            Record::RenderSurface(image) if image.format != PixelFormat::JPEG => {
                Some(u64::from(image.width) * u64::from(image.height))
            }
            _ => None,
        };
        is_greater(area(texture.images.first()?)?, area(texture.images.last()?)?)
    }

    fn has_retired_neighbours(&self, room: Key) -> bool {
        self.retired_rooms.range(room..Key::Cell(room.id().landblock_info())).next().is_some()
    }

    fn leads_to_retired_room(&self, key: Key, room: &EnvCell) -> bool {
        let is_retired =
            |cell| self.retired_rooms.contains(&Key::Cell(key.id().in_same_landblock(cell)));
        room.portals.iter().any(|portal| is_retired(portal.other_cell))
    }
}

/// Whether the first value is the greater one, or `None` if neither is.
pub(super) fn is_greater<T: PartialOrd>(first: T, second: T) -> Option<bool> {
    first.partial_cmp(&second).filter(|order| order.is_ne()).map(|order| order.is_gt())
}

fn is_more_red_than_blue(image: &RenderSurface) -> Option<bool> {
    let rgba = image.pixels(&[]).ok()?.rgba;
    let sum = |channel: usize| rgba.chunks(4).map(|pixel| u64::from(pixel[channel])).sum::<u64>();
    is_greater(sum(0), sum(2))
}

fn examine_hooks<'a>(
    hooks: impl Iterator<Item = &'a Hook>,
    mut vote: impl FnMut(&Claim, Option<bool>),
) {
    for hook in hooks {
        if let Action::SoundTweaked { probability, priority, .. } = hook.action {
            // A number above 1 cannot be a probability.
            vote(&PROBABILITY_PRECEDES_PRIORITY, is_greater(priority > 1.0, probability > 1.0));
        }
    }
}

fn examine_glyphs(font: &Font, mut vote: impl FnMut(&Claim, Option<bool>)) {
    let size = font.greatest_width.max(font.greatest_height);
    for glyph in font.glyphs.iter() {
        for offset in [glyph.space_before, glyph.space_after, glyph.offset_down] {
            if offset < 0 {
                let fits_signed = u32::from(offset.unsigned_abs()) <= size;
                let fits_unsigned = u32::from(offset as u8) <= size;
                vote(&GLYPH_OFFSETS_ARE_SIGNED, (!fits_unsigned).then_some(fits_signed));
            }
        }
    }
}
