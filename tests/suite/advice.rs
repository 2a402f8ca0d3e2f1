//! The engine as a library call.

use paipu::advice::{Advice, advise};
use paipu::model::{
    Action, Counts, Event, Fan, Hand, HandId, Kind, McrRules, Meld, MeldKind, RiichiRules, Rules, Seat, Tile,
};
use paipu::rules::Position;

use crate::fan::kinds;

const EAST: Seat = Seat::ALL[0];
const SOUTH: Seat = Seat::ALL[1];

/// Reads `123mEC`, where `*` is a flower.
fn tiles(text: &str) -> Vec<Tile> {
    let flowers = (0..text.matches('*').count() as u8).filter_map(Tile::flower);
    kinds(&text.replace('*', "")).into_iter().map(Tile::plain).chain(flowers).collect()
}

fn dealt(seat: Seat, hand: &str, rules: Rules) -> Position {
    let mut deal = Hand::HIDDEN_DEAL;
    deal[seat] = tiles(hand).try_into().unwrap();
    Position::new(&Hand::new(HandId::default(), deal), rules)
}

fn play(position: &mut Position, seat: Seat, action: Action) {
    position.play(Event { seat, action }).unwrap();
}

fn discard(tile: &str) -> Action {
    Action::Discard { tile: tiles(tile)[0], tsumogiri: false, riichi: false }
}

/// East holds `hand`, and draws.
fn after_draw(hand: &str, drawn: &str) -> Vec<Advice> {
    after_rounds(hand, "", drawn)
}

/// The same, after whole rounds in which each seat has discarded what it drew.
fn after_rounds(hand: &str, discards: &str, drawn: &str) -> Vec<Advice> {
    let mut position = dealt(EAST, hand, Rules::Mcr(McrRules::default()));
    for (seat, tile) in Seat::ALL.into_iter().cycle().zip(discards.split_whitespace()) {
        play(&mut position, seat, Action::Draw(tiles(tile)[0]));
        play(&mut position, seat, discard(tile));
    }
    play(&mut position, EAST, Action::Draw(tiles(drawn)[0]));
    advise(&position, EAST)
}

/// South holds `hand`, and East discards.
fn offered(hand: &str, tile: &str, minimum_fan: u16) -> Position {
    let mut position = dealt(SOUTH, hand, Rules::Mcr(McrRules { minimum_fan, ..McrRules::default() }));
    play(&mut position, EAST, Action::Draw(Tile::HIDDEN));
    play(&mut position, EAST, discard(tile));
    position
}

fn best_move(ranked: &[Advice]) -> String {
    ranked[0].action.map_or("passes".into(), |action| action.to_string())
}

fn useful(advice: &Advice) -> Counts {
    advice.useful.iter().map(|useful| useful.kind).collect()
}

fn counts(text: &str) -> Counts {
    kinds(text).into_iter().collect()
}

#[test]
fn it_takes_the_narrow_wait_that_reaches_the_minimum() {
    // Discarding 2s waits on twice as many tiles, but gives up Mixed Triple Chow.
    let ranked = after_draw("234m234p24sWW789p", "5s");
    assert_eq!(best_move(&ranked), "discards 5s");
    let (best, aim) = (&ranked[0], &ranked[0].aims[0]);
    assert_eq!((best.distance, useful(best), best.useful[0].unseen), (Some(1), counts("3s"), 4));
    assert_eq!((aim.fan.to_string().as_str(), aim.missing), ("三色三同顺 门前清 嵌张", counts("3s")));
    assert_eq!(aim.tiles, counts("234m234789p234sWW"));
}

#[test]
fn it_sees_the_hands_without_sets() {
    for (hand, drawn, expected, fan) in [
        ("1199m2277p44sEN5s", "N", "discards 5s", Fan::SevenPairs),
        ("147m258p36sESWP5m", "C", "discards 5m", Fan::LesserHonoursAndKnittedTiles),
        ("19m19p19sESWPFC5m", "C", "discards 5m", Fan::ThirteenOrphans),
        ("147m258p36sEE789m", "W", "discards West", Fan::KnittedStraight),
    ] {
        let ranked = after_draw(hand, drawn);
        assert_eq!((best_move(&ranked).as_str(), ranked[0].aims[0].fan.times(fan)), (expected, 1), "{hand}");
    }
}

