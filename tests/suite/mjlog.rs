//! mjlog, on the cases that broke other converters.

use paipu::{Output, convert_bytes};
use serde_json::{Value, json};

use crate::mjlog_builder::{EVEN, IDLE, Mjlog, PINFU, READY, oracle};
use crate::support::{codes, convert, everything, gzip, mjai_events, output};

fn table(hands: [&str; 4]) -> Mjlog {
    Mjlog::new(169).deal([0, 0, 0], EVEN, "9m", hands)
}

fn usual_table() -> Mjlog {
    table([READY, IDLE[0], IDLE[1], IDLE[2]])
}

fn ron(game: Mjlog) -> Mjlog {
    game.play("0=9p 1+8p 1-1p").win(0, 1, PINFU, [15, -15, 0, 0])
}

/// The dealer wins again, with one honba.
fn second_ron(game: Mjlog, scores: [i32; 4]) -> Mjlog {
    let game = game.deal([0, 1, 0], scores, "8m", [READY, IDLE[0], IDLE[1], IDLE[2]]);
    game.play("0=9p 1+8p 1-1p").win(0, 1, PINFU, [18, -18, 0, 0])
}

/// The container, which must be what the oracle makes of the game too, and raise nothing.
#[track_caller]
fn container(xml: &str) -> Value {
    let conversion = convert(xml);
    assert!(conversion.report.is_empty(), "{:#?}", conversion.report);
    let mut log = output(&conversion, Output::Games);
    assert_eq!(log.as_object_mut().unwrap().remove("ref"), Some(json!("x")));
    assert_eq!(Some(&log), oracle(xml).as_ref());
    log
}

