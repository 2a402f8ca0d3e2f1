//! The list of an archive's members: those that a walk through the unpacked folder would read.

use std::collections::HashSet;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{BIG5, SHIFT_JIS};
use serde::{Deserialize, Serialize};

use super::kind::Kind;
use super::zip;
use crate::batch::pipeline::Problem;
use crate::formats::text;
use crate::group::digest;
use crate::violation::Code;

#[derive(Default, Serialize, Deserialize)]
pub struct Contents {
    /// In path order.
    pub members: Vec<Member>,
    /// Links, and members with an ending that is not read.
    pub ignored: u64,
    /// Rows of a database that have no log yet.
    pub not_downloaded: u64,
    /// Whether it holds nothing yet, but is a log database all the same.
    pub is_log_database: bool,
    /// Whether it is passed over, as paipu wrote it.
    pub is_output: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Member {
    /// Its path within the archive, with `/`. An empty one stands for the archive as a whole.
    pub name: Box<str>,
    /// Once it is out of the archive.
    pub size: u64,
    pub(super) content: Content,
}

/// Where a member's bytes are.
#[derive(Serialize, Deserialize)]
pub enum Content {
    Zip(zip::Entry),
    Tar {
        /// In the unpacked stream.
        offset: u64,
        /// The size of the whole archive, if that is compressed and smaller than the member.
        packed_size: Option<u64>,
    },
    Row {
        checksum: u64,
    },
    Refused(Box<Problem>),
}

impl Member {
    pub(super) fn refused(name: impl Into<Box<str>>, problem: Problem) -> Self {
        Self { name: name.into(), size: 0, content: Content::Refused(problem.into()) }
    }

    /// Rises through the archive.
    pub const fn offset(&self) -> u64 {
        match &self.content {
            Content::Zip(zip::Entry { offset, .. }) | Content::Tar { offset, .. } => *offset,
            Content::Row { .. } | Content::Refused(_) => 0,
        }
    }

    /// The most room that it takes in an archive that has compressed it.
    pub const fn packed_size(&self) -> Option<u64> {
        match &self.content {
            Content::Zip(entry) => Some(entry.packed_size),
            Content::Tar { packed_size, .. } => *packed_size,
            Content::Row { .. } | Content::Refused(_) => None,
        }
    }

    /// Takes the key and the stamp of its archive. A row stays the same while the database grows.
    pub fn version(&self, key: u64, stamp: u64) -> Option<u64> {
        match self.content {
            Content::Refused(_) => None,
            Content::Row { checksum } => Some(digest(&(key, &self.name, checksum))),
            // A zip's own checksum will not do: it is the same for a damaged member and for the sound one.
            Content::Zip(_) | Content::Tar { .. } => Some(digest(&(key, &self.name, stamp))),
        }
    }

    pub(super) fn problem(&self) -> Option<&Problem> {
        if let Content::Refused(problem) = &self.content { Some(problem) } else { None }
    }
}

impl Contents {
    /// Of a file that is of no concern after all.
    pub(super) fn ignored() -> Self {
        Self { ignored: 1, ..Self::default() }
    }

    /// Whether it is as a folder with nothing to read.
    pub fn is_empty(&self) -> bool {
        self.members.is_empty() && !self.is_log_database
    }

    /// Adds a row about the archive as a whole.
    pub(super) fn with_problem(mut self, problem: Option<Problem>) -> Self {
        self.members.splice(..0, problem.map(|problem| Member::refused("", problem)));
        self
    }
}

impl From<Problem> for Contents {
    fn from(problem: Problem) -> Self {
        Self::default().with_problem(Some(problem))
    }
}

/// The files of a zip or a tar, in the order in which they are stored.
#[derive(Default)]
pub struct Entries {
    pub members: Vec<Member>,
    pub links: u64,
    /// The names that are not UTF-8, by the places of their members.
    legacy_names: Vec<(usize, Vec<u8>)>,
}

impl Entries {
    pub fn add(&mut self, name: &[u8], size: u64, content: Content) {
        let text = str::from_utf8(name).map(tidy_name).unwrap_or_else(|_| {
            self.legacy_names.push((self.members.len(), name.into()));
            Box::default()
        });
        let size = if matches!(content, Content::Refused(_)) { 0 } else { size };
        self.members.push(Member { name: text, size, content });
    }

