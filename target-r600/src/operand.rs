//! Moving operands between an instruction's bits and an [`MCInst`](mc_core::MCInst).

use mc_core::{EncodeError, FixupKind, Operand, Reg};

use crate::Generation;
use crate::isa::form::{Kind, RESULT_SELECTORS, Selectors};
use crate::mark;
use crate::reg::{self, GPR_COUNT, Marked, SPECIAL_NAMES, class, sel};

const fn ones(at: u8, width: u8) -> u128 {
    ((1 << width) - 1) << at
}

fn optional(at: Option<u8>, width: u8) -> u128 {
    at.map_or(0, |at| ones(at, width))
}

/// The top bit of R700's fetch count, which lies apart from the rest.
const COUNT_3: u8 = 51;

/// The place and width of a number. Fetch counts are as wide as the field, though clauses are shorter.
#[inline(always)]
fn number_field(kind: Kind, generation: Generation) -> (u8, u8) {
    let is_new = generation >= Generation::Evergreen;
    match kind {
        Kind::Number { at, width } => (at, width),
        Kind::Count { alu: true } => (50, 7),
        Kind::Count { alu: false } => (42, if is_new { 6 } else { 3 }),
        Kind::Address { alu: true } => (0, 22),
        Kind::Address { alu: false } => (0, if is_new { 24 } else { 32 }),
        Kind::Literal { at } => (at, 32),
        _ => (32, 8),
    }
}

fn has_count_3(kind: Kind, generation: Generation) -> bool {
    matches!(kind, Kind::Count { alu: false }) && generation == Generation::R700
}

impl Selectors {
    /// The place of the first selector, and the marks that the selectors fill.
    #[inline(always)]
    pub(crate) const fn field(self) -> (u8, u16) {
        match self {
            Self::Field { at, count } => (at, (1 << (3 * count)) - 1),
            Self::Fixed(_) => (0, 0),
        }
    }

    fn pack(self, marks: u16) -> u128 {
        let (at, mask) = self.field();
        u128::from((marks ^ mark::IDENTITY) & mask) << at
    }

    #[inline(always)]
    fn unpack(self, word: u128) -> u16 {
        let (at, mask) = self.field();
        ((word >> at) as u16 ^ mark::IDENTITY) & mask
    }
}

/// The bits of an instruction that an operand takes.
pub(crate) fn bits(kind: Kind, generation: Generation) -> u128 {
    let selector_bits = |selectors: Selectors| selectors.pack(!mark::IDENTITY);
    match kind {
        Kind::Source { at, negate, absolute } => ones(at, 12 + u8::from(negate)) | optional(absolute, 1),
        Kind::Channel { at, relative, channel } => ones(at, 7) | optional(relative, 1) | optional(channel, 2),
        Kind::Vector { at, relative, selectors } => {
            ones(at, 7) | optional(relative, 1) | selector_bits(selectors)
        }
        Kind::Semantic => ones(32, 8) | selector_bits(RESULT_SELECTORS),
        Kind::Label | Kind::Predicate => 0,
        _ => {
            let (at, width) = number_field(kind, generation);
            ones(at, width) | optional(has_count_3(kind, generation).then_some(COUNT_3), 1)
        }
    }
}

/// The marks that an operand may have.
#[inline(always)]
pub(crate) fn allowed_marks(kind: Kind) -> u16 {
    let when = |present: bool, marks: u16| if present { marks } else { 0 };
    match kind {
        Kind::Source { negate, absolute, .. } => {
            mark::RELATIVE | when(negate, mark::NEGATE) | when(absolute.is_some(), mark::ABSOLUTE)
        }
        Kind::Channel { relative, .. } => when(relative.is_some(), mark::RELATIVE),
        Kind::Vector { relative, selectors, .. } => {
            when(relative.is_some(), mark::RELATIVE) | selectors.field().1
        }
        Kind::Semantic => mark::SWIZZLE,
        _ => 0,
    }
}

/// The source that a 9-bit field selects, if the generation has one there.
pub(crate) fn source_number(field: u32, generation: Generation) -> Option<u32> {
    let is_new = generation >= Generation::Evergreen;
    Some(match field {
        0..192 | sel::FIRST_CONSTANT..256 => field,
        sel::FIRST_SPECIAL..sel::FIRST_CONSTANT if is_new => {
            Some(field).filter(|_| !SPECIAL_NAMES[(field - sel::FIRST_SPECIAL) as usize].is_empty())?
        }
        256.. if !is_new => field,
        256..320 | 448.. => field + 256,
        _ => return None,
    })
}

/// The inverse of [`source_number`], for a source that the generation has.
#[inline(always)]
pub(crate) fn source_field(number: u32) -> u32 {
    if number < 512 { number } else { number - 256 }
}

/// Reads one operand. `None` if its bits name a source that the hardware lacks.
#[inline(always)]
pub(crate) fn unpack(kind: Kind, word: u128, generation: Generation) -> Option<Marked> {
    // Only numbers and selectors lie past the first 64 bits, and narrower shifts are faster.
    let low = |at: u8, width: u8| (word as u64 >> at) as u32 & ((1 << width) - 1);
    let flag = |at: Option<u8>, marks: u16| at.map_or(0, |at| low(at, 1) as u16 * marks);
    Some(match kind {
        Kind::Source { at, negate, absolute } => {
            let number = source_number(low(at, 9), generation)?;
            let signs = flag(negate.then_some(at + 12), mark::NEGATE) | flag(absolute, mark::ABSOLUTE);
            Marked(
                reg::source_reg(number, low(at + 10, 2)).into(),
                flag(Some(at + 9), mark::RELATIVE) | signs,
            )
        }
        Kind::Channel { at, relative, channel } => {
            let index = low(at, 7) * 4 + channel.map_or(0, |at| low(at, 2));
            Marked(Reg::new(class::CHANNEL, index).into(), flag(relative, mark::RELATIVE))
        }
        Kind::Vector { at, relative, selectors } => Marked(
            Reg::new(class::VECTOR, low(at, 7)).into(),
            flag(relative, mark::RELATIVE) | selectors.unpack(word),
        ),
        Kind::Semantic => Marked(low(32, 8).into(), RESULT_SELECTORS.unpack(word)),
        Kind::Literal { at } => Marked(((word >> at) as i32).into(), 0),
        _ => Marked(unpack_number(kind, word, generation).into(), 0),
    })
}

