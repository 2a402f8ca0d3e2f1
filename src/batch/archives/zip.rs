//! Reads zips. The directory at a zip's end lists the members, and each can be unpacked on its own.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::sync::{Arc, Mutex};

use rawzip::extra_fields::ExtraFieldId;
use rawzip::{CompressionMethod, ErrorKind, FileReader, RangeReader, ZipArchive, ZipFileHeaderRecord};
use serde::{Deserialize, Serialize};

use super::contents::{Content, Contents, Entries, Member};
use crate::batch::pipeline::Problem;
use crate::batch::zip_out;
use crate::formats::text::{Damage, Inflater};
use crate::limits;
use crate::sync::lock;
use crate::violation::Code;

/// A member's own header, less its name and its extra fields.
const HEADER_BYTES: u64 = 30;
const BUFFER_BYTES: u64 = 256 << 10;

/// What the directory says of a member.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Entry {
    /// Of its header.
    pub offset: u64,
    pub packed_size: u64,
    checksum: u32,
    method: Method,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Method {
    Store,
    Deflate,
    Bzip2,
    Zstd,
}

/// A zip that paipu wrote is read only if it is named, as an output folder is.
pub fn list(path: &Path, is_named: bool) -> Result<Contents, Problem> {
    let mut buffer = vec![0; 4 * rawzip::RECOMMENDED_BUFFER_SIZE];
    let archive = ZipArchive::from_file(File::open(path)?, &mut buffer).map_err(explain)?;
    if !is_named && zip_out::is_marked_as_ours(&archive) {
        return Ok(Contents { is_output: true, ..Contents::default() });
    }
    let (mut entries, mut records) = (Entries::default(), archive.entries(&mut buffer));
    let mut count = 0u64;
    let problem = loop {
        match records.next_entry() {
            Ok(Some(record)) => add(&mut entries, &record),
            // Some old programs write more members than they can count in 16 bits.
            Ok(None) if count as u16 == archive.entries_hint() as u16 => break None,
            Ok(None) => break Some(damaged_directory("it lacks members")),
            Err(error) => break Some(explain(error)),
        }
        count += 1;
    };
    let mut contents = entries.into_contents();
    refuse_bombs(&mut contents.members);
    // One row is enough for a zip that is encrypted as a whole.
    if let Some(first) = contents.members.first().and_then(Member::problem)
        && first.message == ENCRYPTED
        && contents.members.iter().all(|member| member.problem() == Some(first))
    {
        return Err(first.clone());
    }
    Ok(contents.with_problem(problem))
}

const ENCRYPTED: &str = "it is encrypted; unpack the zip with its password, and convert the folder";

fn explain(error: rawzip::Error) -> Problem {
    match error.into_kind() {
        ErrorKind::IO(error) if error.kind() != io::ErrorKind::UnexpectedEof => error.into(),
        ErrorKind::MissingEndOfCentralDirectory => Problem::new(
            Code::BadArchive,
            "the zip is cut off, or is no zip: its end has no list of members; download it again",
        ),
        other => damaged_directory(other),
    }
}

fn damaged_directory(cause: impl std::fmt::Display) -> Problem {
    Problem::new(
        Code::BadArchive,
        format!("the zip's list of members is damaged ({cause}); download it again"),
    )
}

fn add(entries: &mut Entries, record: &ZipFileHeaderRecord) {
    if record.mode().is_symlink() {
        entries.links += 1;
        return;
    }
    let name = name_of(record);
    // Some of Windows' own tools end a folder's name with a backslash.
    if record.is_dir() || (name.ends_with(b"\\") && record.uncompressed_size_hint() == 0) {
        return;
    }
    let content = match method_of(record) {
        Ok(method) => Content::Zip(Entry {
            offset: record.local_header_offset(),
            packed_size: record.compressed_size_hint(),
            checksum: record.crc32(),
            method,
        }),
        Err(message) => Content::Refused(Problem::new(Code::UnsupportedArchive, message).into()),
    };
    entries.add(name, record.uncompressed_size_hint(), content);
}

/// WinRAR, Bandizip and others add a UTF-8 name to one in the system's code page. That field holds a
/// version, the checksum of the name that it stands for, and the text.
fn name_of<'a>(record: &'a ZipFileHeaderRecord) -> &'a [u8] {
    let name = record.file_path().as_bytes();
    let field = record.extra_fields().find(|(id, _)| *id == ExtraFieldId::INFO_ZIP_UNICODE_PATH);
    let in_utf8 = field
        .and_then(|(_, field)| field.strip_prefix(&[1])?.strip_prefix(&rawzip::crc32(name).to_le_bytes()));
    in_utf8.filter(|text| !text.is_empty()).unwrap_or(name)
}

