//! The output folder: whether it is ours, its lock, and its scratch space.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Write};
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

use super::error::{Error, IoContext, Result, unless_missing};
use super::file_system::{last_change, open_or_create, remove_any};
use crate::export::game::Output;

pub const INDEX: &str = "index.csv";
pub const REPORT: &str = "report.csv";
pub const REVIEWS: &str = "reviews.csv";
const STATE: &str = ".paipu";
/// The folder in the state folder to which edited outputs are moved.
const EDITED: &str = "edited";

pub struct OutDir {
    root: PathBuf,
    scratch: PathBuf,
    lock: File,
}

pub fn state_folder(root: &Path) -> PathBuf {
    root.join(STATE)
}

pub fn is_output_folder(folder: &Path) -> bool {
    state_folder(folder).is_dir()
}

/// The kind of the output with that path, if the path stays in that kind's folder.
pub fn kind_of(path: &str) -> Option<Output> {
    let kind = path.split_once('/')?.0.parse().ok()?;
    Path::new(path).components().all(|part| matches!(part, Component::Normal(_))).then_some(kind)
}

/// Finder and Explorer leave these in any folder that they show.
fn is_file_manager_litter(entry: &fs::DirEntry) -> bool {
    let name = entry.file_name();
    [".DS_Store", "._.DS_Store", ".localized", "desktop.ini", "Thumbs.db"]
        .iter()
        .any(|litter| name.eq_ignore_ascii_case(litter))
}

impl OutDir {
    /// Changes nothing.
    pub fn refuse_foreign(root: &Path) -> Result<()> {
        if root.exists() && !root.is_dir() {
            return Err(io::Error::from(io::ErrorKind::NotADirectory)).writing(root);
        }
        let mut entries = unless_missing(fs::read_dir(root)).reading(root)?.into_iter().flatten();
        let is_empty = entries.all(|entry| entry.is_ok_and(|entry| is_file_manager_litter(&entry)));
        if is_empty || is_output_folder(root) { Ok(()) } else { Err(Error::ForeignOutput(root.into())) }
    }

    /// Each job has its own lock and scratch space, so that a review can run beside a conversion.
    pub fn open(root: &Path, job: &str) -> Result<Self> {
        let state = root.join(STATE);
        fs::create_dir_all(&state).writing(&state)?;
        let lock_path = state.join(format!("{job}.lock"));
        let lock = open_or_create(&lock_path).writing(&lock_path)?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => return Err(Error::Locked(root.into())),
            Err(TryLockError::Error(error)) => return Err(error).writing(&lock_path),
            Ok(()) => {}
        }
        let scratch = state.join(format!("{job}-scratch"));
        remove_any(&scratch).and_then(|()| fs::create_dir(&scratch)).writing(&scratch)?;
        spread_subfolders(&scratch);
        Ok(Self { root: root.into(), scratch, lock })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.root.join(relative)
    }

    pub fn state(&self, name: &str) -> PathBuf {
        self.root.join(STATE).join(name)
    }

    /// The path of a file of the state, cleared of anything that is no file.
    pub fn state_file(&self, name: &str) -> Result<PathBuf> {
        let path = self.state(name);
        if path.symlink_metadata().is_ok_and(|metadata| !metadata.is_file()) {
            remove_any(&path).writing(&path)?;
        }
        Ok(path)
    }

    pub fn scratch(&self, name: &str) -> PathBuf {
        self.scratch.join(name)
    }

    /// Whether any of the folders for converted files is there.
    pub fn has_outputs(&self) -> bool {
        Output::ALL.iter().any(|output| self.path(output.folder()).symlink_metadata().is_ok())
    }

    /// The time by the file system's clock, which on a network drive is not this machine's.
    pub fn now(&self) -> Option<SystemTime> {
        last_change(&File::create(self.scratch("now")).ok()?.metadata().ok()?)
    }

    /// Moves an output below the state folder, beside any earlier version of it, and returns its new path.
    pub fn put_aside(&self, relative: &str) -> Result<PathBuf> {
        let (path, first) = (self.path(relative), self.state(EDITED).join(relative));
        let extension = first.extension().unwrap_or_default().to_string_lossy().into_owned();
        let mut aside = first.clone();
        for version in 2.. {
            if aside.symlink_metadata().is_err() {
                break;
            }
            aside = first.with_extension(format!("{version}.{extension}"));
        }
        aside.parent().map_or(Ok(()), fs::create_dir_all).writing(&aside)?;
        fs::rename(&path, &aside).writing(&path)?;
        Ok(aside)
    }

    /// A scratch file that is to take the place of `name` once it is whole.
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
        // Closing alone would leave the lock with any child process that another thread is just starting.
        let _ = self.lock.unlock();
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

pub struct Draft {
    file: BufWriter<File>,
    scratch: PathBuf,
    target: PathBuf,
}

impl Draft {
    pub fn write(&mut self, write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>) -> Result<()> {
        write(&mut self.file).writing(&self.target)
    }

    /// Closes the scratch file, and returns its path.
    pub fn finish(mut self) -> Result<PathBuf> {
        self.file.flush().writing(&self.target)?;
        Ok(self.scratch)
    }
}
