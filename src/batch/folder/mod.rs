//! `convert`: the pipeline with files as its source, and an output folder as its sink.
//!
//! What happens to a path is decided in [`decide`] alone. The other modules find out what it needs to know,
//! and do what it says.

mod decide;
mod disk;
mod inputs;
mod matching;
mod other_kinds;
mod piped;
mod sink;
mod staging;
mod sweep;
mod unnamed_inputs;
mod update;

use std::path::Path;

use disk::Disk;
use inputs::Coverage;
use sink::FolderSink;

use super::archives::KnownContents;
use super::error::{Error, IoContext, Result};
use super::file_system::remove_any;
use super::observer::Observer;
use super::options::ConvertOptions;
use super::out_dir::{OutDir, is_output_folder};
use super::pipeline::{self, Archive, Cache, Source, Workers, with_workers};
use super::store::{Store, Syncing};
use super::summary::Summary;
use super::walk::Input;
use super::zip_out::{self, is_zip_output};

const CACHE: &str = "records";

/// Inputs up to this size are converted in a moment, and as a rule in one wave.
const SHORT_RUN_BYTES: u64 = 256 << 10;

/// Converts files and folders into `out`, doing only what an earlier run there has not done. The run covers
/// the inputs of earlier runs too, until [`ConvertOptions::forget`] names them.
///
/// An input may also be a zip, a tar, a log database, a pipe, or `-` for standard input. If `out`
/// [ends in `.zip`](is_zip_output), the outputs go into that one file, which is made anew each time.
///
/// Bad input is no failure: it shows in the summary and in `report.csv`.
pub fn convert(
    inputs: &[impl AsRef<Path>],
    out: impl AsRef<Path>,
    options: &ConvertOptions,
    observer: &dyn Observer,
) -> Result<Summary> {
    let root = out.as_ref();
    let named = Input::all_named(inputs)?;
    if is_zip_output(root) {
        return zip_out::convert(named, root, options, observer);
    }
    OutDir::refuse_foreign(root)?;
    let named = Input::read_pipes(named, observer)?;
    with_workers(options.jobs, observer, |workers| {
        // A run that cannot start must not leave a new folder behind.
        let is_new = !is_output_folder(root);
        let mut coverage = is_new.then(|| Coverage::new(&named, &[], options, root, observer)).transpose()?;
        let syncing = match &coverage {
            Some(coverage) if coverage.listing.total_size() <= SHORT_RUN_BYTES => Syncing::AtClose,
            _ => Syncing::AsItGrows,
        };
        let out = OutDir::open(root, "convert")?;
        let mut attempt = || {
            let store = Store::open_with(&out, syncing, observer)?;
            if options.force {
                let cache = out.state(CACHE);
                remove_any(&cache).writing(&cache)?;
                KnownContents::discard(&out)?;
            }
            let coverage = match &mut coverage {
                Some(coverage) => coverage,
                None => {
                    let earlier = unnamed_inputs::earlier_inputs(&store, &named, options, root)?;
                    coverage.insert(Coverage::new(&named, &earlier, options, root, observer)?)
                }
            };
            coverage.listing.save_contents(&out)?;
            if named.iter().any(Input::is_pipe) {
                // Which copies are needed shows only once they are read. The cache spares a second reading.
                let archive = Archive::read(&coverage.listing, open_cache(&out, options)?, workers)?;
                let outdated = piped::keep_new_pipes(&coverage.listing, &archive, &out)?;
                drop(archive);
                coverage.listing.leave_out(&outdated);
            }
            let summary = fill(&out, &store, coverage, options, workers)?;
            store.close().map(|()| summary)
        };
        // The cache may be damaged, and the store too.
        for _ in 0..2 {
            match attempt() {
                Err(Error::DamagedState(path)) => Store::discard(&path)?,
                result => return result,
            }
        }
        attempt()
    })
}

fn open_cache(out: &OutDir, options: &ConvertOptions) -> Result<Cache> {
    Cache::open(out.state_file(CACHE)?, options.emit)
}

fn fill(
    out: &OutDir,
    store: &Store,
    coverage: &Coverage,
    options: &ConvertOptions,
    workers: Workers,
) -> Result<Summary> {
    let disk = Disk::new(out, store.verified_at()?);
    let mut sink = FolderSink::new(&disk, store, coverage, options)?;
    let summary = pipeline::run(&coverage.listing, open_cache(out, options)?, &mut sink, workers)?;
    sink.finish(coverage.listing.add_to(summary))
}
