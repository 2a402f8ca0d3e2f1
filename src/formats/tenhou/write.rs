//! Writes tenhou.net/6 JSON.

use crate::formats::json_out::Json;
use crate::formats::tenhou::{self, KAN_GAP, TSUMOGIRI};
use crate::model::{Action, BySeat, Extra, Hand, Header, Meld, Note, Outcome, Seat, Tile};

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
    pub fn for_one_hand(header: &Header) -> Self {
        Self::new(header, |key| key != Extra::STANDINGS && key != Extra::CONNECTIONS)
    }

    /// `connection` counts hands, so it holds only while none is left out.
    pub fn for_container(header: &Header, is_complete: bool) -> Self {
        Self::new(header, |key| is_complete || key != Extra::CONNECTIONS)
    }

    fn new(header: &Header, keeps: impl Fn(&str) -> bool) -> Self {
        let order: &[&str] = if header.extra("ver").is_some() { &SERVER_ORDER } else { &EDITOR_ORDER };
        let mut frame = Self { text: Vec::with_capacity(512), log: 0 };
        let others = header.extras.iter().map(Extra::key).filter(|key| !order.contains(key));
        for key in order.iter().copied().chain(others) {
            let extra = header.extra(key).filter(|_| keeps(key));
            if extra.is_none() && !matches!(key, "log" | "name" | "rule") {
                continue;
            }
            let out = &mut frame.text;
            member(out, key, out.is_empty());
            match (key, extra) {
                (_, Some(extra)) => out.raw(extra.json()),
                ("name", _) => out.list(&header.names.0, |out, name| out.string(name)),
                ("rule", _) => rule(out, header),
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

fn rule(out: &mut Vec<u8>, header: &Header) {
    let start = out.len();
    if let Some(name) = &header.rule.name {
        member(out, "disp", true);
        out.string(name);
    }
    for extra in &header.rule.extras {
        member(out, extra.key(), out.len() == start);
        out.raw(extra.json());
    }
    out.raw(if out.len() == start { "{}" } else { "}" });
}

/// One element of `log`.
pub fn hand(hand: &Hand) -> Vec<u8> {
    let mut out = Vec::with_capacity(512 + 4 * hand.events.len());
    out.raw("[");
    out.list([hand.id.round, hand.id.honba, hand.deposits], Json::int);
    out.raw(",");
    out.list(hand.scores.0, Json::int);
    for tiles in [&hand.indicators, &hand.ura] {
        out.raw(",");
        out.list(tiles.iter().copied(), tile);
    }
    let moves = moves(hand);
    for seat in Seat::ALL {
        out.raw(",");
        out.list(hand.deal[seat], tile);
        for elements in &moves[seat] {
            out.raw(",[");
            out.extend_from_slice(elements.strip_suffix(b",").unwrap_or_default());
            out.raw("]");
        }
    }
    out.raw(",");
    outcome(&mut out, &hand.outcome);
    out.raw("]");
    out
}

/// Each seat's takes and discards, with a comma after every element.
fn moves(hand: &Hand) -> BySeat<[Vec<u8>; 2]> {
    let mut moves = BySeat::from_fn(|_| [(); 2].map(|()| Vec::with_capacity(128)));
    for (index, event) in hand.events.iter().enumerate() {
        let [takes, discards] = &mut moves[event.seat];
        match &event.action {
            Action::Draw(drawn) => element(takes, tenhou::code(*drawn)),
            &Action::Discard { tile, tsumogiri, riichi } => {
                let code = if tsumogiri { TSUMOGIRI } else { tenhou::code(tile) };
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
                if call.kind().is_kan() && (hand.keeps_last_kan_gap || index + 2 < hand.events.len()) {
                    discards.int(KAN_GAP);
                    discards.raw(",");
                }
            }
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

fn outcome(out: &mut Vec<u8>, outcome: &Outcome) {
    out.raw("[");
    if let Outcome::Draw { name, deltas } = outcome {
        out.string(name);
        if let Some(deltas) = deltas {
            out.raw(",");
            out.list(deltas.0, Json::int);
        }
    } else {
        out.string(tenhou::WIN);
    }
    for win in outcome.wins() {
        out.raw(",");
        out.list(win.deltas.0, Json::int);
        out.raw(",");
        let seats = [win.winner, win.from, win.liable].map(|seat| Note::Number(seat.index() as i64));
        out.list(seats.iter().chain(&win.notes), |out, note| match note {
            Note::Text(text) => out.string(text),
            Note::Number(number) => out.int(*number),
        });
    }
    out.raw("]");
}
