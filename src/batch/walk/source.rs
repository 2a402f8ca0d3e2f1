//! How the pipeline reads a listing.

use std::borrow::Cow;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::MAIN_SEPARATOR;

use super::Listing;
use crate::batch::pipeline::{FileNo, Problem, Source};
use crate::sync::lock;
use crate::violation::Code;

/// Each takes a file handle, and macOS gives a program 256.
const ARCHIVES_AT_ONCE: usize = 128;

impl Source for Listing {
    fn count(&self) -> usize {
        self.places.len()
    }

    fn name(&self, file: FileNo) -> Cow<'_, str> {
        let path = self.path(file).into_os_string();
        path.into_string().unwrap_or_else(|path| path.to_string_lossy().into_owned()).into()
    }

    fn path_below_input(&self, file: FileNo) -> Cow<'_, str> {
        let text = self.found_file(file).below.to_string_lossy();
        let text = if MAIN_SEPARATOR == '/' { text } else { text.replace(MAIN_SEPARATOR, "/").into() };
        // A member has the path that it would have if its archive were unpacked where it lies.
        match (self.member(file), text.rsplit_once('/')) {
            (Some((_, member)), Some((folder, _))) => format!("{folder}/{}", member.name).into(),
            (Some((_, member)), None) => Cow::Borrowed(&member.name),
            (None, _) => text,
        }
    }

    fn size(&self, file: FileNo) -> u64 {
        self.member(file).map_or(self.found_file(file).size, |(_, member)| member.size)
    }

    fn packed_size(&self, file: FileNo) -> Option<u64> {
        self.member(file)?.1.packed_size()
    }

    fn version(&self, file: FileNo) -> Option<u64> {
        let found = self.found_file(file);
        match self.member(file) {
            Some((_, member)) => member.version(found.key, found.stamp),
            None => found.obstacle.is_none().then(|| found.version()),
        }
    }

    fn reading_order(&self) -> Vec<u32> {
        let mut order: Vec<_> = (0..self.count() as u32).collect();
        let file_on_disk = |file: &u32| self.places[*file as usize].file;
        for members in order.chunk_by_mut(|a, b| file_on_disk(a) == file_on_disk(b)) {
            members
                .sort_by_cached_key(|&file| self.member(file as FileNo).map(|(_, member)| member.offset()));
        }
        order
    }

    fn begin_wave(&self, files: &[FileNo]) -> usize {
        let file_on_disk = |file: &FileNo| self.places[*file].file;
        let (mut taken, mut in_use) = (0, Vec::new());
        for group in files.chunk_by(|a, b| file_on_disk(a) == file_on_disk(b)) {
            let number = file_on_disk(&group[0]);
            if let Some(archive) = self.archives.get(&number) {
                if in_use.len() == ARCHIVES_AT_ONCE {
                    break;
                }
                archive.expect(group.iter().filter_map(|&file| Some(self.member(file)?.1)));
                in_use.push(number);
            }
            taken += group.len();
        }
        let mut earlier = lock(&self.in_use);
        earlier
            .iter()
            .filter(|number| !in_use.contains(number))
            .for_each(|number| self.archives[number].close());
        *earlier = in_use;
        taken
    }

    fn open(&self, file: FileNo) -> Result<Box<dyn BufRead + '_>, Problem> {
        if let Some((archive, member)) = self.member(file) {
            return archive.open(member);
        }
        let found = self.found_file(file);
        if let Some(obstacle) = &found.obstacle {
            return Err(Problem::new(Code::Unreadable, &obstacle.message));
        }
        let bytes = File::open(self.inputs[self.input_of(file)].path_on_disk(&found.below))?;
        // Its known size spares the read that would find the end.
        Ok(Box::new(BufReader::with_capacity(found.size.clamp(2, 1 << 18) as usize, bytes.take(found.size))))
    }
}
