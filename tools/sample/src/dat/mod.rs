//! Stand-in archives for Asheron's Call.

mod blocks;
mod crypt;
mod enums;
mod golem;
mod ids;
mod indexed;
pub(crate) mod land;
mod mesh;
mod model;
mod sounds;
mod surfaces;
mod teleport;
mod tree;

use std::io::{self, Cursor};

use warpkit_dat::records::{Iteration, RecordType};
use warpkit_dat::{ArchiveKind, ArchiveWriter, Id};

use crate::File;

/// The encoded records of each archive.
#[derive(Default)]
pub(crate) struct Records {
    pub portal: Vec<(Id, Vec<u8>)>,
    pub highres: Vec<(Id, Vec<u8>)>,
    pub cell: Vec<(Id, Vec<u8>)>,
}

pub(crate) fn records(scale: &land::Scale) -> Records {
    let mut records = released_records();
    land::add(&mut records, scale);
    records
}

/// The records of the first release. Users' goldens rest on them, so they never change.
fn released_records() -> Records {
    let mut records = Records::default();
    enums::add(&mut records);
    mesh::add(&mut records);
    model::add(&mut records);
    surfaces::add(&mut records);
    sounds::add(&mut records);
    blocks::add(&mut records);
    golem::add(&mut records);
    crypt::add(&mut records);
    let iteration = encoded(Id::ITERATION, &Iteration::through(1));
    records.portal.push(iteration.clone());
    records.cell.push(iteration.clone());
    records.highres.push(iteration);
    records
}

pub(crate) fn files() -> Vec<File> {
    let Records { mut portal, highres, cell } = records(&land::Scale::SMALL);
    // The archive of retail's size goes without these, because it has its own records at their ids.
    portal.extend(teleport::records());
    let file = |kind: ArchiveKind, records| File {
        path: kind.file_name(),
        bytes: archive(kind, records).expect("ids are distinct, and memory takes every write"),
    };
    vec![
        file(ArchiveKind::Portal, &portal),
        file(ArchiveKind::Highres, &highres),
        file(ArchiveKind::Cell, &cell),
    ]
}

fn archive(kind: ArchiveKind, records: &[(Id, Vec<u8>)]) -> io::Result<Vec<u8>> {
    let mut writer = ArchiveWriter::new(Cursor::new(Vec::new()), kind)?;
    for (id, bytes) in records {
        writer.add(*id, bytes)?;
    }
    Ok(writer.finish()?.into_inner())
}

fn encoded(id: Id, record: &impl RecordType) -> (Id, Vec<u8>) {
    (id, record.encode().unwrap_or_else(|fault| panic!("sample record {id}: {fault}")))
}

#[cfg(test)]
mod tests {
    use warpkit_dat::records::Record;

    use super::*;

    #[test]
    fn the_records_of_the_first_release_are_unchanged() {
        let Records { portal, highres, cell } = released_records();
        let mut digest = 0xCBF2_9CE4_8422_2325_u64;
        for (id, bytes) in [portal, highres, cell].concat() {
            for byte in id.0.to_le_bytes().into_iter().chain(bytes) {
                digest = (digest ^ u64::from(byte)).wrapping_mul(0x0100_0000_01B3);
            }
        }
        assert_eq!(digest, 0x125E_22FE_E547_9C39);
    }

    #[test]
    fn the_cell_records_suit_the_portal_archive_of_either_scale() {
        assert!(records(&land::Scale::SMALL).cell == records(&land::Scale::RETAIL).cell);
    }

    #[test]
    fn every_record_decodes_and_encodes_to_the_same_bytes() {
        let Records { portal, highres, .. } = records(&land::Scale::SMALL);
        for (id, bytes) in portal.into_iter().chain(highres) {
            let record = Record::decode(id.into(), &bytes).unwrap();
            assert!(record.encode().unwrap() == bytes, "{id}");
        }
    }
}
