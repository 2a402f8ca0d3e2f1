//! Made by `cargo bench --bench tune -- constants 700 2 FOLDER...`.

use super::constants::{Settling, Weighing};

pub const WEIGHING: Weighing = Weighing {
    draws: 4.689,
    threat: 0.368,
    near: 1.149,
    repeat: 0.858,
    chow_calls: 0.383,
    pung_calls: 1.793,
    winning_discards: 6.821,
    just_short: 0.202,
    plan_holds: 0.647,
    melded_hand_holds: 0.311,
    seven_pairs: 0.398,
    singles: 0.978,
    flush: 1.336,
    all_pungs: 1.535,
    pair: 0.738,
    fresh_set: 1.353,
    overlapped: 0.402,
    saturation: 0.531,
    kept: 0.225,
    next_turn: 0.483,
    next_win: 0.648,
    contrast: 0.816,
    level: 0.448,
};

pub const SETTLING: Settling = Settling {
    pass: 0.149,
    pass_from_afar: 0.319,
    pass_later: 1.946,
    pass_when_strong: 0.583,
    kong: 1.162,
    drawn_tile: 1.061,
    discarded_before: 1.090,
    neighbour_discarded: 1.034,
    same_suit_as_last: 1.038,
    just_passed: 1.022,
    plain_wind: 1.012,
    one_of_several: 0.944,
};
