//! One run of mjai-reviewer: no shell reads its arguments, no browser opens, and its time is limited.

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{self, Path};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use super::setup::{Relay, Setup};
use super::{LOG_VARIABLE, MORTAL_VARIABLE, Outcome, ReviewOptions};
use crate::batch::error::{Error, IoContext, Result};
use crate::batch::observer::{Observer, keep_going};
use crate::model::Seat;

const POLL: Duration = Duration::from_millis(10);
const ERROR_CHARS: usize = 2000;
/// The status with which mjai-reviewer refuses its command line.
const USAGE_STATUS: i32 = 2;
/// What it says, with the usual status of a failure, when the engine's paths are wrong.
const NO_ENGINE: [&str; 2] = ["failed to canonicalize", "failed to spawn engine"];

/// The scratch files of one review.
pub struct Files<'a> {
    pub log: &'a Path,
    pub report: &'a Path,
    pub messages: &'a Path,
}

/// `None` once the report is written; else what went wrong.
pub fn run(
    options: &ReviewOptions,
    setup: &Setup,
    relay: Option<&Relay>,
    seat: Seat,
    Files { log, report, messages }: Files,
    observer: &dyn Observer,
) -> Result<Option<(Outcome, String)>> {
    let mut command = Command::new(&options.reviewer);
    // An absolute path cannot be taken for an option.
    let log = path::absolute(log).reading(log)?;
    command.arg("-i").arg(&log).env(LOG_VARIABLE, &log);
    command.arg("-o").arg(path::absolute(report).writing(report)?);
    command.arg("-a").arg(seat.index().to_string());
    match relay {
        Some(relay) => command.args(&relay.arguments).env(MORTAL_VARIABLE, &relay.mortal),
        None => command.args(&setup.arguments).env_remove(MORTAL_VARIABLE),
    };
    // A backtrace would bury the error.
    command.env("RUST_BACKTRACE", "0").env("RUST_LIB_BACKTRACE", "0");
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(File::create(messages).writing(messages)?);

    let started = Instant::now();
    let mut running = Running::start(command, options.timeout)?;
    let status = loop {
        keep_going(observer)?;
        let status = running.reviewer.try_wait().reading(&options.reviewer)?;
        if started.elapsed() > options.timeout {
            // Without a code it has not ended by itself, but by the guard.
            break status.filter(|status| status.code().is_some());
        } else if status.is_some() {
            break status;
        }
        std::thread::sleep(POLL);
    };
    drop(running);

    let said = last_words(messages).reading(messages)?;
    fs::remove_file(messages).writing(messages)?;
    let Some(status) = status else {
        let (seconds, joint) = (options.timeout.as_secs_f64(), if said.is_empty() { "" } else { ": " });
        return Ok(Some((Outcome::TimedOut, format!("timed out after {seconds} s{joint}{said}"))));
    };
    let is_refused = status.code() == Some(USAGE_STATUS) && said.starts_with("error:");
    let error = match status.success() {
        true if report.is_file() => return Ok(None),
        true => "the reviewer wrote no report".to_owned(),
        false if is_refused || NO_ENGINE.iter().any(|words| said.contains(words)) => {
            // The usage line that follows would list the arguments that paipu gives.
            return Err(Error::ReviewerUsage(said.split(" | Usage:").next().unwrap_or_default().into()));
        }
        false if said.is_empty() => format!("the reviewer ended with {status}"),
        false => said,
    };
    let hint = if relay.is_some() {
        "; if the engine is not built on Mortal's libriichi, add --no-relay"
    } else {
        ""
    };
    Ok(Some((Outcome::Failed, error + hint)))
}

/// Ends the reviewer when dropped, and the engine that it started.
struct Running {
    reviewer: Child,
    _guard: Guard,
}

impl Running {
    fn start(mut command: Command, timeout: Duration) -> Result<Self> {
        let guard = Guard::over(&mut command, timeout).reading(Path::new(Guard::SHELL))?;
        let reviewer = command
            .spawn()
            .map_err(|source| Error::NoReviewer { path: command.get_program().into(), source })?;
        Ok(Self { reviewer, _guard: guard })
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // Each of these fails only if the process has ended meanwhile.
        let _ = self.reviewer.kill();
        let _ = self.reviewer.wait();
    }
}

/// A process that leads the reviewer's process group, and ends the group when paipu cannot: at once if paipu
/// dies, which closes the guard's input, and just after the timeout if paipu is suspended.
struct Guard(#[cfg(unix)] Child);

impl Guard {
    const SHELL: &str = "/bin/sh";

    #[cfg(unix)]
    fn over(reviewer: &mut Command, timeout: Duration) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;
        const SCRIPT: &str = r#"trap '' HUP; { sleep "$1" && kill -s KILL 0; } & read -r _; kill -s KILL 0"#;
        let mut command = Command::new(Self::SHELL);
        command.args(["-c", SCRIPT, "paipu-guard"]).arg(timeout.as_secs().saturating_add(1).to_string());
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let guard = command.process_group(0).spawn()?;
        reviewer.process_group(guard.id().cast_signed());
        Ok(Self(guard))
    }

    #[cfg(not(unix))]
    fn over(_: &mut Command, _: Duration) -> io::Result<Self> {
        Ok(Self())
    }
}

#[cfg(unix)]
impl Drop for Guard {
    fn drop(&mut self) {
        use rustix::process::{Pid, Signal, kill_process_group};
        // Until the guard is waited for, no other group can have its id.
        let _ = kill_process_group(Pid::from_child(&self.0), Signal::KILL);
        let _ = self.0.wait();
    }
}

/// The end of what the reviewer and its engine said, on one line and less the reviewer's progress.
fn last_words(messages: &Path) -> io::Result<String> {
    // akochan's progress messages go on in a second line, which is indented as the reviewer's source is.
    const CONTINUED: &str = "                ";
    let (mut said, mut is_progress) = (VecDeque::new(), false);
    for line in BufReader::new(File::open(messages)?).split(b'\n') {
        let line = line?;
        let line = String::from_utf8_lossy(&line);
        is_progress = starts_progress(&line) || (is_progress && line.starts_with(CONTINUED));
        if !is_progress && !line.trim().is_empty() {
            said.extend(if said.is_empty() { "" } else { " | " }.chars().chain(line.trim().chars()));
            said.drain(..said.len().saturating_sub(ERROR_CHARS));
        }
    }
    Ok(said.into_iter().collect())
}

/// The reviewer's progress starts with the time of day and a place in its source: `12:00:00.1 src/main.rs:1`.
fn starts_progress(line: &str) -> bool {
    matches!(line.as_bytes(), [b'0'..=b'2', b'0'..=b'9', b':', _, _, b':', ..])
        && line.split_whitespace().nth(1).is_some_and(|place| place.contains(".rs:"))
}
