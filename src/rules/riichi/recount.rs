//! Holds the yaku and the payments that a log states against those that the play gives.

use std::fmt::Display;

use super::chain::{End, Sequel};
use super::explain::{Evidence, Verdict, Wins, explain_draw};
use super::score::{HouseRule, HouseRules};
use super::settle::{Exhaustion, Winner};
use crate::model::{BySeat, Ending, Han, Header, Outcome, Scores, Worth, YakuScore};
use crate::rules::Position;
use crate::rules::check::{Check, how_won};
use crate::violation::{Code, Spot};

/// Returns how the result ends the hand, unless it is unknown, or not one that the moves lead to.
pub(in crate::rules) fn recount(check: &mut Check, end: &Position) -> Option<End> {
    if check.has(Code::ResultClaim) {
        return None;
    }
    let hand = check.hand;
    let (sequel, (counted, evidence)) = match &hand.outcome {
        Outcome::Wins(wins) => {
            let has_dealer_won = wins.iter().any(|win| win.winner == hand.dealer);
            (if has_dealer_won { Sequel::DealerWon } else { Sequel::OtherWon }, check_wins(check, end))
        }
        Outcome::Draw { ending: Ending::Unknown, .. } => return None,
        &Outcome::Draw { ending, deltas } if ending.uses_up_wall() => {
            let table = Exhaustion::new(end);
            let sequel =
                if table.is_tenpai[hand.dealer] { Sequel::DealerTenpai } else { Sequel::DealerNoten };
            (sequel, check_draw(check, &table, ending, deltas))
        }
        Outcome::Draw { .. } => (Sequel::Aborted, (Scores::default(), Evidence::default())),
    };
    Some(End::new(hand, end, sequel, counted, evidence))
}

/// Returns the right deltas, and what the hand shows of the house rules.
fn check_wins(check: &mut Check, end: &Position) -> (Scores, Evidence) {
    let hand = check.hand;
    let stated = hand.outcome.deltas();
    // A win without a yaku has been reported, and has no price.
    let Some(wins) = Wins::new(hand.outcome.wins().iter().map(|win| Winner::new(win, hand, end))) else {
        return (stated, Evidence::default());
    };
    let explanation = wins.explain();
    let rules = explanation.map_or_else(|| wins.closest_rules(), |explanation| explanation.rules);
    let mut counted = Scores::default();
    for (index, (winner, verdict)) in wins.verdicts(rules).enumerate() {
        counted = counted.plus(verdict.deltas);
        report_win(check, index, winner, &verdict, rules);
    }
    (counted, explanation.map(|explanation| explanation.evidence).unwrap_or_default())
}

fn report_win(check: &mut Check, index: usize, winner: &Winner, verdict: &Verdict, rules: HouseRules) {
    let (header, win, score) = (check.header, winner.win, &verdict.score);
    let name = || header.player(win.winner);
    if let Worth::Yaku(listed) = &win.worth {
        if !verdict.is_listed_rightly {
            let message =
                format_args!("{} wins with {}, but the tiles give {}", name(), list(listed), list(score));
            check.add(Code::WrongYaku, Spot::List(index), message);
        } else if let (Some(fu), Some(counted), 1..5) = (listed.fu, score.fu, score.han())
            && fu != counted
        {
            let message = format_args!("{} wins with {fu} fu, but the tiles give {counted}", name());
            check.add(Code::WrongYaku, Spot::Total(index), message);
        }
    }
    let widest = HouseRules::NONE.with(HouseRule::LiableForFourKans);
    if win.liable != win.winner && winner.liability(score, widest).is_none_or(|debt| debt.seat != win.liable)
    {
        let liable = header.player(win.liable);
        let message = format_args!(
            "the result makes {liable} liable for {}'s win, but no discard of theirs does",
            name()
        );
        check.add(Code::WrongPayment, Spot::Deltas, message);
    }
    if let (Some(stated), false) = (win.deltas, verdict.is_paid_rightly) {
        let how = how_won(win, header);
        let liable =
            winner.liability(score, rules).map(|debt| format!(", {} liable", header.player(debt.seat)));
        let reason = format!(
            "{} wins {} {how}, with {} honba, {}{}",
            name(),
            worth(score),
            winner.stakes.honba,
            deposits(winner.stakes.deposits),
            liable.unwrap_or_default()
        );
        report_payment(check, stated, verdict.deltas, reason);
    }
}

fn check_draw(
    check: &mut Check,
    table: &Exhaustion,
    ending: Ending,
    deltas: Option<Scores>,
) -> (Scores, Evidence) {
    if let Some(explanation) = explain_draw(table, ending, deltas) {
        return (table.settle(explanation.rules).1, explanation.evidence);
    }
    let (counted_ending, counted) = table.settle(HouseRules::NONE);
    let header = check.header;
    let reason = match (counted_ending, ending) {
        (Ending::NagashiMangan, _) => format!("nagashi mangan for {}", players(table.has_nagashi, header)),
        (_, Ending::NagashiMangan) => {
            format!("nagashi mangan for nobody, and tenpai for {}", players(table.is_tenpai, header))
        }
        _ => format!("tenpai for {}", players(table.is_tenpai, header)),
    };
    match deltas.unwrap_or_default() {
        stated if stated != counted => {
            report_payment(check, stated, counted, format_args!("the play gives {reason}"))
        }
        _ => {
            let message = format_args!("the result names another kind of draw, but the play gives {reason}");
            check.add(Code::ResultClaim, Spot::Ending, message);
        }
    }
    (counted, Evidence::default())
}

fn report_payment(check: &mut Check, stated: Scores, counted: Scores, reason: impl Display) {
    if !check.hand.has_scaled_scores() {
        let seats = check.header.rules.seats().len();
        let shown = if stated.0[seats..] == counted.0[seats..] { ..seats } else { ..stated.0.len() };
        let message = format_args!(
            "found the deltas {:?}, but expected {:?}: {reason}",
            &stated.0[shown], &counted.0[shown]
        );
        check.add(Code::WrongPayment, Spot::Deltas, message);
    }
}

/// "平和 1, ドラ 2".
fn list(score: &YakuScore) -> String {
    let items = score.list.iter().filter(|&&(_, han)| han != Han::Count(0)).map(|(yaku, han)| match han {
        Han::Count(count) => format!("{} {count}", yaku.name()),
        Han::Yakuman(_) => yaku.name().to_owned(),
    });
    let items: Vec<_> = items.collect();
    if items.is_empty() { "no yaku".into() } else { items.join(", ") }
}

/// "3 han 30 fu".
fn worth(score: &YakuScore) -> String {
    match (score.yakuman(), score.han(), score.fu) {
        (0, han @ ..5, Some(fu)) => format!("{han} han {fu} fu"),
        (0, han, _) => format!("{han} han"),
        (count, ..) => format!("{count} yakuman"),
    }
}

/// "1 deposit".
pub fn deposits(count: u16) -> String {
    format!("{count} deposit{}", if count == 1 { "" } else { "s" })
}

/// "Alice and Bob".
fn players(is_meant: BySeat<bool>, header: &Header) -> String {
    let meant = header.rules.seats().iter().filter(|&&seat| is_meant[seat]);
    let names: Vec<_> = meant.map(|&seat| header.player(seat)).collect();
    if names.is_empty() { "nobody".into() } else { names.join(" and ") }
}