#[test]
fn it_calls_only_what_leads_to_enough_fan() {
    let ranked = advise(&offered("13m456p789s55p37sN", "2m", 8), SOUTH);
    assert_eq!(best_move(&ranked), "calls chi on 2m for 123m");
    assert_eq!(ranked[0].then_discard, Some(Kind::NORTH));
    assert_eq!(ranked[0].aims[0].fan.times(Fan::MixedStraight), 1);
    assert_eq!(best_move(&advise(&offered("123m456p789s55p34s", "5p", 8), SOUTH)), "passes");
}

#[test]
fn it_waits_on_the_tile_that_is_likelier_to_come() {
    // Either single tile completes the Mixed Straight, with three copies unseen. Nobody keeps a lone wind.
    let ranked = after_draw("123m456p789s222sN", "5m");
    assert_eq!((best_move(&ranked).as_str(), useful(&ranked[0])), ("discards 5m", counts("N")));
}

#[test]
fn a_ready_hand_takes_a_fan_that_costs_nothing() {
    // The wait stays the same, and PyMahjongGB counts one fan more with the drawn tile in the hand.
    for (hand, drawn, expected) in
        [("123m345456p78s99m", "6p", "discards 3p"), ("345567m345p35s99p", "8m", "discards 5m")]
    {
        assert_eq!(best_move(&after_rounds(hand, "N W S E P F C N", drawn)), expected);
    }
}

#[test]
fn the_seats_earlier_discards_make_no_fair_move_a_large_disagreement() {
    // The same tiles lie on the table, but in the first case East has discarded 8m and 9m.
    for discards in ["8m W S E 9m F P 1p", "W 8m S E F 9m P 1p"] {
        let ranked = after_rounds("123m456p2578sCCN", discards, "9m");
        let north = ranked.iter().find(|advice| advice.action == Some(discard("N"))).unwrap();
        assert!((north.value - ranked[0].value).exp() > 0.8, "{discards}");
    }
}

#[test]
fn with_no_way_to_win_it_keeps_the_suit_that_another_player_collects() {
    for (suit, other_suit) in [("m", "p"), ("p", "m")] {
        let mut position = dealt(EAST, "111s999sEEE5m5pCC", Rules::Mcr(McrRules::default()));
        let mut fillers = ["2s", "3s", "4s", "6s", "7s", "8s"].into_iter().cycle();
        // South calls three of East's discards, all in one suit.
        for rank in [1, 9, 2] {
            let name = format!("{rank}{suit}");
            let tile = tiles(&name)[0];
            play(&mut position, EAST, Action::Draw(tile));
            play(&mut position, EAST, discard(&name));
            play(
                &mut position,
                SOUTH,
                Action::Meld(Meld::new(MeldKind::Pon, EAST, tile, &[tile; 2]).unwrap()),
            );
            for seat in [SOUTH, EAST.plus(2), EAST.plus(3)] {
                if seat != SOUTH {
                    play(&mut position, seat, Action::Draw(Tile::HIDDEN));
                }
                play(&mut position, seat, discard(fillers.next().unwrap()));
            }
        }
        play(&mut position, EAST, Action::Draw(tiles("C")[0]));
        play(&mut position, EAST, Action::FalseWin);
        let ranked = advise(&position, EAST);
        let place =
            |suit| ranked.iter().position(|advice| advice.action == Some(discard(&format!("5{suit}"))));
        assert!(place(other_suit).unwrap() < place(suit).unwrap(), "{suit}");
    }
}

#[test]
fn the_last_discard_of_a_hand_is_chosen_for_safety_alone() {
    let ranking = |minimum_fan| {
        let rules = McrRules { minimum_fan, has_flowers: false, ..McrRules::default() };
        let mut position = dealt(EAST.plus(3), "33366m35666sWWW", Rules::Mcr(rules));
        let mut wall = kinds("123456789p124589m12489sESNPFC").into_iter().cycle().map(Tile::plain);
        for seat in Seat::ALL.into_iter().cycle().take(position.tiles_left() - 1) {
            let tile = wall.next().unwrap();
            play(&mut position, seat, Action::Draw(tile));
            play(&mut position, seat, Action::Discard { tile, tsumogiri: true, riichi: false });
        }
        play(&mut position, EAST.plus(3), Action::Draw(tiles("7s")[0]));
        let ranked = advise(&position, EAST.plus(3));
        ranked.iter().map(|advice| (advice.action, advice.value)).collect::<Vec<_>>()
    };
    // With a minimum that it cannot reach, the seat has nothing but safety to play for.
    assert_eq!(ranking(1), ranking(88));
}

