//! Checks an archive's header and its use of blocks.

use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use warpkit_dat::{Archive, Entry, Error};
use warpkit_import::Verdict;

use super::{Finding, Report};

const FILE_SIZE_OFFSET: u64 = 0x148;
const USED: u8 = 1;
const SHARED: u8 = 2;

/// An archive, its directory, and the blocks that its records have been seen to use.
pub(super) struct Container<'a> {
    pub(super) archive: &'a Archive,
    pub(super) entries: Vec<Entry>,
    blocks: Vec<AtomicU8>,
}

impl<'a> Container<'a> {
    pub(super) fn list(archive: &'a Archive, report: &mut Report) -> Self {
        let (file, listing) = (archive.path(), archive.list());
        let (found, stated) = (archive.file_size(), u64::from(archive.header().file_size));
        let sizes = format!("found {found} bytes, and the header states {stated}");
        if found < stated {
            let cut = Finding::new(Verdict::Corrupt, file, format!("it is cut short: {sizes}"));
            report.findings.push(Finding { offset: Some(FILE_SIZE_OFFSET), ..cut });
        } else if found > stated {
            report.warnings.push(format!("{}: {sizes}", file.display()));
        }
        let damage = listing.damage.into_iter();
        report.findings.extend(damage.map(|error| Finding::of_container(file, None, error)));
        // Offsets have 32 bits, however long the file is.
        let count = found.min(u32::MAX.into()) / u64::from(archive.header().block_size);
        let blocks = (0..=count).map(|_| AtomicU8::new(0)).collect();
        Self { archive, entries: listing.entries, blocks }
    }

    /// The state of the block at `offset`, which must lie inside the file.
    fn block(&self, offset: u32) -> &AtomicU8 {
        &self.blocks[(offset / self.archive.header().block_size) as usize]
    }

    /// Marks the blocks of a record whose chain is intact.
    pub(super) fn claim(&self, entry: &Entry) {
        for block in self.archive.blocks(entry).map(|offset| self.block(offset)) {
            if block.swap(USED, Relaxed) != 0 {
                block.store(SHARED, Relaxed);
            }
        }
    }

    /// Looks for shared blocks and a wrong free list. Every record must have claimed its blocks.
    pub(super) fn check_blocks(&self, report: &mut Report) {
        let state = |offset| self.block(offset).load(Relaxed);
        if self.blocks.iter().any(|block| block.load(Relaxed) == SHARED) {
            // There is no telling which record owns a shared block, so each of them is reported.
            for entry in &self.entries {
                let mut blocks = self.archive.blocks(entry);
                if let Some(offset) = blocks.find(|&offset| state(offset) == SHARED) {
                    let problem = "it shares this block with another record".into();
                    let finding = Finding::corrupt_record(self.archive, entry, problem);
                    report.findings.push(Finding { offset: Some(offset.into()), ..finding });
                }
            }
        }
        let (offset, problem) = match self.archive.free_blocks() {
            Ok(free) => match free.into_iter().find(|&offset| state(offset) != 0) {
                Some(offset) => (offset.into(), "a record uses this block".into()),
                None => return,
            },
            Err(Error::Damaged { offset, problem, .. }) => (offset, problem),
            Err(other) => (0, other.to_string()),
        };
        let file = self.archive.path().display();
        report
            .warnings
            .push(format!("{file}: the free list is wrong at file offset {offset:#X}: {problem}"));
    }
}
