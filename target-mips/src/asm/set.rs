//! `.set` and `.module`.

use mc_core::support::{ByteSet, DidYouMean, closest};
use mc_core::{SubtargetError, SubtargetInfo};
use mc_syntax::target::{Cursor, Result};

use super::forbidden::mode_conflict;
use super::memo::Meaning;
use super::syntax::{MipsSyntax, Parser};
use crate::Subtarget;
use crate::extension::{self, EXTENSIONS};
use crate::feature::{DOUBLE, FPU, MICROMIPS, MIPS3, R6, R5900};
use crate::reg::AT;
use crate::subtarget::{Conventions, FpMode};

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

/// A mode that `.set` turns on or off.
#[derive(Clone, Copy, Debug)]
pub(super) enum Switch {
    Reorder(bool),
    Scratch(bool),
    Macros(bool),
    Moves(bool),
    Extends(bool),
    /// It tunes an optimisation that is not made here.
    Unused,
}

impl Switch {
    /// The one that `option` names in lower case.
    fn named(option: &[u8]) -> Option<Self> {
        let is_on = !option.starts_with(b"no");
        Some(match option {
            b"reorder" | b"noreorder" => Self::Reorder(is_on),
            b"at" | b"noat" => Self::Scratch(is_on),
            b"macro" | b"nomacro" => Self::Macros(is_on),
            b"move" | b"nomove" => Self::Moves(is_on),
            b"volatile" | b"novolatile" => Self::Moves(!is_on),
            b"autoextend" | b"noautoextend" => Self::Extends(is_on),
            b"bopt" | b"nobopt" => Self::Unused,
            _ => return None,
        })
    }
}

impl MipsSyntax {
    /// `.set option`. Returns false for `.set name, value`.
    pub fn set(&mut self, parser: &mut Parser<'_>, cursor: &mut Cursor<'_>) -> Result<bool> {
        let start = cursor.at;
        let mut ahead = *cursor;
        let name = ahead.word();
        if name.is_empty() || ahead.peek() == b',' {
            return Ok(false);
        }
        if name == b"at" && ahead.accept(b'=') {
            *cursor = ahead;
            self.modes.scratch = Some(self.gpr(cursor)?).filter(|register| register.index() != 0);
            self.memo.doubt();
            return Ok(true);
        }
        if let Some(switch) = Switch::named(name).filter(|_| ahead.at_end()) {
            *cursor = ahead;
            self.remember_directive(Meaning::Switch(switch), parser, cursor);
            return self.flip(switch, parser).map(|()| true);
        }
        self.memo.doubt();
        let option = take_option(cursor);
        match &*option {
            _ if let Some(switch) = Switch::named(option.as_bytes()) => self.flip(switch, parser)?,
            "push" => {
                self.saved.push((self.modes, parser.out.backend().current));
                parser.out.echo(format_args!(".set\tpush"));
            }
            "pop" => {
                let (modes, subtarget) = self
                    .saved
                    .pop()
                    .ok_or_else(|| cursor.error_from(start, "this .set pop has no .set push"))?;
                parser.out.backend_mut().current = subtarget;
                self.set_reorder(modes.reorder, parser)?;
                self.modes = modes;
                self.schedule.has_echoed_noreorder = false;
                self.schedule.has_echoed_noat = false;
                parser.out.echo(format_args!(".set\tpop"));
            }
            _ => {
                let backend = parser.out.backend_mut();
                let had_wide_registers = self.modes.wide_registers;
                let changed = self.changed(backend.current, &backend.module, &option);
                let changed = changed.map_err(|error| cursor.error_from(start, error.to_string()))?;
                if let Some(conflict) = mode_conflict(&changed).filter(|_| option.starts_with("fp=")) {
                    return Err(cursor.error_from(start, conflict).into());
                }
                let is_same = std::mem::replace(&mut backend.current, changed) == changed;
                parser.out.echo(format_args!(".set\t{option}"));
                if is_same && self.modes.wide_registers == had_wide_registers {
                    self.remember_directive(Meaning::Nothing, parser, cursor);
                }
            }
        }
        Ok(true)
    }

    #[inline(always)]
    pub fn flip(&mut self, switch: Switch, parser: &mut Parser<'_>) -> Result {
        match switch {
            Switch::Reorder(is_on) => {
                self.set_reorder(is_on, parser)?;
                parser.out.backend_mut().has_noreorder |= !is_on;
            }
            Switch::Scratch(is_on) => {
                self.modes.scratch = is_on.then_some(AT);
                self.memo.doubt();
            }
            Switch::Macros(is_on) => self.modes.macros = is_on,
            Switch::Moves(is_on) => self.modes.moves = is_on,
            Switch::Extends(is_on) => {
                self.modes.extends = is_on;
                self.memo.doubt();
            }
            Switch::Unused => {}
        }
        Ok(())
    }

