//! A regular file that appears whole or not at all.
//!
//! It is written without a name, so the system removes it however the run ends, and no signal handler is
//! needed. It gets its name when it is complete.

use std::fs::{File, Metadata};
use std::io::{self, ErrorKind, Seek};
use std::path::{Path, PathBuf};

pub struct Draft {
    file: File,
    path: PathBuf,
    /// The file at `path`, if its folder is closed, so that only its contents can change.
    to_overwrite: Option<File>,
}

impl Draft {
    /// Starts the file that is to be at `path`, which is no link.
    pub fn new(path: PathBuf) -> io::Result<Self> {
        match tempfile::tempfile_in(folder_of(&path)) {
            Ok(file) => Ok(Self { file, path, to_overwrite: None }),
            Err(error) if is_refusal(&error) && path.exists() => {
                let to_overwrite = Some(File::options().write(true).open(&path)?);
                Ok(Self { file: tempfile::tempfile()?, path, to_overwrite })
            }
            // For a missing folder the library's message would name a temporary file.
            Err(error) => Err(folder_of(&path).metadata().err().unwrap_or(error)),
        }
    }

    pub fn writer(&self) -> io::Result<File> {
        self.file.try_clone()
    }

    /// Puts the file in its place. A program may be run by whoever may read it.
    pub fn publish(self, is_program: bool) -> io::Result<()> {
        if let Some(existing) = &self.to_overwrite {
            return self.overwrite(existing, is_program);
        }
        match self.replace(is_program) {
            // Such as another user's file in a sticky folder, or one that is mounted into a container.
            Err(error) if is_refusal(&error) && self.path.exists() => {
                self.overwrite(&File::options().write(true).open(&self.path)?, is_program)
            }
            result => result,
        }
    }

    fn replace(&self, is_program: bool) -> io::Result<()> {
        let previous = self.path.metadata().ok();
        let folder = folder_of(&self.path);
        let mut names = tempfile::Builder::new();
        names.prefix(".mc-").suffix(".tmp");

        set_permissions(&self.file, previous.as_ref(), is_program);
        let complete = match link(&self.file, &self.path) {
            Ok(()) => return Ok(()),
            // Only a rename replaces a file in one step, and that needs a name to start from.
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                names.make_in(folder, |name| link(&self.file, name))?.into_temp_path()
            }
            // This system cannot give a file its first name.
            Err(_) => {
                let copy = names.make_in(folder, |name| File::create_new(name))?;
                set_permissions(copy.as_file(), previous.as_ref(), is_program);
                self.copy_to(copy.as_file())?;
                copy.into_temp_path()
            }
        };
        Ok(complete.persist(&self.path)?)
    }

    fn overwrite(&self, existing: &File, is_program: bool) -> io::Result<()> {
        set_permissions(existing, Some(&existing.metadata()?), is_program);
        existing.set_len(0)?;
        self.copy_to(existing)
    }

    fn copy_to(&self, mut copy: &File) -> io::Result<()> {
        let mut contents = &self.file;
        contents.rewind()?;
        io::copy(&mut contents, &mut copy)?;
        Ok(())
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Whether the error says that a folder's entries may not change.
fn is_refusal(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem | ErrorKind::ResourceBusy
    )
}

#[cfg(target_os = "linux")]
fn link(file: &File, path: &Path) -> io::Result<()> {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, linkat};

    Ok(linkat(CWD, format!("/proc/self/fd/{}", file.as_raw_fd()), CWD, path, AtFlags::SYMLINK_FOLLOW)?)
}

#[cfg(not(target_os = "linux"))]
fn link(_: &File, _: &Path) -> io::Result<()> {
    Err(ErrorKind::Unsupported.into())
}

/// Lets the same people use `file` as the one that it replaces. Set-uid and set-gid were granted to other
/// contents, so they are dropped. Not every file system has permissions, so a failure is ignored.
#[cfg(unix)]
fn set_permissions(file: &File, previous: Option<&Metadata>, is_program: bool) {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};

    let mut mode = match previous {
        Some(previous) => {
            _ = fchown(file, None, Some(previous.gid()));
            previous.mode() & 0o777
        }
        None if is_program && let Ok(data) = file.metadata() => data.mode() & 0o777,
        None => return,
    };
    if is_program {
        mode |= (mode & 0o444) >> 2;
    }
    _ = file.set_permissions(PermissionsExt::from_mode(mode));
}

#[cfg(not(unix))]
fn set_permissions(_: &File, _: Option<&Metadata>, _: bool) {}
