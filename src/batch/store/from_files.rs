//! Learns from the output files themselves which hands they hold, when no store says so.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::Read;

use rayon::prelude::*;
use serde::Deserialize;
use serde_json::value::RawValue;
use walkdir::WalkDir;

use super::types::{FileHands, GameHeader, GameId, Label, Stamp, StoredFile, StoredGame, stem_of};
use crate::batch::out_dir::{OutDir, kind_of};
use crate::batch::pipeline::{HandIdentity, RecordId};
use crate::export::game::Output;
use crate::group::{digest, digest_of_id};

/// A game of which only the paths are known so far.
#[derive(Default)]
pub struct ListedGame {
    pub name: String,
    pub files: Vec<ListedFile>,
    /// The `record` of each hand, as far as it is known.
    pub record_ids: Vec<(Label, RecordId)>,
}

pub struct ListedFile {
    pub path: String,
    pub stamp: Option<Stamp>,
    /// Its hands, should it not be readable as Tenhou JSON.
    pub labels: Vec<Label>,
}

#[derive(Deserialize)]
struct Log<'a> {
    name: Vec<String>,
    #[serde(default)]
    rule: serde_json::Value,
    #[serde(borrow)]
    log: Vec<&'a RawValue>,
}

/// Looks at the log that the file starts with. Notes that a user has added after it do no harm.
fn with_log<T>(out: &OutDir, path: &str, look: impl FnOnce(Log) -> T) -> Option<T> {
    let bytes = fs::read(out.path(path)).ok()?;
    Log::deserialize(&mut serde_json::Deserializer::from_slice(&bytes)).ok().map(look)
}

fn is_mjai(out: &OutDir, path: &str) -> bool {
    let mut start = [0; 20];
    let read = File::open(out.path(path)).and_then(|mut file| file.read_exact(&mut start));
    read.is_ok() && &start == br#"{"type":"start_game""#
}

/// The hands that an mjai file starts, as far as it can be read.
fn mjai_labels(out: &OutDir, path: &str) -> Vec<Label> {
    #[derive(Deserialize)]
    struct Start {
        bakaze: char,
        kyoku: u8,
        honba: u8,
    }
    let label = |line: &str| {
        let Start { bakaze, kyoku, honba } = serde_json::from_str(line).ok()?;
        let first_of_wind = 4 * "ESWN".find(bakaze)? as u8;
        Some([first_of_wind.checked_add(kyoku.checked_sub(1)?)?, honba])
    };
    let bytes = fs::read(out.path(path)).unwrap_or_default();
    String::from_utf8_lossy(&bytes)
        .lines()
        .filter(|line| line.contains("start_kyoku"))
        .filter_map(label)
        .collect()
}

/// A tziakcha container's stem less its `-E` or `-S-2`.
fn without_wind(stem: &str) -> Option<&str> {
    let further = stem.rsplit_once('-').filter(|(_, count)| count.parse::<u8>().is_ok());
    let stem = further.map_or(stem, |(first, _)| first);
    ["-E", "-S", "-W", "-N"].iter().find_map(|wind| stem.strip_suffix(wind))
}