    pub fn module(&mut self, parser: &mut Parser<'_>, cursor: &mut Cursor<'_>) -> Result {
        let start = cursor.at;
        let option = take_option(cursor);
        if self.has_code {
            return Err(cursor
                .error_from(start, ".module must come before the first instruction; use .set from here on")
                .into());
        }
        let is_wide = self.abi().has_wide_registers();
        if option == if is_wide { "gp=32" } else { "gp=64" } {
            let message = "the ABI decides the width of a file's registers; for a part of it, use .set";
            return Err(cursor.error_from(start, message).into());
        }
        let backend = parser.out.backend_mut();
        let changed = match option.strip_prefix("arch=") {
            Some(cpu) if cpu != "default" => backend.module.with_cpu(cpu),
            // A triple implies `.abicalls`, and `--source` must be able to take that back.
            None if option == "noabicalls" => backend.module.with_features("+noabicalls"),
            _ => self.changed(backend.module, &backend.module, &option),
        };
        let changed = changed.map_err(|error| cursor.error_from(start, error.to_string()))?;
        // The ABI decides the width of a module's registers, whatever its ISA.
        let fp_choice = if option.starts_with("fp=") { changed.fp_choice } else { backend.module.fp_choice };
        backend.module = changed;
        backend.module.fp_choice = fp_choice;
        backend.module = backend.module.with_implied_fp_mode();
        backend.current = backend.module;
        self.modes.wide_registers = is_wide;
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
        let is_extension = |name: &str| extension::named(name).is_some();
        if let Some(name) = option.strip_prefix("no").filter(|name| is_extension(name)) {
            return subtarget.with_feature(name, false);
        }
        if let Some((_, feature)) = FEATURES.iter().find(|(name, _)| *name == option) {
            return subtarget.with_features(feature);
        }
        let is_module_wide = module.abi().has_wide_registers();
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
                subtarget = subtarget.with_isa(module.cpu())?;
                subtarget.fp_choice = module.fp_choice;
                self.modes.wide_registers = is_module_wide;
            }
            _ if is_extension(option) => return subtarget.with_feature(option, true),
            _ if option.starts_with("mips") || option.starts_with("arch=") => {
                subtarget = subtarget.with_isa(option.trim_start_matches("arch="))?;
                // As in GNU as, an ISA brings its register widths with it.
                self.modes.wide_registers = subtarget.has(MIPS3);
                if subtarget.fp_mode() != FpMode::Either {
                    subtarget.fp_choice =
                        Some(if (subtarget.has(MIPS3) && !subtarget.has(R5900)) || subtarget.has(R6) {
                            FpMode::Wide
                        } else {
                            FpMode::Narrow
                        });
                }
            }
            _ => {
                let features = FEATURES.map(|(name, _)| name);
                let extensions = EXTENSIONS.iter().map(|extension| extension.name);
                let hint = DidYouMean(closest(option, MODES.into_iter().chain(features).chain(extensions)));
                return Err(SubtargetError::Unsupported(format!("unknown option '{option}'{hint}")));
            }
        }
        Ok(subtarget)
    }
}

/// The options of `.set` that lead from one subtarget to another.
pub(super) fn options_between(from: &Subtarget, to: &Subtarget, wide_registers: bool) -> Vec<String> {
    let mut options = vec![format!("arch={}", to.cpu())];
    for extension in EXTENSIONS.iter().filter(|extension| to.extensions().contains(extension.feature)) {
        if !from.extensions().contains(extension.feature) {
            options.push(extension.name.to_owned());
        }
    }
    let mut add_if = |condition: bool, option: &str| {
        if condition {
            options.push(option.to_owned());
        }
    };
    add_if(to.has(FPU) && !from.has(FPU), "hardfloat");
    add_if(to.has(DOUBLE) && !from.has(DOUBLE), "doublefloat");
    add_if(to.fp_mode() == FpMode::Wide && to.has_wide_fpu(), "fp=64");
    add_if(to.fp_mode() == FpMode::Narrow && !to.has(R6), "fp=32");
    add_if(to.conventions.contains(Conventions::ODD_SINGLES), "oddspreg");
    let is_insn32 = to.conventions.contains(Conventions::ONLY_32_BITS);
    add_if(to.has(MICROMIPS), if is_insn32 { "insn32" } else { "noinsn32" });
    add_if(to.has(MIPS3), if wide_registers { "gp=64" } else { "gp=32" });
    options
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
