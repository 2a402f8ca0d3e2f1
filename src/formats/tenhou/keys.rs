//! How a log's keys spell its rules, its date and its final scores.

use crate::model::{Date, McrRules, RiichiRules, Rules, Scores, Seat};
use crate::record::{Extra, LogKeys};

/// No log of Tenhou's own has this in its `disp`.
const CHINESE_OFFICIAL: &str = "国標";
const RED_FIVE_KEYS: [&str; 3] = ["aka51", "aka52", "aka53"];

fn says(keys: &LogKeys, words: &[&str]) -> bool {
    keys.disp.as_ref().is_some_and(|disp| words.iter().any(|word| disp.contains(word)))
}

/// As mjai-reviewer reads `disp`.
pub fn says_three_players(keys: &LogKeys) -> bool {
    says(keys, &["三", "3-Player"])
}

/// The rules that `rule` states. How many play shows in the hands, as `disp` may be wrong about that.
pub fn rules_of(keys: &LogKeys, has_three_seats: bool) -> Rules {
    // As mjai-reviewer reads it.
    let is_east_only = says(keys, &["東", "East"]);
    if says(keys, &[CHINESE_OFFICIAL]) {
        let usual = McrRules { has_flowers: false, ..McrRules::default() };
        return Rules::Mcr(McrRules { hands: if is_east_only { 4 } else { usual.hands }, ..usual });
    }
    // Only a name in Tenhou's own style can say that there is no open tanyao: by lacking `喰`.
    let lacks_open_tanyao = |disp: &String| {
        let disp = disp.strip_prefix('三').unwrap_or(disp);
        disp.starts_with(['般', '上', '特', '鳳']) && disp.chars().all(|c| "般上特鳳東南赤速".contains(c))
    };
    let count = |key| keys.rule.iter().find(|extra| extra.key() == key)?.json().parse::<u8>().ok();
    Rules::Riichi(RiichiRules {
        has_three_seats,
        is_east_only,
        red_fives: RED_FIVE_KEYS.map(|key| count(key).max(count("aka")).unwrap_or(0)),
        has_open_tanyao: !keys.disp.as_ref().is_some_and(lacks_open_tanyao),
    })
}

/// `rule` for a game whose source has none.
pub fn keys_of(rules: &Rules) -> LogKeys {
    let length = if rules.is_east_only() { "東" } else { "南" };
    let disp = match rules {
        Rules::Mcr(_) => [CHINESE_OFFICIAL, length].concat(),
        Rules::Riichi(riichi) => {
            let mark = |is_set, mark| if is_set { mark } else { "" };
            let (three, red) = (mark(riichi.has_three_seats, "三"), mark(riichi.red_fives != [0; 3], "赤"));
            [three, "般", length, mark(riichi.has_open_tanyao, "喰"), red].concat()
        }
    };
    let rule = match rules.red_fives() {
        [0, 0, 0] => vec![Extra::new("aka", &0.into())],
        // Tenhou's server lists them backwards.
        counts => RED_FIVE_KEYS
            .iter()
            .zip(counts)
            .rev()
            .map(|(key, count)| Extra::new(*key, &count.into()))
            .collect(),
    };
    LogKeys { disp: Some(disp), rule, ..LogKeys::default() }
}

/// The scores in `sc`, which lists each seat's score and then its placement points.
pub fn final_scores(keys: &LogKeys) -> Option<Scores> {
    let numbers: Vec<f64> = serde_json::from_str(keys.get(Extra::STANDINGS)?.json()).ok()?;
    // The empty seat of a table of three may be left out.
    let score = |seat: Seat| numbers.get(2 * seat.index()).map_or(0, |&score| score as i32);
    (numbers.len() >= 6).then(|| Scores::from_fn(score))
}

/// The day in Japan that a log's id such as `2020010100gm-00a9-0000-12345678` starts with.
pub fn date_of_id(id: &str) -> Option<Date> {
    let digits = id
        .get(..10)
        .filter(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()) && id[10..].starts_with("gm-"))?;
    Date::new(digits[..4].parse().ok()?, digits[4..6].parse().ok()?, digits[6..8].parse().ok()?)
}

/// The day that the second part of `title` starts with, such as `2026-03-01` or `2026/3/1 20:15`.
pub fn date_of_title(text: &str) -> Option<Date> {
    let mut parts = text.split(['-', '/', ' ', 'T', ',']);
    let year = parts.next().filter(|year| year.len() == 4)?;
    Date::new(year.parse().ok()?, parts.next()?.parse().ok()?, parts.next()?.parse().ok()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rules_survive_their_spelling() {
        let riichi = RiichiRules {
            is_east_only: true,
            red_fives: [1, 2, 0],
            has_open_tanyao: false,
            has_three_seats: false,
        };
        let mcr = McrRules { has_flowers: false, ..McrRules::default() };
        let three = RiichiRules { has_three_seats: true, ..riichi };
        for rules in [Rules::default(), Rules::Riichi(riichi), Rules::Riichi(three), Rules::Mcr(mcr)] {
            assert_eq!(rules_of(&keys_of(&rules), rules.has_three_seats()), rules);
        }
    }

    #[test]
    fn only_dates_that_start_with_the_year_are_taken() {
        assert_eq!(date_of_id("2020013123gm-00a9-0000-12345678"), Date::new(2020, 1, 31));
        assert_eq!(date_of_title("2026/3/1 20:15"), Date::new(2026, 3, 1));
        assert_eq!([date_of_id("2020013123"), date_of_title("3/1/2026"), date_of_title("")], [None; 3]);
    }
}
