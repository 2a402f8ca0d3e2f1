//! The log that mjai-reviewer gets for one seat and one engine: as much of a container as that review can take.

use std::borrow::Cow;

use super::mapping::{self, LogHand};
use super::{akochan, limits, mortal, omissions, review, stand_in};
use crate::formats::tenhou::{self, write::Frame};
use crate::model::{Action, Hand, HandId, Kind, MeldKind, Rules, Seat, Tile};
use crate::record::{Record, RecordedHand};
use crate::rules::Position;
use crate::violation::Code;

/// What gives the advice in a review.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// `paipu-engine`, which plays Chinese Official.
    Paipu,
    /// Mortal, or any other riichi engine behind `-e mortal`.
    Mortal,
    /// akochan.
    Akochan,
}

impl Engine {
    /// As `reviews.csv` and the names of reports spell it.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Paipu => "paipu",
            Self::Mortal => "mortal",
            Self::Akochan => "akochan",
        }
    }
}

/// Why there is nothing to review.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unfit {
    #[error("mjai-reviewer refuses three-player games")]
    ThreePlayers,
    #[error("mjai-reviewer takes the game's `rule.disp` for a three-player game's")]
    DispThree,
    #[error("Mortal refuses East-only games; akochan takes them")]
    EastOnly,
    #[error("paipu's engine plays only Chinese Official; for riichi name an engine, as in `-- -e mortal`")]
    Riichi,
    #[error("no hand of the file matches -k")]
    NoHandChosen,
    #[error("the player makes no decision that the engine can judge")]
    NoDecision,
}

/// One review's view of a container.
#[derive(Clone, Copy)]
pub struct Audience<'a> {
    pub engine: Engine,
    /// Whether `paipu-engine` stands before Mortal, and keeps from it what it cannot take.
    pub is_relayed: bool,
    pub seat: Seat,
    /// All hands, if it is empty.
    pub hands: &'a [HandId],
}

impl Audience<'_> {
    /// `container` is a Tenhou log that paipu wrote.
    pub fn log(self, container: &Record) -> Result<Vec<u8>, Unfit> {
        let (rules, keys) = (container.header.rules, mapping::keys(container));
        match (review::refusal(&rules, &keys), self.engine) {
            (Some(Code::ThreePlayers), _) => return Err(Unfit::ThreePlayers),
            (Some(Code::DispThree), _) => return Err(Unfit::DispThree),
            (_, Engine::Paipu) if matches!(rules, Rules::Riichi(_)) => return Err(Unfit::Riichi),
            (Some(Code::EastOnly), Engine::Mortal) => return Err(Unfit::EastOnly),
            _ => {}
        }
        let is_chosen =
            |recorded: &&RecordedHand| self.hands.is_empty() || self.hands.contains(&recorded.hand.id);
        let chosen: Vec<_> = container.hands.iter().filter(is_chosen).collect();
        if chosen.is_empty() {
            return Err(Unfit::NoHandChosen);
        }
        let hands: Vec<_> = chosen.iter().filter_map(|recorded| self.hand(container, recorded)).collect();
        let (decides, entries) = if self.engine == Engine::Paipu {
            let entry = |(recorded, log): (&&RecordedHand, _)| omissions::entry(container, recorded, log);
            let decides = chosen.iter().any(|recorded| has_decision(&recorded.hand, rules, self.seat));
            (decides, chosen.iter().zip(&hands).map(entry).collect())
        } else {
            (hands.iter().any(|log| has_decision(&log.hand, mortal::RULES, self.seat)), Vec::new())
        };
        if !decides {
            return Err(Unfit::NoDecision);
        }
        // akochan plays for placement, so it has to know the game's true length.
        let keys = if self.engine == Engine::Akochan { Cow::Borrowed(&*keys) } else { review::keys(&keys) };
        let texts: Vec<_> = hands.iter().map(LogHand::text).collect();
        let is_complete = texts.len() == container.hands.len();
        let frame = Frame::for_container(&mapping::names(container), &keys, is_complete);
        Ok(tenhou::omissions::append(frame.around(&texts), entries.iter()))
    }

    /// `None` if nothing is left of it.
    fn hand<'a>(self, container: &Record, recorded: &'a RecordedHand) -> Option<LogHand<'a>> {
        let mut whole = LogHand::of(container, recorded);
        if self.engine == Engine::Paipu {
            let hand = whole.hand.to_mut();
            stand_in::add_indicators(hand, limits::indicators_needed(hand));
            return Some(whole);
        }
        if self.is_relayed {
            let mut copy = review::for_riichi_engine(container, &whole, |_| Vec::new()).0?;
            avoid_fifth_copies(copy.hand.to_mut(), self.seat);
            return Some(copy);
        }
        let stops = |hand: &Hand| match self.engine {
            Engine::Akochan => akochan::stops(hand, self.seat),
            _ => mortal::stops(hand).into_iter().filter(|stop| stop.ends_review_of(self.seat)).collect(),
        };
        review::for_riichi_engine(container, &whole, stops).0
    }
}

/// In a long hand, no unused tile is left to be an indicator. One that the seat never sees does as well.
fn avoid_fifth_copies(hand: &mut Hand, seat: Seat) {
    let mut end = Position::new(hand, mortal::RULES);
    hand.events.iter().for_each(|&event| _ = end.play(event));
    let mut seen = end.seen_tiles(seat);
    for indicator in &mut hand.indicators {
        let spare = indicator.kind().filter(|&kind| seen[kind] < 4);
        if let Some(kind) = spare.or_else(|| Kind::all().min_by_key(|&kind| seen[kind])) {
            *indicator = Tile::plain(kind);
            seen.add(kind);
        }
    }
}

/// Whether mjai-reviewer finds a move of the seat to judge; without any, it fails to write its page. It passes
/// over a choice that another player's move took away.
fn has_decision(hand: &Hand, rules: Rules, seat: Seat) -> bool {
    let mut position = Position::new(hand, rules);
    hand.events.iter().enumerate().any(|(index, &event)| {
        if position.play(event).is_err() {
            // What is wrong with the hand is for the reviewer to say.
            return true;
        }
        // The reviewer sees neither flowers nor false wins, so the table that counts is the one after them.
        if hand.events.get(index + 1).is_some_and(|next| !mapping::is_written(next)) {
            return false;
        }
        let mut moves = position.legal_moves(seat);
        moves.retain(|action| !matches!(action, Action::Flower { .. }));
        let may_pass = position.phase().discarder() != Some(seat);
        let is_chi = |action: &Action| action.call().is_some_and(|meld| meld.kind() == MeldKind::Chi);
        let is_taken_away = match hand.events.get(index + 1) {
            Some(next) => next.seat != seat && next.action.call().is_some() && moves.iter().all(is_chi),
            None => hand.outcome.wins().is_empty() || !moves.contains(&Action::Win),
        };
        moves.len() + usize::from(may_pass) > 1 && !is_taken_away
    })
}
