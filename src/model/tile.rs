//! Tiles, and tallies of them.

use std::fmt;
use std::ops::{Index, IndexMut};

/// One of the 34 faces: man, pin and sou 1 to 9, the four winds, then white, green and red.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Kind(u8);

impl Kind {
    /// How many kinds there are.
    pub const COUNT: usize = 34;
    /// The first wind, and so the first honour.
    pub const EAST: Self = Self(27);
    /// The last wind.
    pub const NORTH: Self = Self(30);
    /// The first dragon.
    pub const WHITE: Self = Self(31);

    /// The kind at that place in the order above.
    pub const fn new(index: u8) -> Option<Self> {
        if (index as usize) < Self::COUNT { Some(Self(index)) } else { None }
    }

    /// Every kind, in order.
    pub fn all() -> impl DoubleEndedIterator<Item = Self> + Clone {
        (0..Self::COUNT as u8).map(Self)
    }

    /// East for 0, and so on round the table.
    pub const fn wind(index: u8) -> Self {
        Self(Self::EAST.0 + index % 4)
    }

    /// The place in [`Kind::all`].
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// 0 man, 1 pin, 2 sou, 3 honours.
    pub const fn suit(self) -> u8 {
        self.0 / 9
    }

    /// The number within the suit, from 1.
    pub const fn rank(self) -> u8 {
        self.0 % 9 + 1
    }

    /// A wind or a dragon.
    pub const fn is_honour(self) -> bool {
        self.0 >= Self::EAST.0
    }

    /// A terminal or an honour.
    pub const fn is_orphan(self) -> bool {
        self.is_honour() || matches!(self.rank(), 1 | 9)
    }

    /// The kind so many ranks away in the same suit.
    pub const fn shifted(self, by: i8) -> Option<Self> {
        let rank = self.rank() as i8 + by;
        if self.is_honour() || rank < 1 || rank > 9 {
            None
        } else {
            Some(Self(self.0.wrapping_add_signed(by)))
        }
    }

    /// The dora that this kind shows as an indicator.
    pub const fn dora(self) -> Self {
        Self(match self.0 {
            8 | 17 | 26 => self.0 - 8,
            30 => 27,
            33 => 31,
            other => other + 1,
        })
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const HONOURS: [&str; 7] = ["East", "South", "West", "North", "White", "Green", "Red"];
        match ['m', 'p', 's'].get(usize::from(self.suit())) {
            Some(suit) => write!(f, "{}{suit}", self.rank()),
            None => f.write_str(HONOURS[usize::from(self.rank() - 1)]),
        }
    }
}

/// A tile as a player sees it: one of the kinds, a red five, a flower, or a tile's back.
///
/// Tiles sort in that order, but for a red five, which follows the plain ones.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tile(u8);

impl Tile {
    /// A tile that this view of the game does not show.
    pub const HIDDEN: Self = Self(Self::FIRST_FLOWER + Self::FLOWERS);
    /// How many flowers Chinese Official has. They all differ.
    pub const FLOWERS: u8 = 8;
    const FIRST_FLOWER: u8 = 2 * Kind::COUNT as u8;
    /// One more than the highest [`Tile::index`].
    pub(crate) const INDEXES: usize = Self::HIDDEN.index() + 1;

    /// The tile of that kind that is not red.
    pub const fn plain(kind: Kind) -> Self {
        Self(kind.0 << 1)
    }

    /// The red five of that kind, if it is a five.
    pub const fn red(kind: Kind) -> Option<Self> {
        const FIVES: u64 = 1 << 4 | 1 << 13 | 1 << 22;
        if FIVES >> kind.0 & 1 == 1 { Some(Self(kind.0 << 1 | 1)) } else { None }
    }

    /// The flower of that number, from 0 to 7.
    pub const fn flower(number: u8) -> Option<Self> {
        if number < Self::FLOWERS { Some(Self(Self::FIRST_FLOWER + number)) } else { None }
    }

    /// Every tile, in order.
    pub fn all() -> impl Iterator<Item = Self> {
        let of_kinds = Kind::all().flat_map(|kind| [Some(Self::plain(kind)), Self::red(kind)]).flatten();
        of_kinds.chain((Self::FIRST_FLOWER..=Self::HIDDEN.0).map(Self))
    }

    /// `None` for a flower, and for a hidden tile.
    pub const fn kind(self) -> Option<Kind> {
        Kind::new(self.0 >> 1)
    }

    /// Whether it is a red five.
    pub const fn is_red(self) -> bool {
        self.0 & 1 == 1 && self.0 < Self::FIRST_FLOWER
    }

    /// Which flower it is, if it is one.
    pub const fn flower_number(self) -> Option<u8> {
        if self.is_flower() { Some(self.0 - Self::FIRST_FLOWER) } else { None }
    }

    /// Whether it is a flower.
    pub const fn is_flower(self) -> bool {
        self.0 >= Self::FIRST_FLOWER && self.0 < Self::HIDDEN.0
    }

