//! The count of Chinese Official fan.

use std::io::BufRead;
use std::path::Path;

use paipu::model::{Counts, Fan, Kind};
use paipu::rules::mcr::fan::{self, Circumstances, FanList, Set, WinningHand};
use serde::Deserialize;

use crate::real_data::folder;

/// Hands that show every fan, with the lists of PyMahjongGB 1.4.0 under tziakcha's names.
const HANDS: &[(&str, &str)] = &[
    ("[SSS,1][NNN,2]EEEWW77mW|SW0000", "大四喜 混一色"),
    ("[PPP,1][FFF,3]CCC45p99s6p|EE0000", "大三元 缺一门"),
    ("[234s,1]234666888sFF|EE1000", "绿一色 双暗刻 一般高 单钓 自摸"),
    ("1112345678999p5p|EE1000", "九莲宝灯 双暗刻 幺九刻 自摸"),
    ("1112345678999s9s|EE0000", "九莲宝灯 清龙 四归一"),
    ("[2222m,1][5555p][8888s,2][NNNN]3s3s|EE0000", "四杠 双暗刻 幺九刻"),
    ("2233445566778p8p|EE0000", "连七对 断幺"),
    ("19m19p19sESWNPFCC|EE0000", "十三幺"),
    ("[111m,1][999m,1]111p99p11s9p|EE0000", "清幺九"),
    ("[111m,1][111s,1]111p99p99s9p|EE0000", "清幺九 三同刻"),
    ("[EEE,1][SSS,1]WWWNN24p3p|SS0000", "小四喜 混一色 圈风刻 门风刻 嵌张"),
    ("[CCC,1]FFFPP567m13s2s|EE0000", "小三元 缺一门 嵌张"),
    ("[EEE,1][CCC,1]SSSNNPPN|WW0000", "字一色 三风刻 箭刻"),
    ("222m444p777sNNN9m9m|EE1000", "四暗刻 幺九刻 单钓 自摸"),
    ("1122335577889s9s|EE0000", "一色双龙会 门前清"),
    ("[345p,1]33344455pEE5p|SS0000", "一色四同顺 混一色"),
    ("[444s,1][555s,1]666777s2m2m|EE0000", "一色四节高 双暗刻 断幺 缺一门 单钓"),
    ("[234m,1][345m,1]456567m9p9p|EE0000", "一色四步高 平和 缺一门 单钓"),
    ("[123s,1][345s,1]567789sNN|EE0000", "一色四连环 混一色 单钓"),
    ("[3333m,1][7777p,2][9999s]45sWW6s|EE0000", "三杠 幺九刻"),
    ("[999m,1][NNN,1]111p11sCC1s|EE0000", "混幺九 五门齐 双同刻"),
    ("2222m5588p33sNNCC|EE0000", "七对 五门齐 四归一"),
    ("14m258p36sESWNPFC|EE0000", "七星不靠"),
    ("[222m,1][888p,1]444s66s44m6s|EE0000", "全双刻"),
    ("[123p,1]234678999p55p|EE0000", "清一色 幺九刻"),
    ("[678s,1]667788s22m34p5p|EE0000", "一色三同顺 平和 断幺"),
    ("[666m,1][777m,1]888m12pSS3p|EE0000", "一色三节高 缺一门 边张"),
    ("[789m,1][777p,1]789s999s88p|EE0000", "全大 四归一 喜相逢 幺九刻 单钓"),
    ("[456m,1][444p,1]456s666s55p|EE0000", "全中 四归一 喜相逢 单钓"),
    ("[123m,1][222p,1]123s333s11p|EE0000", "全小 四归一 喜相逢 单钓"),
    ("[123s,1]456789s22m67p8p|EE0000", "清龙 平和"),
    ("[123m,1][789m,1]123789s5p5p|EE0000", "三色双龙会 单钓"),
    ("[456p,1]567678p22s99m9m|EE0000", "一色三步高 幺九刻 无字"),
    ("[234s,1]456678s11m45p6p|EE0000", "一色三连环 平和 喜相逢"),
    ("[345m,1][555p,1]456567s5m5m|EE0000", "全带五 单钓"),
    ("[777m,1][777p,1]777s23mWW4m|EE0000", "三同刻"),
    ("[234m,1]555p888sNNN7m7m|EE0000", "三暗刻 幺九刻 单钓"),
    ("147m28p369sESWNPC|EE1000", "全不靠 自摸"),
    ("258m369p147sESWPC|EE0000", "全不靠 组合龙"),
    ("[567p,1]369m147p258s4m4m|EE0000", "组合龙 平和 单钓"),
    ("[678m,1][999p,1]789s66p67s8s|EE0000", "大于五 喜相逢 幺九刻"),
    ("[234m,1][111p,1]123s44p23s4s|EE0000", "小于五 喜相逢 幺九刻"),
    ("[EEE,1][WWW,1]NNN45m88s6m|ES0000", "三风刻 圈风刻 缺一门"),
    ("[123p,1][456s,1]789m22p45m6m|EE0000", "花龙 平和 喜相逢"),
    ("[234p,1][456s,1]888sPP34p5p|EE0000", "推不倒"),
    ("[567m,1][567p,1]567sNN12m3m|EE0000", "三色三同顺 边张"),
    ("[333s,1][444m,1]555p99m67s8s|EE0000", "三色三节高 无字"),
    ("[234m,1][666p,1]345sWW78s9s|EE0000", "无番和"),
    ("[234m,1][666p,1]345sWW78s9s|EE0000|3", "无番和 花牌×3"),
    ("[234m,1][666p,1]345sWW78s9s|EE1010", "妙手回春"),
    ("[234m,1][666p,1]345sWW78s9s|EE0010", "海底捞月"),
    ("[234m,1][6666p,1]345sWW78s9s|EE1001", "杠上开花 明杠"),
    ("[234m,1][666p,1]345sWW78s9s|EE0101", "抢杠和"),
    ("[234m,1][666p,1]345sWW78s9s|EE0100", "和绝张"),
    ("[222m,1][555p,1]888s33sNN3s|EE0000", "碰碰和"),
    ("[234m,1][567m,1]999mSS78m9m|EE0000", "混一色 四归一 连六 幺九刻"),
    ("[345s,1][456m,1]567pEE11s1s|SS0000", "三色三步高 幺九刻"),
    ("[234m,1][FFF,1]678pNN45s6s|EE0000", "五门齐 箭刻"),
    ("[234m,1][666p,1][345s,1][789s,1]WW|EE0000", "全求人"),
    ("[3333m][7777p]234s99m67s8s|EE0000", "双暗杠 门前清 无字"),
    ("[3333m,1][7777p]234s99m67s8s|EE0000", "无字 明暗杠"),
    ("[3333m,1][7777p,1]234s99m67s8s|EE0000", "双明杠 无字"),
    ("[CCC,1][PPP,1]234s99m67p8p|EE0000", "双箭刻"),
    ("[123m,1][999p,1]789sNN23p1p|EE0000", "全带幺 喜相逢 幺九刻"),
    ("234m666p345sWW78s9s|EE1000", "不求人"),
    ("[SSS,1]234m678p55s67s8s|SS0000", "圈风刻 门风刻 喜相逢"),
    ("[234m,1]444m444p88s56s7s|EE0000", "四归一 双同刻 双暗刻 断幺"),
    ("[5555p]234m888sEE56m7m|EE0000", "门前清 双暗刻 暗杠 连六"),
    ("[123m,1]123m789m55p23p1p|EE0000", "平和 一般高 喜相逢 老少副 缺一门"),
    ("[123m,1][789m,1]789p44s12p3p|EE0000", "平和 喜相逢×2 老少副 边张"),
    ("[345m,1]678m222pNN46s5s|EE1000", "连六 嵌张 自摸"),
    ("[345m,1][888s,1]1222p789p3p|EE0000", "老少副 无字"),
    ("[345m,1][888s,1]12222pNN3p|EE0000", "四归一 边张"),
    ("111222333m789s5p5p|EE1000", "一色三节高 三暗刻 不求人 幺九刻 无字 单钓"),
];

