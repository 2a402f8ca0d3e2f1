//! Looks at the files of the output folder.

use std::fs::{self, Metadata};
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::SystemTime;

use super::decide::OnDisk;
use crate::batch::error::{IoContext, Result, unless_missing};
use crate::batch::file_system::last_change;
use crate::batch::out_dir::OutDir;
use crate::batch::store::{Stamp, StoredFile};

pub struct Disk<'a> {
    pub out: &'a OutDir,
    /// Whether it had no converted files when the run began, so that there is nothing to look at.
    is_fresh: bool,
    verified_at: Option<SystemTime>,
    has_met_newer_file: AtomicBool,
}

impl<'a> Disk<'a> {
    /// `verified_at` is [the store's](crate::batch::store::Store::verified_at).
    pub fn new(out: &'a OutDir, verified_at: Option<SystemTime>) -> Self {
        Self { out, is_fresh: !out.has_outputs(), verified_at, has_met_newer_file: false.into() }
    }

    pub fn metadata(&self, relative: &str) -> Result<Option<Metadata>> {
        if self.is_fresh {
            return Ok(None);
        }
        let path = self.out.path(relative);
        unless_missing(path.symlink_metadata()).writing(&path)
    }

    pub fn look(&self, relative: &str, needs_content: bool) -> Result<OnDisk> {
        Ok(match self.metadata(relative)? {
            None => OnDisk::Nothing,
            Some(metadata) if !metadata.is_file() => OnDisk::Other,
            Some(_) if !needs_content => OnDisk::Unread,
            Some(_) => {
                let path = self.out.path(relative);
                OnDisk::File(Stamp::of_file(&path).reading(&path)?)
            }
        })
    }

    /// A folder in the place of a file that is to be written ends the run.
    pub fn refuse_folder(&self, relative: &str) -> Result<()> {
        if self.metadata(relative)?.is_some_and(|metadata| metadata.is_dir()) {
            return Err(io::Error::from(io::ErrorKind::IsADirectory)).writing(&self.out.path(relative));
        }
        Ok(())
    }

    /// Whether a current file is as it was written. One that nothing has touched since the last run is not read.
    pub fn is_intact(&self, file: &StoredFile) -> bool {
        let (Some(stamp), Ok(Some(metadata))) = (file.stamp, self.metadata(&file.path)) else { return false };
        let is_untouched =
            last_change(&metadata).zip(self.verified_at).is_some_and(|(changed, then)| changed < then);
        if !is_untouched {
            self.has_met_newer_file.store(true, Ordering::Relaxed);
        }
        metadata.is_file()
            && metadata.len() == stamp.len
            && (is_untouched || Stamp::of_file(&self.out.path(&file.path)).is_ok_and(|found| found == stamp))
    }

    /// Whether [`Disk::is_intact`] has met a file that was touched after the last run.
    pub fn has_met_newer_file(&self) -> bool {
        self.has_met_newer_file.load(Ordering::Relaxed)
    }

    /// Removes the folders that lead to `path` while they are empty, short of the folder of its kind.
    pub fn remove_empty_folders(&self, mut path: &str) {
        while let Some((folder, _)) = path.rsplit_once('/')
            && folder.contains('/')
            && unless_missing(fs::remove_dir(self.out.path(folder))).is_ok()
        {
            path = folder;
        }
    }
}
