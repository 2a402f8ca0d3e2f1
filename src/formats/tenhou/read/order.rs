//! Merges the seats' turns into one order.
//!
//! The arrays do not say which discard a call took, so a reader that goes forward has to guess. But each
//! take says who moved before it: the giver for a call, the player on the left for a draw, the same player
//! after a kan or a North. Going backward from the last move there is thus one order at most, found in linear time.

use super::hand::LOG;
use super::moves::{Moves, Turn};
use super::wire::WireHand;
use crate::model::{Action, BySeat, Event, HandId, Header, Meld, MeldKind, Seat, Tile};
use crate::violation::{Code, Location, Violations};

/// Where an event stands in its hand's arrays.
#[derive(Clone, Copy, Debug)]
pub struct Source {
    seat: Seat,
    turn: u8,
    is_take: bool,
}

impl Source {
    pub fn location(self, hand: usize) -> Location {
        let row = WireHand::deal(self.seat) + if self.is_take { 1 } else { 2 };
        LOG.index(hand).index(row).index(self.turn.into()).into()
    }
}

#[derive(Default)]
pub struct Order {
    pub events: Vec<Event>,
    pub sources: Vec<Source>,
}

pub struct Arrays<'a> {
    pub moves: &'a BySeat<Moves>,
    pub header: &'a Header,
    /// The hand's place in the log.
    pub place: usize,
}

