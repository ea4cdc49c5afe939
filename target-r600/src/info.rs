//! What an instruction reads, writes and does.

use mc_core::{
    Arch, BitField, BranchTarget, InstFlags, InstrInfo, MCInst, MCInstrDesc, MemoryAccess, Opcode, Operand,
    Reg, RegClass, RegClassId, RegKind, RegSet, Role,
};

use crate::isa::form::{Kind, Selectors, Slot};
use crate::isa::{self, Row};
use crate::modifiers::{
    COMP_MASK, END_OF_PROGRAM, INDEX_GPR, INDEX_MODE, MASKED, PRED_SEL, RAT_OP, RatOp, SRC2_GPR,
    UPDATE_EXEC_MASK, UPDATE_PRED, WRITE_TYPE,
};
use crate::reg::{self, Marked, class, sel};
use crate::{Subtarget, mark};

/// The selector that leaves a channel alone.
pub(crate) const UNWRITTEN: usize = 7;

/// The channels that a whole-register operand reads or writes, one bit for each.
fn channels(inst: &MCInst, slot: &Slot, selectors: Selectors, marks: u16) -> u8 {
    let selected = |count: u8| (0..count.into()).map(move |place| (place, reg::selector(marks, place)));
    match selectors {
        Selectors::Fixed("") => COMP_MASK.get(inst).map_or(0b1111, |mask| mask as u8),
        Selectors::Fixed(text) => (1 << (text.len() - 1)) - 1,
        Selectors::Field { count, .. } if slot.info.is_def() => {
            selected(count).fold(0, |all, (place, selector)| all | u8::from(selector != UNWRITTEN) << place)
        }
        Selectors::Field { count, .. } => {
            selected(count).fold(0, |all, (_, selector)| all | 1 << selector) & 0b1111
        }
    }
}

/// The registers behind the operands that are written, or else read. A whole register gives its channels.
fn operand_registers(inst: &MCInst, row: &Row, written: bool) -> RegSet {
    let mut registers = RegSet::default();
    for (place, slot) in row.form.slots.iter().enumerate().filter(|(_, slot)| slot.info.is_def() == written) {
        let Marked(operand @ Operand::Reg(reg), marks) = Marked::of(inst, place) else { continue };
        match (slot.kind, reg::source_parts(operand)) {
            (Kind::Vector { selectors, .. }, _) => {
                let used = channels(inst, slot, selectors, marks);
                let used = (0..4).filter(|channel| used >> channel & 1 == 1);
                registers.extend(used.map(|channel| Reg::new(class::CHANNEL, reg.index() * 4 + channel)));
            }
            (_, Some((sel::FIRST_CONSTANT..=sel::LITERAL, _))) => {}
            _ => registers.extend([reg]),
        }
    }
    registers
}

/// Whether `inst` adds the address register to an operand's number.
pub(crate) fn reads_address_register(inst: &MCInst) -> bool {
    has_relative_operand(inst) && matches!(INDEX_MODE.get(inst), Some(0..=3 | 6))
}

fn has_relative_operand(inst: &MCInst) -> bool {
    (0..inst.operand_count()).any(|place| inst.marks(place) & mark::RELATIVE != 0)
}

/// Registers are reported one channel at a time, and built-in constants and literals are not registers.
/// A relative operand reports only the register that its index starts from, and so its instruction has
/// [`InstFlags::UNMODELED_SIDE_EFFECTS`].
impl InstrInfo for Subtarget {
    fn desc(&self, opcode: Opcode) -> Option<&MCInstrDesc> {
        isa::row(opcode).map(|row| &row.desc)
    }

    fn reg_class(&self, id: RegClassId) -> Option<RegClass> {
        const CLASSES: [RegClass; 6] = [
            RegClass::new("channel", 32, RegKind::Vector),
            RegClass::new("vector", 128, RegKind::Vector),
            RegClass::new("input", 32, RegKind::Vector),
            RegClass::new("buffer", 32, RegKind::Scalar),
            RegClass::new("condition", 1, RegKind::Condition),
            RegClass::new("address", 32, RegKind::Vector),
        ];
        CLASSES.get(id.index_in(Arch::R600)).copied()
    }

    fn bit_fields(&self, inst: &MCInst) -> Option<Vec<BitField>> {
        let (word, entry) = self.pack(inst).ok()?;
        Some(entry.row.form.bit_fields(word, self.generation()))
    }

