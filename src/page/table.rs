//! A position as a list of short texts, and a move as the edits between two such lists.
//!
//! `script/replay.js` reads the fields in the order in which they are written here.

use serde::Serialize;

use super::{spell, spell_all};
use crate::model::{Action, Kind, Meld, MeldKind, Rules, Seat, Tile};
use crate::rules::{Discard, Phase, Position, shape};

/// The table's own fields, then those of each seat that is taken. All are ASCII.
#[derive(Clone, Serialize)]
pub struct Table(Vec<String>);

/// In that field, before so many characters at its end, so many give way to a new text. Counting from the end
/// makes all additions to a river alike.
#[derive(Serialize)]
pub struct Cut(usize, usize, usize);

impl Table {
    pub fn new(position: &Position, indicators: &[Tile]) -> Self {
        Self(Vec::new()).followed_by(position, indicators)
    }

    /// The table at a later position of the same hand.
    pub fn followed_by(&self, position: &Position, indicators: &[Tile]) -> Self {
        let mut fields = vec![
            position.tiles_left().to_string(),
            position.deposits().to_string(),
            spell_all(indicators.iter().copied()),
        ];
        for &seat in position.rules().seats() {
            let before = self.0.get(fields.len()..).and_then(<[String]>::first_chunk);
            fields.extend(seat_fields(position, seat, before));
        }
        Self(fields)
    }

    /// The cuts that turn this table into `next`, and the new text for each.
    pub fn edits_to(&self, next: &Self) -> (Vec<Cut>, Vec<String>) {
        let edit = |(field, (old, new)): (usize, (&String, &String))| {
            let start = old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count();
            let (old, new) = (&old[start..], &new[start..]);
            let end = old.bytes().rev().zip(new.bytes().rev()).take_while(|(a, b)| a == b).count();
            (Cut(field, end, old.len() - end), new[..new.len() - end].to_owned())
        };
        self.0.iter().zip(&next.0).enumerate().filter(|(_, (old, new))| old != new).map(edit).collect()
    }
}

fn seat_fields(position: &Position, seat: Seat, before: Option<&[String; 8]>) -> [String; 8] {
    let player = position.player(seat);
    let mut hand: Vec<_> = player.tiles().collect();
    let drawn = match position.phase() {
        Phase::Drawn { seat: drawer, tile, .. } if drawer == seat => {
            hand.iter().position(|&held| held == tile).map(|place| hand.remove(place))
        }
        _ => None,
    };
    let melds: Vec<_> = player.melds().iter().map(|meld| lay_out(meld, seat, position.rules())).collect();
    let status = match player.riichi() {
        Some(riichi) if riichi.is_accepted => "riichi",
        _ if player.has_won_falsely() => "falseWin",
        _ => "",
    };
    let held = spell_all(hand.iter().copied());
    // Finding the waits is most of the work, and most moves leave the hand as it was.
    let waits = match before {
        Some([held_before, .., waits, _, _]) if *held_before == held => waits.clone(),
        _ => spell_all(waits(&hand, position.rules()).map(Tile::plain)),
    };
    [
        held,
        spell_all(drawn),
        position.river(seat).map(spell_discard).collect(),
        melds.join(" "),
        spell_all(player.set_aside().iter().copied()),
        waits,
        position.scores()[seat].to_string(),
        status.to_owned(),
    ]
}

/// The tiles that would give a winning shape, whatever it is worth.
fn waits(hand: &[Tile], rules: &Rules) -> impl Iterator<Item = Kind> {
    let kinds: Option<_> = hand.iter().map(|tile| tile.kind()).collect();
    let waits = match (kinds.filter(|_| hand.len() % 3 == 1), rules) {
        (None, _) => Default::default(),
        (Some(tiles), Rules::Riichi(_)) => shape::waits(&tiles),
        (Some(tiles), Rules::Mcr(_)) => {
            Kind::all().filter(|&kind| tiles[kind] < 4 && shape::is_mcr_win(&tiles.with(kind))).collect()
        }
    };
    let rules = *rules;
    waits.iter().filter(move |&kind| rules.has_kind(kind))
}