struct Win {
    concealed: Counts,
    melds: Vec<Set>,
    winning_tile: Kind,
    circumstances: Circumstances,
}

/// Reads `123m55pEC`.
pub fn kinds(text: &str) -> Vec<Kind> {
    let mut indexes = Vec::new();
    for group in text.split_inclusive(|letter: char| letter.is_ascii_alphabetic()) {
        let (ranks, letter) = group.split_at(group.len() - 1);
        match "mps".find(letter) {
            Some(suit) => indexes.extend(ranks.bytes().map(|rank| 9 * suit as u8 + rank - b'1')),
            None => indexes.push(27 + "ESWNPFC".find(letter).unwrap() as u8),
        }
    }
    indexes.into_iter().map(|index| Kind::new(index).unwrap()).collect()
}

impl Win {
    /// Reads `[EEE,1][2222s]55p123m45s6s|ES1000|2`: melds with their givers, and the concealed tiles with the
    /// winning one last; the round's and the seat's wind; self-draw, last copy, last of the wall, kong; flowers.
    fn parse(text: &str) -> Self {
        let parts: Vec<&str> = text.split('|').collect();
        let mut groups: Vec<&str> = parts[0].split(']').collect();
        let concealed = kinds(groups.pop().unwrap());
        let melds = groups.iter().map(|group| {
            let tiles = kinds(group[1..].split(',').next().unwrap());
            match tiles.len() {
                4 if group.contains(',') => Set::Kong(tiles[0]),
                4 => Set::ConcealedKong(tiles[0]),
                _ if tiles[0] == tiles[1] => Set::Pung(tiles[0]),
                _ => Set::Chow(tiles[0]),
            }
        });
        let (winds, flag) = (kinds(&parts[1][..2]), |place: usize| parts[1].as_bytes()[2 + place] == b'1');
        let circumstances = Circumstances {
            prevalent_wind: winds[0],
            seat_wind: winds[1],
            self_drawn: flag(0),
            last_copy: flag(1),
            last_of_wall: flag(2),
            kong: flag(3),
            flowers: parts.get(2).map_or(0, |flowers| flowers.parse().unwrap()),
            ..Circumstances::default()
        };
        let winning_tile = *concealed.last().unwrap();
        Self {
            concealed: concealed.into_iter().collect(),
            melds: melds.collect(),
            winning_tile,
            circumstances,
        }
    }

