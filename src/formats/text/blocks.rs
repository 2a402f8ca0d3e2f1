//! Streams a file of any size as blocks of UTF-8 that each hold whole documents.

use std::io::{self, BufRead, BufReader};

use encoding_rs::{Decoder, DecoderResult, UTF_8};
use flate2::bufread::MultiGzDecoder;

use crate::limits;
use crate::violation::{Code, Location, Violation};

const BLOCK_BYTES: usize = 256 << 10;
/// How far to look for the end of an oversized document before giving up on the file.
const SKIP_BYTES: usize = 8 * limits::DOCUMENT_BYTES;
/// Never valid in UTF-8. It marks malformed text, so that only the document that holds it is refused.
const MALFORMED: u8 = 0xFF;

pub struct Block {
    pub text: Vec<u8>,
    pub first_line: usize,
    pub is_first: bool,
    pub is_last: bool,
    /// Why the text stops here.
    pub failure: Option<Violation>,
}

pub struct Blocks<'a> {
    /// `None` once it is used up.
    input: Option<Box<dyn BufRead + 'a>>,
    decoder: Decoder,
    pending: Vec<u8>,
    line: usize,
    is_first: bool,
    is_done: bool,
}

impl<'a> Blocks<'a> {
    pub fn new(input: impl BufRead + 'a) -> Self {
        let mut input: Box<dyn BufRead + 'a> = Box::new(input);
        // An mjlog is gzip already, and archives get gzipped file by file. An error shows again on reading.
        for _ in 0..2 {
            if input.fill_buf().is_ok_and(|start| start.starts_with(&[0x1F, 0x8B])) {
                input =
                    Box::new(BufReader::with_capacity(32 << 10, Sticky(MultiGzDecoder::new(input), None)));
            }
        }
        let decoder = UTF_8.new_decoder();
        Self { input: Some(input), decoder, pending: Vec::new(), line: 1, is_first: true, is_done: false }
    }

    /// Decodes one more piece of the input into `pending`.
    fn fill(&mut self) -> io::Result<()> {
        let Some(input) = &mut self.input else { return Ok(()) };
        let bytes = input.fill_buf()?;
        let (bytes, is_end) = (&bytes[..bytes.len().min(BLOCK_BYTES)], bytes.is_empty());
        let start = self.pending.len();
        // Room for the end of the input too, so that a small file takes one allocation.
        self.pending.reserve(bytes.len() + if is_end { 16 } else { 32 });
        self.pending.resize(start + bytes.len() + 16, 0);
        let (result, read, written) =
            self.decoder.decode_to_utf8_without_replacement(bytes, &mut self.pending[start..], is_end);
        self.pending.truncate(start + written);
        input.consume(read);
        if matches!(result, DecoderResult::Malformed(..)) {
            self.pending.push(MALFORMED);
        }
        if is_end {
            self.input = None;
        }
        Ok(())
    }

    fn emit(&mut self, length: usize, failure: Option<Violation>) -> Block {
        let rest = self.pending.split_off(length);
        let text = std::mem::replace(&mut self.pending, rest);
        self.is_done = self.input.is_none() && self.pending.is_empty();
        let first_line = self.line;
        if !self.is_done {
            self.line += count_lines(&text);
        }
        Block {
            text,
            first_line,
            is_first: std::mem::take(&mut self.is_first),
            is_last: self.is_done,
            failure,
        }
    }

    fn next_block(&mut self) -> io::Result<Block> {
        let mut searched = 0;
        while self.input.is_some() {
            if self.pending.len() >= BLOCK_BYTES {
                let last_boundary = boundaries(&self.pending, searched).next_back();
                if let Some(end) = last_boundary {
                    return Ok(self.emit(end, None));
                }
                searched = self.pending.len().saturating_sub(8);
            }
            if self.pending.len() > limits::DOCUMENT_BYTES {
                return self.skip_document();
            }
            self.fill()?;
        }
        Ok(self.emit(self.pending.len(), None))
    }

    fn skip_document(&mut self) -> io::Result<Block> {
        let mut message =
            format!("the document is larger than the limit of {} MiB", limits::DOCUMENT_BYTES >> 20);
        let location = Location::line(self.line);
        let mut skipped = 0;
        loop {
            let boundary = boundaries(&self.pending, 0).next();
            // The tail may be the start of a boundary.
            let length = boundary.unwrap_or(self.pending.len().saturating_sub(8));
            self.line += count_lines(&self.pending[..length]);
            self.pending.drain(..length);
            skipped += length;
            if boundary.is_some() {
                break;
            }
            if self.input.is_none() || skipped > SKIP_BYTES {
                if self.input.take().is_some() {
                    message += ", and the rest of the file was not read";
                }
                self.pending.clear();
                break;
            }
            self.fill()?;
        }
        self.pending.shrink_to_fit();
        Ok(self.emit(0, Some(Violation::new(Code::TooLarge, location, message))))
    }

    fn fail(&mut self, error: &io::Error) -> Block {
        self.input = None;
        let is_gzip = error.raw_os_error().is_none();
        let (code, message) = match error.kind() {
            io::ErrorKind::UnexpectedEof if is_gzip => (Code::BadGzip, "the gzip stream is cut off".into()),
            _ if is_gzip => (Code::BadGzip, format!("the gzip stream is damaged: {error}")),
            _ => (Code::Unreadable, format!("cannot read the file: {error}")),
        };
        // What came before a cut is sound. What came before a wrong checksum may not be.
        if is_gzip && error.kind() != io::ErrorKind::UnexpectedEof {
            self.pending = Vec::new();
        }
        self.emit(self.pending.len(), Some(Violation::new(code, Location::WHOLE, message)))
    }
}

impl Iterator for Blocks<'_> {
    type Item = Block;

    fn next(&mut self) -> Option<Block> {
        (!self.is_done).then(|| self.next_block().unwrap_or_else(|error| self.fail(&error)))
    }
}

/// Repeats an error, which a gzip decoder reports only once.
struct Sticky<R>(R, Option<(io::ErrorKind, String)>);

impl<R: io::Read> io::Read for Sticky<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match &self.1 {
            Some((kind, message)) => Err(io::Error::new(*kind, message.clone())),
            None => self.0.read(buffer).inspect_err(|error| self.1 = Some((error.kind(), error.to_string()))),
        }
    }
}

pub fn count_lines(text: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', text).count()
}

/// Starts of lines that no valid JSON document spans: within one, `{` follows only `,`, `[` or `:`.
fn boundaries(text: &[u8], from: usize) -> impl DoubleEndedIterator<Item = usize> {
    let lines = memchr::memchr_iter(b'\n', &text[from..]).map(move |newline| from + newline + 1);
    let starts = ["{", "\u{FEFF}{", "http"];
    lines.filter(move |&line| {
        starts.iter().any(|start| text[line..].starts_with(start.as_bytes()))
            && !matches!(text[..line].trim_ascii_end().last(), Some(b',' | b'[' | b':'))
    })
}

/// Says so if `text`, which starts in `line`, was not valid Unicode.
pub fn not_unicode(text: &[u8], line: usize) -> Option<String> {
    let bad = match std::str::from_utf8(text) {
        Err(error) => error.valid_up_to(),
        // UTF-16 that lost its byte order mark is valid UTF-8, with a NUL in every other byte.
        Ok(_) if matches!(text, [0, 1..=255, ..] | [1..=255, 0, ..]) => 0,
        Ok(_) => return None,
    };
    let line = line + count_lines(&text[..bad]);
    Some(format!(
        "the text is not valid Unicode in line {line}; expected UTF-8, or UTF-16 with a byte order mark"
    ))
}
