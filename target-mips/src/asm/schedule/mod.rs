//! Streaming instructions in order, with a history of the last ones for what `.set reorder` adds around them.

mod halfwords;
mod history;
mod padding;
mod slots;

use mc_core::support::rarely;
use mc_core::{Endian, Features, InstFlags, InstrInfo, MCInst, Operand, SymbolId};
use mc_object::backend::{Choice, LastInstruction};
use mc_syntax::target::Result;

use self::history::{History, Latest};
use self::padding::Gap;
use super::compress::{self, Size};
use super::errata::Atomic;
use super::hazard::{Facts, Issued, nops_before};
use super::syntax::{MipsSyntax, Parser};
use crate::encode::Encoded;
use crate::feature::{MICROMIPS, MIPS16};
use crate::fixup::Fix;
use crate::isa::row::Row;
use crate::reg::AT;
use crate::subtarget::Conventions;
use crate::{Subtarget, isa};

/// The last instruction, while it could still go into a delay slot.
#[derive(Debug)]
pub(super) struct Movable {
    place: LastInstruction,
    encoding: Features,
}

#[derive(Debug, Default)]
pub(super) struct Schedule {
    pub history: History,
    /// How many entries of the history are known. Any instruction may have come before those.
    known: usize,
    pub atomic: Atomic,
    /// A bit for each instruction of the history that stood under `.set noreorder`.
    unordered: u8,
    pub movable: Option<Movable>,
    /// In text output: what the last instruction's line was assembled for, and whether its registers were wide.
    last_options: Option<(Subtarget, bool)>,
    gap: Option<Gap>,
    /// The label that belongs after the next instruction, where a branch skips that.
    pub after_slot: Option<SymbolId>,
    /// Text output says `.set noreorder` and `.set noat` only once it matters.
    pub has_echoed_noreorder: bool,
    pub has_echoed_noat: bool,
}

/// What a choice added to the history.
#[derive(Clone, Copy, Debug)]
pub(super) struct Trail {
    /// The history after it, of which the first `own` entries are its own.
    pub history: Latest,
    pub own: usize,
    /// How many instructions all its alternatives have.
    pub count: usize,
}

impl Schedule {
    /// How many instructions have been streamed since the history was last forgotten.
    pub fn count(&self) -> usize {
        self.known
    }

    /// Does to the history what the choice that left `trail` did.
    #[inline]
    pub fn follow(&mut self, trail: &Trail, is_unordered: bool) {
        for &own in trail.history[..trail.own.min(trail.history.len())].iter().rev() {
            self.history.push(own);
        }
        self.known += trail.count;
        let ones = if is_unordered { !u8::MAX.unbounded_shl(trail.count as u32) } else { 0 };
        self.unordered = self.unordered.unbounded_shl(trail.count as u32) | ones;
        self.movable = None;
    }

    /// The part of the history that is known.
    #[inline]
    pub fn history(&self) -> &[Option<Issued>] {
        &self.history[..self.known.min(self.history.len())]
    }

    #[inline(always)]
    fn record(&mut self, issued: Option<Issued>, is_unordered: bool) {
        let last = self.history[0];
        self.history.push(issued);
        self.known += 1;
        self.unordered = self.unordered << 1 | u8::from(is_unordered);
        let ends_slot = last.is_some_and(|last| last.always_jumps() && last.has(InstFlags::DELAY_SLOT));
        if ends_slot
            || issued.is_some_and(|issued| issued.always_jumps() && !issued.has(InstFlags::DELAY_SLOT))
        {
            self.forget();
        }
    }

