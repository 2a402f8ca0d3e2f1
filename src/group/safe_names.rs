//! Names that stay inside the output folder, and that every file system takes.

use unicode_normalization::UnicodeNormalization;
use xxhash_rust::xxh3::xxh3_64;

/// File systems take 255 bytes, which leaves room for a hash, a suffix and an extension.
const PART_BYTES: usize = 200;
const NAME_BYTES: usize = 800;

/// Equal for names that a file system may take for the same: Windows and macOS ignore letter case, and
/// macOS also whether an accent is a character of its own.
pub fn name_key(name: &str) -> u64 {
    let folded = if name.is_ascii() {
        name.to_ascii_lowercase()
    } else {
        name.nfd().collect::<String>().to_uppercase().to_lowercase()
    };
    xxh3_64(folded.as_bytes())
}

/// A relative path with `/`, of safe parts.
pub fn safe_path(path: &str) -> String {
    if path.len() > NAME_BYTES {
        safe_part(path)
    } else {
        path.split('/').map(safe_part).collect::<Vec<_>>().join("/")
    }
}

/// One part of a path that is an ordinary, visible name on Unix and on Windows.
pub fn safe_part(text: &str) -> String {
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
