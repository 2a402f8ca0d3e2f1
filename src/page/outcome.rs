//! How a hand ended, in the terms of the page.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::spell_all;
use crate::model::{self, Ending, Fan, FanName, FanScore, Han, Scores, Seat, Worth, Yaku, YakuScore};
use crate::record::{Note, RecordedHand};

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Outcome {
    /// `None` if somebody won.
    ending: Option<String>,
    pub wins: Vec<Win>,
    false_wins: Vec<(Seat, Value)>,
    ura: String,
    /// By the wins or the draw.
    payments: Scores,
    /// By false wins.
    penalties: Scores,
    /// All that each seat gains in the hand, less its riichi deposit.
    pub changes: Scores,
    /// After the hand. Where a record states no totals, its game fills them in.
    pub scores: Scores,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Win {
    pub winner: Seat,
    from: Seat,
    liable: Seat,
    /// The winning tile, which the replay fills in. It stays empty if the moves lead to no such win.
    pub tile: String,
    value: Value,
}

/// What a win is worth.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Value {
    /// Fan or han; `None` if it is not stated, and for a yakuman.
    total: Option<u32>,
    fu: Option<u8>,
    /// From `mangan` to `yakuman`.
    limit: Option<String>,
    yakuman: u32,
    patterns: Vec<Pattern>,
}

/// A fan or a yaku.
#[derive(Clone, Serialize, Deserialize)]
pub struct Pattern {
    /// A key of [`pattern_names`], or else the record's own words.
    pub key: String,
    times: u16,
    /// What it adds in all; 0 for a yakuman.
    points: i32,
}

impl Outcome {
    pub fn new(recorded: &RecordedHand) -> Self {
        let hand = &recorded.hand;
        let win = |(index, win): (usize, &model::Win)| {
            let value = match &win.worth {
                Worth::Fan(score) => Value::of_fan(score),
                Worth::Yaku(score) => Value::of_yaku(score),
                Worth::Unstated => {
                    let words = recorded.wording.as_ref().and_then(|wording| wording.notes.get(index));
                    Value::of_words(words.map_or(&[], Vec::as_slice))
                }
            };
            Win { winner: win.winner, from: win.from, liable: win.liable, tile: String::new(), value }
        };
        let after =
            recorded.link.and_then(|link| link.next()).map_or(hand.scores_after(), |next| next.scores);
        Self {
            ending: match hand.outcome {
                model::Outcome::Wins(_) => None,
                model::Outcome::Draw { ending, .. } => Some(ending_key(ending).to_owned()),
            },
            wins: hand.outcome.wins().iter().enumerate().map(win).collect(),
            false_wins: hand.false_wins.iter().map(|(seat, score)| (*seat, Value::of_fan(score))).collect(),
            ura: spell_all(hand.ura.iter().copied()),
            payments: hand.outcome.deltas(),
            penalties: hand.penalties,
            changes: Scores::from_fn(|seat| after[seat].saturating_sub(hand.scores[seat])),
            scores: after,
        }
    }

    /// The fan and yaku of its wins.
    pub fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        self.wins.iter().flat_map(|win| &win.value.patterns)
    }
}

impl Value {
    fn of_fan(score: &FanScore) -> Self {
        Self { total: Some(score.total.into()), patterns: Pattern::of_fan(score), ..Self::default() }
    }

    fn of_yaku(score: &YakuScore) -> Self {
        let pattern = |&(yaku, han): &(Yaku, Han)| match han {
            Han::Count(0) => None,
            Han::Count(count) => Some(Pattern { key: yaku_key(yaku), times: 1, points: count.into() }),
            Han::Yakuman(count) => Some(Pattern { key: yaku_key(yaku), times: count.into(), points: 0 }),
        };
        let limit = match score.base_points() {
            YakuScore::YAKUMAN.. => Some("yakuman"),
            6000.. => Some("sanbaiman"),
            4000.. => Some("baiman"),
            3000.. => Some("haneman"),
            YakuScore::MANGAN.. => Some("mangan"),
            _ => None,
        };
        Self {
            total: (score.yakuman() == 0).then(|| score.han()),
            fu: score.fu.filter(|_| limit.is_none()),
            limit: limit.map(str::to_owned),
            yakuman: score.yakuman(),
            patterns: score.list.iter().filter_map(pattern).collect(),
        }
    }

    fn of_words(notes: &[Note]) -> Self {
        let pattern = |note: &Note| match note {
            Note::Text(text) => Some(Pattern { key: text.clone(), times: 1, points: 0 }),
            Note::Number(_) => None,
        };
        Self { patterns: notes.iter().filter_map(pattern).collect(), ..Self::default() }
    }
}

impl Pattern {
    pub fn of_fan(score: &FanScore) -> Vec<Self> {
        let key = |name| match name {
            FanName::Known(fan) => fan_key(fan),
            FanName::Unknown(id) => format!("{}{id}", FanName::UNKNOWN),
        };
        score
            .list
            .iter()
            .map(|item| Self { key: key(item.name), times: item.count, points: item.total() })
            .collect()
    }
}

fn fan_key(fan: Fan) -> String {
    format!("f{}", fan.index())
}

fn yaku_key(yaku: Yaku) -> String {
    format!("y{}", yaku.index())
}

/// Each fan's and each yaku's own name and its English one.
pub fn pattern_names() -> BTreeMap<String, [&'static str; 2]> {
    let fan = Fan::ALL.map(|fan| (fan_key(fan), [fan.name(), fan.english()]));
    fan.into_iter().chain(Yaku::ALL.map(|yaku| (yaku_key(yaku), [yaku.name(), yaku.english()]))).collect()
}

const fn ending_key(ending: Ending) -> &'static str {
    match ending {
        Ending::Exhaustive => "exhaustive",
        Ending::AllTenpai => "allTenpai",
        Ending::NoneTenpai => "noneTenpai",
        Ending::NagashiMangan => "nagashi",
        Ending::NineOrphans => "nineOrphans",
        Ending::FourWinds => "fourWinds",
        Ending::FourRiichi => "fourRiichi",
        Ending::ThreeWinners => "threeWinners",
        Ending::FourKans => "fourKans",
        Ending::Unknown => "unknown",
    }
}
