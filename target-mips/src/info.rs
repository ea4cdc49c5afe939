//! The answers to the queries that work on any target.

use mc_core::{
    BranchTarget, InstFlags, InstrInfo, MCInst, MCInstrDesc, MemoryAccess, Opcode, Operand, RegClass,
    RegClassId, RegKind, RegSet, Role,
};

use crate::effects::Direction;
use crate::feature::MIPS3;
use crate::isa::field::Look;
use crate::reg::{Class, RA, ZERO};
use crate::subtarget::FpMode;
use crate::{Subtarget, op};

impl InstrInfo for Subtarget {
    #[inline]
    fn desc(&self, opcode: Opcode) -> Option<&MCInstrDesc> {
        self.row(opcode).map(|row| &row.desc)
    }

    fn reg_class(&self, id: RegClassId) -> Option<RegClass> {
        let class = Class::of(id)?;
        let (bits, kind) = match class {
            Class::Fcc | Class::Cop2Condition => (1, RegKind::Condition),
            Class::Vector => (128, RegKind::Scalar),
            Class::Accumulator => (if self.has(MIPS3) { 128 } else { 64 }, RegKind::Scalar),
            Class::Fpr if self.running_fp_mode() == FpMode::Wide => (64, RegKind::Scalar),
            Class::Gpr | Class::Implicit | Class::Cop0 | Class::Cop2 | Class::Hardware if self.has(MIPS3) => {
                (64, RegKind::Scalar)
            }
            _ => (32, RegKind::Scalar),
        };
        Some(RegClass::new(class.names().0, bits, kind))
    }

    fn flags(&self, inst: &MCInst) -> InstFlags {
        let flags = self.desc(inst.opcode()).map_or(InstFlags::empty(), MCInstrDesc::flags);
        let first = inst.operand(0);
        let second = inst.operand(1);
        let returns =
            |flags: InstFlags| (flags - InstFlags::BRANCH - InstFlags::INDIRECT_BRANCH) | InstFlags::RETURN;
        match inst.opcode() {
            op::JR | op::JR_HB | op::JR_R6 | op::JR_HB_R6 | op::JR16 | op::JRC16 | op::JRC16_R6
                if first == Some(RA.into()) =>
            {
                returns(flags)
            }
            op::JIC if first == Some(RA.into()) && second == Some(Operand::Imm(0)) => returns(flags),
            // With nowhere to keep the return address, it is a plain jump.
            op::JALRC | op::JALRC_HB if first == Some(ZERO.into()) => {
                self.flags(&MCInst::new(op::JRC16).with(second.unwrap_or(Operand::Absent)))
            }
            op::JALR | op::JALR_HB | op::JALRS | op::JALRS_HB if first == Some(ZERO.into()) => {
                self.flags(&MCInst::new(op::JR).with(second.unwrap_or(Operand::Absent)))
            }
            op::BEQ | op::BEQL if first == second => flags | InstFlags::BARRIER,
            op::BGEZ | op::BGEZL | op::BLEZ | op::BLEZL | op::BEQZC if first == Some(ZERO.into()) => {
                flags | InstFlags::BARRIER
            }
            _ => flags,
        }
    }

    #[inline]
    fn defs(&self, inst: &MCInst) -> RegSet {
        self.registers(inst, Direction::Write)
    }

    #[inline]
    fn uses(&self, inst: &MCInst) -> RegSet {
        self.registers(inst, Direction::Read)
    }

    #[inline]
    fn branch_target(&self, inst: &MCInst, address: u64) -> Option<BranchTarget> {
        let fields = self.row(inst.opcode())?.fields;
        let field = fields.last().filter(|field| field.info.role() == Role::Target)?;
        match inst.operand(fields.len() - 1)? {
            Operand::Imm(number) => {
                Some(BranchTarget::Address(self.destination(field.look, number, address)))
            }
            Operand::Symbol(symbol) => Some(BranchTarget::Symbol(symbol)),
            Operand::Expr(expr) => Some(BranchTarget::Expr(expr)),
            _ => None,
        }
    }

    fn memory_access(&self, inst: &MCInst) -> Option<MemoryAccess> {
        self.access(inst, None).filter(|access| access.index_scale == 1)
    }

    fn memory_access_at(&self, inst: &MCInst, address: u64) -> Option<MemoryAccess> {
        self.access(inst, Some(address))
    }
}

impl Subtarget {
    /// Where the operand `number` of a branch or jump at `address` leads.
    #[inline]
    pub(crate) fn destination(&self, look: Look, number: i64, address: u64) -> u64 {
        self.wrap(match look {
            Look::Jump(bits) if number >> bits != 0 => number as u64,
            // A jump stays in the region of its delay slot.
            Look::Jump(bits) => address.wrapping_add(4) >> bits << bits | number as u64,
            _ => address.wrapping_add_signed(number),
        })
    }
}
