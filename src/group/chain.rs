//! The chain between the hands of a riichi game that stand in different documents.

use super::{Catalog, Finding, Game, Plan, Problem, RecordFacts, RecordNo};
use crate::model::{HandId, Header};
use crate::rules::riichi::chain;
use crate::violation::Violation;

/// What is wrong between the documents of each game.
pub fn check<C: Catalog>(catalog: &C, plan: &Plan) -> Result<Vec<Finding>, C::Error> {
    let may_go_on =
        |a: &Game, b: &Game| may_go_on(catalog, plan.members(a), plan.members(b)).unwrap_or(false);
    let mut findings = Vec::new();
    for games in plan.games.chunk_by(may_go_on) {
        // Most games are one document, whose own check has seen all their hands.
        if matches!(games, [game] if game.is_tziakcha() || plan.members(game).len() == 1) {
            continue;
        }
        let mut run = Run::default();
        for game in games {
            let next = Run::load(catalog, plan.members(game))?;
            if !run.goes_on_with(&next) {
                std::mem::take(&mut run).check(&mut findings);
            }
            run.append(next);
        }
        run.check(&mut findings);
    }
    Ok(findings)
}

/// Whether the documents `after` could be more of the game `before`.
fn may_go_on<C: Catalog>(catalog: &C, before: &[RecordNo], after: &[RecordNo]) -> Option<bool> {
    let (last, first) = (catalog.summary(*before.last()?), catalog.summary(*after.first()?));
    let (before, after) = (last.log()?, first.log()?);
    // A file of one hand a line may repeat the standings in each.
    let is_new_game = before.is_finished && after.span.first == Some(HandId::default()) && last.hands > 1;
    Some(last.file == first.file && before.table == after.table && !is_new_game)
}

/// Documents that hold the hands of one game, in the order of their file.
#[derive(Default)]
struct Run {
    documents: Vec<(RecordNo, RecordFacts)>,
    links: Vec<chain::Link>,
    /// A digest of each document's deals, and its first hand.
    contents: Vec<(u64, Option<chain::Link>)>,
    /// Whether the last has final standings.
    is_finished: bool,
}

impl Run {
    fn load<C: Catalog>(catalog: &C, members: &[RecordNo]) -> Result<Self, C::Error> {
        let mut run = Self::default();
        for &number in members {
            let facts = catalog.facts(number)?;
            run.links.extend(&facts.links);
            run.is_finished = catalog.summary(number).log().is_some_and(|log| log.is_finished);
            run.contents.push((catalog.summary(number).content, facts.links.first().copied()));
            run.documents.push((number, facts));
        }
        Ok(run)
    }

    /// A hand out of order starts a further game, but its scores show where it belongs.
    fn goes_on_with(&self, next: &Self) -> bool {
        let is_saved_again = next.contents.iter().any(|content| latest(&self.contents).contains(content));
        !is_saved_again && chain::is_one_game(latest(&self.links), &next.links)
    }

    fn append(&mut self, other: Self) {
        self.documents.extend(other.documents);
        self.links.extend(other.links);
        self.contents.extend(other.contents);
        self.is_finished = other.is_finished;
    }

    fn check(self, findings: &mut Vec<Finding>) {
        let [(_, first), _, ..] = &self.documents[..] else { return };
        let header = Header { names: first.names.clone(), ..Header::default() };
        let homes: Vec<_> =
            self.documents.iter().flat_map(|home| home.1.links.iter().map(move |_| home)).collect();
        for (index, fault) in chain::check(&self.links, &header, self.is_finished) {
            let ((record, facts), hand) = (homes[index], Some(self.links[index].start.id));
            let is_known = facts.violations.iter().any(|row| (row.code, row.hand) == (fault.code, hand));
            if !is_known {
                let violation = Violation {
                    code: fault.code,
                    hand,
                    location: facts.location.clone(),
                    message: fault.message,
                };
                findings.push(Finding { record: *record, problem: Problem::Prebuilt(violation.into()) });
            }
        }
    }
}

/// As many as any game has hands, so that the work stays linear in a file that pretends to be one game.
fn latest<T>(items: &[T]) -> &[T] {
    &items[items.len().saturating_sub(64)..]
}
