//! Finds the selected players' files, and their seat in each, in the index.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;

use crate::batch::error::{Error, IoContext, Result, unless_missing};
use crate::batch::out_dir::kind_of;
use crate::batch::store::stem_of;
use crate::export::csv::IndexRow;
use crate::export::game::Output;
use crate::group::{Inventory, Labels, Selection};
use crate::model::Seat;
use crate::violation::Code;

/// One player's review of one container.
pub struct Job {
    /// The container, or else what the output folder has in its place.
    pub file: String,
    /// The files that have its hands: the container, or else its hand files, or else its review copy.
    pub sources: Vec<String>,
    pub review_file: Option<String>,
    /// Whether the sources lack some of the play.
    pub is_cut: bool,
    pub player: String,
    /// The seats that have the player's name.
    pub seats: Vec<Seat>,
}

impl Job {
    /// The file's path below its folder, less the extension.
    pub fn stem(&self) -> &str {
        stem_of(&self.file)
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

/// A job for each named player in each container of the selected games.
pub fn jobs(index: impl Iterator<Item = IndexRow>, selection: &Selection) -> Result<Vec<Job>> {
    if selection.players.is_empty() {
        return Err(Error::NoPlayer);
    }
    let (mut jobs, mut inventory, mut has_picked) = (BTreeMap::new(), Inventory::default(), false);
    let mut unknown = selection.players.clone();
    let mut index = index.peekable();
    while let Some(first) = index.next() {
        let mut game = vec![first];
        while let Some(row) = index.next_if(|row| row.game == game[0].game) {
            game.push(row);
        }
        let labels: Vec<_> = game.iter().map(labels).collect();
        labels.iter().for_each(|labels| inventory.add(labels));
        unknown.retain(|player| game.iter().all(|row| seats_of(player, row).is_empty()));
        if selection.picks(&labels) {
            has_picked = true;
            for row in &game {
                selection.players.iter().for_each(|player| add_hand(&mut jobs, row, player));
            }
        }
    }
    // Each player was asked for, so a mistyped name must not pass because another one is right.
    if !unknown.is_empty() {
        let missed = Selection { players: unknown, ..Selection::default() };
        return Err(Error::NothingSelected(inventory.explain(&missed)));
    }
    if !has_picked {
        return Err(Error::NothingSelected(inventory.explain(selection)));
    }
    if jobs.is_empty() { Err(Error::NothingToReview) } else { Ok(jobs.into_values().collect()) }
}

fn labels(row: &IndexRow) -> Labels<'_> {
    Labels { game: &row.game, record: &row.record, names: &row.names, title: &row.title, date: row.date }
}

fn seats_of(player: &str, row: &IndexRow) -> Vec<Seat> {
    let taken = if row.review_cut == Some(Code::ThreePlayers) { 3 } else { 4 };
    Seat::ALL.into_iter().take(taken).filter(|&seat| row.names[seat] == player).collect()
}

/// Adds the row's hand to the job of its container. Without a container or a copy, each hand is a job.
fn add_hand(jobs: &mut BTreeMap<(String, String), Job>, row: &IndexRow, player: &str) {
    let seats = seats_of(player, row);
    if seats.is_empty() {
        return;
    }
    // The index may have been edited, and no path is to lead out of its folder.
    let [game, hand, copy] = [
        (&row.game_file, Output::Games),
        (&row.hand_file, Output::Hands),
        (&row.review_file, Output::Review),
    ]
    .map(|(file, kind)| file.as_ref().filter(|file| kind_of(file) == Some(kind)));
    let Some((file, source)) = game.or(copy).or(hand).zip(game.or(hand).or(copy)) else { return };
    let job = jobs.entry((file.clone(), player.into())).or_insert_with(|| Job {
        file: file.clone(),
        sources: Vec::new(),
        review_file: copy.cloned(),
        is_cut: false,
        player: player.into(),
        seats,
    });
    job.is_cut |= Some(source) == copy && row.review_cut.is_some();
    if job.sources.last() != Some(source) {
        job.sources.push(source.clone());
    }
}
