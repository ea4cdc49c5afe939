//! A quicker way to the lines of many words than decoding and printing each.

use mc_core::TextBuf;

pub use super::listing::{Page, Shortcut};

pub trait WordLines {
    /// Appends the line of the word at `address` in `page`. Its last byte is a line end, if it is whole, or else spare.
    fn push(&mut self, word: &[u8; 4], page: &Page, address: u64, text: &mut TextBuf) -> Written;
}

/// What [`WordLines`] wrote of a line.
pub enum Written {
    Whole,
    /// All but this address, which it branches to or calls.
    Branch(u64),
    /// Only the address and the bytes.
    Columns,
}
