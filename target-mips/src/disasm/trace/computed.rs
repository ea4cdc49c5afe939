//! Jumps to a distance from an address, as into an unrolled loop.
//!
//! No branch, symbol or word of data shows where one leads, so it may be any instruction of its own function, or of
//! the function that it counts from. They are rare, and are found by going back from each jump whose target is unknown.

use std::cell::LazyCell;
use std::ops::Range;

use mc_core::{Decoder, InstFlags, InstrInfo, MCInst};
use mc_disasm::machine::{Block, Note, Place, Region};
use mc_object::elf::read::Symbol;

use super::code::Code;
use super::layout::Layout;
use super::step::{Action, CALLER_SAVED, StepFlags, is_general};
use crate::disasm::MIPS16;

/// How many steps before a jump its register is looked for, and how many the operands of a sum.
const NEAR: usize = 16;
const FAR: usize = 256;
/// How far a jump is taken to lead where no symbol shows the ends of a function.
const REACH: usize = 4 << 10;

const ENTRY: u32 = 1 << 25;
const GP: u32 = 1 << 28;
const LINK: u32 = 1 << 31;

/// The offsets in `region` that the computed jumps of `code` may lead to, in order. `code` has been followed.
pub fn landings(code: &Code, layout: &Layout<'_>, region: &Region<'_>) -> Vec<Range<usize>> {
    let search = Search { code, layout, region };
    let mut ranges = Vec::new();
    let is_unknown = |jump: &usize| !code.steps[*jump].marks.contains(StepFlags::NOTED);
    for jump in code.register_jumps.iter().copied().filter(is_unknown) {
        let Some(origin) = search.origin(jump) else { continue };
        let offset = code.offset_of(jump);
        // The tables of MIPS16 are read along with its code.
        if layout.machine.setting(region.block_at(offset).lead) != MIPS16 {
            ranges.extend([offset, origin].map(|offset| function_around(region, offset)));
        }
    }
    ranges.sort_unstable_by_key(|range| range.start);
    ranges.dedup_by(|next, last| {
        let overlaps = next.start <= last.end;
        if overlaps {
            last.end = last.end.max(next.end);
        }
        overlaps
    });
    ranges
}

/// Whether `block` starts at a label that does not say that it is a function's or data's.
pub fn has_plain_label(block: &Block<'_, '_>) -> bool {
    block.symbols.first().is_some_and(|(_, symbol)| !matches!(symbol.kind, Symbol::FUNCTION | Symbol::OBJECT))
}

fn function_around(region: &Region<'_>, offset: usize) -> Range<usize> {
    let near = offset.saturating_sub(REACH)..region.bytes.len().min(offset + REACH);
    let mut first = region.block_at(offset);
    let mut end = first.range.end;
    if first.symbols.is_empty() {
        return first.start.max(near.start)..end.min(near.end);
    }
    while has_plain_label(&first) && first.start > near.start {
        first = region.block_at(first.start - 1);
    }
    while end < near.end && has_plain_label(&region.block_at(end)) {
        end = region.block_at(end).range.end;
    }
    first.start..end
}

struct Search<'a> {
    code: &'a Code,
    layout: &'a Layout<'a>,
    region: &'a Region<'a>,
}

impl Search<'_> {
    /// If the step `jump` goes to a distance from an address: the offset of that, or else the jump's own.
    #[inline]
    fn origin(&self, jump: usize) -> Option<usize> {
        let steps = &self.code.steps;
        let own = || self.code.offset_of(jump);
        // The registers that reach the jump as they are, and those that go through arithmetic first.
        let mut copied = match steps[jump].action {
            Action::Stop => LINK,
            _ => bit(steps[jump].source),
        };
        let mut summed = 0;
        // The function's own address also goes into `$gp`, but only by a sum of two registers.
        let mut is_displaced_entry = false;
        // Most jumps have no arithmetic before them, and need not know it.
        let function_start = LazyCell::new(|| function_around(self.region, own()).start);
        let is_outside = |index: usize| self.code.offset_of(index) < *function_start;
        for index in (jump.saturating_sub(FAR)..jump).rev() {
            let is_done = if summed == 0 { copied == 0 || jump - index > NEAR } else { is_outside(index) };
            if is_done {
                break;
            }
            let step = steps[index];
            let written = match step.action {
                Action::Call | Action::CallRegister if summed & LINK != 0 => return Some(own()),
                Action::Call | Action::CallRegister => CALLER_SAVED,
                Action::Jump | Action::JumpRegister | Action::Stop if summed == 0 => break,
                Action::Branch | Action::Jump | Action::JumpRegister | Action::Stop => 0,
                Action::Clobber => step.number as u32,
                _ => bit(step.def),
            };
            if written & (copied | summed) == 0 {
                continue;
            }
            let is_copied = written & copied != 0;
            let is_summed = written & summed != 0;
            copied &= !written;
            summed &= !written;
            is_displaced_entry &= written & ENTRY == 0;
            let made = self.pointer_made_by(index);
            if made.is_some() || step.action == Action::Set {
                if is_summed {
                    return Some(
                        made.and_then(|place| self.layout.offset_of(self.region, place)).unwrap_or_else(own),
                    );
                }
                continue;
            }
            let source = bit(step.source);
            match step.action {
                Action::Add | Action::Or if step.number & 31 == 0 => {
                    copied |= if is_copied { source } else { 0 };
                    summed |= if is_summed { source } else { 0 };
                }
                Action::Add | Action::Or => summed |= source | bit(step.number as u8),
                Action::AddNumber | Action::OrNumber | Action::AddUpper => {
                    summed |= source;
                    is_displaced_entry |= source == ENTRY;
                }
                Action::Other => summed |= self.operands(index),
                _ => {}
            }
            // The entries of a table that count from `$gp` are among the addresses that data holds.
            summed &= !GP;
        }
        is_displaced_entry.then(own)
    }

    fn pointer_made_by(&self, index: usize) -> Option<Place> {
        let step = self.code.steps[index];
        if !step.marks.contains(StepFlags::NOTED) && step.action != Action::Set {
            return None;
        }
        let notes = &self.code.notes;
        notes[notes.binary_search_by_key(&self.code.offset_of(index), Note::offset).ok()?].pointer()
    }

    /// The registers that step `index` computes its result from. Its step does not have them.
    fn operands(&self, index: usize) -> u32 {
        let offset = self.code.offset_of(index);
        let machine = self.layout.machine;
        let encoding = machine.encoding(machine.setting(self.region.block_at(offset).lead));
        let info = &encoding.subtarget;
        let mut inst = MCInst::default();
        if encoding.decoder.decode(&self.region.bytes[offset..], &mut inst).is_err()
            || info.flags(&inst).contains(InstFlags::MAY_LOAD)
            // A conditional move only chooses.
            || info.operand_info(&inst, 0).is_some_and(|result| result.is_use())
        {
            return 0;
        }
        info.uses(&inst).iter().filter(|reg| is_general(reg)).fold(0, |all, reg| all | bit(reg.index() as u8))
    }
}

/// The set that has only `register`, which is empty for `$zero`.
fn bit(register: u8) -> u32 {
    1 << (register & 31) & !1
}
