//! Finds a player's files, and their seat in each, in the index.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::Path;

use crate::batch::error::{Error, IoContext, Result, unless_missing};
use crate::batch::out_dir::kind_of;
use crate::export::csv::IndexRow;
use crate::export::game::Output;
use crate::formats::text;
use crate::model::Seat;
use crate::violation::Code;

const SUGGESTIONS: usize = 5;

pub struct Job {
    pub file: String,
    /// Or why there is no telling.
    pub seat: std::result::Result<Seat, String>,
    /// Why mjai-reviewer would refuse the game, if it would.
    pub refusal: Option<&'static str>,
}

impl Job {
    /// The file's path below its folder, less the extension.
    pub fn stem(&self) -> &str {
        text::stem(self.file.split_once('/').map_or(&self.file, |(_, below)| below))
    }
}

/// The rows of the index that can be read; `None` if there is no index.
pub fn read_index(path: &Path) -> Result<Option<impl Iterator<Item = IndexRow> + use<>>> {
    let file = unless_missing(File::open(path)).reading(path)?.filter(|_| path.is_file());
    let records = file.map(|file| csv::ReaderBuilder::new().flexible(true).from_reader(file).into_records());
    let is_readable = |record: &csv::Result<_>| !record.as_ref().is_err_and(csv::Error::is_io_error);
    Ok(records
        .map(|records| records.take_while(is_readable).filter_map(|record| IndexRow::parse(&record.ok()?))))
}

pub fn jobs(index: impl Iterator<Item = IndexRow>, player: &str) -> Result<Vec<Job>> {
    let mut files = BTreeMap::new();
    let (mut has_played, mut similar, mut others) = (false, BTreeSet::new(), BTreeSet::new());
    let lowercase = player.trim().to_lowercase();
    for row in index {
        let taken = if row.review_cut == Some(Code::ThreePlayers) { 3 } else { 4 };
        let seats: Vec<_> =
            Seat::ALL.into_iter().take(taken).filter(|&seat| row.names[seat] == player).collect();
        if seats.is_empty() && !has_played {
            for name in row.names.0.into_iter().take(taken) {
                let names = if name.to_lowercase().contains(&lowercase) { &mut similar } else { &mut others };
                names.extend((names.len() < SUGGESTIONS).then_some(name));
            }
            continue;
        }
        has_played |= !seats.is_empty();
        // Mortal refuses an East-only game, so it has no copy; akochan takes the container.
        let (kind, file) = if row.review_cut == Some(Code::EastOnly) {
            (Output::Games, row.game_file.clone())
        } else {
            (Output::Review, row.review_file)
        };
        let seat = match seats[..] {
            [] => continue,
            [seat] => Ok(seat),
            _ => Err(format!(
                "{} players of this game are named {player:?}; run mjai-reviewer yourself, with -a and the seat",
                seats.len()
            )),
        };
        let refusal = row.review_cut.and_then(refusal);
        let file = match refusal {
            Some(_) => Some(row.game_file.unwrap_or(row.game)),
            None => file.filter(|file| kind_of(file) == Some(kind)),
        };
        if let Some(file) = file {
            files.entry(file).or_insert((seat, refusal));
        }
    }
    if !has_played {
        return Err(Error::UnknownPlayer {
            name: player.into(),
            like: if similar.is_empty() { others } else { similar }.into_iter().collect(),
        });
    }
    if files.is_empty() {
        return Err(Error::NoReviewCopies(player.into()));
    }
    Ok(files.into_iter().map(|(file, (seat, refusal))| Job { file, seat, refusal }).collect())
}

fn refusal(review_cut: Code) -> Option<&'static str> {
    match review_cut {
        Code::ThreePlayers => Some("mjai-reviewer refuses three-player games"),
        Code::DispThree => Some("mjai-reviewer takes the game's `rule.disp` for a three-player game's"),
        _ => None,
    }
}
