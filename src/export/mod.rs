//! A game as another program needs it. Nothing here touches a file.

pub mod csv;
pub mod game;
pub mod prepared;
pub mod url;
