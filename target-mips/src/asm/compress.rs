//! microMIPS: choosing between an instruction's 16-bit and 32-bit forms, as GNU as does.

use mc_core::{MCInst, Operand};
use mc_object::backend::{Condition, LastInstruction};
use mc_syntax::target::Result;

use super::expand::Expansion;
use super::schedule::Outcome;
use super::syntax::{MipsSyntax, Parser};
#[cfg(feature = "vendors")]
use crate::feature::MIPS16;
use crate::feature::{MICROMIPS, R6};
use crate::habits::Habits;
use crate::isa::row::Pipeline;
use crate::reg::{AT, Gpr, RA, SP, ZERO};
use crate::subtarget::Conventions;
use crate::{Subtarget, build, op};

/// What a mnemonic's suffix asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Size {
    #[default]
    Any,
    Short,
    Long,
}

/// How a statement was written, where that decides more than its instruction does.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Written {
    pub size: Size,
    /// As in `ori $2, 0`.
    pub omits_result: bool,
    /// As in `b label`, or in a macro's own branch.
    pub names_no_register: bool,
}

impl Size {
    /// What the delay slot of a branch with this pipeline must be.
    pub fn of_slot(pipeline: Pipeline) -> Self {
        match pipeline.intersection(Pipeline::SHORT_SLOT | Pipeline::LONG_SLOT) {
            Pipeline::SHORT_SLOT => Self::Short,
            Pipeline::LONG_SLOT => Self::Long,
            _ => Self::Any,
        }
    }

    pub fn allows(self, bytes: usize) -> bool {
        self == Self::Any || (self == Self::Short) == (bytes == 2)
    }
}

impl Written {
    /// The 16-bit instruction to use for `inst`, which was written as `mnemonic`. The error says why there must be one.
    pub fn choose(
        self,
        inst: &MCInst,
        mnemonic: &str,
        subtarget: &Subtarget,
    ) -> Result<Option<MCInst>, &'static str> {
        let row = subtarget.row(inst.opcode());
        let is_short = row.is_some_and(|row| row.desc.size() == 2);
        if subtarget.conventions.contains(Conventions::ONLY_32_BITS) {
            let has_short_slot = row.is_some_and(|row| Size::of_slot(row.traits.pipeline) == Size::Short);
            let needs_16_bits = is_short || has_short_slot || self.size == Size::Short;
            return if needs_16_bits {
                Err("this needs a 16-bit instruction, which insn32 forbids")
            } else {
                Ok(None)
            };
        }
        match self.size {
            Size::Long if is_short => Err("this has no 32-bit form"),
            Size::Short if !is_short => {
                let short = subtarget.shortened(inst, None, false);
                short.map(Some).ok_or("with these operands, this has no 16-bit form")
            }
            Size::Any => Ok(subtarget.shortened(inst, Some(mnemonic), self.omits_result)),
            _ => Ok(None),
        }
    }
}

impl MipsSyntax {
    /// Streams `inst`, or the 16-bit instruction that does the same. Its result is as for [`Self::emit_repeatable`].
    #[inline]
    pub fn emit_as_written(
        &mut self,
        inst: &MCInst,
        mnemonic: &str,
        parser: &mut Parser<'_>,
    ) -> Result<Option<Outcome>> {
        if !parser.out.backend().current.has(MICROMIPS) {
            return self.emit_repeatable(inst, parser);
        }
        // In a slot of 32 bits, a statement may come to a longer instruction than it does elsewhere.
        let is_forced = self.schedule.slot_size() == Size::Long;
        Ok(self.emit_shortest(inst, mnemonic, parser)?.filter(|_| !is_forced))
    }

    fn emit_shortest(
        &mut self,
        inst: &MCInst,
        mnemonic: &str,
        parser: &mut Parser<'_>,
    ) -> Result<Option<Outcome>> {
        let subtarget = parser.out.backend().current;
        let is_unsized = self.written.size == Size::Any;
        if is_unsized
            && subtarget.conventions.contains(Conventions::ONLY_32_BITS)
            && self.spell_out(inst, parser)?
        {
            return Ok(None);
        }
        // Naming a 16-bit instruction asks for its size, as a suffix does.
        if is_unsized && subtarget.row(inst.opcode()).is_some_and(|row| row.desc.size() == 2) {
            self.written.size = Size::Short;
        }
        let short =
            self.written.choose(inst, mnemonic, &subtarget).map_err(|reason| parser.error_here(reason))?;
        // A call's return address counts on 32 bits in its slot.
        match short.filter(|_| !is_unsized || self.schedule.slot_size() != Size::Long) {
            Some(short)
                if is_unsized
                    && matches!(short.operands().last(), Some(Operand::Symbol(_) | Operand::Expr(_))) =>
            {
                // The long form is made from the short one, which has its register first.
                let long = parser.out.backend().current.standard_form(&short);
                let long = long.as_ref().unwrap_or(inst);
                match self.as_halfwords(long, parser).zip(reach(&short, parser)) {
                    Some((issued, near)) => {
                        self.emit_sizes(issued, parser, |parser| offer(long, &short, near, parser))
                    }
                    None => self.emit_either(long, Some(&short), parser).map(|()| None),
                }
            }
            short => self.emit_repeatable(short.as_ref().unwrap_or(inst), parser),
        }
    }

