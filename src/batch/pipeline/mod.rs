//! The one way from a source of bytes to a sink of files: read, check, group, name, write, report.

mod archive;
mod block;
mod cache;
mod earlier;
mod games;
mod identity;
mod select;
mod source;
mod workers;

pub use archive::{Archive, WAVE_BLOCKS};
pub use cache::{BUILD, Cache};
pub use games::{Games, MadeGame, PlannedGame};
pub use identity::{HandIdentity, RecordId};
pub use source::{FileNo, Problem, Source, WAVE_BYTES, waves};
pub use workers::{Workers, with_workers};

use super::error::{Error, Result};
use super::observer::Stage;
use super::summary::Summary;
use crate::export::csv::ReportRow;
use crate::group::{Catalog, EarlierNames, Finding, Plan, RecordNo, Selection};

/// So many records' rows of the report are in memory at a time.
const WAVE_RECORDS: usize = 4096;

/// Where a run's results go. Its methods are called in this order.
pub trait Sink {
    /// The games that it takes; `None` for all.
    fn selection(&self) -> Option<&Selection> {
        None
    }

    /// Whether an earlier run had that selection. Then it is no slip if it meets no game.
    fn is_selection_remembered(&self) -> bool {
        false
    }

    /// Sees the games under the names that they want, and says what earlier runs have claimed.
    fn earlier_names(&mut self, _games: &Games) -> Result<EarlierNames> {
        Ok(EarlierNames::default())
    }

    /// Takes the games under their final names, and returns what the report should say about that.
    fn write(&mut self, _games: &Games) -> Result<Vec<Finding>> {
        Ok(Vec::new())
    }

    /// Takes the next rows of the report. It is called at least once.
    fn report(&mut self, rows: Vec<ReportRow>) -> Result<()>;
}

/// Bad input is no failure: it shows in the report, and in the summary.
pub fn run(source: &dyn Source, cache: Cache, sink: &mut dyn Sink, workers: Workers) -> Result<Summary> {
    let archive = Archive::read(source, cache, workers)?;
    let mut plan = Plan::new(&archive)?;
    if let Some(selection) = sink.selection().filter(|selection| !selection.is_everything()) {
        match select::apply(selection, &mut plan, &archive, workers) {
            Err(Error::NothingSelected(_)) if sink.is_selection_remembered() => {
                plan.games.iter_mut().for_each(|game| game.is_selected = false);
            }
            result => result?,
        }
    }
    let earlier = sink.earlier_names(&Games { archive: &archive, plan: &plan, workers })?;
    plan.settle_names(&archive, &earlier)?;
    drop(earlier);
    plan.sort_findings();

    let games = Games { archive: &archive, plan: &plan, workers };
    let mut summary = Summary {
        files: source.count() as u64,
        bytes: source.total_size(),
        selection: sink.selection().cloned().unwrap_or_default(),
        games: games.all().count() as u64,
        hands: games.all().map(|game| game.hand_count()).sum(),
        unfit_for_training: games.unfit_for_training()?,
        ..Summary::default()
    };
    workers.observer.start(Stage::Writing, summary.hands);
    let findings = sink.write(&games)?;
    plan.findings.extend(findings);
    plan.sort_findings();

    workers.observer.start(Stage::Reporting, 0);
    let records = archive.summaries().len();
    for start in (0..records.max(1)).step_by(WAVE_RECORDS) {
        let numbers: Vec<_> = (start..records.min(start + WAVE_RECORDS)).map(|n| n as RecordNo).collect();
        let chunks: Vec<_> = numbers.chunks(256).collect();
        let rows = workers.map(&chunks, |numbers| report_rows(&archive, &plan, numbers))?;
        let rows: Vec<_> = rows.into_iter().flatten().collect();
        rows.iter().for_each(|row| *summary.violations.entry(row.violation.code).or_default() += 1);
        sink.report(rows)?;
    }
    archive.close()?;
    Ok(summary)
}

fn report_rows(archive: &Archive, plan: &Plan, numbers: &[RecordNo]) -> Result<Vec<ReportRow>> {
    let mut rows = Vec::new();
    for &number in numbers {
        // A record that is too broken to have a game may be of a selected one.
        if plan.game_of(number).is_some_and(|game| !game.is_selected) {
            continue;
        }
        let Some(facts) = plan.violations(archive, number)? else { continue };
        let (file, game) = (archive.file_name(number), plan.game_of(number).map_or("", |game| &game.name));
        rows.extend(facts.violations.into_iter().map(|violation| ReportRow {
            file: file.to_string(),
            record: facts.id.clone(),
            game: game.to_owned(),
            violation,
        }));
    }
    Ok(rows)
}
