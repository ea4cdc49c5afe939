//! The printer's tables, made from the rows and their spellings.

use alloc::vec::Vec;

use mc_core::support::{INLINE, ShortName, Slots};
use mc_core::{Arch, SubtargetInfo};

use super::PrintOptions;
use super::names::{BASES, EMPTY, first_of};
use crate::Subtarget;
use crate::isa::alias::{Rest, Spelling, Use, WRITTEN_ZERO, spellings};
use crate::isa::field::Look;
use crate::isa::row::Row;

/// The fixed sequence prints numbers from minus this up to it, which have at most six digits.
const SHORT_NUMBER: u64 = 1 << 19;
/// It prints rows of at most this many operands.
pub(super) const USUAL_OPERANDS: usize = 3;

/// The variants and the number of some operands, as one number.
#[inline(always)]
pub(super) fn signature(slots: &Slots) -> u64 {
    u64::from(u32::from_le_bytes(slots.variants.map(|variant| variant as u8))) | u64::from(slots.len) << 32
}

/// What an opcode's operands must be for the fixed sequence, and which plan then applies.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub(super) struct Shape {
    pub lowest: [u64; INLINE],
    pub too_large: [u64; INLINE],
    /// Each operand's stored value that an alias leaves out.
    pub implied: [u64; USUAL_OPERANDS],
    pub signature: u64,
    /// By a bit for each operand that has its implied value.
    pub plans: [u16; 1 << USUAL_OPERANDS],
    /// All of the opcode's plans, in order of preference.
    pub first_plan: u16,
    pub plan_count: u16,
}

/// An inline operand's index. As a type of its own, it needs no bounds check.
#[derive(Clone, Copy, Debug)]
pub(super) enum Place {
    First,
    Second,
    Third,
    Fourth,
}

/// The name to print is at `first` plus the operand's bits in `mask`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Name {
    pub operand: Place,
    pub mask: u8,
    pub first: u8,
}

/// One spelling, ready to print.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plan {
    /// The mnemonic, with its tab and any written `$zero`.
    pub head: ShortName,
    /// Whether the fields below describe it, so that the fixed sequence can print it.
    pub is_usual: bool,
    pub registers: [Name; USUAL_OPERANDS],
    pub base: Name,
    pub number: Place,
    pub has_number: bool,
    /// The number's look, if it is a branch's or a jump's target.
    pub target: Option<Look>,
    /// What goes before the digits of a number that is not negative, and of one that is.
    pub signs: [ShortName<4>; 2],
    /// The length of the separator that the last name leaves behind.
    pub trailing: u8,
}

impl Plan {
    fn new(spelling: &Spelling, row: &Row, options: PrintOptions) -> Self {
        let (zero, written) = match spelling.written {
            [WRITTEN_ZERO, rest @ ..] => ("$zero, ", rest),
            written => ("", written),
        };
        let is_usual = spelling.mnemonic.len() < 15 && row.fields.len() <= INLINE;
        let no_name = Name { operand: Place::First, mask: 0, first: EMPTY };
        let mut plan = Self {
            head: ShortName::new(if is_usual { spelling.mnemonic } else { "" })
                .then(if written.is_empty() { "" } else { "\t" })
                .then(zero),
            is_usual,
            registers: [no_name; USUAL_OPERANDS],
            base: no_name,
            number: Place::First,
            has_number: false,
            target: None,
            signs: [ShortName::new(""); 2],
            trailing: 0,
        };
        for (position, &index) in written.iter().enumerate().filter(|_| is_usual) {
            let look = row.fields[usize::from(index)].look;
            let operand = [Place::First, Place::Second, Place::Third, Place::Fourth][usize::from(index)];
            match look {
                Look::Register(class) if position < USUAL_OPERANDS && !plan.has_number => {
                    (plan.registers[position], plan.trailing) =
                        (Name { operand, mask: 31, first: first_of(class) }, 2);
                }
                Look::Base if plan.has_number => plan.base = Name { operand, mask: 31, first: BASES },
                Look::Number | Look::Literal | Look::Branch | Look::Jump(_) if !plan.has_number => {
                    (plan.number, plan.has_number, plan.trailing) = (operand, true, 0);
                    let has_dot = look == Look::Branch && !options.contains(PrintOptions::LLVM);
                    plan.signs = if has_dot { [".+", ".-"] } else { ["", "-"] }.map(ShortName::new);
                    plan.target = matches!(look, Look::Branch | Look::Jump(_)).then_some(look);
                    plan.is_usual &= !options.contains(PrintOptions::HEX_IMMEDIATES);
                }
                _ => plan.is_usual = false,
            }
        }
        plan
    }
}

