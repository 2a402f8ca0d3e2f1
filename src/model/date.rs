//! The day on which a game was played.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A day of the calendar. It prints as `2026-03-01`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Date {
    year: i32,
    month: u8,
    day: u8,
}

impl Date {
    /// `None` if there is no such day. January is month 1.
    pub fn new(year: i32, month: u8, day: u8) -> Option<Self> {
        time::Date::from_calendar_date(year, month.try_into().ok()?, day).ok().map(|_| Self {
            year,
            month,
            day,
        })
    }

    /// The day in UTC, so many milliseconds after 1970 began.
    pub fn from_unix_milliseconds(milliseconds: i64) -> Option<Self> {
        let (year, month, day) =
            time::UtcDateTime::from_unix_timestamp(milliseconds.div_euclid(1000)).ok()?.to_calendar_date();
        Some(Self { year, month: month.into(), day })
    }

    /// The year, the month and the day.
    pub fn parts(self) -> (i32, u8, u8) {
        (self.year, self.month, self.day)
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:04}-{:02}-{:02}", self.year, self.month, self.day)
    }
}
