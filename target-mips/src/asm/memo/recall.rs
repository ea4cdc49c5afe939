//! Running a statement from what is remembered of it. Whatever is in doubt is left to the general way.

use std::ops::Range;

use mc_core::support::{rarely, usually};
use mc_core::{Operand, SymbolId};
use mc_syntax::target::{Cursor, Line, LineKey, Result, Scope};

use super::outline::{Omission, Outline, is_blank, is_likely_to_name_label};
use super::{Entry, Meaning};
use crate::asm::hazard::Issued;
use crate::asm::operand::{self, Kind};
use crate::asm::register;
use crate::asm::set::Switch;
use crate::asm::syntax::{LONGEST_BARE_REGISTER, MipsSyntax, Parser};

impl MipsSyntax {
    #[inline(always)]
    fn recall(&self, key: &LineKey, omission: Omission, era: u32) -> Option<&Entry> {
        let entry = self.memo.entry(key, omission, era)?;
        if rarely(entry.is_lenient) && !self.is_disassembly() { None } else { Some(entry) }
    }

    /// Runs the statement that starts `line` and moves on to the next, if it is a recent one again.
    #[inline(always)]
    pub fn repeat_statement(
        &mut self,
        line: Line<'_>,
        parser: &mut Parser<'_>,
        cursor: &mut Cursor<'_>,
    ) -> Result {
        let Some(era) = self.era(parser) else { return Ok(()) };
        // The processor often guesses wrong what comes next. The first byte puts it right long before a look-up could.
        if line.initials()[0] == b'.' {
            return self.repeat_directive(line, era, parser, cursor);
        }
        let is_outline_first = is_likely_to_name_label(line);
        if is_outline_first {
            let start = cursor.at;
            self.repeat_outline(line, era, parser, cursor)?;
            if cursor.at != start {
                return Ok(());
            }
        }
        let Some(entry) = self.recall(&line.key(), Omission::None, era) else {
            return if is_outline_first { Ok(()) } else { self.repeat_outline(line, era, parser, cursor) };
        };
        let Some(next) = line.next_after(entry.length.into(), cursor) else { return Ok(()) };
        if let Meaning::Word { word, issued, .. } = entry.meaning
            && usually(self.admits(&issued, parser))
        {
            self.emit_whole_word_inline(word, issued, parser)?;
        } else if !self.repeat_note(entry.meaning, parser)? {
            return Ok(());
        }
        cursor.at = next;
        Ok(())
    }

    #[inline(always)]
    fn repeat_directive(
        &mut self,
        line: Line<'_>,
        era: u32,
        parser: &mut Parser<'_>,
        cursor: &mut Cursor<'_>,
    ) -> Result {
        match line.initials()[1] {
            b's' if self.repeat_slot_switches(parser, cursor)? => return Ok(()),
            // Only `.align`, `.cpload`, `.frame`, `.mask`, `.set` and their kin are remembered, and a miss is slow to show.
            b'a' | b'c' | b'f' | b'm' | b's' => {}
            _ => return Ok(()),
        }
        let Some(entry) = self.memo.entry(&line.key(), Omission::None, era) else { return Ok(()) };
        let Some(next) = line.next_after(entry.length.into(), cursor) else { return Ok(()) };
        if self.repeat_note(entry.meaning, parser)? {
            cursor.at = next;
        }
        Ok(())
    }

    /// gcc writes these around each delay slot that it fills, and then an empty line. They are a quarter of its lines.
    #[inline(always)]
    fn repeat_slot_switches(&mut self, parser: &mut Parser<'_>, cursor: &mut Cursor<'_>) -> Result<bool> {
        let Some(window) = cursor.window::<32>().filter(|_| !parser.is_expanding()) else { return Ok(false) };
        for (text, is_on) in
            [(".set\tnoreorder\n\t.set\tnomacro\n", false), (".set\tmacro\n\t.set\treorder\n\n", true)]
        {
            if window.starts_with(text.as_bytes()) {
                self.flip(Switch::Reorder(is_on), parser)?;
                self.flip(Switch::Macros(is_on), parser)?;
                cursor.at += text.len();
                return Ok(true);
            }
        }
        Ok(false)
    }

