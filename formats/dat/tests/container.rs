//! Archives, records and images that are built here, sound and damaged.

use std::io::Cursor;

use tempfile::NamedTempFile;
use warpkit_dat::records::*;
use warpkit_dat::*;

const FIRST: Id = Id(0x0600_0001);
const FIRST_BLOCK: usize = 0x400;
const ROOT_FIELD: usize = 0x160;
const COUNT_FIELD: usize = 0xF8;
const ENTRY_FIELDS: usize = 0xFC;
const PAYLOAD: usize = 1020;

/// Leaves gaps, so that there are absent ids between any two.
fn id(index: usize) -> Id {
    Id(FIRST.0 + 3 * index as u32)
}

/// Bytes that tell one record, and one block of it, from another.
fn content(seed: usize, length: usize) -> Vec<u8> {
    (0..length).map(|index| (seed + index + index / 251) as u8).collect()
}

fn word(bytes: &[u8], offset: usize) -> usize {
    u32::from_le_bytes(bytes[offset..][..4].try_into().unwrap()) as usize
}

/// An archive's bytes, to be inspected or damaged apart from the reader.
struct Dat {
    bytes: Vec<u8>,
    file: NamedTempFile,
}

impl Dat {
    fn of(bytes: Vec<u8>) -> Self {
        Self { bytes, file: NamedTempFile::new().unwrap() }
    }

    /// Adds the records last first, so that the writer has to sort them.
    fn new(kind: ArchiveKind, flags: u16, records: &[Vec<u8>]) -> Self {
        let mut writer = ArchiveWriter::new(Cursor::new(Vec::new()), kind).unwrap();
        for (index, bytes) in records.iter().enumerate().rev() {
            let entry = Entry {
                id: id(index),
                flags,
                version: 3,
                time: 77,
                iteration: 9,
                ..Entry::default()
            };
            writer.add_as(entry, bytes).unwrap();
        }
        Self::of(writer.finish().unwrap().into_inner())
    }

    fn single(flags: u16, record: Vec<u8>) -> Self {
        Self::new(ArchiveKind::Portal, flags, &[record])
    }

    fn counted(count: usize) -> Self {
        let records: Vec<_> = (0..count).map(|index| content(index, 8)).collect();
        Self::new(ArchiveKind::Portal, 0, &records)
    }

    fn set(&mut self, offset: usize, value: usize) {
        self.bytes[offset..][..4].copy_from_slice(&(value as u32).to_le_bytes());
    }

    fn root(&self) -> usize {
        word(&self.bytes, ROOT_FIELD)
    }

    /// The fields that the tests use all lie in a node's first block.
    fn field(&self, node: usize, offset: usize) -> usize {
        word(&self.bytes, node + 4 + offset)
    }

    /// The offsets of the nodes, level by level.
    fn levels(&self) -> Vec<Vec<usize>> {
        let mut levels = vec![vec![self.root()]];
        while let Some(level) = levels.last().filter(|level| self.field(level[0], 0) != 0) {
            let children = level.iter().flat_map(|&node| {
                (0..=self.field(node, COUNT_FIELD)).map(move |slot| self.field(node, slot * 4))
            });
            levels.push(children.collect());
        }
        levels
    }

    fn open(&self) -> Result<Archive, Error> {
        std::fs::write(&self.file, &self.bytes).unwrap();
        Archive::open(&self.file)
    }

    fn read_first(&self) -> Result<Vec<u8>, Error> {
        let archive = self.open()?;
        archive.read(&archive.find(FIRST)?.unwrap())
    }

    #[track_caller]
    fn assert_says(&self, error: &Error, start: &str) {
        let (message, start) =
            (error.to_string(), format!("{}{start}", self.file.path().display()));
        assert!(message.starts_with(&start), "\n   found {message}\nexpected {start}");
    }

    #[track_caller]
    fn assert_corrupt(&self, error: &Error, part: &str, offset: usize, problem: &str) {
        self.assert_says(
            error,
            &format!(": {part} is corrupt at file offset {offset:#X}: {problem}"),
        );
    }

    #[track_caller]
    fn assert_first_corrupt(&self, offset: usize, problem: &str) {
        self.assert_corrupt(&self.read_first().unwrap_err(), "record 0x06000001", offset, problem);
    }

