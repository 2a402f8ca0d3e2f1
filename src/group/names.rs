//! Names games so that none escapes the output folder, and no two share a path on any file system.

use std::collections::HashSet;

use xxhash_rust::xxh3::xxh3_64;

use super::{Catalog, Game, NamedAfter, Plan, RecordNo, containers, digest};
use crate::formats::text;
use crate::record::Origin;

/// File systems take 255 bytes, which leaves room for a hash, a suffix and an extension.
const PART_BYTES: usize = 200;
const NAME_BYTES: usize = 800;

/// Equal for names that a file system may take for the same.
pub fn name_key(name: &str) -> u64 {
    xxh3_64(name.to_uppercase().to_lowercase().as_bytes())
}

impl Plan {
    /// `is_reserved` says that a name is not free for the game with those records.
    pub fn name_games<C: Catalog>(
        &mut self,
        catalog: &C,
        is_reserved: impl Fn(&str, &Game, &[RecordNo]) -> Result<bool, C::Error>,
    ) -> Result<(), C::Error> {
        let (mut names, mut stems) = (HashSet::new(), HashSet::new());
        for place in 0..self.games.len() {
            let (game, members) = (&self.games[place], self.members(&self.games[place]));
            let (wanted, source) = wanted_name(catalog, game)?;
            let parts = containers::parts(catalog.cards(), game, members);
            let mut name = wanted.clone();
            for attempt in 0_u32.. {
                let keys: Vec<_> =
                    parts.iter().map(|part| name_key(&[&name, part.suffix.as_str()].concat())).collect();
                let key = name_key(&name);
                if !names.contains(&key)
                    && keys.iter().all(|key| !stems.contains(key))
                    && !is_reserved(&name, game, members)?
                {
                    names.insert(key);
                    stems.extend(keys);
                    break;
                }
                // The attempt alone would do, but many games may want one name.
                let salt = if attempt < 4 { 0 } else { game.first };
                name = format!("{wanted}-{:08x}", digest(&(&source, attempt, salt)) as u32);
            }
            self.games[place].name = name.into();
        }
        Ok(())
    }
}

/// The name, and the source that a hash is taken of if the name is not free.
fn wanted_name<C: Catalog>(catalog: &C, game: &Game) -> Result<(String, String), C::Error> {
    Ok(match game.named_after {
        NamedAfter::Record(number) => {
            let record = catalog.facts(number)?;
            let game =
                if let Origin::Tziakcha(sitting) = &record.origin { sitting.game.as_ref() } else { None };
            let id = game.unwrap_or(&record.id);
            (safe_part(id), id.clone())
        }
        NamedAfter::File { ordinal, .. } => {
            let path = catalog.path_below_input(game.first);
            let stem = text::stem(&path);
            let name = if stem.len() > NAME_BYTES {
                safe_part(stem)
            } else {
                stem.split('/').map(safe_part).collect::<Vec<_>>().join("/")
            };
            (if ordinal == 1 { name } else { format!("{name}-{ordinal}") }, path.into_owned())
        }
    })
}

/// One part of a path that is an ordinary, visible name on Unix and on Windows.
fn safe_part(text: &str) -> String {
    let is_forbidden = |c: char| c.is_control() || r#"<>:"/\|?*"#.contains(c);
    let mut part = text[..text.floor_char_boundary(PART_BYTES)].replace(is_forbidden, "_");
    if text.len() > PART_BYTES {
        part += &format!("-{:08x}", xxh3_64(text.as_bytes()) as u32);
    }
    if part.starts_with(['.', ' ']) {
        part.replace_range(..1, "_");
    }
    if part.ends_with(['.', ' ']) {
        part.replace_range(part.len() - 1.., "_");
    }
    // A folder must not take the name of a file beside it.
    if let Some((stem, extension)) = part.rsplit_once('.')
        && ["json", "jsonl", "html"].iter().any(|ours| ours.eq_ignore_ascii_case(extension))
    {
        part = format!("{stem}_{extension}");
    }
    if part.is_empty() || is_device(&part) {
        part.insert(0, '_');
    }
    part
}

/// Windows keeps these names for devices, whatever their extension.
fn is_device(part: &str) -> bool {
    let stem = part.split('.').next().unwrap_or(part).trim_end().to_ascii_uppercase();
    let port = stem.strip_prefix("COM").or_else(|| stem.strip_prefix("LPT"));
    ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&stem.as_str())
        || port.is_some_and(|port| port.chars().count() == 1 && port.chars().all(char::is_numeric))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hostile_names_become_ordinary_ones() {
        for (text, expected) in [
            ("2u8pwkTG", "2u8pwkTG"),
            ("決勝 1", "決勝 1"),
            ("../x", "_._x"),
            ("..", "__"),
            ("", "_"),
            ("/etc/passwd", "_etc_passwd"),
            ("C:\\x\0", "C__x_"),
            ("con", "_con"),
            ("LPT1.txt", "_LPT1.txt"),
            ("console", "console"),
            ("x.JSON", "x_JSON"),
        ] {
            assert_eq!(safe_part(text), expected);
        }
    }

    #[test]
    fn long_names_stay_apart_and_short() {
        let [a, b] = ["a", "b"].map(|last| safe_part(&("雀".repeat(100) + last)));
        assert!(a != b && a.len() <= PART_BYTES + 9);
    }
}
