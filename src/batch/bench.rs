//! Measures throughput on an archive, beside the time that plainly copying it takes.

use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Instant;

use rayon::prelude::*;
use serde::Serialize;

use super::check::{Report, check};
use super::error::{IoContext, Result};
use super::folder::convert;
use super::observer::{Observer, keep_going};
use super::options::ConvertOptions;
use super::pipeline::{Source, WAVE_BLOCKS, waves, with_workers};
use super::summary::Summary;
use super::synthetic::synthesize;
use super::walk::{Input, Listing, PipeCopy};
use crate::formats::text::{self, Block};
use crate::synth;

/// The options of [`bench()`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BenchOptions {
    /// Any input of [`convert`]. Without one, a synthetic archive of `hands` is measured.
    pub input: Option<PathBuf>,
    /// The size of the synthetic archive.
    pub hands: u64,
    /// The thread count to measure beside one thread; one for each core by default.
    pub jobs: Option<NonZeroUsize>,
    /// How many runs to take the median of.
    pub runs: NonZeroUsize,
}

impl Default for BenchOptions {
    fn default() -> Self {
        Self { input: None, hands: 8000, jobs: None, runs: NonZeroUsize::MIN.saturating_add(2) }
    }
}

/// Every time is the median of the runs.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Bench {
    /// The archive's files.
    pub files: u64,
    /// Their size on disk.
    pub bytes: u64,
    /// Their sound hands.
    pub hands: u64,
    /// How many runs there were.
    pub runs: usize,
    /// Copying each file on one thread, as `cp -r` does.
    pub copy: Speed,
    /// At one thread, and at the count that was asked for.
    pub results: Vec<AtThreads>,
    /// Of this process, where the system tells it.
    pub peak_memory_bytes: Option<u64>,
}

/// The times at one thread count. Each stage is the time that it adds to a run of the stages before it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct AtThreads {
    /// The thread count.
    pub threads: usize,
    /// A whole conversion into a new folder.
    pub convert: Speed,
    /// A whole conversion into a zip.
    pub zip: Speed,
    /// A whole check.
    pub check: Speed,
    /// The stage that lists, reads and unpacks the files.
    pub read: Speed,
    /// The stage that parses JSON or XML.
    pub parse: Speed,
    /// The stage that replays, checks and groups.
    pub replay: Speed,
    /// The stage that makes and writes the outputs.
    pub write: Speed,
}

/// A time, and the throughput that it means.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Speed {
    /// Wall time.
    pub seconds: f64,
    /// `None` if the time is too short to measure.
    pub hands_per_second: Option<f64>,
    /// Of input; `None` likewise.
    pub megabytes_per_second: Option<f64>,
}

/// Passes on only whether to stop: drawing progress would be measured too.
struct Quietly<'a>(&'a dyn Observer);

impl Observer for Quietly<'_> {
    fn is_cancelled(&self) -> bool {
        self.0.is_cancelled()
    }
}

