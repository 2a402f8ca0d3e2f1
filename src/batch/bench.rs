//! Measures throughput on an archive, beside the time that plainly copying it takes.

use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Instant;

use rayon::prelude::*;
use serde::Serialize;

use super::archive::WAVE_BLOCKS;
use super::error::{IoContext, Result};
use super::walk::Listing;
use super::{
    ConvertOptions, Observer, Report, Summary, check, convert, keep_going, scan, synthesize, thread_pool,
};
use crate::formats::text::{self, Block};
use crate::synth;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BenchOptions {
    /// Without one, a synthetic archive of `hands` is measured.
    pub input: Option<PathBuf>,
    pub hands: u64,
    /// The thread count to measure beside one thread; one for each core by default.
    pub jobs: Option<NonZeroUsize>,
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
    pub files: u64,
    pub bytes: u64,
    pub hands: u64,
    pub runs: usize,
    /// Copying each file on one thread, as `cp -r` does.
    pub copy: Speed,
    pub results: Vec<AtThreads>,
    /// Of this process, where the system tells it.
    pub peak_memory_bytes: Option<u64>,
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct AtThreads {
    pub threads: usize,
    pub convert: Speed,
    pub check: Speed,
    /// Each stage is the time that it adds to a run of the stages before it.
    pub read: Speed,
    pub parse: Speed,
    pub replay: Speed,
    pub write: Speed,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Speed {
    pub seconds: f64,
    /// `None` if the time is too short to measure.
    pub hands_per_second: Option<f64>,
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
    let input = options.input.clone().unwrap_or_else(|| scratch.path().join("input"));
    if options.input.is_none() {
        synthesize(&input, options.hands.div_ceil(synth::HANDS_PER_GAME.into()).max(1), 1, observer)?;
    }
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

    let mut thread_counts = vec![1, thread_pool(options.jobs)?.current_num_threads()];
    thread_counts.dedup();
    let (mut copies, mut samples) = (Vec::new(), vec![[const { Vec::new() }; 4]; thread_counts.len()]);
    // Nothing is removed between runs: a file system is slow to make files just after it has removed some.
    for run in 0..options.runs.get() {
        copies.push(time(|| copy(&input, &scratch.path().join(format!("copy-{run}")), observer))?);
        for (&threads, [read, parsed, checked, converted]) in thread_counts.iter().zip(&mut samples) {
            let jobs = NonZeroUsize::new(threads);
            let (out, options) = (
                scratch.path().join(format!("out-{run}-{threads}")),
                ConvertOptions { jobs, ..Default::default() },
            );
            read.push(time(|| each_block(&input, jobs, observer, |_| ()))?);
            parsed.push(time(|| each_block(&input, jobs, observer, text::parse_only))?);
            checked.push(time(|| check_with(jobs))?);
            converted.push(time(|| convert(&[&input], &out, &options, observer))?);
        }
    }
    let results = thread_counts.into_iter().zip(samples).map(|(threads, samples)| {
        let [read, parsed, checked, converted] = samples.map(median);
        AtThreads {
            threads,
            convert: speed(converted),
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
    thread_pool(jobs)?.install(|| {
        let listing = Listing::walk(&[input], None, observer)?;
        listing.sources.par_iter().try_for_each(|source| {
            let mut blocks = scan::open(source, &listing.path(source)).into_iter().flatten().peekable();
            while blocks.peek().is_some() {
                blocks.by_ref().take(WAVE_BLOCKS).collect::<Vec<_>>().par_iter().for_each(visit);
            }
            keep_going(observer)
        })
    })
}

fn copy(input: &Path, target: &Path, observer: &dyn Observer) -> Result<()> {
    let listing =
        thread_pool(Some(NonZeroUsize::MIN))?.install(|| Listing::walk(&[input], None, observer))?;
    let mut made = PathBuf::new();
    for source in listing.sources.iter().filter(|source| source.problem.is_none()) {
        keep_going(observer)?;
        let copy = target.join(&*source.path_below_input());
        if let Some(folder) = copy.parent().filter(|folder| *folder != made) {
            fs::create_dir_all(folder).writing(folder)?;
            made = folder.into();
        }
        match fs::copy(listing.path(source), &copy) {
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
