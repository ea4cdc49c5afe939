//! What an instruction reads, writes and does.

use mc_core::{
    InstFlags, InstrInfo, MCInst, MCInstrDesc, MemoryAccess, Opcode, Operand, OperandInfo, OperandKind, Reg,
    RegClass, RegClassId, RegSet, Role,
};

use crate::marks::group_end;
use crate::reg::{self, CARRY, Special};
use crate::subtarget::Needs;
use crate::table::{Access, Allows, Form, Instruction, Kind, NEVER_RETURNS, Spec, Traits};
use crate::{Marks, PtxInst, Subtarget, isa};

/// What a spec says of the operand at `position` within its group.
fn describe(spec: &Spec, position: usize) -> OperandInfo {
    let info = |kind| OperandInfo::new(spec.name, kind);
    match spec.kind {
        _ if spec.is_address() && position > 0 => {
            OperandInfo::new("offset", OperandKind::Immediate).with_role(Role::Offset)
        }
        _ if spec.is_address() => info(OperandKind::Any).with_role(Role::Base),
        Kind::Label => info(OperandKind::Symbol).with_role(Role::Target),
        Kind::Call => info(OperandKind::Any).with_role(Role::Target),
        Kind::Targets => info(OperandKind::Symbol),
        _ => match spec.access {
            Access::Write => info(OperandKind::Register).written(),
            Access::Update => info(OperandKind::Register).updated(),
            Access::Read if !spec.allows.contains(Allows::REGISTER) => info(OperandKind::Immediate),
            Access::Read if !spec.allows.contains(Allows::CONSTANT) => info(OperandKind::Register),
            Access::Read => info(OperandKind::Any),
        },
    }
}

fn descriptor(instruction: &'static Instruction) -> MCInstrDesc {
    let rows = instruction.rows();
    let operands = instruction.desc_operands.get_or_init(|| {
        let always = rows[0].shapes[0].iter().filter(|spec| spec.with.is_empty());
        always
            .flat_map(|spec| (0..=usize::from(spec.is_address())).map(|position| describe(spec, position)))
            .collect()
    });
    let is_listed = |shape: &Vec<Spec>| {
        shape.iter().all(|spec| spec.count.is_none() && spec.selector.is_none() && spec.kind != Kind::Call)
            && shape.len() + shape.iter().filter(|spec| spec.is_address()).count() == operands.len()
    };
    let mut flags = instruction.flags;
    flags.set(InstFlags::VARIADIC, !rows.iter().flat_map(|row| &row.shapes).all(is_listed));
    let reads_carry = instruction.traits.contains(Traits::CARRY_IN);
    MCInstrDesc::new(instruction.constant)
        .with_operands(operands)
        .with_flags(flags)
        .with_implicit(if reads_carry { &[CARRY] } else { &[] }, &[])
        .with_features(mc_core::Features::NONE, Needs::lacking(rows.iter().map(|row| row.needs)))
}

/// Each operand's spec and position within its group. The guard is left out.
pub(crate) fn layout(inst: &MCInst, form: Form) -> impl Iterator<Item = (&'static Spec, usize)> {
    let count = inst.operand_count() - usize::from(inst.guard().is_some());
    let mut start = 0;
    form.specs().flat_map(move |spec| {
        let end = if spec.kind == Kind::Call || start >= count {
            count
        } else {
            group_end(start, count, |index| Marks::of(inst, index))
        };
        let length = end - std::mem::replace(&mut start, end);
        (0..length).map(move |position| (spec, position))
    })
}

/// The role and direction of each operand.
fn roles(inst: &MCInst, form: Form) -> impl Iterator<Item = OperandInfo> {
    let is_listed = |index: &usize| Marks::of(inst, *index).has(Marks::CLOSE_PAREN);
    let has_results = Marks::of(inst, 0).has(Marks::OPEN_PAREN);
    let callee =
        if has_results { (0..inst.operand_count()).find(is_listed).map_or(0, |last| last + 1) } else { 0 };
    let own = layout(inst, form).enumerate().map(move |(index, (spec, position))| {
        let marks = Marks::of(inst, index);
        match spec.kind {
            Kind::Call if index < callee => OperandInfo::new("result", OperandKind::Any).written(),
            Kind::Call if index > callee => OperandInfo::new("argument", OperandKind::Any),
            _ if marks.has(Marks::SELECTOR) => OperandInfo::new("selector", OperandKind::Immediate),
            _ if marks.has(Marks::OFFSET) => {
                OperandInfo::new("offset", OperandKind::Immediate).with_role(Role::Offset)
            }
            _ if marks.has(Marks::INDEX) => {
                OperandInfo::new("index", OperandKind::Any).with_role(Role::Index)
            }
            _ if spec.is_address() && inst.operand(index).and_then(Operand::symbol).is_some() => {
                describe(spec, 0).with_role(Role::Variable)
            }
            // The other components keep their values.
            _ if spec.access == Access::Write && marks.component().is_some() => {
                describe(spec, position).updated()
            }
            _ => describe(spec, position),
        }
    });
    own.chain(inst.guard().map(|_| OperandInfo::new("guard", OperandKind::Register).with_role(Role::Guard)))
}