    pub fn into_contents(mut self) -> Contents {
        self.decode_legacy_names();
        let Self { mut members, links: mut ignored, .. } = self;
        let output_folder = |member: &Member| Some(member.name.split_once("/.paipu/")?.0.to_owned());
        let output_folders: HashSet<_> = members.iter().filter_map(output_folder).collect();
        members.retain_mut(|member| {
            let name = &*member.name;
            let mut folders = name.match_indices('/').map(|(end, _)| &name[..end]);
            if name.split('/').any(is_hidden) || folders.any(|folder| output_folders.contains(folder)) {
                return false;
            }
            if is_nested_archive(name) {
                let message =
                    "it is an archive within an archive; unpack the outer one, and convert the folder";
                *member = Member::refused(name, Problem::new(Code::UnsupportedArchive, message));
                return true;
            }
            let is_read = text::without_extension(name).is_some();
            ignored += u64::from(!is_read);
            is_read
        });
        // The sort is stable, so of members with one name the last is the one that unpacking would leave.
        members.sort_by(|a, b| a.name.bytes().map(rank_in_path).cmp(b.name.bytes().map(rank_in_path)));
        for place in 1..members.len() {
            if members[place - 1].name == members[place].name {
                let problem =
                    Problem::new(Code::ReplacedMember, "a later member of the archive has the same name");
                members[place - 1] = Member::refused(members[place].name.clone(), problem);
            }
        }
        members.shrink_to_fit();
        Contents { members, ignored, ..Contents::default() }
    }

    /// Windows writes names in the code page of the system's language, and does not say which that is.
    fn decode_legacy_names(&mut self) {
        const ENOUGH_NAMES: usize = 1000;
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        for (_, name) in self.legacy_names.iter().take(ENOUGH_NAMES) {
            detector.feed(name, false);
            detector.feed(b"\n", false);
        }
        // A few characters of GBK pass for nearly any encoding, unless the detector is told to expect Chinese.
        let encoding = Some(detector.guess(None, Utf8Detection::Deny))
            .filter(|guess| [SHIFT_JIS, BIG5].contains(guess))
            .unwrap_or_else(|| detector.guess(Some(b"cn"), Utf8Detection::Deny));
        for (place, name) in std::mem::take(&mut self.legacy_names) {
            let text = encoding.decode_without_bom_handling_and_without_replacement(&name);
            // Names that cannot be decoded must still differ.
            let escaped = || percent_encoding::percent_encode(&name, percent_encoding::CONTROLS).into();
            self.members[place].name = tidy_name(&text.unwrap_or_else(escaped));
        }
    }
}

/// Relative, and with `/`. A `..` stays as an ordinary name, which no output's path takes over as it is.
fn tidy_name(name: &str) -> Box<str> {
    let parts = name.split(['/', '\\']).filter(|part| !matches!(*part, "" | "."));
    parts.collect::<Vec<_>>().join("/").into()
}

fn is_hidden(part: &str) -> bool {
    part == "__MACOSX" || (part.starts_with('.') && part != "..")
}

/// Windows leaves a `Thumbs.db` in any folder with a picture.
fn is_nested_archive(name: &str) -> bool {
    Kind::of_name(name).is_some()
        && !name.rsplit('/').next().is_some_and(|name| name.eq_ignore_ascii_case("Thumbs.db"))
}

/// Paths compare part by part, so `/` comes before all else.
const fn rank_in_path(byte: u8) -> (bool, u8) {
    (byte != b'/', byte)
}