    fn hand(&self) -> WinningHand<'_> {
        WinningHand { concealed: self.concealed, melds: &self.melds, winning_tile: self.winning_tile }
    }

    fn count(&self) -> Option<FanList> {
        fan::count(&self.hand(), &self.circumstances)
    }

    fn allows(&self, listed: &[(Fan, u16)]) -> bool {
        fan::allows(&self.hand(), &self.circumstances, listed.iter().copied())
    }
}

/// Reads `平和 喜相逢×2`.
fn listed(text: &str) -> Vec<(Fan, u16)> {
    let entries = text.split(' ').map(|entry| entry.split_once('×').unwrap_or((entry, "1")));
    entries.map(|(name, times)| (Fan::from_name(name).expect(name), times.parse().unwrap())).collect()
}

fn total(listed: &[(Fan, u16)]) -> u16 {
    listed.iter().map(|&(fan, times)| u16::from(fan.points()) * times).sum()
}

#[test]
fn every_fan_is_counted() {
    for (hand, expected) in HANDS {
        let (win, expected) = (Win::parse(hand), listed(expected));
        let counted = win.count().expect(hand);
        assert_eq!(counted.total(), total(&expected), "{hand}: {counted}");
        assert!(win.allows(&expected), "{hand}: {counted}");
    }
    let shown: Vec<Fan> = HANDS.iter().flat_map(|(_, list)| listed(list)).map(|(fan, _)| fan).collect();
    let missing: Vec<Fan> = Fan::ALL.into_iter().filter(|fan| !shown.contains(fan)).collect();
    assert_eq!(missing, Fan::ALL[Fan::BlessingOfHeaven.index()..]);
}

