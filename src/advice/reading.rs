//! What the other players' discards and melds say about each kind of tile.
//!
//! Three things are estimated for each player and kind: how many copies they hold, how many they will soon
//! discard, and whether they would win on one. Each estimate is the exponential of a weighted sum of clues.

use super::trained::WEIGHTS;
use super::view::View;
use crate::model::{Counts, Kind, KindSet, MeldKind, Seat};
use crate::rules::Position;

/// How many clues there are.
pub const CLUES: usize = 28;
/// A tile has just passed if it is among so many of the table's last discards.
const RECENT_DISCARDS: usize = 8;
/// Any unseen tile may lie in the wall, however much the others seem to want it.
const LEAST_IN_WALL: f32 = 0.1;

/// By kind. The first three are for one unseen copy, and are 1 for an average one.
pub struct Reading {
    /// How likely it is to be drawn.
    pub drawn: [f32; Kind::COUNT],
    /// How readily the player on the left discards it.
    pub from_left: [f32; Kind::COUNT],
    /// How readily the three others do.
    pub from_any: [f32; Kind::COUNT],
    /// The chance that another player would win on it now.
    pub danger: [f32; Kind::COUNT],
}

impl Reading {
    pub fn of(position: &Position, seat: Seat, view: &View) -> Self {
        let none = [0.0; Kind::COUNT];
        let mut reading = Self { drawn: [1.0; Kind::COUNT], from_left: none, from_any: none, danger: none };
        let unseen = view.unseen.total().max(1) as f32;
        for turns in 1..4 {
            let other = Opponent::of(position, seat, seat.plus(turns));
            for kind in Kind::all() {
                let [held, discarded, wins] = estimates(other.clues(kind));
                reading.drawn[kind.index()] -= held * other.concealed as f32 / unseen;
                reading.from_any[kind.index()] += discarded;
                // The player on the left comes last.
                reading.from_left[kind.index()] = discarded;
                reading.danger[kind.index()] += wins;
            }
        }
        reading.drawn = reading.drawn.map(|share| share.max(LEAST_IN_WALL));
        reading.danger = reading.danger.map(|wins| wins / (1.0 + wins));
        for rates in [&mut reading.drawn, &mut reading.from_left, &mut reading.from_any] {
            let sum: f32 = Kind::all().map(|kind| rates[kind.index()] * f32::from(view.unseen[kind])).sum();
            let mean = if sum > 0.0 { sum / unseen } else { 1.0 };
            *rates = rates.map(|rate| rate / mean);
        }
        reading
    }

    /// How near the other players seem to a win: 0 at the deal, and about 1 when they have one wait among them.
    pub fn threat(&self) -> f32 {
        self.danger.iter().sum::<f32>().sqrt()
    }
}

/// Whether it is a wind, and neither of those that score.
pub fn is_plain_wind(kind: Kind, scoring: [Kind; 2]) -> bool {
    (Kind::EAST..Kind::WHITE).contains(&kind) && !scoring.contains(&kind)
}

fn estimates(clues: [(&str, f32); CLUES]) -> [f32; 3] {
    let mut sums = [0.0; 3];
    for ((_, clue), weights) in clues.into_iter().zip(WEIGHTS) {
        sums = std::array::from_fn(|estimate| sums[estimate] + clue * weights[estimate]);
    }
    sums.map(f32::exp)
}

/// What one seat can see of another player.
pub struct Opponent {
    /// How many tiles they hold between their turns.
    pub concealed: usize,
    river: Counts,
    river_by_suit: [f32; 4],
    /// The tiles of their open melds.
    melded: Counts,
    melds_by_suit: [f32; 4],
    pungs: f32,
    scoring_winds: [Kind; 2],
    seen: Counts,
    open: Counts,
    just_passed: KindSet,
}

