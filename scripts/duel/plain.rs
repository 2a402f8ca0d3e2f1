//! A player of plain tile efficiency that respects the minimum.
//!
//! It keeps the fewest tiles between its hand and a winning shape, and then the most tiles that bring it
//! nearer. A wait counts only if it reaches the minimum. It makes no calls, as without a plan for fan those
//! would lose the few that a concealed hand has.

use std::cmp::Reverse;
use std::collections::HashMap;

use paipu::model::{Action, Counts, Kind, Seat};
use paipu::rules::mcr::fan::{self, Circumstances, WinningHand};
use paipu::rules::{Position, mcr};

/// The most held tiles that fit into so many sets (0 to 4), without a pair and with one.
type Fit = [[u8; 2]; 5];

#[derive(Default)]
pub struct Plain {
    /// By one suit's tiles.
    fits: HashMap<Vec<u8>, Fit>,
}

impl Plain {
    pub fn choose(&mut self, position: &Position, seat: Seat) -> Option<Action> {
        let moves = position.legal_moves(seat);
        if moves.contains(&Action::Win) {
            return Some(Action::Win);
        }
        let discards = moves.into_iter().filter_map(|action| match action {
            Action::Discard { tile, .. } => Some((action, tile.kind()?)),
            _ => None,
        });
        // Between equals, honours go first, and then the outer tiles.
        let outwards = |kind: Kind| if kind.is_honour() { 5 } else { kind.rank().abs_diff(5) };
        let best =
            discards.min_by_key(|&(_, kind)| (self.cost(position, seat, kind), Reverse(outwards(kind))));
        best.map(|(action, _)| action)
    }

    /// How many tiles the hand lacks after the discard, and how many unseen tiles would help.
    fn cost(&mut self, position: &Position, seat: Seat, discard: Kind) -> (u8, Reverse<u8>) {
        let (hand, seen) = (position.player(seat).concealed().without(discard, 1), position.seen_tiles(seat));
        let missing = self.missing(&hand);
        let winds = mcr::circumstances(position, seat);
        let self_drawn = Circumstances {
            self_drawn: true,
            prevalent_wind: winds.prevalent_wind,
            seat_wind: winds.seat_wind,
            ..Circumstances::default()
        };
        let wins_on = |winning_tile: Kind| {
            let hand = WinningHand { concealed: hand.with(winning_tile), melds: &[], winning_tile };
            fan::count(&hand, &self_drawn).is_some_and(|fan| fan.total() >= 8)
        };
        let helps = |&kind: &Kind| {
            if missing == 1 { wins_on(kind) } else { self.missing(&hand.with(kind)) < missing }
        };
        match Kind::all().filter(helps).map(|kind| 4 - seen[kind]).sum() {
            0 => (missing + 1, Reverse(0)),
            useful => (missing, Reverse(useful)),
        }
    }

    /// How many tiles the nearest four sets and a pair, or seven pairs, lack.
    fn missing(&mut self, hand: &Counts) -> u8 {
        let fit = hand.0.chunks(9).fold(Fit::default(), |fit, suit| joined(&fit, &self.fit(suit)));
        let pairs: u8 = hand.0.iter().map(|copies| copies / 2).sum();
        let singles: u8 = hand.0.iter().map(|copies| copies % 2).sum();
        14 - fit[4][1].max(2 * pairs + singles.min(7 - pairs))
    }

    /// Tries the suit's lowest tile in each part that it could belong to, and in none.
    fn fit(&mut self, suit: &[u8]) -> Fit {
        let Some(lowest) = suit.iter().position(|&copies| copies > 0) else { return Fit::default() };
        if let Some(&known) = self.fits.get(suit) {
            return known;
        }
        let mut parts = vec![(&[0][..], 0, 0), (&[0, 0], 0, 1), (&[0, 0, 0], 1, 0)];
        if suit.len() == 9 {
            parts.push((&[0, 1, 2], 1, 0));
        }
        let mut best = Fit::default();
        for (steps, sets, pairs) in parts {
            let (mut rest, mut used) = (suit.to_vec(), 0);
            for step in steps {
                if let Some(copies @ 1..) = rest.get_mut(lowest + step) {
                    *copies -= 1;
                    used += u8::from(sets + pairs > 0);
                }
            }
            let later = self.fit(&rest);
            for (set_count, pair_count) in
                sizes().filter(|&(set_count, pair_count)| set_count >= sets && pair_count >= pairs)
            {
                let entry = &mut best[set_count][pair_count];
                *entry = (*entry).max(used + later[set_count - sets][pair_count - pairs]);
            }
        }
        self.fits.insert(suit.to_vec(), best);
        best
    }
}

fn sizes() -> impl Iterator<Item = (usize, usize)> {
    (0..5).flat_map(|sets| [(sets, 0), (sets, 1)])
}

fn joined(first: &Fit, second: &Fit) -> Fit {
    let mut best = Fit::default();
    for (sets, pairs) in sizes() {
        for (more_sets, more_pairs) in
            sizes().filter(|&(more_sets, more_pairs)| sets + more_sets < 5 && pairs + more_pairs < 2)
        {
            let entry = &mut best[sets + more_sets][pairs + more_pairs];
            *entry = (*entry).max(first[sets][pairs] + second[more_sets][more_pairs]);
        }
    }
    best
}
