//! The mapping of Chinese Official hands, on records built by hand from the format's description.

use paipu::Output;
use paipu::model::Fan;
use serde_json::{Value, json};

use crate::support::{codes, convert, game, lines, output, paths, text};

const FLOWER: u32 = 1;
const DISCARD: u32 = 2;
const CHOW: u32 = 3;
const PUNG: u32 = 4;
const KONG: u32 = 5;
const WIN: u32 = 6;
const DRAW: u32 = 7;
const FROM_HAND: u32 = 256;

/// 123456789m 23s Red Red, which waits on 1s and 4s.
const READY: [u32; 13] = [0, 4, 8, 12, 16, 20, 24, 28, 32, 40, 44, 124, 125];

/// Seats start with these tiles, filled up from the highest free ids. `front` starts with the dealer's
/// 14th tile, and `back` has the replacements. Seat 1 wins off `giver`, with the fan of [`READY`].
fn record(
    round: u8,
    hands: [&[u32]; 4],
    front: &[u32],
    back: &[u32],
    actions: &[(u32, u32, u32)],
    giver: usize,
) -> Value {
    let mut wall = [None; 144];
    for (seat, hand) in hands.iter().enumerate() {
        for (n, &tile) in hand.iter().enumerate() {
            wall[if n < 12 { n / 4 * 16 + seat * 4 + n % 4 } else { 48 + seat }] = Some(tile);
        }
    }
    (52..)
        .zip(front)
        .chain([142, 143, 140].into_iter().zip(back))
        .for_each(|(place, &tile)| wall[place] = Some(tile));
    let mut free = (0..136)
        .rev()
        .chain(136..144)
        .filter(|tile| !wall.contains(&Some(*tile)))
        .collect::<Vec<_>>()
        .into_iter();
    let mut wall = wall.map(|tile| tile.or_else(|| free.next()).unwrap());
    // Four ones break the wall at (1 - 2) mod 4 × 36 + 2 × 4.
    wall.rotate_right(116);
    let record = json!({"id": "r", "belongs": "g", "step": {
        "g": {"t": "杯", "n": 16}, "t": 1_767_311_999_000_i64, "i": round, "d": 0x1111, "b": 2 | 16 << giver,
        "p": (0..4).map(|seat| json!({"n": format!("P{seat}"), "i": format!("id-{seat}"), "r": "198.51.100.*", "s": 10 * seat})).collect::<Vec<_>>(),
        "w": wall.map(|tile| format!("{tile:02x}")).concat(),
        "a": actions.iter().map(|(seat, kind, data)| [seat << 4 | kind, *data, 0]).collect::<Vec<_>>(),
        "y": [{}, {}, {}, {}],
    }});
    // 清龙, 喜相逢, 缺一门, and 不求人 or 门前清.
    with_fan(record, &[(29, 16), (72, 1), (77, 1), if giver == 1 { (58, 4) } else { (64, 2) }])
}

/// Gives seat 1's win these fan, each an id and its points.
fn with_fan(mut record: Value, list: &[(u32, i64)]) -> Value {
    let step = &mut record["step"];
    let fan: i64 = list.iter().map(|(_, points)| points).sum();
    let givers = step["b"].as_i64().unwrap() >> 4;
    let mut changes = [0, 1, 2, 3].map(|seat| if givers & (2 | 1 << seat) != 0 { -8 - fan } else { -8 });
    changes[1] -= changes.iter().sum::<i64>();
    let list: serde_json::Map<_, _> =
        list.iter().map(|(id, points)| (id.to_string(), json!(points))).collect();
    (step["y"][1], step["s"]) = (json!({"f": fan, "t": list}), json!(changes));
    let wins = step["a"].as_array_mut().unwrap().iter_mut().filter(|action| action[0] == 1 << 4 | WIN);
    wins.for_each(|action| action[1] = (fan << 1).into());
    record
}

fn first_discard_wins(round: u8) -> Value {
    record(round, [&[], &READY, &[], &[]], &[36], &[], &[(0, DISCARD, 36 | FROM_HAND), (1, WIN, 16)], 0)
}

fn hand(record: &Value) -> Value {
    output(&convert(record), Output::Hands)["log"][0].take()
}

