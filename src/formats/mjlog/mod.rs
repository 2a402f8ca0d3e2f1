//! Reads mjlog, Tenhou's XML.

mod game;
mod hand;
mod meld;
mod result;
mod tag;

use game::Game;
use quick_xml::errors::{Error, SyntaxError};
use quick_xml::events::Event;
use tag::Tag;

use crate::formats::text::not_unicode;
use crate::limits;
use crate::record::Record;
use crate::violation::{Code, Location, Violation, excerpt};

const ROOT: &str = "mjloggm";

/// One record for each root element: files that were joined end to end have several.
pub fn read(stem: &str, bytes: &[u8]) -> Vec<Record> {
    let text = match std::str::from_utf8(bytes) {
        Ok(text) => text,
        Err(_) if is_web_page(bytes) => return vec![web_page()],
        Err(_) => return vec![Record::unusable(Code::NotUnicode, not_unicode(bytes, 1).unwrap_or_default())],
    };
    let mut xml = quick_xml::Reader::from_str(text);
    xml.config_mut().check_end_names = false;
    xml.config_mut().allow_unmatched_ends = true;
    let (mut records, mut game, mut depth) = (Vec::new(), None::<Game>, 0);
    let failure = loop {
        let offset = xml.buffer_position();
        let at = || Location::byte(offset);
        let (element, opens) = match xml.read_event() {
            Ok(Event::Empty(element)) => (element, false),
            Ok(Event::Start(element)) => (element, true),
            Ok(Event::End(_)) => {
                depth = usize::saturating_sub(depth, 1);
                continue;
            }
            Ok(Event::Eof) => break None,
            Err(Error::Syntax(error)) if error != SyntaxError::InvalidBangMarkup => {
                // It may be the second winner of a double ron.
                if let Some(game) = game.as_mut().filter(|_| bytes[offset as usize..].starts_with(b"<A")) {
                    game.reopen_result();
                }
                break None;
            }
            Err(error) => {
                break Some(Violation::new(Code::BadXml, at(), format!("the XML is malformed: {error}")));
            }
            Ok(_) => continue,
        };
        let tag = Tag::new(&element, offset);
        if (opens || game.is_none()) && tag.name() == ROOT {
            records.extend(game.replace(Game::new(stem)).map(|game| game.finish(offset, None)));
            depth = 0;
        } else if let Some(game) = &mut game {
            game.read(&tag);
        } else if is_web_page(bytes) {
            return vec![web_page()];
        } else {
            let message = format!("the XML's root is {}, but an mjlog's is \"{ROOT}\"", excerpt(tag.name()));
            return vec![Record::unusable(Code::NotARecord, message)];
        }
        depth += usize::from(opens);
        if depth > limits::NESTING || records.len() > limits::RECORDS {
            let (code, what) =
                if depth > limits::NESTING { (Code::TooDeep, "levels") } else { (Code::TooLarge, "games") };
            break Some(Violation::new(code, at(), format!("the XML has more {what} than the limit")));
        }
    };
    records.push(match (game, failure) {
        (Some(game), failure) => game.finish(text.len() as u64, failure),
        (None, _) if is_web_page(bytes) => web_page(),
        (None, Some(failure)) => Record { violations: vec![failure], ..Record::default() },
        (None, None) => Record::unusable(Code::Truncated, "the XML is cut off before its root element"),
    });
    records
}

fn is_web_page(bytes: &[u8]) -> bool {
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(1024)]).to_ascii_lowercase();
    ["<html", "<!doctype html", "<head", "<body", "<h1", "<title"].iter().any(|tag| start.contains(tag))
}

fn web_page() -> Record {
    Record::unusable(
        Code::HtmlPage,
        "found an HTML page, most likely a server's error page, but expected a record",
    )
}

pub fn parse_only(bytes: &[u8]) {
    let mut xml = quick_xml::Reader::from_str(std::str::from_utf8(bytes).unwrap_or_default());
    while !matches!(std::hint::black_box(xml.read_event()), Ok(Event::Eof) | Err(_)) {}
}
