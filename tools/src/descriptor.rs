//! Files that are open already: the standard streams, and paths such as `/dev/fd/3`.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

/// A standard stream as a file, without a buffer.
#[cfg(not(windows))]
pub fn duplicate(stream: impl std::os::fd::AsFd) -> io::Result<File> {
    Ok(stream.as_fd().try_clone_to_owned()?.into())
}

/// A standard stream as a file, without a buffer.
#[cfg(windows)]
pub fn duplicate(stream: impl std::os::windows::io::AsHandle) -> io::Result<File> {
    Ok(stream.as_handle().try_clone_to_owned()?.into())
}

/// The folder of `path`, if that lists the descriptors of a process.
fn table_of(path: &Path) -> Option<PathBuf> {
    let folder = std::path::absolute(path).ok()?.parent()?.canonicalize().ok()?;
    let is_table = folder == Path::new("/dev/fd") || (folder.starts_with("/proc") && folder.ends_with("fd"));
    is_table.then_some(folder)
}

fn number_of(path: &Path) -> Option<i32> {
    path.file_name()?.to_str()?.parse().ok()
}

pub fn is_path_of_one(path: &Path) -> bool {
    number_of(path).is_some() && table_of(path).is_some()
}

/// Opens the descriptor that `path` names for writing. `None` if it names none.
pub fn open(path: &Path) -> Option<io::Result<File>> {
    let number = number_of(path)?;
    let table = table_of(path)?;
    let is_own = Path::new("/proc/self").canonicalize().is_ok_and(|process| table.starts_with(process));
    // On Linux, opening the path makes a new position in the file, which the descriptor's other users would
    // not follow. Elsewhere it makes a duplicate.
    Some(match number {
        1 if is_own => duplicate(io::stdout()),
        2 if is_own => duplicate(io::stderr()),
        _ if is_own && let Some(file) = duplicate_by_number(number) => Ok(file),
        _ => File::options().append(true).open(path),
    })
}

/// `None` also where the kernel is older than 5.6, or a sandbox forbids the call.
#[cfg(target_os = "linux")]
fn duplicate_by_number(number: i32) -> Option<File> {
    use std::os::fd::AsRawFd;

    use rustix::process::{PidfdFlags, PidfdGetfdFlags, getpid, pidfd_getfd, pidfd_open};

    let process = pidfd_open(getpid(), PidfdFlags::empty()).ok()?;
    if process.as_raw_fd() == number {
        // The number was free, so no such descriptor is open.
        return None;
    }
    pidfd_getfd(process, number, PidfdGetfdFlags::empty()).ok().map(File::from)
}

#[cfg(not(target_os = "linux"))]
fn duplicate_by_number(_: i32) -> Option<File> {
    None
}
