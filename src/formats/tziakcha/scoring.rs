//! Fan ids, the result flags `b`, and the site's penalties.

use crate::model::{BySeat, Fan, FanItem, FanName};

/// One entry of `y.t`: an id from 1, and `points | (count - 1) << 8`.
pub fn decode_fan(id: u32, packed: u16) -> FanItem {
    let known = usize::try_from(id).ok().and_then(|id| Fan::ALL.get(id.checked_sub(1)?));
    let name = known.map_or(FanName::Unknown(id), |&fan| FanName::Known(fan));
    FanItem { name, points: packed as u8, count: (packed >> 8) + 1 }
}

pub fn encode_fan(item: &FanItem) -> (u32, u16) {
    let id = match item.name {
        FanName::Known(fan) => fan.index() as u32 + 1,
        FanName::Unknown(id) => id,
    };
    (id, item.count.saturating_sub(1) << 8 | u16::from(item.points))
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

/// What false wins cost, which `s` leaves out. `shared` is `g.z`.
pub fn penalties(offenders: BySeat<bool>, shared: bool) -> BySeat<i32> {
    let refund = if shared { offenders.0.iter().map(|&offended| 10 * i32::from(offended)).sum() } else { 0 };
    BySeat::from_fn(|seat| refund - 40 * i32::from(offenders[seat]))
}
