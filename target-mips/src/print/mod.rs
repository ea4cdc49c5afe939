//! The printer.
//!
//! Real code changes form with every instruction, so branches on its form are mispredicted. The usual
//! instruction is therefore printed without any: a table picks its alias from which operands are
//! zero, and one fixed sequence writes its pieces.

#[cfg(feature = "vendors")]
pub(crate) mod custom;
mod form;
mod general;
mod names;
mod number;
mod tables;
mod usual;

use alloc::boxed::Box;
use core::fmt;

use mc_core::{InstPrinter, MCInst, PieceKind, PrintContext, PrintError, Reg, TextBuf};

use self::names::{Names, Standing};
use self::tables::Tables;
use crate::reg::{Class, IMPLICIT_NAMES};
use crate::{Subtarget, gnu};

bitflags::bitflags! {
    /// Departures from the default text, which is LLVM's wherever that assembles to the same word.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct PrintOptions: u8 {
        /// LLVM's text even where it loses information: bare branch offsets, and `move` for `addu`.
        const LLVM = 1;
        /// `$v0` and `$a0` for `$2` and `$4`.
        const ABI_NAMES = 2;
        /// Every instruction under its own name: `sll $zero, $zero, 0` for `nop`.
        const NO_ALIASES = 4;
        /// Immediates in hexadecimal.
        const HEX_IMMEDIATES = 8;
        /// GNU objdump's text, such as `li v0,7` and `mtc0 t0,c0_status`. It loses information as LLVM's does. Of
        /// the other options, only [`Self::NO_ALIASES`] changes it.
        const GNU = 16;
    }
}

/// Prints instructions. Making one builds its tables, so keep it.
#[derive(Clone)]
pub struct MipsPrinter {
    subtarget: Subtarget,
    options: PrintOptions,
    tables: Tables,
    /// It prints in place of the tables, which are then empty.
    gnu: Option<Box<gnu::Printer>>,
}

impl MipsPrinter {
    /// A printer of the default text.
    pub fn new(subtarget: &Subtarget) -> Self {
        Self::with_options(subtarget, PrintOptions::empty())
    }

    /// A printer with other spellings.
    pub fn with_options(subtarget: &Subtarget, options: PrintOptions) -> Self {
        let options = if options.contains(PrintOptions::GNU) {
            options & (PrintOptions::GNU | PrintOptions::NO_ALIASES)
        } else {
            options
        };
        let gnu = options.contains(PrintOptions::GNU).then(|| Box::new(gnu::Printer::of(subtarget, options)));
        let tables = if gnu.is_some() { Tables::default() } else { tables::tables(subtarget, options) };
        Self { subtarget: *subtarget, options, tables, gnu }
    }

    /// In place of a printer of GNU's text, the nearest one whose text gives the same bytes back.
    #[cfg(feature = "disasm")]
    pub(crate) fn lossless(&self) -> Option<Self> {
        let mut printer = self.gnu.is_some().then(|| self.clone())?;
        printer.gnu.iter_mut().for_each(|gnu| gnu.drop_lossy_aliases());
        // That text does not say which size a compressed instruction has.
        let is_compressed = self.subtarget.encoding() != mc_core::Features::NONE;
        let own = self.options ^ PrintOptions::GNU | PrintOptions::ABI_NAMES;
        Some(if is_compressed { Self::with_options(&self.subtarget, own) } else { printer })
    }
}

impl fmt::Debug for MipsPrinter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MipsPrinter")
            .field("subtarget", &self.subtarget)
            .field("options", &self.options)
            .finish_non_exhaustive()
    }
}

impl InstPrinter for MipsPrinter {
    #[inline(always)]
    fn print(&self, inst: &MCInst, cx: &PrintContext<'_>, out: &mut TextBuf) -> Result<(), PrintError> {
        if !out.keeps_pieces() && !cx.has_names() && self.print_usual(inst, cx.address(), out).is_some() {
            return Ok(());
        }
        core::hint::cold_path();
        self.print_general(inst, cx, out)
    }

    fn print_reg(&self, reg: Reg, _: &PrintContext<'_>, out: &mut TextBuf) -> Result<(), PrintError> {
        let class = Class::of(reg.class()).filter(|class| reg.index() < class.count());
        let class = class.ok_or(PrintError::WrongOperand)?;
        out.piece(PieceKind::Register, |out| match class {
            Class::Implicit => out.push_str(IMPLICIT_NAMES[reg.index() as usize]),
            #[cfg(feature = "vendors")]
            _ if class.is_of_console() => crate::isa::console::look::print_register(class, reg.index(), out),
            _ if let Some(gnu) = &self.gnu => gnu.print_register(class, reg.index().into(), out),
            _ => {
                let names = Names::of(class, Standing::Bare, self.options, self.subtarget.abi());
                out.push_name(names.get(reg.index() as u8));
            }
        });
        Ok(())
    }

    fn print_unique_reg(&self, reg: Reg, cx: &PrintContext<'_>, out: &mut TextBuf) -> Result<(), PrintError> {
        match Class::of(reg.class()) {
            Some(class) if class.is_only_numbered() && reg.index() < class.count() => {
                out.push(b'$');
                out.push_str(class.names().0);
                out.push(b'_');
                out.push_u64(reg.index().into());
                Ok(())
            }
            _ => self.print_reg(reg, cx, out),
        }
    }
}
