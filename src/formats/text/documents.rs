//! Finds the documents in a block of JSON values, links and other lines.

use memchr::{memchr, memmem};

use super::blocks::Block;
use super::collector::Collector;
use super::cuts::OpenList;
use super::position::{BYTE_ORDER_MARK, Position, not_unicode, skip_blanks};
use super::{json, links, stem};
use crate::formats::field::Parsed;
use crate::record::Record;
use crate::violation::{At, Code, Location, excerpt};

/// So many times over may the parser read a block in vain, by running on from broken documents.
const OVERRUNS: usize = 4;

/// `name` is the file's name; a bare tziakcha step takes its id from it. Returns how much was read.
pub fn read(name: &str, block: &Block, out: &mut Collector) -> usize {
    let text = &block.text[..];
    let mut scanner =
        Scanner { name, block, text, at: 0, counted: (0, block.start), overrun: 0, fence: 0, out };
    scanner.scan();
    scanner.at
}

/// What a broken document takes with it: its lines, up to one that looks like the start of another.
fn until_next_document(text: &[u8], is_in_indented_list: bool) -> &[u8] {
    let mut lines = text.split_inclusive(|&byte| byte == b'\n');
    let first = lines.next().unwrap_or_default();
    // The inner lines of an indented document look like small documents.
    let is_indented = is_in_indented_list || matches!(first.trim_ascii(), b"{" | b"[");
    let is_start = |line: &[u8]| {
        let line = line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line);
        let is_whole = matches!(line.trim_ascii(), [b'{', .., b'}'] | [b'[', b'{', .., b']'])
            || line.trim_ascii_end() == b"[";
        line.starts_with(b"{") || (!is_indented && (is_whole || links::payload(line).is_some()))
    };
    &text[..first.len() + lines.take_while(|line| !is_start(line)).map(<[u8]>::len).sum::<usize>()]
}

struct Scanner<'a, 'b> {
    name: &'a str,
    block: &'a Block,
    text: &'a [u8],
    /// The offset of what is read next.
    at: usize,
    /// An offset at or before `at`, and its place in the file.
    counted: (usize, Position),
    /// Bytes that the parser has read past the ends of broken documents.
    overrun: usize,
    /// Once that is too much, the parser is kept from reading past this offset.
    fence: usize,
    out: &'a mut Collector<'b>,
}

