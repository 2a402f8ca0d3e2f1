//! `paipu-engine`: the Chinese Official engine, as mjai-reviewer expects Mortal to behave.

mod recorded;
mod relay;
mod reply;
mod session;

use std::io::{self, BufRead, Read, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use paipu::batch::review::{LOG_VARIABLE, MORTAL_VARIABLE};
use paipu::model::McrRules;
use recorded::Log;
use serde_json::json;
use session::{Refusal, Session};

/// No event comes near this length.
const LONGEST_LINE: u64 = 1 << 16;

/// Advises one seat of a Chinese Official game.
///
/// It reads one mjai event a line, and answers each with a line: its move, and the value of every other one.
/// Run it as `mjai-reviewer -e mortal --mortal-exe "$(which paipu-engine)" --mortal-cfg ANY_FILE`, or let
/// `paipu review` do that. If the variable PAIPU_LOG names the reviewer's log,
/// the flowers, false wins and minimum are taken from there.
#[derive(Parser)]
#[command(name = "paipu-engine", version)]
struct Arguments {
    /// The seat to advise, from 0 to 3
    #[arg(value_parser = clap::value_parser!(u8).range(0..4))]
    seat: u8,
    /// The fewest fan that win
    #[arg(long, value_name = "FAN", default_value_t = McrRules::default().minimum_fan)]
    minimum_fan: u16,
    /// The game is played without flowers, so that its 84th draw is known to be the last
    #[arg(long)]
    no_flowers: bool,
}

fn main() -> ExitCode {
    match run(&Arguments::parse()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("paipu-engine: {error}");
            ExitCode::from(2)
        }
    }
}

/// Says whether all went well.
fn run(&Arguments { seat, minimum_fan, no_flowers }: &Arguments) -> io::Result<bool> {
    let path_in = |variable| std::env::var_os(variable).filter(|path| !path.is_empty()).map(PathBuf::from);
    let read = |path: PathBuf| {
        let explain =
            |reason| format!("cannot read {}, which {LOG_VARIABLE} names: {reason}", path.display());
        Log::read(&path).map_err(explain).map_err(io::Error::other)
    };
    match (path_in(LOG_VARIABLE).map(read).transpose()?, path_in(MORTAL_VARIABLE)) {
        (Some(log), Some(mortal)) => Ok(relay::run(&mortal, seat.into(), log)?.success()),
        (None, Some(_)) => Err(io::Error::other(format!("{MORTAL_VARIABLE} needs {LOG_VARIABLE}"))),
        (log, None) => {
            let rules = McrRules { minimum_fan, has_flowers: !no_flowers, ..McrRules::default() };
            let session = Session::new(seat.into(), rules, log.filter(Log::is_whole));
            serve(session, io::stdin().lock(), io::stdout().lock())
        }
    }
}

/// Answers every line, and says whether all were sound. A bad line leaves the table as it was.
fn serve(mut session: Session, mut input: impl BufRead, mut output: impl Write) -> io::Result<bool> {
    let (mut line, mut all_sound) = (Vec::new(), true);
    for number in 1_u64.. {
        line.clear();
        let length = input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line)?;
        if length == 0 {
            break;
        }
        let answer = if length as u64 == LONGEST_LINE && !line.ends_with(b"\n") {
            input.skip_until(b'\n')?;
            Err(Refusal::TooLong)
        } else if line.trim_ascii().is_empty() {
            continue;
        } else {
            session.answer(line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line))
        };
        let answer = answer.unwrap_or_else(|refusal| {
            all_sound = false;
            let message = format!("line {number}: {refusal}");
            eprintln!("paipu-engine: {message}");
            json!({"type": "error", "message": message})
        });
        output.write_all(format!("{answer}\n").as_bytes())?;
        output.flush()?;
    }
    writeln!(output, "{}", session.summary())?;
    Ok(all_sound)
}
