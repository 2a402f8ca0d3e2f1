//! The names that gimite's dialect has for yaku.

use super::wire::Yakus;
use crate::formats::field::{Field, Scalar};
use crate::model::{Action, Han, Hand, Kind, Rules, Seat, Tile, Yaku};

/// The han that the dialect gives a yakuman.
const YAKUMAN_HAN: u8 = 100;
/// One name for all three dragons. Its han may stand for several.
const DRAGON: &str = "sangenpai";

const NAMES: [(&str, Yaku); 42] = [
    ("menzenchin_tsumoho", Yaku::SelfDraw),
    ("reach", Yaku::Riichi),
    ("ippatsu", Yaku::Ippatsu),
    ("chankan", Yaku::RobbingAKan),
    ("rinshankaiho", Yaku::AfterAKan),
    ("haiteiraoyue", Yaku::LastDraw),
    ("hoteiraoyui", Yaku::LastDiscard),
    ("pinfu", Yaku::Pinfu),
    ("tanyaochu", Yaku::AllSimples),
    ("ipeko", Yaku::TwinRuns),
    ("double_reach", Yaku::DoubleRiichi),
    ("chitoitsu", Yaku::SevenPairs),
    ("honchantaiyao", Yaku::HalfOutside),
    ("ikkitsukan", Yaku::Straight),
    ("sanshokudojun", Yaku::ThreeSuitRuns),
    ("sanshokudoko", Yaku::ThreeSuitTriplets),
    ("sankantsu", Yaku::ThreeKans),
    ("toitoiho", Yaku::AllTriplets),
    ("sananko", Yaku::ThreeConcealedTriplets),
    ("shosangen", Yaku::LittleThreeDragons),
    ("honroto", Yaku::TerminalsAndHonours),
    ("ryanpeko", Yaku::DoubleTwinRuns),
    ("junchantaiyao", Yaku::FullyOutside),
    ("honiso", Yaku::HalfFlush),
    ("chiniso", Yaku::FullFlush),
    ("renho", Yaku::BlessingOfMan),
    ("tenho", Yaku::BlessingOfHeaven),
    ("chiho", Yaku::BlessingOfEarth),
    ("daisangen", Yaku::BigThreeDragons),
    ("suanko", Yaku::FourConcealedTriplets),
    ("tsuiso", Yaku::AllHonours),
    ("ryuiso", Yaku::AllGreen),
    ("chinroto", Yaku::AllTerminals),
    ("churenpoton", Yaku::NineGates),
    ("kokushimuso", Yaku::ThirteenOrphans),
    ("daisushi", Yaku::BigFourWinds),
    ("shosushi", Yaku::LittleFourWinds),
    ("sukantsu", Yaku::FourKans),
    ("dora", Yaku::Dora),
    ("uradora", Yaku::UraDora),
    ("akadora", Yaku::RedFive),
    ("nukidora", Yaku::NorthDora),
];

/// The list of `winner`, with the dora last as in Tenhou's. `None` unless every entry is known.
pub fn list(yakus: &Yakus, hand: &Hand, winner: Seat, rules: &Rules) -> Option<Vec<(Yaku, Han)>> {
    let (mut list, mut dragons) = (Vec::new(), dragons(hand, winner));
    for entry in &yakus.items {
        let [Field::Is(Scalar::Text(name)), Field::Is(Scalar::Int(han))] = &entry.get()?.items[..] else {
            return None;
        };
        let han = u8::try_from(*han).ok()?;
        let yaku = match &name[..] {
            _ if han == 0 => continue,
            DRAGON => {
                for _ in 0..han {
                    list.push((dragons.next()?, Han::Count(1)));
                }
                continue;
            }
            "jikaze" => Yaku::seat_wind(rules.seat_wind(winner, hand.dealer))?,
            "bakaze" => Yaku::round_wind(hand.id.wind())?,
            name => NAMES.iter().find(|(known, _)| *known == name)?.1,
        };
        list.push((
            yaku,
            if yaku.is_yakuman() { Han::Yakuman((han / YAKUMAN_HAN).max(1)) } else { Han::Count(han) },
        ));
    }
    list.sort_by_key(|(yaku, _)| yaku.is_dora());
    (!yakus.overflows()).then_some(list)
}

/// The dragons' yaku, first those of which the winner has kept three tiles.
fn dragons(hand: &Hand, winner: Seat) -> impl Iterator<Item = Yaku> {
    let kept = |dragon: Tile| {
        let mut count = hand.deal[winner].iter().filter(|&&tile| tile == dragon).count() as i32;
        for (index, event) in hand.events.iter().enumerate() {
            let (is_own, is_last) = (event.seat == winner, index + 1 == hand.events.len());
            count += match event.action {
                Action::Draw(tile) if is_own => i32::from(tile == dragon),
                Action::Meld(meld) if is_own && meld.kind().is_call() => i32::from(meld.tile() == dragon),
                Action::Discard { tile, .. } if is_own => -i32::from(tile == dragon),
                Action::Discard { tile, .. } if is_last => i32::from(tile == dragon),
                _ => 0,
            };
        }
        count
    };
    let mut dragons: Vec<_> = Kind::all().filter_map(|kind| Some((kind, Yaku::dragon(kind)?))).collect();
    dragons.sort_by_key(|&(kind, _)| kept(Tile::plain(kind)) < 3);
    dragons.into_iter().map(|(_, yaku)| yaku)
}