    /// Streams the 32-bit instructions that do what `inst` does, if it has only a 16-bit form.
    fn spell_out(&mut self, inst: &MCInst, parser: &mut Parser<'_>) -> Result<bool> {
        let gpr =
            |index| inst.operand(index).and_then(Operand::reg).map_or(ZERO, |reg| Gpr(reg.index() as u8));
        let pair = match inst.opcode() {
            op::JRC16 => [build::jr(gpr(0)), build::nop()],
            op::JRADDIUSP => {
                [build::jr(RA), build::addiu(SP, SP, inst.operand(0).and_then(Operand::imm).unwrap_or(0))]
            }
            op::MOVEP => [build::move_(gpr(0), gpr(2)), build::move_(gpr(1), gpr(3))],
            _ => return Ok(false),
        };
        let mut code = Expansion::new(self, parser.out.backend());
        code.exactly(|code| code.extend(pair));
        self.emit_expansion(&mut code, None, parser).map(|()| true)
    }

    /// The branch that does without a delay slot what `branch` does with an empty one.
    pub fn compact(&self, branch: &MCInst, subtarget: &Subtarget) -> Option<MCInst> {
        #[cfg(feature = "vendors")]
        if subtarget.has(MIPS16) {
            let (_, compact) =
                crate::isa::mips16::COMPACT.iter().find(|(jump, _)| *jump == branch.opcode())?;
            return Some(MCInst::new(*compact).with(branch.operand(0)?))
                .filter(|inst| subtarget.encoded(inst).is_ok());
        }
        if !subtarget.has(MICROMIPS) || subtarget.has(R6) {
            return None;
        }
        if branch.opcode() == op::JR16 {
            return Some(MCInst::new(op::JRC16).with(branch.operand(0)?));
        }
        let long = subtarget.standard_form(branch).filter(|_| self.written.size != Size::Short)?;
        let opcode = match long.opcode() {
            op::BEQ => op::BEQZC,
            op::BNE => op::BNEZC,
            _ => return None,
        };
        let tested = match [long.operand(0)?, long.operand(1)?] {
            [tested, other] | [other, tested] if other == ZERO.into() => tested,
            _ => return None,
        };
        Some(MCInst::new(opcode).with(tested).with(long.operand(2)?))
    }
}

/// The `nop` for a delay slot of this size.
pub(super) fn nop(slot: Size, subtarget: &Subtarget) -> MCInst {
    #[cfg(feature = "vendors")]
    if subtarget.has(MIPS16) {
        return build::m16_nop();
    }
    let nop = build::nop();
    if !subtarget.has(MICROMIPS) {
        // The Loongson 2F can hang on the usual one.
        let is_faulty = subtarget.conventions.contains(Conventions::FIX_LOONGSON2F_NOP);
        return if is_faulty { build::move_(AT, AT) } else { nop };
    }
    let written = Written { size: slot, ..Written::default() };
    match written.choose(&nop, "nop", subtarget) {
        Ok(Some(short)) => short,
        _ => nop,
    }
}

/// Streams `inst`, or the branch `short` if layout finds its target near enough. Says where it went, if layout has no say.
#[inline]
pub(super) fn stream(
    inst: &MCInst,
    short: Option<&MCInst>,
    parser: &mut Parser<'_>,
) -> Result<Option<LastInstruction>> {
    let Some((short, near)) = short.and_then(|short| Some((short, reach(short, parser)?))) else {
        return Ok(Some(parser.out.tracked_instruction(inst)?));
    };
    let result = offer(inst, short, near, parser);
    parser.out.end_choice("");
    result.map(|()| None)
}

/// When layout may take the branch `short`.
fn reach(short: &MCInst, parser: &Parser<'_>) -> Option<Condition> {
    let backend = parser.out.backend();
    let (min, max) = backend.current.row(short.opcode())?.fields.last()?.range();
    let is_relocated =
        backend.habits.contains(Habits::RELOCATES_MICRO_BRANCHES) && backend.current.has(MICROMIPS);
    let within = if is_relocated { Condition::InSection } else { Condition::Near };
    Some(within(short.operands().last()?, min, max))
}

/// Streams the two forms of a branch as alternatives.
fn offer(long: &MCInst, short: &MCInst, near: Condition, parser: &mut Parser<'_>) -> Result {
    for (condition, form) in [(near, short), (Condition::Otherwise, long)] {
        parser.out.alternative(condition)?;
        parser.out.instruction(form)?;
    }
    Ok(())
}
