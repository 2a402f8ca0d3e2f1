//! What the table after a hand's last move gives: the worth of each win, and the payments.

use arrayvec::ArrayVec;

use super::score::{self, Bonus, Claim, HouseRule, HouseRules, Liability, Source, Stakes, WinningHand};
use super::winning_hand;
use crate::model::{BySeat, Ending, Hand, Kind, Meld, Rules, Scores, Seat, Tile, Win, Yaku, YakuScore};
use crate::rules::{Position, shape};

/// The first indicator, and one for each of four kans.
type Indicators = ArrayVec<Kind, 5>;

fn stakes(end: &Position) -> Stakes {
    Stakes {
        dealer: end.dealer(),
        honba: end.id().honba,
        deposits: end.deposits().into(),
        has_three_players: end.rules().seats().len() == 3,
    }
}

/// One win, ready to be counted under any house rules.
pub struct Winner<'a> {
    pub win: &'a Win,
    pub hand: WinningHand<'a>,
    pub stakes: Stakes,
    indicators: Indicators,
    ura: Indicators,
    red_fives: u8,
    norths: u8,
    is_first: bool,
    /// Whether the last discard declared riichi.
    follows_riichi: bool,
    /// Whether whoever gave the winning tile has a kan.
    giver_has_kan: bool,
    /// The house rules that the log does state.
    stated_rules: HouseRules,
}

impl<'a> Winner<'a> {
    /// `None` unless the moves end where that player could win in that way.
    pub fn new(win: &'a Win, hand: &Hand, end: &'a Position) -> Option<Self> {
        let claim = end.claim(win.winner).filter(|claim| claim.from == win.from)?;
        let player = end.player(win.winner);
        let turned = |tiles: &[Tile]| {
            tiles.iter().filter_map(|tile| tile.kind()).take(1 + end.kans().min(4)).collect()
        };
        let held_reds: u8 = Kind::all().filter_map(Tile::red).map(|red| player.count(red)).sum();
        let taken = (claim.from != win.winner).then_some(claim.tile);
        let other_reds =
            player.melds().iter().flat_map(Meld::tiles).chain(taken).filter(|tile| tile.is_red());
        let is_sooner = |other: &Win| other.winner.turns_after(win.from) < win.winner.turns_after(win.from);
        let lacks_open_tanyao = matches!(end.rules(), Rules::Riichi(rules) if !rules.has_open_tanyao);
        Some(Self {
            win,
            hand: winning_hand(end, win.winner)?,
            stakes: stakes(end),
            indicators: turned(&hand.indicators),
            ura: turned(&hand.ura),
            red_fives: held_reds + other_reds.count() as u8,
            norths: player.set_aside().len() as u8,
            is_first: !hand.outcome.wins().iter().any(is_sooner),
            follows_riichi: end.discards().last().is_some_and(|discard| discard.riichi),
            giver_has_kan: end.player(claim.from).melds().iter().any(|meld| meld.kind().is_kan()),
            stated_rules: HouseRules::NONE.with_if(lacks_open_tanyao, HouseRule::NoOpenTanyao),
        })
    }

