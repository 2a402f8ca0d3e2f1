//! An output folder as the pipeline's sink.
//!
//! The order of its steps is what makes a kill harmless. The store has a file before the file is there, and
//! keeps the old version until the new one is in place. Without `--prune`, nothing is removed or shrunk
//! until all else is written.

use std::collections::BTreeMap;
use std::io::Write;

use super::disk::Disk;
use super::inputs::Coverage;
use super::matching::{self, Match};
use super::other_kinds::OtherKinds;
use super::sweep::{Holdings, Untidy};
use super::update::{Update, Updater};
use crate::batch::error::{Error, Result};
use crate::batch::options::ConvertOptions;
use crate::batch::out_dir::{Draft, INDEX, REPORT};
use crate::batch::pipeline::{Games, PlannedGame, Sink, Workers};
use crate::batch::store::{GameHeader, Store, StoredGame};
use crate::batch::summary::Summary;
use crate::export::csv::{self, IndexRow, ReportRow};
use crate::group::{EarlierNames, Finding, Selection};

/// So many stored games are swept in one transaction.
const SWEPT_AT_ONCE: usize = 1024;

pub struct FolderSink<'a> {
    disk: &'a Disk<'a>,
    store: &'a Store,
    coverage: &'a Coverage,
    options: &'a ConvertOptions,
    selection: Selection,
    is_selection_remembered: bool,
    /// The store's games as they are now. Those that it has dropped stay here.
    stored: Vec<GameHeader>,
    /// For each place of the plan.
    matches: Vec<Match>,
    is_written: Vec<bool>,
    /// By the places of their games.
    findings: BTreeMap<usize, Vec<Finding>>,
    /// `None` until they are needed, and again once a held file has been written.
    holdings: Option<Holdings>,
    other_kinds: OtherKinds,
    index: Draft,
    report: Draft,
    /// Only what concerns the folder.
    summary: Summary,
}

/// What a look at one game has found.
enum Look {
    UpToDate,
    Update(Box<Update>),
    /// paipu itself failed on it.
    Failed(Vec<Finding>),
}

/// A folder has one selection for good, so that none makes a game look gone.
fn selection_for(earlier: Option<Selection>, options: &ConvertOptions) -> Result<Selection> {
    let asked = options.selection.clone().sorted();
    match earlier {
        None => Ok(asked),
        Some(earlier) if asked == earlier || asked.is_everything() => Ok(earlier),
        Some(earlier) => Err(Error::OtherSelection(earlier.into())),
    }
}

impl<'a> FolderSink<'a> {
    pub fn new(
        disk: &'a Disk<'a>,
        store: &'a Store,
        coverage: &'a Coverage,
        options: &'a ConvertOptions,
    ) -> Result<Self> {
        let (mut index, mut report) = (disk.out.draft(INDEX)?, disk.out.draft(REPORT)?);
        index.write(|file| csv::start::<IndexRow>(file))?;
        report.write(|file| csv::start::<ReportRow>(file))?;
        let earlier_selection = store.selection()?;
        Ok(Self {
            disk,
            store,
            coverage,
            options,
            is_selection_remembered: earlier_selection.is_some(),
            selection: selection_for(earlier_selection, options)?,
            stored: Vec::new(),
            matches: Vec::new(),
            is_written: Vec::new(),
            findings: BTreeMap::new(),
            holdings: None,
            other_kinds: OtherKinds::default(),
            index,
            report,
            summary: Summary::default(),
        })
    }

    /// Puts both tables in place, and adds what concerns the folder to the pipeline's summary.
    pub fn finish(self, summary: Summary) -> Result<Summary> {
        let Self { disk, store, options, index, report, summary: mut own, .. } = self;
        let out = disk.out;
        // A run that has changed nothing writes nothing to the store, and so never waits for the disk.
        if disk.has_met_newer_file() || store.verified_at()?.is_none() {
            store.change(|change| change.set_verified_at(out.now()))?;
        }
        if options.prune {
            // Each of them is now in a remembered input, or has lost its outputs.
            store.change(|change| change.drop_old_sources())?;
        }
        // One that is open in a spreadsheet does not keep the other from being replaced.
        let tables = [(index, INDEX), (report, REPORT)];
        for aside in tables.map(|(draft, name)| store.replace_other_file(out, &draft.finish()?, name)) {
            own.put_aside.extend(aside?);
        }
        let Summary { unchanged_games, review_cuts, left_over, removed, put_aside, missing_inputs, .. } = own;
        Ok(Summary {
            unchanged_games,
            review_cuts,
            left_over,
            removed,
            put_aside,
            missing_inputs,
            remembered_inputs: self.coverage.remembered(),
            is_state_rebuilt: store.is_rebuilt,
            ..summary
        })
    }

