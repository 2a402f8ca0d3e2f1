//! What one document may cost. Each limit is far above any real record.

/// Bytes of one document, after gzip or zlib is undone.
pub const DOCUMENT_BYTES: usize = 32 << 20;
/// Levels of JSON or XML nesting. serde_json enforces the same number.
pub const NESTING: usize = 128;
/// Actions of one tziakcha hand, or moves of one mjlog hand.
pub const ACTIONS: usize = 2000;
/// Takes, or discards, of one player in a Tenhou JSON hand.
pub const MOVES_PER_PLAYER: usize = 200;
/// Hands of one Tenhou log.
pub const HANDS: usize = 1000;
/// Records of one bundle or JSON array.
pub const RECORDS: usize = 10_000;
