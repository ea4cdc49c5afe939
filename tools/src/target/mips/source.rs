//! `--source` for MIPS, in the form that both GNU as and llvm-mc read as meant.

use std::ops::Range;

use mc_core::{
    InstFlags, InstPrinter, InstrInfo, MCInst, OperandKind, PrintContext, Role, SymbolId, TextBuf,
};
use mc_object::elf::read::Symbol;
use target_mips::{Subtarget, op};

use super::code::{Disassembler, MICROMIPS, is_micromips};
use crate::dis::machine::{Item, Machine, Setting};
use crate::dis::region::{Block, Region};
use crate::dis::source::{Names, push_data};
use crate::failure::Result;
use crate::output::Output;

/// A label takes on the encoding of the instruction after it, which need not be the one that its symbol has.
pub fn labels(
    machine: &Disassembler,
    labels: &[(SymbolId, &Symbol<'_>)],
    code: Option<&Block<'_, '_>>,
    names: &Names<'_>,
    text: &mut TextBuf,
) {
    let has_marked = labels.iter().any(|(_, symbol)| is_micromips(symbol));
    let sets_micromips = code.map_or(has_marked, |block| machine.setting(block.lead) == MICROMIPS);
    if sets_micromips {
        text.push_str("\t.set\tmicromips\n");
    } else if code.is_some() && machine.has_micromips() {
        text.push_str("\t.set\tnomicromips\n");
    }
    for (label, symbol) in labels {
        if sets_micromips && !is_micromips(symbol) {
            names.define_plainly(*label, text);
        } else {
            names.define(*label, text);
        }
    }
    if code.is_none() && has_marked {
        text.push_str("\t.insn\n");
    }
}

pub fn code(
    machine: &Disassembler,
    region: &Region<'_>,
    block: &Block<'_, '_>,
    names: &Names<'_>,
    out: &mut Output,
) -> Result {
    let is_micromips = machine.setting(block.lead) == MICROMIPS;
    let alignment = if is_micromips { 2 } else { 4 };
    let left_out = region.left_out_before(block.shown.start).unwrap_or(0);
    let mut is_in_wide_slot = false;
    region.scan(machine, block, |range: Range<usize>, item: Item<'_>| {
        let offset = range.start;
        let position = offset - left_out;
        let text = &mut out.text;
        let label = names.label(offset);
        label.into_iter().for_each(|label| names.define(label, text));
        // The assembler would widen a short instruction in the slot of a call that returns past four bytes.
        let is_widened = std::mem::take(&mut is_in_wide_slot) && range.len() == 2;
        // That slot must be in sight, as the next block does not know of the call.
        let hides_slot =
            |inst| is_micromips && range.end >= block.shown.end && has_wide_slot(machine.subtarget(), inst);
        match item {
            Item::Inst(inst, setting)
                if position.is_multiple_of(alignment)
                    && !is_widened
                    && !hides_slot(inst)
                    && !is_displaced(inst, region.address_of(offset), position) =>
            {
                is_in_wide_slot = is_micromips && has_wide_slot(machine.subtarget(), inst);
                instruction(machine, inst, setting, range, region, names, text)?
            }
            _ => {
                // Without an instruction after it, a label would not be marked as microMIPS code.
                text.push_str(if is_micromips && (label.is_some() || offset == block.start) {
                    "\t.insn\n\t"
                } else {
                    "\t"
                });
                push_data(&region.bytes[range], machine.endian(), text);
                text.push(b'\n');
            }
        }
        out.flush_if_full()
    })
}

/// `ldpc` counts from its doubleword, so its text holds only at an address that is aligned as its own.
fn is_displaced(inst: &MCInst, address: u64, position: usize) -> bool {
    inst.opcode() == op::LDPC && address % 8 != position as u64 % 8
}

/// The calls with a short delay slot are those whose names end in `s`.
fn has_wide_slot(info: &Subtarget, inst: &MCInst) -> bool {
    let is_short = |name: &str| name.contains("ALS") || name.contains("ALRS");
    info.desc(inst.opcode()).is_some_and(|desc| {
        desc.flags().contains(InstFlags::CALL | InstFlags::DELAY_SLOT) && !is_short(desc.name())
    })
}

/// Given a label, the assembler chooses among the forms of a microMIPS branch. The text of a near
/// branch has the suffix that leaves it no choice.
fn with_near_target(branch: &MCInst) -> MCInst {
    const NEAR: i64 = 4;
    let mut near = branch.clone();
    near.set_operand(branch.operands().count() - 1, NEAR);
    near
}

fn instruction(
    machine: &Disassembler,
    inst: &MCInst,
    setting: Setting,
    range: Range<usize>,
    region: &Region<'_>,
    names: &Names<'_>,
    text: &mut TextBuf,
) -> Result {
    let (address, start) = (region.address_of(range.start), text.len());
    let last = machine.info(setting).desc(inst.opcode()).and_then(|desc| desc.operands().last().copied());
    let is_relative = last.is_some_and(|operand| operand.kind() == OperandKind::PcRelative);
    let is_target = last.is_some_and(|operand| operand.role() == Role::Target);
    // A jump is absolute, so a label would tie it to wherever the source is assembled.
    let cx =
        if is_target && !is_relative { PrintContext::default().at(address) } else { PrintContext::default() };
    let target = machine
        .target(inst, address, setting)
        .filter(|_| is_relative && region.relocations_in(range.clone()).is_empty());
    // The assembler refuses a branch to a label of the other encoding.
    let offset = target.and_then(|target| region.offset_in_reach(range.start, target));
    let offset = offset.filter(|offset| machine.setting(region.block_at(*offset).lead) == setting);
    let label = offset.and_then(|offset| names.label(offset));

    let is_emulated = inst.opcode() == op::RDHWR_ULR;
    text.push_str(if is_emulated { "\t.set\tpush\n\t.set\tmips32r2\n\t" } else { "\t" });
    let near = (label.is_some() && setting == MICROMIPS).then(|| with_near_target(inst));
    machine.printer(setting).print(near.as_ref().unwrap_or(inst), &cx, text)?;

    let drop_last_operand = |text: &mut TextBuf| {
        let blank = text.as_bytes()[start..].iter().rposition(u8::is_ascii_whitespace);
        text.truncate(start + blank.map_or(0, |blank| blank + 1));
    };
    if let Some(label) = label {
        drop_last_operand(text);
        names.context.print_symbol(label, text);
    } else if let Some(distance) = inst
        .operand(1)
        .and_then(|operand| operand.imm())
        .filter(|_| is_relative && !is_target && setting != MICROMIPS)
    {
        // To GNU as, a bare number here is an address. The distance counts from an aligned one.
        drop_last_operand(text);
        text.push(b'.');
        text.push_addend(distance - (address & if inst.opcode() == op::LDPC { 7 } else { 0 }) as i64);
    }
    text.push_str(if is_emulated { "\n\t.set\tpop\n" } else { "\n" });
    Ok(())
}
