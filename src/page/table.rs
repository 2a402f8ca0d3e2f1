//! A position as a list of short texts, and a move as the edits between two such lists.
//!
//! `script/replay.js` reads the fields in the order in which they are written here.

use arrayvec::ArrayVec;
use serde::Serialize;

use super::{letters, spell, spell_all};
use crate::model::{Action, Kind, Meld, MeldKind, Rules, Seat, Tile};
use crate::rules::{Discard, Phase, Position, shape};

/// The table's own fields, then those of each seat that is taken. All are ASCII.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Table(Vec<String>);

const OWN_FIELDS: usize = 3;
const SEAT_FIELDS: usize = 8;

/// In that field, before so many characters at its end, so many give way to a new text. Counting from the end
/// makes all additions to a river alike.
#[derive(Serialize)]
pub struct Cut(usize, usize, usize);

impl Table {
    pub fn new(position: &Position, indicators: &[Tile]) -> Self {
        let seats = position.rules().seats();
        let mut table = Self(vec![String::new(); OWN_FIELDS + SEAT_FIELDS * seats.len()]);
        table.follow(position, indicators, seats, &mut String::new());
        table
    }

    /// Becomes the table at a later position of the same hand, in which only these seats have changed. Returns
    /// the cuts that do that, and adds the new text of each to `texts`, behind a comma.
    pub fn follow(
        &mut self,
        position: &Position,
        indicators: &[Tile],
        seats: &[Seat],
        texts: &mut String,
    ) -> Vec<Cut> {
        let mut editor =
            Editor { table: self, field: 0, new: String::with_capacity(96), cuts: Vec::new(), texts };
        editor.set_number(position.tiles_left());
        editor.set_number(position.deposits());
        editor.set_tiles(indicators.iter().copied());
        for &seat in position.rules().seats().iter().filter(|seat| seats.contains(seat)) {
            editor.field = OWN_FIELDS + SEAT_FIELDS * seat.index();
            editor.set_seat(position, seat);
        }
        editor.cuts
    }
}

/// Sets one field after the other, and notes how each has changed.
struct Editor<'a> {
    table: &'a mut Table,
    field: usize,
    /// Room for the next field's text.
    new: String,
    cuts: Vec<Cut>,
    texts: &'a mut String,
}

impl Editor<'_> {
    /// Returns whether the field has changed.
    fn set(&mut self, write: impl FnOnce(&mut String)) -> bool {
        self.new.clear();
        write(&mut self.new);
        let (field, old, new) = (self.field, &mut self.table.0[self.field], &self.new);
        self.field += 1;
        let start = old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count();
        if start == old.len().max(new.len()) {
            return false;
        }
        let pairs = old[start..].bytes().rev().zip(new[start..].bytes().rev());
        let end = pairs.take_while(|(a, b)| a == b).count();
        self.cuts.push(Cut(field, end, old.len() - start - end));
        self.texts.push(',');
        self.texts.push_str(&new[start..new.len() - end]);
        old.clone_from(new);
        true
    }

    fn set_number(&mut self, number: impl itoa::Integer) {
        self.set(|text| text.push_str(itoa::Buffer::new().format(number)));
    }

    fn set_tiles(&mut self, tiles: impl IntoIterator<Item = Tile>) -> bool {
        self.set(|text| tiles.into_iter().for_each(|tile| text.extend(letters(tile))))
    }

    fn set_seat(&mut self, position: &Position, seat: Seat) {
        let (player, rules) = (position.player(seat), position.rules());
        let mut hand = Vec::with_capacity(14);
        hand.extend(player.tiles());
        let drawn = match position.phase() {
            Phase::Drawn { seat: drawer, tile, .. } if drawer == seat => {
                hand.iter().position(|&held| held == tile).map(|place| hand.remove(place))
            }
            _ => None,
        };
        let has_other_tiles = self.set_tiles(hand.iter().copied());
        self.set_tiles(drawn);
        self.set(|text| position.river(seat).for_each(|discard| spell_discard(discard, text)));
        self.set(|text| {
            for (place, meld) in player.melds().iter().enumerate() {
                text.extend((place > 0).then_some(' '));
                lay_out(meld, seat, rules, text);
            }
        });
        self.set_tiles(player.set_aside().iter().copied());
        // Finding the waits is much of the work, and most moves leave the hand as it was.
        if has_other_tiles {
            self.set_tiles(waits(&hand, rules).map(Tile::plain));
        } else {
            self.field += 1;
        }
        self.set_number(position.scores()[seat]);
        self.set(|text| match player.riichi() {
            Some(riichi) if riichi.is_accepted => text.push_str("riichi"),
            _ if player.has_won_falsely() => text.push_str("falseWin"),
            _ => {}
        });
    }
}

/// The tiles that would give a winning shape, whatever it is worth.
fn waits(hand: &[Tile], rules: &Rules) -> impl Iterator<Item = Kind> {
    let kinds: Option<_> = hand.iter().map(|tile| tile.kind()).collect();
    let waits = match (kinds.filter(|_| hand.len() % 3 == 1), rules) {
        (None, _) => Default::default(),
        (Some(tiles), Rules::Riichi(_)) => shape::waits(&tiles),
        (Some(tiles), Rules::Mcr(_)) => shape::mcr_waits(&tiles),
    };
    let rules = *rules;
    waits.iter().filter(move |&kind| rules.has_kind(kind))
}

/// The tile, then a digit: 1 if it had just been drawn, plus 2 for riichi, plus 4 if it was called.
fn spell_discard(discard: &Discard, text: &mut String) {
    let marks = u8::from(discard.tsumogiri) + 2 * u8::from(discard.riichi) + 4 * u8::from(discard.is_called);
    text.extend(letters(discard.tile));
    text.push(char::from(b'0' + marks));
}

const UPRIGHT: char = '|';
const SIDEWAYS: char = '-';
/// Sideways, above the tile before it.
const STACKED: char = '=';
const FACE_DOWN: char = '#';
/// Face down to all but its owner.
const SECRET: char = '?';

/// Each tile from left to right, and how it lies. The called tile lies sideways, on the side of its giver.
fn lay_out(meld: &Meld, owner: Seat, rules: &Rules, text: &mut String) {
    let mut tiles: ArrayVec<_, 4> = meld.rest().iter().map(|&tile| (tile, UPRIGHT)).collect();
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
    for (tile, pose) in tiles {
        text.extend(letters(tile));
        text.push(pose);
    }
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
        let laid_under = |meld: Meld, rules: Rules| {
            let mut text = String::new();
            lay_out(&meld, owner, &rules, &mut text);
            text
        };
        let laid = |meld| laid_under(meld, Rules::default());
        assert_eq!(
            [3, 2, 1].map(|from| laid(meld(MeldKind::Pon, from))),
            ["0p-5p|5p|", "5p|0p-5p|", "5p|5p|0p-"]
        );
        assert_eq!(laid(meld(MeldKind::OpenKan, 1)), "5p|5p|5p|0p-");
        assert_eq!(laid(meld(MeldKind::Pon, 2).with_added(plain, owner).unwrap()), "5p|0p-5p=5p|");
        assert_eq!(laid(meld(MeldKind::ClosedKan, 0)), "5p#5p|0p|5p#");
        assert_eq!(laid_under(meld(MeldKind::ClosedKan, 0), Rules::Mcr(McrRules::default())), "5p?5p?5p?0p?");
    }
}
