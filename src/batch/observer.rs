//! How a caller follows a run, and stops it.

use std::path::Path;

use super::error::{Error, Result};

/// What a run is busy with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Looking for files; no total is known yet.
    Listing,
    /// Reading and checking them, counted in bytes.
    Reading,
    /// Writing outputs, counted in hands.
    Writing,
    /// The rows of the report follow; no total is known.
    Reporting,
    /// Running the reviewer, counted in files.
    Reviewing,
    /// Ranking a player's moves for the page, counted in hands.
    Advising,
}

/// Follows a run, and may stop it.
pub trait Observer: Sync {
    /// A stage begins, with so much to do.
    fn start(&self, _stage: Stage, _total: u64) {}

    /// So much more of the stage is done.
    fn advance(&self, _done: u64) {}

    /// A review has replaced a `reviews.csv` that may have been edited, and has put that one at this path.
    fn table_put_aside(&self, _path: &Path) {}

    /// Once this is true, the run soon ends with [`Error::Interrupted`].
    fn is_cancelled(&self) -> bool {
        false
    }
}

/// Observes nothing.
pub struct Silent;

impl Observer for Silent {}

pub fn keep_going(observer: &dyn Observer) -> Result<()> {
    if observer.is_cancelled() { Err(Error::Interrupted) } else { Ok(()) }
}
