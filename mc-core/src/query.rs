//! Questions that can be asked about an instruction of any target.

use alloc::vec::Vec;
use core::ops::Deref;

use smallvec::SmallVec;

use crate::{
    BitField, ExprId, InstFlags, MCInst, MCInstrDesc, MemoryAccess, Opcode, Operand, OperandInfo,
    OperandKind, Reg, RegClass, RegClassId, Role, SymbolId,
};

/// Where a branch or call goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BranchTarget {
    /// A known address.
    Address(u64),
    /// A label or function.
    Symbol(SymbolId),
    /// An expression that has no value yet.
    Expr(ExprId),
}

/// Registers without repeats, in order of first mention. It reads as a slice.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RegSet(SmallVec<[Reg; 10]>);

impl RegSet {
    /// The first `count` of `regs`, from a caller that knows them to differ. They are not compared again.
    #[inline(always)]
    pub fn of_distinct(regs: &[Reg], count: usize) -> Self {
        // Where their number is a constant, copying all of them takes a few moves. Copying `count` takes a call.
        let mut set = SmallVec::from_slice(regs);
        set.truncate(count);
        debug_assert_eq!(set.iter().copied().collect::<Self>().0, set);
        Self(set)
    }

    /// Adds `reg`, unless it is there already.
    #[inline(always)]
    pub fn insert(&mut self, reg: Reg) {
        if !self.0.contains(&reg) {
            self.0.push(reg);
        }
    }
}

impl Extend<Reg> for RegSet {
    fn extend<I: IntoIterator<Item = Reg>>(&mut self, regs: I) {
        for reg in regs {
            self.insert(reg);
        }
    }
}

impl FromIterator<Reg> for RegSet {
    fn from_iter<I: IntoIterator<Item = Reg>>(regs: I) -> Self {
        let mut set = Self::default();
        set.extend(regs);
        set
    }
}

impl<'a> IntoIterator for &'a RegSet {
    type Item = &'a Reg;
    type IntoIter = core::slice::Iter<'a, Reg>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl Deref for RegSet {
    type Target = [Reg];

    #[inline]
    fn deref(&self) -> &[Reg] {
        &self.0
    }
}

/// A target's knowledge of its instructions and registers.
///
/// A target supplies [`desc`](Self::desc) and [`reg_class`](Self::reg_class). The rest follows from
/// those, and is overridden where operands or modifiers change the answer.
pub trait InstrInfo {
    /// The description of `opcode`; `None` if it belongs to another target.
    fn desc(&self, opcode: Opcode) -> Option<&MCInstrDesc>;

    /// The description of a register class; `None` if it belongs to another target.
    fn reg_class(&self, id: RegClassId) -> Option<RegClass>;

    /// The flags of this very instruction. On MIPS, `jr $ra` is a return and `jr $2` is a branch.
    fn flags(&self, inst: &MCInst) -> InstFlags {
        let Some(desc) = self.desc(inst.opcode()) else { return InstFlags::empty() };
        let mut operands = desc.operands().iter().take(inst.operand_count());
        let is_guarded = operands.any(|operand| operand.role() == Role::Guard);
        if is_guarded { desc.flags() | InstFlags::PREDICATED } else { desc.flags() }
    }

    /// The class, size, role and direction of operand `index` of this very instruction.
    fn operand_info(&self, inst: &MCInst, index: usize) -> Option<OperandInfo> {
        let info = *self.desc(inst.opcode())?.operands().get(index)?;
        let Operand::Reg(reg) = inst.operand(index)? else { return Some(info) };
        let bits = if info.bits() == 0 { self.reg_class(reg.class())?.bits() } else { info.bits() };
        Some(info.with_class(reg.class()).with_bits(bits))
    }

    /// The registers that `inst` may write or leave unpredictable, implicit ones last. One that may keep some of
    /// its old value is among the [`uses`](Self::uses) too, unless the instruction [is predicated](Self::is_predicated).
    fn defs(&self, inst: &MCInst) -> RegSet {
        let implicit = self.desc(inst.opcode()).map_or(&[][..], MCInstrDesc::implicit_defs);
        register_operands(self, inst, OperandInfo::is_def).chain(implicit.iter().copied()).collect()
    }

