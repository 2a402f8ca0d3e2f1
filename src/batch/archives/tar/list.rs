//! The first pass through a tar.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, Read};
use std::path::Path;

use tar::EntryType;
use xxhash_rust::xxh3::xxh3_64;

use crate::batch::archives::contents::{Content, Contents, Entries};
use crate::batch::archives::too_large;
use crate::batch::observer::Observer;
use crate::batch::pipeline::Problem;
use crate::formats::text::Damage;
use crate::limits;
use crate::violation::Code;

const BLOCK_BYTES: u64 = 512;
/// The most that a member's headers may take. The `tar` crate keeps all of a long name in memory.
const HEADER_BYTES: u64 = 1 << 20;
/// About what a listed member takes in memory, besides its name.
const MEMBER_BYTES: u64 = 128;

pub fn list(path: &Path, observer: &dyn Observer) -> Result<Contents, Problem> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    let unpacked = super::unpack(file);
    let stream = Watched {
        bytes: RefCell::new(unpacked.bytes),
        observer,
        position: Cell::new(0),
        header_bytes: Cell::new(None),
        has_ended: Cell::new(false),
        damage: RefCell::new(None),
    };
    let mut lister = Lister {
        stream: &stream,
        packed_size: unpacked.is_compressed.then_some(size),
        entries: Entries::default(),
        files: HashMap::new(),
        end: 0,
        room: limits::wasted_bytes(size),
    };
    // After a damaged header, each block is tried until one is the next member's.
    let mut first_bad_header = None;
    while lister.add_members().is_err() && !stream.is_over() {
        first_bad_header.get_or_insert(lister.end);
    }
    let problem = match (stream.damage.take(), first_bad_header) {
        (Some(Damage { code, message, spoils_all: true }), _) => {
            return Err(as_problem(code, format!("{message}, so nothing of the archive is used")));
        }
        (Some(Damage { code, message, .. }), _) => Some(as_problem(code, message)),
        (None, _) if lister.end == 0 && first_bad_header.is_some() => Some(bad_tar("has no sound header")),
        (None, Some(offset)) => {
            Some(bad_tar(&format!("has a damaged header at byte {offset}, whose member is lost")))
        }
        // A whole tar ends in blocks of zeros.
        (None, None) => (stream.position.get() < lister.end + BLOCK_BYTES).then(|| bad_tar("is cut off")),
    };
    Ok(lister.entries.into_contents().with_problem(problem))
}

fn as_problem(code: Code, message: String) -> Problem {
    match code {
        Code::Unreadable | Code::TooLarge => Problem::new(code, message),
        _ => Problem::new(Code::BadArchive, format!("{message}; download it again")),
    }
}

fn bad_tar(what: &str) -> Problem {
    as_problem(Code::BadArchive, format!("the tar {what}"))
}

struct Lister<'a> {
    stream: &'a Watched<'a>,
    /// The archive's size, if it is compressed.
    packed_size: Option<u64>,
    entries: Entries,
    /// The offset and the size of each file, by a digest of its name, for the hard links that follow it.
    files: HashMap<u64, (u64, u64)>,
    /// Where the last member ends.
    end: u64,
    /// The memory that further members may take.
    room: u64,
}

impl Lister<'_> {
    /// Reads on from where the stream is, to its end or to the first fault.
    fn add_members(&mut self) -> io::Result<()> {
        let (stream, mut archive) = (self.stream, tar::Archive::new(self.stream));
        let start = stream.position.get();
        // This reads tars that were joined end to end, and reaches the checksum of a compressed one.
        archive.set_ignore_zeros(true);
        let mut entries = archive.entries()?;
        loop {
            stream.header_bytes.set(Some(0));
            let Some(mut entry) = entries.next().transpose()? else { return Ok(()) };
            stream.header_bytes.set(None);
            let (offset, size) = (start + entry.raw_file_position(), entry.size());
            let cost = MEMBER_BYTES + entry.path_bytes().len() as u64;
            let is_endless = self
                .packed_size
                .is_some_and(|packed| offset.saturating_add(size) > limits::tar_bytes(packed));
            if is_endless || cost > self.room {
                return Err(stream.give_up());
            }
            self.room -= cost;
            self.end = offset.saturating_add(size).min(u64::MAX / 2).next_multiple_of(BLOCK_BYTES);
            // A sparse file is stored in less room than its size says.
            if entry.header().entry_type().is_gnu_sparse() {
                self.end = offset;
            } else if io::copy(&mut entry, &mut io::sink())? < size {
                return Ok(());
            }
            self.add(&entry, offset, size);
        }
    }

    fn add(&mut self, entry: &tar::Entry<&Watched>, offset: u64, size: u64) {
        let name = entry.path_bytes();
        let place = match entry.header().entry_type() {
            EntryType::Regular | EntryType::Continuous if !name.ends_with(b"/") => Some((offset, size)),
            EntryType::Link => {
                entry.link_name_bytes().and_then(|target| self.files.get(&xxh3_64(&target)).copied())
            }
            EntryType::Symlink | EntryType::Fifo | EntryType::Char | EntryType::Block => None,
            EntryType::GNUSparse => {
                let message = "it is stored as a sparse file; unpack the tar, and convert the folder";
                let problem = Problem::new(Code::UnsupportedArchive, message);
                return self.entries.add(&name, 0, Content::Refused(problem.into()));
            }
            _ => return,
        };
        let Some((offset, size)) = place else {
            self.entries.links += 1;
            return;
        };
        self.files.insert(xxh3_64(&name), (offset, size));
        let content = match self.packed_size.filter(|&packed| packed < size) {
            Some(packed) if size > limits::unpacked_bytes(packed) => Content::Refused(too_large(size).into()),
            packed_size => Content::Tar { offset, packed_size },
        };
        self.entries.add(&name, size, content);
    }
}

/// The unpacked stream, and what has happened to it. The `tar` crate would mix its errors with the tar's own.
struct Watched<'a> {
    bytes: RefCell<Box<dyn BufRead>>,
    observer: &'a dyn Observer,
    position: Cell<u64>,
    /// How much of a member's headers has been read, while they are being read.
    header_bytes: Cell<Option<u64>>,
    has_ended: Cell<bool>,
    damage: RefCell<Option<Damage>>,
}

impl Watched<'_> {
    fn is_over(&self) -> bool {
        self.has_ended.get() || self.damage.borrow().is_some()
    }

    fn fail(&self, damage: Damage) -> io::Error {
        io::Error::other(self.damage.borrow_mut().get_or_insert(damage).clone())
    }

    fn give_up(&self) -> io::Error {
        let message =
            "the tar unpacks to more, or has more or longer names, than the limit for its size".into();
        self.fail(Damage { code: Code::TooLarge, message, spoils_all: true })
    }
}

impl Read for &Watched<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.observer.is_cancelled() {
            return Err(self.fail(io::Error::other("interrupted").into()));
        }
        let length = self.bytes.borrow_mut().read(buffer).map_err(|error| self.fail(error.into()))?;
        self.position.set(self.position.get() + length as u64);
        self.has_ended.set(length == 0 && !buffer.is_empty());
        // Zeros between members are only passed over, a block at a time.
        let is_padding = length as u64 == BLOCK_BYTES && buffer[..length].iter().all(|&byte| byte == 0);
        if let Some(so_far) = self.header_bytes.get().filter(|_| !is_padding) {
            self.header_bytes.set(Some(so_far + length as u64));
            if so_far > HEADER_BYTES {
                return Err(self.give_up());
            }
        }
        Ok(length)
    }
}
