//! The expected values follow from Tenhou's rules and the usual score table.

use super::HouseRule::*;
use super::*;
use crate::model::{BySeat, Seat, Tile};

const EAST: Seat = Seat::ALL[0];
const SOUTH: Seat = Seat::ALL[1];
const WEST: Seat = Seat::ALL[2];
const NORTH: Seat = Seat::ALL[3];
const TENHOU: HouseRules = HouseRules::NONE;

fn kinds(text: &str) -> Vec<Kind> {
    let counts = Counts::parse(text);
    counts.kinds().flat_map(|kind| vec![kind; counts[kind].into()]).collect()
}

/// `123m` and `5555p` are called from West; `(5555p)` is a closed kan.
fn meld(text: &str) -> Meld {
    let tiles: Vec<_> = kinds(text.trim_matches(['(', ')'])).into_iter().map(Tile::plain).collect();
    let called = [MeldKind::Chi, MeldKind::Pon, MeldKind::OpenKan];
    let choices = if text.starts_with('(') { &[MeldKind::ClosedKan][..] } else { &called };
    choices.iter().find_map(|&kind| Meld::new(kind, WEST, tiles[0], &tiles[1..])).unwrap()
}

/// South's win in the East round: the concealed tiles, the melds, then the winning tile, with `!` if drawn.
fn hand(text: &str) -> WinningHand<'static> {
    let words: Vec<_> = text.split(' ').collect();
    let [concealed, melds @ .., tile] = &words[..] else { panic!("{text}") };
    let source = if tile.ends_with('!') { Source::Wall } else { Source::Discard };
    let tile = kinds(tile.trim_end_matches('!'))[0];
    WinningHand {
        concealed: Counts::parse(concealed).with(tile),
        melds: melds.iter().copied().map(meld).collect::<Vec<_>>().leak(),
        tile,
        source,
        seat_wind: Kind::wind(1),
        round_wind: Kind::EAST,
        riichi: None,
        is_ippatsu: false,
        is_first_turn: false,
        is_wall_empty: false,
    }
}

/// `30 Pinfu1`; a yakuman has one `*` for each time that it counts, and no fu.
fn counted(hand: &WinningHand, bonus: &Bonus, rules: HouseRules) -> String {
    let score = count(hand, bonus, rules);
    assert_eq!(has_yaku(hand, rules), score.is_some());
    let Some(score) = score else { return String::new() };
    let fu = score.fu.filter(|_| score.yakuman() == 0).map(|fu| fu.to_string());
    let list = score.list.iter().map(|(yaku, han)| match han {
        Han::Count(count) => format!("{yaku:?}{count}"),
        Han::Yakuman(count) => format!("{yaku:?}{}", "*".repeat((*count).into())),
    });
    fu.into_iter().chain(list).collect::<Vec<_>>().join(" ")
}

fn assert_counts(rules: HouseRules, cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        assert_eq!(counted(&hand(text), &Bonus::default(), rules), *expected, "{text}");
    }
}

