//! Notes what the mapping leaves out of a Chinese Official hand, so that its log can be read back whole.

use super::mapping::{self, LogHand};
use super::stand_in::FlowerFaces;
use crate::formats::tenhou::omissions::{self, FIRST_MOVE, Flower, Omissions};
use crate::model::{Action, Hand, McrRules, Rules, Tile};
use crate::record::{Record, RecordedHand};

/// The hand's entry in the key `paipu`; empty unless the record has its flowers. `log` is the whole hand.
pub fn entry(record: &Record, recorded: &RecordedHand, log: &LogHand) -> Vec<u8> {
    match (record.header.rules, &log.faces) {
        (Rules::Mcr(rules), Some(faces)) if rules.has_flowers && recorded.wording.is_none() => {
            of(&recorded.hand, &log.hand, faces, rules).text()
        }
        _ => Vec::new(),
    }
}

fn of(played: &Hand, written: &Hand, faces: &FlowerFaces, rules: McrRules) -> Omissions {
    let turns = mapping::rotation(played);
    let unreplaced = |place, tile| Flower { place, tile, replaced_after: None };
    let (mut held, mut replaced, mut false_wins) =
        (dealt_flowers(played, written, faces), Vec::new(), Vec::new());
    let mut place = FIRST_MOVE - 1;
    for event in &played.events {
        place += usize::from(mapping::is_written(event));
        match event.action {
            Action::Draw(tile) | Action::Discard { tile, .. } if tile.is_flower() => {
                held.push(unreplaced(place, tile));
            }
            Action::Flower { flower, replacement } => {
                let Some(index) = held.iter().position(|held| held.tile == flower) else { continue };
                let flower = held.remove(index);
                replaced.push(Flower { replaced_after: Some(place), ..flower });
                held.extend(replacement.is_flower().then(|| unreplaced(flower.place, replacement)));
            }
            Action::FalseWin => false_wins.push((place, event.seat.plus(turns).index() as u8)),
            _ => {}
        }
    }
    replaced.append(&mut held);
    Omissions {
        hand: played.id.to_string(),
        moves: written.events.len(),
        minimum: rules.minimum_fan,
        base: rules.base_points,
        flowers: replaced,
        false_wins,
        penalties: played.penalties.rotated(turns),
    }
}

/// In the order in which they came, and at the places of their faces among the sorted starting tiles.
fn dealt_flowers(played: &Hand, written: &Hand, faces: &FlowerFaces) -> Vec<Flower> {
    let turns = mapping::rotation(played);
    let mut flowers = Vec::with_capacity(Tile::FLOWERS.into());
    for owner in (0..4).map(|later| played.dealer.plus(later)) {
        let (seat, dealt) =
            (owner.plus(turns), played.deal[owner].into_iter().filter(|tile| tile.is_flower()));
        for tile in dealt.clone() {
            let face = faces.face(tile);
            let first = written.deal[seat].iter().position(|&other| other == face).unwrap_or_default();
            let comes_first =
                |&other: &Tile| faces.face(other) == face && other.flower_number() < tile.flower_number();
            let place = omissions::dealt_place(seat, first + dealt.clone().filter(comes_first).count());
            flowers.push(Flower { place, tile, replaced_after: None });
        }
    }
    flowers
}
