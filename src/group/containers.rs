//! Divides a game into its containers.

use std::ops::Range;

use super::summary::GameSlot;
use super::{Game, RecordNo, RecordSummary};
use crate::model::HandId;

/// The records of a game that share a container.
pub struct Part {
    /// What the container adds to the game's name.
    pub suffix: String,
    /// A stretch of the game's members.
    pub members: Range<usize>,
}

pub fn parts(summaries: &[RecordSummary], game: &Game, members: &[RecordNo]) -> Vec<Part> {
    if !game.is_tziakcha() {
        return vec![Part { suffix: String::new(), members: 0..members.len() }];
    }
    let slots: Vec<_> = members.iter().filter_map(|&number| summaries[number as usize].slot()).collect();
    let (mut start, mut counts) = (0, [0; 4]);
    let part = |slots: &[&GameSlot]| {
        let first = HandId { round: slots[0].round, honba: 0 };
        let count = &mut counts[usize::from(first.round / 4 % 4)];
        *count += 1;
        start += slots.len();
        let further = if *count > 1 { format!("-{count}") } else { String::new() };
        Part { suffix: format!("-{}{further}", first.wind_letter()), members: start - slots.len()..start }
    };
    slots.chunk_by(|a, b| a.shares_container(b)).map(part).collect()
}
