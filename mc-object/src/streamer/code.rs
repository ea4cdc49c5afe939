//! Streaming instructions: one at a time, or out of order.

use mc_core::support::usually;
use mc_core::{CodeBuf, EncodeError, Fixup, FixupKind, MCInst, Operand};
use smallvec::SmallVec;

use super::{Streamer, TargetStreamer};
use crate::backend::Backend;
use crate::error::Result;
use crate::fragment::{Chunk, Hole, Position};
use crate::unit::{ExplicitFixup, ExplicitPlace};
use crate::{ErrorKind, Site};

/// Where an instruction went, so that [`TargetStreamer::retract`] can take it back.
#[derive(Clone, Debug)]
pub struct LastInstruction {
    pub(super) start: Position,
    size: u64,
    pub(super) holes: usize,
    pub(super) text: std::ops::Range<usize>,
}

/// An instruction that was taken back, with the bytes, fixups and text that its own line gave it.
#[derive(Debug)]
pub struct Retracted {
    bytes: SmallVec<[u8; 8]>,
    /// Their offsets count from the instruction.
    holes: SmallVec<[Hole; 1]>,
    text: Vec<u8>,
}

impl Chunk {
    /// Turns the fixups of the instruction that was just encoded into holes, and counts them.
    #[inline(always)]
    fn take_fixups(&mut self, site: Site) -> u64 {
        let count = self.code.fixups.len();
        for &Fixup { offset, kind, value, .. } in &self.code.fixups {
            self.holes.push(Hole { offset, kind, value, site });
        }
        self.code.fixups.clear();
        count as u64
    }
}

impl<B: Backend> Streamer<B> {
    /// Adds exactly this instruction. Nothing is expanded, and no slot is filled.
    #[inline]
    pub fn instruction(&mut self, inst: &MCInst) -> Result {
        self.tracked_instruction(inst).map(drop)
    }

    #[inline]
    pub(crate) fn tracked_instruction(&mut self, inst: &MCInst) -> Result<LastInstruction> {
        let mut last = self.encode_with(|backend, code| backend.encode(inst, code))?;
        if self.echo.is_some() {
            let first_byte = self.current().code.bytes.len() - last.size as usize;
            self.echo_instruction(inst, first_byte, last.holes)?;
            last.text.end = self.mark().text.end;
        }
        Ok(last)
    }

    #[inline(always)]
    fn encode_with(
        &mut self,
        encode: impl FnOnce(&mut B, &mut CodeBuf) -> Result<(), EncodeError>,
    ) -> Result<LastInstruction> {
        self.start_code()?;
        let mut last = self.mark();
        let chunk = &mut self.unit.chunks[self.chunk];
        let first_byte = chunk.code.bytes.len();
        if let Err(error) = encode(&mut self.backend, &mut chunk.code) {
            return Err(self.error(ErrorKind::Instruction, error.to_string()));
        }
        last.size = (chunk.code.bytes.len() - first_byte) as u64;
        self.unit.pending_count += chunk.take_fixups(self.site);
        Ok(last)
    }

    #[inline(always)]
    pub(crate) fn start_code(&mut self) -> Result {
        let chunk = &self.unit.chunks[self.chunk];
        if !chunk.takes_code || chunk.code.bytes.len() as u64 > self.unit.limits.section_bytes {
            self.admit_code()?;
        }
        let mark = self.backend.code_mark();
        self.unit.chunks[self.chunk].code_mark = mark;
        if self.choice.is_none() {
            self.place_pending_row();
            if mark != 0 {
                self.lines.mark_compressed(self.here());
            }
            self.mark_labels_as_code();
        }
        Ok(())
    }

    /// The same for code whose mark is 0. After another such instruction there is nothing to do.
    #[inline(always)]
    pub(super) fn start_plain_code(&mut self) -> Result {
        if usually(self.is_in_plain_code()) { Ok(()) } else { self.restart_code() }
    }

    #[inline(always)]
    fn is_in_plain_code(&self) -> bool {
        let chunk = &self.unit.chunks[self.chunk];
        chunk.takes_code
            && chunk.code_mark == 0
            && chunk.code.bytes.len() as u64 <= self.unit.limits.section_bytes
            && self.lines.pending.is_none()
            && !self.has_new_label
    }

    #[inline(never)]
    fn restart_code(&mut self) -> Result {
        // Within a choice, labels have been seen to already.
        self.has_new_label = false;
        self.start_code()
    }