fn event_types(xml: &str) -> String {
    let events = mjai_events(&convert(xml));
    events[2..events.len() - 2]
        .iter()
        .map(|event| event["type"].as_str().unwrap())
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn the_header_is_tenhous_own() {
    let log = container(&ron(usual_table()).finish());
    assert_eq!(log["name"], json!(["東", "B", "C", "D"]));
    assert_eq!(
        (&log["dan"], &log["rate"]),
        (&json!(["新人", "１級", "七段", "天鳳"]), &json!([1500, 1612.5, 2000.25, 2200]))
    );
    assert_eq!(log["sc"], json!([30000, 40, 25000, 5, 25000, -15.5, 20000, -29.5]));
    assert_eq!(
        log["log"][0][16],
        json!(["和了", [1500, -1500, 0, 0], [0, 1, 0, "30符1飜1500点", "平和(1飜)"]])
    );
}

#[test]
fn an_added_kan_then_a_closed_kan_turn_their_indicators_in_order() {
    let game = table([READY, "99p1888m7777s147p", "268p258s1234567z", "368p369s1234567z"]);
    let game =
        game.play("0=1z 1=2z 2=9p 1p99p 1-1m 2=3z 3=4z 0=5z 1+9p 1k9p 1+6z 1d7m 1a7777s 1d8m 1+7z 1-1p");
    let xml = game.win(0, 1, PINFU, [15, -15, 0, 0]).finish();
    let hand = &container(&xml)["log"][0];
    assert_eq!((&hand[2], &hand[9]), (&json!([19, 17, 18]), &json!([60, 11, "2929k2929", "373737a37", 21])));
    assert!(event_types(&xml).ends_with("tsumo kakan tsumo dora ankan dora tsumo dahai hora"));
}

#[test]
fn a_robbed_kan_turns_no_indicator_in_its_hand_or_the_next() {
    let game = table([READY, "44p1888m234567s7p", IDLE[1], IDLE[2]])
        .play("0=1z 1=2z 2=4p 1p44p 1-1m 2=3z 3=4z 0=5z 1+4p 1k4p");
    let game = game.win(0, 1, r#"ten="30,2900,0" yaku="3,1,7,1""#, [29, -29, 0, 0]);
    let xml = second_ron(game, [279, 221, 250, 250]).finish();
    // The dealer let the first 4p pass, but has discarded since.
    let log = container(&xml);
    assert_eq!((&log["log"][0][2], &log["log"][1][2]), (&json!([19]), &json!([18])));
    assert!(
        event_types(&xml).ends_with("tsumo kakan hora end_kyoku start_kyoku tsumo dahai tsumo dahai hora")
    );
}

#[test]
fn a_ron_on_the_riichi_discard_takes_no_deposit() {
    let game = table([READY, "123456789s1p555z", IDLE[1], "369p369m1234677z"]).play("0=9p 1+8p 1r 1-1p");
    let xml = game.win(0, 1, PINFU, [15, -15, 0, 0]).finish();
    assert_eq!(container(&xml)["log"][0][9], json!(["r21"]));
    assert_eq!(event_types(&xml), "tsumo dahai tsumo reach dahai hora");
}

#[test]
fn deposits_are_carried_over_a_draw() {
    let game = usual_table().play("0+9p 0r 0-9p 0R").idle(1, 69).draw(r#"hai0="0""#, [30, -10, -10, -10]);
    let game = game.deal([0, 1, 1], [270, 240, 240, 240], "9m", [READY, IDLE[0], IDLE[1], IDLE[2]]);
    let xml = game.play("0=9p 1+8p 1-1p").win(0, 1, PINFU, [28, -18, 0, 0]).finish();
    let log = &container(&xml)["log"];
    assert_eq!((&log[0][16], &log[1][0]), (&json!(["流局", [3000, -1000, -1000, -1000]]), &json!([0, 1, 1])));
    assert_eq!(
        (&log[1][1], &log[1][16][1]),
        (&json!([27000, 24000, 24000, 24000]), &json!([2800, -1800, 0, 0]))
    );
    assert!(event_types(&xml).starts_with("tsumo reach dahai reach_accepted tsumo"));
}

#[test]
fn each_winner_of_a_double_ron_has_their_own_deltas() {
    let game = table([READY, "147p24789m12344z", "147m23p556677z99s", "369p368s1122334z"]);
    let game = game.play("0=5z 2p55z 2-1m 3=6z 2p66z 2-4m 3=7z 2p77z 2-7m 3=8s");
    let game = game.play("0=9p 1+8p 1-1p").win(
        2,
        1,
        r#"ten="40,32000,5" yakuman="39" paoWho="3""#,
        [0, -160, 320, -160],
    );
    let (first_winner, xml) = (game.xml.len(), game.win(0, 1, PINFU, [15, -15, 0, 0]).finish());
    assert_eq!(convert(&xml[..first_winner + 20]).index, []);
    let result = container(&xml)["log"][0][16].take();
    let (first, second) =
        (json!([2, 1, 3, "役満32000点", "大三元(役満)"]), json!([0, 1, 0, "30符1飜1500点", "平和(1飜)"]));
    assert_eq!(result, json!(["和了", [0, -16000, 32000, -16000], first, [1500, -1500, 0, 0], second]));
}

#[test]
fn a_red_five_is_called_from_each_seat() {
    for (script, own, expected) in [
        ("0=0s 1p55s", "55s", "p533535"),
        ("0=9p 1=8p 2=8p 3=0s 1p55s", "55s", "35p5335"),
        ("0=9p 1=8p 2=0s 1p55s", "55s", "3535p53"),
        ("0=9p 1=8p 2=5s 1p05s", "05s", "3553p35"),
        ("0=0s 1c46s", "46s", "c533436"),
    ] {
        let game = table([READY, &format!("{own}1479p1234567z"), "268p289s1234567z", IDLE[2]])
            .play(script)
            .play("1-1p");
        let takes = container(&game.win(0, 1, PINFU, [15, -15, 0, 0]).finish())["log"][0][8].take();
        assert_eq!(takes.as_array().unwrap().last().unwrap(), expected);
    }
}

#[test]
fn a_discard_after_a_pon_is_never_tsumogiri() {
    let game = table([READY, "99p247s12345677z", "268p258s1234566z", "368p369s1234557z"])
        .play("0=8p 1+1p 1-2s 2=9p 1p99p 1-1p");
    assert_eq!(container(&game.win(0, 1, PINFU, [15, -15, 0, 0]).finish())["log"][0][9], json!([32, 21]));
}

#[test]
fn a_chi_after_the_69th_draw_is_legal() {
    let game = table(["123456789m29p15s", "23m47p27s1234567z", IDLE[1], IDLE[2]])
        .idle(0, 68)
        .play("0+1m 0-1m 1c23m 1-1z")
        .idle(2, 1);
    let xml = game.draw("", [0; 4]).finish();
    assert_eq!(container(&xml)["log"][0][16], json!(["全員不聴"]));
    assert_eq!(convert(&xml).index[0].review_cut, None);
}

#[test]
fn a_disconnect_before_the_first_deal_is_listed() {
    let game = Mjlog::new(169).raw(r#"<BYE who="2" />"#).deal(
        [0, 0, 0],
        EVEN,
        "9m",
        [READY, IDLE[0], IDLE[1], IDLE[2]],
    );
    let log = container(
        &game
            .play("0=9p")
            .raw(r#"<UN n2="C" />"#)
            .play("1+8p 1-1p")
            .win(0, 1, PINFU, [15, -15, 0, 0])
            .finish(),
    );
    assert_eq!(
        log["connection"],
        json!([{"what": 0, "log": -1, "who": 2, "step": 0}, {"what": 1, "log": 0, "who": 2, "step": 2}])
    );
}

#[test]
fn a_win_on_an_open_kans_replacement_has_no_empty_discard() {
    let game =
        table([READY, "999p23456789s11z", "268p258m2345677z", "368p369m2345667z"]).play("0=9p 1m999p 1+1s");
    let hand =
        container(&game.win(1, 1, r#"ten="40,2700,0" yaku="4,1,24,1""#, [-13, 27, -7, -7]).finish())["log"]
            [0]
        .take();
    assert_eq!(
        (&hand[8], &hand[9], &hand[16][2][3]),
        (&json!(["m29292929", 31]), &json!([]), &json!("40符2飜700-1300点"))
    );
}

#[test]
fn rules_without_red_fives_or_open_tanyao_are_followed() {
    let game = |game_type| {
        let game = Mjlog::new(game_type).deal(
            [0, 0, 0],
            EVEN,
            "9m",
            ["234m23067p22388s", IDLE[0], IDLE[1], IDLE[2]],
        );
        convert(
            game.play("0=9p 1+9p 1-2s 0p22s 0-3s 1=4p")
                .win(0, 1, r#"ten="30,1500,0" yaku="8,1""#, [15, -15, 0, 0])
                .finish(),
        )
    };
    let plain = game(0x0B);
    let log = output(&plain, Output::Games);
    assert_eq!(
        (codes(&plain), &log["rule"], &log["log"][0][4][5]),
        (vec![], &json!({"disp": "般南喰", "aka": 0}), &json!(25))
    );
    let strict = game(0x0D);
    assert_eq!((codes(&strict), strict.index[0].review_cut), (vec!["no-yaku"], None));
}

#[test]
fn a_lobby_that_rounds_up_says_mangan() {
    for (paid, expected) in [(116, "30符4飜11600点"), (120, "満貫12000点")] {
        let game = table(["123456789m23p11s", IDLE[0], IDLE[1], IDLE[2]]).play("0=9p 1+8p 1-1p");
        let worth = format!(r#"ten="30,{paid}00,0" yaku="7,1,24,2,52,1""#);
        let conversion = convert(game.win(0, 1, &worth, [paid, -paid, 0, 0]).finish());
        assert_eq!(codes(&conversion), [""; 0]);
        assert_eq!(output(&conversion, Output::Games)["log"][0][16][2][3], expected);
    }
}

#[test]
fn each_room_has_tenhous_own_name() {
    let xml = ron(usual_table()).finish();
    let (before, after) = xml.split_once("<GO type=\"").unwrap();
    for (game_type, disp) in [
        (0x0A9, "鳳南喰赤"),
        (0x041, "般東喰赤速"),
        (0x629, "琥南喰赤祝５"),
        (0x281, "銀東喰赤速祝２"),
        (0x409, "若南喰赤祝０"),
        (0x841, "技喰赤速"),
    ] {
        let xml = format!(
            "{before}<GO type=\"{game_type}{}",
            after.trim_start_matches(|c: char| c.is_ascii_digit())
        );
        assert_eq!(output(&convert(xml), Output::Games)["rule"]["disp"], disp);
    }
}

#[test]
fn chips_stay_in_the_standings_and_out_of_the_deltas() {
    let xml = ron(usual_table())
        .finish()
        .replace(r#"250,0" owari"#, r#"250,0,0,2,0,-2,0,0,0,0" owari"#)
        .replace("-29.5", "-29.5,2,0,-2,0,0,0,0,0");
    let log = output(&convert(xml), Output::Games);
    assert_eq!(log["log"][0][16][1], json!([1500, -1500, 0, 0]));
    assert_eq!(log["sc"].as_array().unwrap()[8..], [2, 0, -2, 0, 0, 0, 0, 0]);
}

#[test]
fn the_quirks_of_old_files_change_nothing() {
    let xml = ron(usual_table()).finish();
    let quirky = format!("<?xml version=\"1.0\"?>\n<!-- saved -->\n{xml}\n")
        .replace(r#" lobby="0""#, "")
        .replace(" owari=", r#" owari="300,40.0,250,5.0,250,-15.5,200,-29.5" owari="#);
    assert_eq!(
        convert_bytes("x.mjlog", &gzip(quirky.replace("><", ">\r\n<").as_bytes()), everything()).files,
        convert(&xml).files
    );
}

#[test]
fn a_game_cut_off_anywhere_keeps_its_finished_hands() {
    let first = ron(usual_table());
    let first_end = first.xml.len();
    let xml = second_ron(first, [265, 235, 250, 250]).finish();
    for end in "<mjloggm ver=\"2.3\">".len()..xml.len() - "</mjloggm>".len() {
        let conversion = convert(&xml[..end]);
        assert_eq!(
            (codes(&conversion), conversion.index.len()),
            (vec!["game-cut-off"], usize::from(end >= first_end)),
            "{}",
            &xml[..end]
        );
    }
}

#[test]
fn a_damaged_result_is_an_error_even_beside_final_standings() {
    let xml = ron(usual_table()).finish();
    let without_result = xml.replace("<AGARI", "<X").replace("who=", "x=");
    for (xml, code) in [(xml.replace("<AGARI", "<77AGARI"), "bad-xml"), (without_result, "stops-early")] {
        let conversion = convert(xml);
        assert_eq!((codes(&conversion), conversion.index.len()), (vec![code], 0));
    }
}

#[test]
fn a_broken_hand_spares_the_others() {
    let game = usual_table().play("0=9p").raw("<E35/>").win(0, 1, PINFU, [15, -15, 0, 0]);
    let offset = game.xml.find("<E35/>").unwrap();
    let conversion = convert(second_ron(game, [265, 235, 250, 250]).finish());
    assert_eq!(
        (codes(&conversion), &conversion.report[0].violation.location.to_string()),
        (vec!["out-of-turn"], &format!("byte {offset}"))
    );
    assert_eq!(conversion.index[0].hand_file.as_deref(), Some("hands/x/02-E1.1.json"));
}
