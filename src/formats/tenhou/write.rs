//! Writes tenhou.net/6 JSON.

use super::result_text;
use crate::formats::json_out::Json;
use crate::formats::tenhou::{self, KAN_GAP, NORTH_ASIDE, TSUMOGIRI};
use crate::model::{Action, BySeat, Hand, Meld, Outcome, Seat, Tile};
use crate::record::{Extra, LogKeys, Note, Wording};

/// Key orders as Tenhou's server and its editor write them. Other keys go last.
const SERVER_ORDER: [&str; 13] = [
    "ver",
    "ref",
    "title",
    "log",
    "connection",
    "ratingc",
    "rule",
    "lobby",
    "dan",
    "rate",
    "sx",
    "sc",
    "name",
];
const EDITOR_ORDER: [&str; 4] = ["title", "name", "rule", "log"];

/// A document's text before and after its hands.
pub struct Frame {
    text: Vec<u8>,
    log: usize,
}

impl Frame {
    /// For a hand on its own: with `sc` the viewer would show final standings.
    pub fn for_one_hand(names: &BySeat<String>, keys: &LogKeys) -> Self {
        Self::new(names, keys, |key| key != Extra::STANDINGS && key != Extra::CONNECTIONS)
    }

    /// `connection` counts hands, so it holds only while none is left out.
    pub fn for_container(names: &BySeat<String>, keys: &LogKeys, is_complete: bool) -> Self {
        Self::new(names, keys, |key| is_complete || key != Extra::CONNECTIONS)
    }

    fn new(names: &BySeat<String>, keys: &LogKeys, keeps: impl Fn(&str) -> bool) -> Self {
        let order: &[&str] = if keys.get("ver").is_some() { &SERVER_ORDER } else { &EDITOR_ORDER };
        let mut frame = Self { text: Vec::with_capacity(512), log: 0 };
        let others = keys.others.iter().map(Extra::key).filter(|key| !order.contains(key));
        for key in order.iter().copied().chain(others) {
            let extra = keys.get(key).filter(|_| keeps(key));
            if extra.is_none() && !matches!(key, "log" | "name" | "rule") {
                continue;
            }
            let out = &mut frame.text;
            member(out, key, out.is_empty());
            match (key, extra) {
                (_, Some(extra)) => out.raw(extra.json()),
                ("name", _) => out.list(&names.0, |out, name| out.string(name)),
                ("rule", _) => rule(out, keys),
                _ => frame.log = out.len(),
            }
        }
        frame.text.raw("}");
        frame
    }

    pub fn around<T: AsRef<[u8]>>(&self, hands: &[T]) -> Vec<u8> {
        let length = hands.iter().map(|hand| hand.as_ref().len() + 1).sum::<usize>();
        let mut out = Vec::with_capacity(self.text.len() + length + 2);
        out.extend_from_slice(&self.text[..self.log]);
        out.list(hands, |out, hand| out.extend_from_slice(hand.as_ref()));
        out.extend_from_slice(&self.text[self.log..]);
        out
    }
}

fn member(out: &mut Vec<u8>, key: &str, is_first: bool) {
    out.raw(if is_first { "{" } else { "," });
    out.string(key);
    out.raw(":");
}

fn rule(out: &mut Vec<u8>, keys: &LogKeys) {
    let start = out.len();
    if let Some(name) = &keys.disp {
        member(out, "disp", true);
        out.string(name);
    }
    for extra in &keys.rule {
        member(out, extra.key(), out.len() == start);
        out.raw(extra.json());
    }
    out.raw(if out.len() == start { "{}" } else { "}" });
}

/// One element of `log`. The dealer must be at `round % 4`.
pub fn hand(hand: &Hand, wording: &Wording) -> Vec<u8> {
    let mut out = Vec::with_capacity(512 + 4 * hand.events.len());
    out.raw("[");
    out.list([hand.id.round, hand.id.honba, hand.deposits], Json::int);
    out.raw(",");
    out.list(hand.scores.0, Json::int);
    for tiles in [&hand.indicators, &hand.ura] {
        out.raw(",");
        out.list(tiles.iter().copied(), tile);
    }
    let moves = moves(hand, wording.has_last_kan_gap);
    for seat in Seat::ALL {
        out.raw(",");
        // The empty seat of a three-player game has no tiles.
        out.list(hand.deal[seat].into_iter().filter(|&dealt| dealt != Tile::HIDDEN), tile);
        for elements in &moves[seat] {
            out.raw(",[");
            out.extend_from_slice(elements.strip_suffix(b",").unwrap_or_default());
            out.raw("]");
        }
    }
    out.raw(",");
    outcome(&mut out, hand, wording);
    out.raw("]");
    out
}

