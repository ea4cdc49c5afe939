//! The values that an instruction works on.

use crate::{ExprId, Reg, SymbolId};

/// One operand of an [`MCInst`](crate::MCInst).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Operand {
    /// An optional operand that is left out.
    Absent,
    /// A register.
    Reg(Reg),
    /// An integer.
    Imm(i64),
    /// A single-precision number, kept as bits so that every NaN survives.
    F32(u32),
    /// A double-precision number, kept as bits.
    F64(u64),
    /// A label, variable or function.
    Symbol(SymbolId),
    /// An expression whose value is not known yet.
    Expr(ExprId),
}

/// The stored form of an operand's variant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum Variant {
    /// [`Operand::Absent`].
    #[default]
    Absent,
    /// [`Operand::Reg`].
    Reg,
    /// [`Operand::Imm`].
    Imm,
    /// [`Operand::F32`].
    F32,
    /// [`Operand::F64`].
    F64,
    /// [`Operand::Symbol`].
    Symbol,
    /// [`Operand::Expr`].
    Expr,
}

impl Operand {
    /// The register, if this is one.
    #[inline]
    pub const fn reg(self) -> Option<Reg> {
        if let Self::Reg(reg) = self { Some(reg) } else { None }
    }

    /// The integer, if this is one.
    #[inline]
    pub const fn imm(self) -> Option<i64> {
        if let Self::Imm(value) = self { Some(value) } else { None }
    }

    /// The symbol, if this is one.
    #[inline]
    pub const fn symbol(self) -> Option<SymbolId> {
        if let Self::Symbol(symbol) = self { Some(symbol) } else { None }
    }

    /// The stored form, for table-driven targets.
    #[inline(always)]
    pub const fn split(self) -> (Variant, u64) {
        match self {
            Self::Absent => (Variant::Absent, 0),
            Self::Reg(reg) => (Variant::Reg, reg.0),
            Self::Imm(value) => (Variant::Imm, value as u64),
            Self::F32(bits) => (Variant::F32, bits as u64),
            Self::F64(bits) => (Variant::F64, bits),
            Self::Symbol(symbol) => (Variant::Symbol, symbol.to_bits()),
            Self::Expr(expr) => (Variant::Expr, expr.to_bits()),
        }
    }

    #[inline]
    pub(crate) const fn join(variant: Variant, value: u64) -> Self {
        match variant {
            Variant::Absent => Self::Absent,
            Variant::Reg => Self::Reg(Reg(value)),
            Variant::Imm => Self::Imm(value as i64),
            Variant::F32 => Self::F32(value as u32),
            Variant::F64 => Self::F64(value),
            Variant::Symbol => Self::Symbol(SymbolId::from_bits(value)),
            Variant::Expr => Self::Expr(ExprId::from_bits(value)),
        }
    }
}

macro_rules! operand_from {
    ($($type:ty => $make:expr;)*) => {$(
        impl From<$type> for Operand {
            #[inline]
            fn from(value: $type) -> Self {
                $make(value)
            }
        }
    )*};
}

operand_from! {
    Reg => Self::Reg;
    i64 => Self::Imm;
    i32 => |value| Self::Imm(i64::from(value));
    u32 => |value| Self::Imm(i64::from(value));
    f32 => |value| Self::F32(f32::to_bits(value));
    f64 => |value| Self::F64(f64::to_bits(value));
    SymbolId => Self::Symbol;
    ExprId => Self::Expr;
}
