//! Replaces a single output file, a zip or a page, only once its new version is whole.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use super::error::{Error, IoContext, Result};
use super::file_system::open_or_create;

/// A draft that is hidden beside its target. It is removed unless it is [put in place](Self::put_in_place).
pub struct Replacement<'a> {
    pub file: File,
    /// It is fixed, so that the next run takes over a draft that a kill has left.
    pub draft_path: PathBuf,
    /// A link stays, and the file that it leads to is replaced.
    target: PathBuf,
    /// The target as it was given.
    spelling: &'a Path,
    is_in_place: bool,
}

impl<'a> Replacement<'a> {
    /// Fails while another run is writing the same target.
    pub fn start(spelling: &'a Path) -> Result<Self> {
        let target = spelling.canonicalize().unwrap_or_else(|_| spelling.into());
        let name = [".".as_ref(), target.file_name().unwrap_or_default(), ".paipu-draft".as_ref()];
        let draft_path = target.with_file_name(OsString::from_iter(name));
        draft_path.parent().map_or(Ok(()), fs::create_dir_all).writing(spelling)?;
        if draft_path.is_symlink() {
            return Err(io::Error::from(io::ErrorKind::AlreadyExists)).writing(&draft_path);
        }
        let file = open_or_create(&draft_path).writing(spelling)?;
        match file.try_lock() {
            Err(TryLockError::Error(error)) => return Err(error).writing(spelling),
            // If it is gone, another run has just put it in place.
            Ok(()) if draft_path.exists() => file.set_len(0).writing(spelling)?,
            _ => return Err(Error::Locked(spelling.into())),
        }
        Ok(Self { file, draft_path, target, spelling, is_in_place: false })
    }

    /// A nameless file on the same disk.
    pub fn scratch_file(&self) -> io::Result<File> {
        let folder = self.target.parent().filter(|folder| *folder != Path::new(""));
        tempfile::tempfile_in(folder.unwrap_or(Path::new(".")))
    }

    /// The file keeps the permissions of the one that it replaces.
    pub fn put_in_place(mut self) -> Result<()> {
        if let Ok(earlier) = self.target.metadata() {
            // Some file systems have none.
            let _ = self.file.set_permissions(earlier.permissions());
        }
        fs::rename(&self.draft_path, &self.target).writing(self.spelling)?;
        self.is_in_place = true;
        Ok(())
    }
}

impl Drop for Replacement<'_> {
    fn drop(&mut self) {
        if !self.is_in_place {
            // The next run clears whatever stays.
            let _ = fs::remove_file(&self.draft_path);
        }
        let _ = self.file.unlock();
    }
}
