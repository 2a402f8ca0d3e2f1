//! Lays out a zip whose members are compressed already.
//!
//! The zip crates keep 130 bytes or more of each member in memory until the end, and a million hands make
//! one and a half million members. So the directory is gathered in a file here. The records are those of
//! PKWARE's APPNOTE, sections 4.3.7 to 4.3.16.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, Write};

use super::earlier::MembersHasher;

const BUFFER_BYTES: usize = 256 << 10;
/// Made on Unix, by version 4.5 of the format. `unzip` would take names from MS-DOS for code page 437.
const MADE_BY: u16 = 3 << 8 | VERSION_FOR_ZIP64;
const VERSION_FOR_DEFLATE: u16 = 20;
const VERSION_FOR_ZIP64: u16 = 45;
const NAME_IS_UTF8: u16 = 1 << 11;
const DEFLATED: u16 = 8;
/// Noon of 1 January 1980, the format's first day. A true time would make each run's bytes differ.
const TIME_AND_DATE: u32 = (1 << 5 | 1) << 16 | 12 << 11;
const ORDINARY_FILE: u32 = 0o100644 << 16;
/// Stands in a field of 32 bits for a number that is in the zip64 field.
const IN_ZIP64: u32 = u32::MAX;

/// What the zip must say of a member's bytes.
#[derive(Clone, Copy)]
pub struct Measures {
    pub checksum: u32,
    pub size: u64,
    pub packed_size: u64,
}

pub struct ZipWriter<W: Write> {
    out: BufWriter<W>,
    offset: u64,
    members: u64,
    directory: BufWriter<File>,
    hasher: MembersHasher,
    record: Record,
}

/// Little-endian numbers and bytes, one after the other.
#[derive(Default)]
struct Record(Vec<u8>);

impl Record {
    fn start(&mut self, signature: &[u8]) -> &mut Self {
        self.0.clear();
        self.bytes(signature)
    }

    fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.extend_from_slice(bytes);
        self
    }

    fn u16(&mut self, number: u16) -> &mut Self {
        self.bytes(&number.to_le_bytes())
    }

    fn u32(&mut self, number: u32) -> &mut Self {
        self.bytes(&number.to_le_bytes())
    }

    fn u64(&mut self, number: u64) -> &mut Self {
        self.bytes(&number.to_le_bytes())
    }

    /// The fields that a member's own header shares with its record in the directory.
    fn description(&mut self, name: &str, measures: Measures, zip64_field: &[u8]) -> &mut Self {
        let (version, packed_size, size) = match zip64_field {
            [] => (VERSION_FOR_DEFLATE, measures.packed_size as u32, measures.size as u32),
            _ => (VERSION_FOR_ZIP64, IN_ZIP64, IN_ZIP64),
        };
        self.u16(version).u16(NAME_IS_UTF8).u16(DEFLATED).u32(TIME_AND_DATE);
        self.u32(measures.checksum).u32(packed_size).u32(size);
        self.u16(name.len() as u16).u16(zip64_field.len() as u16)
    }
}

/// The extra field that holds these numbers, or nothing if all fit their own fields.
fn zip64_field(numbers: &[u64]) -> Vec<u8> {
    let mut field = Record::default();
    if numbers.iter().any(|&number| number >= u64::from(IN_ZIP64)) {
        field.u16(1).u16(size_of_val(numbers) as u16);
        numbers.iter().for_each(|&number| _ = field.u64(number));
    }
    field.0
}

impl<W: Write> ZipWriter<W> {
    /// `scratch` is an empty file.
    pub fn new(out: W, scratch: File) -> Self {
        Self {
            out: BufWriter::with_capacity(BUFFER_BYTES, out),
            offset: 0,
            members: 0,
            directory: BufWriter::with_capacity(BUFFER_BYTES, scratch),
            hasher: MembersHasher::default(),
            record: Record::default(),
        }
    }

    /// `write` must write the member's deflated bytes.
    pub fn add(
        &mut self,
        name: &str,
        measures: Measures,
        write: impl FnOnce(&mut BufWriter<W>) -> io::Result<()>,
    ) -> io::Result<()> {
        let extra = zip64_field(&[measures.size, measures.packed_size, self.offset]);
        let offset = if extra.is_empty() { self.offset as u32 } else { IN_ZIP64 };
        let listed = self.record.start(b"PK\x01\x02").u16(MADE_BY).description(name, measures, &extra);
        // It has no comment, lies on the first disk, and is not said to be text.
        listed.u16(0).u16(0).u16(0).u32(ORDINARY_FILE).u32(offset).bytes(name.as_bytes()).bytes(&extra);
        self.directory.write_all(&listed.0)?;
        self.hasher.add(name.as_bytes(), measures.checksum);

        let extra = zip64_field(&[measures.size, measures.packed_size]);
        let header = self.record.start(b"PK\x03\x04").description(name, measures, &extra);
        self.out.write_all(&header.bytes(name.as_bytes()).bytes(&extra).0)?;
        self.offset += header.0.len() as u64 + measures.packed_size;
        self.members += 1;
        write(&mut self.out)
    }

    pub fn finish(mut self) -> io::Result<()> {
        let size = copy_all(self.directory.into_inner()?, &mut self.out)?;
        let (end, offset, members) = (self.record.start(b""), self.offset, self.members);
        if members >= u64::from(u16::MAX) || offset.max(size) >= u64::from(IN_ZIP64) {
            // The length of the rest of this record, and two zeros for the numbers of disks.
            end.bytes(b"PK\x06\x06").u64(44).u16(MADE_BY).u16(VERSION_FOR_ZIP64).u32(0).u32(0);
            end.u64(members).u64(members).u64(size).u64(offset);
            // That record's disk and offset, and the number of disks.
            end.bytes(b"PK\x06\x07").u32(0).u64(offset + size).u32(1);
        }
        let members = members.try_into().unwrap_or(u16::MAX);
        let [size, offset] = [size, offset].map(|number| number.try_into().unwrap_or(IN_ZIP64));
        let comment = self.hasher.comment();
        end.bytes(b"PK\x05\x06").u16(0).u16(0).u16(members).u16(members).u32(size).u32(offset);
        self.out.write_all(&end.u16(comment.len() as u16).bytes(comment.as_bytes()).0)?;
        self.out.flush()
    }
}

/// Copies a scratch file from its start, and returns its length.
pub fn copy_all(mut scratch: impl Read + Seek, out: &mut impl Write) -> io::Result<u64> {
    scratch.rewind()?;
    io::copy(&mut scratch, out)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_library_reads_more_members_and_larger_ones_than_fit_the_old_fields() {
        let (mut bytes, large) = (Vec::new(), 5 << 30);
        let mut writer = ZipWriter::new(&mut bytes, tempfile::tempfile().unwrap());
        for number in 0..70_000 {
            // These two bytes are an empty file, deflated.
            let measures =
                Measures { checksum: 0, size: if number == 1 { large } else { 0 }, packed_size: 2 };
            writer.add(&format!("牌/{number}"), measures, |out| out.write_all(&[3, 0])).unwrap();
        }
        writer.finish().unwrap();

        let mut archive = zip::ZipArchive::new(io::Cursor::new(bytes)).unwrap();
        assert_eq!(archive.len(), 70_000);
        assert_eq!(archive.by_name("牌/1").unwrap().size(), large);
        assert_eq!(io::read_to_string(archive.by_name("牌/69999").unwrap()).unwrap(), "");
    }
}
