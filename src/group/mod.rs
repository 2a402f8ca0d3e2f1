//! Gathers records into games, wherever their files lie. It works on a small summary of each record, so
//! that a million fit in memory, and loads more only to name a game or to describe a finding.

mod chain;
mod containers;
mod facts;
mod findings;
mod names;
mod safe_names;
mod selection;
mod summary;
mod tenhou;
mod tziakcha;

use std::borrow::Cow;
use std::ops::Range;

pub use containers::{Part, parts};
pub use facts::RecordFacts;
pub use findings::{Finding, Problem};
pub use names::{Claim, EarlierName, EarlierNames};
pub use selection::{BadPeriod, Inventory, Labels, Period, Selection};
pub use summary::{RecordSummary, digest, digest_of_id, hand_digests};

/// A record's place in path order.
pub type RecordNo = u32;

/// The records of a run.
pub trait Catalog {
    /// Why a record could not be loaded.
    type Error;

    /// One for each record, in path order.
    fn summaries(&self) -> &[RecordSummary];
    fn facts(&self, number: RecordNo) -> Result<RecordFacts, Self::Error>;
    /// The record's file, as the user would name it.
    fn file_name(&self, number: RecordNo) -> Cow<'_, str>;
    /// The folder or the archive that the file lies in.
    fn folder_name(&self, number: RecordNo) -> Cow<'_, str>;
    /// The same file's path below its input, with `/`.
    fn path_below_input(&self, number: RecordNo) -> Cow<'_, str>;
    /// Such a path less its extensions.
    fn stem(path: &str) -> &str;

    fn summary(&self, number: RecordNo) -> &RecordSummary {
        &self.summaries()[number as usize]
    }

    /// How many sound hands those records have.
    fn hand_count(&self, numbers: &[RecordNo]) -> u64 {
        numbers.iter().map(|&number| u64::from(self.summary(number).hands)).sum()
    }
}

/// The records that were played at one table, one after the other.
pub struct Game {
    /// The name that it wants, until [`Plan::settle_names`] has given it a free one.
    pub name: Box<str>,
    named_after: NamedAfter,
    /// Its first record in path order.
    first: RecordNo,
    members: Range<u32>,
    /// The records of its copies follow the members up to here.
    copies_end: u32,
    /// One that the selection leaves out still has its name, so that names do not depend on the selection.
    pub is_selected: bool,
}

#[derive(Clone, Copy)]
enum NamedAfter {
    /// The game id that this record gives, or else its own id.
    Record(RecordNo),
    /// The file, and which of its games it is, from 1.
    File { ordinal: u32 },
}

impl Game {
    pub const fn is_tziakcha(&self) -> bool {
        matches!(self.named_after, NamedAfter::Record(_))
    }
}

/// All games of a run, and what is wrong between their records.
#[derive(Default)]
pub struct Plan {
    /// In path order of their first records.
    pub games: Vec<Game>,
    pub findings: Vec<Finding>,
    members: Vec<RecordNo>,
    /// Duplicates that get no rows, in order.
    unlisted: Vec<RecordNo>,
    /// For each record, the `first` of its game.
    game_starts: Vec<Option<RecordNo>>,
}

impl Plan {
    /// Its games have the names that they want, which several may share.
    pub fn new<C: Catalog>(catalog: &C) -> Result<Self, C::Error> {
        let summaries = catalog.summaries();
        let mut plan = Self { game_starts: vec![None; summaries.len()], ..Self::default() };
        tenhou::group(catalog, &mut plan)?;
        tziakcha::group(summaries, &mut plan);
        plan.limit_duplicate_rows(summaries);
        plan.games.sort_unstable_by_key(|game| game.first);
        for game in &mut plan.games {
            game.name = names::wanted_name(catalog, game)?.0.into();
        }
        let between_documents = chain::check(catalog, &plan)?;
        plan.findings.extend(between_documents);
        Ok(plan)
    }

    /// The records to write, in the order of play.
    pub fn members(&self, game: &Game) -> &[RecordNo] {
        &self.members[game.members.start as usize..game.members.end as usize]
    }

    /// The records of the logs that are left out as its copies.
    pub fn copies(&self, game: &Game) -> &[RecordNo] {
        &self.members[game.members.end as usize..game.copies_end as usize]
    }

    /// The facts of the game's records. One without a sound hand is known by its first record.
    pub fn facts<C: Catalog>(&self, game: &Game, catalog: &C) -> Result<Vec<RecordFacts>, C::Error> {
        let members = Some(self.members(game)).filter(|members| !members.is_empty());
        members.unwrap_or(&[game.first]).iter().map(|&number| catalog.facts(number)).collect()
    }

    pub fn game_of(&self, number: RecordNo) -> Option<&Game> {
        let first = self.game_starts[number as usize]?;
        self.games.binary_search_by_key(&first, |game| game.first).ok().map(|place| &self.games[place])
    }

    /// `all` has the broken and the dropped records too, but not the copies.
    fn add_game(
        &mut self,
        all: &[RecordNo],
        members: &[RecordNo],
        copies: &[RecordNo],
        named_after: NamedAfter,
    ) {
        let Some(&first) = all.iter().min() else { return };
        all.iter().chain(copies).for_each(|&number| self.game_starts[number as usize] = Some(first));
        let start = self.members.len() as u32;
        self.members.extend(members.iter().chain(copies));
        self.games.push(Game {
            name: Box::default(),
            named_after,
            first,
            is_selected: true,
            members: start..start + members.len() as u32,
            copies_end: self.members.len() as u32,
        });
    }

    fn find(&mut self, record: RecordNo, problem: Problem) {
        self.findings.push(Finding { record, problem });
    }
}
