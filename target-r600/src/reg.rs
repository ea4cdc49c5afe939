//! Registers, and the typed operands that builders take.

use std::ops::Neg;

use mc_core::{Arch, ExprId, Operand, Reg, RegClassId, SymbolId};

use crate::mark;

/// The register classes.
pub mod class {
    use super::{Arch, RegClassId};

    /// One channel of a general register, such as `T1.Y`. The index is 4 × number + channel.
    pub const CHANNEL: RegClassId = RegClassId::new(Arch::R600, 0);
    /// A whole general register, such as `T1`.
    pub const VECTOR: RegClassId = RegClassId::new(Arch::R600, 1);
    /// Any other ALU source: constants, earlier results, parameters and queues. Compare it with
    /// [`Src::reg`](crate::reg::Src::reg), as its index is not promised.
    pub const INPUT: RegClassId = RegClassId::new(Arch::R600, 2);
    /// One channel of a constant buffer's element, before lowering gives it a place in the constant cache.
    pub const BUFFER: RegClassId = RegClassId::new(Arch::R600, 3);
    /// The predicate and the execution mask.
    pub const CONDITION: RegClassId = RegClassId::new(Arch::R600, 4);
    /// The address register.
    pub const ADDRESS: RegClassId = RegClassId::new(Arch::R600, 5);
}

/// `PredicateBit`, which decides whether a predicated instruction runs.
pub const PREDICATE: Reg = Reg::new(class::CONDITION, 0);
/// `ExecMask`, the lanes that are active.
pub const EXEC_MASK: Reg = Reg::new(class::CONDITION, 1);
/// `AR.x`, which relative operands add to their register number.
pub const ADDRESS: Reg = Reg::new(class::ADDRESS, 0);

/// Source numbers. They are the hardware's, except that Evergreen's from 256 on lie 256 higher, as
/// R600 has other sources there.
pub(crate) mod sel {
    pub const KCACHE: [u32; 4] = [128, 160, 512, 544];
    /// The constants in each set.
    pub const KCACHE_SIZE: u32 = 32;
    /// The end of the first two sets.
    pub const KCACHE_END: u32 = 192;
    pub const FIRST_SPECIAL: u32 = 219;
    pub const QUEUE_A: u32 = 219;
    pub const QUEUE_A_POP: u32 = 221;
    pub const QUEUE_B_POP: u32 = 222;
    /// The first of two.
    pub const LDS_DIRECT: u32 = 223;
    pub const FIRST_CONSTANT: u32 = 244;
    pub const ZERO: u32 = 248;
    pub const ONE: u32 = 249;
    pub const ONE_INT: u32 = 250;
    pub const MINUS_ONE_INT: u32 = 251;
    pub const HALF: u32 = 252;
    pub const LITERAL: u32 = 253;
    pub const PV: u32 = 254;
    pub const PS: u32 = 255;
    pub const CONSTANT_FILE: u32 = 256;
    pub const PARAMETER: u32 = 704;
    pub const END: u32 = PARAMETER + 64;
}

/// The names of sources 219 to 255.
#[rustfmt::skip]
pub(crate) const SPECIAL_NAMES: [&str; 37] = [
    "OQA", "OQB", "OQAP", "OQBP", "LDS_DIRECT_A", "LDS_DIRECT_B", "", "",
    "TIME_HI", "TIME_LO", "MASK_HI", "MASK_LO", "HW_WAVE_ID", "SIMD_ID", "SE_ID", "HW_THREADGRP_ID",
    "WAVE_ID_IN_GRP", "NUM_THREADGRP_WAVES", "HW_ALU_ODD", "LOOP_IDX", "", "PARAM_BASE_ADDR", "NEW_PRIM_MASK",
    "PRIM_MASK_HI", "PRIM_MASK_LO", "ONE_DBL_L", "ONE_DBL_M", "HALF_DBL_L", "HALF_DBL_M",
    "0.0", "1.0", "1", "-1", "0.5", "literal", "PV", "PS",
];

/// The sources that are written `NAME[index].C`, with their first number and their count.
pub(crate) const ARRAYS: [(&str, u32, u32); 6] = [
    ("KC0", sel::KCACHE[0], 32),
    ("KC1", sel::KCACHE[1], 32),
    ("KC2", sel::KCACHE[2], 32),
    ("KC3", sel::KCACHE[3], 32),
    ("C", sel::CONSTANT_FILE, 256),
    ("Param", sel::PARAMETER, 64),
];

pub(crate) const GPR_COUNT: u32 = 128;

/// The register for channel `channel` of source `number`.
#[inline(always)]
pub(crate) const fn source_reg(number: u32, channel: u32) -> Reg {
    Reg::new(if number < GPR_COUNT { class::CHANNEL } else { class::INPUT }, number * 4 + channel)
}