    #[inline(never)]
    fn repeat_note(&mut self, meaning: Meaning, parser: &mut Parser<'_>) -> Result<bool> {
        match meaning {
            Meaning::Macro(recipe) => return self.follow_recipe(recipe, None, parser),
            Meaning::GlobalPointer(recipe, effect) => {
                return self.repeat_global_pointer(recipe, effect, parser);
            }
            Meaning::Halfwords { word, issued, .. } if self.admits_halfwords(&issued, parser) => {
                self.emit_halfwords((word, None), issued, parser)?
            }
            Meaning::Switch(switch) => self.flip(switch, parser)?,
            Meaning::Frame(note) => self.note_frame(note, parser),
            Meaning::Align(log2) => self.pad_to(log2, None, parser)?,
            Meaning::Nothing => {}
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Whether there is nothing to say about `next` in this place.
    #[inline(always)]
    fn admits(&self, next: &Issued, parser: &Parser<'_>) -> bool {
        parser.out.is_aligned(4) && !self.is_forbidden(next)
    }

    /// Runs a statement and moves on to the next, if its outline is a recent one and its operands are of the same kind.
    #[inline(never)]
    fn repeat_outline(
        &mut self,
        line: Line<'_>,
        era: u32,
        parser: &mut Parser<'_>,
        cursor: &mut Cursor<'_>,
    ) -> Result {
        let Some(outline) = Outline::of(line, *cursor) else { return Ok(()) };
        let Some(&Entry { meaning, length, .. }) = self.recall(&outline.key, outline.omission, era) else {
            return Ok(());
        };
        let Outline { omission, start, rest, .. } = outline;
        match omission {
            Omission::Operands => self.repeat_mnemonic(meaning, era, start, parser, cursor),
            Omission::Operator => self.repeat_operator(meaning, start..rest, length, parser, cursor),
            Omission::Target | Omission::None => self.repeat_target(meaning, start, parser, cursor),
        }
    }

    /// The same where all but a symbol is known, and that is at `operand`.
    #[inline(always)]
    fn repeat_target(
        &mut self,
        meaning: Meaning,
        operand: usize,
        parser: &mut Parser<'_>,
        cursor: &mut Cursor<'_>,
    ) -> Result {
        let Some((target, end)) = self.plain_target(parser, cursor.moved_to(operand)) else {
            return Ok(());
        };
        let is_done = match meaning {
            Meaning::Macro(recipe) => self.follow_recipe(recipe, Some(target), parser)?,
            _ => self.repeat_word(meaning, target, parser)?,
        };
        if is_done {
            cursor.leave_statement_at(end);
        }
        Ok(())
    }

    /// The same where only the mnemonic is known, and its operands are at `operands`.
    #[inline(always)]
    fn repeat_mnemonic(
        &mut self,
        meaning: Meaning,
        era: u32,
        operands: usize,
        parser: &mut Parser<'_>,
        cursor: &mut Cursor<'_>,
    ) -> Result {
        let mut ahead = cursor.moved_to(operands);
        let is_done = match meaning {
            _ if !parser.out.is_aligned(4) => false,
            Meaning::Plain(stencil) => self.plain_operands(era, stencil, cursor.at, parser, &mut ahead)?,
            Meaning::LoadImmediate => self.plain_load(era, cursor.at, parser, &mut ahead)?,
            _ => false,
        };
        if is_done {
            cursor.leave_statement_at(ahead.at);
        }
        Ok(())
    }

    /// The same where the `operand` has a relocation operator, and `length` bytes follow it.
    #[inline(never)]
    fn repeat_operator(
        &mut self,
        meaning: Meaning,
        operand: Range<usize>,
        length: u8,
        parser: &mut Parser<'_>,
        cursor: &mut Cursor<'_>,
    ) -> Result {
        let mut ahead = cursor.moved_to(operand.start);
        if let Ok(Kind::Specified(value)) = operand::specified(parser, &mut ahead)
            && is_blank(ahead.text, operand.end..ahead.at)
            && let Some(next) = cursor.next_start(operand.end + usize::from(length))
            && self.repeat_word(meaning, value, parser)?
        {
            cursor.at = next;
        }
        Ok(())
    }

    /// Streams an instruction with `value` as the operand that its key omits.
    #[inline(always)]
    fn repeat_word(
        &mut self,
        meaning: Meaning,
        value: impl Into<Operand> + Copy,
        parser: &mut Parser<'_>,
    ) -> Result<bool> {
        match meaning {
            Meaning::Word { word, fix: Some(fix), issued } if self.admits(&issued, parser) => {
                self.emit_word(word, Some((fix, value)), issued, parser).map(|()| true)
            }
            _ => self.repeat_compressed(meaning, value.into(), parser),
        }
    }

    /// The same in compressed code.
    #[inline(never)]
    fn repeat_compressed(
        &mut self,
        meaning: Meaning,
        value: Operand,
        parser: &mut Parser<'_>,
    ) -> Result<bool> {
        let (Meaning::Halfwords { issued, .. } | Meaning::Sizes { issued, .. }) = meaning else {
            return Ok(false);
        };
        if !self.admits_halfwords(&issued, parser) {
            return Ok(false);
        }
        #[cfg(feature = "vendors")]
        if parser.out.backend().current.has(crate::feature::MIPS16) {
            crate::asm::mips16::note_reference(issued.row, value, parser);
        }
        match (meaning, value) {
            (Meaning::Halfwords { word, fix: Some(fix), .. }, _) => {
                self.emit_halfwords((word, Some((fix, value))), issued, parser)?
            }
            (Meaning::Sizes { model, .. }, Operand::Symbol(subject)) if !self.slot_sets_size(parser) => {
                let model = self.memo.models[model as usize].clone();
                self.repeat_sizes(&model, subject, issued, parser)?
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Takes a last operand, if that is a symbol about which there is nothing to say, and says where the statement ends.
    #[inline(always)]
    pub fn plain_target(&self, parser: &mut Parser<'_>, mut cursor: Cursor<'_>) -> Option<(SymbolId, usize)> {
        if rarely(cursor.peek().is_ascii_digit()) {
            return numbered_target(parser, cursor);
        }
        let name = cursor.name();
        let bare = name.strip_prefix(b"$").or(Some(name).filter(|_| name.len() <= LONGEST_BARE_REGISTER));
        let end = cursor.statement_end()?;
        if name.is_empty()
            || name == b"."
            || bare.is_some_and(|bare| register::lookup(self.abi(), bare).is_some())
        {
            return None;
        }
        Some((parser.named(name).ok()?.symbol()?, end))
    }
}

#[inline(never)]
fn numbered_target(parser: &mut Parser<'_>, mut cursor: Cursor<'_>) -> Option<(SymbolId, usize)> {
    parser.expression(&mut cursor).ok()?.symbol().zip(cursor.statement_end())
}
