//! Puts files in place so that none is ever seen half written.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use crate::batch::error::{IoContext, Result};
use crate::batch::out_dir::OutDir;
use crate::export::game::OutputFile;

/// One thread's scratch folder.
pub struct Staging<'a> {
    out: &'a OutDir,
    folder: PathBuf,
}

/// Makes the target's folder if that is what `put` lacks.
fn within_folder(target: &Path, put: impl Fn() -> io::Result<()>) -> io::Result<()> {
    match (put(), target.parent()) {
        (Err(error), Some(folder)) if error.kind() == io::ErrorKind::NotFound => {
            fs::create_dir_all(folder).and_then(|()| put())
        }
        (result, _) => result,
    }
}

impl<'a> Staging<'a> {
    pub fn for_this_thread(out: &'a OutDir) -> Self {
        Self { out, folder: out.scratch(&format!("thread-{}", rayon::current_thread_index().unwrap_or(0))) }
    }

    /// Replaces the file if it is there.
    pub fn put(&self, file: &OutputFile) -> Result<()> {
        let (staged, target) = (self.folder.join("file"), self.out.path(&file.path));
        within_folder(&staged, || fs::write(&staged, &file.bytes)).writing(&target)?;
        within_folder(&target, || fs::rename(&staged, &target)).writing(&target)
    }

    /// Puts all files of a new folder in place with one rename.
    pub fn put_folder(&self, folder: &str, files: &[OutputFile]) -> Result<()> {
        let (staged, target) = (self.folder.join("folder"), self.out.path(folder));
        within_folder(&staged, || fs::create_dir(&staged)).writing(&target)?;
        for file in files {
            fs::write(staged.join(&file.path[folder.len() + 1..]), &file.bytes)
                .writing(&self.out.path(&file.path))?;
        }
        if within_folder(&target, || fs::rename(&staged, &target)).is_err() {
            // A game whose name lies below this one's has made the folder meanwhile.
            fs::remove_dir_all(&staged).writing(&staged)?;
            files.iter().try_for_each(|file| self.put(file))?;
        }
        Ok(())
    }
}
