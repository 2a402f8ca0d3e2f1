//! The command line.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use paipu::batch::bench::BenchOptions;
use paipu::batch::review::ReviewOptions;
use paipu::model::HandId;
use paipu::{Code, Output, Period, Selection, Severity};

const EXIT_STATUS: &str = "Exit status: 0 no errors, 1 some input had errors (the rest was done), 2 the run itself failed, 130 interrupted.";
const REMEMBERED: &str = "OUT remembers its INPUTs: a run covers those of earlier runs too, until --forget.";

/// Converts, checks, replays and reviews archives of mahjong records (tziakcha, Tenhou mjlog, Tenhou JSON, mjai)
#[derive(Parser)]
#[command(version, after_help = EXIT_STATUS)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Convert records into tenhou.net/6 JSON, mjai or training files, with an index and a report
    Convert(Convert),
    /// Run the same checks as convert, and convert nothing
    Check(Check),
    /// Write one web page that replays every hand, offline
    View(View),
    /// Run mjai-reviewer over a player's games; Chinese Official ones with paipu's own engine
    Review(Review),
    /// Print a tenhou.net link for each hand
    Url(Url),
    /// Say what a code of the report means, or list all codes
    Explain {
        /// A code, such as not-held
        code: Option<Code>,
    },
    /// Write a seeded archive of legal tziakcha games
    Synth(Synth),
    /// Measure throughput, beside the time that copying the input takes
    Bench(Bench),
    /// Print shell completions
    Completions {
        /// The shell that they are for
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub struct Reading {
    /// Files, archives (zip, tar, tar.gz, tar.zst, tar.bz2), log databases, folders with any of them, or - for standard input
    #[arg(required = true, value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    /// Threads [default: one for each core]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Show no progress and no summary
    #[arg(short, long)]
    pub quiet: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Selection of whole games (repeats of a flag are alternatives)")]
pub struct Selecting {
    /// Only games with this player, named exactly as in the games
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    player: Vec<String>,
    /// Only this game, by its name in index.csv or by a record's id
    #[arg(long, value_name = "ID", allow_hyphen_values = true)]
    game: Vec<String>,
    /// Only games whose title has this text
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    title: Vec<String>,
    /// Only games from this day, month or year on, such as 2026-03-01, 2026/3/1 or 2026-03
    #[arg(long, value_name = "DATE")]
    since: Vec<Period>,
    /// Only games up to the end of this day, month or year
    #[arg(long, value_name = "DATE")]
    until: Vec<Period>,
}

impl Selecting {
    pub fn selection(&self) -> Selection {
        let mut selection = Selection::default();
        (selection.players, selection.games, selection.titles) =
            (self.player.clone(), self.game.clone(), self.title.clone());
        selection.since = self.since.iter().map(|period| period.first).min();
        selection.until = self.until.iter().map(|period| period.last).max();
        selection
    }
}

#[derive(Args)]
#[command(mut_arg("inputs", |inputs| inputs.required(false)), after_help = REMEMBERED)]
pub struct Convert {
    /// The output folder: new, empty, or from an earlier run, which is then carried on. Or FILE.zip, for all outputs in one archive
    #[arg(short, long, value_name = "OUT")]
    pub out: PathBuf,
    /// What to write, separated by commas. Tenhou JSON: games, hands (one a file), review (cut for Mortal). Events: mjai, training (whole hanchan, gzipped)
    #[arg(long, value_delimiter = ',', default_value = "games,hands,review", value_name = "LIST",
          value_parser = PossibleValuesParser::new(Output::ALL.map(Output::folder)).try_map(|name| name.parse::<Output>()))]
    pub emit: Vec<Output>,
    /// Read and write everything again
    #[arg(long)]
    pub force: bool,
    /// Remove the outputs that no input makes any more
    #[arg(long)]
    pub prune: bool,
    /// Stop covering this INPUT of an earlier run; its outputs stay until --prune
    #[arg(long, value_name = "INPUT")]
    pub forget: Vec<PathBuf>,
    #[command(flatten)]
    pub reading: Reading,
    #[command(flatten)]
    pub selecting: Selecting,
}

