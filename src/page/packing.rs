//! A record's rules as bytes, while its hands wait to be replayed.

use serde::{Deserialize, Serialize};

use crate::model::{McrRules, RiichiRules, Rules};

/// The rules that a replay and the engine ask about.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum PackedRules {
    Mcr { minimum_fan: u16, base_points: u16, hands: u16, has_flowers: bool },
    Riichi { has_three_seats: bool },
}

impl PackedRules {
    pub const fn new(rules: Rules) -> Self {
        match rules {
            Rules::Mcr(McrRules { minimum_fan, base_points, hands, has_flowers }) => {
                Self::Mcr { minimum_fan, base_points, hands, has_flowers }
            }
            Rules::Riichi(_) => Self::Riichi { has_three_seats: rules.has_three_seats() },
        }
    }

    pub fn rules(self) -> Rules {
        match self {
            Self::Mcr { minimum_fan, base_points, hands, has_flowers } => {
                Rules::Mcr(McrRules { minimum_fan, base_points, hands, has_flowers })
            }
            Self::Riichi { has_three_seats } => {
                Rules::Riichi(RiichiRules { has_three_seats, ..RiichiRules::default() })
            }
        }
    }
}
