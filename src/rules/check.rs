//! The one check of a hand, for every format and both rule sets.

use std::fmt::{self, Display};

use super::riichi::chain::{End, Link};
use super::{BadRiichi, Claim, Foul, Fouls, Position, mcr, riichi, tile_count};
use crate::model::{Action, BySeat, Event, Hand, Header, Rules, Win};
use crate::violation::{Code, Fault, Spot};

/// Counts from the play what the hand's source leaves out, such as its payments.
pub fn complete(hand: &mut Hand, rules: &Rules) {
    match rules {
        Rules::Mcr(rules) => mcr::complete(hand, rules),
        Rules::Riichi(_) => _ = riichi::complete_result(hand, rules),
    }
}

/// Everything that the rules hold against a hand.
///
/// The replay stops at a move that cannot be made, and then only the checks that need no replay go on.
///
/// ```
/// use paipu::model::Action;
/// use paipu::{Code, Spot};
///
/// let json = paipu::synth::game(7, 0).remove(0).json;
/// let mut record = paipu::parse_records("hand.json", json.as_bytes()).next().unwrap();
/// let hand = &mut record.hands[0].hand;
/// assert_eq!(paipu::rules::check(hand, &record.header), []);
///
/// let first = hand.events.iter().position(|event| matches!(event.action, Action::Discard { .. })).unwrap();
/// hand.events[first].seat = hand.dealer.plus(1);
/// let fault = &paipu::rules::check(hand, &record.header)[0];
/// assert_eq!((fault.code, fault.spot), (Code::OutOfTurn, Spot::Event(first)));
/// ```
pub fn check(hand: &Hand, header: &Header) -> Vec<Fault> {
    check_and_end(hand, header).0
}

/// [`check`] without the recount of a riichi result, and without the messages.
pub fn check_play(hand: &Hand, header: &Header) -> Vec<Fault> {
    Check::of_play(hand, header, false).0.faults
}

/// Completes and checks a hand of a game. A riichi hand gives its link in the game's chain too.
pub fn check_in_game(hand: &mut Hand, header: &Header) -> (Vec<Fault>, Option<Link>) {
    if matches!(header.rules, Rules::Mcr(_)) {
        complete(hand, &header.rules);
        return (check(hand, header), None);
    }
    let of_source = riichi::complete_result(hand, &header.rules);
    let (faults, mut end) = check_and_end(hand, header);
    // What was filled in says nothing of the table's house rules.
    if let (Some(end), Some(evidence)) = (&mut end, of_source) {
        end.evidence = evidence;
    }
    (faults, (!hand.has_scaled_scores()).then(|| Link::new(hand, &header.rules, end)))
}

fn check_and_end(hand: &Hand, header: &Header) -> (Vec<Fault>, Option<End>) {
    let (mut check, position) = Check::of_play(hand, header, true);
    let end = match (&header.rules, &position) {
        (Rules::Riichi(_), Some(position)) => riichi::recount(&mut check, position),
        _ => None,
    };
    (check.faults, end)
}

/// "turn 5: Alice discards 3m", for the event of that index.
pub fn describe(events: &[Event], index: usize, header: &Header) -> String {
    let Event { seat, action } = events[index];
    let turn = events[..=index].iter().filter(|event| event.seat == seat && event.action.is_take()).count();
    format!("turn {}: {} {action}", turn.max(1), header.player(seat))
}

/// "by self-draw" or "off Alice".
pub(super) fn how_won(win: &Win, header: &Header) -> String {
    if win.from == win.winner { "by self-draw".into() } else { format!("off {}", header.player(win.from)) }
}

/// One hand while it is being checked.
pub(super) struct Check<'a> {
    pub hand: &'a Hand,
    pub header: &'a Header,
    pub faults: Vec<Fault>,
    /// Wording a fault takes as long as the whole replay.
    has_messages: bool,
}

