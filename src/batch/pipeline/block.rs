//! One block of a file, read and checked now, or found in the cache from an earlier run.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::cache::{Cache, DirectoryEntry, encode};
use super::identity::{HandIdentity, RecordId};
use super::source::{FileNo, Problem, Source};
use crate::batch::error::Result;
use crate::export::prepared::PreparedRecord;
use crate::formats::text::{Block, Tally};
use crate::group::{RecordSummary, digest, hand_digests};
use crate::page::KeptRecord;
use crate::read::read_block;
use crate::record::Record;
use crate::violation::Code;

/// A record as the cache has it. It starts with the record's facts, which can be loaded alone.
#[derive(Serialize, Deserialize)]
pub struct CachedRecord {
    pub prepared: PreparedRecord,
    /// One for each of its prepared hands.
    pub hands: Vec<HandIdentity>,
    pub page: Option<KeptRecord>,
}

/// What a run keeps in memory of a block's records.
#[derive(Serialize, Deserialize)]
pub struct BlockListing {
    /// Whether the file ends with this block.
    pub is_last: bool,
    pub tally: Tally,
    pub records: Vec<ListedRecord>,
}

#[derive(Serialize, Deserialize)]
pub struct ListedRecord {
    pub summary: RecordSummary,
    /// The length and the checksum of its bytes in the cache.
    pub len: u32,
    pub checksum: u64,
    /// A digest of its hands that stays the same when its file is moved or packed.
    pub key: u64,
}

pub struct CheckedBlock {
    pub file: FileNo,
    pub listing: BlockListing,
    /// Under which a later run finds it, if one is to.
    pub key: Option<u64>,
    /// Where its records start in the cache.
    pub offset: u64,
    /// Its listing as bytes, unless it is an earlier run's.
    new_listing: Option<Vec<u8>>,
}

impl CheckedBlock {
    /// `None` if the cache has it already, or no later run is to find it.
    pub fn directory_entry(&self) -> Option<DirectoryEntry<'_>> {
        Some(DirectoryEntry {
            key: self.key?,
            records_offset: self.offset,
            records_len: self.listing.records.iter().map(|record| record.len).sum(),
            listing: self.new_listing.as_ref()?,
        })
    }
}

/// Makes checked blocks of one source. Those that it has not recalled must be [saved](Checker::save).
pub struct Checker<'a> {
    pub source: &'a dyn Source,
    cache: &'a Cache,
    unsaved: Vec<u8>,
}

impl<'a> Checker<'a> {
    pub const fn new(source: &'a dyn Source, cache: &'a Cache) -> Self {
        Self { source, cache, unsaved: Vec::new() }
    }

    /// Takes all the blocks that it has made, and puts their records into the cache with one write.
    pub fn save<'b>(self, blocks: impl IntoIterator<Item = &'b mut CheckedBlock>) -> Result<()> {
        let start = self.cache.put(&self.unsaved)?;
        blocks
            .into_iter()
            .filter(|block| block.new_listing.is_some())
            .for_each(|block| block.offset += start);
        Ok(())
    }

    /// Makes one block, and saves it.
    pub fn alone(mut self, make: impl FnOnce(&mut Self) -> CheckedBlock) -> Result<CheckedBlock> {
        let mut block = make(&mut self);
        self.save([&mut block]).map(|()| block)
    }

    fn key(&self, file: FileNo, number: usize) -> Option<u64> {
        self.source
            .version(file)
            .filter(|_| self.cache.is_lasting())
            .map(|version| digest(&(version, number)))
    }

    /// That block of the file as an earlier run read it, if the file is unchanged.
    pub fn recall(&self, file: FileNo, number: usize) -> Option<CheckedBlock> {
        let key = self.key(file, number)?;
        let (offset, listing) = self.cache.recall(key)?;
        Some(CheckedBlock {
            file,
            listing: postcard::from_bytes(&listing).ok()?,
            key: Some(key),
            offset,
            new_listing: None,
        })
    }

    /// All blocks of the file, if all are in the cache.
    pub fn recall_all(&self, file: FileNo) -> Option<Vec<CheckedBlock>> {
        let mut blocks = vec![self.recall(file, 0)?];
        while blocks.last().is_some_and(|block| !block.listing.is_last) {
            blocks.push(self.recall(file, blocks.len())?);
        }
        Some(blocks)
    }

    pub fn check(&mut self, file: FileNo, number: usize, block: &Block) -> CheckedBlock {
        self.recall(file, number).unwrap_or_else(|| {
            // A failure to read may pass, so the next run tries again.
            let may_pass =
                block.ending.as_ref().is_some_and(|ending| ending.violation.code == Code::Unreadable);
            let key = self.key(file, number).filter(|_| !may_pass);
            self.pack(file, key, read_block(&self.source.path_below_input(file), block), block.is_last)
        })
    }

    /// Stands for a file that cannot be opened.
    pub fn unreadable(&mut self, file: FileNo, problem: Problem) -> CheckedBlock {
        self.one_record(file, Record::unusable(problem.code, problem.message))
    }

    /// A record that no block gave, and that no later run looks for.
    pub fn one_record(&mut self, file: FileNo, record: Record) -> CheckedBlock {
        self.pack(file, None, (vec![record], Tally::default()), true)
    }

    fn pack(
        &mut self,
        file: FileNo,
        key: Option<u64>,
        (records, tally): (Vec<Record>, Tally),
        is_last: bool,
    ) -> CheckedBlock {
        let offset = self.unsaved.len() as u64;
        self.unsaved.reserve(records.iter().map(|record| 512 + 2048 * record.hands.len()).sum());
        let mut listing = BlockListing { is_last, tally, records: Vec::with_capacity(records.len()) };
        for record in records {
            let digests = hand_digests(&record);
            let (summary, start) = (RecordSummary::of(&record, &digests), self.unsaved.len());
            let page = self.cache.is_for_page.then(|| KeptRecord::new(&record));
            let prepared = PreparedRecord::new(record, digests, self.cache.emit);
            let states_id = summary.slot().is_some_and(|slot| slot.id.is_some());
            let id = if states_id { RecordId::stated(&prepared.facts.id) } else { RecordId::Absent };
            let names = &prepared.names.0;
            let hands: Vec<_> =
                prepared.hands.iter().map(|hand| HandIdentity::new(&hand.text, names, id)).collect();
            let key = hands.iter().map(HandIdentity::key).fold(0, u64::wrapping_add);
            self.unsaved = encode(&CachedRecord { prepared, hands, page }, std::mem::take(&mut self.unsaved));
            let own = &self.unsaved[start..];
            listing.records.push(ListedRecord {
                summary,
                len: own.len() as u32,
                checksum: xxh3_64(own),
                key,
            });
        }
        let packed = key.map_or_else(Vec::new, |_| encode(&listing, Vec::with_capacity(128)));
        CheckedBlock { file, listing, key, offset, new_listing: Some(packed) }
    }
}
