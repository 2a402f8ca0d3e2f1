//! Names games so that no two share a path, and none takes the name of another game of an earlier run.

use std::collections::{HashMap, HashSet};

use super::safe_names::{name_key, safe_part, safe_path};
use super::{Catalog, Game, NamedAfter, Plan, containers, digest};
use crate::record::Origin;

/// Something in the output folder that only one game can have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Claim {
    /// A game's name, which is also its folder in `hands/`.
    Name(u64),
    /// A container's name: that of its game, and a suffix.
    Container(u64),
}

impl Claim {
    /// The claims of a game with that name, whose containers have those suffixes.
    pub fn all<'a>(name: &str, suffixes: impl IntoIterator<Item = &'a str>) -> Vec<Self> {
        let containers =
            suffixes.into_iter().map(|suffix| Self::Container(name_key(&[name, suffix].concat())));
        containers.chain([Self::Name(name_key(name))]).collect()
    }
}

/// What earlier runs mean for the names of this one. The default is that there were none.
#[derive(Default)]
pub struct EarlierNames {
    /// For games of the plan, by their places in it.
    pub games: HashMap<usize, EarlierName>,
    /// The claims that still stand, each with the number of its holder.
    pub claims: HashMap<Claim, usize>,
}

/// The name that a game had in an earlier run.
pub struct EarlierName {
    pub name: Box<str>,
    /// The number under which it holds its claims.
    pub holder: usize,
    /// Whether it keeps that name even if the one that it wants is free.
    pub is_kept: bool,
}

/// The ways to a name, in the order in which games may use them.
#[derive(Clone, Copy)]
enum Choice {
    Kept,
    Wanted,
    Earlier,
}

struct Namer<'a> {
    earlier: &'a EarlierNames,
    taken: HashSet<Claim>,
}

impl Namer<'_> {
    /// Gives the game that name if it is free.
    fn take<C: Catalog>(&mut self, plan: &Plan, catalog: &C, place: usize, name: &str) -> bool {
        let game = &plan.games[place];
        let parts = containers::parts(catalog.summaries(), game, plan.members(game));
        let claims = Claim::all(name, parts.iter().map(|part| part.suffix.as_str()));
        let own = self.earlier.games.get(&place).filter(|own| *own.name == *name).map(|own| own.holder);
        // A game that is left out or has no sound hand writes no file, so its name is in nobody's way.
        let writes = game.is_selected && catalog.hand_count(plan.members(game)) > 0;
        let is_held =
            |claim| writes && self.earlier.claims.get(claim).is_some_and(|&holder| Some(holder) != own);
        let is_free = claims.iter().all(|claim| !self.taken.contains(claim) && !is_held(claim));
        if is_free {
            self.taken.extend(claims);
        }
        is_free
    }
}

impl Plan {
    /// Whether the game would have `name`, or have it less a hash, if one of its copies were converted instead.
    pub fn is_name_of_a_copy<C: Catalog>(&self, game: &Game, name: &str, catalog: &C) -> bool {
        self.copies(game).iter().any(|&copy| {
            let after_file = safe_path(C::stem(&catalog.path_below_input(copy)));
            name.strip_prefix(&after_file).is_some_and(is_ordinal_and_hash)
        })
    }

    /// Replaces each wanted name that is not free: by the game's earlier name, or else by one with a hash.
    pub fn settle_names<C: Catalog>(&mut self, catalog: &C, earlier: &EarlierNames) -> Result<(), C::Error> {
        let mut namer = Namer { earlier, taken: HashSet::new() };
        let mut unnamed: Vec<_> = (0..self.games.len()).collect();
        for choice in [Choice::Kept, Choice::Wanted, Choice::Earlier] {
            unnamed.retain(|&place| {
                let before = earlier.games.get(&place);
                let name = match choice {
                    Choice::Kept => before.filter(|before| before.is_kept).map(|before| &before.name),
                    Choice::Wanted => Some(&self.games[place].name),
                    Choice::Earlier => before.map(|before| &before.name),
                };
                let Some(name) = name.filter(|name| namer.take(self, catalog, place, name)) else {
                    return true;
                };
                self.games[place].name = name.clone();
                false
            });
        }
        for place in unnamed {
            let game = &self.games[place];
            let (wanted, source) = wanted_name(catalog, game)?;
            let with_hash = |attempt: u32| {
                // The attempt alone would do, but many games may want one name.
                let salt = if attempt < 4 { 0 } else { game.first };
                format!("{wanted}-{:08x}", digest(&(&source, attempt, salt)) as u32)
            };
            let name = (0..).map(with_hash).find(|name| namer.take(self, catalog, place, name));
            self.games[place].name = name.unwrap_or(wanted).into();
        }
        Ok(())
    }
}

/// Whether it is what may follow a file's name in a game's: nothing, `-2`, `-02a8e2f6` or `-2-02a8e2f6`.
fn is_ordinal_and_hash(ending: &str) -> bool {
    let is_ordinal = |part: &str| part.parse::<u32>().is_ok();
    let is_hash = |part: &str| part.len() == 8 && u32::from_str_radix(part, 16).is_ok();
    match ending.split('-').collect::<Vec<_>>()[..] {
        [""] => true,
        ["", part] => is_ordinal(part) || is_hash(part),
        ["", ordinal, hash] => is_ordinal(ordinal) && is_hash(hash),
        _ => false,
    }
}

/// The name that the game has if it is free, and the text that a hash is taken of if it is not.
pub(super) fn wanted_name<C: Catalog>(catalog: &C, game: &Game) -> Result<(String, String), C::Error> {
    Ok(match game.named_after {
        NamedAfter::Record(number) => {
            let record = catalog.facts(number)?;
            let game =
                if let Origin::Tziakcha(sitting) = &record.origin { sitting.game.as_ref() } else { None };
            let id = game.unwrap_or(&record.id);
            (safe_part(id), id.clone())
        }
        NamedAfter::File { ordinal } => {
            let path = catalog.path_below_input(game.first);
            let name = safe_path(C::stem(&path));
            (if ordinal == 1 { name } else { format!("{name}-{ordinal}") }, path.into_owned())
        }
    })
}
