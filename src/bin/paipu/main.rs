//! The `paipu` command: parses arguments, calls the library and prints.

mod cli;
mod progress;
mod show;

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Write};
use std::path::Path;
use std::process::ExitCode;
use std::sync::Once;
use std::time::{Duration, Instant};

use clap::{CommandFactory, Parser};
use cli::{Cli, Command};
use paipu::batch::bench::BenchOptions;
use paipu::batch::review::{Outcome, ReviewOptions};
use paipu::batch::{self, ConvertOptions, Error, Report, Summary};
use paipu::{Page, Severity};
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
        Command::Review(arguments) => review(arguments)?,
        Command::Url(arguments) => url(&arguments, &mut stdout)?,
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
) -> Verdict {
    let (started, progress) = (Instant::now(), Progress::new(quiet)?);
    progress.exit_if_slow_to_stop(say_interrupted);
    let summary = work(&progress)?;
    progress.clear();
    if !quiet {
        show::summary(stderr(), &summary, out, started.elapsed())?;
    }
    Ok(summary.count(Severity::Error) == 0)
}

fn convert(arguments: &cli::Convert) -> Verdict {
    let cli::Convert { out, emit, force, prune, forget, reading } = arguments;
    let mut options = ConvertOptions::default();
    (options.emit, options.jobs) = (emit.iter().copied().collect(), reading.jobs);
    (options.force, options.prune, options.forget) = (*force, *prune, forget.clone());
    with_summary(reading.quiet, Some(out), |progress| {
        Ok(batch::convert(&reading.inputs, out, &options, progress)?)
    })
}

fn check(cli::Check { report, reading }: &cli::Check, stdout: &mut (impl Write + Send)) -> Verdict {
    with_summary(reading.quiet, None, |progress| {
        let run = |report: Report| batch::check(&reading.inputs, report, reading.jobs, progress);
        let summary = match report {
            Some(path) if path == Path::new("-") => run(Report::Csv(stdout))?,
            Some(path) => run(Report::File(path))?,
            None => run(Report::Rows(&mut |row| show::row(&mut *stdout, row)))?,
        };
        stdout.flush()?;
        Ok(summary)
    })
}

fn review(arguments: cli::Review) -> Verdict {
    let mut options = ReviewOptions::new(arguments.player);
    (options.reviewer, options.arguments) = (arguments.reviewer, arguments.arguments);
    (options.jobs, options.timeout) = (arguments.jobs, Duration::from_secs(arguments.timeout));
    let reviews = batch::review::review(&arguments.out, &options, &Progress::new(arguments.quiet)?)?;
    if !arguments.quiet {
        show::reviews(stderr(), &reviews, &arguments.out)?;
    }
    Ok(reviews
        .iter()
        .all(|review| matches!(review.outcome, Outcome::Reviewed | Outcome::Unchanged | Outcome::LeftOut)))
}

fn url(cli::Url { file, editor, hand }: &cli::Url, stdout: &mut impl Write) -> Verdict {
    let name = file.to_string_lossy();
    if file.is_dir() {
        return Err(Failure::Usage(format!("{name} is a folder, but `url` takes one file")));
    }
    let input = File::open(file).map_err(|source| Error::Read { path: file.clone(), source })?;
    let page = if *editor { Page::Editor } else { Page::Viewer };
    let (mut is_sound, mut printed, mut passed_over) = (true, 0, Vec::new());
    for record in paipu::read_records(&name, BufReader::new(input)) {
        for played in &record.hands {
            if hand.is_none_or(|hand| hand == played.hand.id) {
                writeln!(stdout, "{}", paipu::url(page, &record, played))?;
                printed += 1;
            } else if passed_over.len() < 32 {
                passed_over.push(played.hand.id.to_string());
            }
        }
        // Other warnings are for `check` to give.
        let is_wanted = |violation: &&paipu::Violation| {
            hand.zip(violation.hand).is_none_or(|(wanted, about)| wanted == about)
        };
        for violation in record.violations.iter().filter(is_wanted) {
            is_sound &= violation.code.severity() != Severity::Error;
            if violation.code.severity() != Severity::Warning
                || matches!(violation.code, paipu::Code::UrlTooLong | paipu::Code::GameCutOff)
            {
                show::violation(stderr(), &name, violation, true)?;
            }
        }
    }
    match hand {
        _ if printed > 0 || !is_sound => Ok(is_sound),
        Some(hand) if !passed_over.is_empty() => {
            Err(Failure::Usage(format!("{name} has no hand {hand}, but {}", passed_over.join(", "))))
        }
        _ => Err(Failure::Usage(format!("{name} has no hand to link to"))),
    }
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
