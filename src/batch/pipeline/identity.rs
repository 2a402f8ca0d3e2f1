//! How a hand is known again, in a later run and in a later release.
//!
//! The digests are taken from the hand's text in Tenhou JSON, so they can be worked out from any output
//! file. They are stored: a change to them needs a migration.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

/// The id that a tziakcha record states.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RecordId {
    /// Its digest.
    Stated(#[serde(with = "postcard::fixint::le")] u64),
    /// It states none.
    Absent,
    /// The hand was read from an output file, which does not say.
    Unknown,
}

/// What a key asks of a record's id.
#[derive(Clone, Copy)]
enum IdPattern {
    Any,
    Missing,
    Exactly(u64),
}

/// A hand, less the wording of its result, which a later release may change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct HandIdentity {
    /// Its round and honba.
    pub label: [u8; 2],
    #[serde(with = "postcard::fixint::le")]
    deal: u64,
    #[serde(with = "postcard::fixint::le")]
    moves: u64,
    #[serde(with = "postcard::fixint::le")]
    players: u64,
    /// Its deposits, starting scores, indicators and deltas. A copy has the same; a correction need not.
    #[serde(with = "postcard::fixint::le")]
    stakes: u64,
    pub record: RecordId,
}

/// Each seat's sum over the lists of four numbers in a result. A draw may have a list of zeros, or none.
fn deltas<'a>(lists: impl Iterator<Item = &'a [u8]>) -> [i64; 4] {
    let mut sums = [0_i64; 4];
    for list in lists {
        let Some(start) = memchr::memrchr(b'[', list) else { continue };
        let mut numbers = list[start + 1..]
            .split(|&byte| byte == b',')
            .map(|digits| str::from_utf8(digits).ok()?.parse::<i32>().ok());
        if let [Some(a), Some(b), Some(c), Some(d)] = [(); 4].map(|()| numbers.next().flatten()) {
            sums.iter_mut().zip([a, b, c, d]).for_each(|(sum, delta)| *sum += i64::from(delta));
        }
    }
    sums
}

fn mix(words: &[u64]) -> u64 {
    words.iter().fold(0, |seed, word| xxh3_64_with_seed(&word.to_le_bytes(), seed))
}

impl RecordId {
    pub fn stated(id: &str) -> Self {
        Self::Stated(xxh3_64(id.as_bytes()))
    }
}

impl HandIdentity {
    /// `text` is the hand's element of `log`, without white space between its numbers.
    pub fn new(text: &[u8], names: &[String], record: RecordId) -> Self {
        // The element starts with 16 flat lists: four about the table, then each seat's deal, takes and discards.
        let mut start = 0;
        let mut lists =
            memchr::memchr_iter(b']', text).map(|end| &text[std::mem::replace(&mut start, end)..end]);
        let first = String::from_utf8_lossy(lists.next().unwrap_or_default());
        let mut numbers = first.trim_start_matches('[').split(',').map(|number| number.parse().unwrap_or(0));
        let label = [(); 2].map(|()| numbers.next().unwrap_or(0));
        let (mut deal, mut moves) = (0, 0);
        let table = lists
            .by_ref()
            .take(3)
            .fold(xxh3_64(first.as_bytes()), |seed, list| xxh3_64_with_seed(list, seed));
        for (place, list) in lists.by_ref().take(12).enumerate() {
            let digest = if place % 3 == 0 { &mut deal } else { &mut moves };
            *digest = xxh3_64_with_seed(list, *digest);
        }
        let players = names.iter().fold(0, |seed, name| xxh3_64_with_seed(name.as_bytes(), seed));
        let stakes = mix(&[table, mix(&deltas(lists).map(i64::cast_unsigned))]);
        Self { label, deal, moves, players, stakes, record }
    }

    fn label_word(&self) -> u64 {
        u16::from_le_bytes(self.label).into()
    }

    /// Equal for hands that are the same but for their ids, if `id` is equal too.
    fn key_with(&self, id: IdPattern) -> u64 {
        let [kind, id] = match id {
            IdPattern::Any => [0, 0],
            IdPattern::Missing => [1, 0],
            IdPattern::Exactly(id) => [2, id],
        };
        mix(&[self.label_word(), self.deal, self.moves, self.players, self.stakes, kind, id])
    }

    /// Equal for two readings of the very same record.
    pub fn key(&self) -> u64 {
        self.key_with(match self.record {
            RecordId::Stated(id) => IdPattern::Exactly(id),
            RecordId::Absent | RecordId::Unknown => IdPattern::Missing,
        })
    }

