//! Seeded, legal Chinese Official games in tziakcha's format, for tests and benchmarks.
//!
//! The players are simple, and a win is awarded plain fan rather than counted.

mod player;
mod table;

use fastrand::Rng;
use serde_json::{Value, json};
use table::{Declared, PlayedHand};

use crate::formats::tziakcha::{self, Flags};
use crate::group::digest;
use crate::model::{BySeat, McrRules, Seat};
use crate::rules::mcr;

pub const HANDS_PER_GAME: u8 = tziakcha::ROUNDS;

/// 2026-01-01, in Unix milliseconds.
const FIRST_GAME: i64 = 1_767_225_600_000;
const MILLISECONDS_PER_GAME: i64 = 4 * 3600 * 1000;
const PLAYER_POOL: u32 = 500;

/// One hand, as the community's archive stores it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SyntheticRecord {
    pub id: String,
    pub game: String,
    pub json: String,
}

/// The hands of one game, in order. The same seed and number always give the same game.
pub fn game(seed: u64, number: u64) -> Vec<SyntheticRecord> {
    let mut rng = Rng::with_seed(digest(&(seed, number)));
    let mut new_id = || (0..8).map(|_| rng.alphanumeric()).collect::<String>();
    let (game, ids): (_, Vec<_>) = (new_id(), (0..HANDS_PER_GAME).map(|_| new_id()).collect());
    let (first_player, stride) = (rng.u32(..PLAYER_POOL), rng.u32(1..PLAYER_POOL / 4));
    let players = BySeat::from_fn(|seat| (first_player + stride * seat.index() as u32) % PLAYER_POOL);
    let shares_penalties = rng.u8(..4) > 0;
    let rules = McrRules::default();
    let settings = json!({
        "a": 0, "b": rules.base_points, "bl": 1, "d": 0, "e": 10, "i": 0, "l": rules.minimum_fan, "lt": 0, "n": HANDS_PER_GAME, "o": 1,
        "r": 1, "r0": 8, "r1": 5, "s": 1, "t": format!("Synthetic game {number}"), "z": u8::from(shares_penalties),
    });

    let mut totals = BySeat([0; 4]);
    let mut started = FIRST_GAME + (number % (1 << 19)) as i64 * MILLISECONDS_PER_GAME;
    let mut records = Vec::new();
    for (round, id) in (0..HANDS_PER_GAME).zip(&ids) {
        let seating = tziakcha::first_seats(round);
        let hand = table::play(&mut rng);
        let (flags, changes) = result(&hand);
        let player = |seat: Seat| {
            let (number, total) = (players[seating[seat]], totals[seating[seat]]);
            json!({"a": 0, "e": 2000, "i": format!("{:08x}", digest(&number) as u32), "n": format!("雀士{number:03}"), "r": "203.0.113.*", "s": total})
        };
        let mut record = json!({"belongs": game, "id": id});
        for (key, neighbour) in
            [("next", ids.get(usize::from(round) + 1)), ("prev", ids[..round.into()].last())]
        {
            neighbour.into_iter().for_each(|neighbour| record[key] = json!(neighbour));
        }
        record["script"] = json!("<Decoded>");
        record["step"] = json!({
            "a": hand.actions, "b": flags.encode(), "d": hand.dice.encode(), "g": settings, "i": round, "p": Seat::ALL.map(player),
            "s": changes.0, "t": started, "v": 0, "w": const_hex::encode(hand.wall.map(|tile| tile.get())),
            "y": hand.declared.0.each_ref().map(|declared| declared.as_ref().map_or(json!({}), claim)),
        });
        records.push(SyntheticRecord { id: id.clone(), game: game.clone(), json: record.to_string() });

        let penalties = tziakcha::penalties(flags.false_winners, shares_penalties);
        Seat::ALL.into_iter().for_each(|seat| totals[seating[seat]] += changes[seat] + penalties[seat]);
        started += i64::from(hand.actions.last().map_or(0, |action| action.2)) + 5000;
    }
    records
}

/// `b` and `s`.
fn result(hand: &PlayedHand) -> (Flags, BySeat<i32>) {
    let flags = Flags {
        winners: BySeat::from_fn(|seat| hand.win.is_some_and(|(winner, _)| winner == seat)),
        discarders: BySeat::from_fn(|seat| hand.win.is_some_and(|(_, from)| from == seat)),
        false_winners: BySeat::from_fn(|seat| {
            hand.declared[seat].as_ref().is_some_and(|declared| declared.is_false)
        }),
    };
    let changes = hand.win.and_then(|(winner, from)| {
        Some(mcr::payments(
            winner,
            from,
            hand.declared[winner].as_ref()?.total() as u16,
            &McrRules::default(),
        ))
    });
    (flags, changes.unwrap_or_default())
}

/// A seat's entry of `y`.
fn claim(declared: &Declared) -> Value {
    let fan: serde_json::Map<_, _> = declared
        .fan
        .iter()
        .map(tziakcha::encode_fan)
        .map(|(id, packed)| (id.to_string(), json!(packed)))
        .collect();
    let melds: Vec<_> = declared.melds.iter().map(|meld| meld.data()).collect();
    let tiles: Vec<_> = declared.tiles.iter().map(|tile| tile.get()).collect();
    json!({"f": declared.total(), "h": {"p": melds, "s": tiles}, "t": fan})
}
