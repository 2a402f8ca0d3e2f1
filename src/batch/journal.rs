//! An append-only file of checksummed frames. A kill tears only its last frame, and damage costs only
//! the frames from there on.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64;

use super::error::{IoContext, Result};
use super::out_dir::remove_any;

/// A frame starts with its payload's length and checksum.
pub const FRAME_HEAD: usize = 12;

/// A stretch of a journal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Extent {
    pub offset: u64,
    pub len: u32,
}

pub struct Journal {
    file: File,
    path: PathBuf,
    header: String,
    len: Mutex<u64>,
}

/// Makes a frame of `bytes`, which start with room for the frame's head.
pub fn seal(bytes: &mut [u8]) {
    let (head, payload) = bytes.split_at_mut(FRAME_HEAD);
    head[..4].copy_from_slice(&(payload.len() as u32).to_le_bytes());
    head[4..].copy_from_slice(&xxh3_64(payload).to_le_bytes());
}

/// The frame of one value.
pub fn frame(value: &impl serde::Serialize) -> Vec<u8> {
    let mut bytes = encode(value, vec![0; FRAME_HEAD]);
    seal(&mut bytes);
    bytes
}

pub fn encode(value: &impl serde::Serialize, bytes: Vec<u8>) -> Vec<u8> {
    postcard::to_extend(value, bytes).expect("the state's types all have a postcard form")
}

impl Journal {
    /// Shows `each` the payload of every sound frame. A journal with another header starts anew.
    pub fn open(path: PathBuf, header: &str, mut each: impl FnMut(Extent, &[u8])) -> Result<Self> {
        if !path.is_file() {
            remove_any(&path).writing(&path)?;
        }
        let mut file = File::options().read(true).append(true).create(true).open(&path).writing(&path)?;
        let size = file.metadata().reading(&path)?.len();
        let mut len =
            read_frames(BufReader::with_capacity(1 << 16, &file), size, header, &mut each).reading(&path)?;
        if len < size {
            file.set_len(len).writing(&path)?;
        }
        if len == 0 {
            file.write_all(header.as_bytes()).writing(&path)?;
            len = header.len() as u64;
        }
        Ok(Self { file, path, header: header.into(), len: Mutex::new(len) })
    }

    /// A journal without a name, which goes when the run ends, however that is.
    pub fn temporary() -> Result<Self> {
        let path = std::env::temp_dir();
        Ok(Self {
            file: tempfile::tempfile_in(&path).writing(&path)?,
            path,
            header: String::new(),
            len: Mutex::new(0),
        })
    }

    pub fn len(&self) -> u64 {
        *self.len.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns the offset at which the frames now stand.
    pub fn append(&self, frames: &[u8]) -> Result<u64> {
        let mut len = self.len.lock().unwrap_or_else(PoisonError::into_inner);
        if let Err(error) = (&self.file).write_all(frames) {
            // A torn frame would hide those that other threads append after it.
            return self.file.set_len(*len).and(Err(error)).writing(&self.path);
        }
        let offset = *len;
        *len += frames.len() as u64;
        Ok(offset)
    }

    pub fn read(&self, extent: Extent) -> Result<Vec<u8>> {
        let mut bytes = vec![0; extent.len as usize];
        read_at(&self.file, &mut bytes, extent.offset).reading(&self.path)?;
        Ok(bytes)
    }

    pub fn load<T: DeserializeOwned>(&self, extent: Extent) -> Result<T> {
        postcard::from_bytes(&self.read(extent)?).map_err(io::Error::other).reading(&self.path)
    }

    /// Keeps only these payloads' frames, once the others take more room than they do. Returns the new length.
    pub fn compact(&self, live: &[Extent], scratch: &Path) -> Result<u64> {
        let size = self.header.len() as u64
            + live.iter().map(|extent| u64::from(extent.len) + FRAME_HEAD as u64).sum::<u64>();
        if self.len() < size + size / 2 {
            return Ok(self.len());
        }
        let mut copy = BufWriter::new(File::create(scratch).writing(scratch)?);
        copy.write_all(self.header.as_bytes()).writing(scratch)?;
        for &Extent { offset, len } in live {
            let frame =
                self.read(Extent { offset: offset - FRAME_HEAD as u64, len: len + FRAME_HEAD as u32 })?;
            copy.write_all(&frame).writing(scratch)?;
        }
        copy.flush().and_then(|()| fs::rename(scratch, &self.path)).writing(&self.path)?;
        Ok(size)
    }
}

/// Returns where the sound frames end, or 0 if the header differs.
fn read_frames(
    mut input: impl BufRead,
    size: u64,
    header: &str,
    each: &mut impl FnMut(Extent, &[u8]),
) -> io::Result<u64> {
    let mut bytes = Vec::new();
    input.by_ref().take(header.len() as u64).read_to_end(&mut bytes)?;
    if bytes != header.as_bytes() {
        return Ok(0);
    }
    let mut end = header.len() as u64;
    while end + FRAME_HEAD as u64 <= size {
        let (mut len, mut checksum) = ([0; 4], [0; 8]);
        input.read_exact(&mut len)?;
        input.read_exact(&mut checksum)?;
        let extent = Extent { offset: end + FRAME_HEAD as u64, len: u32::from_le_bytes(len) };
        if extent.offset + u64::from(extent.len) > size {
            break;
        }
        bytes.resize(extent.len as usize, 0);
        input.read_exact(&mut bytes)?;
        if xxh3_64(&bytes) != u64::from_le_bytes(checksum) {
            break;
        }
        each(extent, &bytes);
        end = extent.offset + u64::from(extent.len);
    }
    Ok(end)
}

#[cfg(unix)]
fn read_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, bytes, offset)
}

#[cfg(windows)]
fn read_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    let read = std::os::windows::fs::FileExt::seek_read(file, bytes, offset)?;
    if read == bytes.len() { Ok(()) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
}
