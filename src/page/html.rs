//! The file: its style, each game packed on its own, the list of games, and the script.
//!
//! All that comes from records is JSON, gzipped and in base64, so none of it can be taken for markup.

use std::collections::BTreeMap;
use std::io::{self, Write};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::Compression;
use flate2::write::GzEncoder;
use serde::Serialize;

use super::game::ListedGame;
use super::outcome::pattern_names;
use crate::violation::Code;

/// How every page begins, in every release. Only a file that begins so is ever replaced.
pub const START: &str = "<!doctype html>\n<!-- a page of paipu view -->\n";

const HEAD: &str = r#"<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>paipu</title>
"#;

const BODY: &str = r#"<body>
<div id="app"><p class="empty">Loading… This page needs JavaScript, and a browser of 2023 or later.<br>
正在加载…… 本页需要 JavaScript，以及 2023 年或之后的浏览器。</p></div>
"#;

const STYLES: [&str; 2] = [include_str!("style/page.css"), include_str!("style/hand.css")];

/// The modules become one, so each comes after those whose values it needs while it loads.
const MODULES: [&str; 21] = [
    include_str!("script/dom.js"),
    include_str!("script/english.js"),
    include_str!("script/chinese.js"),
    include_str!("script/chinese-names.js"),
    include_str!("script/settings.js"),
    include_str!("script/archive.js"),
    include_str!("script/names.js"),
    include_str!("script/address.js"),
    include_str!("script/replay.js"),
    include_str!("script/faces.js"),
    include_str!("script/tiles.js"),
    include_str!("script/table.js"),
    include_str!("script/panels.js"),
    include_str!("script/advice.js"),
    include_str!("script/controls.js"),
    include_str!("script/search.js"),
    include_str!("script/plot.js"),
    include_str!("script/hand.js"),
    include_str!("script/game.js"),
    include_str!("script/list.js"),
    include_str!("script/main.js"),
];

/// A value as the page stores it.
pub struct Packed(String);

pub fn pack(value: &impl Serialize) -> io::Result<Packed> {
    let mut gzip = GzEncoder::new(Vec::new(), Compression::default());
    gzip.write_all(&serde_json::to_vec(value)?)?;
    Ok(Packed(BASE64_STANDARD.encode(gzip.finish()?)))
}

/// Writes a page, game by game.
pub struct Writer<W> {
    out: W,
    games: Vec<ListedGame>,
}

/// What the page unpacks when it opens.
#[derive(Serialize)]
struct Index<'a> {
    games: &'a [ListedGame],
    /// The players whom the page is about.
    players: &'a [String],
    patterns: BTreeMap<String, [&'static str; 2]>,
    codes: BTreeMap<&'static str, Explanation>,
}

#[derive(Serialize)]
struct Explanation {
    severity: &'static str,
    meaning: &'static str,
    consequence: &'static str,
    remedy: &'static str,
}

impl<W: Write> Writer<W> {
    pub fn new(mut out: W) -> io::Result<Self> {
        write!(out, "{START}{HEAD}<style>\n{}</style>\n{BODY}", STYLES.concat())?;
        Ok(Self { out, games: Vec::new() })
    }

    pub fn is_empty(&self) -> bool {
        self.games.is_empty()
    }

    pub fn add(&mut self, listed: ListedGame, Packed(game): &Packed) -> io::Result<()> {
        writeln!(self.out, r#"<script type="text/plain" id="game-{}">{game}</script>"#, self.games.len())?;
        self.games.push(listed);
        Ok(())
    }

    pub fn finish(mut self, players: &[String]) -> io::Result<()> {
        let explain = |&code: &Code| {
            let (meaning, consequence, remedy) = (code.meaning(), code.consequence(), code.remedy());
            (code.name(), Explanation { severity: code.severity().name(), meaning, consequence, remedy })
        };
        let codes = Code::ALL.iter().map(explain).collect();
        let Packed(index) = pack(&Index { games: &self.games, players, patterns: pattern_names(), codes })?;
        writeln!(self.out, r#"<script type="text/plain" id="index">{index}</script>"#)?;
        writeln!(self.out, r#"<script type="module">"#)?;
        for line in
            MODULES.iter().flat_map(|module| module.lines()).filter(|line| !line.starts_with("import "))
        {
            writeln!(self.out, "{line}")?;
        }
        writeln!(self.out, "</script>")?;
        self.out.flush()
    }
}
