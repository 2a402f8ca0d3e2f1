//! Reads all files of a source. Their records go to the cache; only a summary of each stays in memory.

use std::borrow::Cow;

use super::block::{CachedRecord, CheckedBlock, Checker, ListedRecord};
use super::cache::Cache;
use super::source::{FileNo, Source, WAVE_BYTES, waves};
use super::workers::Workers;
use crate::batch::error::{Error, Result};
use crate::batch::observer::Stage;
use crate::export::game::Emit;
use crate::formats::text::{self, Block, Tally};
use crate::group::{Catalog, RecordFacts, RecordNo, RecordSummary};

/// A thread reads so many files before it checks them, as system calls in between would evict its code.
const FILES_AT_ONCE: usize = 16;
/// A larger file, packed or unpacked, is shared among the threads.
const BYTES_FOR_ONE_THREAD: u64 = 4 << 20;
/// So many blocks of such a file are checked at a time.
pub const WAVE_BLOCKS: usize = 32;

/// The records of a source, in path order.
pub struct Archive<'a> {
    source: &'a dyn Source,
    cache: Cache,
    summaries: Vec<RecordSummary>,
    entries: Vec<Entry>,
    /// The cache's keys of the blocks that a later run could use.
    live_blocks: Vec<u64>,
    /// Of the file that is being added, if it has several blocks.
    tally: Tally,
}

/// The rest of a [`ListedRecord`], and where its bytes start.
struct Entry {
    offset: u64,
    len: u32,
    checksum: u64,
    key: u64,
}

impl<'a> Archive<'a> {
    pub fn read(source: &'a dyn Source, cache: Cache, workers: Workers) -> Result<Self> {
        workers.observer.start(Stage::Reading, source.total_size());
        let count = source.count();
        let (summaries, entries) = (Vec::with_capacity(count), Vec::with_capacity(count));
        let mut archive =
            Self { source, cache, summaries, entries, live_blocks: Vec::new(), tally: Tally::default() };
        for wave in waves(source) {
            let chunks: Vec<_> = wave.chunks(FILES_AT_ONCE).collect();
            let results = workers.map(&chunks, |files| read_small(archive.checker(), files, workers))?;
            let mut ready = Vec::with_capacity(wave.len());
            for (&file, blocks) in wave.iter().zip(results.into_iter().flatten()) {
                match blocks {
                    Some(blocks) if blocks.len() == 1 => ready.extend(blocks),
                    blocks => {
                        archive.add(std::mem::take(&mut ready))?;
                        archive.add_long_file(file, blocks, workers)?;
                    }
                }
            }
            archive.add(ready)?;
        }
        archive.cache.stop_recalling();
        archive.sort_by_file();
        Ok(archive)
    }

    /// An archive's members are read as they are stored. This works in place, as the lists may be long.
    fn sort_by_file(&mut self) {
        let Self { summaries, entries, .. } = self;
        if summaries.is_sorted_by_key(|summary| summary.file) {
            return;
        }
        // The next free place for each file's records.
        let mut next_place = vec![0u32; self.source.count()];
        summaries.iter().for_each(|summary| next_place[summary.file as FileNo] += 1);
        let mut total = 0;
        for place in &mut next_place {
            total += std::mem::replace(place, total);
        }
        let take_place = |summary: &RecordSummary| {
            let next = &mut next_place[summary.file as FileNo];
            std::mem::replace(next, *next + 1)
        };
        let mut places: Vec<_> = summaries.iter().map(take_place).collect();
        for here in 0..places.len() {
            while places[here] as usize != here {
                let there = places[here] as usize;
                summaries.swap(here, there);
                entries.swap(here, there);
                places.swap(here, there);
            }
        }
    }

