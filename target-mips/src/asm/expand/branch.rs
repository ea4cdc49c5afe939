//! Branches and traps on any comparison, with a register or a number.

use mc_core::{Context, MCInst, Opcode, Operand};

use super::table::Relation::*;
use super::table::{Comparison, Source};
use super::{Expansion, fits_signed};
use crate::build;
use crate::feature::R6;
use crate::op::*;
use crate::reg::{Gpr, ZERO};

impl Expansion {
    /// `source` in a register: its own, or the scratch register.
    pub(super) fn in_register(&mut self, source: Source, wide: bool, context: &mut Context) -> Option<Gpr> {
        if let Source::Register(register) = source {
            return Some(register);
        }
        let at = self.at();
        self.load_immediate(at, source, wide, context).map(|()| at)
    }

    /// The number that `source` is, as the registers hold it.
    pub(super) fn number(&self, source: Source) -> Option<i64> {
        if let Source::Value(Operand::Imm(number)) = source {
            Some(Self::normalized(number, self.wide_registers))
        } else {
            None
        }
    }

    /// Sets `result` to whether `left` is less than `right`.
    pub(super) fn set_less(
        &mut self,
        result: Gpr,
        left: Gpr,
        right: Source,
        unsigned: bool,
        context: &mut Context,
    ) -> Option<()> {
        match self.number(right).filter(|number| fits_signed(*number)) {
            Some(number) => self.op(if unsigned { SLTIU } else { SLTI }, result, left, number),
            None => {
                let right = self.in_register(right, self.wide_registers, context)?;
                self.op(if unsigned { SLTU } else { SLT }, result, left, right);
            }
        }
        Some(())
    }

    pub(super) fn branch(
        &mut self,
        Comparison { relation, unsigned }: Comparison,
        likely: bool,
        left: Gpr,
        right: Source,
        target: Operand,
        context: &mut Context,
    ) -> Option<()> {
        let pick = |plain: Opcode, annulling: Opcode| if likely { annulling } else { plain };
        let equality = |code: &mut Self, equal: bool, left: Gpr, right: Gpr| {
            code.op(if equal { pick(BEQ, BEQL) } else { pick(BNE, BNEL) }, left, right, target)
        };
        let with_zero = |code: &mut Self, relation, register: Gpr| match (relation, unsigned) {
            (GreaterOrEqual, true) => code.op(BEQ, ZERO, ZERO, target),
            // A branch-likely that is never taken still skips its delay slot.
            (Less, true) if likely => equality(code, false, ZERO, ZERO),
            (Less, true) => code.push(build::nop()),
            (Equal, _) | (LessOrEqual, true) => equality(code, true, register, ZERO),
            (NotEqual, _) | (Greater, true) => equality(code, false, register, ZERO),
            (Less, _) => code.push(MCInst::new(pick(BLTZ, BLTZL)).with(register).with(target)),
            (LessOrEqual, _) => code.push(MCInst::new(pick(BLEZ, BLEZL)).with(register).with(target)),
            (Greater, _) => code.push(MCInst::new(pick(BGTZ, BGTZL)).with(register).with(target)),
            (GreaterOrEqual, _) => code.push(MCInst::new(pick(BGEZ, BGEZL)).with(register).with(target)),
        };
        let highest = if unsigned {
            -1
        } else if self.wide_registers {
            i64::MAX
        } else {
            i32::MAX.into()
        };
        match (relation, self.number(right), right) {
            // Two registers are the instruction itself, whose own error is the one to show.
            (Equal | NotEqual, _, Source::Register(_)) => return None,
            (Greater, Some(0), _) if unsigned && left == ZERO => with_zero(self, Less, left),
            (LessOrEqual, Some(0), _) if unsigned && left == ZERO => with_zero(self, GreaterOrEqual, left),
            (_, Some(0), _) | (_, _, Source::Register(ZERO)) => with_zero(self, relation, left),
            (Equal | NotEqual, ..) => {
                let right = self.in_register(right, self.wide_registers, context)?;
                equality(self, relation == Equal, left, right);
            }
            (Less, Some(1), _) => with_zero(self, LessOrEqual, left),
            (GreaterOrEqual, Some(1), _) => with_zero(self, Greater, left),
            (GreaterOrEqual, Some(number), _) if !unsigned && number == !highest => {
                self.op(BEQ, ZERO, ZERO, target)
            }
            (LessOrEqual | Greater, Some(number), _) if number == highest || (unsigned && left == ZERO) => {
                let never_or_always = Comparison {
                    relation: if relation == Greater { Less } else { GreaterOrEqual },
                    unsigned: true,
                };
                return self.branch(never_or_always, likely, ZERO, Source::Register(ZERO), target, context);
            }
            (LessOrEqual | Greater, Some(number), _) => {
                let next = Source::Value(Operand::Imm(number.wrapping_add(1)));
                let relation = if relation == Greater { GreaterOrEqual } else { Less };
                return self.branch(Comparison { relation, unsigned }, likely, left, next, target, context);
            }
            (Less | GreaterOrEqual, _, Source::Register(right)) if left == ZERO && unsigned => {
                equality(self, relation != Less, ZERO, right)
            }
            (_, _, Source::Register(right)) if left == ZERO => {
                let mirrored = match relation {
                    Less => Greater,
                    Greater => Less,
                    LessOrEqual => GreaterOrEqual,
                    _ => LessOrEqual,
                };
                with_zero(self, mirrored, right);
            }
            _ => {
                let at = self.at();
                if matches!(relation, Less | GreaterOrEqual) {
                    self.set_less(at, left, right, unsigned, context)?;
                } else {
                    let right = self.in_register(right, self.wide_registers, context)?;
                    self.set_less(at, right, Source::Register(left), unsigned, context)?;
                }
                equality(self, matches!(relation, GreaterOrEqual | LessOrEqual), at, ZERO);
            }
        }
        Some(())
    }

    pub(super) fn trap(
        &mut self,
        [with_register, with_immediate]: [Opcode; 2],
        left: Gpr,
        right: Source,
        context: &mut Context,
    ) -> Option<()> {
        match self.number(right).filter(|number| fits_signed(*number) && !self.subtarget.has(R6)) {
            Some(number) => self.push(MCInst::new(with_immediate).with(left).with(number)),
            None => {
                let right = self.in_register(right, self.wide_registers, context)?;
                self.op(with_register, left, right, 0);
            }
        }
        Some(())
    }
}
