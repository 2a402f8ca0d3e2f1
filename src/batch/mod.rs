//! Whole archives: the only layer that knows paths and threads.
//!
//! ```no_run
//! use paipu::batch::{self, ConvertOptions, Silent};
//!
//! let summary = batch::convert(&["data/record"], "out", &ConvertOptions::default(), &Silent)?;
//! println!("{} hands in {} games", summary.hands, summary.games);
//! # Ok::<(), batch::Error>(())
//! ```

mod archive;
pub mod bench;
mod error;
mod journal;
mod ledger;
mod out_dir;
mod presence;
mod publish;
mod recover;
pub mod review;
mod scan;
mod staging;
mod summary;
mod synthetic;
mod tidy;
mod walk;

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::num::NonZeroUsize;
use std::path::Path;

use archive::Archive;
pub use error::Error;
use error::{IoContext, Result};
use ledger::Ledger;
use out_dir::OutDir;
use presence::Presence;
use publish::Publisher;
use rayon::prelude::*;
use scan::Store;
pub use summary::Summary;
pub use synthetic::synthesize;
use walk::Listing;

use crate::export::csv::{self, ReportRow};
use crate::export::game::Emit;
use crate::group::{Catalog, Plan, RecordNo};

/// What a run is busy with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// No total is known yet.
    Listing,
    /// Counted in bytes.
    Reading,
    /// Counted in hands.
    Writing,
    /// The rows of the report follow; no total is known.
    Reporting,
    /// Counted in files.
    Reviewing,
}

/// Follows a run, and may stop it.
pub trait Observer: Sync {
    fn start(&self, _stage: Stage, _total: u64) {}

    fn advance(&self, _done: u64) {}

    /// Once this is true, the run soon ends with [`Error::Interrupted`].
    fn is_cancelled(&self) -> bool {
        false
    }
}

/// Observes nothing.
pub struct Silent;

impl Observer for Silent {}

fn keep_going(observer: &dyn Observer) -> Result<()> {
    if observer.is_cancelled() { Err(Error::Interrupted) } else { Ok(()) }
}

fn thread_pool(jobs: Option<NonZeroUsize>) -> Result<rayon::ThreadPool> {
    let builder = rayon::ThreadPoolBuilder::new().num_threads(jobs.map_or(0, NonZeroUsize::get));
    builder.build().map_err(|error| Error::Threads(error.to_string()))
}

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ConvertOptions {
    pub emit: Emit,
    /// Threads; one for each core by default.
    pub jobs: Option<NonZeroUsize>,
    /// Read and write everything again.
    pub force: bool,
    /// Remove the outputs whose inputs are gone.
    pub prune: bool,
}

/// Converts files and folders into `out`, doing only what an earlier run there has not done.
///
/// Bad input is no failure: it shows in the summary and in `report.csv`.
pub fn convert(
    inputs: &[impl AsRef<Path>],
    out: impl AsRef<Path>,
    options: &ConvertOptions,
    observer: &dyn Observer,
) -> Result<Summary> {
    let (inputs, out): (Vec<_>, _) = (inputs.iter().map(AsRef::as_ref).collect(), out.as_ref());
    thread_pool(options.jobs)?.install(|| {
        OutDir::refuse_foreign(out)?;
        let listing = Listing::walk(&inputs, Some(out), observer)?;
        let out = OutDir::open(out)?;
        let archive = Archive::scan(listing, Store::open(&out, options.emit, options.force)?, observer)?;
        if options.prune
            && let Some(path) = archive.out_of_reach()
        {
            return Err(Error::UnsafePrune(path));
        }
        let ledger = Ledger::open(&out)?;
        recover::adopt_indexed_files(&out, &ledger)?;

        let mut plan = Plan::new(archive.cards());
        let presence = Presence::of(&archive, &plan);
        plan.name_games(&archive, |name, game, members| {
            if options.prune {
                return Ok(false);
            }
            let Some(mut old) = ledger.get(name)? else { return Ok(false) };
            if old.identity == 0 {
                old.identity = recover::identity_on_disk(&out, &old, game.is_tziakcha());
            }
            Ok(presence.reserves(&old, name, game, members, &archive))
        })?;
        let mut summary = Summary::of(&archive, &plan);
        let publisher = Publisher {
            out: &out,
            ledger: &ledger,
            archive: &archive,
            presence: &presence,
            options,
            observer,
        };
        let mut index = out.draft(out_dir::INDEX)?;
        let findings = publisher.run(&plan, &mut index, &mut summary)?;
        plan.findings.extend(findings);

        let mut report = out.draft(out_dir::REPORT)?;
        report.write(|file| csv::start::<ReportRow>(file))?;
        each_row(&archive, &mut plan, &mut summary, observer, |rows| {
            report.write(|file| csv::rows(file, rows))
        })?;
        index.commit()?;
        report.commit()?;
        archive.compact(&out)?;
        ledger.settle(&out)?;
        Ok(summary)
    })
}

