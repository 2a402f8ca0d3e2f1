//! Finds the documents in a block: JSON values, viewer URLs, or one XML document.

use memchr::{memchr, memmem};
use percent_encoding::percent_decode;

use super::blocks::{Block, count_lines, not_unicode};
use super::{json, mjlog, stem};
use crate::formats::tenhou::URL_FRAGMENT;
use crate::record::{Origin, Record};
use crate::violation::{Code, Location, Violation, excerpt};

/// So many unusable documents in a row get a row each; the rest of the run shares one.
const ROWS_PER_RUN: usize = 100;
const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();

/// `name` is the file's name; a bare tziakcha step takes its id from it.
pub fn read(name: &str, block: &Block) -> Vec<Record> {
    let start = skip_blanks(&block.text, 0);
    let mut records = match block.text.get(start) {
        None if block.is_first && block.failure.is_none() => {
            vec![Record::unusable(Code::EmptyFile, "the file is empty")]
        }
        Some(b'<') if block.is_first => mjlog::read(stem(name), &block.text),
        _ => Scanner { name, block, records: Vec::new(), run: None }.scan(start),
    };
    if let Some(failure) = &block.failure {
        // The failure is the cause of these.
        if let Some(last) = records.last_mut() {
            last.violations.retain(|violation| !matches!(violation.code, Code::Truncated | Code::GameCutOff));
        }
        records.push(Record { violations: vec![failure.clone()], ..Record::default() });
    }
    records
}

/// Files that were joined end to end have a byte order mark at each seam.
fn skip_blanks(text: &[u8], from: usize) -> usize {
    let mut rest = text[from..].trim_ascii_start();
    while let Some(after) = rest.strip_prefix(BYTE_ORDER_MARK) {
        rest = after.trim_ascii_start();
    }
    text.len() - rest.len()
}

/// What a broken document takes with it: its lines, up to one that looks like the start of another.
fn until_next_document(text: &[u8]) -> &[u8] {
    let mut lines = text.split_inclusive(|&byte| byte == b'\n');
    let first = lines.next().unwrap_or_default();
    // The inner lines of an indented document look like small documents.
    let is_indented = matches!(first.trim_ascii(), b"{" | b"[");
    let is_start = |line: &[u8]| {
        let line = line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line);
        let is_whole = matches!(line.trim_ascii(), [b'{', .., b'}'] | [b'[', b'{', .., b']'])
            || line.trim_ascii_end() == b"[";
        line.starts_with(b"{")
            || (!is_indented && (is_whole || memmem::find(line, URL_FRAGMENT.as_bytes()).is_some()))
    };
    &text[..first.len() + lines.take_while(|line| !is_start(line)).map(<[u8]>::len).sum::<usize>()]
}

struct Scanner<'a> {
    name: &'a str,
    block: &'a Block,
    records: Vec<Record>,
    run: Option<Run>,
}

/// Unusable documents in a row.
struct Run {
    code: Code,
    length: usize,
    /// Where the last row's own message ends.
    message_length: usize,
}

