//! Tiles that stand in for what Chinese Official has and riichi lacks, or the other way round.

use std::cmp::Reverse;

use arrayvec::ArrayVec;

use crate::model::{Action, Counts, Hand, Kind, Seat, Tile};

const FLOWERS: usize = Tile::FLOWERS as usize;

/// What each flower of a hand is written as, from the moment that it comes.
#[derive(Clone)]
pub struct FlowerFaces {
    faces: [Tile; FLOWERS],
    /// In the order in which they came.
    pub unreplaced: ArrayVec<Unreplaced, FLOWERS>,
}

/// A flower that was discarded, or still held at the end.
#[derive(Clone)]
pub struct Unreplaced {
    pub flower: Tile,
    pub seat: Seat,
    /// The event that brought it, unless it was dealt.
    pub event: Option<usize>,
}

impl FlowerFaces {
    /// A flower becomes the tile that in the end replaced it, or else a stand-in.
    pub fn of(hand: &Hand) -> Self {
        let (mut unreplaced, mut replaced) = (ArrayVec::<_, FLOWERS>::new(), ArrayVec::<_, FLOWERS>::new());
        // No sound hand has more flowers than these have room for.
        each_tile_in_play(hand, |tile, seat, event| {
            if tile.is_flower() {
                _ = unreplaced.try_push(Unreplaced { flower: tile, seat, event });
            }
            if let Some(Action::Flower { flower, .. }) = event.map(|index| hand.events[index].action) {
                unreplaced.retain(|kept| kept.flower != flower);
                _ = replaced.try_push((flower, tile));
            }
        });
        let mut faces = Self { faces: [Tile::HIDDEN; FLOWERS], unreplaced: ArrayVec::new() };
        if !unreplaced.is_empty() {
            let mut in_play = Vec::with_capacity(144);
            each_tile_in_play(hand, |tile, _, _| in_play.extend(tile.kind()));
            unreplaced
                .iter()
                .zip(for_flowers(&in_play))
                .for_each(|(kept, face)| faces.set(kept.flower, face));
        }
        // Backwards, so that a replacement that is a flower again has its face already.
        replaced.iter().rev().for_each(|&(flower, replacement)| faces.set(flower, faces.face(replacement)));
        Self { unreplaced, ..faces }
    }

    fn set(&mut self, flower: Tile, face: Tile) {
        flower.flower_number().into_iter().for_each(|number| self.faces[usize::from(number)] = face);
    }

    /// Any other tile stays as it is.
    #[inline]
    pub fn face(&self, tile: Tile) -> Tile {
        tile.flower_number().map_or(tile, |number| self.faces[usize::from(number)])
    }
}

/// Visits every tile that was dealt or drawn, in that order, with who got it and by which event.
#[inline]
fn each_tile_in_play(hand: &Hand, mut visit: impl FnMut(Tile, Seat, Option<usize>)) {
    for seat in (0..4).map(|turns| hand.dealer.plus(turns)) {
        hand.deal[seat].iter().for_each(|&tile| visit(tile, seat, None));
    }
    for (index, event) in hand.events.iter().enumerate() {
        if let Some(tile) = event.action.drawn() {
            visit(tile, event.seat, Some(index));
        }
    }
}

/// Stands in for flowers that were never replaced, given the hand's other tiles in the order in which
/// they came. Honours come first, as they change a hand least. With all 136 tiles in use, it repeats the
/// tiles that came last, which a review copy ends before.
fn for_flowers(in_play: &[Kind]) -> impl Iterator<Item = Tile> {
    let mut used: Counts = in_play.iter().copied().collect();
    let unused = std::iter::from_fn(move || {
        let kind = Kind::all()
            .filter(|&kind| used[kind] < 4)
            .min_by_key(|&kind| (!kind.is_orphan(), used[kind], Reverse(kind)))?;
        used.add(kind);
        Some(kind)
    });
    unused.chain(in_play.iter().rev().copied()).map(Tile::plain)
}

/// Brings the indicators up to that number, with unused tiles whose dora the players held least.
pub fn add_indicators(hand: &mut Hand, wanted: usize) {
    if hand.indicators.len() >= wanted {
        return;
    }
    let mut held = Counts::default();
    each_tile_in_play(hand, |tile, _, _| tile.kind().into_iter().for_each(|kind| held.add(kind)));
    let mut used = held;
    hand.indicators.iter().chain(&hand.ura).filter_map(|tile| tile.kind()).for_each(|kind| used.add(kind));
    for _ in hand.indicators.len()..wanted {
        let kind = Kind::all()
            .min_by_key(|&kind| u32::from_be_bytes([0, used[kind].max(3), held[kind.dora()], used[kind]]));
        kind.into_iter().for_each(|kind| used.add(kind));
        hand.indicators.extend(kind.map(Tile::plain));
    }
}
