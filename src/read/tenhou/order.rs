//! Merges the four seats' turns into one order. The arrays do not say which discard a call took,
//! so this searches for an order that uses them all up.

use super::moves::Moves;
use super::wire::WireHand;
use crate::limits;
use crate::model::{Action, BySeat, Event, HandId, Header, Meld, MeldKind, Seat, Tile};
use crate::violation::{Code, Violations};

/// Where an event stands in its hand's arrays.
#[derive(Clone, Copy)]
pub struct Source {
    seat: Seat,
    turn: u8,
    is_take: bool,
}

impl Source {
    pub fn location(self, hand: usize) -> String {
        format!(
            "log[{hand}][{}][{}]",
            WireHand::deal(self.seat) + if self.is_take { 1 } else { 2 },
            self.turn
        )
    }
}

/// A point in the search: `seat` is about to take.
#[derive(Clone, Copy)]
struct Position {
    seat: Seat,
    used: BySeat<u8>,
    events: usize,
    /// The discard before, if that is what led here.
    discard: Option<(Seat, Tile)>,
}

struct Search<'a> {
    moves: &'a BySeat<Moves>,
    events: Vec<Event>,
    sources: Vec<Source>,
    /// The choices not taken yet, the latest last.
    alternatives: Vec<Position>,
}

enum Failure {
    /// The attempt that got furthest stopped here.
    Stuck(Position),
    OutOfTries,
}

pub fn find(
    moves: &BySeat<Moves>,
    id: HandId,
    hand: usize,
    header: &Header,
    out: &mut Violations,
) -> Option<(Vec<Event>, Vec<Source>)> {
    if let Some(seat) = Seat::ALL.into_iter().find(|&seat| moves[seat].unpaired > 0) {
        let turn = moves[seat].turns.len();
        let message = format_args!(
            "{} has {} discards, but only {turn} takes",
            header.player(seat),
            turn + moves[seat].unpaired
        );
        return out.refuse(
            Code::MovesLeftOver,
            Source { seat, turn: turn as u8, is_take: false }.location(hand),
            message,
        );
    }
    let whole = format_args!("log[{hand}]");
    if moves.0.iter().all(|moves| moves.turns.is_empty()) {
        return out.refuse(
            Code::StopsEarly,
            whole,
            "found no moves, but expected at least the dealer's 14th tile",
        );
    }
    let stuck = match Search::run(moves, id.dealer()) {
        Ok(search) => return Some((search.events, search.sources)),
        Err(Failure::OutOfTries) => {
            let message = format_args!(
                "found no order for the calls within the limit of {} tries",
                limits::ORDER_TRIES
            );
            return out.refuse(Code::OrderSearchLimit, whole, message);
        }
        Err(Failure::Stuck(position)) => position,
    };
    if let Some(first) =
        Seat::ALL.into_iter().find(|&seat| seat != id.dealer() && Search::run(moves, seat).is_ok())
    {
        let (first, dealer) = (header.player(first), header.player(id.dealer()));
        let message = format_args!(
            "the moves fit only if {first} starts, but the dealer of round {} is {dealer}",
            id.round
        );
        return out.refuse(Code::WrongDealer, format_args!("log[{hand}][{}]", WireHand::ROUND), message);
    }
    let (code, seat, message) = explain(moves, stuck, header);
    out.refuse(code, Source { seat, turn: stuck.used[seat], is_take: true }.location(hand), message)
}

impl<'a> Search<'a> {
    fn run(moves: &'a BySeat<Moves>, dealer: Seat) -> Result<Self, Failure> {
        let room = 2 * moves.0.iter().map(|moves| moves.turns.len()).sum::<usize>();
        let mut search = Self {
            moves,
            events: Vec::with_capacity(room),
            sources: Vec::with_capacity(room),
            alternatives: Vec::new(),
        };
        let mut position = Position { seat: dealer, used: BySeat::default(), events: 0, discard: None };
        let mut furthest = position;
        for _ in 0..=limits::ORDER_TRIES {
            let end = search.play_on(position);
            if Seat::ALL.into_iter().all(|seat| usize::from(end.used[seat]) == moves[seat].turns.len()) {
                return Ok(search);
            }
            if end.events > furthest.events {
                furthest = end;
            }
            position = search.alternatives.pop().ok_or(Failure::Stuck(furthest))?;
            search.events.truncate(position.events);
            search.sources.truncate(position.events);
        }
        Err(Failure::OutOfTries)
    }

