//! Registers. Each class has its own type, so that a builder cannot be given the wrong one.

use mc_core::{Arch, Operand, Reg, RegClassId};

use crate::Abi;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    Gpr,
    Fpr,
    Fcc,
    Cop0,
    Cop0Control,
    FpControl,
    Cop2,
    Cop2Control,
    Cop2Condition,
    Cop3,
    Cop3Control,
    Hardware,
    Accumulator,
    Vector,
    VectorControl,
    /// A register of another thread, whose class other operands choose.
    Foreign,
    /// A vector register that is written `$v2`.
    Media,
    RspVector,
    VuFloat,
    /// VU0's integer and control registers.
    VuInteger,
    /// The VFPU's singles, vectors and matrices, which overlap.
    Vfpu,
    VfpuControl,
    /// The state of the consoles' coprocessors that has no number.
    ConsoleState,
    /// The registers of `IMPLICIT_NAMES`, which are never operands.
    Implicit,
}

impl Class {
    #[rustfmt::skip]
    pub const ALL: [Self; 24] = [
        Self::Gpr, Self::Fpr, Self::Fcc, Self::Cop0, Self::Cop0Control, Self::FpControl, Self::Cop2, Self::Cop2Control,
        Self::Cop2Condition, Self::Cop3, Self::Cop3Control, Self::Hardware, Self::Accumulator, Self::Vector,
        Self::VectorControl, Self::Foreign, Self::Media, Self::RspVector, Self::VuFloat, Self::VuInteger,
        Self::Vfpu, Self::VfpuControl, Self::ConsoleState, Self::Implicit,
    ];

    #[inline]
    pub const fn id(self) -> RegClassId {
        RegClassId::new(Arch::Mips, self as u8)
    }

    #[inline]
    pub const fn reg(self, index: u32) -> Reg {
        Reg::new(self.id(), index)
    }

    pub fn of(id: RegClassId) -> Option<Self> {
        Self::ALL.get(id.index_in(Arch::Mips)).copied()
    }

    pub const fn count(self) -> u32 {
        match self {
            Self::Fcc | Self::Cop2Condition => 8,
            Self::Accumulator => 4,
            Self::Vfpu => 7 * 128,
            Self::VfpuControl => 128,
            Self::ConsoleState => 3,
            Self::Implicit => IMPLICIT_NAMES.len() as u32,
            _ => 32,
        }
    }

    /// Whether source writes its registers as it does the general ones, such as `$12`.
    pub const fn is_only_numbered(self) -> bool {
        use Class::*;
        !matches!(self, Gpr | Fpr | Fcc | Cop2Condition | Accumulator | Vector | Media | Implicit)
            && !self.is_of_console()
    }

    /// Whether it belongs to the coprocessor of a console.
    pub const fn is_of_console(self) -> bool {
        use Class::*;
        matches!(self, RspVector | VuFloat | VuInteger | Vfpu | VfpuControl | ConsoleState)
    }

    /// The class's name, and how a message asks for one of its registers.
    pub const fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Gpr => ("gpr", "a general register such as $2"),
            Self::Fpr => ("fpr", "a floating-point register such as $f2"),
            Self::Fcc => ("fcc", "a condition code from $fcc0 to $fcc7"),
            Self::Cop0 => ("cop0", "a coprocessor 0 register such as $12"),
            Self::Cop0Control => ("cop0_control", "a coprocessor 0 control register such as $0"),
            Self::FpControl => ("fp_control", "a floating-point control register such as $31"),
            Self::Cop2 => ("cop2", "a coprocessor 2 register such as $2"),
            Self::Cop2Control => ("cop2_control", "a coprocessor 2 control register such as $2"),
            Self::Cop2Condition => ("cop2_condition", "a condition code from $cc0 to $cc7"),
            Self::Cop3 => ("cop3", "a coprocessor 3 register such as $2"),
            Self::Cop3Control => ("cop3_control", "a coprocessor 3 control register such as $2"),
            Self::Hardware => ("hardware", "a hardware register such as $29"),
            Self::Accumulator => ("accumulator", "an accumulator from $ac0 to $ac3"),
            Self::Vector => ("vector", "a vector register such as $w2"),
            Self::VectorControl => ("vector_control", "an MSA control register such as $1"),
            Self::Foreign => ("foreign", "a register of the other thread, such as $2"),
            Self::Media => ("media", "a vector register such as $v2"),
            Self::RspVector => ("rsp_vector", "a vector register such as $v2"),
            Self::VuFloat => ("vu_float", "a vector register such as $vf2"),
            Self::VuInteger => ("vu_integer", "an integer register such as $vi2"),
            Self::Vfpu => ("vfpu", "a VFPU register such as C000"),
            Self::VfpuControl => ("vfpu_control", "a VFPU control register such as $131"),
            Self::ConsoleState => ("console_state", "the accumulator"),
            Self::Implicit => ("implicit", "an implicit register"),
        }
    }
}