#[test]
fn each_yaku_counts_and_its_near_miss_does_not() {
    assert_counts(
        TENHOU,
        &[
            ("123567m23p789s33z 4p", "30 Pinfu1"),
            ("123567m23p789s33z 4p!", "20 SelfDraw1 Pinfu1"),
            ("123567m12p789s33z 3p", ""),
            ("123567m23p789s22z 4p", ""),
            ("567m23p789s33z 123m 4p", ""),
            ("567m23p678s88s 234m 4p", "30 AllSimples1"),
            ("112233m24p789s33z 3p", "40 TwinRuns1"),
            ("112233m24p33z 789s 3p", ""),
            ("567m23p789s33z 111z 4p", "30 RoundEast1"),
            ("567m23p789s33z 222z 4p", "30 SeatSouth1"),
            ("567m23p789s33z 444z 4p", ""),
            ("567m23p77z 555z 666z 4p", "30 LittleThreeDragons2 WhiteDragon1 GreenDragon1"),
            ("567m23m789m33z 444z 4m", "30 HalfFlush2"),
            ("2345667899m 111m 1m", "30 FullFlush5"),
            ("456789m23p33z 123m 4p", "30 Straight1"),
            ("123p12s567s33z 123m 3s", "30 ThreeSuitRuns1"),
            ("222p22s567s33z 222m 2s", "30 ThreeSuitTriplets2"),
            ("789p12s999s33z 123m 3s", "30 HalfOutside1"),
            ("123m789p12s99s999m 3s", "40 FullyOutside3"),
            ("99s33z 222m 444p 555s 9s", "30 AllTriplets2"),
            ("99s33z 111m 999p 444z 9s", "40 AllTriplets2 TerminalsAndHonours2"),
            ("78s33z 2222m 4444p (5555s) 9s", "60 ThreeKans2"),
            ("222m444p999s3z 678m 3z", "40 ThreeConcealedTriplets2"),
            ("222m444p99s33z 678m 9s", ""),
            ("1133m5577p99s114z 4z", "25 SevenPairs2"),
            ("1111m5577p99s114z 4z", ""),
            ("123567m23p789s33z 5p!", ""),
        ],
    );
}

#[test]
fn the_best_reading_is_taken() {
    assert_counts(
        TENHOU,
        &[
            ("222m444p78999s33z 9s", "50 ThreeConcealedTriplets2"),
            ("223344m556677p3z 3z", "40 DoubleTwinRuns3"),
            ("111222333m78p55s 9p", "50 ThreeConcealedTriplets2"),
            ("111222333m78p99s 9p", "30 Pinfu1 TwinRuns1 FullyOutside3"),
            ("12345m567p789s33z 3m", "30 Pinfu1"),
            ("12345m999p33z 777z 3m", "40 RedDragon1"),
        ],
    );
}

#[test]
fn yakuman_stand_alone_and_add_up() {
    let doubles = [
        ("222m444p999s111z3z 3z", "FourConcealedTripletsPairWait*"),
        ("1112345678999m 5m", "TrueNineGates*"),
        ("19m19p19s1234567z 1m", "ThirteenOrphansThirteenWaits*"),
        ("44z55m 111z 222z 333z 4z", "BigFourWinds*"),
    ];
    let singles = [
        ("222m444p999s11z33z 3z!", "FourConcealedTriplets*"),
        ("1112245678999m 3m", "NineGates*"),
        ("119m19p19s123456z 7z", "ThirteenOrphans*"),
        ("23m44z 111z 222z 333z 4m", "LittleFourWinds*"),
        ("77z33z 555z 666z 444z 7z", "BigThreeDragons* AllHonours*"),
        ("1122334455667z 7z", "AllHonours*"),
        ("223344s66s66z 888s 6s", "AllGreen*"),
        ("11m99m 111p 999p 111s 9m", "AllTerminals*"),
        ("3z 2222m 4444p (5555s) 7777s 3z", "FourKans*"),
    ];
    assert_counts(TENHOU, &doubles);
    assert_counts(TENHOU, &singles);
    assert_counts(TENHOU.with(DoubleYakuman), &singles);
    for (text, single) in doubles {
        assert_counts(TENHOU.with(DoubleYakuman), &[(text, &format!("{single}*"))]);
    }
}

