//! A stream that a thread of its own reads, a little ahead of its user.

use std::io::{self, BufRead, Read};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::time::Duration;

const PIECE_BYTES: u64 = 128 << 10;
const PIECES_AHEAD: usize = 16;

/// An empty piece is the end.
type Piece = io::Result<Vec<u8>>;

/// The thread ends with the stream, or once this is dropped.
pub struct ReadAhead {
    pieces: Receiver<Piece>,
    next: Option<Piece>,
    current: io::Cursor<Vec<u8>>,
    has_ended: bool,
}

impl ReadAhead {
    /// The thread opens the stream too, so that need not be `Send`.
    pub fn new<R: Read>(open: impl FnOnce() -> io::Result<R> + Send + 'static) -> Self {
        let (sender, pieces) = sync_channel(PIECES_AHEAD);
        let work = move || {
            let end = open().and_then(|stream| pass_on(stream, &sender));
            let _ = sender.send(end.map(|()| Vec::new()));
        };
        let next = std::thread::Builder::new().spawn(work).err().map(Err);
        Self { pieces, next, current: io::Cursor::default(), has_ended: false }
    }

    /// Waits a moment at most for the next piece, and says whether that has come.
    pub fn is_ready_soon(&mut self) -> bool {
        if self.next.is_none() {
            match self.pieces.recv_timeout(Duration::from_millis(50)) {
                Err(RecvTimeoutError::Timeout) => return false,
                piece => self.next = piece.ok(),
            }
        }
        true
    }
}

fn pass_on(mut stream: impl Read, sender: &SyncSender<Piece>) -> io::Result<()> {
    loop {
        let mut piece = Vec::with_capacity(PIECE_BYTES as usize);
        let result = stream.by_ref().take(PIECE_BYTES).read_to_end(&mut piece);
        // The bytes that came before an error are passed on first.
        let is_unwanted = !piece.is_empty() && sender.send(Ok(piece)).is_err();
        if result? == 0 || is_unwanted {
            return Ok(());
        }
    }
}

impl BufRead for ReadAhead {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.current.fill_buf()?.is_empty() && !self.has_ended {
            let piece = self.next.take().or_else(|| self.pieces.recv().ok());
            let piece = piece.ok_or_else(|| io::Error::other("an earlier read has failed"))??;
            (self.has_ended, self.current) = (piece.is_empty(), io::Cursor::new(piece));
        }
        self.current.fill_buf()
    }

    fn consume(&mut self, length: usize) {
        self.current.consume(length);
    }
}

impl Read for ReadAhead {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(buffer)?;
        self.consume(length);
        Ok(length)
    }
}
