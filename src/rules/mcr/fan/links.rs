//! The fan that link two, three or four sets by their numbers, such as a straight.
//!
//! Three of the rules' principles limit which links count together. A pattern is not taken apart to make
//! another, and a set joins those that are already linked only once: so the links form no loop. And a set
//! does not make the same fan twice.

use arrayvec::ArrayVec;

use super::hand::Set;
use crate::model::Fan::{self, *};

/// A fan, and a bit for each of the sets that make it.
#[derive(Clone, Copy)]
struct LinkingFan {
    fan: Fan,
    members: u8,
}

/// Every link among up to four sets, the larger ones first.
pub struct Links(ArrayVec<LinkingFan, 11>);

/// A chow or pung of a suit, by its lowest tile.
#[derive(Clone, Copy)]
struct Numbered {
    is_chow: bool,
    rank: u8,
    suit: u8,
    bit: u8,
}

impl Links {
    pub fn among(sets: &[Set]) -> Self {
        let mut numbered = ArrayVec::<Numbered, 4>::new();
        for (place, set) in sets.iter().enumerate().filter(|(_, set)| !set.lowest().is_honour()) {
            let (rank, suit) = (set.lowest().rank(), set.lowest().suit());
            numbered.push(Numbered { is_chow: set.is_chow(), rank, suit, bit: 1 << place });
        }
        numbered.sort_unstable_by_key(|set| set.rank);

        let mut links = Self(ArrayVec::new());
        if let [a, b, c, d] = numbered[..] {
            links.try_link([a, b, c, d], link_of_four);
            for three in [[a, b, c], [a, b, d], [a, c, d], [b, c, d]] {
                links.try_link(three, link_of_three);
            }
        } else if let [a, b, c] = numbered[..] {
            links.try_link([a, b, c], link_of_three);
        }
        for (place, &second) in numbered.iter().enumerate() {
            numbered[..place].iter().for_each(|&first| links.try_link([first, second], link_of_two));
        }
        links
    }

    fn try_link<const N: usize>(
        &mut self,
        sets: [Numbered; N],
        link_of: impl Fn([Numbered; N]) -> Option<Fan>,
    ) {
        if sets.iter().all(|set| set.is_chow == sets[0].is_chow)
            && let Some(fan) = link_of(sets)
        {
            self.0.push(LinkingFan { fan, members: sets.iter().map(|set| set.bit).sum() });
        }
    }

    /// Whether the three sets make one fan together.
    pub fn is_link_of_three(sets: [Set; 3]) -> bool {
        Self::among(&sets).0.first().is_some_and(|link| link.members == 0b111)
    }

    /// The links that count together and are worth most.
    pub fn best_choice(&self) -> ArrayVec<Fan, 3> {
        let points = |choice: &[Fan]| choice.iter().map(|fan| fan.points()).sum::<u8>();
        let mut best = ArrayVec::new();
        self.each_choice(&mut |choice| {
            if points(choice) > points(&best) {
                best = choice.iter().copied().collect();
            }
        });
        best
    }

    /// Shows `visit` each choice of links that count together. It is empty only if there are no links.
    pub fn each_choice(&self, visit: &mut impl FnMut(&[Fan])) {
        if self.0.is_empty() {
            visit(&[]);
        }
        extend_choice(&mut ArrayVec::new(), &self.0, visit);
    }
}

fn extend_choice(
    chosen: &mut ArrayVec<LinkingFan, 3>,
    candidates: &[LinkingFan],
    visit: &mut impl FnMut(&[Fan]),
) {
    for (place, &link) in candidates.iter().enumerate() {
        if may_join(chosen, link) {
            chosen.push(link);
            visit(&chosen.iter().map(|link| link.fan).collect::<ArrayVec<Fan, 3>>());
            extend_choice(chosen, &candidates[place + 1..], visit);
            chosen.pop();
        }
    }
}

fn may_join(chosen: &[LinkingFan], link: LinkingFan) -> bool {
    let repeats = chosen.iter().any(|other| other.fan == link.fan && other.members & link.members != 0);
    // Links without a loop make fewer joins than they have sets. Among four sets, that test is enough.
    let all = || chosen.iter().chain([&link]).map(|link| link.members);
    let joins: u32 = all().map(|members| members.count_ones() - 1).sum();
    !repeats && joins < all().fold(0, |sets, members| sets | members).count_ones()
}

fn link_of_two([low, high]: [Numbered; 2]) -> Option<Fan> {
    match (low.is_chow, low.suit == high.suit, high.rank - low.rank) {
        (true, true, 0) => Some(PureDoubleChow),
        (true, true, 3) => Some(ShortStraight),
        (true, true, 6) => Some(TwoTerminalChows),
        (true, false, 0) => Some(MixedDoubleChow),
        (false, false, 0) => Some(DoublePung),
        _ => None,
    }
}

fn link_of_three(sets: [Numbered; 3]) -> Option<Fan> {
    match (sets[0].is_chow, even_step(&sets)?, suit_count(&sets)) {
        (true, 0, 1) => Some(PureTripleChow),
        (true, 1, 1) => Some(PureShiftedChows),
        (true, 2, 1) => Some(PureLinkedChows),
        (true, 3, 1) => Some(PureStraight),
        (true, 0, 3) => Some(MixedTripleChow),
        (true, 1, 3) => Some(MixedShiftedChows),
        (true, 3, 3) => Some(MixedStraight),
        (false, 1, 1) => Some(PureShiftedPungs),
        (false, 0, 3) => Some(TriplePung),
        (false, 1, 3) => Some(MixedShiftedPungs),
        _ => None,
    }
}

fn link_of_four(sets: [Numbered; 4]) -> Option<Fan> {
    match (sets[0].is_chow, even_step(&sets)?, suit_count(&sets)) {
        (true, 0, 1) => Some(QuadrupleChow),
        (true, 1, 1) => Some(FourPureShiftedChows),
        (true, 2, 1) => Some(FourPureLinkedChows),
        (false, 1, 1) => Some(FourPureShiftedPungs),
        _ => None,
    }
}

/// How far each set lies above the one before, if that is the same for all.
fn even_step(sets: &[Numbered]) -> Option<u8> {
    let step = sets[1].rank - sets[0].rank;
    sets.windows(2).all(|two| two[1].rank - two[0].rank == step).then_some(step)
}

fn suit_count(sets: &[Numbered]) -> u32 {
    sets.iter().fold(0_u8, |suits, set| suits | 1 << set.suit).count_ones()
}
