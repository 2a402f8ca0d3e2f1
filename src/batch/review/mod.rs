//! Runs mjai-reviewer over one player's games in an output folder.

mod process;
mod select;

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rayon::prelude::*;
use select::Job;
use xxhash_rust::xxh3::xxh3_64;

use super::error::{Error, IoContext, Result, unless_missing};
use super::journal::{self, Journal};
use super::out_dir::{INDEX, OutDir};
use super::{Observer, Stage, keep_going, recover, thread_pool};
use crate::export::csv::{self as table, Row};
use crate::group::digest;
use crate::model::Seat;

const TABLE: &str = "reviews.csv";
/// Each frame is a report's path, and a digest of its length and of what it was made from.
const JOURNAL_HEADER: &str = "paipu reviews 1\n";

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ReviewOptions {
    pub player: String,
    /// The program, looked up on PATH if it has no folder.
    pub reviewer: PathBuf,
    /// Passed on as they are, such as `-e mortal`.
    pub arguments: Vec<OsString>,
    pub jobs: NonZeroUsize,
    /// For one review.
    pub timeout: Duration,
}

impl ReviewOptions {
    pub const DEFAULT_TIMEOUT_SECONDS: u64 = 3600;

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    Reviewed,
    /// An earlier run reviewed the same file with the same arguments.
    Unchanged,
    Failed,
    TimedOut,
    /// mjai-reviewer would refuse the game, so it was not run.
    LeftOut,
}

impl Outcome {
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
    pub file: String,
    pub player: String,
    pub seat: Option<Seat>,
    pub outcome: Outcome,
    pub report: Option<String>,
    pub error: String,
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
    fn from(Review { file, player, seat, outcome, report, error }: Review) -> Self {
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
    let index = recover::read_index(&root.join(INDEX))?.ok_or_else(|| Error::NotConverted(root.into()))?;
    OutDir::refuse_foreign(root)?;
    let jobs = select::jobs(index, &options.player)?;
    let out = OutDir::open_for(root, "review")?;
    let mut done = HashMap::new();
    let journal = Journal::open(out.state("reviews"), JOURNAL_HEADER, |_, payload| {
        done.extend(postcard::from_bytes::<(String, u64)>(payload));
    })?;
    let earlier_rows = read_table(&out.path(TABLE))?;
    // Should the journal be lost, the table still says which reports are ours.
    for Cells([_, _, _, _, report, _]) in &earlier_rows {
        done.entry(report.clone()).or_insert(0);
    }

    observer.start(Stage::Reviewing, jobs.len() as u64);
    let runner = Runner { out: &out, journal: &journal, done: &done, options, observer };
    let results: Vec<_> = thread_pool(Some(options.jobs))?.install(|| {
        let run = |(number, job)| runner.run(number, job).inspect(|_| observer.advance(1));
        jobs.par_iter().enumerate().with_max_len(1).map(run).collect()
    });

    // What was finished is recorded even when the run was not.
    let is_finished = results.iter().all(Result::is_ok);
    let mut rows: Vec<Cells> = results.iter().flatten().cloned().map(Cells::from).collect();
    let redone: HashSet<_> = rows.iter().map(|row| row.0[0].clone()).collect();
    rows.extend(earlier_rows.into_iter().filter(|Cells([file, player, ..])| {
        *player != options.player || !(is_finished || redone.contains(file))
    }));
    rows.sort_by(|a, b| a.0[..2].cmp(&b.0[..2]));
    if !rows.is_empty() {
        let mut draft = out.draft(TABLE)?;
        draft.write(|file| table::start::<Cells>(&mut *file).and_then(|()| table::rows(file, &rows)))?;
        draft.commit()?;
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
    journal: &'a Journal,
    done: &'a HashMap<String, u64>,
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
        let stamp = |report_len: u64| digest(&(xxh3_64(&bytes), &arguments, report_len)) | 1;
        let extension = if arguments.contains(&&b"--json"[..]) { "json" } else { "html" };
        let report = format!("reports/{}-seat{}.{extension}", job.stem(), seat.index());
        let target = self.out.path(&report);
        match (target.symlink_metadata(), self.done.get(&report)) {
            (Ok(metadata), Some(&earlier)) if earlier == stamp(metadata.len()) => {
                return row(Outcome::Unchanged, Some(report), String::new());
            }
            (Ok(_), None) => {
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
        self.journal.append(&journal::frame(&(&report, 0_u64)))?;
        target
            .parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| fs::rename(&draft, &target))
            .writing(&target)?;
        self.journal
            .append(&journal::frame(&(&report, stamp(fs::metadata(&target).reading(&target)?.len()))))?;
        row(Outcome::Reviewed, Some(report), String::new())
    }
}
