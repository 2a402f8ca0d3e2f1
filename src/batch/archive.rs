//! Reads all sources in parallel. Their records go to the store; only a card of each stays in memory.

use std::borrow::Cow;
use std::path::PathBuf;

use rayon::prelude::*;

use super::error::{Error, Result};
use super::journal::{Extent, FRAME_HEAD};
use super::out_dir::OutDir;
use super::scan::{self, Frame, RECORDS_OFFSET, Scanned, Store};
use super::walk::{Listing, Source};
use super::{Observer, Stage, keep_going};
use crate::export::game::Member;
use crate::formats::text::{Block, Tally};
use crate::group::{Card, Catalog, RecordFacts, RecordNo};

/// Files are read in waves of at most this much, each stored before the next begins.
const WAVE_FILES: usize = 2048;
const WAVE_BYTES: u64 = 32 << 20;
/// A thread reads so many files before it checks them, as system calls in between would evict its code.
const FILES_AT_ONCE: usize = 16;
/// A larger file, packed or unpacked, is shared among the threads, so many blocks at a time.
const BYTES_FOR_ONE_THREAD: u64 = 4 << 20;
pub const WAVE_BLOCKS: usize = 32;

pub struct Archive {
    pub listing: Listing,
    shelf: Shelf,
}

/// The records so far, in path order.
struct Shelf {
    store: Store,
    cards: Vec<Card>,
    stored: Vec<Stored>,
    frames: Vec<Extent>,
    /// Of the source that is being added, if it has several blocks.
    tally: Tally,
}

struct Stored {
    extent: Extent,
    checksum: u64,
}

impl Archive {
    pub fn scan(listing: Listing, store: Store, observer: &dyn Observer) -> Result<Self> {
        observer.start(Stage::Reading, listing.bytes());
        let count = listing.sources.len();
        let mut shelf = Shelf {
            store,
            cards: Vec::with_capacity(count),
            stored: Vec::with_capacity(count),
            frames: Vec::new(),
            tally: Tally::default(),
        };
        let mut next = 0;
        while next < count {
            let wave = next..next + wave_length(&listing.sources[next..]);
            let read = |sources| {
                keep_going(observer).map(|()| read_alone(&listing, sources, &shelf.store, observer))
            };
            let results = listing.sources[wave.clone()]
                .par_chunks(FILES_AT_ONCE)
                .with_max_len(1)
                .map(read)
                .collect::<Result<Vec<_>>>()?;
            let mut ready = Vec::with_capacity(wave.len());
            for (number, blocks) in wave.clone().zip(results.into_iter().flatten()) {
                match blocks {
                    Some(blocks) if blocks.len() == 1 => {
                        ready.extend(blocks.into_iter().map(|block| (number, block)));
                    }
                    blocks => {
                        shelf.add(std::mem::take(&mut ready))?;
                        let earlier_records = shelf.cards.len();
                        match blocks {
                            Some(blocks) => {
                                shelf.add(blocks.into_iter().map(|block| (number, block)).collect())?
                            }
                            None => shelf.add_large(&listing, number, observer)?,
                        }
                        shelf.close_source(number, earlier_records)?;
                    }
                }
            }
            shelf.add(ready)?;
            next = wave.end;
        }
        shelf.store.earlier = Default::default();
        Ok(Self { listing, shelf })
    }

    pub fn source(&self, number: RecordNo) -> &Source {
        &self.listing.sources[self.card(number).source as usize]
    }

    pub fn member(&self, number: RecordNo) -> Result<Member<'_>> {
        let record = self.shelf.store.journal.load(self.shelf.stored[number as usize].extent)?;
        Ok((Cow::Owned(record), self.file(number)))
    }

    /// The first file or folder that may hold records, but could not be read.
    pub fn out_of_reach(&self) -> Option<PathBuf> {
        let unreadable = self.cards().iter().filter(|card| card.is_unreadable);
        let mut sources = unreadable.map(|card| &self.listing.sources[card.source as usize]);
        sources.find(|source| !source.holds_nothing).map(|source| self.listing.path(source))
    }

    /// Changes when anything in the record does.
    pub fn checksum(&self, number: RecordNo) -> u64 {
        self.shelf.stored[number as usize].checksum
    }

    /// Drops the stored records of files that have changed or gone. No record can be loaded after it.
    pub fn compact(self, out: &OutDir) -> Result<()> {
        self.shelf.store.journal.compact(&self.shelf.frames, &out.scratch("records")).map(|_| ())
    }
}

fn wave_length(sources: &[Source]) -> usize {
    let totals = sources.iter().take(WAVE_FILES).scan(0, |total, source| {
        *total += source.size;
        Some(*total)
    });
    totals.take_while(|&total| total <= WAVE_BYTES).count().max(1)
}

enum Fetched {
    Blocks(Vec<Block>),
    Scanned(Vec<Scanned>),
    TooLarge,
}

fn fetch(listing: &Listing, source: &Source, store: &Store) -> Fetched {
    if source.size > BYTES_FOR_ONE_THREAD {
        return Fetched::TooLarge;
    }
    if let Some(scanned) = store.recall_all(source) {
        return Fetched::Scanned(scanned);
    }
    let blocks = match scan::open(source, &listing.path(source)) {
        Ok(blocks) => blocks,
        Err(problem) => return Fetched::Scanned(vec![store.unreadable(problem)]),
    };
    let mut bytes = 0;
    let fits = |block: &Block| {
        bytes += block.text.len() as u64;
        bytes <= BYTES_FOR_ONE_THREAD
    };
    let blocks: Vec<_> = blocks.take_while(fits).collect();
    if blocks.last().is_some_and(|block| block.is_last) { Fetched::Blocks(blocks) } else { Fetched::TooLarge }
}

