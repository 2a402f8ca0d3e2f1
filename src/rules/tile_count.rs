//! Counts the copies of each tile that a hand shows.

use super::check::Check;
use crate::model::{Counts, DoraClock, Kind, Rules, Tile};
use crate::violation::{Code, Spot};

#[derive(Default)]
struct Tally {
    all: Counts,
    reds: Counts,
    /// How many red fives of each suit the rules have.
    ruled: [u8; 3],
    /// For each tile that shows too often, its first copy too many.
    excess: Vec<(Tile, Kind, Spot)>,
    /// The count at which a kind shows too often: 5, or 1 if the wall has none.
    too_many: Counts,
}

impl Tally {
    #[inline]
    fn add(&mut self, tile: Tile, spot: Spot) {
        let Some(kind) = tile.kind() else { return };
        self.all.add(kind);
        let mut is_excess = self.all[kind] == self.too_many[kind];
        if tile.is_red() {
            self.reds.add(kind);
            is_excess |= self.reds[kind] == self.ruled[usize::from(kind.suit())].max(1) + 1;
        }
        if is_excess {
            self.excess.push((tile, kind, spot));
        }
    }
}

pub(super) fn check(check: &mut Check) {
    let (hand, rules) = (check.hand, &check.header.rules);
    let mut tally =
        Tally { ruled: rules.red_fives(), too_many: Counts([5; Kind::COUNT]), ..Tally::default() };
    Kind::all().filter(|&kind| !rules.has_kind(kind)).for_each(|kind| tally.too_many[kind] = 1);
    for &seat in rules.seats() {
        hand.deal[seat].iter().for_each(|&tile| tally.add(tile, Spot::Deal));
    }
    // In the order in which they are shown, so that the fault is at the copy that comes last.
    let mut indicators = hand.indicators.iter().enumerate();
    let mut turn_indicator = |tally: &mut Tally| {
        indicators.next().map(|(index, &tile)| tally.add(tile, Spot::Indicator(index))).is_some()
    };
    let mut clock = DoraClock::default();
    turn_indicator(&mut tally);
    for (index, event) in hand.events.iter().enumerate() {
        if clock.turned_before(index, event).is_some() {
            turn_indicator(&mut tally);
        }
        if let Some(tile) = event.action.drawn() {
            tally.add(tile, Spot::Event(index));
        }
    }
    while turn_indicator(&mut tally) {}
    hand.ura.iter().for_each(|&tile| tally.add(tile, Spot::Ura));

    // Where a format has stand-ins for flowers, they have to be further copies once all 136 tiles are in use.
    if matches!(rules, Rules::Mcr(_)) && tally.all.0.iter().all(|&count| count >= 4) {
        return;
    }
    for &(tile, kind, spot) in &tally.excess {
        let (code, copy) = if !rules.has_kind(kind) {
            (Code::NotInWall, format!("a {kind}, which three players play without"))
        } else if tally.all[kind] > 4 {
            (Code::FifthCopy, format!("a fifth {kind}"))
        } else {
            (Code::FifthCopy, format!("one {tile} too many"))
        };
        match spot {
            Spot::Event(index) => check.add_at_event(code, index, format_args!("it is {copy}")),
            _ => check.add(code, spot, format_args!("found {copy}")),
        }
    }
    check_red_fives(check, &tally);
}

fn check_red_fives(check: &mut Check, tally: &Tally) {
    let fives = Kind::all().filter(|&kind| Tile::red(kind).is_some());
    for (five, ruled) in fives.zip(tally.ruled) {
        let (red, plain) = (tally.reds[five], tally.all[five].saturating_sub(tally.reds[five]));
        if (red > 0 && ruled == 0) || (plain == 4 && red == 0 && ruled > 0) {
            let message =
                format_args!("found {red} red and {plain} plain {five}, but the rules have {ruled} red");
            return check.add(Code::RedFives, Spot::Whole, message);
        }
    }
}
