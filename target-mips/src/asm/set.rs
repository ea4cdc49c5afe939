//! `.set` and `.module`.

use mc_core::support::{ByteSet, DidYouMean, closest};
use mc_core::{SubtargetError, SubtargetInfo};
use mc_syntax::target::{Cursor, Result};

use super::syntax::{MipsSyntax, Parser};
use crate::extension::{self, EXTENSIONS, UNSUPPORTED};
use crate::feature::{MIPS3, R6};
use crate::reg::AT;
use crate::subtarget::FpMode;
use crate::{Abi, Subtarget};

static OPTION: ByteSet = ByteSet::alphanumeric(b"_=-+");

/// The options that `.set` and `.module` share, as features to add or remove.
const FEATURES: [(&str, &str); 13] = [
    ("insn32", "+insn32"),
    ("noinsn32", "-insn32"),
    ("softfloat", "+soft-float"),
    ("hardfloat", "-soft-float"),
    ("singlefloat", "+single-float"),
    ("doublefloat", "-single-float"),
    ("oddspreg", "-nooddspreg"),
    ("nooddspreg", "+nooddspreg"),
    ("sym32", "+sym32"),
    ("nosym32", "-sym32"),
    ("fp=32", "-fp64"),
    ("fp=xx", "+fpxx"),
    ("fp=64", "+fp64"),
];
const MODES: [&str; 12] = [
    "reorder",
    "noreorder",
    "at",
    "noat",
    "macro",
    "nomacro",
    "move",
    "nomove",
    "push",
    "pop",
    "gp=32",
    "gp=64",
];

impl MipsSyntax {
    /// `.set option`. Returns false for `.set name, value`.
    pub fn set(&mut self, parser: &mut Parser<'_>, cursor: &mut Cursor<'_>) -> Result<bool> {
        let (start, mut ahead) = (cursor.at, *cursor);
        let name = ahead.word();
        if name.is_empty() || ahead.peek() == b',' {
            return Ok(false);
        }
        if name == b"at" && ahead.accept(b'=') {
            *cursor = ahead;
            self.modes.scratch = Some(self.gpr(cursor)?).filter(|register| register.index() != 0);
            return Ok(true);
        }
        let option = take_option(cursor);
        match &*option {
            "reorder" | "noreorder" => self.set_reorder(option == "reorder", parser),
            "at" | "noat" => self.modes.scratch = (option == "at").then_some(AT),
            "macro" | "nomacro" => self.modes.macros = option == "macro",
            "move" | "novolatile" => self.modes.moves = true,
            "nomove" | "volatile" => self.modes.moves = false,
            // These tune optimisations and MIPS16 code, neither of which is made here.
            "bopt" | "nobopt" | "autoextend" | "noautoextend" => {}
            // Headers wrap `.word` in these. The extension's own mnemonics stay unknown.
            name if UNSUPPORTED.contains(&name) && !name.starts_with("mips16") => {}
            "push" => {
                self.saved.push((self.modes, parser.out.backend().current));
                parser.out.echo(format_args!(".set\tpush"));
            }
            "pop" => {
                let (modes, subtarget) = self
                    .saved
                    .pop()
                    .ok_or_else(|| cursor.error_from(start, "this .set pop has no .set push"))?;
                self.set_reorder(modes.reorder, parser);
                (self.modes, parser.out.backend_mut().current, self.schedule.has_echoed) =
                    (modes, subtarget, [false; 2]);
                parser.out.echo(format_args!(".set\tpop"));
            }
            _ => {
                let backend = parser.out.backend_mut();
                backend.current = self
                    .changed(backend.current, &backend.module, &option)
                    .map_err(|error| cursor.error_from(start, error.to_string()))?;
                parser.out.echo(format_args!(".set\t{option}"));
            }
        }
        Ok(true)
    }

