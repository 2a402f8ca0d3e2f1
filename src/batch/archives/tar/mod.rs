//! Reads tars, compressed or not. A tar has no list of its members, so it is read twice: once to list and
//! verify it, and once for the members' bytes.

mod list;

use std::collections::{HashMap, VecDeque};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::sync::{Arc, Mutex, MutexGuard};

pub use list::list;

use super::contents::{Content, Member};
use crate::batch::pipeline::{Problem, WAVE_BYTES};
use crate::batch::read_ahead::ReadAhead;
use crate::formats::text::Unpacked;
use crate::limits;
use crate::sync::lock;

fn unpack(file: File) -> Unpacked<'static> {
    Unpacked::with_limit(BufReader::with_capacity(128 << 10, file), limits::tar_bytes)
}

/// Gives the members of a wave to many threads in any order, though the stream runs only forwards.
#[derive(Default)]
pub struct Reader(Mutex<State>);

#[derive(Default)]
struct State {
    stream: Option<Stream>,
    /// The offsets and sizes of the wave's members that the stream has not reached.
    ahead: VecDeque<(u64, u64)>,
    /// Those that it has passed, by their offsets.
    loaded: HashMap<u64, Arc<[u8]>>,
}

struct Stream {
    bytes: ReadAhead,
    position: u64,
}

impl Reader {
    pub fn expect<'a>(&self, members: impl Iterator<Item = &'a Member>) {
        let members = members.filter(|member| matches!(member.content, Content::Tar { .. }));
        let mut state = lock(&self.0);
        state.ahead = members.map(|member| (member.offset(), member.size)).collect();
        // A hard link shares its bytes with a member that the last wave may have ended on.
        let first = state.ahead.front().map(|&(offset, _)| offset);
        state.loaded.retain(|&offset, _| Some(offset) == first);
    }

    pub fn open(
        &self,
        open_file: impl Fn() -> Result<File, Problem>,
        offset: u64,
        size: u64,
    ) -> Result<Box<dyn BufRead + '_>, Problem> {
        let mut state = lock(&self.0);
        // Such a member has a wave to itself, so no other thread waits for the lock.
        if size > WAVE_BYTES {
            state.go_to(offset, &open_file)?;
            return Ok(Box::new(BufReader::with_capacity(128 << 10, Locked(state).take(size))));
        }
        while let Some((earlier, size)) = state.ahead.pop_front_if(|next| next.0 < offset) {
            state.load(earlier, size, &open_file)?;
        }
        Ok(Box::new(io::Cursor::new(state.load(offset, size, &open_file)?)))
    }

    pub fn close(&self) {
        *lock(&self.0) = State::default();
    }
}

impl State {
    fn load(
        &mut self,
        offset: u64,
        size: u64,
        open_file: &dyn Fn() -> Result<File, Problem>,
    ) -> Result<Arc<[u8]>, Problem> {
        if let Some(bytes) = self.loaded.get(&offset) {
            return Ok(bytes.clone());
        }
        let mut bytes = vec![0; size as usize];
        self.go_to(offset, open_file)?.read_exact(&mut bytes)?;
        Ok(self.loaded.entry(offset).or_insert(bytes.into()).clone())
    }

    /// Starts anew if the stream is past that offset.
    fn go_to(
        &mut self,
        offset: u64,
        open_file: &dyn Fn() -> Result<File, Problem>,
    ) -> Result<&mut Stream, Problem> {
        let stream = match self.stream.take().filter(|stream| stream.position <= offset) {
            Some(stream) => stream,
            None => {
                let file = open_file()?;
                Stream { bytes: ReadAhead::new(move || Ok(unpack(file).bytes)), position: 0 }
            }
        };
        let (gap, stream) = (offset - stream.position, self.stream.insert(stream));
        io::copy(&mut stream.take(gap), &mut io::sink())?;
        Ok(stream)
    }
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.bytes.read(buffer)?;
        if length == 0 && !buffer.is_empty() {
            return Err(io::Error::other("the archive is shorter than when it was listed"));
        }
        self.position += length as u64;
        Ok(length)
    }
}

/// Keeps the stream to itself.
struct Locked<'a>(MutexGuard<'a, State>);

impl Read for Locked<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.stream.as_mut().map_or(Ok(0), |stream| stream.read(buffer))
    }
}
