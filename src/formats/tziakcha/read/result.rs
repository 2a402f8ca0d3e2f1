//! A step's result: `b`, `y` and `s`, held against each other and against the play.

use std::cmp::Reverse;

use super::play::{Play, WonHand};
use super::setup::{SCALE, SCORE_RANGE, Setup};
use super::wire::{Claimed, Step, Tiles};
use crate::formats::field::{Field, List};
use crate::formats::tziakcha::{self, Claim, FLOWER_FAN, Fan, Flags, TileId};
use crate::model::{BySeat, Counts, Note, Outcome, Scores, Seat, Win};
use crate::violation::{At, Code, Violations};

/// What the record says of its end, by its own seats.
pub struct Claims<'a> {
    pub flags: Option<Flags>,
    winner: Option<Seat>,
    claimed: Option<&'a Claimed>,
    changes: Option<BySeat<i32>>,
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
                out.add(
                    Code::WinnerMismatch,
                    at,
                    format_args!("found {winners} winners, but the site has one at most"),
                );
            }
            winners <= 1
        });
        let winner = flags.and_then(|flags| flagged(flags.winners).next());
        let results = step.results.optional(root.key("y"), out);
        let claimed = winner.zip(results).and_then(|(seat, list)| {
            list.items.get(seat.index())?.optional(root.key("y").index(seat.index()), out)
        });
        let changes =
            step.changes.optional(root.key("s"), out).and_then(|list| read_changes(list, root, out));
        Self { flags, winner, claimed, changes }
    }

    /// Without `play` there is no outcome, but the checks that need no replay still run.
    pub fn outcome(
        &self,
        setup: &Setup,
        play: Option<&Play>,
        root: At,
        out: &mut Violations,
    ) -> Option<Outcome> {
        let flags = self.flags?;
        let rotation = setup.rotation();
        let won = play.and_then(|play| play.win.as_ref());
        if let Some(play) = play {
            check_flags(flags, play, setup, root, out);
        }
        let score = self
            .winner
            .and_then(|seat| Score::read(self.claimed, won, setup, root.key("y").index(seat.index()), out));
        let flagged_giver = flagged(flags.discarders).next().or(self.winner).map(|seat| seat.plus(rotation));
        let by_formula = match (self.winner, won.map(|won| won.from).or(flagged_giver), &score) {
            (Some(winner), Some(from), Some(score)) => {
                Some(tziakcha::score_changes(winner.plus(rotation), from, score.fan, setup.base_points))
            }
            (Some(_), ..) => None,
            (None, ..) => Some(BySeat::default()),
        };
        let recorded = self.changes.map(|changes| changes.rotated(rotation));
        // When the replay has found `b` wrong, `s` disagrees with it as a matter of course.
        if let Some((recorded, expected)) =
            recorded.zip(by_formula).filter(|(recorded, expected)| recorded != expected)
            && !out.has(Code::WinnerMismatch)
        {
            let [recorded, expected] =
                [recorded, expected].map(|changes| changes.rotated(4 - rotation % 4).0);
            out.add(
                Code::ScoreFormula,
                root.key("s"),
                format_args!("found {recorded:?}, but the result gives {expected:?}"),
            );
        }

        let changes = recorded.or(by_formula)?;
        let penalties = tziakcha::penalties(flags.false_winners.rotated(rotation), setup.shares_penalties);
        let deltas = BySeat::from_fn(|seat| SCALE * (changes[seat] + penalties[seat]));
        Some(match &play?.win {
            Some(won) => Outcome::Wins(vec![score?.into_win(won, deltas)]),
            None => Outcome::exhaustive_draw(deltas),
        })
    }
}

fn read_changes(list: &List<i64, 4>, root: At, out: &mut Violations) -> Option<BySeat<i32>> {
    if list.len != 4 {
        return out.refuse(
            Code::WrongType,
            root.key("s"),
            format_args!("found {} numbers, but expected 4", list.len),
        );
    }
    let change = |seat: Seat| {
        let (item, n) = (&list.items[seat.index()], seat.index());
        item.required(root.key("s").index(n), out)?;
        item.within(SCORE_RANGE, root.key("s").index(n), out)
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
        let recorded = recorded.rotated(setup.rotation());
        if recorded != played {
            let message =
                format_args!("`b` has {} as {role}, but the actions have {}", names(recorded), names(played));
            out.add(Code::ResultFlags, root.key("b"), message);
        }
    }
}