impl<'a> Scanner<'a, '_> {
    fn scan(&mut self) {
        let mut list = self.block.list.clone();
        let mut is_first = self.block.is_first();
        self.advance(0);
        while (list.is_some() || !self.rest().is_empty()) && !self.out.is_spent() {
            let line = list.as_ref().map_or_else(|| self.position().line, |list| list.line);
            let may_be_all = is_first && self.block.is_whole_file();
            self.out.place = if may_be_all { Location::WHOLE } else { Location::line(line) };
            match list.take() {
                Some(list) => self.elements(list),
                None => self.document(line, is_first),
            }
            if may_be_all && !self.rest().is_empty() {
                self.out.place_all(line);
            }
            is_first = false;
        }
    }

    fn rest(&self) -> &'a [u8] {
        &self.text[self.at..]
    }

    /// Goes to the next thing after `length` bytes.
    fn advance(&mut self, length: usize) {
        let next = skip_blanks(self.text, self.at + length);
        self.out.charge(next - self.at);
        self.at = next;
    }

    fn position(&mut self) -> Position {
        let (offset, position) = self.counted;
        self.counted = (self.at, position.after(&self.text[offset..self.at]));
        self.counted.1
    }

    fn id(&self, line: usize, is_first: bool) -> String {
        if is_first { stem(self.name).to_owned() } else { format!("{}-{line}", stem(self.name)) }
    }

    fn document(&mut self, line: usize, is_first: bool) {
        let text = self.rest();
        if text[0] == b'{' {
            let id = self.id(line, is_first);
            self.value(false, |text, out| json::read(text, &id, out));
        } else if text[0] == b'[' && !links::has_label(text) {
            self.advance(1);
            self.elements(OpenList::new(&text[1..], line, is_first));
        } else {
            let first_line = &text[..memchr(b'\n', text).unwrap_or(text.len())];
            if let Some(payload) = links::payload(first_line) {
                links::read(payload, &self.id(line, is_first), line, self.out);
                return self.advance(first_line.len());
            }
            let own = until_next_document(text, false);
            self.out.push(self.stray_text(own, line));
            self.advance(own.len());
        }
    }

    /// Reads the rest of an array, or as much of it as the block has.
    fn elements(&mut self, mut list: OpenList) {
        if list.next == 0 && self.rest().starts_with(b"]") {
            self.out.push(json::not_a_record());
            return self.advance(1);
        }
        let (document, stem) = (self.out.place.clone(), self.id(list.line, list.is_first));
        let array = if list.bundle.is_some() { At::top("records") } else { At::Root };
        while !self.out.is_spent() && (!self.rest().is_empty() || self.block.is_last) {
            // A line of JSON Lines that is cut off after a comma must not swallow the next.
            let starts_line = self.text[..self.at].ends_with(b"\n");
            if starts_line && !list.is_indented && self.rest().starts_with(b"[{") {
                self.out.place = document;
                return self.end_list(&list);
            }
            self.out.place = Location { line: document.line, ..array.index(list.next).into() };
            list.next += 1;
            let id = format!("{stem}-{}", list.next);
            let has_ended = self.value(list.is_indented, |text, out| match &list.bundle {
                Some(game) => json::read_bundled(text, &id, game, out),
                None => json::read(text, &id, out),
            });
            if !has_ended {
                return;
            }
            if !self.rest().starts_with(b",") {
                self.out.place = document;
                return self.end_list(&list);
            }
            self.advance(1);
        }
    }

    fn end_list(&mut self, list: &OpenList) {
        let text = self.rest();
        if let Some(length) = list.end(text) {
            if memmem::find(&text[..length], b"\"session").is_some() {
                let message = "the id of a bundle of this size must stand before its records; it is left out";
                self.out.push(Record::unusable(Code::FieldDefaulted, message));
            }
            return self.advance(length);
        }
        let Position { line, column, .. } = self.position();
        let place = format!("line {line}, column {}", column + 1);
        let is_cut_off = text.is_empty() || (column == 0 && !list.is_indented);
        let (code, message) = if json::starts_comment(text) {
            json::comment(&place)
        } else if is_cut_off {
            (Code::Truncated, format!("the JSON array is cut off before {place}"))
        } else {
            (Code::BadJson, format!("the JSON is malformed at {place}: expected `,` or the array's end"))
        };
        self.out.push(Record::unusable(code, message));
        if code != Code::Truncated && !text.starts_with(b"{") {
            self.advance(until_next_document(text, list.is_indented).len());
        }
    }

    /// Reads one JSON value. Returns false if it is so broken that its end is unknown.
    fn value(
        &mut self,
        is_in_indented_list: bool,
        read: impl Fn(&[u8], &mut Collector) -> Parsed<usize>,
    ) -> bool {
        let mut text = self.rest();
        if self.overrun > OVERRUNS * self.text.len() {
            if self.fence <= self.at {
                self.fence = self.at + until_next_document(text, is_in_indented_list).len();
            }
            text = &self.text[self.at..self.fence];
        }
        let error = match read(text, self.out) {
            Ok(length) => {
                self.advance(length);
                return true;
            }
            Err(error) => error,
        };
        // Text that is no Unicode, or nested too deep, still has an end.
        let skimmed = json::skim(text);
        let own = match &skimmed {
            Ok(length) => &text[..*length],
            Err(_) => until_next_document(text, is_in_indented_list),
        };
        // The parser may have run on into the next line's document.
        let alone = own.trim_ascii_end();
        let reached = skimmed.as_ref().map_or_else(|error| error.offset, |length| *length);
        self.overrun += reached.saturating_sub(own.len());
        self.out.charge(2 * reached);
        let has_run_on = error.offset > alone.len();
        let error = if has_run_on { json::skim(alone).err().unwrap_or(error) } else { error };
        let (code, message) = json::explain(own, &error, self.position());
        self.out.push(Record::unusable(code, message));
        self.advance(own.len());
        skimmed.is_ok()
    }

    fn stray_text(&self, text: &[u8], line: usize) -> Record {
        let start = String::from_utf8_lossy(&text[..text.len().min(200)]);
        let start = excerpt(start.lines().next().unwrap_or_default());
        let is_notes = self.name.to_ascii_lowercase().ends_with(".txt");
        let (code, message) = if json::is_scalar(text) {
            (Code::NotARecord, format!("found the JSON value {start}, but no record"))
        } else if json::starts_comment(text) && !is_notes {
            json::comment(&format!("line {line}"))
        } else if links::points_to_log(text) {
            (
                Code::LogLink,
                format!("found {start}: these are links to logs, which have to be downloaded first"),
            )
        } else if is_notes && !text.contains(&0) {
            (Code::NotARecord, format!("found the text {start}, but no record or viewer URL"))
        } else if let Some(message) = not_unicode(text, line) {
            (Code::NotUnicode, message)
        } else {
            (Code::UnknownFormat, format!("found {start}, but expected JSON, XML or a viewer URL"))
        };
        Record::unusable(code, message)
    }
}