#[test]
fn seats_scores_and_result_turn_with_the_round() {
    let mut record = first_discard_wins(6);
    record["step"]["y"][1] = json!({"f": 11, "t": {"83": 0x201, "41": 8}});
    (record["step"]["s"], record["step"]["a"][1][1]) = (json!([-19, 35, -8, -8]), json!(22));
    let conversion = convert(&record);
    let file = output(&conversion, Output::Hands);
    assert_eq!(paths(&conversion, Output::Hands), ["hands/g/07-S3.json"]);
    assert_eq!(
        (&file["title"], &file["rule"]),
        (&json!(["杯", "2026-01-01"]), &json!({"disp": "国標南", "aka": 0}))
    );
    assert_eq!(file["name"], json!(["P2", "P3", "P0", "P1"]));
    let hand = &file["log"][0];
    assert_eq!(
        [&hand[0], &hand[1], &hand[3]],
        [&json!([6, 0, 0]), &json!([27000, 28000, 25000, 26000]), &json!([])]
    );
    assert_eq!(
        [&hand[11], &hand[12], &hand[13]],
        [&json!([31]), &json!([31]), &json!([11, 12, 13, 14, 15, 16, 17, 18, 19, 32, 33, 47, 47])]
    );
    assert_eq!(
        hand[16],
        json!(["和了", [-800, -800, -1900, 3500], [3, 2, 3, "11番3500点", "花龙(8飜)", "花牌×3(3飜)"]])
    );
    let everything: String =
        conversion.files.iter().map(|file| String::from_utf8_lossy(&file.bytes)).collect();
    assert!(!everything.contains("id-") && !everything.contains("198.51"));
}

#[test]
fn a_game_of_four_hands_is_east_only_but_its_review_copy_is_not() {
    let mut record = first_discard_wins(0);
    record["step"]["g"]["n"] = 4.into();
    let conversion = convert(&record);
    let review = output(&conversion, Output::Review);
    assert_eq!(
        (&output(&conversion, Output::Games)["rule"]["disp"], &review["rule"]["disp"]),
        (&json!("国標東"), &json!("国標南"))
    );
    assert_eq!(review["log"][0][1], json!([25000, 25000, 25000, 25000]));
}

#[test]
fn a_flower_is_written_as_what_replaced_it_in_the_end() {
    // The dealer keeps the 14th tile, a flower, for a turn. Its replacement is a flower again, and that one's is 1s.
    let actions = [
        (0, DISCARD, 72 | FROM_HAND),
        (1, DRAW, 73),
        (1, DISCARD, 73),
        (2, DRAW, 76),
        (2, DISCARD, 76),
        (3, DRAW, 77),
        (3, DISCARD, 77),
        (0, DRAW, 80),
        (0, FLOWER, 137),
        (0, FLOWER, 1 << 8 | 36),
        (0, DISCARD, 36),
        (1, WIN, 16),
    ];
    let record = record(0, [&[72], &READY, &[], &[]], &[136, 73, 76, 77, 80], &[137, 36], &actions, 0);
    let hand = hand(&record);
    assert_eq!(
        [&hand[5], &hand[6], &hand[8], &hand[9]],
        [&json!([31, 23]), &json!([21, 31]), &json!([21]), &json!([60])]
    );
    assert_eq!(codes(&convert(&record)), [""; 0]);
}

#[test]
fn melds_are_spelled_by_where_their_tile_came_from() {
    let meld = |kind: u32, offer: u32, size: u32, copy: u32| kind | offer << 6 | size << 8 | copy << 10;
    let actions = [
        (0, DISCARD, 36 | FROM_HAND),
        (1, CHOW, 0),
        (2, PUNG, meld(9, 2, 1, 3)),
        (2, DISCARD, 76 | FROM_HAND),
        (3, CHOW, meld(19, 2, 0, 0)),
        (3, DISCARD, 5 | FROM_HAND),
        (2, KONG, meld(1, 3, 2, 0)),
        (2, DRAW, 256 | 64),
        (2, KONG, meld(16, 0, 2, 0)),
        (2, DRAW, 256 | 39),
        (2, KONG, meld(9, 2, 3, 3)),
        (1, WIN, 16),
    ];
    let ready = [12, 16, 20, 24, 28, 32, 13, 17, 21, 40, 44, 124, 125];
    let hand = hand(&record(
        0,
        [&[], &ready, &[37, 38, 76, 4, 6, 7, 65, 66, 67], &[72, 80, 5]],
        &[36],
        &[64, 39],
        &actions,
        2,
    ));
    assert_eq!(hand[11], json!(["31p3131", "121212m12", 38, 31]));
    assert_eq!(hand[12], json!([22, 0, "383838a38", "31k313131"]));
    assert_eq!((&hand[14], hand[2].as_array().unwrap().len()), (&json!(["c222123"]), 4));
    assert_eq!(hand[16][2].as_array().unwrap()[..3], [1, 2, 1]);
}

