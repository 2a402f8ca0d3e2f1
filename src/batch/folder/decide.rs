//! The one decision about an output path. It sees no disk and no store: it is told what they have.

use crate::batch::pipeline::HandIdentity;
use crate::batch::store::{FileHands, Stamp, StoredFile};

/// All that is known about one path of one game.
pub struct Case<'a> {
    pub inputs: Inputs<'a>,
    /// The versions of the file that the store has. After a kill, any of them may be the one on disk.
    pub stored: &'a [&'a StoredFile],
    pub disk: OnDisk,
    /// Whether another file of this kind holds that hand. It is written already, and is to stay.
    /// For a kind that is not asked for: whether any game of the run has it.
    pub is_elsewhere: &'a dyn Fn(&HandIdentity) -> bool,
    pub prune: bool,
    pub force: bool,
}

/// What the inputs make at the path now.
#[derive(Clone, Copy)]
pub enum Inputs<'a> {
    Make {
        stamp: Stamp,
        hands: &'a [HandIdentity],
    },
    MakeNothing,
    /// Its kind is not asked for in this run. These are all hands that its game has now.
    NotAsked {
        hands: &'a [HandIdentity],
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnDisk {
    Nothing,
    File(Stamp),
    /// A file that was not read, as [`Case::needs_content`] said that it need not be.
    Unread,
    /// A link, a folder or a device.
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    Write,
    /// Nothing proves the file on disk unedited and its hands safe, so it is moved away first.
    PutAsideAndWrite,
    /// The file is as the inputs make it.
    Leave,
    /// The file stays as it is, as the new one would lack some of its hands.
    Hold,
    /// A file that the store does not know is in the way.
    Blocked,
    /// No input makes the file, but it stays, and stays ours.
    Keep,
    Remove,
    /// The file is gone, or is the user's now.
    Disown,
}

pub fn decide(case: &Case) -> Decision {
    let Inputs::Make { stamp, hands } = case.inputs else {
        return match case.disk {
            OnDisk::Nothing | OnDisk::Other => Decision::Disown,
            _ if !case.may_go() => Decision::Keep,
            _ if case.proven().is_some() => Decision::Remove,
            _ if case.prune => Decision::Disown,
            _ => Decision::Keep,
        };
    };
    let survives = |old: &HandIdentity| hands.iter().any(|new| new.succeeds(old)) || (case.is_elsewhere)(old);
    let would_lose_hands = |file: &StoredFile| match &file.hands {
        FileHands::Known(old) => !old.iter().all(survives),
        FileHands::Labelled(old) => !old.iter().all(|label| hands.iter().any(|new| new.label == *label)),
        FileHands::Unknown => false,
    };
    match case.disk {
        // A power cut leaves empty files, and nothing is lost with one.
        OnDisk::Nothing | OnDisk::File(Stamp { len: 0, .. }) => Decision::Write,
        OnDisk::File(found) if found == stamp => {
            if case.force {
                Decision::Write
            } else {
                Decision::Leave
            }
        }
        OnDisk::Other => Decision::Blocked,
        _ if case.stored.is_empty() => Decision::Blocked,
        _ if !case.prune && case.standing().any(would_lose_hands) => Decision::Hold,
        // Equal labels do not prove equal hands.
        _ if case.proven().is_some_and(|file| case.prune || file.hands.known().is_some()) => Decision::Write,
        _ => Decision::PutAsideAndWrite,
    }
}

impl<'a> Case<'a> {
    /// The stored version whose checksum the file on disk has.
    fn proven(&self) -> Option<&'a StoredFile> {
        self.stored.iter().copied().find(|file| file.stamp.map(OnDisk::File) == Some(self.disk))
    }

    /// The stored versions that the file on disk may be, or may have been edited from.
    pub fn standing(&self) -> impl Iterator<Item = &'a StoredFile> {
        let proven = self.proven();
        self.stored
            .iter()
            .copied()
            .filter(move |file| proven.is_none_or(|proven| std::ptr::eq(proven, *file)))
    }

    /// Whether a file that is not made now would be removed, if it were proven ours and unedited.
    fn may_go(&self) -> bool {
        let known = || self.standing().map(|file| file.hands.known());
        match self.inputs {
            Inputs::Make { .. } => false,
            Inputs::MakeNothing if self.prune => true,
            Inputs::MakeNothing => {
                known().all(|hands| hands.is_some_and(|hands| hands.iter().all(self.is_elsewhere)))
            }
            Inputs::NotAsked { hands: made } => {
                let lives = |old| made.iter().any(|new| new.succeeds(old)) || (self.is_elsewhere)(old);
                self.prune && !known().flatten().flatten().all(lives)
            }
        }
    }

    /// Whether the decision depends on what the file holds, and not only on whether it is there.
    pub fn needs_content(&self) -> bool {
        matches!(self.inputs, Inputs::Make { .. }) || self.stored.len() > 1 || self.may_go()
    }
}

