//! Macro instructions: one line that stands for several instructions, chosen as GNU as chooses them.
//!
//! A macro is first built as a list of steps, so that a mistake streams nothing. Where the best
//! sequence depends on a symbol that is not settled yet, the steps hold alternatives for layout to choose from.

mod address;
mod arithmetic;
mod branch;
mod constant;
mod dispatch;
mod float;
mod likely;
mod memory;
mod pieces;
mod relax;
mod stream;
mod table;

use mc_core::{Context, EncodeError, Expr, MCInst, Opcode, Operand, Specifier, SymbolId};
use mc_object::backend::Condition;
use mc_syntax::target::Result;
use smallvec::SmallVec;

pub(super) use self::address::symbol_and_offset;
pub(super) use self::table::{MACROS, Macro, taking_any_value};
use super::matcher::Mnemonic;
use super::operand::{Arg, Kind};
use super::syntax::{MipsSyntax, Parser};
use super::{MipsBackend, mistake};
use crate::elf::SMALL_DATA;
use crate::feature::R5900;
use crate::habits::Habits;
use crate::reg::{AT, Gpr};
use crate::subtarget::Conventions;
use crate::{Abi, Subtarget, build, op};

#[derive(Clone, Debug)]
enum Step {
    Inst(MCInst),
    /// Starts an alternative.
    When(Condition),
    /// Ends the alternatives, with the error if none applies.
    Chosen(&'static str),
    /// Whether the following instructions fill their own delay slots.
    Exact(bool),
    /// The rest of an exact sequence has no branch, so what follows it may move.
    Reorder,
    /// The next instruction calls this symbol, so a linker may turn it into a direct call.
    Calls(SymbolId),
    /// Where a branch of the sequence leads.
    Label(SymbolId),
}

const NEEDS_SCRATCH: &str = "this needs $at as a scratch register, which .set noat forbids; write .set at, or the instructions themselves";

/// The steps of one macro, and the modes that shape them.
pub(super) struct Expansion {
    steps: SmallVec<[Step; 16]>,
    subtarget: Subtarget,
    scratch: Option<Gpr>,
    uses_scratch: bool,
    got_pointer: Gpr,
    is_pic: bool,
    /// The address is that of a function which is about to be called.
    loads_callee: bool,
    /// The size up to which data is small, or 0 if the macro's address cannot be of small data.
    small_data: u64,
    habits: Habits,
    wide_registers: bool,
    moves_doublewords: bool,
    wide_addresses: bool,
    wide_symbols: bool,
    error: Option<String>,
    warning: Option<&'static str>,
}

/// `value` inside a relocation operator.
pub(super) fn part(specifier: &'static Specifier, value: Operand, context: &mut Context) -> Operand {
    match value.imm().and_then(|number| crate::elf::fold(specifier, number)) {
        Some(half) => Operand::Imm(half),
        None => {
            let inner = context.to_expr(value);
            context.add(Expr::Specified(specifier, inner)).into()
        }
    }
}

/// Whether `ld` and `sd` are the instructions, and no macros for two words.
fn moves_doublewords(syntax: &MipsSyntax, backend: &MipsBackend) -> bool {
    // A 32-bit triple is the usual way to name the PS2, whose code saves every register whole.
    let is_playstation2 = backend.current.has(R5900) && !syntax.abi().has_wide_registers();
    syntax.modes.wide_registers
        || (is_playstation2 && !backend.habits.contains(Habits::SPLITS_R5900_DOUBLEWORDS))
}

fn fits_signed(value: i64) -> bool {
    i16::try_from(value).is_ok()
}

impl Expansion {
    pub fn new(syntax: &MipsSyntax, backend: &MipsBackend) -> Self {
        let subtarget = backend.current;
        let wide_registers = syntax.modes.wide_registers;
        let wide_addresses = wide_registers && subtarget.abi().has_wide_pointers();
        Self {
            steps: SmallVec::new(),
            subtarget,
            scratch: syntax.modes.scratch,
            uses_scratch: false,
            got_pointer: syntax.frames.got_pointer,
            is_pic: backend.is_pic,
            loads_callee: false,
            small_data: backend.small_data_limit(),
            habits: backend.habits,
            wide_registers,
            moves_doublewords: moves_doublewords(syntax, backend),
            wide_addresses,
            wide_symbols: wide_addresses
                && subtarget.abi() == Abi::N64
                && !subtarget.conventions.contains(Conventions::SYMBOLS_32),
            error: None,
            warning: None,
        }
    }

    pub fn push(&mut self, inst: MCInst) {
        self.steps.push(Step::Inst(inst));
    }

    pub fn extend(&mut self, insts: impl IntoIterator<Item = MCInst>) {
        self.steps.extend(insts.into_iter().map(Step::Inst));
    }

    /// Notes what is known of an operand before any step is built.
    fn consider(&mut self, operand: Kind, parser: &Parser<'_>) {
        match operand {
            // Without a choice for layout, the last instruction can go into a delay slot.
            Kind::Unknown(value)
                if self.small_data != 0 && !parser.out.may_be_small(value, &SMALL_DATA, self.small_data) =>
            {
                self.small_data = 0
            }
            Kind::Number(number) | Kind::Constant(number) if !self.wide_registers => {
                self.check_narrow(number)
            }
            _ => {}
        }
    }

    /// Adds an instruction with three operands.
    fn op(
        &mut self,
        opcode: Opcode,
        first: impl Into<Operand>,
        second: impl Into<Operand>,
        third: impl Into<Operand>,
    ) {
        self.push(MCInst::of(opcode, [first.into(), second.into(), third.into()]));
    }

