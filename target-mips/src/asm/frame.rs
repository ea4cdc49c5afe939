//! Functions: `.ent`, `.frame` and their kin, which fill `.pdr`, and the directives that set up `$gp`.

use mc_core::{BinaryOp, Operand, SymbolId};
use mc_object::{Output, Section, Site, SymbolType};
use mc_syntax::target::{Cursor, Result};

use super::expand::Expansion;
use super::operand;
use super::syntax::{MipsSyntax, Parser};
use crate::reg::{GP, Gpr, SP};
use crate::{Abi, build, specifier};

/// A procedure descriptor: for general and floating-point registers, which are saved and where;
/// then the frame's size, its register, and the register with the return address.
type Descriptor = [i64; 7];

/// Where `.cpsetup` kept the caller's `$gp`.
#[derive(Clone, Copy, Debug)]
enum Saved {
    Stack(i64),
    Register(Gpr),
}

#[derive(Debug)]
pub(super) struct Frames {
    open: Option<(SymbolId, Descriptor, Site)>,
    done: Vec<(SymbolId, Descriptor, Site)>,
    /// The register that holds the GOT's address.
    pub got_pointer: Gpr,
    /// The register that `.frame` names, and the offset from it that `.cprestore` gives.
    pub frame_register: Gpr,
    pub restore_offset: Option<i64>,
    saved: Option<Saved>,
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
            if let Some((.., site)) =
                self.frames.open.replace((symbol, Descriptor::default(), parser.out.site()))
            {
                parser.warn_at(site, "this .ent has no .end");
            }
            self.frames.frame_register = SP;
        }
        Ok(())
    }

    pub fn end_function(&mut self, parser: &mut Parser<'_>, cursor: &mut Cursor<'_>) -> Result {
        let named = (!cursor.at_end()).then(|| parser.symbol_name(cursor)).transpose()?;
        let Some(function @ (symbol, ..)) = self.frames.open.take() else {
            parser.warn_at(parser.out.site(), "this .end has no .ent");
            return Ok(());
        };
        if named.is_some_and(|named| named != symbol) {
            parser.warn_at(parser.out.site(), "this .end names another function than its .ent");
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

    fn describe(&mut self, place: usize, values: &[i64], parser: &mut Parser<'_>) {
        match &mut self.frames.open {
            Some((_, descriptor, _)) => descriptor[place..][..values.len()].copy_from_slice(values),
            None => {
                parser.warn_at(parser.out.site(), "this describes a function, and belongs after its .ent")
            }
        }
    }

    /// `.frame register, size, return register`
    pub fn frame(&mut self, parser: &mut Parser<'_>, cursor: &mut Cursor<'_>) -> Result {
        self.frames.frame_register = self.gpr(cursor)?;
        cursor.require(b',')?;
        let size = word(parser, cursor, "the frame's size")?;
        cursor.require(b',')?;
        let (base, link) = (self.frames.frame_register.index(), self.gpr(cursor)?.index());
        parser.out.echo(format_args!(".frame\t${base}, {size}, ${link}"));
        self.describe(4, &[size, base.into(), link.into()], parser);
        Ok(())
    }

    /// `.mask registers, offset`
    pub fn mask(&mut self, is_float: bool, parser: &mut Parser<'_>, cursor: &mut Cursor<'_>) -> Result {
        let mask = word(parser, cursor, "the mask")?;
        cursor.require(b',')?;
        let offset = word(parser, cursor, "the offset")?;
        parser.out.echo(format_args!(
            ".{}mask\t{:#010x}, {offset}",
            if is_float { "f" } else { "" },
            mask as u32
        ));
        self.describe(2 * usize::from(is_float), &[mask, offset], parser);
        Ok(())
    }

    pub fn finish_frames(&mut self, parser: &mut Parser<'_>) -> Result {
        if let Some((.., site)) = self.frames.open {
            parser.warn_at(site, "this .ent has no .end");
        }
        if self.frames.done.is_empty()
            || !self.settings.has_descriptors
            || parser.options().output != Output::Object
        {
            return Ok(());
        }
        Ok(parser.out.aside(Section::new(".pdr"), |out| {
            out.align(4)?;
            self.frames.done.iter().try_for_each(|(symbol, descriptor, site)| {
                out.set_site(*site);
                out.value(*symbol, 4)?;
                descriptor.iter().try_for_each(|value| out.value(*value, 4))
            })
        })?)
    }

    /// The `.cp…` directives. Each belongs to one kind of ABI, and makes code only if that is position-independent.
    pub fn global_pointer(
        &mut self,
        name: &[u8],
        parser: &mut Parser<'_>,
        cursor: &mut Cursor<'_>,
    ) -> Result {
        let (is_pic, is_old, gp) =
            (parser.out.backend().is_pic, self.abi() == Abi::O32, self.frames.got_pointer);
        let mut code = Expansion::new(self, parser.out.backend());
        let applies = match name {
            b".cpload" => {
                let entry = self.gpr(cursor)?;
                let symbol = parser.out.context_mut().symbol(if self.settings.is_shared {
                    "_gp_disp"
                } else {
                    "__gnu_local_gp"
                });
                code.load_halves(gp, symbol.into(), parser.out.context_mut());
                if self.settings.is_shared {
                    code.push(build::addu(gp, gp, entry));
                }
                if is_pic && is_old {
                    parser.out.note_use(symbol);
                    parser.out.silently(|out| out.set_type(symbol, SymbolType::Object));
                }
                is_pic && is_old
            }
            b".cprestore" => {
                let offset = word(parser, cursor, "the offset")?;
                self.frames.restore_offset = Some(offset);
                code.access_stack(crate::op::SW, gp, offset, SP, parser.out.context_mut());
                is_pic && is_old
            }
            b".cpsetup" => {
                self.setup(&mut code, is_pic && !is_old, parser, cursor)?;
                is_pic && !is_old
            }
            b".cpreturn" => {
                match self.frames.saved {
                    Some(Saved::Stack(offset)) => code.push(build::ld(gp, offset, SP)),
                    Some(Saved::Register(register)) => code.push(build::move_(gp, register)),
                    None if is_pic && !is_old => {
                        return Err(parser.error_at(parser.out.site(), "this .cpreturn has no .cpsetup"));
                    }
                    None => {}
                }
                is_pic && !is_old
            }
            b".cplocal" => {
                let register = self.gpr(cursor)?;
                self.frames.got_pointer = if is_pic && !is_old { register } else { gp };
                false
            }
            _cpadd => {
                let register = self.gpr(cursor)?;
                code.add_addresses(register, register, gp);
                is_pic
            }
        };
        if applies { self.emit_expansion(code, None, parser) } else { Ok(()) }
    }

    /// `.cpsetup entry register, offset or register, function`
    fn setup(
        &mut self,
        code: &mut Expansion,
        applies: bool,
        parser: &mut Parser<'_>,
        cursor: &mut Cursor<'_>,
    ) -> Result {
        let (entry, gp) = (self.gpr(cursor)?, self.frames.got_pointer);
        cursor.require(b',')?;
        let is_register = operand::register(&mut { *cursor }, self.abi(), &self.aliases).is_some();
        let saved = if is_register {
            Saved::Register(self.gpr(cursor)?)
        } else {
            Saved::Stack(word(parser, cursor, "the offset")?)
        };
        cursor.require(b',')?;
        let function = parser.expression(cursor)?;
        self.frames.saved = Some(saved);
        code.push(match saved {
            Saved::Stack(offset) => build::sd(gp, offset, SP),
            Saved::Register(register) => build::move_(register, gp),
        });
        if self.settings.is_shared || self.abi() == Abi::N64 {
            let distance = parser.out.specified(&specifier::GP_REL, function);
            let distance = Operand::Expr(parser.out.specified(&specifier::NEG, distance));
            code.load_halves(gp, distance, parser.out.context_mut());
            code.add_addresses(gp, gp, entry);
        } else if applies {
            let symbol = parser.out.symbol("__gnu_local_gp");
            code.load_halves(gp, symbol.into(), parser.out.context_mut());
        }
        Ok(())
    }
}

fn word(parser: &mut Parser<'_>, cursor: &mut Cursor<'_>, what: &str) -> Result<i64> {
    Ok(parser.constant_in(cursor, what, i32::MIN.into()..=u32::MAX.into())?)
}
