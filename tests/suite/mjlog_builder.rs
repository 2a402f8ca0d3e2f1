//! Writes small mjlog files from a script.

use std::fmt::Write;

pub const EVEN: [i32; 4] = [250; 4];
/// Waits on 1p and 4p, with pinfu and nothing else.
pub const READY: &str = "233445567m23p11s";
pub const IDLE: [&str; 3] = ["147p247s1234567z", "268p258s1234567z", "369p369s1234567z"];
pub const PINFU: &str = r#"ten="30,1500,0" yaku="7,1""#;

/// Tile ids by name: `5m`, `0m` for the red five, `1z` to `7z`.
fn ids(text: &str) -> Vec<Vec<u32>> {
    let groups = text.split_inclusive(['m', 'p', 's', 'z']).map(|group| group.split_at(group.len() - 1));
    let candidates = |suit: &str, rank: u8| {
        let first = |rank: u8| 4 * (9 * "mpsz".find(suit).unwrap() as u32 + u32::from(rank - b'1'));
        match rank {
            b'0' => vec![first(b'5')],
            _ => [1, 2, 3, 0].map(|copy| first(rank) + copy).into(),
        }
    };
    groups.flat_map(|(ranks, suit)| ranks.bytes().map(move |rank| candidates(suit, rank))).collect()
}

pub struct Mjlog {
    pub xml: String,
    wall: Vec<u32>,
    hands: [Vec<u32>; 4],
    /// The last discard, and whose it was.
    discard: (usize, u32),
    /// Each pon's `m`.
    pons: Vec<u32>,
}

impl Mjlog {
    /// 169 is a hanchan in the phoenix room.
    pub fn new(game_type: u32) -> Self {
        let xml = format!(
            r#"<mjloggm ver="2.3"><SHUFFLE seed="" ref=""/><GO type="{game_type}" lobby="0"/><UN n0="%E6%9D%B1" n1="B" n2="C" n3="D" dan="0,9,16,20" rate="1500.00,1612.50,2000.25,2200.00" sx="M,F,M,C"/><TAIKYOKU oya="0"/>"#
        );
        Self { xml, wall: Vec::new(), hands: Default::default(), discard: (0, 0), pons: Vec::new() }
    }

    fn take(from: &mut Vec<u32>, tiles: &str) -> Vec<u32> {
        let take = |candidates: Vec<u32>| {
            let id = candidates
                .into_iter()
                .find(|id| from.contains(id))
                .unwrap_or_else(|| panic!("no {tiles} left"));
            from.retain(|&other| other != id);
            id
        };
        ids(tiles).into_iter().map(take).collect()
    }

    pub fn raw(mut self, xml: &str) -> Self {
        self.xml += xml;
        self
    }

