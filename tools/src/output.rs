//! Writing an output that appears whole or not at all.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use mc_core::TextBuf;

use crate::descriptor;
use crate::draft::Draft;
use crate::failure::{Failure, Result};
use crate::input::named;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// Large enough to make system calls cheap, and small enough to stay in the cache. Writes of
/// exactly this size let the kernel fill large pages.
pub const CHUNK: usize = 128 << 10;

type Sink = Box<dyn FnMut(&[u8]) -> io::Result<()>>;

/// Where the result goes. A regular file does not change before [`Self::commit`].
pub struct Output {
    /// Text that is not written yet.
    pub text: TextBuf,
    /// How many threads may work on this output; 0 for one on each core.
    pub threads: usize,
    /// Whoever may read the file may also run it.
    pub is_program: bool,
    /// Whether the work goes on after a pipe's reader has left, because it may still find an error.
    pub outlasts_reader: bool,
    sink: Sink,
    /// The file that is being made, and its name for messages.
    draft: Option<(Draft, PathBuf)>,
}

impl Output {
    pub fn new(sink: impl FnMut(&[u8]) -> io::Result<()> + 'static) -> Self {
        Self {
            text: TextBuf::new(),
            threads: 1,
            is_program: false,
            outlasts_reader: false,
            sink: Box::new(sink),
            draft: None,
        }
    }

    fn to(mut writer: impl Write + 'static) -> Self {
        Self::new(move |bytes| writer.write_all(bytes).and_then(|()| writer.flush()))
    }

    /// Opens a file, or standard output for `-` and `None`.
    pub fn create(path: Option<&Path>) -> Result<Self> {
        match named(path) {
            Some(path) => Self::at(path).map_err(|error| Failure::unwritable(path, error)),
            // Only the standard library's handle converts text for a console.
            None if cfg!(windows) => Ok(Self::to(io::stdout())),
            // That handle would cut each chunk in two at its last line end.
            None => descriptor::duplicate(io::stdout()).map(Self::to).map_err(Failure::Write),
        }
    }

    fn at(path: &Path) -> io::Result<Self> {
        let target = follow_links(path)?;
        if let Some(file) = descriptor::open(&target) {
            return file.map(Self::to);
        }
        if target.metadata().is_ok_and(|data| !data.is_file()) {
            // A device or a pipe cannot be replaced.
            return File::options().write(true).open(target).map(Self::to);
        }
        let draft = Draft::new(target)?;
        let mut output = Self::to(draft.writer()?);
        output.draft = Some((draft, path.to_owned()));
        Ok(output)
    }

    /// Writes the pending text if there is much of it. Call it after each line.
    #[inline]
    pub fn flush_if_full(&mut self) -> Result {
        if self.text.len() < CHUNK { Ok(()) } else { self.write_chunks() }
    }

    #[cold]
    fn write_chunks(&mut self) -> Result {
        let (chunks, rest) = self.text.as_bytes().split_at(self.text.len() / CHUNK * CHUNK);
        let written = (self.sink)(chunks);
        let rest = rest.to_vec();
        self.text.clear();
        self.text.push_bytes(&rest);
        self.judge(written)
    }

    /// Writes the pending text, and then `bytes`.
    pub fn write(&mut self, bytes: &[u8]) -> Result {
        let pieces = [self.text.as_bytes(), bytes];
        let written = pieces.into_iter().filter(|piece| !piece.is_empty()).try_for_each(&mut self.sink);
        self.text.clear();
        self.judge(written)
    }

    fn judge(&self, written: io::Result<()>) -> Result {
        match written {
            Err(error) if error.kind() == ErrorKind::BrokenPipe && self.outlasts_reader => Ok(()),
            _ => written.map_err(Failure::Write),
        }
    }

    pub fn commit(mut self) -> Result {
        self.write(&[])?;
        let Some((draft, name)) = self.draft else { return Ok(()) };
        draft.publish(self.is_program).map_err(|error| Failure::unwritable(&name, error))
    }
}

/// The path that a write to `path` reaches, which need not exist. Links stay links that way.
/// A descriptor's path is not followed, since the name that it shows is not the open file.
pub fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        match path.read_link() {
            Ok(target) if !descriptor::is_path_of_one(&path) => path.set_file_name(target),
            _ => return Ok(path),
        }
    }
    Err(io::Error::other("too many levels of symbolic links"))
}
