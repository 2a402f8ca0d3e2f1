//! Puts a game together from its records: who sits where, the running scores, and its line in the list.

use std::collections::BTreeSet;

use serde::Serialize;

use super::decisions::Tally;
use super::hand::{SeatedHand, ShownHand};
use super::kept::{KeptRecord, PlayerKey};
use super::notes::{Moment, Note, Place};
use crate::group::RecordFacts;
use crate::model::{HandId, Rules, Scores, Seat};
use crate::violation::Severity;

/// One record of a game.
pub struct Member {
    pub kept: KeptRecord,
    /// With what grouping has found added to the violations.
    pub facts: RecordFacts,
    /// Its file's path below its input. The folders above that are the user's own business.
    pub file: String,
    /// False if another record of the same hand is taken in its place. Then only its violations show.
    pub is_shown: bool,
}

#[derive(Default)]
pub struct Game {
    listed: ListedGame,
    pub hands: Vec<SeatedHand>,
    /// The violations that belong to no hand that is shown.
    notes: Vec<Note>,
}

/// All that the list shows of a game, or searches in.
#[derive(Default, Serialize)]
pub struct ListedGame {
    name: String,
    title: String,
    room: String,
    date: Option<String>,
    rules: &'static str,
    /// In the order in which they first sat down.
    players: Vec<Player>,
    hands: usize,
    patterns: BTreeSet<String>,
    codes: BTreeSet<&'static str>,
}

#[derive(Serialize)]
struct Player {
    #[serde(skip)]
    key: PlayerKey,
    name: String,
    /// After the last hand, counted from 0 where no record says what the player had.
    #[serde(skip)]
    total: i32,
    #[serde(skip)]
    has_true_total: bool,
    /// The total, if it is the true one.
    score: Option<i32>,
    /// From 1; `None` unless all players have a score.
    rank: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    advice: Option<Tally>,
}

/// What the page unpacks when the game is opened.
#[derive(Serialize)]
pub struct ShownGame {
    hands: Vec<ShownHand>,
    notes: Vec<Note>,
}

impl Game {
    /// `members` are in the order of play. `None` if they have no hand to show.
    ///
    /// The `advised` players get advice if it is a game of Chinese Official.
    pub fn new(name: &str, members: &[Member], advised: &[String]) -> Option<Self> {
        let shown = || members.iter().filter(|member| member.is_shown && !member.kept.hands.is_empty());
        let first = shown().next()?;
        let rules = first.kept.rules.rules();
        let mut game = Self::default();
        members.iter().for_each(|member| game.add(member, advised));
        if let (Rules::Riichi(_), Some(scores)) = (rules, shown().next_back()?.facts.final_scores) {
            for (player, score) in game.listed.players.iter_mut().zip(scores.0) {
                (player.total, player.has_true_total) = (score, true);
            }
        }
        rank(&mut game.listed.players, &rules);

        let outcomes = game.hands.iter().filter_map(|hand| hand.outcome.as_ref());
        let notes = game.hands.iter().flat_map(|hand| &hand.notes).chain(&game.notes);
        game.listed = ListedGame {
            name: name.to_owned(),
            title: first.facts.title.clone(),
            room: first.kept.room.clone(),
            date: shown().find_map(|member| member.facts.date).map(|date| date.to_string()),
            rules: match rules {
                Rules::Mcr(_) => "mcr",
                Rules::Riichi(_) if rules.has_three_seats() => "three",
                Rules::Riichi(_) => "riichi",
            },
            players: game.listed.players,
            hands: game.hands.len(),
            patterns: outcomes
                .flat_map(|outcome| outcome.patterns())
                .map(|pattern| pattern.key.clone())
                .collect(),
            codes: notes.map(|note| note.code.name()).collect(),
        };
        Some(game)
    }