#[cfg(test)]
mod tests {
    use super::Decision::*;
    use super::*;
    use crate::batch::pipeline::RecordId;

    fn hands(ids: &str) -> Vec<HandIdentity> {
        ids.split("")
            .filter(|id| !id.is_empty())
            .map(|id| HandIdentity::new(b"", &[], RecordId::stated(id)))
            .collect()
    }

    /// A file is written as the letters of its hands; `?` on disk is an edit. `elsewhere` are hands too.
    fn case(
        made: Option<&str>,
        stored: &[&str],
        disk: Option<&str>,
        elsewhere: &str,
        prune: bool,
    ) -> Decision {
        let stamp = |text: &str| Stamp::of(text.as_bytes());
        let version = |text: &&str| StoredFile {
            path: String::new(),
            stamp: Some(stamp(text)),
            is_current: true,
            hands: FileHands::Known(hands(text)),
        };
        let (stored, new): (Vec<_>, _) = (stored.iter().map(version).collect(), hands(made.unwrap_or("")));
        decide(&Case {
            inputs: made.map_or(Inputs::MakeNothing, |text| Inputs::Make { stamp: stamp(text), hands: &new }),
            stored: &stored.iter().collect::<Vec<_>>(),
            disk: disk.map_or(OnDisk::Nothing, |text| OnDisk::File(stamp(text))),
            is_elsewhere: &|hand| hands(elsewhere).contains(hand),
            prune,
            force: false,
        })
    }

    #[test]
    fn each_situation_has_its_decision_without_and_with_prune() {
        for (made, stored, disk, elsewhere, expected) in [
            (Some("ab"), &[][..], None, "", [Write, Write]),
            (Some("ab"), &[], Some("ab"), "", [Leave, Leave]),
            (Some("ab"), &[], Some("a"), "", [Blocked, Blocked]),
            (Some("ab"), &["a"], Some("a"), "", [Write, Write]),
            (Some("ab"), &["a"], Some("a?"), "", [PutAsideAndWrite, PutAsideAndWrite]),
            (Some("b"), &["ab"], Some("ab"), "", [Hold, Write]),
            (Some("b"), &["ab"], Some("ab"), "a", [Write, Write]),
            (Some("b"), &["ab"], Some("ab?"), "", [Hold, PutAsideAndWrite]),
            (Some("b"), &["ab"], Some(""), "", [Write, Write]),
            (Some("bc"), &["b", "ab"], Some("b"), "", [Write, Write]),
            (Some("bc"), &["b", "ab"], Some("ab"), "", [Hold, Write]),
            (None, &["ab"], Some("ab"), "a", [Keep, Remove]),
            (None, &["ab"], Some("ab"), "ab", [Remove, Remove]),
            (None, &["ab"], Some("ab?"), "ab", [Keep, Disown]),
            (None, &["ab"], None, "", [Disown, Disown]),
        ] {
            let found = [false, true].map(|prune| case(made, stored, disk, elsewhere, prune));
            assert_eq!(found, expected, "{made:?} {stored:?} {disk:?} {elsewhere:?}");
        }
    }
}