/// Where [`check`] sends the report's rows.
pub enum Report<'a> {
    /// As CSV into that file, which must be no input.
    File(&'a Path),
    Csv(&'a mut (dyn Write + Send)),
    Rows(&'a mut (dyn FnMut(&ReportRow) -> io::Result<()> + Send)),
}

/// Runs the same checks as [`convert`], and converts nothing.
pub fn check(
    inputs: &[impl AsRef<Path>],
    mut report: Report,
    jobs: Option<NonZeroUsize>,
    observer: &dyn Observer,
) -> Result<Summary> {
    let inputs: Vec<_> = inputs.iter().map(AsRef::as_ref).collect();
    thread_pool(jobs)?.install(|| {
        let listing = Listing::walk(&inputs, None, observer)?;
        let path = if let Report::File(path) = report { path } else { Path::new("the report") };
        let mut file = match report {
            Report::File(_) if listing.contains(path) => return Err(Error::ReportIsInput(path.into())),
            Report::File(_) => Some(BufWriter::new(File::create(path).writing(path)?)),
            _ => None,
        };
        let archive = Archive::scan(listing, Store::for_check()?, observer)?;
        let mut plan = Plan::new(archive.cards());
        plan.name_games(&archive, |_, _, _| Ok(false))?;
        let mut summary = Summary::of(&archive, &plan);
        let mut is_first = true;
        each_row(&archive, &mut plan, &mut summary, observer, |rows| {
            let mut as_csv = |out: &mut dyn Write| {
                if std::mem::take(&mut is_first) {
                    csv::start::<ReportRow>(&mut *out)?;
                }
                csv::rows(out, rows)
            };
            match &mut report {
                Report::File(_) => file.iter_mut().try_for_each(|file| as_csv(file)),
                Report::Csv(out) => as_csv(out),
                Report::Rows(each) => rows.iter().try_for_each(each),
            }
            .writing(path)
        })?;
        Ok(summary)
    })
}

/// Counts the report's rows and hands them to `sink` in order, a batch at a time and at least once.
fn each_row(
    archive: &Archive,
    plan: &mut Plan,
    summary: &mut Summary,
    observer: &dyn Observer,
    mut sink: impl FnMut(&[ReportRow]) -> Result<()>,
) -> Result<()> {
    const BATCH: usize = 4096;
    observer.start(Stage::Reporting, 0);
    plan.sort_findings();
    let records = archive.cards().len() as RecordNo;
    for start in (0..records.max(1)).step_by(BATCH) {
        keep_going(observer)?;
        let numbers = (start..records.min(start + BATCH as RecordNo)).into_par_iter().with_min_len(256);
        let rows = numbers.map(|number| plan.rows(archive, number)).collect::<Result<Vec<_>>>()?;
        let rows: Vec<_> = rows.into_iter().flatten().collect();
        rows.iter().for_each(|row| *summary.violations.entry(row.violation.code).or_default() += 1);
        sink(&rows)?;
    }
    Ok(())
}
