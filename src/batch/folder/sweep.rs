//! Deals with the stored files that the inputs do not make now.

use std::fs;

use super::decide::{Case, Decision, Inputs, OnDisk, decide};
use super::disk::Disk;
use super::other_kinds::OtherKinds;
use crate::batch::error::{IoContext, Result};
use crate::batch::options::ConvertOptions;
use crate::batch::pipeline::{HandIdentity, PlannedGame, Workers};
use crate::batch::store::{GameHeader, Store, StoredFile, StoredGame};
use crate::export::game::Output;

/// The hands that are safe, as they are in a current file. The default has none.
#[derive(Default)]
pub struct Holdings {
    /// For each kind of output, the sorted keys of its hands.
    keys: [Vec<u64>; Output::ALL.len()],
}

impl Holdings {
    /// All current files of these games must be on disk.
    pub fn of<'a>(
        games: impl Iterator<Item = &'a GameHeader>,
        store: &Store,
        workers: Workers,
    ) -> Result<Self> {
        let mut holdings = Self::default();
        for game in games {
            workers.keep_going()?;
            for file in store.files(game.id, &game.name)?.iter().filter(|file| file.is_current) {
                if let (Some(kind), Some(hands)) = (file.kind(), file.hands.known()) {
                    holdings.keys[kind as usize].extend(hands.iter().flat_map(HandIdentity::filing_keys));
                }
            }
        }
        holdings.keys.iter_mut().for_each(|keys| keys.sort_unstable());
        Ok(holdings)
    }

    pub fn has(&self, kind: Output, hand: &HandIdentity) -> bool {
        hand.search_keys().any(|key| self.keys[kind as usize].binary_search(&key).is_ok())
    }
}

/// A stored game with files that may have to go.
pub struct Untidy<'a> {
    pub stored: StoredGame,
    /// `None` if no game of the run has its name.
    pub planned: Option<PlannedGame<'a>>,
}

pub struct Swept {
    /// What the store is to have now.
    pub game: StoredGame,
    /// The files that stay until they are pruned.
    pub left_over: u64,
    pub removed: u64,
}

impl Untidy<'_> {
    fn is_current(&self, file: &StoredFile) -> bool {
        file.is_current && self.planned.is_some()
    }

    /// The files at paths that the inputs do not make. An old version of a current file is none of them.
    fn unmade(&self) -> impl Iterator<Item = &StoredFile> {
        let is_made = |path| self.stored.files.iter().any(|file| self.is_current(file) && file.path == path);
        self.stored.files.iter().filter(move |file| !is_made(file.path.as_str()))
    }

    /// Whether [`Untidy::sweep`] will ask which hands are elsewhere.
    pub fn needs_holdings(&self, options: &ConvertOptions) -> bool {
        !options.prune && self.unmade().any(|file| file.kind().is_some_and(|kind| options.emit.has(kind)))
    }

    /// Removes what is to go. The store learns of it afterwards, so that a kill leaves no file without an owner.
    pub fn sweep(
        &self,
        disk: &Disk,
        holdings: &Holdings,
        other_kinds: &OtherKinds,
        options: &ConvertOptions,
        workers: Workers,
    ) -> Result<Swept> {
        let mut files: Vec<_> =
            self.stored.files.iter().filter(|file| self.is_current(file)).cloned().collect();
        let hands =
            self.planned.filter(|_| options.prune).map(|game| game.hands()).transpose()?.unwrap_or_default();
        let (mut left_over, mut removed) = (0, 0);
        let mut unmade: Vec<_> = self.unmade().collect();
        unmade.sort_by_key(|file| &file.path);
        for versions in unmade.chunk_by(|a, b| a.path == b.path) {
            workers.keep_going()?;
            let (path, Some(kind)) = (&versions[0].path, versions[0].kind()) else { continue };
            let is_asked = options.emit.has(kind);
            let mut case = Case {
                inputs: if is_asked { Inputs::MakeNothing } else { Inputs::NotAsked { hands: &hands } },
                stored: versions,
                disk: OnDisk::Unread,
                is_elsewhere: &|hand| if is_asked { holdings.has(kind, hand) } else { other_kinds.has(hand) },
                prune: options.prune,
                force: options.force,
            };
            case.disk = disk.look(path, case.needs_content())?;
            match decide(&case) {
                Decision::Keep => {
                    left_over += u64::from(is_asked && case.standing().any(|file| file.stamp.is_some()));
                    files
                        .extend(case.standing().map(|file| StoredFile { is_current: false, ..file.clone() }));
                    continue;
                }
                Decision::Remove => {
                    let file = disk.out.path(path);
                    fs::remove_file(&file).writing(&file)?;
                    removed += 1;
                }
                _ => {}
            }
            disk.remove_empty_folders(path);
        }
        let fingerprint = self.stored.header.fingerprint.filter(|_| self.planned.is_some());
        let game = StoredGame::new(GameHeader { fingerprint, ..self.stored.header.clone() }, files);
        Ok(Swept { game, left_over, removed })
    }
}
