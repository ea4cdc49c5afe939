//! What the parts of an instruction's text are, for callers that colour or link them.

use core::ops::Range;

/// What a part of printed text is. The text between pieces is punctuation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PieceKind {
    /// The name of an instruction or directive, with its suffixes.
    Mnemonic,
    /// A register.
    Register,
    /// An immediate or an offset.
    Number,
    /// Where a branch leads, as a number or as a distance.
    Address,
    /// A symbol or an expression, also one that names an address.
    Symbol,
}

/// A part of the text in a [`TextBuf`](crate::TextBuf).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Piece {
    /// What it is.
    pub kind: PieceKind,
    /// Where it lies in the buffer.
    pub range: Range<usize>,
}