    /// Its place in a table that has an entry for each tile.
    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }

    /// The tile with that [`Tile::index`].
    pub(crate) const fn at(index: usize) -> Option<Self> {
        let tile = Self(index as u8);
        match tile.kind() {
            _ if index >= Self::INDEXES => None,
            Some(kind) if tile.is_red() => Self::red(kind),
            _ => Some(tile),
        }
    }

    /// Sorts a deal by counting, for each tile, those before it: faster than a sort that branches.
    pub fn sorted(tiles: [Self; 13]) -> [Self; 13] {
        let keys: [u16; 16] = std::array::from_fn(|place| {
            tiles.get(place).map_or(u16::MAX, |tile| u16::from(tile.0) << 4 | place as u16)
        });
        let mut sorted = tiles;
        for (tile, key) in tiles.into_iter().zip(keys) {
            sorted[usize::from(keys.iter().map(|&other| u16::from(other < key)).sum::<u16>())] = tile;
        }
        sorted
    }
}

impl fmt::Display for Tile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind() {
            Some(kind) => write!(f, "{}{kind}", if self.is_red() { "red " } else { "" }),
            None => f.write_str(if self.is_flower() { "a flower" } else { "a hidden tile" }),
        }
    }
}

impl fmt::Debug for Tile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// How many tiles there are of each kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Counts(pub [u8; Kind::COUNT]);

impl Counts {
    /// Counts one more.
    pub fn add(&mut self, kind: Kind) {
        self[kind] = self[kind].saturating_add(1);
    }

    /// These tiles and one more.
    pub fn with(mut self, kind: Kind) -> Self {
        self.add(kind);
        self
    }

    /// These tiles less so many copies of one kind.
    pub fn without(mut self, kind: Kind, copies: u8) -> Self {
        self[kind] = self[kind].saturating_sub(copies);
        self
    }

    /// How many tiles there are in all.
    pub fn total(&self) -> usize {
        self.0.iter().map(|&count| usize::from(count)).sum()
    }

    /// The kinds that are there at all.
    pub fn kinds(&self) -> impl Iterator<Item = Kind> + Clone {
        Kind::all().filter(|&kind| self[kind] > 0)
    }
}

impl Default for Counts {
    fn default() -> Self {
        Self([0; Kind::COUNT])
    }
}

impl Index<Kind> for Counts {
    type Output = u8;

    fn index(&self, kind: Kind) -> &u8 {
        &self.0[kind.index()]
    }
}

impl IndexMut<Kind> for Counts {
    fn index_mut(&mut self, kind: Kind) -> &mut u8 {
        &mut self.0[kind.index()]
    }
}

impl FromIterator<Kind> for Counts {
    fn from_iter<I: IntoIterator<Item = Kind>>(kinds: I) -> Self {
        let mut counts = Self::default();
        kinds.into_iter().for_each(|kind| counts.add(kind));
        counts
    }
}

/// Written as players do: `123m55p East East`.
impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut tiles = self.kinds().flat_map(|kind| std::iter::repeat_n(kind, self[kind].into())).peekable();
        while let Some(kind) = tiles.next() {
            match tiles.peek() {
                Some(next) if !kind.is_honour() && next.suit() == kind.suit() => {
                    write!(f, "{}", kind.rank())?
                }
                Some(next) if next.is_honour() => write!(f, "{kind} ")?,
                _ => write!(f, "{kind}")?,
            }
        }
        Ok(())
    }
}

/// A set of kinds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KindSet(u64);

impl KindSet {
    /// Adds the kind.
    pub fn insert(&mut self, kind: Kind) {
        self.0 |= 1 << kind.0;
    }

    /// Whether it has the kind.
    pub const fn contains(self, kind: Kind) -> bool {
        self.0 >> kind.0 & 1 == 1
    }

    /// Its kinds, in order.
    pub fn iter(self) -> impl Iterator<Item = Kind> {
        Kind::all().filter(move |&kind| self.contains(kind))
    }
}

impl FromIterator<Kind> for KindSet {
    fn from_iter<I: IntoIterator<Item = Kind>>(kinds: I) -> Self {
        Self(kinds.into_iter().fold(0, |bits, kind| bits | 1 << kind.0))
    }
}

#[cfg(test)]
impl Counts {
    /// Reads `123m456p11z`.
    pub(crate) fn parse(text: &str) -> Self {
        let groups = text.split_inclusive(['m', 'p', 's', 'z']).map(|group| group.split_at(group.len() - 1));
        groups
            .flat_map(|(ranks, suit)| {
                let first = 9 * "mpsz".find(suit).unwrap() as u8;
                ranks.bytes().map(move |rank| Kind(first + rank - b'1'))
            })
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_read_as_players_write_them() {
        assert_eq!(Counts::parse("123m55p9s115z").to_string(), "123m55p9s East East White");
    }

    #[test]
    fn the_dora_wraps_within_its_group() {
        let dora_of = |text| Counts::parse(text).kinds().map(Kind::dora).collect::<Counts>();
        assert_eq!(dora_of("19m9p9s"), Counts::parse("12m1p1s"));
        assert_eq!(dora_of("47z"), Counts::parse("15z"));
    }
}
