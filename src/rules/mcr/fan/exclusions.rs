//! Which fan do not count beside which.
//!
//! Only fan that the other modules do find together are named. Of a series, such as two, three and four
//! concealed pungs, they give one member, and `links` never counts a part of a larger pattern.

use super::list::FanSet;
use crate::model::Fan::{self, *};

/// The fan that do not count beside `fan`.
pub fn of(fan: Fan) -> FanSet {
    static TABLE: [FanSet; Fan::ALL.len()] = {
        let mut table = [FanSet::EMPTY; Fan::ALL.len()];
        let mut index = 0;
        while index < table.len() {
            table[index] = FanSet::of(excluded_by(Fan::ALL[index]));
            index += 1;
        }
        table
    };
    TABLE[fan.index()]
}

const fn excluded_by(fan: Fan) -> &'static [Fan] {
    match fan {
        BigFourWinds => &[AllPungs, PrevalentWind, SeatWind],
        AllGreen => &[HalfFlush],
        NineGates => &[FullFlush, ConcealedHand, FullyConcealedHand],
        FourKongs => &[AllPungs, SingleWait],
        SevenShiftedPairs => &[SevenPairs, FullFlush],
        AllTerminals => &[AllTerminalsAndHonours, DoublePung, NoHonours],
        AllHonours => &[AllTerminalsAndHonours],
        FourConcealedPungs => &[AllPungs, ConcealedHand, FullyConcealedHand],
        PureTerminalChows => &[FullFlush, AllChows, PureDoubleChow, TwoTerminalChows],
        QuadrupleChow => &[TileHog],
        FourPureShiftedPungs => &[AllPungs],
        AllTerminalsAndHonours => &[AllPungs, OutsideHand, PungOfTerminalsOrHonours],
        GreaterHonoursAndKnittedTiles => &[LesserHonoursAndKnittedTiles],
        AllEvenPungs => &[AllPungs, AllSimples],
        UpperTiles => &[UpperFour],
        LowerTiles => &[LowerFour],
        MiddleTiles | AllFives => &[AllSimples],
        ThreeSuitedTerminalChows => &[AllChows, MixedDoubleChow, TwoTerminalChows],
        FullFlush | UpperFour | LowerFour | AllChows | AllSimples => &[NoHonours],
        ReversibleTiles => &[OneVoidedSuit],
        LastTileDraw | OutWithReplacementTile => &[SelfDrawn],
        RobbingTheKong => &[LastTile],
        MeldedHand => &[SingleWait],
        TwoConcealedKongs => &[TwoConcealedPungs],
        _ => &[],
    }
}
