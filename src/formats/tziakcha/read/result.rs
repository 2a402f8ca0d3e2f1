//! A step's result: `b`, `y` and `s`, held against each other and against the actions.

use std::cmp::Reverse;

use super::play::{Play, WonHand};
use super::setup::{SCORE_RANGE, Setup};
use super::wire::{Claimed, Step, Tiles};
use crate::formats::field::{Field, List};
use crate::formats::tziakcha::{self, Claim, Flags, TileId};
use crate::model::{
    BySeat, Counts, Ending, Fan, FanItem, FanName, FanScore, Outcome, Scores, Seat, Win, Worth,
};
use crate::violation::{At, Code, Violations};

const MOST_FAN: u16 = 10_000;

/// What the record says of its end.
pub struct Claims<'a> {
    pub flags: Option<Flags>,
    winner: Option<Seat>,
    /// `y`, for the winner and the false winners.
    claimed: BySeat<Option<&'a Claimed>>,
    changes: Option<Scores>,
}

fn flagged(seats: BySeat<bool>) -> impl Iterator<Item = Seat> {
    Seat::ALL.into_iter().filter(move |&seat| seats[seat])
}

impl<'a> Claims<'a> {
    pub fn read(step: &'a Step, root: At, out: &mut Violations) -> Self {
        let at = root.key("b");
        let bits = step.flags.required(at, out).and_then(|_| step.flags.within(0..=i32::MAX, at, out));
        let flags = bits.map(|bits| Flags::decode(bits.unsigned_abs())).filter(|flags| {
            let winners = flagged(flags.winners).count();
            if winners > 1 {
                let message = format_args!("found {winners} winners, but the site has one at most");
                out.add(Code::WinnerMismatch, at, message);
            }
            winners <= 1
        });
        let winner = flags.and_then(|flags| flagged(flags.winners).next());
        let results = step.results.optional(root.key("y"), out);
        let claimed = BySeat::from_fn(|seat| {
            let item = results?.items.get(seat.index())?;
            if winner == Some(seat) {
                item.optional(root.key("y").index(seat.index()), out)
            } else {
                item.get()
            }
        });
        let changes =
            step.changes.optional(root.key("s"), out).and_then(|list| read_changes(list, root, out));
        Self { flags, winner, claimed, changes }
    }

    /// `None` if the record does not say enough. The checks that need no actions run in any case.
    pub fn outcome(&self, setup: &Setup, play: &Play, root: At, out: &mut Violations) -> Option<Outcome> {
        let flags = self.flags?;
        let won = play.win.as_ref().filter(|_| play.is_whole);
        let draw = Outcome::Draw { ending: Ending::Exhaustive, deltas: self.changes };
        if play.is_whole && won.is_some() == self.winner.is_some() {
            check_flags(flags, play, setup, root, out);
        }
        let Some(winner) = self.winner else { return Some(draw) };
        let score = read_score(self.claimed[winner], won, root.key("y").index(winner.index()), out);
        // The actions end too soon, which is for the check to say.
        if play.is_whole && won.is_none() {
            return Some(Outcome::Draw { ending: Ending::Exhaustive, deltas: None });
        }
        let from = won.map(|won| won.from).or(flagged(flags.discarders).next()).unwrap_or(winner);
        let worth = Worth::Fan(score?);
        Some(Outcome::Wins(vec![Win { winner, from, liable: winner, deltas: self.changes, worth }]))
    }

    /// What `b` and `g.z` make false wins cost.
    pub fn penalties(&self, setup: &Setup) -> Scores {
        tziakcha::penalties(self.flags.unwrap_or_default().false_winners, setup.shares_penalties)
    }

    /// The fan that `y` lists for each false winner.
    pub fn false_wins(&self) -> Vec<(Seat, FanScore)> {
        let offenders = flagged(self.flags.unwrap_or_default().false_winners);
        let score = |seat: Seat| {
            let claimed = self.claimed[seat].filter(|_| self.winner != Some(seat))?;
            let total = u16::try_from(*claimed.fan.get()?).ok()?;
            Some((seat, FanScore { total, list: fan_list(claimed) }))
        };
        offenders.filter_map(score).collect()
    }
}

fn read_changes(list: &List<i64, 4>, root: At, out: &mut Violations) -> Option<Scores> {
    let at = root.key("s");
    if list.len != 4 {
        return out.refuse(Code::WrongType, at, format_args!("found {} numbers, but expected 4", list.len));
    }
    let change = |seat: Seat| {
        let (item, at) = (&list.items[seat.index()], at.index(seat.index()));
        item.required(at, out)?;
        item.within(SCORE_RANGE, at, out)
    };
    BySeat::from_fn(change).complete()
}