#[test]
fn it_makes_no_call_that_leaves_the_hand_as_it_was() {
    for (hand, tile) in
        [("123m456p789s55p34s", "1m"), ("123m456p789sCCC5s", "9s"), ("111m999pEEE55s88s", "1m")]
    {
        let ranked = advise(&offered(hand, tile, 8), SOUTH);
        let place = |then_discard| ranked.iter().position(|advice| advice.then_discard == then_discard);
        let pass = ranked.iter().position(|advice| advice.action.is_none());
        assert!(pass.unwrap() < place(Some(kinds(tile)[0])).unwrap(), "{hand}");
    }
}

#[test]
fn it_wins_only_at_the_tables_minimum() {
    let wins = |minimum| {
        advise(&offered("234m666p345sWW78s", "9s", minimum), SOUTH)
            .iter()
            .position(|advice| advice.action == Some(Action::Win))
    };
    assert_eq!([2, 3, 8].map(wins), [Some(0), None, None]);
}

#[test]
fn it_makes_a_kong_unless_the_tiles_are_needed() {
    assert_eq!(best_move(&after_draw("NNN123m456p78s55s", "N")), "makes a closed kan of North");
    assert_eq!(best_move(&after_draw("111m23m456p78s55sW", "1m")), "discards West");
}

#[test]
fn it_replaces_a_flower_first() {
    let ranked = after_draw("123m456p78s55sNW*", "9s");
    assert_eq!(best_move(&ranked), "replaces a flower");
    assert_eq!(ranked[0].aims[0].fan.times(Fan::MixedStraight), 1);
}

#[test]
fn it_discards_a_fifth_copy() {
    let mut position = offered("123m456p78s55sNNN", "N", 8);
    let north = Tile::plain(Kind::NORTH);
    play(&mut position, SOUTH, Action::Meld(Meld::new(MeldKind::OpenKan, EAST, north, &[north; 3]).unwrap()));
    play(&mut position, SOUTH, Action::Draw(north));
    assert_eq!(best_move(&advise(&position, SOUTH)), "discards North");
    assert!(after_draw("11111m456p789s55s", "1m").iter().all(|advice| advice.value.is_finite()));
}

#[test]
fn it_has_no_advice_for_riichi_or_a_hidden_hand() {
    let mut position = dealt(EAST, "123m456p78s55sNNN", Rules::Riichi(RiichiRules::default()));
    play(&mut position, EAST, Action::Draw(tiles("W")[0]));
    assert_eq!(advise(&position, EAST), []);
    assert_eq!(advise(&offered("123m456p78s55sNNN", "N", 8), EAST.plus(2)), []);
}

/// At each moment of each hand, the advice is sound, and the same as for the seat's own view.
fn assert_sound_throughout(name: &str, bytes: &[u8]) {
    for record in paipu::parse_records(name, bytes) {
        for hand in record.hands.iter().map(|recorded| &recorded.hand) {
            for seat in Seat::ALL {
                let mut whole = Position::new(hand, record.header.rules);
                let mut view = whole.clone().seen_by(seat);
                for event in &hand.events {
                    let ranked = advise(&whole, seat);
                    assert_eq!(ranked, advise(&view, seat), "{name}");
                    assert_sound(&ranked, &whole.legal_moves(seat));
                    whole.play(*event).unwrap();
                    view.play(event.seen_by(seat)).unwrap();
                }
            }
        }
    }
}

fn assert_sound(ranked: &[Advice], legal: &[Action]) {
    let moves: Vec<Action> = ranked.iter().filter_map(|advice| advice.action).collect();
    assert!(moves.len() == legal.len() && legal.iter().all(|action| moves.contains(action)));
    assert!(
        ranked.is_sorted_by(|a, b| a.value >= b.value)
            && ranked.iter().all(|advice| advice.value.is_finite())
    );
    for aim in ranked.iter().flat_map(|advice| &advice.aims) {
        assert!(aim.fan.total_without_flowers() >= 8 && aim.tiles.total() % 3 == 2, "{aim:?}");
    }
}

#[test]
fn it_ranks_every_legal_move_from_its_own_view() {
    for record in paipu::synth::game(5, 0).iter().take(4) {
        assert_sound_throughout(&record.id, record.json.as_bytes());
    }
}

#[test]
#[ignore = "needs PAIPU_REAL_DATA"]
fn real_hands_with_flowers_and_false_wins_get_sound_advice() {
    let files = crate::support::tree(&crate::real_data::folder("tziakcha"));
    assert!(!files.is_empty());
    files.iter().for_each(|(path, bytes)| assert_sound_throughout(path, bytes));
}