    fn assert_counted(&self, count: usize) {
        let archive = self.open().unwrap();
        let listing = archive.list();
        assert!(listing.damage.is_empty(), "{:?}", listing.damage);
        assert_eq!(listing.entries.len(), count);
        assert_eq!(archive.find(Id(0)).unwrap(), None);
        for (index, entry) in listing.entries.iter().enumerate() {
            assert_eq!(
                (entry.id, entry.version, entry.time, entry.iteration),
                (id(index), 3, 77, 9)
            );
            assert_eq!(archive.read(entry).unwrap(), content(index, 8));
            // Searching a sample keeps large trees quick.
            if count < 200 || index % 7 == 0 {
                assert_eq!(archive.find(entry.id).unwrap(), Some(*entry));
                assert_eq!(archive.find(Id(entry.id.0 + 1)).unwrap(), None);
            }
        }
    }
}

mod round_trip {
    use super::*;

    #[test]
    fn trees_are_shallow_and_half_full_and_hold_every_entry() {
        let depths = [
            (1, &[0, 1, 2, 60, 61][..]),
            (2, &[62, 63, 123, 124, 1000, 3843]),
            (3, &[3844, 3845, 7688]),
        ];
        for (depth, counts) in depths {
            for &count in counts {
                let dat = Dat::counted(count);
                dat.assert_counted(count);
                let levels = dat.levels();
                assert_eq!(levels.len(), depth, "{count} entries");
                for &node in levels[1..].iter().flatten() {
                    let used = dat.field(node, COUNT_FIELD);
                    assert!((30..=61).contains(&used), "{used} in a node, of {count} entries");
                }
            }
        }
    }

    #[test]
    fn filler_marks_a_leaf_as_zero_does() {
        for count in [5, 150] {
            let mut dat = Dat::counted(count);
            for leaf in dat.levels().pop().unwrap() {
                dat.set(leaf + 4, 0xCDCD_CDCD);
                // A stale child, which a leaf must not follow.
                dat.set(leaf + 8, dat.root());
            }
            dat.assert_counted(count);
        }
    }

    #[test]
    fn each_kind_keeps_records_around_the_block_size_plain_and_compressed() {
        use ArchiveKind::*;
        let lengths = [0, 1, 251, 252, 253, 504, 1019, 1020, 1021, 2040, 2041, 100_000];
        let records = lengths.map(|length| content(length, length));
        for kind in [Portal, Highres, Local, Cell] {
            for flags in [0, Entry::COMPRESSED] {
                let dat = Dat::new(kind, flags, &records);
                let archive = dat.open().unwrap();
                assert_eq!(archive.kind(), kind);
                assert_eq!(archive.header().file_size as usize, dat.bytes.len());
                let entries = archive.list().entries;
                let read: Vec<_> =
                    entries.iter().map(|entry| archive.read(entry).unwrap()).collect();
                assert!(read == records, "{kind:?} with flags {flags}");
                assert_eq!(entries[11].size < 100_000, flags == Entry::COMPRESSED);
            }
        }
    }

    #[test]
    fn the_writer_refuses_an_id_twice() {
        let mut writer = ArchiveWriter::new(Cursor::new(Vec::new()), ArchiveKind::Cell).unwrap();
        writer.add(FIRST, b"one").unwrap();
        let error = writer.add(FIRST, b"two").unwrap_err();
        assert_eq!(error.to_string(), "record 0x06000001 was added twice");
    }

    #[test]
    fn the_writer_takes_just_the_block_sizes_that_the_reader_does() {
        for (block_size, sound) in
            [(4, false), (15, false), (16, true), (1 << 20, true), (1 << 21, false)]
        {
            let header = Header { block_size, ..Header::new(ArchiveKind::Portal) };
            let writer = ArchiveWriter::with_header(Cursor::new(Vec::new()), header);
            assert_eq!(writer.is_ok(), sound, "{block_size}");
            if let Ok(mut writer) = writer {
                writer.add(FIRST, &content(1, 50)).unwrap();
                let dat = Dat::of(writer.finish().unwrap().into_inner());
                assert_eq!(dat.read_first().unwrap(), content(1, 50));
            }
        }
    }