impl<'a> Check<'a> {
    /// Checks the moves, and that they lead to the result. Returns the table after them too.
    fn of_play(hand: &'a Hand, header: &'a Header, has_messages: bool) -> (Self, Option<Position>) {
        let mut check = Check { hand, header, faults: Vec::new(), has_messages };
        let end = if hand.events.is_empty() { None } else { check.replay() };
        match (&header.rules, &end) {
            (Rules::Mcr(rules), end) => mcr::check_result(&mut check, rules, end.as_ref()),
            (Rules::Riichi(_), Some(end)) => riichi::check_result(&mut check, end),
            (Rules::Riichi(_), None) => {}
        }
        // A wrong tile that stopped the replay would be counted as a fifth copy too.
        if end.is_some() {
            tile_count::check(&mut check);
        }
        (check, end)
    }

    pub fn add(&mut self, code: Code, spot: Spot, message: impl Display) {
        self.faults.push(Fault::new(
            code,
            spot,
            if self.has_messages { &message as &dyn Display } else { &"" },
        ));
    }

    /// `reason` completes "so-and-so discards 3m, but".
    #[cold]
    pub fn add_at_event(&mut self, code: Code, index: usize, reason: impl Display) {
        let (events, header) = (&self.hand.events, self.header);
        let what = fmt::from_fn(|f| f.write_str(&describe(events, index, header)));
        self.add(code, Spot::Event(index), format_args!("{what}, but {reason}"));
    }

    pub fn has(&self, code: Code) -> bool {
        self.faults.iter().any(|fault| fault.code == code)
    }

    /// The table after the last event, unless one of them cannot be played.
    fn replay(&mut self) -> Option<Position> {
        let mut position = Position::new(self.hand, self.header.rules);
        let (mut has_bad_riichi, mut fouls) = (BySeat([false; 4]), Fouls::new());
        for (index, &event) in self.hand.events.iter().enumerate() {
            fouls.clear();
            // Wins are judged with the result, which says whose claim counted.
            if !matches!(event.action, Action::Win) {
                position.add_fouls(event, &mut fouls);
            }
            if let Err(illegal) = position.play(event) {
                self.add_at_event(illegal.code(), index, illegal.reason(&position, event.seat, self.header));
                return None;
            }
            if let (Action::FalseWin, Rules::Mcr(rules)) = (event.action, &self.header.rules) {
                mcr::check_false_win(self, rules, &position, event.seat);
            }
            for foul in &fouls {
                has_bad_riichi[event.seat] |=
                    foul.code() == Code::BadRiichi && *foul != Foul::BadRiichi(BadRiichi::Again);
                if self.is_news(foul, has_bad_riichi[event.seat]) {
                    self.add_at_event(foul.code(), index, foul);
                }
            }
        }
        Some(position)
    }

    /// Whether the foul is a fault of its own.
    fn is_news(&self, foul: &Foul, has_bad_riichi: bool) -> bool {
        match foul.code() {
            // Flowers that a format leaves out may have lengthened the wall, or come between two moves.
            _ if matches!(self.header.rules, Rules::Mcr(rules) if !rules.has_flowers) => false,
            Code::PastLastDraw => !self.has(Code::PastLastDraw),
            Code::RiichiBroken => !has_bad_riichi,
            _ => true,
        }
    }

    /// The winner's tiles, if the moves end where that player could win in the way that the result says.
    pub fn claim(&mut self, end: &Position, index: usize, win: &Win) -> Option<Claim> {
        let header = self.header;
        let is_repeated =
            self.hand.outcome.wins().iter().filter(|other| other.winner == win.winner).count() > 1;
        let found = match end.claim(win.winner) {
            _ if is_repeated => "that player is listed as a winner twice".to_owned(),
            Some(claim) if claim.from == win.from => return Some(claim),
            Some(claim) if claim.from == win.winner => "the last move is their own take".to_owned(),
            Some(claim) => format!("the last tile came from {}", header.player(claim.from)),
            None => format!("the moves end where {}", end.expectation(header)),
        };
        let how = how_won(win, header);
        let winner = header.player(win.winner);
        self.add(
            Code::ResultClaim,
            Spot::Win(index),
            format_args!("the result has {winner} win {how}, but {found}"),
        );
        None
    }
}
