//! `convert` into one zip: the tree that a new output folder would get, less its state.

mod earlier;
mod sink;
mod writer;

use std::path::Path;

pub use earlier::is_marked_as_ours;
use sink::ZipSink;

use super::error::{Error, IoContext, Result};
use super::observer::{Observer, keep_going};
use super::options::ConvertOptions;
use super::pipeline::{self, Cache, with_workers};
use super::replacement::Replacement;
use super::summary::Summary;
use super::walk::{Input, Listing};

/// Whether [`convert`](super::convert) writes a zip to that path: it ends in `.zip`, and is no folder.
pub fn is_zip_output(out: &Path) -> bool {
    out.as_os_str().as_encoded_bytes().to_ascii_lowercase().ends_with(b".zip") && !out.is_dir()
}

pub fn convert(
    inputs: Vec<Input>,
    out: &Path,
    options: &ConvertOptions,
    observer: &dyn Observer,
) -> Result<Summary> {
    if inputs.is_empty() || !options.forget.is_empty() {
        return Err(Error::ZipRemembersNothing(out.into()));
    }
    earlier::refuse_foreign(out)?;
    with_workers(options.jobs, observer, |workers| {
        let listing = Listing::walk(inputs, None, observer)?;
        if listing.contains(out) {
            return Err(Error::ZipIsInput(out.into()));
        }
        let draft = Replacement::start(out)?;
        let mut sink = ZipSink::new(&draft, out, &options.selection).writing(out)?;
        let summary = pipeline::run(&listing, Cache::temporary(options.emit)?, &mut sink, workers)?;
        let summary = sink.finish(listing.add_to(summary)).writing(out)?;
        keep_going(observer)?;
        if summary.violations.keys().any(|code| code.hides_records()) {
            earlier::refuse_to_shrink(out, &draft.draft_path)?;
        }
        // A run can take minutes.
        earlier::refuse_foreign(out)?;
        draft.put_in_place()?;
        Ok(summary)
    })
}
