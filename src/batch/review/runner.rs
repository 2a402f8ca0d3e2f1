//! One review, from the files that the output folder has to its row.

use std::fs;
use std::sync::atomic::{AtomicBool, Ordering};

use super::process::{self, Files};
use super::reports::{Place, Reports};
use super::select::Job;
use super::{Engine, Outcome, Review, ReviewOptions};
use crate::batch::error::{Error, IoContext, Result};
use crate::batch::observer::{Observer, keep_going};
use crate::export::for_engine::Audience;
use crate::formats::tenhou::omissions;
use crate::model::Rules;
use crate::record::Record;
use crate::{Severity, parse_records};

/// How a review ended without a report, and why.
type Setback = (Outcome, String);

pub struct Runner<'a> {
    reports: Reports<'a>,
    options: &'a ReviewOptions,
    observer: &'a dyn Observer,
    /// Whether the run as a whole has failed.
    has_failed: AtomicBool,
}

impl<'a> Runner<'a> {
    pub fn new(reports: Reports<'a>, options: &'a ReviewOptions, observer: &'a dyn Observer) -> Self {
        Self { reports, options, observer, has_failed: AtomicBool::new(false) }
    }

    /// `None` if an earlier job has ended the run.
    pub fn run(&self, number: usize, job: &Job) -> Option<Result<Review>> {
        if self.has_failed.load(Ordering::Relaxed) {
            return None;
        }
        let result = keep_going(self.observer).and_then(|()| self.review(number, job));
        self.has_failed.fetch_or(result.is_err(), Ordering::Relaxed);
        self.observer.advance(1);
        Some(result)
    }

    fn review(&self, number: usize, job: &Job) -> Result<Review> {
        let Reports { out, setup, .. } = self.reports;
        let row = |(outcome, error): Setback| Review {
            file: job.file.clone(),
            player: job.player.clone(),
            seat: job.seats.first().copied().filter(|_| job.seats.len() == 1),
            engine: setup.engine,
            outcome,
            report: None,
            error,
            put_aside: None,
            lacks_table_facts: false,
        };
        let &[seat] = &job.seats[..] else {
            let named = format!("{} players of this game are named {:?}", job.seats.len(), job.player);
            return Ok(row((Outcome::Failed, named + "; run mjai-reviewer yourself, with -a and the seat")));
        };
        let container = self.container(job);
        let is_mcr =
            container.as_ref().is_ok_and(|container| matches!(container.header.rules, Rules::Mcr(_)));
        let relay = setup.relay.as_ref().filter(|_| is_mcr);
        let audience =
            Audience { engine: setup.engine, is_relayed: relay.is_some(), seat, hands: &setup.hands };
        let log = container.and_then(|container| {
            audience.log(&container).map_err(|unfit| (Outcome::Skipped, unfit.to_string()))
        });
        let lacks_table_facts =
            setup.engine == Engine::Paipu && log.as_ref().is_ok_and(|log| omissions::strip(log) == &log[..]);
        let with_report =
            |outcome, path| Review { report: Some(path), lacks_table_facts, ..row((outcome, String::new())) };
        let (log, path) = match (self.reports.place(job, seat, log.as_deref().ok())?, log) {
            (Some(Place { path, is_finished: true }), _) if !self.options.force => {
                return Ok(with_report(Outcome::Unchanged, path));
            }
            (_, Err(setback)) => return Ok(row(setback)),
            (None, _) => {
                let error = "files that paipu did not write have all of the report's names; move them away";
                return Ok(row((Outcome::Failed, error.into())));
            }
            (Some(Place { path, .. }), Ok(log)) => (log, path),
        };
        if setup.lacks_engine {
            return Err(Error::NoEngine(self.options.own_engine.clone()));
        }

        // The log keeps its container's name, which the reviewer's messages may give.
        let folder = out.scratch(&number.to_string());
        let input = folder.join(job.file.rsplit('/').next().unwrap_or_default());
        let (draft, messages) = (folder.with_extension(setup.extension), folder.with_extension("log"));
        fs::create_dir(&folder).and_then(|()| fs::write(&input, &log)).writing(&input)?;
        let files = Files { log: &input, report: &draft, messages: &messages };
        let setback = process::run(self.options, setup, relay, seat, files, self.observer)?;
        fs::remove_dir_all(&folder).writing(&folder)?;
        if let Some(setback) = setback {
            return Ok(row(setback));
        }
        let put_aside = self.reports.publish(&draft, &path, &log)?;
        Ok(Review { put_aside, ..with_report(Outcome::Reviewed, path) })
    }

    /// The hands to review.
    fn container(&self, job: &Job) -> std::result::Result<Record, Setback> {
        let setup = self.reports.setup;
        let mut records =
            job.sources.iter().map(|file| self.read(file).map_err(|error| (Outcome::Failed, error)));
        let mut container = records.next().transpose()?.unwrap_or_default();
        for record in records {
            container.hands.extend(record?.hands);
        }
        if job.is_cut && setup.engine == Engine::Paipu && matches!(container.header.rules, Rules::Mcr(_)) {
            let reason =
                "there is only the copy that was cut for Mortal; convert again with `games` among --emit";
            return Err((Outcome::Skipped, reason.into()));
        }
        Ok(container)
    }

    fn read(&self, file: &str) -> std::result::Result<Record, String> {
        let unreadable = |why: &str| format!("cannot read {file}: {why}; `paipu convert` makes it again");
        let bytes = fs::read(self.reports.out.path(file)).map_err(|error| unreadable(&error.to_string()))?;
        let record = parse_records(file, &bytes[..]).next().unwrap_or_default();
        match record.violations.iter().find(|violation| violation.code.severity() == Severity::Error) {
            Some(violation) => Err(unreadable(&violation.message)),
            None if record.hands.is_empty() => Err(unreadable("it has no hand")),
            None => Ok(record),
        }
    }
}
