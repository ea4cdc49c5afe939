//! Filling delay slots under `.set reorder`.

use mc_core::{InstFlags, MCInst, Operand};
use mc_object::backend::Retracted;
use mc_syntax::target::Result;
use smallvec::SmallVec;

use super::{Missing, Movable, NOTHING_MISSING, stream_word};
use crate::asm::compress::{self, Size};
use crate::asm::expand::symbol_and_offset;
use crate::asm::hazard::{Facts, Issued, nops_before};
use crate::asm::set;
use crate::asm::syntax::{MipsSyntax, Parser};
use crate::isa::field::Look;
use crate::isa::row::Pipeline;
use crate::{Subtarget, isa, op};

/// Whether `branch` ends a loop so short that the R5900 may leave it early, unless its delay slot has a `nop`.
fn is_faulty_loop(branch: &Issued, target: Option<Operand>, parser: &Parser<'_>) -> bool {
    const LONGEST: u64 = 20;
    let backend = parser.out.backend();
    let is_relative = branch.row.fields.last().is_some_and(|field| field.look == Look::Branch);
    if !backend.module.guards_short_loops() || !is_relative {
        return false;
    }
    let is_conditional = !branch.always_jumps() && !branch.knows(Facts::BARRIER);
    let target = target.and_then(|target| symbol_and_offset(target, parser.out.context()));
    let length = target.and_then(|(label, _)| parser.out.bytes_since_label(label));
    is_conditional && length.is_some_and(|bytes| bytes <= LONGEST)
}

impl MipsSyntax {
    /// Streams a branch under `.set reorder`, with the previous instruction or a `nop` in its slot.
    pub(super) fn emit_with_slot(
        &mut self,
        inst: &MCInst,
        short: Option<&MCInst>,
        branch: Issued,
        parser: &mut Parser<'_>,
    ) -> Result {
        let subtarget = parser.out.backend().current;
        if let Some(moved) = self.take_for_slot(&branch, inst.operands().last(), parser)? {
            self.stream(inst, short, &branch, parser)?;
            self.fill_slot(branch, moved, parser);
        } else if let Some(compact) = self.compact(inst, &subtarget) {
            self.emit(&compact, parser)?;
            if branch.always_jumps() {
                self.schedule.forget();
            }
        } else {
            self.stream(inst, short, &branch, parser)?;
            parser.out.instruction(&compress::nop(Size::of_slot(branch.row.traits.pipeline), &subtarget))?;
            self.schedule.record(Some(branch), false);
            self.schedule.record(None, false);
        }
        Ok(())
    }

    /// The same for a branch that is a word already.
    #[inline(never)]
    pub(super) fn emit_word_with_slot(
        &mut self,
        word: u32,
        missing: Missing<impl Into<Operand> + Copy>,
        branch: Issued,
        parser: &mut Parser<'_>,
    ) -> Result {
        if self.schedule.movable.is_some()
            && let Some(moved) =
                self.take_for_slot(&branch, missing.map(|(_, target)| target.into()), parser)?
        {
            stream_word(word, missing, parser)?;
            self.fill_slot(branch, moved, parser);
        } else {
            // `nop` is `sll $0, $0, 0`, which has only the fixed bits.
            let nop = isa::row(op::SLL).map_or(0, |row| row.bits);
            stream_word(word, missing, parser)?;
            stream_word(nop, NOTHING_MISSING, parser)?;
            self.schedule.record(Some(branch), false);
            self.schedule.record(None, false);
        }
        self.end_skipped_slot(parser)
    }

    /// Takes back the last instruction, if it can go into the slot of `branch`.
    #[inline(never)]
    fn take_for_slot(
        &mut self,
        branch: &Issued,
        target: Option<Operand>,
        parser: &mut Parser<'_>,
    ) -> Result<Option<Retracted>> {
        let Some(movable) = self.schedule.movable.take() else { return Ok(None) };
        // A line row belongs to the branch and its slot together, so it is placed before anything moves.
        parser.out.start_code()?;
        let may_move = !is_faulty_loop(branch, target, parser)
            && self.can_swap(&movable, branch, &parser.out.backend().current);
        Ok(if may_move { parser.out.retract(&movable.place) } else { None })
    }

    /// In text output, a line that has moved past a `.set` takes its own options along.
    fn fill_slot(&mut self, branch: Issued, moved: Retracted, parser: &mut Parser<'_>) {
        let last = self.schedule.history[0].replace(branch);
        self.schedule.record(last, false);
        parser.out.backend_mut().open_slot = 0;
        let current = parser.out.backend().current;
        let is_away = |options: &_| *options != (current, self.modes.wide_registers);
        let Some((subtarget, wide_registers)) = self.schedule.last_options.filter(is_away) else {
            return parser.out.reinsert(moved);
        };
        parser.out.echo(format_args!(".set\tpush"));
        for option in set::options_between(&current, &subtarget, wide_registers) {
            parser.out.echo(format_args!(".set\t{option}"));
        }
        parser.out.reinsert(moved);
        parser.out.echo(format_args!(".set\tpop"));
    }

    fn can_swap(&self, movable: &Movable, branch: &Issued, subtarget: &Subtarget) -> bool {
        let [Some(last), earlier @ ..] = self.schedule.history() else { return false };
        let swapped = || [Some(*last), Some(*branch)].into_iter().chain(earlier.iter().copied());
        // The source may have put `last` there to wait for the instruction before it.
        let follows_unordered = self.schedule.unordered & 2 != 0;
        self.modes.moves
            && !branch.knows(Facts::COUNTS_FROM_ITSELF)
            && !follows_unordered
            && !branch.has(InstFlags::ANNULS_DELAY_SLOT)
            && movable.encoding == subtarget.encoding()
            && !matches!(earlier, [Some(before), ..] if before.is(Pipeline::PREFIX))
            && Size::of_slot(branch.row.traits.pipeline).allows(last.row.desc.size())
            && last.can_follow(branch, subtarget)
            && nops_before(earlier, 0, Some(branch), subtarget) == 0
            // Nothing is known about the instruction at the branch's target.
            && nops_before(&swapped().collect::<SmallVec<[_; 6]>>(), 0, None, subtarget) == 0
    }
}
