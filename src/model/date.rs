//! The day on which a game was played.

use std::fmt;

/// A day of the calendar. It prints as `2026-03-01`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Date(time::Date);

impl Date {
    /// `None` if there is no such day. January is month 1.
    pub fn new(year: i32, month: u8, day: u8) -> Option<Self> {
        time::Date::from_calendar_date(year, month.try_into().ok()?, day).ok().map(Self)
    }

    /// The day in UTC, so many milliseconds after 1970 began.
    pub fn from_unix_milliseconds(milliseconds: i64) -> Option<Self> {
        Some(Self(time::UtcDateTime::from_unix_timestamp(milliseconds.div_euclid(1000)).ok()?.date()))
    }

    /// The year, the month and the day.
    pub fn parts(self) -> (i32, u8, u8) {
        let (year, month, day) = self.0.to_calendar_date();
        (year, month.into(), day)
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
