//! The custom inserter: rewrites that depend on an instruction's neighbours, as in LLVM.

use mc_core::block::{CustomInserter, Insertion};
use mc_core::{EncodeError, InstrInfo, MCInst, Opcode, Operand};

use super::{LowerReason, Test, checked_row, ends_program};
use crate::info::UNWRITTEN;
use crate::isa::form::{Kind, Selectors, Space};
use crate::isa::{self, Row};
use crate::modifiers::{
    COORD_TYPES, END_OF_PROGRAM, EXPORT_TYPE, MASKED, Modify, RAT_OP, RESOURCE_ID, RatOp, SAMPLER_ID,
};
use crate::reg::{self, Marked, Src, sel};
use crate::{Generation, Subtarget, build, mark, op};

impl CustomInserter for Subtarget {
    type Error = LowerReason;

    fn insert(&self, inst: MCInst, at: &mut Insertion<'_>) -> Result<(), LowerReason> {
        let row = checked_row(&inst)?;
        let operand = |place| Marked::of(&inst, place);
        let first = operand(0);
        let second @ Marked(value, marks) = operand(1);
        let mov = |source: Marked| isa::assemble(op::MOV, [first, source]);
        let replacement = match inst.opcode() {
            op::MASK_WRITE => return self.mask_write(first.0, at.earlier_in_block()),
            op::FABS_R600 => mov(Src::new(value, marks).abs().into()),
            op::FNEG_R600 => mov(Marked(value, marks ^ mark::NEGATE)),
            op::MOV_IMM_I32 | op::MOV_IMM_F32 | op::MOV_IMM_GLOBAL_ADDR | op::CONST_COPY => mov(second),
            op::BRANCH => build::jump(first.0),
            op::BRANCH_COND_f32 | op::BRANCH_COND_i32 => {
                let test =
                    if inst.opcode() == op::BRANCH_COND_f32 { Test::NonZeroF32 } else { Test::NonZeroI32 };
                at.push(build::pred_x(reg::PREDICATE, Src::new(value, marks), test, true));
                build::jump_cond(first.0, reg::PREDICATE)
            }
            op::TXD | op::TXD_SHADOW => return sample_with_gradients(&inst, at),
            op::EXPORT | op::EXPORT_DONE => {
                let is_same_type = |later: &MCInst| EXPORT_TYPE.get(later) == EXPORT_TYPE.get(&inst);
                let opcode = if at.later().any(is_same_type) { inst.opcode() } else { op::EXPORT_DONE };
                self.end_if_last(renamed(inst, opcode), at)
            }
            op::MEM_RAT | op::MEM_RAT_CACHELESS => {
                let is_store = [RatOp::StoreRaw, RatOp::StoreTyped]
                    .iter()
                    .any(|op| RAT_OP.get(&inst) == Some(*op as i64));
                if is_store { self.end_if_last(inst, at) } else { inst }
            }
            _ => match without_result(row).filter(|_| !at.later_in_block().iter().any(reads_queue)) {
                Some(opcode) => renamed(inst, opcode),
                None => inst,
            },
        };
        at.push(replacement);
        Ok(())
    }
}

fn renamed(mut inst: MCInst, opcode: Opcode) -> MCInst {
    inst.set_opcode(opcode);
    inst
}

/// The local data share's operation that does what `row` does, but queues nothing.
fn without_result(row: &Row) -> Option<Opcode> {
    let code =
        |row: &Row| (row.form.space == Space::Lds).then_some(row.codes[Generation::Evergreen as usize]);
    let wanted = code(row)? - 0x20;
    isa::rows().find(|(_, other)| code(other) == Some(wanted)).map(|(opcode, _)| opcode)
}

pub(super) fn reads_queue(inst: &MCInst) -> bool {
    inst.operands()
        .any(|source| matches!(reg::source_parts(source), Some((sel::QUEUE_A..=sel::QUEUE_B_POP, _))))
}

impl Subtarget {
    /// Cayman has no end-of-program bit.
    fn end_if_last(&self, inst: MCInst, at: &Insertion<'_>) -> MCInst {
        let is_last = at.later().next().is_some_and(ends_program) && self.generation() != Generation::Cayman;
        if is_last { inst.set(END_OF_PROGRAM) } else { inst }
    }

    /// Stops the last of `earlier` that writes `register` from doing so.
    fn mask_write(&self, register: Operand, earlier: &mut [MCInst]) -> Result<(), LowerReason> {
        let writer =
            register.reg().and_then(|reg| earlier.iter_mut().rfind(|inst| self.defs(inst).contains(&reg)));
        let writer =
            writer.ok_or(LowerReason::Rule("MASK_WRITE names a register that its block has not written"))?;
        let first_slot = isa::row(writer.opcode()).and_then(|row| row.form.slots.first());
        match (first_slot.map(|slot| slot.kind), reg::source_parts(register)) {
            (Some(Kind::Channel { .. }), Some((..reg::GPR_COUNT, _))) if MASKED.get(writer).is_some() => {
                writer.set_modifiers(writer.modifiers() | MASKED.mask());
            }
            (Some(Kind::Vector { selectors: Selectors::Field { .. }, .. }), Some((_, channel))) => {
                let selectors = writer.marks(0) ^ mark::IDENTITY | (UNWRITTEN as u16) << (3 * channel);
                writer.set_marks(0, selectors ^ mark::IDENTITY);
            }
            _ => {
                return Err(LowerReason::Rule(
                    "MASK_WRITE names the result of an instruction that has no write mask",
                ));
            }
        }
        Ok(())
    }
}

/// `TXD` sets both gradients and samples. As in LLVM, the vertical gradient is the first of the two.
/// Its last operand is the kind of texture, numbered as in TGSI.
fn sample_with_gradients(inst: &MCInst, at: &mut Insertion<'_>) -> Result<(), LowerReason> {
    let number = |place: u8| {
        let value = inst.operand(place.into()).and_then(Operand::imm);
        value.ok_or(EncodeError::WrongOperand { index: place, expected: "a number" })
    };
    let resource = number(4)?;
    let sampler = number(5)?;
    // Rectangles and array layers are not normalised, and a shadow's reference value goes in W.
    let (selectors, normalised) = match number(6)? {
        5 => (b"XYZW", 0b1100),
        6 | 7 => (b"XYZZ", 0b1111),
        8 => (b"XYZZ", 0b1100),
        9 => (b"XYYW", 0b1011),
        10 | 12 => (b"XYZW", 0b1011),
        11 => (b"XYYZ", 0b1011),
        _ => (b"XYZW", 0b1111),
    };
    let swizzled = |place, selectors: &[u8; 4]| {
        Marked(Marked::of(inst, place).0, reg::swizzle_marks(selectors).unwrap_or(mark::INVALID))
    };
    let sample = if inst.opcode() == op::TXD { op::TEX_SAMPLE_G } else { op::TEX_SAMPLE_C_G };
    let parts = [
        (op::TEX_SET_GRADIENTS_H, [swizzled(0, b"____"), swizzled(3, selectors)]),
        (op::TEX_SET_GRADIENTS_V, [swizzled(0, b"____"), swizzled(2, selectors)]),
        (sample, [swizzled(0, b"XYZW"), swizzled(1, selectors)]),
    ];
    for (opcode, operands) in parts {
        let fetch = isa::assemble(opcode, operands).set(COORD_TYPES.to(normalised));
        at.push(fetch.set(RESOURCE_ID.to(resource)).set(SAMPLER_ID.to(sampler)));
    }
    Ok(())
}
