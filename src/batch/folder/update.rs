//! Brings the files that the inputs make of one game up to date.

use std::path::PathBuf;

use super::decide::{Case, Decision, Inputs, OnDisk, decide};
use super::disk::Disk;
use super::staging::Staging;
use super::sweep::Holdings;
use crate::batch::error::Result;
use crate::batch::pipeline::{HandIdentity, MadeGame, Workers};
use crate::batch::store::{FileHands, GameHeader, IndexRows, Stamp, StoredFile, StoredGame};
use crate::export::csv::{self, IndexRow};
use crate::export::game::{Output, OutputFile};
use crate::group::{Finding, Problem};
use crate::violation::{Code, Location, Violation};

/// What is to be done for one game. The store must have `game` before [`Update::write`] runs.
pub struct Update {
    pub game: StoredGame,
    pub index: IndexRows,
    pub findings: Vec<Finding>,
    /// Whether a file is held, and so worth another look once the other games are written.
    pub is_held: bool,
    to_put_aside: Vec<String>,
    /// The game's folder in `hands/` and its files, if the folder is new.
    new_folder: Option<(String, Vec<OutputFile>)>,
    other_files: Vec<OutputFile>,
}

/// What all games of a wave are decided with.
pub struct Updater<'a> {
    pub disk: &'a Disk<'a>,
    pub holdings: &'a Holdings,
    pub prune: bool,
    pub force: bool,
}

impl Updater<'_> {
    /// Changes nothing. `earlier` are the files that the store has under the game's name.
    pub fn prepare(&self, mut header: GameHeader, made: MadeGame, earlier: &[StoredFile]) -> Result<Update> {
        let MadeGame { files, mut index, records, hands, .. } = made;
        let folder = [Output::Hands.folder(), "/", &header.name].concat();
        let is_new_folder = self.disk.metadata(&folder)?.is_none();
        let as_old = |file: &StoredFile| StoredFile { is_current: false, ..file.clone() };
        let is_unmade = |old: &&StoredFile| files.iter().all(|file| file.path != old.path);
        let mut stored: Vec<_> = earlier.iter().filter(is_unmade).map(as_old).collect();
        let (mut findings, mut to_put_aside, mut is_held) = (Vec::new(), Vec::new(), false);
        let (mut in_new_folder, mut other_files) = (Vec::new(), Vec::new());

        for file in files {
            let (stamp, hands) = (Stamp::of(&file.bytes), &hands[file.rows.clone()]);
            let joins_folder = is_new_folder && file.kind == Output::Hands;
            let case = Case {
                inputs: Inputs::Make { stamp, hands },
                stored: &earlier.iter().filter(|old| old.path == file.path).collect::<Vec<_>>(),
                disk: if joins_folder { OnDisk::Nothing } else { self.disk.look(&file.path, true)? },
                is_elsewhere: &|hand| self.holdings.has(file.kind, hand),
                prune: self.prune,
                force: self.force,
            };
            let decision = decide(&case);
            // Until the rename, the file on disk is still the old version.
            if !matches!(decision, Decision::Leave | Decision::Blocked) && case.disk != OnDisk::Nothing {
                stored.extend(case.standing().map(as_old));
            }
            if matches!(decision, Decision::Hold | Decision::Blocked) {
                self.disk.refuse_folder(&file.path)?;
                let held: Vec<_> = case
                    .standing()
                    .filter_map(|old| old.hands.known())
                    .flatten()
                    .filter(|_| decision == Decision::Hold)
                    .collect();
                take_off_index(&file, &mut index[file.rows.clone()], hands, &held);
                let problem = Problem::Prebuilt(objection(decision, &file, &index).into());
                findings.push(Finding { record: records[file.rows.start], problem });
                header.fingerprint = None;
                is_held |= decision == Decision::Hold;
                continue;
            }
            stored.push(StoredFile {
                path: file.path.clone(),
                stamp: Some(stamp),
                is_current: true,
                hands: FileHands::Known(hands.into()),
            });
            to_put_aside.extend((decision == Decision::PutAsideAndWrite).then(|| file.path.clone()));
            match decision {
                Decision::Leave => {}
                _ if joins_folder => in_new_folder.push(file),
                _ => other_files.push(file),
            }
        }
        let cuts = index.iter().filter_map(|row| Some(row.review_cut?.name().to_owned())).collect();
        Ok(Update {
            game: StoredGame::new(header, stored),
            index: IndexRows { text: csv::text(&index), cuts },
            findings,
            is_held,
            to_put_aside,
            new_folder: (!in_new_folder.is_empty()).then_some((folder, in_new_folder)),
            other_files,
        })
    }
}

impl Update {
    pub fn writes_anything(&self) -> bool {
        self.new_folder.is_some() || !self.other_files.is_empty()
    }

    /// Returns where edited files were put.
    pub fn write(&self, disk: &Disk, workers: Workers) -> Result<Vec<PathBuf>> {
        let aside = self.to_put_aside.iter().map(|path| disk.out.put_aside(path)).collect::<Result<_>>()?;
        let staging = Staging::for_this_thread(disk.out);
        if let Some((folder, files)) = &self.new_folder {
            staging.put_folder(folder, files)?;
        }
        self.other_files.iter().try_for_each(|file| workers.keep_going().and_then(|()| staging.put(file)))?;
        Ok(aside)
    }
}

/// Takes a file that is not written off the rows of those `hands` that the one in its place lacks.
fn take_off_index(file: &OutputFile, rows: &mut [IndexRow], hands: &[HandIdentity], held: &[&HandIdentity]) {
    for (row, _) in rows.iter_mut().zip(hands).filter(|(_, hand)| !held.iter().any(|old| hand.succeeds(old)))
    {
        for column in [&mut row.hand_file, &mut row.game_file, &mut row.review_file] {
            column.take_if(|path| *path == file.path);
        }
    }
}

fn objection(decision: Decision, file: &OutputFile, index: &[IndexRow]) -> Violation {
    let (code, why) = if decision == Decision::Hold {
        (
            Code::InputsGone,
            "holds hands whose inputs are gone or broken, so it is left as it is until --prune",
        )
    } else {
        (Code::OutputBlocked, "is a file of which paipu has no record, so it is left as it is")
    };
    let hand = (file.kind == Output::Hands).then(|| index[file.rows.start].hand);
    Violation { hand, ..Violation::new(code, Location::WHOLE, format!("{} {why}", file.path)) }
}
