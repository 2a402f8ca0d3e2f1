//! Text for people: diagnostics, summaries and tables.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use console::Style;
use indicatif::HumanCount;
use paipu::batch::Summary;
use paipu::batch::bench::{Bench, Speed};
use paipu::batch::review::{Outcome, Review};
use paipu::{Code, ReportRow, Severity, Violation};

const COMMONEST: usize = 5;

/// Text from a record must not steer the terminal.
pub fn printable(text: &str) -> String {
    text.chars().fold(String::with_capacity(text.len()), |mut safe, c| {
        if c.is_control() {
            safe.extend(c.escape_default())
        } else {
            safe.push(c)
        }
        safe
    })
}

pub fn count(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", HumanCount(number), if number == 1 { "" } else { "s" })
}

fn style(severity: Severity) -> Style {
    match severity {
        Severity::Error => Style::new().red().bold(),
        Severity::Warning => Style::new().yellow().bold(),
        Severity::Skipped => Style::new().dim(),
    }
}

pub fn violation(mut out: impl Write, file: &str, violation: &Violation, is_stderr: bool) -> io::Result<()> {
    let Violation { code, hand, location, message } = violation;
    let hand = hand.map(|hand| format!("hand {hand}")).unwrap_or_default();
    let location = location.to_string();
    let place: Vec<_> = [file, &hand, &location].into_iter().filter(|part| !part.is_empty()).collect();
    let style = if is_stderr { style(code.severity()).for_stderr() } else { style(code.severity()) };
    let label = style.apply_to(format!("{}[{code}]", code.severity()));
    writeln!(out, "{label} {}\n    {}", printable(&place.join(", ")), printable(message))
}

pub fn row(out: impl Write, row: &ReportRow) -> io::Result<()> {
    violation(out, &row.file, &row.violation, false)
}

fn commonest(counts: &BTreeMap<Code, u64>) -> String {
    let mut counts: Vec<_> = counts.iter().collect();
    counts.sort_by_key(|&(code, &count)| (code.severity(), Reverse(count)));
    let mut listed: Vec<_> = counts
        .iter()
        .take(COMMONEST)
        .map(|&(code, &count)| format!("{code} {}", HumanCount(count)))
        .collect();
    listed.extend((counts.len() > COMMONEST).then(|| "...".to_owned()));
    listed.join(", ")
}

/// `out` is the output folder of a conversion; a check has none.
pub fn summary(
    mut text: impl Write,
    summary: &Summary,
    out: Option<&Path>,
    elapsed: Duration,
) -> io::Result<()> {
    let verb = if out.is_some() { "Converted" } else { "Checked" };
    let (hands, games, files) =
        (count(summary.hands, "hand"), count(summary.games, "game"), count(summary.files, "file"));
    write!(text, "{verb} {hands} in {games} from {files} in {:.2} s", elapsed.as_secs_f64())?;
    if summary.unchanged_games > 0 {
        write!(text, "; {} up to date already", count(summary.unchanged_games, "game"))?;
    }
    if summary.ignored > 0 {
        write!(text, "; {} ignored", count(summary.ignored, "other file"))?;
    }
    if summary.not_downloaded > 0 {
        write!(text, "; {} not downloaded yet", count(summary.not_downloaded, "log"))?;
    }
    let [errors, warnings, skipped] =
        [Severity::Error, Severity::Warning, Severity::Skipped].map(|severity| summary.count(severity));
    write!(
        text,
        ".\n{}, {}, {} skipped",
        count(errors, "error"),
        count(warnings, "warning"),
        HumanCount(skipped)
    )?;
    if summary.violations.is_empty() {
        writeln!(text, ".")?
    } else {
        writeln!(text, ": {}", commonest(&summary.violations))?
    }
    if !summary.review_cuts.is_empty() {
        let cut = count(summary.review_cuts.values().sum(), "hand");
        writeln!(text, "Review copies cut short or leave out {cut}: {}", commonest(&summary.review_cuts))?;
    }
    if !summary.unfit_for_training.is_empty() {
        let games = count(summary.unfit_for_training.values().sum(), "game");
        let reasons: Vec<_> = summary
            .unfit_for_training
            .iter()
            .map(|(why, &games)| format!("{why} {}", HumanCount(games)))
            .collect();
        writeln!(text, "Training data leaves out {games}: {}", reasons.join(", "))?;
    }
    if summary.left_over > 0 {
        writeln!(
            text,
            "Kept {} whose inputs are gone or changed; --prune removes them.",
            count(summary.left_over, "output")
        )?;
    }
    if summary.removed > 0 {
        writeln!(text, "Removed {} that no input makes any more.", count(summary.removed, "output"))?;
    }
    notes(&mut text, summary)?;
    match out {
        Some(out) if paipu::batch::is_zip_output(out) => {
            writeln!(
                text,
                "The report is report.csv in {}; `paipu explain CODE` says what a code means.",
                out.display()
            )
        }
        Some(out) => writeln!(
            text,
            "The report is {}; `paipu explain CODE` says what a code means.",
            out.join("report.csv").display()
        ),
        None if summary.violations.is_empty() => Ok(()),
        None => writeln!(text, "`paipu explain CODE` says what a code means."),
    }
}

/// The first few of the paths.
fn some_of(paths: &[PathBuf]) -> String {
    let mut shown: Vec<_> =
        paths.iter().take(COMMONEST).map(|path| printable(&path.to_string_lossy())).collect();
    shown.extend((paths.len() > COMMONEST).then(|| format!("and {} more", paths.len() - COMMONEST)));
    shown.join(", ")
}

