//! Made by `cargo bench --bench tune -- constants 700 2 FOLDER...`.

use super::constants::{Settling, Weighing};

pub const WEIGHING: Weighing = Weighing {
    draws: 4.731,
    threat: 0.369,
    near: 1.159,
    repeat: 0.860,
    chow_calls: 0.379,
    pung_calls: 1.808,
    winning_discards: 6.781,
    just_short: 0.208,
    plan_holds: 0.638,
    melded_hand_holds: 0.332,
    seven_pairs: 0.399,
    singles: 0.977,
    flush: 1.312,
    all_pungs: 1.486,
    pair: 0.738,
    fresh_set: 1.369,
    overlapped: 0.395,
    saturation: 0.519,
    kept: 0.241,
    next_turn: 0.487,
    next_win: 0.635,
    contrast: 0.835,
    level: 0.442,
};

pub const SETTLING: Settling = Settling {
    pass: 0.145,
    pass_from_afar: 0.311,
    pass_later: 1.847,
    pass_when_strong: 0.565,
    kong: 1.152,
    drawn_tile: 1.061,
    discarded_before: 1.090,
    neighbour_discarded: 1.034,
    same_suit_as_last: 1.038,
    just_passed: 1.022,
    plain_wind: 1.012,
    one_of_several: 0.944,
};
