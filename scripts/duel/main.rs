//! Plays the engine against plain tile efficiency: `cargo bench --bench duel -- [WALLS] [SEED]`.
//!
//! Each wall, which has no flowers, is played four times, with the engine in each seat against three plain
//! players. Then four engines play it.

mod plain;

use std::time::{Duration, Instant};

use paipu::advice::advise;
use paipu::model::{
    Action, BySeat, Event, Hand, HandId, Kind, McrRules, MeldKind, Rules, Scores, Seat, Tile,
};
use paipu::rules::{Position, mcr};
use plain::Plain;

#[derive(Default)]
struct Players {
    plain: Plain,
    decisions: u32,
    thinking: Duration,
}

struct Played {
    deltas: Scores,
    discards: usize,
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

    fn play(&mut self, id: HandId, mut wall: &[Tile], engines: BySeat<bool>) -> Played {
        let rules = McrRules { has_flowers: false, ..McrRules::default() };
        let mut take = || *wall.split_off_first().expect("the table knows when the wall is empty");
        let deal = BySeat::from_fn(|_| std::array::from_fn(|_| take()));
        let mut position = Position::new(&Hand::new(id, deal), Rules::Mcr(rules));
        loop {
            let giver = position.phase().offer().map_or(Seat::ALL[0], |(giver, _)| giver);
            let claims = (1..=4).map(|turns| giver.plus(turns)).filter_map(|seat| {
                Some(Event { seat, action: self.choose(&position, seat, engines[seat])? })
            });
            let event = claims.min_by_key(|claim| weakness(claim.action)).or_else(|| {
                let seat = position.drawer().filter(|_| position.tiles_left() > 0)?;
                Some(Event { seat, action: Action::Draw(take()) })
            });
            let discards = position.discards().len();
            let Some(event) = event else { return Played { deltas: Scores::default(), discards } };
            if event.action == Action::Win {
                let (claim, fan) =
                    position.claim(event.seat).zip(mcr::count(&position, event.seat)).expect("a legal win");
                return Played {
                    deltas: mcr::payments(event.seat, claim.from, fan.total(), &rules),
                    discards,
                };
            }
            position.play(event).expect("a legal move");
        }
    }
}

/// A win goes before a pung, and that before a chow.
fn weakness(action: Action) -> u8 {
    match action {
        Action::Win => 0,
        Action::Meld(meld) if meld.kind() == MeldKind::Chi => 2,
        _ => 1,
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
    let (mut rng, mut players) = (fastrand::Rng::with_seed(seed), Players::default());
    let [mut points, mut wins, mut losses, mut own_wins, mut own_discards] = [const { Vec::new() }; 5];
    let percent = |happened: bool| if happened { 100.0 } else { 0.0 };
    for number in 0..walls {
        let id = HandId { round: (number % 16) as u8, honba: 0 };
        let mut wall: Vec<Tile> = Kind::all().flat_map(|kind| [Tile::plain(kind); 4]).collect();
        rng.shuffle(&mut wall);

        let gains = Seat::ALL
            .map(|seat| players.play(id, &wall, BySeat::from_fn(|other| other == seat)).deltas[seat]);
        let mean = |figure: &dyn Fn(i32) -> f64| gains.into_iter().map(figure).sum::<f64>() / 4.0;
        points.push(mean(&f64::from));
        wins.push(mean(&|gain| percent(gain > 0)));
        losses.push(mean(&|gain| percent(gain < 0)));

        let played = players.play(id, &wall, BySeat([true; 4]));
        own_wins.push(percent(played.deltas != Scores::default()));
        own_discards.push(played.discards as f64);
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
