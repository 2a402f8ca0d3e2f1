//! How Tenhou JSON spells tiles, melds and results.

use crate::model::{Kind, Meld, MeldKind, Seat, Tile};

/// A discard of the tile that was just drawn.
pub const TSUMOGIRI: u8 = 60;
/// Stands among the discards opposite an open kan, which has none.
pub const KAN_GAP: u8 = 0;

pub const fn code(tile: Tile) -> u8 {
    let kind = tile.kind();
    if tile.is_red() { 51 + kind.suit() } else { 10 * (kind.suit() + 1) + kind.rank() }
}

pub fn tile(code: i64) -> Option<Tile> {
    let code = u8::try_from(code).ok()?;
    match (code / 10, code % 10) {
        (5, suit @ 1..=3) => Tile::red(Kind::new(9 * (suit - 1) + 4)?),
        (suit @ 1..=4, rank @ 1..=9) => Kind::new(9 * (suit - 1) + rank - 1).map(Tile::plain),
        _ => None,
    }
}

pub const fn marker(kind: MeldKind) -> u8 {
    match kind {
        MeldKind::Chi => b'c',
        MeldKind::Pon => b'p',
        MeldKind::OpenKan => b'm',
        MeldKind::AddedKan => b'k',
        MeldKind::ClosedKan => b'a',
    }
}

/// How many tiles stand before the marker when the giver plays so many turns before the owner:
/// 1 from the left, 2 across, 3 from the right. `None` if no such meld comes from there.
pub const fn marker_place(kind: MeldKind, turns: u8) -> Option<usize> {
    match (kind, turns) {
        (MeldKind::ClosedKan, 0) | (MeldKind::OpenKan, 3) => Some(3),
        (MeldKind::ClosedKan, _) | (_, 0) | (MeldKind::Chi, 2..) => None,
        _ => Some(turns as usize - 1),
    }
}

/// The tiles of `owner`'s meld before and after the marked one.
pub fn around_marker(meld: &Meld, owner: Seat) -> (&[Tile], &[Tile]) {
    meld.rest().split_at(marker_place(meld.kind(), owner.turns_after(meld.from())).unwrap_or(0))
}

pub const WIN: &str = "和了";
pub const NAGASHI_MANGAN: &str = "流し満貫";
pub const ALL_TENPAI: &str = "全員聴牌";
pub const NONE_TENPAI: &str = "全員不聴";
pub const NINE_ORPHANS: &str = "九種九牌";
pub const FOUR_WINDS: &str = "四風連打";
pub const FOUR_RIICHI: &str = "四家立直";
pub const THREE_WINNERS: &str = "三家和了";
pub const FOUR_KANS: &str = "四槓散了";
/// The editor's name for a hand without a result.
pub const UNKNOWN_END: &str = "不明";
pub const ABORTIVE_DRAWS: [&str; 5] = [NINE_ORPHANS, FOUR_WINDS, FOUR_RIICHI, THREE_WINNERS, FOUR_KANS];

/// By mjlog's yaku id.
#[rustfmt::skip]
pub const YAKU: [&str; 55] = [
    "門前清自摸和", "立直", "一発", "槍槓", "嶺上開花", "海底摸月", "河底撈魚", "平和", "断幺九", "一盃口",
    "自風 東", "自風 南", "自風 西", "自風 北", "場風 東", "場風 南", "場風 西", "場風 北", "役牌 白", "役牌 發",
    "役牌 中", "両立直", "七対子", "混全帯幺九", "一気通貫", "三色同順", "三色同刻", "三槓子", "対々和", "三暗刻",
    "小三元", "混老頭", "二盃口", "純全帯幺九", "混一色", "清一色", "人和", "天和", "地和", "大三元",
    "四暗刻", "四暗刻単騎", "字一色", "緑一色", "清老頭", "九蓮宝燈", "純正九蓮宝燈", "国士無双", "国士無双１３面", "大四喜",
    "小四喜", "四槓子", "ドラ", "裏ドラ", "赤ドラ",
];

/// A number as Tenhou's JavaScript writes it: -46, not -46.0. `None` for one that no log could hold.
pub fn number(number: f64) -> Option<serde_json::Value> {
    (number.abs() < 1e9).then(|| if number.fract() == 0.0 { (number as i64).into() } else { number.into() })
}

/// Precedes the JSON in a viewer or editor URL.
pub const URL_FRAGMENT: &str = "#json=";
/// The longest URL that common servers take.
pub const URL_LIMIT: usize = 8177;