    #[test]
    fn the_writer_starts_at_the_start_wherever_its_output_stood() {
        let mut out = Cursor::new(vec![0; 10]);
        out.set_position(10);
        let mut writer = ArchiveWriter::new(out, ArchiveKind::Portal).unwrap();
        writer.add(FIRST, b"one").unwrap();
        assert_eq!(Dat::of(writer.finish().unwrap().into_inner()).read_first().unwrap(), b"one");
    }
}

mod damage {
    use super::*;

    #[test]
    fn a_file_cut_in_or_before_its_header() {
        let mut dat = Dat::counted(1);
        dat.bytes.truncate(0x150);
        dat.assert_corrupt(&dat.open().unwrap_err(), "the header", 0x150, "the file ends here");
        dat.bytes.clear();
        dat.assert_says(&dat.open().unwrap_err(), " is not a dat archive: it has only 0 bytes");
    }

    #[test]
    fn a_file_cut_before_its_directory() {
        let mut dat = Dat::counted(1);
        let (root, whole) = (dat.root(), dat.bytes.len());
        dat.bytes.truncate(root + 100);
        let problem = format!(
            "a block here lies outside the data, which ends at 0x864 (the file is cut short: 2148 of {whole} bytes)"
        );
        let part = "the directory on the way to 0x06000001";
        dat.assert_corrupt(&dat.read_first().unwrap_err(), part, root, &problem);
    }

    #[test]
    fn a_header_with_an_impossible_field() {
        for (offset, problem) in [(0x144, "found block size 4"), (0x14C, "found data set 4")] {
            let mut dat = Dat::counted(1);
            dat.set(offset, 4);
            dat.assert_corrupt(&dat.open().unwrap_err(), "the header", offset, problem);
        }
    }

    #[test]
    fn a_file_from_before_2005() {
        let mut dat = Dat::of(vec![0; 0x400]);
        dat.set(0x12C, 0x5442);
        let message = " is in the format from before Throne of Destiny (June 2005), which is not \
                       supported: its signature is at offset 0x12C";
        dat.assert_says(&dat.open().unwrap_err(), message);
    }

    #[test]
    fn the_old_signature_in_a_stale_journal_is_no_damage() {
        let mut dat = Dat::counted(1);
        dat.set(0x12C, 0x5442);
        dat.assert_counted(1);
    }

    #[test]
    fn a_chain_that_loops_ends_early_or_leaves_the_file() {
        let second = FIRST_BLOCK + 0x400;
        for (link, offset, problem) in [
            (FIRST_BLOCK, FIRST_BLOCK, "its chain of blocks loops back to here"),
            (second, second, "its chain of blocks loops back to here"),
            (0, second, "found its last block after 2040 of 4080 bytes"),
            (0x8000_0C00, second, "found a free block after 2040 of 4080 bytes"),
            (0x10_0000, 0x10_0000, "a block here lies outside the data"),
            (0x140, 0x140, "a block here lies outside the data"),
        ] {
            let mut dat = Dat::single(0, content(0, 4 * PAYLOAD));
            dat.set(second, link);
            dat.assert_first_corrupt(offset, problem);
        }
    }

    #[test]
    fn a_record_longer_than_the_file() {
        let mut dat = Dat::counted(1);
        dat.set(dat.root() + 4 + ENTRY_FIELDS + 12, 0xFFFF_FFFF);
        dat.assert_first_corrupt(FIRST_BLOCK, "found a length of 4294967295 in a file of");
    }

    #[test]
    fn a_looping_directory_hides_only_what_lay_below() {
        let mut dat = Dat::counted(123);
        let root = dat.root();
        dat.set(root + 4, root);
        let part = "the directory on the way to 0x06000001";
        dat.assert_corrupt(&dat.read_first().unwrap_err(), part, root, "its nodes loop");
        let listing = dat.open().unwrap().list();
        assert_eq!(listing.damage.len(), 1);
        dat.assert_corrupt(&listing.damage[0], "the directory", root, "its nodes loop");
        assert!(listing.entries.iter().map(|entry| entry.id).eq((61..123).map(id)));
    }

