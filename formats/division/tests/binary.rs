//! Binary files assembled here, without the crate's writer, which could share the reader's mistake.

use warpkit_division::*;

#[derive(Clone, Copy)]
struct Maker {
    big: bool,
    /// The width bits and the bytes of length that every chunk gets.
    bits: u16,
    width: usize,
    doubles: bool,
}

const PLAIN: Maker = Maker { big: false, bits: 0x4000, width: 2, doubles: false };

impl Maker {
    fn int(self, value: u64, width: usize) -> Vec<u8> {
        let mut bytes = value.to_le_bytes()[..width].to_vec();
        if self.big {
            bytes.reverse();
        }
        bytes
    }

    fn ints(self, values: &[u64]) -> Vec<u8> {
        values.iter().flat_map(|&value| self.int(value, 4)).collect()
    }

    fn reals(self, values: &[f32]) -> Vec<u8> {
        let real = |&value: &f32| match self.doubles {
            true => self.int(f64::from(value).to_bits(), 8),
            false => self.int(value.to_bits().into(), 4),
        };
        values.iter().flat_map(real).collect()
    }

    fn chunk(self, id: u16, parts: &[&[u8]]) -> Vec<u8> {
        let payload = parts.concat();
        let length = self.int(payload.len() as u64, self.width);
        [self.int((id | self.bits).into(), 2), length, payload].concat()
    }

    fn square(self, last_index: u64) -> Vec<u8> {
        let pool =
            [[0., 0.], [2., 0.], [2., 3.], [0., 3.]].map(|[x, y]| [x, y, 0.5, 0., 0., 1., x, 0.25]);
        let pmesh = self.chunk(
            0x46,
            &[
                &self.chunk(0x89, &[&self.reals(pool.as_flattened())]),
                &self.chunk(0x47, &[&self.ints(&[0, 1, 2])]),
                &self.chunk(0x123, &[b"odd"]),
                &self.chunk(0x4d, &[&[4], &self.ints(&[0, 1, 2, last_index])]),
            ],
        );
        let patch = self.chunk(0x42, &[&self.chunk(0x2031, &[&[3]]), &pmesh]);
        let object = self.chunk(0x40, &[&patch, &self.chunk(0x2030, &[b"lib:m"])]);
        let header = self.chunk(3, &[&self.chunk(0x2006, &[&[self.doubles.into()]])]);
        [b"DIV-BIZ2".to_vec(), header, object, self.chunk(5, &[])].concat()
    }

    fn image(self) -> Vec<u8> {
        let size = self.chunk(0x2111, &[&self.ints(&[4, 2])]);
        let texels = self.chunk(0x46, &[&Vec::from_iter(100..132)]);
        [b"DIV-VTX2".to_vec(), self.chunk(0x10, &[&texels, &size]), self.chunk(5, &[])].concat()
    }
}

fn makers() -> Vec<Maker> {
    let mut all = Vec::new();
    for (bits, width) in [(0x4000, 2), (0x8000, 4), (0x4000, 4), (0x8000, 2), (0, 2), (0xd000, 3)] {
        for (big, doubles) in [(false, false), (true, false), (false, true), (true, true)] {
            all.push(Maker { big, bits, width, doubles });
        }
    }
    all
}

fn read(bytes: &[u8]) -> Result<Document, Error> {
    Document::read(bytes, &Tags::default())
}

#[test]
fn literal_bytes_give_a_material() {
    let bytes = b"DIV-BIZ2\x20\0\x1b\x08\x20\x02m\0\x21\0\x04\x02tx\0\x37\x20\x0cIMMUNE 1\0\0\0\0";
    let material = &read(bytes).unwrap().materials[0];
    assert_eq!((material.name.as_str(), material.texture.as_deref()), ("m", Some("tx")));
    assert!(material.special.immune());
}

#[test]
fn every_framing_gives_the_same_document_and_the_same_bytes_back() {
    let expected = read(&PLAIN.square(3)).unwrap();
    let patch = &expected.objects[0].lods[0].patches[0];
    assert_eq!(
        (&patch.front, &patch.back),
        (&MaterialRef::Named("lib:m".into()), &MaterialRef::AsFront)
    );
    assert_eq!(patch.primitives[0].triangles(), [[0, 1, 2], [0, 1, 2], [0, 2, 3]]);
    assert_eq!(patch.primitives[0].vertices.uvs[1], [2.0, 0.25]);
    assert_eq!(expected.warnings, ["skipped unknown chunks: 0x0123 x 1"]);
    for bytes in makers().iter().map(|maker| maker.square(3)) {
        assert_eq!(read(&bytes).unwrap(), expected);
        assert_eq!(ChunkFile::read(&bytes, &Tags::default()).unwrap().write(), bytes);
    }
}