#[test]
fn a_fan_swapped_for_another_of_equal_points_is_found() {
    let links = [Fan::PureDoubleChow, Fan::MixedDoubleChow, Fan::ShortStraight, Fan::TwoTerminalChows];
    for (hand, right) in HANDS {
        let (win, right) = (Win::parse(hand), listed(right));
        for (place, &(fan, times)) in right.iter().enumerate() {
            // Which chows are linked can be a true choice: the next test has those.
            let is_swap = |other: &Fan| *other != fan && !(links.contains(&fan) && links.contains(other));
            for other in Fan::ALL.into_iter().filter(|other| other.points() == fan.points()).filter(is_swap) {
                let mut wrong = right.clone();
                wrong[place] = (other, times);
                assert!(!win.allows(&wrong), "{hand}: {other} for {fan}");
            }
        }
    }
}

#[test]
fn only_the_best_lists_that_the_principles_allow_pass() {
    for (hand, list, allowed) in [
        ("[123m,1][789m,1]789p44s23p1p|EE0000", "平和 喜相逢×2 老少副", true),
        ("[123m,1][789m,1]789p44s23p1p|EE0000", "平和 喜相逢 老少副×2", true),
        ("[123m,1][789m,1]789p44s23p1p|EE0000", "平和 喜相逢×2 老少副×2", false),
        ("[123m,1][789m,1]789p44s23p1p|EE0000", "平和 喜相逢×2 连六", false),
        ("[123m,1][789m,1]789p44s23p1p|EE0000", "平和 喜相逢×2", false),
        ("[123p,1][456s,1]789m22p45m6m|EE0000", "花龙 平和 连六", true),
        ("[123p,1][456s,1]789m22p45m6m|EE0000", "花龙 平和 喜相逢", true),
        ("[234m,1][234m,1][666s,1]NN34p2p|EE0000", "一般高 喜相逢", true),
        ("[234m,1][234m,1][666s,1]NN34p2p|EE0000", "喜相逢×2", false),
        ("[666s,1][888m,1]NN12234p3p|EE0000", "边张", true),
        ("[666s,1][888m,1]NN12234p3p|EE0000", "嵌张", true),
        ("[666s,1][888m,1]NN12234p3p|EE0000", "单钓", false),
        ("778899m77779pEE8p|EE0000", "门前清 四归一 一般高 喜相逢 缺一门", true),
        ("[666s,1][888m,1]NN12234p3p|EE0000", "嵌张×257", false),
    ] {
        assert_eq!(Win::parse(hand).allows(&listed(list)), allowed, "{hand}: {list}");
    }
}

#[test]
fn a_blessing_may_be_listed_on_the_first_turn() {
    for (circumstances, list, allowed) in [
        ("EE1000", "天和 幺九刻", true),
        ("EE1000", "天和 不求人 幺九刻", true),
        ("EE1000", "不求人 幺九刻", true),
        ("EE1000", "天和", false),
        ("EE1000", "天和×2 幺九刻", false),
        ("EE1000", "地和 幺九刻", false),
        ("ES1000", "人和Ⅱ 幺九刻", true),
        ("ES1000", "天和 幺九刻", false),
        ("ES0000", "地和 幺九刻", true),
        ("ES0000", "人和Ⅰ 门前清 幺九刻", true),
    ] {
        let mut win = Win::parse(&format!("234m999p345sWW78s9s|{circumstances}"));
        assert_eq!(win.allows(&listed(list)), !list.contains('和'), "later, {circumstances}: {list}");
        win.circumstances.first_turn = true;
        assert_eq!(win.allows(&listed(list)), allowed, "{circumstances}: {list}");
    }
}

#[test]
fn a_flower_after_a_kong_may_count_as_its_replacement() {
    let mut win = Win::parse("[234m,1][6666p,1]345sWW78s9s|EE1000|1");
    assert!(!win.allows(&listed("杠上开花 明杠 花牌")));
    win.circumstances.flower_after_kong = true;
    assert!(win.allows(&listed("杠上开花 明杠 花牌")));
    assert_eq!(win.count().unwrap().to_string(), "明杠 自摸 花牌");
    assert_eq!(win.count().unwrap().total_without_flowers(), 2);
}

