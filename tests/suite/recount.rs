//! Riichi results, against what the play gives.

use paipu::Output;
use paipu::model::{
    Action, BySeat, Ending, Event, Han, Hand, HandId, Header, Kind, Outcome, RiichiRules, Rules, Seat, Tile,
    Unstated, Win, Worth, Yaku,
};
use paipu::record::Record;
use serde_json::{Value, json};

use crate::mjlog_builder::{EVEN, IDLE, Mjlog, PINFU, READY};
use crate::riichi_game::{STRAIGHT, rows, seated, sound_log, whole_game};
use crate::support::{codes, convert, fixture_json, output};

const SOUND: [&str; 0] = [];

fn table(hands: [&str; 4]) -> Mjlog {
    Mjlog::new(169).deal([0, 0, 0], EVEN, "9m", hands)
}

/// The log with another result for its first hand: the dealer wins off B.
fn won_with(log: &Value, paid: i32, deposits: i32, yaku: &[&str]) -> Value {
    let mut details = vec![json!(0), json!(1), json!(0), json!("0点")];
    details.extend(yaku.iter().map(|&item| json!(item)));
    let mut log = log.clone();
    log["log"][0][16] = json!(["和了", [paid + 1000 * deposits, -paid, 0, 0], details]);
    log
}

fn messages(log: &Value) -> Vec<String> {
    convert(log).report.into_iter().map(|row| row.violation.message).collect()
}

#[test]
fn a_row_names_what_is_stated_and_what_is_counted() {
    assert_eq!(
        messages(&fixture_json("broken/wrong-yaku.json")),
        ["A wins with 一盃口 1, 一気通貫 2, but the tiles give 平和 1, 一気通貫 2"]
    );
    let mut log = fixture_json("tenhou/ron.json");
    log["log"][0][16][1] = json!([0, 0, 5800, -5800]);
    let expected = "found the deltas [0, 0, 5800, -5800], but expected [5800, -5800, 0, 0]: \
        A wins 3 han 30 fu off B, with 0 honba, 0 deposits";
    assert_eq!(messages(&log), [expected]);
}

#[test]
fn score_text_and_the_order_of_yaku_do_not_matter() {
    let mut log =
        won_with(&fixture_json("tenhou/ron.json"), 5800, 0, &["一気通貫(2飜)", "裏ドラ(0飜)", "平和(1飜)"]);
    log["log"][0][16][2][3] = "70符1飜3400点".into();
    assert_eq!(rows(&log), SOUND);
}

