//! Plays the engine against plain tile efficiency: `cargo bench --bench duel -- [WALLS] [SEED]`.
//!
//! Each wall, which has no flowers, is played four times, with the engine in each seat against three plain
//! players. Then four engines play it.

mod plain;
mod table;

use std::time::{Duration, Instant};

use paipu::advice::advise;
use paipu::model::{Action, BySeat, Scores, Seat};
use paipu::rules::Position;
use plain::Plain;
use table::{Played, Wall};

#[derive(Default)]
struct Players {
    plain: Plain,
    decisions: u32,
    thinking: Duration,
}

impl Players {
    fn choose(&mut self, position: &Position, seat: Seat, is_engine: bool) -> Option<Action> {
        if !is_engine {
            return self.plain.choose(position, seat);
        }
        let start = Instant::now();
        let best = advise(position, seat).into_iter().next()?;
        self.decisions += 1;
        self.thinking += start.elapsed();
        best.action
    }

    fn play(&mut self, wall: &Wall, engines: BySeat<bool>) -> Played {
        table::play(wall, |position, seat| self.choose(position, seat, engines[seat]))
    }
}

/// The mean of one figure for each wall, with its standard error.
fn summary(figures: &[f64]) -> String {
    let count = figures.len() as f64;
    let mean = figures.iter().sum::<f64>() / count;
    let variance = figures.iter().map(|figure| (figure - mean).powi(2)).sum::<f64>() / (count - 1.0);
    format!("{mean:.1} ± {:.1}", (variance / count).sqrt())
}

fn main() {
    let mut numbers = std::env::args().filter_map(|argument| argument.parse::<u64>().ok());
    let (walls, seed) = (numbers.next().unwrap_or(1000), numbers.next().unwrap_or(1));
    let mut players = Players::default();
    let [mut points, mut wins, mut losses, mut own_wins, mut own_discards] = [const { Vec::new() }; 5];
    let percent = |happened: bool| if happened { 100.0 } else { 0.0 };
    for wall in table::walls(seed).take(walls as usize) {
        let gains =
            Seat::ALL.map(|seat| players.play(&wall, BySeat::from_fn(|other| other == seat)).deltas[seat]);
        let mean = |figure: &dyn Fn(i32) -> f64| gains.into_iter().map(figure).sum::<f64>() / 4.0;
        points.push(mean(&f64::from));
        wins.push(mean(&|gain| percent(gain > 0)));
        losses.push(mean(&|gain| percent(gain < 0)));

        let played = players.play(&wall, BySeat([true; 4]));
        own_wins.push(percent(played.deltas != Scores::default()));
        own_discards.push(played.end.discards().len() as f64);
    }
    println!("{walls} walls; each figure has its standard error");
    println!("against three plain players: {} points a hand", summary(&points));
    println!(
        "  the engine wins {}% of the hands, and the three together {}%",
        summary(&wins),
        summary(&losses)
    );
    println!("four engines: {}% won, {} discards a hand", summary(&own_wins), summary(&own_discards));
    println!("{:.2?} a decision, over {}", players.thinking / players.decisions.max(1), players.decisions);
}
