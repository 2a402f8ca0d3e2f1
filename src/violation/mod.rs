//! What can be wrong with an input: typed, with a stable code and a location.

mod codes;
mod fault;
mod location;

use std::fmt;

pub use codes::{Code, UnknownCode};
pub use fault::{Fault, Spot};
pub(crate) use location::At;
pub use location::{Location, PathStep};
use serde::{Deserialize, Serialize};

use crate::model::HandId;

/// What a violation means for the output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// The input is broken, and that hand is not written.
    Error,
    /// The hand is written, but something was approximated, or a rule or a consumer objects.
    Warning,
    /// Sound, but not for this tool.
    Skipped,
}

impl Severity {
    /// Every severity, the worst first.
    pub const ALL: [Self; 3] = [Self::Error, Self::Warning, Self::Skipped];

    /// As the report spells it.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Skipped => "skipped",
        }
    }
}

impl std::str::FromStr for Severity {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::ALL
            .into_iter()
            .find(|severity| severity.name() == name)
            .ok_or("expected error, warning or skipped")
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// One thing that is wrong with an input.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Violation {
    /// The kind of violation.
    pub code: Code,
    /// `None` when it concerns no one hand.
    pub hand: Option<HandId>,
    /// Where in the input it is.
    pub location: Location,
    /// What was found, and what was expected.
    pub message: String,
}

impl Violation {
    /// One that concerns no one hand.
    pub fn new(code: Code, location: impl Into<Location>, message: impl Into<String>) -> Self {
        Self { code, hand: None, location: location.into(), message: message.into() }
    }
}

/// Collects the violations of one hand or document.
#[derive(Default)]
pub(crate) struct Violations(Vec<Violation>);

impl Violations {
    #[cold]
    pub fn add(&mut self, code: Code, location: impl Into<Location>, message: impl fmt::Display) {
        self.0.push(Violation::new(code, location, message.to_string()));
    }

    /// Adds the violation in place of a value.
    pub fn refuse<T>(
        &mut self,
        code: Code,
        location: impl Into<Location>,
        message: impl fmt::Display,
    ) -> Option<T> {
        self.add(code, location, message);
        None
    }

    pub fn errors(&self) -> usize {
        self.0.iter().filter(|violation| violation.code.severity() == Severity::Error).count()
    }

    pub fn about(self, hand: Option<HandId>) -> impl Iterator<Item = Violation> {
        self.0.into_iter().map(move |violation| Violation { hand, ..violation })
    }
}

/// Text from a record, short enough for a message.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}