    fn add(&mut self, Member { kept, facts, file, is_shown }: &Member, advised: &[String]) {
        let (first, rules) = (self.hands.len(), kept.rules.rules());
        for kept_hand in kept.hands.iter().filter(|_| *is_shown) {
            let mut hand = kept_hand.play.hand();
            let changes = kept_hand.outcome.as_ref().map_or(Scores::default(), |outcome| outcome.changes);
            // A reader gives all seats the same score in place of scores that it cannot read.
            let looks_filled_in = kept_hand.outcome.is_none() && hand.scores.0 == [hand.scores.0[0]; 4];
            let mut players = Vec::new();
            for &seat in rules.seats() {
                let known = self.listed.players.len();
                let place = self.player(kept.players[seat], &facts.names[seat], hand.scores[seat], &players);
                let is_new = place == known;
                let player = &mut self.listed.players[place];
                // Chinese Official starts at 0, and a record may give the scores of only some players.
                let is_start = hand.id == HandId::default() && matches!(rules, Rules::Mcr(_));
                let is_stated = !looks_filled_in && (kept.has_scores || (is_new && hand.scores[seat] != 0));
                player.has_true_total |= is_start || is_stated;
                if !kept.has_scores || looks_filled_in {
                    hand.scores[seat] = player.total;
                }
                player.total = hand.scores[seat].saturating_add(changes[seat]);
                players.push(place);
            }
            let mut outcome = kept_hand.outcome.clone();
            outcome.iter_mut().for_each(|outcome| outcome.scores = hand.scores.plus(changes));
            let is_advised =
                |&seat: &Seat| matches!(rules, Rules::Mcr(_)) && advised.contains(&facts.names[seat]);
            let advised = Seat::ALL.into_iter().filter(is_advised).collect();
            self.hands.push(SeatedHand { hand, rules, players, advised, outcome, notes: Vec::new() });
        }

        for (index, violation) in facts.violations.iter().enumerate() {
            let place = match kept.places.get(index) {
                Some(&place) => place,
                // What grouping finds is about a hand as a whole.
                None => {
                    let named = kept.hands.iter().position(|hand| Some(hand.play.id) == violation.hand);
                    named.map(|hand| Place { hand, moment: Moment::Deal })
                }
            };
            match place.filter(|_| *is_shown) {
                _ if violation.code.severity() == Severity::Skipped => {}
                Some(Place { hand, moment }) => {
                    self.hands[first + hand].notes.push(Note::new(violation, file, moment))
                }
                None => self.notes.push(Note::new(violation, file, Moment::Deal)),
            }
        }
    }

    /// The player's place among the game's. One who is new joins it with that total. The `seated` ones have
    /// their seats in this hand already.
    fn player(&mut self, key: PlayerKey, name: &str, total: i32, seated: &[usize]) -> usize {
        let players = &mut self.listed.players;
        let is_same = |known: PlayerKey| match known.id.zip(key.id) {
            Some((known, id)) => known == id,
            None => known.first_seat == key.first_seat,
        };
        let found = (0..players.len()).find(|place| !seated.contains(place) && is_same(players[*place].key));
        let Some(place) = found else {
            players.push(Player {
                key,
                name: name.to_owned(),
                total,
                has_true_total: false,
                score: None,
                rank: None,
                advice: None,
            });
            return players.len() - 1;
        };
        if players[place].name.is_empty() {
            (players[place].key, players[place].name) = (key, name.to_owned());
        }
        place
    }

    /// `hands` are this game's, replayed.
    pub fn finish(mut self, hands: Vec<ShownHand>) -> (ListedGame, ShownGame) {
        for hand in &hands {
            for decision in &hand.decisions {
                let player = &mut self.listed.players[hand.players[decision.seat.index()]];
                player.advice.get_or_insert_default().add(decision);
            }
        }
        (self.listed, ShownGame { hands, notes: self.notes })
    }
}

/// Riichi settles a tie for the player who sat nearer the first dealer. Chinese Official shares the place.
fn rank(players: &mut [Player], rules: &Rules) {
    players.iter_mut().for_each(|player| player.score = player.has_true_total.then_some(player.total));
    let Some(scores) = players.iter().map(|player| player.score).collect::<Option<Vec<_>>>() else { return };
    for (place, player) in players.iter_mut().enumerate() {
        let is_ahead = |&(other, &score): &(usize, &i32)| {
            score > player.total
                || (score == player.total && other < place && matches!(rules, Rules::Riichi(_)))
        };
        player.rank = Some(1 + scores.iter().enumerate().filter(is_ahead).count());
    }
}
