//! One open archive: its header, and the chains of blocks that hold everything else.

use std::fmt;
use std::fs::File;
use std::io::{Cursor, Read};
use std::ops::Deref;
use std::path::{Path, PathBuf};

use binrw::BinRead;
use memmap2::Mmap;

use crate::header::{HEADER_END, HEADER_OFFSET};
use crate::layout::{BLOCK_SIZES, FREE_BIT, LINK_BYTES, WRITER_MARK};
use crate::{ArchiveKind, Entry, Error, Header, Signature};

/// The links of many more blocks would push each other out of the processor's cache.
const LINKS_FETCHED_AHEAD: usize = 64;

/// A fault in the container: its file offset, and what was found there.
pub(crate) struct Damage(pub(crate) u64, pub(crate) String);

/// The bytes of a whole archive.
enum Contents {
    Mapped(Mmap),
    Owned(Vec<u8>),
}

impl Deref for Contents {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Contents::Mapped(bytes) => bytes,
            Contents::Owned(bytes) => bytes,
        }
    }
}

impl fmt::Debug for Contents {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} bytes", self.len())
    }
}

/// An open archive. Opening it reads only the header.
#[derive(Debug)]
pub struct Archive {
    path: PathBuf,
    bytes: Contents,
    header: Header,
    kind: ArchiveKind,
}

