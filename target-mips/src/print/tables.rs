//! The printer's tables, made from the rows and their spellings.

use alloc::vec::Vec;

use mc_core::{Arch, SubtargetInfo};

use super::PrintOptions;
use super::shape::{NO_PLAN, Shape, USUAL_OPERANDS};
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

/// By opcode its shape, and the plans and spellings of all opcodes that `subtarget` has.
pub(super) fn tables(subtarget: &Subtarget, options: PrintOptions) -> (Vec<Shape>, Vec<Plan>, Vec<Spelling>) {
    let has = |opcode| subtarget.row(opcode).is_some_and(|row| row.desc.is_available(subtarget.features()));
    let mut printed: Vec<Spelling> = spellings(subtarget.features(), has)
        .filter(|spelling| is_printed(spelling, subtarget, options))
        .collect();
    printed.sort_by_key(|spelling| spelling.opcode);

    let count = printed.last().map_or(0, |last| last.opcode.index_in(Arch::Mips) + 1);
    let mut shapes = alloc::vec![Shape::NONE; count];
    let mut plans = Vec::with_capacity(printed.len());
    let mut first_spelling = 0;
    for choices in printed.chunk_by(|a, b| a.opcode == b.opcode) {
        let opcode = choices[0].opcode;
        let spelling_count = choices.len() as u16;
        // The general path adds the suffix that keeps an instruction from being shortened.
        let row = subtarget.row(opcode).filter(|_| !subtarget.may_shorten(opcode) && !subtarget.has(MIPS16));
        let mut shape = row
            .and_then(|row| shape(row, choices, options, subtarget.abi(), &mut plans))
            .unwrap_or(Shape::NONE);
        shape.first_spelling = first_spelling;
        shape.spelling_count = spelling_count;
        shapes[opcode.index_in(Arch::Mips)] = shape;
        first_spelling += spelling_count;
    }
    (shapes, plans, printed)
}

/// The shape of a row that the fixed sequence can print. Its plans are added to `plans`.
fn shape(
    row: &Row,
    choices: &[Spelling],
    options: PrintOptions,
    abi: Abi,
    plans: &mut Vec<Plan>,
) -> Option<Shape> {
    let links = choices[0].rest == Rest::Link;
    // One implied value for each operand must be enough to choose a plan.
    if choices[0].rest == Rest::Repeat || (links && choices.len() > 2) {
        return None;
    }
    let implied = [if links { 31 } else { 0 }, 0, 0];
    let mut shape = Shape::of(row, implied, options, abi)?;
    // Backwards, so that the most preferred spelling is the one that stays.
    for spelling in choices.iter().rev() {
        let place = Plan::new(spelling, row, &shape, implied).map_or(NO_PLAN, |plan| {
            plans.push(plan);
            plans.len() as u16 - 1
        });
        for (bits, chosen) in shape.plans.iter_mut().enumerate() {
            let numbers: [i64; USUAL_OPERANDS] =
                core::array::from_fn(|index| if bits >> index & 1 != 0 { implied[index].into() } else { 1 });
            *chosen = if spelling.fits(&numbers[..row.fields.len()]) { place } else { *chosen };
        }
    }
    Some(shape)
}