/// The inverse of [`source_reg`].
#[inline(always)]
pub(crate) fn source_parts(operand: Operand) -> Option<(u32, u32)> {
    let reg = operand.reg()?;
    let number = reg.index() / 4;
    let channel = reg.index() % 4;
    (number < sel::END && reg == source_reg(number, channel)).then_some((number, channel))
}

/// The bank, element and channel of a register of [`class::BUFFER`].
pub(crate) fn buffer_parts(operand: Operand) -> Option<(u32, u32, u32)> {
    let index = operand.reg().filter(|reg| reg.class() == class::BUFFER)?.index();
    (index < 16 << 14).then_some((index >> 14, index >> 2 & 0xfff, index & 3))
}

/// One of a register's four 32-bit parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Channel {
    /// The first.
    X,
    /// The second.
    Y,
    /// The third.
    Z,
    /// The fourth.
    W,
}

impl Channel {
    /// All four, in order.
    pub const ALL: [Self; 4] = [Self::X, Self::Y, Self::Z, Self::W];
}

/// One channel of a general register, such as `T1.Y`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Gpr {
    reg: Reg,
    marks: u16,
}

impl Gpr {
    /// A channel of register `number`. Encoders refuse a number above 127.
    pub const fn new(number: u8, channel: Channel) -> Self {
        Self { reg: Reg::new(class::CHANNEL, number as u32 * 4 + channel as u32), marks: 0 }
    }

    /// This register, with the index register added to its number at run time.
    #[must_use]
    pub const fn relative(self) -> Self {
        Self { marks: mark::RELATIVE, ..self }
    }

    /// The register as [`InstrInfo::defs`](mc_core::InstrInfo::defs) reports it.
    pub const fn reg(self) -> Reg {
        self.reg
    }
}

/// A whole general register with four selectors, such as `T1.ZX01`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Vector {
    number: u8,
    marks: u16,
}

/// The letters of the eight selector values. The hardware reserves 6.
pub(crate) const SELECTORS: &[u8; 8] = b"XYZW01?_";

impl Vector {
    /// Register `number`, with the selectors `XYZW`. Encoders refuse a number above 127.
    pub const fn new(number: u8) -> Self {
        Self { number, marks: 0 }
    }

    /// This register with other selectors, each one of `XYZW01_`. Encoders refuse any other.
    #[must_use]
    pub fn swizzle(self, selectors: &[u8; 4]) -> Self {
        Self {
            marks: self.marks & !mark::SWIZZLE | swizzle_marks(selectors).unwrap_or(mark::INVALID),
            ..self
        }
    }

    /// This register, with the loop index added to its number at run time.
    #[must_use]
    pub const fn relative(self) -> Self {
        Self { marks: self.marks | mark::RELATIVE, ..self }
    }
}

/// The marks for up to four selector letters. The rest keep their own channel.
pub(crate) fn swizzle_marks(letters: &[u8]) -> Option<u16> {
    letters.iter().zip(0..4).try_fold(0, |marks, (letter, place)| {
        let selector = SELECTORS.iter().position(|known| *known == letter.to_ascii_uppercase())? as u16;
        Some(marks | (selector ^ place) << (3 * place))
    })
}

/// The selector that `marks` hold for channel `place`.
#[inline]
pub(crate) const fn selector(marks: u16, place: usize) -> usize {
    ((marks ^ mark::IDENTITY) >> (3 * place) & 7) as usize
}

/// An ALU source: a register, a constant or an address, with its sign modifiers.
///
/// Numbers convert to the hardware's built-in constants where there is one. Any other value needs a
/// literal slot, which [`Group`](crate::Group) gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Src {
    operand: Operand,
    marks: u16,
}

impl Src {
    /// `PS`, the result of the previous group's scalar slot.
    pub const PS: Self = Self::numbered(sel::PS, 0);
    /// `OQAP`, which pops the first result queue of the local data share.
    pub const QUEUE_A: Self = Self::numbered(sel::QUEUE_A_POP, 0);
    /// `OQBP`, which pops the second result queue of the local data share.
    pub const QUEUE_B: Self = Self::numbered(sel::QUEUE_B_POP, 0);

    pub(crate) const fn new(operand: Operand, marks: u16) -> Self {
        Self { operand, marks }
    }

    const fn numbered(number: u32, channel: u32) -> Self {
        Self::new(Operand::Reg(source_reg(number, channel)), 0)
    }

    fn element((_, first, count): (&str, u32, u32), index: u8, channel: Channel) -> Self {
        let marks = if u32::from(index) < count { 0 } else { mark::INVALID };
        Self { marks, ..Self::numbered(first + u32::from(index), channel as u32) }
    }

