//! The four register classes: `$c`, `$s`, `$d` and `$q`.

use mc_core::{Arch, Reg, RegClass, RegClassId, RegKind};

/// The class of the 1-bit control registers.
pub const C: RegClassId = RegClassId::new(Arch::Hsail, 0);
/// The class of the 32-bit registers.
pub const S: RegClassId = RegClassId::new(Arch::Hsail, 1);
/// The class of the 64-bit registers.
pub const D: RegClassId = RegClassId::new(Arch::Hsail, 2);
/// The class of the 128-bit registers.
pub const Q: RegClassId = RegClassId::new(Arch::Hsail, 3);

/// `$cN`.
pub const fn c(index: u32) -> Reg {
    Reg::new(C, index)
}

/// `$sN`.
pub const fn s(index: u32) -> Reg {
    Reg::new(S, index)
}

/// `$dN`.
pub const fn d(index: u32) -> Reg {
    Reg::new(D, index)
}

/// `$qN`.
pub const fn q(index: u32) -> Reg {
    Reg::new(Q, index)
}

/// The classes in the order of BRIG's register kinds. Each work-item has its own registers, so none is
/// scalar.
pub(crate) const CLASSES: [RegClass; 4] = [
    RegClass::new("c", 1, RegKind::Condition),
    RegClass::new("s", 32, RegKind::Vector),
    RegClass::new("d", 64, RegKind::Vector),
    RegClass::new("q", 128, RegKind::Vector),
];

/// How many registers of each class a function may use. `$s`, `$d` and `$q` draw on one pool.
pub(crate) const COUNTS: [u32; 4] = [128, 2048, 1024, 512];

/// The place of a register's class in [`CLASSES`]; past its end for another target's register.
#[inline]
pub(crate) const fn kind(reg: Reg) -> usize {
    reg.class().index_in(Arch::Hsail)
}

/// Whether HSAIL has this register.
#[inline]
pub(crate) fn exists(reg: Reg) -> bool {
    COUNTS.get(kind(reg)).is_some_and(|&count| reg.index() < count)
}

/// The class that holds a value of `bits` bits.
#[inline]
pub(crate) const fn class_for(bits: u16) -> RegClassId {
    match bits {
        1 => C,
        2..=32 => S,
        33..=64 => D,
        _ => Q,
    }
}
