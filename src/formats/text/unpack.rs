//! Undoes gzip, bzip2 and zstd, and says what the damage to a file costs.

use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

use bzip2::bufread::BzDecoder;
use flate2::bufread::GzDecoder;

use crate::limits;
use crate::violation::Code;

/// Setting up a decoder takes as long as unpacking so many bytes.
const MEMBER_COST: u64 = 4 << 10;

type Input<'a> = Box<dyn BufRead + 'a>;

/// Why a file's bytes stop early.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Damage {
    pub code: Code,
    pub message: String,
    /// Whether the bytes that came before it may be wrong too.
    pub spoils_all: bool,
}

impl From<io::Error> for Damage {
    fn from(error: io::Error) -> Self {
        error.downcast().unwrap_or_else(|error| Self {
            code: Code::Unreadable,
            message: format!("cannot read the file: {error}"),
            // This is how an archive reports a member's wrong checksum.
            spoils_all: matches!(error.kind(), ErrorKind::InvalidData | ErrorKind::InvalidInput),
        })
    }
}

/// A file's content.
pub struct Unpacked<'a> {
    pub bytes: Input<'a>,
    pub is_compressed: bool,
    stored: Arc<Used>,
}

impl<'a> Unpacked<'a> {
    pub fn new(input: impl BufRead + 'a) -> Self {
        Self::with_limit(input, limits::unpacked_bytes)
    }

    /// `limit` says how many bytes may come out of so many of the file's own.
    pub fn with_limit(input: impl BufRead + 'a, limit: fn(u64) -> u64) -> Self {
        Self::open(input, None, limit)
    }

    /// `packed_size` is what the input takes in an archive that has compressed it.
    pub(super) fn open(input: impl BufRead + 'a, packed_size: Option<u64>, limit: fn(u64) -> u64) -> Self {
        let (stored, most) = (Arc::<Used>::default(), packed_size.unwrap_or(u64::MAX));
        let mut bytes: Input = Box::new(Counted { input, used: stored.clone(), most });
        let mut is_compressed = packed_size.is_some();
        // An mjlog is gzip already, and archives get compressed file by file. An error shows again on reading.
        for _ in 0..2 {
            let Some(compression) = bytes.fill_buf().ok().and_then(Compression::of) else { break };
            let member = compression.open(bytes).map(Some).map_err(Damage::from);
            let stream = Stream { compression, member, unpacked: 0, stored: stored.clone(), limit };
            bytes = Box::new(BufReader::with_capacity(32 << 10, stream));
            is_compressed = true;
        }
        Self { bytes, is_compressed, stored }
    }

    /// How many of the file's own bytes have been used so far.
    pub fn stored(&self) -> u64 {
        self.stored.count.load(Relaxed)
    }
}

/// What is known of the file's own bytes that have been used so far.
#[derive(Default)]
struct Used {
    count: AtomicU64,
    last_four: AtomicU32,
}

/// Counts a file's own bytes, and marks its errors so that no decoder is blamed for them.
struct Counted<R> {
    input: R,
    used: Arc<Used>,
    /// The count stops here.
    most: u64,
}

impl<R: BufRead> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(buffer)?;
        self.consume(length);
        Ok(length)
    }
}

impl<R: BufRead> BufRead for Counted<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.input.fill_buf().map_err(|error| io::Error::other(Damage::from(error)))
    }

    fn consume(&mut self, length: usize) {
        let Used { count, last_four } = &*self.used;
        count.store((count.load(Relaxed) + length as u64).min(self.most), Relaxed);
        if length > 0
            && let Ok(bytes) = self.input.fill_buf()
        {
            let newest = bytes.iter().take(length).skip(length.saturating_sub(4));
            last_four.store(
                newest.fold(last_four.load(Relaxed), |last, &byte| last << 8 | u32::from(byte)),
                Relaxed,
            );
        }
        self.input.consume(length);
    }
}

#[derive(Clone, Copy)]
enum Compression {
    Gzip,
    Bzip2,
    Zstd,
}

