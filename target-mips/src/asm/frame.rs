//! Functions: `.ent`, `.frame` and their kin, which fill `.pdr`.

use mc_core::{BinaryOp, Endian, SymbolId};
use mc_object::backend::Backend;
use mc_object::{Output, Section, Site, SymbolType};
use mc_syntax::target::{Cursor, Result};

use super::global_pointer::Saved;
use super::memo::Meaning;
use super::syntax::{MipsSyntax, Parser};
use crate::reg::{GP, Gpr, SP};

/// The registers of one kind that a function saves, as a bit for each, and where.
#[derive(Clone, Copy, Debug, Default)]
struct SaveArea {
    mask: u32,
    offset: u32,
}

/// What `.frame`, `.mask` or `.fmask` says. A negative number is its two's complement.
#[derive(Clone, Copy, Debug)]
pub(super) enum FrameNote {
    Frame { base: Gpr, size: u32, link: Gpr },
    Saves { is_float: bool, mask: u32, offset: u32 },
}

/// What `.pdr` says about a function.
#[derive(Clone, Copy, Debug, Default)]
struct Descriptor {
    general: SaveArea,
    float: SaveArea,
    frame_size: u32,
    frame_register: u32,
    return_register: u32,
}

#[derive(Clone, Copy, Debug)]
struct Function {
    symbol: SymbolId,
    descriptor: Descriptor,
    site: Site,
}

#[derive(Debug)]
pub(super) struct Frames {
    open: Option<Function>,
    done: Vec<Function>,
    /// The register that holds the GOT's address.
    pub got_pointer: Gpr,
    /// The register that `.frame` names, and the offset from it that `.cprestore` gives.
    pub frame_register: Gpr,
    pub restore_offset: Option<i64>,
    pub saved: Option<Saved>,
}

impl Frames {
    pub fn is_in_function(&self) -> bool {
        self.open.is_some()
    }
}

impl Default for Frames {
    fn default() -> Self {
        Self {
            open: None,
            done: Vec::new(),
            got_pointer: GP,
            frame_register: SP,
            restore_offset: None,
            saved: None,
        }
    }
}

impl MipsSyntax {
    /// `.ent`, or `.aent` for another entry point of the same function.
    pub fn enter_function(
        &mut self,
        is_new: bool,
        parser: &mut Parser<'_>,
        cursor: &mut Cursor<'_>,
    ) -> Result {
        let symbol = parser.symbol_name(cursor)?;
        // The nesting level of languages with inner functions means nothing in ELF.
        if cursor.accept(b',') || !cursor.at_end() {
            parser.constant(cursor, "the nesting level")?;
        }
        parser.out.echo_values(if is_new { ".ent" } else { ".aent" }, &[symbol.into()], "");
        parser.out.silently(|out| out.set_type(symbol, SymbolType::Function));
        if is_new {
            let function = Function { symbol, descriptor: Descriptor::default(), site: parser.out.site() };
            if let Some(unended) = self.frames.open.replace(function) {
                parser.warn_at(unended.site, "this .ent has no .end");
            }
            self.frames.frame_register = SP;
        }
        Ok(())
    }

    pub fn end_function(&mut self, parser: &mut Parser<'_>, cursor: &mut Cursor<'_>) -> Result {
        let named = (!cursor.at_end()).then(|| parser.symbol_name(cursor)).transpose()?;
        let Some(function @ Function { symbol, .. }) = self.frames.open.take() else {
            parser.warn_here("this .end has no .ent");
            return Ok(());
        };
        if named.is_some_and(|named| named != symbol) {
            parser.warn_here("this .end names another function than its .ent");
        }
        parser.out.echo_values(".end", &[symbol.into()], "");
        parser.out.silently(|out| {
            let end = out.fixed_dot();
            let size = out.binary(BinaryOp::Subtract, end, symbol);
            out.set_size(symbol, size);
        });
        self.frames.done.push(function);
        // GNU as leaves the section here, to write the descriptor.
        if self.settings.has_descriptors { self.settle(parser) } else { Ok(()) }
    }

    pub fn note_frame(&mut self, note: FrameNote, parser: &mut Parser<'_>) {
        if let FrameNote::Frame { base, .. } = note {
            self.frames.frame_register = base;
        }
        let Some(Function { descriptor, .. }) = &mut self.frames.open else {
            return parser.warn_here("this describes a function, and belongs after its .ent");
        };
        match note {
            FrameNote::Frame { base, size, link } => {
                descriptor.frame_size = size;
                descriptor.frame_register = base.index().into();
                descriptor.return_register = link.index().into();
            }
            FrameNote::Saves { is_float: true, mask, offset } => descriptor.float = SaveArea { mask, offset },
            FrameNote::Saves { is_float: false, mask, offset } => {
                descriptor.general = SaveArea { mask, offset }
            }
        }
    }

    /// `.frame register, size, return register`
    pub fn frame(&mut self, parser: &mut Parser<'_>, cursor: &mut Cursor<'_>) -> Result {
        let base = self.gpr(cursor)?;
        cursor.require(b',')?;
        let size = word(parser, cursor, "the frame's size")?;
        cursor.require(b',')?;
        let link = self.gpr(cursor)?;
        parser.out.echo(format_args!(".frame\t${}, {size}, ${}", base.index(), link.index()));
        let note = FrameNote::Frame { base, size: size as u32, link };
        self.note_frame(note, parser);
        self.remember_directive(Meaning::Frame(note), parser, cursor);
        Ok(())
    }

    /// `.mask registers, offset`
    pub fn mask(&mut self, is_float: bool, parser: &mut Parser<'_>, cursor: &mut Cursor<'_>) -> Result {
        let mask = word(parser, cursor, "the mask")? as u32;
        cursor.require(b',')?;
        let offset = word(parser, cursor, "the offset")?;
        let directive = if is_float { ".fmask" } else { ".mask" };
        parser.out.echo(format_args!("{directive}\t{mask:#010x}, {offset}"));
        let note = FrameNote::Saves { is_float, mask, offset: offset as u32 };
        self.note_frame(note, parser);
        self.remember_directive(Meaning::Frame(note), parser, cursor);
        Ok(())
    }

    pub fn finish_frames(&mut self, parser: &mut Parser<'_>) -> Result {
        if let Some(Function { site, .. }) = self.frames.open {
            parser.warn_at(site, "this .ent has no .end");
        }
        // GNU as has the section even if it is empty.
        if (self.frames.done.is_empty() && !parser.out.backend().follows_gnu())
            || !self.settings.has_descriptors
            || parser.options().output != Output::Object
        {
            return Ok(());
        }
        let is_big = parser.out.backend().module.endian() == Endian::Big;
        let stored = |word: u32| if is_big { word.to_be_bytes() } else { word.to_le_bytes() };
        Ok(parser.out.aside(Section::new(".pdr"), |out| {
            out.align(4)?;
            for function in &self.frames.done {
                let Descriptor { general, float, frame_size, frame_register, return_register } =
                    function.descriptor;
                out.set_site(function.site);
                out.value(function.symbol, 4)?;
                let words = [
                    general.mask,
                    general.offset,
                    float.mask,
                    float.offset,
                    frame_size,
                    frame_register,
                    return_register,
                ];
                out.bytes(words.map(stored).as_flattened())?;
            }
            Ok(())
        })?)
    }
}

pub(super) fn word(parser: &mut Parser<'_>, cursor: &mut Cursor<'_>, what: &str) -> Result<i64> {
    Ok(parser.constant_in(cursor, what, i32::MIN.into()..=u32::MAX.into())?)
}
