//! Where checked records wait to be grouped and written, and where a rerun finds them again.
//!
//! It is a plain file, as all threads use it at once and losing it costs only time. After a header come
//! chunks, one for each wave: a [`ChunkHead`], the records of its blocks in any order, and a directory of
//! these blocks. The head is written last. A rerun reads only the directories. A record is checked against its checksum when it is loaded.

use std::fs::{self, File};
use std::io;
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::earlier::{EarlierBlock, EarlierBlocks};
use crate::batch::error::{Error, IoContext, Result};
use crate::batch::file_system::open_or_create;
use crate::export::game::Emit;
use crate::sync::lock;

/// Names the code that is running. Nothing that other code worked out is reused.
pub const BUILD: &str = concat!(env!("CARGO_PKG_VERSION"), "+", env!("PAIPU_SOURCE_DIGEST"));

/// The length of a chunk's records, the length of its directory, and the directory's checksum.
type ChunkHead = [[u8; 8]; 3];
const HEAD_BYTES: u64 = size_of::<ChunkHead>() as u64;

/// One element of a directory: a block that a later run may look for.
#[derive(Serialize, Deserialize)]
pub struct DirectoryEntry<'a> {
    pub key: u64,
    pub records_offset: u64,
    pub records_len: u32,
    /// What a rerun needs to know of the records.
    #[serde(with = "serde_bytes")]
    pub listing: &'a [u8],
}

enum Storage {
    Memory(Mutex<Vec<u8>>),
    File(File),
}

pub struct Cache {
    storage: Storage,
    /// Where the finished chunks end.
    len: u64,
    /// How many bytes of records the next chunk has so far.
    open_len: AtomicU64,
    /// The file, or the folder of a nameless one.
    path: PathBuf,
    /// Whether a later run will use it.
    is_lasting: bool,
    /// What the records are prepared for.
    pub emit: Emit,
    /// Whether they also keep what the page shows.
    pub is_for_page: bool,
    earlier: EarlierBlocks,
}

impl Cache {
    fn new(storage: Storage, path: PathBuf, emit: Emit) -> Self {
        Self {
            storage,
            len: 0,
            open_len: 0.into(),
            path,
            is_lasting: false,
            emit,
            is_for_page: false,
            earlier: EarlierBlocks::default(),
        }
    }

    pub fn in_memory(emit: Emit) -> Self {
        Self::new(Storage::Memory(Mutex::default()), PathBuf::new(), emit)
    }

    /// A nameless file, which goes when the run ends, however that is.
    pub fn temporary(emit: Emit) -> Result<Self> {
        let folder = std::env::temp_dir();
        Ok(Self::new(Storage::File(tempfile::tempfile_in(&folder).writing(&folder)?), folder, emit))
    }

    /// A file that outlasts the run. One of another build, or for other outputs, starts anew.
    pub fn open(path: PathBuf, emit: Emit) -> Result<Self> {
        let mut cache = Self {
            is_lasting: true,
            ..Self::new(Storage::File(open_or_create(&path).writing(&path)?), path, emit)
        };
        let header = format!("paipu records {BUILD} {emit:?}\n");
        if cache.read(0, header.len()).is_ok_and(|start| start == header.as_bytes()) {
            cache.len = header.len() as u64;
            cache.find_blocks()?;
        }
        if let Storage::File(file) = &cache.storage {
            // A kill may have left half a chunk.
            file.set_len(cache.len).writing(&cache.path)?;
        }
        if cache.len == 0 {
            cache.write(0, header.as_bytes())?;
            cache.len = header.len() as u64;
        }
        Ok(cache)
    }

    /// Moves `len` to the end of the sound chunks.
    fn find_blocks(&mut self) -> Result<()> {
        let size = fs::metadata(&self.path).reading(&self.path)?.len();
        let mut blocks = Vec::new();
        while let Some(end) = self.read_directory(size, &mut blocks) {
            self.len = end;
        }
        self.earlier = EarlierBlocks::new(blocks);
        Ok(())
    }

    /// Adds the blocks of the chunk at `len`, and returns its end. `None` if there is no sound one.
    fn read_directory(&self, size: u64, blocks: &mut Vec<EarlierBlock>) -> Option<u64> {
        let head = self.read(self.len, HEAD_BYTES as usize).ok()?;
        let [records_len, directory_len, checksum] =
            ChunkHead::try_from(head.as_chunks().0).ok()?.map(u64::from_le_bytes);
        let start = (self.len + HEAD_BYTES).checked_add(records_len)?;
        let end = start.checked_add(directory_len).filter(|&end| end <= size)?;
        let directory =
            self.read(start, directory_len as usize).ok().filter(|bytes| xxh3_64(bytes) == checksum)?;
        let mut rest = &directory[..];
        while let Ok((entry, after)) = postcard::take_from_bytes::<DirectoryEntry>(rest) {
            let DirectoryEntry { key, records_offset, records_len, listing } = entry;
            let (listing_offset, listing_len) =
                (end - (after.len() + listing.len()) as u64, listing.len() as u32);
            blocks.push(EarlierBlock { key, records_offset, listing_offset, records_len, listing_len });
            rest = after;
        }
        Some(end)
    }

