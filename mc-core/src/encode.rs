//! From instructions to bytes, and the holes that symbols leave in them.

use alloc::vec::Vec;

use crate::{MCInst, Operand};

/// Turns instructions into bytes.
pub trait Encoder {
    /// Appends the instruction to `out`, with a fixup for each operand that is not a number yet.
    ///
    /// After an error, `out` is as it was.
    fn encode(&self, inst: &MCInst, out: &mut CodeBuf) -> Result<(), EncodeError>;
}

/// Why an instruction has no encoding. Operands are counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EncodeError {
    /// The opcode belongs to another target.
    #[error("the opcode belongs to another target")]
    ForeignOpcode,
    /// A pseudo-instruction was not lowered.
    #[error("{name} is a pseudo-instruction and must be lowered before it is encoded")]
    Pseudo {
        /// The opcode's name.
        name: &'static str,
    },
    /// The processor lacks the instruction.
    #[error("{name} is not available on this CPU; it needs {needs}")]
    Unavailable {
        /// The instruction's name.
        name: &'static str,
        /// A processor or feature that has it.
        needs: &'static str,
    },
    /// There are too few or too many operands.
    #[error("the instruction takes {expected} operands")]
    OperandCount {
        /// The right number.
        expected: u8,
    },
    /// An operand is of the wrong kind or register class.
    #[error("operand {index} must be {expected}")]
    WrongOperand {
        /// Which operand.
        index: u8,
        /// What belongs there.
        expected: &'static str,
    },
    /// A number does not fit its field.
    #[error("operand {index} must be {min} to {max}")]
    OutOfRange {
        /// Which operand.
        index: u8,
        /// The lowest value that fits.
        min: i64,
        /// The highest value that fits.
        max: i64,
    },
    /// A number has low bits that its field cannot hold.
    #[error("operand {index} must be a multiple of {multiple}")]
    Misaligned {
        /// Which operand.
        index: u8,
        /// What the value must be a multiple of.
        multiple: u8,
    },
    /// The operands or modifiers break a rule of the instruction, which the text states.
    #[error("{0}")]
    Constraint(&'static str),
}

impl EncodeError {
    /// The error of a call that gives only a word, for an instruction with a symbolic operand.
    pub const NEEDS_FIXUP: Self =
        Self::Constraint("a symbolic operand needs a fixup, which only `encode` gives");
}

/// Which bits a [`Fixup`] fills.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FixupKind {
    /// That many whole bytes.
    Data(u8),
    /// That many whole bytes, with the distance from them to the value.
    PcRelativeData(u8),
    /// A field that the target defines.
    Target(u8),
}

/// A hole in encoded bytes, to be filled when a symbol's value is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Fixup {
    /// Where the instruction or datum starts in its buffer.
    pub offset: usize,
    /// Which bits to fill.
    pub kind: FixupKind,
    /// What to fill them with: a symbol or an expression.
    pub value: Operand,
}

impl Fixup {
    /// A hole at `offset`.
    pub const fn new(offset: usize, kind: FixupKind, value: Operand) -> Self {
        Self { offset, kind, value }
    }
}

/// Encoded bytes and their fixups. Reuse one, and encoding allocates nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CodeBuf {
    /// The bytes so far.
    pub bytes: Vec<u8>,
    /// The holes in them, in order.
    pub fixups: Vec<Fixup>,
}

impl CodeBuf {
    /// An empty buffer.
    pub fn new() -> Self {
        Self::default()
    }

    /// Empties the buffer and keeps its memory.
    #[inline]
    pub fn clear(&mut self) {
        self.bytes.clear();
        self.fixups.clear();
    }
}
