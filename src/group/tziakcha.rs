//! Gathers tziakcha hands into games, and finds duplicates, conflicts and gaps.

use std::collections::HashMap;

use super::card::Place;
use super::{Card, NamedAfter, Plan, Problem, RecordNo};

/// A tziakcha record while it is being grouped.
#[derive(Clone, Copy)]
struct Entry<'a> {
    number: RecordNo,
    card: &'a Card,
    place: &'a Place,
    /// The record that is written in its place.
    loses_to: Option<RecordNo>,
}

impl Entry<'_> {
    fn is_kept(&self) -> bool {
        self.card.hands > 0 && self.loses_to.is_none()
    }

    fn is_same_hand(&self, other: &Self) -> bool {
        let (game, other_game) = (self.place.game, other.place.game);
        self.card.content == other.card.content
            && (game == other_game || self.place.is_bare() || other.place.is_bare())
    }

    fn lose_to(&mut self, keeper: &Self, conflict: fn(RecordNo) -> Problem, plan: &mut Plan) {
        self.loses_to = Some(keeper.number);
        plan.find(
            self.number,
            if self.is_same_hand(keeper) { Problem::Duplicate } else { conflict }(keeper.number),
        );
    }
}

pub fn group(cards: &[Card], plan: &mut Plan) {
    let entry = |(number, card)| Some(Entry { number, card, place: Card::place(card)?, loses_to: None });
    let mut entries: Vec<_> = (0..).zip(cards).filter_map(entry).collect();
    settle_ids(&mut entries, plan);
    settle_bare_copies(&mut entries, plan);

    // A bare step that lost has no game of its own: it is shown with the one that it lost to.
    let strays: Vec<_> =
        entries.extract_if(.., |entry| entry.place.is_bare() && entry.loses_to.is_some()).collect();
    entries.sort_unstable_by_key(|&Entry { place, number, .. }| {
        let (company, started) = if place.is_bare() { (place.company, place.started) } else { (0, 0) };
        (place.game, company, started, place.round, number)
    });
    for game in entries.chunk_by_mut(|earlier, later| continues(earlier.place, later.place)) {
        add_game(game, plan);
    }
    for stray in strays {
        plan.homes[stray.number as usize] = stray.loses_to.and_then(|keeper| plan.homes[keeper as usize]);
    }
}

fn continues(earlier: &Place, later: &Place) -> bool {
    let is_same_hand = (later.round, later.started) == (earlier.round, earlier.started) && later.started != 0;
    later.game == earlier.game
        && (!later.is_bare()
            || (later.founders == earlier.founders && (later.round > earlier.round || is_same_hand)))
}

fn settle_ids(entries: &mut [Entry], plan: &mut Plan) {
    entries.sort_unstable_by_key(|entry| (entry.place.id, entry.number));
    for same_id in entries.chunk_by_mut(|a, b| a.place.id == b.place.id).filter(|run| run.len() > 1) {
        let Some(&first) = same_id.iter().find(|entry| entry.is_kept()) else { continue };
        // Of two copies, the one that names its game is worth more.
        let with_game = same_id
            .iter()
            .find(|entry| entry.is_kept() && !entry.place.is_bare() && entry.is_same_hand(&first));
        let keeper = with_game.copied().unwrap_or(first);
        for other in same_id.iter_mut().filter(|entry| entry.is_kept() && entry.number != keeper.number) {
            other.lose_to(&keeper, Problem::IdConflict, plan);
        }
    }
}

/// A bare step's id is only its file's name, so a renamed copy has to be known by its content.
fn settle_bare_copies(entries: &mut [Entry], plan: &mut Plan) {
    let bare = entries.iter().filter(|entry| entry.is_kept() && entry.place.is_bare());
    let mut keepers: HashMap<u64, (bool, RecordNo)> =
        bare.map(|entry| (entry.card.content, (true, RecordNo::MAX))).collect();
    if keepers.is_empty() {
        return;
    }
    for entry in entries.iter().filter(|entry| entry.is_kept()) {
        keepers
            .entry(entry.card.content)
            .and_modify(|best| *best = (entry.place.is_bare(), entry.number).min(*best));
    }
    for entry in entries.iter_mut().filter(|entry| entry.is_kept() && entry.place.is_bare()) {
        if let Some(&(_, keeper)) =
            keepers.get(&entry.card.content).filter(|(_, keeper)| *keeper != entry.number)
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
            Some(keeper) if keeper.place.round == entry.place.round => {
                entry.lose_to(keeper, Problem::HandConflict, plan)
            }
            _ => kept.push(*entry),
        }
    }
    for pair in kept.windows(2) {
        let (before, after) = (pair[0].place, pair[1].place);
        if before.round / 4 == after.round / 4 && !before.shares_container(after) {
            plan.find(pair[1].number, Problem::PlayersChanged(pair[0].number));
        }
        let (left, found) = (before.scores[1], after.scores[0]);
        if before.round + 1 == after.round
            && before.company == after.company
            && left != 0
            && found != 0
            && left != found
        {
            plan.find(pair[1].number, Problem::ScoreChain(pair[0].number));
        }
    }
    if let (Some(first), Some(last)) = (kept.first(), game.last()) {
        // A broken hand has its own row, so it does not count as missing.
        let present = game.iter().fold(0_u16, |rounds, entry| rounds | 1 << entry.place.round);
        let rounds = !present & ((1 << last.place.round) - 1);
        let after = last.place.has_next.then_some(last.place.round);
        if rounds != 0 || after.is_some() {
            plan.find(first.number, Problem::HandsMissing { rounds, after });
        }
    }
    let numbers = |entries: &[Entry]| entries.iter().map(|entry| entry.number).collect::<Vec<_>>();
    plan.add_game(&numbers(game), &numbers(&kept), NamedAfter::Record(game[0].number));
}
