//! Small steps on files that several commands take.

use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::path::Path;
use std::time::SystemTime;

use super::error::unless_missing;
use crate::group::digest;

/// When the file was last written, or on Unix had its mode or its times set.
pub fn last_change(metadata: &Metadata) -> Option<SystemTime> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        let since_epoch =
            std::time::Duration::new(metadata.ctime().try_into().ok()?, metadata.ctime_nsec() as u32);
        SystemTime::UNIX_EPOCH.checked_add(since_epoch)
    }
    #[cfg(not(unix))]
    metadata.modified().ok()
}

/// Changes when the file does.
pub fn stamp_of(metadata: &Metadata) -> u64 {
    let times = [metadata.modified().ok(), last_change(metadata)];
    digest(&(metadata.len(), times.map(|time| time?.duration_since(SystemTime::UNIX_EPOCH).ok())))
}

/// The file's first bytes, `count` at most.
pub fn first_bytes(path: &Path, count: usize) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    File::open(path)?.take(count as u64).read_to_end(&mut start)?;
    Ok(start)
}

/// Keeps what the file holds. Windows refuses to lock or shorten a file that is open only for appending.
pub fn open_or_create(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).create(true).truncate(false).open(path)
}

/// Clears the path, whether a file, a link or a folder is there, or nothing.
pub fn remove_any(path: &Path) -> io::Result<()> {
    match unless_missing(path.symlink_metadata())? {
        Some(metadata) if metadata.is_dir() => fs::remove_dir_all(path),
        Some(_) => unless_missing(fs::remove_file(path)).map(|_| ()),
        None => Ok(()),
    }
}
