//! Headers can point at the same bytes again and again, so that a small file stands for an enormous one.
//! Bounding the sum here keeps all later work in proportion to the file.

use super::ReadError;

/// How many more bytes the headers of a file may refer to.
pub(super) struct Allowance {
    left: usize,
    complaint: &'static str,
}

impl Allowance {
    /// For sections or segments. Those of a sound file overlap little, if at all.
    pub fn for_contents(file: &[u8]) -> Self {
        Self {
            left: file.len().saturating_mul(2),
            complaint: "its sections or segments overlap, and add up to more than twice its size",
        }
    }

    /// For names. A linker stores equal names, and equal ends of names, only once.
    pub fn for_names(file: &[u8]) -> Self {
        Self {
            left: file.len().saturating_mul(8).saturating_add(16 << 20),
            complaint: "its names overlap, and add up to more than 16 MiB and 8 times its size",
        }
    }

    /// Counts `bytes`, and hands them back.
    pub fn take<'a>(&mut self, bytes: &'a [u8]) -> Result<&'a [u8], ReadError> {
        self.left = self.left.checked_sub(bytes.len()).ok_or_else(|| ReadError(self.complaint.into()))?;
        Ok(bytes)
    }
}
