//! Gathers the records of logs into games. A file may hold one hand a line or one game a line, a game may be
//! a folder of one-hand files, and it may have been saved twice.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::num::NonZeroU64;

use super::summary::{LogSlot, LoneHand};
use super::{Catalog, Finding, NamedAfter, Plan, Problem, RecordNo, RecordSummary, digest};
use crate::model::HandId;

/// A game while it is being gathered.
struct Gathered {
    /// In the order of play.
    members: Vec<RecordNo>,
    /// The records of copies, which are not written.
    copies: Vec<RecordNo>,
    /// Which of its first file's games it is, from 1.
    ordinal: u32,
    is_finished: bool,
}

impl Gathered {
    fn summaries<'a>(&self, catalog: &'a impl Catalog) -> impl Iterator<Item = &'a RecordSummary> {
        self.members.iter().map(|&number| catalog.summary(number))
    }

    fn has_violations(&self, catalog: &impl Catalog) -> bool {
        self.summaries(catalog).any(|record| record.has_violations)
    }

    /// `None` if it has no sound hand.
    fn content(&self, catalog: &impl Catalog) -> Option<u64> {
        let records = self.summaries(catalog).filter(|record| record.hands > 0);
        records.map(|record| record.content).reduce(u64::wrapping_add)
    }

    /// A digest of its first sound hand.
    fn opening(&self, catalog: &impl Catalog) -> Option<NonZeroU64> {
        self.summaries(catalog).find_map(|record| record.log()?.opening)
    }

    fn hands<C: Catalog>(&self, catalog: &C) -> Result<HashSet<u64>, C::Error> {
        let mut hands = HashSet::new();
        for &number in &self.members {
            hands.extend(catalog.facts(number)?.hand_digests);
        }
        Ok(hands)
    }

    /// What its hand starts with and leaves, if it is a file of one hand.
    fn lone_hand(&self, catalog: &impl Catalog) -> Option<LoneHand> {
        let &[number] = &self.members[..] else { return None };
        let summary = catalog.summary(number);
        let neighbours = [number.checked_sub(1), number.checked_add(1)].into_iter().flatten();
        let mut neighbours = neighbours.filter_map(|other| catalog.summaries().get(other as usize));
        summary.log()?.lone_hand.filter(|_| neighbours.all(|other| other.file != summary.file))
    }

    fn folder(&self, catalog: &impl Catalog) -> u64 {
        digest(&catalog.folder_name(self.members[0]))
    }
}

pub fn group<C: Catalog>(catalog: &C, plan: &mut Plan) -> Result<(), C::Error> {
    let mut games = within_files(catalog.summaries());
    // A copy in the same folder would make a join ambiguous, and a joined game may be a copy itself.
    drop_copies(&mut games, catalog, plan, |game| game.lone_hand(catalog).map(|_| game.folder(catalog)));
    join_one_hand_files(&mut games, catalog);
    drop_copies(&mut games, catalog, plan, |_| Some(0));
    drop_damaged_copies(&mut games, catalog, plan)?;
    name_final_keepers(plan);
    for Gathered { members, copies, ordinal, .. } in games {
        plan.add_game(&members, &members, &copies, NamedAfter::File { ordinal });
    }
    Ok(())
}

/// The game that the last document belongs to.
#[derive(Clone, Copy)]
struct OpenGame {
    file: u32,
    table: u64,
    last_hand: Option<HandId>,
}

impl OpenGame {
    fn goes_on_with(self, log: &LogSlot) -> bool {
        self.table == log.table && log.span.first.is_none_or(|first| Some(first) > self.last_hand)
    }
}

/// A document joins the one before it while the table is the same, and the game goes on.
fn within_files(summaries: &[RecordSummary]) -> Vec<Gathered> {
    let mut games: Vec<Gathered> = Vec::new();
    let mut open: Option<OpenGame> = None;
    for (number, summary) in (0..).zip(summaries) {
        let Some(log) = summary.log() else { continue };
        let in_this_file = open.filter(|open| open.file == summary.file).zip(games.last_mut());
        let mut last_hand = log.span.last;
        match in_this_file {
            Some((open, game)) if !game.is_finished && open.goes_on_with(log) => {
                game.members.push(number);
                (game.is_finished, last_hand) = (log.is_finished, last_hand.or(open.last_hand));
            }
            earlier => {
                let ordinal = earlier.map_or(1, |(_, game)| game.ordinal + 1);
                games.push(Gathered {
                    members: vec![number],
                    copies: Vec::new(),
                    ordinal,
                    is_finished: log.is_finished,
                });
            }
        }
        open = Some(OpenGame { file: summary.file, table: log.table, last_hand });
    }
    games
}

/// Makes the game at `copy` a copy of the one at `keeper`, and leaves it without members.
fn lose_to(games: &mut [Gathered], copy: usize, keeper: usize, plan: &mut Plan) {
    plan.find(games[copy].members[0], Problem::Duplicate(games[keeper].members[0]));
    let Gathered { members, copies, .. } = &mut games[copy];
    let records = [std::mem::take(members), std::mem::take(copies)].concat();
    games[keeper].copies.extend(records);
}