    fn bonus(&self) -> Bonus<'_> {
        Bonus {
            indicators: &self.indicators,
            ura: &self.ura,
            red_fives: self.red_fives,
            norths: self.norths,
            has_three_players: self.stakes.has_three_players,
        }
    }

    /// `None` if the tiles are no win under these rules.
    pub fn count(&self, rules: HouseRules) -> Option<YakuScore> {
        score::count(&self.hand, &self.bonus(), rules | self.stated_rules)
    }

    pub fn count_every_reading(&self, rules: HouseRules) -> Vec<YakuScore> {
        score::count_every_reading(&self.hand, &self.bonus(), rules | self.stated_rules)
    }

    pub fn liability(&self, score: &YakuScore, rules: HouseRules) -> Option<Liability> {
        Liability::find(self.hand.melds, score, rules)
    }

    /// What each seat gains if the win is worth `score`.
    pub fn pay(&self, score: &YakuScore, rules: HouseRules) -> Scores {
        let claim = Claim {
            winner: self.win.winner,
            from: self.win.from,
            base_points: score::base_points(score, rules),
            liability: self.liability(score, rules),
            is_first: self.is_first,
        };
        self.stakes.pay_win(&claim, rules)
    }

    /// The house rules that could change this win, given what it is worth under none. Most wins have one
    /// or none, so every choice among them can be tried.
    pub fn open_rules(&self, score: &YakuScore) -> HouseRules {
        let lists = |yaku| score.list.iter().any(|&(listed, _)| listed == yaku);
        let Self { hand, stakes, .. } = self;
        let lowering = HouseRules::NONE
            .with_if(lists(Yaku::Ippatsu), HouseRule::NoIppatsu)
            .with_if(lists(Yaku::UraDora), HouseRule::NoUra)
            .with_if(self.indicators.len() > 1, HouseRule::NoKanDora)
            .with_if(lists(Yaku::AllSimples) && !hand.is_closed(), HouseRule::NoOpenTanyao)
            .with_if(
                hand.value_of(hand.seat_wind) == 2 && hand.concealed[hand.seat_wind] == 2,
                HouseRule::DoubleWindTwoFu,
            );
        let han = score.han();
        let is_near_mangan = matches!((han, score.fu), (4, Some(30)) | (3, Some(60)));
        let is_yakuman = score.yakuman() > 0;
        lowering
            .with_if(is_near_mangan || (han >= 3 && lowering != HouseRules::NONE), HouseRule::RoundsUp)
            .with_if(han >= 13, HouseRule::NoCountedYakuman)
            .with_if(is_yakuman, HouseRule::DoubleYakuman)
            .with_if(score.yakuman() > 1, HouseRule::OneYakumanAtMost)
            .with_if(is_yakuman, HouseRule::NoLiability)
            .with_if(score.yakuman() > 1, HouseRule::LiableInPart)
            .with_if(lists(Yaku::FourKans), HouseRule::LiableForFourKans)
            .with_if(stakes.honba > 0, HouseRule::BigHonba)
            .with_if(stakes.honba > 0 && !self.is_first, HouseRule::HonbaForEveryWinner)
            .with_if(stakes.has_three_players && hand.source.is_self_drawn(), HouseRule::NoSelfDrawLoss)
    }

    /// Whether the hand has what a local yaku needs at the least. Those are not counted any further.
    pub fn could_have(&self, local: Yaku) -> bool {
        let hand = &self.hand;
        let is_pairs_in = |suit: u8| hand.concealed.kinds().filter(|kind| kind.suit() == suit).count() == 7;
        let is_last_pin = |rank: u8| hand.is_wall_empty && (hand.tile.suit(), hand.tile.rank()) == (1, rank);
        match local {
            Yaku::BlessingOfMan => hand.is_first_turn && !hand.source.is_self_drawn(),
            Yaku::OnRiichiDiscard => hand.source == Source::Discard && self.follows_riichi,
            Yaku::OnKanDiscard => hand.source == Source::Discard && self.giver_has_kan,
            Yaku::FourCalls => hand.melds.len() == 4,
            Yaku::MoonFromTheSea => is_last_pin(1),
            Yaku::FishFromTheRiver => is_last_pin(9),
            Yaku::ThreeYearsOnAStone => hand.is_wall_empty && hand.riichi == Some(score::Riichi::Double),
            Yaku::NumerousNeighbours => is_pairs_in(0),
            Yaku::BigWheels => is_pairs_in(1),
            Yaku::BambooForest => is_pairs_in(2),
            Yaku::BigSevenStars => is_pairs_in(3),
            Yaku::EightDeals => hand.seat_wind == Kind::EAST && self.stakes.honba >= 7,
            _ => true,
        }
    }
}

/// The table when the wall is used up.
pub struct Exhaustion {
    pub is_tenpai: BySeat<bool>,
    pub has_nagashi: BySeat<bool>,
    stakes: Stakes,
}

impl Exhaustion {
    pub fn new(end: &Position) -> Self {
        let has_nagashi = |seat: Seat| {
            let mut river = end.river(seat).peekable();
            river.peek().is_some()
                && river.all(|discard| !discard.is_called && discard.tile.kind().is_some_and(Kind::is_orphan))
        };
        let is_tenpai = |seat: Seat| shape::is_tenpai(end.player(seat).concealed());
        let is_taken = |seat: Seat| end.rules().seats().contains(&seat);
        Self {
            is_tenpai: BySeat::from_fn(|seat| is_taken(seat) && is_tenpai(seat)),
            has_nagashi: BySeat::from_fn(has_nagashi),
            stakes: stakes(end),
        }
    }

    /// Tenhou's name for this draw, and what each seat gains.
    pub fn settle(&self, rules: HouseRules) -> (Ending, Scores) {
        if self.has_nagashi.0.contains(&true) && !rules.has(HouseRule::NoNagashi) {
            return (Ending::NagashiMangan, self.stakes.pay_nagashi(self.has_nagashi, rules));
        }
        let ending = if self.stakes.seats().all(|seat| self.is_tenpai[seat]) {
            Ending::AllTenpai
        } else if self.is_tenpai.0.contains(&true) {
            Ending::Exhaustive
        } else {
            Ending::NoneTenpai
        };
        (ending, self.stakes.pay_tenpai(self.is_tenpai))
    }

    /// The house rules that could change this draw.
    pub fn open_rules(&self) -> HouseRules {
        let has_nagashi = self.has_nagashi.0.contains(&true);
        HouseRules::NONE
            .with_if(has_nagashi, HouseRule::NoNagashi)
            .with_if(has_nagashi && self.stakes.has_three_players, HouseRule::NoSelfDrawLoss)
    }
}