    #[test]
    fn a_node_that_is_overfull_or_out_of_order() {
        let first_id = ENTRY_FIELDS + 4;
        for (field, value, problem) in [
            (COUNT_FIELD, 62, "found 62 entries in a node, expected 61 at most"),
            (first_id, 0x0700_0000, "found 0x060000BE after 0x07000000, expected rising ids"),
            (first_id, 1, "found 0x00000001 in a node where no search would reach it"),
        ] {
            let mut dat = Dat::counted(123);
            let leaf = dat.levels()[1][1];
            dat.set(leaf + 4 + field, value);
            let listing = dat.open().unwrap().list();
            assert_eq!((listing.entries.len(), listing.damage.len()), (62, 1));
            dat.assert_corrupt(&listing.damage[0], "the directory", leaf, problem);
        }
    }

    #[test]
    fn a_zlib_bomb_is_stopped_at_its_stated_size_or_at_the_limit() {
        let mut dat = Dat::single(Entry::COMPRESSED, vec![0; 8 << 20]);
        dat.set(FIRST_BLOCK + 4, 100);
        dat.assert_first_corrupt(FIRST_BLOCK, "it inflates to more than the stated 100 bytes");
        dat.set(FIRST_BLOCK + 4, MAX_RECORD_BYTES as usize + 1);
        let message = ": record 0x06000001 has 134217729 bytes, past the record size limit";
        dat.assert_says(&dat.read_first().unwrap_err(), message);
    }

    #[test]
    fn a_zlib_stream_that_is_short_cut_or_fails_its_checksum() {
        let sound = || Dat::single(Entry::COMPRESSED, content(0, 100));
        let mut dat = sound();
        let size_field = dat.root() + 4 + ENTRY_FIELDS + 12;
        let size = word(&dat.bytes, size_field);
        dat.set(FIRST_BLOCK + 4, 101);
        dat.assert_first_corrupt(FIRST_BLOCK, "it inflates to fewer than the stated 101 bytes");

        dat = sound();
        dat.bytes[FIRST_BLOCK + 4 + size - 1] ^= 1;
        dat.assert_first_corrupt(FIRST_BLOCK, "its zlib stream is broken");

        dat = sound();
        dat.set(size_field, size - 4);
        dat.assert_first_corrupt(FIRST_BLOCK, "its zlib stream is broken");
        dat.set(size_field, 3);
        dat.assert_first_corrupt(FIRST_BLOCK, "found 3 compressed bytes, expected 4 or more");
    }
}

/// A fault knows no file, and names an id only where that is what is wrong.
mod record_bytes {
    use super::*;

    const PALETTE: Id = Id(0x0400_0001);
    const BYTES: [u8; 16] = [1, 0, 0, 4, 2, 0, 0, 0, 10, 20, 30, 40, 50, 60, 70, 80];

    fn message(id: Id, bytes: &[u8]) -> String {
        Record::decode(id.into(), bytes).unwrap_err().to_string()
    }

    #[test]
    fn trailing_bytes() {
        assert_eq!(
            message(PALETTE, &[&BYTES[..], &[0; 3]].concat()),
            "at byte 16 of the record: found 3 more bytes, expected the end of the record"
        );
    }

    #[test]
    fn missing_bytes() {
        assert_eq!(
            message(PALETTE, &BYTES[..14]),
            "at byte 12 of the record: found 2 more bytes, expected 4 (in colors)"
        );
    }

    #[test]
    fn a_wrong_own_id() {
        assert_eq!(
            message(Id(0x0400_0002), &BYTES),
            "at byte 0 of the record: found the id 0x04000001, expected 0x04000002"
        );
    }

    #[test]
    fn sounds_nested_without_end() {
        let node = [0_u32, 0, 1].map(u32::to_le_bytes).concat();
        let bytes = [vec![0, 0, 0, 0x20], node.repeat(100_000)].concat();
        let message = message(Id(0x2000_0000), &bytes);
        let start = "at byte 388 of the record: sounds nest past the limit of 32";
        assert!(message.starts_with(start), "{message}");
    }

    #[test]
    fn iterations_read_back_even_when_there_are_none() {
        for count in [0, 1, 2072] {
            let iteration = Iteration::through(count);
            assert_eq!(
                Iteration::decode(Id::ITERATION, &iteration.encode().unwrap()),
                Ok(iteration)
            );
        }
    }

