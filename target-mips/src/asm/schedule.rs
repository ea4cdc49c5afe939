//! `.set reorder`: filling delay slots, and keeping hazards and forbidden slots safe with `nop`s.

use mc_core::{InstFlags, InstrInfo, MCInst, Operand};
use mc_object::Site;
use mc_object::backend::LastInstruction;
use mc_syntax::target::Result;

use super::compress::{self, Size};
use super::hazard::Issued;
use super::syntax::{MipsSyntax, Parser};
use crate::encode::Encoded;
use crate::feature::MICROMIPS;
use crate::reg::AT;
use crate::{Subtarget, build};

/// The last instructions, newest first. No hazard reaches further than two, and a move into a delay slot looks one more back.
pub(super) type History = [Option<Issued>; 3];

#[derive(Debug, Default)]
pub(super) struct Schedule {
    pub history: History,
    /// A bit for each instruction of the history that stood under `.set noreorder`.
    fixed: u8,
    /// The last instruction, if it could go into a delay slot.
    pub movable: Option<(MCInst, LastInstruction, Site)>,
    /// How many instructions after `.set noreorder` are still kept safe from those before it.
    guarded: u8,
    /// Text output says `.set noreorder` and `.set noat` only once it matters.
    pub has_echoed: [bool; 2],
}

/// The `nop`s that `next` needs after `history`.
#[inline]
pub(super) fn nops_before(history: &[Option<Issued>], next: Option<&Issued>, subtarget: &Subtarget) -> usize {
    let gaps = history.iter().take(2).enumerate().map(|(between, earlier)| {
        earlier.map_or(0, |earlier| earlier.gap_before(next, subtarget).saturating_sub(between))
    });
    gaps.max().unwrap_or(0)
}

impl Schedule {
    #[inline]
    fn record(&mut self, issued: Option<Issued>, is_fixed: bool) {
        self.history = [issued, self.history[0], self.history[1]];
        self.fixed = self.fixed << 1 | u8::from(is_fixed);
    }

    /// Whether the next instruction is in a delay slot that the source fills.
    pub fn is_in_slot(&self) -> bool {
        self.history[0].is_some_and(|last| last.has(InstFlags::DELAY_SLOT))
    }

    /// The size that the next instruction must have.
    pub fn slot_size(&self) -> Size {
        self.history[0].map_or(Size::Any, |last| Size::of_slot(last.row.traits.pipeline))
    }
}

impl MipsSyntax {
    /// Whether a word can be streamed as it is: nothing is added, moved, shortened, printed or misaligned.
    #[inline(always)]
    pub fn takes_words(&self, parser: &Parser<'_>) -> bool {
        let out = &parser.out;
        !self.modes.reorder
            && self.schedule.guarded == 0
            && !out.writes_text()
            && !out.backend().current.has(MICROMIPS)
            && out.is_aligned(4)
    }

    /// Whether `next` would stand in the forbidden slot of a compact branch, where the source put it.
    #[inline(always)]
    pub fn is_forbidden(&self, next: &Issued) -> bool {
        next.has(InstFlags::BRANCH | InstFlags::CALL)
            && self.schedule.history[0].is_some_and(|last| last.has(InstFlags::FORBIDDEN_SLOT))
            && self.schedule.fixed & 1 != 0
            && !self.modes.reorder
    }

    /// What [`Self::emit`] comes to while the streamer [takes words](Self::takes_words).
    #[inline(always)]
    pub fn emit_word(&mut self, encoded: Encoded, issued: Issued, parser: &mut Parser<'_>) -> Result {
        parser.out.encoded_instruction(|backend, code| backend.append(encoded, code))?;
        self.schedule.record(Some(issued), true);
        Ok(())
    }

    /// Streams one instruction, with what `.set reorder` adds around it.
    #[inline]
    pub fn emit(&mut self, inst: &MCInst, parser: &mut Parser<'_>) -> Result {
        self.emit_either(inst, None, parser)
    }