fn check_flags(flags: Flags, play: &Play, setup: &Setup, root: At, out: &mut Violations) {
    let names = |seats: BySeat<bool>| {
        let names: Vec<_> = flagged(seats).map(|seat| setup.header.player(seat)).collect();
        if names.is_empty() { "nobody".into() } else { names.join(" and ") }
    };
    let giver = BySeat::from_fn(|seat| play.win.as_ref().is_some_and(|won| won.from == seat));
    for (role, recorded, played) in [
        ("the giver of the winning tile", flags.discarders, giver),
        ("false winner", flags.false_winners, play.false_winners),
    ] {
        if recorded != played {
            let message =
                format_args!("`b` has {} as {role}, but the actions have {}", names(recorded), names(played));
            out.add(Code::ResultFlags, root.key("b"), message);
        }
    }
}

fn fan_list(claimed: &Claimed) -> Vec<FanItem> {
    let listed = claimed.list.get().map_or(&[][..], |list| &list.0);
    let mut list: Vec<_> = listed.iter().map(|&(id, packed)| tziakcha::decode_fan(id, packed)).collect();
    list.sort_unstable_by_key(|item| {
        (item.name == FanName::Known(Fan::FlowerTiles), Reverse(item.points), tziakcha::encode_fan(item).0)
    });
    list
}

fn read_score(
    claimed: Option<&Claimed>,
    won: Option<&WonHand>,
    at: At,
    out: &mut Violations,
) -> Option<FanScore> {
    let absent = Claimed::default();
    let claimed = claimed.unwrap_or(&absent);
    let stated = claimed.fan.within(0..=MOST_FAN.into(), at.key("f"), out);
    claimed.list.optional(at.key("t"), out);
    let list = fan_list(claimed);
    if let Some((tiles, won)) = claimed.tiles.optional(at.key("h"), out).zip(won) {
        check_tiles(tiles, won, at.key("h"), out);
    }

    let sum = (!list.is_empty()).then(|| list.iter().map(FanItem::total).sum::<i32>());
    let announced = won.map(|won| won.announced_fan.min(MOST_FAN.into()) as i32);
    let fan = stated.or(sum).or(announced)?;
    if !claimed.fan.is_present() && !claimed.list.is_present() {
        let message = format_args!("found no fan for the winner; the win action's {fan} are written");
        out.add(Code::FieldDefaulted, at, message);
    } else if let Some(sum) = sum.filter(|&sum| sum != fan) {
        out.add(Code::FanSum, at.key("t"), format_args!("the listed fan add up to {sum}, but `f` is {fan}"));
    } else if let Some(announced) = announced.filter(|&announced| announced != fan) {
        out.add(
            Code::FanSum,
            at.key("f"),
            format_args!("found {fan} fan, but the win action has {announced}"),
        );
    }
    for item in &list {
        if let FanName::Unknown(id) = item.name {
            let message = format_args!("found the fan id {id}, but know 1 to {}", Fan::ALL.len());
            out.add(Code::UnknownFan, at.key("t"), message);
        }
    }
    Some(FanScore { total: fan.min(MOST_FAN.into()) as u16, list })
}

fn check_tiles(tiles: &Tiles, won: &WonHand, at: At, out: &mut Violations) {
    fn numbers<const MOST: usize>(list: &List<i64, MOST>) -> impl Iterator<Item = i64> {
        list.items.iter().filter_map(Field::get).copied()
    }
    let concealed = tiles.concealed.optional(at.key("s"), out).map(|list| {
        let kinds = numbers(list).filter_map(|id| TileId::new(id.try_into().ok()?)?.kind());
        (kinds.collect::<Counts>(), list.overflows())
    });
    let melded = tiles.melds.optional(at.key("p"), out).map(|list| {
        let claims = numbers(list).filter_map(|data| Claim::from_data(data.try_into().ok()?));
        (claims.flat_map(Claim::tiles).filter_map(TileId::kind).collect::<Counts>(), list.overflows())
    });
    for (key, found, played) in [("s", concealed, won.concealed), ("p", melded, won.melded)] {
        if let Some((found, _)) = found.filter(|&(found, overflows)| overflows || found != played) {
            let message = format_args!("found the tiles [{found}], but the actions give [{played}]");
            out.add(Code::HandMismatch, at.key(key), message);
        }
    }
}
