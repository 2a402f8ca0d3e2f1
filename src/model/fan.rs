//! The scoring patterns of Chinese Official mahjong.

use std::fmt;

macro_rules! fan {
    ($($variant:ident $name:literal $points:literal $english:literal,)*) => {
        /// One of the 81 fan of Chinese Official mahjong, or one that tziakcha adds to them.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Fan {
            $(#[doc = concat!($name, ", worth ", $points, ".")] $variant,)*
        }

        impl Fan {
            /// Every fan, in the order of tziakcha's ids 1 to 88.
            pub const ALL: [Self; 88] = [$(Self::$variant,)*];

            /// The Chinese name, as tziakcha writes it.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// The English name.
            pub const fn english(self) -> &'static str {
                match self { $(Self::$variant => $english,)* }
            }

            /// What it is worth, each time that it counts.
            pub const fn points(self) -> u8 {
                match self { $(Self::$variant => $points,)* }
            }

            /// The fan with this Chinese [`name`](Self::name).
            pub fn from_name(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}

fan! {
    BigFourWinds "大四喜" 88 "Big Four Winds",
    BigThreeDragons "大三元" 88 "Big Three Dragons",
    AllGreen "绿一色" 88 "All Green",
    NineGates "九莲宝灯" 88 "Nine Gates",
    FourKongs "四杠" 88 "Four Kongs",
    SevenShiftedPairs "连七对" 88 "Seven Shifted Pairs",
    ThirteenOrphans "十三幺" 88 "Thirteen Orphans",
    AllTerminals "清幺九" 64 "All Terminals",
    LittleFourWinds "小四喜" 64 "Little Four Winds",
    LittleThreeDragons "小三元" 64 "Little Three Dragons",
    AllHonours "字一色" 64 "All Honours",
    FourConcealedPungs "四暗刻" 64 "Four Concealed Pungs",
    PureTerminalChows "一色双龙会" 64 "Pure Terminal Chows",
    QuadrupleChow "一色四同顺" 48 "Quadruple Chow",
    FourPureShiftedPungs "一色四节高" 48 "Four Pure Shifted Pungs",
    FourPureShiftedChows "一色四步高" 32 "Four Pure Shifted Chows",
    FourPureLinkedChows "一色四连环" 32 "Four Pure Linked Chows",
    ThreeKongs "三杠" 32 "Three Kongs",
    AllTerminalsAndHonours "混幺九" 32 "All Terminals and Honours",
    SevenPairs "七对" 24 "Seven Pairs",
    GreaterHonoursAndKnittedTiles "七星不靠" 24 "Greater Honours and Knitted Tiles",
    AllEvenPungs "全双刻" 24 "All Even Pungs",
    FullFlush "清一色" 24 "Full Flush",
    PureTripleChow "一色三同顺" 24 "Pure Triple Chow",
    PureShiftedPungs "一色三节高" 24 "Pure Shifted Pungs",
    UpperTiles "全大" 24 "Upper Tiles",
    MiddleTiles "全中" 24 "Middle Tiles",
    LowerTiles "全小" 24 "Lower Tiles",
    PureStraight "清龙" 16 "Pure Straight",
    ThreeSuitedTerminalChows "三色双龙会" 16 "Three-Suited Terminal Chows",
    PureShiftedChows "一色三步高" 16 "Pure Shifted Chows",
    PureLinkedChows "一色三连环" 16 "Pure Linked Chows",
    AllFives "全带五" 16 "All Fives",
    TriplePung "三同刻" 16 "Triple Pung",
    ThreeConcealedPungs "三暗刻" 16 "Three Concealed Pungs",
    LesserHonoursAndKnittedTiles "全不靠" 12 "Lesser Honours and Knitted Tiles",
    KnittedStraight "组合龙" 12 "Knitted Straight",
    UpperFour "大于五" 12 "Upper Four",
    LowerFour "小于五" 12 "Lower Four",
    BigThreeWinds "三风刻" 12 "Big Three Winds",
    MixedStraight "花龙" 8 "Mixed Straight",
    ReversibleTiles "推不倒" 8 "Reversible Tiles",
    MixedTripleChow "三色三同顺" 8 "Mixed Triple Chow",
    MixedShiftedPungs "三色三节高" 8 "Mixed Shifted Pungs",
    ChickenHand "无番和" 8 "Chicken Hand",
    LastTileDraw "妙手回春" 8 "Last Tile Draw",
    LastTileClaim "海底捞月" 8 "Last Tile Claim",
    OutWithReplacementTile "杠上开花" 8 "Out with Replacement Tile",
    RobbingTheKong "抢杠和" 8 "Robbing the Kong",
    AllPungs "碰碰和" 6 "All Pungs",
    HalfFlush "混一色" 6 "Half Flush",
    MixedShiftedChows "三色三步高" 6 "Mixed Shifted Chows",
    AllTypes "五门齐" 6 "All Types",
    MeldedHand "全求人" 6 "Melded Hand",
    TwoConcealedKongs "双暗杠" 6 "Two Concealed Kongs",
    TwoDragonPungs "双箭刻" 6 "Two Dragon Pungs",
    OutsideHand "全带幺" 4 "Outside Hand",
    FullyConcealedHand "不求人" 4 "Fully Concealed Hand",
    TwoMeldedKongs "双明杠" 4 "Two Melded Kongs",
    LastTile "和绝张" 4 "Last Tile",
    DragonPung "箭刻" 2 "Dragon Pung",
    PrevalentWind "圈风刻" 2 "Prevalent Wind",
    SeatWind "门风刻" 2 "Seat Wind",
    ConcealedHand "门前清" 2 "Concealed Hand",
    AllChows "平和" 2 "All Chows",
    TileHog "四归一" 2 "Tile Hog",
    DoublePung "双同刻" 2 "Double Pung",
    TwoConcealedPungs "双暗刻" 2 "Two Concealed Pungs",
    ConcealedKong "暗杠" 2 "Concealed Kong",
    AllSimples "断幺" 2 "All Simples",
    PureDoubleChow "一般高" 1 "Pure Double Chow",
    MixedDoubleChow "喜相逢" 1 "Mixed Double Chow",
    ShortStraight "连六" 1 "Short Straight",
    TwoTerminalChows "老少副" 1 "Two Terminal Chows",
    PungOfTerminalsOrHonours "幺九刻" 1 "Pung of Terminals or Honours",
    MeldedKong "明杠" 1 "Melded Kong",
    OneVoidedSuit "缺一门" 1 "One Voided Suit",
    NoHonours "无字" 1 "No Honours",
    EdgeWait "边张" 1 "Edge Wait",
    ClosedWait "嵌张" 1 "Closed Wait",
    SingleWait "单钓" 1 "Single Wait",
    SelfDrawn "自摸" 1 "Self-Drawn",
    FlowerTiles "花牌" 1 "Flower Tiles",
    MeldedAndConcealedKongs "明暗杠" 5 "Melded and Concealed Kongs",
    BlessingOfHeaven "天和" 8 "Blessing of Heaven",
    BlessingOfEarth "地和" 8 "Blessing of Earth",
    BlessingOfManOne "人和Ⅰ" 8 "Blessing of Man I",
    BlessingOfManTwo "人和Ⅱ" 8 "Blessing of Man II",
}

impl Fan {
    /// The place in [`ALL`](Self::ALL).
    pub const fn index(self) -> usize {
        self as usize
    }
}

impl fmt::Display for Fan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_fan_is_found_by_its_name_and_place() {
        for fan in Fan::ALL {
            assert_eq!(Fan::from_name(fan.name()), Some(fan));
            assert_eq!(Fan::ALL[fan.index()], fan);
        }
        assert_eq!(Fan::from_name("立直"), None);
    }
}