    /// The same for a branch that becomes `short` if its target is near.
    #[inline]
    pub fn emit_either(&mut self, inst: &MCInst, short: Option<&MCInst>, parser: &mut Parser<'_>) -> Result {
        let subtarget = &parser.out.backend().current;
        let (Some(row), is_micro) = (subtarget.row(inst.opcode()), subtarget.has(MICROMIPS)) else {
            return Ok(parser.out.instruction(inst)?);
        };
        let issued = Issued::new(row, inst);
        if parser.out.writes_text() {
            let has_hazard = issued.has(InstFlags::DELAY_SLOT)
                || issued.gap_before(None, &parser.out.backend().current) != 0;
            self.echo_modes(
                [
                    has_hazard,
                    self.modes.scratch.is_none() || inst.operands().any(|operand| operand == AT.into()),
                ],
                parser,
            );
        }
        let alignment = if is_micro { 2 } else { 4 };
        if !parser.out.is_aligned(alignment) && parser.out.is_misaligned(alignment) {
            let fix = format!(
                "this instruction is not aligned to {alignment} bytes; put .align {} before it",
                alignment / 2
            );
            parser.warn_at(parser.out.site(), fix);
        }
        if is_micro && !self.schedule.slot_size().allows(row.desc.size()) {
            let bits = 48 - 8 * row.desc.size();
            parser.warn_at(
                parser.out.site(),
                format!(
                    "the call before this returns to a wrong place unless its delay slot has {bits} bits"
                ),
            );
        }
        if self.is_forbidden(&issued) {
            parser.warn_at(
                parser.out.site(),
                "right after a compact branch, this raises an exception; put a nop before it",
            );
        }
        if self.modes.reorder || self.schedule.guarded != 0 {
            return self.emit_reordered(inst, short, issued, parser);
        }
        compress::stream(inst, short, parser)?;
        self.schedule.record(Some(issued), true);
        Ok(())
    }

    /// Text output has every `nop` written out, so it must stop an assembler from adding its own.
    pub fn echo_modes(&mut self, needed: [bool; 2], parser: &mut Parser<'_>) {
        for ((needed, done), mode) in
            needed.into_iter().zip(&mut self.schedule.has_echoed).zip(["noreorder", "noat"])
        {
            if needed && !std::mem::replace(done, true) {
                parser.out.echo(format_args!(".set\t{mode}"));
            }
        }
    }

    fn emit_reordered(
        &mut self,
        inst: &MCInst,
        short: Option<&MCInst>,
        issued: Issued,
        parser: &mut Parser<'_>,
    ) -> Result {
        self.guard(&[issued], parser)?;
        let movable = self.schedule.movable.take();
        if !self.modes.reorder || !issued.has(InstFlags::DELAY_SLOT) {
            let last = match short {
                Some(_) => compress::stream(inst, short, parser).map(|()| None)?,
                None => Some(parser.out.tracked_instruction(inst)?),
            };
            let can_move = self.settings.fills_delay_slots
                && self.modes.reorder
                && self.modes.moves
                && !self.schedule.is_in_slot();
            self.schedule.guarded = self.schedule.guarded.saturating_sub(1);
            self.schedule.movable = last
                .filter(|_| can_move || self.schedule.guarded != 0)
                .map(|last| (inst.clone(), last, parser.out.site()));
            self.schedule.record(Some(issued), !self.modes.reorder);
            return Ok(());
        }

        // A line row belongs to the branch and its slot together, so it is placed before anything moves.
        parser.out.start_code()?;
        let (subtarget, site) = (parser.out.backend().current, parser.out.site());
        let moved = movable
            .filter(|(_, last, _)| self.can_swap(inst, &issued, &subtarget) && parser.out.retract(last));
        if moved.is_none()
            && let Some(compact) = self.compact(inst, &subtarget)
        {
            return self.emit(&compact, parser);
        }
        compress::stream(inst, short, parser)?;
        let nop = || (compress::nop(Size::of_slot(issued.row.traits.pipeline), &subtarget), site);
        let (slot, slot_site) = moved.as_ref().map_or_else(nop, |(inst, _, site)| (inst.clone(), *site));
        parser.out.set_site(slot_site);
        parser.out.instruction(&slot)?;
        parser.out.set_site(site);

        let [last, before, _] = self.schedule.history;
        self.schedule.history =
            if moved.is_some() { [last, Some(issued), before] } else { [None, Some(issued), last] };
        self.schedule.fixed = 0;
        if subtarget.flags(inst).contains(InstFlags::BARRIER) {
            self.schedule.history = History::default();
        }
        Ok(())
    }

