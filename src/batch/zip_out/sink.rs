//! A zip as the pipeline's sink.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use flate2::write::DeflateEncoder;
use flate2::{Compress, Compression, Crc, CrcWriter, FlushCompress, Status};

use super::writer::{Measures, ZipWriter, copy_all};
use crate::batch::error::{IoContext, Result};
use crate::batch::out_dir::{INDEX, REPORT};
use crate::batch::pipeline::{Games, PlannedGame, Sink};
use crate::batch::replacement::Replacement;
use crate::batch::summary::Summary;
use crate::export::csv::{self, IndexRow, ReportRow};
use crate::export::game::OutputFile;
use crate::group::{Finding, Selection};
use crate::violation::Code;

/// docs/speed.md has what the other levels would cost and save.
const LEVEL: Compression = Compression::fast();

pub struct ZipSink<'a> {
    /// For messages.
    path: &'a Path,
    selection: &'a Selection,
    zip: ZipWriter<&'a File>,
    index: Table,
    report: Table,
    findings: Vec<Finding>,
    review_cuts: BTreeMap<Code, u64>,
}

/// A CSV is deflated into a scratch file, as its rows come between the other members.
type Table = CrcWriter<DeflateEncoder<BufWriter<File>>>;

/// All that one game adds to the zip.
struct PackedGame {
    files: Vec<PackedFile>,
    index: String,
    review_cuts: Vec<Code>,
    findings: Vec<Finding>,
}

struct PackedFile {
    path: String,
    measures: Measures,
    bytes: Vec<u8>,
}

impl<'a> ZipSink<'a> {
    pub fn new(draft: &'a Replacement, path: &'a Path, selection: &'a Selection) -> io::Result<Self> {
        let table = |file| CrcWriter::new(DeflateEncoder::new(BufWriter::new(file), LEVEL));
        let (mut index, mut report) = (table(draft.scratch_file()?), table(draft.scratch_file()?));
        csv::start::<IndexRow>(&mut index)?;
        csv::start::<ReportRow>(&mut report)?;
        let zip = ZipWriter::new(&draft.file, draft.scratch_file()?);
        Ok(Self { path, selection, zip, index, report, findings: Vec::new(), review_cuts: BTreeMap::new() })
    }

    /// Ends the zip with both tables, and adds what the sink has counted to the pipeline's summary.
    pub fn finish(mut self, summary: Summary) -> io::Result<Summary> {
        for (table, name) in [(self.index, INDEX), (self.report, REPORT)] {
            let checksum = table.crc().sum();
            let mut encoder = table.into_inner();
            encoder.try_finish()?;
            let measures = Measures { checksum, size: encoder.total_in(), packed_size: encoder.total_out() };
            let scratch = encoder.finish()?.into_inner()?;
            self.zip.add(name, measures, |out| copy_all(scratch, out).map(|_| ()))?;
        }
        self.zip.finish()?;
        Ok(Summary { review_cuts: self.review_cuts, ..summary })
    }

    fn add(&mut self, games: Vec<PackedGame>) -> io::Result<()> {
        let mut index = String::new();
        for game in games {
            for PackedFile { path, measures, bytes } in game.files {
                self.zip.add(&path, measures, |out| out.write_all(&bytes))?;
            }
            index += &game.index;
            game.review_cuts.into_iter().for_each(|cut| *self.review_cuts.entry(cut).or_default() += 1);
            self.findings.extend(game.findings);
        }
        self.index.write_all(index.as_bytes())
    }
}

impl Sink for ZipSink<'_> {
    fn selection(&self) -> Option<&Selection> {
        Some(self.selection)
    }

    fn write(&mut self, games: &Games) -> Result<Vec<Finding>> {
        let (path, mut packed) = (self.path, Vec::new());
        for wave in games.waves() {
            // One wave is written while the next is made.
            let (next, written) =
                games.workers.map_while(&wave, |game| pack_game(game, path), || self.add(packed))?;
            written.writing(path)?;
            packed = next;
            games.workers.observer.advance(wave.iter().map(PlannedGame::hand_count).sum());
        }
        self.add(packed).writing(path)?;
        Ok(std::mem::take(&mut self.findings))
    }

    fn report(&mut self, rows: Vec<ReportRow>) -> Result<()> {
        self.report.write_all(csv::text(&rows).as_bytes()).writing(self.path)
    }
}

fn pack_game(game: &PlannedGame, zip: &Path) -> Result<PackedGame> {
    let made = game.make()?;
    Ok(PackedGame {
        files: made.files.into_iter().map(pack_file).collect::<io::Result<_>>().writing(zip)?,
        index: csv::text(&made.index),
        review_cuts: made.index.iter().filter_map(|row| row.review_cut).collect(),
        findings: made.findings,
    })
}

fn pack_file(file: OutputFile) -> io::Result<PackedFile> {
    thread_local! {
        /// Making one takes longer than deflating a hand.
        static DEFLATER: RefCell<Compress> = RefCell::new(Compress::new(LEVEL, false));
    }
    // At worst, as for a file that is compressed already, a byte takes nine bits.
    let mut bytes = Vec::with_capacity(file.bytes.len() + file.bytes.len() / 4 + 64);
    let status = DEFLATER.with_borrow_mut(|deflater| {
        deflater.reset();
        deflater.compress_vec(&file.bytes, &mut bytes, FlushCompress::Finish)
    });
    if status? != Status::StreamEnd {
        return Err(io::Error::other(format!("{} does not deflate", file.path)));
    }
    let mut checksum = Crc::new();
    checksum.update(&file.bytes);
    let measures =
        Measures { checksum: checksum.sum(), size: file.bytes.len() as u64, packed_size: bytes.len() as u64 };
    Ok(PackedFile { path: file.path, measures, bytes })
}
