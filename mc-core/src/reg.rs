//! Registers and their classes.

use core::fmt;

use crate::Arch;

/// Names one register class of one target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct RegClassId(u32);

impl RegClassId {
    /// Class `index` of a target. Only the low five bits count.
    #[inline]
    pub const fn new(arch: Arch, index: u8) -> Self {
        Self(arch.to_bits() << 5 | index as u32 & 31)
    }

    /// The target that defines this class.
    #[inline]
    pub const fn arch(self) -> Arch {
        Arch::from_bits(self.0 >> 5)
    }

    /// The class's place among those of `arch`. Another target's class gives 32 or more.
    #[inline]
    pub const fn index_in(self, arch: Arch) -> usize {
        (self.0 ^ arch.to_bits() << 5) as usize
    }
}

/// A register: a class, and an index within it.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Reg(pub(crate) u64);

impl Reg {
    /// The highest index. No target has such a register.
    pub const MAX_INDEX: u32 = (1 << 24) - 1;

    /// Register `index` of `class`. A larger index becomes [`Self::MAX_INDEX`], which targets refuse.
    #[inline]
    pub const fn new(class: RegClassId, index: u32) -> Self {
        let index = if index < Self::MAX_INDEX { index } else { Self::MAX_INDEX };
        Self((class.0 as u64) << 24 | index as u64)
    }

    /// The register's class.
    #[inline]
    pub const fn class(self) -> RegClassId {
        RegClassId((self.0 >> 24) as u32)
    }

    /// The register's number within its class: 4 for MIPS's `$f4` and for HSAIL's `$s4`.
    #[inline]
    pub const fn index(self) -> u32 {
        self.0 as u32 & Self::MAX_INDEX
    }
}

impl fmt::Debug for Reg {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}:{}:{}", self.class().arch(), self.class().0 & 31, self.index())
    }
}

/// What a register holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RegKind {
    /// One value, shared by all lanes if there are several.
    Scalar,
    /// One value for each lane of a GPU.
    Vector,
    /// A truth value.
    Condition,
}

/// What the registers of a class have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RegClass {
    name: &'static str,
    bits: u16,
    kind: RegKind,
}

impl RegClass {
    /// A class of registers that hold `bits` bits, in each lane if they have lanes.
    pub const fn new(name: &'static str, bits: u16, kind: RegKind) -> Self {
        Self { name, bits, kind }
    }

    /// The class's name, such as `gpr`.
    pub const fn name(self) -> &'static str {
        self.name
    }

    /// The width of one register.
    pub const fn bits(self) -> u16 {
        self.bits
    }

    /// Whether the registers are scalar, per-lane or conditions.
    pub const fn kind(self) -> RegKind {
        self.kind
    }
}