    #[test]
    fn polygons_that_the_flags_would_drop_are_refused() {
        let mesh = GfxObj { polygons: vec![Polygon::default()].into(), ..GfxObj::default() };
        let problem = "a GfxObj's flags must name exactly the parts that it has";
        assert_eq!(mesh.encode().unwrap_err().problem, problem);
    }

    #[test]
    fn a_bsp_tree_100_000_deep() {
        const DEPTH: usize = 100_000;
        // The id, the drawing flag, no surfaces, no vertices, the sort centre and no polygons.
        let mut bytes = [&[1, 0, 0, 1, 2, 0, 0, 0, 0, 1][..], &[0; 7 + 12 + 1]].concat();
        bytes.extend([&b"nIPB"[..], &[0; 16]].concat().repeat(DEPTH));
        bytes.extend(b"FAEL\x07\0\0\0");
        for level in (0..DEPTH).rev() {
            bytes.extend([0.0, 0.0, 0.0, level as f32, 0.0].map(f32::to_le_bytes).concat());
        }
        let mesh = GfxObj::decode(Id(0x0100_0001), &bytes).unwrap();
        let (leaf, inner) = mesh.drawing_tree.as_ref().unwrap().nodes.split_last().unwrap();
        assert_eq!((leaf.leaf_index, inner.len()), (7, DEPTH));
        for (level, node) in (0..).zip(inner) {
            assert_eq!((node.positive, node.sphere.radius), (Some(level + 1), level as f32));
        }
        assert!(mesh.encode().unwrap() == bytes);
    }
}

mod pixel_formats {
    use super::*;

    fn surface(format: PixelFormat, [width, height]: [u32; 2], data: &[u8]) -> RenderSurface {
        RenderSurface {
            format,
            width,
            height,
            data: Bytes(data.into()),
            ..RenderSurface::default()
        }
    }

    /// Checks on the way that `check_pixels` finds the same fault.
    fn fault(image: &RenderSurface) -> Fault {
        let fault = image.pixels(&[Color(0); 4]).map(drop).unwrap_err();
        assert_eq!(image.check_pixels(4), Err(fault.clone()));
        fault
    }

