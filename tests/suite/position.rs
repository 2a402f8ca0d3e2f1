//! The public replay: legal moves, one seat's view, and hands that a caller builds.

use paipu::model::{
    Action, BySeat, Event, Hand, HandId, Header, Kind, McrRules, Meld, MeldKind, Rules, Seat, Tile,
};
use paipu::record::Record;
use paipu::rules::{Illegal, Position};
use paipu::{Code, Spot, export, read_records};
use serde_json::{Value, json};

use crate::support::{fixture, game, lines};

const EAST: Seat = Seat::ALL[0];
const SOUTH: Seat = Seat::ALL[1];

fn tiles(text: &str) -> Vec<Tile> {
    let groups = text.split_inclusive(['m', 'p', 's', 'z']).map(|group| group.split_at(group.len() - 1));
    let of_group = |(ranks, suit): (&str, &str)| {
        let kind = |rank: u8| Kind::new(9 * "mpsz".find(suit).unwrap() as u8 + rank - b'1').unwrap();
        let tile = |rank| if rank == b'0' { Tile::red(kind(b'5')).unwrap() } else { Tile::plain(kind(rank)) };
        ranks.bytes().map(tile).collect::<Vec<_>>()
    };
    groups.flat_map(of_group).collect()
}

fn discard(seat: Seat, tile: &str) -> Event {
    Event { seat, action: Action::Discard { tile: tiles(tile)[0], tsumogiri: false, riichi: false } }
}

/// South holds these tiles, and East draws and discards that one.
fn offered(south: &str, tile: &str) -> Hand {
    let mut hand = Hand::new(HandId::default(), Hand::HIDDEN_DEAL);
    (hand.deal[SOUTH], hand.scores) = (tiles(south).try_into().unwrap(), BySeat([25000; 4]));
    hand.events = vec![Event { seat: EAST, action: Action::Draw(Tile::HIDDEN) }, discard(EAST, tile)];
    hand
}

fn replayed(hand: &Hand, rules: Rules) -> Position {
    let mut position = Position::new(hand, rules);
    hand.events.iter().for_each(|&event| position.play(event).unwrap());
    position
}

fn moves(position: &Position) -> Vec<String> {
    position.legal_moves(SOUTH).iter().map(Action::to_string).collect()
}

fn mcr() -> Rules {
    Rules::Mcr(McrRules::default())
}

#[test]
fn every_call_is_listed_once_for_each_choice_of_fives() {
    let position = replayed(&offered("3444056m19p789s1z", "4m"), Rules::default());
    let own_tiles: Vec<_> =
        position.legal_moves(SOUTH).iter().map(|action| action.call().unwrap().rest().to_vec()).collect();
    assert_eq!(own_tiles, ["56m", "06m", "35m", "30m", "44m", "444m"].map(tiles));
    assert!(position.legal_moves(Seat::ALL[2]).is_empty());
}

#[test]
fn a_win_is_legal_only_with_a_yaku_or_with_eight_fan() {
    for (south, tile, riichi, chinese_official) in [
        // Pinfu is a yaku, but all chows and a concealed hand are 4 fan, and a short straight 1.
        ("123456m567p23s99s", "4s", true, false),
        // Mixed shifted chows and a concealed hand are 8 fan, and no yaku.
        ("123m234p35s999s22m", "4s", false, true),
    ] {
        let may_win =
            |rules| replayed(&offered(south, tile), rules).legal_moves(SOUTH).contains(&Action::Win);
        assert_eq!((may_win(Rules::default()), may_win(mcr())), (riichi, chinese_official), "{south}");
    }
}

#[test]
fn riichi_forbids_a_swap_call_and_chinese_official_does_not() {
    let mut hand = offered("1234m111p222333s", "1m");
    let chi = Meld::new(MeldKind::Chi, EAST, tiles("1m")[0], &tiles("23m")).unwrap();
    hand.events.push(Event { seat: SOUTH, action: Action::Meld(chi) });
    assert_eq!(moves(&replayed(&hand, Rules::default())), ["discards 1p", "discards 2s", "discards 3s"]);
    assert_eq!(moves(&replayed(&hand, mcr())).len(), 5);
}

#[test]
fn a_chi_that_would_leave_only_swap_calls_is_not_listed() {
    let mut hand = offered("1234m11223356z9p", "1z");
    hand.events.truncate(1);
    for (called, released) in [("1z", "5z"), ("2z", "6z"), ("3z", "9p")] {
        let pon = Meld::new(MeldKind::Pon, EAST, tiles(called)[0], &[tiles(called)[0]; 2]).unwrap();
        hand.events.extend([
            discard(EAST, called),
            Event { seat: SOUTH, action: Action::Meld(pon) },
            discard(SOUTH, released),
        ]);
        for seat in [2, 3].map(Seat::from) {
            hand.events.extend([Event { seat, action: Action::Draw(Tile::HIDDEN) }, discard(seat, "9s")]);
        }
        hand.events.push(Event { seat: EAST, action: Action::Draw(Tile::HIDDEN) });
    }
    hand.events.push(discard(EAST, "4m"));
    assert!(moves(&replayed(&hand, Rules::default())).iter().all(|action| !action.contains("chi")));
    assert!(moves(&replayed(&hand, mcr())).contains(&"calls chi on 4m for 234m".into()));
}