    fn checker(&self) -> Checker<'_> {
        Checker::new(self.source, &self.cache)
    }

    /// Adds a file of several blocks, which is read now if they are not given, and acts on its tally.
    fn add_long_file(
        &mut self,
        file: FileNo,
        blocks: Option<Vec<CheckedBlock>>,
        workers: Workers,
    ) -> Result<()> {
        let earlier_records = self.summaries.len();
        match blocks {
            Some(blocks) => self.add(blocks)?,
            None => self.read_large(file, workers)?,
        }
        let tally = std::mem::take(&mut self.tally);
        if tally.spoils_all() {
            self.summaries.truncate(earlier_records);
            self.entries.truncate(earlier_records);
        }
        let Some(closing) = tally.closing_record() else { return Ok(()) };
        self.add(vec![self.checker().alone(|checker| checker.one_record(file, closing))?])
    }

    fn read_large(&mut self, file: FileNo, workers: Workers) -> Result<()> {
        let mut unreported = self.source.size(file);
        let mut done = 0;
        while let Some(block) = self.checker().recall(file, done) {
            workers.keep_going()?;
            let is_last = block.listing.is_last;
            self.add(vec![block])?;
            if is_last || self.tally.is_over() {
                workers.observer.advance(unreported);
                return Ok(());
            }
            done += 1;
        }
        let mut blocks = match self.source.blocks(file) {
            Ok(blocks) => blocks.enumerate().skip(done),
            Err(problem) => {
                return self.add(vec![self.checker().alone(|checker| checker.unreadable(file, problem))?]);
            }
        };
        let mut next_blocks = || {
            let (mut wave, mut bytes) = (Vec::new(), 0);
            while wave.len() < WAVE_BLOCKS
                && bytes < WAVE_BYTES
                && let Some((number, block)) = blocks.next()
            {
                bytes += block.text.len() as u64;
                wave.push((number, block));
            }
            (wave, bytes)
        };
        let (mut wave, mut bytes) = next_blocks();
        while !wave.is_empty() && !self.tally.is_over() {
            let check = |(number, block): &(usize, Block)| {
                self.checker().alone(|checker| checker.check(file, *number, block))
            };
            let (checked, following) = workers.map_while(&wave, check, &mut next_blocks)?;
            self.add(checked)?;
            workers.observer.advance(bytes.min(unreported));
            unreported -= bytes.min(unreported);
            (wave, bytes) = following;
        }
        workers.observer.advance(unreported);
        Ok(())
    }

    fn add(&mut self, blocks: Vec<CheckedBlock>) -> Result<()> {
        self.cache.end_chunk(blocks.iter().filter_map(CheckedBlock::directory_entry))?;
        for CheckedBlock { file, listing, key, mut offset, .. } in blocks {
            self.live_blocks.extend(key);
            let keep = self.tally.add(&listing.tally);
            for ListedRecord { summary, len, checksum, key } in listing.records {
                if keep.takes(summary.hands.into()) {
                    self.summaries.push(RecordSummary { file: file as u32, ..summary });
                    self.entries.push(Entry { offset, len, checksum, key });
                }
                offset += u64::from(len);
            }
        }
        Ok(())
    }

    /// What its records are prepared for.
    pub const fn emit(&self) -> Emit {
        self.cache.emit
    }

    pub fn load(&self, number: RecordNo) -> Result<CachedRecord> {
        let Entry { offset, len, checksum, .. } = self.entries[number as usize];
        self.cache.load(offset, len, checksum)
    }

    /// Changes when anything in the record does.
    pub fn checksum(&self, number: RecordNo) -> u64 {
        self.entries[number as usize].checksum
    }

    /// For each record with a sound hand: its file, and a digest that stays the same wherever it lies.
    pub fn record_keys(&self) -> impl Iterator<Item = (FileNo, u64)> {
        let sound = self.summaries.iter().zip(&self.entries).filter(|(summary, _)| summary.hands > 0);
        sound.map(|(summary, entry)| (summary.file as FileNo, entry.key))
    }

    /// The files that could not be read to their end.
    pub fn unreadable_files(&self) -> impl Iterator<Item = FileNo> {
        self.summaries.iter().filter(|summary| summary.is_unreadable).map(|summary| summary.file as FileNo)
    }

    /// Drops the cached records of files that have changed or gone, once they are many.
    pub fn close(self) -> Result<()> {
        let live_bytes = self.entries.iter().map(|entry| u64::from(entry.len)).sum();
        drop((self.summaries, self.entries));
        if self.cache.is_mostly_waste(live_bytes) { self.cache.compact(&self.live_blocks) } else { Ok(()) }
    }
}

enum Fetched {
    Unchecked(Vec<Block>),
    Checked(Vec<CheckedBlock>),
    TooLarge,
}

fn fetch(checker: &mut Checker, file: FileNo) -> Fetched {
    if checker.source.size(file) > BYTES_FOR_ONE_THREAD {
        return Fetched::TooLarge;
    }
    if let Some(blocks) = checker.recall_all(file) {
        return Fetched::Checked(blocks);
    }
    let blocks = match checker.source.blocks(file) {
        Ok(blocks) => blocks,
        Err(problem) => return Fetched::Checked(vec![checker.unreadable(file, problem)]),
    };
    let mut bytes = 0;
    let fits = |block: &Block| {
        bytes += block.text.len() as u64;
        bytes <= BYTES_FOR_ONE_THREAD
    };
    let blocks: Vec<_> = blocks.take_while(fits).collect();
    if blocks.last().is_some_and(|block| block.is_last) {
        Fetched::Unchecked(blocks)
    } else {
        Fetched::TooLarge
    }
}

/// Each file's blocks; `None` for one that turns out too large for one thread.
fn read_small(
    mut checker: Checker,
    files: &[FileNo],
    workers: Workers,
) -> Result<Vec<Option<Vec<CheckedBlock>>>> {
    let fetched: Vec<_> = files.iter().map(|&file| fetch(&mut checker, file)).collect();
    let check = |(&file, fetched)| {
        let checked = match fetched {
            Fetched::TooLarge => return None,
            Fetched::Checked(blocks) => blocks,
            Fetched::Unchecked(blocks) => {
                blocks.iter().enumerate().map(|(number, block)| checker.check(file, number, block)).collect()
            }
        };
        workers.observer.advance(checker.source.size(file));
        Some(checked)
    };
    let mut checked: Vec<_> = files.iter().zip(fetched).map(check).collect();
    checker.save(checked.iter_mut().flatten().flatten()).map(|()| checked)
}

impl Catalog for Archive<'_> {
    type Error = Error;

    fn summaries(&self) -> &[RecordSummary] {
        &self.summaries
    }

    fn facts(&self, number: RecordNo) -> Result<RecordFacts> {
        let Entry { offset, len, checksum, .. } = self.entries[number as usize];
        self.cache.load(offset, len, checksum)
    }

    fn file_name(&self, number: RecordNo) -> Cow<'_, str> {
        self.source.name(self.summary(number).file as FileNo)
    }

    fn folder_name(&self, number: RecordNo) -> Cow<'_, str> {
        let file = self.file_name(number);
        file[..file.rfind(std::path::is_separator).unwrap_or(0)].to_owned().into()
    }

    fn path_below_input(&self, number: RecordNo) -> Cow<'_, str> {
        self.source.path_below_input(self.summary(number).file as FileNo)
    }

    fn stem(path: &str) -> &str {
        text::stem(path)
    }
}