impl Scanner<'_> {
    fn scan(mut self, mut start: usize) -> Vec<Record> {
        let text = &self.block.text[..];
        let mut line = self.block.first_line + count_lines(&text[..start]);
        let mut is_first = self.block.is_first;
        while start < text.len() {
            let id =
                if is_first { stem(self.name).to_owned() } else { format!("{}-{line}", stem(self.name)) };
            let (mut records, length) = self.document(&text[start..], &id, line);
            let next = skip_blanks(text, start + length);
            if !(is_first && self.block.is_last && next == text.len()) {
                records.iter_mut().for_each(|record| record.place_within(&Location::line(line)));
            }
            records.into_iter().for_each(|record| self.push(record, line));
            if next < text.len() {
                line += count_lines(&text[start..next]);
            }
            (start, is_first) = (next, false);
        }
        self.records
    }

    /// Reads the document that `text` starts with, and returns its length too.
    fn document(&self, text: &[u8], id: &str, line: usize) -> (Vec<Record>, usize) {
        let first_line = || &text[..memchr(b'\n', text).unwrap_or(text.len())];
        if matches!(text[0], b'{' | b'[') {
            json::read(text, id).unwrap_or_else(|error| {
                // The parser may have run on into the next line's document.
                let own = until_next_document(text);
                let alone = own.trim_ascii_end();
                let error = if alone.len() < text.len() {
                    json::read(alone, id).err().unwrap_or(error)
                } else {
                    error
                };
                (vec![syntax_error(own, &error, line)], own.len())
            })
        } else if let Some(fragment) = memmem::find(first_line(), URL_FRAGMENT.as_bytes()) {
            let url = first_line();
            (read_url(url[fragment + URL_FRAGMENT.len()..].trim_ascii(), id, line), url.len())
        } else {
            let own = until_next_document(text);
            (vec![self.stray_text(own, line)], own.len())
        }
    }

    fn stray_text(&self, text: &[u8], line: usize) -> Record {
        let start = String::from_utf8_lossy(&text[..text.len().min(200)]);
        let start = excerpt(start.lines().next().unwrap_or_default());
        if json::is_scalar(text) {
            Record::unusable(Code::NotARecord, format!("found the JSON value {start}, but no record"))
        } else if self.name.to_ascii_lowercase().ends_with(".txt") && !text.contains(&0) {
            Record::unusable(Code::NotARecord, format!("found the text {start}, but no record or viewer URL"))
        } else if let Some(message) = not_unicode(text, line) {
            Record::unusable(Code::NotUnicode, message)
        } else {
            Record::unusable(
                Code::UnknownFormat,
                format!("found {start}, but expected JSON, XML or a viewer URL"),
            )
        }
    }

    fn push(&mut self, record: Record, line: usize) {
        let unusable = match (&record.origin, &record.violations[..]) {
            (Origin::Unknown, [only]) if record.id.is_empty() => Some(only),
            _ => None,
        };
        let length = match (&mut self.run, unusable) {
            (Some(run), Some(only)) if run.code == only.code => {
                run.length += 1;
                let rows = if run.code == Code::NotARecord { 1 } else { ROWS_PER_RUN };
                if let Some(last) = self.records.last_mut().and_then(|last| last.violations.last_mut())
                    && run.length > rows
                {
                    last.message.truncate(run.message_length);
                    last.message +=
                        &format!("; so are the next {} documents, up to line {line}", run.length - rows);
                    return;
                }
                run.length
            }
            _ => 1,
        };
        self.run = unusable.map(|only| Run { code: only.code, length, message_length: only.message.len() });
        self.records.push(record);
    }
}

/// The viewer decodes whatever follows the fragment's name, whether it was encoded or not.
fn read_url(payload: &[u8], id: &str, line: usize) -> Vec<Record> {
    let is_escape =
        |at: usize| payload.get(at + 1..at + 3).is_some_and(|hex| hex.iter().all(u8::is_ascii_hexdigit));
    let stray = memchr::memchr_iter(b'%', payload).find(|&at| !is_escape(at));
    // Bare quotes show that nothing was encoded, so that every `%` is meant as it stands.
    let is_plain = stray.is_some() && payload.contains(&b'"');
    let text = if is_plain { payload.into() } else { std::borrow::Cow::from(percent_decode(payload)) };
    let (mut records, mut rest) = (Vec::new(), Some(&text[..]));
    // Further links may follow on the same line.
    while let Some(text) = rest {
        let (found, length) =
            json::read(text, id).unwrap_or_else(|error| (vec![syntax_error(text, &error, line)], text.len()));
        records.extend(found);
        rest = memmem::find(&text[length..], URL_FRAGMENT.as_bytes())
            .map(|next| &text[length + next + URL_FRAGMENT.len()..]);
    }
    if let (Some(at), Some(record)) = (stray, records.first_mut()) {
        let message =
            format!("the `%` at byte {at} of the JSON starts no escape, so Tenhou's editor refuses the link");
        record.violations.push(Violation::new(Code::StrayPercent, Location::WHOLE, message));
    }
    records
}

fn syntax_error(text: &[u8], error: &serde_json::Error, line: usize) -> Record {
    let (code, message) = json::explain(text, error, line);
    Record::unusable(code, message)
}