#[derive(Args)]
pub struct Check {
    /// Write the violations as CSV to FILE, or to standard output for -
    #[arg(long, value_name = "FILE")]
    pub report: Option<PathBuf>,
    /// Print each violation as one JSON object on a line
    #[arg(long, conflicts_with = "report")]
    pub json: bool,
    /// Fail on warnings too, and if there is no hand at all
    #[arg(long)]
    pub strict: bool,
    /// Neither show these codes nor fail on them; separated by commas
    #[arg(long, value_delimiter = ',', value_name = "CODES")]
    pub allow: Vec<Code>,
    /// Show only violations of this severity or worse; the exit status does not depend on it
    #[arg(long, value_name = "LEVEL",
          value_parser = PossibleValuesParser::new(Severity::ALL.map(Severity::name)).try_map(|name| name.parse::<Severity>()))]
    pub severity: Option<Severity>,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Args)]
#[command(
    after_help = "--player also brings the engine's advice on that player's Chinese Official decisions."
)]
pub struct View {
    /// The page to write: a new file, or an earlier page
    #[arg(short, long, value_name = "FILE.html")]
    pub out: PathBuf,
    #[command(flatten)]
    pub reading: Reading,
    #[command(flatten)]
    pub selecting: Selecting,
}

#[derive(Args)]
#[command(mut_arg("player", |player| player.required(true).help("The player to review, named exactly as in the games")))]
pub struct Review {
    /// The folder that convert wrote
    pub out: PathBuf,
    /// The mjai-reviewer program
    #[arg(long, value_name = "PATH", default_value = "mjai-reviewer")]
    pub reviewer: PathBuf,
    /// Reviews to run at once; engines are heavy
    #[arg(short, long, value_name = "N", default_value = "1")]
    pub jobs: NonZeroUsize,
    /// Give up on one review after this long
    #[arg(long, value_name = "SECONDS", default_value_t = ReviewOptions::DEFAULT_TIMEOUT_SECONDS, value_parser = clap::value_parser!(u64).range(1..))]
    pub timeout: u64,
    /// Review again what was reviewed already
    #[arg(long)]
    pub force: bool,
    /// With `-e mortal`: cut Chinese Official hands where Mortal would stop, for an engine that fails on whole ones
    #[arg(long)]
    pub no_relay: bool,
    /// Show no progress and no summary
    #[arg(short, long)]
    pub quiet: bool,
    /// Passed on to mjai-reviewer, such as --json. Riichi games need an engine, such as: -e mortal
    #[arg(last = true, value_name = "ARGS")]
    pub arguments: Vec<OsString>,
    #[command(flatten)]
    pub selecting: Selecting,
}

#[derive(Args)]
pub struct Url {
    /// Files, archives, folders or -, as for convert
    #[arg(required = true, value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    /// Link to the editor (tenhou.net/6), not the viewer (tenhou.net/5)
    #[arg(long)]
    pub editor: bool,
    /// Only this hand, such as E2, or S4.1 with one honba
    #[arg(long, value_name = "HAND")]
    pub hand: Option<HandId>,
    #[command(flatten)]
    pub selecting: Selecting,
}

#[derive(Args)]
pub struct Synth {
    /// The folder to write into, a file for each hand
    #[arg(short, long, value_name = "DIR")]
    pub out: PathBuf,
    /// How many games, of 16 hands each
    #[arg(long, value_name = "N", default_value_t = 10)]
    pub games: u64,
    /// The same seed gives the same games
    #[arg(long, value_name = "S", default_value_t = 1)]
    pub seed: u64,
}

#[derive(Args)]
pub struct Bench {
    /// What to measure: any one INPUT of convert [default: a synthetic folder]
    pub input: Option<PathBuf>,
    /// The size of the synthetic archive, rounded up to whole games
    #[arg(long, value_name = "N", default_value_t = BenchOptions::default().hands, conflicts_with = "input")]
    pub hands: u64,
    /// The thread count to measure beside one thread [default: one for each core]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// How many runs to take the median of
    #[arg(long, value_name = "N", default_value_t = BenchOptions::default().runs)]
    pub runs: NonZeroUsize,
    /// Print JSON, not a table
    #[arg(long)]
    pub json: bool,
}
