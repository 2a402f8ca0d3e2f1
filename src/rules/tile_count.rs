//! Counts the copies of each tile that a hand shows.

use super::{Faults, Spot, dora};
use crate::model::{Action, Counts, Kind, RuleSet, Tile};
use crate::violation::Code;

#[derive(Default)]
struct Seen {
    all: Counts,
    reds: Counts,
}

impl Seen {
    /// Returns whether this copy is the first one too many.
    #[inline]
    fn add(&mut self, tile: Tile) -> bool {
        self.all.add(tile.kind());
        if tile.is_red() {
            self.reds.add(tile.kind());
        }
        self.all[tile.kind()] == 5 || (tile.is_red() && self.reds[tile.kind()] == 2)
    }
}

pub fn check(faults: &mut Faults, rules: RuleSet) {
    let hand = faults.hand;
    let mut seen = Seen::default();
    let mut excess = Vec::new();
    let mut show = |tile: Tile, spot: Spot, keeps: usize| {
        if seen.add(tile) {
            excess.push((tile, spot, Some(keeps)));
        }
    };
    hand.deal.0.as_flattened().iter().for_each(|&tile| show(tile, Spot::Whole, 0));
    let mut indicators = hand.indicators.iter().copied();
    let mut clock = dora::DoraClock::default();
    indicators.next().into_iter().for_each(|tile| show(tile, Spot::Indicators, 0));
    for (index, event) in hand.events.iter().enumerate() {
        if let Some(kan) = clock.turned_before(index, event)
            && let Some(tile) = indicators.next()
        {
            show(tile, Spot::Indicators, kan);
        }
        if let Action::Draw(tile) = event.action {
            show(tile, Spot::Event(index), index);
        }
    }
    // Mortal never sees these.
    let hidden =
        indicators.map(|tile| (tile, Spot::Indicators)).chain(hand.ura.iter().map(|&tile| (tile, Spot::Ura)));
    excess.extend(hidden.filter(|&(tile, _)| seen.add(tile)).map(|(tile, spot)| (tile, spot, None)));

    // Once all 136 tiles are in use, a stand-in has to be a further copy.
    if rules == RuleSet::Mcr && seen.all.0.iter().all(|&count| count >= 4) {
        return;
    }
    for (tile, spot, keeps) in excess {
        let copy = if seen.all[tile.kind()] > 4 {
            format!("a fifth {}", tile.kind())
        } else {
            format!("a second {tile}")
        };
        match (spot, keeps) {
            (Spot::Event(index), _) => {
                faults.stop_at(Code::FifthCopy, index, format_args!("it is {copy}; Mortal refuses it"))
            }
            (_, Some(keeps)) => {
                faults.stop(Code::FifthCopy, spot, keeps, format_args!("found {copy}; Mortal refuses it"))
            }
            (_, None) => {
                faults.note(Code::FifthCopy, spot, format_args!("found {copy}; Tenhou's editor has none"))
            }
        }
    }
    check_red_fives(faults, &seen);
}

fn check_red_fives(faults: &mut Faults, seen: &Seen) {
    let fives = Kind::all().filter(|&kind| Tile::red(kind).is_some());
    for (five, ruled) in fives.zip(faults.header.rule.red_fives()) {
        let (red, plain) = (seen.reds[five], seen.all[five].saturating_sub(seen.reds[five]));
        if (red > 0 && ruled == 0) || (plain == 4 && red == 0 && ruled > 0) {
            let message = format_args!(
                "found {red} red and {plain} plain {five}, but `rule` tells Tenhou's editor of {ruled} red"
            );
            return faults.note(Code::RedFives, Spot::Whole, message);
        }
    }
}
