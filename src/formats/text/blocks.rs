//! Streams a file of any size as blocks of UTF-8 that each hold whole documents.

use std::io::BufRead;

use encoding_rs::{Decoder, DecoderResult, UTF_8};

use super::cuts::{self, Cut, Layout, OpenList};
use super::json;
use super::position::{Position, skip_blanks};
use super::tally::{Allowance, Ending};
use super::unpack::{Damage, Unpacked};
use crate::limits;
use crate::violation::{Code, Location, Violation};

const BLOCK_BYTES: usize = 256 << 10;
/// Never valid in UTF-8. It marks malformed text, so that only the document that holds it is refused.
const MALFORMED: u8 = 0xFF;

/// A piece of a file that can be read apart from the others.
pub struct Block {
    pub text: Vec<u8>,
    pub is_last: bool,
    /// Why the file stops here, if it stops early.
    pub ending: Option<Ending>,
    /// Why a document that stood here was passed over.
    pub(super) refusal: Option<Violation>,
    pub(super) layout: Layout,
    pub(super) start: Position,
    /// The array that is open at its start.
    pub(super) list: Option<OpenList>,
    pub(super) allowance: Allowance,
}

impl Block {
    /// Whether its text starts where the file's does.
    pub(super) fn is_first(&self) -> bool {
        self.start.offset == 0
    }

    /// Whether it is its file's only block. Text before it may have been passed over all the same.
    pub fn is_whole_file(&self) -> bool {
        self.allowance.block == 1 && self.is_last
    }
}

/// The blocks of one file, which is read once from start to end.
pub struct Blocks<'a> {
    input: Unpacked<'a>,
    is_used_up: bool,
    decoder: Decoder,
    /// `None` until the first block is cut.
    layout: Option<Layout>,
    pending: Vec<u8>,
    /// Where `pending` starts, and the array that is open there.
    start: Position,
    list: Option<OpenList>,
    allowance: Allowance,
    /// Bytes of documents that were too large to read.
    skipped: u64,
    is_done: bool,
}

impl<'a> Blocks<'a> {
    pub fn new(input: impl BufRead + 'a) -> Self {
        Self::of_member(input, None)
    }

    /// A file that takes only `packed_size` in its archive has the limits of a compressed file of that size.
    pub fn of_member(input: impl BufRead + 'a, packed_size: Option<u64>) -> Self {
        let input = Unpacked::open(input, packed_size, limits::unpacked_bytes);
        Self {
            allowance: Allowance::new(input.is_compressed),
            input,
            is_used_up: false,
            decoder: UTF_8.new_decoder(),
            layout: None,
            pending: Vec::new(),
            start: Position::START,
            list: None,
            skipped: 0,
            is_done: false,
        }
    }

    /// Whether the file has a checksum, which its last block may show to be wrong.
    pub fn is_compressed(&self) -> bool {
        self.input.is_compressed
    }

    /// Decodes the input until `pending` has `length` bytes, or all that there are.
    fn fill(&mut self, length: usize) -> Result<(), Damage> {
        while !self.is_used_up && self.pending.len() < length {
            let bytes = self.input.bytes.fill_buf()?;
            let bytes = &bytes[..bytes.len().min(BLOCK_BYTES)];
            self.is_used_up = bytes.is_empty();
            let (mut read, mut end) = (0, self.pending.len());
            // Room for the end of the input too, so that a small file takes one allocation.
            self.pending.reserve(bytes.len() + if self.is_used_up { 16 } else { 32 });
            self.pending.resize(end + bytes.len() + 16, 0);
            while end + 8 < self.pending.len() {
                let room = end..self.pending.len() - 1;
                let (result, taken, written) = self.decoder.decode_to_utf8_without_replacement(
                    &bytes[read..],
                    &mut self.pending[room],
                    self.is_used_up,
                );
                (read, end) = (read + taken, end + written);
                let DecoderResult::Malformed(..) = result else { break };
                self.pending[end] = MALFORMED;
                end += 1;
            }
            self.pending.truncate(end);
            self.input.bytes.consume(read);
        }
        Ok(())
    }

    fn layout(&mut self) -> Layout {
        *self.layout.get_or_insert_with(|| Layout::of(&self.pending))
    }

