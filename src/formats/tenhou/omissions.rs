//! The key `paipu`: what a Chinese Official hand has that Tenhou's format cannot hold.
//!
//! It refers to the hand's element of `log` by place: 0 to 51 are the starting tiles as they are listed, and
//! the moves follow in the order of play. `docs/mapping.md` has the format.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::formats::json_out::Json;
use crate::model::{Action, Event, Hand, McrRules, Scores, Seat, Tile};

pub const KEY: &str = "paipu";
/// How the key starts in a document that paipu wrote, where it comes last.
const OPENING: &[u8] = br#","paipu":["#;
const DEALT: usize = 13;
/// The place of the dealer's 14th tile.
pub const FIRST_MOVE: usize = 4 * DEALT;

/// One hand's entry.
#[derive(Debug, Deserialize)]
pub struct Omissions {
    /// The hand's id. With `moves`, it tells whether the entry is for a hand.
    pub hand: String,
    pub moves: usize,
    #[serde(default = "usual_minimum")]
    pub minimum: u16,
    #[serde(default = "usual_base")]
    pub base: u16,
    /// Those that were replaced come first, in that order, and then the others as they came.
    #[serde(default)]
    pub flowers: Vec<Flower>,
    /// The place of the move that each one follows, and the seat that declared it.
    #[serde(default)]
    pub false_wins: Vec<(usize, u8)>,
    /// The part of the result's deltas that false wins make, in the game's own points.
    #[serde(default)]
    pub penalties: Scores,
}

/// A flower that is written as another tile. One that replaced a flower has the same place as that.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "Vec<Option<u16>>")]
pub struct Flower {
    pub place: usize,
    pub tile: Tile,
    /// The place of the move after which it was replaced, if it was.
    pub replaced_after: Option<usize>,
}

fn usual_minimum() -> u16 {
    McrRules::default().minimum_fan
}

fn usual_base() -> u16 {
    McrRules::default().base_points
}

/// The place of a seat's starting tile.
pub const fn dealt_place(seat: Seat, index: usize) -> usize {
    DEALT * seat.index() + index
}

/// When a flower is replaced, unless it is kept.
fn at_once(place: usize) -> Option<usize> {
    Some(place.max(FIRST_MOVE))
}

impl TryFrom<Vec<Option<u16>>> for Flower {
    type Error = &'static str;

    fn try_from(numbers: Vec<Option<u16>>) -> Result<Self, Self::Error> {
        let (place, number, replaced_after) = match numbers[..] {
            [Some(place), Some(number)] => (place, number, at_once(place.into())),
            [Some(place), Some(number), after] => (place, number, after.map(usize::from)),
            _ => return Err("a flower is not two or three numbers"),
        };
        let tile = u8::try_from(number).ok().and_then(Tile::flower).ok_or("a flower is not from 0 to 7")?;
        Ok(Self { place: place.into(), tile, replaced_after })
    }
}

