//! The `nop`s that keep hazards and forbidden slots safe.

use mc_object::backend::{Choice, Condition};
use mc_syntax::target::Result;

use super::Schedule;
use crate::asm::compress::{self, Size};
use crate::asm::hazard::{Issued, may_need_nops, nops_before, nops_before_or_after};
use crate::asm::syntax::{MipsSyntax, Parser};

/// The `nop`s before a `.set noreorder` block. They keep its first instructions safe from those before it,
/// so their number is known only an instruction or two later.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gap {
    /// Its alternative `n` is `n` `nop`s.
    choice: Choice,
    /// How many `nop`s the instructions seen so far need.
    least: usize,
    /// How many the next ones could still need.
    most: usize,
    /// How many instructions of the block have been seen.
    seen: usize,
}

impl Schedule {
    /// Settles the gap at `count` `nop`s.
    #[inline(never)]
    fn close_gap(&mut self, gap: Gap, count: usize, parser: &mut Parser<'_>) {
        parser.out.choose(gap.choice, count);
        self.gap = None;
        for _ in 0..count {
            self.history[gap.seen..].rotate_right(1);
            self.history[gap.seen] = None;
        }
        self.known += count;
        if count != 0 {
            self.unordered &= (1 << gap.seen) - 1;
        }
    }
}

impl MipsSyntax {
    /// Makes it safe for any one of `next` to follow.
    #[inline(always)]
    pub fn guard(&mut self, next: &[Issued], parser: &mut Parser<'_>) -> Result {
        if self.may_need_guard(parser) { self.add_nops(next, parser) } else { Ok(()) }
    }

    #[inline(always)]
    pub(super) fn may_need_guard(&self, parser: &Parser<'_>) -> bool {
        match self.modes.reorder {
            true => may_need_nops(&self.schedule.history[0], &parser.out.backend().current),
            false => self.schedule.gap.is_some(),
        }
    }

    fn add_nops(&mut self, next: &[Issued], parser: &mut Parser<'_>) -> Result {
        let needed = |ignored| {
            let subtarget = &parser.out.backend().current;
            let each = next
                .iter()
                .map(|next| nops_before_or_after(self.schedule.history(), ignored, next, subtarget));
            each.max().unwrap_or(0)
        };
        if self.modes.reorder && self.settings.assumes_hazards {
            return self.pad(self.worst_case(parser), parser);
        }
        if self.modes.reorder {
            return self.pad(needed(0), parser);
        }
        // Only what stood before `.set noreorder` is the assembler's business.
        let Some(mut gap) = self.schedule.gap else { return Ok(()) };
        gap.least = gap.least.max(needed(gap.seen));
        if gap.least < gap.most {
            // This instruction takes the place of one `nop`.
            gap.most -= 1;
        }
        if gap.least >= gap.most {
            self.schedule.close_gap(gap, gap.least, parser);
        } else {
            gap.seen += 1;
            parser.out.choose(gap.choice, gap.most);
            self.schedule.gap = Some(gap);
        }
        Ok(())
    }

    /// Runs `stream`, whose instructions [`Self::guard`] has been told of already.
    pub fn guarded(&mut self, stream: impl FnOnce(&mut Self) -> Result) -> Result {
        let gap = self.schedule.gap.take();
        let result = stream(self);
        self.schedule.gap = gap;
        result
    }

    #[inline]
    fn pad(&mut self, count: usize, parser: &mut Parser<'_>) -> Result {
        if count == 0 {
            return Ok(());
        }
        let nop = compress::nop(Size::Long, &parser.out.backend().current);
        parser.out.pad_before_labels(|out| {
            out.holding_line(|out| (0..count).try_for_each(|_| out.instruction(&nop)))
        })?;
        for _ in 0..count {
            self.schedule.record(None, false);
        }
        self.schedule.movable = None;
        Ok(())
    }

    /// The `nop`s that make it safe for anything to come next.
    #[inline(always)]
    fn worst_case(&self, parser: &Parser<'_>) -> usize {
        let cpu = &parser.out.backend().current;
        if may_need_nops(&self.schedule.history[0], cpu) {
            nops_before(self.schedule.history(), 0, None, cpu)
        } else {
            0
        }
    }

    /// Whether nothing that has been streamed has a say in what comes next.
    #[inline(always)]
    pub fn is_quiet(&self, parser: &Parser<'_>) -> bool {
        self.schedule.gap.is_none() && self.schedule.after_slot.is_none() && self.worst_case(parser) == 0
    }

    /// Makes it safe for anything to come next, such as data or another file's code.
    #[inline(always)]
    pub fn drain(&mut self, parser: &mut Parser<'_>) -> Result {
        if self.schedule.known == 0 { Ok(()) } else { self.end_code(parser) }
    }

    #[inline(never)]
    fn end_code(&mut self, parser: &mut Parser<'_>) -> Result {
        if self.modes.reorder {
            self.pad(self.worst_case(parser), parser)?;
        }
        self.schedule.forget();
        Ok(())
    }

    /// Like [`Self::drain`], and leaves the labels so far where they are.
    pub fn settle(&mut self, parser: &mut Parser<'_>) -> Result {
        self.drain(parser)?;
        parser.out.forget_labels();
        Ok(())
    }

    #[inline(always)]
    pub fn set_reorder(&mut self, reorder: bool, parser: &mut Parser<'_>) -> Result {
        if reorder && let Some(gap) = self.schedule.gap {
            self.schedule.close_gap(gap, gap.least, parser);
        }
        if self.modes.reorder && !reorder {
            let most = self.worst_case(parser);
            if most != 0 {
                self.open_gap(most, parser)?;
            }
            self.schedule.movable = None;
            parser.out.mark_labels_as_code();
            parser.out.forget_labels();
        }
        self.modes.reorder = reorder;
        Ok(())
    }

    /// Leaves room for up to `most` `nop`s.
    fn open_gap(&mut self, most: usize, parser: &mut Parser<'_>) -> Result {
        let nop = compress::nop(Size::Long, &parser.out.backend().current);
        let mut choice = None;
        parser.out.pad_before_labels(|out| {
            out.holding_line(|out| {
                let result = (0..=most).try_for_each(|count| {
                    out.alternative(Condition::Otherwise)?;
                    (0..count).try_for_each(|_| out.instruction(&nop))
                });
                choice = out.end_choice("");
                result
            })
        })?;
        if let Some(choice) = choice {
            parser.out.choose(choice, most);
            self.schedule.gap = Some(Gap { choice, least: 0, most, seen: 0 });
        }
        Ok(())
    }
}