    fn look_at(&self, game: &PlannedGame, updater: &Updater) -> Result<Look> {
        let Match { wanted_name, fingerprint, stored } = self.matches[game.place];
        let stored = stored.map(|place| &self.stored[place]);
        let earlier = stored.map(|old| self.store.files(old.id, &old.name)).transpose()?.unwrap_or_default();
        let is_same = stored.is_some_and(|old| old.fingerprint == Some(fingerprint)) && !updater.force;
        if is_same && earlier.iter().all(|file| !file.is_current || self.disk.is_intact(file)) {
            return Ok(Look::UpToDate);
        }
        let made = game.make()?;
        if !made.findings.is_empty() {
            return Ok(Look::Failed(made.findings));
        }
        let header = GameHeader {
            // A new game gets its id when it is saved.
            id: stored.map_or(0, |old| old.id),
            name: game.name().into(),
            wanted_name,
            stated_id: game.stated_id(),
            fingerprint: Some(fingerprint),
            suffixes: Box::default(),
            has_old_files: false,
        };
        Ok(Look::Update(updater.prepare(header, made, &earlier)?.into()))
    }

    /// Brings the files of these games up to date. Returns the games with a held file, and whether it wrote
    /// anything.
    fn update<'g>(
        &mut self,
        waves: impl Iterator<Item = Vec<PlannedGame<'g>>>,
        force: bool,
        workers: Workers,
    ) -> Result<(Vec<PlannedGame<'g>>, bool)> {
        let (disk, mut saved, mut held, mut has_written) = (self.disk, Vec::new(), Vec::new(), false);
        // One wave is written while the next is decided, as neither keeps all threads busy. The empty wave at
        // the end has the last one written.
        for wave in waves.chain([Vec::new()]) {
            has_written |= saved.iter().any(Update::writes_anything);
            let write = |update: &Update| update.write(disk, workers);
            let (aside, next) =
                workers.map_while(saved, write, || self.decide(&wave, force, &mut held, workers))?;
            self.summary.put_aside.extend(aside.into_iter().flatten());
            saved = next?;
        }
        Ok((held, has_written))
    }

    /// Decides about a wave of games, and saves the result in one transaction. Those with a held file join `held`.
    fn decide<'g>(
        &mut self,
        wave: &[PlannedGame<'g>],
        force: bool,
        held: &mut Vec<PlannedGame<'g>>,
        workers: Workers,
    ) -> Result<Vec<Update>> {
        let none = Holdings::default();
        let holdings = self.holdings.as_ref().unwrap_or(&none);
        let updater = Updater { disk: self.disk, holdings, prune: self.options.prune, force };
        let looks = workers.map(wave, |game| self.look_at(game, &updater))?;

        let mut updates = Vec::new();
        for (game, look) in wave.iter().zip(looks) {
            let findings = match look {
                Look::UpToDate => continue,
                Look::Failed(findings) => {
                    self.matches[game.place].stored = None;
                    findings
                }
                Look::Update(mut update) => {
                    self.note_header(game, &mut update.game.header);
                    self.is_written[game.place] |= update.writes_anything();
                    held.extend(update.is_held.then_some(*game));
                    let findings = std::mem::take(&mut update.findings);
                    updates.push(*update);
                    findings
                }
            };
            self.findings.remove(&game.place);
            self.findings.extend((!findings.is_empty()).then_some((game.place, findings)));
        }
        if !updates.is_empty() {
            self.store.change(|change| {
                change.set_verified_at(None)?;
                updates.iter().try_for_each(|update| {
                    change.save_game(&update.game)?;
                    change.save_index_rows(&update.game.header, &update.index)
                })
            })?;
        }
        Ok(updates)
    }

    /// Keeps `stored` as the store is about to be, and gives a new game its id.
    fn note_header(&mut self, game: &PlannedGame, header: &mut GameHeader) {
        if let Some(place) = self.matches[game.place].stored {
            self.stored[place] = header.clone();
        } else {
            header.id = self.stored.last().map_or(1, |last| last.id + 1);
            self.matches[game.place].stored = Some(self.stored.len());
            self.stored.push(header.clone());
        }
    }

    fn header(&self, game: &PlannedGame) -> Option<&GameHeader> {
        self.matches[game.place].stored.map(|place| &self.stored[place])
    }

    /// Only once all games are written.
    fn find_holdings(&mut self, games: &Games) -> Result<()> {
        if self.holdings.is_none() {
            let headers = games.all().filter_map(|game| self.header(&game));
            self.holdings = Some(Holdings::of(headers, self.store, games.workers)?);
        }
        Ok(())
    }

    /// The places of the stored games that are no game of the run.
    fn former_games<'g>(&self) -> Vec<(usize, Option<PlannedGame<'g>>)> {
        let mut is_former = vec![true; self.stored.len()];
        self.matches.iter().filter_map(|game| game.stored).for_each(|place| is_former[place] = false);
        (0..self.stored.len()).filter(|&place| is_former[place]).map(|place| (place, None)).collect()
    }

    /// Takes the places of stored games, each with the game of the run that has its name.
    fn sweep(&mut self, places: &[(usize, Option<PlannedGame>)], games: &Games) -> Result<()> {
        let workers = games.workers;
        for places in places.chunks(SWEPT_AT_ONCE) {
            let untidy = workers.map(places, |&(place, planned)| {
                let header = self.stored[place].clone();
                let files = self.store.files(header.id, &header.name)?;
                Ok(Untidy { stored: StoredGame { header, files }, planned })
            })?;
            if untidy.iter().any(|game| game.needs_holdings(self.options)) {
                self.find_holdings(games)?;
            }
            let none = Holdings::default();
            let holdings = self.holdings.as_ref().unwrap_or(&none);
            let swept = workers.map(&untidy, |game| {
                game.sweep(self.disk, holdings, &self.other_kinds, self.options, workers)
            })?;
            self.store.change(|change| {
                for (before, after) in untidy.iter().zip(&swept) {
                    if before.planned.is_none() && after.game.files.is_empty() {
                        change.drop_game(after.game.header.id)?;
                    } else if before.stored != after.game {
                        change.save_game(&after.game)?;
                    }
                }
                Ok(())
            })?;
            self.summary.left_over += swept.iter().map(|game| game.left_over).sum::<u64>();
            self.summary.removed += swept.iter().map(|game| game.removed).sum::<u64>();
        }
        Ok(())
    }

    fn write_index(&mut self, games: &Games) -> Result<()> {
        for game in games.all() {
            games.workers.keep_going()?;
            let Some(header) = self.header(&game) else { continue };
            let rows = self.store.index_rows(header.id, &header.name)?;
            self.index.write(|file| file.write_all(rows.text.as_bytes()))?;
            for cut in rows.cuts.iter().flat_map(|cut| cut.parse()) {
                *self.summary.review_cuts.entry(cut).or_default() += 1;
            }
            let is_unchanged = !self.is_written[game.place] && !self.findings.contains_key(&game.place);
            self.summary.unchanged_games += u64::from(is_unchanged);
        }
        Ok(())
    }
}