impl Omissions {
    /// The entry as JSON, without what is usual.
    pub fn text(&self) -> Vec<u8> {
        let mut out = Vec::with_capacity(160);
        out.raw(r#"{"hand":"#);
        out.string(&self.hand);
        out.raw(r#","moves":"#);
        out.int(self.moves);
        out.raw(r#","flowers":"#);
        out.list(&self.flowers, |out, flower| flower.write(out));
        if self.minimum != usual_minimum() {
            member(&mut out, "minimum", self.minimum);
        }
        if self.base != usual_base() {
            member(&mut out, "base", self.base);
        }
        if !self.false_wins.is_empty() {
            member(&mut out, "false_wins", &self.false_wins);
        }
        if self.penalties != Scores::default() {
            member(&mut out, "penalties", self.penalties);
        }
        out.raw("}");
        out
    }

    /// The hand as it was played, and for each of its events the move of `written` that it is or follows.
    /// `None` if the entry does not fit that hand.
    pub fn restore(&self, written: &Hand) -> Option<(Hand, Vec<usize>)> {
        if !self.fits(written) {
            return None;
        }
        // The indicators were stand-ins.
        let mut hand = Hand { indicators: Vec::new(), events: Vec::new(), ..written.clone() };
        for (place, tile) in hand.deal.0.as_flattened_mut().iter_mut().enumerate() {
            *tile = flower_at(place, &self.flowers).unwrap_or(*tile);
        }
        // Stand-ins go to flowers in the order in which they came.
        for tiles in &mut hand.deal.0 {
            tiles.sort_by_key(|&tile| self.flowers.iter().position(|flower| flower.tile == tile));
        }
        let mut moves = Vec::new();
        for (index, &event) in written.events.iter().enumerate() {
            self.add_events(written, event, FIRST_MOVE + index, &mut hand.events)?;
            moves.resize(hand.events.len(), index);
        }
        hand.penalties = self.penalties;
        let deltas = hand.outcome.payments_mut().next()?;
        *deltas = Scores::from_fn(|seat| deltas[seat].saturating_sub(self.penalties[seat]));
        Some((hand, moves))
    }

    /// Adds the move at that place as it was made, and the unwritten ones that follow it.
    fn add_events(&self, written: &Hand, mut event: Event, place: usize, out: &mut Vec<Event>) -> Option<()> {
        if let Action::Draw(tile) | Action::Discard { tile, .. } = &mut event.action {
            *tile = flower_at(place, &self.flowers).unwrap_or(*tile);
        }
        out.push(event);
        for (index, flower) in self.flowers.iter().enumerate() {
            if flower.replaced_after == Some(place) {
                let (seat, face) = taken_at(written, flower.place)?;
                let replacement = flower_at(flower.place, &self.flowers[index + 1..]).unwrap_or(face);
                out.push(Event { seat, action: Action::Flower { flower: flower.tile, replacement } });
            }
        }
        let false_wins = self.false_wins.iter().filter(|&&(after, _)| after == place);
        out.extend(false_wins.map(|&(_, seat)| Event { seat: seat.into(), action: Action::FalseWin }));
        Some(())
    }

    /// Whether the restored hand would be written with the tiles that `written` has. Its replay judges the rest.
    fn fits(&self, written: &Hand) -> bool {
        let end = FIRST_MOVE + written.events.len();
        let is_sound = |flower: &Flower| {
            let mut takes = self.flowers.iter().filter(|other| other.tile == flower.tile);
            let face = takes.find_map(|other| taken_at(written, other.place)).map(|(_, face)| face);
            let is_taken_once = takes.all(|other| taken_at(written, other.place).is_none());
            let is_in_place = match move_at(written, flower.place).map(|event| event.action) {
                Some(Action::Discard { tile, .. }) => face == Some(tile) && flower.replaced_after.is_none(),
                _ => taken_at(written, flower.place).is_some(),
            };
            let in_time = flower.place.max(FIRST_MOVE)..end;
            is_taken_once && is_in_place && flower.replaced_after.is_none_or(|after| in_time.contains(&after))
        };
        self.hand.parse() == Ok(written.id)
            && self.moves == written.events.len()
            // Each flower may be listed where it is taken, and where it is discarded.
            && self.flowers.len() <= 2 * usize::from(Tile::FLOWERS)
            && self.flowers.iter().all(is_sound)
            && self.false_wins.iter().all(|&(after, seat)| (FIRST_MOVE..end).contains(&after) && Seat::new(seat.into()).is_some())
    }
}

impl Flower {
    fn write(&self, out: &mut Vec<u8>) {
        out.raw("[");
        out.int(self.place);
        out.raw(",");
        out.int(self.tile.flower_number().unwrap_or_default());
        match self.replaced_after {
            after if after == at_once(self.place) => {}
            Some(after) => {
                out.raw(",");
                out.int(after);
            }
            None => out.raw(",null"),
        }
        out.raw("]");
    }
}

fn member(out: &mut Vec<u8>, key: &str, value: impl Serialize) {
    out.raw(&format!(r#","{key}":{}"#, serde_json::json!(value)));
}

fn flower_at(place: usize, flowers: &[Flower]) -> Option<Tile> {
    flowers.iter().find(|flower| flower.place == place).map(|flower| flower.tile)
}

fn move_at(written: &Hand, place: usize) -> Option<&Event> {
    written.events.get(place.checked_sub(FIRST_MOVE)?)
}

/// Who is dealt or draws the tile at that place, and which it is.
fn taken_at(written: &Hand, place: usize) -> Option<(Seat, Tile)> {
    match Seat::ALL.get(place / DEALT) {
        Some(&seat) => Some((seat, written.deal[seat][place % DEALT])),
        None => move_at(written, place).and_then(|event| Some((event.seat, event.action.drawn()?))),
    }
}

/// Adds the key to a document, if each of its hands has an entry. A hand without one has an empty text.
pub fn append<T: AsRef<[u8]>>(mut document: Vec<u8>, entries: impl Iterator<Item = T> + Clone) -> Vec<u8> {
    if entries.clone().next().is_some() && entries.clone().all(|entry| !entry.as_ref().is_empty()) {
        document.pop();
        document.extend_from_slice(&OPENING[..OPENING.len() - 1]);
        document.list(entries, |out, entry| out.extend_from_slice(entry.as_ref()));
        document.raw("}");
    }
    document
}

/// A document as it was before [`append`].
pub fn strip(document: &[u8]) -> Cow<'_, [u8]> {
    let is_last_key = |&start: &usize| {
        let value = document[start + OPENING.len() - 1..].strip_suffix(b"}");
        value.is_some_and(|value| serde_json::from_slice::<Vec<Omissions>>(value).is_ok())
    };
    match memchr::memmem::rfind(document, OPENING).filter(is_last_key) {
        Some(start) => [&document[..start], b"}"].concat().into(),
        None => document.into(),
    }
}
