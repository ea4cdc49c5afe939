//! Deciding which statements their text alone explains, and noting what those came to.

use std::ops::Range;

use mc_core::Operand;
use mc_syntax::target::{Cursor, Line, LineKey, Scope};

use super::outline::{Omission, Outline, is_blank};
use super::{Entry, Meaning};
use crate::asm::global_pointer::Effect;
use crate::asm::hazard::Issued;
use crate::asm::operand::{Arg, Kind};
use crate::asm::schedule::Outcome;
use crate::asm::syntax::{MipsSyntax, Parser};
use crate::isa::field::Look;

impl MipsSyntax {
    /// The era, the key and the length of the directive that ends at the cursor, if its text alone decides it.
    fn directive_key(&mut self, parser: &mut Parser<'_>, cursor: &Cursor<'_>) -> Option<(u32, LineKey, u8)> {
        let era = self.era(parser).filter(|_| !parser.take_saw_symbol())?;
        let (key, length) = Line::key_since(parser.statement_start(), cursor)?;
        Some((era, key, length))
    }

    /// Remembers the directive that ends at the cursor.
    pub fn remember_directive(&mut self, meaning: Meaning, parser: &mut Parser<'_>, cursor: &Cursor<'_>) {
        if let Some((era, key, length)) = self.directive_key(parser, cursor) {
            self.memo.entries.offer(key.0, Entry::strict(meaning, era, Omission::None, length));
        }
    }

    /// The same for one whose code has just been noted as a recipe.
    pub fn remember_macro_directive(&mut self, effect: Effect, parser: &mut Parser<'_>, cursor: &Cursor<'_>) {
        if let Some((era, key, _)) = self.directive_key(parser, cursor)
            && let Some(recipe) = self.memo.keep_recipe(&key, Omission::None, era)
        {
            self.remember_directive(Meaning::GlobalPointer(recipe, effect), parser, cursor);
        }
    }

    /// Remembers the instruction from `start` to the cursor, of which no text would be warned.
    #[inline(always)]
    pub fn remember_word(&mut self, era: u32, word: u32, issued: Issued, start: usize, cursor: &Cursor<'_>) {
        if let Some((key, length)) = Line::key_since(start, cursor) {
            let meaning = Meaning::Word { word, fix: None, issued };
            self.memo.entries.offer(key.0, Entry::strict(meaning, era, Omission::None, length));
        }
    }

    /// Remembers a mnemonic. With its blanks, it is the part `kept` of the cursor's text.
    pub fn remember_mnemonic(&mut self, era: u32, meaning: Meaning, kept: Range<usize>, cursor: &Cursor<'_>) {
        self.remember_outline(era, meaning, Omission::Operands, kept, cursor);
    }

    /// Remembers a branch, of which `kept` is all before its label.
    pub fn remember_branch(&mut self, era: u32, meaning: Meaning, kept: Range<usize>, cursor: &Cursor<'_>) {
        self.remember_outline(era, meaning, Omission::Target, kept, cursor);
    }

    fn remember_outline(
        &mut self,
        era: u32,
        meaning: Meaning,
        omission: Omission,
        kept: Range<usize>,
        cursor: &Cursor<'_>,
    ) {
        if let Some(Outline { key, .. }) = Outline::of_parsed(omission, kept, cursor) {
            self.memo.entries.offer(key.0, Entry::strict(meaning, era, omission, 0));
        }
    }

    /// Remembers the instruction or macro from `start` to the cursor, if its text alone decides what it came to.
    #[inline]
    pub fn remember(
        &mut self,
        start: usize,
        args: &[Arg],
        earlier_warnings: u64,
        parser: &Parser<'_>,
        cursor: &Cursor<'_>,
    ) -> Option<()> {
        let era = self.era(parser).filter(|_| parser.warning_count() == earlier_warnings)?;
        let plain_count = args.iter().take_while(|arg| arg.kind.is_plain()).count();
        let outline =
            |omission, operand: Arg| Outline::of_parsed(omission, start..operand.span().start, cursor);
        let (missing, takes_symbol) = match self.outcome {
            Some(Outcome::Word((_, missing), issued) | Outcome::Halfwords((_, missing), issued)) => {
                let last = issued.row.fields.last();
                (
                    missing,
                    missing.is_some()
                        && last.is_some_and(|field| matches!(field.look, Look::Branch | Look::Jump(_))),
                )
            }
            Some(Outcome::Sizes(..)) | None => (None, true),
        };
        let (key, omission, length) = match (&args[plain_count..], missing) {
            ([], None) => {
                Line::key_since(start, cursor).map(|(key, length)| (key, Omission::None, length))?
            }
            (&[target @ Arg { kind: Kind::Unknown(_), .. }], _) if takes_symbol => {
                (outline(Omission::Target, target)?.key, Omission::Target, 0)
            }
            (&[operand] | &[operand, Arg { kind: Kind::Base(_), .. }], Some((_, value)))
                if operand.kind == Kind::Specified(value) =>
            {
                let outline = outline(Omission::Operator, operand)?;
                let length = cursor.since(outline.rest).trim_ascii_end().len();
                let is_whole = is_blank(cursor.text, outline.rest..operand.span().end) && length < 8;
                is_whole.then_some((outline.key, Omission::Operator, length as u8))?
            }
            _ => return None,
        };
        let fix = missing.map(|(fix, _)| fix);
        let meaning = match self.outcome {
            Some(Outcome::Word((word, _), issued)) => Meaning::Word { word, fix, issued },
            Some(Outcome::Halfwords((word, _), issued)) => Meaning::Halfwords { word, fix, issued },
            Some(Outcome::Sizes(choice, issued)) => {
                let Kind::Unknown(Operand::Symbol(subject)) = args.last()?.kind else { return None };
                let model = self.memo.models.len().try_into().ok()?;
                self.memo.models.push(parser.out.model_of(choice, subject)?);
                Meaning::Sizes { model, issued }
            }
            None => Meaning::Macro(self.memo.keep_recipe(&key, omission, era)?),
        };
        self.memo
            .entries
            .offer(key.0, Entry { meaning, era, omission, length, is_lenient: self.is_disassembly() });
        Some(())
    }
}
