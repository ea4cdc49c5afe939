//! The list of targets, and how a run picks one.

mod hsail;
mod mips;
mod nvptx;
mod r600;

use std::path::Path;

use mc_core::{Arch, Diagnostics, SubtargetError};

use crate::args::Common;
use crate::asm::{AsmArgs, AsmJob};
use crate::dis::args::{DisArgs, InputKind, RegisterNames};
use crate::dis::job::DisJob;
use crate::failure::{Failure, Result};
use crate::output::Output;

/// A target as the tools see it: one dynamic call for a whole input.
pub trait Target: Sync {
    fn arch(&self) -> Arch;

    /// The first parts of its triples.
    fn triples(&self) -> &'static [&'static str];

    /// The ending of its source files, if that is its alone.
    fn ending(&self) -> Option<&'static str> {
        None
    }

    /// Whether any bytes can be its code. A language of whole modules has no such thing.
    fn has_machine_code(&self) -> bool {
        self.ending().is_none()
    }

    /// Whether a file's header says that it is this target's.
    fn recognizes(&self, _bytes: &[u8]) -> bool {
        false
    }

    /// What `-mcpu=help` prints: lines that list the processors and features.
    fn help(&self) -> String;

    /// Returns the output. Mistakes in the source go to `diagnostics`.
    /// The output, in pieces that follow each other.
    fn assemble(&self, job: &AsmJob<'_>, diagnostics: &mut Diagnostics) -> Result<Vec<Vec<u8>>>;

    fn disassemble(&self, job: &DisJob<'_>, out: &mut Output, diagnostics: &mut Diagnostics) -> Result;
}

static TARGETS: &[&dyn Target] = &[&mips::Mips, &nvptx::Nvptx, &r600::R600, &hsail::Hsail];

pub fn by_triple(triple: &str) -> Result<&'static dyn Target> {
    let first = triple.split('-').next().unwrap_or(triple);
    let known = || TARGETS.iter().flat_map(|target| target.triples()).copied();
    let found = TARGETS.iter().find(|target| target.triples().contains(&first));
    found.copied().ok_or_else(|| match SubtargetError::unknown("triple", first, known()) {
        error @ SubtargetError::Unknown { closest: Some(_), .. } => error.into(),
        error => {
            Failure::Usage(format!("{error}; the choices are {}", known().collect::<Vec<_>>().join(", ")))
        }
    })
}

pub fn by_ending(path: Option<&Path>) -> Option<&'static dyn Target> {
    let ending = path?.extension()?;
    TARGETS.iter().find(|target| target.ending().is_some_and(|own| ending.eq_ignore_ascii_case(own))).copied()
}

pub fn by_header(bytes: &[u8]) -> Option<&'static dyn Target> {
    TARGETS.iter().find(|target| target.recognizes(bytes)).copied()
}

/// `e_machine`, if `bytes` are an ELF file.
pub fn elf_machine(bytes: &[u8]) -> Option<u16> {
    let [0x7f, b'E', b'L', b'F', _, order, .., first, second] = *bytes.first_chunk::<20>()? else {
        return None;
    };
    Some(if order == 2 { u16::from_be_bytes([first, second]) } else { u16::from_le_bytes([first, second]) })
}

pub fn missing() -> Failure {
    Failure::Usage("the input does not name its target; give one with -triple=, such as -triple=mipsel, nvptx64, r600 or hsail".into())
}

/// Fails if any of `flags` is given, as `target` has no use for it.
pub fn refuse(target: &str, flags: &[(&str, bool)]) -> Result {
    let given = flags.iter().find(|(_, is_given)| *is_given);
    given.map_or(Ok(()), |(flag, _)| Err(Failure::Usage(format!("{flag} does not apply to {target}"))))
}

/// Refuses the flags that only machine code has a use for: `target` is a language of whole modules.
pub fn refuse_machine_flags(target: &str, common: &Common, args: Option<&AsmArgs>) -> Result {
    refuse(
        target,
        &[
            ("-mattr", !common.attributes.is_empty()),
            ("-target-abi", common.abi.is_some()),
            ("--base", common.base.is_some()),
        ],
    )?;
    let Some(args) = args else { return Ok(()) };
    let flags = [
        ("--defsym", !args.symbols.is_empty()),
        ("-I", !args.include_directories.is_empty()),
        ("-g", args.debug_lines),
        ("-position-independent", args.position_independent),
    ];
    refuse(target, &flags)
}

/// Refuses the flags of `mc-dis` that a language of whole modules has no use for.
pub fn refuse_disassembler_flags(target: &str, args: &DisArgs) -> Result {
    let flags = [
        ("--input=hex", args.input_kind == InputKind::Hex),
        ("--section", !args.sections.is_empty()),
        ("--start without --json", args.start.is_some() && !args.json),
        ("--stop without --json", args.stop.is_some() && !args.json),
        ("--symbol with --source", args.source && !args.symbols.is_empty()),
        ("--cfg with an address", args.graph_address().is_some()),
        ("--reg-names=abi", args.reg_names == RegisterNames::Abi),
        ("--hex-immediates", args.hex_immediates),
        ("--demangle", args.demangle),
        ("--gp", args.gp.is_some()),
    ];
    refuse_machine_flags(target, &args.common, None).and_then(|()| refuse(target, &flags))
}

/// Answers `-mcpu=help` and `-mattr=help`, and says whether it did.
pub fn print_help_if_asked(common: &Common, triple: Option<&str>) -> Result<bool> {
    if common.cpu.as_deref() != Some("help") && !common.attributes.iter().any(|attribute| attribute == "help")
    {
        return Ok(false);
    }
    let chosen = triple.map(by_triple).transpose()?;
    let mut out = Output::create(None)?;
    for target in TARGETS.iter().filter(|target| chosen.is_none_or(|chosen| chosen.arch() == target.arch())) {
        out.text.push_str(&format!("Triples: {}\n{}\n", target.triples().join(", "), target.help()));
    }
    out.commit().map(|()| true)
}