#[test]
fn mjlogs_own_fu_are_checked() {
    let game =
        table(seated(0, READY)).play("0=9p 1=1p").win(0, 1, r#"ten="40,1500,0" yaku="7,1""#, [15, -15, 0, 0]);
    assert_eq!(rows(game.finish()), ["wrong-yaku E1"]);
}

#[test]
fn a_table_may_lack_ippatsu_ura_or_kan_dora() {
    let game = table(["234567m23p11s999s", IDLE[0], IDLE[1], "369p368s1234567z"]);
    let game = game.play("0+9s 0a9999s 0d1m 0+9p 0r 0-9p 0R 1=1p");
    let worth = r#"ten="70,12000,1" yaku="1,1,2,1,52,1""#;
    let mut log = sound_log(&game.win(0, 1, worth, [130, -120, 0, 0]).finish());
    log["log"][0][3] = json!([12, 18]);
    for (paid, yaku, expected) in [
        (12000, &["立直(1飜)", "一発(1飜)", "ドラ(1飜)", "裏ドラ(1飜)"][..], &[][..]),
        (12000, &["立直(1飜)", "ドラ(1飜)", "裏ドラ(1飜)"], &[]),
        (6800, &["立直(1飜)", "一発(1飜)"], &[]),
        (3400, &["立直(1飜)"], &[]),
        (6800, &["立直(1飜)"], &["wrong-payment E1"]),
        (12000, &["立直(1飜)", "ドラ(2飜)"], &["wrong-yaku E1"]),
    ] {
        assert_eq!(rows(won_with(&log, paid, 1, yaku)), expected, "{yaku:?}");
    }
}

#[test]
fn house_rules_must_hold_for_the_whole_game() {
    let mut log = fixture_json("broken/mixed-rules.json");
    assert_eq!(rows(&log), ["mixed-rules E1.1"]);
    (log["log"][0][16][1], log["log"][1][1]) =
        (json!([12000, -12000, 0, 0]), json!([37000, 13000, 25000, 25000]));
    assert_eq!(rows(&log), SOUND);
}

#[test]
fn a_reading_that_pays_as_much_as_the_best_is_no_fault() {
    let game = table(seated(0, "111222333m56p11s")).play("0=9p 1=4p");
    let worth = r#"ten="50,12000,1" yaku="29,2,52,3""#;
    let mut log = sound_log(&game.win(0, 1, worth, [120, -120, 0, 0]).finish());
    assert_eq!(rows(won_with(&log, 12000, 0, &["平和(1飜)", "一盃口(1飜)", "ドラ(3飜)"])), SOUND);
    // Without the dora, the triplets' fu count.
    log["log"][0][2] = json!([26]);
    assert_eq!(
        rows(won_with(&log, 2900, 0, &["平和(1飜)", "一盃口(1飜)"])),
        ["wrong-yaku E1", "wrong-payment E1"]
    );
}

#[test]
fn mahjong_souls_names_are_known_in_both_languages() {
    let game = table(["234567m23p11s111z", "147p247s2234567z", "268p258s2334567z", "369p369s3445567z"]);
    let worth = r#"ten="40,12000,1" yaku="21,2,2,1,14,1,10,1""#;
    let log = sound_log(&game.play("0+9p 0r 0-9p 0R 1=1p").win(0, 1, worth, [130, -120, 0, 0]).finish());
    for yaku in [
        ["ダブル立直(2飜)", "一発(1飜)", "役牌:自風牌(1飜)", "役牌:場風牌(1飜)", "抜きドラ(0飜)"],
        ["Double Riichi(2飜)", "Ippatsu(1飜)", "Seat Wind(1飜)", "Prevalent Wind(1飜)", "Ura Dora(0飜)"],
    ] {
        let named = won_with(&log, 12000, 1, &yaku);
        assert_eq!((rows(&named), output(&convert(&named), Output::Games)), (vec![], named));
        assert_eq!(rows(won_with(&log, 12000, 1, &yaku[..3])), ["wrong-yaku E1"]);
    }
}

#[test]
fn a_local_yaku_must_be_possible_and_paid() {
    let mut log = fixture_json("tenhou/ron.json");
    // The winning tile declares riichi.
    log["log"][0][7] = json!([12, 13, 14, 21, 32, 33, 34, 35, 36, 37, 37, 38, 39]);
    log["log"][0][9] = json!(["r21"]);
    let with = |paid, local| rows(won_with(&log, paid, 0, &["平和(1飜)", "一気通貫(2飜)", local]));
    assert_eq!(with(11600, "燕返し(1飜)"), SOUND);
    assert_eq!(with(5800, "燕返し(1飜)"), ["wrong-payment E1"]);
    assert_eq!(with(5800, "Shiiaruraotai(1飜)"), ["wrong-yaku E1"]);
    assert_eq!(with(48000, "人和(役満)"), ["wrong-yaku E1", "wrong-payment E1"]);
}

#[test]
fn thirteen_orphans_alone_may_rob_a_closed_kan() {
    let rob = |kan: &str, dealer, hand| {
        let game = table([dealer, hand, "234567m258p258s4z", "234567m367p367s3z"]);
        let game = game.play(&format!("0+{kan} 0a{0}{0}{0}{kan}", &kan[..1]));
        convert(
            game.win(1, 0, r#"ten="30,32000,5" yakuman="47""#, [-320, 320, 0, 0])
                .finish_with("-70,0,570,0,250,0,250,0"),
        )
    };
    let orphans = rob("7z", "234m234p2345s777z", "19m19p19s1234566z");
    assert_eq!((codes(&orphans), orphans.index[0].review_cut), (vec![], None));
    assert_eq!(rows(output(&orphans, Output::Games)), SOUND);
    assert_eq!(codes(&rob("1p", "234m111p2345s777z", "789m23p99s555666z")), ["result-claim"]);
}

#[test]
fn a_draw_pays_those_who_are_tenpai() {
    let mut log =
        sound_log(&table(seated(1, READY)).idle(0, 70).draw(r#"hai1="0""#, [-10, 30, -10, -10]).finish());
    for (result, expected) in [
        (json!(["流局", [5800, -5800, 0, 0]]), "wrong-payment E1"),
        (json!(["全員不聴"]), "wrong-payment E1"),
        (json!(["流し満貫", [-4000, 8000, -2000, -2000]]), "wrong-payment E1"),
        (json!(["流し満貫", [-1000, 3000, -1000, -1000]]), "result-claim E1"),
    ] {
        log["log"][0][16] = result;
        assert_eq!(rows(&log), [expected]);
    }
}

#[test]
fn a_copy_that_is_cut_after_the_last_tile_claims_no_tenpai_payments() {
    let mut log = fixture_json("broken/past-last-draw.json");
    log["log"][0][16][1] = json!([2900, -2900, 0, 0]);
    let conversion = convert(&log);
    let copy = output(&conversion, Output::Review);
    assert_eq!(
        (conversion.index[0].review_cut, &copy["log"][0][16]),
        (Some(paipu::Code::PastLastDraw), &json!(["不明", [2900, -2900, 0, 0]]))
    );
    assert_eq!(rows(&copy), SOUND);
}

/// Takes out all that mjai may leave out, and checks that counting brings it back.
pub fn assert_counted_again(name: &str, bytes: &[u8]) {
    let mut whole = paipu::parse_records(name, bytes).next().unwrap();
    let mut bare = whole.clone();
    for (place, recorded) in bare.hands.iter_mut().enumerate() {
        let hand = &mut recorded.hand;
        hand.unstated = Unstated { scores: place > 0, deposits: place > 0, result: true };
        if place > 0 {
            (hand.scores, hand.deposits) = Default::default();
        }
        let bare_win = |win: &Win| Win { liable: win.winner, deltas: None, worth: Worth::Unstated, ..*win };
        hand.outcome = match &hand.outcome {
            Outcome::Wins(wins) => Outcome::Wins(wins.iter().map(bare_win).collect()),
            Outcome::Draw { .. } => Outcome::Draw { ending: Ending::Unknown, deltas: None },
        };
    }
    paipu::check(&mut whole);
    paipu::check(&mut bare);
    assert_eq!(bare.violations, whole.violations, "{name}");
    for (counted, stated) in bare.hands.iter_mut().zip(&mut whole.hands) {
        // No one writes the fu of a limit hand.
        for hand in [&mut counted.hand, &mut stated.hand] {
            let Outcome::Wins(wins) = &mut hand.outcome else { continue };
            for win in wins {
                let Worth::Yaku(score) = &mut win.worth else { panic!("{name}: {win:?}") };
                score.fu = score.fu.filter(|_| score.base_points() < 2000);
                score.list.sort_by_key(|&(yaku, _)| yaku);
            }
        }
        let parts = |hand: &Hand| (hand.scores, hand.deposits, hand.outcome.clone());
        assert_eq!(parts(&counted.hand), parts(&stated.hand), "{name} {}", stated.hand.id);
    }
}

#[test]
fn what_a_source_leaves_out_is_counted() {
    assert_counted_again("x.json", whole_game().to_string().as_bytes());
}

#[test]
fn stated_deltas_choose_the_house_rules_of_the_count() {
    let xml = table(seated(0, STRAIGHT)).play("0=9p 1=1p").win(0, 1, PINFU, [120, -120, 0, 0]).finish();
    let mut record = paipu::parse_records("x.xml", xml.as_bytes()).next().unwrap();
    let Outcome::Wins(wins) = &mut record.hands[0].hand.outcome else { unreachable!() };
    wins[0].worth = Worth::Unstated;
    paipu::check(&mut record);
    let Worth::Yaku(score) = &record.hands[0].hand.outcome.wins()[0].worth else { panic!() };
    assert_eq!((score.han(), score.fu, score.rounds_up, record.violations.len()), (4, Some(30), true, 0));
}

#[test]
fn three_seats_count_norths_and_skip_the_fourth_hand() {
    let tile = |index: u8| Tile::plain(Kind::new(index).unwrap());
    // 999m 123p 456p 78s and a pair of Wests, waiting on 6s and 9s.
    let ready = [8, 8, 8, 9, 10, 11, 12, 13, 14, 24, 25, 29, 29];
    let idle = [0, 9, 12, 15, 17, 18, 20, 22, 27, 28, 31, 32, 33];
    let won_by_next = |round, winner: usize, scores| {
        let mut deal = BySeat([idle.map(tile), idle.map(tile), idle.map(tile), [Tile::HIDDEN; 13]]);
        let mut hand = Hand::new(HandId { round, honba: 0 }, Hand::HIDDEN_DEAL);
        let (dealer, winner) = (hand.dealer, Seat::ALL[winner]);
        deal[winner] = ready.map(tile);
        let discard = Action::Discard { tile: tile(16), tsumogiri: true, riichi: false };
        let moves = [
            (dealer, Action::Draw(tile(16))),
            (dealer, discard),
            (winner, Action::Draw(tile(30))),
            (winner, Action::North),
            (winner, Action::Draw(tile(26))),
        ];
        hand.events = moves.map(|(seat, action)| Event { seat, action }).into();
        let win = Win { winner, from: winner, liable: winner, deltas: None, worth: Worth::Unstated };
        Hand {
            deal,
            indicators: vec![tile(0)],
            scores: BySeat(scores),
            outcome: Outcome::Wins(vec![win]),
            ..hand
        }
    };
    let rules = Rules::Riichi(RiichiRules { has_three_seats: true, ..RiichiRules::default() });
    let hands = [won_by_next(2, 0, [35000, 35000, 35000, 0]), won_by_next(4, 1, [44000, 32000, 29000, 0])];
    let mut record = Record::new(Header { rules, ..Header::default() }, hands);
    paipu::check(&mut record);
    assert_eq!(record.violations, []);
    let win = &record.hands[0].hand.outcome.wins()[0];
    let Worth::Yaku(score) = &win.worth else { panic!() };
    let expected = [(Yaku::AfterAKan, 1), (Yaku::SelfDraw, 1), (Yaku::Dora, 4)];
    assert_eq!(score.list, expected.map(|(yaku, han)| (yaku, Han::Count(han))));
    assert_eq!(win.deltas, Some(BySeat([9000, -3000, -6000, 0])));
}

#[test]
fn a_liable_seat_and_a_local_yaku_are_not_taken_on_trust() {
    let changed = |change: &dyn Fn(&mut serde_json::Value)| {
        let mut log = fixture_json("tenhou/ron.json");
        change(&mut log["log"][0][16]);
        rows(&log)
    };
    assert_eq!(changed(&|result| result[2][2] = 2.into()), ["wrong-payment E1"]);
    // The winning tile declared no riichi, and the hand is no full flush.
    for list in [["燕返し(1飜)", "一気通貫(2飜)"], ["五門斉(2飜)", "清一色(1飜)"]] {
        assert_eq!(
            changed(&|result| (result[2][4], result[2][5]) = (list[0].into(), list[1].into())),
            ["wrong-yaku E1"]
        );
    }
}
