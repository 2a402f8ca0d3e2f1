//! The chain between the hands of a riichi game: each must start with what the one before it left.
//!
//! A log may hold only some hands of its game. A hand that is later than the one that is due, and has other
//! scores, therefore follows a gap, and only the table's total must carry over to it.

mod link;
mod standings;

use std::cmp::Ordering;

pub use link::{End, Link, Sequel, Start};

use super::recount::deposits;
use super::score::{HouseRule, HouseRules};
use crate::model::{HandId, Header, Rules, Scores, Seat};
use crate::violation::{Code, Fault, Spot};

/// The faults between these hands, each with the index of the hand that it is about.
/// `is_finished` says that their log has final standings.
pub fn check(links: &[Link], header: &Header, is_finished: bool) -> Vec<(usize, Fault)> {
    let mut found = Vec::new();
    // The hand before, as it should have started. One wrong start is one fault, not one on each side of it.
    let mut mended: Option<Link> = None;
    for (index, (before, link)) in (1..).zip(links.iter().zip(links.iter().skip(1))) {
        // Nothing after it can bear out the honba of a last draw, but a log with standings should be whole.
        let is_last_draw = index + 1 == links.len() && link.end.is_some_and(|end| !end.sequel.is_win());
        let join = Join {
            before,
            start: link.start,
            header,
            may_skip_draws: !is_last_draw || !is_finished,
            is_finished,
        };
        let follows_mended =
            mended.take().is_some_and(|mended| mended.possible_next().any(|next| next == link.start));
        let faults = if follows_mended { Vec::new() } else { join.faults() };
        if !faults.is_empty() {
            mended = before.next().map(|start| link.starting_with(start));
            found.extend(faults.into_iter().map(|fault| (index, fault)));
        }
    }
    check_house_rules(links, &mut found);
    found
}

/// The fault of a game's final scores, which is about its last hand.
pub fn check_final_scores(links: &[Link], header: &Header, final_scores: Scores) -> Option<Fault> {
    let (last, earlier) = links.split_last()?;
    let fault = |link: &Link| standings::check(link, final_scores, header);
    // If they fit the start that was due, it is the last hand's start that is wrong.
    let due = earlier.last().and_then(Link::next).filter(|due| due.id == last.start.id);
    fault(last).filter(|_| due.is_none_or(|start| fault(&last.starting_with(start)).is_some()))
}

/// Whether these are all the hands of a game, from its first to its last, each following from the one before.
pub fn is_whole_game(links: &[Link], rules: &Rules, final_scores: Option<Scores>) -> bool {
    links.first().is_some_and(|first| first.start.id == HandId::default())
        && links.array_windows().all(|[before, link]| before.next() == Some(link.start))
        && links.last().is_some_and(|last| standings::is_last(last, rules, final_scores))
}

/// Whether the scores show that two stretches of hands are of one game, in whatever order they stand.
pub fn is_one_game(earlier: &[Link], later: &[Link]) -> bool {
    let mut pairs = later.iter().flat_map(|link| earlier.iter().map(move |other| (other, link)));
    let opens_game = |link: &Link| link.start.id == HandId::default();
    // The scores tell even under a wrong round or honba, but all games open with the same.
    let passes_scores_on = |first: &Link, second: &Link| {
        let is_telling = |next: &Start| !opens_game(second) || next.scores != first.start.scores;
        first.next().is_some_and(|next| next.has_points_of(&second.start) && is_telling(&next))
    };
    let are_two_openings = |(a, b): (&Link, &Link)| opens_game(a) && a.start == b.start;
    !pairs.clone().any(are_two_openings)
        && pairs.any(|(a, b)| passes_scores_on(a, b) || b.next() == Some(a.start))
}

/// The step from one hand to the next in a log.
struct Join<'a> {
    before: &'a Link,
    start: Start,
    header: &'a Header,
    /// Whether draws that changed no score may have been left out here.
    may_skip_draws: bool,
    /// Whether the log has final standings, and so should be whole.
    is_finished: bool,
}

