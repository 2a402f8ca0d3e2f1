//! The `paipu` command: parses arguments, calls the library and prints.

mod cli;
mod links;
mod progress;
mod show;

use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::process::ExitCode;
use std::sync::Once;
use std::time::{Duration, Instant};

use clap::{CommandFactory, Parser};
use cli::{Cli, Command};
use paipu::Severity;
use paipu::batch::bench::BenchOptions;
use paipu::batch::review::{Outcome, ReviewOptions};
use paipu::batch::{self, CheckOptions, ConvertOptions, Error, Report, Summary, ViewOptions};
use progress::Progress;

/// A sixth of a run's time goes to the system's allocator otherwise.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const SOME_INPUT_FAILED: u8 = 1;
const RUN_FAILED: u8 = 2;
const INTERRUPTED: u8 = 130;

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(transparent)]
    Run(#[from] Error),
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
    #[error("{0}")]
    Usage(String),
}

/// Whether all input was sound.
type Verdict = Result<bool, Failure>;

fn main() -> ExitCode {
    ExitCode::from(match run(Cli::parse().command) {
        Ok(true) => 0,
        Ok(false) => SOME_INPUT_FAILED,
        Err(Failure::Run(Error::Interrupted)) => say_interrupted(),
        Err(failure) => {
            let _ = writeln!(stderr(), "paipu: {}", show::printable(&failure.to_string()));
            RUN_FAILED
        }
    })
}

fn say_interrupted() -> u8 {
    static SAID: Once = Once::new();
    SAID.call_once(|| {
        _ = writeln!(
            stderr(),
            "paipu: interrupted. Run the same command again; a conversion or a review carries on."
        )
    });
    INTERRUPTED
}

/// A reader that has gone away, as `head` does, is no error.
struct UntilClosed<W>(W);

fn unless_closed<T>(result: io::Result<T>, otherwise: T) -> io::Result<T> {
    result.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(otherwise) } else { Err(error) })
}

impl<W: Write> Write for UntilClosed<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        unless_closed(self.0.write(bytes), bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        unless_closed(self.0.flush(), ())
    }
}

fn stderr() -> impl Write {
    BufWriter::new(UntilClosed(io::stderr()))
}

fn run(command: Command) -> Verdict {
    let mut stdout = BufWriter::new(UntilClosed(io::stdout()));
    let is_sound = match command {
        Command::Convert(arguments) => convert(&arguments)?,
        Command::Check(arguments) => check(&arguments, &mut stdout)?,
        Command::View(arguments) => view(&arguments)?,
        Command::Review(arguments) => review(arguments)?,
        Command::Url(arguments) => links::print(&arguments, &mut stdout)?,
        Command::Explain { code: Some(code) } => show::code(&mut stdout, code).map(|()| true)?,
        Command::Explain { code: None } => show::codes(&mut stdout).map(|()| true)?,
        Command::Synth(arguments) => synth(&arguments)?,
        Command::Bench(arguments) => bench(arguments, &mut stdout)?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "paipu", &mut script);
            stdout.write_all(&script).map(|()| true)?
        }
    };
    stdout.flush()?;
    Ok(is_sound)
}

/// Runs a conversion or a check under a progress bar, and prints its summary.
fn with_summary(
    quiet: bool,
    out: Option<&Path>,
    work: impl FnOnce(&Progress) -> Result<Summary, Failure>,
) -> Result<Summary, Failure> {
    let (started, progress) = (Instant::now(), Progress::new(quiet)?);
    progress.exit_if_slow_to_stop(say_interrupted);
    let summary = work(&progress)?;
    progress.clear();
    if !quiet {
        show::summary(stderr(), &summary, out, started.elapsed())?;
    }
    Ok(summary)
}

