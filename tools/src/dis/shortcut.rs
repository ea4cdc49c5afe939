//! A quicker way to the lines of many words than decoding and printing each.

use mc_core::TextBuf;

pub use super::listing::Page;

/// Words that are still to be listed. They lie in one page.
pub struct Run<'a> {
    pub page: Page,
    pub address: u64,
    pub words: &'a [[u8; 4]],
}

pub trait Shortcut {
    /// Appends the lines of some words, and takes those off the start of `run`. The last line has no line end.
    fn push(&mut self, run: &mut Run<'_>, text: &mut TextBuf) -> Written;
}

/// What a [`Shortcut`] wrote of its last line.
pub enum Written {
    /// There was none. It will do better when it is asked again.
    Nothing,
    /// Only the address and the bytes.
    Columns,
    Plain,
    /// All but this address, which it branches to or calls.
    Branch(u64),
}
