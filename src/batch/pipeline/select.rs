//! Applies a selection to a run's games.

use super::archive::Archive;
use super::workers::Workers;
use crate::batch::error::{Error, Result};
use crate::group::{Catalog, EarlierNames, Game, Inventory, Plan, Selection};

/// So many games are one piece of work for a thread.
const GAMES_AT_ONCE: usize = 256;

/// Marks the games that it leaves out. It is an error if that is all of them.
pub fn apply(selection: &Selection, plan: &mut Plan, archive: &Archive, workers: Workers) -> Result<()> {
    // Users know a game by the name that it has in a new folder, which may have a hash.
    let wanted: Vec<_> = plan.games.iter().map(|game| game.name.clone()).collect();
    plan.settle_names(archive, &EarlierNames::default())?;
    let result = mark(selection, plan, archive, workers);
    plan.games.iter_mut().zip(wanted).for_each(|(game, name)| game.name = name);
    result
}

fn mark(selection: &Selection, plan: &mut Plan, archive: &Archive, workers: Workers) -> Result<()> {
    let picks = |game: &Game| {
        let mut records: Vec<_> =
            plan.facts(game, archive)?.into_iter().map(|facts| (facts, game.name.to_string())).collect();
        // A copy may have the name or the date that was asked for.
        for &copy in plan.copies(game) {
            records.push((archive.facts(copy)?, Archive::stem(&archive.path_below_input(copy)).to_owned()));
        }
        Ok(selection.picks(&records.iter().map(|(facts, name)| facts.labels(name)).collect::<Vec<_>>()))
    };
    let chunks: Vec<_> = plan.games.chunks(GAMES_AT_ONCE).collect();
    let picked = workers.map(&chunks, |games| games.iter().map(picks).collect::<Result<Vec<_>>>())?.concat();
    if picked.contains(&true) {
        plan.games.iter_mut().zip(picked).for_each(|(game, is_picked)| game.is_selected = is_picked);
        return Ok(());
    }
    let mut inventory = Inventory::default();
    for game in &plan.games {
        workers.keep_going()?;
        plan.facts(game, archive)?.iter().for_each(|record| inventory.add(&record.labels(&game.name)));
    }
    Err(Error::NothingSelected(inventory.explain(selection)))
}
