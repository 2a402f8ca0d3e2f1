//! Riichi's yaku, and what a list of them is worth.

use super::Kind;

macro_rules! yaku {
    ($($variant:ident = $name:literal, $english:literal;)*) => {
        /// A riichi scoring pattern, or a kind of dora.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Yaku {
            $(#[doc = concat!($english, " (", $name, ").")] $variant,)*
        }

        impl Yaku {
            /// Tenhou's 55 in the order of mjlog's ids, then those that only other sites list.
            pub const ALL: [Self; [$($name),*].len()] = [$(Self::$variant),*];

            /// The Japanese name, as Tenhou spells it, or else Mahjong Soul.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// The yaku with this Japanese [`name`](Self::name).
            pub fn from_name(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$variant),)*
                    _ => None,
                }
            }

            /// The English name.
            pub const fn english(self) -> &'static str {
                match self {
                    $(Self::$variant => $english,)*
                }
            }
        }
    };
}

yaku! {
    SelfDraw = "門前清自摸和", "Fully Concealed Hand";
    Riichi = "立直", "Riichi";
    Ippatsu = "一発", "Ippatsu";
    RobbingAKan = "槍槓", "Robbing a Kan";
    AfterAKan = "嶺上開花", "After a Kan";
    LastDraw = "海底摸月", "Under the Sea";
    LastDiscard = "河底撈魚", "Under the River";
    Pinfu = "平和", "Pinfu";
    AllSimples = "断幺九", "All Simples";
    TwinRuns = "一盃口", "Pure Double Sequence";
    SeatEast = "自風 東", "Seat Wind East";
    SeatSouth = "自風 南", "Seat Wind South";
    SeatWest = "自風 西", "Seat Wind West";
    SeatNorth = "自風 北", "Seat Wind North";
    RoundEast = "場風 東", "Prevalent Wind East";
    RoundSouth = "場風 南", "Prevalent Wind South";
    RoundWest = "場風 西", "Prevalent Wind West";
    RoundNorth = "場風 北", "Prevalent Wind North";
    WhiteDragon = "役牌 白", "White Dragon";
    GreenDragon = "役牌 發", "Green Dragon";
    RedDragon = "役牌 中", "Red Dragon";
    DoubleRiichi = "両立直", "Double Riichi";
    SevenPairs = "七対子", "Seven Pairs";
    HalfOutside = "混全帯幺九", "Half Outside Hand";
    Straight = "一気通貫", "Pure Straight";
    ThreeSuitRuns = "三色同順", "Mixed Triple Sequence";
    ThreeSuitTriplets = "三色同刻", "Triple Triplets";
    ThreeKans = "三槓子", "Three Quads";
    AllTriplets = "対々和", "All Triplets";
    ThreeConcealedTriplets = "三暗刻", "Three Concealed Triplets";
    LittleThreeDragons = "小三元", "Little Three Dragons";
    TerminalsAndHonours = "混老頭", "All Terminals and Honors";
    DoubleTwinRuns = "二盃口", "Twice Pure Double Sequence";
    FullyOutside = "純全帯幺九", "Fully Outside Hand";
    HalfFlush = "混一色", "Half Flush";
    FullFlush = "清一色", "Full Flush";
    BlessingOfMan = "人和", "Hand of Man";
    BlessingOfHeaven = "天和", "Blessing of Heaven";
    BlessingOfEarth = "地和", "Blessing of Earth";
    BigThreeDragons = "大三元", "Big Three Dragons";
    FourConcealedTriplets = "四暗刻", "Four Concealed Triplets";
    FourConcealedTripletsPairWait = "四暗刻単騎", "Single-wait Four Concealed Triplets";
    AllHonours = "字一色", "All Honors";
    AllGreen = "緑一色", "All Green";
    AllTerminals = "清老頭", "All Terminals";
    NineGates = "九蓮宝燈", "Nine Gates";
    TrueNineGates = "純正九蓮宝燈", "True Nine Gates";
    ThirteenOrphans = "国士無双", "Thirteen Orphans";
    ThirteenOrphansThirteenWaits = "国士無双１３面", "Thirteen-wait Thirteen Orphans";
    BigFourWinds = "大四喜", "Four Big Winds";
    LittleFourWinds = "小四喜", "Four Little Winds";
    FourKans = "四槓子", "Four Quads";
    Dora = "ドラ", "Dora";
    UraDora = "裏ドラ", "Ura Dora";
    RedFive = "赤ドラ", "Red Five";
    NorthDora = "抜きドラ", "Kita";
    OnRiichiDiscard = "燕返し", "Tsubame-gaeshi";
    OnKanDiscard = "槓振り", "Kanburi";
    FourCalls = "十二落抬", "Shiiaruraotai";
    AllFiveTypes = "五門斉", "Uumensai";
    ThreeChainedTriplets = "三連刻", "Three Chained Triplets";
    TripleRuns = "一色三順", "Pure Triple Chow";
    MoonFromTheSea = "一筒摸月", "Iipinmoyue";
    FishFromTheRiver = "九筒撈魚", "Chuupinraoyui";
    BigWheels = "大車輪", "Big Wheels";
    BambooForest = "大竹林", "Bamboo Forest";
    NumerousNeighbours = "大数隣", "Numerous Neighbours";
    ThreeYearsOnAStone = "石の上にも三年", "Ishinouenimosannen";
    BigSevenStars = "大七星", "Big Seven Stars";
    EightDeals = "八連荘", "Eight-time East Staying";
}