    fn can_swap(&self, inst: &MCInst, branch: &Issued, subtarget: &Subtarget) -> bool {
        let [Some(last), before, earlier] = self.schedule.history else { return false };
        // A distance from the branch would change its meaning if the branch moved.
        let counts_from_itself = branch.row.fields.last().is_some_and(|field| field.bias != 0)
            && matches!(inst.operands().last(), Some(Operand::Imm(_)));
        !counts_from_itself
            && !branch.has(InstFlags::ANNULS_DELAY_SLOT)
            && Size::of_slot(branch.row.traits.pipeline).allows(last.row.desc.size())
            && self.schedule.fixed & 2 == 0
            && last.can_follow(branch, subtarget)
            && nops_before(&[before, earlier], Some(branch), subtarget) == 0
            // Nothing is known about the instruction at the branch's target.
            && nops_before(&[Some(last), Some(*branch)], None, subtarget) == 0
    }

    /// Adds the `nop`s that any one of `next` needs.
    pub fn guard(&mut self, next: &[Issued], parser: &mut Parser<'_>) -> Result {
        let (subtarget, mut history) = (&parser.out.backend().current, self.schedule.history);
        if !self.modes.reorder {
            // Only what stood before `.set noreorder` is the assembler's business.
            history[..usize::from(2 - self.schedule.guarded)].fill(None);
        }
        let count = next.iter().map(|next| nops_before(&history, Some(next), subtarget)).max().unwrap_or(0);
        if count == 0 || self.schedule.guarded != 1 {
            return self.pad(count, parser);
        }
        // The padding belongs before the first instruction of the block, which may be a branch.
        match self.schedule.movable.take().filter(|(_, last, _)| parser.out.retract(last)) {
            Some((first, ..)) => {
                Ok([build::nop(), first].iter().try_for_each(|inst| parser.out.instruction(inst))?)
            }
            None if self.schedule.is_in_slot() => Err(parser.error_at(
                parser.out.site(),
                "this delay slot is too close to the mfhi or mflo before the branch; put a nop there",
            )),
            None => self.pad(count, parser),
        }
    }

    fn pad(&mut self, count: usize, parser: &mut Parser<'_>) -> Result {
        if count != 0 {
            parser.out.pad_before_labels(|out| {
                out.holding_line(|out| (0..count).try_for_each(|_| out.instruction(&build::nop())))
            })?;
            (0..count).for_each(|_| self.schedule.record(None, false));
            self.schedule.movable = None;
        }
        Ok(())
    }

    /// Makes it safe for anything to come next, such as data or another file's code.
    #[inline]
    pub fn drain(&mut self, parser: &mut Parser<'_>) -> Result {
        if self.schedule.history.iter().all(Option::is_none) {
            return Ok(());
        }
        if self.modes.reorder || self.schedule.guarded == 2 {
            self.pad(nops_before(&self.schedule.history, None, &parser.out.backend().current), parser)?;
        }
        self.schedule = Schedule { has_echoed: self.schedule.has_echoed, ..Schedule::default() };
        Ok(())
    }

    pub fn set_reorder(&mut self, reorder: bool, parser: &mut Parser<'_>) {
        if std::mem::replace(&mut self.modes.reorder, reorder) != reorder {
            (self.schedule.guarded, self.schedule.movable) = (if reorder { 0 } else { 2 }, None);
        }
        parser.out.backend_mut().has_noreorder |= !reorder;
    }
}
