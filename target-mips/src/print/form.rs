//! What the fixed sequence knows of an opcode before it has chosen a spelling.

use mc_core::support::{INLINE, Slots, Variant, usually};
use wide::bytemuck::cast;
use wide::{i16x8, i32x4, i32x8};

use super::PrintOptions;
use super::names::{Names, Standing};
use super::number::{FROM_HERE, Numbers, PLAIN};
use crate::Abi;
use crate::isa::field::Look;
use crate::isa::row::Row;

/// The fixed sequence prints rows of at most this many operands.
pub(super) const USUAL_OPERANDS: usize = 3;

/// In place of a plan's index.
pub(super) const NO_PLAN: u16 = u16::MAX;

/// What an opcode's operands must be for the fixed sequence, and their texts.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct UsualForm {
    /// Each operand's stored value that an alias leaves out.
    implied: i32x8,
    /// The bits in which no register of the operand's class differs from that, [`narrowed`].
    class_bits: i16x8,
    /// By a bit for each operand that has its implied value.
    pub plans: [u16; 1 << USUAL_OPERANDS],
    pub names: [Names; USUAL_OPERANDS],
    pub numbers: &'static Numbers,
    /// The number's look, if it is a branch's or a jump's target.
    pub target: Option<Look>,
    variants: u32,
    operand_count: u8,
    /// Which operand is a number. Where none is, this is the absent fourth.
    pub number: Place,
    /// All of the opcode's spellings, in order of preference.
    pub first_spelling: u16,
    pub spelling_count: u16,
}

/// An inline operand's index. As a type of its own, it needs no bounds check.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    First,
    Second,
    Third,
    Fourth,
}

/// Four values in one vector. A value's lane is 0 or small only if the value is.
#[inline(always)]
fn narrowed(values: i32x8) -> i16x8 {
    i16x8::from_i32x8_saturate(values)
}

/// A bit for each of four [`narrowed`] values that is 0.
#[inline(always)]
fn zeros(values: i16x8) -> usize {
    cast::<_, i32x4>(values).simd_eq(i32x4::ZERO).to_bitmask() as usize
}

#[inline(always)]
fn packed(variants: [Variant; INLINE]) -> u32 {
    u32::from_le_bytes(variants.map(|variant| variant as u8))
}

/// Where the register that is operand `index` stands when all are written.
pub(super) fn standing(row: &Row, index: usize) -> Standing {
    let look = |index: usize| row.fields.get(index).map(|field| field.look);
    match (look(index), look(index + 1)) {
        (Some(Look::Base), _) => Standing::Base,
        (_, None | Some(Look::Base)) => Standing::Bare,
        _ => Standing::Listed,
    }
}

impl UsualForm {
    /// That of an opcode which is left to the general code.
    pub const NONE: Self = Self {
        implied: i32x8::ZERO,
        class_bits: i16x8::ZERO,
        plans: [NO_PLAN; _],
        names: [Names::NOTHING; _],
        numbers: &PLAIN,
        target: None,
        variants: 0,
        operand_count: 0,
        number: Place::Fourth,
        first_spelling: 0,
        spelling_count: 0,
    };

    /// That of `row` without its plans, if the row has only registers, one number after them, and a base as its third
    /// operand. An alias may leave out an operand that has its `implied` number.
    pub fn of(row: &Row, implied: [u8; USUAL_OPERANDS], options: PrintOptions, abi: Abi) -> Option<Self> {
        let mut form = Self { operand_count: row.fields.len() as u8, ..Self::NONE };
        let mut slots = Slots::default();
        let mut class_bits = [0; INLINE];
        for (index, field) in row.fields.iter().enumerate() {
            let place = *[Place::First, Place::Second, Place::Third].get(index)?;
            let (variant, zero) = field.stored_zero();
            slots.variants[index] = variant;
            slots.values[index] = zero + u64::from(implied[index]);

            let is_in_order = match field.look {
                Look::Base => place == Place::Third && form.target.is_none(),
                _ => form.number == Place::Fourth,
            };
            match (field.look, field.class()) {
                _ if !is_in_order => return None,
                (Look::Register(_) | Look::Base, Some(class)) => {
                    class_bits[index] = !u64::from(class.count() - 1);
                    form.names[index] = Names::of(class, standing(row, index), options, abi);
                }
                _ if options.contains(PrintOptions::HEX_IMMEDIATES) => return None,
                (Look::Number | Look::Literal, None) => form.number = place,
                (Look::Branch | Look::Jump(_), None) => {
                    form.number = place;
                    form.target = Some(field.look);
                }
                _ => return None,
            }
        }
        if form.target == Some(Look::Branch) && !options.contains(PrintOptions::LLVM) {
            form.numbers = &FROM_HERE;
        }
        form.variants = packed(slots.variants);
        form.implied = cast(slots.values);
        form.class_bits = narrowed(cast(class_bits));
        Some(form)
    }

    /// The index of the plan for these operands, if they are of the right kinds and classes.
    #[inline(always)]
    pub fn plan(&self, slots: &Slots) -> Option<usize> {
        usually(packed(slots.variants) == self.variants).then_some(())?;
        usually(slots.len == self.operand_count).then_some(())?;
        let differences = narrowed(cast::<_, i32x8>(slots.values) ^ self.implied);
        usually(zeros(differences & self.class_bits) == 0b1111).then_some(())?;
        Some(self.plans[zeros(differences) % self.plans.len()].into())
    }
}