    /// Plays turns, taking each call as soon as it fits, until none can follow.
    fn play_on(&mut self, mut at: Position) -> Position {
        while let Some(turn) = self.moves[at.seat].turns.get(usize::from(at.used[at.seat])) {
            let (seat, index) = (at.seat, at.used[at.seat]);
            if turn.take.call().is_some_and(|call| at.discard != Some((call.from(), call.tile()))) {
                break;
            }
            self.push(seat, index, turn.take, true);
            turn.release.into_iter().for_each(|release| self.push(seat, index, release, false));
            at.used[seat] += 1;
            (at.events, at.discard) = (self.events.len(), None);
            match turn.release {
                Some(Action::Discard { tile, .. }) => at = self.after_discard(at, tile),
                None if turn.take.kan().is_none() => break,
                _ => {}
            }
        }
        at
    }

    #[inline]
    fn push(&mut self, seat: Seat, turn: u8, action: Action, is_take: bool) {
        self.events.push(Event { seat, action });
        self.sources.push(Source { seat, turn, is_take });
    }

    /// Chooses who takes next, and keeps the other choices for later.
    #[inline]
    fn after_discard(&mut self, at: Position, tile: Tile) -> Position {
        let giver = at.seat;
        let mut best = Position { seat: giver.plus(1), discard: Some((giver, tile)), ..at };
        // From the lowest claim up: the next seat's draw or chi, then a pon or kan.
        for seat in [giver.plus(2), giver.plus(3)] {
            if next_call(self.moves, at, seat).is_some_and(|call| (call.from(), call.tile()) == (giver, tile))
            {
                self.alternatives.push(best);
                best.seat = seat;
            }
        }
        best
    }
}

#[inline]
fn next_call(moves: &BySeat<Moves>, at: Position, seat: Seat) -> Option<&Meld> {
    moves[seat].turns.get(usize::from(at.used[seat]))?.take.call()
}

/// Why no order goes past `stuck`, and whose take is at fault.
fn explain(moves: &BySeat<Moves>, stuck: Position, header: &Header) -> (Code, Seat, String) {
    let turn_of = |seat: Seat| format!("turn {}: {}", stuck.used[seat] + 1, header.player(seat));
    let Some(call) = next_call(moves, stuck, stuck.seat) else {
        let left = |seat: Seat| moves[seat].turns.len() - usize::from(stuck.used[seat]);
        let seat = Seat::ALL.into_iter().max_by_key(|&seat| left(seat)).unwrap_or(stuck.seat);
        let message = format!(
            "{} has {} more takes, but play ends as {} runs out of moves",
            turn_of(seat),
            left(seat),
            header.player(stuck.seat)
        );
        return (Code::MovesLeftOver, seat, message);
    };
    let what = format!("{} {} from {}", turn_of(stuck.seat), Action::Meld(*call), header.player(call.from()));
    // Whoever has just discarded that tile may be the one that the marker should name.
    let just_discarded = |seat: Seat| {
        let last =
            usize::from(stuck.used[seat]).checked_sub(1).and_then(|turn| moves[seat].turns[turn].release);
        seat != stuck.seat && matches!(last, Some(Action::Discard { tile, .. }) if tile == call.tile())
    };
    match Seat::ALL.into_iter().find(|&seat| just_discarded(seat) && seat != call.from()) {
        Some(giver) => {
            let needs = if call.kind() == MeldKind::Chi {
                "a chi is from the left"
            } else {
                "the marker's place names the giver"
            };
            (
                Code::WrongGiver,
                stuck.seat,
                format!("{what}, but {} discarded it, and {needs}", header.player(giver)),
            )
        }
        None => (Code::BadCall, stuck.seat, format!("{what}, but that player has not just discarded it")),
    }
}
