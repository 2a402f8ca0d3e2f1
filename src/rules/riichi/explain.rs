//! Finds the house rules under which a hand's stated result is right.

use serde::{Deserialize, Serialize};

use super::score::HouseRules;
use super::settle::{Exhaustion, Winner};
use crate::model::{Ending, Han, Scores, Worth, Yaku, YakuScore};

/// What one hand shows about its table's house rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Evidence {
    /// The result is right only with these.
    pub needs: HouseRules,
    /// The result is right only without these.
    pub rules_out: HouseRules,
}

/// The house rules that fit a result.
#[derive(Clone, Copy)]
pub struct Explanation {
    /// Those of them that are closest to Tenhou's.
    pub rules: HouseRules,
    pub evidence: Evidence,
}

/// Tries every choice among the `open` rules. `None` if none of them `fits`.
fn search(open: HouseRules, fits: impl Fn(HouseRules) -> bool) -> Option<Explanation> {
    let only = |rules| Explanation { rules, evidence: Evidence { needs: rules, rules_out: open - rules } };
    open.subsets().filter(|&rules| fits(rules)).map(only).reduce(|first, other| Explanation {
        rules: first.rules,
        evidence: Evidence {
            needs: first.evidence.needs & other.evidence.needs,
            rules_out: first.evidence.rules_out & other.evidence.rules_out,
        },
    })
}

pub fn explain_draw(table: &Exhaustion, ending: Ending, deltas: Option<Scores>) -> Option<Explanation> {
    search(table.open_rules(), |rules| {
        let (counted_ending, counted) = table.settle(rules);
        let is_named_rightly =
            matches!(ending, Ending::Exhaustive | Ending::Unknown) || ending == counted_ending;
        is_named_rightly && deltas.is_none_or(|deltas| deltas == counted)
    })
}

/// The wins of one hand, each of which has a yaku.
pub struct Wins<'a> {
    /// Each with what it is worth under Tenhou's rules.
    winners: Vec<(Winner<'a>, YakuScore)>,
    open: HouseRules,
}

impl<'a> Wins<'a> {
    /// `None` if one of them is no win at all.
    pub fn new(winners: impl Iterator<Item = Option<Winner<'a>>>) -> Option<Self> {
        let mut wins = Self { winners: Vec::new(), open: HouseRules::NONE };
        for winner in winners {
            let winner = winner?;
            let score = winner.count(HouseRules::NONE)?;
            wins.open = wins.open | winner.open_rules(&score);
            if let Some(local) = with_local_yaku(&winner, &score) {
                wins.open = wins.open | winner.open_rules(&local);
            }
            wins.winners.push((winner, score));
        }
        Some(wins)
    }

    /// The house rules under which all that the wins state is right.
    pub fn explain(&self) -> Option<Explanation> {
        // Nearly every log lists the reading that Tenhou would, so the others are tried only after it.
        let with = |readings| search(self.open, |rules| self.all(rules, readings, Verdict::is_right));
        with(Readings::Best).or_else(|| with(Readings::Every))
    }

    /// Where nothing explains the wins: the rules that leave least to report.
    pub fn closest_rules(&self) -> HouseRules {
        let first_with = |is_good: fn(&Verdict) -> bool| {
            self.open.subsets().find(|&rules| self.all(rules, Readings::Every, is_good))
        };
        first_with(|verdict| verdict.is_listed_rightly)
            .or_else(|| first_with(|verdict| verdict.is_paid_rightly))
            .unwrap_or_default()
    }

    /// Each win, with what it is worth under these rules.
    pub fn verdicts(&self, rules: HouseRules) -> impl Iterator<Item = (&Winner<'a>, Verdict)> {
        self.winners.iter().filter_map(move |(winner, usual)| {
            Some((winner, Verdict::new(winner, usual, rules, Readings::Every)?))
        })
    }

    fn all(&self, rules: HouseRules, readings: Readings, is_good: fn(&Verdict) -> bool) -> bool {
        let verdict = |(winner, usual): &(Winner, YakuScore)| Verdict::new(winner, usual, rules, readings);
        self.winners.iter().all(|winner| verdict(winner).is_some_and(|verdict| is_good(&verdict)))
    }
}

