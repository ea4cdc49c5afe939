//! The printer's tables, made from the rows and their spellings.

use mc_core::support::{INLINE, ShortName, Variant};
use mc_core::{Arch, SubtargetInfo};

use super::PrintOptions;
use crate::Subtarget;
use crate::isa;
use crate::isa::alias::{Rest, Spelling, Use, WRITTEN_ZERO, spellings};
use crate::isa::field::Look;
use crate::isa::row::Row;

const FIRST_IS_RA: usize = 1 << INLINE;
const FIRST_TWO_ARE_EQUAL: usize = 2 << INLINE;
const FACT_COMBINATIONS: usize = 4 << INLINE;
/// Where the empty names start.
const NO_NAME: u16 = 15 * 32;
/// The usual sequence prints numbers from minus this up to it.
const SHORT_NUMBER: u32 = 1 << 23;

/// What decides between aliases: a bit for each operand that is 0, and two more.
#[inline(always)]
pub(super) fn facts(numbers: [u64; INLINE]) -> usize {
    let zeros = (0..INLINE).fold(0, |zeros, index| zeros | usize::from(numbers[index] == 0) << index);
    zeros
        | (usize::from(numbers[0] == 31) * FIRST_IS_RA)
        | (usize::from(numbers[0] == numbers[1]) * FIRST_TWO_ARE_EQUAL)
}

/// What an opcode's operands are when they are plain, and where its plans are.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(super) struct Shape {
    /// Each operand's stored value for 0.
    pub zeros: [u32; INLINE],
    pub bias: [u32; INLINE],
    pub limit: [u32; INLINE],
    pub variants: [Variant; INLINE],
    pub len: u8,
    first_plan: u16,
    selector: u16,
}

/// One spelling, ready to print.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plan {
    /// The mnemonic, with its tab and any written `$zero`.
    pub head: ShortName,
    /// The operands that follow the head.
    pub written: &'static [u8],
    /// Whether the fields below describe it, so that the fixed sequence can print it.
    pub is_usual: bool,
    /// For three registers and the base: the operand, and where its class's names start.
    pub registers: [(u8, u16); 4],
    pub number: u8,
    pub has_number: bool,
    pub has_base: bool,
    pub has_target: bool,
    pub is_branch: bool,
    /// The length of the separator that the last name leaves behind.
    pub trailing: u8,
}

impl Plan {
    fn new(spelling: &Spelling, row: &Row, options: PrintOptions) -> Self {
        let (zero, written) = match spelling.written {
            [WRITTEN_ZERO, rest @ ..] => ("$zero, ", rest),
            written => ("", written),
        };
        let mut plan = Self {
            head: ShortName::new(spelling.mnemonic)
                .then(if written.is_empty() { "" } else { "\t" })
                .then(zero),
            written,
            is_usual: true,
            registers: [(0, NO_NAME); 4],
            number: 0,
            has_number: false,
            has_base: false,
            has_target: false,
            is_branch: false,
            trailing: 0,
        };
        for (place, &operand) in written.iter().enumerate() {
            let look = row.fields[usize::from(operand)].look;
            plan.trailing = 2;
            match look {
                Look::Register(class) if place < 3 && !plan.has_number => {
                    plan.registers[place] = (operand, class as u16 * 32)
                }
                Look::Base if plan.has_number => (plan.registers[3], plan.has_base) = ((operand, 0), true),
                Look::Number | Look::Literal | Look::Branch | Look::Jump if !plan.has_number => {
                    (plan.number, plan.has_number, plan.trailing) = (operand, true, 0);
                    plan.has_target = matches!(look, Look::Branch | Look::Jump);
                    plan.is_branch = look == Look::Branch && !options.contains(PrintOptions::LLVM);
                    plan.is_usual &= !options.contains(PrintOptions::HEX_IMMEDIATES);
                }
                _ => plan.is_usual = false,
            }
        }
        plan
    }
}

#[derive(Clone, Debug)]
pub(super) struct Tables {
    /// By opcode.
    pub shapes: Vec<Shape>,
    plans: Vec<Plan>,
    /// By facts: which of an opcode's plans to use. The first is for opcodes that have only one.
    selectors: Vec<[u8; FACT_COMBINATIONS]>,
}

impl Tables {
    pub fn new(subtarget: &Subtarget, options: PrintOptions) -> Self {
        let aliases = !options.contains(PrintOptions::NO_ALIASES);
        let is_printed = |spelling: &Spelling| match spelling.used {
            Use::Parse => false,
            Use::Both => aliases,
            Use::Always => true,
            Use::Lossy => aliases && options.contains(PrintOptions::LLVM),
        };
        let mut printed: Vec<Spelling> = spellings()
            .filter(|spelling| is_printed(spelling) && spelling.isa.includes(subtarget.features()))
            .collect();
        printed.sort_by_key(|spelling| spelling.opcode);

        let mut tables = Self {
            shapes: vec![Shape::default(); isa::COUNT],
            plans: Vec::new(),
            selectors: vec![[0; FACT_COMBINATIONS]],
        };
        for choices in printed.chunk_by(|a, b| a.opcode == b.opcode) {
            let Some(row) = isa::row(choices[0].opcode) else { continue };
            let mut shape = Shape {
                len: row.fields.len() as u8,
                first_plan: tables.plans.len() as u16,
                ..Shape::default()
            };
            for (index, field) in row.fields.iter().enumerate() {
                (shape.variants[index], shape.zeros[index]) =
                    (field.stored_zero().0, field.stored_zero().1 as u32);
                (shape.bias[index], shape.limit[index]) = field
                    .class()
                    .map_or((SHORT_NUMBER, 2 * SHORT_NUMBER - 1), |class| (0, class.count() - 1));
            }
            tables.plans.extend(choices.iter().map(|spelling| Plan::new(spelling, row, options)));
            if choices.len() > 1 {
                let needs: Vec<usize> = choices.iter().map(|spelling| needed_facts(spelling, row)).collect();
                let selector = std::array::from_fn(|facts| {
                    needs.iter().position(|need| facts & need == *need).unwrap_or(0) as u8
                });
                let known = tables.selectors.iter().position(|known| *known == selector);
                shape.selector = known.unwrap_or(tables.selectors.len()) as u16;
                tables.selectors.extend(known.is_none().then_some(selector));
            }
            tables.shapes[choices[0].opcode.index_in(Arch::Mips)] = shape;
        }
        tables
    }

    #[inline(always)]
    pub fn plan(&self, shape: &Shape, facts: usize) -> &Plan {
        let choice = self.selectors[usize::from(shape.selector)][facts % FACT_COMBINATIONS];
        &self.plans[usize::from(shape.first_plan) + usize::from(choice)]
    }
}

/// The facts that must hold for `spelling` to mean the instruction.
fn needed_facts(spelling: &Spelling, row: &Row) -> usize {
    match spelling.rest {
        Rest::Link => FIRST_IS_RA,
        Rest::Repeat => FIRST_TWO_ARE_EQUAL,
        _ => (0..row.fields.len())
            .filter(|operand| !spelling.written.contains(&(*operand as u8)))
            .map(|operand| 1 << operand)
            .sum(),
    }
}