impl Yaku {
    /// How many of [`Self::ALL`] Tenhou has. It lists Norths that were set aside as plain dora.
    pub const TENHOU_COUNT: usize = 55;

    /// The place in [`Self::ALL`], which is mjlog's id for those that Tenhou has.
    pub const fn index(self) -> usize {
        self as usize
    }

    /// What three of that wind give the seat whose wind it is. `None` if it is no wind.
    pub fn seat_wind(wind: Kind) -> Option<Self> {
        Self::among(&[Self::SeatEast, Self::SeatSouth, Self::SeatWest, Self::SeatNorth], Kind::EAST, wind)
    }

    /// What three of that wind give in its round. `None` if it is no wind.
    pub fn round_wind(wind: Kind) -> Option<Self> {
        Self::among(&[Self::RoundEast, Self::RoundSouth, Self::RoundWest, Self::RoundNorth], Kind::EAST, wind)
    }

    /// What three of that dragon give. `None` if it is no dragon.
    pub fn dragon(dragon: Kind) -> Option<Self> {
        Self::among(&[Self::WhiteDragon, Self::GreenDragon, Self::RedDragon], Kind::WHITE, dragon)
    }

    fn among(yaku: &[Self], first: Kind, kind: Kind) -> Option<Self> {
        yaku.get(kind.index().checked_sub(first.index())?).copied()
    }

    /// Whether it is a limit hand by itself.
    pub fn is_yakuman(self) -> bool {
        (Self::BlessingOfMan..=Self::FourKans).contains(&self) || self >= Self::BigWheels
    }

    /// Whether only tables with optional rules count it.
    pub fn is_local(self) -> bool {
        self == Self::BlessingOfMan || self >= Self::OnRiichiDiscard
    }

    /// Whether it only adds han, and cannot make a hand a win.
    pub const fn is_dora(self) -> bool {
        matches!(self, Self::Dora | Self::UraDora | Self::RedFive | Self::NorthDora)
    }
}

/// What one yaku is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Han {
    /// So many han.
    Count(u8),
    /// So many limit hands: 2 for a double yakuman.
    Yakuman(u8),
}

/// What a riichi win is worth.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct YakuScore {
    /// `None` where the source does not say, as in Tenhou's text for a mangan and above.
    pub fu: Option<u8>,
    /// The yaku and dora, in the source's order.
    pub list: Vec<(Yaku, Han)>,
    /// Whether 4 han 30 fu and 3 han 60 fu are paid as a mangan.
    pub rounds_up: bool,
}

impl YakuScore {
    /// The base points of a mangan.
    pub const MANGAN: u32 = 2000;
    /// The base points of one yakuman.
    pub const YAKUMAN: u32 = 8000;

    /// The han of all that is not a yakuman, dora included.
    pub fn han(&self) -> u32 {
        self.list.iter().map(|&(_, han)| if let Han::Count(count) = han { count.into() } else { 0 }).sum()
    }

    /// How many yakuman are listed; a double one counts twice, and 13 han not at all.
    pub fn yakuman(&self) -> u32 {
        self.list.iter().map(|&(_, han)| if let Han::Yakuman(count) = han { count.into() } else { 0 }).sum()
    }

    /// The points that all payments are multiples of. Below 5 han and without fu, it is a mangan:
    /// only then do sources leave the fu out.
    pub fn base_points(&self) -> u32 {
        match self.yakuman() {
            0 => Self::base_points_of(self.han(), self.fu, self.rounds_up),
            count => count.saturating_mul(Self::YAKUMAN),
        }
    }

    /// The base points of a hand that has no yakuman.
    pub fn base_points_of(han: u32, fu: Option<u8>, rounds_up: bool) -> u32 {
        match (han, fu) {
            (13.., _) => Self::YAKUMAN,
            (11.., _) => 6000,
            (8.., _) => 4000,
            (6.., _) => 3000,
            (5, _) | (_, None) => Self::MANGAN,
            (4, Some(30)) | (3, Some(60)) if rounds_up => Self::MANGAN,
            (_, Some(fu)) => (u32::from(fu) << (han + 2)).min(Self::MANGAN),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_order_is_that_of_mjlog_ids() {
        for (id, name) in
            [(0, "門前清自摸和"), (21, "両立直"), (35, "清一色"), (51, "四槓子"), (54, "赤ドラ")]
        {
            assert_eq!((Yaku::ALL[id].name(), Yaku::ALL[id].index()), (name, id));
        }
        assert_eq!(Yaku::ALL.iter().filter(|yaku| yaku.is_yakuman()).count(), 16 + 6);
    }

    #[test]
    fn base_points_follow_the_score_table() {
        let base =
            |han, fu, rounds_up| YakuScore { fu, list: vec![(Yaku::Dora, han)], rounds_up }.base_points();
        assert_eq!(base(Han::Count(1), Some(30), true), 240);
        assert_eq!(base(Han::Count(4), Some(30), false), 1920);
        assert_eq!(base(Han::Count(4), Some(30), true), 2000);
        assert_eq!(base(Han::Count(3), Some(60), true), 2000);
        assert_eq!(base(Han::Count(3), Some(70), false), 2000);
        assert_eq!(base(Han::Count(4), None, false), 2000);
        assert_eq!(base(Han::Count(7), Some(30), false), 3000);
        assert_eq!(base(Han::Count(26), Some(30), false), 8000);
        assert_eq!(base(Han::Yakuman(2), None, false), 16000);
    }
}