    fn flags(&self, inst: &MCInst) -> InstFlags {
        let mut flags = self.desc(inst.opcode()).map_or(InstFlags::empty(), MCInstrDesc::flags);
        if END_OF_PROGRAM.is_set(inst) {
            flags |= InstFlags::TERMINATOR | InstFlags::RETURN | InstFlags::BARRIER;
        }
        if has_relative_operand(inst) {
            flags |= InstFlags::UNMODELED_SIDE_EFFECTS;
        }
        flags.set(InstFlags::PREDICATED, self.is_predicated(inst));
        const LAST_STORE: i64 = RatOp::StoreRawFdenorm as i64;
        if flags.contains(InstFlags::MAY_STORE)
            && RAT_OP
                .get(inst)
                .is_some_and(|code| code <= LAST_STORE || (RatOp::StoreDword as i64..32).contains(&code))
        {
            flags -= InstFlags::MAY_LOAD;
        }
        flags
    }

    fn defs(&self, inst: &MCInst) -> RegSet {
        let Some(row) = isa::row(inst.opcode()) else { return RegSet::default() };
        let mut defs =
            if MASKED.is_set(inst) { RegSet::default() } else { operand_registers(inst, row, true) };
        defs.extend(row.desc.implicit_defs().iter().copied());
        if UPDATE_PRED.is_set(inst) {
            defs.insert(reg::PREDICATE);
        }
        if UPDATE_EXEC_MASK.is_set(inst) {
            defs.insert(reg::EXEC_MASK);
        }
        if row.queues_result {
            defs.insert(reg::source_reg(sel::QUEUE_A_POP, 0));
        }
        defs
    }

    fn uses(&self, inst: &MCInst) -> RegSet {
        let Some(row) = isa::row(inst.opcode()) else { return RegSet::default() };
        let mut uses = operand_registers(inst, row, false);
        let is_indexed = WRITE_TYPE.get(inst).is_some_and(|kind| kind & 1 == 1);
        let in_fields =
            [INDEX_GPR.get(inst).filter(|_| is_indexed), SRC2_GPR.get(inst).filter(|number| *number != 0)];
        uses.extend(in_fields.into_iter().flatten().map(|number| reg::source_reg(number as u32, 0)));
        // The index may lead past the register that a relative result counts from.
        let has_relative_result = row.form.slots.first().is_some_and(|slot| slot.info.is_def())
            && inst.marks(0) & mark::RELATIVE != 0;
        if has_relative_result && !MASKED.is_set(inst) {
            uses.extend(operand_registers(inst, row, true).iter().copied());
        }
        if reads_address_register(inst) {
            uses.insert(reg::ADDRESS);
        }
        if PRED_SEL.is_set(inst) {
            uses.insert(reg::PREDICATE);
        }
        uses
    }

    fn is_predicated(&self, inst: &MCInst) -> bool {
        PRED_SEL.is_set(inst)
    }

    /// A numeric address counts from the start of its program, so only labels are known.
    fn branch_target(&self, inst: &MCInst, _address: u64) -> Option<BranchTarget> {
        let operands = self.desc(inst.opcode())?.operands();
        match inst.operand(operands.iter().position(|info| info.role() == Role::Target)?)? {
            Operand::Symbol(symbol) => Some(BranchTarget::Symbol(symbol)),
            Operand::Expr(expr) => Some(BranchTarget::Expr(expr)),
            _ => None,
        }
    }

    /// Known for LLVM's `VTX_READ_8` to `VTX_READ_128`, whose buffers have a stride of one byte, and for
    /// the local data share's accesses of one element.
    fn memory_access(&self, inst: &MCInst) -> Option<MemoryAccess> {
        let row = isa::row(inst.opcode())?;
        let (bytes, elements) = row.access?;
        let with_role = |role| row.form.slots.iter().position(|slot| slot.info.role() == role);
        let Marked(base, 0) = Marked::of(inst, with_role(Role::Base)?) else { return None };
        let mut access = MemoryAccess::new(32, bytes, elements);
        access.base = Some(base.reg().filter(|reg| self.uses(inst).contains(reg))?);
        access.offset = with_role(Role::Offset).map_or(Some(0), |place| inst.imm(place))?;
        Some(access)
    }
}
