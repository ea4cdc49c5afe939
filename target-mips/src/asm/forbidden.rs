//! What has an encoding, but the hardware or the ABI forbids.

use mc_core::support::INLINE;
use mc_core::{MCInst, Reg, SubtargetInfo};
use mc_syntax::target::Result;

use super::operand::{Arg, Kind};
use super::syntax::{MipsSyntax, Parser};
use crate::feature::{DOUBLE, FPU, MIPS2, MSA, R6, R5900};
use crate::habits::Habits;
use crate::isa::field::Look;
use crate::isa::operation::Operation;
use crate::isa::row::{self, Pipeline, Row};
use crate::reg::{Class, RA};
use crate::subtarget::{Conventions, FpMode};
use crate::{Subtarget, isa};

impl MipsSyntax {
    /// Whether the text is as `mc-dis --source` writes it, which must give back any word, even one of data.
    /// Compilers set the same modes, but only inside `.ent`.
    pub fn is_disassembly(&self) -> bool {
        !self.modes.macros
            && !self.modes.reorder
            && self.modes.scratch.is_none()
            && !self.settings.habits.contains(Habits::REFUSES_UNPREDICTABLE)
            && !self.frames.is_in_function()
    }

    /// Checks the instruction that `args` made.
    #[inline]
    pub fn check_operands(&self, inst: &MCInst, args: &[Arg], parser: &mut Parser<'_>) -> Result {
        self.check_odd_registers(inst, parser)?;
        if let Err(error) = parser.out.backend().current.check_predictable(inst)
            && !self.is_disassembly()
        {
            // llvm-mc takes these, and prints them.
            if self.settings.habits.contains(Habits::REFUSES_UNPREDICTABLE) {
                return Err(parser.error_here(error.to_string()));
            }
            parser.warn_here(error.to_string());
        }
        let Some(row) = isa::row(inst.opcode()) else { return Ok(()) };
        if row.fields.get(3).is_some_and(|size| size.is_end) && inst.imm(3) == Some(0) {
            parser.warn(args[args.len() - 1].span(), "with the size 0, the result is unpredictable");
        }
        if row.traits.kind == Some(row::Kind::SquareRoot)
            && parser.out.backend().current.has(R5900)
            && inst.reg(1).is_some_and(|source| source.index() != 0)
            && !self.is_disassembly()
        {
            let message = "the R5900 takes the root of $f0 here; its source is a third operand, as in sqrt.s $f1, $f0, $f2";
            parser.warn_here(message);
        }
        if row.traits.moves_pair() {
            if row.fields[0].info.is_def() && inst.operand(0) == inst.operand(2) {
                parser.warn(args[0].span(), "if the pair starts with the base, the result is unpredictable");
            } else if inst.operand(0) == Some(RA.into()) {
                parser.warn(args[0].span(), "$ra has no next register, so the result is unpredictable");
            }
        }
        Ok(())
    }

