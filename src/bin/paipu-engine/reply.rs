//! Advice in the form that Mortal gives it: the best move, and a value for each of its numbered labels.

use std::collections::BTreeMap;

use paipu::advice::{Advice, advise};
use paipu::mjai;
use paipu::model::{Action, Event, Kind, MeldKind, Seat, Tile};
use paipu::rules::mcr::fan::{self, Circumstances, Set, WinningHand};
use paipu::rules::{Phase, Position};
use serde_json::{Value, json};

use crate::recorded::Replay;

/// Labels 0 to 33 are the discards. The next two after this are for a called tile in the middle, and at the top.
const CHOW: usize = 38;
const PUNG: usize = 41;
const KONG: usize = 42;
const WIN: usize = 43;
const PASS: usize = 45;

/// How many tiles a wall has to draw, apart from the replacements for flowers.
pub const PLAIN_DRAWS: usize = 84;
/// Stands for the shanten of a hand with no win in sight.
const FAR: u8 = 8;

/// Values by label.
#[derive(Default)]
struct Values(BTreeMap<usize, f32>);

impl Values {
    /// The first value for a label stays.
    fn add(&mut self, label: usize, value: f32) {
        self.0.entry(label).or_insert(value);
    }

    fn json(&self) -> Value {
        let mask: u64 = self.0.keys().map(|label| 1 << label).sum();
        json!({"q_values": self.0.values().collect::<Vec<_>>(), "mask_bits": mask})
    }
}

pub fn nothing() -> Value {
    json!({"type": "none", "meta": {"mask_bits": 0}})
}

/// The answer to the event that led to `position`, where the events are all that is known.
pub fn to(position: &Position, seat: Seat) -> Value {
    let ranked = advise(position, seat);
    let mut choices = Choices::of(&ranked);
    add_unseen_moves(position, seat, &mut choices);
    choices.reply(position, seat)
}

/// The answer where the hand's flowers, false wins and minimum are known. `shown` is the reviewer's table.
pub fn to_recorded(replay: &Replay, shown: &Position, seat: Seat) -> Value {
    let (position, played) = (&replay.position, replay.own_move());
    let ranked = as_shown(advise(position, seat), replay, shown, seat);
    let mut choices = Choices::of(&ranked);
    // A record may have a move that the rules forbid, and the reviewer stops at a move without a value.
    if played.is_some_and(|action| matches!(action, Action::Win | Action::Meld(_))) {
        choices.add_pass(position);
        choices.add(played, choices.wrong_value());
    }
    choices.reply(position, seat)
}

/// The reviewer shows a kept flower as some other tile. It can be discarded as that, but not replaced.
fn as_shown(ranked: Vec<Advice>, replay: &Replay, shown: &Position, seat: Seat) -> Vec<Advice> {
    let (held, faces) = (replay.position.player(seat).concealed(), shown.player(seat).concealed());
    let drawn_face = match (replay.position.phase(), shown.phase()) {
        (Phase::Drawn { tile, .. }, Phase::Drawn { tile: face, .. }) if tile.is_flower() => face.kind(),
        _ => None,
    };
    // Flowers differ in value only by whether they were just drawn.
    let is_face_of = |kind: Kind, is_drawn: bool| {
        faces[kind] > held[kind] && drawn_face.is_none_or(|drawn| (drawn == kind) == is_drawn)
    };
    // A flower and a true tile may share one label, which then goes to the one that is played.
    let is_flower = |kind: Kind| held[kind] == 0 || replay.discarded_face() == Some(Tile::plain(kind));
    let mut choices = Vec::new();
    for advice in ranked {
        match advice.action {
            Some(Action::Flower { .. }) => {}
            Some(Action::Discard { tile, tsumogiri, riichi }) if tile.is_flower() => {
                let kinds = faces.kinds().filter(|&kind| is_face_of(kind, tsumogiri) && is_flower(kind));
                for tile in kinds.map(Tile::plain) {
                    let mut advice = advice.clone();
                    advice.action = Some(Action::Discard { tile, tsumogiri, riichi });
                    choices.push(advice);
                }
            }
            Some(Action::Discard { tile, .. }) if tile.kind().is_some_and(is_flower) => {}
            _ => choices.push(advice),
        }
    }
    choices
}