#[test]
fn an_index_outside_the_pool_is_an_error() {
    assert_eq!(
        read(&PLAIN.square(4)).unwrap_err().to_string(),
        "offset 189: found the vertex index 4, expected one below 4, the pool's size"
    );
}

#[test]
fn a_cut_file_is_outlined_up_to_the_cut() {
    let (rows, error) = outline_of(&PLAIN.square(3)[..100], &Tags::default());
    assert_eq!(
        rows.last().map(|row| (row.name.as_str(), row.grade.as_str())),
        Some(("vertices", "K"))
    );
    assert!(error.unwrap().to_string().starts_with("offset 17: found chunk 0x0040 (object)"));
}

#[test]
fn a_wrong_id_shows_in_the_outline_and_is_mended_by_the_table() {
    let mut bytes = PLAIN.square(3);
    bytes[31] |= 1;
    let (rows, _) = outline_of(&bytes, &Tags::default());
    let unknown = rows.iter().position(|row| row.id == 0x146).unwrap();
    assert_eq!((rows[unknown].name.as_str(), rows[unknown + 1].id), ("unknown", 0x89));
    let tags = Tags::from_toml("pmesh = 0x0146").unwrap();
    assert_eq!(Document::read(&bytes, &tags), read(&PLAIN.square(3)));
    assert_eq!(Tags::from_toml(&tags.to_toml()), Ok(tags));
}

#[test]
fn a_bad_table_says_what_to_change() {
    for (text, advice) in [
        ("pmseh = 1", "\"pmesh\"?"),
        ("[tags]\nconn = 0x85", "both have"),
        ("conn = 0x4047", "0x2fff"),
        ("version = 2", "expected 1"),
    ] {
        assert!(Tags::from_toml(text).unwrap_err().to_string().contains(advice), "{text}");
    }
}

#[test]
fn an_image_is_found_by_shape_under_any_ids_and_framing() {
    let expected = Picture { width: 4, height: 2, has_alpha: true, texels: (100..132).collect() };
    for maker in makers() {
        assert_eq!(Picture::read(&maker.image(), &Tags::default()).as_ref(), Ok(&expected));
    }
}

#[test]
fn written_pixels_start_at_57_and_read_back() {
    let tags = Tags::default();
    for (side, fill) in [(64, 0), (64, 1), (64, 130), (1, 7), (2, 1)] {
        let texels = vec![fill; side as usize * side as usize * 3];
        let picture = Picture { width: side, height: side, has_alpha: false, texels };
        for framing in [Framing::default(), Framing::big_endian()] {
            let bytes = picture.to_chunks(framing, &tags).write();
            assert!(side != 64 || bytes[57..] == picture.texels);
            assert_eq!(Picture::read(&bytes, &tags).unwrap(), picture);
        }
    }
}

#[test]
fn texels_of_another_depth_are_refused() {
    let grey = Picture { width: 8, height: 8, has_alpha: false, texels: vec![99; 64] };
    let bytes = grey.to_chunks(Framing::default(), &Tags::default()).write();
    let error = Picture::read(&bytes, &Tags::default()).unwrap_err();
    assert!(error.to_string().ends_with("expected texels of 8 x 8 x 3 or 4 bytes"));
}

#[test]
fn deep_nesting_is_refused() {
    let nest = (0..500).fold(Vec::new(), |inner, _| PLAIN.chunk(0x40, &[&inner]));
    let error = read(&[b"DIV-BIZ2", &nest[..]].concat()).unwrap_err();
    assert!(error.to_string().contains("nested too deeply"));
}

#[test]
fn damage_never_panics_and_what_reads_writes_back() {
    let tags = Tags::default();
    for good in [PLAIN.square(3), PLAIN.image()] {
        for at in 0..good.len() {
            let mut flipped = good.clone();
            flipped[at] ^= 0xc1;
            for bytes in [&flipped, &good[..at]] {
                let _ = (read(bytes), Picture::read(bytes, &tags), outline_of(bytes, &tags));
                assert!(
                    ChunkFile::read(bytes, &tags).ok().is_none_or(|file| file.write() == bytes)
                );
            }
        }
    }
}
