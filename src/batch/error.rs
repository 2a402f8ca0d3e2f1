//! Why a run as a whole failed.

use std::io;
use std::path::{Path, PathBuf};

use crate::formats::text::EXTENSIONS;
use crate::group::Selection;

/// Why a run as a whole failed. Bad records are no such failure: they show in the report.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An input that was given is not there.
    #[error("the input {} does not exist", .0.display())]
    NoSuchInput(PathBuf),
    /// No input was given, and the output folder remembers none.
    #[error("give an INPUT: {} remembers none", .0.display())]
    NoInputs(PathBuf),
    /// An input that was given has no file to read.
    #[error("the input {} holds nothing to read: no file is an archive or ends in .{}", .0.display(), EXTENSIONS.join(", ."))]
    NothingToRead(PathBuf),
    /// An input lies in the output folder.
    #[error("the input {} lies in the output folder; choose another output folder", .0.display())]
    InputInOutput(PathBuf),
    /// An input that is to be forgotten was never remembered.
    #[error("cannot forget {}: the output folder remembers only {remembered:?}", path.display())]
    NotRemembered {
        /// As it was given.
        path: PathBuf,
        /// The first few inputs that are remembered.
        remembered: Vec<PathBuf>,
    },
    /// One input is both to be converted and to be forgotten.
    #[error("{} is both an INPUT and to be forgotten; leave out one of them", .0.display())]
    GivenAndForgotten(PathBuf),
    /// The report's file is one of the inputs.
    #[error("the report {} would overwrite an input; choose another file", .0.display())]
    ReportIsInput(PathBuf),
    /// The report's file holds something else.
    #[error("--report would overwrite {}, which is no earlier report; choose another file", .0.display())]
    NotAReport(PathBuf),
    /// The page's file holds something else.
    #[error("{} is there already, and is no page of `paipu view`; choose another file", .0.display())]
    NotAPage(PathBuf),
    /// The inputs have no hand for the page.
    #[error("the input has no hand to show; `paipu check` says what is wrong with it")]
    NothingToShow,
    /// The inputs have more hands than a browser can open.
    #[error("found {found} hands, but a page holds at most {limit}{}; choose games with --player, --game, --title, --since or --until", if *has_advice { " with advice" } else { "" })]
    TooManyHands {
        /// How many the page would have.
        found: u64,
        /// The most that it may have.
        limit: u64,
        /// Whether these are only the hands that get advice.
        has_advice: bool,
    },
    /// The output folder holds files, but no state.
    #[error("{} is not empty and has no .paipu folder, so it is not paipu's; choose a new or empty folder", .0.display())]
    ForeignOutput(PathBuf),
    /// The zip that is to be written is there already, and not as paipu wrote it.
    #[error("{} is not a zip that paipu wrote, or has been changed since; move it away, or choose another name", .0.display())]
    ForeignZip(PathBuf),
    /// Some input cannot be read, and the new zip would have less than the one that it replaces.
    #[error("{} is kept, as an input cannot be read and the new zip would have fewer files; paipu check names the input. Mend it, or move the zip away", .0.display())]
    ZipWouldShrink(PathBuf),
    /// The zip that is to be written is one of the inputs.
    #[error("{} is an input too, and would be overwritten; choose another name", .0.display())]
    ZipIsInput(PathBuf),
    /// A zip was asked for without inputs, or with some to forget.
    #[error("{} is written anew each time and remembers no inputs: name all of them, without --forget", .0.display())]
    ZipRemembersNothing(PathBuf),
    /// A later release has written to the output folder.
    #[error("{} was written by a newer paipu; upgrade, or choose another output folder", .0.display())]
    NewerOutput(PathBuf),
    /// That file of the output folder's state is damaged, and making it anew did not help.
    #[error("{} is damaged; remove it, and paipu makes it anew", .0.display())]
    DamagedState(PathBuf),
    /// This pipe was to replace what came through pipes before, but has no hands or cannot be read whole.
    #[error("the pipe {} gave no hands or is cut off, so --forget keeps what came through it before", .0.display())]
    FailedPipe(PathBuf),
    /// Pruning was asked for, but this file or folder cannot be read.
    #[error("cannot read {}, so --prune cannot tell which inputs are gone; mend or remove it first", .0.display())]
    UnsafePrune(PathBuf),
    /// Pruning was asked for, but this input of an earlier run is missing.
    #[error("the earlier input {path} is missing or empty, as on a drive that is not mounted, so --prune removes nothing; bring it back, or add --forget {path}", path = .0.display())]
    MissingInput(PathBuf),
    /// Pruning was asked for, but release 0.1.0 converted this file, which is still there and in no input.
    #[error("paipu 0.1.0 converted {} into this folder, and no INPUT covers it, so --prune removes nothing; name its INPUT too, or give that to --forget", .0.display())]
    UnnamedInput(PathBuf),
    /// Someone else's file has the name of the table of reviews.
    #[error("{} is not a table that paipu wrote; move it away", .0.display())]
    ForeignTable(PathBuf),
    /// Another run is at work in the output folder.
    #[error("another paipu is at work in {}; wait until it has finished", .0.display())]
    Locked(PathBuf),
    /// A file or a folder that the run needs cannot be read.
    #[error("cannot read {}: {source}", path.display())]
    Read {
        /// The file or the folder.
        path: PathBuf,
        /// What the system said.
        source: io::Error,
    },
    /// A file or a folder cannot be written.
    #[error("cannot write {}: {source}{}", path.display(), advice_if_open(source))]
    Write {
        /// The file or the folder.
        path: PathBuf,
        /// What the system said.
        source: io::Error,
    },
    /// The system refused to start threads.
    #[error("cannot start threads: {0}")]
    Threads(String),
    /// A review was asked for in a folder without an index.
    #[error("{} has no index.csv; run `paipu convert` into it first", .0.display())]
    NotConverted(PathBuf),
    /// The reviewer cannot be started.
    #[error("cannot run {}: {source}; install mjai-reviewer on PATH, or give --reviewer PATH", path.display())]
    NoReviewer {
        /// The program.
        path: PathBuf,
        /// What the system said.
        source: io::Error,
    },
    /// No game meets the selection. The text says what comes near.
    #[error("{0}")]
    NothingSelected(String),
    /// The output folder was filled with this selection, and the run has another.
    #[error(
        "the output folder holds {0}, and takes no other selection; give the same one or none, or choose another folder"
    )]
    OtherSelection(Box<Selection>),
    /// paipu's own engine is not there.
    #[error("cannot find {} beside paipu or on PATH; `cargo install` and `cargo build` make both programs", .0.display())]
    NoEngine(PathBuf),
    /// An argument for the reviewer cannot be passed on.
    #[error("leave out `{argument}`: {reason}")]
    ReviewerArgument {
        /// The flag.
        argument: String,
        /// Why.
        reason: &'static str,
    },
    /// The reviewer's arguments are wrong, so that every review would fail in the same way.
    #[error("mjai-reviewer cannot work with the arguments after `--`: {0}")]
    ReviewerUsage(String),
    /// A review was asked for, but the selection names no player.
    #[error("name the player to review")]
    NoPlayer,
    /// The games to review were converted without any Tenhou JSON.
    #[error("these games have no files to review; convert again with `games` among --emit")]
    NothingToReview,
    /// The observer stopped the run.
    #[error("interrupted")]
    Interrupted,
}

/// Windows refuses to replace a file that is open in Excel, with "access denied" or a sharing or lock violation.
fn advice_if_open(error: &io::Error) -> &'static str {
    if cfg!(windows) && matches!(error.raw_os_error(), Some(5 | 32 | 33)) {
        "; if it is open in another program, such as Excel, close it there and run again"
    } else {
        ""
    }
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