    fn jpeg(color: image::ExtendedColorType, [width, height]: [u32; 2], pixels: &[u8]) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut encoder = image::codecs::jpeg::JpegEncoder::new_with_quality(&mut bytes, 100);
        encoder.encode(pixels, width, height, color).unwrap();
        bytes
    }

    #[test]
    fn middle_values_keep_their_channel_and_scale() {
        let word = u16::to_le_bytes;
        let mut palette = vec![Color(0); 0x200];
        (palette[0x90], palette[0x102]) = (Color(0x8011_2233), Color(0x4055_6677));
        let cases: [(PixelFormat, &[u8], [u8; 4]); 16] = [
            (PixelFormat::R8G8B8, &[40, 90, 160], [160, 90, 40, 255]),
            (PixelFormat::A8R8G8B8, &[40, 90, 160, 120], [160, 90, 40, 120]),
            (PixelFormat::X8R8G8B8, &[40, 90, 160, 120], [160, 90, 40, 255]),
            (PixelFormat::A8B8G8R8, &[40, 90, 160, 120], [40, 90, 160, 120]),
            (PixelFormat::X8B8G8R8, &[40, 90, 160, 120], [40, 90, 160, 255]),
            (PixelFormat::LANDSCAPE_RGB, &[40, 90, 160], [40, 90, 160, 255]),
            (PixelFormat::A8, &[120], [255, 255, 255, 120]),
            (PixelFormat::LANDSCAPE_ALPHA, &[120], [255, 255, 255, 120]),
            (PixelFormat::R5G6B5, &word(20 << 11 | 33 << 5 | 7), [165, 134, 58, 255]),
            (PixelFormat::X1R5G5B5, &word(20 << 10 | 13 << 5 | 7), [165, 107, 58, 255]),
            (PixelFormat::A1R5G5B5, &word(20 << 10 | 13 << 5 | 7), [165, 107, 58, 0]),
            (PixelFormat::A1R5G5B5, &word(1 << 15 | 20 << 10 | 13 << 5 | 7), [165, 107, 58, 255]),
            (PixelFormat::A4R4G4B4, &word(0x7A53), [0xAA, 0x55, 0x33, 0x77]),
            (PixelFormat::X4R4G4B4, &word(0x7A53), [0xAA, 0x55, 0x33, 0xFF]),
            (PixelFormat::P8, &[0x90], [0x11, 0x22, 0x33, 0x80]),
            (PixelFormat::INDEX16, &word(0x102), [0x55, 0x66, 0x77, 0x40]),
        ];
        for (format, data, rgba) in cases {
            assert_eq!(
                surface(format, [1, 1], data).pixels(&palette).unwrap().rgba,
                rgba,
                "{format:?}"
            );
        }
    }

    #[test]
    fn blocks_blend_and_only_dxt1_turns_transparent() {
        // Black before red 0xA5, which is the order for three colours. The row has indices 1, 2, 3.
        let colors = [0, 0, 0, 20 << 3, 0b11_10_01, 0, 0, 0];
        let row = |format, alpha: &[u8]| {
            surface(format, [3, 1], &[alpha, &colors].concat()).pixels(&[]).unwrap().rgba
        };
        assert_eq!(row(PixelFormat::DXT1, &[]), [165, 0, 0, 255, 82, 0, 0, 255, 0, 0, 0, 0]);
        let nibbles = [0x73, 0x0A, 0, 0, 0, 0, 0, 0];
        assert_eq!(
            row(PixelFormat::DXT3, &nibbles),
            [165, 0, 0, 51, 55, 0, 0, 119, 110, 0, 0, 170]
        );
        let ramp = [200, 60, 0b10_001_000, 0, 0, 0, 0, 0];
        assert_eq!(row(PixelFormat::DXT5, &ramp), [165, 0, 0, 200, 55, 0, 0, 60, 110, 0, 0, 180]);
    }

    #[test]
    fn a_grey_jpeg_comes_out_as_rgba() {
        let data = jpeg(image::ExtendedColorType::L8, [9, 5], &[100; 45]);
        let pixels = surface(PixelFormat::JPEG, [0, 0], &data).pixels(&[]).unwrap();
        assert_eq!((pixels.width, pixels.height), (9, 5));
        assert_eq!(pixels.rgba, [100, 100, 100, 255].repeat(45));
    }

    #[test]
    fn a_cut_jpeg_is_corrupt_and_not_half_grey() {
        let data = jpeg(image::ExtendedColorType::Rgb8, [64, 64], &content(0, 64 * 64 * 3));
        for length in [0, 100, data.len() / 2] {
            let fault = fault(&surface(PixelFormat::JPEG, [0, 0], &data[..length]));
            assert!(fault.to_string().starts_with("at byte 24 of the record: its JPEG is broken"));
        }
    }

    #[test]
    fn faults_give_their_offset_and_tell_unsupported_from_corrupt() {
        let wide = [MAX_IMAGE_SIDE + 1, 1];
        let row = vec![0; wide[0] as usize];
        let wide_jpeg = jpeg(image::ExtendedColorType::L8, wide, &row);
        for (format, size, data, offset, unsupported, problem) in [
            (PixelFormat(240), [1, 1], &[0_u8; 3][..], 16, true, "pixel format 240 has no decoder"),
            (PixelFormat::DXT1, [5, 4], &[0; 8], 20, false, "found 8 bytes of pixels, expected 16"),
            (PixelFormat::A8R8G8B8, [u32::MAX; 2], &[], 20, false, "found 0 bytes of pixels"),
            (PixelFormat::DXT5, [0, 4], &[], 8, false, "found a size of 0x4"),
            (PixelFormat::INDEX16, [2, 1], &[3, 0, 4, 0], 26, false, "found palette index 4"),
            (PixelFormat::A8, wide, &row, 8, true, "16385x1 is past the image size limit"),
            (
                PixelFormat::JPEG,
                [0, 0],
                &wide_jpeg,
                8,
                true,
                "16385x1 is past the image size limit",
            ),
        ] {
            let fault = fault(&surface(format, size, data));
            assert!(fault.problem.starts_with(problem), "{fault}");
            assert_eq!((fault.offset, fault.unsupported), (offset, unsupported), "{fault}");
        }
    }
}
