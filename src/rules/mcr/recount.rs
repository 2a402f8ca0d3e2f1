//! Holds the fan that a record lists against those that the tiles give.

use super::fan::{self, Circumstances, WinningHand};
use super::play::{circumstances, sets};
use crate::model::{Action, Counts, Fan, FanName, FanScore, Kind, McrRules, Seat};
use crate::rules::Position;
use crate::rules::check::Check;
use crate::violation::{Code, Spot};

/// For a true win with a winning shape.
pub(super) fn check_win(check: &mut Check, rules: &McrRules, end: &Position, declared: Declared) {
    let played = circumstances(end, declared.seat);
    if rules.has_flowers || !fits_with_flowers(end, &declared, played) {
        compare(check, end, &declared, played);
    }
}

/// `position` is the table when `seat` declares a false win.
pub(in crate::rules) fn check_false_win(
    check: &mut Check,
    rules: &McrRules,
    position: &Position,
    seat: Seat,
) {
    let mut listed = check.hand.false_wins.iter().enumerate();
    let Some((index, (_, score))) = listed.find(|(_, (offender, _))| *offender == seat) else { return };
    // `y` has room for a player's last declaration only.
    let declarations =
        check.hand.events.iter().filter(|event| event.seat == seat && event.action == Action::FalseWin);
    let Some(claim) = position.claim(seat).filter(|_| declarations.count() == 1) else { return };
    let spot = Spot::FalseWin(index);
    let declared = Declared { seat, tiles: claim.concealed, winning_tile: claim.tile.kind(), score, spot };
    // Flowers count only in a true win.
    let agrees =
        compare(check, position, &declared, Circumstances { flowers: 0, ..circumstances(position, seat) });
    if agrees && score.total >= rules.minimum_fan {
        let (name, fan, minimum) = (check.header.player(seat), score.total, rules.minimum_fan);
        let message =
            format_args!("{name}'s win counts as false, but its {fan} fan reach the minimum of {minimum}");
        check.add(Code::FanMinimum, spot, message);
    }
}

/// A true or a false win, with the fan that the record lists for it.
pub(super) struct Declared<'a> {
    pub seat: Seat,
    /// The concealed tiles, with the winning one.
    pub tiles: Counts,
    pub winning_tile: Option<Kind>,
    pub score: &'a FanScore,
    pub spot: Spot,
}

/// Whether the list is that of a best reading. A record without a list can only get its total right.
fn is_right(score: &FanScore, hand: &WinningHand, circumstances: &Circumstances) -> bool {
    if score.list.is_empty() {
        return fan::count(hand, circumstances).is_some_and(|list| list.total() == score.total);
    }
    let known = || score.list.iter().filter_map(|item| Some((item.name.known()?, item)));
    // A fan that paipu does not know has a row of its own, and there is no telling what it excludes.
    known().count() < score.list.len()
        || (known().all(|(fan, item)| fan.points() == item.points)
            && fan::allows(hand, circumstances, known().map(|(fan, item)| (fan, item.count))))
}

/// Returns whether the record is right.
fn compare(
    check: &mut Check,
    position: &Position,
    declared: &Declared,
    circumstances: Circumstances,
) -> bool {
    let Declared { seat, tiles, winning_tile, score, spot } = *declared;
    let melds = sets(position.player(seat));
    let hand = winning_tile.map(|winning_tile| WinningHand { concealed: tiles, melds: &melds, winning_tile });
    if hand.is_some_and(|hand| is_right(score, &hand, &circumstances)) {
        return true;
    }
    let given = match hand.and_then(|hand| fan::count(&hand, &circumstances)) {
        Some(list) => format!("{} ({list})", list.total()),
        None => "no winning shape".into(),
    };
    let name = check.header.player(seat);
    check.add(Code::FanCount, spot, format_args!("{name} is given {score}, but the tiles give {given}"));
    false
}

/// Whether flowers, which the record's format leaves out, can explain its list. They shorten the wall, their
/// stand-ins lie among the open tiles, and a kept one's replacement is written long before it came.
fn fits_with_flowers(end: &Position, declared: &Declared, played: Circumstances) -> bool {
    let listed = |fan| {
        declared.score.list.iter().find(|item| item.name == FanName::Known(fan)).map_or(0, |item| item.count)
    };
    let flowers = listed(Fan::FlowerTiles).min(u8::MAX.into()) as u8;
    let circumstances = Circumstances {
        flowers,
        last_of_wall: listed(Fan::LastTileDraw) + listed(Fan::LastTileClaim) > 0,
        last_copy: listed(Fan::LastTile) > 0,
        kong: played.kong && !played.self_drawn,
        flower_after_kong: played.kong && played.self_drawn,
        ..played
    };
    let melds = sets(end.player(declared.seat));
    let may_be_last = |kind| Some(kind) == declared.winning_tile || (played.self_drawn && flowers > 0);
    declared.score.list.is_empty()
        || declared.tiles.kinds().filter(|&kind| may_be_last(kind)).any(|winning_tile| {
            is_right(
                declared.score,
                &WinningHand { concealed: declared.tiles, melds: &melds, winning_tile },
                &circumstances,
            )
        })
}