    /// `seed` is round, honba and deposits.
    pub fn deal(mut self, seed: [u32; 3], scores: [i32; 4], indicator: &str, hands: [&str; 4]) -> Self {
        self.wall = (0..136).collect();
        self.hands = hands.map(|hand| Self::take(&mut self.wall, hand));
        let indicator = Self::take(&mut self.wall, indicator)[0];
        write!(
            self.xml,
            r#"<INIT seed="{},0,0,{indicator}" ten="{}" oya="{}""#,
            join(seed),
            join(scores),
            seed[0] % 4
        )
        .unwrap();
        (0..4).for_each(|seat| write!(self.xml, r#" hai{seat}="{}""#, join(&self.hands[seat])).unwrap());
        self.raw("/>")
    }

    /// Steps such as `0+5m` (draw), `0-5m` (discard), `0=5m` (draw and discard), `0r` (riichi), `0R` (its
    /// deposit), `1c46m`, `1p55m`, `1m555m` (calls, with the caller's own tiles), `1k5m`, `1a5555m`, `1n4z` (a North set aside) and `0d5m` (indicator).
    pub fn play(mut self, script: &str) -> Self {
        for step in script.split_whitespace() {
            self.step(usize::from(step.as_bytes()[0] - b'0'), step.as_bytes()[1], &step[2..]);
        }
        self
    }

    /// Draws and discards whatever is left, so many times.
    pub fn idle(mut self, first_seat: usize, turns: usize) -> Self {
        for seat in (first_seat..).take(turns).map(|seat| seat % 4) {
            self.discard = (seat, self.wall.pop().unwrap());
            write!(
                self.xml,
                "<{0}{2}/><{1}{2}/>",
                &"TUVW"[seat..=seat],
                &"DEFG"[seat..=seat],
                self.discard.1
            )
            .unwrap();
        }
        self
    }

    fn step(&mut self, seat: usize, verb: u8, tiles: &str) {
        let (draws, discards) = (&"TUVW"[seat..=seat], &"DEFG"[seat..=seat]);
        let element = match verb {
            b'+' | b'=' => {
                let id = Self::take(&mut self.wall, tiles)[0];
                if verb == b'+' {
                    self.hands[seat].push(id)
                } else {
                    self.discard = (seat, id)
                }
                format!("<{draws}{id}/>")
                    + &if verb == b'=' { format!("<{discards}{id}/>") } else { String::new() }
            }
            b'-' => {
                self.discard = (seat, Self::take(&mut self.hands[seat], tiles)[0]);
                format!("<{discards}{}/>", self.discard.1)
            }
            b'r' => format!(r#"<REACH who="{seat}" step="1"/>"#),
            b'R' => format!(r#"<REACH who="{seat}" ten="250,250,250,250" step="2"/>"#),
            b'n' => {
                let north = Self::take(&mut self.hands[seat], tiles)[0];
                format!(r#"<N who="{seat}" m="{}" />"#, north << 8 | 0x20)
            }
            b'd' => format!(r#"<DORA hai="{}" />"#, Self::take(&mut self.wall, tiles)[0]),
            _ => {
                let own = Self::take(&mut self.hands[seat], tiles);
                format!(r#"<N who="{seat}" m="{}" />"#, self.meld(seat, verb, &own))
            }
        };
        self.xml += &element;
    }

    fn meld(&mut self, seat: usize, verb: u8, own: &[u32]) -> u32 {
        let (from, called) = (((self.discard.0 + 4 - seat) % 4) as u32, self.discard.1);
        let mut all = [own, &[called]].concat();
        all.sort_unstable();
        let (kind, place) = (all[0] / 4, all.iter().position(|&id| id == called).unwrap() as u32);
        match verb {
            b'c' => {
                ((kind / 9 * 7 + kind % 9) * 3 + place) << 10
                    | (all[2] % 4) << 7
                    | (all[1] % 4) << 5
                    | (all[0] % 4) << 3
                    | 4
                    | from
            }
            b'p' => {
                self.pons.push(
                    (kind * 3 + place) << 9 | (6 - all.iter().map(|id| id % 4).sum::<u32>()) << 5 | 8 | from,
                );
                self.pons[self.pons.len() - 1]
            }
            b'k' => self.pons.iter().rfind(|&pon| (pon >> 9) / 3 == own[0] / 4).unwrap() ^ 24,
            b'm' => called << 8 | from,
            _ => (own[0] & !3) << 8,
        }
    }

    /// `worth` holds `ten`, and `yaku` or `yakuman`; `changes` are in hundreds.
    pub fn win(self, winner: usize, from: usize, worth: &str, changes: [i32; 4]) -> Self {
        let scores = join(changes.iter().flat_map(|&change| [250, change]));
        self.raw(&format!(r#"<AGARI ba="0,0" hai="0" machi="0" {worth} doraHai="0" who="{winner}" fromWho="{from}" sc="{scores}" />"#))
    }

    pub fn draw(self, attributes: &str, changes: [i32; 4]) -> Self {
        let scores = join(changes.iter().flat_map(|&change| [250, change]));
        self.raw(&format!(r#"<RYUUKYOKU {attributes} ba="0,0" sc="{scores}" />"#))
    }

    /// Puts final standings on the last result.
    pub fn finish(self) -> String {
        self.finish_with("300,40.0,250,5.0,250,-15.5,200,-29.5")
    }

    pub fn finish_with(self, standings: &str) -> String {
        format!(r#"{} owari="{standings}" /></mjloggm>"#, self.xml.strip_suffix(" />").unwrap())
    }
}

fn join(numbers: impl IntoIterator<Item = impl ToString>) -> String {
    numbers.into_iter().map(|number| number.to_string()).collect::<Vec<_>>().join(",")
}

/// What the `mjlog2json` crates make of it, less `ref`, which they leave to their caller.
pub fn oracle(xml: &str) -> Option<serde_json::Value> {
    let converted =
        mjlog2json_core::conv::conv_to_tenhou_json(::mjlog::parser::parse_mjlogs(xml).ok()?.first()?).ok()?;
    let mut log: serde_json::Value =
        serde_json::from_str(&tenhou_json::exporter::export_tenhou_json(&converted).ok()?).ok()?;
    log.as_object_mut()?.remove("ref");
    Some(log)
}