impl Compression {
    fn of(start: &[u8]) -> Option<Self> {
        match start {
            [0x1F, 0x8B, ..] => Some(Self::Gzip),
            [b'B', b'Z', b'h', ..] => Some(Self::Bzip2),
            // The second is a frame to skip, with which pzstd starts.
            [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => Some(Self::Zstd),
            _ => None,
        }
    }

    fn may_start_with(self, byte: u8) -> bool {
        matches!((self, byte), (Self::Gzip, 0x1F) | (Self::Bzip2, b'B') | (Self::Zstd, 0x28 | 0x50..=0x5F))
    }

    fn open(self, input: Input) -> io::Result<Member> {
        Ok(match self {
            Self::Gzip => Member::Gzip(Box::new(GzDecoder::new(input))),
            Self::Bzip2 => Member::Bzip2(BzDecoder::new(input)),
            Self::Zstd => Member::Zstd(zstd::Decoder::with_buffer(input)?.single_frame()),
        })
    }

    fn damage(self, what: &str, spoils_all: bool) -> Damage {
        let (code, name) = match self {
            Self::Gzip => (Code::BadGzip, "gzip"),
            Self::Bzip2 => (Code::BadBzip2, "bzip2"),
            Self::Zstd => (Code::BadZstd, "zstd"),
        };
        Damage { code, message: format!("the {name} stream {what}"), spoils_all }
    }
}

/// Compressed files that were joined end to end are one stream with several members.
enum Member<'a> {
    Gzip(Box<GzDecoder<Input<'a>>>),
    Bzip2(BzDecoder<Input<'a>>),
    Zstd(zstd::Decoder<'static, Input<'a>>),
}

impl<'a> Member<'a> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::Gzip(decoder) => decoder.read(buffer),
            Self::Bzip2(decoder) => decoder.read(buffer),
            Self::Zstd(decoder) => decoder.read(buffer),
        }
    }

    fn into_input(self) -> Input<'a> {
        match self {
            Self::Gzip(decoder) => decoder.into_inner(),
            Self::Bzip2(decoder) => decoder.into_inner(),
            Self::Zstd(decoder) => decoder.into_inner(),
        }
    }
}

struct Stream<'a> {
    compression: Compression,
    /// `None` after the last. Damage stays here, as a decoder reports it only once.
    member: Result<Option<Member<'a>>, Damage>,
    unpacked: u64,
    stored: Arc<Used>,
    limit: fn(u64) -> u64,
}

impl<'a> Stream<'a> {
    fn unpack(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let member = self.member.as_mut().map_err(|damage| io::Error::other(damage.clone()))?;
            let Some(mut open) = member.take() else { return Ok(0) };
            let length = open.read(buffer)?;
            self.unpacked += if length == 0 { MEMBER_COST } else { length as u64 };
            let limit = (self.limit)(self.stored.count.load(Relaxed));
            if self.unpacked > limit {
                let what = format!("unpacks to more than {} MiB, the limit for its size", limit >> 20);
                let damage = Damage { code: Code::TooLarge, ..self.compression.damage(&what, true) };
                return Err(io::Error::other(damage));
            }
            if length > 0 {
                *member = Some(open);
                return Ok(length);
            }
            self.member = Ok(self.next_member(open.into_input())?);
        }
    }

    /// Tapes and some servers pad a stream with zeros.
    fn next_member(&self, mut input: Input<'a>) -> io::Result<Option<Member<'a>>> {
        loop {
            let padding = match input.fill_buf()? {
                [] => return Ok(None),
                bytes @ [0, ..] => bytes.iter().take_while(|&&byte| byte == 0).count(),
                [first, ..] if self.compression.may_start_with(*first) => break,
                _ => {
                    let damage =
                        self.compression.damage("is followed by other bytes, which are not read", false);
                    return Err(io::Error::other(damage));
                }
            };
            input.consume(padding);
        }
        self.compression.open(input).map(Some)
    }

    /// What came before a cut is sound. What came before a wrong checksum may not be.
    fn explain(&self, error: io::Error) -> Damage {
        error.downcast().unwrap_or_else(|error| match error.kind() {
            // A downloader may fill the rest with zeros. Those unpack to pieces of the earlier text, which can pass for play.
            ErrorKind::UnexpectedEof if self.stored.last_four.load(Relaxed) == 0 => {
                self.compression.damage("ends in zeros, as an unfinished download does", true)
            }
            ErrorKind::UnexpectedEof => self.compression.damage("is cut off", false),
            _ => self.compression.damage(&format!("is damaged: {error}"), true),
        })
    }
}

impl Read for Stream<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.unpack(buffer).map_err(|error| {
            let damage = self.explain(error);
            self.member = Err(damage.clone());
            io::Error::other(damage)
        })
    }
}
