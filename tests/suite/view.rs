//! `paipu view`, and the data in its page. `.ci/page/` drives the page in a browser.

use std::collections::BTreeMap;
use std::fs;

use base64::Engine;
use serde_json::{Value, json};

use crate::support::{Sandbox, convert, fixture, fixture_json, game, lines, mjai_events, text};

/// The page's text, and the JSON that is packed into it.
struct Page {
    html: String,
    index: Value,
    games: Vec<Value>,
}

impl Page {
    #[track_caller]
    fn of(sandbox: &Sandbox, flags: &str, status: i32) -> Self {
        sandbox.run(&format!("view in -o page.html {flags}")).exits(status).says("Wrote page.html");
        let html = String::from_utf8(sandbox.read("page.html")).unwrap();
        let unpack = |line: &str| {
            let packed = line.strip_prefix(r#"<script type="text/plain""#)?.split(['>', '<']).nth(1)?;
            let bytes = base64::prelude::BASE64_STANDARD.decode(packed).unwrap();
            Some(serde_json::from_reader(flate2::read::GzDecoder::new(&bytes[..])).unwrap())
        };
        let mut games: Vec<Value> = html.lines().filter_map(unpack).collect();
        Self { index: games.pop().unwrap(), games, html }
    }

    #[track_caller]
    fn of_file(bytes: impl AsRef<[u8]>, status: i32) -> Self {
        let sandbox = Sandbox::new();
        sandbox.write("in/x.json", bytes);
        Self::of(&sandbox, "", status)
    }

    #[track_caller]
    fn of_fixture(path: &str, status: i32) -> Self {
        Self::of_file(fs::read(fixture(path)).unwrap(), status)
    }

    fn hands(&self) -> &[Value] {
        list(&self.games[0]["hands"])
    }

    fn standings(&self) -> BTreeMap<&str, i64> {
        let players = list(&self.index["games"][0]["players"]).iter();
        players.map(|player| (text(&player["name"]), player["score"].as_i64().unwrap())).collect()
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn number(value: &Value) -> usize {
    value.as_u64().unwrap() as usize
}

/// The seat, the verb and the tiles of each move.
fn moves(hand: &Value) -> Vec<(usize, &str, &str)> {
    let tiles = text(&hand["texts"]).split(';').map(|texts| texts.split(',').next().unwrap());
    let steps = list(&hand["steps"]).iter().zip(tiles).filter(|(step, _)| step[1] != "end");
    steps.map(|(step, tiles)| (number(&step[0]), text(&step[1]), tiles)).collect()
}

/// The table's fields at each step.
fn tables(hand: &Value) -> Vec<Vec<String>> {
    let mut tables: Vec<Vec<String>> = vec![serde_json::from_value(hand["deal"].clone()).unwrap()];
    for (step, texts) in list(&hand["steps"]).iter().zip(text(&hand["texts"]).split(';')) {
        let mut fields = tables[tables.len() - 1].clone();
        for (cut, new) in list(&step[2]).iter().zip(texts.split(',').skip(1)) {
            let field = &mut fields[number(&cut[0])];
            let end = field.len() - number(&cut[1]);
            field.replace_range(end - number(&cut[2])..end, new);
        }
        tables.push(fields);
    }
    tables
}

fn notes(hand: &Value) -> Vec<(&str, usize)> {
    list(&hand["notes"]).iter().map(|note| (text(&note["code"]), number(&note["step"]))).collect()
}

/// Each player's points by the records' own results.
fn totals(records: &[Value]) -> BTreeMap<&str, i64> {
    let mut totals = BTreeMap::new();
    for step in records.iter().map(|record| &record["step"]) {
        for (player, gain) in list(&step["p"]).iter().zip(list(&step["s"])) {
            *totals.entry(text(&player["n"])).or_default() += gain.as_i64().unwrap();
        }
    }
    totals
}

#[test]
fn a_table_of_three_shows_its_norths_its_call_and_its_win() {
    let page = Page::of_fixture("tenhou/three-players.json", 0);
    let hand = &page.hands()[0];
    let last = tables(hand).pop().unwrap();
    assert_eq!(last[..3], ["51", "0", "1m"]);
    let seats: Vec<_> = last[3..].chunks(8).collect();
    assert_eq!(seats.len(), 3);
    assert_eq!(seats[1][2..4], ["9m0", "7z|7z|7z-"]);
    assert_eq!(seats[2][..6], ["1p2p3p4p5p6p7p8p9p1s2s3s4z", "", "7z59s1", "", "4z", "4z"]);
    assert_eq!(hand["winds"], json!([1, 2, 0]));

    let win = &hand["outcome"]["wins"][0];
    assert_eq!(json!([win["winner"], win["from"], win["tile"]]), json!([2, 0, "4z"]));
    assert_eq!(json!([win["value"]["total"], win["value"]["fu"]]), json!([3, 40]));
    assert_eq!(page.index["patterns"][text(&win["value"]["patterns"][0]["key"])][0], "一気通貫");
    assert_eq!(page.standings(), [("A", 27300), ("B", 35000), ("C", 42700)].into());
}

#[test]
fn all_144_tiles_are_somewhere_at_every_step() {
    let page = Page::of(&Sandbox::with(&game(0)), "", 0);
    assert_eq!(page.hands().len(), 16);
    for fields in page.hands().iter().flat_map(tables) {
        let tiles_of = |seat: &[String]| {
            let uncalled = seat[2].as_bytes().chunks(3).filter(|discard| discard[2] < b'4').count();
            (seat[0].len() + seat[1].len() + seat[4].len()) / 2
                + uncalled
                + seat[3].replace(' ', "").len() / 3
        };
        let left: usize = fields[0].parse().unwrap();
        assert_eq!(left + fields[3..].chunks(8).map(tiles_of).sum::<usize>(), 144, "{fields:?}");
    }
}

#[test]
fn standings_follow_the_players_from_seat_to_seat_with_or_without_ids_and_totals() {
    let records = game(0);
    for lacking in [&[][..], &["s"], &["i", "s"]] {
        let mut records = records.clone();
        for player in records.iter_mut().flat_map(|record| record["step"]["p"].as_array_mut().unwrap()) {
            player.as_object_mut().unwrap().retain(|key, _| !lacking.contains(&&key[..]));
        }
        let page = Page::of(&Sandbox::with(&records), "", 0);
        assert_eq!(page.standings(), totals(&records), "{lacking:?}");
        for (hand, record) in page.hands().iter().zip(&records) {
            let east = &page.index["games"][0]["players"][number(&hand["players"][0])];
            assert_eq!(east["name"], record["step"]["p"][0]["n"]);
        }
    }
}

#[test]
fn a_violation_shows_at_its_move() {
    let page = Page::of_fixture("broken/false-win.json", 0);
    let hand = &page.hands()[0];
    let [("false-win", step)] = notes(hand)[..] else { panic!("{}", hand["notes"]) };
    assert_eq!(moves(hand)[step - 1].1, "falseWin");
    assert_eq!(page.index["codes"]["false-win"]["meaning"], paipu::Code::FalseWin.meaning());

    // Four moves, so step 5 is the end.
    assert_eq!(notes(&Page::of_fixture("broken/furiten.json", 0).hands()[0]), [("furiten", 5)]);
    assert_eq!(notes(&Page::of_fixture("broken/negative-score.json", 0).hands()[0]), [("negative-score", 0)]);
}

#[test]
fn a_broken_hand_plays_up_to_its_fault() {
    let log = fixture_json("tenhou/ron.json").to_string();
    // The fourth move discards a tile that is not held, or one that does not exist.
    for (discard, code) in [("[28],[39]", "not-held"), ("[28],[99]", "unknown-tile")] {
        let page = Page::of_file(log.replace("[28],[21]", discard), 1);
        let hand = &page.hands()[0];
        assert_eq!((moves(hand).len(), notes(hand)), (3, vec![(code, 4)]));
        assert!(hand["outcome"].is_null());
        assert_eq!(page.index["games"][0]["codes"], json!([code]));
    }
}

#[test]
fn an_mjlog_that_is_cut_off_plays_to_the_cut() {
    let xml = fs::read_to_string(fixture("tenhou/game.xml")).unwrap();
    let first_hand = xml.find("<INIT").unwrap();
    let (third_tag_end, _) = xml[first_hand..].match_indices('>').nth(2).unwrap();
    let page = Page::of_file(&xml[..=first_hand + third_tag_end], 0);
    let hand = &page.hands()[0];
    assert_eq!((moves(hand).len(), notes(hand)), (2, vec![("game-cut-off", 3)]));
}

#[test]
fn an_mjai_hand_plays_up_to_its_bad_line() {
    let conversion = convert(fixture_json("tenhou/ron.json"));
    let mut events = mjai_events(&conversion);
    let last_discard = events.iter().rposition(|event| event["type"] == "dahai").unwrap();
    events[last_discard]["pai"] = "10p".into();
    let page = Page::of_file(lines(&events), 1);
    let hand = &page.hands()[0];
    assert_eq!((moves(hand).len(), notes(hand)), (3, vec![("unknown-tile", 4)]));
}

#[test]
fn a_score_that_no_record_gives_is_not_shown_as_zero_and_nobody_is_ranked() {
    let mut records = game(0)[5..7].to_vec();
    let name = records[0]["step"]["p"][0]["n"].clone();
    let unknown = |records: &[Value]| {
        let page = Page::of(&Sandbox::with(records), "", 1);
        let lacking = |key: &str| {
            let players = list(&page.index["games"][0]["players"]).iter();
            players
                .filter(|player| player[key].is_null())
                .map(|player| player["name"].clone())
                .collect::<Vec<_>>()
        };
        (lacking("score"), lacking("rank").len())
    };
    records[0]["step"]["p"][0]["s"] = json!("many");
    assert_eq!(unknown(&records[..1]), (vec![name], 4));
    assert_eq!(unknown(&records), (Vec::new(), 0));
}

#[test]
fn a_broken_record_keeps_its_place_and_its_players_in_its_game() {
    let sound = game(0);
    let mut records = sound.clone();
    records[5]["step"]["p"] = json!([]);
    let page = Page::of(&Sandbox::with(&records), "", 1);
    let broken: Vec<_> = page.hands().iter().filter(|hand| hand["outcome"].is_null()).collect();
    assert_eq!((page.hands().len(), broken), (16, vec![&page.hands()[5]]));
    assert_eq!(page.standings(), totals(&sound));
}

#[test]
fn each_decision_of_the_player_is_ranked_beside_what_was_played() {
    let records = &game(0)[..3];
    let (sandbox, name) = (Sandbox::with(records), text(&records[0]["step"]["p"][1]["n"]));
    assert!(Page::of(&sandbox, "", 0).hands().iter().all(|hand| hand["decisions"] == json!([])));

    let page = Page::of(&sandbox, &format!("--player {name}"), 0);
    let mut agreed = 0;
    for hand in page.hands() {
        let seat = list(&hand["players"]).iter().position(|player| player == 1).unwrap();
        let decisions = list(&hand["decisions"]);
        assert!(decisions.iter().all(|decision| decision["seat"] == seat));
        agreed += decisions.iter().filter(|decision| decision["verdict"] == "agreed").count();
        for (step, (mover, verb, tiles)) in moves(hand).into_iter().enumerate() {
            if mover != seat || ["draw", "flower"].contains(&verb) {
                continue;
            }
            let decision = decisions.iter().find(|decision| decision["step"] == step).unwrap();
            let choices = list(&decision["choices"]);
            let choice = &choices[number(&decision["played"])];
            assert_eq!([&choice["verb"], &choice["tiles"]], [verb, tiles]);
            assert!(choices.is_sorted_by_key(|choice| std::cmp::Reverse(number(&choice["worth"]))));
            assert!(list(&choice["reasons"]["aims"]).iter().all(|aim| number(&aim["total"]) >= 8));
        }
        if hand["outcome"]["wins"][0]["winner"] == seat {
            assert_eq!(decisions.last().unwrap()["choices"][0]["verb"], "win");
        }
    }
    assert!(agreed > 0);
    assert_eq!(page.index["games"][0]["players"][1]["advice"]["agreed"], agreed);
}

#[test]
fn the_selection_picks_the_games_and_riichi_gets_no_advice() {
    let sandbox = Sandbox::with(&game(0));
    sandbox.write("in/ron.json", fixture_json("tenhou/ron.json").to_string());
    assert_eq!(Page::of(&sandbox, "", 0).games.len(), 2);
    let page = Page::of(&sandbox, "--player A", 0);
    assert_eq!((page.games.len(), &page.index["games"][0]["name"]), (1, &json!("ron")));
    assert_eq!(page.hands()[0]["decisions"], json!([]));
    sandbox.run("view in -o page.html --player Z").exits(2).says("no game matches");
}

#[test]
fn no_id_address_or_folder_gets_into_the_page_and_no_text_gets_out_of_its_data() {
    let mut records = game(0);
    let markup = "</script><img src=x onerror=alert(1)>";
    records[0]["step"]["g"]["t"] = markup.into();
    let sandbox = Sandbox::new();
    let mut conflicting = records[0].clone();
    conflicting["step"]["p"][0]["n"] = "another".into();
    for (number, record) in records.iter().chain([&conflicting]).enumerate() {
        sandbox.write(format!("private-folder/{number:02}.json"), record.to_string());
    }
    sandbox.write("in/ron.json", fixture_json("tenhou/ron.json").to_string());
    let page = Page::of(&sandbox, "private-folder", 1);
    assert_eq!(page.index["games"][1]["title"], markup);
    assert!(page.games[1]["notes"].to_string().contains("is taken from 00.json"));
    assert!(!page.html.contains("onerror"));

    let all = format!("{}{}{}", page.html, page.index, json!(page.games));
    assert!(!all.contains("private-folder"));
    for player in list(&records[0]["step"]["p"]) {
        assert!(!all.contains(text(&player["i"])) && !all.contains(text(&player["r"])), "{player}");
    }
}

#[test]
fn only_an_earlier_page_is_replaced_and_only_by_a_whole_one() {
    let sandbox = Sandbox::with(&game(0)[..2]);
    for content in ["<!doctype html>\n<p>my notes", ""] {
        sandbox.write("mine.html", content);
        sandbox.run("view in -o mine.html").exits(2).says("mine.html is there already");
        assert_eq!(sandbox.read("mine.html"), content.as_bytes());
    }
    sandbox.run("view in -o in").exits(2).says("no page");

    let first = Page::of(&sandbox, "", 0).html;
    assert_eq!(Page::of(&sandbox, "-j 1", 0).html, first);
    sandbox.write("nothing.json", "{");
    sandbox.run("view nothing.json -o page.html").exits(2).says("no hand to show");
    assert_eq!(sandbox.read("page.html"), first.as_bytes());
    sandbox.add(&game(0)[2]);
    assert_eq!(Page::of(&sandbox, "", 0).hands().len(), 3);
    assert_eq!(fs::read_dir(sandbox.path("")).unwrap().count(), 4);
    sandbox.run("view in -o new/folder/page.html").exits(0);
}

#[test]
fn a_thousand_hands_take_less_than_three_megabytes_even_if_each_is_of_another_game() {
    let mut records: Vec<_> = (0..63).flat_map(game).take(1000).collect();
    records.iter_mut().for_each(|record| record["belongs"] = record["id"].clone());
    let page = Page::of(&Sandbox::with(&records), "", 0);
    assert_eq!(page.games.len(), 1000);
    assert!(page.html.len() < 3_000_000, "{}", page.html.len());
}

/// Each decision of these records, for all four players, with the move that follows it.
fn decisions_and_moves(records: &[Value]) -> Vec<(Value, String)> {
    let names =
        list(&records[0]["step"]["p"]).iter().map(|player| format!("--player {} ", text(&player["n"])));
    let page = Page::of(&Sandbox::with(records), &names.collect::<String>(), 0);
    let of_hand = |hand: &Value| {
        let moves = moves(hand);
        let next =
            |decision: &Value| moves.get(number(&decision["step"])).map_or("", |next| next.1).to_owned();
        Vec::from_iter(list(&hand["decisions"]).iter().map(|decision| (decision.clone(), next(decision))))
    };
    page.hands().iter().flat_map(of_hand).collect()
}

#[test]
fn a_false_win_on_a_discard_is_a_large_disagreement() {
    let mut record = fixture_json("broken/false-win.json");
    let actions = record["step"]["a"].as_array_mut().unwrap();
    // It is moved to the dealer's second discard, on which that seat has no legal claim.
    let false_win = actions.remove(actions.iter().position(|action| number(&action[0]) % 16 == 6).unwrap());
    let discard = (0..actions.len()).filter(|&place| actions[place][0] == 2).nth(1).unwrap();
    actions.insert(discard + 1, false_win);
    let decisions = decisions_and_moves(&[record]);
    let (decision, _) = decisions.iter().find(|(_, next)| next == "falseWin").unwrap();
    assert_eq!([&decision["verdict"], &decision["choices"][0]["verb"]], ["large", "pass"]);
}

#[test]
fn a_pung_that_is_let_go_to_a_chow_is_a_pass() {
    let may_pung = |decision: &Value| list(&decision["choices"]).iter().any(|choice| choice["verb"] == "pon");
    let mut decisions = decisions_and_moves(&game(0));
    decisions.retain(|(decision, next)| next == "chi" && may_pung(decision));
    assert!(!decisions.is_empty());
    assert!(decisions.iter().all(|(decision, _)| decision["verdict"] != "unknown"));
}

#[test]
fn each_error_and_warning_has_its_meaning_in_chinese() {
    let html = Page::of_fixture("tenhou/ron.json", 0).html;
    for code in paipu::Code::ALL.iter().filter(|code| code.severity() != paipu::Severity::Skipped) {
        let meaning = html.split_once(&format!(r#""{code}": ""#)).map(|(_, meaning)| meaning.lines().next());
        assert!(meaning.flatten().is_some_and(|meaning| meaning.contains('。')), "{code}");
    }
}