#[inline(always)]
pub(crate) fn unpack_number(kind: Kind, word: u128, generation: Generation) -> u32 {
    let (at, width) = number_field(kind, generation);
    let top = if has_count_3(kind, generation) { (word >> COUNT_3) as u32 & 1 } else { 0 };
    (word >> at & ones(0, width)) as u32 | top << 3
}

/// The bits of a number, or the range that it must lie in.
#[inline(always)]
pub(crate) fn pack_number(kind: Kind, value: i64, generation: Generation) -> Result<u128, (i64, i64)> {
    let (at, width) = number_field(kind, generation);
    let split = has_count_3(kind, generation);
    let lowest = if matches!(kind, Kind::Literal { .. }) { i32::MIN.into() } else { 0 };
    let highest = (1 << (width + u8::from(split))) - 1;
    if !(lowest..=highest).contains(&value) {
        return Err((lowest, highest));
    }
    Ok((value as u128) << at & ones(at, width) | if split { (value as u128 >> 3) << COUNT_3 } else { 0 })
}

/// The fields that a fixup can fill, by the number in its [`FixupKind::Target`].
pub(crate) const FIXUP_FIELDS: [Kind; 4] = [
    Kind::Address { alu: false },
    Kind::Address { alu: true },
    Kind::Count { alu: false },
    Kind::Count { alu: true },
];

/// Where and how a symbolic operand is filled in later.
pub(crate) fn fixup_for(kind: Kind) -> Option<(usize, FixupKind)> {
    match kind {
        Kind::Literal { at } => Some((usize::from(at / 8), FixupKind::Data(4))),
        _ => Some((0, FixupKind::Target(FIXUP_FIELDS.iter().position(|field| *field == kind)? as u8))),
    }
}

/// The bits of operand `place`. A symbolic one gives 0, and needs a fixup.
#[inline(always)]
pub(crate) fn pack(
    kind: Kind,
    place: u8,
    marked: Marked,
    generation: Generation,
) -> Result<u128, EncodeError> {
    let Marked(operand, marks) = marked;
    let wrong = |expected| EncodeError::WrongOperand { index: place, expected };
    let flag = |at: Option<u8>, mark: u16| at.map_or(0, |at| u128::from(marks & mark != 0) << at);
    let register = |class, count| operand.reg().filter(|reg| reg.class() == class && reg.index() < count);
    if marks & !allowed_marks(kind) != 0 {
        return Err(wrong(match marks & !allowed_marks(kind) {
            mark::ABSOLUTE => "free of an absolute value, which this instruction cannot take",
            mark::NEGATE => "free of a negation, which this instruction cannot take",
            mark::RELATIVE => "a register that is not relative",
            _ => "in range, and have only the selectors and modifiers that the instruction can hold",
        }));
    }
    let number = |value| {
        pack_number(kind, value, generation).map_err(|(min, max)| EncodeError::OutOfRange {
            index: place,
            min,
            max,
        })
    };
    match (kind, operand) {
        (Kind::Source { at, negate, absolute }, Operand::Reg(reg)) => {
            let Some((number, channel)) = reg::source_parts(operand) else {
                let is_buffer = reg.class() == class::BUFFER;
                return Err(wrong(if is_buffer {
                    "locked in KC0 or KC1, as lowering does"
                } else {
                    "an ALU source"
                }));
            };
            let field = source_field(number);
            if source_number(field, generation) != Some(number) {
                return Err(wrong("a source that this CPU has"));
            }
            let signs = flag(negate.then_some(at + 12), mark::NEGATE) | flag(absolute, mark::ABSOLUTE);
            Ok(u128::from(field | channel << 10) << at | flag(Some(at + 9), mark::RELATIVE) | signs)
        }
        (Kind::Source { .. }, _) => Err(wrong("a register; a value gets its literal slot from a group")),
        (Kind::Channel { at, relative, channel }, _) => {
            let index =
                register(class::CHANNEL, 4 * GPR_COUNT).ok_or(wrong("a channel of T0 to T127"))?.index();
            let channel = match channel {
                Some(at) => u128::from(index % 4) << at,
                None if index % 4 == 0 => 0,
                None => return Err(wrong("the X channel of a register")),
            };
            Ok(u128::from(index / 4) << at | channel | flag(relative, mark::RELATIVE))
        }
        (Kind::Vector { at, relative, selectors }, _) => {
            let index = register(class::VECTOR, GPR_COUNT).ok_or(wrong("one of T0 to T127"))?.index();
            Ok(u128::from(index) << at | selectors.pack(marks) | flag(relative, mark::RELATIVE))
        }
        (Kind::Semantic, Operand::Imm(value)) => Ok(number(value)? | RESULT_SELECTORS.pack(marks)),
        (Kind::Literal { .. }, Operand::F32(bits)) => number(bits.into()),
        (_, Operand::Imm(value)) => number(value),
        (_, Operand::Symbol(_) | Operand::Expr(_)) if fixup_for(kind).is_some() => Ok(0),
        (Kind::Count { .. }, Operand::Absent) => Err(wrong("a count; only a whole program can leave it out")),
        _ => Err(wrong("a number")),
    }
}
