//! What `--prune` spares of the kinds that a run does not make. It cannot make them again under a game's
//! new name, so they stay where they are while the inputs have their hands.

use crate::batch::error::Result;
use crate::batch::pipeline::{Games, HandIdentity};
use crate::batch::store::{GameHeader, Store, StoredFile, StoredGame};
use crate::export::game::Emit;
use crate::group::Claim;

/// The default spares nothing.
#[derive(Default)]
pub struct OtherKinds {
    /// The sorted keys of all hands of the run; `None` if there is no file to spare.
    keys: Option<Vec<u64>>,
    /// The names that the spared files keep closed, each with the place of its stored game.
    pub claims: Vec<(Claim, usize)>,
}

impl OtherKinds {
    pub fn find(games: &Games, stored: &[GameHeader], store: &Store, emit: Emit) -> Result<Self> {
        let mut found = Self::default();
        for (place, header) in stored.iter().enumerate() {
            games.workers.keep_going()?;
            let mut files = store.files(header.id, &header.name)?;
            files.retain(|file| file.kind().is_some_and(|kind| !emit.has(kind)));
            if !files.is_empty() && found.keys.is_none() {
                found.keys = Some(keys_of(games)?);
            }
            files.retain(|file| found.spares(file));
            if !files.is_empty() {
                let spared = StoredGame::new(header.clone(), files).header;
                let claims = Claim::all(&spared.name, spared.suffixes());
                found.claims.extend(claims.into_iter().map(|claim| (claim, place)));
            }
        }
        Ok(found)
    }

    /// Whether a game of the run has that hand.
    pub fn has(&self, hand: &HandIdentity) -> bool {
        let keys = self.keys.as_deref().unwrap_or_default();
        hand.search_keys().any(|key| keys.binary_search(&key).is_ok())
    }

    /// Hands that are not known cannot be shown to be gone.
    fn spares(&self, file: &StoredFile) -> bool {
        file.hands.known().is_none_or(|hands| hands.iter().all(|hand| self.has(hand)))
    }
}

fn keys_of(games: &Games) -> Result<Vec<u64>> {
    let mut keys = Vec::new();
    for wave in games.waves() {
        let hands = games.workers.map(&wave, |game| game.hands())?;
        keys.extend(hands.iter().flatten().flat_map(HandIdentity::filing_keys));
    }
    keys.sort_unstable();
    Ok(keys)
}