pub(crate) const IMPLICIT_NAMES: [&str; 12] = [
    "$hi",
    "$lo",
    "$fcsr",
    "$dspcontrol",
    "$msacsr",
    "$pc",
    "$hi1",
    "$lo1",
    "$sa",
    "$fpuacc",
    "$acx",
    "$mdmxacc",
];

#[rustfmt::skip]
const O32_NAMES: [&str; 32] = [
    "zero", "at", "v0", "v1", "a0", "a1", "a2", "a3", "t0", "t1", "t2", "t3", "t4", "t5", "t6", "t7",
    "s0", "s1", "s2", "s3", "s4", "s5", "s6", "s7", "t8", "t9", "k0", "k1", "gp", "sp", "fp", "ra",
];

/// A general register's name in `abi`, without its `$`.
pub(crate) const fn abi_name(abi: Abi, index: usize) -> &'static str {
    match index {
        8..16 if abi.is_new() => ["a4", "a5", "a6", "a7", "t0", "t1", "t2", "t3"][index - 8],
        _ => O32_NAMES[index % 32],
    }
}

/// The floating-point registers' names by their use, in order of their numbers.
pub(crate) fn float_names(abi: Abi) -> &'static str {
    match abi {
        Abi::O32 | Abi::O64 | Abi::Eabi32 | Abi::Eabi64 => {
            "fv0 fv0f fv1 fv1f ft0 ft0f ft1 ft1f ft2 ft2f ft3 ft3f fa0 fa0f fa1 fa1f \
             ft4 ft4f ft5 ft5f fs0 fs0f fs1 fs1f fs2 fs2f fs3 fs3f fs4 fs4f fs5 fs5f"
        }
        Abi::N32 => {
            "fv0 ft14 fv1 ft15 ft0 ft1 ft2 ft3 ft4 ft5 ft6 ft7 fa0 fa1 fa2 fa3 \
             fa4 fa5 fa6 fa7 fs0 ft8 fs1 ft9 fs2 ft10 fs3 ft11 fs4 ft12 fs5 ft13"
        }
        Abi::N64 => {
            "fv0 ft12 fv1 ft13 ft0 ft1 ft2 ft3 ft4 ft5 ft6 ft7 fa0 fa1 fa2 fa3 \
             fa4 fa5 fa6 fa7 ft8 ft9 ft10 ft11 fs0 fs1 fs2 fs3 fs4 fs5 fs6 fs7"
        }
    }
}

