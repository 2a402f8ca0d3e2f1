//! The output folder: whether it is ours, its lock, and its scratch space.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::error::{Error, IoContext, Result, unless_missing};
use crate::export::game::Output;

pub const INDEX: &str = "index.csv";
pub const REPORT: &str = "report.csv";
const STATE: &str = ".paipu";

pub struct OutDir {
    root: PathBuf,
    scratch: PathBuf,
    /// Whether it had no converted files when it was opened.
    pub is_fresh: bool,
    _lock: File,
}

impl OutDir {
    /// Changes nothing.
    pub fn refuse_foreign(root: &Path) -> Result<()> {
        if root.exists() && !root.is_dir() {
            return Err(io::Error::from(io::ErrorKind::NotADirectory)).writing(root);
        }
        let has_entries = unless_missing(fs::read_dir(root))
            .reading(root)?
            .is_some_and(|mut entries| entries.next().is_some());
        if has_entries && !root.join(STATE).is_dir() {
            Err(Error::ForeignOutput(root.into()))
        } else {
            Ok(())
        }
    }

    pub fn open(root: &Path) -> Result<Self> {
        Self::open_for(root, "convert")
    }

    /// Each job has its own lock and scratch space, so that a review can run beside a conversion.
    pub fn open_for(root: &Path, job: &str) -> Result<Self> {
        let state = root.join(STATE);
        fs::create_dir_all(&state).writing(&state)?;
        let lock_path = state.join(format!("{job}.lock"));
        let lock = File::options().create(true).append(true).open(&lock_path).writing(&lock_path)?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => return Err(Error::Locked(root.into())),
            Err(TryLockError::Error(error)) => return Err(error).writing(&lock_path),
            Ok(()) => {}
        }
        let scratch = state.join(format!("{job}-scratch"));
        remove_any(&scratch).and_then(|()| fs::create_dir(&scratch)).writing(&scratch)?;
        spread_subfolders(&scratch);
        let is_fresh =
            Output::ALL.iter().all(|output| root.join(output.folder()).symlink_metadata().is_err());
        Ok(Self { root: root.into(), scratch, is_fresh, _lock: lock })
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.root.join(relative)
    }

    pub fn state(&self, name: &str) -> PathBuf {
        self.root.join(STATE).join(name)
    }

    pub fn scratch(&self, name: &str) -> PathBuf {
        self.scratch.join(name)
    }

    /// A file that takes the place of `name` only once it is whole.
    pub fn draft(&self, name: &str) -> Result<Draft> {
        let (scratch, target) = (self.scratch(name), self.path(name));
        let file = BufWriter::with_capacity(1 << 16, File::create(&scratch).writing(&target)?);
        Ok(Draft { file, scratch, target })
    }
}

impl Drop for OutDir {
    fn drop(&mut self) {
        // The next run clears whatever stays.
        let _ = fs::remove_dir_all(&self.scratch);
    }
}

/// Asks ext4 to put each thread's scratch folder, and so its files, in a block group of its own, where
/// the threads do not wait for each other. It is a hint, which other file systems refuse.
fn spread_subfolders(_folder: &Path) {
    #[cfg(target_os = "linux")]
    if let Ok(folder) = File::open(_folder) {
        use rustix::fs::{IFlags, ioctl_getflags, ioctl_setflags};
        let _ = ioctl_getflags(&folder).and_then(|flags| ioctl_setflags(&folder, flags | IFlags::TOPDIR));
    }
}

/// Clears a path in the state folder, whatever damage has left there.
pub fn remove_any(path: &Path) -> io::Result<()> {
    match unless_missing(path.symlink_metadata())? {
        Some(metadata) if metadata.is_dir() => fs::remove_dir_all(path),
        Some(_) => fs::remove_file(path),
        None => Ok(()),
    }
}

pub struct Draft {
    file: BufWriter<File>,
    scratch: PathBuf,
    target: PathBuf,
}

impl Draft {
    pub fn write(&mut self, write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>) -> Result<()> {
        write(&mut self.file).writing(&self.target)
    }

    pub fn commit(mut self) -> Result<()> {
        self.file.flush().and_then(|()| fs::rename(&self.scratch, &self.target)).writing(&self.target)
    }
}
