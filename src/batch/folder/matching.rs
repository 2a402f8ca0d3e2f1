//! Finds out which stored game each game of the run is. A name does not say: only the hands do.

use std::collections::{BTreeSet, HashMap};

use crate::batch::error::Result;
use crate::batch::options::ConvertOptions;
use crate::batch::pipeline::{BUILD, Games, HandIdentity, PlannedGame};
use crate::batch::store::{GameHeader, Store};
use crate::group::{Claim, EarlierName, EarlierNames, digest};

/// A game of the run, as the store would know it.
#[derive(Clone, Copy, Default)]
pub struct Match {
    /// A digest of the name that it wants.
    pub wanted_name: u64,
    /// Covers all that its files are made from, but its final name.
    pub fingerprint: u64,
    /// The place of the stored game that it is.
    pub stored: Option<usize>,
}

/// Reasons to take a game for a stored one, the best first.
#[derive(Clone, Copy)]
enum Evidence {
    /// They want one name, and have the same hands.
    AllHandsAndName,
    /// They want one name, and have a hand in common.
    HandAndName,
    /// They want one name, and their records state one id for the game.
    GameId,
    /// They have a hand in common.
    Hand,
    /// They want one name, and a hand of one is a correction of a hand of the other.
    Correction,
}

/// One of two games that are compared. They match if they have a key in common.
struct Side<'a> {
    is_stored: bool,
    wanted_name: u64,
    stated_id: Option<u64>,
    hands: &'a [HandIdentity],
}

impl Evidence {
    const ALL: [Self; 5] =
        [Self::AllHandsAndName, Self::HandAndName, Self::GameId, Self::Hand, Self::Correction];

    fn keys(self, side: &Side) -> Vec<u64> {
        let mut keys: Vec<_> = match self {
            Self::AllHandsAndName => {
                // A stored game has each hand once for each kind of file.
                let hands: BTreeSet<_> = side.hands.iter().map(digest).collect();
                Vec::from_iter((!hands.is_empty()).then(|| digest(&hands)))
            }
            Self::HandAndName | Self::Hand if side.is_stored => {
                side.hands.iter().flat_map(HandIdentity::search_keys).collect()
            }
            Self::HandAndName | Self::Hand => side.hands.iter().flat_map(HandIdentity::filing_keys).collect(),
            Self::GameId => side.stated_id.into_iter().collect(),
            Self::Correction => {
                // Where the stored hands are unknown, the name alone has to do.
                let name_alone = (!side.is_stored || side.hands.is_empty()).then_some(0);
                side.hands.iter().flat_map(HandIdentity::keys_of_corrections).chain(name_alone).collect()
            }
        };
        if !matches!(self, Self::Hand) {
            keys.iter_mut().for_each(|key| *key ^= side.wanted_name);
        }
        keys.sort_unstable();
        keys.dedup();
        keys
    }
}

/// The result has an element for each place of the plan. No two are the same stored game.
pub fn match_games(
    games: &Games,
    stored: &[GameHeader],
    store: &Store,
    options: &ConvertOptions,
) -> Result<Vec<Match>> {
    let mut matches = vec![Match::default(); games.plan.games.len()];
    let mut is_taken = vec![false; stored.len()];
    let mut unchanged: HashMap<_, _> =
        stored.iter().enumerate().filter_map(|(place, game)| Some((game.fingerprint?, place))).collect();
    for wave in games.waves() {
        let fingerprint =
            |game: &PlannedGame| Ok(digest(&(BUILD, options.emit, game.name(), game.checksum())));
        for (game, fingerprint) in wave.iter().zip(games.workers.map(&wave, fingerprint)?) {
            let stored = unchanged.remove(&fingerprint).inspect(|&place| is_taken[place] = true);
            matches[game.place] = Match { wanted_name: digest(&game.name()), fingerprint, stored };
        }
    }
    // Loading a game is costly, so its hands are kept, by its place, for as long as it has no match.
    let mut loaded: HashMap<usize, Vec<HandIdentity>> = HashMap::new();
    for evidence in Evidence::ALL {
        let open: Vec<_> = games.all().filter(|game| matches[game.place].stored.is_none()).collect();
        let free: Vec<_> = (0..stored.len()).filter(|&place| !is_taken[place]).collect();
        if open.is_empty() || free.is_empty() {
            break;
        }
        let holders = keys_of_stored(evidence, &free, stored, store, games)?;
        for wave in PlannedGame::waves(open.into_iter()) {
            let looks = games.workers.map(&wave, |game| {
                let hands =
                    loaded.get(&game.place).map_or_else(|| game.hands(), |hands| Ok(hands.clone()))?;
                let (wanted_name, stated_id) = (matches[game.place].wanted_name, game.stated_id());
                Ok((evidence.keys(&Side { is_stored: false, wanted_name, stated_id, hands: &hands }), hands))
            })?;
            for (game, (keys, hands)) in wave.iter().zip(looks) {
                let free_holder = |&key: &u64| {
                    let later = holders[holders.partition_point(|&(other, _)| other < key)..].iter();
                    later
                        .take_while(|&&(other, _)| other == key)
                        .map(|&(_, place)| place)
                        .find(|&place| !is_taken[place])
                };
                let found = keys.iter().filter_map(free_holder).min();
                matches[game.place].stored = found.inspect(|&place| is_taken[place] = true);
                match found {
                    Some(_) => loaded.remove(&game.place),
                    None => loaded.insert(game.place, hands),
                };
            }
        }
    }
    Ok(matches)
}

/// The keys of the stored games at those places, each with its game's place, sorted.
fn keys_of_stored(
    evidence: Evidence,
    places: &[usize],
    stored: &[GameHeader],
    store: &Store,
    games: &Games,
) -> Result<Vec<(u64, usize)>> {
    let mut holders = Vec::new();
    for places in places.chunks(1024) {
        let keys = games.workers.map(places, |&place| {
            let GameHeader { id, ref name, wanted_name, stated_id, .. } = stored[place];
            let files = store.files(id, name)?;
            let hands: Vec<_> =
                files.iter().filter_map(|file| file.hands.known()).flatten().copied().collect();
            Ok(evidence.keys(&Side { is_stored: true, wanted_name, stated_id, hands: &hands }))
        })?;
        for (&place, keys) in places.iter().zip(keys) {
            holders.extend(keys.into_iter().map(|key| (key, place)));
        }
    }
    holders.sort_unstable();
    Ok(holders)
}

/// Without `prune`, a stored game's name is closed to all others, and a game looks for another name only
/// when the one that it wants has changed. With it, only a game that has the name that it wants is sure of it.
/// Either way a game keeps the name of a file that is now one of its copies.
pub fn earlier_names(games: &Games, matches: &[Match], stored: &[GameHeader], prune: bool) -> EarlierNames {
    let mut names = EarlierNames::default();
    for game in games.all() {
        let Match { wanted_name, stored: Some(holder), .. } = matches[game.place] else { continue };
        let earlier = &stored[holder];
        let is_kept = *earlier.name == *game.name()
            || (!prune && earlier.wanted_name == wanted_name)
            || games.plan.is_name_of_a_copy(&games.plan.games[game.place], &earlier.name, games.archive);
        names.games.insert(game.place, EarlierName { name: earlier.name.clone(), holder, is_kept });
    }
    for (holder, game) in stored.iter().enumerate().filter(|_| !prune) {
        names.claims.extend(Claim::all(&game.name, game.suffixes()).into_iter().map(|claim| (claim, holder)));
    }
    names
}
