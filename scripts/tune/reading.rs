//! Trains the weights of the clues on hands that the engine plays against itself, by Poisson regression.

use paipu::advice::advise;
use paipu::advice::tuning::{CLUES, Opponent};
use paipu::model::{Kind, Seat};
use paipu::rules::Position;
use paipu::rules::mcr::fan::{self, Circumstances, Set, WinningHand};

use crate::newton::Newton;
use crate::table;

/// Moments that follow one another are much alike, so one in so many is enough.
const SAMPLED: u8 = 8;
/// "Soon" is within so many of a player's discards.
const SOON: usize = 4;
const STEPS: usize = 9;

/// One kind and one opponent at one moment.
struct Sample {
    clues: [f32; CLUES],
    /// For each estimate, the true count, and what it would be on average without any clue.
    counts: [(f32, f32); 3],
}

/// Prints `src/advice/trained.rs`.
pub fn train(hands: usize, seed: u64) {
    let (mut rng, mut samples, mut names) = (fastrand::Rng::with_seed(seed), Vec::new(), [""; CLUES]);
    for wall in table::walls(seed).take(hands) {
        let mut moments = Vec::new();
        let played = table::play(&wall, |position, seat| {
            if position.phase().discarder() == Some(seat) && rng.u8(..SAMPLED) == 0 {
                moments.push((position.clone(), seat));
            }
            advise(position, seat).first()?.action
        });
        for (position, seat) in moments {
            (1..4).for_each(|turns| samples.extend(observe(&position, seat, seat.plus(turns), &played.end)));
            names = Opponent::of(&position, seat, seat).clues(Kind::EAST).map(|(name, _)| name);
        }
    }
    let [held, discarded, wins] = [0, 1, 2].map(|estimate| regress(&samples, estimate));
    println!("//! Made by `cargo bench --bench tune -- reading {hands} {seed}`.\n");
    println!(
        "/// For each clue, its weight for the copies that a player holds, for those that they will soon"
    );
    println!("/// discard, and for their winning on one.");
    println!("#[rustfmt::skip]\npub const WEIGHTS: [[f32; 3]; super::reading::CLUES] = [");
    for (clue, name) in names.iter().enumerate() {
        println!("    [{:6.2}, {:6.2}, {:6.2}], // {name}", held[clue], discarded[clue], wins[clue]);
    }
    println!("];");
}

fn observe(position: &Position, viewer: Seat, other: Seat, end: &Position) -> Vec<Sample> {
    let (opponent, player) = (Opponent::of(position, viewer, other), position.player(other));
    let seen = position.seen_tiles(viewer);
    let soon: Vec<_> = end.river(other).skip(position.river(other).count()).take(SOON).collect();
    let melds: Vec<Set> = player.melds().iter().map(|&meld| meld.into()).collect();
    let sample = |kind: Kind| {
        let share = f32::from(4 - seen[kind]) / (4 * Kind::COUNT - seen.total()) as f32;
        let discarded = soon.iter().filter(|discard| discard.tile.kind() == Some(kind)).count();
        let hand =
            WinningHand { concealed: player.concealed().with(kind), melds: &melds, winning_tile: kind };
        let circumstances = Circumstances {
            prevalent_wind: position.id().wind(),
            seat_wind: position.seat_wind(other),
            last_copy: position.open_tiles()[kind] == 3,
            ..Circumstances::default()
        };
        let wins = fan::count(&hand, &circumstances).is_some_and(|fan| fan.total() >= 8);
        let counts = [
            (player.concealed()[kind].into(), share * opponent.concealed as f32),
            (discarded as f32, share * soon.len() as f32),
            (u8::from(wins).into(), 1.0),
        ];
        Sample { clues: opponent.clues(kind).map(|(_, clue)| clue), counts }
    };
    Kind::all().filter(|&kind| position.open_tiles()[kind] < 4).map(sample).collect()
}

fn regress(samples: &[Sample], estimate: usize) -> [f32; CLUES] {
    let counts = || samples.iter().map(|sample| sample.counts[estimate]);
    let mut weights = [0.0; CLUES];
    // The first clue always holds, so it starts as the mean.
    weights[0] =
        (counts().map(|count| count.0).sum::<f32>() / counts().map(|count| count.1).sum::<f32>()).ln();
    for _ in 0..STEPS {
        let mut newton = Newton::new(&weights, 1.0);
        for (Sample { clues, .. }, (observed, plain)) in samples.iter().zip(counts()) {
            let sum: f32 = clues.iter().zip(weights).map(|(clue, weight)| clue * weight).sum();
            newton.add(clues, observed, plain * sum.exp());
        }
        weights.iter_mut().zip(newton.step()).for_each(|(weight, step)| *weight += step);
    }
    weights
}
