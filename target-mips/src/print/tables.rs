//! The printer's tables, made from the rows and their spellings.

use alloc::vec::Vec;

use mc_core::{Arch, SubtargetInfo};

use super::PrintOptions;
use super::form::{NO_PLAN, USUAL_OPERANDS, UsualForm};
use super::usual::Plan;
use crate::feature::MIPS16;
use crate::isa::alias::{Rest, Spelling, Use, spellings};
use crate::isa::row::Row;
use crate::{Abi, Subtarget};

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

/// How to print the opcodes that a subtarget has.
#[derive(Clone, Default)]
pub(super) struct Tables {
    /// By opcode, up to the last of them.
    pub forms: Vec<UsualForm>,
    pub plans: Vec<Plan>,
    /// By opcode, and then in order of preference.
    pub spellings: Vec<Spelling>,
}

pub(super) fn tables(subtarget: &Subtarget, options: PrintOptions) -> Tables {
    let has = |opcode| subtarget.row(opcode).is_some_and(|row| row.desc.is_available(subtarget.features()));
    let mut printed: Vec<Spelling> = spellings(subtarget.features(), has)
        .filter(|spelling| is_printed(spelling, subtarget, options))
        .collect();
    printed.sort_by_key(|spelling| spelling.opcode);

    let count = printed.last().map_or(0, |last| last.opcode.index_in(Arch::Mips) + 1);
    let mut forms = alloc::vec![UsualForm::NONE; count];
    let mut plans = Vec::with_capacity(printed.len());
    let mut first_spelling = 0;
    for choices in printed.chunk_by(|a, b| a.opcode == b.opcode) {
        let opcode = choices[0].opcode;
        let spelling_count = choices.len() as u16;
        // The general path adds the suffix that keeps an instruction from being shortened.
        let row = subtarget.row(opcode).filter(|_| !subtarget.may_shorten(opcode) && !subtarget.has(MIPS16));
        let mut form = row
            .and_then(|row| form(row, choices, options, subtarget.abi(), &mut plans))
            .unwrap_or(UsualForm::NONE);
        form.first_spelling = first_spelling;
        form.spelling_count = spelling_count;
        forms[opcode.index_in(Arch::Mips)] = form;
        first_spelling += spelling_count;
    }
    Tables { forms, plans, spellings: printed }
}

/// The form of a row that the fixed sequence can print. Its plans are added to `plans`.
fn form(
    row: &Row,
    choices: &[Spelling],
    options: PrintOptions,
    abi: Abi,
    plans: &mut Vec<Plan>,
) -> Option<UsualForm> {
    let links = choices[0].rest == Rest::Link;
    // One implied value for each operand must be enough to choose a plan.
    if choices[0].rest == Rest::Repeat || (links && choices.len() > 2) {
        return None;
    }
    let implied = [if links { 31 } else { 0 }, 0, 0];
    let mut form = UsualForm::of(row, implied, options, abi)?;
    // Backwards, so that the most preferred spelling is the one that stays.
    for spelling in choices.iter().rev() {
        let place = Plan::new(spelling, row, &form, implied).map_or(NO_PLAN, |plan| {
            plans.push(plan);
            plans.len() as u16 - 1
        });
        for (bits, chosen) in form.plans.iter_mut().enumerate() {
            let numbers: [i64; USUAL_OPERANDS] =
                core::array::from_fn(|index| if bits >> index & 1 != 0 { implied[index].into() } else { 1 });
            if spelling.fits(&numbers[..row.fields.len()]) {
                *chosen = place;
            }
        }
    }
    Some(form)
}