fn convert(arguments: &cli::Convert) -> Verdict {
    let cli::Convert { out, emit, force, prune, forget, reading, selecting } = arguments;
    let mut options = ConvertOptions::default();
    (options.emit, options.jobs) = (emit.iter().copied().collect(), reading.jobs);
    (options.force, options.prune, options.forget) = (*force, *prune, forget.clone());
    options.selection = selecting.selection();
    let summary = with_summary(reading.quiet, Some(out), |progress| {
        Ok(batch::convert(&reading.inputs, out, &options, progress)?)
    })?;
    Ok(summary.count(Severity::Error) == 0)
}

fn check(arguments: &cli::Check, stdout: &mut (impl Write + Send)) -> Verdict {
    let cli::Check { report, json, strict, allow, severity, reading } = arguments;
    let mut options = CheckOptions::default();
    (options.jobs, options.allow, options.severity) = (reading.jobs, allow.clone(), *severity);
    let summary = with_summary(reading.quiet, None, |progress| {
        let run = |report: Report| batch::check_with(&reading.inputs, report, &options, progress);
        let summary = match report {
            Some(path) if path == Path::new("-") => run(Report::Csv(stdout))?,
            Some(path) => run(Report::File(path))?,
            None if *json => run(Report::Json(stdout))?,
            None => run(Report::Rows(&mut |row| show::row(&mut *stdout, row)))?,
        };
        stdout.flush()?;
        Ok(summary)
    })?;
    let is_flawless = summary.count(Severity::Warning) == 0 && summary.hands > 0;
    Ok(summary.count(Severity::Error) == 0 && (is_flawless || !strict))
}

fn view(cli::View { out, reading, selecting }: &cli::View) -> Verdict {
    let mut options = ViewOptions::default();
    (options.jobs, options.selection) = (reading.jobs, selecting.selection());
    let summary = with_summary(reading.quiet, None, |progress| {
        Ok(batch::view(&reading.inputs, out, &options, progress)?)
    })?;
    if !reading.quiet {
        writeln!(stderr(), "Wrote {}; open it in a browser.", show::printable(&out.to_string_lossy()))?;
    }
    Ok(summary.count(Severity::Error) == 0)
}

fn review(arguments: cli::Review) -> Verdict {
    let mut options = ReviewOptions::new("");
    options.selection = arguments.selecting.selection();
    (options.reviewer, options.arguments) = (arguments.reviewer, arguments.arguments);
    (options.jobs, options.timeout) = (arguments.jobs, Duration::from_secs(arguments.timeout));
    (options.force, options.no_relay) = (arguments.force, arguments.no_relay);
    let progress = Progress::new(arguments.quiet)?;
    let reviews = batch::review::review(&arguments.out, &options, &progress);
    progress.clear();
    if let Some(path) = progress.earlier_table.get().filter(|_| !arguments.quiet) {
        writeln!(stderr(), "Put the earlier reviews.csv aside, as it may have edits: {}", path.display())?;
    }
    let reviews = reviews?;
    if !arguments.quiet {
        show::reviews(stderr(), &reviews, &arguments.out)?;
    }
    Ok(reviews
        .iter()
        .all(|review| matches!(review.outcome, Outcome::Reviewed | Outcome::Unchanged | Outcome::Skipped)))
}

fn synth(cli::Synth { out, games, seed }: &cli::Synth) -> Verdict {
    let hands = batch::synthesize(out, *games, *seed, &Progress::new(false)?)?;
    writeln!(
        stderr(),
        "Wrote {} in {} to {}.",
        show::count(hands, "hand"),
        show::count(*games, "game"),
        out.display()
    )?;
    Ok(true)
}

fn bench(arguments: cli::Bench, mut stdout: impl Write) -> Verdict {
    let mut options = BenchOptions::default();
    (options.input, options.hands, options.jobs, options.runs) =
        (arguments.input, arguments.hands, arguments.jobs, arguments.runs);
    let bench = batch::bench::bench(&options, &Progress::new(true)?)?;
    if arguments.json {
        writeln!(stdout, "{:#}", serde_json::json!(bench))?;
    } else {
        show::bench(stdout, &bench)?;
    }
    Ok(true)
}