    /// The keys under which a hand that is made now can be found.
    pub fn filing_keys(&self) -> [u64; 2] {
        [self.key(), self.key_with(IdPattern::Any)]
    }

    /// The keys to search for among [`filing_keys`](Self::filing_keys), to find this earlier hand again.
    pub fn search_keys(&self) -> impl Iterator<Item = u64> {
        let patterns = match self.record {
            // Equal play under another id is another hand.
            RecordId::Stated(id) => [Some(IdPattern::Exactly(id)), Some(IdPattern::Missing)],
            RecordId::Absent => [Some(IdPattern::Any), None],
            // It may have had an id, and nothing says which.
            RecordId::Unknown => [Some(IdPattern::Missing), None],
        };
        patterns.into_iter().flatten().map(|id| self.key_with(id))
    }

    /// Two hands share one of these if they differ in no more than one of deal, moves and players.
    pub fn keys_of_corrections(&self) -> [u64; 3] {
        let Self { deal, moves, players, .. } = *self;
        [[deal, moves], [deal, players], [moves, players]].map(|[a, b]| mix(&[self.label_word(), a, b]))
    }

    /// Whether this hand, in the same file of the same game, is `earlier` again or a correction of it.
    pub fn succeeds(&self, earlier: &Self) -> bool {
        if let (RecordId::Stated(id), RecordId::Stated(earlier_id)) = (self.record, earlier.record) {
            return id == earlier_id;
        }
        let agreements =
            [self.deal == earlier.deal, self.moves == earlier.moves, self.players == earlier.players];
        match agreements.into_iter().filter(|&agrees| agrees).count() {
            3 => true,
            2 => self.label == earlier.label,
            _ => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HAND: &str =
        r#"[[4,1,0],[1,2,3,4],[11],[],[12],[21],[60],[13],[],[],[14],[],[],[15],[],[],["流局"]]"#;

    fn hand(text: &str, player: &str, record: RecordId) -> HandIdentity {
        HandIdentity::new(text.as_bytes(), &[player.into()], record)
    }

    fn is_copy(new: HandIdentity, old: HandIdentity) -> bool {
        old.search_keys().any(|key| new.filing_keys().contains(&key))
    }

    #[test]
    fn the_wording_of_the_result_is_no_part_of_it() {
        let reworded = HAND.replace(r#""流局""#, r#""不明",[0,0,0,0]"#);
        let [a, b] = [HAND, &reworded].map(|text| hand(text, "A", RecordId::Absent));
        assert_eq!((a, a.label), (b, [4, 1]));
        let [c, d] = ["1000点", "30符1飜1000点"]
            .map(|words| HAND.replace(r#""流局""#, &format!(r#""和了",[1000,-1000,0,0],[0,1,0,"{words}"]"#)))
            .map(|text| hand(&text, "A", RecordId::Absent));
        assert_eq!(c, d);
    }

    #[test]
    fn other_scores_indicators_or_deltas_make_a_correction_but_no_copy() {
        let first = hand(HAND, "A", RecordId::Absent);
        for (old, new) in [
            ("[4,1,0]", "[4,1,1]"),
            ("[1,2,3,4]", "[4,3,2,1]"),
            ("[11],[]", "[19],[]"),
            ("[11],[]", "[11],[19]"),
            (r#""流局""#, r#""流局",[3000,-1000,-1000,-1000]"#),
        ] {
            let other = hand(&HAND.replace(old, new), "A", RecordId::Absent);
            assert!(!is_copy(other, first) && other.succeeds(&first), "{new}");
        }
    }

    #[test]
    fn equal_play_under_two_ids_is_two_hands() {
        let [a, b, bare] =
            [RecordId::stated("a"), RecordId::stated("b"), RecordId::Absent].map(|id| hand(HAND, "A", id));
        assert!(!is_copy(a, b) && !a.succeeds(&b));
        assert!(is_copy(a, a) && is_copy(a, bare) && is_copy(bare, a) && is_copy(bare, bare));
    }

    #[test]
    fn one_wall_at_another_table_is_no_correction() {
        let first = hand(HAND, "A", RecordId::Absent);
        let other_moves = HAND.replace("[60]", "[12]");
        assert!(hand(&other_moves, "A", RecordId::Absent).succeeds(&first));
        assert!(!hand(&other_moves, "B", RecordId::Absent).succeeds(&first));
    }
}
