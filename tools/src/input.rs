//! Reading an input: whole, or its start first so that a large image can be streamed.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;

use mc_core::Source;
use memmap2::Mmap;

use crate::failure::{Failure, Result};

/// `path`, unless it stands for standard input or output.
pub fn named(path: Option<&Path>) -> Option<&Path> {
    path.filter(|path| *path != Path::new("-"))
}

pub struct Input<'r> {
    pub name: String,
    /// What has been read.
    pub bytes: Vec<u8>,
    reader: Box<dyn Read + Sync + 'r>,
    /// How much is left to read, if the file knows.
    left: u64,
}

impl<'r> Input<'r> {
    /// Opens a file, or standard input for `-` and `None`.
    pub fn open(path: Option<&Path>) -> Result<Self> {
        let Some(path) = named(path) else { return Ok(Self::new("<stdin>", io::stdin())) };
        let name = path.to_string_lossy();
        let file = File::open(path).map_err(|error| unreadable(&name, error))?;
        Ok(Self { left: file.metadata().map_or(0, |data| data.len()), ..Self::new(&name, file) })
    }

    pub fn new(name: &str, reader: impl Read + Sync + 'r) -> Self {
        Self { name: name.to_owned(), bytes: Vec::new(), reader: Box::new(reader), left: 0 }
    }

    /// Reads until [`Self::bytes`] has `size` bytes. Returns whether the input may have more.
    pub fn fill(&mut self, size: usize) -> Result<bool> {
        let wanted = size.saturating_sub(self.bytes.len()) as u64;
        let room = self.bytes.try_reserve_exact(self.left.min(wanted) as usize).map_err(io::Error::from);
        let read = room.and_then(|()| self.reader.by_ref().take(wanted).read_to_end(&mut self.bytes));
        let read = read.map_err(|error| unreadable(&self.name, error))? as u64;
        self.left = self.left.saturating_sub(read);
        Ok(read == wanted)
    }

    pub fn into_source(mut self) -> Result<Source> {
        self.fill(usize::MAX)?;
        source(&self.name, self.bytes)
    }
}

/// The file at `path` without a copy, if it is a regular one with a size in `sizes`.
#[expect(unsafe_code, reason = "reading instead adds 6% to a listing of libc, and 15% to one of BRIG")]
pub fn mapped(path: &Path, sizes: Range<u64>) -> Option<Mmap> {
    path.metadata().ok().filter(|data| data.is_file() && sizes.contains(&data.len()))?;
    // SAFETY: the bytes must not change while they are mapped. The tools never write to an input, as an output
    // is always a new file. Like other linkers and disassemblers, they cannot keep another program from it.
    unsafe { Mmap::map(&File::open(path).ok()?) }.ok()
}

fn unreadable(name: &str, error: io::Error) -> Failure {
    Failure::Input(format!("cannot read {name}: {error}"))
}

/// `bytes` as text, in whichever way it was saved.
pub fn source(name: &str, bytes: Vec<u8>) -> Result<Source> {
    Source::from_bytes(name, bytes).map_err(|error| Failure::of(name, error))
}