/// Whether `spelling` is among those that are printed.
pub(super) fn is_printed(spelling: &Spelling, subtarget: &Subtarget, options: PrintOptions) -> bool {
    let aliases = !options.contains(PrintOptions::NO_ALIASES);
    spelling.isa.includes(subtarget.features())
        && match spelling.used {
            Use::Parse => false,
            Use::Both => aliases,
            Use::Always => true,
            Use::Lossy => aliases && options.contains(PrintOptions::LLVM),
        }
}

/// By opcode its shape, and the plans and spellings of all opcodes that `subtarget` has.
pub(super) fn tables(subtarget: &Subtarget, options: PrintOptions) -> (Vec<Shape>, Vec<Plan>, Vec<Spelling>) {
    let has = |opcode| subtarget.row(opcode).is_some_and(|row| row.desc.is_available(subtarget.features()));
    let mut printed: Vec<Spelling> =
        spellings(has).filter(|spelling| is_printed(spelling, subtarget, options)).collect();
    printed.sort_by_key(|spelling| spelling.opcode);

    let count = printed.last().map_or(0, |last| last.opcode.index_in(Arch::Mips) + 1);
    let mut shapes = alloc::vec![Shape { signature: u64::MAX, ..Shape::default() }; count];
    let mut plans = Vec::with_capacity(printed.len());
    for choices in printed.chunk_by(|a, b| a.opcode == b.opcode) {
        let (opcode, first_plan) = (choices[0].opcode, plans.len());
        let Some(row) = subtarget.row(opcode) else { continue };
        plans.extend(choices.iter().map(|spelling| Plan::new(spelling, row, options)));
        let shape = shape(row, choices, first_plan as u16);
        // The general path adds the suffix that keeps an instruction from being shortened.
        shapes[opcode.index_in(Arch::Mips)] =
            if subtarget.may_shorten(opcode) { Shape { signature: u64::MAX, ..shape } } else { shape };
    }
    (shapes, plans, printed)
}

fn shape(row: &Row, plans: &[Spelling], first_plan: u16) -> Shape {
    let mut shape =
        Shape { first_plan, plan_count: plans.len() as u16, signature: u64::MAX, ..Shape::default() };
    let links = plans[0].rest == Rest::Link;
    // One implied value for each operand must be enough to choose a plan.
    if row.fields.len() > USUAL_OPERANDS || plans[0].rest == Rest::Repeat || (links && plans.len() > 2) {
        return shape;
    }
    let (mut slots, implied) =
        (Slots { len: row.fields.len() as u8, ..Slots::default() }, [31 * i64::from(links), 0, 0]);
    for (index, field) in row.fields.iter().enumerate() {
        let (variant, zero) = field.stored_zero();
        let (lowest, count) = field
            .class()
            .map_or((SHORT_NUMBER.wrapping_neg(), 2 * SHORT_NUMBER), |class| (zero, class.count().into()));
        (slots.variants[index], shape.implied[index]) = (variant, zero + implied[index] as u64);
        (shape.lowest[index], shape.too_large[index]) = (lowest, !(count - 1));
    }
    shape.signature = signature(&slots);
    shape.plans = core::array::from_fn(|bits| {
        let numbers: [i64; USUAL_OPERANDS] =
            core::array::from_fn(|index| if bits >> index & 1 != 0 { implied[index] } else { 1 });
        first_plan + plans.iter().position(|plan| plan.fits(&numbers[..row.fields.len()])).unwrap_or(0) as u16
    });
    shape
}
