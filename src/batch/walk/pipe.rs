//! Standard input and other pipes. Their bytes are copied to a file as they come, still packed: a zip or
//! a database cannot be read from start to end, and a tar is read twice.

use std::fs::File;
use std::io::{self, BufRead, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::TempPath;
use xxhash_rust::xxh3::Xxh3;

use crate::batch::error::{IoContext, Result};
use crate::batch::observer::{Observer, keep_going};
use crate::batch::read_ahead::ReadAhead;

/// All that came through a pipe.
#[derive(Clone)]
pub struct PipeCopy {
    pub path: PathBuf,
    pub checksum: u64,
    /// Removes the file with the last clone.
    _temporary: Option<Arc<TempPath>>,
}

/// A name for the games of a path that leads to another stream in each run, whatever that is now.
pub fn stand_in_name(path: &Path) -> Option<&'static str> {
    let is_descriptor =
        ["/dev/fd", "/proc/self/fd"].map(|folder| Some(Path::new(folder))).contains(&path.parent());
    if is_standard_input(path) { Some("stdin") } else { is_descriptor.then_some("pipe") }
}

fn is_standard_input(path: &Path) -> bool {
    path.as_os_str() == "-" || path.as_os_str() == "/dev/stdin"
}

pub fn is_pipe(path: &Path) -> bool {
    #[cfg(unix)]
    if path.metadata().is_ok_and(|found| std::os::unix::fs::FileTypeExt::is_fifo(&found.file_type())) {
        return true;
    }
    stand_in_name(path).is_some()
}

impl PipeCopy {
    /// A copy that outlasts the run.
    pub const fn kept(path: PathBuf, checksum: u64) -> Self {
        Self { path, checksum, _temporary: None }
    }

    /// Copies the pipe to a file in the system's temporary folder.
    pub fn read(pipe: &Path, observer: &dyn Observer) -> Result<Self> {
        let folder = std::env::temp_dir();
        let mut file = tempfile::Builder::new().prefix("paipu-pipe-").tempfile().writing(&folder)?;
        let path = pipe.to_owned();
        // A pipe may keep its reader waiting for ever, and Ctrl-C must still be heard.
        let mut bytes = ReadAhead::new(move || -> io::Result<Box<dyn Read>> {
            Ok(if is_standard_input(&path) { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
        });
        let mut hasher = Xxh3::new();
        loop {
            keep_going(observer)?;
            if !bytes.is_ready_soon() {
                continue;
            }
            let piece = bytes.fill_buf().reading(pipe)?;
            if piece.is_empty() {
                break;
            }
            hasher.update(piece);
            file.write_all(piece).writing(&folder)?;
            let length = piece.len();
            bytes.consume(length);
        }
        let path = file.into_temp_path();
        Ok(Self { path: path.to_path_buf(), checksum: hasher.digest(), _temporary: Some(path.into()) })
    }
}
