//! The threads of a run.

use std::num::NonZeroUsize;

use rayon::prelude::*;

use crate::batch::error::{Error, Result};
use crate::batch::observer::{Observer, Silent, keep_going};

/// Shares work among threads, or does it on the calling one, until the observer stops the run.
#[derive(Clone, Copy)]
pub struct Workers<'a> {
    pub observer: &'a dyn Observer,
    is_parallel: bool,
}

/// Runs `work` with a pool of `jobs` threads, or of one for each core.
pub fn with_workers<T: Send>(
    jobs: Option<NonZeroUsize>,
    observer: &dyn Observer,
    work: impl FnOnce(Workers) -> Result<T> + Send,
) -> Result<T> {
    let builder = rayon::ThreadPoolBuilder::new().num_threads(jobs.map_or(0, NonZeroUsize::get));
    let pool = builder.build().map_err(|error| Error::Threads(error.to_string()))?;
    pool.install(|| work(Workers { observer, is_parallel: true }))
}

impl Workers<'_> {
    /// Starts no thread, and is never stopped.
    pub const fn this_thread() -> Self {
        Self { observer: &Silent, is_parallel: false }
    }

    pub fn keep_going(self) -> Result<()> {
        keep_going(self.observer)
    }

    /// The results are in the order of the items.
    pub fn map<'i, T: Sync, R: Send>(
        self,
        items: &'i [T],
        work: impl Fn(&'i T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let work = |item| self.keep_going().and_then(|()| work(item));
        if self.is_parallel {
            items.par_iter().with_max_len(1).map(work).collect()
        } else {
            items.iter().map(work).collect()
        }
    }

    /// As [`Workers::map`], but this thread first does `meanwhile`.
    pub fn map_while<T: Sync, R: Send, M>(
        self,
        items: impl AsRef<[T]> + Send,
        work: impl Fn(&T) -> Result<R> + Send + Sync,
        meanwhile: impl FnOnce() -> M,
    ) -> Result<(Vec<R>, M)> {
        if !self.is_parallel {
            return Ok((self.map(items.as_ref(), work)?, meanwhile()));
        }
        let mut results = Ok(Vec::new());
        let other = rayon::in_place_scope(|scope| {
            let results = &mut results;
            scope.spawn(move |_| *results = self.map(items.as_ref(), work));
            meanwhile()
        });
        Ok((results?, other))
    }
}
