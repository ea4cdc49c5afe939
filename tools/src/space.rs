//! Reserving disk space ahead of a long output. On ext4, writes then take a quarter less time.

use std::fs::File;
use std::rc::Rc;

/// Less than this does not repay the system calls.
const LEAST: usize = 1 << 20;
/// A run that is killed leaves no more than this unused.
const MOST: usize = 16 << 20;

pub struct Space {
    file: Rc<File>,
    /// How much of the last reservation is not written yet.
    left: usize,
}

impl Space {
    pub fn new(file: Rc<File>) -> Self {
        Self { file, left: 0 }
    }

    /// The bytes must follow, since what lies unused past the end of a file is not given back.
    #[inline]
    pub fn reserve(&mut self, bytes: usize) {
        if self.left == 0 && bytes >= LEAST {
            self.left = allocate(&self.file, bytes.min(MOST)).unwrap_or(usize::MAX);
        }
    }

    pub fn spend(&mut self, bytes: usize) {
        self.left = self.left.saturating_sub(bytes);
    }
}

/// Other file systems gain nothing, or stop compressing. A full disk is left for the write to report.
#[cfg(target_os = "linux")]
fn allocate(file: &File, bytes: usize) -> Option<usize> {
    use rustix::fs::{FallocateFlags, fallocate, fstatfs};
    const EXT4: u16 = 0xef53;
    fstatfs(file).ok().filter(|system| system.f_type == EXT4.into())?;
    fallocate(file, FallocateFlags::KEEP_SIZE, file.metadata().ok()?.len(), bytes as u64).ok()?;
    Some(bytes)
}

#[cfg(not(target_os = "linux"))]
fn allocate(_: &File, _: usize) -> Option<usize> {
    None
}