/// Adds the files that look like outputs, but that no game lists. Returns whether there were any.
pub fn add_unlisted(out: &OutDir, games: &mut Vec<ListedGame>) -> bool {
    let listed: HashSet<_> =
        games.iter().flat_map(|game| &game.files).map(|file| file.path.clone()).collect();
    let mut places: HashMap<_, _> = games.iter().map(|game| game.name.clone()).zip(0..).collect();
    let mut has_added = false;
    for kind in Output::ALL {
        let entries = WalkDir::new(out.path(kind.folder())).sort_by_file_name().into_iter().flatten();
        let paths = entries.filter(|entry| entry.file_type().is_file()).filter_map(|entry| {
            Some(format!("{}/{}", kind.folder(), entry.relative_path().to_str()?.replace('\\', "/")))
        });
        for path in paths.filter(|path| !listed.contains(path)) {
            let stem = stem_of(&path);
            let is_tziakcha = match kind {
                Output::Mjai => is_mjai(out, &path).then(|| !places.contains_key(stem)),
                Output::Training => path.ends_with(kind.extension()).then_some(false),
                _ => with_log(out, &path, |log| {
                    log.rule["disp"].as_str().is_some_and(|rule| rule.starts_with("国標"))
                }),
            };
            let name = match (kind, is_tziakcha) {
                (_, None) => None,
                (Output::Hands, _) => stem.rsplit_once('/').map(|(folder, _)| folder),
                (_, Some(is_tziakcha)) => without_wind(stem).filter(|_| is_tziakcha).or(Some(stem)),
            };
            let Some(name) = name else { continue };
            let place = *places.entry(name.to_owned()).or_insert_with(|| {
                games.push(ListedGame { name: name.to_owned(), ..ListedGame::default() });
                games.len() - 1
            });
            let labels = if kind == Output::Mjai { mjai_labels(out, &path) } else { Vec::new() };
            games[place].files.push(ListedFile { path, stamp: None, labels });
            has_added = true;
        }
    }
    has_added
}

/// Reads the games' files. The games get the ids from `first_id` on.
pub fn read_games(out: &OutDir, games: &[ListedGame], first_id: GameId) -> Vec<StoredGame> {
    games.par_iter().enumerate().map(|(place, game)| game.read(out, first_id + place as GameId)).collect()
}

impl ListedGame {
    fn read(&self, out: &OutDir, id: GameId) -> StoredGame {
        let is_container = |file: &&ListedFile| kind_of(&file.path) != Some(Output::Hands);
        let is_tziakcha = self.files.iter().filter(is_container).any(|file| stem_of(&file.path) != self.name);
        let stored = |listed: &ListedFile| StoredFile {
            path: listed.path.clone(),
            stamp: listed.stamp,
            is_current: false,
            hands: match with_log(out, &listed.path, |log| self.hands_of(&log, is_tziakcha)) {
                Some(hands) if !hands.is_empty() => FileHands::Known(hands),
                _ if listed.labels.is_empty() => FileHands::Unknown,
                _ => FileHands::Labelled(listed.labels.clone()),
            },
        };
        let mut files: Vec<_> = self.files.iter().map(stored).collect();

        // A review copy may end early, and an mjai file has no such text, so they take the hands of the others.
        let is_uncut = |file: &&StoredFile| matches!(file.kind(), Some(Output::Games | Output::Hands));
        let uncut: Vec<_> =
            files.iter().filter(is_uncut).filter_map(|file| file.hands.known()).flatten().copied().collect();
        for file in &mut files {
            let is_review = file.kind() == Some(Output::Review);
            match &mut file.hands {
                FileHands::Labelled(labels) => {
                    let with_label = |label: &Label| uncut.iter().find(|hand| hand.label == *label).copied();
                    if let Some(hands) = labels.iter().map(with_label).collect() {
                        file.hands = FileHands::Known(hands);
                    }
                }
                FileHands::Known(hands) if is_review => {
                    for hand in hands {
                        *hand = uncut.iter().find(|whole| whole.succeeds(hand)).copied().unwrap_or(*hand);
                    }
                }
                _ => {}
            }
        }
        let header = GameHeader {
            id,
            name: self.name.as_str().into(),
            wanted_name: digest(&self.name),
            stated_id: is_tziakcha.then(|| digest_of_id(&self.name).get()),
            fingerprint: None,
            suffixes: Box::default(),
            has_old_files: true,
        };
        StoredGame::new(header, files)
    }

    fn hands_of(&self, log: &Log, is_tziakcha: bool) -> Vec<HandIdentity> {
        let identity = |text: &&RawValue| {
            // An editor may have indented the file.
            let text: Vec<_> = text.get().bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
            let mut hand = HandIdentity::new(&text, &log.name, RecordId::Unknown);
            if let Some(&(_, id)) =
                self.record_ids.iter().find(|(label, _)| is_tziakcha && *label == hand.label)
            {
                hand.record = id;
            }
            hand
        };
        log.log.iter().map(identity).collect()
    }
}
