//! `<AGARI>` and `<RYUUKYOKU>`.

use super::tag::Attributes;
use crate::model::{BySeat, Ending, Han, Outcome, Rules, Scores, Win, Worth, Yaku, YakuScore};
use crate::violation::Violation;

/// The XML counts in hundreds.
pub const UNIT: i32 = 100;

fn deltas(tag: &Attributes) -> Result<Scores, Violation> {
    // Each seat's score, then its change; chips may follow.
    let numbers: [i16; 8] = tag.numbers("sc")?;
    Ok(BySeat::from_fn(|seat| UNIT * i32::from(numbers[2 * seat.index() + 1])))
}

pub fn win(tag: &Attributes, rules: &Rules) -> Result<Win, Violation> {
    let seat = |key| match tag.seat(key)? {
        seat if rules.has_seat(seat) => Ok(seat),
        _ => Err(tag.wrong(key, "a seat from 0 to 2")),
    };
    let (winner, from) = (seat("who")?, seat("fromWho")?);
    let liable = if tag.get("paoWho").is_some() { seat("paoWho")? } else { winner };
    let named = |key: &str, id: u8| {
        let known = Yaku::ALL[..Yaku::TENHOU_COUNT].get(usize::from(id));
        known.copied().ok_or_else(|| tag.wrong(key, "yaku ids from 0 to 54"))
    };
    let (yakuman, yaku) = (tag.list::<u8>("yakuman")?, tag.list::<u8>("yaku")?);
    if yaku.len() % 2 == 1 || !(1..=2 * Yaku::TENHOU_COUNT).contains(&(yaku.len() + yakuman.len())) {
        return Err(tag.wrong("yaku", "pairs of a yaku id and its han, or a `yakuman`"));
    }
    let mut list = Vec::with_capacity(yaku.len() / 2 + yakuman.len());
    for &[id, han] in yaku.as_chunks().0 {
        list.push((named("yaku", id)?, Han::Count(han)));
    }
    // A winner in riichi has ura dora listed even if there are none.
    list.retain(|&item| item != (Yaku::UraDora, Han::Count(0)));
    for id in yakuman {
        list.push((named("yakuman", id)?, Han::Yakuman(1)));
    }
    let [fu, paid] = tag.numbers::<u32, 2>("ten")?;
    let fu = u8::try_from(fu).map_err(|_| tag.wrong("ten", "the fu, then the points"))?;
    let mut score = YakuScore { fu: Some(fu), list, rounds_up: false };
    // Only the payment shows that a lobby rounds up: unrounded, these never come to whole thousands.
    score.rounds_up = matches!((score.han(), fu), (4, 30) | (3, 60)) && paid % 1000 == 0;
    Ok(Win { deltas: Some(deltas(tag)?), winner, from, liable, worth: Worth::Yaku(score) })
}

pub fn draw(tag: &Attributes, rules: &Rules) -> Result<Outcome, Violation> {
    let tenpai = ["hai0", "hai1", "hai2", "hai3"].iter().filter(|key| tag.get(key).is_some()).count();
    let ending = match (tag.get("type"), tenpai) {
        (None, 0) => Ending::NoneTenpai,
        (None, all) if all == rules.seats().len() => Ending::AllTenpai,
        (None, _) => Ending::Exhaustive,
        (Some("nm"), _) => Ending::NagashiMangan,
        (Some("yao9"), _) => Ending::NineOrphans,
        (Some("kaze4"), _) => Ending::FourWinds,
        (Some("reach4"), _) => Ending::FourRiichi,
        (Some("ron3"), _) => Ending::ThreeWinners,
        (Some("kan4"), _) => Ending::FourKans,
        (Some(_), _) => return Err(tag.wrong("type", "nm, yao9, kaze4, reach4, ron3 or kan4")),
    };
    let deltas = deltas(tag)?;
    let has_deltas =
        matches!(ending, Ending::Exhaustive | Ending::NagashiMangan) || deltas != BySeat::default();
    Ok(Outcome::Draw { ending, deltas: has_deltas.then_some(deltas) })
}