fn registers(inst: &MCInst, wanted: fn(OperandInfo) -> bool) -> impl Iterator<Item = Reg> {
    let pairs = Form::of(inst).into_iter().flat_map(|form| inst.operands().zip(roles(inst, form)));
    pairs.filter(move |(_, info)| wanted(*info)).filter_map(|(operand, _)| operand.reg())
}

/// A descriptor covers all forms of a mnemonic, and lists the operands of the first. The queries that
/// take an instruction answer for its own form.
impl InstrInfo for Subtarget {
    fn desc(&self, opcode: Opcode) -> Option<&MCInstrDesc> {
        let instruction = isa::instruction(opcode)?;
        Some(instruction.desc.get_or_init(|| Box::new(descriptor(instruction))))
    }

    fn reg_class(&self, id: RegClassId) -> Option<RegClass> {
        reg::class(id)
    }

    /// With a guard, a branch or return can fall through. Ordered and volatile accesses have side
    /// effects, and so has reading a clock or counter. A call of a `.noreturn` function ends its block.
    fn flags(&self, inst: &MCInst) -> InstFlags {
        let mut flags = self.desc(inst.opcode()).map_or(InstFlags::empty(), MCInstrDesc::flags);
        let is_ordering =
            |name| matches!(name, "volatile" | "mmio" | "relaxed" | "acquire" | "release" | "acq_rel");
        let mut specials = inst.operands().filter_map(|operand| Special::of(operand.reg()?));
        if inst.modifier_names().any(is_ordering) || specials.any(Special::changes) {
            flags = (flags - InstFlags::CHEAP_AS_A_MOVE) | InstFlags::UNMODELED_SIDE_EFFECTS;
        }
        if flags.contains(InstFlags::CALL) && inst.modifiers() & NEVER_RETURNS != 0 {
            flags |= InstFlags::TERMINATOR | InstFlags::BARRIER;
        }
        if inst.guard().is_some() { (flags - InstFlags::BARRIER) | InstFlags::PREDICATED } else { flags }
    }

    /// A value has the size that the instruction's type gives it, even in a wider register.
    fn operand_info(&self, inst: &MCInst, index: usize) -> Option<OperandInfo> {
        let form = Form::of(inst)?;
        let info = roles(inst, form).nth(index)?;
        let reg = inst.operand(index)?.reg();
        let spec = layout(inst, form).nth(index).map(|(spec, _)| spec);
        let bits = match spec.filter(|spec| spec.kind == Kind::Value && !Marks::of(inst, index).is_suffix()) {
            Some(spec) => {
                let (ty, count) = form.elements(spec);
                let in_braces = spec.count.is_some() && !is_whole_vector(inst, index);
                ty.bits() * if in_braces { 1 } else { count }
            }
            None => reg.and_then(|reg| reg::class(reg.class())).map_or(0, RegClass::bits),
        };
        Some(reg.map_or(info, |reg| info.with_class(reg.class())).with_bits(bits))
    }

    fn defs(&self, inst: &MCInst) -> RegSet {
        registers(inst, OperandInfo::is_def).chain(inst.has_modifier("cc").then_some(CARRY)).collect()
    }

    fn uses(&self, inst: &MCInst) -> RegSet {
        let implicit = self.desc(inst.opcode()).map_or(&[][..], MCInstrDesc::implicit_uses);
        registers(inst, OperandInfo::is_use).chain(implicit.iter().copied()).collect()
    }

    /// The first of [`Subtarget::transfers`], unless its index is scaled.
    fn memory_access(&self, inst: &MCInst) -> Option<MemoryAccess> {
        self.memory_access_at(inst, 0).filter(|access| access.index_scale == 1)
    }

    fn memory_access_at(&self, inst: &MCInst, _: u64) -> Option<MemoryAccess> {
        self.transfers(inst).next().map(|transfer| transfer.access)
    }
}

fn is_whole_vector(inst: &MCInst, index: usize) -> bool {
    let is_vector = inst.reg(index).is_some_and(reg::is_vector);
    is_vector && Marks::of(inst, index).component().is_none()
}
