//! Where Mortal stops in a hand. It sees one seat's view, and so minds only some of the others' faults.

use crate::model::{Action, BySeat, DoraClock, Hand, Header, RiichiRules, Rules, Seat, Tile};
use crate::rules::{self, Position};
use crate::violation::{Code, Fault, Spot};

/// A place that Mortal cannot get past.
#[derive(Clone, Copy, Debug)]
pub struct Stop {
    /// How many events come before it.
    pub keeps: usize,
    pub code: Code,
    /// The one seat whose review it ends; `None` if it ends them all.
    pub seat: Option<Seat>,
}

impl Stop {
    pub fn ends_review_of(&self, reviewed: Seat) -> bool {
        self.seat.is_none_or(|seat| seat == reviewed)
    }
}

/// Mortal allows an open tanyao, and does not count red fives.
pub const RULES: Rules = Rules::Riichi(RiichiRules {
    has_three_seats: false,
    is_east_only: false,
    red_fives: [4; 3],
    has_open_tanyao: true,
});

/// `hand` is in Tenhou's form.
pub fn stops(hand: &Hand) -> Vec<Stop> {
    let faults = rules::check_play(hand, &Header { rules: RULES, ..Header::default() });
    let mut stops: Vec<_> = faults.iter().filter_map(|fault| stop_at(fault, hand)).collect();
    // Most fifth copies are flowers' stand-ins in a hand that has run past Mortal's wall by then.
    let last_stop = stops.iter().filter(|stop| stop.seat.is_none()).map(|stop| stop.keeps).min();
    let is_in_reach = |spot| !matches!((spot, last_stop), (Spot::Event(index), Some(end)) if index >= end);
    if faults.iter().any(|fault| fault.code == Code::FifthCopy && is_in_reach(fault.spot)) {
        stops.extend(fifth_copies(hand));
    }
    stops.extend(second_red_five(hand));
    stops
}

fn stop_at(fault: &Fault, hand: &Hand) -> Option<Stop> {
    let (keeps, seat) = match fault.spot {
        _ if fault.code == Code::FifthCopy => return None,
        Spot::Event(index) => {
            let event = hand.events.get(index)?;
            // Every seat counts the wall's tiles, and has room for four kans' indicators.
            let stops_all = fault.code == Code::FifthKan || fault.code == Code::PastLastDraw;
            (index, (!stops_all).then_some(event.seat))
        }
        Spot::Win(index) => (hand.events.len(), Some(hand.outcome.wins().get(index)?.winner)),
        Spot::End => (hand.events.len(), None),
        _ => return None,
    };
    let may_be_forced = matches!(fault.spot, Spot::Win(_)) || fault.code == Code::RiichiBroken;
    if may_be_forced && seat.is_some_and(|seat| !has_a_choice(hand, keeps, seat)) {
        return None;
    }
    Some(Stop { keeps, code: fault.code, seat })
}

/// mjai-reviewer holds a move against Mortal's legal ones only where there are several. So a win without a
/// yaku passes, unless its tile was drawn or could have been called.
fn has_a_choice(hand: &Hand, after: usize, seat: Seat) -> bool {
    let mut position = Position::new(hand, RULES);
    let is_replayed = hand.events[..after].iter().all(|&event| position.play(event).is_ok());
    let may_pass = position.phase().discarder().is_none();
    !is_replayed || position.legal_moves(seat).len() + usize::from(may_pass) > 1
}

/// For each seat, where it first sees five of a kind.
fn fifth_copies(hand: &Hand) -> impl Iterator<Item = Stop> {
    let mut first = BySeat([None; 4]);
    let mut look = |position: &Position, turned: usize, keeps: usize| {
        for seat in Seat::ALL {
            let mut seen = position.seen_tiles(seat);
            hand.indicators
                .iter()
                .take(turned)
                .filter_map(|tile| tile.kind())
                .for_each(|kind| seen.add(kind));
            if seen.0.iter().any(|&copies| copies > 4) {
                first[seat].get_or_insert(Stop { keeps, code: Code::FifthCopy, seat: Some(seat) });
            }
        }
    };
    let (mut position, mut clock, mut turned) = (Position::new(hand, RULES), DoraClock::default(), 1);
    look(&position, turned, 0);
    for (index, event) in hand.events.iter().enumerate() {
        if let Some(kan) = clock.turned_before(index, event) {
            turned += 1;
            look(&position, turned, kan);
        }
        if position.play(*event).is_ok() {
            look(&position, turned, index);
        }
    }
    first.0.into_iter().flatten()
}

/// Mortal notes only whether a hand has a red five of a suit. Once one of two has left it, the other is lost.
fn second_red_five(hand: &Hand) -> impl Iterator<Item = Stop> {
    let mut has_left = BySeat([[false; 3]; 4]);
    hand.events.iter().enumerate().filter_map(move |(index, event)| {
        let mut set = |tile: Tile, has_gone| {
            let suit = usize::from(tile.kind().filter(|_| tile.is_red())?.suit());
            Some(std::mem::replace(&mut has_left[event.seat][suit], has_gone))
        };
        match event.action {
            Action::Draw(tile) => _ = set(tile, false),
            Action::Discard { tile, .. } if set(tile, true) == Some(true) => {
                return Some(Stop { keeps: index, code: Code::FifthCopy, seat: Some(event.seat) });
            }
            Action::Meld(meld) if meld.kind().is_call() => {
                meld.rest().iter().for_each(|&tile| _ = set(tile, true))
            }
            _ => {}
        }
        None
    })
}
