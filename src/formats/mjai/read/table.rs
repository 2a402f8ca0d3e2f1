//! What a game's players and rules are. mjai states few rules, so the hands have to show the others.

use super::events::Event;
use crate::model::{BySeat, Ending, Hand, Outcome, RiichiRules, Rules, Scores, Seat, Tile};
use crate::violation::{Code, Violation};

/// What `start_game` says.
#[derive(Default)]
pub struct Table {
    pub names: BySeat<String>,
    is_east_only: Option<bool>,
    has_red_fives: Option<bool>,
}

impl Table {
    pub fn read(start: &Event, warnings: &mut Vec<Violation>) -> Self {
        let details = start.details();
        let given = details.names.get().filter(|names| !names.overflows()).map(|names| &names.items[..]);
        if details.names.is_present()
            && given.is_none_or(|names| names.iter().any(|name| name.get().is_none()))
        {
            let message = "`names` is not a string for each player; empty names are written for the others";
            warnings.push(start.violation(Code::FieldDefaulted, message));
        }
        let name = |seat: Seat| Some(given?.get(seat.index())?.get()?.to_string());
        // akochan counts a hanchan's rounds from 0, and those of an East-only game from 4.
        let by_round = details.first_round.get().map(|&round| round == 4);
        Self {
            names: BySeat::from_fn(|seat| name(seat).unwrap_or_default()),
            is_east_only: by_round.or(details.game_type.get().map(|kind| kind == "tonpu")),
            has_red_fives: details.has_red_fives.get().copied(),
        }
    }

    /// `is_finished` says whether the game ends with the last of these hands.
    pub fn rules(&self, hands: &[&Hand], has_three_seats: bool, is_finished: bool) -> RiichiRules {
        // A hanchan ends that soon only if a player has gone below zero.
        let ends_with_east_round = |last: &&Hand| {
            let has_scores = !last.unstated.scores && last.deltas() != Scores::default();
            let last_round = if has_three_seats { 2 } else { 3 };
            // A riichi deposit, which is in no delta, may have taken the last thousand.
            last.id.round == last_round
                && has_scores
                && last.scores_after().0[..=last_round.into()].iter().all(|&score| score >= 1000)
        };
        let is_east_only =
            || is_finished && hands.len() > 1 && hands.last().is_some_and(ends_with_east_round);
        let has_red_fives =
            self.has_red_fives.unwrap_or_else(|| hands.iter().any(|hand| shows_red_five(hand)));
        RiichiRules {
            has_three_seats,
            is_east_only: self.is_east_only.unwrap_or_else(is_east_only),
            red_fives: [has_red_fives.into(); 3],
            ..RiichiRules::default()
        }
    }
}

fn shows_red_five(hand: &Hand) -> bool {
    let drawn = hand.events.iter().filter_map(|event| event.action.drawn());
    let turned = hand.indicators.iter().chain(&hand.ura);
    hand.deal.0.iter().flatten().chain(turned).copied().chain(drawn).any(Tile::is_red)
}

/// What the hands show of their game. mjai can hold Chinese Official hands, but cannot say that it does.
pub enum Style {
    Riichi,
    /// The hand of that index shows it.
    ChineseOfficial(usize),
    /// Every hand is played to the end of the wall, and nobody pays.
    Either,
}

pub fn style(hands: &[&Hand], rules: &RiichiRules) -> Style {
    let has_riichi = |hand: &&Hand| Seat::ALL.into_iter().any(|seat| hand.declares_riichi(seat));
    if hands.is_empty() || rules.has_three_seats || rules.red_fives != [0; 3] || hands.iter().any(has_riichi)
    {
        return Style::Riichi;
    }
    let shows_nothing = |hand: &&Hand| {
        let draws = hand.events.iter().filter_map(|event| event.action.drawn()).count();
        let unpaid = Outcome::Draw { ending: Ending::Unknown, deltas: Some(Scores::default()) };
        hand.outcome == unpaid && hand.id.honba == 0 && draws >= Rules::Riichi(*rules).wall_tiles()
    };
    match hands.iter().position(|hand| is_paid_as_chinese_official(hand)) {
        Some(index) => Style::ChineseOfficial(index),
        None if hands.iter().all(shows_nothing) => Style::Either,
        None => Style::Riichi,
    }
}

/// There all three others pay for any win, and the dealer pays no more than they do.
fn is_paid_as_chinese_official(hand: &Hand) -> bool {
    /// The usual 8 base points, a hundred for each.
    const BASE: i32 = -800;
    /// What each player pays the dealer for it.
    const NAGASHI_MANGAN: i32 = -4000;
    let mut deltas = hand.deltas().0;
    deltas.sort_unstable();
    let [most, second, least, gain] = deltas;
    let is_paid_by_all = least < 0 && second == least && gain > 0;
    match &hand.outcome {
        Outcome::Wins(wins) if let [win] = &wins[..] => {
            is_paid_by_all
                && if win.winner == win.from {
                    most == least && win.winner != hand.dealer
                } else {
                    most < least
                }
        }
        Outcome::Wins(_) => false,
        // A review copy ends a hand as a draw, with the deltas of its win.
        Outcome::Draw { .. } => {
            let is_self_drawn = most == least && least != NAGASHI_MANGAN;
            is_paid_by_all && most <= 2 * BASE && (least == BASE || is_self_drawn)
        }
    }
}
