//! Plays one hand without flowers.

use paipu::model::{
    Action, BySeat, Event, Hand, HandId, Kind, McrRules, MeldKind, Rules, Scores, Seat, Tile,
};
use paipu::rules::{Position, mcr};

/// A shuffled wall, and the round that it is played in.
pub struct Wall {
    id: HandId,
    tiles: Vec<Tile>,
}

pub struct Played {
    pub deltas: Scores,
    /// The table before the win, or when the wall ran out.
    pub end: Position,
}

/// Walls without end, which go through the rounds in turn.
pub fn walls(seed: u64) -> impl Iterator<Item = Wall> {
    let mut rng = fastrand::Rng::with_seed(seed);
    (0..16).cycle().map(move |round| {
        let mut tiles: Vec<Tile> = Kind::all().flat_map(|kind| [Tile::plain(kind); 4]).collect();
        rng.shuffle(&mut tiles);
        Wall { id: HandId { round, honba: 0 }, tiles }
    })
}

/// `choose` is asked for each seat at each moment, and gives `None` to do nothing.
pub fn play(wall: &Wall, mut choose: impl FnMut(&Position, Seat) -> Option<Action>) -> Played {
    let rules = McrRules { has_flowers: false, ..McrRules::default() };
    let mut tiles = wall.tiles.iter().copied();
    let mut take = || tiles.next().expect("the table knows when the wall is empty");
    let deal = BySeat::from_fn(|_| std::array::from_fn(|_| take()));
    let mut position = Position::new(&Hand::new(wall.id, deal), Rules::Mcr(rules));
    loop {
        let giver = position.phase().offer().map_or(Seat::ALL[0], |(giver, _)| giver);
        let claims = (1..=4)
            .map(|turns| giver.plus(turns))
            .filter_map(|seat| Some(Event { seat, action: choose(&position, seat)? }));
        let event = claims.min_by_key(|claim| weakness(claim.action)).or_else(|| {
            let seat = position.drawer().filter(|_| position.tiles_left() > 0)?;
            Some(Event { seat, action: Action::Draw(take()) })
        });
        let Some(event) = event else { return Played { deltas: Scores::default(), end: position } };
        if event.action == Action::Win {
            let (claim, fan) =
                position.claim(event.seat).zip(mcr::count(&position, event.seat)).expect("a legal win");
            let deltas = mcr::payments(event.seat, claim.from, fan.total(), &rules);
            return Played { deltas, end: position };
        }
        position.play(event).expect("a legal move");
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