    /// What follows is not reached from the last instructions.
    fn forget(&mut self) {
        self.history.clear();
        self.known = 0;
        self.unordered = 0;
        self.movable = None;
        self.gap = None;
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

/// What a statement came to, where its text would come to the same again.
#[derive(Clone, Copy, Debug)]
pub(super) enum Outcome {
    Word(Encoded, Issued),
    /// One compressed instruction.
    Halfwords(Encoded, Issued),
    /// One whose size layout chooses.
    Sizes(Choice, Issued),
}

/// The operand that is missing from a word, with its fixup. A caller that knows the kind of operand gives its
/// type as `V`: that travels in a register, while an [`Operand`] is copied through memory.
pub(super) type Missing<V = Operand> = Option<(Fix, V)>;

/// Any type of operand would do. With one that is used anyway, no function is compiled once more.
const NOTHING_MISSING: Missing<SymbolId> = None;

/// Streams a word of the standard encoding.
#[inline(always)]
fn stream_word(
    word: u32,
    missing: Missing<impl Into<Operand>>,
    parser: &mut Parser<'_>,
) -> Result<LastInstruction> {
    let is_big = parser.out.backend().current.endian() == Endian::Big;
    let bytes = if is_big { word.to_be_bytes() } else { word.to_le_bytes() };
    Ok(parser.out.encoded_instruction(bytes, missing.map(|(fix, value)| (fix.kind(), value.into())))?)
}

impl MipsSyntax {
    /// Whether an instruction can be streamed as its word: it is standard code, and is aligned.
    #[inline(always)]
    pub fn takes_words(&self, parser: &Parser<'_>) -> bool {
        self.streams_encoded(parser)
            && parser.out.backend().current.encoding() == Features::NONE
            && parser.out.is_aligned(4)
    }

    /// Whether an instruction's encoding is all that counts: nothing is relaxed, worked around or printed. Only a
    /// directive changes that.
    #[inline(always)]
    pub fn streams_encoded(&self, parser: &Parser<'_>) -> bool {
        let out = &parser.out;
        !self.settings.relaxes_branches
            && !out.writes_text()
            && !out.backend().current.conventions.intersects(Conventions::FIXES)
    }

    /// Whether `next` would stand in the forbidden slot of a compact branch, where the source put it.
    #[inline(always)]
    pub fn is_forbidden(&self, next: &Issued) -> bool {
        rarely(
            next.has(InstFlags::BRANCH | InstFlags::CALL | InstFlags::RETURN)
                && self.schedule.history[0].is_some_and(|last| last.has(InstFlags::FORBIDDEN_SLOT)),
        ) && self.schedule.unordered & 1 != 0
            && !self.modes.reorder
    }

    /// `inst` as [`Self::emit_word`] takes it, if it can go that way.
    #[inline(always)]
    pub fn as_word(&self, inst: &MCInst, parser: &Parser<'_>) -> Option<(Encoded, Issued)> {
        let subtarget = &parser.out.backend().current;
        let issued =
            self.issued(isa::row(inst.opcode()).filter(|_| self.takes_words(parser))?, inst, subtarget);
        Some((subtarget.encoded(inst).ok().filter(|_| !self.is_forbidden(&issued))?, issued))
    }

    /// What [`Self::emit`] comes to for an instruction that is not [forbidden](Self::is_forbidden), while the streamer
    /// [takes words](Self::takes_words).
    #[inline(never)]
    pub fn emit_word(
        &mut self,
        word: u32,
        missing: Missing<impl Into<Operand> + Copy>,
        issued: Issued,
        parser: &mut Parser<'_>,
    ) -> Result {
        self.guard(&[issued], parser)?;
        self.emit_guarded_word(word, missing, issued, parser)
    }

    /// The same for one that lacks no operand. Most are such and need nothing around them, and that case makes no call.
    #[inline(never)]
    pub fn emit_whole_word(&mut self, word: u32, issued: Issued, parser: &mut Parser<'_>) -> Result {
        self.emit_whole_word_inline(word, issued, parser)
    }

    /// A copy for the loop over repeated statements, which then makes no call at all.
    #[inline(always)]
    pub fn emit_whole_word_inline(&mut self, word: u32, issued: Issued, parser: &mut Parser<'_>) -> Result {
        let needs_more = (self.modes.reorder && issued.has(InstFlags::DELAY_SLOT))
            || self.may_need_guard(parser)
            || self.schedule.after_slot.is_some()
            || !parser.out.only_appends(4);
        if rarely(needs_more) {
            return self.emit_word(word, NOTHING_MISSING, issued, parser);
        }
        let place = stream_word(word, NOTHING_MISSING, parser)?;
        self.note_streamed(Some(place), issued, parser);
        Ok(())
    }

    /// The rest of that, after [`Self::guard`].
    #[inline(always)]
    pub fn emit_guarded_word(
        &mut self,
        word: u32,
        missing: Missing<impl Into<Operand> + Copy>,
        issued: Issued,
        parser: &mut Parser<'_>,
    ) -> Result {
        if self.modes.reorder && issued.has(InstFlags::DELAY_SLOT) {
            return self.emit_word_with_slot(word, missing, issued, parser);
        }
        let place = stream_word(word, missing, parser)?;
        self.note_streamed(Some(place), issued, parser);
        self.end_skipped_slot(parser)
    }

    /// Enters an instruction in the history. Under `.set reorder`, the one at `place` may yet move.
    #[inline(always)]
    fn note_streamed(&mut self, place: Option<LastInstruction>, issued: Issued, parser: &Parser<'_>) {
        if self.modes.reorder && self.settings.fills_delay_slots {
            let encoding = parser.out.backend().current.encoding();
            self.schedule.movable = place.map(|place| Movable { place, encoding });
        }
        self.schedule.record(Some(issued), !self.modes.reorder);
    }

    /// Streams one instruction, with what `.set reorder` adds around it.
    #[inline]
    pub fn emit(&mut self, inst: &MCInst, parser: &mut Parser<'_>) -> Result {
        self.emit_either(inst, None, parser)
    }

    /// The same for a branch that becomes `short` if its target is near.
    #[inline]
    pub fn emit_either(&mut self, inst: &MCInst, short: Option<&MCInst>, parser: &mut Parser<'_>) -> Result {
        if let Some((encoded, issued)) = self.as_word(inst, parser) {
            parser.out.backend_mut().note_registers(inst);
            return self.emit_word(encoded.0, encoded.1, issued, parser);
        }
        let subtarget = &parser.out.backend().current;
        let Some(row) = subtarget.row(inst.opcode()) else { return Ok(parser.out.instruction(inst)?) };
        let issued = self.issued(row, inst, subtarget);
        if subtarget.conventions.intersects(Conventions::FIXES) {
            let inst = self.worked_around(inst, &issued, parser)?;
            return self.emit_issued(&inst, short, issued, parser);
        }
        self.emit_issued(inst, short, issued, parser)
    }

    #[inline]
    fn emit_issued(
        &mut self,
        inst: &MCInst,
        short: Option<&MCInst>,
        issued: Issued,
        parser: &mut Parser<'_>,
    ) -> Result {
        if parser.out.writes_text() {
            let subtarget = &parser.out.backend().current;
            let has_hazard =
                issued.has(InstFlags::DELAY_SLOT) || nops_before(&[Some(issued)], 0, None, subtarget) != 0;
            let names_at =
                self.modes.scratch.is_none() || inst.operands().any(|operand| operand == AT.into());
            self.echo_modes(has_hazard, names_at, parser);
        }
        self.check_place(&issued, parser);
        self.guard(&[issued], parser)?;
        if self.modes.reorder && issued.has(InstFlags::DELAY_SLOT) {
            self.emit_with_slot(inst, short, issued, parser)?;
            return self.end_skipped_slot(parser);
        }
        let place = self.stream(inst, short, &issued, parser)?;
        if parser.out.writes_text() {
            self.schedule.last_options = Some((parser.out.backend().current, self.modes.wide_registers));
        }
        self.note_streamed(place, issued, parser);
        self.end_skipped_slot(parser)
    }

    /// Streams what may be a branch, with the other forms that layout may take for it.
    #[inline]
    fn stream(
        &self,
        inst: &MCInst,
        short: Option<&MCInst>,
        issued: &Issued,
        parser: &mut Parser<'_>,
    ) -> Result<Option<LastInstruction>> {
        if self.settings.relaxes_branches && self.stream_relaxed(inst, short, issued, parser)? {
            return Ok(None);
        }
        compress::stream(inst, short, parser)
    }

    /// Defines the label that waits for the end of a delay slot, if there is one.
    #[inline(always)]
    pub fn end_skipped_slot(&mut self, parser: &mut Parser<'_>) -> Result {
        let Some(label) = self.schedule.after_slot else { return Ok(()) };
        self.schedule.after_slot = None;
        self.define_own_label(label, parser)
    }

    #[cold]
    pub fn define_own_label(&self, label: SymbolId, parser: &mut Parser<'_>) -> Result {
        parser.out.label(label)?;
        parser.out.mark_labels_as_code();
        // An alignment that follows must not move it.
        parser.out.forget_labels();
        Ok(())
    }

    /// `inst` as the history keeps it.
    #[inline(always)]
    pub fn issued(&self, row: &'static Row, inst: &MCInst, cpu: &Subtarget) -> Issued {
        let mut issued = Issued::new(row, inst);
        if issued.has(InstFlags::BRANCH | InstFlags::CALL) {
            self.describe_branch(&mut issued, inst, cpu);
        }
        issued
    }

    fn describe_branch(&self, issued: &mut Issued, inst: &MCInst, cpu: &Subtarget) {
        let fields = issued.row.fields;
        let takes_registers = fields.len() > 1 && !self.written.names_no_register;
        let is_relative = fields.last().is_some_and(|field| field.bias != 0);
        let is_barrier = cpu.flags(inst).contains(InstFlags::BARRIER);
        let is_conditional = match issued.has(InstFlags::CALL) {
            true => takes_registers && is_relative,
            // GNU as takes `beq $0, $0` for conditional, and `b` not.
            false => !is_barrier || (takes_registers && fields.len() > 2),
        };
        // GNU as knows of no unconditional branch without a slot in the standard encoding.
        let is_known = issued.has(InstFlags::DELAY_SLOT) || cpu.encoding() != Features::NONE;
        issued.set(Facts::ALWAYS_JUMPS, !is_conditional && is_known);
        issued.set(Facts::BARRIER, is_barrier);
        issued.set(
            Facts::COUNTS_FROM_ITSELF,
            is_relative && matches!(inst.operands().last(), Some(Operand::Imm(_))),
        );
    }

    /// Warns of an instruction that cannot work where the source put it.
    fn check_place(&self, issued: &Issued, parser: &mut Parser<'_>) {
        let site = parser.out.site();
        let is_micro = parser.out.backend().current.has(MICROMIPS);
        let is_mips16 = parser.out.backend().current.has(MIPS16);
        let alignment = if is_micro || is_mips16 { 2 } else { 4 };
        if parser.out.is_misaligned(alignment) {
            let log2 = alignment.ilog2();
            let fix =
                format!("this instruction is not aligned to {alignment} bytes; put .align {log2} before it");
            parser.warn_at(site, fix);
        }
        let size = issued.row.desc.size();
        if is_micro && !self.schedule.slot_size().allows(size) {
            let bits = if size == 2 { 32 } else { 16 };
            let problem = "the call before this returns to a wrong place";
            parser.warn_at(site, format!("{problem} unless its delay slot has {bits} bits"));
        }
        if is_mips16 && !self.schedule.slot_size().allows(size) {
            parser.warn_at(site, "what an instruction of 32 bits does in a delay slot is unpredictable");
        }
        if self.is_forbidden(issued) {
            parser
                .warn_at(site, "right after a compact branch, this raises an exception; put a nop before it");
        }
    }

    /// Text output has every `nop` written out, so it must stop an assembler from adding its own.
    pub fn echo_modes(&mut self, needs_noreorder: bool, needs_noat: bool, parser: &mut Parser<'_>) {
        if needs_noreorder && !self.schedule.has_echoed_noreorder {
            self.schedule.has_echoed_noreorder = true;
            parser.out.echo(format_args!(".set\tnoreorder"));
        }
        if needs_noat && !self.schedule.has_echoed_noat {
            self.schedule.has_echoed_noat = true;
            parser.out.echo(format_args!(".set\tnoat"));
        }
    }
}
