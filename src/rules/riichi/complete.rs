//! Counts from the play what a hand's source leaves out, with the same code that checks what it states.

use super::chain::Start;
use super::explain::{Evidence, Wins, explain_draw};
use super::result::unmet_condition;
use super::score::HouseRules;
use super::settle::{Exhaustion, Winner};
use crate::model::{BySeat, Ending, Hand, Outcome, Rules, Scores, Win, Worth, YakuScore};
use crate::rules::Position;

/// Fills in the scores and deposits from what the hand before `left`; in a first hand, the usual ones.
pub fn complete_start(hand: &mut Hand, rules: &Rules, left: Option<Start>) {
    if hand.unstated.scores {
        let seats = rules.seats();
        let usual = if seats.len() == 3 { 35000 } else { 25000 };
        let first = BySeat::from_fn(|seat| if seats.contains(&seat) { usual } else { 0 });
        hand.scores = left.map_or(first, |start| start.scores);
    }
    if hand.unstated.deposits {
        hand.deposits = left.map_or(0, |start| start.deposits);
    }
}

/// Fills in the result, under the house rules that fit what it does state, and returns what that shows of
/// them. A hand that cannot be replayed, or a win that is none, stays as it is.
pub fn complete_result(hand: &mut Hand, rules: &Rules) -> Option<Evidence> {
    let is_partial = |win: &Win| win.deltas.is_none() || win.worth == Worth::Unstated;
    if !hand.unstated.result && !hand.outcome.wins().iter().any(is_partial) {
        return None;
    }
    let mut end = Position::new(hand, *rules);
    hand.events.iter().try_for_each(|&event| end.play(event)).ok()?;
    let (outcome, evidence) = match hand.outcome {
        Outcome::Wins(_) => counted_wins(hand, &end)?,
        Outcome::Draw { ending, deltas } => counted_draw(ending, deltas, &end)?,
    };
    hand.outcome = outcome;
    Some(evidence)
}

fn counted_wins(hand: &Hand, end: &Position) -> Option<(Outcome, Evidence)> {
    let wins = Wins::new(hand.outcome.wins().iter().map(|win| Winner::new(win, hand, end)))?;
    let explanation = wins.explain();
    let rules = explanation.map_or_else(|| wins.closest_rules(), |explanation| explanation.rules);
    let counted = wins.verdicts(rules).map(|(winner, verdict)| {
        let stated = winner.win;
        let liable = winner.liability(&verdict.score, rules).filter(|_| hand.unstated.result);
        let score = match &stated.worth {
            Worth::Yaku(listed) => {
                YakuScore { fu: listed.fu.or(verdict.score.fu), list: listed.list.clone(), ..verdict.score }
            }
            Worth::Unstated | Worth::Fan(_) => verdict.score,
        };
        Win {
            liable: liable.map_or(stated.liable, |liability| liability.seat),
            deltas: stated.deltas.or(Some(verdict.deltas)),
            worth: Worth::Yaku(score),
            ..*stated
        }
    });
    Some((Outcome::Wins(counted.collect()), explanation.map(|found| found.evidence).unwrap_or_default()))
}

fn counted_draw(stated: Ending, deltas: Option<Scores>, end: &Position) -> Option<(Outcome, Evidence)> {
    // Where two fit, the earlier one comes first in play too.
    const ENDINGS: [Ending; 6] = [
        Ending::ThreeWinners,
        Ending::NineOrphans,
        Ending::FourWinds,
        Ending::FourRiichi,
        Ending::Exhaustive,
        Ending::FourKans,
    ];
    let fits = |ending: &Ending| unmet_condition(*ending, end).is_none();
    let mut ending =
        if stated == Ending::Unknown { ENDINGS.into_iter().find(fits) } else { Some(stated).filter(fits) }?;
    let (mut deltas, mut evidence) = (deltas, Evidence::default());
    if ending.uses_up_wall() {
        let table = Exhaustion::new(end);
        let explanation = explain_draw(&table, ending, deltas);
        let (counted_ending, counted) =
            table.settle(explanation.map_or(HouseRules::NONE, |found| found.rules));
        if let Some(explanation) = explanation {
            (ending, evidence) = (counted_ending, explanation.evidence);
        }
        deltas = deltas.or(Some(counted));
    }
    // As in Tenhou's own logs, a draw that has no payments by its kind lists none.
    let has_payments = matches!(ending, Ending::Exhaustive | Ending::NagashiMangan);
    let deltas = deltas.filter(|&deltas| has_payments || deltas != Scores::default());
    Some((Outcome::Draw { ending, deltas }, evidence))
}
