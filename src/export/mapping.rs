//! A record as a Tenhou log. A riichi hand is one already; `docs/mapping.md` says how Chinese Official becomes one.

use std::borrow::Cow;

use super::stand_in::{self, FlowerFaces};
use crate::formats::tenhou::{self, mcr_points};
use crate::model::{Action, BySeat, Event, Hand, Meld, Outcome, Rules, Scores, Seat, Tile};
use crate::record::{Extra, LogKeys, Record, RecordedHand, Wording};

/// A hand that Tenhou's format can hold: no flowers or false wins, and the dealer at `round % 4`.
#[derive(Clone)]
pub struct LogHand<'a> {
    pub hand: Cow<'a, Hand>,
    pub wording: Cow<'a, Wording>,
    /// What its flowers are written as, if it is Chinese Official.
    pub faces: Option<FlowerFaces>,
}

impl<'a> LogHand<'a> {
    pub fn of(record: &Record, recorded: &'a RecordedHand) -> Self {
        let is_mcr = matches!(record.header.rules, Rules::Mcr(_));
        let mut log = Self::of_moves(record, recorded);
        // A Tenhou log of a Chinese Official hand has all this already.
        if is_mcr && recorded.wording.is_none() {
            let hand = log.hand.to_mut();
            hand.deal = BySeat(hand.deal.0.map(Tile::sorted));
            stand_in::add_indicators(hand, 1 + hand.kans());
            if let Outcome::Draw { deltas, .. } = &mut hand.outcome {
                deltas.get_or_insert_default();
            }
        }
        log
    }

    /// Without a Chinese Official hand's indicators and sorted starting tiles.
    fn of_moves(record: &Record, recorded: &'a RecordedHand) -> Self {
        let is_mcr = matches!(record.header.rules, Rules::Mcr(_));
        let own_words = || Cow::Owned(Wording { has_last_kan_gap: is_mcr, ..Wording::default() });
        let wording = recorded.wording.as_ref().map_or_else(own_words, Cow::Borrowed);
        let played = &recorded.hand;
        let faces = is_mcr.then(|| FlowerFaces::of(played));
        let hand = if let Some(faces) = &faces {
            Cow::Owned(chinese_official(played, faces, &wording))
        } else if rotation(played) != 0 || played.events.last().is_some_and(|last| !is_written(last)) {
            Cow::Owned(with_moves(played, |tile| tile))
        } else {
            Cow::Borrowed(played)
        };
        Self { hand, wording, faces }
    }

    /// Its element of `log`.
    pub fn text(&self) -> Vec<u8> {
        tenhou::write::hand(&self.hand, &self.wording)
    }
}

/// How many seats on the players move, so that the dealer is where Tenhou has them.
pub fn rotation(hand: &Hand) -> u8 {
    hand.id.dealer_by_round().turns_after(hand.dealer)
}

/// Whether a Tenhou log has a move for it.
pub fn is_written(event: &Event) -> bool {
    !matches!(event.action, Action::Flower { .. } | Action::Win | Action::FalseWin)
}

/// The players in the order of the log's `name`.
pub fn names(record: &Record) -> Cow<'_, BySeat<String>> {
    match record.hands.first().map(|recorded| rotation(&recorded.hand)) {
        None | Some(0) => Cow::Borrowed(&record.header.names),
        Some(turns) => Cow::Owned(record.header.names.clone().rotated(turns)),
    }
}

/// The record's own keys, or else its title, date and rules under Tenhou's.
pub fn keys(record: &Record) -> Cow<'_, LogKeys> {
    let made = || {
        let header = &record.header;
        let date = header.date.map(|date| date.to_string()).unwrap_or_default();
        let title = Extra::new("title", &serde_json::json!([header.title, date]));
        Cow::Owned(LogKeys { others: vec![title], ..tenhou::keys_of(&header.rules) })
    };
    record.keys.as_ref().map_or_else(made, Cow::Borrowed)
}

fn chinese_official(played: &Hand, faces: &FlowerFaces, wording: &Wording) -> Hand {
    let mut hand = with_moves(played, |tile| faces.face(tile));
    // False wins leave only their penalties, in the result's deltas.
    let penalties = std::mem::take(&mut hand.penalties);
    if let Outcome::Draw { deltas: deltas @ None, .. } = &mut hand.outcome
        && penalties != Scores::default()
    {
        *deltas = Some(Scores::default());
    }
    if let Some(deltas) = hand.outcome.payments_mut().next() {
        *deltas = deltas.plus(penalties);
    }
    if !wording.has_plain_points {
        mcr_points::scale_up(&mut hand);
    }
    hand
}

/// The hand with its dealer in Tenhou's place, the moves that Tenhou has, and each tile as `face` gives it.
fn with_moves(played: &Hand, face: impl Fn(Tile) -> Tile) -> Hand {
    let turns = rotation(played);
    let moved = |seat: Seat| seat.plus(turns);
    let mut events = Vec::with_capacity(played.events.len());
    events.extend(played.events.iter().filter(|event| is_written(event)).map(|event| {
        let action = match event.action {
            Action::Draw(tile) => Action::Draw(face(tile)),
            Action::Discard { tile, tsumogiri, riichi } => {
                Action::Discard { tile: face(tile), tsumogiri, riichi }
            }
            Action::Meld(meld) => Action::Meld(Meld::given_by(meld, moved(meld.from()))),
            other => other,
        };
        Event { seat: moved(event.seat), action }
    }));
    let mut outcome = played.outcome.clone();
    outcome.payments_mut().for_each(|deltas| *deltas = deltas.rotated(turns));
    if let Outcome::Wins(wins) = &mut outcome {
        for win in wins {
            (win.winner, win.from, win.liable) = (moved(win.winner), moved(win.from), moved(win.liable));
        }
    }
    Hand {
        dealer: moved(played.dealer),
        scores: played.scores.rotated(turns),
        indicators: played.indicators.clone(),
        ura: played.ura.clone(),
        deal: BySeat::from_fn(|seat| played.deal[seat].map(&face)).rotated(turns),
        events,
        outcome,
        false_wins: Vec::new(),
        penalties: played.penalties.rotated(turns),
        ..*played
    }
}
