//! Fan, the result flags `b`, and who pays what.

use std::borrow::Cow;

use crate::model::{BySeat, Seat};

pub const FLOWER_FAN: u32 = 83;

/// By fan id, from 1.
#[rustfmt::skip]
const NAMES: [&str; 88] = [
    "大四喜", "大三元", "绿一色", "九莲宝灯", "四杠", "连七对", "十三幺", "清幺九", "小四喜", "小三元",
    "字一色", "四暗刻", "一色双龙会", "一色四同顺", "一色四节高", "一色四步高", "一色四连环", "三杠", "混幺九", "七对",
    "七星不靠", "全双刻", "清一色", "一色三同顺", "一色三节高", "全大", "全中", "全小", "清龙", "三色双龙会",
    "一色三步高", "一色三连环", "全带五", "三同刻", "三暗刻", "全不靠", "组合龙", "大于五", "小于五", "三风刻",
    "花龙", "推不倒", "三色三同顺", "三色三节高", "无番和", "妙手回春", "海底捞月", "杠上开花", "抢杠和", "碰碰和",
    "混一色", "三色三步高", "五门齐", "全求人", "双暗杠", "双箭刻", "全带幺", "不求人", "双明杠", "和绝张",
    "箭刻", "圈风刻", "门风刻", "门前清", "平和", "四归一", "双同刻", "双暗刻", "暗杠", "断幺",
    "一般高", "喜相逢", "连六", "老少副", "幺九刻", "明杠", "缺一门", "无字", "边张", "嵌张",
    "单钓", "自摸", "花牌", "明暗杠", "天和", "地和", "人和Ⅰ", "人和Ⅱ",
];

/// One entry of `y.t`.
#[derive(Clone, Copy, Debug)]
pub struct Fan {
    pub id: u32,
    pub points: u8,
    pub count: u16,
}

impl Fan {
    pub fn decode(id: u32, packed: u16) -> Self {
        Self { id, points: packed as u8, count: (packed >> 8) + 1 }
    }

    pub fn packed(self) -> u16 {
        (self.count - 1) << 8 | u16::from(self.points)
    }

    pub fn total(self) -> i32 {
        i32::from(self.points) * i32::from(self.count)
    }

    pub fn known_name(self) -> Option<&'static str> {
        NAMES.get(usize::try_from(self.id).ok()?.checked_sub(1)?).copied()
    }

    pub fn name(self) -> Cow<'static, str> {
        self.known_name().map_or_else(|| format!("番種{}", self.id).into(), Cow::from)
    }
}

/// `b`: a nibble of seats each.
#[derive(Clone, Copy, Debug, Default)]
pub struct Flags {
    pub winners: BySeat<bool>,
    pub discarders: BySeat<bool>,
    pub false_winners: BySeat<bool>,
}

impl Flags {
    pub fn decode(bits: u32) -> Self {
        let nibble = |shift: usize| BySeat::from_fn(|seat| bits >> (shift + seat.index()) & 1 == 1);
        Self { winners: nibble(0), discarders: nibble(4), false_winners: nibble(8) }
    }

    pub fn encode(self) -> u32 {
        let flags = [self.winners, self.discarders, self.false_winners].into_iter().flat_map(|seats| seats.0);
        flags.rev().fold(0, |bits, flag| bits << 1 | u32::from(flag))
    }
}

/// `s` for a win; `from` is the winner on a self-draw.
pub fn score_changes(winner: Seat, from: Seat, fan: i32, base: i32) -> BySeat<i32> {
    let mut changes =
        BySeat::from_fn(|seat| if from == winner || from == seat { -base - fan } else { -base });
    changes[winner] -= changes.0.iter().sum::<i32>();
    changes
}

/// What false wins cost, which `s` leaves out. `shared` is `g.z`.
pub fn penalties(offenders: BySeat<bool>, shared: bool) -> BySeat<i32> {
    let refund = if shared { offenders.0.iter().map(|&offended| 10 * i32::from(offended)).sum() } else { 0 };
    BySeat::from_fn(|seat| refund - 40 * i32::from(offenders[seat]))
}