#[test]
fn what_is_no_win_has_no_count() {
    for hand in
        ["234m999p345sWW78s8s", "234m999p345sWW", "[234m,1]234m999p345sWW78s9s", "[89m9m,1]999p345sWW789s"]
    {
        assert_eq!(Win::parse(&format!("{hand}|EE0000")).count(), None, "{hand}");
    }
}

#[derive(Deserialize)]
struct Case {
    hand: String,
    fan: std::collections::BTreeMap<String, u16>,
    calculator_agrees: Option<bool>,
}

impl Case {
    /// The list under tziakcha's names, where other sources have one name for shifted and linked chows.
    fn listed(&self, counted: &FanList) -> Vec<(Fan, u16)> {
        let fan_of = |name: &str| {
            let name = name.trim_start_matches("独听・").trim_end_matches(['将', '①', '②']);
            match Fan::from_name(name).expect(name) {
                Fan::PureShiftedChows if counted.times(Fan::PureLinkedChows) > 0 => Fan::PureLinkedChows,
                Fan::FourPureShiftedChows if counted.times(Fan::FourPureLinkedChows) > 0 => {
                    Fan::FourPureLinkedChows
                }
                fan => fan,
            }
        };
        self.fan.iter().map(|(name, &times)| (fan_of(name), times)).collect()
    }

    fn disagreement(&self) -> Option<String> {
        let win = Win::parse(&self.hand);
        let counted = win.count().expect(&self.hand);
        let listed = self.listed(&counted);
        let agrees = counted.total() == total(&listed) && win.allows(&listed);
        (!agrees).then(|| format!("{}: counted {counted}, listed {:?}", self.hand, self.fan))
    }
}

fn cases(path: &Path) -> impl Iterator<Item = Case> + use<> {
    let lines = std::io::BufReader::new(std::fs::File::open(path).unwrap()).lines();
    lines.map(|line| serde_json::from_str(&line.unwrap()).unwrap())
}

#[test]
#[ignore = "needs PAIPU_REAL_DATA"]
fn real_rule_examples_are_counted_as_their_pages_say() {
    let examples: Vec<Case> = cases(&folder("fan/rule-examples.jsonl")).collect();
    let differing: Vec<&Case> = examples.iter().filter(|case| case.disagreement().is_some()).collect();
    // One page lists Self-Drawn for a win on a discard.
    assert_eq!((examples.len(), differing.len()), (146, 1));
    assert_eq!(differing[0].calculator_agrees, Some(false));
    assert!(
        differing[0].fan.contains_key("自摸") && !Win::parse(&differing[0].hand).circumstances.self_drawn
    );
}

#[test]
#[ignore = "needs PAIPU_REAL_DATA"]
fn real_biggest_wins_differ_only_by_their_flowers() {
    let text = std::fs::read_to_string(folder("fan/biggest-wins.txt")).unwrap();
    assert_eq!(text.lines().count(), 99);
    let fits = |total: &str, win: &Win| {
        let flowers = total.parse::<i32>().unwrap() - i32::from(win.count().unwrap().total());
        (0..=5).contains(&flowers)
    };
    let wins =
        text.lines().map(|line| line.split_once(' ').unwrap()).map(|(total, hand)| (total, Win::parse(hand)));
    let mut differing: Vec<(&str, Win)> = wins.filter(|(total, win)| !fits(total, win)).collect();
    // The list flags no win on a kong's replacement. One self-drawn hand with a kong has the total of one.
    assert_eq!(differing.len(), 1);
    let (total, win) = &mut differing[0];
    win.circumstances.kong = true;
    assert!(fits(total, win));
}

#[test]
#[ignore = "needs PAIPU_FAN_CASES, which scripts/compare_fan makes"]
fn the_oracle_agrees() {
    let path = std::env::var_os("PAIPU_FAN_CASES").expect("PAIPU_FAN_CASES is not set");
    let results: Vec<Option<String>> = cases(path.as_ref()).map(|case| case.disagreement()).collect();
    let differing: Vec<&String> = results.iter().flatten().collect();
    println!("{} of {} hands differ", differing.len(), results.len());
    assert!(!results.is_empty() && differing.is_empty(), "{:#?}", &differing[..differing.len().min(40)]);
}