#[test]
fn a_false_win_leaves_only_its_penalty() {
    let actions = [(0, DISCARD, 72 | FROM_HAND), (2, WIN, 14), (1, DRAW, 36), (1, WIN, 16)];
    for (shared, deltas) in [(0, [-3000, 9000, -7000, -3000]), (1, [-2000, 10000, -6000, -2000])] {
        let mut record = record(0, [&[], &READY, &[], &[]], &[72, 36], &[], &actions, 1);
        (record["step"]["b"], record["step"]["g"]["z"]) = (0x422.into(), shared.into());
        assert_eq!((codes(&convert(&record)), &hand(&record)[16][1]), (vec!["false-win"], &json!(deltas)));
    }
}

#[test]
fn of_two_claims_to_win_the_one_in_b_counts() {
    for claims in [[(3, WIN, 20), (1, WIN, 16)], [(1, WIN, 16), (3, WIN, 20)]] {
        let record = record(
            0,
            [&[], &READY, &[], &[]],
            &[36],
            &[],
            &[(0, DISCARD, 36 | FROM_HAND), claims[0], claims[1]],
            0,
        );
        assert_eq!((codes(&convert(&record)), &hand(&record)[16][2][0]), (vec![], &json!(1)));
    }
}

#[test]
fn nobody_else_can_claim_a_self_drawn_tile() {
    let moves = [(0, DISCARD, 72 | FROM_HAND), (1, DRAW, 36)];
    for (claims, code) in
        [([(1, WIN, 16), (2, WIN, 20)], "after-end"), ([(2, WIN, 20), (1, WIN, 16)], "out-of-turn")]
    {
        assert_eq!(
            codes(&convert(record(0, [&[], &READY, &[], &[]], &[72, 36], &[], &[moves, claims].concat(), 1))),
            [code]
        );
    }
}

#[test]
fn one_missing_action_is_one_error() {
    let record = game(4).remove(0);
    for (index, action) in record["step"]["a"].as_array().unwrap().iter().enumerate() {
        let mut broken = record.clone();
        broken["step"]["a"].as_array_mut().unwrap().remove(index);
        let errors = convert(&broken)
            .report
            .iter()
            .filter(|row| row.violation.code.severity() == paipu::Severity::Error)
            .count();
        let moves_a_tile = matches!(
            (action[0].as_u64().unwrap() & 15, action[1].as_u64().unwrap()),
            (1 | 2 | 7, _) | (3..=6, 1..)
        );
        assert_eq!(errors, usize::from(moves_a_tile), "{index}: {action}");
    }
}

#[test]
fn knitted_hands_and_four_alike_as_pairs_win_but_not_in_the_review_copy() {
    let knitted = [4, 16, 28, 80, 92, 104, 48, 60, 108, 112, 116, 120, 124];
    let pairs = [0, 1, 2, 3, 16, 17, 80, 81, 108, 109, 124, 125, 37];
    // 全不靠 with 组合龙, and 七对 with 五门齐 and 四归一; each with 自摸.
    for (tiles, fan, each_pays) in [
        (knitted, &[(36, 12), (37, 12), (82, 1)][..], 3300),
        (pairs, &[(20, 24), (53, 6), (66, 2), (82, 1)], 4100),
    ] {
        let actions = [(0, DISCARD, 72 | FROM_HAND), (1, DRAW, 36), (1, WIN, 16)];
        let conversion =
            convert(with_fan(record(0, [&[], &tiles, &[], &[]], &[72, 36], &[], &actions, 1), fan));
        assert_eq!(
            (codes(&conversion), conversion.index[0].review_cut),
            (vec![], Some(paipu::Code::NoRiichiShape))
        );
        assert_eq!(
            output(&conversion, Output::Review)["log"][0][16],
            json!(["流局", [-each_pays, 3 * each_pays, -each_pays, -each_pays]])
        );
    }
}