    pub fn module(&mut self, parser: &mut Parser<'_>, cursor: &mut Cursor<'_>) -> Result {
        let (start, option) = (cursor.at, take_option(cursor));
        if self.has_code {
            return Err(cursor
                .error_from(start, ".module must come before the first instruction; use .set from here on")
                .into());
        }
        let backend = parser.out.backend_mut();
        let changed = self
            .changed(backend.module, &backend.module, &option)
            .map_err(|error| cursor.error_from(start, error.to_string()))?;
        // The ABI decides the width of a module's registers, whatever its ISA.
        let fp_choice = if option.starts_with("fp=") { changed.fp_choice } else { backend.module.fp_choice };
        backend.module = changed;
        backend.module.fp_choice = fp_choice;
        backend.current = backend.module;
        self.modes.wide_registers = option == "gp=64" || (option != "gp=32" && self.abi() != Abi::O32);
        parser.out.echo(format_args!(".module\t{option}"));
        Ok(())
    }

    /// `subtarget` after one option.
    fn changed(
        &mut self,
        mut subtarget: Subtarget,
        module: &Subtarget,
        option: &str,
    ) -> Result<Subtarget, SubtargetError> {
        let is_extension = |name: &str| extension::named(name).is_some() || UNSUPPORTED.contains(&name);
        if let Some(name) = option.strip_prefix("no").filter(|name| is_extension(name)) {
            return subtarget.with_feature(name, false);
        }
        if let Some((_, feature)) = FEATURES.iter().find(|(name, _)| *name == option) {
            return subtarget.with_features(feature);
        }
        let is_module_wide = module.abi() != Abi::O32;
        match option {
            "gp=32" => self.modes.wide_registers = false,
            "gp=64" if subtarget.has(MIPS3) => self.modes.wide_registers = true,
            "gp=64" => {
                return Err(SubtargetError::Unsupported(format!(
                    "gp=64 needs a 64-bit CPU, and this is {}",
                    subtarget.cpu()
                )));
            }
            "gp=default" => self.modes.wide_registers = is_module_wide,
            "fp=default" => subtarget.fp_choice = module.fp_choice,
            "mips0" | "arch=default" => {
                subtarget = subtarget.with_cpu(module.cpu())?;
                (subtarget.fp_choice, self.modes.wide_registers) = (module.fp_choice, is_module_wide);
            }
            _ if is_extension(option) => return subtarget.with_feature(option, true),
            _ if option.starts_with("mips") || option.starts_with("arch=") => {
                subtarget = subtarget.with_cpu(option.trim_start_matches("arch="))?;
                // As in GNU as, an ISA brings its register widths with it.
                self.modes.wide_registers = subtarget.has(MIPS3);
                if subtarget.fp_mode() != FpMode::Either {
                    subtarget.fp_choice = Some(if subtarget.has(MIPS3) || subtarget.has(R6) {
                        FpMode::Wide
                    } else {
                        FpMode::Narrow
                    });
                }
            }
            _ => {
                let near = closest(
                    option,
                    MODES
                        .into_iter()
                        .chain(FEATURES.map(|(name, _)| name))
                        .chain(EXTENSIONS.iter().map(|extension| extension.name)),
                );
                return Err(SubtargetError::Unsupported(format!(
                    "unknown option '{option}'{}",
                    DidYouMean(near)
                )));
            }
        }
        Ok(subtarget)
    }
}

/// Takes `name` or `name=value`, in lower case and without blanks.
fn take_option<'t>(cursor: &mut Cursor<'t>) -> std::borrow::Cow<'t, str> {
    let mut option = String::from_utf8_lossy(cursor.take(&OPTION));
    cursor.skip_blanks();
    while (cursor.peek() == b'=' || option.ends_with('=')) && OPTION.has(cursor.peek()) {
        option += String::from_utf8_lossy(cursor.take(&OPTION));
        cursor.skip_blanks();
    }
    if option.bytes().any(|byte| byte.is_ascii_uppercase()) {
        option.to_ascii_lowercase().into()
    } else {
        option
    }
}
