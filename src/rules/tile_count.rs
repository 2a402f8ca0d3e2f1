//! Counts the copies of each tile that a hand shows.

use super::{Faults, Spot, dora};
use crate::model::{Action, BySeat, Counts, Kind, RuleSet, Seat, Tile};
use crate::violation::Code;

#[derive(Default)]
struct Seen {
    all: Counts,
    reds: Counts,
    /// How many red fives of each suit the rules have.
    ruled: [u8; 3],
    reds_of: BySeat<[bool; 3]>,
}

impl Seen {
    /// Returns whether this copy is the first one too many. Mortal can follow one red five of a suit for each player.
    #[inline]
    fn add(&mut self, tile: Tile, holder: Option<Seat>) -> bool {
        let (kind, suit) = (tile.kind(), usize::from(tile.kind().suit()));
        self.all.add(kind);
        if !tile.is_red() {
            return self.all[kind] == 5;
        }
        self.reds.add(kind);
        let is_holders_second =
            holder.is_some_and(|seat| std::mem::replace(&mut self.reds_of[seat][suit], true));
        self.all[kind] == 5 || self.reds[kind] == self.ruled[suit].max(1) + 1 || is_holders_second
    }
}

pub fn check(faults: &mut Faults, rules: RuleSet) {
    let hand = faults.hand;
    let mut seen = Seen { ruled: faults.header.rule.red_fives(), ..Seen::default() };
    let mut excess = Vec::new();
    let mut show = |tile: Tile, holder: Option<Seat>, spot: Spot, keeps: usize| {
        if seen.add(tile, holder) {
            excess.push((tile, spot, Some(keeps)));
        }
    };
    for seat in Seat::ALL {
        hand.deal[seat].iter().for_each(|&tile| show(tile, Some(seat), Spot::Whole, 0));
    }
    let mut indicators = hand.indicators.iter().copied();
    let mut clock = dora::DoraClock::default();
    indicators.next().into_iter().for_each(|tile| show(tile, None, Spot::Indicators, 0));
    for (index, event) in hand.events.iter().enumerate() {
        if let Some(kan) = clock.turned_before(index, event)
            && let Some(tile) = indicators.next()
        {
            show(tile, None, Spot::Indicators, kan);
        }
        if let Action::Draw(tile) = event.action {
            show(tile, Some(event.seat), Spot::Event(index), index);
        }
    }
    // Mortal never sees these.
    let hidden =
        indicators.map(|tile| (tile, Spot::Indicators)).chain(hand.ura.iter().map(|&tile| (tile, Spot::Ura)));
    excess.extend(hidden.filter(|&(tile, _)| seen.add(tile, None)).map(|(tile, spot)| (tile, spot, None)));

    // Once all 136 tiles are in use, a stand-in has to be a further copy.
    if rules == RuleSet::Mcr && seen.all.0.iter().all(|&count| count >= 4) {
        return;
    }
    for (tile, spot, keeps) in excess {
        let copy = if seen.all[tile.kind()] > 4 {
            format!("a fifth {}", tile.kind())
        } else {
            format!("one {tile} too many")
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
    for (five, ruled) in fives.zip(seen.ruled) {
        let (red, plain) = (seen.reds[five], seen.all[five].saturating_sub(seen.reds[five]));
        if (red > 0 && ruled == 0) || (plain == 4 && red == 0 && ruled > 0) {
            let message = format_args!(
                "found {red} red and {plain} plain {five}, but `rule` tells Tenhou's editor of {ruled} red"
            );
            return faults.note(Code::RedFives, Spot::Whole, message);
        }
    }
}
