//! Streaming compressed code that is encoded already, so that a recalled statement goes the way that it first went.

use mc_core::{Features, InstFlags, MCInst, SymbolId};
use mc_object::backend::ChoiceModel;
use mc_syntax::target::Result;

use super::Outcome;
use crate::asm::compress::Size;
use crate::asm::hazard::Issued;
use crate::asm::syntax::{MipsSyntax, Parser};
use crate::encode::Encoded;

impl MipsSyntax {
    /// Whether the compressed instruction `next` draws no warning in this place, and has no delay slot for `.set reorder` to fill.
    #[inline]
    pub fn admits_halfwords(&self, next: &Issued, parser: &Parser<'_>) -> bool {
        parser.out.is_aligned(2)
            && self.schedule.slot_size().allows(next.row.desc.size())
            && !self.is_forbidden(next)
            && !(self.modes.reorder && next.has(InstFlags::DELAY_SLOT))
    }

    /// Whether the next instruction is in a delay slot that leaves layout no choice of its size.
    pub fn slot_sets_size(&self, parser: &Parser<'_>) -> bool {
        self.schedule.slot_size() != Size::Any || parser.out.backend().open_slot != 0
    }

    /// `inst` as the history keeps it, if it is compressed code that can be streamed without a second look.
    pub fn as_halfwords(&self, inst: &MCInst, parser: &Parser<'_>) -> Option<Issued> {
        let subtarget = &parser.out.backend().current;
        if subtarget.encoding() == Features::NONE || !self.streams_encoded(parser) {
            return None;
        }
        let issued = self.issued(subtarget.row(inst.opcode())?, inst, subtarget);
        self.admits_halfwords(&issued, parser).then_some(issued)
    }

    /// Does what [`Self::emit`] does. For compressed code it says what that came to, if the same can be streamed again.
    pub fn emit_repeatable(&mut self, inst: &MCInst, parser: &mut Parser<'_>) -> Result<Option<Outcome>> {
        if let Some(issued) = self.as_halfwords(inst, parser)
            && let Ok(encoded) = parser.out.backend().current.encoded(inst)
        {
            parser.out.backend_mut().note_registers(inst);
            self.emit_halfwords(encoded, issued, parser)?;
            return Ok(Some(Outcome::Halfwords(encoded, issued)));
        }
        self.emit(inst, parser).map(|()| None)
    }

    /// Streams an instruction that is [admitted](Self::admits_halfwords).
    #[inline]
    pub fn emit_halfwords(&mut self, encoded: Encoded, issued: Issued, parser: &mut Parser<'_>) -> Result {
        self.guard(&[issued], parser)?;
        let place = parser
            .out
            .appended_instruction(|backend, code| backend.append(&issued.row.desc, encoded, code))?;
        self.note_streamed(Some(place), issued, parser);
        self.end_skipped_slot(parser)
    }

    /// Streams a choice between the sizes of one instruction, which the history keeps as `issued`. It says what that came to.
    pub fn emit_sizes(
        &mut self,
        issued: Issued,
        parser: &mut Parser<'_>,
        alternatives: impl FnOnce(&mut Parser<'_>) -> Result,
    ) -> Result<Option<Outcome>> {
        self.check_place(&issued, parser);
        self.guard(&[issued], parser)?;
        let result = alternatives(parser);
        let choice = parser.out.end_choice("");
        result?;
        self.note_streamed(None, issued, parser);
        self.end_skipped_slot(parser)?;
        Ok(choice.map(|choice| Outcome::Sizes(choice, issued)))
    }

    /// The same again for `subject`, where that is [admitted](Self::admits_halfwords).
    pub fn repeat_sizes(
        &mut self,
        model: &ChoiceModel,
        subject: SymbolId,
        issued: Issued,
        parser: &mut Parser<'_>,
    ) -> Result {
        self.guard(&[issued], parser)?;
        parser.out.repeat_choice(model, subject)?;
        self.note_streamed(None, issued, parser);
        self.end_skipped_slot(parser)
    }
}
