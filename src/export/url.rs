//! Links that open one hand on tenhou.net.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};

use super::mapping::{self, LogHand};
use crate::formats::tenhou::write::Frame;
use crate::formats::tenhou::{URL_FRAGMENT, URL_LIMIT, omissions};
use crate::model::Worth;
use crate::record::{Note, Record, RecordedHand};

/// All but RFC 3986's unreserved characters, so that a link survives a shell and a chat window too.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// Which of Tenhou's pages a link opens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Page {
    /// tenhou.net/5
    #[default]
    Viewer,
    /// tenhou.net/6
    Editor,
}

/// A link that holds one whole hand of the record.
pub fn url(page: Page, record: &Record, hand: &RecordedHand) -> String {
    let frame = Frame::for_one_hand(&mapping::names(record), &mapping::keys(record));
    url_of_json(page, &frame.around(&[LogHand::of(record, hand).text()]))
}

/// The link for the content of a hand file, less the key that only paipu reads.
pub fn url_of_json(page: Page, json: &[u8]) -> String {
    let number = if page == Page::Viewer { 5 } else { 6 };
    format!("https://tenhou.net/{number}/{URL_FRAGMENT}{}", percent_encode(&omissions::strip(json), ESCAPED))
}

/// The link's length, if that is past the limit.
pub fn excess_length(record: &Record, recorded: &RecordedHand) -> Option<usize> {
    // An upper bound spares nearly every hand the writing. A control character takes 8, as %5Cu0001.
    const PER_BYTE: usize = 8;
    const PER_FAN_OR_YAKU: usize = 120;
    let (header, hand) = (&record.header, &recorded.hand);
    let listed = hand.outcome.wins().iter().map(|win| match &win.worth {
        Worth::Unstated => 2,
        Worth::Fan(score) => 2 + score.list.len(),
        Worth::Yaku(score) => 2 + score.list.len(),
    });
    let result = recorded.wording.as_ref().map_or(PER_FAN_OR_YAKU * listed.sum::<usize>(), |wording| {
        let length = |note: &Note| if let Note::Text(text) = note { text.len() + 2 } else { 3 };
        let notes: usize = wording.notes.iter().flatten().map(length).sum();
        PER_BYTE * (notes + wording.draw_name.as_ref().map_or(0, String::len))
    });
    let keys = record.keys.as_ref().map_or(PER_BYTE * header.title.len() + 200, |keys| {
        let extras = keys.others.iter().chain(&keys.rule);
        let extras = extras.map(|extra| PER_BYTE * extra.key().len() + 3 * extra.json().len() + 12);
        extras.sum::<usize>() + PER_BYTE * keys.disp.as_ref().map_or(0, String::len)
    });
    let names = PER_BYTE * header.names.0.iter().map(String::len).sum::<usize>();
    let most =
        1700 + 11 * (hand.events.len() + hand.indicators.len() + hand.ura.len()) + result + keys + names;
    (most > URL_LIMIT).then(|| url(Page::Viewer, record, recorded).len()).filter(|&length| length > URL_LIMIT)
}
