//! tenhou.net/6 JSON.

mod keys;
pub mod mcr_points;
pub mod omissions;
pub mod read;
mod result_text;
mod spelling;
pub mod write;

pub use keys::{date_of_id, final_scores, keys_of, rules_of, says_three_players};
pub use spelling::*;
