//! A hand's play as bytes, while it waits to be replayed.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::model::{
    Action, BySeat, Event, Hand, HandId, McrRules, Meld, MeldKind, RiichiRules, Rules, Scores, Seat, Tile,
};
use crate::record::RecordedHand;

/// All that a replay needs. The outcome is not in it.
#[derive(Serialize, Deserialize)]
pub struct PackedPlay {
    pub id: HandId,
    pub scores: Scores,
    dealer: Seat,
    deposits: u8,
    indicators: Vec<PackedTile>,
    deal: BySeat<[PackedTile; 13]>,
    events: Vec<(Seat, PackedAction)>,
}

impl PackedPlay {
    pub fn new(RecordedHand { hand, opening, .. }: &RecordedHand) -> Self {
        let events = hand.events.iter().chain(opening);
        Self {
            id: hand.id,
            scores: hand.scores,
            dealer: hand.dealer,
            deposits: hand.deposits,
            indicators: hand.indicators.iter().copied().map(PackedTile::new).collect(),
            deal: BySeat(hand.deal.0.map(|tiles| tiles.map(PackedTile::new))),
            events: events.map(|event| (event.seat, PackedAction::new(event.action))).collect(),
        }
    }

    pub fn hand(&self) -> Hand {
        let event =
            |(seat, action): &(Seat, PackedAction)| Some(Event { seat: *seat, action: action.action()? });
        Hand {
            dealer: self.dealer,
            deposits: self.deposits,
            scores: self.scores,
            indicators: self.indicators.iter().copied().map(PackedTile::tile).collect(),
            events: self.events.iter().map_while(event).collect(),
            ..Hand::new(self.id, BySeat(self.deal.0.map(|tiles| tiles.map(PackedTile::tile))))
        }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct PackedTile(u8);

impl PackedTile {
    const fn new(tile: Tile) -> Self {
        Self(tile.index() as u8)
    }

    fn tile(self) -> Tile {
        static BY_INDEX: LazyLock<[Tile; 256]> = LazyLock::new(|| {
            let mut tiles = [Tile::HIDDEN; 256];
            Tile::all().for_each(|tile| tiles[tile.index()] = tile);
            tiles
        });
        BY_INDEX[usize::from(self.0)]
    }
}

#[derive(Serialize, Deserialize)]
enum PackedAction {
    Draw(PackedTile),
    Discard { tile: PackedTile, tsumogiri: bool, riichi: bool },
    Meld { kind: u8, from: Seat, tile: PackedTile, rest: Vec<PackedTile> },
    Flower { flower: PackedTile, replacement: PackedTile },
    North,
    Win,
    FalseWin,
}

impl PackedAction {
    fn new(action: Action) -> Self {
        let pack = PackedTile::new;
        match action {
            Action::Draw(tile) => Self::Draw(pack(tile)),
            Action::Discard { tile, tsumogiri, riichi } => {
                Self::Discard { tile: pack(tile), tsumogiri, riichi }
            }
            Action::Meld(meld) => Self::Meld {
                kind: meld.kind() as u8,
                from: meld.from(),
                tile: pack(meld.tile()),
                rest: meld.rest().iter().copied().map(pack).collect(),
            },
            Action::Flower { flower, replacement } => {
                Self::Flower { flower: pack(flower), replacement: pack(replacement) }
            }
            Action::North => Self::North,
            Action::Win => Self::Win,
            Action::FalseWin => Self::FalseWin,
        }
    }

    fn action(&self) -> Option<Action> {
        Some(match *self {
            Self::Draw(tile) => Action::Draw(tile.tile()),
            Self::Discard { tile, tsumogiri, riichi } => {
                Action::Discard { tile: tile.tile(), tsumogiri, riichi }
            }
            Self::Meld { kind, from, tile, ref rest } => {
                let kind = MeldKind::ALL.into_iter().find(|&known| known as u8 == kind)?;
                let rest: Vec<_> = rest.iter().copied().map(PackedTile::tile).collect();
                Action::Meld(Meld::new(kind, from, tile.tile(), &rest)?)
            }
            Self::Flower { flower, replacement } => {
                Action::Flower { flower: flower.tile(), replacement: replacement.tile() }
            }
            Self::North => Action::North,
            Self::Win => Action::Win,
            Self::FalseWin => Action::FalseWin,
        })
    }
}

/// The rules that a replay and the engine ask about.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum PackedRules {
    Mcr { minimum_fan: u16, base_points: u16, hands: u16, has_flowers: bool },
    Riichi { has_three_seats: bool },
}

impl PackedRules {
    pub const fn new(rules: Rules) -> Self {
        match rules {
            Rules::Mcr(McrRules { minimum_fan, base_points, hands, has_flowers }) => {
                Self::Mcr { minimum_fan, base_points, hands, has_flowers }
            }
            Rules::Riichi(_) => Self::Riichi { has_three_seats: rules.has_three_seats() },
        }
    }

    pub fn rules(self) -> Rules {
        match self {
            Self::Mcr { minimum_fan, base_points, hands, has_flowers } => {
                Rules::Mcr(McrRules { minimum_fan, base_points, hands, has_flowers })
            }
            Self::Riichi { has_three_seats } => {
                Rules::Riichi(RiichiRules { has_three_seats, ..RiichiRules::default() })
            }
        }
    }
}
