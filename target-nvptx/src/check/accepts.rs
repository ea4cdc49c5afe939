//! Which registers and constants can stand for a value of a type.

use super::Sort;
use crate::Type;
use crate::table::{Allows, Count, Spec, TypeRule};

/// A set of register types and kinds of constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Accepts(u32);

const LABEL: u32 = 1 << 27;
const INTEGER: u32 = 1 << 28;
const SINGLE: u32 = 1 << 29;
const DOUBLE: u32 = 1 << 30;
const SINK: u32 = 1 << 31;

fn registers(wanted: impl Fn(Type) -> bool) -> u32 {
    Type::OF_REGISTERS.iter().map(|&ty| u32::from(wanted(ty)) << ty as u32).sum()
}

impl Accepts {
    pub const NOTHING: Self = Self(0);
    pub const LABELS: Self = Self(LABEL);

    /// What a value of type `ty` accepts, where nothing else is said.
    pub fn of_type(ty: Type) -> Self {
        Self(Self::registers_for(ty, false) | Self::constants_for(ty))
    }

    pub fn of(spec: &Spec, ty: Type) -> Self {
        let mut registers = Self::registers_for(ty, spec.allows.contains(Allows::WIDER));
        if spec.ty == TypeRule::Address {
            registers |= Self::registers_for(Type::U32, false);
        }
        // ptxas lets a pair of halves stand for an integer of the instruction's own type.
        if matches!(spec.ty, TypeRule::Nth(_)) && ty.is_integer() && registers >> Type::U32 as u32 & 1 != 0 {
            registers |= 1 << Type::F16x2 as u32;
        }
        let is_packed =
            ty == Type::B32 && matches!(spec.count, Some(Count::Mma | Count::Wmma | Count::Repeats));
        let constants = if is_packed { SINGLE } else { Self::constants_for(ty) };
        let part = |allowed, bits| if spec.allows.contains(allowed) { bits } else { 0 };
        Self(part(Allows::REGISTER, registers) | part(Allows::CONSTANT, constants) | part(Allows::SINK, SINK))
    }

    fn registers_for(ty: Type, wider: bool) -> u32 {
        let bits = ty.bits();
        match ty {
            Type::Pred => 1 << Type::Pred as u32,
            Type::U16x2 | Type::S16x2 => registers(|own| matches!(own, Type::B32 | Type::F16x2)),
            Type::F32x2 => registers(|own| own == Type::B64),
            _ if ty.is_of_registers() => registers(|own| {
                own != Type::Pred && own.mixes_with(ty) && (own.bits() == bits || wider && own.bits() > bits)
            }),
            _ => 1 << Type::untyped(bits) as u32,
        }
    }

    fn constants_for(ty: Type) -> u32 {
        match ty {
            Type::B32 => INTEGER | SINGLE,
            Type::B64 => INTEGER | DOUBLE,
            Type::F32 | Type::F64 => SINGLE | DOUBLE,
            _ if ty.is_integer() || ty.is_untyped() || ty == Type::Pred => INTEGER,
            _ => 0,
        }
    }

    #[inline(always)]
    pub fn has(self, sort: Sort) -> bool {
        // Most operands are registers, and a `match` on all sorts would be an indirect jump.
        if let Sort::Register(ty, 1) = sort {
            return (self.0 & (LABEL - 1)).unbounded_shr(ty as u32) & 1 != 0;
        }
        let bit = match sort {
            Sort::Integer => INTEGER,
            Sort::Single => SINGLE,
            Sort::Double => DOUBLE,
            Sort::Sink => SINK,
            Sort::Label | Sort::Forward => LABEL,
            _ => 0,
        };
        self.0 & bit != 0
    }

    pub fn has_register(self, ty: Type) -> bool {
        self.has(Sort::Register(ty, 1))
    }
}