impl Opponent {
    /// `other`, as `viewer` sees them.
    pub fn of(position: &Position, viewer: Seat, other: Seat) -> Self {
        let melds = position.player(other).melds();
        let open_melds = || melds.iter().filter(|meld| meld.kind() != MeldKind::ClosedKan);
        let river: Counts = position.river(other).filter_map(|discard| discard.tile.kind()).collect();
        let (mut river_by_suit, mut melds_by_suit) = ([0.0; 4], [0.0; 4]);
        river.kinds().for_each(|kind| river_by_suit[usize::from(kind.suit())] += f32::from(river[kind]));
        open_melds().for_each(|meld| melds_by_suit[usize::from(meld.lowest().suit())] += 1.0);
        let recent = position.discards().iter().rev().take(RECENT_DISCARDS);
        Self {
            concealed: 13 - 3 * melds.len(),
            river,
            river_by_suit,
            melded: open_melds().flat_map(|meld| meld.tiles()).filter_map(|tile| tile.kind()).collect(),
            melds_by_suit,
            pungs: melds.iter().filter(|meld| meld.kind() != MeldKind::Chi).count() as f32,
            scoring_winds: [position.id().wind(), position.seat_wind(other)],
            seen: position.seen_tiles(viewer),
            open: position.open_tiles(),
            just_passed: recent.filter_map(|discard| discard.tile.kind()).collect(),
        }
    }

    /// Each clue about that kind, with its name.
    #[inline]
    pub fn clues(&self, kind: Kind) -> [(&'static str, f32); CLUES] {
        let flag = |holds: bool| f32::from(u8::from(holds));
        let (honour, suited) = (flag(kind.is_honour()), flag(!kind.is_honour()));
        let outwards = suited * (f32::from(kind.rank().abs_diff(5)) / 4.0).powi(2);
        let (seen, is_open) = (f32::from(self.seen[kind]), flag(self.open[kind] > 0));

        let discards: f32 = self.river_by_suit.iter().sum();
        let time = (discards / 8.0).sqrt();
        let suit = usize::from(kind.suit());
        let suit_excess = self.river_by_suit[suit] - (discards - self.river_by_suit[3]) / 3.0;
        let discarded_at = |step: i8| {
            let near = [-step, step].into_iter().filter_map(|by| kind.shifted(by));
            near.map(|near| flag(self.river[near] > 0)).sum::<f32>()
        };
        let in_other_suits = |tiles: &Counts| {
            let alike = (0..3).map(|suit| tiles.0[9 * suit + usize::from(kind.rank()) - 1]).sum::<u8>();
            if kind.is_honour() { 0.0 } else { f32::from(alike - tiles[kind]) }
        };

        let melds: f32 = self.melds_by_suit.iter().sum();
        let melded_suits = self.melds_by_suit[..3].iter().filter(|&&melds| melds > 0.0).count();
        let flush = if melded_suits == 1 { melds - 1.0 } else { 0.0 };
        let is_melded_suit = flag(self.melds_by_suit[suit] > 0.0);
        [
            ("always", 1.0),
            ("time", time),
            ("time squared", time * time),
            ("melds", melds),
            ("melds, by time", melds * time),
            ("an honour", honour),
            ("an honour, by time", honour * time),
            ("a wind that scores least", flag(is_plain_wind(kind, self.scoring_winds))),
            ("far from five", outwards),
            ("far from five, by time", outwards * time),
            ("seen copies of a suit tile", suited * seen),
            ("seen copies of an honour", honour * seen),
            ("a suit tile that lies open", suited * is_open),
            ("an honour that lies open", honour * is_open),
            ("just passed", flag(self.just_passed.contains(kind))),
            ("they discarded it", flag(self.river[kind] > 0)),
            ("they discarded a neighbour", discarded_at(1)),
            ("they discarded a tile two away", discarded_at(2)),
            ("they discarded a tile three away", discarded_at(3)),
            ("they discarded its rank in other suits", in_other_suits(&self.river)),
            ("they discarded more of its suit", suited * suit_excess),
            ("an honour, by their discarded honours", honour * self.river_by_suit[3]),
            ("an honour, by their pungs", honour * self.pungs),
            ("they melded it", flag(self.melded[kind] > 0)),
            ("they melded its rank in other suits", in_other_suits(&self.melded)),
            ("they melded its suit", suited * is_melded_suit),
            ("they melded its suit only", suited * flush * is_melded_suit),
            ("they melded one other suit only", suited * flush * (1.0 - is_melded_suit)),
        ]
    }
}
