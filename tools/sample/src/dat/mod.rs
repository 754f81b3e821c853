//! Stand-in archives for Asheron's Call.

mod blocks;
mod crypt;
mod enums;
mod golem;
mod ids;
mod indexed;
mod mesh;
mod model;
mod sounds;
mod surfaces;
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

pub(crate) fn records() -> Records {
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
    let Records { portal, highres, cell } = records();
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
    fn every_record_decodes_and_encodes_to_the_same_bytes() {
        let Records { portal, highres, .. } = records();
        for (id, bytes) in portal.into_iter().chain(highres) {
            let record = Record::decode(id.into(), &bytes).unwrap();
            assert!(record.encode().unwrap() == bytes, "{id}");
        }
    }
}