#[test]
fn circumstances_are_yaku() {
    let (open, closed) = (hand("567m23p789s33z 123m 4p"), hand("123567m12p789s33z 3p!"));
    let riichi = WinningHand { riichi: Some(Riichi::Double), is_ippatsu: true, ..closed };
    let first = WinningHand { is_first_turn: true, ..closed };
    let last = WinningHand { is_wall_empty: true, ..open };
    for (hand, rules, expected) in [
        (WinningHand { source: Source::AddedKan, ..open }, TENHOU, "30 RobbingAKan1"),
        (WinningHand { source: Source::SetAside, ..open }, TENHOU, ""),
        (last, TENHOU, "30 LastDiscard1"),
        (WinningHand { source: Source::Wall, ..last }, TENHOU, "30 LastDraw1"),
        (WinningHand { source: Source::Replacement, ..last }, TENHOU, "30 AfterAKan1"),
        (riichi, TENHOU, "30 DoubleRiichi2 Ippatsu1 SelfDraw1"),
        (riichi, TENHOU.with(NoIppatsu), "30 DoubleRiichi2 SelfDraw1"),
        (first, TENHOU, "BlessingOfEarth*"),
        (WinningHand { seat_wind: Kind::EAST, ..first }, TENHOU, "BlessingOfHeaven*"),
        (WinningHand { source: Source::Discard, ..first }, TENHOU, ""),
        (hand("567m23p678s88s 234m 4p"), TENHOU.with(NoOpenTanyao), ""),
    ] {
        assert_eq!(counted(&hand, &Bonus::default(), rules), expected);
    }
}

#[test]
fn a_pair_of_a_double_wind_has_four_fu_or_two() {
    let hand = WinningHand { seat_wind: Kind::EAST, ..hand("567m23p789s777z11z 4p") };
    assert_eq!(counted(&hand, &Bonus::default(), TENHOU), "50 RedDragon1");
    assert_eq!(counted(&hand, &Bonus::default(), TENHOU.with(DoubleWindTwoFu)), "40 RedDragon1");
}

#[test]
fn dora_count_beside_a_yaku() {
    let quiet = hand("999m23456p33z (2222s) 7p");
    let riichi = WinningHand { riichi: Some(Riichi::Plain), ..quiet };
    let (indicators, ura) = (kinds("1m1s3z"), kinds("4p2z"));
    let four = Bonus { indicators: &indicators, ura: &ura, red_fives: 1, ..Bonus::default() };
    let three = Bonus { norths: 2, has_three_players: true, ..four };
    assert_eq!(counted(&quiet, &four, TENHOU), "");
    assert_eq!(counted(&riichi, &four, TENHOU), "60 Riichi1 Dora4 RedFive1 UraDora3");
    assert_eq!(counted(&riichi, &four, TENHOU.with(NoUra)), "60 Riichi1 Dora4 RedFive1");
    assert_eq!(counted(&riichi, &four, TENHOU.with(NoKanDora)), "60 Riichi1 RedFive1 UraDora1");
    // The kan, three 9m, and each North once for itself and once for the West indicator.
    assert_eq!(counted(&riichi, &three, TENHOU), "60 Riichi1 Dora11 RedFive1 UraDora3");
}

const FOUR: Stakes = Stakes { dealer: EAST, honba: 2, deposits: 1, has_three_players: false };
const THREE: Stakes = Stakes { has_three_players: true, ..FOUR };

fn claim(winner: Seat, from: Seat, base_points: u32) -> Claim {
    Claim { winner, from, base_points, liability: None, is_first: true }
}

#[test]
fn wins_are_paid_with_honba_and_deposits() {
    let second = Claim { is_first: false, ..claim(SOUTH, WEST, 240) };
    for (stakes, claim, rules, expected) in [
        (FOUR, claim(SOUTH, WEST, 1920), TENHOU, [0, 9300, -8300, 0]),
        (FOUR, claim(EAST, WEST, 1920), TENHOU, [13200, 0, -12200, 0]),
        (FOUR, claim(SOUTH, SOUTH, 240), TENHOU, [-700, 2700, -500, -500]),
        (FOUR, claim(EAST, EAST, 640), TENHOU, [5500, -1500, -1500, -1500]),
        (FOUR, claim(SOUTH, WEST, 2000), TENHOU.with(BigHonba), [0, 12000, -11000, 0]),
        (FOUR, second, TENHOU, [0, 1000, -1000, 0]),
        (FOUR, second, TENHOU.with(HonbaForEveryWinner), [0, 1600, -1600, 0]),
        (THREE, claim(SOUTH, WEST, 2000), TENHOU, [0, 9400, -8400, 0]),
        (THREE, claim(SOUTH, SOUTH, 2000), TENHOU, [-4200, 7400, -2200, 0]),
        (THREE, claim(SOUTH, SOUTH, 2000), TENHOU.with(NoSelfDrawLoss), [-5200, 9400, -3200, 0]),
        (THREE, claim(EAST, EAST, 2000), TENHOU.with(NoSelfDrawLoss), [13400, -6200, -6200, 0]),
    ] {
        assert_eq!(stakes.pay_win(&claim, rules).0, expected);
    }
}

