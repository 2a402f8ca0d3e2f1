//! `check`: the pipeline with a sink that takes only the report.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::num::NonZeroUsize;
use std::path::Path;

use super::error::{Error, IoContext, Result, unless_missing};
use super::file_system::first_bytes;
use super::observer::Observer;
use super::pipeline::{self, Cache, Sink, with_workers};
use super::summary::Summary;
use super::walk::{Input, Listing};
use crate::export::csv::{self, ReportRow, Row};
use crate::export::game::Emit;
use crate::violation::{Code, Severity};

/// Where [`check`] sends the report's rows.
pub enum Report<'a> {
    /// As CSV into that file, which must be new, empty, a device or an earlier report.
    File(&'a Path),
    /// As CSV into that writer.
    Csv(&'a mut (dyn Write + Send)),
    /// As one JSON object a line into that writer, with the columns of the CSV as its keys.
    Json(&'a mut (dyn Write + Send)),
    /// One by one to that function.
    Rows(&'a mut (dyn FnMut(&ReportRow) -> io::Result<()> + Send)),
}

/// The options of [`check_with`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CheckOptions {
    /// Threads; one for each core by default.
    pub jobs: Option<NonZeroUsize>,
    /// Codes that are neither reported nor counted.
    pub allow: Vec<Code>,
    /// The mildest severity that is reported; the milder ones are still counted. All are by default.
    pub severity: Option<Severity>,
}

/// Runs the same checks as [`convert`](super::convert), and converts nothing.
pub fn check(
    inputs: &[impl AsRef<Path>],
    report: Report,
    jobs: Option<NonZeroUsize>,
    observer: &dyn Observer,
) -> Result<Summary> {
    check_with(inputs, report, &CheckOptions { jobs, ..CheckOptions::default() }, observer)
}

/// As [`check`], with a choice of rows.
pub fn check_with(
    inputs: &[impl AsRef<Path>],
    report: Report,
    options: &CheckOptions,
    observer: &dyn Observer,
) -> Result<Summary> {
    let inputs = Input::all_named(inputs)?;
    with_workers(options.jobs, observer, |workers| {
        let listing = Listing::walk(inputs, None, observer)?;
        let run = |sink: &mut dyn Sink| {
            pipeline::run(
                &listing,
                Cache::temporary(Emit::NOTHING)?,
                &mut Filtered { sink, options },
                workers,
            )
        };
        let mut summary = match report {
            Report::File(path) => {
                let file = BufWriter::new(create_report(path, &listing)?);
                run(&mut CsvSink { out: file, path, has_header: false })
            }
            Report::Csv(out) => run(&mut CsvSink { out, path: Path::new(NAMELESS), has_header: false }),
            Report::Json(out) => {
                run(&mut RowSink(|row: &_| csv::json_lines(&mut *out, std::slice::from_ref(row))))
            }
            Report::Rows(each) => run(&mut RowSink(each)),
        }?;
        summary.violations.retain(|code, _| !options.allow.contains(code));
        Ok(listing.add_to(summary))
    })
}

/// Stands for the path in a message.
const NAMELESS: &str = "the report";

/// A shell turns `--report in/*.json` into the name of a record, so only a report may be replaced.
fn create_report(path: &Path, listing: &Listing) -> Result<File> {
    if listing.contains(path) {
        return Err(Error::ReportIsInput(path.into()));
    }
    if unless_missing(path.metadata()).writing(path)?.is_some_and(|metadata| metadata.is_file()) {
        let start = first_bytes(path, 256).reading(path)?;
        let text = start.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&start);
        if !start.is_empty() && !text.starts_with(ReportRow::COLUMNS.join(",").as_bytes()) {
            return Err(Error::NotAReport(path.into()));
        }
    }
    File::create(path).writing(path)
}

/// Passes on only the rows that the options ask for.
struct Filtered<'a> {
    sink: &'a mut dyn Sink,
    options: &'a CheckOptions,
}

impl Sink for Filtered<'_> {
    fn report(&mut self, mut rows: Vec<ReportRow>) -> Result<()> {
        let CheckOptions { allow, severity, .. } = self.options;
        rows.retain(|row| {
            let code = row.violation.code;
            !allow.contains(&code) && severity.is_none_or(|mildest| code.severity() <= mildest)
        });
        self.sink.report(rows)
    }
}

struct CsvSink<'a, W> {
    out: W,
    path: &'a Path,
    has_header: bool,
}

impl<W: Write> Sink for CsvSink<'_, W> {
    fn report(&mut self, rows: Vec<ReportRow>) -> Result<()> {
        if !std::mem::replace(&mut self.has_header, true) {
            csv::start::<ReportRow>(&mut self.out).writing(self.path)?;
        }
        csv::rows(&mut self.out, &rows).writing(self.path)
    }
}

struct RowSink<F>(F);

impl<F: FnMut(&ReportRow) -> io::Result<()>> Sink for RowSink<F> {
    fn report(&mut self, rows: Vec<ReportRow>) -> Result<()> {
        rows.iter().try_for_each(&mut self.0).writing(Path::new(NAMELESS))
    }
}
