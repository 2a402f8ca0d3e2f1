//! Runs mjai-reviewer over a player's games in an output folder.

mod arguments;
mod process;
mod reports;
mod runner;
mod select;
mod setup;
mod table;

use std::collections::HashSet;
use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rayon::prelude::*;
use reports::Reports;
use runner::Runner;
use setup::Setup;
use table::TextRow;

use super::error::{Error, Result};
use super::observer::{Observer, Stage};
use super::out_dir::{INDEX, OutDir, REVIEWS};
use super::pipeline::with_workers;
use super::store::{Store, stem_of};
pub use crate::export::for_engine::Engine;
use crate::group::Selection;
use crate::model::Seat;

/// The name of paipu's own engine.
const OWN_ENGINE: &str = "paipu-engine";
/// The environment variable that names the reviewer's log to `paipu-engine`. mjai-reviewer passes its
/// environment on, but nothing of the log besides the moves.
pub const LOG_VARIABLE: &str = "PAIPU_LOG";
/// The environment variable that names the Mortal for which `paipu-engine` is to relay, in place of giving
/// advice itself.
pub const MORTAL_VARIABLE: &str = "PAIPU_MORTAL";

/// The options of [`review`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ReviewOptions {
    /// The games to review. Each player that it names is reviewed, and it has to name one.
    pub selection: Selection,
    /// The program, looked up on PATH if it has no folder.
    pub reviewer: PathBuf,
    /// `paipu-engine`. If it has no folder, it is looked up beside the running program, and then on PATH.
    pub own_engine: PathBuf,
    /// Passed on as they are, such as `--json`. Unless they name an engine, as `-e mortal` does, paipu's own
    /// reviews the Chinese Official games.
    pub arguments: Vec<OsString>,
    /// Reviews to run at once.
    pub jobs: NonZeroUsize,
    /// For one review.
    pub timeout: Duration,
    /// Whether to review again what was reviewed already.
    pub force: bool,
    /// Whether Mortal gets copies that are cut where it would stop, and not whole hands through the relay.
    pub no_relay: bool,
}

impl ReviewOptions {
    /// The default of [`ReviewOptions::timeout`].
    pub const DEFAULT_TIMEOUT_SECONDS: u64 = 3600;

    /// The defaults, for that player.
    pub fn new(player: impl Into<String>) -> Self {
        Self {
            selection: Selection { players: vec![player.into()], ..Selection::default() },
            reviewer: "mjai-reviewer".into(),
            own_engine: OWN_ENGINE.into(),
            arguments: Vec::new(),
            jobs: NonZeroUsize::MIN,
            timeout: Duration::from_secs(Self::DEFAULT_TIMEOUT_SECONDS),
            force: false,
            no_relay: false,
        }
    }
}

/// How the review of one file ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// Its report was written.
    Reviewed,
    /// An earlier run reviewed the same hands with the same arguments, programs and configuration.
    Unchanged,
    /// It has no report; the row says why.
    Failed,
    /// The reviewer was ended after the timeout.
    TimedOut,
    /// There is nothing that this engine can review; the row says why.
    Skipped,
}

impl Outcome {
    /// As `reviews.csv` spells it.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Reviewed => "reviewed",
            Self::Unchanged => "unchanged",
            Self::Failed => "failed",
            Self::TimedOut => "timeout",
            Self::Skipped => "skipped",
        }
    }
}

/// One row of `reviews.csv`. Paths are relative to the output folder.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Review {
    /// The container whose hands were reviewed.
    pub file: String,
    /// The player's name.
    pub player: String,
    /// The player's seat, unless several have that name.
    pub seat: Option<Seat>,
    /// What gave the advice.
    pub engine: Engine,
    /// How it ended.
    pub outcome: Outcome,
    /// The report, if there is one.
    pub report: Option<String>,
    /// Why there is none; else empty.
    pub error: String,
    /// Where an edited report was put before it was made again. It is no column of the table.
    pub put_aside: Option<PathBuf>,
    /// Whether paipu's engine had to do without the flowers, the false wins and the minimum, which the files
    /// of earlier releases and of other tools lack. It is no column of the table.
    pub lacks_table_facts: bool,
}

/// Reviews each of the selected files that has no report from this engine and these arguments yet. A review
/// that fails is no failure of the run: it shows in its row.
pub fn review(
    out: impl AsRef<Path>,
    options: &ReviewOptions,
    observer: &dyn Observer,
) -> Result<Vec<Review>> {
    let (root, setup) = (out.as_ref(), Setup::new(options)?);
    let index = select::read_index(&root.join(INDEX))?.ok_or_else(|| Error::NotConverted(root.into()))?;
    OutDir::refuse_foreign(root)?;
    let jobs = select::jobs(index, &options.selection)?;
    let out = OutDir::open(root, "review")?;
    let store = match Store::open(&out, observer) {
        Err(Error::DamagedState(path)) => Store::discard(&path).and_then(|()| Store::open(&out, observer))?,
        store => store?,
    };
    let mut rows = table::read(&out.path(REVIEWS))?;
    let listed = rows.iter().filter(|row| row.is_from(&setup)).map(|row| row.report.clone()).collect();

    observer.start(Stage::Reviewing, jobs.len() as u64);
    let reports = Reports { out: &out, store: &store, setup: &setup, arguments: &options.arguments, listed };
    let runner = Runner::new(reports, options, observer);
    let results: Vec<_> = with_workers(Some(options.jobs), observer, |_| {
        let run = |(number, job)| runner.run(number, job);
        Ok(jobs.par_iter().enumerate().with_max_len(1).filter_map(run).collect())
    })?;

    // What was finished is recorded even when the run was not.
    let players = &options.selection.players;
    let is_narrowed = !Selection { players: Vec::new(), ..options.selection.clone() }.is_everything();
    let covers_all = !is_narrowed && results.iter().all(Result::is_ok);
    let done = || results.iter().flatten();
    let redone: HashSet<_> = done().map(|review| (stem_of(&review.file), &review.player)).collect();
    rows.retain(|row| {
        let is_outdated = covers_all && players.contains(&row.player);
        !(row.is_from(&setup) && (is_outdated || redone.contains(&(stem_of(&row.file), &row.player))))
    });
    rows.extend(done().map(|review| TextRow::new(review, &setup)));
    if !rows.is_empty()
        && let Some(path) = table::write(&out, &store, rows)?
    {
        observer.table_put_aside(&path);
    }
    results.into_iter().collect()
}