impl Sink for FolderSink<'_> {
    fn selection(&self) -> Option<&Selection> {
        Some(&self.selection)
    }

    fn is_selection_remembered(&self) -> bool {
        self.is_selection_remembered
    }

    fn earlier_names(&mut self, games: &Games) -> Result<EarlierNames> {
        self.summary.missing_inputs =
            self.coverage.remember(games.archive, self.disk.out, self.store, self.options.prune)?;
        self.stored = self.store.games()?;
        // Games without a selection mean that the store was lost, and a run without flags does not say what it was.
        if !self.is_selection_remembered && (self.stored.is_empty() || !self.selection.is_everything()) {
            self.store.change(|change| change.set_selection(&self.selection))?;
        }
        self.matches = matching::match_games(games, &self.stored, self.store, self.options)?;
        let mut names = matching::earlier_names(games, &self.matches, &self.stored, self.options.prune);
        if self.options.prune {
            self.other_kinds = OtherKinds::find(games, &self.stored, self.store, self.options.emit)?;
            names.claims.extend(std::mem::take(&mut self.other_kinds.claims));
        }
        Ok(names)
    }

    fn write(&mut self, games: &Games) -> Result<Vec<Finding>> {
        self.is_written = vec![false; self.matches.len()];
        // A game with another name starts anew, and its old files are those of a former game.
        for game in games.all() {
            self.matches[game.place].stored.take_if(|place| *self.stored[*place].name != *game.name());
        }
        if self.options.prune {
            // Other games may be about to take their paths.
            self.sweep(&self.former_games(), games)?;
        }

        let advance =
            |wave: &Vec<_>| games.workers.observer.advance(wave.iter().map(PlannedGame::hand_count).sum());
        let (mut held, _) = self.update(games.waves().inspect(advance), self.options.force, games.workers)?;
        // The hands that a held file would lose may be in other files by now.
        while !held.is_empty() {
            self.find_holdings(games)?;
            let has_written;
            (held, has_written) = self.update(PlannedGame::waves(held.into_iter()), false, games.workers)?;
            if !has_written {
                break;
            }
            self.holdings = None;
        }

        let mut untidy = if self.options.prune { Vec::new() } else { self.former_games() };
        for game in games.all() {
            let place = self.matches[game.place].stored.filter(|&place| self.stored[place].has_old_files);
            untidy.extend(place.map(|place| (place, Some(game))));
        }
        self.sweep(&untidy, games)?;
        self.write_index(games)?;
        Ok(std::mem::take(&mut self.findings).into_values().flatten().collect())
    }

    fn report(&mut self, rows: Vec<ReportRow>) -> Result<()> {
        self.report.write(|file| csv::rows(file, &rows))
    }
}
