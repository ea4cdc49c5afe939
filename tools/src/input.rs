//! Reading an input: whole, or its start first so that a large image can be streamed.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::time::SystemTime;

use mc_core::Source;

use crate::descriptor;
use crate::failure::{Failure, Result};

/// `path`, unless it stands for standard input or output.
pub fn named(path: Option<&Path>) -> Option<&Path> {
    path.filter(|path| *path != Path::new("-"))
}

enum Reader<'r> {
    File(File),
    Stream(Box<dyn Read + 'r>),
}

pub struct Input<'r> {
    pub name: String,
    /// What has been read.
    pub bytes: Vec<u8>,
    reader: Reader<'r>,
    /// The [`version`] of a regular file when it was opened.
    opened_version: Option<(u64, SystemTime)>,
    /// How many bytes have been read in all.
    position: u64,
}

impl<'r> Input<'r> {
    /// Opens a file, or standard input for `-` and `None`.
    pub fn open(path: Option<&Path>) -> Result<Self> {
        let (name, file) = match named(path) {
            Some(path) => (path.to_string_lossy(), File::open(path)),
            None => ("<stdin>".into(), descriptor::duplicate(io::stdin())),
        };
        let file = file.map_err(|error| unreadable(&name, error))?;
        Ok(Self {
            name: name.into_owned(),
            bytes: Vec::new(),
            opened_version: version(&file),
            reader: Reader::File(file),
            position: 0,
        })
    }

    pub fn new(name: &str, reader: impl Read + 'r) -> Self {
        let reader = Reader::Stream(Box::new(reader));
        Self { name: name.to_owned(), bytes: Vec::new(), reader, opened_version: None, position: 0 }
    }

    /// Reads until [`Self::bytes`] has `size` bytes. Returns whether the input may have more.
    pub fn fill(&mut self, size: usize) -> Result<bool> {
        let wanted = size.saturating_sub(self.bytes.len()) as u64;
        let read = self.read(wanted).map_err(|error| unreadable(&self.name, error))?;
        // A pager can hold a run for hours between two parts of an image, which must still belong together.
        if let Reader::File(file) = &self.reader
            && self.position != 0
            && version(file) != self.opened_version
        {
            return Err(Failure::of(&self.name, "the file changed while it was being read"));
        }
        self.position += read;
        Ok(read == wanted)
    }

    fn read(&mut self, wanted: u64) -> io::Result<u64> {
        let left = self.opened_version.map_or(0, |(size, _)| size.saturating_sub(self.position));
        self.bytes.try_reserve_exact(left.min(wanted) as usize)?;
        let read = match &mut self.reader {
            Reader::File(file) => file.take(wanted).read_to_end(&mut self.bytes)?,
            Reader::Stream(stream) => stream.take(wanted).read_to_end(&mut self.bytes)?,
        };
        Ok(read as u64)
    }

    pub fn into_source(mut self) -> Result<Source> {
        self.fill(usize::MAX)?;
        source(&self.name, self.bytes)
    }
}

/// What tells one state of a regular file from another: its size, and when it was last written.
fn version(file: &File) -> Option<(u64, SystemTime)> {
    let data = file.metadata().ok().filter(|data| data.is_file())?;
    Some((data.len(), data.modified().ok()?))
}

fn unreadable(name: &str, error: io::Error) -> Failure {
    Failure::Input(format!("cannot read {name}: {error}"))
}

/// `bytes` as text, in whichever way it was saved.
pub fn source(name: &str, bytes: Vec<u8>) -> Result<Source> {
    Source::from_bytes(name, bytes).map_err(|error| Failure::of(name, error))
}
