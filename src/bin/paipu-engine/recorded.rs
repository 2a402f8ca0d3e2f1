//! The log that is being reviewed. It has the flowers, false wins and minimum that mjai has no events for.

use std::collections::VecDeque;
use std::fs;
use std::path::Path;

use paipu::mjai::Line;
use paipu::model::{Action, Event, Hand, Rules, Seat, Tile};
use paipu::rules::Position;

use crate::session::Refusal;

pub struct Log {
    rules: Rules,
    /// Each hand that is still to come: as it was played, and as the reviewer sends it.
    hands: std::vec::IntoIter<(Hand, Hand)>,
}

/// One hand, as far as the reviewer's events have come.
pub struct Replay {
    seat: Seat,
    /// The seat's view of the true table.
    pub position: Position,
    played: VecDeque<Event>,
    sent: VecDeque<Event>,
}

impl Log {
    pub fn read(path: &Path) -> Result<Self, String> {
        let bytes = fs::read(path).map_err(|error| error.to_string())?;
        let record = paipu::parse_records("log.json", &bytes[..]).next().unwrap_or_default();
        if record.hands.is_empty() {
            return Err("it has no hand".into());
        }
        let mut sent: Vec<Hand> = Vec::new();
        for line in paipu::export::mjai(&record).split(|&byte| byte == b'\n').flat_map(Line::parse) {
            match (line, sent.last_mut()) {
                (Line::StartHand(hand), _) => sent.push(*hand),
                (Line::Move(event), Some(hand)) => hand.events.push(event),
                _ => {}
            }
        }
        let hands: Vec<_> = record.hands.into_iter().map(|recorded| recorded.hand).zip(sent).collect();
        Ok(Self { rules: record.header.rules, hands: hands.into_iter() })
    }

    /// Whether it has what Tenhou's format leaves out.
    pub const fn is_whole(&self) -> bool {
        matches!(self.rules, Rules::Mcr(rules) if rules.has_flowers)
    }

    /// The same hands as a riichi engine takes them.
    pub fn by_riichi_rules(self) -> Self {
        Self { rules: Rules::default(), ..self }
    }

    /// The next hand that starts as `shown` does, since `-k` may pass over some.
    pub fn replay(&mut self, shown: &Hand, seat: Seat) -> Result<Replay, Refusal> {
        let start = |hand: &Hand| (hand.id, hand.dealer, hand.deal[seat]);
        let is_it =
            |(played, sent): &(Hand, Hand)| start(sent) == start(shown) && played.dealer == shown.dealer;
        let (played, sent) = self.hands.find(is_it).ok_or(Refusal::NotInLog)?;
        let seen = |hand: &Hand| hand.events.iter().map(|event| event.seen_by(seat)).collect();
        let position = Position::new(&played, self.rules).seen_by(seat);
        Ok(Replay { seat, position, played: seen(&played), sent: seen(&sent) })
    }
}

impl Replay {
    /// Plays the move that the reviewer has sent as `shown`, and those after it that it cannot send.
    pub fn follow(&mut self, shown: Event) -> Result<(), Refusal> {
        self.sent.pop_front_if(|sent| *sent == shown).ok_or(Refusal::NotInLog)?;
        let is_unsent = |event: &mut Event| matches!(event.action, Action::Flower { .. } | Action::FalseWin);
        let mut next = self.played.pop_front();
        while let Some(event) = next {
            self.position.play(event).map_err(|reason| Refusal::Illegal { event, reason })?;
            next = self.played.pop_front_if(is_unsent);
        }
        Ok(())
    }

    /// The seat's move as the reviewer has it, if that comes next. It bears on no advice, but the reviewer
    /// needs a value for it.
    pub fn own_move(&self) -> Option<Action> {
        self.sent.front().filter(|event| event.seat == self.seat).map(|event| event.action)
    }

    /// If the next move is the discard of a flower, the tile that the reviewer shows for it.
    pub fn discarded_face(&self) -> Option<Tile> {
        match (self.played.front()?.action, self.own_move()?) {
            (Action::Discard { tile, .. }, Action::Discard { tile: face, .. }) if tile.is_flower() => {
                Some(face)
            }
            _ => None,
        }
    }
}
