//! Files that hold other files: zips, tars and log databases. Each is listed first, and then its members
//! are read one by one. Nothing is unpacked to disk.

mod contents;
mod database;
mod kind;
mod known;
mod tar;
mod zip;

use std::fs::File;
use std::io::BufRead;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use contents::Content;
pub use contents::{Contents, Member};
use kind::Kind;
pub use kind::has_archive_ending;
pub use known::KnownContents;

use super::file_system::stamp_of;
use super::observer::Observer;
use super::pipeline::Problem;
use crate::group::digest;
use crate::violation::Code;

/// A file that may be an archive.
pub struct Candidate<'a> {
    pub path: PathBuf,
    pub name: &'a str,
    /// Tells it from every other file, and from itself once it has changed.
    pub version: u64,
    /// Whether it is an input itself, rather than found in one.
    pub is_named: bool,
}

/// An archive that has been listed. Only the reader for its kind ever opens anything.
pub struct OpenedArchive {
    pub path: PathBuf,
    pub contents: Arc<Contents>,
    /// The file's [stamp](stamp_of) when it was listed.
    stamp: Option<u64>,
    zip: zip::Reader,
    tar: tar::Reader,
    database: database::Reader,
}

impl Candidate<'_> {
    /// `None` if it is an ordinary file. If the observer stops the run, the list is not whole.
    pub fn open(self, known: &KnownContents, observer: &dyn Observer) -> Option<OpenedArchive> {
        let stamp = self.path.metadata().ok().map(|metadata| stamp_of(&metadata));
        let key = digest(&(self.version, self.is_named, database::stamp_of_log(&self.path)));
        let contents =
            known.get_or_list(key, || self.list(observer).unwrap_or_else(|problem| Some(problem.into())))?;
        let (zip, tar, database) = Default::default();
        Some(OpenedArchive { path: self.path, contents, stamp, zip, tar, database })
    }

    fn list(&self, observer: &dyn Observer) -> Result<Option<Contents>, Problem> {
        let (path, is_named) = (&self.path, self.is_named);
        let contents = match (Kind::of_content(path)?, Kind::of_name(self.name)) {
            (Some(Kind::Zip), _) | (None, Some(Kind::Zip)) => zip::list(path, is_named)?,
            (Some(Kind::Tar), _) | (None, Some(Kind::Tar)) => tar::list(path, observer)?,
            (Some(Kind::Other(kind)), _) | (None, Some(Kind::Other(kind))) => {
                let message = format!("paipu cannot open {kind}; unpack it, or pack it as a zip or a tar.gz");
                return Err(Problem::new(Code::UnsupportedArchive, message));
            }
            (Some(Kind::Database), _) => database::list(path, is_named, observer)?,
            // Or else its rows would count as gone.
            (None, Some(Kind::Database)) if database::is_blank(path)? => {
                let message = "the database is empty or starts with zeros; copy it again, or remove it";
                return Err(Problem::new(Code::BadArchive, message));
            }
            // Many programs call their files so.
            (None, Some(Kind::Database)) if !is_named => Contents::ignored(),
            (None, _) => return Ok(None),
        };
        Ok(Some(contents))
    }
}

impl OpenedArchive {
    /// Says which members may be opened next, in the order in which they are stored.
    pub fn expect<'a>(&self, members: impl Iterator<Item = &'a Member>) {
        self.tar.expect(members);
    }

    pub fn open(&self, member: &Member) -> Result<Box<dyn BufRead + '_>, Problem> {
        let file = || open_unchanged(&self.path, self.stamp);
        match &member.content {
            Content::Zip(entry) => self.zip.open(file, entry, member.size),
            Content::Tar { offset, .. } => self.tar.open(file, *offset, member.size),
            Content::Row { checksum } => self.database.open(&self.path, &member.name, *checksum),
            Content::Refused(problem) => Err(Problem::clone(problem)),
        }
    }

    /// Frees its handles and its buffers. It can still be read.
    pub fn close(&self) {
        self.zip.close();
        self.tar.close();
        self.database.close();
    }
}

/// In another file, the listed offsets would lead to other members.
fn open_unchanged(path: &Path, stamp: Option<u64>) -> Result<File, Problem> {
    let file = File::open(path)?;
    if Some(stamp_of(&file.metadata()?)) == stamp { Ok(file) } else { Err(changed_meanwhile()) }
}

fn changed_meanwhile() -> Problem {
    Problem::new(Code::Unreadable, "it changed while it was being read; run paipu again")
}

fn too_large(size: u64) -> Problem {
    let message =
        format!("the member unpacks to {} MiB, more than the limit for its packed size", size >> 20);
    Problem::new(Code::TooLarge, message)
}
