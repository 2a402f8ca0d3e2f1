//! Gathers records into games, wherever their files lie. It works on small cards, so that a million
//! records fit in memory, and loads a record only to name a game, to word a finding or to write it.

mod card;
mod containers;
mod facts;
mod findings;
mod names;
mod tenhou;
mod tziakcha;

use std::borrow::Cow;
use std::ops::Range;

pub use card::{Card, Link, digest, digest_of_deal};
pub use containers::{Part, parts};
pub use facts::RecordFacts;
pub use findings::{Finding, Problem};
pub use names::name_key;

/// A record's place in path order.
pub type RecordNo = u32;

/// The records of a run.
pub trait Catalog: Sync {
    type Error: Send;

    fn cards(&self) -> &[Card];
    fn facts(&self, number: RecordNo) -> Result<Cow<'_, RecordFacts>, Self::Error>;
    /// The record's file, as the user would name it.
    fn file(&self, number: RecordNo) -> Cow<'_, str>;
    /// The same file's path below its input, with `/`.
    fn path_below_input(&self, number: RecordNo) -> Cow<'_, str>;

    fn card(&self, number: RecordNo) -> &Card {
        &self.cards()[number as usize]
    }
}

pub struct Game {
    pub name: Box<str>,
    named_after: NamedAfter,
    /// Its first record in path order.
    first: RecordNo,
    members: Range<u32>,
}

#[derive(Clone, Copy)]
enum NamedAfter {
    /// The game id that this record gives, or else its own id.
    Record(RecordNo),
    /// The file, and which of its games it is, from 1.
    File { ordinal: u32, is_last: bool },
}

impl Game {
    pub const fn is_whole_file(&self) -> bool {
        matches!(self.named_after, NamedAfter::File { ordinal: 1, is_last: true })
    }

    pub const fn is_tziakcha(&self) -> bool {
        matches!(self.named_after, NamedAfter::Record(_))
    }
}

#[derive(Default)]
pub struct Plan {
    /// In path order of their first records.
    pub games: Vec<Game>,
    pub findings: Vec<Finding>,
    members: Vec<RecordNo>,
    /// For each record, the `first` of its game.
    homes: Vec<Option<RecordNo>>,
}

impl Plan {
    /// Its games have no names yet.
    pub fn new(cards: &[Card]) -> Self {
        let mut plan = Self { homes: vec![None; cards.len()], ..Self::default() };
        tenhou::group(cards, &mut plan);
        tziakcha::group(cards, &mut plan);
        plan.games.sort_unstable_by_key(|game| game.first);
        plan
    }

    /// The records to write, in the order of play.
    pub fn members(&self, game: &Game) -> &[RecordNo] {
        &self.members[game.members.start as usize..game.members.end as usize]
    }

    pub fn hands(&self, game: &Game, cards: &[Card]) -> u64 {
        self.members(game).iter().map(|&number| u64::from(cards[number as usize].hands)).sum()
    }

    fn game_of(&self, number: RecordNo) -> Option<&Game> {
        let first = self.homes[number as usize]?;
        self.games.binary_search_by_key(&first, |game| game.first).ok().map(|place| &self.games[place])
    }

    /// `all` has the broken and the dropped records too.
    fn add_game(&mut self, all: &[RecordNo], members: &[RecordNo], named_after: NamedAfter) {
        let Some(&first) = all.iter().min() else { return };
        all.iter().for_each(|&number| self.homes[number as usize] = Some(first));
        let start = self.members.len() as u32;
        self.members.extend(members);
        self.games.push(Game {
            name: Box::default(),
            named_after,
            first,
            members: start..self.members.len() as u32,
        });
    }

    fn find(&mut self, record: RecordNo, problem: Problem) {
        self.findings.push(Finding { record, problem });
    }
}
