//! Made by `cargo bench --bench tune -- reading 2000 1`.

/// For each clue, its weight for the copies that a player holds, for those that they will soon
/// discard, and for their winning on one.
#[rustfmt::skip]
pub const WEIGHTS: [[f32; 3]; super::reading::CLUES] = [
    [ -0.02,  -0.89, -10.40], // always
    [  0.17,   0.84,   6.29], // time
    [  0.32,  -0.27,  -0.82], // time squared
    [  0.01,  -0.00,  -0.71], // melds
    [  0.03,   0.02,   1.08], // melds, by time
    [  0.04,   1.63,   0.33], // an honour
    [  0.40,  -1.48,   0.19], // an honour, by time
    [ -0.13,  -0.06,  -0.36], // a wind that scores least
    [  0.08,   1.07,   1.06], // far from five
    [ -0.33,  -0.77,  -1.39], // far from five, by time
    [ -0.01,   0.07,  -0.10], // seen copies of a suit tile
    [ -0.17,   0.12,  -0.72], // seen copies of an honour
    [ -0.01,   0.17,  -0.66], // a suit tile that lies open
    [ -0.48,   0.01,  -0.28], // an honour that lies open
    [  0.05,   0.02,  -0.48], // just passed
    [ -0.84,  -0.12,  -1.64], // they discarded it
    [ -0.57,  -0.01,   0.12], // they discarded a neighbour
    [ -0.32,  -0.00,   0.16], // they discarded a tile two away
    [ -0.09,   0.06,  -0.07], // they discarded a tile three away
    [ -0.02,   0.02,   0.05], // they discarded its rank in other suits
    [ -0.01,   0.04,  -0.07], // they discarded more of its suit
    [ -0.41,   0.07,  -0.40], // an honour, by their discarded honours
    [  0.10,   0.03,   0.19], // an honour, by their pungs
    [ -0.72,  -0.13,  -0.74], // they melded it
    [  0.09,  -0.05,   0.23], // they melded its rank in other suits
    [ -0.07,  -0.04,  -0.75], // they melded its suit
    [  0.15,  -0.09,   1.26], // they melded its suit only
    [ -0.15,  -0.01,  -0.66], // they melded one other suit only
];