/// Each seat's takes and discards, with a comma after every element.
fn moves(hand: &Hand, has_last_kan_gap: bool) -> BySeat<[Vec<u8>; 2]> {
    let mut moves = BySeat::from_fn(|_| [(); 2].map(|()| Vec::with_capacity(128)));
    for (index, event) in hand.events.iter().enumerate() {
        let [takes, discards] = &mut moves[event.seat];
        match &event.action {
            Action::Draw(drawn) => element(takes, tenhou::code(*drawn)),
            &Action::Discard { tile, tsumogiri, riichi } => {
                let code = std::hint::select_unpredictable(tsumogiri, TSUMOGIRI, tenhou::code(tile));
                if riichi {
                    let [tens, ones] = digits(code);
                    discards.extend_from_slice(&[b'"', b'r', tens, ones, b'"', b',']);
                } else {
                    element(discards, code);
                }
            }
            Action::Meld(kan) if !kan.kind().is_call() => meld(discards, kan, event.seat),
            Action::Meld(call) => {
                meld(takes, call, event.seat);
                // What follows is the replacement, and then the caller's next discard or kan.
                if call.kind().is_kan() && (has_last_kan_gap || index + 2 < hand.events.len()) {
                    discards.int(KAN_GAP);
                    discards.raw(",");
                }
            }
            Action::North => ["\"", NORTH_ASIDE, "\","].into_iter().for_each(|text| discards.raw(text)),
            Action::Flower { .. } | Action::Win | Action::FalseWin => {}
        }
    }
    moves
}

#[inline]
const fn digits(code: u8) -> [u8; 2] {
    [b'0' + code / 10, b'0' + code % 10]
}

#[inline]
fn element(out: &mut Vec<u8>, code: u8) {
    let [tens, ones] = digits(code);
    out.extend_from_slice(&[tens, ones, b',']);
}

#[inline]
fn tile(out: &mut Vec<u8>, tile: Tile) {
    out.extend_from_slice(&digits(tenhou::code(tile)));
}

fn meld(out: &mut Vec<u8>, meld: &Meld, owner: Seat) {
    let (before, after) = tenhou::around_marker(meld, owner);
    out.raw("\"");
    before.iter().for_each(|&other| tile(out, other));
    out.push(tenhou::marker(meld.kind()));
    tile(out, meld.tile());
    after.iter().for_each(|&other| tile(out, other));
    out.raw("\",");
}

fn outcome(out: &mut Vec<u8>, hand: &Hand, wording: &Wording) {
    out.raw("[");
    if let Outcome::Draw { ending, deltas } = hand.outcome {
        out.string(wording.draw_name.as_deref().unwrap_or(result_text::ending_name(ending)));
        if let Some(deltas) = deltas {
            out.raw(",");
            out.list(deltas.0, Json::int);
        }
    } else {
        out.string(result_text::WIN);
    }
    for (index, win) in hand.outcome.wins().iter().enumerate() {
        out.raw(",");
        out.list(win.deltas.unwrap_or_default().0, Json::int);
        for (separator, seat) in [(",[", win.winner), (",", win.from), (",", win.liable)] {
            out.raw(separator);
            out.int(seat.index());
        }
        match wording.notes.get(index) {
            Some(notes) => notes.iter().for_each(|text| note(out, text)),
            None => result_text::write_worth(out, win, hand.dealer),
        }
        out.raw("]");
    }
    out.raw("]");
}

fn note(out: &mut Vec<u8>, note: &Note) {
    out.raw(",");
    match note {
        Note::Text(text) => out.string(text),
        Note::Number(number) => out.int(*number),
    }
}
