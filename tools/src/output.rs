//! Writing an output that appears whole or not at all.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use mc_core::TextBuf;

use crate::failure::{Failure, Result};
use crate::input::named;
use crate::space::Space;

/// Large enough to make system calls cheap, and small enough to stay in the cache. Writes of
/// exactly this size let the kernel fill large pages.
pub const CHUNK: usize = 128 << 10;

type Sink = Box<dyn FnMut(&[u8]) -> io::Result<()>>;

/// Where the result goes. A file is written under another name, and takes its own in [`Self::commit`].
pub struct Output {
    /// Text that is not written yet.
    pub text: TextBuf,
    /// How many threads may work on this output; 0 for one on each core.
    pub threads: usize,
    /// Whoever may read the file may also run it.
    pub is_program: bool,
    sink: Sink,
    /// The temporary file and the final one.
    rename: Option<(PathBuf, PathBuf)>,
    space: Option<Space>,
}

impl Output {
    /// Refuses an output that is one of the inputs.
    pub fn check_distinct<'p>(paths: impl IntoIterator<Item = &'p Path>, inputs: &[PathBuf]) -> Result {
        let real = |path: &Path| named(Some(path))?.canonicalize().ok().filter(|path| path.is_file());
        let existing: HashSet<PathBuf> = paths.into_iter().filter_map(real).collect();
        let mut inputs = inputs.iter().filter(|_| !existing.is_empty()).filter_map(|input| real(input));
        inputs.find(|input| existing.contains(input)).map_or(Ok(()), |path| {
            Err(Failure::Usage(format!(
                "the output {} is also an input; give it another name",
                path.display()
            )))
        })
    }

    pub fn new(sink: impl FnMut(&[u8]) -> io::Result<()> + 'static) -> Self {
        Self {
            text: TextBuf::new(),
            threads: 1,
            is_program: false,
            sink: Box::new(sink),
            rename: None,
            space: None,
        }
    }

    fn to(mut writer: impl Write + 'static) -> Self {
        Self::new(move |bytes| writer.write_all(bytes).and_then(|()| writer.flush()))
    }

    fn to_file(file: File) -> Self {
        let file = Rc::new(file);
        let space = Some(Space::new(Rc::clone(&file)));
        let mut output = Self::new(move |bytes| (&*file).write_all(bytes));
        output.space = space;
        output
    }

    fn to_stdout() -> Self {
        // The standard library's handle would cut each chunk in two at its last line end.
        #[cfg(unix)]
        if let Ok(descriptor) = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned() {
            return Self::to_file(File::from(descriptor));
        }
        Self::to(io::stdout())
    }

    /// Opens a file, or standard output for `-` and `None`.
    pub fn create(path: Option<&Path>) -> Result<Self> {
        let Some(path) = named(path) else { return Ok(Self::to_stdout()) };
        let cannot = |error| Failure::unwritable(path, error);
        let existing = path.metadata().ok();
        if existing.as_ref().is_some_and(|data| !data.is_file()) {
            // A device or a pipe cannot be replaced.
            return Ok(Self::to(File::create(path).map_err(cannot)?));
        }
        // Through a link, the file that it points at is replaced, and not the link.
        let real = existing.as_ref().and_then(|_| path.canonicalize().ok()).unwrap_or(path.to_owned());
        let mut attempts = (0..10_000).map(|attempt| {
            let temporary = real.with_file_name(format!(".mc-{}-{attempt}.tmp", std::process::id()));
            File::create_new(&temporary).map(|file| (file, temporary))
        });
        let created = attempts
            .find(|result| !matches!(result, Err(error) if error.kind() == io::ErrorKind::AlreadyExists));
        let (file, temporary) =
            created.unwrap_or(Err(io::ErrorKind::AlreadyExists.into())).map_err(cannot)?;
        // Not every file system has permissions, and the contents matter more.
        _ = existing.map(|data| file.set_permissions(data.permissions()));
        let mut output = Self::to_file(file);
        output.rename = Some((temporary, real));
        Ok(output)
    }

    /// Says that at least that many bytes are still to come.
    #[inline]
    pub fn expect(&mut self, bytes: usize) {
        self.space.iter_mut().for_each(|space| space.reserve(bytes));
    }

    /// Writes the pending text if there is much of it. Call it after each line.
    #[inline]
    pub fn flush_if_full(&mut self) -> Result {
        if self.text.len() < CHUNK { Ok(()) } else { self.write_chunks() }
    }

    #[cold]
    fn write_chunks(&mut self) -> Result {
        let (chunks, rest) = self.text.as_bytes().split_at(self.text.len() / CHUNK * CHUNK);
        let (written, rest) = ((self.sink)(chunks), rest.to_vec());
        self.space.iter_mut().for_each(|space| space.spend(chunks.len()));
        self.text.clear();
        self.text.push_bytes(&rest);
        written.map_err(Failure::Write)
    }

    /// Writes the pending text, and then `bytes`.
    pub fn write(&mut self, bytes: &[u8]) -> Result {
        let pieces = [self.text.as_bytes(), bytes];
        let written = pieces.into_iter().filter(|piece| !piece.is_empty()).try_for_each(&mut self.sink);
        self.text.clear();
        written.map_err(Failure::Write)
    }

    pub fn commit(mut self) -> Result {
        self.write(&[])?;
        // This closes the file, which some systems need before they rename it.
        self.sink = Box::new(|_| Ok(()));
        self.space = None;
        if let Some((temporary, path)) = &self.rename {
            #[cfg(unix)]
            if self.is_program
                && let Ok(data) = temporary.metadata()
            {
                use std::os::unix::fs::PermissionsExt;
                let mode = data.permissions().mode();
                _ = std::fs::set_permissions(
                    temporary,
                    PermissionsExt::from_mode(mode | (mode & 0o444) >> 2),
                );
            }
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
