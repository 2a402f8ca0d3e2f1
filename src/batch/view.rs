//! `view`: the pipeline with a sink that writes the offline page.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::fs::File;
use std::io::BufWriter;
use std::num::NonZeroUsize;
use std::path::Path;

use super::error::{Error, IoContext, Result, unless_missing};
use super::file_system::first_bytes;
use super::observer::{Observer, Stage};
use super::pipeline::{self, Archive, Cache, Games, PlannedGame, Sink, with_workers};
use super::replacement::Replacement;
use super::summary::Summary;
use super::walk::{Input, Listing};
use crate::export::csv::ReportRow;
use crate::export::game::Emit;
use crate::group::{Catalog, Finding, RecordFacts, RecordNo, RecordSummary, Selection};
use crate::{limits, page};

/// The options of [`view`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ViewOptions {
    /// Threads; one for each core by default.
    pub jobs: Option<NonZeroUsize>,
    /// The games to show. Its players get advice on their Chinese Official decisions.
    pub selection: Selection,
}

/// Writes one web page that replays the inputs' games and needs no network.
///
/// `out` must be new or an earlier page, which stays as it is unless the run succeeds.
pub fn view(
    inputs: &[impl AsRef<Path>],
    out: impl AsRef<Path>,
    options: &ViewOptions,
    observer: &dyn Observer,
) -> Result<Summary> {
    let out = out.as_ref();
    let inputs = Input::all_named(inputs)?;
    refuse_foreign(out)?;
    with_workers(options.jobs, observer, |workers| {
        let listing = Listing::walk(inputs, None, observer)?;
        let draft = Replacement::start(out)?;
        let mut cache = Cache::temporary(Emit::NOTHING)?;
        cache.is_for_page = true;
        let mut sink = PageSink { draft: &draft.file, path: out, selection: &options.selection };
        let summary = listing.add_to(pipeline::run(&listing, cache, &mut sink, workers)?);
        // Advice takes long enough for another file to have come there.
        refuse_foreign(out)?;
        draft.put_in_place()?;
        Ok(summary)
    })
}

/// Fails if anything but an earlier page is at that path.
fn refuse_foreign(path: &Path) -> Result<()> {
    let is_new = unless_missing(path.symlink_metadata()).reading(path)?.is_none();
    let start = page::START.as_bytes();
    let is_page = path.is_file() && first_bytes(path, start.len()).reading(path)? == start;
    if is_new || is_page { Ok(()) } else { Err(Error::NotAPage(path.into())) }
}

struct PageSink<'a> {
    draft: &'a File,
    path: &'a Path,
    selection: &'a Selection,
}

impl Sink for PageSink<'_> {
    fn selection(&self) -> Option<&Selection> {
        Some(self.selection)
    }

    fn write(&mut self, games: &Games) -> Result<Vec<Finding>> {
        let (workers, players) = (games.workers, &self.selection.players);
        let hands = games.with_broken().map(|game| game.hand_count().max(1)).sum();
        let advised = if players.is_empty() { 0 } else { chinese_official_hands(games)? };
        check_size(hands, advised)?;
        workers.observer.start(if advised > 0 { Stage::Advising } else { Stage::Writing }, hands);
        let left_out = records_with_rows(games);
        let mut page = page::Writer::new(BufWriter::new(self.draft)).writing(self.path)?;
        for wave in PlannedGame::waves(games.with_broken()) {
            let packed = workers.map(&wave, |planned| {
                let others = left_out.get(planned.name()).map_or(&[][..], Vec::as_slice);
                let Some(game) = page::Game::new(planned.name(), &members(games, planned, others)?, players)
                else {
                    return Ok(None);
                };
                // One game's hands are shared among the threads too, as advice on them takes seconds.
                let hands = workers.map(&game.hands, |hand| {
                    let shown = hand.replay();
                    workers.observer.advance(1);
                    Ok(shown)
                })?;
                let (listed, shown) = game.finish(hands);
                Ok(Some((listed, page::pack(&shown).writing(self.path)?)))
            })?;
            for (listed, game) in packed.into_iter().flatten() {
                page.add(listed, &game).writing(self.path)?;
            }
        }
        if page.is_empty() {
            return Err(Error::NothingToShow);
        }
        page.finish(players).writing(self.path)?;
        Ok(Vec::new())
    }

    /// The games have taken their own rows already.
    fn report(&mut self, _rows: Vec<ReportRow>) -> Result<()> {
        Ok(())
    }
}

