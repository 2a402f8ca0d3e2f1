//! One replay of the table, with Chinese Official and riichi as two rule sets on it.

pub mod call_order;
pub mod claims;
pub mod consumers;
pub mod dora;
pub mod mcr;
pub mod review;
pub mod riichi;
pub mod shape;
pub mod stand_in;
pub mod table;
mod tile_count;
mod yaku;

use std::fmt::Display;

use table::Table;

use crate::model::{Event, Hand, Header, RuleSet};
use crate::violation::Code;

/// The part of a hand that a fault is about. Each reader knows where that is in its input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spot {
    Whole,
    Round,
    Scores,
    Indicators,
    Ura,
    Event(usize),
    Result,
}

#[derive(Clone, Debug)]
pub struct Fault {
    pub code: Code,
    pub spot: Spot,
    pub message: String,
    /// How many events a review copy can keep, if this would stop Mortal.
    pub keeps: Option<usize>,
}

/// The faults of one hand.
pub struct Faults<'a> {
    pub hand: &'a Hand,
    pub header: &'a Header,
    pub found: Vec<Fault>,
}

impl<'a> Faults<'a> {
    pub fn new(hand: &'a Hand, header: &'a Header) -> Self {
        Self { hand, header, found: Vec::new() }
    }

    /// A fault that Mortal does not mind.
    #[cold]
    fn note(&mut self, code: Code, spot: Spot, message: impl Display) {
        self.found.push(Fault { code, spot, message: message.to_string(), keeps: None });
    }

    /// A fault that ends a review copy after `keeps` events.
    #[cold]
    fn stop(&mut self, code: Code, spot: Spot, keeps: usize, message: impl Display) {
        self.found.push(Fault { code, spot, message: message.to_string(), keeps: Some(keeps) });
    }

    /// A move that a review copy must end before.
    #[cold]
    fn stop_at(&mut self, code: Code, index: usize, reason: impl Display) {
        let message = format!("{}, but {reason}", self.describe(index));
        self.stop(code, Spot::Event(index), index, message);
    }

    /// A win that a review copy must leave out.
    #[cold]
    fn stop_at_result(&mut self, code: Code, message: impl Display) {
        self.stop(code, Spot::Result, self.hand.events.len(), message);
    }

    fn describe(&self, index: usize) -> String {
        describe(&self.hand.events[..index], self.hand.events[index], self.header)
    }

    /// Replays the hand, showing `observe` the table before each move. `None` if it cannot be replayed.
    fn replay(&mut self, mut observe: impl FnMut(&mut Self, &Table, usize, Event)) -> Option<Table> {
        let mut table = Table::new(&self.hand.deal, self.hand.id.dealer());
        for (index, &event) in self.hand.events.iter().enumerate() {
            let before = self.found.len();
            observe(self, &table, index, event);
            if let Err(illegal) = table.apply(event) {
                self.found.truncate(before);
                self.stop_at(illegal.code(), index, illegal.reason(&table, event.seat, self.header));
                return None;
            }
        }
        Some(table)
    }
}

/// "turn 5: Alice discards 3m", for a move that follows `earlier`.
pub fn describe(earlier: &[Event], event: Event, header: &Header) -> String {
    let turn = earlier.iter().chain([&event]).filter(|e| e.seat == event.seat && e.action.is_take()).count();
    format!("turn {}: {} {}", turn.max(1), header.player(event.seat), event.action)
}

/// Everything that is wrong with a hand of a Tenhou log, under the rules that its header names. A hand without
/// events gets only the checks that need no replay.
pub fn check(hand: &Hand, header: &Header) -> Vec<Fault> {
    let mut faults = Faults::new(hand, header);
    let replayed = match header.rule.set() {
        _ if hand.events.is_empty() => false,
        RuleSet::Riichi => riichi::check(&mut faults),
        RuleSet::Mcr => {
            faults.replay(|_, _, _, _| {}).map(|table| claims::check_mcr(&mut faults, &table)).is_some()
        }
    };
    // A wrong tile that stopped the replay would be counted as a fifth copy too.
    if replayed {
        tile_count::check(&mut faults, header.rule.set());
        call_order::check(&mut faults);
    }
    dora::check(&mut faults);
    consumers::check(&mut faults);
    faults.found
}
