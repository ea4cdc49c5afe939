//! Code for a JIT compiler: one function after another, with labels, and with no allocation once the buffers have grown.
//!
//! An [`Emitter`] encodes each instruction at once, with 0 in place of a [`Label`], and fills those fields when the
//! function is finished. It serves any [`Target`] whose instructions all have four bytes.

mod emitter;
mod flow;
mod label;

use alloc::vec::Vec;

pub use self::emitter::Emitter;
pub use self::flow::Flow;
pub use self::label::Label;
use crate::kit::{Field, Notation};
use crate::{EncodeError, MCInst, Opcode};

/// An instruction as it lies in memory.
pub type Word = [u8; 4];

/// What an [`Emitter`] must know of a processor.
pub trait Target {
    /// A register that constants and addresses are loaded into.
    type Register: Copy;

    /// Encodes an instruction. One with a symbolic operand gives [`EncodeError::NEEDS_FIXUP`].
    fn word(&self, inst: &MCInst) -> Result<Word, EncodeError>;

    /// A short cut to [`Self::word`], for the instructions that can be encoded without a call.
    fn quick_word(&self, _inst: &MCInst) -> Option<Word> {
        None
    }

    /// An instruction that does nothing.
    fn nop(&self) -> MCInst;

    /// The address that `number` stands for, if the processor has it.
    fn address(&self, number: u64) -> Option<u64>;

    /// Appends instructions that give `register` this value, and change no other register.
    fn load_constant(
        &self,
        register: Self::Register,
        value: i128,
        out: &mut Vec<Word>,
    ) -> Result<(), EmitError>;

    /// How many instructions load an address that is not known yet.
    fn address_words(&self) -> usize;

    /// Fills `out`, which lies at `from`, with that many instructions that give `register` the address `to`.
    fn load_address(
        &self,
        register: Self::Register,
        from: u64,
        to: u64,
        out: &mut [Word],
    ) -> Result<(), EmitError>;

    /// Makes `word`, which lies at `from`, reach `to` with its operand `index`. The field may hold an earlier target.
    /// [`field_bits`] does most of that.
    fn reach(
        &self,
        opcode: Opcode,
        index: usize,
        word: &mut Word,
        from: u64,
        to: u64,
    ) -> Result<(), EmitError>;

    /// The constant that a register holds for `address`.
    fn pointer(&self, address: u64) -> i128 {
        address.into()
    }

    /// How the opcode bears on the flow of control: [`Flow::of`] its descriptor, or [`Flow::PLAIN`] if it has none.
    fn flow(&self, opcode: Opcode) -> Flow;

    /// Refuses a processor that no emitter can serve.
    fn check(&self) -> Result<(), EmitError> {
        Ok(())
    }
}

/// The bits of `field` for `value`, with which an instruction at `from` reaches `to`.
#[inline(never)]
pub fn field_bits<N: Notation>(field: &Field<N>, value: i64, from: u64, to: u64) -> Result<u32, EmitError> {
    field.insert(value).ok_or_else(|| {
        let (min, max) = field.range();
        if (min..=max).contains(&value) {
            EmitError::Misaligned { address: to, multiple: 1 << field.scale }
        } else {
            EmitError::OutOfRange { from, to }
        }
    })
}

/// Why an [`Emitter`] refused a call. The emitter is then as it was before the call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EmitError {
    /// The instruction has no encoding.
    #[error(transparent)]
    Encode(#[from] EncodeError),
    /// The label is in use, and has no place.
    #[error("a label was never bound")]
    Unbound(Label),
    /// The label has a place already.
    #[error("a label was bound twice")]
    BoundTwice(Label),
    /// A label is from another emitter or from before a reset, or an operand is a symbol or an expression.
    #[error("this is no label that the emitter has made since its last reset")]
    ForeignLabel,
    /// The target is too far away for the instruction's field.
    #[error("the instruction at {from:#x} cannot reach {to:#x}")]
    OutOfRange {
        /// The instruction's address.
        from: u64,
        /// The target's address.
        to: u64,
    },
    /// A jump that keeps the high bits of its own address has a target with others.
    #[error(
        "the jump at {from:#x} cannot reach {to:#x}, which is in another region; jump through a register"
    )]
    OutOfRegion {
        /// The jump's address.
        from: u64,
        /// The target's address.
        to: u64,
    },
    /// The address of the code, or of a target, has low bits that it must not have.
    #[error("the address {address:#x} is not aligned to {multiple} bytes")]
    Misaligned {
        /// The address.
        address: u64,
        /// The alignment that it needs.
        multiple: u64,
    },
    /// A constant is too wide for a register, or an address for the address space.
    #[error("{0} does not fit a register or an address of this processor")]
    DoesNotFit(i128),
    /// A slot would hold a transfer of control or data, or a delay slot the first of several instructions.
    #[error("this cannot stand in the slot of the branch before it; call fill_slot first")]
    InSlot,
    /// The code ends in a branch, so its slot would be whatever follows in memory.
    #[error("the code ends before the slot of its last branch; call fill_slot")]
    EmptySlot,
    /// The emitter cannot do this, for the reason that the text states.
    #[error("{0}")]
    Unsupported(&'static str),
}
