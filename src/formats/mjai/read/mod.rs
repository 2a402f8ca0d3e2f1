//! Reads mjai logs, in every dialect that shows all tiles.
//!
//! The text is first cut into games, and a game into hands, at the events that start them. So a broken
//! line costs only its own hand.

mod events;
mod game;
mod hand;
mod lines;
mod result;
mod table;
mod wire;
mod yaku;

use events::Events;
use memchr::memmem;
use serde::Deserialize;

use crate::formats::text::{Collector, Position};

/// Whether the text starts with an mjai event, or with any other line and then one.
pub fn is_log(text: &[u8]) -> bool {
    #[derive(Deserialize)]
    struct Typed {
        #[serde(default)]
        r#type: String,
    }

    let starts_log = |text: &[u8]| {
        let mut values =
            serde_json::Deserializer::from_slice(events::skip_separators(text)).into_iter::<Typed>();
        let name = values.next()?.ok()?.r#type;
        Some(["start_game", "start_kyoku", "tsumo", "dahai"].contains(&&name[..]))
    };
    let second_line = || starts_log(&text[memchr::memchr(b'\n', text)?..]);
    // Spares nearly all other files the parsing.
    let has_type = memmem::find(&text[..text.len().min(4096)], br#""type""#).is_some();
    has_type && (starts_log(text) == Some(true) || second_line() == Some(true))
}

/// The offsets at which games start.
pub fn game_starts(text: &[u8]) -> impl Iterator<Item = usize> {
    events::starts(text, br#""start_game""#)
}

/// Reads each game of `text`, which stands at `start` in its file. Returns how many bytes were read.
pub fn read(text: &[u8], start: Position, out: &mut Collector) -> usize {
    let mut rest = Events::new(text, start);
    for end in game_starts(text).chain([text.len()]) {
        if out.is_spent() {
            break;
        }
        let length = end - (text.len() - rest.text().len());
        let mut piece = rest.split_off(length);
        // Hands may follow an `end_game` with no `start_game` of their own.
        while !piece.is_empty() && !out.is_spent() {
            out.push(game::read(&mut piece));
        }
        out.charge(length);
    }
    text.len() - rest.text().len()
}

/// Parses the events in `text`, and drops them.
pub fn parse_only(text: &[u8]) {
    Events::new(text, Position::START)
        .map_while(Result::ok)
        .for_each(|event| drop(std::hint::black_box(event)));
}
