//! A run's games, as a sink gets them. A game is loaded only when the sink asks for its files.

use std::collections::BTreeMap;

use super::archive::Archive;
use super::identity::HandIdentity;
use super::workers::Workers;
use crate::batch::error::Result;
use crate::export::csv::IndexRow;
use crate::export::game::{Output, OutputFile, Rendered};
use crate::export::training::{self, Unfit};
use crate::group::{self, Catalog, Finding, Game, Plan, Problem, RecordNo, digest};
use crate::read::guard;

/// A wave's files wait in memory together. It ends with the game that reaches one of these.
const WAVE_HANDS: u64 = 1024;
const WAVE_GAMES: usize = 1024;

#[derive(Clone, Copy)]
pub struct Games<'a> {
    pub archive: &'a Archive<'a>,
    pub plan: &'a Plan,
    pub workers: Workers<'a>,
}

/// A game of the plan.
#[derive(Clone, Copy)]
pub struct PlannedGame<'a> {
    /// Its place in the plan.
    pub place: usize,
    game: &'a Game,
    members: &'a [RecordNo],
    archive: &'a Archive<'a>,
}

/// A game's files, and its rows of the index.
#[derive(Default)]
pub struct MadeGame {
    pub files: Vec<OutputFile>,
    pub index: Vec<IndexRow>,
    /// For each row, the record that it is from.
    pub records: Vec<RecordNo>,
    /// For each row, its hand.
    pub hands: Vec<HandIdentity>,
    /// Why there are no files, should paipu itself have failed on this game.
    pub findings: Vec<Finding>,
}

impl<'a> Games<'a> {
    /// In the order of the index.
    pub fn all(&self) -> impl Iterator<Item = PlannedGame<'a>> + use<'a> {
        self.with_broken().filter(|game| game.hand_count() > 0)
    }

    /// The same, and the games that have no sound hand.
    pub fn with_broken(&self) -> impl Iterator<Item = PlannedGame<'a>> + use<'a> {
        let Self { archive, plan, .. } = *self;
        let planned = move |(place, game)| PlannedGame { place, game, members: plan.members(game), archive };
        plan.games.iter().enumerate().map(planned).filter(|game| game.game.is_selected)
    }

    /// How many games are left out of the training data, for each reason.
    pub fn unfit_for_training(&self) -> Result<BTreeMap<Unfit, u64>> {
        let mut counts = BTreeMap::new();
        for wave in self.waves().filter(|_| self.archive.emit().has(Output::Training)) {
            let unfit = |game: &PlannedGame| {
                Ok(training::unfit(&self.plan.facts(game.game, self.archive)?.iter().collect::<Vec<_>>()))
            };
            self.workers
                .map(&wave, unfit)?
                .into_iter()
                .flatten()
                .for_each(|why| *counts.entry(why).or_default() += 1);
        }
        Ok(counts)
    }

    /// All games, so many at a time as are worth sharing among threads.
    pub fn waves(&self) -> impl Iterator<Item = Vec<PlannedGame<'a>>> + use<'a> {
        PlannedGame::waves(self.all())
    }
}

impl<'a> PlannedGame<'a> {
    /// Divides games as [`Games::waves`] does.
    pub fn waves(mut games: impl Iterator<Item = Self>) -> impl Iterator<Item = Vec<Self>> {
        std::iter::from_fn(move || {
            let (mut wave, mut hands) = (Vec::new(), 0);
            while wave.len() < WAVE_GAMES
                && hands < WAVE_HANDS
                && let Some(game) = games.next()
            {
                hands += game.hand_count();
                wave.push(game);
            }
            (!wave.is_empty()).then_some(wave)
        })
    }

    pub fn name(&self) -> &'a str {
        &self.game.name
    }

    /// Its records, in the order of play.
    pub const fn members(&self) -> &'a [RecordNo] {
        self.members
    }

    pub fn hand_count(&self) -> u64 {
        self.archive.hand_count(self.members)
    }

    /// The id that its records state for the game.
    pub fn stated_id(&self) -> Option<u64> {
        Some(self.archive.summary(*self.members.first()?).slot()?.game?.get())
    }

    /// Changes when any of its records does, or the name of a record's file.
    pub fn checksum(&self) -> u64 {
        let record = |&number| (self.archive.file_name(number), self.archive.checksum(number));
        digest(&self.members.iter().map(record).collect::<Vec<_>>())
    }

    pub fn hands(&self) -> Result<Vec<HandIdentity>> {
        let mut hands = Vec::new();
        for &number in self.members {
            hands.extend(self.archive.load(number)?.hands);
        }
        Ok(hands)
    }

    pub fn make(&self) -> Result<MadeGame> {
        let (mut made, mut members) = (MadeGame::default(), Vec::with_capacity(self.members.len()));
        for &number in self.members {
            let record = self.archive.load(number)?;
            made.records.extend(std::iter::repeat_n(number, record.hands.len()));
            made.hands.extend(record.hands);
            members.push((std::borrow::Cow::Owned(record.prepared), self.archive.file_name(number)));
        }
        let parts = group::parts(self.archive.summaries(), self.game, self.members);
        Ok(match guard(|| Rendered::new(self.name(), &parts, &members, self.archive.emit())) {
            Ok(Rendered { files, index }) => MadeGame { files, index, ..made },
            Err(violation) => {
                let finding =
                    |&record| Finding { record, problem: Problem::Prebuilt(violation.clone().into()) };
                MadeGame { findings: self.members.iter().map(finding).collect(), ..MadeGame::default() }
            }
        })
    }
}
