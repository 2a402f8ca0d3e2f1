//! Reads one source into frames of checked records, or finds those frames in the store from an earlier run.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::error::Result;
use super::journal::{self, Extent, FRAME_HEAD, Journal};
use super::out_dir::OutDir;
use super::walk::Source;
use crate::convert::read_block;
use crate::export::game::Emit;
use crate::export::prepared::PreparedRecord;
use crate::formats::text::{Block, Blocks, Tally};
use crate::group::{Card, digest};
use crate::record::Record;
use crate::violation::Code;

/// Names the code that is running. Nothing that other code worked out is reused.
pub const BUILD: &str = concat!(env!("CARGO_PKG_VERSION"), "+", env!("PAIPU_SOURCE_DIGEST"));

/// A frame's payload is its key, the offset of this, the records, and this.
#[derive(Serialize, Deserialize)]
pub struct Contents {
    pub is_last: bool,
    pub tally: Tally,
    pub records: Vec<Listed>,
}

#[derive(Serialize, Deserialize)]
pub struct Listed {
    pub card: Card,
    pub len: u32,
    pub checksum: u64,
}

/// Where the records start in a payload.
pub const RECORDS_OFFSET: usize = 12;

/// The records of one block of a source.
pub struct Scanned {
    pub contents: Contents,
    pub frame: Frame,
}

pub enum Frame {
    New(Vec<u8>),
    Stored(Extent),
}

/// Where checked records wait to be grouped and written.
pub struct Store {
    pub journal: Journal,
    /// The frames of earlier runs, by their keys.
    pub earlier: HashMap<u64, Extent>,
    /// What the records are prepared for.
    emit: Emit,
}

impl Store {
    pub fn for_check() -> Result<Self> {
        Ok(Self { journal: Journal::temporary()?, earlier: HashMap::new(), emit: Emit::NOTHING })
    }

    pub fn open(out: &OutDir, emit: Emit, start_anew: bool) -> Result<Self> {
        let mut earlier = HashMap::new();
        let journal = Journal::open(
            out.state("records"),
            &format!("paipu records {BUILD} {emit:?}\n"),
            |extent, payload| {
                if let Some(key) = payload.first_chunk().filter(|_| !start_anew) {
                    earlier.insert(u64::from_le_bytes(*key), extent);
                }
            },
        )?;
        Ok(Self { journal, earlier, emit })
    }

    /// That block of the source as an earlier run read it, if the source is unchanged.
    pub fn recall(&self, source: &Source, block: usize) -> Option<Scanned> {
        let &extent = self.earlier.get(&frame_key(source, block)).filter(|_| source.problem.is_none())?;
        let payload = self.journal.read(extent).ok()?;
        let start = u32::from_le_bytes(*payload.get(8..)?.first_chunk()?);
        let contents = postcard::from_bytes(payload.get(start as usize..)?).ok()?;
        Some(Scanned { contents, frame: Frame::Stored(extent) })
    }

    /// All blocks of the source, if all are there.
    pub fn recall_all(&self, source: &Source) -> Option<Vec<Scanned>> {
        let mut blocks = vec![self.recall(source, 0)?];
        while blocks.last().is_some_and(|block| !block.contents.is_last) {
            blocks.push(self.recall(source, blocks.len())?);
        }
        Some(blocks)
    }

    pub fn scan(&self, source: &Source, number: usize, block: &Block) -> Scanned {
        self.recall(source, number).unwrap_or_else(|| {
            // A failure to read may pass, so the next run tries again.
            let may_pass =
                block.ending.as_ref().is_some_and(|ending| ending.violation.code == Code::Unreadable);
            let key = if may_pass { 0 } else { frame_key(source, number) };
            self.pack(key, read_block(&source.path_below_input(), block), block.is_last)
        })
    }

    pub fn unreadable(&self, problem: String) -> Scanned {
        self.one_record(Record::unusable(Code::Unreadable, problem))
    }

    /// A record that no block gave, and that no later run looks for.
    pub fn one_record(&self, record: Record) -> Scanned {
        self.pack(0, (vec![record], Tally::default()), true)
    }

    fn pack(&self, key: u64, (records, tally): (Vec<Record>, Tally), is_last: bool) -> Scanned {
        let mut bytes =
            Vec::with_capacity(records.iter().map(|record| 384 + 1536 * record.hands.len()).sum());
        bytes.resize(FRAME_HEAD + RECORDS_OFFSET, 0);
        let mut contents = Contents { is_last, tally, records: Vec::with_capacity(records.len()) };
        for record in records {
            let (card, start) = (Card::of(&record), bytes.len());
            bytes = journal::encode(&PreparedRecord::new(record, self.emit), bytes);
            contents.records.push(Listed {
                card,
                len: (bytes.len() - start) as u32,
                checksum: xxh3_64(&bytes[start..]),
            });
        }
        let contents_offset = (bytes.len() - FRAME_HEAD) as u32;
        bytes[FRAME_HEAD..][..8].copy_from_slice(&key.to_le_bytes());
        bytes[FRAME_HEAD + 8..][..4].copy_from_slice(&contents_offset.to_le_bytes());
        // A check never comes back to its frames.
        if !self.emit.is_empty() {
            bytes = journal::encode(&contents, bytes);
            journal::seal(&mut bytes);
        }
        Scanned { contents, frame: Frame::New(bytes) }
    }
}

fn frame_key(source: &Source, block: usize) -> u64 {
    digest(&(source.key, source.stamp, block)) | 1
}

/// The source's blocks, or why it has none.
pub fn open(source: &Source, path: &Path) -> std::result::Result<Blocks<'static>, String> {
    if let Some(problem) = &source.problem {
        return Err(problem.to_string());
    }
    let file = File::open(path).map_err(|error| format!("cannot read the file: {error}"))?;
    // Its known size spares the read that would find the end.
    Ok(Blocks::new(BufReader::with_capacity(source.size.clamp(2, 1 << 18) as usize, file.take(source.size))))
}
