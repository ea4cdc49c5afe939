//! The fields that can wait for a symbol's value.

use mc_core::{ExprId, FixupKind, Operand, SymbolId};

/// An immediate, offset or target for a builder: a number, a symbol or an expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value(Operand);

macro_rules! value_from {
    ($($type:ty),*) => {$(
        impl From<$type> for Value {
            #[inline]
            fn from(value: $type) -> Self {
                Self(value.into())
            }
        }
    )*};
}

value_from!(i32, u32, i64, SymbolId, ExprId);

/// An address of 64 bits. It is kept as the signed number with the same bits.
impl From<u64> for Value {
    #[inline]
    fn from(address: u64) -> Self {
        address.cast_signed().into()
    }
}

impl From<Value> for Operand {
    #[inline]
    fn from(value: Value) -> Self {
        value.0
    }
}

/// A field with a fixup. Its range and bits are those of its `Field`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fix {
    Signed16,
    Unsigned16,
    Offset16,
    Shift,
    Branch16,
    Branch21,
    Branch26,
    Jump26,
    PcWord19,
    PcDouble18,
    // The fields of microMIPS.
    MicroSigned16,
    MicroUnsigned16,
    MicroOffset16,
    MicroShift,
    MicroBranch7,
    MicroBranch10,
    MicroBranch16,
    MicroBranch21,
    MicroBranch26,
    MicroJump26,
    MicroJumpToStandard,
    MicroPcWord19,
    MicroPcWord23,
    /// The standard `jalx`.
    JumpToCompressed,
}

impl Fix {
    pub const fn kind(self) -> FixupKind {
        FixupKind::Target(self as u8)
    }
}