    #[cold]
    fn admit_code(&mut self) -> Result {
        self.make_room(0)?;
        // GNU as leaves the alignment to the source.
        if !self.backend.follows_gnu() {
            self.raise_alignment(B::INSTRUCTION_ALIGNMENT);
        }
        self.current().takes_code = true;
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn mark_labels_as_code(&mut self) {
        if self.has_label_here() {
            let mark = Some(self.backend.code_mark());
            for &label in &self.recent_labels {
                self.unit.symbol_mut(label).code_mark = mark;
            }
        }
    }

    #[inline(always)]
    pub(super) fn mark(&self) -> LastInstruction {
        let text = self.echo.as_ref().map_or(0, |echo| echo.text.len());
        LastInstruction {
            start: self.here(),
            size: 0,
            holes: self.unit.chunks[self.chunk].holes.len(),
            text: text..text,
        }
    }

    fn cut_from(&mut self, start: &LastInstruction) -> Retracted {
        let text = self.echo.as_mut().map(|echo| echo.cut(start.text.clone())).unwrap_or_default();
        let chunk = self.current();
        let first = start.start.offset as usize;
        let holes = chunk.holes.drain(start.holes..).map(|hole| Hole { offset: hole.offset - first, ..hole });
        Retracted { holes: holes.collect(), bytes: chunk.code.bytes.drain(first..).collect(), text }
    }

    /// Asks for the relocation called `name` at `place`, a label or an offset in this section, as `.reloc` does.
    pub fn relocation(&mut self, place: impl Into<Operand>, name: &str, value: impl Into<Operand>) -> Result {
        let place = place.into();
        let value = value.into();
        let Some(kind) = self.backend.named_fixup(name) else {
            return Err(self.error(ErrorKind::Misuse, format!("unknown relocation '{name}'")));
        };
        self.echo_with(|context, out| {
            let cx = mc_core::PrintContext::new(context);
            out.push_str(".reloc\t");
            // A value with no text has no value either, which layout reports.
            _ = cx.print_value(place, out);
            out.push_str(&format!(", {name}, "));
            _ = cx.print_value(value, out);
        });
        let section = self.current().section;
        self.explicit_fixup(ExplicitPlace::Written(section, place), kind, value);
        Ok(())
    }

    #[inline]
    fn explicit_fixup(&mut self, place: ExplicitPlace, kind: FixupKind, value: Operand) {
        self.unit.pending_count += 1;
        self.unit.explicit_fixups.push(ExplicitFixup { place, kind, value, site: self.site });
    }
}

/// # Instructions
impl<B: Backend> TargetStreamer<B> {
    /// Like [`Streamer::instruction`], and says where it went.
    #[inline]
    pub fn tracked_instruction(&mut self, inst: &MCInst) -> Result<LastInstruction> {
        self.0.tracked_instruction(inst)
    }

    /// The same for an instruction whose bytes and fixups `append` knows already. The output must be no text.
    #[inline]
    pub fn appended_instruction(
        &mut self,
        append: impl FnOnce(&mut B, &mut CodeBuf),
    ) -> Result<LastInstruction> {
        self.0.encode_with(|backend, code| {
            append(backend, code);
            Ok(())
        })
    }

    /// Adds an instruction that the target has encoded already, with the fixup at its start. Its
    /// [mark](Backend::code_mark) must be 0, and the output no text.
    #[inline(always)]
    pub fn encoded_instruction<const SIZE: usize>(
        &mut self,
        bytes: [u8; SIZE],
        fixup: Option<(FixupKind, Operand)>,
    ) -> Result<LastInstruction> {
        self.0.start_plain_code()?;
        let Streamer { unit, chunk: number, site, .. } = &mut self.0;
        let chunk = &mut unit.chunks[*number];
        let start = chunk.end(*number);
        let holes = chunk.holes.len();
        if let Some((kind, value)) = fixup {
            chunk.holes.push(Hole { offset: chunk.code.bytes.len(), kind, value, site: *site });
            unit.pending_count += 1;
        }
        chunk.code.bytes.extend_from_slice(&bytes);
        Ok(LastInstruction { start, size: SIZE as u64, holes, text: 0..0 })
    }

    /// Whether [`Self::encoded_instruction`] has only to append `size` bytes. A caller that asks first needs no code for
    /// anything else.
    #[inline(always)]
    pub fn only_appends(&self, size: usize) -> bool {
        let bytes = &self.0.unit.chunks[self.0.chunk].code.bytes;
        self.0.is_in_plain_code() && size <= bytes.capacity() - bytes.len()
    }

    /// Like [`Streamer::relocation`], for the current position and a [named fixup](Backend::named_fixup). It is not echoed.
    #[inline]
    pub fn relocation_here(&mut self, kind: FixupKind, value: Operand) {
        let place = ExplicitPlace::At(self.here());
        self.0.explicit_fixup(place, kind, value);
    }

    /// Does what precedes any instruction, for a target that then streams its bytes itself.
    #[inline(always)]
    pub fn start_code(&mut self) -> Result {
        self.0.start_code()
    }

    /// Notes that the labels at the current position name an instruction, as `.insn` does.
    #[inline(always)]
    pub fn mark_labels_as_code(&mut self) {
        self.0.mark_labels_as_code()
    }

    /// Whether `symbol` is, so far, a label or undefined, and no number or distance.
    pub fn is_address(&self, symbol: mc_core::SymbolId) -> bool {
        self.0
            .unit
            .evaluate_relative(symbol.into(), self.0.site)
            .is_ok_and(|value| value.plus.is_some() && value.minus.is_none())
    }

    /// Makes padding suit the kind of code that comes next, and not that which came last.
    pub fn expect_code(&mut self) {
        let chunk = self.0.chunk;
        self.0.unit.chunks[chunk].code_mark = self.0.backend.code_mark();
    }

    /// Takes back the last instruction, so that it can go after the next one. Line rows at the
    /// current position move back with it. Does nothing if anything follows it.
    pub fn retract(&mut self, last: &LastInstruction) -> Option<Retracted> {
        let end = Position { offset: last.start.offset + last.size, ..last.start };
        let is_named = self.has_label_here() || self.0.fixed_dot == Some(end);
        if self.here() != end || is_named || self.0.choice.is_some() {
            return None;
        }
        self.0.lines.move_rows(end, last.start);
        // A listing shows both instructions beside the later one.
        for (.., start) in self.0.listed.iter_mut().rev().take_while(|(.., start)| *start == end) {
            *start = last.start;
        }
        Some(self.cut_from(last))
    }

    /// Adds an instruction that [`Self::retract`] took back.
    pub fn reinsert(&mut self, instruction: Retracted) {
        let chunk = self.current();
        let start = chunk.code.bytes.len();
        chunk.code.bytes.extend_from_slice(&instruction.bytes);
        chunk
            .holes
            .extend(instruction.holes.iter().map(|hole| Hole { offset: start + hole.offset, ..*hole }));
        if let Some(echo) = &mut self.0.echo {
            echo.text.push_bytes(&instruction.text);
        }
    }
}