    fn lui(&mut self, register: Gpr, half: Operand) {
        self.push(
            MCInst::new(op::LUI)
                .with(register)
                .with(half.imm().map_or(half, |half| Operand::Imm(half & 0xffff))),
        );
    }

    /// The register that the macro may overwrite.
    fn at(&mut self) -> Gpr {
        self.uses_scratch = true;
        self.scratch.unwrap_or(AT)
    }

    fn when(&mut self, condition: Condition) {
        self.steps.push(Step::When(condition));
    }

    fn chosen(&mut self, otherwise: &'static str) {
        self.steps.push(Step::Chosen(otherwise));
    }

    /// Adds a sequence that has its own branches and delay slots.
    pub fn exactly(&mut self, sequence: impl FnOnce(&mut Self)) {
        self.steps.push(Step::Exact(true));
        sequence(self);
        self.steps.push(Step::Exact(false));
    }

    fn fail(&mut self, message: impl Into<String>) {
        self.error.get_or_insert(message.into());
    }

    /// MIPS I does not wait for a load, and a macro must work under `.set noreorder` too.
    fn wait_for_load(&mut self) {
        if self.subtarget.has_load_delay() {
            self.push(build::nop());
        }
    }

    fn instructions(&self) -> impl Iterator<Item = &MCInst> {
        self.steps.iter().filter_map(|step| if let Step::Inst(inst) = step { Some(inst) } else { None })
    }

    /// Whether some alternative has more than one instruction.
    fn may_be_several(&self) -> bool {
        let count = |steps: &[Step]| steps.iter().filter(|step| matches!(step, Step::Inst(_))).count();
        self.steps.split(|step| matches!(step, Step::When(_))).any(|alternative| count(alternative) > 1)
    }

    fn has_choice(&self) -> bool {
        self.steps.iter().any(|step| matches!(step, Step::When(_)))
    }

    fn check(&mut self, name: Option<&str>) {
        let cpu = &self.subtarget;
        let failure =
            self.instructions().find_map(|inst| cpu.encoded(inst).and(cpu.check_predictable(inst)).err());
        match failure {
            Some(EncodeError::Unavailable { name: inner, needs }) => {
                self.fail(mistake::unavailable(name.unwrap_or(inner), needs, &self.subtarget))
            }
            Some(error) => self.fail(format!("in the instructions that this stands for, {error}")),
            None => {}
        }
        if self.uses_scratch && self.scratch.is_none() {
            self.fail(NEEDS_SCRATCH);
        }
    }
}

impl MipsSyntax {
    /// Streams the macro that `args` make of `mnemonic`. Returns false if they make none.
    pub fn expand(&mut self, mnemonic: &Mnemonic, args: &[Arg], parser: &mut Parser<'_>) -> Result<bool> {
        if let Some(likely) = self.missing_likely(mnemonic, args, parser) {
            let mut code = Expansion::new(self, parser.out.backend());
            code.push(likely);
            return self.emit_expansion(&mut code, Some(mnemonic.name), parser).map(|()| true);
        }
        let Some(kind) = mnemonic.expansion else { return Ok(false) };
        if kind.computes() && args.iter().any(|arg| self.lacks_dollar(arg, parser)) {
            return Ok(false);
        }
        let rest = &args[args.iter().take_while(|arg| arg.kind.is_plain()).count()..];
        // In a sequence, `.` is the first instruction, and not the one that uses it.
        let args: SmallVec<[Kind; 5]> = args.iter().map(|arg| self.anchored(arg.kind, parser)).collect();
        let mut code = Expansion::new(self, parser.out.backend());
        for arg in &args {
            code.consider(*arg, parser);
        }
        self.written.names_no_register = true;
        if let (Macro::LoadImmediate(_), [_, Kind::Unknown(value)]) = (kind, &args[..]) {
            self.note_whole_value(*value, parser);
        }
        if let Macro::UserDefined = kind
            && let [(spelling, _)] = &mnemonic.forms[..]
        {
            let Some(inst) = dispatch::user_defined(spelling.opcode, &args) else { return Ok(false) };
            code.push(inst);
        } else if kind.build(&mut code, self, &args, parser.out.context_mut()).is_none() {
            return Ok(false);
        }
        let names_scratch = |arg: &Kind| match *arg {
            Kind::Base(index) => Some(Gpr(index)) == code.scratch,
            _ => arg.gpr().is_some() && arg.gpr() == code.scratch,
        };
        if code.uses_scratch
            && args.iter().skip(usize::from(kind.computes())).any(names_scratch)
            && !kind.may_name_scratch(&args, code.scratch)
        {
            code.fail("this overwrites $at, which is also its operand; use another register");
        }
        let is_call = matches!(kind, Macro::Jump | Macro::Call { .. });
        match *rest {
            [] => self.start_recipe(is_call, None, parser),
            // `li` has noted its symbol for a warning, which a recipe would not do.
            [Arg { kind: Kind::Unknown(Operand::Symbol(subject)), .. }]
                if !matches!(kind, Macro::LoadImmediate(_)) =>
            {
                self.start_recipe(is_call, Some(subject), parser)
            }
            _ => {}
        }
        self.emit_expansion(&mut code, Some(mnemonic.name), parser)?;
        self.outcome = self.memo.recipes.lone_instruction();
        Ok(true)
    }
}
