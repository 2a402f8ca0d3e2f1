//! Runs mjai-reviewer over one player's games in an output folder.

mod process;
mod select;

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rayon::prelude::*;
use select::Job;
use xxhash_rust::xxh3::xxh3_64;

use super::error::{Error, IoContext, Result, unless_missing};
use super::observer::{Observer, Stage, keep_going};
use super::out_dir::{INDEX, OutDir, REVIEWS};
use super::pipeline::with_workers;
use super::store::Store;
use crate::export::csv::{self as table, Row};
use crate::group::digest;
use crate::model::Seat;

/// The options of [`review`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ReviewOptions {
    /// The player's name, exactly as in the games.
    pub player: String,
    /// The program, looked up on PATH if it has no folder.
    pub reviewer: PathBuf,
    /// Passed on as they are, such as `-e mortal`.
    pub arguments: Vec<OsString>,
    /// Reviews to run at once.
    pub jobs: NonZeroUsize,
    /// For one review.
    pub timeout: Duration,
}

impl ReviewOptions {
    /// The default of [`ReviewOptions::timeout`].
    pub const DEFAULT_TIMEOUT_SECONDS: u64 = 3600;

    /// The defaults, for that player.
    pub fn new(player: impl Into<String>) -> Self {
        Self {
            player: player.into(),
            reviewer: "mjai-reviewer".into(),
            arguments: Vec::new(),
            jobs: NonZeroUsize::MIN,
            timeout: Duration::from_secs(Self::DEFAULT_TIMEOUT_SECONDS),
        }
    }
}

/// How the review of one file ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// Its report was written.
    Reviewed,
    /// An earlier run reviewed the same file with the same arguments.
    Unchanged,
    /// It has no report; the row says why.
    Failed,
    /// The reviewer was ended after the timeout.
    TimedOut,
    /// mjai-reviewer would refuse the game, so it was not run.
    LeftOut,
}

impl Outcome {
    /// As `reviews.csv` spells it.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Reviewed => "reviewed",
            Self::Unchanged => "unchanged",
            Self::Failed => "failed",
            Self::TimedOut => "timeout",
            Self::LeftOut => "left-out",
        }
    }
}

/// One row of `reviews.csv`. Paths are relative to the output folder.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Review {
    /// The file that was reviewed.
    pub file: String,
    /// The player's name.
    pub player: String,
    /// The player's seat, unless several have that name.
    pub seat: Option<Seat>,
    /// How it ended.
    pub outcome: Outcome,
    /// The report, if there is one.
    pub report: Option<String>,
    /// Why there is none; else empty.
    pub error: String,
    /// Where an edited report was put before it was made again. It is no column of the table.
    pub put_aside: Option<PathBuf>,
}

/// A row as text, so that those of other players can be carried over.
struct Cells([String; 6]);

impl Row for Cells {
    const COLUMNS: &[&str] = &["file", "player", "seat", "outcome", "report", "error"];

    fn cells(&self, cell: &mut dyn FnMut(&str)) {
        self.0.iter().for_each(|text| cell(text));
    }
}

impl From<Review> for Cells {
    fn from(Review { file, player, seat, outcome, report, error, .. }: Review) -> Self {
        let seat = seat.map(|seat| seat.index().to_string()).unwrap_or_default();
        Self([file, player, seat, outcome.name().into(), report.unwrap_or_default(), error])
    }
}

/// Reviews each of the player's files that has no report for these arguments yet. A review that fails
/// is no failure of the run: it shows in its row.
pub fn review(
    out: impl AsRef<Path>,
    options: &ReviewOptions,
    observer: &dyn Observer,
) -> Result<Vec<Review>> {
    let root = out.as_ref();
    process::refuse_own_arguments(&options.arguments)?;
    let index = select::read_index(&root.join(INDEX))?.ok_or_else(|| Error::NotConverted(root.into()))?;
    OutDir::refuse_foreign(root)?;
    let jobs = select::jobs(index, &options.player)?;
    let out = OutDir::open(root, "review")?;
    let store = match Store::open(&out, observer) {
        Err(Error::DamagedState(path)) => Store::discard(&path).and_then(|()| Store::open(&out, observer))?,
        store => store?,
    };
    let earlier_rows = read_table(&out.path(REVIEWS))?;
    let listed = earlier_rows.iter().map(|Cells([_, _, _, _, report, _])| report.clone()).collect();

    observer.start(Stage::Reviewing, jobs.len() as u64);
    let runner = Runner { out: &out, store: &store, listed, options, observer };
    let results: Vec<_> = with_workers(Some(options.jobs), observer, |_| {
        let run = |(number, job)| runner.run(number, job).inspect(|_| observer.advance(1));
        Ok(jobs.par_iter().enumerate().with_max_len(1).map(run).collect())
    })?;

    // What was finished is recorded even when the run was not.
    let is_finished = results.iter().all(Result::is_ok);
    let mut rows: Vec<Cells> = results.iter().flatten().cloned().map(Cells::from).collect();
    let redone: HashSet<_> = rows.iter().map(|row| row.0[0].clone()).collect();
    rows.extend(earlier_rows.into_iter().filter(|Cells([file, player, ..])| {
        *player != options.player || !(is_finished || redone.contains(file))
    }));
    rows.sort_by(|a, b| a.0[..2].cmp(&b.0[..2]));
    if !rows.is_empty() {
        let mut draft = out.draft(REVIEWS)?;
        draft.write(|file| table::start::<Cells>(&mut *file).and_then(|()| table::rows(file, &rows)))?;
        store.replace_other_file(&out, &draft.finish()?, REVIEWS)?;
    }
    results.into_iter().collect()
}

