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

use crate::formats::text::{Collector, Position, not_unicode};
use crate::limits;
use crate::record::Record;
use crate::violation::{Code, Location, Violation, excerpt};

const ROOT: &str = "mjloggm";

/// What a game starts with.
pub const ROOT_TAG: &[u8] = b"<mjloggm";

/// Reads a game for each root element: files that were joined end to end have several. `bytes` stand
/// at `start` in their file. Returns how many of them were read.
pub fn read(stem: &str, bytes: &[u8], mut start: Position, out: &mut Collector) -> usize {
    let mut from = 0;
    for end in memchr::memmem::find_iter(bytes, ROOT_TAG).skip(1).chain([bytes.len()]) {
        if out.is_spent() {
            break;
        }
        let game = &bytes[from..end];
        out.push(read_game(stem, game, start));
        out.charge(game.len());
        if end < bytes.len() {
            start = start.after(game);
        }
        from = end;
    }
    from
}

fn read_game(stem: &str, bytes: &[u8], start: Position) -> Record {
    let text = match simdutf8::basic::from_utf8(bytes) {
        Ok(text) => text,
        Err(_) if is_web_page(bytes) => return web_page(),
        Err(_) => {
            return Record::unusable(Code::NotUnicode, not_unicode(bytes, start.line).unwrap_or_default());
        }
    };
    let mut xml = quick_xml::Reader::from_str(text);
    xml.config_mut().check_end_names = false;
    xml.config_mut().allow_unmatched_ends = true;
    let (mut game, mut depth) = (None::<Game>, 0);
    let failure = loop {
        let position = xml.buffer_position();
        let offset = start.offset + position;
        let at = || Location::byte(offset);
        // Matched in place: moving it out takes a tenth of the parser's own time.
        let event = xml.read_event();
        let (element, opens) = match &event {
            Ok(Event::Empty(element)) => (element, false),
            Ok(Event::Start(element)) => (element, true),
            Ok(Event::End(_)) => {
                depth = usize::saturating_sub(depth, 1);
                continue;
            }
            Ok(Event::Eof) => break None,
            Err(Error::Syntax(error)) if *error != SyntaxError::InvalidBangMarkup => {
                // It may be the second winner of a double ron.
                if let Some(game) = game.as_mut().filter(|_| bytes[position as usize..].starts_with(b"<A")) {
                    game.reopen_result();
                }
                break None;
            }
            Err(error) => {
                break Some(Violation::new(Code::BadXml, at(), format!("the XML is malformed: {error}")));
            }
            Ok(_) => continue,
        };
        let tag = Tag::new(element, offset);
        if game.is_none() && tag.name() == ROOT {
            game = Some(Game::new(stem));
        } else if let Some(game) = &mut game {
            game.read(&tag);
        } else if is_web_page(bytes) {
            return web_page();
        } else {
            let message = format!("the XML's root is {}, but an mjlog's is \"{ROOT}\"", excerpt(tag.name()));
            return Record::unusable(Code::NotARecord, message);
        }
        depth += usize::from(opens);
        if depth > limits::NESTING {
            break Some(Violation::new(Code::TooDeep, at(), "the XML has more levels than the limit"));
        }
        if game.as_ref().is_some_and(|game| game.faults() > limits::FAULTS) {
            let message =
                format!("found more than {} faults; the rest of the game is not read", limits::FAULTS);
            break Some(Violation::new(Code::TooLarge, at(), message));
        }
    };
    match (game, failure) {
        (Some(game), failure) => game.finish(start.offset + text.len() as u64, failure),
        (None, _) if is_web_page(bytes) => web_page(),
        (None, Some(failure)) => Record { violations: vec![failure], ..Record::default() },
        (None, None) => Record::unusable(Code::Truncated, "the XML is cut off before its root element"),
    }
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
    let mut xml = quick_xml::Reader::from_str(simdutf8::basic::from_utf8(bytes).unwrap_or_default());
    while !matches!(std::hint::black_box(xml.read_event()), Ok(Event::Eof) | Err(_)) {}
}
