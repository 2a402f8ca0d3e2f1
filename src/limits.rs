//! What an input may cost. Each limit is far above any real record.

/// Bytes of one unpacked document. Each element of an array, or of a larger bundle, is one document.
pub const DOCUMENT_BYTES: usize = 8 << 20;
/// Bytes of a tziakcha `script`, once it is decoded.
pub const SCRIPT_BYTES: usize = 1 << 20;
/// Bytes of a name, an id or any other string that is read.
pub const TEXT_BYTES: usize = 1024;
/// Bytes of all of a Tenhou log's other keys, such as `title`. Every hand file repeats them.
pub const EXTRA_BYTES: usize = 16 << 10;
/// Levels of JSON or XML nesting.
pub const NESTING: usize = 128;
/// Actions of one tziakcha hand, or moves of one mjlog hand.
pub const ACTIONS: usize = 2000;
/// Takes, or discards, of one player in a Tenhou JSON hand.
pub const MOVES_PER_PLAYER: usize = 200;
/// Moves and indicators of one mjai hand. So many always fit a Tenhou JSON hand.
pub const MJAI_MOVES: usize = 2 * MOVES_PER_PLAYER - 2;
/// Hands of one log.
pub const HANDS: usize = 1000;
/// Records of a bundle that is read as one document.
pub const RECORDS: usize = 10_000;
/// Faults of one log, after which its further hands are dropped.
pub const FAULTS: usize = 10_000;
/// Rows that one hand gets for one code.
pub const ROWS_PER_HAND: usize = 10;
/// Rows that one record gets for one code, and that a file gets for its records without a sound hand.
/// Sound hands add to both.
pub const ROWS: usize = 100;
/// Hands of one page of `paipu view`.
pub const PAGE_HANDS: u64 = 250_000;
/// Hands of one page that have advice.
pub const PAGE_ADVISED_HANDS: u64 = 100_000;

/// Bytes that any file may unpack to, and that it may waste on what gives no hand.
const FREE_BYTES: u64 = 32 << 20;

/// How many bytes may come out of the first `stored` bytes of a compressed file.
pub(crate) const fn unpacked_bytes(stored: u64) -> u64 {
    FREE_BYTES.saturating_add(stored.saturating_mul(400))
}

/// The same for a compressed tar. Passing over a member is cheap, so one that is too large need not cost
/// the others. gzip never reaches this.
pub(crate) const fn tar_bytes(stored: u64) -> u64 {
    (2 << 30) + 1100 * stored
}

/// How much work the first `stored` bytes of a file may cause without giving a hand, in bytes of text.
pub(crate) const fn wasted_bytes(stored: u64) -> u64 {
    FREE_BYTES + 32 * stored
}
