//! Which blocks are in use and which are free. Reading a record needs neither.

use crate::archive::Damage;
use crate::layout::{FREE_BIT, LINK_BYTES};
use crate::{Archive, Entry, Error};

impl Archive {
    /// The file offsets of a record's blocks, up to the first break in its chain.
    pub fn blocks(&self, entry: &Entry) -> impl Iterator<Item = u32> {
        let payload_size = u64::from(self.header().block_size) - LINK_BYTES as u64;
        let count = u64::from(entry.size).min(self.file_size()).div_ceil(payload_size);
        let mut next = entry.offset;
        (0..count).map_while(move |_| {
            let link = self.block(next, 0).ok()?.0;
            Some(std::mem::replace(&mut next, link))
        })
    }

    /// The file offsets of the blocks in the free list. DatReaderWriter keeps no such list, only
    /// spare blocks that are not linked, so the result is empty for its archives.
    pub fn free_blocks(&self) -> Result<Vec<u32>, Error> {
        let header = self.header();
        let damaged = |fault| self.damaged("the free list".into(), fault);
        let wrong = |offset: u32, problem| Err(damaged(Damage(offset.into(), problem)));
        let (first, count) = (header.first_free_block, header.free_block_count);
        let length = u64::from(count) * u64::from(header.block_size);
        if length > self.file_size() {
            return wrong(0x15C, format!("found {count} free blocks, more than the file holds"));
        }
        let (mut blocks, mut next) = (Vec::new(), first);
        while blocks.len() < count as usize {
            let link = self.block(next, 0).map_err(damaged)?.0;
            if link & FREE_BIT == 0 {
                if blocks.is_empty() && u64::from(first) + length == header.file_size.into() {
                    return Ok(blocks);
                }
                return wrong(next, "found a block that is not marked as free".into());
            }
            blocks.push(next);
            if (link == FREE_BIT) != (blocks.len() == count as usize) {
                return wrong(next, format!("it does not end after the stated {count} blocks"));
            }
            next = link & !FREE_BIT;
        }
        match blocks.last() {
            Some(&last) if last != header.last_free_block => {
                wrong(last, format!("it ends here, expected {:#X}", header.last_free_block))
            }
            _ => Ok(blocks),
        }
    }
}
