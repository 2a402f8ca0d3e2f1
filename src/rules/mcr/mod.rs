//! Chinese Official rules.

pub mod fan;