macro_rules! register_type {
    ($(#[$doc:meta] $type:ident $class:ident $count:literal [$($name:ident $index:literal)*])*) => {$(
        #[$doc]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $type(pub(crate) u8);

        impl $type {
            #[doc = concat!("Register `index`, if it is below ", $count, ".")]
            #[inline]
            pub const fn new(index: u8) -> Option<Self> {
                if index < $count { Some(Self(index)) } else { None }
            }

            /// The register's number.
            #[inline]
            pub const fn index(self) -> u8 {
                self.0
            }
        }

        impl From<$type> for Reg {
            #[inline]
            fn from(register: $type) -> Self {
                Class::$class.reg(register.0.into())
            }
        }

        impl From<$type> for Operand {
            #[inline]
            fn from(register: $type) -> Self {
                Self::Reg(register.into())
            }
        }

        $(#[doc = concat!("Register ", $index, " of its class.")] pub const $name: $type = $type($index);)*
    )*};
}

#[cfg(feature = "vendors")]
pub(crate) use register_type;

register_type! {
    /// A general register. The constants have o32's names; n32 and n64 call 8 to 15 `a4` to `a7` and `t0` to `t3`.
    Gpr Gpr 32 [
        ZERO 0 AT 1 V0 2 V1 3 A0 4 A1 5 A2 6 A3 7 T0 8 T1 9 T2 10 T3 11 T4 12 T5 13 T6 14 T7 15
        S0 16 S1 17 S2 18 S3 19 S4 20 S5 21 S6 22 S7 23 T8 24 T9 25 K0 26 K1 27 GP 28 SP 29 FP 30 RA 31
    ]
    /// A floating-point register.
    Fpr Fpr 32 [
        F0 0 F1 1 F2 2 F3 3 F4 4 F5 5 F6 6 F7 7 F8 8 F9 9 F10 10 F11 11 F12 12 F13 13 F14 14 F15 15
        F16 16 F17 17 F18 18 F19 19 F20 20 F21 21 F22 22 F23 23 F24 24 F25 25 F26 26 F27 27 F28 28 F29 29 F30 30 F31 31
    ]
    /// A floating-point condition code.
    Fcc Fcc 8 [FCC0 0 FCC1 1 FCC2 2 FCC3 3 FCC4 4 FCC5 5 FCC6 6 FCC7 7]
    /// An accumulator of the DSP module. `$ac0` is [`HI`] and [`LO`].
    Accumulator Accumulator 4 [AC0 0 AC1 1 AC2 2 AC3 3]
    /// A vector register of MSA. Its low 64 bits are the floating-point register of the same number.
    Vector Vector 32 [
        W0 0 W1 1 W2 2 W3 3 W4 4 W5 5 W6 6 W7 7 W8 8 W9 9 W10 10 W11 11 W12 12 W13 13 W14 14 W15 15
        W16 16 W17 17 W18 18 W19 19 W20 20 W21 21 W22 22 W23 23 W24 24 W25 25 W26 26 W27 27 W28 28 W29 29 W30 30 W31 31
    ]
}

/// A coprocessor, control or hardware register by its number. The instruction decides its class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Numbered(pub u8);

impl From<Numbered> for Operand {
    #[inline]
    fn from(register: Numbered) -> Self {
        Self::Imm(register.0.into())
    }
}

/// The high half of a product, and a remainder.
pub const HI: Reg = Class::Implicit.reg(0);
/// The low half of a product, and a quotient.
pub const LO: Reg = Class::Implicit.reg(1);
/// The rounding mode and exception flags of floating-point arithmetic. The condition codes count as registers of their own.
pub const FCSR: Reg = Class::Implicit.reg(2);
/// The DSP module's carry, overflow and condition bits, and its bit position and size.
pub const DSP_CONTROL: Reg = Class::Implicit.reg(3);
/// The address of the instruction, which MIPS16 names in operands. In a delay slot it is that of the jump.
pub const PC: Reg = Class::Implicit.reg(5);
/// The rounding mode and exception flags of MSA's floating-point arithmetic.
pub const MSACSR: Reg = Class::Implicit.reg(4);
/// The [`HI`] of the R5900's second multiplier. Its multimedia instructions take it as the upper half of `HI`.
pub const HI1: Reg = Class::Implicit.reg(6);
/// The same for [`LO`].
pub const LO1: Reg = Class::Implicit.reg(7);
/// The distance of the R5900's `qfsrv`.
pub const SA: Reg = Class::Implicit.reg(8);
/// The accumulator of the R5900's floating-point unit.
pub const FPU_ACCUMULATOR: Reg = Class::Implicit.reg(9);
/// SmartMIPS's bits above [`HI`].
pub const ACX: Reg = Class::Implicit.reg(10);
/// The accumulator of MDMX, and of the VR5400's vectors.
pub const MDMX_ACCUMULATOR: Reg = Class::Implicit.reg(11);
