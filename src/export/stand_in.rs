//! Tiles that stand in for what Chinese Official has and riichi lacks, or the other way round.

use std::cmp::Reverse;

use arrayvec::ArrayVec;

use crate::model::{Action, Counts, Hand, Kind, Seat, Tile};

const FLOWERS: usize = Tile::FLOWERS as usize;

/// What each flower of a hand is written as, from the moment that it comes.
pub struct FlowerFaces([Tile; FLOWERS]);

/// A flower that was discarded, or still held at the end.
pub struct Unreplaced {
    pub flower: Tile,
    pub seat: Seat,
    /// The event that brought it, unless it was dealt.
    pub event: Option<usize>,
}

impl FlowerFaces {
    /// A flower becomes the tile that in the end replaced it, or else a stand-in.
    pub fn of(hand: &Hand) -> Self {
        let mut faces = Self([Tile::HIDDEN; FLOWERS]);
        let unreplaced = unreplaced_flowers(hand);
        if !unreplaced.is_empty() {
            let in_play: Vec<_> = tiles_in_play(hand).filter_map(|(tile, ..)| tile.kind()).collect();
            unreplaced
                .iter()
                .zip(for_flowers(&in_play))
                .for_each(|(kept, face)| faces.set(kept.flower, face));
        }
        // Backwards, so that a replacement that is a flower again has its face already.
        for event in hand.events.iter().rev() {
            if let Action::Flower { flower, replacement } = event.action {
                faces.set(flower, faces.face(replacement));
            }
        }
        faces
    }

    fn set(&mut self, flower: Tile, face: Tile) {
        flower.flower_number().into_iter().for_each(|number| self.0[usize::from(number)] = face);
    }

    /// Any other tile stays as it is.
    #[inline]
    pub fn face(&self, tile: Tile) -> Tile {
        tile.flower_number().map_or(tile, |number| self.0[usize::from(number)])
    }
}

/// Every tile that was dealt or drawn, in that order, with who got it and by which event.
fn tiles_in_play(hand: &Hand) -> impl Iterator<Item = (Tile, Seat, Option<usize>)> {
    let seats = (0..4).map(|turns| hand.dealer.plus(turns));
    let dealt = seats.flat_map(|seat| hand.deal[seat].iter().map(move |&tile| (tile, seat, None)));
    let events = hand.events.iter().enumerate();
    dealt.chain(events.filter_map(|(index, event)| Some((event.action.drawn()?, event.seat, Some(index)))))
}

/// In the order in which they came.
pub fn unreplaced_flowers(hand: &Hand) -> ArrayVec<Unreplaced, FLOWERS> {
    let mut flowers = ArrayVec::new();
    tiles_in_play(hand).for_each(|(flower, seat, event)| {
        if flower.is_flower() && !flowers.is_full() {
            flowers.push(Unreplaced { flower, seat, event });
        }
    });
    for event in &hand.events {
        if let Action::Flower { flower, .. } = event.action {
            flowers.retain(|kept| kept.flower != flower);
        }
    }
    flowers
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
    let held: Counts = tiles_in_play(hand).filter_map(|(tile, ..)| tile.kind()).collect();
    let mut used = held;
    hand.indicators.iter().chain(&hand.ura).filter_map(|tile| tile.kind()).for_each(|kind| used.add(kind));
    for _ in hand.indicators.len()..wanted {
        let kind = Kind::all().min_by_key(|&kind| (used[kind].max(3), held[kind.dora()], used[kind]));
        kind.into_iter().for_each(|kind| used.add(kind));
        hand.indicators.extend(kind.map(Tile::plain));
    }
}
