//! Times the fan counter on random winning hands: `cargo bench --bench fan`.

use std::hint::black_box;
use std::time::Instant;

use paipu::model::{Counts, Kind};
use paipu::rules::mcr::fan::{self, Circumstances, Set, WinningHand};

const HANDS: usize = 10_000;
const ROUNDS: usize = 30;

struct Win {
    concealed: Counts,
    melds: Vec<Set>,
    winning_tile: Kind,
    circumstances: Circumstances,
}

/// Four sets and a pair of the first so many kinds, unless that takes a fifth copy.
fn draw_win(rng: &mut fastrand::Rng, kinds: u8, open_share: f32) -> Option<Win> {
    let mut concealed: Counts = [Kind::new(rng.u8(..kinds))?; 2].into_iter().collect();
    let mut melds = Vec::new();
    for _ in 0..4 {
        let kind = Kind::new(rng.u8(..kinds))?;
        let set =
            if kind.shifted(2).is_some() && rng.f32() < 0.9 { Set::Chow(kind) } else { Set::Pung(kind) };
        if rng.f32() < open_share {
            melds.push(set);
        } else {
            set.kinds().for_each(|kind| concealed.add(kind));
        }
    }
    let all = melds.iter().flat_map(|set| set.kinds()).fold(concealed, Counts::with);
    let winning_tile = rng.choice(concealed.kinds().collect::<Vec<_>>())?;
    let circumstances = Circumstances { self_drawn: rng.bool(), ..Circumstances::default() };
    all.0.iter().all(|&count| count <= 4).then_some(Win { concealed, melds, winning_tile, circumstances })
}

fn nanoseconds_a_hand(wins: &[Win]) -> f64 {
    let start = Instant::now();
    for win in wins {
        let hand =
            WinningHand { concealed: win.concealed, melds: &win.melds, winning_tile: win.winning_tile };
        black_box(fan::count(black_box(&hand), &win.circumstances));
    }
    start.elapsed().as_secs_f64() * 1e9 / wins.len() as f64
}

fn main() {
    let mut rng = fastrand::Rng::with_seed(1);
    for (name, kinds, open_share) in
        [("any tiles", 34, 0.4), ("concealed", 34, 0.0), ("concealed, one suit", 9, 0.0)]
    {
        let drawn = std::iter::repeat_with(|| draw_win(&mut rng, kinds, open_share));
        let wins: Vec<Win> = drawn.flatten().take(HANDS).collect();
        let best = (0..ROUNDS).map(|_| nanoseconds_a_hand(&wins)).fold(f64::INFINITY, f64::min);
        println!("{name}: {best:.0} ns a hand, in the best of {ROUNDS} rounds");
    }
}
