//! microMIPS: choosing between an instruction's 16-bit and 32-bit forms, as GNU as does.

use mc_core::{MCInst, Operand, SubtargetInfo};
use mc_object::backend::Condition;
use mc_syntax::target::Result;

use super::syntax::{MipsSyntax, Parser};
use crate::feature::{MICROMIPS, R6};
use crate::isa::row::Pipeline;
use crate::reg::ZERO;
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

    /// The 16-bit instruction to use for `inst`, which was written as `mnemonic`. The error says why there must be one.
    pub fn choose(
        self,
        inst: &MCInst,
        mnemonic: &str,
        subtarget: &Subtarget,
    ) -> Result<Option<MCInst>, &'static str> {
        let is_short = subtarget.row(inst.opcode()).is_some_and(|row| row.desc.size() == 2);
        match self {
            Self::Long if is_short => Err("this has no 32-bit form"),
            Self::Short if !is_short => subtarget
                .shortened(inst, None)
                .map(Some)
                .ok_or("with these operands, this has no 16-bit form"),
            Self::Any if !subtarget.conventions.contains(Conventions::ONLY_32_BITS) => {
                Ok(subtarget.shortened(inst, Some(mnemonic)))
            }
            _ => Ok(None),
        }
    }
}

impl MipsSyntax {
    /// Streams `inst`, or the 16-bit instruction that does the same.
    #[inline]
    pub fn emit_as_written(&mut self, inst: &MCInst, mnemonic: &str, parser: &mut Parser<'_>) -> Result {
        if parser.out.backend().current.has(MICROMIPS) {
            self.emit_shortest(inst, mnemonic, parser)
        } else {
            self.emit(inst, parser)
        }
    }

    fn emit_shortest(&mut self, inst: &MCInst, mnemonic: &str, parser: &mut Parser<'_>) -> Result {
        if mnemonic.ends_with("16") {
            self.size = Size::Short;
        }
        let size = if self.size == Size::Any && self.schedule.slot_size() == Size::Long {
            None
        } else {
            Some(self.size)
        };
        let short = size.map_or(Ok(None), |size| size.choose(inst, mnemonic, &parser.out.backend().current));
        match short.map_err(|reason| parser.error_at(parser.out.site(), reason))? {
            Some(short)
                if self.size == Size::Any
                    && matches!(short.operands().last(), Some(Operand::Symbol(_) | Operand::Expr(_))) =>
            {
                // The long form is made from the short one, which has its register first.
                let long = parser.out.backend().current.standard_form(&short);
                self.emit_either(long.as_ref().unwrap_or(inst), Some(&short), parser)
            }
            short => self.emit(short.as_ref().unwrap_or(inst), parser),
        }
    }

    /// The branch that does without a delay slot what `branch` does with an empty one.
    pub fn compact(&self, branch: &MCInst, subtarget: &Subtarget) -> Option<MCInst> {
        if !subtarget.has(MICROMIPS) || subtarget.has(R6) {
            return None;
        }
        if branch.opcode() == op::JR16 {
            return Some(MCInst::new(op::JRC16).with(branch.operand(0)?));
        }
        let long = subtarget.standard_form(branch).filter(|_| self.size != Size::Short)?;
        let opcode = [(op::BEQ, op::BEQZC), (op::BNE, op::BNEZC)]
            .into_iter()
            .find(|(plain, _)| *plain == long.opcode())?
            .1;
        let tested = match [long.operand(0)?, long.operand(1)?] {
            [tested, other] | [other, tested] if other == ZERO.into() => tested,
            _ => return None,
        };
        Some(MCInst::new(opcode).with(tested).with(long.operand(2)?))
    }
}

/// The `nop` for a delay slot of this size.
pub(super) fn nop(slot: Size, subtarget: &Subtarget) -> MCInst {
    let nop = build::nop();
    if subtarget.features().contains(MICROMIPS) {
        slot.choose(&nop, "nop", subtarget).ok().flatten().unwrap_or(nop)
    } else {
        nop
    }
}

/// Streams `inst`, or the branch `short` if layout finds its target near enough.
#[inline]
pub(super) fn stream(inst: &MCInst, short: Option<&MCInst>, parser: &mut Parser<'_>) -> Result {
    let reach = short.and_then(|short| {
        let field = parser.out.backend().current.row(short.opcode())?.fields.last()?;
        Some((short, Condition::Near(short.operands().last()?, field.range().0, field.range().1)))
    });
    let Some((short, near)) = reach else { return Ok(parser.out.instruction(inst)?) };
    let result =
        [(near, short), (Condition::Otherwise, inst)].into_iter().try_for_each(|(condition, form)| {
            parser.out.alternative(condition)?;
            parser.out.instruction(form)
        });
    parser.out.end_choice("");
    Ok(result?)
}
