//! Seeded properties.

use std::fs;

use paipu::{Code, Output, convert_bytes, export, read_records};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;

use crate::soundness::assert_sound;
use crate::support::{everything, fixture, tree};

fn config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// The hands as Tenhou JSON and as mjai, which has the true order of the moves.
fn hands(bytes: &[u8]) -> Vec<[Vec<u8>; 2]> {
    read_records("x.json", bytes)
        .map(|record| [export::tenhou_json(&record), export::mjai(&record)])
        .collect()
}

fn samples() -> &'static [Vec<u8>] {
    static SAMPLES: std::sync::LazyLock<Vec<Vec<u8>>> = std::sync::LazyLock::new(|| {
        let mut samples: Vec<_> =
            tree(&fixture("")).into_values().filter(|bytes| !bytes.is_empty()).collect();
        let converted = samples.iter().flat_map(|bytes| convert_bytes("x.json", bytes, everything()).files);
        samples.extend(
            converted.filter(|file| file.kind == Output::Hands).map(|file| file.bytes).collect::<Vec<_>>(),
        );
        samples.extend(std::iter::repeat_n(fs::read(fixture("tenhou/game.xml")).unwrap(), 40));
        samples
    });
    &SAMPLES
}

/// Changes one of the arrays or numbers that `path` leads to.
fn mutate(value: &mut Value, path: &[Index], how: u8, number: i64) {
    let child = match (&mut *value, path) {
        (Value::Array(items), [index]) if !items.is_empty() && how < 3 => {
            let place = index.index(items.len());
            return match how {
                0 => drop(items.remove(place)),
                1 => items.insert(place, items[place].clone()),
                _ => items.swap(place, place.saturating_sub(1)),
            };
        }
        (Value::Array(items), [index, ..]) if !items.is_empty() => Some(index.get_mut(items)),
        (Value::Object(map), [index, ..]) if !map.is_empty() => {
            let play = ["step", "log", "a"].into_iter().find(|&key| map.contains_key(key) && number % 4 != 0);
            let place = index.index(map.len());
            if let Some(key) = play { map.get_mut(key) } else { map.values_mut().nth(place) }
        }
        _ => None,
    };
    match child {
        Some(child) => mutate(child, &path[1..], how, number),
        None => {
            *value = value
                .as_i64()
                .filter(|_| how.is_multiple_of(2))
                .map_or(number, |old| old ^ 1 << (number & 7))
                .into()
        }
    }
}

proptest! {
    #![proptest_config(config(40))]

    #[test]
    fn reading_what_we_wrote_gives_the_same_hand(seed: u64) {
        for record in paipu::synth::game(seed, 0) {
            let conversion = convert_bytes("x.json", record.json.as_bytes(), everything());
            let file = conversion.files.iter().find(|file| file.kind == Output::Hands).unwrap();
            prop_assert_eq!(hands(&file.bytes), hands(record.json.as_bytes()));
            let again = convert_bytes("x.json", &file.bytes, everything());
            let false_wins = |report: &[paipu::ReportRow]| report.iter().filter(|row| row.violation.code == Code::FalseWin).count();
            prop_assert_eq!(false_wins(&again.report), false_wins(&conversion.report));
            prop_assert!(again.report.iter().all(|row| matches!(row.violation.code, Code::FalseWin | Code::NegativeScore | Code::AmbiguousCall | Code::EditorLimit)), "{:?}", again.report);
            assert_sound(record.json.as_bytes());
        }
    }
}

proptest! {
    #![proptest_config(config(4000))]

    #[test]
    fn no_change_to_the_bytes_goes_unnoticed_or_panics(sample: Index, edits in prop::collection::vec((any::<Index>(), 0..4, any::<u8>()), 1..4)) {
        let mut bytes = sample.get(samples()).clone();
        for (place, how, byte) in edits {
            let place = place.index(bytes.len());
            match how {
                0 => bytes[place] = byte,
                1 => bytes.truncate(place + 1),
                _ => bytes[place..].iter_mut().filter(|old| old.is_ascii_digit()).take(1).for_each(|old| *old = b'0' + byte % 10),
            }
        }
        assert_sound(&bytes);
    }

    #[test]
    fn no_change_to_the_values_goes_unnoticed_or_panics(
        sample: Index,
        path in prop::collection::vec(any::<Index>(), 2..6),
        how in 0..6_u8,
        number in prop_oneof![-2..70_i64, any::<i64>()],
    ) {
        if let Ok(mut document) = serde_json::from_slice(&sample.get(samples())[..]) {
            mutate(&mut document, &path, how, number);
            assert_sound(document.to_string().as_bytes());
        }
    }
}

#[test]
fn synthetic_games_are_legal_and_have_everything() {
    let records: Vec<_> = (0..60).flat_map(|number| paipu::synth::game(1, number)).collect();
    assert_eq!(records[..16], paipu::synth::game(1, 0));
    let text: String = records.iter().map(|record| format!("{}\n", record.json)).collect();
    assert!((2500..4000).contains(&(text.len() / records.len())));
    let conversion = convert_bytes("x.jsonl", text.as_bytes(), everything());
    let mut warnings: Vec<_> = conversion
        .report
        .iter()
        .map(|row| row.violation.code)
        .filter(|&code| code != Code::AmbiguousCall)
        .collect();
    warnings.sort();
    warnings.dedup();
    assert_eq!((warnings, conversion.index.len()), (vec![Code::FalseWin, Code::FlowerStandIn], 960));
    let events: String = conversion.files.iter().map(|file| String::from_utf8_lossy(&file.bytes)).collect();
    for word in ["chi", "pon", "daiminkan", "kakan", "ankan", "hora", "流局", "自摸(1飜)"] {
        assert!(events.contains(&format!("\"{word}\"")), "{word}");
    }
}
