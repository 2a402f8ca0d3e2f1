//! Divides a game into its containers.

use std::ops::Range;

use super::card::Place;
use super::{Card, Game, RecordNo};
use crate::model::HandId;

/// The records of a game that share a container.
pub struct Part {
    /// What the container adds to the game's name.
    pub suffix: String,
    /// A stretch of the game's members.
    pub members: Range<usize>,
}

pub fn parts(cards: &[Card], game: &Game, members: &[RecordNo]) -> Vec<Part> {
    if !game.is_tziakcha() {
        return vec![Part { suffix: String::new(), members: 0..members.len() }];
    }
    let places: Vec<_> = members.iter().filter_map(|&number| cards[number as usize].place()).collect();
    let (mut start, mut counts) = (0, [0; 4]);
    let part = |places: &[&Place]| {
        let first = HandId { round: places[0].round, honba: 0 };
        let count = &mut counts[usize::from(first.round / 4 % 4)];
        *count += 1;
        start += places.len();
        let further = if *count > 1 { format!("-{count}") } else { String::new() };
        Part { suffix: format!("-{}{further}", first.wind_letter()), members: start - places.len()..start }
    };
    places.chunk_by(|a, b| a.shares_container(b)).map(part).collect()
}