/// Which readings of a hand its list of yaku may follow.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Readings {
    Best,
    /// Any that pays as much as the best.
    Every,
}

/// One win as it is counted, held against what its log states.
pub struct Verdict {
    pub score: YakuScore,
    pub deltas: Scores,
    pub is_listed_rightly: bool,
    pub is_paid_rightly: bool,
}

impl Verdict {
    fn new(winner: &Winner, usual: &YakuScore, rules: HouseRules, readings: Readings) -> Option<Self> {
        let mut score = if rules == HouseRules::NONE { usual.clone() } else { winner.count(rules)? };
        let is_listed = |score: &YakuScore| match &winner.win.worth {
            Worth::Yaku(listed) => is_same_list(listed, score),
            Worth::Unstated | Worth::Fan(_) => true,
        };
        let mut is_listed_rightly = is_listed(&score);
        if !is_listed_rightly && readings == Readings::Every {
            let mut others = winner.count_every_reading(rules).into_iter();
            let other = others.find(|other| other.base_points() == score.base_points() && is_listed(other));
            if let Some(other) = other.or_else(|| with_local_yaku(winner, &score)) {
                (score, is_listed_rightly) = (other, true);
            }
        }
        let deltas = winner.pay(&score, rules);
        let is_paid_rightly = winner.win.deltas.is_none_or(|stated| stated == deltas);
        Some(Self { score, deltas, is_listed_rightly, is_paid_rightly })
    }

    fn is_right(&self) -> bool {
        self.is_listed_rightly && self.is_paid_rightly
    }
}

/// The win's own list, if it has local yaku that the hand could have. Tables differ in what those are worth
/// and in what they replace, so they stand as they are listed. The ordinary yaku and dora must still be there.
fn with_local_yaku(winner: &Winner, counted: &YakuScore) -> Option<YakuScore> {
    let Worth::Yaku(listed) = &winner.win.worth else { return None };
    let mut local = listed.list.iter().map(|&(yaku, _)| yaku).filter(|yaku| yaku.is_local()).peekable();
    let is_counted = |reading: &YakuScore| {
        let is_ordinary = |&&(yaku, han): &&(Yaku, Han)| !yaku.is_local() && han != Han::Count(0);
        let ordinary =
            YakuScore { list: listed.list.iter().filter(is_ordinary).copied().collect(), ..*listed };
        let is_listed =
            |&(yaku, _): &(Yaku, Han)| yaku.is_dora() || ordinary.list.iter().any(|item| item.0 == yaku);
        let shared = YakuScore { list: reading.list.iter().copied().filter(is_listed).collect(), ..*reading };
        // A local yakuman is listed alone.
        ordinary.list.is_empty() || is_same_list(&ordinary, &shared)
    };
    let is_plausible = local.peek().is_some() && local.all(|yaku| winner.could_have(yaku));
    (is_plausible && winner.count_every_reading(HouseRules::NONE).iter().any(is_counted))
        .then(|| YakuScore { list: listed.list.clone(), ..*counted })
}

/// Whether a log's list says what the count does, in any order.
fn is_same_list(listed: &YakuScore, counted: &YakuScore) -> bool {
    /// Logs do not say which yakuman are double, and not all tables name their best waits.
    fn totals(score: &YakuScore, names_waits: bool) -> [u8; Yaku::ALL.len()] {
        let mut totals = [0_u8; Yaku::ALL.len()];
        for &(yaku, han) in &score.list {
            let yaku = match yaku {
                Yaku::NorthDora => Yaku::Dora,
                _ if names_waits => yaku,
                Yaku::FourConcealedTripletsPairWait => Yaku::FourConcealedTriplets,
                Yaku::TrueNineGates => Yaku::NineGates,
                Yaku::ThirteenOrphansThirteenWaits => Yaku::ThirteenOrphans,
                _ => yaku,
            };
            let worth = match han {
                _ if yaku.is_yakuman() => 1,
                Han::Count(count) => count,
                Han::Yakuman(_) => u8::MAX,
            };
            totals[yaku.index()] = totals[yaku.index()].saturating_add(worth);
        }
        totals
    }
    let listed = totals(listed, true);
    listed == totals(counted, true) || (counted.yakuman() > 0 && listed == totals(counted, false))
}
