//! MIPS's notation for the kit's fields and rows.

use mc_core::Role;
use mc_core::kit::{self, Notation, Relation};
pub(crate) use mc_core::kit::{Choices, Omit, RESERVED};

use super::row::{Row, Traits};
use super::rule::Rule;
use crate::fixup::Fix;
use crate::reg::Class;

pub(crate) type Field = kit::Field<Mips>;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Mips;

impl Notation for Mips {
    type Class = Class;
    type Look = Look;
    type Fixup = Fix;
    type Traits = Traits;

    const NUMBER: Look = Look::Number;
    const MAJOR_SHIFT: Option<u32> = Some(26);

    fn wanted(class: Class) -> &'static str {
        class.names().1
    }

    #[inline]
    fn ruled_bits(row: &Row) -> u32 {
        row.traits.rule.operands().iter().fold(0, |bits, index| bits | row.fields[*index].mask())
    }

    #[inline(always)]
    fn keeps_rule(row: &Row, stored: impl Fn(usize) -> u64) -> bool {
        // Rules are about small numbers and the indices of registers, which are the low bits of what is stored.
        let number = |index: usize| i64::from(stored(index) as i16);
        row.traits.rule.check(number).is_ok()
    }

    fn relation(row: &Row) -> Option<Relation> {
        match row.traits.rule {
            // The ABI calls through `$t9`, and links in `$ra`.
            Rule::Different => Some(Relation::Different([31, 25])),
            Rule::FieldWithin(bits) => Some(Relation::EndsWithin(bits)),
            _ => None,
        }
    }
}

/// How an operand is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
// With a byte of its own, the variant need not be worked out from a custom look's on every match.
#[repr(u8)]
pub(crate) enum Look {
    Register(Class),
    /// A general register in parentheses, after its offset or index.
    Base,
    /// A general register in the same parentheses as the base, after that.
    Index,
    /// A floating-point register that holds a vector. Source may also write it as `$v2`.
    Media,
    /// A general register in brackets, after the vector whose element it selects.
    Selector,
    Number,
    /// A signed number that LLVM prints as its bits.
    Bits,
    /// A number in brackets, after the vector whose element it selects.
    Element,
    /// An offset that is always 0, and so is not printed.
    Blank,
    /// Registers between commas. The operand has a bit for each.
    List,
    /// The same with ranges such as `$16-$18`, and the floating-point registers from bit 32 on. It may be empty.
    Ranges,
    /// `.+8`
    Branch,
    /// That many low bits of an address.
    Jump(u8),
    /// A distance from the instruction to data, which LLVM prints bare.
    Literal,
    /// A syntax that only the field knows.
    #[cfg(feature = "vendors")]
    Custom(super::custom::Custom),
}

impl Look {
    /// Whether the operand stands for an address.
    #[inline]
    pub const fn is_place(self) -> bool {
        matches!(self, Self::Branch | Self::Jump(_) | Self::Literal)
    }

    #[inline]
    pub const fn is_custom(self) -> bool {
        match self {
            #[cfg(feature = "vendors")]
            Self::Custom(_) => true,
            _ => false,
        }
    }
}

/// Whether `row` is printed and read as its fields direct.
#[cfg(any(feature = "asm", feature = "vendors"))]
#[inline]
pub(crate) fn is_custom(row: &Row) -> bool {
    row.fields.iter().any(|field| field.look.is_custom())
}

pub(super) const fn register(name: &'static str, class: Class, shift: u8) -> Field {
    let index = Field::unsigned(name, shift, class.count().ilog2() as u8);
    index.of_class(class, class.id()).look(Look::Register(class))
}

/// The low `width` bits, as a distance in units of `1 << scale` bytes. The hardware counts from the next instruction.
pub(super) const fn branch(width: u8, scale: u8, fix: Fix) -> Field {
    Field::signed("offset", 0, width).relative(Role::Target, scale).plus(4).look(Look::Branch).fix(fix)
}

/// The same for a distance to data, which counts from the instruction itself.
pub(super) const fn literal(width: u8, scale: u8, fix: Fix) -> Field {
    Field::signed("offset", 0, width).relative(Role::Offset, scale).look(Look::Literal).fix(fix)
}

/// The low 26 bits, as an address in units of `1 << scale` bytes.
pub(super) const fn jump(scale: u8, fix: Fix) -> Field {
    let field = Field::unsigned("target", 0, 26).scale(scale).bits(26 + scale as u16);
    field.look(Look::Jump(26 + scale)).role(Role::Target).fix(fix)
}

/// Where MIPS16 has a number of 16 bits after EXTEND, and the target of a jump.
pub(crate) const EXTENDED_RUNS: &[(u8, u8)] = &[(20, 16), (26, 21), (4, 0)];
pub(crate) const JUMP_RUNS: &[(u8, u8)] = &[(20, 16), (25, 21), (15, 0)];
