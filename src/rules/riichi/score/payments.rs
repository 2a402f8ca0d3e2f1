//! Who pays whom at the end of a hand.

use super::{HouseRule, HouseRules};
use crate::model::{BySeat, DEPOSIT, Han, Kind, Meld, MeldKind, Scores, Seat, Yaku, YakuScore};

/// The base points that are paid for a score, within the table's limits.
pub fn base_points(score: &YakuScore, rules: HouseRules) -> u32 {
    const SANBAIMAN: u32 = 3 * YakuScore::MANGAN;
    match score.yakuman() {
        0 if rules.has(HouseRule::NoCountedYakuman) => score.base_points().min(SANBAIMAN),
        2.. if rules.has(HouseRule::OneYakumanAtMost) => YakuScore::YAKUMAN,
        _ => score.base_points(),
    }
}

/// The debt of a player who fed the meld that made a yakuman certain (pao).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Liability {
    /// Who is liable.
    pub seat: Seat,
    /// How much of the win's base points that player answers for.
    pub base_points: u32,
}

impl Liability {
    /// Who is liable for this score, given the winner's melds in the order in which they were laid down.
    pub fn find(melds: &[Meld], score: &YakuScore, rules: HouseRules) -> Option<Self> {
        if rules.has(HouseRule::NoLiability) {
            return None;
        }
        let feeder_of = |needed: usize, is_part: fn(Kind) -> bool| {
            let last = melds.iter().filter(|meld| is_part(meld.lowest())).nth(needed - 1)?;
            (last.kind() != MeldKind::ClosedKan).then(|| last.from())
        };
        score.list.iter().find_map(|&(yaku, han)| {
            let seat = match yaku {
                Yaku::BigThreeDragons => feeder_of(3, |kind| kind >= Kind::WHITE),
                Yaku::BigFourWinds => feeder_of(4, Kind::is_honour),
                Yaku::FourKans if rules.has(HouseRule::LiableForFourKans) => {
                    melds.last().filter(|meld| meld.kind() == MeldKind::OpenKan).map(Meld::from)
                }
                _ => None,
            }?;
            let whole = base_points(score, rules);
            let base_points = match han {
                Han::Yakuman(count) if rules.has(HouseRule::LiableInPart) => {
                    whole.min(u32::from(count) * YakuScore::YAKUMAN)
                }
                _ => whole,
            };
            Some(Self { seat, base_points })
        })
    }
}

/// One win that is to be paid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Claim {
    /// Who won.
    pub winner: Seat,
    /// Who gave the tile; the winner again on a self-draw.
    pub from: Seat,
    /// See [`base_points`].
    pub base_points: u32,
    /// Who is liable, if anyone.
    pub liability: Option<Liability>,
    /// False if another winner sits sooner after the discarder. That one gets the deposits and the honba.
    pub is_first: bool,
}

/// What is on the table when a hand ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stakes {
    /// Whose deal it is.
    pub dealer: Seat,
    /// The repeat counters.
    pub honba: u8,
    /// The deposits of earlier hands and of this one.
    pub deposits: u16,
    /// Whether the last seat is empty.
    pub has_three_players: bool,
}

impl Stakes {
    /// The seats that have a player.
    pub fn seats(&self) -> impl Iterator<Item = Seat> + Clone + use<> {
        Seat::ALL.into_iter().take(if self.has_three_players { 3 } else { 4 })
    }

    /// Each seat's gain from one win. The winner's includes the deposits, which were paid during the hand.
    pub fn pay_win(&self, claim: &Claim, rules: HouseRules) -> Scores {
        let Claim { winner, from, is_first, .. } = *claim;
        let others = self.seats().filter(|&seat| seat != winner);
        let gets_honba = is_first || rules.has(HouseRule::HonbaForEveryWinner);
        let one_honba = if rules.has(HouseRule::BigHonba) { 500 } else { 100 };
        let honba_each = if gets_honba { one_honba * i32::from(self.honba) } else { 0 };
        let honba = honba_each * others.clone().count() as i32;
        let in_full = |base_points| share(base_points, if winner == self.dealer { 6 } else { 4 });
        let liable_points = claim.liability.map_or(0, |liability| liability.base_points);
        let other_points = claim.base_points.saturating_sub(liable_points);

        let mut deltas = Scores::default();
        let mut pay = |payer: Seat, points: i32| {
            deltas[payer] -= points;
            deltas[winner] += points;
        };
        if from == winner {
            others
                .clone()
                .for_each(|seat| pay(seat, self.self_draw_share(winner, seat, other_points, rules)));
        } else {
            pay(from, in_full(other_points));
        }
        match claim.liability {
            Some(Liability { seat, .. }) if from == winner => pay(seat, in_full(liable_points) + honba),
            Some(Liability { seat, .. }) => {
                pay(seat, in_full(liable_points) / 2 + honba);
                pay(from, in_full(liable_points) / 2);
            }
            None if from == winner => others.for_each(|seat| pay(seat, honba_each)),
            None => pay(from, honba),
        }
        if is_first {
            deltas[winner] += DEPOSIT * i32::from(self.deposits);
        }
        deltas
    }

    /// Each seat's gain when the wall runs out: those who are not tenpai pay those who are.
    pub fn pay_tenpai(&self, is_tenpai: BySeat<bool>) -> Scores {
        let players = self.seats().count() as i32;
        let ready = self.seats().filter(|&seat| is_tenpai[seat]).count() as i32;
        let pot = 1000 * (players - 1);
        let mut deltas = Scores::default();
        if 0 < ready && ready < players {
            for seat in self.seats() {
                deltas[seat] = if is_tenpai[seat] { pot / ready } else { -pot / (players - ready) };
            }
        }
        deltas
    }

    /// Each seat's gain from nagashi mangan: a self-drawn mangan for each who has it, without honba,
    /// deposits or tenpai payments.
    pub fn pay_nagashi(&self, has_nagashi: BySeat<bool>, rules: HouseRules) -> Scores {
        let mut deltas = BySeat([0; 4]);
        for winner in self.seats().filter(|&seat| has_nagashi[seat]) {
            for payer in self.seats().filter(|&seat| seat != winner) {
                let points = self.self_draw_share(winner, payer, YakuScore::MANGAN, rules);
                deltas[payer] -= points;
                deltas[winner] += points;
            }
        }
        deltas
    }

    fn self_draw_share(&self, winner: Seat, payer: Seat, base_points: u32, rules: HouseRules) -> i32 {
        let own = share(base_points, if winner == self.dealer || payer == self.dealer { 2 } else { 1 });
        if self.has_three_players && rules.has(HouseRule::NoSelfDrawLoss) {
            let missing = share(base_points, if winner == self.dealer { 2 } else { 1 });
            own + share(missing.unsigned_abs() / 2, 1)
        } else {
            own
        }
    }
}

/// So many times the base points, rounded up to a hundred.
fn share(base_points: u32, times: u32) -> i32 {
    // More than any hand is worth, and little enough that no sum of shares overflows.
    const MOST: u32 = 1000 * YakuScore::YAKUMAN;
    (base_points.min(MOST) * times).next_multiple_of(100) as i32
}
