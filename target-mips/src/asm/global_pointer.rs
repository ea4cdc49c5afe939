//! The directives that set up, save and restore `$gp`.

use mc_core::{Operand, SymbolId};
use mc_object::SymbolType;
use mc_object::backend::Known;
use mc_syntax::target::{Cursor, Result};

use super::expand::Expansion;
use super::frame::word;
use super::operand;
use super::recipe::RecipeId;
use super::syntax::{MipsSyntax, Parser};
use crate::reg::{Gpr, SP};
use crate::{Abi, build, specifier};

/// Where `.cpsetup` kept the caller's `$gp`.
#[derive(Clone, Copy, Debug)]
pub(super) enum Saved {
    Stack(i64),
    Register(Gpr),
}

/// What `.cpload` or `.cprestore` does besides its code.
#[derive(Clone, Copy, Debug)]
pub(super) enum Effect {
    /// It makes this symbol an object's.
    Loads(SymbolId),
    /// It says that `$gp` is kept at this offset.
    Saves(i64),
}

impl Effect {
    fn subject(self) -> Option<SymbolId> {
        if let Self::Loads(symbol) = self { Some(symbol) } else { None }
    }
}

impl MipsSyntax {
    /// The `.cp…` directives. Each belongs to one kind of ABI, and makes code only if that is position-independent.
    pub fn global_pointer(
        &mut self,
        name: &[u8],
        parser: &mut Parser<'_>,
        cursor: &mut Cursor<'_>,
    ) -> Result {
        let is_pic = parser.out.backend().is_pic;
        let is_o32 = !self.abi().is_new();
        let gp = self.frames.got_pointer;
        let mut code = Expansion::new(self, parser.out.backend());
        let mut effect = None;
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
                if is_pic && is_o32 {
                    parser.out.note_use(symbol);
                    parser.out.silently(|out| out.set_type(symbol, SymbolType::Object));
                }
                effect = Some(Effect::Loads(symbol));
                is_pic && is_o32
            }
            b".cprestore" => {
                let offset = word(parser, cursor, "the offset")?;
                self.frames.restore_offset = Some(offset);
                effect = Some(Effect::Saves(offset));
                code.access_stack(crate::op::SW, gp, offset, SP, parser.out.context_mut());
                is_pic && is_o32
            }
            b".cpsetup" => {
                self.setup(&mut code, is_pic && !is_o32, parser, cursor)?;
                is_pic && !is_o32
            }
            b".cpreturn" => {
                match self.frames.saved {
                    Some(Saved::Stack(offset)) => code.push(build::ld(gp, offset, SP)),
                    Some(Saved::Register(register)) => code.push(build::move_(gp, register)),
                    None if is_pic && !is_o32 => {
                        return Err(parser.error_here("this .cpreturn has no .cpsetup"));
                    }
                    None => {}
                }
                is_pic && !is_o32
            }
            b".cplocal" => {
                let register = self.gpr(cursor)?;
                self.frames.got_pointer = if is_pic && !is_o32 { register } else { gp };
                self.memo.doubt();
                false
            }
            _cpadd => {
                let register = self.gpr(cursor)?;
                code.add_addresses(register, register, gp);
                is_pic
            }
        };
        if !applies {
            return Ok(());
        }
        let warnings = parser.warning_count();
        self.start_recipe(false, effect.and_then(Effect::subject), parser);
        self.emit_expansion(&mut code, None, parser)?;
        if let Some(effect) = effect.filter(|_| parser.warning_count() == warnings) {
            self.remember_macro_directive(effect, parser, cursor);
        }
        Ok(())
    }

    /// Runs a `.cpload` or `.cprestore` again. Returns false if it must be parsed, which has the same effect again.
    pub fn repeat_global_pointer(
        &mut self,
        recipe: RecipeId,
        effect: Effect,
        parser: &mut Parser<'_>,
    ) -> Result<bool> {
        match effect {
            Effect::Loads(symbol) if parser.out.known(symbol) == Known::Undefined => {
                parser.out.set_type(symbol, SymbolType::Object)
            }
            // Its name may lead to another symbol by now.
            Effect::Loads(_) => return Ok(false),
            Effect::Saves(offset) => self.frames.restore_offset = Some(offset),
        }
        self.follow_recipe(recipe, effect.subject(), parser)
    }

    /// `.cpsetup entry register, offset or register, function`
    fn setup(
        &mut self,
        code: &mut Expansion,
        applies: bool,
        parser: &mut Parser<'_>,
        cursor: &mut Cursor<'_>,
    ) -> Result {
        let entry = self.gpr(cursor)?;
        let gp = self.frames.got_pointer;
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
            parser.out.silently(|out| out.set_type(symbol, SymbolType::Object));
            code.load_halves(gp, symbol.into(), parser.out.context_mut());
        }
        Ok(())
    }
}
