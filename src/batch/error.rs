//! Why a run as a whole failed.

use std::io;
use std::path::{Path, PathBuf};

use crate::formats::text::EXTENSIONS;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("the input {} does not exist", .0.display())]
    NoSuchInput(PathBuf),
    #[error("the input {} holds nothing to read: no file ends in .{}", .0.display(), EXTENSIONS.join(", ."))]
    NothingToRead(PathBuf),
    #[error("the input {} lies in the output folder; choose another output folder", .0.display())]
    InputInOutput(PathBuf),
    #[error("the report {} would overwrite an input; choose another file", .0.display())]
    ReportIsInput(PathBuf),
    #[error("{} is not empty and has no .paipu folder, so it is not paipu's; choose a new or empty folder", .0.display())]
    ForeignOutput(PathBuf),
    #[error("cannot read {}, so --prune cannot tell which inputs are gone; mend or remove it first", .0.display())]
    UnsafePrune(PathBuf),
    #[error("{} is not a table that paipu wrote; move it away", .0.display())]
    ForeignTable(PathBuf),
    #[error("another paipu is at work in {}; wait until it has finished", .0.display())]
    Locked(PathBuf),
    #[error("cannot read {}: {source}", path.display())]
    Read { path: PathBuf, source: io::Error },
    #[error("cannot write {}: {source}", path.display())]
    Write { path: PathBuf, source: io::Error },
    #[error("cannot start threads: {0}")]
    Threads(String),
    #[error("{} has no index.csv; run `paipu convert` into it first", .0.display())]
    NotConverted(PathBuf),
    #[error("cannot run {}: {source}; install mjai-reviewer on PATH, or give --reviewer PATH", path.display())]
    NoReviewer { path: PathBuf, source: io::Error },
    #[error("leave out `{0}`: paipu gives mjai-reviewer the file, the seat and the report's path")]
    ReviewerArgument(String),
    #[error("no game has a player named {name:?}{}", if like.is_empty() { String::new() } else { format!("; names there include {like:?}") })]
    UnknownPlayer { name: String, like: Vec<String> },
    #[error("the games of {0:?} have no review copies; convert again with `review` among --emit")]
    NoReviewCopies(String),
    #[error("interrupted")]
    Interrupted,
}

pub type Result<T> = std::result::Result<T, Error>;

/// Names the path in an I/O error.
pub trait IoContext<T> {
    fn reading(self, path: &Path) -> Result<T>;
    fn writing(self, path: &Path) -> Result<T>;
}

impl<T> IoContext<T> for io::Result<T> {
    fn reading(self, path: &Path) -> Result<T> {
        self.map_err(|source| Error::Read { path: path.into(), source })
    }

    fn writing(self, path: &Path) -> Result<T> {
        self.map_err(|source| Error::Write { path: path.into(), source })
    }
}

/// `None` if the path leads to nothing.
pub fn unless_missing<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
            Ok(None)
        }
        other => other.map(Some),
    }
}
