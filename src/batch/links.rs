//! `url`: the pipeline with a sink that makes a link of each hand.

use std::io;
use std::num::NonZeroUsize;
use std::path::Path;

use super::error::{IoContext, Result};
use super::observer::Observer;
use super::pipeline::{self, Cache, Games, Sink, with_workers};
use super::summary::Summary;
use super::walk::{Input, Listing};
use crate::export::csv::{IndexRow, ReportRow};
use crate::export::game::Output;
use crate::export::{Page, url_of_json};
use crate::group::{Finding, Selection};

/// The options of [`links`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LinkOptions {
    /// The page that the links open.
    pub page: Page,
    /// The games to link to.
    pub selection: Selection,
    /// Threads; one for each core by default.
    pub jobs: Option<NonZeroUsize>,
}

/// What [`links`] finds: first every hand, then every row of the report.
pub enum Found<'a> {
    /// A hand, and its link.
    Link(&'a IndexRow, &'a str),
    /// A violation.
    Row(&'a ReportRow),
}

/// Gives `each` a tenhou.net link for every sound hand of the inputs, in the order of the index.
pub fn links(
    inputs: &[impl AsRef<Path>],
    options: &LinkOptions,
    each: &mut (dyn FnMut(Found) -> io::Result<()> + Send),
    observer: &dyn Observer,
) -> Result<Summary> {
    let inputs = Input::all_named(inputs)?;
    with_workers(options.jobs, observer, |workers| {
        let listing = Listing::walk(inputs, None, observer)?;
        let cache = Cache::temporary([Output::Hands].into_iter().collect())?;
        let summary = pipeline::run(&listing, cache, &mut LinkSink { options, each }, workers)?;
        Ok(listing.add_to(summary))
    })
}

struct LinkSink<'a> {
    options: &'a LinkOptions,
    each: &'a mut dyn FnMut(Found) -> io::Result<()>,
}

impl LinkSink<'_> {
    fn give(&mut self, found: Found) -> Result<()> {
        (self.each)(found).writing(Path::new("the links"))
    }
}

impl Sink for LinkSink<'_> {
    fn selection(&self) -> Option<&Selection> {
        Some(&self.options.selection)
    }

    fn write(&mut self, games: &Games) -> Result<Vec<Finding>> {
        let mut findings = Vec::new();
        for wave in games.waves() {
            for made in games.workers.map(&wave, |game| game.make())? {
                for file in &made.files {
                    self.give(Found::Link(
                        &made.index[file.rows.start],
                        &url_of_json(self.options.page, &file.bytes),
                    ))?;
                }
                findings.extend(made.findings);
            }
        }
        Ok(findings)
    }

    fn report(&mut self, rows: Vec<ReportRow>) -> Result<()> {
        rows.iter().try_for_each(|row| self.give(Found::Row(row)))
    }
}
