//! What is wrong with a hand, apart from any input that it was read from.

use super::{Code, Severity};

/// A part of a [`Hand`](crate::model::Hand).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Spot {
    /// No one part.
    Whole,
    /// The round, the honba and the deposits.
    Round,
    /// The scores before the hand.
    Scores,
    /// The starting tiles.
    Deal,
    /// The dora indicators together.
    Indicators,
    /// The dora indicator of that index.
    Indicator(usize),
    /// The ura dora indicators.
    Ura,
    /// The event of that index.
    Event(usize),
    /// Where the events stop.
    End,
    /// The way in which a hand without a winner ends.
    Ending,
    /// The win of that index: who wins, and off whom.
    Win(usize),
    /// The total worth of the win of that index.
    Total(usize),
    /// The fan or yaku of the win of that index.
    List(usize),
    /// The fan of the false win of that index.
    FalseWin(usize),
    /// The payments.
    Deltas,
    /// The final scores of the game that the hand ends.
    FinalScores,
}

/// One thing that is wrong with a hand. Where the hand was read from an input, it becomes a
/// [`Violation`](super::Violation) at its place there.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// The kind of fault.
    pub code: Code,
    /// The part of the hand that it is about.
    pub spot: Spot,
    /// What was found, and what was expected.
    pub message: String,
}

impl Fault {
    /// Whether the hand cannot be written.
    pub fn is_error(&self) -> bool {
        self.code.severity() == Severity::Error
    }

    #[cold]
    pub(crate) fn new(code: Code, spot: Spot, message: impl std::fmt::Display) -> Self {
        Self { code, spot, message: message.to_string() }
    }
}
