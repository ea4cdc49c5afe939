//! `.struct`: a section that has offsets but no contents, so that its labels are numbers.

use mc_core::{ParseError, SymbolId};
use mc_object::backend::Known;

use super::{Directive, Form};
use crate::cursor::Cursor;
use crate::statement::Assembler;
use crate::target::{Error, Result, Target};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Absolute {
    pub offset: i64,
    has_label_here: bool,
}

impl<T: Target> Assembler<'_, '_, T> {
    pub fn start_absolute(&mut self, cursor: &mut Cursor<'_>) -> Result {
        let offset = self.parser.constant(cursor, "the offset")?;
        self.target.before_section(&mut self.parser)?;
        self.parser.absolute = Some(Absolute { offset, has_label_here: false });
        Ok(())
    }

    #[cold]
    pub fn absolute_label(&mut self, label: SymbolId, here: Absolute) -> Result {
        if self.parser.out.known(label) != Known::Undefined {
            return Err(self.parser.error_here("this label is already defined"));
        }
        self.parser.absolute = Some(Absolute { has_label_here: true, ..here });
        Ok(self.parser.out.assign(label, here.offset)?)
    }

    #[cold]
    pub fn no_contents(&self) -> Error {
        let message = "after .struct, only zeros can be reserved; switch to .data or .text first";
        self.parser.error_here(message)
    }

    /// Runs a directive that moves on, and returns false for one that means the same in any section.
    #[cold]
    pub fn reserve(&mut self, directive: Directive, here: Absolute, cursor: &mut Cursor<'_>) -> Result<bool> {
        use Directive::*;
        let start = cursor.at;
        let mut number =
            |cursor: &mut Cursor<'_>, what, most| self.parser.constant_in(cursor, what, 0..=most);
        // MIPS would pad, or move the label, and other targets would not.
        let misaligned = |cursor: &Cursor<'_>| -> ParseError {
            cursor.error_from(start, "after .struct, align with .balign, before the label")
        };
        let size = match directive {
            Numbers(Form::Fixed { natural_alignment, .. })
                if here.offset % i64::from(natural_alignment) != 0 =>
            {
                return Err(misaligned(cursor).into());
            }
            Numbers(Form::Fixed { size, .. }) => {
                let mut total = 0;
                while !cursor.at_end() && (total == 0 || cursor.accept(b',')) {
                    total += number(cursor, "after .struct, a value", 0)? + i64::from(size);
                }
                total
            }
            Space(size) => number(cursor, "the count", i64::MAX / 8)? * i64::from(size),
            Fill => {
                let count = number(cursor, "the count", i64::MAX / 8)?;
                count * if cursor.accept(b',') { number(cursor, "the size", 8)? } else { 1 }
            }
            Align { log2, .. } => {
                let amount = number(cursor, "the alignment", if log2 { 31 } else { 1 << 31 })?;
                let alignment = if log2 { 1 << amount } else { amount.max(1) };
                let padding = here.offset.wrapping_neg().rem_euclid(alignment);
                if padding != 0 && log2 && here.has_label_here {
                    return Err(misaligned(cursor).into());
                }
                padding
            }
            Org => self.parser.constant(cursor, "the offset")?.wrapping_sub(here.offset),
            Previous => {
                self.parser.absolute = None;
                self.previous_section = None;
                return Ok(true);
            }
            Address
            | Float(..)
            | Strings(..)
            | Numbers(Form::Leb128 { .. })
            | Incbin
            | Nops { .. }
            | Reloc
            | Loc
            | Cfi
            | PushSection
            | Subsection => return Err(self.no_contents()),
            _ => return Ok(false),
        };
        if matches!(directive, Space(_) | Fill) && cursor.accept(b',') {
            self.parser.constant_in(cursor, "after .struct, a value", 0..=0)?;
        }
        let has_label_here = here.has_label_here && size == 0;
        self.parser.absolute = Some(Absolute { offset: here.offset.wrapping_add(size), has_label_here });
        Ok(true)
    }
}