    /// `PV.C`, the result of one of the previous group's vector slots.
    pub const fn pv(channel: Channel) -> Self {
        Self::numbered(sel::PV, channel as u32)
    }

    /// `literal.c`, one of the group's literal slots.
    pub const fn literal(channel: Channel) -> Self {
        Self::numbered(sel::LITERAL, channel as u32)
    }

    /// `KCset[index].C`: one of the 32 constants that the clause locks in set 0 to 3.
    pub fn kcache(set: u8, index: u8, channel: Channel) -> Self {
        Self::element(ARRAYS[..4].get(usize::from(set)).copied().unwrap_or(("", 0, 0)), index, channel)
    }

    /// `C[index].C`, from the constant file of R600 and R700.
    pub fn constant_file(index: u8, channel: Channel) -> Self {
        Self::element(ARRAYS[4], index, channel)
    }

    /// `Param[index].C`, a parameter to interpolate on Evergreen and Cayman.
    pub fn parameter(index: u8, channel: Channel) -> Self {
        Self::element(ARRAYS[5], index, channel)
    }

    /// `CBbank[index].C`, with a bank below 16 and an index below 4,096. Lowering locks it in the constant cache.
    pub const fn buffer(bank: u8, index: u16, channel: Channel) -> Self {
        let reg = Reg::new(class::BUFFER, (bank as u32) << 14 | (index as u32) << 2 | channel as u32);
        Self::new(Operand::Reg(reg), if index < 4096 { 0 } else { mark::INVALID })
    }

    /// The register, unless this source is a value.
    pub const fn reg(self) -> Option<Reg> {
        self.operand.reg()
    }

    /// The absolute value of this source. Three-source instructions cannot take it.
    #[must_use]
    pub const fn abs(self) -> Self {
        Self { marks: self.marks & !mark::NEGATE | mark::ABSOLUTE, ..self }
    }

    /// This source, with the index register added to its number at run time.
    #[must_use]
    pub const fn relative(self) -> Self {
        Self { marks: self.marks | mark::RELATIVE, ..self }
    }

    /// The built-in constant with these bits, or else `value`.
    pub(crate) const fn constant(bits: u32, value: Operand) -> Self {
        match bits {
            0 => Self::numbered(sel::ZERO, 0),
            1 => Self::numbered(sel::ONE_INT, 0),
            u32::MAX => Self::numbered(sel::MINUS_ONE_INT, 0),
            0x3f80_0000 => Self::numbered(sel::ONE, 0),
            0x3f00_0000 => Self::numbered(sel::HALF, 0),
            _ => Self::new(value, 0),
        }
    }
}

/// Flips the sign bit of a floating-point source. Integer instructions ignore it.
impl Neg for Src {
    type Output = Self;

    fn neg(self) -> Self {
        Self { marks: self.marks ^ mark::NEGATE, ..self }
    }
}

macro_rules! conversions {
    ($($from:ty => $to:ty: |$value:ident| $result:expr;)*) => {$(
        impl From<$from> for $to {
            #[inline]
            fn from($value: $from) -> Self {
                $result
            }
        }
    )*};
}

conversions! {
    Gpr => Src: |gpr| Self::new(gpr.reg.into(), gpr.marks);
    Reg => Src: |reg| Self::new(reg.into(), 0);
    i32 => Src: |value| Self::constant(value as u32, value.into());
    u32 => Src: |value| Self::constant(value, value.into());
    f32 => Src: |value| Self::constant(value.to_bits(), value.into());
    SymbolId => Src: |symbol| Self::new(symbol.into(), 0);
    ExprId => Src: |expr| Self::new(expr.into(), 0);

    Src => Marked: |src| Self(src.operand, src.marks);
    Gpr => Marked: |gpr| Self(gpr.reg.into(), gpr.marks);
    Vector => Marked: |vector| Self(Reg::new(class::VECTOR, vector.number.into()).into(), vector.marks);
    Operand => Marked: |operand| Self(operand, 0);
    u8 => Marked: |value| Self(Operand::Imm(value.into()), 0);
    u16 => Marked: |value| Self(Operand::Imm(value.into()), 0);
    u32 => Marked: |value| Self(value.into(), 0);
    i32 => Marked: |value| Self(value.into(), 0);
    f32 => Marked: |value| Self(value.into(), 0);
}

/// An operand with its marks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Marked(pub Operand, pub u16);

impl Marked {
    /// Operand `index` of `inst`.
    #[inline(always)]
    pub fn of(inst: &mc_core::MCInst, index: usize) -> Self {
        Self(inst.operand(index).unwrap_or(Operand::Absent), inst.marks(index))
    }
}
