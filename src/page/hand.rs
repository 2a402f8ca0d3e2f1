//! Replays one hand into the steps that the page shows.

use serde::Serialize;

use super::decisions::Decision;
use super::notes::{Moment, Note};
use super::outcome::Outcome;
use super::spell;
use super::table::{self, Cut, Table};
use crate::model::{Action, DoraClock, Event, Hand, Rules, Seat};
use crate::rules::Position;

/// A hand of a game, before it is replayed.
pub struct SeatedHand {
    pub(super) hand: Hand,
    pub(super) rules: Rules,
    /// For each seat that is taken, the place of its player among the game's.
    pub(super) players: Vec<usize>,
    /// The seats whose decisions get advice.
    pub(super) advised: Vec<Seat>,
    pub(super) outcome: Option<Outcome>,
    pub(super) notes: Vec<Note>,
}

/// Step 0 is the deal, step `n` is the table after `n` moves, and the end follows the last move.
#[derive(Serialize)]
pub struct ShownHand {
    round: u8,
    honba: u8,
    dealer: Seat,
    /// For each seat, 0 for East to 3 for North.
    winds: Vec<u8>,
    pub(super) players: Vec<usize>,
    deal: Table,
    #[serde(flatten)]
    steps: Steps,
    outcome: Option<Outcome>,
    notes: Vec<Note>,
    pub(super) decisions: Vec<Decision>,
}

/// The moves, and then the end. Their texts stand apart from their numbers, as that packs a quarter smaller.
#[derive(Default, Serialize)]
struct Steps {
    /// Who moves, what the move is called, and where it changes the table.
    steps: Vec<(Seat, &'static str, Vec<Cut>)>,
    /// For each step its tiles and each cut's new text, with `,` between them and `;` behind.
    texts: String,
}

impl Steps {
    /// `edit` gives the cuts, and adds their texts.
    fn add(
        &mut self,
        seat: Seat,
        (verb, tiles): (&'static str, String),
        edit: impl FnOnce(&mut String) -> Vec<Cut>,
    ) {
        self.texts += &tiles;
        self.steps.push((seat, verb, edit(&mut self.texts)));
        self.texts.push(';');
    }
}

impl SeatedHand {
    pub fn replay(&self) -> ShownHand {
        let hand = &self.hand;
        let mut position = Position::new(hand, self.rules);
        // A Tenhou log of a Chinese Official hand has indicators only because that format needs them.
        let indicators = if let Rules::Riichi(_) = self.rules { &hand.indicators[..] } else { &[] };
        let (mut clock, mut turned) = (DoraClock::default(), indicators.len().min(1));
        let deal = Table::new(&position, &indicators[..turned]);
        let (mut shown, mut steps) = (deal.clone(), Steps::default());
        let mut decisions = Vec::new();
        for (index, &event) in hand.events.iter().enumerate() {
            let is_faulty =
                self.notes.iter().any(|note| note.is_error() && note.moment == Moment::Event(index));
            // The end shows a win, as it must for the sources that have no such move.
            let is_end = event.action == Action::Win && self.outcome.is_some();
            if is_faulty || is_end {
                break;
            }
            let due = self.decisions(&position, index, |_| Some(event));
            // A move changes only its own seat, and that of the tile on offer.
            let seats = [event.seat, position.phase().offer().map_or(event.seat, |(giver, _)| giver)];
            if position.play(event).is_err() {
                break;
            }
            decisions.extend(due);
            turned = indicators.len().min(turned + usize::from(clock.turned_before(index, &event).is_some()));
            let edit = |texts: &mut _| shown.follow(&position, &indicators[..turned], &seats, texts);
            steps.add(event.seat, table::describe(event.action), edit);
            debug_assert_eq!(shown, Table::new(&position, &indicators[..turned]));
        }

        let moves = steps.steps.len();
        if let Some(outcome) = &self.outcome {
            let winners = || outcome.wins.iter().map(|win| win.winner);
            let last_move = |seat| {
                let winner = winners().find(|&winner| winner == seat).or(winners().next());
                winner.map(|seat| Event { seat, action: Action::Win })
            };
            decisions.extend(self.decisions(&position, moves, last_move));
        }

        let mut outcome = self.outcome.clone();
        for win in outcome.iter_mut().flat_map(|outcome| &mut outcome.wins) {
            win.tile = position.claim(win.winner).map(|claim| spell(claim.tile)).unwrap_or_default();
        }
        // A hand may end before a kan's indicator is due, and still show it.
        let indicators = if outcome.is_some() { indicators } else { &indicators[..turned] };
        steps.add(hand.dealer, ("end", String::new()), |texts| {
            shown.follow(&position, indicators, &[], texts)
        });
        let wind = |&seat| position.seat_wind(seat).rank() - 1;
        ShownHand {
            round: hand.id.round,
            honba: hand.id.honba,
            dealer: hand.dealer,
            winds: self.rules.seats().iter().map(wind).collect(),
            players: self.players.clone(),
            notes: self.notes_at_steps(moves + 1),
            deal,
            steps,
            outcome,
            decisions,
        }
    }

    /// `next` gives the move that follows, as far as it concerns that seat.
    fn decisions(
        &self,
        position: &Position,
        step: usize,
        next: impl Fn(Seat) -> Option<Event>,
    ) -> Vec<Decision> {
        self.advised.iter().filter_map(|&seat| Decision::new(position, step, seat, next(seat))).collect()
    }

    fn notes_at_steps(&self, end: usize) -> Vec<Note> {
        let mut notes = self.notes.clone();
        for note in &mut notes {
            note.step = match note.moment {
                Moment::Deal => 0,
                Moment::Event(index) => end.min(index + 1),
                Moment::End => end,
            };
        }
        notes.sort_by_key(|note| note.step);
        notes
    }
}