/// A game that was kept at first may be a copy itself. The rows of its copies name the one that is converted.
fn name_final_keepers(plan: &mut Plan) {
    let lost_to = |finding: &Finding| match finding.problem {
        Problem::Duplicate(keeper) => Some((finding.record, keeper)),
        _ => None,
    };
    let keepers: HashMap<_, _> = plan.findings.iter().filter_map(lost_to).collect();
    for finding in &mut plan.findings {
        while let Problem::Duplicate(keeper) = &mut finding.problem
            && let Some(&next) = keepers.get(keeper)
        {
            *keeper = next;
        }
    }
}

/// Of games with the same hands and the same `scope` it keeps one: with final standings if there is such a
/// one, then with its flowers, then without violations, then the first.
fn drop_copies(
    games: &mut Vec<Gathered>,
    catalog: &impl Catalog,
    plan: &mut Plan,
    scope: impl Fn(&Gathered) -> Option<u64>,
) {
    let rank = |(place, game): (usize, &Gathered)| {
        let has_flowers =
            game.summaries(catalog).all(|record| record.log().is_some_and(|log| log.has_flowers));
        let flaws = [!game.is_finished, !has_flowers, game.has_violations(catalog)];
        Some(((scope(game)?, game.content(catalog)?), flaws, place))
    };
    let mut ranked: Vec<_> = games.iter().enumerate().filter_map(rank).collect();
    ranked.sort_unstable();
    for same in ranked.chunk_by(|a, b| a.0 == b.0) {
        same[1..].iter().for_each(|copy| lose_to(games, copy.2, same[0].2, plan));
    }
    games.retain(|game| !game.members.is_empty());
}

/// A download that was cut off, or has a broken hand, is a copy of the longest game that opens in the same
/// way, if that has all of its hands.
fn drop_damaged_copies<C: Catalog>(
    games: &mut Vec<Gathered>,
    catalog: &C,
    plan: &mut Plan,
) -> Result<(), C::Error> {
    let rank = |(place, game): (usize, &Gathered)| {
        let hands = catalog.hand_count(&game.members);
        Some((game.opening(catalog)?, Reverse(hands), place))
    };
    let mut ranked: Vec<_> = games.iter().enumerate().filter_map(rank).collect();
    ranked.sort_unstable();
    for same_opening in ranked.chunk_by(|a, b| a.0 == b.0).filter(|same| same.len() > 1) {
        let longest = same_opening[0].2;
        let all_hands = games[longest].hands(catalog)?;
        for &(.., place) in &same_opening[1..] {
            if games[place].has_violations(catalog) && games[place].hands(catalog)?.is_subset(&all_hands) {
                lose_to(games, place, longest, plan);
            }
        }
    }
    games.retain(|game| !game.members.is_empty());
    Ok(())
}

/// For each state of a table in a folder, the one game that has it; `None` where several do.
#[derive(Default)]
struct ByState(HashMap<(u64, NonZeroU64), Option<usize>>);

impl ByState {
    fn add(&mut self, folder: u64, state: NonZeroU64, place: usize) {
        self.0.entry((folder, state)).and_modify(|only| *only = None).or_insert(Some(place));
    }

    /// Each game that leaves a state, with the one that starts with it.
    fn followed_by<'a>(&'a self, starting: &'a Self) -> impl Iterator<Item = (usize, usize)> {
        self.0.iter().filter_map(|(state, before)| before.zip(*starting.0.get(state)?))
    }
}

/// Joins files of one folder that each hold one hand, where one starts with just what another leaves. The
/// files' names do not matter. Where two hands could follow one, or one could follow two, none is joined.
fn join_one_hand_files(games: &mut Vec<Gathered>, catalog: &impl Catalog) {
    let [mut starting, mut leaving, mut unscored] = [(); 3].map(|()| ByState::default());
    for (place, game) in games.iter().enumerate() {
        let Some(hand) = game.lone_hand(catalog) else { continue };
        let folder = game.folder(catalog);
        starting.add(folder, hand.start, place);
        hand.next.into_iter().for_each(|state| leaving.add(folder, state, place));
        hand.next_unscored.into_iter().for_each(|state| unscored.add(folder, state, place));
    }
    let mut followers: HashMap<_, _> = leaving.followed_by(&starting).collect();
    let mut is_follower: HashSet<_> = followers.values().copied().collect();
    for (before, after) in unscored.followed_by(&starting) {
        if !followers.contains_key(&before) && is_follower.insert(after) {
            followers.insert(before, after);
        }
    }
    for &head in followers.keys().filter(|place| !is_follower.contains(place)) {
        // No hand has two before it, so a walk from one that has none comes to an end.
        for &next in std::iter::successors(followers.get(&head), |last| followers.get(last)) {
            let Gathered { members, copies, is_finished, .. } = &mut games[next];
            let (members, copies, is_finished) =
                (std::mem::take(members), std::mem::take(copies), *is_finished);
            games[head].members.extend(members);
            games[head].copies.extend(copies);
            games[head].is_finished = is_finished;
        }
    }
    games.retain(|game| !game.members.is_empty());
}