impl Archive {
    /// Maps the archive at `path` into memory and reads its header.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref().to_owned();
        let io = |cause| Error::Io { path: path.clone(), cause };
        // Opening a pipe would wait for ever.
        if !path.metadata().map_err(io)?.is_file() {
            return Err(io(std::io::Error::other("it is not a regular file")));
        }
        let bytes = map(&File::open(&path).map_err(io)?).map_err(io)?;
        Self::from_contents(path, Contents::Mapped(bytes))
    }

    /// Opens an archive that is already in memory. `name` stands for its path, in error messages
    /// and in [`Archive::path`], and does not have to exist.
    ///
    /// ```
    /// use warpkit_dat::{Archive, ArchiveKind, ArchiveWriter, Id};
    ///
    /// let mut writer = ArchiveWriter::new(std::io::Cursor::new(Vec::new()), ArchiveKind::Portal)?;
    /// writer.add(Id(0x4000_0001), b"some bytes")?;
    /// let archive = Archive::from_bytes("in memory", writer.finish()?.into_inner())?;
    /// let entry = archive.find(Id(0x4000_0001))?.expect("it was just written");
    /// assert_eq!(archive.read(&entry)?, b"some bytes");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn from_bytes(name: impl AsRef<Path>, bytes: impl Into<Vec<u8>>) -> Result<Self, Error> {
        Self::from_contents(name.as_ref().to_owned(), Contents::Owned(bytes.into()))
    }

    fn from_contents(path: PathBuf, bytes: Contents) -> Result<Self, Error> {
        if let Err(cause) = warpkit_text::refuse_lfs_pointer(&bytes) {
            return Err(Error::Io { path, cause });
        }
        match Signature::of(&bytes) {
            Some(Signature::Current) => {}
            Some(Signature::Before2005) => return Err(Error::Before2005 { path }),
            None => {
                let found = match bytes.get(HEADER_OFFSET..Signature::LENGTH) {
                    Some(magic) => format!("found {magic:02X?}"),
                    None => format!("it has only {} bytes", bytes.len()),
                };
                return Err(Error::NotAnArchive { path, found });
            }
        }
        let damaged = |offset: usize, problem| Error::Damaged {
            path: path.clone(),
            part: "the header".into(),
            offset: offset as u64,
            problem,
        };
        let header = Header::read(&mut Cursor::new(&bytes[HEADER_OFFSET..])).map_err(|_| {
            damaged(bytes.len(), format!("the file ends here, expected {HEADER_END} bytes or more"))
        })?;
        if !BLOCK_SIZES.contains(&header.block_size) {
            let problem = format!("found block size {}, expected 256 or 1024", header.block_size);
            return Err(damaged(0x144, problem));
        }
        let kind = header.kind().ok_or_else(|| {
            damaged(0x14C, format!("found data set {}, expected 1, 2 or 3", header.data_set))
        })?;
        Ok(Self { path, bytes, header, kind })
    }

    /// The path that the archive was opened with.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The archive's header.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// Which of the game's archives this is, according to its header.
    pub fn kind(&self) -> ArchiveKind {
        self.kind
    }

    /// Whether [`crate::ArchiveWriter`] made the archive, which means that it is not a game's own
    /// file.
    pub fn is_written_by_warpkit(&self) -> bool {
        self.bytes.starts_with(WRITER_MARK)
    }

    /// The file's real length. After a broken download it is less than the header states.
    pub fn file_size(&self) -> u64 {
        self.bytes.len() as u64
    }

    /// A record's bytes, inflated if they are stored compressed.
    pub fn read(&self, entry: &Entry) -> Result<Vec<u8>, Error> {
        let damaged = |fault| self.damaged(format!("record {}", entry.id), fault);
        // A length that the file cannot hold is damage, which reading the chain reports.
        if u64::from(entry.size) <= self.file_size() {
            self.check_size(entry, entry.size)?;
        }
        let stored = self.chain(entry.offset, entry.size as usize).map_err(damaged)?;
        if !entry.is_compressed() {
            return Ok(stored);
        }
        let bad_stream = |problem| damaged(Damage(entry.offset.into(), problem));
        let (size, stream) = stored.split_first_chunk().ok_or_else(|| {
            bad_stream(format!("found {} compressed bytes, expected 4 or more", stored.len()))
        })?;
        let size = u32::from_le_bytes(*size);
        self.check_size(entry, size)?;
        let mut inflated = Vec::new();
        flate2::read::ZlibDecoder::new(stream)
            .take(u64::from(size) + 1)
            .read_to_end(&mut inflated)
            .map_err(|cause| bad_stream(format!("its zlib stream is broken ({cause})")))?;
        if inflated.len() != size as usize {
            let found = if inflated.len() > size as usize { "more" } else { "fewer" };
            return Err(bad_stream(format!("it inflates to {found} than the stated {size} bytes")));
        }
        Ok(inflated)
    }

    fn check_size(&self, entry: &Entry, size: u32) -> Result<(), Error> {
        let (size, limit) = (u64::from(size), self.kind.key(entry.id).kind().size_limit());
        if size > limit {
            return Err(Error::TooLarge { path: self.path.clone(), id: entry.id, size, limit });
        }
        Ok(())
    }

    pub(crate) fn damaged(&self, part: String, Damage(offset, problem): Damage) -> Error {
        Error::Damaged { path: self.path.clone(), part, offset, problem }
    }

    /// Joins the first `length` payload bytes of the chain that starts at `first`.
    pub(crate) fn chain(&self, first: u32, length: usize) -> Result<Vec<u8>, Damage> {
        let mut joined = Vec::with_capacity(length.min(self.bytes.len()));
        self.walk(first, length, |payload| joined.extend_from_slice(payload))?;
        Ok(joined)
    }

    /// Hands the same bytes as [`Archive::chain`] to `take`, one block at a time.
    pub(crate) fn walk(
        &self,
        first: u32,
        length: usize,
        mut take: impl FnMut(&[u8]),
    ) -> Result<(), Damage> {
        let file_size = self.bytes.len();
        if length > file_size {
            let problem = format!("found a length of {length} in a file of {file_size} bytes");
            return Err(Damage(first.into(), problem));
        }
        let payload_size = self.header.block_size as usize - LINK_BYTES;
        let blocks = length.div_ceil(payload_size);
        let (mut block, mut taken, mut fetched) = (first, 0, 0);
        for index in 0..blocks {
            if index == fetched {
                fetched += self.fetch_ahead(block, blocks - index);
            }
            let (link, payload) = self.block(block, payload_size.min(length - taken))?;
            take(payload);
            taken += payload.len();
            if taken < length && (link == 0 || link & FREE_BIT != 0) {
                let found = if link == 0 { "its last block" } else { "a free block" };
                let problem = format!("found {found} after {taken} of {length} bytes");
                return Err(Damage(block.into(), problem));
            }
            block = link;
        }
        // A loop would have filled the length with repeats. It never ends on a link of 0.
        if length > payload_size && block != 0 {
            self.check_no_loop(first, blocks)?;
        }
        Ok(())
    }

    /// Brings the next links of a chain into the processor's cache, and returns how many.
    ///
    /// Following links waits for memory once for each block. But most blocks lie at even steps,
    /// upwards or downwards, and places that are guessed from the step can all be read at once.
    fn fetch_ahead(&self, first: u32, most: usize) -> usize {
        let link_at = |offset: u32| {
            self.bytes.get(offset as usize..)?.first_chunk().copied().map(u32::from_le_bytes)
        };
        let step = link_at(first).unwrap_or(first).wrapping_sub(first);
        let guess = |index: u32| first.wrapping_add(step.wrapping_mul(index));
        let later = 1..most.min(LINKS_FETCHED_AHEAD) as u32;
        1 + later.take_while(|&index| link_at(guess(index)) == Some(guess(index + 1))).count()
    }

    fn check_no_loop(&self, first: u32, blocks: usize) -> Result<(), Damage> {
        let mut seen = std::collections::HashSet::new();
        let mut block = first;
        for _ in 0..blocks {
            if !seen.insert(block) {
                return Err(Damage(block.into(), "its chain of blocks loops back to here".into()));
            }
            block = self.block(block, 0)?.0;
        }
        Ok(())
    }

    /// A block's link, and the start of its payload.
    #[inline]
    pub(crate) fn block(&self, offset: u32, payload: usize) -> Result<(u32, &[u8]), Damage> {
        let start = offset as usize;
        let bytes = self.bytes.get(start..).filter(|_| start >= HEADER_END);
        bytes
            .and_then(<[u8]>::split_first_chunk)
            .and_then(|(link, rest)| Some((u32::from_le_bytes(*link), rest.get(..payload)?)))
            .ok_or_else(|| self.outside(offset))
    }

    #[cold]
    fn outside(&self, offset: u32) -> Damage {
        let (found, stated) = (self.file_size(), self.header.file_size);
        let mut problem = format!("a block here lies outside the data, which ends at {found:#X}");
        if found < stated.into() {
            problem += &format!(" (the file is cut short: {found} of {stated} bytes)");
        }
        Damage(offset.into(), problem)
    }
}

#[allow(unsafe_code)]
fn map(file: &File) -> std::io::Result<Mmap> {
    // SAFETY: the mapping is read-only, and every value is copied out of it before it is checked
    // and used. Another program can still change the file; docs/limits.md says what follows.
    unsafe { Mmap::map(file) }
}
