//! Whether the zip that is there already is ours to replace.

use std::fs::File;
use std::io;
use std::path::Path;

use rawzip::{FileReader, ZipArchive};
use xxhash_rust::xxh3::Xxh3;

use crate::batch::error::{Error, IoContext, Result, unless_missing};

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

/// Changes nothing. An empty file holds nothing to lose.
pub fn refuse_foreign(zip: &Path) -> Result<()> {
    if unless_missing(zip.symlink_metadata()).reading(zip)?.is_none() {
        return Ok(());
    }
    let is_ours = zip.is_file()
        && (zip.metadata().reading(zip)?.len() == 0
            || is_as_we_wrote_it(File::open(zip).reading(zip)?) == Some(true));
    if is_ours { Ok(()) } else { Err(Error::ForeignZip(zip.into())) }
}

/// Fails if the finished draft has fewer members than the zip that it would replace.
pub fn refuse_to_shrink(zip: &Path, draft: &Path) -> Result<()> {
    let members = |path: &Path| {
        let mut buffer = vec![0; rawzip::RECOMMENDED_BUFFER_SIZE];
        Some(ZipArchive::from_file(File::open(path).ok()?, &mut buffer).ok()?.entries_hint())
    };
    if members(draft) < members(zip) { Err(Error::ZipWouldShrink(zip.into())) } else { Ok(()) }
}