/// A line about the paths, unless there are none.
fn note(mut text: impl Write, about: &str, paths: &[PathBuf]) -> io::Result<()> {
    if paths.is_empty() { Ok(()) } else { writeln!(text, "{about}: {}", some_of(paths)) }
}

const PUT_ASIDE: &str = "Made edited outputs again, and put the edited versions aside";

fn notes(mut text: impl Write, summary: &Summary) -> io::Result<()> {
    if !summary.selection.is_everything() {
        writeln!(text, "Took only the games of {}", printable(&summary.selection.to_string()))?;
    }
    note(&mut text, "Passed over output folders", &summary.passed_over)?;
    note(&mut text, "Covered earlier inputs too, until --forget", &summary.remembered_inputs)?;
    note(
        &mut text,
        "Earlier inputs are missing; bring them back, or --forget them",
        &summary.missing_inputs,
    )?;
    if summary.is_state_rebuilt {
        writeln!(
            text,
            "The folder's state was lost: name earlier inputs again. Outputs that no input makes now stay for good."
        )?;
    }
    note(text, PUT_ASIDE, &summary.put_aside)
}

pub fn reviews(mut text: impl Write, reviews: &[Review], out: &Path) -> io::Result<()> {
    let with = |outcomes: &'static [Outcome]| {
        reviews.iter().filter(move |review| outcomes.contains(&review.outcome))
    };
    let failed = with(&[Outcome::Failed, Outcome::TimedOut]);
    for review in failed.clone().take(COMMONEST) {
        let [file, player, error] = [&review.file, &review.player, &review.error].map(|text| printable(text));
        writeln!(text, "{file}, {player}: {error}")?;
    }
    let mut skipped = std::collections::BTreeMap::new();
    with(&[Outcome::Skipped]).for_each(|review| *skipped.entry(&review.error).or_insert(0) += 1);
    for (reason, files) in skipped {
        writeln!(text, "Skipped {}: {reason}.", count(files, "file"))?;
    }
    if let files @ 1.. = reviews.iter().filter(|review| review.lacks_table_facts).count() {
        let files = count(files as u64, "file");
        writeln!(
            text,
            "Assumed 8 fan and no false win for {files}; to have the true ones, convert again from the records."
        )?;
    }
    let (reviewed, unchanged) =
        (count(with(&[Outcome::Reviewed]).count() as u64, "file"), with(&[Outcome::Unchanged]).count());
    writeln!(text, "Reviewed {reviewed}; {unchanged} reviewed already, {} failed.", failed.count())?;
    note(
        &mut text,
        PUT_ASIDE,
        &reviews.iter().filter_map(|review| review.put_aside.clone()).collect::<Vec<_>>(),
    )?;
    writeln!(
        text,
        "Reports are in {}, and each file's outcome in {}.",
        out.join("reports").display(),
        out.join("reviews.csv").display()
    )
}

pub fn code(mut out: impl Write, code: Code) -> io::Result<()> {
    writeln!(out, "{code} ({})\n", style(code.severity()).apply_to(code.severity()))?;
    writeln!(
        out,
        "Meaning:     {}\nConsequence: {}\nRemedy:      {}",
        code.meaning(),
        code.consequence(),
        code.remedy()
    )
}

pub fn codes(mut out: impl Write) -> io::Result<()> {
    let width = Code::ALL.iter().map(|code| code.name().len()).max().unwrap_or(0);
    Code::ALL
        .iter()
        .try_for_each(|code| writeln!(out, "{code:width$}  {:7}  {}", code.severity(), code.meaning()))
}

pub fn bench(mut out: impl Write, bench: &Bench) -> io::Result<()> {
    let (hands, files) = (count(bench.hands, "hand"), count(bench.files, "file"));
    writeln!(
        out,
        "{hands} in {files}, {:.1} MB; medians of {}\n",
        bench.bytes as f64 / 1e6,
        count(bench.runs as u64, "run")
    )?;
    writeln!(out, "{:10}{:>8}{:>10}{:>12}{:>9}{:>9}", "", "threads", "seconds", "hands/s", "MB/s", "x copy")?;
    let mut line = |name: &str, threads: usize, speed: Speed| {
        let rate =
            |rate: Option<f64>| rate.map_or("-".into(), |rate| HumanCount(rate.round() as u64).to_string());
        let (hands, megabytes, ratio) = (
            rate(speed.hands_per_second),
            rate(speed.megabytes_per_second),
            speed.seconds / bench.copy.seconds,
        );
        writeln!(out, "{name:10}{threads:>8}{:>10.3}{hands:>12}{megabytes:>9}{ratio:>9.2}", speed.seconds)
    };
    line("copy", 1, bench.copy)?;
    for at in &bench.results {
        let stages =
            [("  read", at.read), ("  parse", at.parse), ("  replay", at.replay), ("  write", at.write)];
        [("convert", at.convert)]
            .into_iter()
            .chain(stages)
            .chain([("to a zip", at.zip), ("check", at.check)])
            .try_for_each(|(name, speed)| line(name, at.threads, speed))?;
    }
    bench
        .peak_memory_bytes
        .map_or(Ok(()), |bytes| writeln!(out, "\npeak memory: {:.0} MB", bytes as f64 / 1e6))
}
