//! A game as another program needs it. Nothing here touches a file.
//!
//! Tenhou's format was made for riichi, so a Chinese Official hand has to be mapped onto it; and Mortal, the
//! viewer and the editor each refuse some hands that the game allows.
//!
//! ```
//! use paipu::export;
//!
//! let bytes = std::fs::read("fixtures/tenhou/game.xml")?;
//! let record = paipu::read_records("game.xml", &bytes[..]).next().unwrap();
//! assert!(export::tenhou_json(&record).starts_with(br#"{"ver":2.3"#));
//! assert!(export::mjai(&record).starts_with(br#"{"type":"start_game""#));
//! assert!(export::url(export::Page::Viewer, &record, &record.hands[0]).starts_with("https://tenhou.net/5/"));
//! # Ok::<(), std::io::Error>(())
//! ```

mod akochan;
mod call_order;
pub(crate) mod csv;
pub(crate) mod for_engine;
pub(crate) mod game;
pub(crate) mod hand_result;
pub(crate) mod limits;
mod mapping;
mod mortal;
mod omissions;
pub(crate) mod prepared;
mod review;
mod stand_in;
pub(crate) mod training;
mod url;

use mapping::LogHand;
pub use training::Unfit;
pub(crate) use url::url_of_json;
pub use url::{Page, url};

use crate::formats::mjai::write as mjai_writer;
use crate::formats::tenhou::{self, write::Frame};
use crate::record::{Origin, Record};

/// The record's hands as one tenhou.net/6 JSON document.
pub fn tenhou_json(record: &Record) -> Vec<u8> {
    let written = |hand| {
        let log = LogHand::of(record, hand);
        (log.text(), omissions::entry(record, hand, &log))
    };
    let (texts, entries): (Vec<_>, Vec<_>) = record.hands.iter().map(written).unzip();
    let is_complete = matches!(record.origin, Origin::Tenhou(span) if usize::from(span.hands) == texts.len());
    let frame = Frame::for_container(&mapping::names(record), &mapping::keys(record), is_complete);
    tenhou::omissions::append(frame.around(&texts), entries.iter())
}

/// The record's hands, whole, as the mjai events that mjai-reviewer makes of [`tenhou_json`].
pub fn mjai(record: &Record) -> Vec<u8> {
    let hands: Vec<_> = record
        .hands
        .iter()
        .map(|hand| mjai_writer::hand(&LogHand::of(record, hand).hand, &record.header.rules))
        .collect();
    mjai_writer::game(&mapping::names(record), &record.header.rules, &hands)
}
