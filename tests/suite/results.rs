//! The result columns of `index.csv`.

use serde_json::json;

use crate::support::{Row, Sandbox, fixture_json, game, text};

fn cells<const N: usize>(row: &Row, columns: [&str; N]) -> [String; N] {
    columns.map(|column| row[column].clone())
}

#[test]
fn chinese_official_deltas_add_up_to_each_players_own_score() {
    let records = game(0);
    let sandbox = Sandbox::with(&records);
    sandbox.convert("").exits(0);
    let mut totals = std::collections::HashMap::<String, i64>::new();
    for (row, record) in sandbox.csv("index").iter().zip(&records) {
        let step = &record["step"];
        for player in step["p"].as_array().unwrap() {
            assert_eq!(player["s"], totals.get(text(&player["n"])).copied().unwrap_or(0));
        }
        for seat in 0..4 {
            *totals.entry(row[&format!("name{seat}")].clone()).or_default() +=
                row[&format!("delta{seat}")].parse::<i64>().unwrap();
        }
        let flagged = |shift| (0..4).find(|seat| step["b"].as_u64().unwrap() >> (shift + seat) & 1 == 1);
        let name = |seat: Option<usize>| seat.map_or("", |seat| text(&step["p"][seat]["n"]));
        let (winner, giver) = (flagged(0), flagged(4));
        let fan = winner.map_or(String::new(), |seat| step["y"][seat]["f"].to_string());
        assert_eq!(
            cells(row, ["date", "title", "winner", "discarder", "fan"]),
            ["2026-01-01", "Synthetic game 0", name(winner), name(giver.filter(|_| giver != winner)), &fan]
        );
        let listed = winner.map_or(0, |seat| step["y"][seat]["t"].as_object().unwrap().len());
        assert_eq!(row["fan_names"].split_terminator(", ").count(), listed);
    }
}

#[test]
fn a_riichi_win_has_its_han_and_yaku_and_several_winners_are_joined() {
    let (sandbox, mut log) = (Sandbox::new(), fixture_json("tenhou/ron.json"));
    (log["title"], log["name"][0]) = (json!(["=Cup", "2026/3/1 20:15"]), "-1".into());
    let second = [json!([0, -32000, 32000, 0]), json!([2, 1, 2, "役満32000点", "国士無双(役満)"])];
    log["log"][0][16][2].as_array_mut().unwrap().push("ドラ(2飜)".into());
    log["log"][0][16].as_array_mut().unwrap().extend(second);
    sandbox.write("in/x.json", log.to_string());
    sandbox.convert("").exits(0);
    let row = &sandbox.csv("index")[0];
    assert_eq!(
        cells(row, ["date", "title", "winner", "discarder", "fan", "fan_names"]),
        ["2026-03-01", "'=Cup", "'-1 / C", "B", "5 / 13", "平和, 一気通貫, ドラ×2 / 国士無双"]
    );
    assert_eq!(cells(row, ["delta0", "delta1", "delta2", "delta3"]), ["5800", "-37800", "32000", "0"]);
}