impl Join<'_> {
    fn faults(&self) -> Vec<Fault> {
        let (id, earlier) = (self.start.id, self.before.start.id);
        let with_same_points = self.before.possible_next().find(|next| next.has_points_of(&self.start));
        let Some(due) = with_same_points.or(self.before.next()) else {
            return Vec::from_iter(if id > earlier { self.total_fault() } else { Some(self.order_fault()) });
        };
        match (id.cmp(&due.id), with_same_points) {
            (Ordering::Equal, Some(_)) => Vec::new(),
            (Ordering::Equal, None) => {
                self.score_fault(&due).into_iter().chain(self.deposit_fault(&due)).collect()
            }
            (Ordering::Greater, None) => Vec::from_iter(self.total_fault()),
            (Ordering::Greater, Some(_)) if self.could_follow_gap(due.id) => Vec::new(),
            (Ordering::Less, None) if id <= earlier => vec![self.order_fault()],
            _ => vec![self.round_fault(due.id)],
        }
    }

    /// Whether hands that left every score as it was can lie between the `due` one and this.
    fn could_follow_gap(&self, due: HandId) -> bool {
        let id = self.start.id;
        let next_round = self.before.round_after(self.before.start.id.round);
        // Each such draw adds a honba, and may pass the deal on. Over a longer gap, payments may cancel out.
        let draws = id.honba.saturating_sub(due.honba);
        let furthest = (0..draws).fold(due.round, |round, _| self.before.round_after(round));
        (self.may_skip_draws && draws > 0 && id.round <= furthest)
            || (!self.is_finished && id.round > next_round)
    }

    fn order_fault(&self) -> Fault {
        let (id, earlier) = (self.start.id, self.before.start.id);
        Fault::new(
            Code::HandOrder,
            Spot::Round,
            format_args!("found {id} after {earlier}, but a game never goes back"),
        )
    }

    fn round_fault(&self, due: HandId) -> Fault {
        let (id, earlier) = (self.start.id, self.before.start.id);
        let dealer = self.header.player(self.before.dealer);
        let reason = match self.before.end.map(|end| end.sequel) {
            Some(Sequel::DealerWon) => format!("the dealer {dealer} won {earlier}"),
            Some(Sequel::OtherWon) => format!("the dealer {dealer} lost {earlier}"),
            Some(Sequel::DealerTenpai) => format!("the dealer {dealer} was tenpai in {earlier}"),
            Some(Sequel::DealerNoten) => format!("the dealer {dealer} was not tenpai in {earlier}"),
            Some(Sequel::Aborted) | None => format!("{earlier} was an abortive draw"),
        };
        Fault::new(Code::RoundChain, Spot::Round, format_args!("found {id}, but {reason}, so {due} follows"))
    }

    fn score_fault(&self, due: &Start) -> Option<Fault> {
        let (found, earlier) = (self.start.scores, self.before.start.id);
        if self.before.possible_next().any(|next| next.scores == found) {
            return None;
        }
        let difference = |seat: Seat| {
            let is_spared = self.before.end.is_some_and(|end| end.spared == Some(seat));
            let note = if is_spared { " (a riichi discard that is ronned pays no deposit)" } else { "" };
            let name = self.header.player(seat);
            format!("{name} starts at {}, but ended {earlier} at {}{note}", found[seat], due.scores[seat])
        };
        let differing = Seat::ALL.into_iter().filter(|&seat| found[seat] != due.scores[seat]);
        Some(Fault::new(
            Code::ScoreChain,
            Spot::Scores,
            differing.map(difference).collect::<Vec<_>>().join("; "),
        ))
    }

    fn deposit_fault(&self, due: &Start) -> Option<Fault> {
        let before = self.before.start;
        (self.start.deposits != due.deposits).then(|| {
            let reason = match self.before.end.is_some_and(|end| end.sequel.is_win()) {
                true => "a win leaves none".to_owned(),
                false => format!(
                    "it had {}, and {} riichi added to them",
                    before.deposits,
                    due.deposits - before.deposits
                ),
            };
            let found = deposits(self.start.deposits.into());
            let message = format_args!("found {found}, but {} left {}: {reason}", before.id, due.deposits);
            Fault::new(Code::DepositChain, Spot::Round, message)
        })
    }

    fn total_fault(&self) -> Option<Fault> {
        let (total, before) = (self.start.total(), self.before.start);
        let is_kept = total == before.total() || self.before.next().is_some_and(|next| next.total() == total);
        (!is_kept).then(|| {
            let message = format_args!(
                "the scores and deposits add up to {total}, but in {} to {}",
                before.id,
                before.total()
            );
            Fault::new(Code::ScoreChain, Spot::Scores, message)
        })
    }
}

/// One game has one set of rules. Where its hands disagree, the fewer are taken to be wrong.
fn check_house_rules(links: &[Link], found: &mut Vec<(usize, Fault)>) {
    let evidence = || links.iter().enumerate().filter_map(|(index, link)| Some((index, link.end?.evidence)));
    let needed = evidence().fold(HouseRules::NONE, |needed, (_, evidence)| needed | evidence.needs);
    for rule in needed.iter() {
        let with: Vec<_> =
            evidence().filter(|(_, shown)| shown.needs.has(rule)).map(|(index, _)| index).collect();
        let without: Vec<_> =
            evidence().filter(|(_, shown)| shown.rules_out.has(rule)).map(|(index, _)| index).collect();
        let is_usual = with.len() <= without.len();
        let (wrong, right) = if is_usual { (with, without) } else { (without, with) };
        found.extend(
            wrong.into_iter().map(|index| (index, mixed_rules(rule, is_usual, links[right[0]].start.id))),
        );
    }
}

fn mixed_rules(rule: HouseRule, is_needed: bool, witness: HandId) -> Fault {
    let message = match is_needed {
        true => {
            format!("the result is right only where {rule}, but {witness} shows that this is no such table")
        }
        false => format!("the result is wrong where {rule}, but {witness} shows that this is such a table"),
    };
    Fault::new(Code::MixedRules, Spot::Deltas, message)
}
