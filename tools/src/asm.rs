//! `mc-asm`: its flags, and the steps from the input to the output.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::{Parser, ValueEnum};
use mc_core::{Diagnostics, Source};
use mc_object::Annotations;

use crate::args::{self, Common};
use crate::failure::{Failure, Result};
use crate::files::{Input, Output};
use crate::{gnu, target};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum FileType {
    /// Canonical text
    Asm,
    /// An ELF object, or BRIG for HSAIL
    Obj,
    /// Bare bytes with every fixup resolved
    Bin,
    /// Nothing: only check the input
    Null,
}

/// Assembles MIPS, R600 and HSAIL, and checks and prints PTX.
#[derive(Debug, Parser)]
#[command(name = "mc-asm", version, args_override_self = true)]
#[command(
    after_help = "Long flags work with one dash or two. For MIPS, GNU as's flags work too: -EL, -march=, -mabi=, -KPIC, -O2 and the like."
)]
pub struct AsmArgs {
    #[command(flatten)]
    pub common: Common,
    /// What to write [default: obj if -o ends in .o or .brig or this program's name in "as", else asm]
    #[arg(long = "filetype", value_name = "TYPE")]
    file_type: Option<FileType>,
    /// Defines a symbol
    #[arg(long = "defsym", value_name = "NAME=VALUE", value_parser = definition)]
    pub symbols: Vec<(String, i64)>,
    /// Adds a directory for .include and .incbin
    #[arg(short = 'I', value_name = "DIR")]
    pub include_directories: Vec<PathBuf>,
    /// Makes a DWARF line table for the source itself
    #[arg(short = 'g')]
    pub debug_lines: bool,
    /// The line table's DWARF version
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u8).range(2..=5))]
    dwarf_version: u8,
    /// Makes position-independent code
    #[arg(long)]
    pub position_independent: bool,
    /// Marks the object as not needing an executable stack
    #[arg(long, alias = "noexecstack", overrides_with = "execstack")]
    no_exec_stack: bool,
    /// Marks the object as needing an executable stack
    #[arg(long)]
    execstack: bool,
    #[arg(long, hide = true)]
    assemble: bool,
    /// GNU as's flags for MIPS, in order.
    #[arg(skip)]
    pub mips_flags: Vec<String>,
}

fn definition(text: &str) -> Result<(String, i64), String> {
    let (name, value) =
        text.split_once('=').filter(|(name, _)| !name.is_empty()).ok_or("expected NAME=VALUE")?;
    let digits = value.strip_prefix('-').unwrap_or(value);
    // As in source, a leading 0 means octal.
    let octal = digits.strip_prefix('0').and_then(|digits| u64::from_str_radix(digits, 8).ok());
    let magnitude = octal.map_or_else(|| args::number(digits), Ok)? as i64;
    Ok((name.to_owned(), if value.starts_with('-') { magnitude.wrapping_neg() } else { magnitude }))
}

/// One run of the assembler, as a target sees it.
pub struct AsmJob<'a> {
    pub args: &'a AsmArgs,
    /// From the flags or the program's name; `None` if the input's name chose the target.
    pub triple: Option<&'a str>,
    /// Whether the command line is GNU as's and names no triple, so that its defaults apply.
    pub is_gnu: bool,
    pub file_type: FileType,
    pub source: &'a Source,
}

impl AsmJob<'_> {
    /// The options for a target that uses the GNU source language.
    pub fn syntax_options(&self) -> mc_syntax::Options {
        let (args, common) = (self.args, &self.args.common);
        let mut annotations = Annotations::empty();
        annotations.set(Annotations::ENCODING, common.show_encoding);
        annotations.set(Annotations::INST, common.show_inst);
        let mut options = mc_syntax::Options::new(match (self.file_type, common.base) {
            (FileType::Asm, _) => mc_object::Output::Text(annotations),
            (FileType::Bin, base) | (FileType::Null, base @ Some(_)) => {
                mc_object::Output::Flat { base: base.unwrap_or(0) }
            }
            (FileType::Obj | FileType::Null, _) => mc_object::Output::Object,
        });
        (options.include_directories, options.symbols) =
            (args.include_directories.clone(), args.symbols.clone());
        (options.debug_lines, options.dwarf_version) = (args.debug_lines, args.dwarf_version);
        options.executable_stack = (args.execstack || args.no_exec_stack).then_some(args.execstack);
        options.limits = common.limits();
        options
    }
}

pub fn main(words: Vec<OsString>) -> u8 {
    let program = words.first().and_then(|word| Path::new(word).file_name()).unwrap_or_default();
    let program = program.to_string_lossy().trim_end_matches(".exe").to_owned();
    let mut mips_flags = Vec::new();
    match args::parse::<AsmArgs>(words, |flag, rest| gnu::rewrite(flag, rest, &mut mips_flags)) {
        Ok(args) => {
            let args = AsmArgs { mips_flags, ..args };
            args.common.run("mc-asm", |diagnostics| run(&args, &program, diagnostics))
        }
        Err(status) => status,
    }
}

fn run(args: &AsmArgs, program: &str, diagnostics: &mut Diagnostics) -> Result {
    let (common, is_as) = (&args.common, program.ends_with("as"));
    // A link called `mipsel-linux-gnu-as` names its triple. Plain `as` and GNU's flags mean MIPS.
    let named = program.strip_suffix("-as").filter(|triple| target::by_triple(triple).is_ok());
    let implied = named.or((is_as || !args.mips_flags.is_empty()).then_some("mips"));
    let triple = common.triple().or(implied.map(str::to_owned));
    if target::print_help_if_asked(common, triple.as_deref())? {
        return Ok(());
    }
    let ending = common.output.as_deref().and_then(Path::extension).unwrap_or_default();
    let file_type = args.file_type.unwrap_or(if is_as || ending == "o" || ending == "brig" {
        FileType::Obj
    } else {
        FileType::Asm
    });
    if common.base.is_some() && matches!(file_type, FileType::Asm | FileType::Obj) {
        return Err(Failure::Usage("--base places bare bytes; add -filetype=bin".into()));
    }
    let target = match &triple {
        Some(triple) => target::by_triple(triple)?,
        None => target::by_ending(common.input.as_deref()).ok_or_else(target::missing)?,
    };
    if let Some(flag) = args.mips_flags.first().filter(|_| target.arch() != mc_core::Arch::Mips) {
        return Err(Failure::Usage(format!("unknown flag '{flag}' for this target")));
    }
    let path =
        common.output.as_deref().or((is_as && file_type == FileType::Obj).then_some(Path::new("a.out")));
    Output::check_distinct(path, common.input.as_deref())?;

    let source = Input::read(common.input.as_deref())?.into_source()?;
    if source.text().starts_with(b"\x7fELF") || source.text().starts_with(b"HSA BRIG") {
        return Err(Failure::Input(format!(
            "{} is a binary file, not source; read it with mc-dis",
            source.name()
        )));
    }
    let bytes = target.assemble(
        &AsmJob {
            args,
            is_gnu: common.triple().is_none() && implied.is_some(),
            triple: triple.as_deref(),
            file_type,
            source: &source,
        },
        diagnostics,
    )?;
    diagnostics.check()?;
    if file_type == FileType::Null {
        return Ok(());
    }
    let mut output = Output::create(path)?;
    output.write(&bytes)?;
    output.commit()
}
