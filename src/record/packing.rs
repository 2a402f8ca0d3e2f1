//! A hand's play as bytes, while it waits for its game to be known.

use serde::{Deserialize, Serialize};

use crate::model::{Action, BySeat, Event, Hand, HandId, Meld, MeldKind, Scores, Seat, Tile};

/// All that a replay needs. The outcome is not in it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PackedPlay {
    pub id: HandId,
    pub scores: Scores,
    dealer: Seat,
    deposits: u8,
    indicators: PackedTiles,
    deal: PackedTiles,
    /// Each is a byte with its type and its seat, and then its tiles.
    #[serde(with = "serde_bytes")]
    events: Vec<u8>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PackedTiles(#[serde(with = "serde_bytes")] Vec<u8>);

const DRAW: u8 = 0;
/// 1 more if it is the drawn tile, and 2 more with riichi.
const DISCARD: u8 = 1;
const FLOWER: u8 = 5;
const NORTH: u8 = 6;
const WIN: u8 = 7;
const FALSE_WIN: u8 = 8;
/// More by the meld's kind. Its giver stands before its tiles.
const MELD: u8 = 9;

fn tile_of(byte: u8) -> Option<Tile> {
    Tile::at(byte.into())
}

const fn byte(tile: Tile) -> u8 {
    tile.index() as u8
}

impl PackedTiles {
    pub fn new(tiles: &[Tile]) -> Self {
        Self(tiles.iter().copied().map(byte).collect())
    }

    pub fn tiles(&self) -> Vec<Tile> {
        self.0.iter().copied().filter_map(tile_of).collect()
    }
}

impl PackedPlay {
    /// `later` are events that follow the hand's own.
    pub fn new(hand: &Hand, later: &[Event]) -> Self {
        let mut events = Vec::with_capacity(3 * hand.events.len());
        hand.events.iter().chain(later).for_each(|&event| pack(event, &mut events));
        Self {
            id: hand.id,
            scores: hand.scores,
            dealer: hand.dealer,
            deposits: hand.deposits,
            indicators: PackedTiles::new(&hand.indicators),
            deal: PackedTiles::new(hand.deal.0.as_flattened()),
            events,
        }
    }

    pub fn hand(&self) -> Hand {
        let mut bytes = self.events.iter().copied();
        let mut events = Vec::with_capacity(self.events.len() / 2);
        events.extend(std::iter::from_fn(|| unpack(&mut bytes)));
        let deal = self.deal.tiles().as_chunks().0.try_into().map_or(Hand::HIDDEN_DEAL, BySeat);
        Hand {
            dealer: self.dealer,
            deposits: self.deposits,
            scores: self.scores,
            indicators: self.indicators.tiles(),
            events,
            ..Hand::new(self.id, deal)
        }
    }
}

#[inline]
fn pack(Event { seat, action }: Event, out: &mut Vec<u8>) {
    let head = |what: u8| what << 2 | seat.index() as u8;
    match action {
        Action::Draw(tile) => out.extend([head(DRAW), byte(tile)]),
        Action::Discard { tile, tsumogiri, riichi } => {
            out.extend([head(DISCARD + u8::from(tsumogiri) + 2 * u8::from(riichi)), byte(tile)]);
        }
        Action::Flower { flower, replacement } => out.extend([head(FLOWER), byte(flower), byte(replacement)]),
        Action::North => out.push(head(NORTH)),
        Action::Win => out.push(head(WIN)),
        Action::FalseWin => out.push(head(FALSE_WIN)),
        Action::Meld(meld) => {
            out.extend([head(MELD + meld.kind() as u8), meld.from().index() as u8, byte(meld.tile())]);
            out.extend(meld.rest().iter().copied().map(byte));
        }
    }
}

#[inline]
fn unpack(bytes: &mut impl Iterator<Item = u8>) -> Option<Event> {
    let head = bytes.next()?;
    let action = match head >> 2 {
        DRAW => Action::Draw(tile_of(bytes.next()?)?),
        what @ DISCARD..FLOWER => {
            let flags = what - DISCARD;
            Action::Discard {
                tile: tile_of(bytes.next()?)?,
                tsumogiri: flags & 1 != 0,
                riichi: flags & 2 != 0,
            }
        }
        FLOWER => Action::Flower { flower: tile_of(bytes.next()?)?, replacement: tile_of(bytes.next()?)? },
        NORTH => Action::North,
        WIN => Action::Win,
        FALSE_WIN => Action::FalseWin,
        what => {
            let kind = MeldKind::ALL.into_iter().find(|&kind| MELD + kind as u8 == what)?;
            let (from, called) = (bytes.next()?.into(), tile_of(bytes.next()?)?);
            let rest: Option<arrayvec::ArrayVec<_, 3>> =
                (1..kind.size()).map(|_| tile_of(bytes.next()?)).collect();
            Action::Meld(Meld::new(kind, from, called, &rest?)?)
        }
    };
    Some(Event { seat: (head & 3).into(), action })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Kind;

    #[test]
    fn every_kind_of_move_comes_back() {
        let [four, five, six] = [3, 4, 5].map(|index| Tile::plain(Kind::new(index).unwrap()));
        let (red, flower) = (Tile::red(Kind::new(4).unwrap()).unwrap(), Tile::flower(7).unwrap());
        let meld = |kind: MeldKind| {
            let rest = if kind == MeldKind::Chi { &[four, six][..] } else { &[five; 3][..kind.size() - 1] };
            Action::Meld(Meld::new(kind, Seat::ALL[2], red, rest).unwrap())
        };
        let discards = (0..4).map(|n| Action::Discard { tile: red, tsumogiri: n < 2, riichi: n % 2 == 0 });
        let others = [Action::Draw(Tile::HIDDEN), Action::North, Action::Win, Action::FalseWin];
        let actions = discards.chain(others).chain(MeldKind::ALL.map(meld));
        let actions = actions.chain([Action::Flower { flower, replacement: six }]);

        let mut hand = Hand::new(
            HandId { round: 5, honba: 2 },
            BySeat([[four; 13], [red; 13], [six; 13], [flower; 13]]),
        );
        hand.events = actions.flat_map(|action| Seat::ALL.map(|seat| Event { seat, action })).collect();
        hand.indicators = vec![red, six];
        assert_eq!(PackedPlay::new(&hand, &[]).hand(), hand);
    }
}
