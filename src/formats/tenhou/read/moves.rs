//! One seat's takes and discards, paired into turns.

use arrayvec::ArrayVec;

use super::hand::tile;
use super::wire::Row;
use crate::formats::field::Scalar;
use crate::formats::tenhou::{self, KAN_GAP, NORTH_ASIDE, TSUMOGIRI};
use crate::model::{Action, Meld, MeldKind, Seat, Tile};
use crate::violation::{At, Code, Violations, excerpt};

/// A take, and the discard, kan or North that follows it. An open kan has none, and the hand may end before it.
#[derive(Clone, Copy)]
pub struct Turn {
    pub take: Action,
    pub release: Option<Action>,
}

impl Turn {
    /// Whether a replacement follows it.
    pub fn needs_replacement(&self) -> bool {
        let last = self.release.unwrap_or(self.take);
        last.kan().is_some() || last == Action::North
    }

    pub const fn discard(&self) -> Option<Tile> {
        if let Some(Action::Discard { tile, .. }) = self.release { Some(tile) } else { None }
    }
}

/// After an error, the turns are those before it.
pub struct Moves {
    pub turns: Vec<Turn>,
    /// Whether a take that cannot be read follows the turns.
    pub lacks_takes: bool,
    /// Discards for which there is no take.
    pub unpaired: usize,
    pub ends_with_kan_gap: bool,
}

/// An element of the discards.
#[derive(Clone, Copy)]
enum Release {
    /// No tile means the one just drawn.
    Discard {
        tile: Option<Tile>,
        riichi: bool,
    },
    Kan(Meld),
    KanGap,
    North,
}

pub fn read(
    seat: Seat,
    takes: &Row,
    discards: &Row,
    [at, discards_at]: [At; 2],
    out: &mut Violations,
) -> Moves {
    let mut turns = Vec::with_capacity(takes.len);
    for (index, item) in takes.items.iter().enumerate() {
        let at = at.index(index);
        let take = item.required(at, out).and_then(|item| read_take(seat, item, at, out));
        turns.extend(take.filter(|_| turns.len() == index).map(|take| Turn { take, release: None }));
    }
    // Past a fault, the two arrays may no longer line up.
    let (lacks_takes, mut is_aligned) = (turns.len() < takes.items.len(), true);
    let mut unreported = Violations::default();
    let mut ends_with_kan_gap = false;
    for (index, item) in discards.items.iter().enumerate() {
        let at = discards_at.index(index);
        let release = item.required(at, out).and_then(|item| read_release(seat, item, at, out));
        ends_with_kan_gap = matches!(release, Some(Release::KanGap));
        is_aligned &= release.is_some();
        if let Some(release) = release.filter(|_| is_aligned) {
            let out = if lacks_takes { &mut unreported } else { &mut *out };
            check_added_kan(release, &turns, at, out);
            is_aligned = turns.get_mut(index).is_none_or(|turn| pair(turn, release, at, out).is_some());
        }
    }
    Moves { unpaired: discards.len.saturating_sub(turns.len()), turns, lacks_takes, ends_with_kan_gap }
}

#[inline]
fn pair(turn: &mut Turn, release: Release, at: At, out: &mut Violations) -> Option<()> {
    turn.release = match (turn.take, release) {
        (take, Release::KanGap) if take.kan().is_some() => None,
        (take, Release::KanGap) => {
            return out.refuse(
                Code::KanGap,
                at,
                format_args!("found 0, but the player {take} there, which is no open kan"),
            );
        }
        (take, _) if take.kan().is_some() => {
            return out.refuse(
                Code::KanGap,
                at,
                format_args!("the player {take} there, so expected 0, but found a move"),
            );
        }
        (_, Release::North) => Some(Action::North),
        (_, Release::Kan(meld)) => Some(Action::Meld(meld)),
        (_, Release::Discard { tile: Some(tile), riichi }) => {
            Some(Action::Discard { tile, tsumogiri: false, riichi })
        }
        (Action::Draw(tile), Release::Discard { tile: None, riichi }) => {
            Some(Action::Discard { tile, tsumogiri: true, riichi })
        }
        (take, Release::Discard { tile: None, .. }) => {
            let message =
                format_args!("found 60, but the player {take} and draws nothing, so expected a tile");
            return out.refuse(Code::TsumogiriAfterCall, at, message);
        }
    };
    Some(())
}

#[inline]
fn check_added_kan(release: Release, turns: &[Turn], at: At, out: &mut Violations) {
    let Release::Kan(kan) = release else { return };
    let mut calls = turns.iter().filter_map(|turn| turn.take.call());
    let pon = calls.find(|pon| pon.kind() == MeldKind::Pon && pon.lowest() == kan.lowest());
    if kan.kind() == MeldKind::AddedKan && pon.is_some_and(|pon| pon.from() != kan.from()) {
        out.add(
            Code::MeldOrder,
            at,
            "the `k` does not stand where its pon had `p`, as Tenhou's editor needs it to",
        );
    }
}