/// `None` for a source that turns out too large for one thread.
fn read_alone(
    listing: &Listing,
    sources: &[Source],
    store: &Store,
    observer: &dyn Observer,
) -> Vec<Option<Vec<Scanned>>> {
    let fetched: Vec<_> = sources.iter().map(|source| fetch(listing, source, store)).collect();
    let scan = |(source, fetched): (&Source, _)| {
        let scanned = match fetched {
            Fetched::TooLarge => return None,
            Fetched::Scanned(scanned) => scanned,
            Fetched::Blocks(blocks) => {
                blocks.iter().enumerate().map(|(number, block)| store.scan(source, number, block)).collect()
            }
        };
        observer.advance(source.size);
        Some(scanned)
    };
    sources.iter().zip(fetched).map(scan).collect()
}

impl Shelf {
    fn add_large(&mut self, listing: &Listing, number: usize, observer: &dyn Observer) -> Result<()> {
        let source = &listing.sources[number];
        let mut unreported = source.size;
        let mut done = 0;
        while let Some(block) = self.store.recall(source, done) {
            keep_going(observer)?;
            let is_last = block.contents.is_last;
            self.add(vec![(number, block)])?;
            if is_last || self.tally.is_over() {
                observer.advance(unreported);
                return Ok(());
            }
            done += 1;
        }
        let mut blocks = match scan::open(source, &listing.path(source)) {
            Ok(blocks) => blocks.enumerate().skip(done),
            Err(problem) => return self.add(vec![(number, self.store.unreadable(problem))]),
        };
        let mut next_wave = || {
            let mut bytes = 0;
            let mut wave = Vec::new();
            while wave.len() < WAVE_BLOCKS
                && bytes < WAVE_BYTES
                && let Some(block) = blocks.next()
            {
                bytes += block.1.text.len() as u64;
                wave.push(block);
            }
            (wave, bytes)
        };
        let (mut wave, mut bytes) = next_wave();
        while !wave.is_empty() && !self.tally.is_over() {
            keep_going(observer)?;
            let mut scanned = Vec::new();
            // This thread reads ahead while the others check.
            let check =
                |(block_number, block): &(usize, _)| (number, self.store.scan(source, *block_number, block));
            let following = rayon::in_place_scope(|scope| {
                scope.spawn(|_| scanned = wave.par_iter().with_max_len(1).map(check).collect());
                next_wave()
            });
            self.add(scanned)?;
            observer.advance(bytes.min(unreported));
            unreported -= bytes.min(unreported);
            (wave, bytes) = following;
        }
        observer.advance(unreported);
        Ok(())
    }

    /// Acts on the tally of a source whose blocks have all been added.
    fn close_source(&mut self, number: usize, earlier_records: usize) -> Result<()> {
        let tally = std::mem::take(&mut self.tally);
        if tally.spoils_all() {
            self.cards.truncate(earlier_records);
            self.stored.truncate(earlier_records);
        }
        let closing = tally.closing_record().map(|record| (number, self.store.one_record(record)));
        self.add(closing.into_iter().collect())
    }

    /// Takes blocks with the numbers of their sources.
    fn add(&mut self, blocks: Vec<(usize, Scanned)>) -> Result<()> {
        let new_frames = blocks.iter().filter_map(|(_, block)| {
            if let Frame::New(bytes) = &block.frame { Some(&bytes[..]) } else { None }
        });
        let mut end = self.store.journal.append(&new_frames.collect::<Vec<_>>().concat())?;
        for (source, Scanned { contents, frame }) in blocks {
            let payload = match frame {
                Frame::Stored(extent) => extent,
                Frame::New(bytes) => {
                    end += bytes.len() as u64;
                    let len = bytes.len() - FRAME_HEAD;
                    Extent { offset: end - len as u64, len: len as u32 }
                }
            };
            self.frames.push(payload);
            let mut offset = payload.offset + RECORDS_OFFSET as u64;
            let keep = self.tally.add(&contents.tally);
            for record in contents.records {
                if keep.takes(record.card.hands.into()) {
                    self.cards.push(Card { source: source as u32, ..record.card });
                    let extent = Extent { offset, len: record.len };
                    self.stored.push(Stored { extent, checksum: record.checksum });
                }
                offset += u64::from(record.len);
            }
        }
        Ok(())
    }
}

impl Catalog for Archive {
    type Error = Error;

    fn cards(&self) -> &[Card] {
        &self.shelf.cards
    }

    fn facts(&self, number: RecordNo) -> Result<Cow<'_, RecordFacts>> {
        self.shelf.store.journal.load(self.shelf.stored[number as usize].extent).map(Cow::Owned)
    }

    fn file(&self, number: RecordNo) -> Cow<'_, str> {
        let path = self.listing.path(self.source(number)).into_os_string();
        path.into_string().unwrap_or_else(|path| path.to_string_lossy().into_owned()).into()
    }

    fn path_below_input(&self, number: RecordNo) -> Cow<'_, str> {
        self.source(number).path_below_input()
    }
}