fn method_of(record: &ZipFileHeaderRecord) -> Result<Method, String> {
    match record.compression_method() {
        _ if record.flags().is_encrypted() => Err(ENCRYPTED.into()),
        CompressionMethod::STORE => Ok(Method::Store),
        CompressionMethod::DEFLATE => Ok(Method::Deflate),
        CompressionMethod::BZIP2 => Ok(Method::Bzip2),
        CompressionMethod::ZSTD => Ok(Method::Zstd),
        other => Err(format!(
            "paipu cannot undo its compression method, {other}; unpack the zip, and convert the folder"
        )),
    }
}

/// Keeps what a zip unpacks to in proportion to its size. No two members may have the same bytes, and
/// what any file is free to unpack to, they have to share.
fn refuse_bombs(members: &mut [Member]) {
    let mut stored: Vec<_> = members.iter_mut().collect();
    stored.sort_by_key(|member| member.offset());
    let (mut end, mut free) = (0, limits::unpacked_bytes(0));
    for member in stored {
        let Content::Zip(Entry { offset, packed_size, .. }) = member.content else { continue };
        let earned = limits::unpacked_bytes(packed_size) - limits::unpacked_bytes(0);
        let problem = match free.checked_sub(member.size.saturating_sub(earned)) {
            _ if offset < end => damaged_member("it lies within another member"),
            None => super::too_large(member.size),
            Some(left) => {
                (end, free) = (offset.saturating_add(packed_size).saturating_add(HEADER_BYTES), left);
                continue;
            }
        };
        *member = Member::refused(member.name.clone(), problem);
    }
}

fn damaged_member(cause: impl std::fmt::Display) -> Problem {
    Problem::new(Code::BadArchive, format!("the member is damaged: {cause}"))
}

/// All threads read through one handle.
#[derive(Default)]
pub struct Reader(Mutex<Option<Arc<FileReader>>>);

impl Reader {
    pub fn open(
        &self,
        open_file: impl FnOnce() -> Result<File, Problem>,
        entry: &Entry,
        size: u64,
    ) -> Result<Box<dyn BufRead + '_>, Problem> {
        let file = match &mut *lock(&self.0) {
            Some(file) => file.clone(),
            closed => closed.insert(Arc::new(open_file()?.into())).clone(),
        };
        // One read nearly always brings both the header and the bytes of a small member.
        let room = entry.packed_size.saturating_add(256).min(BUFFER_BYTES) as usize;
        let mut packed = BufReader::with_capacity(room, RangeReader::new(file, entry.offset..u64::MAX));
        skip_header(&mut packed).map_err(explain_member)?;
        let packed = packed.take(entry.packed_size);
        let decoder: Box<dyn Read> = match entry.method {
            Method::Store => Box::new(packed),
            Method::Deflate => Box::new(Inflater::bare(packed)),
            Method::Bzip2 => Box::new(bzip2::bufread::BzDecoder::new(packed)),
            Method::Zstd => Box::new(zstd::Decoder::with_buffer(packed)?),
        };
        let verified = Verified {
            decoder,
            left: size,
            found: flate2::Crc::new(),
            expected: entry.checksum,
            problem: None,
        };
        // With this much room, the inflater can stay on its fast path to the member's end.
        Ok(Box::new(BufReader::with_capacity(size.saturating_add(320).min(BUFFER_BYTES) as usize, verified)))
    }

    pub fn close(&self) {
        *lock(&self.0) = None;
    }
}

/// Only the lengths of its name and its extra fields count; the rest may be left blank.
fn skip_header(member: &mut impl Read) -> io::Result<()> {
    let mut header = [0; HEADER_BYTES as usize];
    member.read_exact(&mut header)?;
    if !header.starts_with(b"PK\x03\x04") {
        return Err(io::Error::other("its header is not where the list of members says"));
    }
    let length = |at: usize| u64::from(u16::from_le_bytes([header[at], header[at + 1]]));
    io::copy(&mut member.take(length(26) + length(28)), &mut io::sink()).map(|_| ())
}

/// Tells a failing disk from a damaged member.
fn explain_member(error: io::Error) -> Problem {
    if error.raw_os_error().is_some() { error.into() } else { damaged_member(error) }
}

/// Holds a member to the size and the checksum that the directory gives it.
struct Verified {
    decoder: Box<dyn Read>,
    left: u64,
    found: flate2::Crc,
    expected: u32,
    /// It stays here, as a decoder reports it only once.
    problem: Option<Problem>,
}

impl Verified {
    fn unpack(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.decoder.read(buffer)?;
        self.found.update(&buffer[..length]);
        let left = self.left.checked_sub(length as u64).filter(|&left| length > 0 || left == 0);
        self.left = left.ok_or_else(|| io::Error::other("its size is not the stated one"))?;
        if self.left == 0 && self.found.sum() != self.expected {
            return Err(io::Error::other("its checksum is wrong"));
        }
        Ok(length)
    }
}

impl Read for Verified {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let result = self.problem.clone().map_or_else(|| self.unpack(buffer).map_err(explain_member), Err);
        result.map_err(|problem| {
            let Problem { code, message } = self.problem.insert(problem).clone();
            io::Error::other(Damage { code, message, spoils_all: true })
        })
    }
}
