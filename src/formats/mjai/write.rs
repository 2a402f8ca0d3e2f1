//! Writes mjai events, in mjai-reviewer's dialect.

use super::event::tile_name;
use crate::formats::json_out::Json;
use crate::model::{
    Action, BySeat, DoraClock, Event, Hand, Kind, Meld, MeldKind, Outcome, Rules, Scores, Seat, Tile,
};

/// `hands` are the lines that [`hand`] gives.
pub fn game(names: &BySeat<String>, rules: &Rules, hands: &[impl AsRef<[u8]>]) -> Vec<u8> {
    let mut out = Vec::with_capacity(hands.iter().map(|hand| hand.as_ref().len()).sum::<usize>() + 256);
    out.raw(r#"{"type":"start_game","names":"#);
    out.list(&names.0[..rules.seats().len()], |out, name| out.string(name));
    out.raw(if rules.is_east_only() { r#","kyoku_first":4"# } else { r#","kyoku_first":0"# });
    out.raw(if rules.red_fives() == [0; 3] { ",\"aka_flag\":false}\n" } else { ",\"aka_flag\":true}\n" });
    hands.iter().for_each(|lines| out.extend_from_slice(lines.as_ref()));
    out.raw("{\"type\":\"end_game\"}\n");
    out
}

/// From `start_kyoku` to `end_kyoku`. A list of tiles or points has an entry for each of the rules' seats.
pub fn hand(hand: &Hand, rules: &Rules) -> Vec<u8> {
    let mut lines = Vec::with_capacity(1024 + 52 * hand.events.len());
    let out = &mut lines;
    let mut indicators = hand.indicators.iter().copied();
    let seats = rules.seats().len();
    start(out, hand, seats, indicators.next());
    let (mut clock, mut declarer) = (DoraClock::default(), None);
    for (index, event) in hand.events.iter().enumerate() {
        if let Some(seat) = declarer.take() {
            actor(out, r#"{"type":"reach_accepted""#, seat);
            out.raw("}\n");
        }
        if let Some(indicator) = clock.turned_before(index, event).and_then(|_| indicators.next()) {
            out.raw(r#"{"type":"dora","dora_marker":"#);
            tile(out, indicator);
            out.raw("}\n");
        }
        if matches!(event.action, Action::Discard { riichi: true, .. }) {
            declarer = Some(event.seat);
            actor(out, r#"{"type":"reach""#, event.seat);
            out.raw("}\n");
        }
        play(out, event);
    }
    end(out, hand, seats);
    lines
}

fn start(out: &mut Vec<u8>, hand: &Hand, seats: usize, indicator: Option<Tile>) {
    out.raw(r#"{"type":"start_kyoku","bakaze":"#);
    tile(out, Tile::plain(Kind::wind((hand.id.round / 4).min(3))));
    out.raw(r#","dora_marker":"#);
    tile(out, indicator.unwrap_or(Tile::HIDDEN));
    let dealer = hand.dealer.index() as u8;
    for (key, number) in [
        (r#","kyoku":"#, dealer + 1),
        (r#","honba":"#, hand.id.honba),
        (r#","kyotaku":"#, hand.deposits),
        (r#","oya":"#, dealer),
    ] {
        out.raw(key);
        out.int(number);
    }
    out.raw(r#","scores":"#);
    points(out, hand.scores, seats);
    out.raw(r#","tehais":"#);
    out.list(&hand.deal.0[..seats], |out, &tiles| out.list(tiles, tile));
    out.raw("}\n");
}

fn points(out: &mut Vec<u8>, points: Scores, seats: usize) {
    out.list(points.0.into_iter().take(seats), Json::int);
}

#[inline]
pub(super) fn play(out: &mut Vec<u8>, &Event { seat, action }: &Event) {
    match action {
        Action::Draw(drawn) => {
            actor(out, r#"{"type":"tsumo""#, seat);
            pai(out, drawn);
        }
        Action::Discard { tile, tsumogiri, .. } => {
            actor(out, r#"{"type":"dahai""#, seat);
            pai(out, tile);
            const FLAGS: [Padded<18>; 2] =
                [Padded::new(&[r#","tsumogiri":false"#]), Padded::new(&[r#","tsumogiri":true"#])];
            FLAGS[usize::from(tsumogiri)].write(out);
        }
        Action::Meld(made) => meld(out, seat, &made),
        Action::North => {
            actor(out, r#"{"type":"nukidora""#, seat);
            pai(out, Tile::plain(Kind::NORTH));
        }
        Action::Flower { .. } | Action::Win | Action::FalseWin => return,
    }
    out.raw("}\n");
}

fn meld(out: &mut Vec<u8>, seat: Seat, meld: &Meld) {
    let opening = match meld.kind() {
        MeldKind::Chi => r#"{"type":"chi""#,
        MeldKind::Pon => r#"{"type":"pon""#,
        MeldKind::OpenKan => r#"{"type":"daiminkan""#,
        MeldKind::AddedKan => r#"{"type":"kakan""#,
        MeldKind::ClosedKan => r#"{"type":"ankan""#,
    };
    actor(out, opening, seat);
    if meld.kind().is_call() {
        target(out, meld.from());
    }
    let is_closed = meld.kind() == MeldKind::ClosedKan;
    if !is_closed {
        pai(out, meld.tile());
    }
    out.raw(r#","consumed":"#);
    out.list(meld.tiles().take(meld.rest().len() + usize::from(is_closed)), tile);
}

fn end(out: &mut Vec<u8>, hand: &Hand, seats: usize) {
    for win in hand.outcome.wins() {
        actor(out, r#"{"type":"hora""#, win.winner);
        target(out, win.from);
        out.raw(r#","deltas":"#);
        points(out, win.deltas.unwrap_or_default(), seats);
        out.raw(r#","ura_markers":"#);
        out.list(hand.ura.iter().copied(), tile);
        out.raw("}\n");
    }
    if matches!(hand.outcome, Outcome::Draw { .. }) {
        out.raw(r#"{"type":"ryukyoku","deltas":"#);
        points(out, hand.outcome.deltas(), seats);
        out.raw("}\n");
    }
    out.raw("{\"type\":\"end_kyoku\"}\n");
}

#[inline]
fn actor(out: &mut Vec<u8>, opening: &str, seat: Seat) {
    out.raw(opening);
    out.raw(r#","actor":"#);
    out.push(b'0' + seat.index() as u8);
}

fn target(out: &mut Vec<u8>, seat: Seat) {
    out.raw(r#","target":"#);
    out.int(seat.index());
}

#[inline]
fn pai(out: &mut Vec<u8>, played: Tile) {
    out.raw(r#","pai":"#);
    tile(out, played);
}

#[inline(always)]
fn tile(out: &mut Vec<u8>, tile: Tile) {
    const NAMES: [Padded<5>; Tile::INDEXES] = {
        let (mut names, mut index) = ([Padded::new(&[]); Tile::INDEXES], 0);
        while index < Tile::INDEXES {
            if let Some(tile) = Tile::at(index) {
                names[index] = Padded::new(&["\"", tile_name(tile), "\""]);
            }
            index += 1;
        }
        names
    };
    NAMES[tile.index()].write(out);
}

/// One of several short texts. All are copied with one length, as a branch for each would be a guess.
#[derive(Clone, Copy)]
struct Padded<const ROOM: usize> {
    bytes: [u8; ROOM],
    len: usize,
}

impl<const ROOM: usize> Padded<ROOM> {
    const fn new(mut parts: &[&str]) -> Self {
        let (mut bytes, mut len) = ([0; ROOM], 0);
        while let [part, rest @ ..] = parts {
            bytes.split_at_mut(len).1.split_at_mut(part.len()).0.copy_from_slice(part.as_bytes());
            (len, parts) = (len + part.len(), rest);
        }
        Self { bytes, len }
    }

    #[inline(always)]
    fn write(&self, out: &mut Vec<u8>) {
        let end = out.len() + self.len;
        out.extend_from_slice(&self.bytes);
        out.truncate(end);
    }
}