#[test]
fn fan_are_counted_from_the_tiles() {
    let conversion = convert(with_fan(first_discard_wins(0), &[(33, 16), (64, 2), (72, 1), (77, 1)]));
    let row = &conversion.report[0].violation;
    assert_eq!((codes(&conversion), row.location.to_string()), (vec!["fan-count"], "step.y[1].t".into()));
    assert_eq!(
        row.message,
        "P1 is given 20 fan (全带五 16, 门前清 2, 喜相逢 1, 缺一门 1), but the tiles give 20 (清龙 门前清 喜相逢 缺一门)"
    );
    // The same is found in the hand's Tenhou form, and a right fan with wrong points is no better.
    assert_eq!(codes(&convert(output(&conversion, Output::Hands))), ["fan-count"]);
    assert_eq!(
        codes(&convert(with_fan(first_discard_wins(0), &[(29, 24), (64, 2), (72, 1), (77, 1)]))),
        ["fan-count"]
    );
}

#[test]
fn every_swap_of_a_fan_for_another_of_equal_points_is_found_in_true_and_false_wins() {
    let (mut swaps, mut false_wins) = (0, 0);
    for (record, seat) in
        (0..12).flat_map(game).flat_map(|record| (0..4).map(move |seat| (record.clone(), seat)))
    {
        let Some(list) = record["step"]["y"][seat]["t"].as_object() else { continue };
        // The highest fan, as two lists of the lowest ones can both be right.
        let (id, packed) = list.iter().min_by_key(|(id, _)| id.parse::<usize>().unwrap()).unwrap();
        let points = Fan::ALL[id.parse::<usize>().unwrap() - 1].points();
        let is_other =
            |other: &usize| Fan::ALL[other - 1].points() == points && !list.contains_key(&other.to_string());
        let Some(other) = (1..=70).find(is_other) else { continue };
        let mut swapped = record.clone();
        let list = swapped["step"]["y"][seat]["t"].as_object_mut().unwrap();
        list.remove(id);
        list.insert(other.to_string(), packed.clone());
        assert!(codes(&convert(&swapped)).contains(&"fan-count"), "{}", record["id"]);
        swaps += 1;
        false_wins += record["step"]["b"].as_u64().unwrap() >> (8 + seat) & 1;
    }
    assert!(swaps > 120 && false_wins > 2, "{swaps} {false_wins}");
}

#[test]
fn a_game_has_one_container_a_round_and_its_scores_chain() {
    let records = game(4);
    let (conversion, id) = (convert(lines(&records)), text(&records[0]["belongs"]));
    assert_eq!(
        paths(&conversion, Output::Games),
        ["E", "S", "W", "N"].map(|wind| format!("games/{id}-{wind}.json"))
    );
    let mut totals = std::collections::HashMap::new();
    for file in conversion.files.iter().filter(|file| file.kind == Output::Games) {
        let container: Value = serde_json::from_slice(&file.bytes).unwrap();
        for (hand, index) in container["log"]
            .as_array()
            .unwrap()
            .iter()
            .flat_map(|hand| (0..4).map(move |index| (hand, index)))
        {
            let total = totals.entry(container["name"][index].to_string()).or_insert(25000);
            assert_eq!(hand[1][index], *total);
            *total += hand[16][1][index].as_i64().unwrap();
        }
    }
}

#[test]
fn bare_steps_of_the_same_players_part_into_games() {
    let steps = |records: &[Value], later: i64| -> Vec<Value> {
        let shift = |record: &Value| {
            let mut step = record["step"].clone();
            step["t"] = (step["t"].as_i64().unwrap() + later).into();
            step["p"].as_array_mut().unwrap().iter_mut().for_each(|player| {
                player["s"] = (player["s"].as_i64().unwrap() + later / 1_000_000_000).into()
            });
            step
        };
        records.iter().map(shift).collect()
    };
    let records = game(4);
    // The third game goes on where the second stopped, but with two players in each other's seats.
    let mut reseated = steps(&records[3..4], 2_000_000_000);
    reseated[0]["p"].as_array_mut().unwrap().swap(0, 1);
    let conversion =
        convert(lines(&[reseated, steps(&records[..3], 1_000_000_000), steps(&records[..5], 0)].concat()));
    let games: Vec<_> = conversion.index.iter().map(|row| &row.game[..]).collect();
    assert_eq!(games, ["x", "x-2", "x-2", "x-2", "x-5", "x-5", "x-5", "x-5", "x-5"]);
}

#[test]
fn other_players_within_a_round_start_a_further_container() {
    let mut records = game(4)[..3].to_vec();
    records[2]["step"]["p"][0]["i"] = "someone else".into();
    let id = text(&records[0]["belongs"]);
    assert_eq!(
        paths(&convert(lines(&records)), Output::Games),
        [format!("games/{id}-E.json"), format!("games/{id}-E-2.json")]
    );
}