    /// The registers that `inst` reads, implicit ones last.
    fn uses(&self, inst: &MCInst) -> RegSet {
        let implicit = self.desc(inst.opcode()).map_or(&[][..], MCInstrDesc::implicit_uses);
        register_operands(self, inst, OperandInfo::is_use).chain(implicit.iter().copied()).collect()
    }

    /// The bits of `inst` as the fields that its row names, from the highest down. `None` if it has no encoding.
    fn bit_fields(&self, _inst: &MCInst) -> Option<Vec<BitField>> {
        None
    }

    /// Whether `inst` runs under a predicate, so that its [`defs`](Self::defs) may keep their old values.
    fn is_predicated(&self, inst: &MCInst) -> bool {
        let mut operands = (0..inst.operand_count()).filter_map(|index| self.operand_info(inst, index));
        operands.any(|operand| operand.role() == Role::Guard)
    }

    /// How many operands are registers that `inst` reads. A register named twice counts twice.
    fn source_register_count(&self, inst: &MCInst) -> usize {
        register_operands(self, inst, OperandInfo::is_use).count()
    }

    /// How many operands are registers that `inst` writes.
    fn destination_register_count(&self, inst: &MCInst) -> usize {
        register_operands(self, inst, OperandInfo::is_def).count()
    }

    /// Where `inst` branches to or calls if it lies at `address`. `None` if it does neither, or if
    /// a register decides.
    ///
    /// This is the operand in [`Role::Target`]. A number there is a distance in bytes from `address` if its
    /// kind is [`OperandKind::PcRelative`], and otherwise an address.
    fn branch_target(&self, inst: &MCInst, address: u64) -> Option<BranchTarget> {
        inst.operands().enumerate().find_map(|(index, operand)| {
            let info = self.operand_info(inst, index).filter(|info| info.role() == Role::Target)?;
            match operand {
                Operand::Imm(distance) if info.kind() == OperandKind::PcRelative => {
                    Some(BranchTarget::Address(address.wrapping_add_signed(distance)))
                }
                Operand::Imm(target) => Some(BranchTarget::Address(target as u64)),
                Operand::Symbol(symbol) => Some(BranchTarget::Symbol(symbol)),
                Operand::Expr(expr) => Some(BranchTarget::Expr(expr)),
                _ => None,
            }
        })
    }

    /// The memory that `inst` addresses. `None` if it has no address operand, or one that is not
    /// a plain sum of a variable, registers and a number.
    ///
    /// The sum is that of the operands in [`Role::Variable`], [`Role::Base`], [`Role::Index`] and [`Role::Offset`],
    /// and is as wide as the base. A load or store moves one element, which is as wide as its first register in
    /// [`Role::Value`], so a narrower access says so with [`OperandInfo::with_bits`].
    fn memory_access(&self, inst: &MCInst) -> Option<MemoryAccess> {
        MemoryAccess::from_roles(self, inst, None)
    }

    /// Like [`Self::memory_access`] for an instruction that lies at `address`. It also knows an access that
    /// counts from there, whose whole address is then the `offset`, and one whose index is scaled.
    fn memory_access_at(&self, inst: &MCInst, address: u64) -> Option<MemoryAccess> {
        let is_relative =
            |index| self.operand_info(inst, index).is_some_and(|info| info.kind() == OperandKind::PcRelative);
        match self.memory_access(inst) {
            None if (0..inst.operand_count()).any(is_relative) => {
                MemoryAccess::from_roles(self, inst, Some(address))
            }
            access => access,
        }
    }
}

fn register_operands<T: InstrInfo + ?Sized>(
    target: &T,
    inst: &MCInst,
    wanted: fn(OperandInfo) -> bool,
) -> impl Iterator<Item = Reg> {
    let registers = inst.operands().enumerate().filter_map(|(index, operand)| Some((index, operand.reg()?)));
    registers
        .filter(move |&(index, _)| target.operand_info(inst, index).is_some_and(wanted))
        .map(|(_, reg)| reg)
}