impl Arrays<'_> {
    /// `last_mover` is who the result says gave or drew the last tile.
    pub fn order(&self, id: HandId, last_mover: Option<Seat>, out: &mut Violations) -> Option<Order> {
        let name = |seat| self.header.player(seat);
        if let Some(seat) = Seat::ALL.into_iter().find(|&seat| self.moves[seat].unpaired > 0) {
            let (takes, unpaired) = (self.turns(seat).len(), self.moves[seat].unpaired);
            let message =
                format_args!("{} has {} discards, but only {takes} takes", name(seat), takes + unpaired);
            return out.refuse(
                Code::MovesLeftOver,
                Source { seat, turn: takes as u8, is_take: false }.location(self.place),
                message,
            );
        }
        if Seat::ALL.into_iter().all(|seat| self.turns(seat).is_empty()) {
            let message = "found no moves, but expected at least the dealer's 14th tile";
            return out.refuse(Code::StopsEarly, LOG.index(self.place), message);
        }
        if let Some(order) = self.walk_back(id.dealer_by_round()) {
            return Some(order);
        }
        let fits_result = |order: Order| {
            last_mover.is_none_or(|seat| order.events.last().is_some_and(|last| last.seat == seat))
        };
        if let Some(first) = Seat::ALL.into_iter().find(|&seat| self.walk_back(seat).is_some_and(fits_result))
        {
            let (first, dealer) = (name(first), name(id.dealer_by_round()));
            let message = format_args!(
                "the moves fit only if {first} starts, but the dealer of round {} is {dealer}",
                id.round
            );
            return out.refuse(Code::WrongDealer, LOG.index(self.place).index(WireHand::ROUND), message);
        }
        let (code, source, message) = self.explain(id.dealer_by_round());
        out.refuse(code, source.location(self.place), message)
    }

    fn turns(&self, seat: Seat) -> &[Turn] {
        &self.moves[seat].turns
    }

    /// Who moved just before that turn.
    #[inline]
    fn predecessor(&self, seat: Seat, turn: usize) -> Seat {
        let turns = self.turns(seat);
        match turns[turn].take.call() {
            Some(call) => call.from(),
            None if turn > 0 && turns[turn - 1].needs_replacement() => seat,
            None => self.header.rules.previous(seat),
        }
    }

    fn walk_back(&self, dealer: Seat) -> Option<Order> {
        let mut left = BySeat::from_fn(|seat| self.turns(seat).len());
        // Every turn but the last is followed by one, so the last mover is the one with a turn to spare.
        let mut followers = BySeat([0; 4]);
        for seat in Seat::ALL {
            (usize::from(seat == dealer)..left[seat])
                .for_each(|turn| followers[self.predecessor(seat, turn)] += 1);
        }
        let mut seat = Seat::ALL.into_iter().find(|&seat| left[seat] == followers[seat] + 1)?;

        let room = 2 * left.0.iter().sum::<usize>();
        let mut order = Order { events: Vec::with_capacity(room), sources: Vec::with_capacity(room) };
        loop {
            left[seat] -= 1;
            let (index, turn) = (left[seat], &self.turns(seat)[left[seat]]);
            let mut push = |action, is_take| {
                order.events.push(Event { seat, action });
                order.sources.push(Source { seat, turn: index as u8, is_take });
            };
            turn.release.into_iter().for_each(|release| push(release, false));
            push(turn.take, true);
            if seat == dealer && index == 0 {
                order.events.reverse();
                order.sources.reverse();
                return (left.0 == [0; 4] && turn.take.call().is_none()).then_some(order);
            }
            let before = self.predecessor(seat, index);
            let earlier = &self.turns(before)[left[before].checked_sub(1)?];
            let fits = |tile| turn.take.call().is_none_or(|call| call.tile() == tile);
            if before != seat && !earlier.discard().is_some_and(fits) {
                return None;
            }
            seat = before;
        }
    }

    fn next_call(&self, seat: Seat, used: BySeat<usize>) -> Option<&Meld> {
        self.turns(seat).get(used[seat])?.take.call()
    }

    /// Plays forward, taking each call as soon as it fits, and shows each turn to `visit`. Returns whose move
    /// it is when that cannot go on, and how many turns each seat has had.
    fn walk_forward(&self, dealer: Seat, mut visit: impl FnMut(Seat, &Turn)) -> (Seat, BySeat<usize>) {
        let (mut seat, mut used) = (dealer, BySeat([0; 4]));
        let mut discard: Option<(Seat, Tile)> = None;
        let fits = |call: &Meld, discard| discard == Some((call.from(), call.tile()));
        while let Some(turn) = self
            .turns(seat)
            .get(used[seat])
            .filter(|turn| turn.take.call().is_none_or(|call| fits(call, discard)))
        {
            visit(seat, turn);
            used[seat] += 1;
            discard = turn.discard().map(|tile| (seat, tile));
            if discard.is_some() {
                let calls =
                    |other: &Seat| self.next_call(*other, used).is_some_and(|call| fits(call, discard));
                seat = [seat.plus(3), seat.plus(2)]
                    .into_iter()
                    .find(calls)
                    .unwrap_or(self.header.rules.next(seat));
            }
        }
        (seat, used)
    }

    /// The first moves of a hand that has no order as a whole.
    pub fn opening(&self, dealer: Seat) -> Vec<Event> {
        let (mut events, mut left) = (Vec::new(), BySeat::from_fn(|seat| self.turns(seat).len()));
        let mut is_known = true;
        self.walk_forward(dealer, |seat, turn| {
            // A take that cannot be read may be a call on the last discard.
            let may_call = |other: Seat| self.moves[other].lacks_takes && left[other] == 0;
            is_known &= events.is_empty() || !Seat::ALL.into_iter().any(may_call);
            if is_known {
                events
                    .extend([turn.take].into_iter().chain(turn.release).map(|action| Event { seat, action }));
            }
            is_known &= turn.release.is_some() || turn.needs_replacement();
            left[seat] -= 1;
        });
        events
    }

    /// Says where playing forward cannot go on.
    fn explain(&self, dealer: Seat) -> (Code, Source, String) {
        let (mut seat, used) = self.walk_forward(dealer, |_, _| ());
        let next_call = |seat, used| self.next_call(seat, used);
        let name = |seat| self.header.player(seat);
        let at = |seat: Seat| {
            (
                Source { seat, turn: used[seat] as u8, is_take: true },
                format!("turn {}: {}", used[seat] + 1, name(seat)),
            )
        };
        // Whoever has just discarded a call's tile may be the one that its marker should name.
        let last_discard = |other: Seat| self.turns(other)[used[other].checked_sub(1)?].discard();
        let true_giver = |caller: Seat| {
            let call = next_call(caller, used)?;
            let gave = |&other: &Seat| {
                other != caller && other != call.from() && last_discard(other) == Some(call.tile())
            };
            Seat::ALL.into_iter().find(gave)
        };
        // Such a call was passed by, and so may have left the next player without a move.
        if next_call(seat, used).is_none() {
            seat = Seat::ALL.into_iter().find(|&caller| true_giver(caller).is_some()).unwrap_or(seat);
        }
        let Some(call) = next_call(seat, used) else {
            let left = |seat: Seat| self.turns(seat).len() - used[seat];
            let fullest = Seat::ALL.into_iter().max_by_key(|&seat| left(seat)).unwrap_or(seat);
            let (source, who) = at(fullest);
            let message = format!(
                "{who} has takes left ({}), but play ends as {} runs out of moves",
                left(fullest),
                name(seat)
            );
            return (Code::MovesLeftOver, source, message);
        };
        let (source, who) = at(seat);
        let what = format!("{who} {} from {}", Action::Meld(*call), name(call.from()));
        match true_giver(seat) {
            Some(giver) => {
                let rule = match call.kind() {
                    MeldKind::Chi if self.header.rules.has_three_seats() => "three players have no chi",
                    MeldKind::Chi => "a chi is from the left",
                    _ => "the marker's place names the giver",
                };
                (Code::WrongGiver, source, format!("{what}, but {} discarded it, and {rule}", name(giver)))
            }
            None => (Code::BadCall, source, format!("{what}, but that player has not just discarded it")),
        }
    }
}
