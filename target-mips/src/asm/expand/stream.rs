//! Streaming the steps of a macro once they are built.

use mc_core::{InstFlags, MCInst};
use mc_object::backend::Backend;
use mc_syntax::target::Result;
use smallvec::SmallVec;

use super::{Expansion, Step, table};
use crate::asm::hazard::Issued;
use crate::asm::schedule::{Outcome, Trail};
use crate::asm::syntax::{MipsSyntax, Parser};
use crate::feature::{MICROMIPS, MIPS2};
use crate::isa;
use crate::subtarget::Conventions;

const TRANSFERS: InstFlags = InstFlags::BRANCH.union(InstFlags::CALL).union(InstFlags::RETURN);

/// How far forward `inst` branches, if a number says so.
fn own_distance(inst: &MCInst) -> Option<i64> {
    let is_branch = isa::row(inst.opcode())?.fields.last()?.look == isa::field::Look::Branch;
    inst.operands().last()?.imm().filter(|distance| is_branch && *distance > 4)
}

impl MipsSyntax {
    /// Checks `code` and streams it. `name` is that of the macro, if it is one.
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

        let before = *self.schedule.history;
        // The history may end with the slot.
        let is_in_slot = self.schedule.is_in_slot();
        let first_count = self.schedule.count();
        let mut last_count = first_count;
        self.guarded(|this| {
            for alternative in alternatives() {
                let [Step::When(condition), body @ ..] = alternative else { continue };
                *this.schedule.history = before;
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
            history: *self.schedule.history,
            own: if may_be_single { 1 } else { self.schedule.count() - last_count },
            count: self.schedule.count() - first_count,
        }))
    }
}
