//! Brings each game's files up to date.

use std::collections::HashSet;
use std::fs::Metadata;
use std::io::{self, Write};

use rayon::prelude::*;

use super::archive::Archive;
use super::error::{IoContext, Result, unless_missing};
use super::ledger::{Entry, Ledger, Provenance, Stamp, Written};
use super::out_dir::{Draft, OutDir};
use super::presence::{self, Presence};
use super::scan::BUILD;
use super::staging::Staging;
use super::tidy::{self, Leftovers};
use super::{ConvertOptions, Observer, Stage, Summary, keep_going, recover};
use crate::convert::guard;
use crate::export::csv::{self, IndexRow};
use crate::export::game::{Output, OutputFile, Rendered};
use crate::group::{self, Catalog, Finding, Game, Plan, Problem, RecordNo, digest, name_key};
use crate::violation::{Code, Location, Violation};

/// So many games' rows of the index wait in memory at a time.
const WAVE_GAMES: usize = 2048;

pub struct Publisher<'a> {
    pub out: &'a OutDir,
    pub ledger: &'a Ledger,
    pub archive: &'a Archive,
    pub presence: &'a Presence,
    pub options: &'a ConvertOptions,
    pub observer: &'a dyn Observer,
}

#[derive(Default)]
struct Published {
    index: String,
    cuts: Vec<String>,
    is_unchanged: bool,
    findings: Vec<Finding>,
    left_over: usize,
    removed: Vec<String>,
}

/// What to do about one file that the inputs make.
enum Step {
    Write,
    /// It is there already.
    Leave,
    /// The earlier container stays, as it has hands whose inputs are gone.
    Hold(Written),
    /// Someone else's file is in its place.
    Blocked,
}