#[test]
fn the_feeder_of_the_last_dragon_is_liable() {
    let paid = |text, from, rules| {
        let hand = hand(text);
        let score = count(&hand, &Bonus::default(), rules).unwrap();
        let liability = Liability::find(hand.melds, &score, rules);
        FOUR.pay_win(&Claim { liability, ..claim(SOUTH, from, base_points(&score, rules)) }, rules).0
    };
    let (fed, double) = ("23m99p 555z 666z 777z 4m", "33z44z 555z 666z 777z 4z");
    assert_eq!(paid(fed, SOUTH, TENHOU), [0, 33600, -32600, 0]);
    assert_eq!(paid(fed, NORTH, TENHOU), [0, 33600, -16600, -16000]);
    assert_eq!(paid(fed, WEST, TENHOU), [0, 33600, -32600, 0]);
    assert_eq!(paid(fed, NORTH, TENHOU.with(NoLiability)), [0, 33600, 0, -32600]);
    assert_eq!(paid("23m99p 555z 666z (7777z) 4m", NORTH, TENHOU), [0, 33600, 0, -32600]);
    assert_eq!(paid("23m99p777z 555z 666z 4m", NORTH, TENHOU), [0, 33600, 0, -32600]);
    assert_eq!(paid(double, SOUTH, TENHOU), [0, 65600, -64600, 0]);
    assert_eq!(paid(double, SOUTH, TENHOU.with(LiableInPart)), [-16000, 65600, -40600, -8000]);
    assert_eq!(paid(double, SOUTH, TENHOU.with(OneYakumanAtMost)), [0, 33600, -32600, 0]);
    let kans = "3z 2222m 4444p (5555s) 7777s 3z";
    assert_eq!(paid(kans, NORTH, TENHOU), [0, 33600, 0, -32600]);
    assert_eq!(paid(kans, NORTH, TENHOU.with(LiableForFourKans)), [0, 33600, -16600, -16000]);
}

#[test]
fn draws_are_paid() {
    let seats = |flags: [u8; 4]| BySeat(flags.map(|flag| flag == 1));
    assert_eq!(FOUR.pay_tenpai(seats([0, 1, 0, 0])).0, [-1000, 3000, -1000, -1000]);
    assert_eq!(FOUR.pay_tenpai(seats([1, 1, 0, 0])).0, [1500, 1500, -1500, -1500]);
    assert_eq!(FOUR.pay_tenpai(seats([1, 1, 1, 1])).0, [0; 4]);
    assert_eq!(THREE.pay_tenpai(seats([1, 1, 0, 0])).0, [1000, 1000, -2000, 0]);
    assert_eq!(THREE.pay_tenpai(seats([1, 1, 1, 0])).0, [0; 4]);
    assert_eq!(FOUR.pay_nagashi(seats([0, 0, 1, 0]), TENHOU).0, [-4000, -2000, 8000, -2000]);
    assert_eq!(FOUR.pay_nagashi(seats([1, 0, 1, 0]), TENHOU).0, [8000, -6000, 4000, -6000]);
    assert_eq!(THREE.pay_nagashi(seats([0, 0, 1, 0]), TENHOU).0, [-4000, -2000, 6000, 0]);
}

#[test]
fn every_choice_of_house_rules_is_listed_once() {
    let (one, other) = (TENHOU.with(RoundsUp), TENHOU.with(NoUra));
    assert_eq!((one | other).subsets().collect::<Vec<_>>(), [TENHOU, one, other, one | other]);
}