#[inline]
fn read_take(seat: Seat, item: &Scalar, at: At, out: &mut Violations) -> Option<Action> {
    let misplaced = match item {
        Scalar::Int(code) if *code == i64::from(TSUMOGIRI) => "60".to_owned(),
        Scalar::Int(code) if *code == i64::from(KAN_GAP) => {
            return out.refuse(
                Code::KanGap,
                at,
                "found 0 among the takes, but it belongs among the caller's discards",
            );
        }
        Scalar::Int(code) => return tile(*code, &at, out).map(Action::Draw),
        Scalar::Text(text) if text.starts_with('r') || text == NORTH_ASIDE => excerpt(text),
        Scalar::Text(text) => match read_meld(seat, text, at, out)? {
            meld if meld.kind().is_call() => return Some(Action::Meld(meld)),
            _ => excerpt(text),
        },
    };
    out.refuse(
        Code::WrongArray,
        at,
        format_args!("found {misplaced} among the takes, but it belongs among the discards"),
    )
}

#[inline]
fn read_release(seat: Seat, item: &Scalar, at: At, out: &mut Violations) -> Option<Release> {
    let (code, riichi) = match item {
        Scalar::Int(code) if *code == i64::from(KAN_GAP) => return Some(Release::KanGap),
        Scalar::Int(code) => (*code, false),
        Scalar::Text(text) if let [b'r', tens @ b'0'..=b'9', ones @ b'0'..=b'9'] = *text.as_bytes() => {
            (two_digits(tens, ones), true)
        }
        Scalar::Text(text) if text == NORTH_ASIDE => return Some(Release::North),
        Scalar::Text(text) => {
            let meld = read_meld(seat, text, at, out)?;
            if meld.kind().is_call() {
                let message = format_args!(
                    "found {} among the discards, but it belongs among the takes",
                    excerpt(text)
                );
                return out.refuse(Code::WrongArray, at, message);
            }
            return Some(Release::Kan(meld));
        }
    };
    let tile = if code == i64::from(TSUMOGIRI) { None } else { Some(tile(code, &at, out)?) };
    Some(Release::Discard { tile, riichi })
}

fn two_digits(tens: u8, ones: u8) -> i64 {
    i64::from((tens - b'0') * 10 + (ones - b'0'))
}

/// The meld's kind, how many tiles stand before its marker, and all its codes.
fn split_meld(text: &str) -> Option<(MeldKind, usize, ArrayVec<i64, 4>)> {
    let (before, after) = text.as_bytes().split_at(text.bytes().position(|byte| !byte.is_ascii_digit())?);
    let (&marker, after) = after.split_first()?;
    let kind = MeldKind::ALL.into_iter().find(|&kind| tenhou::marker(kind) == marker)?;
    let is_sound =
        before.len() % 2 == 0 && text.len() == 2 * kind.size() + 1 && after.iter().all(u8::is_ascii_digit);
    let codes =
        || before.chunks(2).chain(after.chunks(2)).map(|digits| two_digits(digits[0], digits[1])).collect();
    (is_sound && !after.is_empty()).then(|| (kind, before.len() / 2, codes()))
}

fn read_meld(seat: Seat, text: &str, at: At, out: &mut Violations) -> Option<Meld> {
    let Some((kind, place, codes)) = split_meld(text) else {
        let message = format_args!(
            "found {}, but expected a meld such as c151416, 25p2525 or 252525a25",
            excerpt(text)
        );
        return out.refuse(Code::BadMeld, at, message);
    };
    let mut rest =
        codes.into_iter().map(|code| tile(code, &at, out)).collect::<Option<ArrayVec<Tile, 4>>>()?;
    let Some(turns) = (0..4).find(|&turns| tenhou::marker_place(kind, turns) == Some(place)) else {
        return out.refuse(
            Code::MarkerPlace,
            at,
            format_args!("found {text}, but its letter cannot stand there"),
        );
    };
    let marked = rest.remove(place);
    let Some(meld) = Meld::new(kind, seat.plus(4 - turns), marked, &rest) else {
        return out.refuse(
            Code::BadMeld,
            at,
            format_args!("found {text}, but those tiles make no such meld"),
        );
    };
    let is_in_order = match kind {
        MeldKind::ClosedKan => meld.tiles().is_sorted(),
        // Its pon's called tile keeps its place.
        MeldKind::AddedKan => {
            rest.iter().enumerate().filter(|&(index, _)| index != place).map(|(_, tile)| tile).is_sorted()
        }
        _ => rest.is_sorted(),
    };
    if !is_in_order {
        out.add(
            Code::MeldOrder,
            at,
            format_args!("found {text}, but Tenhou's editor needs the player's own tiles in rising order"),
        );
    }
    Some(meld)
}
