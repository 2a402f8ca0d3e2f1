//! Gathers tziakcha hands into games, and finds duplicates, conflicts and gaps.

use std::collections::HashMap;

use super::summary::GameSlot;
use super::{NamedAfter, Plan, Problem, RecordNo, RecordSummary};

/// A tziakcha record while it is being grouped.
#[derive(Clone, Copy)]
struct Entry<'a> {
    number: RecordNo,
    summary: &'a RecordSummary,
    slot: &'a GameSlot,
    /// The record that is written in its place.
    loses_to: Option<RecordNo>,
}

impl Entry<'_> {
    fn is_kept(&self) -> bool {
        self.summary.hands > 0 && self.loses_to.is_none()
    }

    fn is_same_hand(&self, other: &Self) -> bool {
        let (game, other_game) = (self.slot.game, other.slot.game);
        self.summary.content == other.summary.content
            && (game == other_game || self.slot.is_bare() || other.slot.is_bare())
    }

    fn lose_to(&mut self, keeper: &Self, conflict: fn(RecordNo) -> Problem, plan: &mut Plan) {
        self.loses_to = Some(keeper.number);
        plan.find(
            self.number,
            if self.is_same_hand(keeper) { Problem::Duplicate } else { conflict }(keeper.number),
        );
    }
}

pub fn group(summaries: &[RecordSummary], plan: &mut Plan) {
    let entry = |(number, summary)| {
        Some(Entry { number, summary, slot: RecordSummary::slot(summary)?, loses_to: None })
    };
    let mut entries: Vec<_> = (0..).zip(summaries).filter_map(entry).collect();
    settle_ids(&mut entries, plan);
    settle_bare_copies(&mut entries, plan);

    // A bare step that lost has no game of its own: it is shown with the one that it lost to.
    let bare_copies: Vec<_> =
        entries.extract_if(.., |entry| entry.slot.is_bare() && entry.loses_to.is_some()).collect();
    entries.sort_unstable_by_key(|&Entry { slot, number, .. }| {
        let (player_set, started) = if slot.is_bare() { (slot.player_set, slot.started) } else { (0, 0) };
        (slot.game, player_set, started, slot.round, number)
    });
    for game in entries.chunk_by_mut(|earlier, later| continues(earlier.slot, later.slot)) {
        add_game(game, plan);
    }
    for copy in bare_copies {
        plan.game_starts[copy.number as usize] =
            copy.loses_to.and_then(|keeper| plan.game_starts[keeper as usize]);
    }
}

fn continues(earlier: &GameSlot, later: &GameSlot) -> bool {
    let is_same_hand = (later.round, later.started) == (earlier.round, earlier.started) && later.started != 0;
    later.game == earlier.game
        && (!later.is_bare()
            || (later.initial_seating == earlier.initial_seating
                && (later.round > earlier.round || is_same_hand)))
}

fn settle_ids(entries: &mut [Entry], plan: &mut Plan) {
    entries.sort_unstable_by_key(|entry| (entry.slot.id, entry.number));
    let is_shared = |run: &&mut [Entry]| run.len() > 1 && run[0].slot.id.is_some();
    for same_id in entries.chunk_by_mut(|a, b| a.slot.id == b.slot.id).filter(is_shared) {
        let Some(&first) = same_id.iter().find(|entry| entry.is_kept()) else { continue };
        // Of two copies, the one that names its game is worth more.
        let with_game = same_id
            .iter()
            .find(|entry| entry.is_kept() && !entry.slot.is_bare() && entry.is_same_hand(&first));
        let keeper = with_game.copied().unwrap_or(first);
        for other in same_id.iter_mut().filter(|entry| entry.is_kept() && entry.number != keeper.number) {
            other.lose_to(&keeper, Problem::IdConflict, plan);
        }
    }
}

/// A bare step's id is only its file's name, so a renamed copy has to be known by its content.
fn settle_bare_copies(entries: &mut [Entry], plan: &mut Plan) {
    let bare = entries.iter().filter(|entry| entry.is_kept() && entry.slot.is_bare());
    let mut keepers: HashMap<u64, (bool, RecordNo)> =
        bare.map(|entry| (entry.summary.content, (true, RecordNo::MAX))).collect();
    if keepers.is_empty() {
        return;
    }
    for entry in entries.iter().filter(|entry| entry.is_kept()) {
        keepers
            .entry(entry.summary.content)
            .and_modify(|best| *best = (entry.slot.is_bare(), entry.number).min(*best));
    }
    for entry in entries.iter_mut().filter(|entry| entry.is_kept() && entry.slot.is_bare()) {
        if let Some(&(_, keeper)) =
            keepers.get(&entry.summary.content).filter(|(_, keeper)| *keeper != entry.number)
        {
            entry.loses_to = Some(keeper);
            plan.find(entry.number, Problem::Duplicate(keeper));
        }
    }
}

/// `game` is sorted by round, then path.
fn add_game(game: &mut [Entry], plan: &mut Plan) {
    let mut kept: Vec<Entry> = Vec::with_capacity(game.len().min(16));
    for entry in game.iter_mut().filter(|entry| entry.is_kept()) {
        match kept.last() {
            Some(keeper) if keeper.slot.round == entry.slot.round => {
                entry.lose_to(keeper, Problem::HandConflict, plan)
            }
            _ => kept.push(*entry),
        }
    }
    for pair in kept.windows(2) {
        let (before, after) = (pair[0].slot, pair[1].slot);
        if before.round / 4 == after.round / 4 && !before.shares_container(after) {
            plan.find(pair[1].number, Problem::PlayersChanged(pair[0].number));
        }
        let scores_differ =
            before.scores.zip(after.scores).is_some_and(|([_, left], [found, _])| left != found);
        if before.round + 1 == after.round && before.player_set == after.player_set && scores_differ {
            plan.find(pair[1].number, Problem::ScoreChain(pair[0].number));
        }
    }
    if let (Some(first), Some(last)) = (kept.first(), game.last()) {
        // A broken hand has its own row, so it does not count as missing.
        let present = game.iter().fold(0_u16, |rounds, entry| rounds | 1 << entry.slot.round);
        let rounds = !present & ((1 << last.slot.round) - 1);
        let after = last.slot.has_next.then_some(last.slot.round);
        if rounds != 0 || after.is_some() {
            plan.find(first.number, Problem::HandsMissing { rounds, after });
        }
    }
    let numbers = |entries: &[Entry]| entries.iter().map(|entry| entry.number).collect::<Vec<_>>();
    plan.add_game(&numbers(game), &numbers(&kept), &[], NamedAfter::Record(game[0].number));
}