/// What the win is worth.
struct Score {
    fan: i32,
    list: Vec<Fan>,
}

impl Score {
    fn read(
        claimed: Option<&Claimed>,
        won: Option<&WonHand>,
        setup: &Setup,
        at: At,
        out: &mut Violations,
    ) -> Option<Self> {
        let absent = Claimed::default();
        let Claimed { fan, list, tiles } = claimed.unwrap_or(&absent);
        let stated = fan.within(0..=10_000, at.key("f"), out);
        let listed = list.optional(at.key("t"), out).map_or(&[][..], |list| &list.0);
        let mut list: Vec<_> = listed.iter().map(|&(id, packed)| Fan::decode(id, packed)).collect();
        list.sort_unstable_by_key(|fan| (fan.id == FLOWER_FAN, Reverse(fan.points), fan.id));
        if let Some((tiles, won)) = tiles.optional(at.key("h"), out).zip(won) {
            check_tiles(tiles, won, at, out);
        }

        let sum = (!list.is_empty()).then(|| list.iter().map(|fan| fan.total()).sum::<i32>());
        let announced = won.map(|won| won.announced_fan.min(10_000) as i32);
        let fan = stated.or(sum).or(announced)?;
        if !claimed.is_some_and(|claimed| claimed.fan.is_present() || claimed.list.is_present()) {
            out.add(
                Code::FieldDefaulted,
                at,
                format_args!("found no fan for the winner; the win action's {fan} are written"),
            );
        } else if let Some(sum) = sum.filter(|&sum| sum != fan) {
            out.add(
                Code::FanSum,
                at.key("t"),
                format_args!("the listed fan add up to {sum}, but `f` is {fan}"),
            );
        } else if let Some(announced) = announced.filter(|&announced| announced != fan) {
            out.add(
                Code::FanSum,
                at.key("f"),
                format_args!("found {fan} fan, but the win action has {announced}"),
            );
        }
        let counted =
            fan - list.iter().filter(|fan| fan.id == FLOWER_FAN).map(|fan| fan.total()).sum::<i32>();
        if counted < setup.minimum_fan {
            let message =
                format_args!("found {counted} fan without flowers, but the minimum is {}", setup.minimum_fan);
            out.add(Code::FanMinimum, at.key("f"), message);
        }
        for unknown in list.iter().filter(|fan| fan.known_name().is_none()) {
            let message = format_args!(
                "found the fan id {}, but know 1 to 88; it is written as {}",
                unknown.id,
                unknown.name()
            );
            out.add(Code::UnknownFan, at.key("t"), message);
        }
        Some(Self { fan, list })
    }

    fn into_win(self, won: &WonHand, deltas: Scores) -> Win {
        let mut notes = vec![format!("{}番{}点", self.fan, deltas[won.winner].max(0))];
        notes.extend(self.list.iter().map(|fan| match fan.count {
            1 => format!("{}({}飜)", fan.name(), fan.total()),
            count => format!("{}×{count}({}飜)", fan.name(), fan.total()),
        }));
        if self.list.is_empty() {
            notes.push(format!("番種不明({}飜)", self.fan));
        }
        let notes = notes.into_iter().map(Note::Text).collect();
        Win { deltas, winner: won.winner, from: won.from, liable: won.winner, notes }
    }
}

fn check_tiles(tiles: &Tiles, won: &WonHand, at: At, out: &mut Violations) {
    fn numbers<const MOST: usize>(list: &List<i64, MOST>) -> impl Iterator<Item = i64> {
        list.items.iter().filter_map(Field::get).copied()
    }
    let concealed = tiles.concealed.optional(at.key("h").key("s"), out).map(|list| {
        (
            numbers(list).filter_map(|id| TileId::new(id.try_into().ok()?)?.kind()).collect::<Counts>(),
            list.overflows(),
        )
    });
    let melded = tiles.melds.optional(at.key("h").key("p"), out).map(|list| {
        let claims = numbers(list).filter_map(|data| Claim::from_data(data.try_into().ok()?));
        (claims.flat_map(Claim::tiles).filter_map(TileId::kind).collect::<Counts>(), list.overflows())
    });
    for (key, found, played) in [("s", concealed, won.concealed), ("p", melded, won.melded)] {
        if let Some((found, _)) = found.filter(|&(found, overflows)| overflows || found != played) {
            let message = format_args!("found the tiles [{found}], but the replay gives [{played}]");
            out.add(Code::HandMismatch, at.key("h").key(key), message);
        }
    }
}