impl Publisher<'_> {
    pub fn run(&self, plan: &Plan, index: &mut Draft, summary: &mut Summary) -> Result<Vec<Finding>> {
        self.observer.start(Stage::Writing, summary.hands);
        index.write(|file| csv::start::<IndexRow>(file))?;
        let mut findings = Vec::new();
        let mut collect = |games: Vec<Published>| {
            for game in games {
                index.write(|file| file.write_all(game.index.as_bytes()))?;
                game.cuts
                    .iter()
                    .flat_map(|cut| cut.parse())
                    .for_each(|cut| *summary.review_cuts.entry(cut).or_default() += 1);
                summary.unchanged_games += u64::from(game.is_unchanged);
                summary.left_over += game.left_over as u64;
                summary.removed += game.removed.len() as u64;
                game.removed.iter().for_each(|path| tidy::remove_empty_folders(self.out, path));
                findings.extend(game.findings);
            }
            Result::Ok(())
        };
        // Former games go first: a new one may need a path that they give up.
        for keys in self.former_games(plan).chunks(WAVE_GAMES) {
            collect(keys.par_iter().map(|&key| self.retire(key)).collect::<Result<_>>()?)?;
        }
        for games in plan.games.chunks(WAVE_GAMES) {
            let publish = |game| {
                let published = self.publish(game, plan.members(game));
                self.observer.advance(plan.hands(game, self.archive.cards()));
                published
            };
            collect(games.par_iter().with_max_len(4).map(publish).collect::<Result<_>>()?)?;
        }
        Ok(findings)
    }

    fn former_games(&self, plan: &Plan) -> Vec<u64> {
        let mut keys = self.ledger.keys();
        if !keys.is_empty() {
            let current: HashSet<_> = plan.games.iter().map(|game| name_key(&game.name)).collect();
            keys.retain(|key| !current.contains(key));
        }
        keys
    }

    fn retire(&self, key: u64) -> Result<Published> {
        keep_going(self.observer)?;
        let Some(old) = self.ledger.get_by_key(key)? else { return Ok(Published::default()) };
        let Leftovers { kept, removed } =
            Leftovers::clear(&old, |_| false, false, self.out, self.presence, self.options)?;
        let entry = Entry {
            files: kept,
            fingerprint: 0,
            index: String::new(),
            cuts: Vec::new(),
            name: old.name.clone(),
            ..old
        };
        if entry != old {
            self.ledger.put(&entry)?;
        }
        Ok(Published { left_over: self.count_left_over(&entry), removed, ..Published::default() })
    }

    /// Files of a kind that is not asked for this time are not left over.
    fn count_left_over(&self, entry: &Entry) -> usize {
        entry.files.iter().filter(|file| !file.is_current && self.options.emit.has(file.kind)).count()
    }

    fn fingerprint(&self, game: &Game, members: &[RecordNo]) -> u64 {
        let member = |&number| {
            (self.archive.file(number), self.archive.source(number).key, self.archive.checksum(number))
        };
        digest(&(BUILD, self.options.emit, &game.name, members.iter().map(member).collect::<Vec<_>>())) | 1
    }

    fn publish(&self, game: &Game, members: &[RecordNo]) -> Result<Published> {
        keep_going(self.observer)?;
        let old = self.ledger.get(&game.name)?.unwrap_or_default();
        let fingerprint = self.fingerprint(game, members);
        let stands = |file: &Written| {
            if file.is_current { self.ledger.is_intact(self.out, file) } else { !self.options.prune }
        };
        if old.fingerprint == fingerprint && !self.options.force && old.files.iter().all(stands) {
            let (left_over, is_unchanged) = (self.count_left_over(&old), !old.index.is_empty());
            return Ok(Published {
                index: old.index,
                cuts: old.cuts,
                is_unchanged,
                left_over,
                ..Published::default()
            });
        }
        match guard(|| self.render(game, members)) {
            Ok(rendered) => self.update(game, &old, fingerprint, rendered?),
            Err(violation) => {
                let findings = members
                    .iter()
                    .map(|&record| Finding { record, problem: Problem::Worded(violation.clone().into()) });
                Ok(Published { findings: findings.collect(), ..Published::default() })
            }
        }
    }

    /// Returns, for each row of the index, the record that it is from too.
    fn render(&self, game: &Game, numbers: &[RecordNo]) -> Result<(Rendered, Vec<RecordNo>)> {
        let members =
            numbers.iter().map(|&number| self.archive.member(number)).collect::<Result<Vec<_>>>()?;
        let parts = group::parts(self.archive.cards(), game, numbers);
        let hands = |&number| std::iter::repeat_n(number, self.archive.card(number).hands.into());
        Ok((
            Rendered::new(&game.name, &parts, &members, self.options.emit),
            numbers.iter().flat_map(hands).collect(),
        ))
    }

    fn update(
        &self,
        game: &Game,
        old: &Entry,
        fingerprint: u64,
        (rendered, origins): (Rendered, Vec<RecordNo>),
    ) -> Result<Published> {
        let Rendered { files, mut index } = rendered;
        let is_made = |path: &str| files.iter().any(|file| file.path == path);
        let Leftovers { kept, removed } =
            Leftovers::clear(old, is_made, true, self.out, self.presence, self.options)?;
        // A game that is broken for now is still the one that its files came from.
        let identity = if origins.is_empty() {
            old.identity
        } else {
            presence::identity(self.archive, &game.name, &origins)
        };
        let (name, is_whole_file) = (game.name.to_string(), game.is_whole_file());
        let mut entry = Entry { name, fingerprint, files: kept, identity, is_whole_file, ..Entry::default() };
        let left_over = self.count_left_over(&entry);

        let hands: Vec<_> = index
            .iter()
            .zip(&origins)
            .map(|(row, &number)| presence::provenance(self.archive, number, row.hand))
            .collect();
        let folder = [Output::Hands.folder(), "/", &game.name].concat();
        let is_new_folder = self.metadata(&folder)?.is_none();
        let (mut findings, mut in_new_folder, mut others) = (Vec::new(), Vec::new(), Vec::new());
        for file in &files {
            let (stamp, hands) = (Stamp::of(&file.bytes), &hands[file.rows.clone()]);
            let joins_folder = is_new_folder && file.kind == Output::Hands;
            let step = if joins_folder { Step::Write } else { self.decide(game, old, file, stamp, hands)? };
            if let Some(violation) = step.objection(file, &mut index) {
                entry.fingerprint = 0;
                findings.push(Finding {
                    record: origins[file.rows.start],
                    problem: Problem::Worded(violation.into()),
                });
            }
            if matches!(step, Step::Write) {
                if joins_folder { &mut in_new_folder } else { &mut others }.push(file);
            }
            entry.files.extend(match step {
                Step::Write | Step::Leave => Some(Written {
                    kind: file.kind,
                    path: file.path.clone(),
                    stamp: Some(stamp),
                    is_current: true,
                    hands: hands.into(),
                }),
                Step::Hold(earlier) => Some(earlier),
                Step::Blocked => None,
            });
        }
        entry.index = csv::text(&index);
        entry.cuts = index.iter().filter_map(|row| Some(row.review_cut?.name().to_owned())).collect();
        if entry != *old && !(entry.files.is_empty() && old.files.is_empty()) {
            self.ledger.put(&entry)?;
        }

        let staging = Staging::for_this_thread(self.out);
        if !in_new_folder.is_empty() {
            staging.put_folder(&folder, &in_new_folder)?;
        }
        others.iter().try_for_each(|file| staging.put(file))?;
        let is_unchanged = !files.is_empty() && in_new_folder.is_empty() && others.is_empty();
        Ok(Published { index: entry.index, cuts: entry.cuts, is_unchanged, findings, left_over, removed })
    }

    fn metadata(&self, relative: &str) -> Result<Option<Metadata>> {
        if self.out.is_fresh {
            return Ok(None);
        }
        let path = self.out.path(relative);
        unless_missing(path.symlink_metadata()).writing(&path)
    }

    fn decide(
        &self,
        game: &Game,
        old: &Entry,
        file: &OutputFile,
        stamp: Stamp,
        hands: &[Provenance],
    ) -> Result<Step> {
        let Some(metadata) = self.metadata(&file.path)? else { return Ok(Step::Write) };
        let path = self.out.path(&file.path);
        if metadata.is_dir() {
            return Err(io::Error::from(io::ErrorKind::IsADirectory)).writing(&path);
        }
        let earlier = old.files.iter().find(|earlier| earlier.path == file.path && metadata.is_file());
        if stamp.matches(&path, &metadata) {
            return Ok(if self.options.force && earlier.is_some() { Step::Write } else { Step::Leave });
        }
        let Some(earlier) = earlier else { return Ok(Step::Blocked) };
        if self.options.prune || file.kind == Output::Hands {
            return Ok(Step::Write);
        }
        // The ledger is ahead of a file that a stopped run did not get to replace, so the file has the last word.
        let standing = match earlier.stamp {
            Some(stamp) if stamp.matches(&path, &metadata) => Some(earlier.clone()),
            _ if game.is_tziakcha() => recover::with_hands_on_disk(self.out, earlier),
            _ => None,
        };
        Ok(standing
            .filter(|earlier| self.presence.would_lose_hands(earlier, hands, game))
            .map_or(Step::Write, Step::Hold))
    }
}

impl Step {
    /// If the file will not be as the inputs make it: says why, and takes it off the rows of the hands that it lacks.
    fn objection(&self, file: &OutputFile, index: &mut [IndexRow]) -> Option<Violation> {
        let (code, message, held) = match self {
            Self::Write | Self::Leave => return None,
            Self::Hold(earlier) => (
                Code::InputsGone,
                "holds hands whose inputs are gone, so it is left as it is until --prune",
                &earlier.hands[..],
            ),
            Self::Blocked => {
                (Code::OutputBlocked, "is a file that paipu did not write, so it is left as it is", &[][..])
            }
        };
        for row in
            index[file.rows.clone()].iter_mut().filter(|row| held.iter().all(|kept| kept.hand != row.hand))
        {
            match file.kind {
                Output::Hands => row.hand_file = None,
                Output::Games => row.game_file = None,
                Output::Review => row.review_file = None,
                Output::Mjai => {}
            }
        }
        let hand = (file.kind == Output::Hands).then(|| index[file.rows.start].hand);
        Some(Violation { hand, ..Violation::new(code, Location::WHOLE, format!("{} {message}", file.path)) })
    }
}