fn check_size(hands: u64, advised: u64) -> Result<()> {
    if hands > limits::PAGE_HANDS {
        Err(Error::TooManyHands { found: hands, limit: limits::PAGE_HANDS, has_advice: false })
    } else if advised > limits::PAGE_ADVISED_HANDS {
        Err(Error::TooManyHands { found: advised, limit: limits::PAGE_ADVISED_HANDS, has_advice: true })
    } else {
        Ok(())
    }
}

fn chinese_official_hands(games: &Games) -> Result<u64> {
    let mut hands = 0;
    for game in games.all() {
        let Some(&first) = game.members().first() else { continue };
        if games.archive.load(first)?.page.is_some_and(|kept| kept.is_chinese_official()) {
            hands += game.hand_count();
        }
    }
    Ok(hands)
}

/// For each game, by its name, the records that the report has a row about. The broken ones and those in
/// conflict are among them, though they are no members of it.
fn records_with_rows<'a>(games: &Games<'a>) -> HashMap<&'a str, Vec<RecordNo>> {
    let summaries = (0..).zip(games.archive.summaries());
    let with_violations = summaries.filter(|(_, summary)| summary.has_violations).map(|(number, _)| number);
    let mut by_game = HashMap::<_, Vec<_>>::new();
    for number in with_violations.chain(games.plan.findings.iter().map(|finding| finding.record)) {
        if let Some(game) = games.plan.game_of(number).filter(|game| game.is_selected) {
            by_game.entry(&*game.name).or_default().push(number);
        }
    }
    by_game
}

/// The game's members and `others`, each once, in the order of play.
fn members(games: &Games, planned: &PlannedGame, others: &[RecordNo]) -> Result<Vec<page::Member>> {
    let archive = games.archive;
    let is_member = |number: &RecordNo| planned.members().contains(number);
    let others: BTreeSet<_> = others.iter().filter(|other| !is_member(other)).collect();
    let mut numbers: Vec<_> = planned.members().iter().chain(others).copied().collect();
    // A sound copy of a hand comes after a broken one, so that the scores go on from it.
    numbers.sort_by_key(|&number| {
        let summary = archive.summary(number);
        summary.slot().map(|slot| (slot.round, summary.hands))
    });
    let mut members = Vec::with_capacity(numbers.len());
    for number in numbers {
        let record = archive.load(number)?;
        let Some(kept) = record.page else { continue };
        members.push(page::Member {
            kept,
            facts: games.plan.violations(&ShortPaths(archive), number)?.unwrap_or(record.prepared.facts),
            file: archive.path_below_input(number).into_owned(),
            is_shown: archive.summary(number).hands == 0 || is_member(&number),
        });
    }
    Ok(members)
}

/// Names each file by its path below its input, as a page may be sent on.
struct ShortPaths<'a>(&'a Archive<'a>);

impl Catalog for ShortPaths<'_> {
    type Error = Error;

    fn summaries(&self) -> &[RecordSummary] {
        self.0.summaries()
    }

    fn facts(&self, number: RecordNo) -> Result<RecordFacts> {
        self.0.facts(number)
    }

    fn file_name(&self, number: RecordNo) -> Cow<'_, str> {
        self.0.path_below_input(number)
    }

    fn path_below_input(&self, number: RecordNo) -> Cow<'_, str> {
        self.0.path_below_input(number)
    }

    fn folder_name(&self, number: RecordNo) -> Cow<'_, str> {
        self.0.folder_name(number)
    }

    fn stem(path: &str) -> &str {
        Archive::stem(path)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn too_many_hands_are_refused_with_the_way_to_fewer() {
        assert!(check_size(limits::PAGE_HANDS, limits::PAGE_ADVISED_HANDS).is_ok());
        let refusal = |hands, advised| check_size(hands, advised).unwrap_err().to_string();
        let flags = "choose games with --player, --game, --title, --since or --until";
        assert_eq!(
            refusal(250_001, 0),
            format!("found 250001 hands, but a page holds at most 250000; {flags}")
        );
        assert!(refusal(100_001, 100_001).ends_with(&format!("at most 100000 with advice; {flags}")));
    }
}
