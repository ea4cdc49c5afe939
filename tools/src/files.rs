//! Reading the input, and writing an output that appears whole or not at all.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use mc_core::{Source, TextBuf};

use crate::failure::{Failure, Result};

/// Large enough to make system calls cheap, and small enough to stay in the cache.
const FLUSH_SIZE: usize = 128 << 10;

fn named(path: Option<&Path>) -> Option<&Path> {
    path.filter(|path| *path != Path::new("-"))
}

pub struct Input {
    pub name: String,
    pub bytes: Vec<u8>,
}

impl Input {
    /// Reads a file, or standard input for `-` and `None`.
    pub fn read(path: Option<&Path>) -> Result<Self> {
        let name = named(path).map_or("<stdin>".into(), |path| path.to_string_lossy().into_owned());
        let mut bytes = Vec::new();
        let read = match named(path) {
            Some(path) => File::open(path).and_then(|mut file| file.read_to_end(&mut bytes)),
            None => io::stdin().read_to_end(&mut bytes),
        };
        read.map_err(|error| Failure::Input(format!("cannot read {name}: {error}")))?;
        Ok(Self { name, bytes })
    }

    pub fn into_source(self) -> Result<Source> {
        Source::from_bytes(&self.name, self.bytes)
            .map_err(|error| Failure::Input(format!("{}: {error}", self.name)))
    }
}

/// Where the result goes. A file is written under another name, and takes its own in [`Self::commit`].
pub struct Output {
    /// Text that is not written yet.
    pub text: TextBuf,
    sink: Box<dyn Write>,
    /// The temporary file and the final one.
    rename: Option<(PathBuf, PathBuf)>,
}

impl Output {
    /// Refuses an output that is the input.
    pub fn check_distinct(path: Option<&Path>, input: Option<&Path>) -> Result {
        let real = |path| named(path).and_then(|path| path.canonicalize().ok()).filter(|path| path.is_file());
        match real(path) {
            Some(path) if real(input).as_ref() == Some(&path) => Err(Failure::Usage(format!(
                "the output {} is also the input; give -o another name",
                path.display()
            ))),
            _ => Ok(()),
        }
    }

    /// Opens a file, or standard output for `-` and `None`.
    pub fn create(path: Option<&Path>) -> Result<Self> {
        let text = TextBuf::new();
        let Some(path) = named(path) else {
            return Ok(Self { text, sink: Box::new(io::stdout()), rename: None });
        };
        let cannot = |error: io::Error| {
            Failure::Write(io::Error::new(error.kind(), format!("{}: {error}", path.display())))
        };
        let existing = path.metadata().ok();
        if existing.as_ref().is_some_and(|data| !data.is_file()) {
            // A device or a pipe cannot be replaced.
            return Ok(Self { text, sink: Box::new(File::create(path).map_err(cannot)?), rename: None });
        }
        // Through a link, the file that it points at is replaced, and not the link.
        let path = existing.as_ref().and_then(|_| path.canonicalize().ok()).unwrap_or(path.to_owned());
        let mut attempts = (0..100).map(|attempt| {
            let temporary = path.with_file_name(format!(".mc-{}-{attempt}.tmp", std::process::id()));
            File::create_new(&temporary).map(|file| (file, temporary))
        });
        let created = attempts
            .find(|result| !matches!(result, Err(error) if error.kind() == io::ErrorKind::AlreadyExists));
        let (file, temporary) =
            created.unwrap_or(Err(io::ErrorKind::AlreadyExists.into())).map_err(cannot)?;
        // Not every file system has permissions, and the contents matter more.
        _ = existing.map(|data| file.set_permissions(data.permissions()));
        Ok(Self { text, sink: Box::new(file), rename: Some((temporary, path)) })
    }

    /// Writes the pending text if there is much of it. Call it after each line.
    #[inline]
    pub fn flush_if_full(&mut self) -> Result {
        if self.text.len() < FLUSH_SIZE { Ok(()) } else { self.write(&[]) }
    }

    /// Writes the pending text, and then `bytes`.
    pub fn write(&mut self, bytes: &[u8]) -> Result {
        let written = self.sink.write_all(self.text.as_bytes()).and_then(|()| self.sink.write_all(bytes));
        self.text.clear();
        written.and_then(|()| self.sink.flush()).map_err(Failure::Write)
    }

    pub fn commit(mut self) -> Result {
        self.write(&[])?;
        self.sink = Box::new(io::sink());
        if let Some((temporary, path)) = &self.rename {
            std::fs::rename(temporary, path).map_err(Failure::Write)?;
            self.rename = None;
        }
        Ok(())
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        // The run has failed already, and that is the error to report.
        _ = self.rename.as_ref().map(|(temporary, _)| std::fs::remove_file(temporary));
    }
}