/// Works in a scratch folder under the system's temporary one, and removes it.
pub fn bench(options: &BenchOptions, observer: &dyn Observer) -> Result<Bench> {
    let observer = &Quietly(observer);
    let scratch = tempfile::Builder::new().prefix("paipu-bench-").tempdir().writing(&std::env::temp_dir())?;
    let input = measured_input(options, scratch.path(), observer)?;
    let check_with = |jobs| check(&[&input], Report::Csv(&mut std::io::sink()), jobs, observer);
    // This warms the cache as well.
    let Summary { files, bytes, hands, .. } = check_with(options.jobs)?;
    let speed = |seconds: f64| {
        let rate = |amount: f64| (seconds > 0.0).then(|| amount / seconds);
        Speed {
            seconds: seconds.max(0.0),
            hands_per_second: rate(hands as f64),
            megabytes_per_second: rate(bytes as f64 / 1e6),
        }
    };

    let mut thread_counts =
        vec![1, with_workers(options.jobs, observer, |_| Ok(rayon::current_num_threads()))?];
    thread_counts.dedup();
    let (mut copies, mut samples) = (Vec::new(), vec![[const { Vec::new() }; 5]; thread_counts.len()]);
    // Nothing is removed between runs: a file system is slow to make files just after it has removed some.
    for run in 0..options.runs.get() {
        copies.push(time(|| copy(&input, &scratch.path().join(format!("copy-{run}")), observer))?);
        for (&threads, [read, parsed, checked, converted, zipped]) in thread_counts.iter().zip(&mut samples) {
            let jobs = NonZeroUsize::new(threads);
            let (out, options) = (
                scratch.path().join(format!("out-{run}-{threads}")),
                ConvertOptions { jobs, ..Default::default() },
            );
            read.push(time(|| each_block(&input, jobs, observer, |_| ()))?);
            parsed.push(time(|| each_block(&input, jobs, observer, text::parse_only))?);
            checked.push(time(|| check_with(jobs))?);
            converted.push(time(|| convert(&[&input], &out, &options, observer))?);
            zipped.push(time(|| convert(&[&input], scratch.path().join("out.zip"), &options, observer))?);
        }
    }
    let results = thread_counts.into_iter().zip(samples).map(|(threads, samples)| {
        let [read, parsed, checked, converted, zipped] = samples.map(median);
        AtThreads {
            threads,
            convert: speed(converted),
            zip: speed(zipped),
            check: speed(checked),
            read: speed(read),
            parse: speed(parsed - read),
            replay: speed(checked - parsed),
            write: speed(converted - checked),
        }
    });
    let (copy, results) = (speed(median(copies)), results.collect());
    Ok(Bench {
        files,
        bytes,
        hands,
        runs: options.runs.get(),
        copy,
        results,
        peak_memory_bytes: peak_memory(),
    })
}

/// The input as a path that can be read many times.
fn measured_input(options: &BenchOptions, scratch: &Path, observer: &dyn Observer) -> Result<PathBuf> {
    let own = scratch.join("input");
    match &options.input {
        Some(input) if !Input::named(input)?.is_pipe() => return Ok(input.clone()),
        Some(pipe) => _ = fs::copy(&PipeCopy::read(pipe, observer)?.path, &own).writing(&own)?,
        None => {
            _ = synthesize(&own, options.hands.div_ceil(synth::HANDS_PER_GAME.into()).max(1), 1, observer)?
        }
    }
    Ok(own)
}

fn time<T>(work: impl FnOnce() -> Result<T>) -> Result<f64> {
    let started = Instant::now();
    work().map(|_| started.elapsed().as_secs_f64())
}

fn median(mut seconds: Vec<f64>) -> f64 {
    seconds.sort_by(f64::total_cmp);
    f64::midpoint(seconds[(seconds.len() - 1) / 2], seconds[seconds.len() / 2])
}

fn each_block(
    input: &Path,
    jobs: Option<NonZeroUsize>,
    observer: &dyn Observer,
    visit: fn(&Block),
) -> Result<()> {
    with_workers(jobs, observer, |_| {
        let listing = Listing::walk(vec![Input::named(input)?], None, observer)?;
        let read = |file| {
            let mut blocks = listing.blocks(file).into_iter().flatten().peekable();
            while blocks.peek().is_some() {
                blocks.by_ref().take(WAVE_BLOCKS).collect::<Vec<_>>().par_iter().for_each(visit);
            }
            keep_going(observer)
        };
        waves(&listing).try_for_each(|wave| wave.into_par_iter().try_for_each(read))
    })
}

fn copy(input: &Path, target: &Path, observer: &dyn Observer) -> Result<()> {
    let inputs = vec![Input::named(input)?];
    let listing = with_workers(Some(NonZeroUsize::MIN), observer, |_| Listing::walk(inputs, None, observer))?;
    let mut made = PathBuf::new();
    for (path, below, _) in listing.files_on_disk() {
        keep_going(observer)?;
        let copy = target.join(below);
        if let Some(folder) = copy.parent().filter(|folder| *folder != made) {
            fs::create_dir_all(folder).writing(folder)?;
            made = folder.into();
        }
        match fs::copy(path, &copy) {
            Err(error) if error.kind() == std::io::ErrorKind::PermissionDenied => {}
            other => _ = other.writing(&copy)?,
        }
    }
    Ok(())
}

fn peak_memory() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.trim().strip_suffix(" kB")?;
    Some(kilobytes.parse::<u64>().ok()? * 1024)
}