fn read_table(path: &Path) -> Result<Vec<Cells>> {
    let Some(bytes) = unless_missing(fs::read(path)).reading(path)?.filter(|bytes| !bytes.is_empty()) else {
        return Ok(Vec::new());
    };
    let mut reader = csv::Reader::from_reader(&bytes[..]);
    if !reader.headers().is_ok_and(|header| header == Cells::COLUMNS) {
        return Err(Error::ForeignTable(path.into()));
    }
    let cells = |record: csv::StringRecord| {
        record.iter().map(|cell| table::unescape(cell).to_owned()).collect::<Vec<_>>()
    };
    Ok(reader.into_records().filter_map(|record| cells(record.ok()?).try_into().ok().map(Cells)).collect())
}

struct Runner<'a> {
    out: &'a OutDir,
    store: &'a Store,
    /// The reports that the table lists. If the store was lost, they are put aside and made again.
    listed: HashSet<String>,
    options: &'a ReviewOptions,
    observer: &'a dyn Observer,
}

impl Runner<'_> {
    fn run(&self, number: usize, job: &Job) -> Result<Review> {
        keep_going(self.observer)?;
        let row = |outcome, report, error: String| {
            Ok(Review {
                file: job.file.clone(),
                player: self.options.player.clone(),
                seat: job.seat.clone().ok(),
                outcome,
                report,
                error,
                put_aside: None,
            })
        };
        if let Some(reason) = job.refusal {
            return row(Outcome::LeftOut, None, reason.into());
        }
        let seat = match &job.seat {
            Ok(seat) => *seat,
            Err(reason) => return row(Outcome::Failed, None, reason.clone()),
        };
        let input = self.out.path(&job.file);
        let bytes = match fs::read(&input) {
            Ok(bytes) => bytes,
            Err(error) => return row(Outcome::Failed, None, format!("cannot read the file: {error}")),
        };
        let arguments: Vec<_> =
            self.options.arguments.iter().map(|argument| argument.as_encoded_bytes()).collect();
        // It is stored, so it must stay the same in every release.
        let stamp = |report_len: u64| digest(&(xxh3_64(&bytes), &arguments, report_len)) | 1;
        let extension = if arguments.contains(&&b"--json"[..]) { "json" } else { "html" };
        let report = format!("reports/{}-seat{}.{extension}", job.stem(), seat.index());
        let target = self.out.path(&report);
        match (target.symlink_metadata(), self.store.review(&report)?) {
            (Ok(metadata), Some(Some(earlier))) if earlier == stamp(metadata.len()) => {
                return row(Outcome::Unchanged, Some(report), String::new());
            }
            (Ok(_), None) if !self.listed.contains(&report) => {
                return row(
                    Outcome::Failed,
                    None,
                    format!("{report} is a file that paipu did not write; move it away"),
                );
            }
            _ => {}
        }

        let (draft, log) =
            (self.out.scratch(&format!("{number}.{extension}")), self.out.scratch(&format!("{number}.log")));
        if let Some((outcome, error)) = process::run(self.options, &input, seat, &draft, &log, self.observer)?
        {
            return row(outcome, None, error);
        }
        // The report is claimed before it is there, and counts as done only after.
        self.store.change(|change| change.save_review(&report, None))?;
        let put_aside = self.store.replace_other_file(self.out, &draft, &report)?;
        let made_from = stamp(fs::metadata(&target).reading(&target)?.len());
        self.store.change(|change| change.save_review(&report, Some(made_from)))?;
        row(Outcome::Reviewed, Some(report), String::new()).map(|review| Review { put_aside, ..review })
    }
}
