//! Gathers the records of logs into games. A file may hold one hand a line or one game a line, a game may be
//! a folder of one-hand files, and it may have been saved twice.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::summary::LogSlot;
use super::{Catalog, NamedAfter, Plan, Problem, RecordNo, RecordSummary, digest};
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

pub fn group<C: Catalog>(catalog: &C, plan: &mut Plan) {
    let summaries = catalog.summaries();
    // Copies go first, as they would make a join ambiguous. A joined game may then be a copy itself.
    let games = without_copies(within_files(summaries), summaries, plan);
    let games = without_copies(join_one_hand_files(games, catalog), summaries, plan);
    for Gathered { members, copies, ordinal, .. } in games {
        let first = plan.add_game(&members, &members, NamedAfter::File { ordinal });
        copies.into_iter().for_each(|copy| plan.game_starts[copy as usize] = first);
    }
}

/// A document joins the one before it while the table is the same, and the game goes on.
fn within_files(summaries: &[RecordSummary]) -> Vec<Gathered> {
    let mut games: Vec<Gathered> = Vec::new();
    // The file and the table of the last game, and its last hand.
    let mut open: Option<(u32, u64, Option<HandId>)> = None;
    for (number, summary) in (0..).zip(summaries) {
        let Some(&LogSlot { table, span, is_finished, .. }) = summary.log() else { continue };
        let in_this_file = open.filter(|&(file, ..)| file == summary.file).zip(games.last_mut());
        let last = match in_this_file {
            Some(((_, its_table, last), game))
                if its_table == table
                    && !game.is_finished
                    && span.first.is_none_or(|first| Some(first) > last) =>
            {
                game.members.push(number);
                game.is_finished = is_finished;
                span.last.or(last)
            }
            earlier => {
                let ordinal = earlier.map_or(1, |(_, game)| game.ordinal + 1);
                games.push(Gathered { members: vec![number], copies: Vec::new(), ordinal, is_finished });
                span.last
            }
        };
        open = Some((summary.file, table, last));
    }
    games
}

/// Of games with the same hands it keeps the first that has final standings, or else the first.
fn without_copies(mut games: Vec<Gathered>, summaries: &[RecordSummary], plan: &mut Plan) -> Vec<Gathered> {
    let mut keepers = HashMap::<u64, usize>::new();
    for is_finished in [true, false] {
        for place in 0..games.len() {
            let records = || games[place].members.iter().map(|&number| &summaries[number as usize]);
            if games[place].is_finished != is_finished || records().all(|record| record.hands == 0) {
                continue;
            }
            let content = records().map(|record| record.content).fold(0, u64::wrapping_add);
            let keeper = *keepers.entry(content).or_insert(place);
            if keeper != place {
                plan.find(games[place].members[0], Problem::Duplicate(games[keeper].members[0]));
                let Gathered { members, copies, .. } = &mut games[place];
                let records = [std::mem::take(members), std::mem::take(copies)].concat();
                games[keeper].copies.extend(records);
            }
        }
    }
    games.retain(|game| !game.members.is_empty());
    games
}

/// Joins files of one folder that each hold one hand, where one starts with just what another leaves. The
/// files' names do not matter. Where two hands could follow one, or one could follow two, none is joined.
fn join_one_hand_files<C: Catalog>(mut games: Vec<Gathered>, catalog: &C) -> Vec<Gathered> {
    let is_alone = |number: RecordNo| {
        let in_same_file = |other: Option<RecordNo>| {
            let other = other.and_then(|other| catalog.summaries().get(other as usize));
            other.is_some_and(|other| other.file == catalog.summary(number).file)
        };
        !in_same_file(number.checked_sub(1)) && !in_same_file(number.checked_add(1))
    };
    // For each state of a table in a folder: the game that starts with it, and the one that leaves it.
    let mut ends = [HashMap::<u64, Option<usize>>::new(), HashMap::new()];
    for (place, game) in games.iter().enumerate() {
        let &[number] = &game.members[..] else { continue };
        let Some(states) =
            catalog.summary(number).log().and_then(|log| log.states).filter(|_| is_alone(number))
        else {
            continue;
        };
        let file = catalog.file_name(number);
        let folder = &file[..file.rfind(['/', std::path::MAIN_SEPARATOR]).unwrap_or(0)];
        for (games_by_state, state) in ends.iter_mut().zip(states) {
            match games_by_state.entry(digest(&(folder, state))) {
                Entry::Vacant(entry) => _ = entry.insert(Some(place)),
                Entry::Occupied(mut entry) => _ = entry.insert(None),
            }
        }
    }
    let [starting, leaving] = &ends;
    let pair = |(state, &before): (&u64, &Option<usize>)| before.zip(*starting.get(state)?);
    let mut followers: HashMap<usize, usize> = leaving.iter().filter_map(pair).collect();
    // Each hand is later than the one before it, so following them comes to an end.
    let mut heads: Vec<_> = followers.keys().copied().collect();
    heads.sort_unstable_by_key(|&place| {
        catalog.summary(games[place].members[0]).log().map(|log| log.span.first)
    });
    for head in heads {
        let mut last = head;
        while let Some(next) = followers.remove(&last).filter(|&next| next != head) {
            let Gathered { members, copies, is_finished, .. } = &mut games[next];
            let (members, copies, is_finished) =
                (std::mem::take(members), std::mem::take(copies), *is_finished);
            games[head].members.extend(members);
            games[head].copies.extend(copies);
            (games[head].is_finished, last) = (is_finished, next);
        }
    }
    games.retain(|game| !game.members.is_empty());
    games
}
