//! How a log words a result: the names of draws, score texts, yaku and fan.

use crate::formats::json_out::Json;
use crate::model::{
    Ending, Fan, FanItem, FanName, FanScore, Han, Kind, Rules, Seat, Win, Worth, Yaku, YakuScore,
};
use crate::record::Note;

pub const WIN: &str = "和了";
/// Stands for the fan of a win whose record lists none, as the viewer needs some name.
const NO_FAN_LISTED: &str = "番種不明";

const ENDINGS: [(Ending, &str); 10] = [
    (Ending::Exhaustive, "流局"),
    (Ending::AllTenpai, "全員聴牌"),
    (Ending::NoneTenpai, "全員不聴"),
    (Ending::NagashiMangan, "流し満貫"),
    (Ending::NineOrphans, "九種九牌"),
    (Ending::FourWinds, "四風連打"),
    (Ending::FourRiichi, "四家立直"),
    (Ending::ThreeWinners, "三家和了"),
    (Ending::FourKans, "四槓散了"),
    (Ending::Unknown, UNKNOWN_ENDING),
];
/// The editor's name for a hand without a result.
const UNKNOWN_ENDING: &str = "不明";

pub fn ending_name(ending: Ending) -> &'static str {
    ENDINGS.iter().find(|(known, _)| *known == ending).map_or(UNKNOWN_ENDING, |(_, name)| name)
}

pub fn ending(name: &str) -> Option<Ending> {
    ENDINGS.iter().find(|(_, known)| *known == name).map(|&(ending, _)| ending)
}

/// The winds of a winner. Mahjong Soul's names for their triplets do not say which they are.
#[derive(Clone, Copy)]
pub struct Winds {
    pub seat: Kind,
    pub round: Kind,
}

/// A yaku by Tenhou's name, or by Mahjong Soul's in Japanese or English.
pub fn yaku(name: &str, winds: Winds) -> Option<Yaku> {
    Yaku::from_name(name).or_else(|| match name {
        "役牌:自風牌" | "Seat Wind" => Yaku::seat_wind(winds.seat),
        "役牌:場風牌" | "Prevalent Wind" => Yaku::round_wind(winds.round),
        "ダブル立直" => Some(Yaku::DoubleRiichi),
        "国士無双十三面待ち" => Some(Yaku::ThirteenOrphansThirteenWaits),
        _ => Yaku::ALL.into_iter().find(|yaku| yaku.english() == name),
    })
}

/// The two parts of `立直(1飜)` or `大三元(役満)`.
pub fn split_item(note: &Note) -> Option<(&str, Han)> {
    let Note::Text(text) = note else { return None };
    let (name, worth) = text.strip_suffix(')')?.split_once('(')?;
    // A game for chips has them here too: (1飜1枚).
    let worth =
        worth.strip_suffix('枚').map_or(worth, |rest| rest.trim_end_matches(|c: char| c.is_ascii_digit()));
    let han = match worth.strip_suffix('飜') {
        Some(han) if !han.is_empty() && han.bytes().all(|byte| byte.is_ascii_digit()) => {
            Han::Count(han.parse().unwrap_or(u8::MAX))
        }
        _ if worth == "役満" => Han::Yakuman(1),
        _ => return None,
    };
    (!name.is_empty() && !name.contains(')')).then_some((name, han))
}

/// What a win's score text and list say, if all of the list is known.
pub fn worth(notes: &[Note], rules: &Rules, winds: Winds) -> Option<Worth> {
    let (score_text, items) = notes.split_first().filter(|(_, items)| !items.is_empty())?;
    let before = |unit| if let Note::Text(text) = score_text { Some(text.split_once(unit)?.0) } else { None };
    let items = items.iter().map(split_item);
    Some(match rules {
        Rules::Riichi(_) => Worth::Yaku(YakuScore {
            fu: before('符').and_then(|fu| fu.parse().ok()),
            list: items.map(|item| Some((yaku(item?.0, winds)?, item?.1))).collect::<Option<_>>()?,
            rounds_up: false,
        }),
        Rules::Mcr(_) => Worth::Fan(FanScore {
            total: before('番')?.parse().ok()?,
            list: items.map(|item| fan_item(item?)).collect::<Option<_>>().unwrap_or_default(),
        }),
    })
}

/// Whether a win's score text is followed only by what is written for a record that lists no fan.
pub fn lists_no_fan(notes: &[Note]) -> bool {
    matches!(notes, [_, only] if split_item(only).is_some_and(|(name, _)| name == NO_FAN_LISTED))
}

fn fan_item((text, worth): (&str, Han)) -> Option<FanItem> {
    let (name, count) =
        text.split_once('×').map_or(Some((text, 1)), |(name, count)| Some((name, count.parse().ok()?)))?;
    let Han::Count(total) = worth else { return None };
    let unknown = || Some(FanName::Unknown(name.strip_prefix(FanName::UNKNOWN)?.parse().ok()?));
    let name = Fan::from_name(name).map(FanName::Known).or_else(unknown)?;
    Some(FanItem { name, points: total.checked_div(count)?, count: count.into() })
}

/// Appends the score text and the list, each after a comma. None of these texts needs an escape.
pub fn write_worth(out: &mut Vec<u8>, win: &Win, dealer: Seat) {
    match &win.worth {
        Worth::Unstated => {}
        Worth::Fan(score) => write_fan(out, score, win.deltas.unwrap_or_default()[win.winner]),
        Worth::Yaku(score) => {
            write_score_text(out, score, win.winner == dealer, win.winner == win.from);
            for &(yaku, han) in &score.list {
                out.raw(",\"");
                out.raw(yaku.name());
                match han {
                    Han::Count(han) => end_item(out, han.into()),
                    Han::Yakuman(_) => out.raw("(役満)\""),
                }
            }
        }
    }
}

fn end_item(out: &mut Vec<u8>, worth: i32) {
    out.raw("(");
    out.int(worth);
    out.raw("飜)\"");
}

fn write_fan(out: &mut Vec<u8>, score: &FanScore, gain: i32) {
    out.raw(",\"");
    out.int(score.total);
    out.raw("番");
    out.int(gain.max(0));
    out.raw("点\"");
    for item in &score.list {
        out.raw(",\"");
        std::io::Write::write_fmt(out, format_args!("{item}")).expect("a Vec takes any bytes");
        end_item(out, item.total());
    }
    if score.list.is_empty() {
        [",\"", NO_FAN_LISTED].into_iter().for_each(|text| out.raw(text));
        end_item(out, score.total.into());
    }
}

fn write_score_text(out: &mut Vec<u8>, score: &YakuScore, is_dealer: bool, is_self_drawn: bool) {
    let base = score.base_points();
    out.raw(",\"");
    match base {
        YakuScore::YAKUMAN.. => out.raw("役満"),
        6000.. => out.raw("三倍満"),
        4000.. => out.raw("倍満"),
        3000.. => out.raw("跳満"),
        YakuScore::MANGAN.. => out.raw("満貫"),
        _ => {
            out.int(score.fu.unwrap_or(0));
            out.raw("符");
            out.int(score.han());
            out.raw("飜");
        }
    }
    let share = |times: u64| (u64::from(base) * times).next_multiple_of(100);
    if is_self_drawn && !is_dealer {
        out.int(share(1));
        out.raw("-");
    }
    out.int(share(if is_self_drawn {
        2
    } else if is_dealer {
        6
    } else {
        4
    }));
    out.raw(if is_self_drawn && is_dealer { "点∀\"" } else { "点\"" });
}