/// The tile, then a digit: 1 if it had just been drawn, plus 2 for riichi, plus 4 if it was called.
fn spell_discard(discard: &Discard) -> String {
    let marks = u8::from(discard.tsumogiri) + 2 * u8::from(discard.riichi) + 4 * u8::from(discard.is_called);
    format!("{}{marks}", spell(discard.tile))
}

const UPRIGHT: char = '|';
const SIDEWAYS: char = '-';
/// Sideways, above the tile before it.
const STACKED: char = '=';
const FACE_DOWN: char = '#';
/// Face down to all but its owner.
const SECRET: char = '?';

/// Each tile from left to right, and how it lies. The called tile lies sideways, on the side of its giver.
fn lay_out(meld: &Meld, owner: Seat, rules: &Rules) -> String {
    let mut tiles: Vec<_> = meld.rest().iter().map(|&tile| (tile, UPRIGHT)).collect();
    let side_of_giver = |rightmost| match owner.turns_after(meld.from()) {
        1 => 0,
        2 => 1,
        _ => rightmost,
    };
    match meld.kind() {
        MeldKind::ClosedKan => {
            tiles.push((meld.tile(), UPRIGHT));
            if let Rules::Mcr(_) = rules {
                tiles.iter_mut().for_each(|(_, pose)| *pose = SECRET);
            } else {
                // A red five is one of the two that show.
                tiles.sort_by_key(|(tile, _)| tile.is_red());
                tiles.swap(2, 3);
                (tiles[0].1, tiles[3].1) = (FACE_DOWN, FACE_DOWN);
            }
        }
        MeldKind::AddedKan => {
            let called = side_of_giver(2);
            tiles[called].1 = SIDEWAYS;
            tiles.insert(called + 1, (meld.tile(), STACKED));
        }
        _ => tiles.insert(side_of_giver(tiles.len()), (meld.tile(), SIDEWAYS)),
    }
    tiles.into_iter().map(|(tile, pose)| format!("{}{pose}", spell(tile))).collect()
}

/// What the page calls the move, and the tiles that it shows with that.
pub fn describe(action: Action) -> (&'static str, String) {
    match action {
        Action::Draw(tile) => ("draw", spell(tile)),
        Action::Discard { tile, riichi, .. } => (if riichi { "riichi" } else { "discard" }, spell(tile)),
        Action::Meld(meld) => {
            let mut tiles: Vec<_> = meld.tiles().collect();
            tiles.sort();
            let verb = match meld.kind() {
                MeldKind::Chi => "chi",
                MeldKind::Pon => "pon",
                MeldKind::OpenKan => "openKan",
                MeldKind::AddedKan => "addedKan",
                MeldKind::ClosedKan => "closedKan",
            };
            (verb, spell_all(tiles))
        }
        Action::Flower { flower, .. } => ("flower", spell(flower)),
        Action::North => ("north", spell(Tile::plain(Kind::NORTH))),
        Action::Win => ("win", String::new()),
        Action::FalseWin => ("falseWin", String::new()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::McrRules;

    #[test]
    fn the_called_tile_lies_on_the_side_of_its_giver() {
        let five = Kind::new(13).unwrap();
        let (plain, red, owner) = (Tile::plain(five), Tile::red(five).unwrap(), Seat::ALL[0]);
        let meld = |kind: MeldKind, from: u8| {
            Meld::new(kind, from.into(), red, &[plain; 3][..kind.size() - 1]).unwrap()
        };
        let laid = |meld: Meld| lay_out(&meld, owner, &Rules::default());
        assert_eq!(
            [3, 2, 1].map(|from| laid(meld(MeldKind::Pon, from))),
            ["0p-5p|5p|", "5p|0p-5p|", "5p|5p|0p-"]
        );
        assert_eq!(laid(meld(MeldKind::OpenKan, 1)), "5p|5p|5p|0p-");
        assert_eq!(laid(meld(MeldKind::Pon, 2).with_added(plain, owner).unwrap()), "5p|0p-5p=5p|");
        assert_eq!(laid(meld(MeldKind::ClosedKan, 0)), "5p#5p|0p|5p#");
        assert_eq!(
            lay_out(&meld(MeldKind::ClosedKan, 0), owner, &Rules::Mcr(McrRules::default())),
            "5p?5p?5p?0p?"
        );
    }
}