    /// The argument whose number `inst` holds only a part of.
    #[inline]
    pub fn cut_number<'a>(&self, inst: &MCInst, args: &'a [Arg], subtarget: &Subtarget) -> Option<&'a Arg> {
        let wide_number = |arg: &'a Arg| match arg.kind {
            Kind::Number(number) | Kind::Constant(number) if i32::try_from(number).is_err() => {
                Some((arg, number))
            }
            _ => None,
        };
        let (arg, number) = args.iter().find_map(wide_number)?;
        let Row { fields, traits, .. } = isa::row(inst.opcode())?;
        let is_whole = if fields.iter().any(|field| matches!(field.look, Look::Jump(_) | Look::Branch)) {
            subtarget.has_address(number as u64)
        } else if fields.iter().any(|field| field.look == Look::Base) {
            // `0xffff8000` is -32768 only in 32 bits.
            !subtarget.abi().has_wide_pointers() || !self.modes.wide_registers
        } else {
            !self.modes.wide_registers || traits.operation == Operation::AddWord
        };
        (!is_whole).then_some(arg)
    }

    /// An odd floating-point register may be half of a double, which only some modes let code name.
    #[inline(always)]
    pub fn check_odd_registers(&self, inst: &MCInst, parser: &mut Parser<'_>) -> Result {
        let names_one = (0..INLINE).any(|index| inst.reg(index).is_some_and(is_odd_float));
        if names_one { self.check_odd_floats(inst, parser) } else { Ok(()) }
    }

    fn check_odd_floats(&self, inst: &MCInst, parser: &mut Parser<'_>) -> Result {
        let Some(row) = isa::row(inst.opcode()) else { return Ok(()) };
        let backend = parser.out.backend();
        let mode = backend.current.fp_mode();
        let only_moves = row.traits.bytes != 0
            || row.traits.pipeline.intersects(Pipeline::TO_COPROCESSOR | Pipeline::FROM_COPROCESSOR);
        let allows_single =
            backend.current.has_odd_singles(&backend.module) || (only_moves && mode == FpMode::Narrow);

        let problem = row.fields.iter().zip(inst.operands()).find_map(|(field, operand)| {
            operand.reg().filter(|reg| is_odd_float(*reg))?;
            match field.info.bits() {
                64 if mode == FpMode::Wide => None,
                64 => Some(
                    "a double needs an even register unless the registers have 64 bits, as under .set fp=64",
                ),
                _ if allows_single || self.is_disassembly() => None,
                _ if mode == FpMode::Narrow
                    && !backend.current.conventions.contains(Conventions::NO_ODD_SINGLES) =>
                {
                    Some(
                        "before MIPS32, only loads, stores and moves may name an odd floating-point register",
                    )
                }
                _ => Some(
                    "this needs an even register, as fp=xx or nooddspreg is in force; or write .set oddspreg",
                ),
            }
        });
        match problem {
            // Old sources do this on purpose, and GNU as takes it.
            Some(problem) if mode == FpMode::Narrow || self.is_disassembly() => parser.warn_here(problem),
            Some(problem) => return Err(parser.error_here(problem)),
            None => {}
        }
        Ok(())
    }

    /// Checks the file's options together, once no `.module` can change them.
    #[cold]
    pub fn close_module(&mut self, parser: &mut Parser<'_>) -> Result {
        self.has_code = true;
        self.memo.doubt();
        match module_conflict(&parser.out.backend().module).filter(|_| !self.is_disassembly()) {
            Some(conflict) => Err(parser.error_here(conflict)),
            None => Ok(()),
        }
    }
}

#[inline]
fn is_odd_float(reg: Reg) -> bool {
    reg.class() == Class::Fpr.id() && reg.index() % 2 == 1
}

/// Why the processor cannot have its floating-point mode.
pub(super) fn mode_conflict(subtarget: &Subtarget) -> Option<String> {
    let cpu = subtarget.cpu();
    match subtarget.fp_mode() {
        // MSA brings wide registers with it.
        FpMode::Wide if !subtarget.has_wide_fpu() && !subtarget.has(MSA) => {
            Some(format!("fp=64 needs mips3, mips32r2 or later, and the CPU is {cpu}"))
        }
        FpMode::Narrow if subtarget.has(R6) && subtarget.has(DOUBLE) => {
            Some(format!("{cpu} has no fp=32, as its floating-point registers have 64 bits"))
        }
        _ => None,
    }
}

fn module_conflict(module: &Subtarget) -> Option<String> {
    let is_either = module.fp_mode() == FpMode::Either;
    let conflict = if is_either && !module.has(MIPS2) {
        "fp=xx needs ldc1 and sdc1, which mips1 lacks"
    } else if is_either && module.has(FPU) && !module.has(DOUBLE) {
        "fp=xx cannot be used with single-float"
    } else if module.abi().has_wide_registers() && !module.allows_odd_singles(module) {
        "fp=xx and nooddspreg are only for the o32 ABI"
    } else {
        return mode_conflict(module);
    };
    Some(conflict.to_owned())
}
