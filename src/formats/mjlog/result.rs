//! `<AGARI>` and `<RYUUKYOKU>`, worded as Tenhou's own JSON words them.

use super::tag::Attributes;
use crate::formats::tenhou;
use crate::model::{BySeat, Note, Outcome, Scores, Seat, Win};
use crate::violation::Violation;

/// The XML counts in hundreds.
pub const UNIT: i32 = 100;
const URA_DORA: usize = 53;

fn deltas(tag: &Attributes) -> Result<Scores, Violation> {
    // Each seat's score, then its change; chips may follow.
    let numbers: [i16; 8] = tag.numbers("sc")?;
    Ok(BySeat::from_fn(|seat| UNIT * i32::from(numbers[2 * seat.index() + 1])))
}

pub fn win(tag: &Attributes, dealer: Seat) -> Result<Win, Violation> {
    let (winner, from) = (tag.seat("who")?, tag.seat("fromWho")?);
    let liable = if tag.get("paoWho").is_some() { tag.seat("paoWho")? } else { winner };
    let name = |key: &str, id: u8| {
        tenhou::YAKU.get(usize::from(id)).ok_or_else(|| tag.wrong(key, "yaku ids from 0 to 54"))
    };

    let mut notes = vec![Note::Number(0)];
    let (yakuman, yaku) = (tag.list::<u8>("yakuman")?, tag.list::<u8>("yaku")?);
    if yaku.len() % 2 == 1 || !(1..=2 * tenhou::YAKU.len()).contains(&(yaku.len() + yakuman.len())) {
        return Err(tag.wrong("yaku", "pairs of a yaku id and its han, or a `yakuman`"));
    }
    let mut han = 0;
    for pair in yaku.chunks(2).filter(|pair| (usize::from(pair[0]), pair[1]) != (URA_DORA, 0)) {
        han += u32::from(pair[1]);
        notes.push(Note::Text(
            [name("yaku", pair[0])?, "(", itoa::Buffer::new().format(pair[1]), "飜)"].concat(),
        ));
    }
    for &id in &yakuman {
        notes.push(Note::Text(format!("{}(役満)", name("yakuman", id)?)));
    }
    let [fu] = tag.numbers::<u8, 1>("ten")?;
    notes[0] = Note::Text(score_text(fu.into(), han, yakuman.len() as u32, winner == dealer, winner == from));
    Ok(Win { deltas: deltas(tag)?, winner, from, liable, notes })
}

fn score_text(fu: u32, han: u32, yakuman: u32, is_dealer: bool, is_self_drawn: bool) -> String {
    let (rank, base) = match han {
        _ if yakuman > 0 => ("役満".into(), 8000 * yakuman),
        13.. => ("役満".into(), 8000),
        11.. => ("三倍満".into(), 6000),
        8.. => ("倍満".into(), 4000),
        6.. => ("跳満".into(), 3000),
        _ if han == 5 || fu << (han + 2) >= 2000 => ("満貫".into(), 2000),
        _ => (format!("{fu}符{han}飜"), fu << (han + 2)),
    };
    let share = |times: u32| (base * times).next_multiple_of(100);
    match (is_dealer, is_self_drawn) {
        (true, true) => format!("{rank}{}点∀", share(2)),
        (false, true) => format!("{rank}{}-{}点", share(1), share(2)),
        (true, false) => format!("{rank}{}点", share(6)),
        (false, false) => format!("{rank}{}点", share(4)),
    }
}

pub fn draw(tag: &Attributes) -> Result<Outcome, Violation> {
    let tenpai = ["hai0", "hai1", "hai2", "hai3"].iter().filter(|key| tag.get(key).is_some()).count();
    let name = match (tag.get("type"), tenpai) {
        (None, 0) => tenhou::NONE_TENPAI,
        (None, 4) => tenhou::ALL_TENPAI,
        (None, _) => Outcome::EXHAUSTIVE_DRAW,
        (Some("nm"), _) => tenhou::NAGASHI_MANGAN,
        (Some("yao9"), _) => tenhou::NINE_ORPHANS,
        (Some("kaze4"), _) => tenhou::FOUR_WINDS,
        (Some("reach4"), _) => tenhou::FOUR_RIICHI,
        (Some("ron3"), _) => tenhou::THREE_WINNERS,
        (Some("kan4"), _) => tenhou::FOUR_KANS,
        (Some(_), _) => return Err(tag.wrong("type", "nm, yao9, kaze4, reach4, ron3 or kan4")),
    };
    let deltas = deltas(tag)?;
    let has_deltas =
        matches!(name, Outcome::EXHAUSTIVE_DRAW | tenhou::NAGASHI_MANGAN) || deltas != BySeat::default();
    Ok(Outcome::Draw { name: name.into(), deltas: has_deltas.then_some(deltas) })
}