/// The values of one decision.
struct Choices<'a> {
    ranked: &'a [Advice],
    values: Values,
    /// The closed and added kongs, by their kind.
    kongs: Values,
}

impl<'a> Choices<'a> {
    fn of(ranked: &'a [Advice]) -> Self {
        let mut choices = Self { ranked, values: Values::default(), kongs: Values::default() };
        ranked.iter().for_each(|advice| choices.add(advice.action, advice.value));
        choices
    }

    fn add(&mut self, action: Option<Action>, value: f32) {
        self.values.add(label(action), value);
        if let Some(Action::Meld(meld)) = action.filter(|action| action.call().is_none()) {
            self.kongs.add(meld.lowest().index(), value);
        }
    }

    fn add_pass(&mut self, position: &Position) {
        if position.phase().offer().is_some() {
            self.add(None, 0.0);
        }
    }

    /// For a move that may well have been right.
    fn doubtful_value(&self) -> f32 {
        self.ranked.first().map_or(0.0, |best| best.value) - 0.01
    }

    /// For a move that the rules forbid.
    fn wrong_value(&self) -> f32 {
        self.ranked.last().map_or(0.0, |worst| worst.value) - 1.0
    }

    fn reply(&self, position: &Position, seat: Seat) -> Value {
        if self.values.0.is_empty() {
            return nothing();
        }
        let mut meta = self.values.json();
        let distance = self.ranked.iter().filter_map(|advice| advice.distance).min();
        meta["shanten"] = distance.map_or(FAR, |tiles| tiles.saturating_sub(1)).into();
        meta["at_furiten"] = false.into();
        if !self.kongs.0.is_empty() {
            meta["kan_select"] = self.kongs.json();
        }
        let mut reply = event(position, seat, self.ranked.first().and_then(|best| best.action));
        reply["meta"] = meta;
        reply
    }
}

/// Adds the moves that look illegal, but may have been made, as the reviewer stops at a move without a value.
///
/// mjai has no flowers. So the wall's last tile cannot be told, and a win or a kong that followed a kept
/// flower's replacement seems to follow a call. The table's minimum is not stated either. None of these moves
/// is advised, but those that may well have been right lose next to nothing.
fn add_unseen_moves(position: &Position, seat: Seat, choices: &mut Choices) {
    let (doubtful, wrong) = (choices.doubtful_value(), choices.wrong_value());
    let (player, tiles) = (position.player(seat), position.player(seat).concealed());
    if matches!(position.phase(), Phase::Called { seat: caller, .. } if caller == seat) {
        let melds: Vec<Set> = player.melds().iter().map(|&meld| meld.into()).collect();
        let hand = tiles.kinds().next().map(|winning_tile| WinningHand {
            concealed: *tiles,
            melds: &melds,
            winning_tile,
        });
        if hand.is_some_and(|hand| fan::count(&hand, &Circumstances::default()).is_some()) {
            choices.add(Some(Action::Win), doubtful);
        }
        for kind in tiles.kinds().filter(|&kind| tiles[kind] >= 4 || player.pon_of(kind).is_some()) {
            choices.values.add(KONG, doubtful);
            choices.kongs.add(kind.index(), doubtful);
        }
    } else if paipu::rules::mcr::count(position, seat).is_some() {
        choices.add(Some(Action::Win), if position.draws() >= PLAIN_DRAWS { doubtful } else { wrong });
        choices.add_pass(position);
    }
}

pub fn label(action: Option<Action>) -> usize {
    match action {
        Some(Action::Discard { tile, .. }) => tile.kind().map_or(PASS, Kind::index),
        Some(Action::Meld(meld)) => match (meld.kind(), meld.tile().kind()) {
            (MeldKind::Chi, Some(called)) => CHOW + called.index() - meld.lowest().index(),
            (MeldKind::Pon, _) => PUNG,
            _ => KONG,
        },
        Some(Action::Win) => WIN,
        _ => PASS,
    }
}

fn event(position: &Position, seat: Seat, action: Option<Action>) -> Value {
    if action == Some(Action::Win) {
        let giver = position.claim(seat).map_or(seat, |claim| claim.from);
        return json!({"type": "hora", "actor": seat.index(), "target": giver.index()});
    }
    let written =
        action.and_then(|action| serde_json::from_slice(&mjai::line_of(Event { seat, action })).ok());
    written.unwrap_or_else(|| json!({"type": "none"}))
}
