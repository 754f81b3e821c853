//! Checks an image where it lies in the archive. Images are two thirds of an archive's bytes, and
//! copying them would take longer than checking them does.

use super::{DATA_OFFSET, Layout, highest_index};
use crate::records::RenderSurface;
use crate::{Archive, CheckContext, Entry, Id, Kind, PixelFormat};

const HEAD_BYTES: usize = DATA_OFFSET as usize;
const PALETTE_BYTES: usize = 4;

impl Archive {
    /// Whether the record is an image without any flaw, whose palette is known to `context` if it
    /// needs one. If the answer is no, the record has to be decoded to learn more.
    #[doc(hidden)]
    pub fn holds_intact_image(&self, entry: &Entry, context: &CheckContext) -> bool {
        let (kind, size) = (self.kind().key(entry.id).kind(), entry.size as usize);
        let has_usual_size = (DATA_OFFSET..=kind.size_limit()).contains(&entry.size.into());
        if kind != Kind::RenderSurface || entry.is_compressed() || !has_usual_size {
            return false;
        }
        let Ok(head) = self.chain(entry.offset, HEAD_BYTES) else { return false };
        let [id, _category, width, height, format, length] =
            std::array::from_fn(|index| u32::from_le_bytes(head.as_chunks().0[index]));
        let image =
            RenderSurface { width, height, format: PixelFormat(format), ..Default::default() };
        let bytes_after_pixels = (size - HEAD_BYTES).checked_sub(length as usize);
        match (image.checked_layout(length as usize), bytes_after_pixels) {
            _ if id != entry.id.0 => false,
            // Any bytes are valid pixels in these formats.
            (Ok(Layout::Direct(..) | Layout::Blocks(..)), Some(0)) => {
                self.walk(entry.offset, size, |_| {}).is_ok()
            }
            (Ok(Layout::Indexed(index_size)), Some(PALETTE_BYTES)) => {
                self.has_valid_indices(entry, index_size, context)
            }
            _ => false,
        }
    }

    fn has_valid_indices(&self, entry: &Entry, index_size: usize, context: &CheckContext) -> bool {
        // No index may be split between two blocks.
        if !self.header().block_size.is_multiple_of(2) {
            return false;
        }
        let (mut position, mut highest, mut palette) = (0, 0, Vec::new());
        let walked = self.walk(entry.offset, entry.size as usize, |payload| {
            let [start, end] = [HEAD_BYTES, entry.size as usize - PALETTE_BYTES]
                .map(|offset| offset.saturating_sub(position).min(payload.len()));
            highest = highest.max(highest_index(&payload[start..end], index_size));
            palette.extend_from_slice(&payload[end..]);
            position += payload.len();
        });
        let palette = palette.first_chunk().map(|&bytes| Id(u32::from_le_bytes(bytes)));
        let colors = palette.and_then(|palette| context.palette_lengths.get(&palette));
        walked.is_ok() && colors.is_some_and(|&colors| usize::from(highest) < colors)
    }
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use super::*;
    use crate::records::{Bytes, Record, RecordType};
    use crate::{ArchiveKind, ArchiveWriter, Header};

    const IMAGE: Id = Id(0x0600_0001);
    const PALETTE: Id = Id(0x0400_0001);

    fn is_skimmed(bytes: &[u8], block_size: u32, context: &CheckContext) -> bool {
        let header = Header { block_size, ..Header::new(ArchiveKind::Portal) };
        let mut writer = ArchiveWriter::with_header(Cursor::new(Vec::new()), header).unwrap();
        writer.add(IMAGE, bytes).unwrap();
        let archive = Archive::from_bytes("test", writer.finish().unwrap().into_inner()).unwrap();
        archive.holds_intact_image(&archive.find(IMAGE).unwrap().unwrap(), context)
    }

    #[test]
    fn only_what_passes_the_full_check_is_passed_unread() {
        let mut context = CheckContext::default();
        context.palette_lengths.insert(PALETTE, 200);
        let formats = [
            (PixelFormat::P8, 15),
            (PixelFormat::INDEX16, 30),
            (PixelFormat::R8G8B8, 45),
            (PixelFormat::DXT1, 16),
        ];
        for (format, length) in formats {
            let (id, palette, data) = (IMAGE, PALETTE, Bytes(vec![0; length]));
            let mut image = RenderSurface::default();
            (image.id, image.width, image.height) = (id, 5, 3);
            (image.format, image.data, image.palette) = (format, data, palette);
            let intact = image.encode().unwrap();
            let mut variants =
                vec![intact[..intact.len() - 1].to_vec(), [&intact[..], &[0]].concat()];
            for (place, value) in (0..intact.len()).flat_map(|at| [(at, 199), (at, 200)]) {
                variants.push(intact.clone());
                variants.last_mut().unwrap()[place] = value;
            }
            for block_size in [16, 18, 256] {
                assert!(is_skimmed(&intact, block_size, &context));
                for bytes in &variants {
                    let is_sound = Record::decode(IMAGE.into(), bytes).is_ok_and(|record| {
                        record.flaws(IMAGE.into(), &context).is_empty()
                            && record.references(IMAGE.into()).iter().all(|it| it.id() == PALETTE)
                    });
                    assert_eq!(is_skimmed(bytes, block_size, &context), is_sound, "{bytes:?}");
                }
            }
        }
    }
}
