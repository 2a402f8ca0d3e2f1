//! Finds the targets that have no sets: seven pairs, honours and knitted tiles, and thirteen orphans.

use arrayvec::ArrayVec;

use super::target::{Need, Pile, Role, Shape, Target};
use super::view::View;
use crate::model::{Counts, Fan, Kind};
use crate::rules::mcr::fan::KNITTED_STRAIGHTS;

/// With fewer pairs, or fewer of the single tiles, such a hand is too far away.
const FEWEST_PAIRS: usize = 2;
const FEWEST_SINGLES: usize = 7;

pub fn add_targets(view: &View, targets: &mut Vec<Target>) {
    if !view.melds.is_empty() {
        return;
    }
    let hand = &view.hand;
    let mut add = |tiles: Counts, shape, fan| targets.extend(target(view, &tiles, shape, fan));

    let pairs = Counts(hand.0.map(|copies| copies.min(4) & !1));
    let unpaired: Vec<Kind> = hand.kinds().filter(|&kind| matches!(hand[kind], 1 | 3)).collect();
    if pairs.total() >= 2 * FEWEST_PAIRS {
        each_completion(pairs, &unpaired, 2, &mut |tiles| add(tiles, Shape::SevenPairs, Fan::SevenPairs));
    }

    for straight in KNITTED_STRAIGHTS.iter() {
        let all = || straight.iter().copied().chain(Kind::all().filter(|kind| kind.is_honour()));
        let held: Counts = all().filter(|&kind| hand[kind] > 0).collect();
        if held.total() >= FEWEST_SINGLES {
            let others: Vec<Kind> = all().filter(|&kind| hand[kind] == 0).collect();
            let fan = Fan::LesserHonoursAndKnittedTiles;
            each_completion(held, &others, 1, &mut |tiles| add(tiles, Shape::Singles, fan));
        }
    }

    let orphans: Counts = Kind::all().filter(|kind| kind.is_orphan()).collect();
    if orphans.kinds().filter(|&kind| hand[kind] > 0).count() >= FEWEST_SINGLES {
        orphans.kinds().for_each(|pair| add(orphans.with(pair), Shape::Singles, Fan::ThirteenOrphans));
    }
}

/// Shows `visit` each way to bring `tiles` to 14 with so many copies each of some of the `choices`.
fn each_completion(tiles: Counts, choices: &[Kind], copies: u8, visit: &mut impl FnMut(Counts)) {
    if tiles.total() >= 14 {
        return visit(tiles);
    }
    for (place, &kind) in choices.iter().enumerate() {
        let mut more = tiles;
        more[kind] += copies;
        each_completion(more, &choices[place + 1..], copies, visit);
    }
}

/// `None` if the tiles are all held, or cannot all come.
fn target(view: &View, tiles: &Counts, shape: Shape, main_fan: Fan) -> Option<Target> {
    let (mut needs, mut spare) = (ArrayVec::new(), Pile::of(&view.hand));
    for kind in tiles.kinds() {
        for copy in 0..spare.take_copies(kind, tiles[kind].into()) as u8 {
            let need =
                Need { kind, copy, part: needs.len() as u8, role: Role::Single, is_narrow_wait: false };
            (copy < view.unseen[kind]).then_some(())?;
            needs.try_push(need).ok()?;
        }
    }
    (!needs.is_empty()).then_some(Target { needs, spare, shape, points: main_fan.points().into(), main_fan })
}
