//! The zip's own file: whether it is ours to replace, and the draft that takes its place once it is whole.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use rawzip::{FileReader, ZipArchive};
use xxhash_rust::xxh3::Xxh3;

use crate::batch::error::{Error, IoContext, Result, unless_missing};
use crate::batch::file_system::{folder_of, open_or_create};

const MARK: &str = "Written by paipu; checksum of its members: ";

/// Sums up the names and the checksums of a zip's members.
#[derive(Default)]
pub struct MembersHasher(Xxh3);

impl MembersHasher {
    pub fn add(&mut self, name: &[u8], checksum: u32) {
        self.0.update(name);
        self.0.update(&checksum.to_le_bytes());
    }

    /// The zip's comment, which no longer fits once anyone adds, changes or removes a member.
    pub fn comment(&self) -> String {
        format!("{MARK}{:016x}", self.0.digest())
    }
}

/// Whether paipu wrote it, though it may have been changed since.
pub fn is_marked_as_ours(archive: &ZipArchive<FileReader>) -> bool {
    io::read_to_string(archive.comment()).is_ok_and(|comment| comment.starts_with(MARK))
}

/// `None` if it is no sound zip.
fn is_as_we_wrote_it(file: File) -> Option<bool> {
    let mut buffer = vec![0; rawzip::RECOMMENDED_BUFFER_SIZE];
    let archive = ZipArchive::from_file(file, &mut buffer).ok().filter(is_marked_as_ours)?;
    let (mut members, mut hasher) = (archive.entries(&mut buffer), MembersHasher::default());
    while let Some(member) = members.next_entry().ok()? {
        hasher.add(member.file_path().as_bytes(), member.crc32());
    }
    Some(io::read_to_string(archive.comment()).ok()? == hasher.comment())
}

pub struct Target {
    /// As it was given.
    spelling: PathBuf,
    /// A link stays, and the file that it leads to is replaced.
    path: PathBuf,
}

impl Target {
    pub fn new(spelling: &Path) -> Self {
        Self { spelling: spelling.into(), path: spelling.canonicalize().unwrap_or_else(|_| spelling.into()) }
    }

    /// Changes nothing. An empty file holds nothing to lose.
    pub fn refuse_foreign(&self) -> Result<()> {
        let Self { spelling, path } = self;
        let Some(metadata) = unless_missing(path.symlink_metadata()).reading(spelling)? else {
            return Ok(());
        };
        let is_ours = metadata.is_file()
            && (metadata.len() == 0 || is_as_we_wrote_it(File::open(path).reading(spelling)?) == Some(true));
        if is_ours { Ok(()) } else { Err(Error::ForeignZip(spelling.clone())) }
    }

    /// The draft is hidden beside the zip. It has a fixed name, so that the next run takes over one that a
    /// kill has left.
    pub fn draft(&self) -> Result<Draft<'_>> {
        let name = [".".as_ref(), self.path.file_name().unwrap_or_default(), ".paipu-draft".as_ref()];
        let (path, spelling) = (self.path.with_file_name(OsString::from_iter(name)), &self.spelling);
        path.parent().map_or(Ok(()), fs::create_dir_all).writing(spelling)?;
        if path.is_symlink() {
            return Err(io::Error::from(io::ErrorKind::AlreadyExists)).writing(&path);
        }
        let file = open_or_create(&path).writing(spelling)?;
        match file.try_lock() {
            Err(TryLockError::Error(error)) => return Err(error).writing(spelling),
            // If it is gone, another run has just made it the zip.
            Ok(()) if path.exists() => file.set_len(0).writing(spelling)?,
            _ => return Err(Error::Locked(spelling.clone())),
        }
        Ok(Draft { file, path: Some(path), target: self })
    }
}

/// It is removed unless it is [put in place](Draft::put_in_place).
pub struct Draft<'a> {
    pub file: File,
    path: Option<PathBuf>,
    target: &'a Target,
}

impl Draft<'_> {
    /// A nameless file on the same disk.
    pub fn scratch_file(&self) -> io::Result<File> {
        tempfile::tempfile_in(folder_of(&self.target.path))
    }

    /// Fails if the finished draft has fewer members than the zip that it would replace.
    pub fn refuse_to_shrink(&self) -> Result<()> {
        let members = |path: &Path| {
            let mut buffer = vec![0; rawzip::RECOMMENDED_BUFFER_SIZE];
            Some(ZipArchive::from_file(File::open(path).ok()?, &mut buffer).ok()?.entries_hint())
        };
        let Target { spelling, path } = self.target;
        if self.path.as_deref().and_then(members) < members(path) {
            return Err(Error::ZipWouldShrink(spelling.clone()));
        }
        Ok(())
    }

    pub fn put_in_place(mut self) -> Result<()> {
        // A run can take minutes.
        self.target.refuse_foreign()?;
        let Target { spelling, path: target } = self.target;
        self.path.iter().try_for_each(|path| fs::rename(path, target)).writing(spelling)?;
        self.path = None;
        Ok(())
    }
}

impl Drop for Draft<'_> {
    fn drop(&mut self) {
        // The next run clears whatever stays.
        let _ = self.path.as_ref().map(fs::remove_file);
        let _ = self.file.unlock();
    }
}
