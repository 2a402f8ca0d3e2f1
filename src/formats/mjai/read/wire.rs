//! The fields of an event that a player at the table has no use for, but a log's reader has.

use crate::formats::field::{Field, List, Scalar, Text, object};
use crate::model::{Rules, Scores};
use crate::violation::{Code, Violation};

use super::events::Event;

pub type Points = List<i64, 4>;
pub type Tiles<'a> = List<Text<'a>, 16>;
/// Each is a name and its han.
pub type Yakus<'a> = List<List<Scalar<'a>, 2>, 64>;

object! {
    /// Each dialect has only some of them.
    Details<'de> {
        names "names": List<Text<'de>, 4>,
        first_round "kyoku_first": i64,
        game_type "gametype": Text<'de>,
        has_red_fives "aka_flag": bool,
        indicator "dora_marker": Text<'de>,
        deposits "kyotaku": i64,
        scores "scores": Points,
        deltas "deltas": Points,
        actor "actor": i64,
        from "target": i64,
        ura "ura_markers": Tiles<'de>,
        gimite_ura "uradora_markers": Tiles<'de>,
        yakus "yakus": Yakus<'de>,
        fu "fu": i64,
        han "fan": i64,
        points "hora_points": i64,
        tile "pai": Text<'de>,
        concealed "hora_tehais": Tiles<'de>,
        shown "tehais": List<Tiles<'de>, 4>,
        tenpai "tenpais": List<bool, 4>,
        reason "reason": Text<'de>,
    }
}

impl Event<'_> {
    /// A field that is there, but unusable.
    pub fn wrong(&self, key: &str, expected: &str) -> Violation {
        self.violation(Code::WrongType, format_args!("`{key}` is not {expected}"))
    }

    /// A number that may be absent.
    pub fn number<T: TryFrom<i64>>(&self, key: &str, field: &Field<i64>) -> Result<Option<T>, Violation> {
        let number = || T::try_from(*field.get()?).ok();
        field
            .is_present()
            .then(|| number().ok_or_else(|| self.wrong(key, "a whole number within range")))
            .transpose()
    }

    /// Scores or deltas that may be absent. Some logs of three players have a 0 for the empty seat.
    pub fn points(
        &self,
        key: &str,
        field: &Field<Points>,
        rules: &Rules,
    ) -> Result<Option<Scores>, Violation> {
        let points = || {
            let list = field.get().filter(|list| (rules.seats().len()..=4).contains(&list.len))?;
            let mut points = Scores::default();
            for (point, item) in points.0.iter_mut().zip(&list.items) {
                *point = i32::try_from(*item.get()?).ok()?;
            }
            (!rules.has_three_seats() || points.0[3] == 0).then_some(points)
        };
        field
            .is_present()
            .then(|| points().ok_or_else(|| self.wrong(key, "a whole number for each player")))
            .transpose()
    }

    /// The same for points that a hand can do without. Wrong ones are left out, with a warning.
    pub fn points_or_warn(
        &self,
        key: &str,
        field: &Field<Points>,
        rules: &Rules,
        warn: impl FnOnce(Violation),
    ) -> Option<Scores> {
        self.points(key, field, rules).unwrap_or_else(|wrong| {
            let message = format!("{}; it is left out", wrong.message);
            warn(Violation { code: Code::FieldDefaulted, message, ..wrong });
            None
        })
    }
}
