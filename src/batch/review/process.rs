//! One run of mjai-reviewer: no shell, no browser, and a limit on its time.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::{self, Path};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use super::{Outcome, ReviewOptions};
use crate::batch::error::{Error, IoContext, Result};
use crate::batch::observer::{Observer, keep_going};
use crate::model::Seat;

const POLL: Duration = Duration::from_millis(10);
/// The error stands at the end of a long progress log.
const LOG_TAIL_BYTES: u64 = 64 << 10;
const ERROR_CHARS: usize = 2000;

pub fn refuse_own_arguments(arguments: &[OsString]) -> Result<()> {
    const OURS: [&str; 13] = [
        "-i",
        "--in-file",
        "-t",
        "--tenhou-id",
        "-u",
        "--url",
        "-o",
        "--out-file",
        "-a",
        "--player-id",
        "-n",
        "--player-name",
        "--no-review",
    ];
    let mut names = arguments.iter().filter_map(|argument| argument.to_str()?.split('=').next());
    names.find(|name| OURS.contains(name)).map_or(Ok(()), |name| Err(Error::ReviewerArgument(name.into())))
}

/// `None` once `report` is written; else what went wrong.
pub fn run(
    options: &ReviewOptions,
    input: &Path,
    seat: Seat,
    report: &Path,
    log: &Path,
    observer: &dyn Observer,
) -> Result<Option<(Outcome, String)>> {
    let mut command = Command::new(&options.reviewer);
    // An absolute path cannot be taken for an option.
    command
        .arg("-i")
        .arg(path::absolute(input).reading(input)?)
        .arg("-o")
        .arg(path::absolute(report).writing(report)?);
    command.arg("-a").arg(seat.index().to_string());
    command.args((!options.arguments.iter().any(|argument| argument == "--no-open")).then_some("--no-open"));
    command
        .args(&options.arguments)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(File::create(log).writing(log)?);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let mut child = Running(
        command.spawn().map_err(|source| Error::NoReviewer { path: options.reviewer.clone(), source })?,
    );

    let started = Instant::now();
    let status = loop {
        keep_going(observer)?;
        if let Some(status) = child.0.try_wait().reading(&options.reviewer)? {
            break status;
        }
        if started.elapsed() > options.timeout {
            return Ok(Some((
                Outcome::TimedOut,
                format!("timed out after {} s", options.timeout.as_secs_f64()),
            )));
        }
        std::thread::sleep(POLL);
    };
    let error = match (status.success(), report.is_file()) {
        (true, true) => None,
        (true, false) => Some("the reviewer wrote no report".to_owned()),
        (false, _) => Some(
            own_error(log)
                .filter(|said| !said.is_empty())
                .unwrap_or_else(|| format!("the reviewer ended with {status}")),
        ),
    };
    fs::remove_file(log).writing(log)?;
    Ok(error.map(|error| (Outcome::Failed, error)))
}

/// Ends the reviewer when dropped, and the engine that it started.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        if matches!(self.0.try_wait(), Ok(Some(_))) {
            return;
        }
        // Each of these fails only if the process has ended meanwhile.
        #[cfg(unix)]
        let _ = rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.0),
            rustix::process::Signal::KILL,
        );
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// What the reviewer and its engine said, less the progress lines, which start with the time of day.
fn own_error(log: &Path) -> Option<String> {
    let mut file = File::open(log).ok()?;
    file.seek(SeekFrom::Start(file.metadata().ok()?.len().saturating_sub(LOG_TAIL_BYTES))).ok()?;
    let mut bytes = Vec::new();
    file.take(LOG_TAIL_BYTES).read_to_end(&mut bytes).ok()?;
    let is_progress =
        |line: &str| matches!(line.as_bytes(), [b'0'..=b'2', b'0'..=b'9', b':', _, _, b':', ..]);
    let text = String::from_utf8_lossy(&bytes);
    let said = text
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty() && !is_progress(line))
        .collect::<Vec<_>>()
        .join(" | ");
    Some(said[said.char_indices().nth_back(ERROR_CHARS).map_or(0, |(start, _)| start)..].to_owned())
}
