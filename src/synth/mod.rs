//! Seeded, legal Chinese Official games in tziakcha's format, for tests and benchmarks.
//!
//! The players are simple, but they play on [`Position`](crate::rules::Position), and their wins have true fan.

mod player;
mod table;

use fastrand::Rng;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::formats::tziakcha;
use crate::formats::tziakcha::write::{self, StepHeader};
use crate::model::{BySeat, McrRules, Seat};

/// How many hands each game has.
pub const HANDS_PER_GAME: u8 = tziakcha::ROUNDS;

/// 2026-01-01, in Unix milliseconds.
const FIRST_GAME: i64 = 1_767_225_600_000;
const MILLISECONDS_PER_GAME: i64 = 4 * 3600 * 1000;
const PLAYER_POOL: u32 = 500;

/// One hand, as the community's archive stores it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SyntheticRecord {
    /// The record's id.
    pub id: String,
    /// Its game's id.
    pub game: String,
    /// The record.
    pub json: String,
}

/// The hands of one game, in order. The same seed and number always give the same game.
pub fn game(seed: u64, number: u64) -> Vec<SyntheticRecord> {
    let mut rng = Rng::with_seed(xxh3_64_with_seed(&number.to_le_bytes(), seed));
    let mut new_id = || (0..8).map(|_| rng.alphanumeric()).collect::<String>();
    let (game, ids): (_, Vec<_>) = (new_id(), (0..HANDS_PER_GAME).map(|_| new_id()).collect());
    let (first_player, stride) = (rng.u32(..PLAYER_POOL), rng.u32(1..PLAYER_POOL / 4));
    let players = BySeat::from_fn(|seat| (first_player + stride * seat.index() as u32) % PLAYER_POOL);
    let (shares_penalties, rules, title) =
        (rng.u8(..4) > 0, McrRules::default(), format!("Synthetic game {number}"));

    let mut totals = BySeat([0; 4]);
    let mut started = FIRST_GAME + (number % (1 << 19)) as i64 * MILLISECONDS_PER_GAME;
    let mut records = Vec::new();
    for (round, id) in (0..HANDS_PER_GAME).zip(&ids) {
        let seating = tziakcha::first_seats(round);
        let player =
            |number: u32| (format!("{:08x}", number.wrapping_mul(0x9E37_79B9)), format!("雀士{number:03}"));
        let header = StepHeader {
            title: &title,
            rules,
            shares_penalties,
            round,
            started,
            players: BySeat::from_fn(|seat| player(players[seating[seat]])),
            scores: BySeat::from_fn(|seat| totals[seating[seat]]),
        };
        let (writer, deltas) = table::play(round, rules, &mut rng);
        let changes = deltas.plus(writer.penalties(shares_penalties));
        Seat::ALL.into_iter().for_each(|seat| totals[seating[seat]] += changes[seat]);
        started += i64::from(writer.clock) + 5000;

        let (previous, next) = (ids[..round.into()].last(), ids.get(usize::from(round) + 1));
        let json = write::record(id, &game, previous, next, writer.finish(&header, deltas)).to_string();
        records.push(SyntheticRecord { id: id.clone(), game: game.clone(), json });
    }
    records
}