#[test]
fn riichi_needs_tenpai_costs_a_deposit_and_freezes_the_hand() {
    let mut position = replayed(&offered("123456m567p23s99s", "1z"), Rules::default());
    let draw = |position: &mut Position, seat, tile| {
        position.play(Event { seat, action: Action::Draw(tile) }).unwrap()
    };
    draw(&mut position, SOUTH, tiles("2z")[0]);
    let is_riichi = |action: &Action| matches!(action, Action::Discard { riichi: true, .. });
    let declarations: Vec<_> = position.legal_moves(SOUTH).into_iter().filter(is_riichi).collect();
    assert_eq!(declarations, [Action::Discard { tile: tiles("2z")[0], tsumogiri: true, riichi: true }]);

    position.play(Event { seat: SOUTH, action: declarations[0] }).unwrap();
    for seat in [2, 3, 0].map(Seat::from) {
        draw(&mut position, seat, Tile::HIDDEN);
        position.play(discard(seat, "3z")).unwrap();
    }
    draw(&mut position, SOUTH, tiles("1m")[0]);
    let riichi = position.player(SOUTH).riichi().unwrap();
    assert!(riichi.is_double && riichi.is_ippatsu);
    assert_eq!((position.scores()[SOUTH], position.deposits(), position.tiles_left()), (24000, 1, 64));
    assert_eq!(moves(&position), ["discards 1m"]);
}

#[test]
fn a_move_that_cannot_be_made_changes_nothing() {
    let mut position = replayed(&offered("123456m567p23s99s", "9s"), Rules::default());
    let kan = Meld::new(MeldKind::OpenKan, EAST, tiles("9s")[0], &tiles("999s")).unwrap();
    let before = format!("{position:?}");
    assert_eq!(
        position.play(Event { seat: SOUTH, action: Action::Meld(kan) }),
        Err(Illegal::NotHeld(tiles("9s")[0]))
    );
    assert_eq!(position.play(discard(SOUTH, "1m")), Err(Illegal::OutOfTurn));
    assert_eq!(position.play(Event { seat: SOUTH, action: Action::North }), Err(Illegal::NoSuchMove));
    assert_eq!(format!("{position:?}"), before);
}

/// Each seat's view takes every event, and lists every move that the seat made.
pub fn assert_views_agree(record: &Record) {
    for (recorded, &viewer) in
        record.hands.iter().flat_map(|hand| record.header.rules.seats().iter().map(move |seat| (hand, seat)))
    {
        let mut whole = Position::new(&recorded.hand, record.header.rules);
        let mut view = whole.clone().seen_by(viewer);
        for &event in &recorded.hand.events {
            if event.seat == viewer && !matches!(event.action, Action::Draw(_) | Action::FalseWin) {
                let legal = view.legal_moves(viewer);
                assert_eq!(legal, whole.legal_moves(viewer));
                assert!(
                    legal.iter().any(|other| other.to_string() == event.action.to_string()),
                    "{}: {}",
                    record.id,
                    event.action
                );
            }
            whole.play(event).unwrap();
            view.play(event.seen_by(viewer)).unwrap();
        }
        assert_eq!(
            (view.seen_tiles(viewer), view.tiles_left()),
            (whole.seen_tiles(viewer), whole.tiles_left())
        );
    }
}

#[test]
fn one_seats_view_plays_as_the_whole_hand_does() {
    let (games, xml) =
        (lines(&[game(0), game(1)].concat()), std::fs::read(fixture("tenhou/game.xml")).unwrap());
    let records: Vec<_> =
        read_records("x.jsonl", games.as_bytes()).chain(read_records("x.xml", &xml[..])).collect();
    assert_eq!(records.len(), 33);
    records.iter().for_each(assert_views_agree);
}

#[test]
fn a_tziakcha_hand_keeps_its_flowers_its_seats_and_its_own_points() {
    for source in game(0) {
        let text = source.to_string();
        let record = read_records("x.json", text.as_bytes()).next().unwrap();
        let (hand, step) = (&record.hands[0].hand, &source["step"]);
        let end = replayed(hand, record.header.rules);
        for seat in Seat::ALL {
            let replaced =
                step["a"].as_array().unwrap().iter().filter(|action| action[0] == seat.index() << 4 | 1);
            assert_eq!(end.player(seat).set_aside().len(), replaced.count());
            let player = &step["p"][seat.index()];
            assert_eq!(
                (&player["n"], &player["s"]),
                (&json!(record.header.names[seat]), &json!(hand.scores[seat]))
            );
        }
        assert_eq!((hand.dealer, json!(hand.outcome.deltas().0)), (EAST, step["s"].clone()));
    }
}

#[test]
fn a_hand_that_is_built_in_memory_can_be_checked_and_written() {
    let mut hand = offered("123456m567p23s99s", "1z");
    for (seat, text) in [(0, "123456789m1234z"), (2, "123456789p1234z"), (3, "123456789s1234z")] {
        hand.deal[seat.into()] = tiles(text).try_into().unwrap();
    }
    (hand.events[0].action, hand.indicators) = (Action::Draw(tiles("5z")[0]), tiles("6z"));
    let header = Header { names: BySeat(["A", "B", "C", "D"].map(String::from)), ..Header::default() };
    let mut record = Record::new(header.clone(), [hand.clone()]);
    paipu::check(&mut record);
    let log: Value = serde_json::from_slice(&export::tenhou_json(&record)).unwrap();
    assert_eq!((&record.violations, &log["rule"]), (&vec![], &json!({"disp": "般南喰", "aka": 0})));
    assert_eq!([5, 6, 16].map(|row| &log["log"][0][row]), [&json!([45]), &json!([41]), &json!(["不明"])]);

    hand.events[1] = discard(EAST, "7z");
    let fault = &paipu::rules::check(&hand, &header)[0];
    assert_eq!((fault.code, fault.spot), (Code::NotHeld, Spot::Event(1)));
}
