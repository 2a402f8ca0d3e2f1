//! Undoes deflate, with a state that each thread keeps between streams.

use std::cell::Cell;
use std::io::{self, BufRead, Read};

use flate2::Decompress;
use flate2::bufread::DeflateDecoder;

thread_local! {
    /// Making one takes a sixth of the time that a record takes to inflate.
    static SPARE: Cell<Option<Decompress>> = const { Cell::new(None) };
}

/// It is `None` only while it is dropped.
pub struct Inflater<R>(Option<DeflateDecoder<R>>);

impl<R: BufRead> Inflater<R> {
    /// For a stream without a header, as in a zip.
    pub fn bare(input: R) -> Self {
        Self::new(input, false)
    }

    /// For a stream with zlib's header and checksum.
    pub fn zlib(input: R) -> Self {
        Self::new(input, true)
    }

    fn new(input: R, has_header: bool) -> Self {
        let mut state = SPARE.take().unwrap_or_else(|| Decompress::new(has_header));
        state.reset(has_header);
        Self(Some(DeflateDecoder::new_with_decompress(input, state)))
    }
}

impl<R: BufRead> Read for Inflater<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.as_mut().map_or(Ok(0), |decoder| decoder.read(buffer))
    }
}

impl<R> Drop for Inflater<R> {
    fn drop(&mut self) {
        SPARE.set(self.0.take().map(|decoder| decoder.into_parts().1));
    }
}

#[cfg(test)]
mod tests {
    use flate2::Compression;
    use flate2::read::{DeflateEncoder, ZlibEncoder};

    use super::*;

    #[test]
    fn a_damaged_or_unfinished_stream_leaves_nothing_to_the_next() {
        let text = "East South West North ".repeat(50);
        let (mut bare, mut zlib) = (Vec::new(), Vec::new());
        DeflateEncoder::new(text.as_bytes(), Compression::best()).read_to_end(&mut bare).unwrap();
        ZlibEncoder::new(text.as_bytes(), Compression::best()).read_to_end(&mut zlib).unwrap();
        for spoiled in [&zlib[..zlib.len() - 2], &zlib[..20], &bare] {
            assert!(io::read_to_string(Inflater::zlib(spoiled)).is_err());
            assert_eq!(io::read_to_string(Inflater::bare(&bare[..])).unwrap(), text);
            assert_eq!(io::read_to_string(Inflater::zlib(&zlib[..])).unwrap(), text);
        }
    }
}
