//! Tells archives from other files.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::path::Path;

use crate::formats::text::Unpacked;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Zip,
    /// Compressed or not.
    Tar,
    Database,
    /// One that cannot be opened, as a message names it.
    Other(&'static str),
}

const SEVEN_ZIP: Kind = Kind::Other("a 7z archive");
const RAR: Kind = Kind::Other("a RAR archive");
const SPLIT: Kind = Kind::Other("an archive that is split into parts");
const XZ: Kind = Kind::Other("an xz file");

const ENDINGS: [(Kind, &[&str]); 8] = [
    (Kind::Zip, &[".zip", ".zipx"]),
    (Kind::Tar, &[".tar", ".tar.gz", ".tgz", ".tar.zst", ".tar.zstd", ".tzst", ".tar.bz2", ".tbz2", ".tbz"]),
    (Kind::Database, &[".db", ".db3", ".sqlite", ".sqlite3"]),
    (SEVEN_ZIP, &[".7z"]),
    (RAR, &[".rar"]),
    (XZ, &[".xz", ".txz"]),
    (Kind::Other("an archive of this kind"), &[".lzh", ".lz4", ".lzma", ".tar.lz", ".tar.Z"]),
    (SPLIT, &[".z01", ".zip.001", ".7z.001", ".tar.001", ".gz.001"]),
];

/// What stands at which offset of a file of each kind.
const SIGNATURES: [(Kind, usize, &[u8]); 8] = [
    (Kind::Zip, 0, b"PK\x03\x04"),
    (Kind::Zip, 0, b"PK\x05\x06"),
    (Kind::Database, 0, b"SQLite format 3\0"),
    (SEVEN_ZIP, 0, b"7z\xBC\xAF\x27\x1C"),
    (RAR, 0, b"Rar!\x1A\x07"),
    (XZ, 0, b"\xFD7zXZ\0"),
    (Kind::Tar, 257, b"ustar\0"),
    (Kind::Tar, 257, b"ustar  \0"),
];

/// Whether a file of that name, in a folder, is looked into.
pub fn has_archive_ending(name: &str) -> bool {
    // A browser saves a second `x.tar.gz` as `x.tar (1).gz`.
    Kind::of_name(name).is_some() || name.contains(".tar (")
}

impl Kind {
    pub fn of_name(name: &str) -> Option<Self> {
        let has = |ending: &&str| {
            name.len()
                .checked_sub(ending.len())
                .is_some_and(|start| name.as_bytes()[start..].eq_ignore_ascii_case(ending.as_bytes()))
        };
        ENDINGS.iter().find(|(_, endings)| endings.iter().any(has)).map(|(kind, _)| *kind)
    }

    pub fn of_content(path: &Path) -> io::Result<Option<Self>> {
        // The last part of a split zip is the one that is called `.zip`.
        if path.extension().is_some_and(|ending| ending == "zip") && path.with_extension("z01").exists() {
            return Ok(Some(SPLIT));
        }
        let mut file = BufReader::new(File::open(path)?);
        if let Some(kind) = Self::of_start(&mut file) {
            return Ok(Some(kind));
        }
        file.rewind()?;
        Ok(Self::of_start(Unpacked::new(file).bytes).map(|kind| match kind {
            Self::Zip | Self::Database => Self::Other("a zip or a database that is compressed as a whole"),
            other => other,
        }))
    }

    fn of_start(bytes: impl Read) -> Option<Self> {
        let mut start = Vec::with_capacity(512);
        // Damage shows again, and is reported, when the file is read.
        let _ = bytes.take(512).read_to_end(&mut start);
        let has =
            |offset: usize, signature| start.get(offset..).is_some_and(|rest| rest.starts_with(signature));
        SIGNATURES.iter().find(|(_, offset, signature)| has(*offset, signature)).map(|(kind, ..)| *kind)
    }
}