    pub const fn is_lasting(&self) -> bool {
        self.is_lasting
    }

    /// Where that block's records start, and its listing, if an earlier run has left it.
    pub fn recall(&self, key: u64) -> Option<(u64, Vec<u8>)> {
        let block = self.earlier.get(key)?;
        Some((block.records_offset, self.read(block.listing_offset, block.listing_len as usize).ok()?))
    }

    /// Frees the memory that [`Cache::recall`] needs.
    pub fn stop_recalling(&mut self) {
        self.earlier = EarlierBlocks::default();
    }

    /// Adds records to the open chunk, and returns their offset. Each thread adds its own, while they are
    /// still in the processor's cache.
    pub fn put(&self, records: &[u8]) -> Result<u64> {
        let offset = self.len + HEAD_BYTES + self.open_len.fetch_add(records.len() as u64, Relaxed);
        if !records.is_empty() {
            self.write(offset, records)?;
        }
        Ok(offset)
    }

    /// Ends the open chunk, after which a later run finds those of its blocks.
    pub fn end_chunk<'e>(&mut self, blocks: impl Iterator<Item = DirectoryEntry<'e>>) -> Result<()> {
        let directory = blocks.fold(Vec::new(), |bytes, entry| encode(&entry, bytes));
        if directory.is_empty() {
            return Ok(());
        }
        let records_len = std::mem::take(self.open_len.get_mut());
        let start = self.len + HEAD_BYTES + records_len;
        let head: ChunkHead =
            [records_len, directory.len() as u64, xxh3_64(&directory)].map(u64::to_le_bytes);
        self.write(start, &directory)?;
        self.write(self.len, head.as_flattened())?;
        self.len = start + directory.len() as u64;
        Ok(())
    }

    fn write(&self, offset: u64, bytes: &[u8]) -> Result<()> {
        match &self.storage {
            Storage::Memory(all) => {
                let (mut all, place) = (lock(all), offset as usize..offset as usize + bytes.len());
                let len = all.len().max(place.end);
                all.resize(len, 0);
                all[place].copy_from_slice(bytes);
                Ok(())
            }
            Storage::File(file) => write_at(file, bytes, offset).writing(&self.path),
        }
    }

    fn read(&self, offset: u64, len: usize) -> io::Result<Vec<u8>> {
        match &self.storage {
            Storage::Memory(all) => Ok(lock(all)[offset as usize..][..len].to_vec()),
            Storage::File(file) => {
                let mut bytes = vec![0; len];
                read_at(file, &mut bytes, offset).map(|()| bytes)
            }
        }
    }

    /// The value that those bytes start with.
    pub fn load<T: serde::de::DeserializeOwned>(&self, offset: u64, len: u32, checksum: u64) -> Result<T> {
        let bytes = self.read(offset, len as usize).reading(&self.path)?;
        let value = (xxh3_64(&bytes) == checksum).then(|| postcard::from_bytes(&bytes).ok());
        value.flatten().ok_or_else(|| Error::DamagedState(self.path.clone()))
    }

    /// Whether dropping the blocks of files that have changed or gone is worth a copy of the others.
    pub const fn is_mostly_waste(&self, live_bytes: u64) -> bool {
        self.is_lasting && self.len > 2 * live_bytes + 4096
    }

    /// Keeps only the blocks with these keys.
    pub fn compact(self, keys: &[u64]) -> Result<()> {
        const BLOCKS_AT_ONCE: usize = 256;
        let Self { storage, path, emit, .. } = self;
        drop(storage);
        let (old, draft) = (Self::open(path.clone(), emit)?, path.with_extension("new"));
        File::create(&draft).writing(&draft)?;
        let mut new = Self::open(draft.clone(), emit)?;
        for keys in keys.chunks(BLOCKS_AT_ONCE) {
            let mut copies = Vec::new();
            for block in keys.iter().filter_map(|&key| old.earlier.get(key)) {
                let records = old.read(block.records_offset, block.records_len as usize).reading(&path)?;
                let listing = old.read(block.listing_offset, block.listing_len as usize).reading(&path)?;
                copies.push((block, new.put(&records)?, listing));
            }
            new.end_chunk(copies.iter().map(|&(block, records_offset, ref listing)| DirectoryEntry {
                key: block.key,
                records_offset,
                records_len: block.records_len,
                listing,
            }))?;
        }
        drop((old, new));
        fs::rename(&draft, &path).writing(&path)
    }
}

/// Appends the value to `bytes`.
pub fn encode(value: &impl Serialize, bytes: Vec<u8>) -> Vec<u8> {
    postcard::to_extend(value, bytes).expect("the cached types all have a postcard form")
}

#[cfg(unix)]
fn read_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, bytes, offset)
}

#[cfg(unix)]
fn write_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::write_all_at(file, bytes, offset)
}

#[cfg(windows)]
fn write_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
    let written = std::os::windows::fs::FileExt::seek_write(file, bytes, offset)?;
    if written == bytes.len() { Ok(()) } else { Err(io::ErrorKind::WriteZero.into()) }
}

#[cfg(windows)]
fn read_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    let read = std::os::windows::fs::FileExt::seek_read(file, bytes, offset)?;
    if read == bytes.len() { Ok(()) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
}
