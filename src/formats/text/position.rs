//! Places in a file's text.

/// Where a piece of text starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// From 1.
    pub line: usize,
    /// Bytes of that line before it.
    pub column: usize,
    /// Bytes of the file's text before it.
    pub offset: u64,
}

impl Position {
    /// The start of a file.
    pub const START: Self = Self { line: 1, column: 0, offset: 0 };

    /// The end of `text`, which starts here.
    pub fn after(self, text: &[u8]) -> Self {
        let offset = self.offset + text.len() as u64;
        match memchr::memrchr(b'\n', text) {
            Some(last) => {
                let line = self.line + memchr::memchr_iter(b'\n', text).count();
                Self { line, column: text.len() - last - 1, offset }
            }
            None => Self { line: self.line, column: self.column + text.len(), offset },
        }
    }
}

/// Files that were joined end to end have one at each seam.
pub const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();

/// The offset of the first thing at or after `from`.
pub fn skip_blanks(text: &[u8], from: usize) -> usize {
    let mut rest = text[from..].trim_ascii_start();
    while let Some(after) = rest.strip_prefix(BYTE_ORDER_MARK) {
        rest = after.trim_ascii_start();
    }
    text.len() - rest.len()
}

/// Says so if `text`, which starts in `line`, was not valid Unicode.
pub fn not_unicode(text: &[u8], line: usize) -> Option<String> {
    let bad = match std::str::from_utf8(text) {
        Err(error) => error.valid_up_to(),
        // UTF-16 that lost its byte order mark is valid UTF-8, with a NUL in every other byte.
        Ok(_) if matches!(text, [0, 1..=255, ..] | [1..=255, 0, ..]) => 0,
        Ok(_) => return None,
    };
    let line = Position { line, ..Position::START }.after(&text[..bad]).line;
    Some(format!(
        "the text is not valid Unicode in line {line}; expected UTF-8, or UTF-16 with a byte order mark"
    ))
}