    /// Makes a block of the text before the cut.
    fn emit(&mut self, cut: Cut) -> Block {
        let (layout, start) = (self.layout(), self.start);
        let rest = self.pending.split_off(cut.at);
        let text = std::mem::replace(&mut self.pending, rest);
        self.is_done = self.is_used_up && self.pending.is_empty() && cut.list.is_none();
        if !self.is_done {
            self.start = start.after(&text);
        }
        Block {
            text,
            is_last: self.is_done,
            ending: None,
            refusal: None,
            layout,
            start,
            list: std::mem::replace(&mut self.list, cut.list),
            allowance: self.allowance.next(self.input.stored(), self.is_done),
        }
    }

    fn emit_rest(&mut self) -> Block {
        self.emit(Cut { at: self.pending.len(), list: None })
    }

    fn drop_text(&mut self, length: usize) {
        self.start = self.start.after(&self.pending[..length]);
        self.pending.drain(..length);
    }

    fn find_cut(&mut self) -> Option<Cut> {
        let layout = self.layout();
        match layout.last_start(&self.pending) {
            Some(at) => Some(Cut { at, list: None }),
            None if layout != Layout::Documents => None,
            None => cuts::between_values(&self.pending, self.start, self.list.clone()),
        }
    }

    fn next_block(&mut self) -> Result<Block, Damage> {
        let mut length = BLOCK_BYTES;
        loop {
            self.fill(length)?;
            if self.is_used_up {
                return Ok(self.emit_rest());
            }
            if let Some(cut) = self.find_cut() {
                return Ok(self.emit(cut));
            }
            if self.pending.len() <= limits::DOCUMENT_BYTES {
                // Each search starts anew, so their lengths must grow fast.
                length = (4 * self.pending.len()).min(limits::DOCUMENT_BYTES + 1);
            } else if self.list.is_none()
                && let Some(cut) = cuts::within_bundle(&self.pending, self.start)
            {
                self.drop_text(cut.at);
                self.list = cut.list;
            } else {
                return self.skip_document();
            }
        }
    }

    /// Passes over text in which no end of a document was found.
    fn skip_document(&mut self) -> Result<Block, Damage> {
        let (layout, start, refusal) = (self.layout(), self.start, self.refusal());
        self.list = None;
        let next = loop {
            match layout.next_start(&self.pending) {
                Some(next) => break next,
                None if self.is_used_up => break self.pending.len(),
                None => {}
            }
            // The tail may be needed to tell the next start.
            let length = self.pending.len().saturating_sub(1024);
            self.drop_text(length);
            self.skipped += length as u64;
            if self.skipped > limits::wasted_bytes(self.input.stored()) {
                let message = format!("{}, and it does not end", refusal.message);
                return Err(Damage { code: refusal.code, message, spoils_all: self.is_compressed() });
            }
            self.fill(BLOCK_BYTES)?;
        };
        self.drop_text(next);
        self.pending.shrink_to_fit();
        Ok(Block { refusal: Some(refusal), start, ..self.emit(Cut { at: 0, list: None }) })
    }

    /// Why the pending document has no end: it is malformed, or else too large.
    fn refusal(&self) -> Violation {
        let (blanks, text) = self.pending.split_at(skip_blanks(&self.pending, 0));
        let start = self.start.after(blanks);
        let (code, message) = match json::skim(text) {
            Err(error) if !error.is_cut_off() && matches!(text, [b'{' | b'[', ..]) => {
                json::explain(&text[..error.offset], &error, start)
            }
            _ => {
                let limit = limits::DOCUMENT_BYTES >> 20;
                (Code::TooLarge, format!("found no end of the document within the limit of {limit} MiB"))
            }
        };
        Violation::new(code, Location::line(start.line), message)
    }

    fn fail(&mut self, damage: Damage) -> Block {
        self.is_used_up = true;
        if damage.spoils_all {
            (self.pending, self.list) = (Vec::new(), None);
        }
        let violation = Violation::new(damage.code, Location::WHOLE, damage.message);
        Block { ending: Some(Ending { violation, spoils_all: damage.spoils_all }), ..self.emit_rest() }
    }
}

impl Iterator for Blocks<'_> {
    type Item = Block;

    fn next(&mut self) -> Option<Block> {
        (!self.is_done).then(|| self.next_block().unwrap_or_else(|damage| self.fail(damage)))
    }
}
