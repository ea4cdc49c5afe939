//! The directives that only MIPS has.

use mc_core::ParseError;
use mc_object::Binding;
use mc_syntax::target::{Cursor, Result, Scope, Target};

use super::memo::Meaning;
use super::syntax::{MipsSyntax, Parser, align_with_labels};
use crate::elf::Datum;
use crate::feature::{MICROMIPS, R6};
use crate::habits::Habits;
use crate::subtarget::Conventions;

#[rustfmt::skip]
pub(super) const NAMES: &[&str] = &[
    ".module", ".abicalls", ".option", ".nan", ".gnu_attribute", ".ent", ".aent", ".frame", ".mask", ".fmask", ".cpload",
    ".cprestore", ".cpsetup", ".cpreturn", ".cplocal", ".cpadd", ".gpword", ".gpdword", ".dtprelword", ".dtpreldword",
    ".tprelword", ".tpreldword", ".ehword", ".rdata", ".sdata", ".sbss", ".weakext", ".insn",
];

impl MipsSyntax {
    pub fn own_directive(
        &mut self,
        name: &[u8],
        parser: &mut Parser<'_>,
        cursor: &mut Cursor<'_>,
    ) -> Result<bool> {
        // Only a directive that names no symbol is remembered.
        parser.take_saw_symbol();
        match name {
            b".set" => return self.set(parser, cursor),
            b".module" => self.module(parser, cursor)?,
            b".align" => self.align(parser, cursor)?,
            b".abicalls" => self.set_pic(true, ".abicalls", parser),
            b".option" => self.option(parser, cursor)?,
            b".nan" => nan(parser, cursor)?,
            b".gnu_attribute" => attribute(parser, cursor)?,
            b".extern" => {
                let symbol = parser.symbol_name(cursor)?;
                cursor.accept(b',');
                let has_size = cursor.peek().is_ascii_digit();
                let size = if has_size { parser.constant_in(cursor, "the size", 0..=i64::MAX)? } else { 0 };
                parser.out.note_external_size(symbol, size as u64);
                cursor.take_statement();
            }
            b".rdata" | b".sdata" | b".sbss" => {
                if let Some(section) = self.section_directive(name) {
                    parser.out.backend_mut().select(section);
                }
                return Ok(false);
            }
            b".weakext" => weak_external(parser, cursor)?,
            b".ent" | b".aent" => self.enter_function(name == b".ent", parser, cursor)?,
            b".end" => self.end_function(parser, cursor)?,
            b".frame" => self.frame(parser, cursor)?,
            b".mask" | b".fmask" => self.mask(name == b".fmask", parser, cursor)?,
            b".cpload" | b".cprestore" | b".cpsetup" | b".cpreturn" | b".cplocal" | b".cpadd" => {
                self.global_pointer(name, parser, cursor)?
            }
            b".insn" => {
                parser.out.mark_labels_as_code();
                parser.out.backend_mut().note_encoding();
                parser.out.echo(format_args!(".insn"));
            }
            // These were notes for another system's debugger.
            b".livereg" | b".verstamp" | b".bgnb" | b".endb" | b".asm0" => _ = cursor.take_statement(),
            [.., b'w', b'o', b'r', b'd'] => {
                return self.relocated_data(name, parser, cursor);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn align(&mut self, parser: &mut Parser<'_>, cursor: &mut Cursor<'_>) -> Result {
        let log2 = parser.constant_in(cursor, "the alignment, as a power of two,", 0..=28)?;
        let fill = (cursor.accept(b',') && !cursor.at_end())
            .then(|| parser.constant_in(cursor, "the fill value", -128..=255))
            .transpose()?;
        if fill.is_none() {
            self.remember_directive(Meaning::Align(log2 as u8), parser, cursor);
        }
        self.pad_to(log2 as u8, fill, parser)
    }

    /// Does what `.align` says.
    pub fn pad_to(&mut self, log2: u8, fill: Option<i64>, parser: &mut Parser<'_>) -> Result {
        self.aligns_data = log2 != 0;
        if log2 != 0 {
            self.drain(parser)?;
            parser.out.expect_code();
            align_with_labels(1 << log2, fill, parser)?;
            // llvm-mc still takes these labels to name the next microMIPS instruction.
            if self.settings.habits.contains(Habits::NEEDS_INSN_AFTER_LABELS)
                || !parser.out.backend().current.has(MICROMIPS)
            {
                parser.out.forget_labels();
            }
        }
        Ok(())
    }

    fn set_pic(&mut self, is_pic: bool, directive: &str, parser: &mut Parser<'_>) {
        let backend = parser.out.backend_mut();
        backend.has_pic_code |= backend.is_pic && self.has_code;
        backend.is_pic = is_pic;
        self.memo.doubt();
        if is_pic {
            backend.set_abicalls(true);
        }
        parser.out.echo(format_args!("{directive}"));
    }

    fn option(&mut self, parser: &mut Parser<'_>, cursor: &mut Cursor<'_>) -> Result {
        let before = *cursor;
        match cursor.word() {
            b"pic0" => self.set_pic(false, ".option\tpic0", parser),
            b"pic2" => self.set_pic(true, ".option\tpic2", parser),
            // A compiler's note of its own optimisation level.
            [b'O', b'0'..=b'3'] => {}
            _ => return Err(before.expected("pic0 or pic2").into()),
        }
        Ok(())
    }

    fn relocated_data(
        &mut self,
        name: &[u8],
        parser: &mut Parser<'_>,
        cursor: &mut Cursor<'_>,
    ) -> Result<bool> {
        let Some((Datum { name, size, .. }, kind)) = Datum::named(name) else { return Ok(false) };
        let is_gp_relative = name.starts_with(".gp");
        self.before_data(if is_gp_relative { size.into() } else { 1 }, parser)?;
        loop {
            let value = parser.expression(cursor)?;
            if is_gp_relative && !parser.out.backend().is_pic {
                // Without position independence, a jump table holds plain addresses.
                parser.out.value(value, size)?;
            } else {
                parser.out.echo_values(name, &[value], "");
                parser.out.hole(value, kind, size)?;
            }
            if !cursor.accept(b',') {
                return Ok(true);
            }
        }
    }
}

fn nan(parser: &mut Parser<'_>, cursor: &mut Cursor<'_>) -> Result<(), ParseError> {
    let before = *cursor;
    let module = &mut parser.out.backend_mut().module;
    let name = match cursor.word() {
        b"legacy" if module.has(R6) => {
            return Err(cursor.error_from(before.at, "Release 6 has only the NaNs of 2008"));
        }
        b"legacy" => "legacy",
        b"2008" => "2008",
        _ => return Err(before.expected("'legacy' or '2008'")),
    };
    module.conventions.set(Conventions::NAN_2008, name == "2008");
    parser.out.echo(format_args!(".nan\t{name}"));
    Ok(())
}

const ATTRIBUTES: [(&str, u32); 2] = [("Tag_GNU_MIPS_ABI_FP", 4), ("Tag_GNU_MIPS_ABI_MSA", 8)];

fn attribute(parser: &mut Parser<'_>, cursor: &mut Cursor<'_>) -> Result<(), ParseError> {
    let start = cursor.at;
    let named = ATTRIBUTES.iter().find(|(name, _)| { *cursor }.word() == name.as_bytes());
    let tag = match named {
        Some((_, tag)) => {
            cursor.word();
            *tag
        }
        None => parser.constant_in(cursor, "the tag", 4..=126)? as u32,
    };
    if tag % 2 == 1 || tag == 32 {
        return Err(cursor.error_from(start, "this tag takes a string, which is not supported"));
    }
    cursor.require(b',')?;
    let value = parser.constant_in(cursor, "the value", 0..=127)? as u32;
    let attributes = &mut parser.out.backend_mut().attributes;
    attributes.retain(|(known, _)| *known != tag);
    attributes.push((tag, value));
    parser.out.echo(format_args!(".gnu_attribute\t{tag}, {value}"));
    Ok(())
}

/// `.weakext name [, value]`
fn weak_external(parser: &mut Parser<'_>, cursor: &mut Cursor<'_>) -> Result {
    let symbol = parser.symbol_name(cursor)?;
    parser.out.set_binding(symbol, Binding::Weak);
    if cursor.accept(b',') || !cursor.at_end() {
        let value = parser.fixed_expression(cursor)?;
        parser.out.assign(symbol, value)?;
    }
    Ok(())
}
