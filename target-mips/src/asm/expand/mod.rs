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
mod table;

use mc_core::{Context, EncodeError, Expr, InstFlags, MCInst, Opcode, Operand, Specifier, SymbolId};
use mc_object::backend::{Backend, Condition};
use mc_syntax::target::Result;
use smallvec::SmallVec;

pub(super) use self::address::symbol_and_offset;
pub(super) use self::table::{MACROS, Macro, taking_any_value};
use super::hazard::Issued;
use super::matcher::Mnemonic;
use super::operand::{Arg, Kind};
use super::schedule::{Outcome, Trail};
use super::syntax::{MipsSyntax, Parser};
use super::{MipsBackend, mistake};
use crate::elf::SMALL_DATA;
use crate::feature::{MICROMIPS, MIPS2, R5900};
use crate::habits::Habits;
use crate::reg::{AT, Gpr};
use crate::subtarget::Conventions;
use crate::{Abi, Subtarget, build, isa, op};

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

const TRANSFERS: InstFlags = InstFlags::BRANCH.union(InstFlags::CALL).union(InstFlags::RETURN);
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

/// How far forward `inst` branches, if a number says so.
fn own_distance(inst: &MCInst) -> Option<i64> {
    let is_branch = isa::row(inst.opcode())?.fields.last()?.look == isa::field::Look::Branch;
    inst.operands().last()?.imm().filter(|distance| is_branch && *distance > 4)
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

    pub fn emit_expansion(
        &mut self,
        code: &mut Expansion,
        name: Option<&str>,
        parser: &mut Parser<'_>,
    ) -> Result {
        let after_own_slot = code.replace_likely(self, parser);
        code.check(name);
        let site = parser.out.site();
        if let Some(message) = code.error.take() {
            return Err(parser.error_at(site, message));
        }
        if let Some(warning) = code.warning {
            parser.warn_at(site, warning);
        }
        if (self.schedule.is_in_slot() || !self.modes.macros) && code.may_be_several() {
            let verb = if code.has_choice() { "may become, by how a symbol turns out," } else { "is" };
            self.warn_of_sequence(verb, name.is_some(), parser);
        }
        if let Some(last) = code.instructions().last() {
            self.check_odd_registers(last, parser)?;
        }
        if code.subtarget.has(MICROMIPS) {
            self.label_own_branches(code, parser);
        }
        if code.steps.iter().any(|step| matches!(step, Step::Exact(_) | Step::Reorder | Step::Label(_))) {
            self.memo.recipes.spoil();
        }
        let reorder = self.modes.reorder;
        // No label can stand inside a choice.
        let after_this = self.schedule.after_slot.take_if(|_| code.has_choice());
        let result = self.emit_steps(&code.steps, name, parser);
        self.modes.reorder = reorder;
        // After an error, a choice may still be open.
        parser.out.end_choice("");
        self.schedule.after_slot = self.schedule.after_slot.or(after_this);
        self.end_skipped_slot(parser)?;
        self.schedule.after_slot = after_own_slot;
        result
    }

    /// A branch within a sequence counts instructions of 4 bytes. Where some may have 2, it needs a label.
    fn label_own_branches(&mut self, code: &mut Expansion, parser: &mut Parser<'_>) {
        let mut is_exact = false;
        for index in 0.. {
            let Some((step, later)) = code.steps.get_mut(index..).and_then(<[Step]>::split_first_mut) else {
                break;
            };
            if let Step::Exact(starts) = *step {
                is_exact = starts;
            }
            let Step::Inst(branch) = step else { continue };
            let Some(distance) = own_distance(branch).filter(|_| is_exact) else { continue };
            let skipped = later.iter().enumerate().filter(|(_, step)| matches!(step, Step::Inst(_)));
            let Some((last, _)) = skipped.take(distance as usize / 4 - 1).last() else { continue };
            let known = if let Some(Step::Label(label)) = later.get(last + 1) { Some(*label) } else { None };
            let label = known.unwrap_or_else(|| self.own_label(parser));
            branch.set_operand(branch.operand_count() - 1, label);
            if known.is_none() {
                code.steps.insert(index + last + 2, Step::Label(label));
            }
        }
    }

    /// Warns if the source counts on one instruction, where the statement `verb` several.
    pub fn warn_of_sequence(&self, verb: &str, is_macro: bool, parser: &mut Parser<'_>) {
        let problem = if !self.modes.reorder && self.schedule.is_in_slot() {
            "and only the first is in the delay slot"
        } else if !self.modes.macros && is_macro {
            "although .set nomacro is in force"
        } else {
            return;
        };
        parser.warn_at(parser.out.site(), format!("this {verb} several instructions, {problem}"));
    }

    fn emit_steps(&mut self, mut steps: &[Step], name: Option<&str>, parser: &mut Parser<'_>) -> Result {
        let reorder = self.modes.reorder;
        let is_micro = parser.out.backend().current.has(MICROMIPS);
        // A hint to the linker counts on a call of 32 bits.
        let mut keeps_size = false;
        while let Some(step) = steps.first() {
            let mut length = 1;
            match *step {
                Step::Inst(ref inst) if let Some((encoded, issued)) = self.as_word(inst, parser) => {
                    parser.out.backend_mut().note_registers(inst);
                    self.memo.recipes.note_word(encoded, issued, parser.out.context());
                    self.emit_word(encoded.0, encoded.1, issued, parser)?;
                }
                Step::Inst(ref inst) => {
                    let mnemonic = if is_micro { table::shortened_as(inst, name) } else { None };
                    let outcome = match mnemonic.filter(|_| !std::mem::take(&mut keeps_size)) {
                        Some(mnemonic) => self.emit_as_written(inst, mnemonic, parser)?,
                        None => self.emit_repeatable(inst, parser)?,
                    };
                    match outcome {
                        Some(Outcome::Halfwords(encoded, issued)) => {
                            self.memo.recipes.note_word(encoded, issued, parser.out.context())
                        }
                        _ => self.memo.recipes.spoil(),
                    }
                }
                Step::When(_) => {
                    length =
                        steps.iter().position(|step| matches!(step, Step::Chosen(_))).unwrap_or(steps.len());
                    let otherwise =
                        if let Some(Step::Chosen(otherwise)) = steps.get(length) { otherwise } else { "" };
                    self.emit_choice_of(&steps[..length], otherwise, name, parser)?;
                }
                Step::Chosen(_) => {}
                Step::Exact(is_exact) => {
                    parser.out.backend_mut().has_noreorder = true;
                    self.set_reorder(reorder && !is_exact, parser)?;
                }
                Step::Label(label) => self.define_own_label(label, parser)?,
                Step::Reorder => self.set_reorder(reorder, parser)?,
                Step::Calls(symbol) => {
                    let kind = if is_micro { "R_MICROMIPS_JALR" } else { "R_MIPS_JALR" };
                    let here = parser.out.dot();
                    parser.out.relocation(here, kind, symbol)?;
                    keeps_size = true;
                    self.memo.recipes.note_call(symbol, parser.out.backend().named_fixup(kind));
                }
            }
            steps = &steps[length..];
        }
        Ok(())
    }

    /// Streams one choice. `otherwise` is the error if no alternative applies.
    fn emit_choice_of(
        &mut self,
        steps: &[Step],
        otherwise: &'static str,
        name: Option<&str>,
        parser: &mut Parser<'_>,
    ) -> Result {
        // A recipe holds the choice as a whole, and not its instructions.
        let draft = self.memo.recipes.pause().filter(|_| self.is_quiet(parser));
        let trail = self.emit_alternatives(steps, name, parser)?;
        let choice = parser.out.end_choice(otherwise);
        if let Some(((draft, trail), choice)) = draft.zip(trail).zip(choice)
            && let Some(model) = draft.subject.and_then(|subject| parser.out.model_of(choice, subject))
        {
            self.memo.recipes.resume_after_choice(draft, model, trail);
        }
        Ok(())
    }

    /// Streams the alternatives of one choice, each of which starts with a [`Step::When`]. Gives their trail, if that
    /// is all they do besides.
    fn emit_alternatives(
        &mut self,
        steps: &[Step],
        name: Option<&str>,
        parser: &mut Parser<'_>,
    ) -> Result<Option<Trail>> {
        let alternatives = || steps.chunk_by(|_, next| !matches!(next, Step::When(_)));
        // Padding moves labels, which an alternative cannot do, so it is added for all of them first.
        let firsts = alternatives().filter_map(|alternative| match alternative.get(1)? {
            Step::Inst(inst) => Some(Issued::new(isa::row(inst.opcode())?, inst)),
            _ => None,
        });
        // With a large GOT only a local symbol's sequence starts with a load, and it waits for `$gp` by itself.
        let cpu = &parser.out.backend().current;
        let waits_inside = cpu.has_load_delay() && cpu.conventions.contains(Conventions::LARGE_GOT);
        let firsts = firsts.filter(|first| !(waits_inside && first.has(InstFlags::MAY_LOAD)));
        self.guard(&firsts.collect::<SmallVec<[Issued; 4]>>(), parser)?;
        if waits_inside {
            parser.out.forget_labels();
        }
        self.echo_modes(!parser.out.backend().current.has(MIPS2), true, parser);

        let before = self.schedule.history;
        // The history may end with the slot.
        let is_in_slot = self.schedule.is_in_slot();
        let first_count = self.schedule.count();
        let mut last_count = first_count;
        self.guarded(|this| {
            for alternative in alternatives() {
                let [Step::When(condition), body @ ..] = alternative else { continue };
                this.schedule.history = before;
                last_count = this.schedule.count();
                parser.out.alternative(*condition)?;
                this.emit_steps(body, name, parser)?;
            }
            Ok(())
        })?;
        // Layout may take a single instruction, so what came before may still be that close.
        let may_be_single = alternatives().any(|alternative| alternative.len() == 2);
        if may_be_single {
            self.schedule.history[1..].copy_from_slice(&before[..before.len() - 1]);
        }
        self.schedule.movable = None;
        let transfers = |step: &Step| match step {
            Step::Inst(inst) => {
                isa::row(inst.opcode()).is_none_or(|row| row.desc.flags().intersects(TRANSFERS))
            }
            _ => false,
        };
        let is_plain =
            !waits_inside && !is_in_slot && self.takes_words(parser) && !steps.iter().any(transfers);
        Ok(is_plain.then(|| Trail {
            history: self.schedule.history,
            own: if may_be_single { 1 } else { self.schedule.count() - last_count },
            count: self.schedule.count() - first_count,
        }))
    }
}
