//! Links that open one hand on tenhou.net.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};

use crate::formats::tenhou::write::{self as tenhou, Frame};
use crate::formats::tenhou::{URL_FRAGMENT, URL_LIMIT};
use crate::model::{Hand, Header, Note, Outcome};

/// All but RFC 3986's unreserved characters, so that a link survives a shell and a chat window too.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// Which of Tenhou's pages a link opens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Page {
    /// tenhou.net/5
    Viewer,
    /// tenhou.net/6
    Editor,
}

/// A link that holds the whole hand.
pub fn url(page: Page, header: &Header, hand: &Hand) -> String {
    let json = Frame::for_one_hand(header).around(&[tenhou::hand(hand)]);
    let number = if page == Page::Viewer { 5 } else { 6 };
    format!("https://tenhou.net/{number}/{URL_FRAGMENT}{}", percent_encode(&json, ESCAPED))
}

/// The link's length, if that is past the limit.
pub fn excess_length(header: &Header, hand: &Hand) -> Option<usize> {
    // An upper bound spares nearly every hand the writing. A control character takes 8, as %5Cu0001.
    let notes = hand.outcome.wins().iter().flat_map(|win| &win.notes);
    let notes = notes.map(|note| if let Note::Text(text) = note { text.len() + 2 } else { 3 });
    let extras = header.extras.iter().chain(&header.rule.extras);
    let texts = header.names.0.iter().chain(&header.rule.name).map(String::len).chain(notes);
    let name = if let Outcome::Draw { name, .. } = &hand.outcome { name.len() } else { 0 };
    let most = 1600
        + 11 * (hand.events.len() + hand.indicators.len() + hand.ura.len())
        + 8 * (texts.sum::<usize>() + name)
        + extras.map(|extra| 8 * extra.key().len() + 3 * extra.json().len() + 12).sum::<usize>();
    (most > URL_LIMIT).then(|| url(Page::Viewer, header, hand).len()).filter(|&length| length > URL_LIMIT)
}
