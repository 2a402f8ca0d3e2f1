//! Follows a game's events from one seat.

use paipu::batch::review::LOG_VARIABLE;
use paipu::mjai::{BadLine, Line};
use paipu::model::{Action, Event, Kind, McrRules, Meld, MeldKind, Rules, Seat, Tile};
use paipu::rules::{Illegal, Position};
use serde_json::{Value, json};

use crate::recorded::{Log, Replay};
use crate::reply;

pub struct Session {
    seat: Seat,
    rules: McrRules,
    /// The seat's view of the hand that is being played, as the events show it.
    position: Option<Position>,
    log: Option<Log>,
    /// The same hand as the log has it.
    replay: Option<Replay>,
    hands: usize,
}

/// Why a line gets an error for an answer.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("it is too long for an event")]
    TooLong,
    #[error(transparent)]
    Malformed(#[from] BadLine),
    #[error("player {} {}, but {reason}", event.seat.index(), event.action)]
    Illegal { event: Event, reason: Illegal },
    #[error("the log that {LOG_VARIABLE} names goes otherwise")]
    NotInLog,
    #[error("no hand is being played")]
    NoHand,
    #[error("the advised seat's own tiles are hidden")]
    OwnTilesHidden,
    #[error("{0} belongs to riichi mahjong, and this engine plays Chinese Official")]
    Riichi(&'static str),
}

impl Session {
    pub fn new(seat: Seat, rules: McrRules, log: Option<Log>) -> Self {
        Self { seat, rules, position: None, log, replay: None, hands: 0 }
    }

    pub fn answer(&mut self, json: &[u8]) -> Result<Value, Refusal> {
        match Line::parse(json)? {
            Line::StartHand(hand) => {
                self.position = None;
                hand.deal[self.seat].iter().try_for_each(|&tile| check_own(tile))?;
                self.replay = self.log.as_mut().map(|log| log.replay(&hand, self.seat)).transpose()?;
                self.position = Some(Position::new(&hand, Rules::Mcr(self.rules)).seen_by(self.seat));
                self.hands += 1;
            }
            Line::Move(event) => return self.play(event.seen_by(self.seat)),
            Line::HiddenKan(seat) if seat == self.seat => return Err(Refusal::OwnTilesHidden),
            Line::HiddenKan(seat) => {
                // It lies face down, so any kind will do.
                let tile = Tile::plain(Kind::EAST);
                if let Some(meld) = Meld::new(MeldKind::ClosedKan, seat, tile, &[tile; 3]) {
                    return self.play(Event { seat, action: Action::Meld(meld) });
                }
            }
            Line::Riichi(_) | Line::RiichiAccepted => return Err(Refusal::Riichi("reach")),
            Line::NoWin | Line::EndHand | Line::EndGame | Line::StartGame => self.position = None,
            _ => {}
        }
        Ok(reply::nothing())
    }

    fn play(&mut self, event: Event) -> Result<Value, Refusal> {
        let position = self.position.as_mut().ok_or(Refusal::NoHand)?;
        match event.action {
            // The table is not asked: a win on a flower's replacement can come at a moment that has none.
            Action::Win => return Ok(reply::nothing()),
            Action::Draw(tile) if event.seat == self.seat => check_own(tile)?,
            Action::Discard { tile, .. } if tile.is_red() => return Err(Refusal::Riichi("a red five")),
            _ => {}
        }
        let mut next = position.clone();
        next.play(event).map_err(|reason| Refusal::Illegal { event, reason })?;
        self.replay.iter_mut().try_for_each(|replay| replay.follow(event))?;
        *position = next;
        Ok(match &self.replay {
            Some(replay) => reply::to_recorded(replay, position, self.seat),
            None => reply::to(position, self.seat),
        })
    }

    /// The last line. The reviewer wants the chances of each placing, which this engine does not judge.
    pub fn summary(&self) -> Value {
        let tag = concat!("paipu-engine ", env!("CARGO_PKG_VERSION"));
        json!({"model_tag": tag, "phi_matrix": vec![[[0.25; 4]; 4]; self.hands]})
    }
}

fn check_own(tile: Tile) -> Result<(), Refusal> {
    match tile {
        Tile::HIDDEN => Err(Refusal::OwnTilesHidden),
        _ if tile.is_red() => Err(Refusal::Riichi("a red five")),
        _ => Ok(()),
    }
}
